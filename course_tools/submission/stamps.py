"""Tell the course's text in a notebook from the student's, once the course has moved on.

A notebook lists a stamp for each of its cells. Those of format 1, and those in format 2's
`notebooks/`, did not. `unstamped.json` holds their stamps, by language and chapter.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

from nbformat import NotebookNode

from course_lib.i18n import LANGUAGES
from course_tools.submission.cells import our_metadata
from course_tools.submission.reading import mapping


def stamp(cell: NotebookNode) -> str:
    lines = (line.rstrip() for line in cell.source.strip().split("\n"))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:10]


def add_stamps(notebook: NotebookNode) -> NotebookNode:
    our_metadata(notebook)["stamps"] = " ".join(map(stamp, notebook.cells))
    return notebook


def edition(notebook: NotebookNode) -> str:
    lang = mapping(notebook.metadata.get("nncourse")).get("lang")
    return str(lang) if lang in LANGUAGES else "en"


def handed_out(notebook: NotebookNode, chapter: str) -> set[str]:
    """The stamps of the cells as the student got them."""
    listed = mapping(notebook.metadata.get("nncourse")).get("stamps")
    if not isinstance(listed, str):
        listed = _unstamped().get(edition(notebook), {}).get(chapter, "")
    return set(listed.split()) | {stamp(cell) for cell in notebook.cells if has_its_checksum(cell)}


@cache
def _unstamped() -> dict[str, dict[str, str]]:
    return json.loads(Path(__file__).with_name("unstamped.json").read_bytes())


def has_its_checksum(cell: NotebookNode) -> bool:
    """nbgrader's own mark of an unchanged cell, which an instructor's exercises have too."""
    marks = cell.metadata.get("nbgrader", {})
    graded, answer = bool(marks.get("grade")), bool(marks.get("solution"))
    locked = not answer and (graded or bool(marks.get("locked")))
    parts = [cell.source, cell.cell_type, graded, answer, locked, marks.get("grade_id")]
    if graded and isinstance(marks.get("points"), int | float):
        parts.append(float(marks["points"]))
    digest = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
    return digest.hexdigest() == marks.get("checksum")
