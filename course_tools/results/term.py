"""The term mark, in percent: from the policy's parts or, with none, from the chapters alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from course_tools.classroom import paths
from course_tools.classroom.history import now
from course_tools.marks.outcomes import Outcome
from course_tools.policy import Policy

_HELD, _NOTHING = "No mark while these are held", "Nothing is due yet."


@dataclass(frozen=True)
class PartMark:
    name: str
    share: float
    percent: float | None  # None while nothing in it counts, or a mark that counts is held
    due: tuple[Outcome, ...]  # all that count or were dropped, the earliest first
    dropped: tuple[str, ...]
    to_come: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()


@dataclass(frozen=True)
class TermMark:
    percent: float | None  # None while nothing is due, or a mark that counts is held
    due: tuple[Outcome, ...]
    dropped: tuple[str, ...]
    note: str
    parts: tuple[PartMark, ...] = ()
    lacks_undated_work: bool = False

    @property
    def is_so_far(self) -> bool:
        return any(part.to_come for part in self.parts)


def share(outcome: Outcome) -> float:
    """Of full marks. Missing work has none."""
    return (outcome.score or 0) / outcome.max_score if outcome.max_score else 0


def term_marks(
    outcomes: Sequence[Outcome], policy: Policy, chapters: Sequence[str]
) -> dict[str, TermMark]:
    """The policy decides what counts, and never who handed in. With no dates, all `chapters` do."""
    by_student = defaultdict(list)
    for outcome in outcomes:
        by_student[outcome.student_id].append(outcome)
    if policy.parts:
        return {id: _of_parts(id, own, policy) for id, own in by_student.items()}
    of_chapters = [outcome for outcome in outcomes if not outcome.is_from_a_sheet]
    undated = {outcome.assignment for outcome in of_chapters if not outcome.due}
    keeps_dates = any(policy.of_chapter(chapter).due for chapter in chapters) or any(
        outcome.assignment not in undated for outcome in of_chapters
    )
    awaited = [] if keeps_dates else [c for c in chapters if policy.of_chapter(c).weight]
    return {
        id: _of_chapters([o for o in own if not o.is_from_a_sheet], policy, keeps_dates, awaited)
        for id, own in by_student.items()
    }


def outside_the_parts(outcomes: Sequence[Outcome], policy: Policy) -> list[str]:
    """What has marks that do not count, unless a weight of 0 says that this is meant."""
    could_count = {o.assignment for o in outcomes if policy.parts or o.is_from_a_sheet}
    left = sorted(n for n in could_count - {*policy.items} if policy.of_chapter(n).weight)
    advice = f"To count it, list it under [parts] in {paths.POLICY}."
    return [f"Not in the term mark: {', '.join(left)}. {advice}"] if left else []


def _of_chapters(
    outcomes: Sequence[Outcome], policy: Policy, keeps_dates: bool, awaited: Sequence[str]
) -> TermMark:
    today = now()
    wanted = [o for o in outcomes if _could_count(o, policy)]
    due = _in_order([o for o in wanted if (o.due < today if o.due else not keeps_dates)])
    came = {outcome.assignment for outcome in outcomes if outcome.status != "missing"}
    lacking = [chapter for chapter in awaited if chapter not in came]
    holding = {
        _HELD: [outcome.assignment for outcome in due if outcome.holds],
        "No chapter has a `due`, so all count, and there is no work for": lacking,
    }
    undated = [o.assignment for o in wanted if keeps_dates and not o.due]
    note = _note(holding | {"Not counted, with no due date": undated})
    if any(holding.values()) or not due:
        return TermMark(None, due, (), note or _NOTHING, lacks_undated_work=bool(lacking))
    percent, dropped = _mean(due, policy, policy.drop_lowest)
    return TermMark(percent, due, dropped, note)


def _of_parts(student: str, outcomes: Sequence[Outcome], policy: Policy) -> TermMark:
    """A part in which nothing counts is left out, and the others keep their proportions."""
    by_name = {outcome.assignment: outcome for outcome in outcomes}
    parts = tuple(_part(name, student, by_name, policy) for name in policy.parts)
    counted = [part for part in parts if part.due and part.share]
    due = _in_order([outcome for part in counted for outcome in part.due])
    held = [outcome.assignment for outcome in due if outcome.holds]
    to_come = [item for part in parts for item in part.to_come]
    note = _note({_HELD: held, "A mark so far. Still to come": to_come})
    if held or not counted:
        return TermMark(None, due, (), note if held else _NOTHING, parts)
    percent = sum(p.share * (p.percent or 0) for p in counted) / sum(p.share for p in counted)
    return TermMark(percent, due, tuple(i for part in counted for i in part.dropped), note, parts)


def _part(name: str, student: str, outcomes: dict[str, Outcome], policy: Policy) -> PartMark:
    rules = policy.parts[name]
    items = [item for item in rules.items if policy.of_chapter(item).weight]
    excused = tuple(item for item in items if policy.of_student(student, item).excused)
    come = [outcomes[item] for item in items if item in outcomes and _has_come(outcomes[item])]
    to_come = tuple(i for i in items if i not in {*excused, *(o.assignment for o in come)})
    due = _in_order([outcome for outcome in come if _could_count(outcome, policy)])
    is_settled = due and not any(outcome.holds for outcome in due)
    percent, dropped = _mean(due, policy, rules.drop_lowest) if is_settled else (None, ())
    return PartMark(name, rules.share, percent, due, dropped, to_come, excused)


def _has_come(outcome: Outcome) -> bool:
    """A chapter can be handed in again until it is due. A paper that is marked has been sat."""
    is_sat = outcome.is_from_a_sheet and outcome.status != "missing"
    return is_sat or not outcome.due or outcome.due < now()


def _could_count(outcome: Outcome, policy: Policy) -> bool:
    has_points = outcome.max_score > 0 or outcome.is_from_a_sheet
    return outcome.status != "excused" and has_points and _weight(outcome, policy) > 0


def _weight(outcome: Outcome, policy: Policy) -> float:
    return policy.of_chapter(outcome.assignment).weight


def _in_order(outcomes: list[Outcome]) -> tuple[Outcome, ...]:
    today = now()
    return tuple(sorted(outcomes, key=lambda outcome: (outcome.due or today, outcome.assignment)))


def _mean(due: Sequence[Outcome], policy: Policy, drop: float) -> tuple[float, tuple[str, ...]]:
    """With those that were dropped. Of two equally low, the heavier goes. One always stays."""
    ranked = sorted(due, key=lambda outcome: (round(share(outcome), 9), -_weight(outcome, policy)))
    cut = min(int(drop), len(ranked) - 1)
    dropped, kept = ranked[:cut], ranked[cut:]
    weights = [_weight(outcome, policy) for outcome in kept]
    percent = 100 * sum(w * share(o) for w, o in zip(weights, kept)) / sum(weights)
    return percent, tuple(sorted(outcome.assignment for outcome in dropped))


def _note(lists: dict[str, list[str]]) -> str:
    return " ".join(f"{why}: {', '.join(names)}." for why, names in lists.items() if names)
