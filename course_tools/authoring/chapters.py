"""Turn a chapter's source into the instructor's notebook and the student's."""

import copy
from functools import cache
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course_lib.checks.judging import exercises
from course_tools import layout
from course_tools.authoring import test_cells, translations
from course_tools.errors import CourseError
from course_tools.submission.cells import exercise_name, role

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def source_notebook(chapter: str, lang: str = "en") -> NotebookNode:
    """The chapter with its answers and hidden tests, as nbgrader's `source/` holds it."""
    notebook = copy.deepcopy(written_notebook(chapter))
    tests = [cell for cell in notebook.cells if role(cell) == "test"]
    for cell in tests:
        if exercise := exercises.find(exercise_name(cell.id)):
            cell.source = test_cells.completed(cell.source, exercise)
    if tests:
        tags = {"tags": ["demo"]}
        notebook.cells.append(new_code_cell(test_cells.PROGRESS, id="progress", metadata=tags))
    notebook.metadata.nncourse.lang = lang
    if lang != "en":
        translations.translate(notebook, chapter, lang)
    return notebook


def student_notebook(chapter: str, lang: str = "en") -> NotebookNode:
    from nbgrader import preprocessors as steps

    from course_tools.authoring.shorten_checks import ShortenChecks

    notebook = source_notebook(chapter, lang)
    resources: dict[str, Any] = {}
    for step in (
        steps.LockCells,
        steps.ClearSolutions,
        steps.ClearHiddenTests,
        ShortenChecks,
        steps.ComputeChecksums,
        steps.CheckCellMetadata,
    ):
        notebook, resources = step().preprocess(notebook, resources)
    return notebook


def is_demo(cell: NotebookNode) -> bool:
    return "demo" in cell.metadata.get("tags", [])


def written_notebook(chapter: str) -> NotebookNode:
    """The chapter as its author wrote it. It is shared, so change only a copy."""
    return _english(chapter)[0]


def map_entry(chapter: str) -> dict[str, str]:
    """What its first cell says for the site's map: a `blurb`, and which part it `opens_part`."""
    return _english(chapter)[1]


@cache
def _english(chapter: str) -> tuple[NotebookNode, dict[str, str]]:
    import jupytext  # Grading needs it only for a student of the other edition.

    text = layout.chapter_file(chapter).read_text(encoding="utf-8")
    parsed = jupytext.reads(text, {"extension": ".py", "format_name": "percent"})
    entry = {k: v for k, v in parsed.cells[0].metadata.items() if k in ("opens_part", "blurb")}
    cells = [_expanded(cell, chapter) for cell in parsed.cells]
    ids = [cell.id for cell in cells]
    if repeated := sorted({cell_id for cell_id in ids if ids.count(cell_id) > 1}):
        raise CourseError(f"{chapter}: more than one cell has the id {', '.join(repeated)}.")
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        "nncourse": {"chapter": chapter, "lang": "en"},
    }
    return nbformat.v4.new_notebook(cells=cells, metadata=nbformat.from_dict(metadata)), entry


def _expanded(cell: NotebookNode, chapter: str) -> NotebookNode:
    """Replace a cell's short markers with its id and nbgrader's metadata."""
    marker = cell.metadata
    roles: dict[str, Any] = {}
    if "answer" in marker:
        cell_id, roles = marker["answer"], {"solution": True}
    elif "test" in marker and "points" in marker:
        cell_id = f"{marker['test']}_test"
        roles = {"grade": True, "locked": True, "points": marker["points"]}
    elif "task" in marker and "points" in marker:
        cell_id, roles = marker["task"], {"task": True, "locked": True, "points": marker["points"]}
    elif "id" in marker:
        cell_id = marker["id"]
        if cell.cell_type == "code" and not is_demo(cell):
            roles = {"locked": True}
    else:
        raise CourseError(
            f"{chapter}: the cell that begins {cell.source[:50]!r} needs id=, answer=, "
            "or test= or task= with points=."
        )
    metadata: dict[str, Any] = {"tags": marker["tags"]} if "tags" in marker else {}
    if "folded" in marker.get("tags", []):
        metadata["jupyter"] = {"source_hidden": True}
    if roles:
        plain = {"grade": False, "locked": False, "solution": False, "task": False}
        metadata["nbgrader"] = plain | roles | {"grade_id": cell_id, "schema_version": 3}
    cell.id, cell.metadata = cell_id, nbformat.from_dict(metadata)
    return cell
