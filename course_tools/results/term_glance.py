"""The term at a glance, for the class report: every student's chapters, and who is behind."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean, median

from course_tools.marks.outcomes import Outcome, assignments_of
from course_tools.messages import Message
from course_tools.results.term import TermMark, share

LOW_PERCENT = 60
FALL_IN_POINTS = 25
_SIGNS = {"missing": "–", "ungradable": "", "excused": "ex"}


@dataclass(frozen=True)
class Cell:
    text: str = ""
    style: str = ""


@dataclass(frozen=True)
class Line:
    student: Outcome  # any of theirs, for the id and name
    percent: float | None
    parts: list[float | None]
    cells: list[Cell]
    worries: list[str]


@dataclass(frozen=True)
class Glance:
    chapters: list[str]
    lines: list[Line]  # the lowest term mark first
    median: float | None
    is_begun: bool  # Something is due.
    parts: list[str]
    is_so_far: bool
    lacks_undated_work: bool


def glance(outcomes: Sequence[Outcome], marks: Mapping[str, TermMark]) -> Glance:
    chapters = assignments_of(outcomes)
    by_student: dict[str, dict[str, Outcome]] = defaultdict(dict)
    for outcome in outcomes:
        by_student[outcome.student_id][outcome.assignment] = outcome
    lines = [
        Line(
            next(iter(own.values())),
            marks[student].percent,
            [part.percent for part in marks[student].parts],
            [_cell(own[c], marks[student]) if c in own else Cell() for c in chapters],
            list(_worries(marks[student])),
        )
        for student, own in by_student.items()
    ]
    lines.sort(key=lambda line: (line.percent is None, line.percent))
    percents = [line.percent for line in lines if line.percent is not None]
    own_marks = [marks[student] for student in by_student]
    return Glance(
        chapters,
        lines,
        median(percents) if percents else None,
        is_begun=any(mark.due for mark in own_marks),
        parts=[part.name for mark in own_marks[:1] for part in mark.parts],
        is_so_far=any(mark.is_so_far for mark in own_marks),
        lacks_undated_work=any(mark.lacks_undated_work for mark in own_marks),
    )


def _cell(outcome: Outcome, mark: TermMark) -> Cell:
    is_due = any(outcome is each for each in mark.due)
    if outcome.status == "missing" and not is_due:
        return Cell()
    percent = 100 * share(outcome)
    styles = {
        "low": is_due and _is_known(outcome) and percent < LOW_PERCENT,
        "soft": not is_due,
        "dropped": outcome.assignment in mark.dropped,
    }
    text = _SIGNS.get(outcome.status, f"{percent:.0f}") + ("?" if outcome.holds and is_due else "")
    return Cell(text, " ".join(style for style, applies in styles.items() if applies))


def _is_known(outcome: Outcome) -> bool:
    return not outcome.holds


def _worries(mark: TermMark) -> Iterator[str]:
    """Work that waits for the instructor is never held against the student."""
    known = [outcome for outcome in mark.due if _is_known(outcome) and not outcome.is_from_a_sheet]
    percents = [100 * share(outcome) for outcome in known]
    latest = known[-3:]
    missed = sum(outcome.status == "missing" for outcome in latest)
    if missed >= 2:
        yield Message(
            "Missed {missed} of the last {count} chapters.", missed=missed, count=len(latest)
        )
    elif latest and latest[-1].status == "missing":
        yield Message("Missed the last chapter.")
    elif len(known) >= 4 and mean(percents[:-2]) - mean(percents[-2:]) >= FALL_IN_POINTS:
        yield Message(
            "Fell from {before:.0f}% to {after:.0f}%.",
            before=mean(percents[:-2]),
            after=mean(percents[-2:]),
        )
    if mark.percent is not None and mark.percent < LOW_PERCENT:
        yield Message("Below {low}%.", low=LOW_PERCENT)
