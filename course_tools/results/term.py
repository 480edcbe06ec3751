"""The term mark: the weighted mean, in percent, of the chapters that are due."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course_tools.classroom.history import now
from course_tools.marks.outcomes import Outcome
from course_tools.policy import Policy


@dataclass(frozen=True)
class TermMark:
    percent: float | None  # None while nothing is due, or a mark that counts is held
    due: tuple[Outcome, ...]  # all that count or were dropped, the earliest first
    dropped: tuple[str, ...]
    note: str


def share(outcome: Outcome) -> float:
    """Of full marks. Missing work has none."""
    return (outcome.score or 0) / outcome.max_score


def term_marks(
    outcomes: Sequence[Outcome], policy: Policy, chapters: Sequence[str]
) -> dict[str, TermMark]:
    """The policy decides what counts, and never who handed in. With no dates, all `chapters` do."""
    undated = {outcome.assignment for outcome in outcomes if not outcome.due}
    keeps_dates = any(rules.due for rules in policy.chapters.values()) or any(
        outcome.assignment not in undated for outcome in outcomes
    )
    by_student = defaultdict(list)
    for outcome in outcomes:
        by_student[outcome.student_id].append(outcome)
    awaited = [] if keeps_dates else [c for c in chapters if policy.of_chapter(c).weight]
    return {
        student: _mark(own, policy, keeps_dates, awaited) for student, own in by_student.items()
    }


def _mark(
    outcomes: Sequence[Outcome], policy: Policy, keeps_dates: bool, awaited: Sequence[str]
) -> TermMark:
    def weight(outcome: Outcome) -> float:
        return policy.of_chapter(outcome.assignment).weight

    today = now()
    wanted = [o for o in outcomes if o.status != "excused" and o.max_score and weight(o)]
    due = [o for o in wanted if (o.due < today if o.due else not keeps_dates)]
    due.sort(key=lambda outcome: (outcome.due or today, outcome.assignment))
    came = {outcome.assignment for outcome in outcomes if outcome.status != "missing"}
    holding = {
        "No mark while these are held": [outcome.assignment for outcome in due if outcome.holds],
        "No chapter has a `due`, so all count, and there is no work for": [
            c for c in awaited if c not in came
        ],
    }
    left_out = {
        "Not counted, with no due date": [o.assignment for o in wanted if keeps_dates and not o.due]
    }
    note = " ".join(f"{why}: {', '.join(own)}." for why, own in (holding | left_out).items() if own)
    if any(holding.values()) or not due:
        return TermMark(None, tuple(due), (), note or "Nothing is due yet.")

    # Of two equally low, dropping the heavier helps more. One chapter always stays.
    ranked = sorted(due, key=lambda outcome: (round(share(outcome), 9), -weight(outcome)))
    cut = min(int(policy.drop_lowest), len(ranked) - 1)
    dropped, kept = ranked[:cut], ranked[cut:]
    percent = 100 * sum(weight(o) * share(o) for o in kept) / sum(map(weight, kept))
    return TermMark(percent, tuple(due), tuple(sorted(o.assignment for o in dropped)), note)
