"""Rebuild a submission from the course's own notebook, taking only the student's text."""

import copy
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode

from course_lib.i18n import LANGUAGES
from course_tools.errors import CourseError
from course_tools.submission.cells import (
    LANGUAGE_LINE,
    SAVED,
    exercise_name,
    gist,
    grade_id,
    is_placeholder,
    is_project,
    is_task,
    our_metadata,
    role,
    with_language,
)
from course_tools.submission.definitions import definitions
from course_tools.submission.matching import answer_among, match
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import mapping
from course_tools.submission.stamps import handed_out, stamp

MAX_CELLS = 2000
MAX_CHARACTERS = 5_000_000


def rebuild(
    release: NotebookNode, tests: Mapping[str, str], submission: NotebookNode
) -> NotebookNode:
    """The release with the student's answers and added cells.

    `tests` holds, by grade id, each test with its hidden part and each task with its mark scheme.
    """
    theirs = [cell for cell in submission.cells if cell.source.strip()]
    if len(theirs) > MAX_CELLS or sum(len(cell.source) for cell in theirs) > MAX_CHARACTERS:
        raise CourseError(
            f"The notebook is past the limit of {MAX_CELLS:,} cells or "
            f"{MAX_CHARACTERS:,} characters of text."
        )
    theirs = migrated(NotebookNode(cells=theirs)).cells  # It may be from an earlier handout.
    notebook = copy.deepcopy(release)
    course = notebook.cells
    language = our_metadata(notebook)["lang"] = _language(submission) or _language(release) or "en"
    for cell in course:
        cell.source = with_language(cell.source, language)

    matches = match(course, theirs)
    if is_a_project := is_project(release):
        given = handed_out(submission, "") | set(map(stamp, course))
        matches = _in_their_order(course, theirs, matches, given)
    elif not any(role(course[i]) in ("answer", "test") for i in matches if i is not None):
        raise CourseError("The notebook holds none of this chapter's exercises.")
    found = [course[index] for index in matches if index is not None]
    _mark_absent(course, {grade_id(cell) for cell in [*found, *submission.cells]}, submission)
    added = _take_text(course, theirs, matches)
    _mark_answers_beside(course, release.cells, added)

    notebook.cells = added[-1]
    for index, cell in enumerate(course):
        if role(cell) == "test":
            cell.source = tests[cell.metadata.nbgrader.grade_id]
        elif role(cell) == "prose" and is_task(cell):
            cell.source = tests.get(grade_id(cell) or "", cell.source)
        if (
            is_a_project
            and role(cell) == "prose"
            and not is_task(cell)
            and stamp(cell) not in given
        ):
            our_metadata(cell)["added"] = True  # Their account is part of the work's version.
        is_unused = is_a_project and index not in matches and is_placeholder(cell)
        notebook.cells += added[index] if is_unused else [cell, *added[index]]
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"added-{number}")
        if not is_a_project:  # A chapter's outputs are all made afresh.
            cell.metadata.get("nncourse", {}).pop(SAVED, None)
    return notebook


def _in_their_order(
    course: list[NotebookNode],
    theirs: list[NotebookNode],
    matches: list[int | None],
    given: set[str],
) -> list[int | None]:
    """A project runs as it was left. A cell that was moved, or ours rewritten, is their own."""
    kept: list[int | None] = []
    last = -1
    for cell, index in zip(theirs, matches):
        if index is not None and index > last and _stands_for(cell, course[index], given):
            last = index
            kept.append(index)
        else:
            kept.append(None)
    return kept


def _stands_for(cell: NotebookNode, ours: NotebookNode, given: set[str]) -> bool:
    if role(ours) in ("answer", "prose") and not is_task(ours):
        return cell.cell_type == ours.cell_type
    return gist(cell) == gist(ours) or stamp(cell) in given


def _take_text(
    course: list[NotebookNode], theirs: list[NotebookNode], matches: list[int | None]
) -> dict[int, list[NotebookNode]]:
    """Fill in the answers. Returns the student's other cells, by the course cell above them."""
    answers = _choose_answers(course, theirs, matches)
    own_code = [cell for cell, i in zip(theirs, matches) if i is None or i in answers.values()]
    words = set(re.findall(r"\w+", "\n".join(cell.source for cell in own_code)))
    gists = [gist(cell) for cell in course]
    added: dict[int, list[NotebookNode]] = defaultdict(list)
    place = -1
    for n, (cell, index) in enumerate(zip(theirs, matches)):
        if index is None:
            added[place].append(_added(cell.cell_type, cell.source, cell))
            continue
        place, ours = index, course[index]
        if n in answers:
            if cell.source.strip() != ours.source.strip():
                ours.source = cell.source
            _copy_pictures(cell, ours)
        elif role(ours) == "demo" or role(ours) == "test":
            if kept := _helpers(cell.source, ours, words):
                added[index].append(_added("code", kept))
        elif gist(cell) == gists[index]:
            continue
        elif role(ours) == "prose" and cell.cell_type != "code":
            if not grade_id(ours):
                ours.source = cell.source  # It may be the other edition's.
                _copy_pictures(cell, ours)
        else:
            # Before the course's cell, so that extra imports stay and changes to ours do not.
            added[index - 1].append(_added(cell.cell_type, cell.source, cell))
    return added


def _mark_absent(
    course: list[NotebookNode], found: set[str | None], submission: NotebookNode
) -> None:
    """Questions that the student may never have had. A deleted test alone is no such sign."""
    stamps = str(mapping(submission.metadata.get("nncourse")).get("stamps")).split()
    for cell in course:
        label = grade_id(cell) or ""
        if _is_graded(cell) and found.isdisjoint([label, exercise_name(label)]):
            our_metadata(cell)["absent"] = True
            # The placeholders of written answers are all alike, so their stamps prove nothing.
            our_metadata(cell)["deleted"] = role(cell) == "test" and stamp(cell) in stamps


def _mark_answers_beside(
    course: list[NotebookNode], release: list[NotebookNode], added: dict[int, list[NotebookNode]]
) -> None:
    """A written answer may be in a new cell next to its own, or at the end of the question."""
    for index, cell in enumerate(course):
        if role(cell) == "answer" and _is_graded(cell):
            texts = [each.source for each in [*added[index - 1], *added[index]]]
            if index and role(course[index - 1]) == "prose":
                typed, question = course[index - 1].source, release[index - 1].source.strip()
                texts.insert(0, typed.removeprefix(question) if typed.startswith(question) else "")
            if beside := "\n\n".join(text.strip() for text in texts if text.strip()):
                our_metadata(cell)["beside"] = beside


def _is_graded(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade"))


def _choose_answers(
    course: list[NotebookNode], theirs: list[NotebookNode], matches: list[int | None]
) -> dict[int, int]:
    """Which of their cells is the answer, for each of the course's answer cells."""
    chosen = {}
    for index, ours in enumerate(course):
        copies = {n: theirs[n] for n, matched in enumerate(matches) if matched == index}
        if copies and role(ours) == "answer":
            chosen[answer_among(copies, ours)] = index
    return chosen


def _helpers(text: str, ours: NotebookNode, words: set[str]) -> str:
    """What the student's own code may need from a test or demo cell, which is never run as sent."""
    given = definitions(ours.source)

    def is_needed(statement: str) -> bool:
        if statement in given:
            is_import = statement.startswith(("import ", "from "))
            imported = re.findall(r"\w+", statement.rpartition("import")[2])
            return is_import and not words.isdisjoint(imported)
        return not statement.startswith("@course_lib.")

    return "\n".join(filter(is_needed, definitions(text)))


def _added(kind: str, text: str, original: NotebookNode | None = None) -> NotebookNode:
    cell = NotebookNode(cell_type="markdown", source=text, metadata=NotebookNode())
    if kind == "code":
        cell.update(cell_type="code", outputs=[], execution_count=None)
    if original:
        _copy_pictures(original, cell)
    our_metadata(cell)["added"] = True
    return cell


def _copy_pictures(theirs: NotebookNode, ours: NotebookNode) -> None:
    """Keep the pictures pasted into a Markdown cell, and the outputs that a code cell has."""
    if ours.cell_type == "code" and theirs.get("outputs"):
        our_metadata(ours)[SAVED] = theirs.outputs
    attachments: Any = theirs.get("attachments")
    if ours.cell_type == "markdown" and isinstance(attachments, dict):
        ours.attachments = NotebookNode(
            (name, bundle)
            for name, bundle in attachments.items()
            if isinstance(bundle, dict) and all(isinstance(v, str) for v in bundle.values())
        )


def _language(notebook: NotebookNode) -> str | None:
    """The set-up line decides, since that is what chose the messages that the student saw."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    label = notebook.metadata.get("nncourse")
    clues = [*LANGUAGE_LINE.findall(code), label.get("lang") if isinstance(label, dict) else None]
    return next((lang for lang in clues if lang in LANGUAGES), None)
