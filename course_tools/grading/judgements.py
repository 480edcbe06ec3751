"""Keep each manual mark and comment with the version of the answer that it is about."""

from functools import reduce

from nbformat import NotebookNode
from nbgrader import api

from course_tools.classroom.history import Arrival, History, Judgement, now
from course_tools.marks.entries import Entries
from course_tools.messages import Message
from course_tools.policy.lateness import points
from course_tools.spreadsheet import number
from course_tools.submission import versions
from course_tools.submission.cells import our_metadata


def follow_the_work(history: History, entries: Entries, graded: NotebookNode, file: str) -> None:
    """Set aside what judged an answer that has changed, and bring back what judged this version.

    Only a new file changes an answer: no edit to the source or upgrade of the grader does.
    """
    cells = list(versions.judged_cells(graded))
    files = our_metadata(graded).get("files", "")
    if (file, files) != (history.file, history.files):
        for name, _, version in cells:
            aside = history.set_aside.setdefault(name, {})
            if (earlier := history.versions.get(name, version)) != version:
                if (judgement := entries.judgement(name)) != Judgement():
                    aside[earlier] = judgement
                entries.enter(name, Judgement())
            if version in aside:
                entries.enter(name, aside.pop(version))
        if (work := versions.work_version(graded)) != history.work:
            after = history.arrival.on_worksheet or history.arrival.after
            history.work, history.arrival = work, Arrival(graded=now(), after=after)
    if (tests := versions.tests_version(graded)) != history.tests:
        history.tests, history.scores = tests, {}
    history.file, history.files = file, files
    history.versions = {name: version for name, _, version in cells}
    history.set_aside = {name: aside for name, aside in history.set_aside.items() if aside}
    for name, answer, _ in cells:
        _show_what_waits(history, entries, name, answer)


def follow_the_points(
    history: History, entries: Entries, name: str, old: float, new: float
) -> None:
    """A 1 out of 1 is no 1 out of 4. It is set aside, and comes back if the points do."""
    current, entered = history.versions.get(name, ""), entries.judgement(name)
    marks = history.set_aside.pop(name, {})
    if entered.score:
        marks[current] = entered.model_copy(update={"comment": None})
        entries.enter(name, entered := Judgement(comment=entered.comment))
    aside = {}
    for key, mark in marks.items():
        version, out_of = key.partition(" out of ")[0], old if mark.out_of is None else mark.out_of
        if mark.score and out_of != new:
            aside[f"{version} out of {out_of}"] = mark.model_copy(update={"out_of": out_of})
        elif version == current and not entered.is_a_mark:
            entries.enter(
                name, mark.model_copy(update={"comment": entered.comment or mark.comment})
            )
        else:
            aside[version] = mark.model_copy(update={"out_of": None})
    if aside:
        history.set_aside[name] = aside


def awaited_mark(history: History, name: str, grade: api.Grade) -> Judgement | None:
    """The latest mark for another version of the answer, while this version has none."""
    if grade.manual_score is not None or grade.extra_credit is not None:
        return None
    marks = [each for each in history.set_aside.get(name, {}).values() if each.is_a_mark]
    return marks[-1] if marks else None


def described(judgement: Judgement) -> str:
    score, extra = judgement.score, judgement.extra_credit
    mark = "" if score is None else Message("the mark {score}", score=number(score))
    if judgement.out_of is not None:
        mark = Message("{mark} out of {most}", mark=mark, most=number(judgement.out_of))
    parts = [
        mark,
        "" if extra is None else Message("extra credit of {extra}", extra=number(extra)),
        Message("the comment “{comment}”", comment=judgement.comment.rstrip(".。"))
        if judgement.comment
        else "",
    ]
    first, *others = [*filter(None, parts)] or [""]
    return reduce(
        lambda one, other: Message("{one} and {other}", one=one, other=other), others, first
    )


def _show_what_waits(history: History, entries: Entries, name: str, answer: str) -> None:
    """The formgrader shows an automatic comment, in grey, in the empty box under the answer."""
    if grade := entries.grades.get(name):
        grade.needs_manual_grade = points(grade) is None or bool(awaited_mark(history, name, grade))
    if name in history.set_aside and (comment := entries.comments.get(answer)):
        *_, latest = history.set_aside[name].values()
        said = f"Another version had {described(latest)}."
        comment.auto_comment = f"{comment.auto_comment or ''} {said}".lstrip()
