"""A slide's Markdown as HTML. MathJax typesets its formulas when the deck opens."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it.token import Token
from markupsafe import Markup

from course_tools import markup

_REASON = re.compile(r"(?<!\\)%")  # TeX's own sign for a comment
# Markdown does not close `**注意：**这` unless the colon moves out.
_BOLD = re.compile(r"\*\*([^*\n]+?)([：，。；！？]?)\*\*")


def _step(line: str, is_first: bool) -> str:
    """`left &= right % reason` as one row of a derivation."""
    formula, *reason = _REASON.split(line, maxsplit=1)
    left, right = formula.split("&", 1) if "&" in formula else ("", formula)
    sides = (
        rf'<span class="math">\(\displaystyle {escape(side)}\)</span>'
        for side in (left, "{}" + right)
    )
    why = f'<span class="why">{inline("".join(reason).strip())}</span>'
    return f'<div class="step{"" if is_first else " fragment"}">{"".join(sides)}{why}</div>'


def _fence(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    kind, text = tokens[index].info.strip(), tokens[index].content
    if kind == "steps":
        lines = filter(str.strip, text.splitlines())
        return f'<div class="steps">{"".join(_step(x, not i) for i, x in enumerate(lines))}</div>'
    return markup.code(text) if kind == "python" else f"<pre>{escape(text)}</pre>"


_MARKDOWN = markup.for_mathjax(allow_labels=False).disable("image")
_MARKDOWN.add_render_rule("fence", _fence)


def blocks(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(_BOLD.sub(r"**\1**\2", markdown)))


def inline(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(markdown))
