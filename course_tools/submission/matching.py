"""Tell which of the course's cells each cell of a submission is."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from course_tools.submission.cells import gist, grade_id, role
from course_tools.submission.definitions import defines

_DEMO_HEAD = re.compile(r"@course_lib\.demo.*\ndef \w+")


def match(course: list[NotebookNode], submitted: list[NotebookNode]) -> list[int | None]:
    """For each submitted cell, the index of the course's cell that it is, or is a copy of.

    Editors drop metadata and invent ids, so each clue is tried in turn: nbgrader's label, the
    cell id, the text, the name that the cell defines and, for an answer, its place.
    """
    by_label = {label: i for i, cell in enumerate(course) if (label := grade_id(cell))}
    by_id = {cell.get("id"): i for i, cell in enumerate(course)}
    texts = [cell.source.strip() for cell in course]
    by_text = {text: i for i, text in enumerate(texts) if texts.count(text) == 1}

    matches: list[int | None] = []
    for cell in submitted:
        ids = [cell.get("id"), cell.metadata.get("id")]  # Colab keeps the id in the metadata.
        clues = [
            by_label.get(grade_id(cell) or ""),
            *(by_id.get(each) for each in ids if isinstance(each, str)),
            by_text.get(cell.source.strip()),
        ]
        matches.append(next((index for index in clues if index is not None), None))

    _match_translations(course, submitted, matches)

    for label, index in by_label.items():
        copies = {gist(cell) for cell, i in zip(submitted, matches) if i == index}
        if role(course[index]) == "test" or copies <= {gist(course[index])}:
            for n, cell in enumerate(submitted):
                if matches[n] is None and cell.cell_type == "code" and defines(cell.source, label):
                    matches[n] = index

    for n in range(1, len(submitted)):
        above = matches[n - 1]
        if matches[n] is None and above is not None and above + 1 < len(course):
            expected = course[above + 1]
            fits = role(expected) == "answer" and expected.cell_type == submitted[n].cell_type
            if fits and above + 1 not in matches:
                matches[n] = above + 1
    return matches


def _match_translations(
    course: list[NotebookNode], submitted: list[NotebookNode], matches: list[int | None]
) -> None:
    """The other edition's code has other words: comments, docstrings, and a demo's strings."""
    keys = [_untranslated(cell) for cell in course]
    unique = {key: i for i, key in enumerate(keys) if key and keys.count(key) == 1}
    for n, cell in enumerate(submitted):
        if matches[n] is None and (index := unique.get(_untranslated(cell))) not in matches:
            matches[n] = index


def _untranslated(cell: NotebookNode) -> str:
    if cell.cell_type != "code":
        return ""
    head = _DEMO_HEAD.match(cell.source)
    return head[0] if head else gist(cell)


def answer_among(copies: Mapping[int, NotebookNode], ours: NotebookNode) -> int:
    """Of the copies of an answer cell, by their places, the last one that was worked on.

    One that defines the answer outranks one that does not. The site's `answerCell` does the same.
    """

    def merit(place: int) -> tuple[bool, bool, bool, int]:
        text = copies[place].source
        is_worked_on = bool(text.strip()) and gist(copies[place]) != gist(ours)
        has_words = text.strip() not in ("", ours.source.strip())
        return is_worked_on, has_words, defines(text, grade_id(ours) or ""), place

    return max(copies, key=merit)
