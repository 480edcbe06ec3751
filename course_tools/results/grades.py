"""The spreadsheets. A chapter without a score is an empty cell, never a 0."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_tools.classroom.history import now
from course_tools.marks.outcomes import Outcome
from course_tools.results.term import TermMark
from course_tools.spreadsheet import Value, write_csv
from course_tools.students.roster import Student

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


def write_grades(path: Path, outcomes: Sequence[Outcome]) -> None:
    write_csv(path, _COLUMNS, ([getattr(o, column) for column in _COLUMNS] for o in outcomes))


def write_grades_by_student(
    path: Path, outcomes: Sequence[Outcome], roster: Sequence[Student], term: Mapping[str, TermMark]
) -> None:
    chapters = sorted({outcome.assignment for outcome in outcomes})
    students = {student.id: student for student in roster}
    by_student = defaultdict(list)
    for outcome in outcomes:
        by_student[outcome.student_id].append(outcome)
    header = ["student_id", "lms_user_id", "email", "last_name", "first_name"]
    rows = (
        _row(students.get(id, Student(id)), own, chapters) + _term_cells(term[id])
        for id, own in by_student.items()
    )
    write_csv(path, [*header, *chapters, "total", "max_total", "note", *_TERM_COLUMNS], rows)


def _row(student: Student, outcomes: Sequence[Outcome], chapters: Sequence[str]) -> list[Value]:
    scores = {o.assignment: o.score for o in outcomes if o.score is not None}
    expected = (o for o in outcomes if o.status != "missing" or not o.due or o.due < now())
    has_total = scores and not any(outcome.holds for outcome in expected)
    return [
        student.id,
        student.lms_user_id,
        student.email,
        outcomes[0].last_name,
        outcomes[0].first_name,
        *(scores.get(chapter) for chapter in chapters),
        sum(scores.values()) if has_total else None,
        sum(outcome.max_score for outcome in outcomes if outcome.status != "excused"),
        ", ".join(f"{o.assignment} {remark}" for o in outcomes if (remark := _remark(o))),
    ]


def _term_cells(mark: TermMark) -> list[Value]:
    percent = None if mark.percent is None else round(mark.percent, 2)
    return [percent, len(mark.due) - len(mark.dropped), ", ".join(mark.dropped), mark.note]


def _remark(outcome: Outcome) -> str:
    if outcome.status == "graded":
        return "held" if outcome.holds else ""
    return outcome.status
