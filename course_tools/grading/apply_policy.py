"""Put the class's policy into an outcome, and speak up where it cannot be applied."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nbgrader.api import SubmittedAssignment

from course_tools.classroom import paths
from course_tools.classroom.receipts import Receipt
from course_tools.marks.outcomes import Outcome
from course_tools.policy import Policy
from course_tools.policy.lateness import Deadline
from course_tools.policy.rules import now, shown
from course_tools.spreadsheet import number


def with_policy(
    outcome: Outcome, deadline: Deadline, submission: SubmittedAssignment | None, intake: Receipt
) -> Outcome:
    """Take `late_penalty` off the score, add the dates, and complete the note."""
    student = outcome.student_id
    due = deadline.due(student, submission)
    outcome = replace(outcome, due=due)
    notes = [outcome.note]
    if deadline.policy.of_student(student, outcome.assignment).excused:
        worth = "" if outcome.score is None else f"The work scores {number(outcome.score)}."
        outcome = replace(outcome, status="excused", score=None)
        notes = ["Excused.", worth, outcome.note, intake.note]
    elif outcome.status == "missing":
        notes.append(intake.note or "Nothing was handed in.")
        if due and due > now():
            notes.append(f"It is not due until {shown(due, deadline.policy.timezone)}.")
    elif submission and deadline.handed_in(submission) and due:
        late = deadline.lateness(submission)
        outcome = replace(outcome, lateness=late)
        notes += [late.note(outcome.late_penalty) if late else "", intake.note]
    else:
        notes.append(intake.note)
        if outcome.score and deadline.costs_points and _may_be_late(outcome, intake):
            outcome = replace(outcome, untimed="late" if intake.late else "unknown")
            if intake.late:
                notes.append(f"NO PENALTY was taken: {_what_is_unknown(outcome)}.")
    if outcome.score is not None:
        outcome = replace(outcome, score=max(outcome.score - outcome.late_penalty, 0.0))
    return replace(outcome, note=" ".join(filter(None, notes)))


def _may_be_late(outcome: Outcome, intake: Receipt) -> bool:
    """Of work with no time or no due date. Canvas would have marked it if it were."""
    if outcome.due is None:
        return intake.late
    return outcome.due < now() and (intake.late or intake.platform != "canvas")


def _what_is_unknown(outcome: Outcome) -> str:
    return "its time is not known" if outcome.due else "the chapter has no due date"


def policy_warnings(outcomes: Sequence[Outcome], policy: Policy) -> Iterator[str]:
    yield from (f"Warning: {warning}" for warning in policy.warnings)
    late: dict[str, list[Outcome]] = defaultdict(list)
    unknown: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.untimed:
            (late if outcome.untimed == "late" else unknown)[outcome.assignment].append(outcome)
    for chapter, own in late.items():
        yield (
            f"WARNING: {chapter}: NO PENALTY was taken from {len(own)} submission(s) that the "
            f"platform marked late with no time: {', '.join(o.student_id for o in own)}.\n"
            f"Look up when each was handed in, put it in {paths.POLICY}, and grade again:\n"
            f'    [students."{own[0].student_id}".{chapter}]\n'
            "    handed_in = 2027-03-02T09:30:00"
            + ("" if own[0].due else f"\nGive a `due` under [chapters.{chapter}] too.")
        )
    if unknown:
        counts = ", ".join(f"{len(own)} of {chapter}" for chapter, own in unknown.items())
        yield (
            f"Warning: submissions that came with no time count as punctual: {counts}. For one "
            f"that was late, give `handed_in` under [students.ID.CHAPTER] in {paths.POLICY}."
        )
