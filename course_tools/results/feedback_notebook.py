"""Feedback as a notebook, for Canvas, which gives a returned file the submission's own name.

It is made of the same pieces as the page, so it too holds no test cell and no output.
"""

import html
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from course_tools.atomic import write_whole

_SIGNS = {"full": "✓ ", "lost": "✗ "}


def write_notebook(path: Path, feedback: Mapping[str, Any]) -> None:
    cells = [
        {"cell_type": "markdown", "id": f"part-{number}", "metadata": {}, "source": text}
        for number, text in enumerate([_opening(feedback), *_exercises(feedback)])
    ]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    write_whole(path, json.dumps(notebook, indent=1, ensure_ascii=False))


def _opening(feedback: Mapping[str, Any]) -> str:
    outcome = feedback["outcome"]
    return _paragraphs(
        f"# {feedback['words']['feedback']}: {feedback['title']}",
        _text(f"{feedback['name']} ({outcome.student_id})"),
        f"**{feedback['total']}**" if feedback["total"] else "",
        *(f"> {notice}" for notice in feedback["notices"]),
        "\n".join(f"- {_named(each)}: {_verdict(each)}" for each in feedback["sections"]),
    )


def _exercises(feedback: Mapping[str, Any]) -> Iterator[str]:
    """A cell for each part, so that a slip in one's Markdown cannot swallow the next."""
    words = feedback["words"]
    for section in feedback["sections"]:
        plain = section["plain"]
        yield _paragraphs("---", f"## {_named(section)}: {_verdict(section)}", plain["task"])
        parts = {
            "answer": plain["answer"] and _fenced(plain["answer"], plain["answer_language"]),
            "why": section["why"] and _fenced(section["why"], "text"),
            "comment": plain["comment"],
        }
        yield from (f"**{words[part]}**\n\n{text}" for part, text in parts.items() if text)


def _named(section: Mapping[str, Any]) -> str:
    return _text(section["heading"]) or f"`{section['name']}`"


def _verdict(section: Mapping[str, Any]) -> str:
    return _SIGNS.get(section["state"], "") + section["verdict"]


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]$]", r"\\\g<0>", html.escape(text.strip(), quote=False))


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
