"""A mark is settled, or it is held. `grade`, the report and `export` show one list of the held."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from course_tools.classroom import paths
from course_tools.marks.outcomes import Hold, Outcome
from course_tools.messages import Message
from course_tools.policy.rules import Policy, shown

_NAMED = 20


def not_due(due: datetime, policy: Policy) -> Hold:
    return Hold(
        Message("It is not due until {due}.", due=shown(due, policy.timezone)),
        Message("Wait, or move the date in {policy}.", policy=paths.POLICY),
    )


def held(outcomes: Iterable[Outcome]) -> dict[tuple[str, Hold], list[str]]:
    """The students whom each reason holds, by chapter."""
    students = defaultdict(list)
    for outcome in sorted(outcomes, key=lambda outcome: (outcome.assignment, outcome.student_id)):
        for hold in outcome.holds:
            students[outcome.assignment, hold].append(outcome.student_id)
    return students


def held_lines(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """For the terminal."""
    waiting = [outcome for outcome in outcomes if outcome.holds]
    if waiting:
        yield f"{len(waiting)} mark(s) are held, and `export` will not send them:"
    for (chapter, hold), students in held(waiting).items():
        more = f" and {len(students) - _NAMED} more, in report.html" if students[_NAMED:] else ""
        yield f"  {chapter}: {', '.join(students[:_NAMED])}{more}"
        yield f"    {hold.reason}"
        yield f"    To settle it: {hold.step}"
