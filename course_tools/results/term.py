"""The term mark: the weighted mean, in percent, of the chapters that are due."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course_tools.marks.outcomes import Outcome
from course_tools.policy import Policy
from course_tools.policy.rules import now


@dataclass(frozen=True)
class TermMark:
    percent: float | None  # None while nothing is due, or a chapter that is due is ungradable
    due: tuple[Outcome, ...]  # all that count or were dropped, the earliest first
    dropped: tuple[str, ...]
    note: str

    @property
    def is_settled(self) -> bool:
        return self.percent is not None and all(outcome.is_marked for outcome in self.due)


def share(outcome: Outcome) -> float:
    """Of full marks. Missing work has none."""
    return (outcome.score or 0) / outcome.max_score


def term_marks(outcomes: Sequence[Outcome], policy: Policy) -> dict[str, TermMark]:
    undated = {outcome.assignment for outcome in outcomes if not outcome.due}
    # A class that keeps no dates at all counts every chapter that is under way.
    keeps_dates = any(rules.due for rules in policy.chapters.values()) or any(
        outcome.assignment not in undated for outcome in outcomes
    )
    by_student = defaultdict(list)
    for outcome in outcomes:
        by_student[outcome.student_id].append(outcome)
    return {student: _mark(own, policy, keeps_dates) for student, own in by_student.items()}


def _mark(outcomes: Sequence[Outcome], policy: Policy, keeps_dates: bool) -> TermMark:
    def weight(outcome: Outcome) -> float:
        return policy.of_chapter(outcome.assignment).weight

    today = now()
    wanted = [o for o in outcomes if o.status != "excused" and o.max_score and weight(o)]
    due = [o for o in wanted if (o.due < today if o.due else not keeps_dates)]
    due.sort(key=lambda outcome: (outcome.due or today, outcome.assignment))
    ungradable = [outcome for outcome in due if outcome.status == "ungradable"]
    remarks = {
        "No mark while ungradable": ungradable,
        "Not fully marked, so it may rise": [o for o in due if not o.is_marked],
        "Late with no time, so it may fall": [o for o in due if o.untimed == "late"],
        "Not counted, with no due date": [o for o in wanted if keeps_dates and not o.due],
    }
    note = " ".join(
        f"{remark}: {', '.join(outcome.assignment for outcome in about)}."
        for remark, about in remarks.items()
        if about
    )
    if ungradable or not due:
        return TermMark(None, tuple(due), (), note or "Nothing is due yet.")

    # Of two equally low, dropping the heavier helps more. One chapter always stays.
    ranked = sorted(due, key=lambda outcome: (round(share(outcome), 9), -weight(outcome)))
    cut = min(int(policy.drop_lowest), len(ranked) - 1)
    dropped, kept = ranked[:cut], ranked[cut:]
    percent = 100 * sum(weight(o) * share(o) for o in kept) / sum(map(weight, kept))
    return TermMark(percent, tuple(due), tuple(sorted(o.assignment for o in dropped)), note)
