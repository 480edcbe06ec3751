"""Digests that tell one version of a notebook, or of one answer in it, from another."""

import hashlib
import json
from collections.abc import Iterator

from nbformat import NotebookNode

from course_tools.submission.cells import exercise_name, grade_id, is_task, our_metadata, role
from course_tools.submission.stamps import has_its_checksum, stamp


def digest_of(notebook: NotebookNode) -> str:
    """Equal for notebooks that differ only in outputs, metadata and empty cells."""
    cells = [(cell.cell_type, cell.source.strip()) for cell in notebook.cells]
    return _digest([cell for cell in cells if cell[1]])


def work_version(graded: NotebookNode) -> str:
    """Of the student's own text: the course's wording and the order of the cells play no part."""
    own = (cell for cell in graded.cells if role(cell) == "answer" or _is_added(cell))
    files = our_metadata(graded).get("files")  # beside a project
    return _digest(sorted(filter(None, [*map(_own_text, own), files])))[:16]


def tests_version(graded: NotebookNode) -> str:
    marked = [cell for cell in graded.cells if "points" in cell.metadata.get("nbgrader", {})]
    tests = [stamp(cell) for cell in marked if role(cell) == "test"]
    return _digest([tests, [float(cell.metadata.nbgrader.points) for cell in marked]])[:16]


def judged_cells(graded: NotebookNode) -> Iterator[tuple[str, str, str]]:
    """Each cell that takes a mark or a comment: its id, its answer's id, and their version."""
    answers = {grade_id(cell): cell for cell in graded.cells if role(cell) == "answer"}
    above = None
    for cell in graded.cells:
        name = grade_id(cell) or ""
        if role(cell) == "answer":
            above = cell
            yield name, name, _own_text(cell)
        elif role(cell) == "test" and (answer := answers.get(exercise_name(name), above)):
            # A helper in another cell can put an unchanged answer right.
            passed = our_metadata(cell).get("passed")
            yield name, grade_id(answer) or "", f"{_own_text(answer)} {passed}"
        elif role(cell) == "test" or is_task(cell):
            yield name, name, work_version(graded)


def _is_added(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nncourse", {}).get("added"))


def _own_text(cell: NotebookNode) -> str:
    """Empty for an answer that was left as it came."""
    around = [cell.metadata.get("nncourse", {}).get("beside"), cell.get("attachments") or None]
    if has_its_checksum(cell) and not any(around):
        return ""
    return _digest([stamp(cell), *around])[:16]


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
