"""The spreadsheets. A chapter without a score is an empty cell, never a 0."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_tools.marks.outcomes import Outcome, assignments_of
from course_tools.results.term import TermMark
from course_tools.spreadsheet import Value, write_csv
from course_tools.students.roster import Student, divisions_of

_COLUMNS = [
    "student_id",
    "last_name",
    "first_name",
    "assignment",
    "score",
    "max_score",
    "late_penalty",
    "status",
    "note",
]
_TERM_COLUMNS = ["term_percent", "term_chapters", "term_dropped", "term_note"]


def write_grades(path: Path, outcomes: Sequence[Outcome], roster: Sequence[Student]) -> None:
    divisions, students = divisions_of(roster), {student.id: student for student in roster}
    rows = (
        [getattr(outcome, column) for column in _COLUMNS]
        + [getattr(students.get(outcome.student_id), each, "") for each in divisions]
        for outcome in outcomes
    )
    write_csv(path, _COLUMNS + divisions, rows)


def write_grades_by_student(
    path: Path, outcomes: Sequence[Outcome], roster: Sequence[Student], term: Mapping[str, TermMark]
) -> None:
    chapters, divisions = assignments_of(outcomes), divisions_of(roster)
    parts = [f"part_{part.name}" for mark in list(term.values())[:1] for part in mark.parts]
    students = {student.id: student for student in roster}
    by_student = defaultdict(list)
    for outcome in outcomes:
        by_student[outcome.student_id].append(outcome)
    header = ["student_id", "lms_user_id", "email", "last_name", "first_name"]
    rows = (
        _row(students.get(id, Student(id)), own, chapters)
        + _term_cells(term[id])
        + [getattr(students.get(id), each, "") for each in divisions]
        for id, own in by_student.items()
    )
    totals = ["total", "max_total", "note", *_TERM_COLUMNS, *parts]
    write_csv(path, [*header, *chapters, *totals, *divisions], rows)


def _row(student: Student, outcomes: Sequence[Outcome], chapters: Sequence[str]) -> list[Value]:
    scores = {o.assignment: o.score for o in outcomes if o.score is not None}
    of_chapters = [o for o in outcomes if not o.is_from_a_sheet and o.status != "excused"]
    points = [outcome.score for outcome in of_chapters if outcome.score is not None]
    has_total = points and not any(o.holds and not o.is_awaited for o in of_chapters)
    return [
        student.id,
        student.lms_user_id,
        student.email,
        outcomes[0].last_name,
        outcomes[0].first_name,
        *(scores.get(chapter) for chapter in chapters),
        sum(points) if has_total else None,
        sum(outcome.max_score for outcome in of_chapters),
        ", ".join(f"{o.assignment} {remark}" for o in outcomes if (remark := _remark(o))),
    ]


def _term_cells(mark: TermMark) -> list[Value]:
    percents = [mark.percent, *(part.percent for part in mark.parts)]
    whole, *parts = (None if percent is None else round(percent, 2) for percent in percents)
    return [whole, len(mark.due) - len(mark.dropped), ", ".join(mark.dropped), mark.note, *parts]


def _remark(outcome: Outcome) -> str:
    if outcome.status == "graded":
        return "held" if outcome.holds else ""
    return (
        "held"
        if outcome.is_from_a_sheet and outcome.holds and not outcome.is_awaited
        else outcome.standing
    )
