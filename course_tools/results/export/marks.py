"""What goes into one column. A cell for which there is no settled mark is left as it is."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from course_tools.marks.outcomes import Outcome
from course_tools.policy.rules import now
from course_tools.results.export.sheet import Sheet, as_number
from course_tools.results.term import TermMark
from course_tools.spreadsheet import number

EXCUSED = "EX"
_MISSING = "missing (--zero-missing writes 0 once it is due)"
_NO_MARK = ("", "-")


@dataclass(frozen=True)
class Mark:
    points: float | None
    why_none: str = ""
    caution: str = ""


def chapter_mark(outcome: Outcome, zero_missing: bool) -> Mark:
    if outcome.status == "missing":
        if outcome.due and outcome.due > now():
            return Mark(None, "not due yet")
        return Mark(0) if zero_missing else Mark(None, _MISSING)
    if outcome.score is None:
        return Mark(None, outcome.status)
    if not outcome.is_marked:
        return Mark(None, "not fully marked")
    if outcome.untimed == "late":
        return Mark(outcome.score, caution="Late with no time, so with NO PENALTY")
    return Mark(outcome.score, caution="Flagged" if outcome.status == "flagged" else "")


def term_mark(mark: TermMark) -> Mark:
    if not mark.is_settled:
        return Mark(None, "not settled (see term_note in grades_by_student.csv)")
    untimed = any(outcome.untimed == "late" for outcome in mark.due)
    return Mark(mark.percent, caution="Late with no time, so with NO PENALTY" if untimed else "")


def fill(
    sheet: Sheet, column: int, marks: Mapping[int, tuple[str, Mark]], full: float, out_of: float
) -> tuple[dict[int, float | str], dict[str, list[str]]]:
    """The new cells by row, and remarks with the students whom each concerns."""
    cells: dict[int, float | str] = {}
    remarks = defaultdict(list)
    for line, (student, mark) in marks.items():
        old = sheet.rows[line][column]
        if sheet.kind == "canvas" and mark.why_none == "excused" and old != "N/A":
            cells[line] = EXCUSED
        elif mark.points is None:
            kept = "" if old in _NO_MARK else f" (the sheet has {old})"
            remarks[f"No mark, {_advice(mark.why_none, sheet)}"].append(student + kept)
        elif old not in _NO_MARK and as_number(old) is None:
            remarks["Kept, as the sheet has no number there"].append(f"{student} ({old})")
        else:
            cells[line] = scaled = _rounded(mark.points * out_of / full)
            if sheet.kind in ("worksheet", "gradebook") and scaled > out_of:
                cells[line] = out_of
                remarks["Cut to the maximum, past which Moodle takes no mark"].append(student)
            if mark.caution:
                remarks[mark.caution].append(student)
        if line in cells and old not in _NO_MARK and cells[line] not in (old, as_number(old)):
            new = cells[line]
            shown = new if isinstance(new, str) else number(new)
            remarks["Changed"].append(f"{student} ({old} to {shown})")
    return cells, remarks


def _advice(why_none: str, sheet: Sheet) -> str:
    if why_none == "excused" and sheet.kind in ("worksheet", "gradebook"):
        return "excused (tick Excluded in Moodle's gradebook)"
    return why_none


def _rounded(points: float) -> float:
    """To the two decimals that the platforms show, and a half upwards, as people do."""
    return float(Decimal(f"{points:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
