"""What a cell is for, and where grading keeps its notes on a notebook or a cell."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from nbformat import NotebookNode

Role = Literal["prose", "given", "demo", "answer", "test", "added"]

SAVED = "saved"  # In our metadata, until a project has run: the outputs that it came with.
LANGUAGE_LINE = re.compile(r"""^course_lib\.use_language\(["'](\w+)["']\)""", re.MULTILINE)
_WORDS = re.compile(r'(?s:^[ \t]*""".*?""")|#.*', re.MULTILINE)  # docstrings and comments


def with_language(code: str, lang: str) -> str:
    return LANGUAGE_LINE.sub(f'course_lib.use_language("{lang}")', code)


def gist(cell: NotebookNode) -> str:
    """Its text, less what differs between the two editions of a stub or of given code."""
    if cell.cell_type != "code":
        return cell.source.strip()
    lines = _WORDS.sub("", cell.source).splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


def grade_id(cell: NotebookNode) -> str | None:
    label = cell["metadata"].get("nbgrader", {}).get("grade_id")
    return label if isinstance(label, str) else None


def exercise_name(label: str) -> str:
    return label.removesuffix("_test")


def role(cell: NotebookNode) -> Role:
    """The role of one of the course's cells, or of a cell in a rebuilt submission."""
    metadata = cell["metadata"]
    marks = metadata.get("nbgrader", {})
    if marks.get("solution"):
        return "answer"
    if cell["cell_type"] != "code":
        return "prose"
    if marks.get("grade"):
        return "test"
    if metadata.get("nncourse", {}).get("added"):
        return "added"
    return "demo" if "demo" in metadata.get("tags", ()) else "given"


def is_task(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("task"))


def is_placeholder(cell: NotebookNode) -> bool:
    """It is there to be written over, but takes no mark of its own."""
    is_unmarked = role(cell) == "answer" and not cell.metadata.nbgrader.get("grade")
    return is_unmarked or "yours" in cell.metadata.get("tags", ())


def is_project(notebook: NotebookNode) -> bool:
    """With no test, it is the student's own program, and a person marks all of it."""
    return not any(role(cell) == "test" for cell in notebook.cells)


def title_in(path: Path) -> str:
    """Of a notebook that we wrote, if there is one. Plain JSON is many times faster to read."""
    return title_of(json.loads(path.read_bytes())) if path.is_file() else ""


def title_of(notebook: Mapping[str, Any]) -> str:
    texts = ("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "markdown")
    lines = (line for text in texts for line in text.splitlines())
    return next((line[2:].strip() for line in lines if line.startswith("# ")), "")


def our_metadata(node: NotebookNode) -> dict[str, Any]:
    return node.metadata.setdefault("nncourse", NotebookNode())
