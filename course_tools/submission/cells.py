"""What a cell is for, and where grading keeps its notes on a notebook or a cell."""

from typing import Any, Literal

from nbformat import NotebookNode

Role = Literal["prose", "given", "demo", "answer", "test", "added"]


def grade_id(cell: NotebookNode) -> str | None:
    label = cell.metadata.get("nbgrader", {}).get("grade_id")
    return label if isinstance(label, str) else None


def exercise_name(label: str) -> str:
    return label.removesuffix("_test")


def role(cell: NotebookNode) -> Role:
    """The role of one of the course's cells, or of a cell in a rebuilt submission."""
    marks = cell.metadata.get("nbgrader", {})
    if marks.get("solution"):
        return "answer"
    if cell.cell_type != "code":
        return "prose"
    if marks.get("grade"):
        return "test"
    if cell.metadata.get("nncourse", {}).get("added"):
        return "added"
    return "demo" if "demo" in cell.metadata.get("tags", ()) else "given"


def our_metadata(node: NotebookNode) -> dict[str, Any]:
    return node.metadata.setdefault("nncourse", NotebookNode())
