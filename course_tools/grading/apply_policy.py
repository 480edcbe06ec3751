"""Put the class's policy into an outcome, and complete its note."""

from collections.abc import Iterator
from dataclasses import replace

from course_tools.grading.doubts import Case, Doubts, is_said_to_be_late
from course_tools.marks.outcomes import Outcome
from course_tools.policy.lateness import Deadline
from course_tools.spreadsheet import number


def with_policy(case: Case, doubts: Doubts) -> Outcome:
    """Take `late_penalty` off the score, and add the dates and the holds. The history follows."""
    outcome, history, deadline = case.outcome, case.history, doubts.deadline
    outcome = replace(outcome, due=deadline.due(outcome.student_id, case.submission))
    notes = [outcome.note, case.receipt.note]
    if outcome.score is not None:
        _tie_handed_in_to_its_version(case, deadline)
    if deadline.policy.of_student(outcome.student_id, outcome.assignment).excused:
        worth = "" if outcome.score is None else f"The work scores {number(outcome.score)}."
        outcome = replace(outcome, status="excused", score=None)
        notes = ["Excused.", worth, *notes]
    elif outcome.status == "missing":
        notes = [case.receipt.note or "Nothing was handed in."]
    elif outcome.score is not None and case.submission:
        score = max(outcome.score - outcome.late_penalty, 0.0)
        late = deadline.lateness(case.submission, history.arrival)
        outcome = replace(outcome, score=score, lateness=late)
        notes.insert(1, late.note(outcome.late_penalty) if late else "")
        history.scores[history.work] = score
    outcome = replace(outcome, note=" ".join(filter(None, notes)))
    holds = doubts.about(replace(case, outcome=outcome))
    reasons = [hold.reason for hold in holds[outcome.status == "ungradable" :]]
    remarks = tuple(_remarks(outcome, case))
    notes = [outcome.note, *remarks, "Held:" if reasons else "", *reasons]
    return replace(outcome, holds=holds, remarks=remarks, note=" ".join(filter(None, notes)))


def _tie_handed_in_to_its_version(case: Case, deadline: Deadline) -> None:
    """A first `handed_in` is about the version that waited for one. A changed one is about this."""
    history = case.history
    told = str(
        deadline.policy.of_student(case.outcome.student_id, deadline.chapter).handed_in or ""
    )
    if not told:
        is_awaited = is_said_to_be_late(case.receipt, history) and not case.receipt.timestamp
        history.timed = history.delivery if is_awaited else ""
    elif told != history.timed_as and (history.timed_as or not history.timed):
        history.timed = history.delivery
    history.timed_as = told


def _remarks(outcome: Outcome, case: Case) -> Iterator[str]:
    history, receipt = case.history, case.receipt
    best = max((score for work, score in history.scores.items() if work != history.work), default=0)
    is_whole = outcome.is_marked and not any(each.earlier for each in outcome.exercises)
    if outcome.score is not None and is_whole and best > outcome.score + 1e-9:
        yield f"A new version lowered the mark from {best:g} to {outcome.score:g}."
    if receipt.by_own_name:
        yield f"The sender is not on the roster, but the file names this student: {receipt.file}."
