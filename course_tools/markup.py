"""Markdown, TeX and Python as HTML that needs no script, font file or network."""

import html
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from jinja2 import pass_context
from jinja2.runtime import Context
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_FORMATTER = HtmlFormatter(nowrap=True)
_OPERAND = r"0-9A-Za-z_\u0370-\u03ff²³"
_OPERATOR = re.compile(rf"(?<=[{_OPERAND})\]'])\*++(?=[{_OPERAND}(\[]|-\w|\.\d)")
_AFTER_SCHEME = re.compile(r"://[!#-;=?-~]*[0-9A-Za-z/=]")


def _mathml(tex: str, options: dict[str, Any]) -> str:
    return _converted(tex, "block" if options["display_mode"] else "inline")


@lru_cache(maxsize=4096)
def _converted(tex: str, display: str) -> str:
    try:
        # latex2mathml lays out `aligned` only under this name.
        math = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
    except Exception:  # its errors share no base class
        return f"<code>{html.escape(tex)}</code>"
    # Its own serialiser unescapes everything, which would let \text{<b>} through as a tag.
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
        for attribute in ("href", "style", "class"):
            element.attrib.pop(attribute, None)
        _adapt_to_browsers(element)
    return ElementTree.tostring(math, encoding="unicode", method="html")


def _adapt_to_browsers(element: ElementTree.Element) -> None:
    """Browsers share only MathML Core, which has no bold or blackboard attribute."""
    text, variant = element.text or "", element.get("mathvariant", "normal")
    if text and variant != "normal":
        element.text = "".join(_styled(letter, variant) for letter in text)
    elif element.tag == "mo" and text in ("|", "‖"):
        element.attrib.setdefault("stretchy", "false")
    elif element.tag == "mi" and text in ("log", "ln", "exp", "tanh", "sin", "cos"):
        element.text = f"\N{THIN SPACE}{text}\N{THIN SPACE}"


def _styled(letter: str, variant: str) -> str:
    """The letter's own character in that style, such as ℝ for a double-struck R."""
    words = unicodedata.name(letter, "").split()
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER"))
    style = variant.upper().replace("BOLD-", "BOLD ")
    for prefix in ("MATHEMATICAL ", ""):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{style} {name}")
    return letter


def _operator(state: StateInline, silent: bool) -> bool:
    """In `r**2` and `2*r*x` the stars are operators, and no emphasis."""
    if stars := _OPERATOR.match(state.src, state.pos, state.posMax):
        state.pos = stars.end()
        state.pending += "" if silent else stars[0]
    return bool(stars)


def _address(state: StateInline, silent: bool) -> bool:
    """A bare web address is a link. It ends where Chinese text begins, with no space between."""
    rest = _AFTER_SCHEME.match(state.src, state.pos, state.posMax)
    scheme = rest and re.search("https?$", state.pending[-5:])
    if silent or state.linkLevel or not (rest and scheme):
        return False
    state.pending, state.pos = state.pending.removesuffix(scheme[0]), rest.end()
    state.push("link_open", "a", 1).attrs = {"href": state.md.normalizeLink(scheme[0] + rest[0])}
    state.push("text", "", 0).content = scheme[0] + rest[0]
    state.push("link_close", "a", -1)
    return True


def _markdown(*rules: str, is_trusted: bool = False, breaks: bool = False) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": is_trusted, "breaks": breaks}).enable("table")
    parser.use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)
    if not is_trusted:
        parser.inline.ruler.before("emphasis", "operator", _operator)
        parser.inline.ruler.push("address", _address)
        parser.disable(["image", "link", "autolink", "reference", "address"]).enable(rules)
    return parser


def _delimited(tex: str, options: dict[str, Any]) -> str:
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    return f"{opening}{html.escape(tex)}{closing}"


def for_mathjax(allow_labels: bool) -> MarkdownIt:
    """A parser that leaves formulas as TeX, for a page that typesets them: Moodle's, or a deck."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(
        dollarmath_plugin, renderer=_delimited, double_inline=True, allow_labels=allow_labels
    )


def _inert(text: str) -> str:
    """Text that stays text, both in Markdown and in HTML."""
    return re.sub(r"[\\`*_\[\]$<&~]", lambda sign: f"&#{ord(sign[0])};", text)


def _as_tex(token: Token) -> str:
    dollars = "$" if token.type == "math_inline" else "$$"
    return dollars + token.content.strip().replace("<", r"\lt ") + dollars


_COURSE_MARKDOWN = _markdown(is_trusted=True)
_PLAIN_MARKDOWN = _markdown()
_CELL_MARKDOWN = _markdown("image", "link")
_COMMENT_MARKDOWN = _markdown("link", "autolink", "address", breaks=True)
_FOR_A_CELL: dict[str, Callable[[Token], str]] = {
    "paragraph_open": lambda token: "",
    "paragraph_close": lambda token: "" if token.hidden else "\n\n",
    "text": lambda token: _inert(token.content),
    "code_inline": lambda token: f"<code>{_inert(token.content)}</code>",
    "math_inline": _as_tex,
    "math_inline_double": _as_tex,
    "math_block": lambda token: f"\n{_as_tex(token)}\n\n",
}


@lru_cache(maxsize=512)
def task(markdown: str) -> Markup:
    """The course's or the instructor's own text."""
    return Markup(_COURSE_MARKDOWN.render(markdown))


def prose(markdown: str) -> Markup:
    """A written answer: tags, links and images stay text."""
    return Markup(_PLAIN_MARKDOWN.render(markdown))


def comment(typed: str) -> Markup:
    """Text that was typed with no preview: it keeps its line breaks, and links its addresses."""
    return Markup(_COMMENT_MARKDOWN.render(typed))


def comment_cell(typed: str) -> str:
    """The same for a notebook's Markdown cell, whose mathematics the notebook itself typesets."""
    tokens = _COMMENT_MARKDOWN.parse(typed)
    for token in _with_children(tokens):
        if token.type in _FOR_A_CELL:
            token.content, token.type = _FOR_A_CELL[token.type](token), "html_inline"
    return _COMMENT_MARKDOWN.renderer.render(tokens, _COMMENT_MARKDOWN.options, {}).strip()


@pass_context
def notebook_cell(context: Context, markdown: str) -> str:
    """A submission's cell on nbgrader's pages, where a script would act as the instructor."""
    text = _CELL_MARKDOWN.render(markdown).replace("<table>", '<table class="table">')
    for name, bundle in context.get("cell", {}).get("attachments", {}).items():
        for kind, data in bundle.items():
            link = html.escape(_CELL_MARKDOWN.normalizeLink(f"attachment:{name}"), quote=False)
            picture = html.escape(f"data:{kind};base64,{data}")
            text = text.replace(f'<img src="{link}"', f'<img src="{picture}"')
    # The chapters fold the answers to their questions with these two tags.
    return re.sub(r"(?:<p>)?&lt;(/?(?:details|summary))&gt;(?:</p>)?", r"<\1>", text)


def link_targets(markdown: str) -> set[str]:
    """Of the links and images. `f[0](x)` in code or mathematics is neither."""
    tokens = _with_children(_COURSE_MARKDOWN.parse(markdown))
    return {unquote(str(t.attrGet("href") or t.attrGet("src"))) for t in tokens if t.attrs}


def _with_children(tokens: list[Token]) -> list[Token]:
    return [each for token in tokens for each in [token, *(token.children or ())]]


def code(source: str) -> Markup:
    return Markup("<pre>{}</pre>").format(Markup(highlight(source, PythonLexer(), _FORMATTER)))
