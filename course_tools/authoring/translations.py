"""A chapter's translated prose: `solutions/<chapter>/<lang>/chapter.md`, keyed by cell id.

Each cell starts with `<!-- cell: ID DIGEST -->`. The digest is that of the English text that
was translated, so a change to the English shows the translation to be stale.
"""

import hashlib
import re
from typing import NamedTuple

from nbformat import NotebookNode

from course_tools import layout
from course_tools.authoring import code_text
from course_tools.submission.cells import with_language

_MARKER = re.compile(r"^<!-- cell: (\S+) (\S+) -->$", re.MULTILINE)


class Translation(NamedTuple):
    digest: str
    text: str


def digest(english: str) -> str:
    """Rewrapping a paragraph does not change its digest."""
    return hashlib.sha256(" ".join(english.split()).encode()).hexdigest()[:8]


def read(chapter: str, lang: str) -> dict[str, Translation]:
    path = layout.chapter_file(chapter, f"{lang}/chapter.md")
    parts = _MARKER.split(path.read_text(encoding="utf-8"))[1:] if path.exists() else []
    return {
        cell_id: Translation(mark, text.strip())
        for cell_id, mark, text in zip(parts[::3], parts[1::3], parts[2::3])
    }


def translate(notebook: NotebookNode, chapter: str, lang: str) -> None:
    """Swap the prose, the code's words and the set-up line. What has no translation stays."""
    translated, phrases = read(chapter, lang), code_text.read(chapter, lang)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.id in translated:
            cell.source = translated[cell.id].text
        elif cell.cell_type == "code":
            cell.source = with_language(code_text.translated(cell, phrases), lang)


def problems(english: NotebookNode, chapter: str, lang: str) -> list[str]:
    translated = read(chapter, lang)
    prose = {cell.id: digest(cell.source) for cell in english.cells if cell.cell_type == "markdown"}
    where = f"solutions/{chapter}/{lang}/chapter.md"
    found = [f"{where}: cell {i} has no English original." for i in translated if i not in prose]
    for cell_id, mark in prose.items():
        marker = f"<!-- cell: {cell_id} {mark} -->"
        if cell_id not in translated:
            found.append(f"{where}: cell {cell_id} is missing. Translate it under {marker}")
        elif translated[cell_id].digest != mark:
            found.append(f"{where}: cell {cell_id} is stale. Update it and mark it {marker}")
    return found
