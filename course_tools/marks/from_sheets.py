"""Each student's outcome on each sheet of marks. Whoever has no mark is held, and never gets 0."""

from collections.abc import Iterator
from dataclasses import replace

from course_lib.checks import Verdict
from course_tools.classroom import sheets
from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import now
from course_tools.classroom.sheets import Answer, Row, TakenSheet
from course_tools.marks.holds import not_due
from course_tools.marks.outcomes import ExerciseOutcome, Hold, Outcome
from course_tools.messages import Message
from course_tools.policy import Policy
from course_tools.students.roster import read_students

_KEY_HAS_CHANGED = Hold(
    Message("key.csv has changed since this was marked."), Message("Take the sheet in again.")
)


def sheet_outcomes(room: Classroom, policy: Policy) -> Iterator[Outcome]:
    """Of those that were taken in, and those that are past the policy's date."""
    taken, chapters = sheets.read_all(room), room.chapters()
    overdue = [n for n, rules in policy.chapters.items() if rules.due and rules.due < now()]
    names = sorted({*taken, *overdue}.difference(chapters))
    rekeyed = {
        name
        for name, sheet in taken.items()
        if not sheet.column and sheets.key_state(room, name, sheet.key[0]) not in (None, sheet.key)
    }
    for student in read_students(room.root) if names else ():
        for name in names:
            sheet, rules = taken.get(name), policy.of_student(student.id, name)
            row = sheet.rows.get(student.id) if sheet else None
            outcome = Outcome(
                *(student.id, name, "missing", None, sheet.out_of if sheet else 0),
                *(student.first_name or "", student.last_name or ""),
                due=rules.due or policy.of_chapter(name).due,
                is_from_a_sheet=True,
            )
            if rules.excused:
                yield replace(outcome, status="excused", note="Excused.")
            elif not (sheet and row) or (sheet.is_absence(row) and outcome.is_awaited):
                yield _held(outcome, [_no_mark(outcome, sheet, policy)])
            elif name in rekeyed:
                yield _held(replace(outcome, status="ungradable"), [_KEY_HAS_CHANGED])
            else:
                yield _marked(outcome, row)


def _marked(outcome: Outcome, row: Row) -> Outcome:
    if row.score is None:
        holds = [
            Hold(Message(doubt.reason, **doubt.fields), Message(doubt.step, **doubt.fields))
            for doubt in row.doubts
        ]
        return _held(replace(outcome, status="ungradable"), holds)
    exercises = tuple(_exercise(f"q{n}", answer) for n, answer in enumerate(row.answers, start=1))
    return replace(outcome, status="graded", score=row.score, exercises=exercises)


def _held(outcome: Outcome, holds: list[Hold]) -> Outcome:
    return replace(
        outcome, holds=tuple(holds), note=" ".join(["Held:", *(h.reason for h in holds)])
    )


def _exercise(label: str, answer: Answer) -> ExerciseOutcome:
    name, cause = f"{label} {answer.question}", answer.mistake or None
    wrong = Verdict(name, False, "", cause, kind="wrong", is_diagnosed=bool(cause))
    verdict = None if answer.is_written or answer.score >= answer.most else wrong
    return ExerciseOutcome(
        name, label, answer.score, answer.most, verdict, is_blank=answer.is_blank
    )


def _no_mark(outcome: Outcome, sheet: TakenSheet | None, policy: Policy) -> Hold:
    if outcome.due and outcome.is_awaited:
        return not_due(outcome.due, policy)
    if sheet is None:
        return Hold(
            Message("It is due, and no marks have been taken in."),
            Message("Run: nncourse marks CLASS {name} FILE", name=outcome.assignment),
        )
    zero = "0" if sheet.column else Message("- as their paper, which gives 0")
    return Hold(
        Message("The sheet has no mark for them."),
        Message(
            "Type it in. If they were absent, type {zero}, or excuse them in policy.toml.",
            zero=zero,
        ),
    )
