"""Tell from a notebook's content which chapter it is."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from nbformat import NotebookNode

from course_tools.errors import CourseError
from course_tools.submission.cells import exercise_name, grade_id, is_task, role
from course_tools.submission.reading import mapping, read_notebook

# Each chapter's name, and the names of the answers that only this chapter asks for.
Exercises = Mapping[str, frozenset[str]]

_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)


def exercises_of(paths: Iterable[Path]) -> Exercises:
    names = {
        path.stem: {grade_id(c) or "" for c in read_notebook(path).cells if _is_asked(c)}
        for path in paths
    }
    uses = Counter(name for own in names.values() for name in own)
    return {chapter: frozenset(n for n in own if uses[n] == 1) for chapter, own in names.items()}


def _is_asked(cell: NotebookNode) -> bool:
    return role(cell) == "answer" or is_task(cell)


def chapter_of(notebook: NotebookNode, exercises: Exercises, otherwise: str = "") -> str:
    """Which of these chapters the notebook is.

    The cells outrank the notebook's own label, which stays behind when a student pastes one
    chapter over another. Raises CourseError if the notebook is no chapter, or more than one.
    A project may be a new notebook, so it can be named as what the notebook is `otherwise`.
    """
    found = _labelled_names(notebook) | _defined_names(notebook)
    share = {c: len(names & found) / len(names) for c, names in exercises.items() if names & found}
    best = max(share.values(), default=0)
    label = mapping(notebook.metadata.get("nncourse")).get("chapter")
    tasks = {grade_id(cell) for cell in notebook.cells if is_task(cell)}
    if isinstance(label, str) and tasks & exercises.get(label, frozenset()):
        return label  # A project may hold many functions of the chapters.
    if otherwise and (otherwise in share or not _is_labelled_as_another(notebook, exercises)):
        return otherwise
    # A helper or two copied from another chapter is no reason to doubt the label.
    if isinstance(label, str) and best < 0.5:
        if label in exercises:
            return label
        raise CourseError(f"It is chapter {label!r}, which is not among the chapters here.")
    likely = [chapter for chapter in share if share[chapter] > best / 2]
    if len(likely) > 1:
        raise CourseError(
            f"It holds the exercises of several chapters: {', '.join(sorted(likely))}."
        )
    if not likely:
        raise CourseError("It holds no exercise of any chapter.")
    return likely[0]


def _is_labelled_as_another(notebook: NotebookNode, exercises: Exercises) -> bool:
    labels = _labelled_names(notebook)
    return any(2 * len(names & labels) > len(names) for names in exercises.values())


def _labelled_names(notebook: NotebookNode) -> set[str]:
    labels = (label for cell in notebook.cells for label in (grade_id(cell), cell.get("id")))
    return {exercise_name(label) for label in labels if isinstance(label, str)}


def _defined_names(notebook: NotebookNode) -> set[str]:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return {match[1] or match[2] for match in _DEFINITION.finditer(code)}
