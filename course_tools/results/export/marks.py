"""What goes into one column. Only a settled mark does, and never over somebody else's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from course_tools.classroom.memory import Memory
from course_tools.marks.outcomes import Outcome
from course_tools.platforms.sheet import Sheet, as_number
from course_tools.results.export.request import Target
from course_tools.results.term import TermMark
from course_tools.spreadsheet import number

Mark = float | Literal["held", "missing", "excused"]  # a share of full marks, or why there is none
Value = float | str


def chapter_mark(outcome: Outcome) -> Mark:
    if outcome.holds:
        return "held"
    if outcome.score is None:
        return "excused" if outcome.status == "excused" else "missing"
    return outcome.score / outcome.max_score


def term_mark(mark: TermMark) -> Mark:
    return "held" if mark.percent is None else mark.percent / 100


@dataclass
class Column:
    """`sent` has, by student, the marks that we wrote and the platform may now hold."""

    sheet: Sheet
    target: Target
    download: str  # the sheet's digest
    sent: Memory
    cells: dict[int, Value] = field(default_factory=dict)  # by row
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def fill(self, students: Mapping[int, str], marks: Mapping[str, Mark]) -> None:
        sheet, earlier, notes = self.sheet, self.sent.all(), {}
        for line, student in students.items():
            text = sheet.rows[line][self.target.column]
            is_empty, old = text in sheet.no_marks, _read(text)
            new, sent = self._value(student, marks[student]), earlier.get(student)
            if new is None:
                kept = "" if is_empty else f" (the sheet has {text})"
                self.remarks[self._why_none(marks[student])].append(student + kept)
            elif sheet.is_locked(line, self.target.column):
                self.remarks["No mark, since the platform has locked the cell"].append(student)
            elif is_empty or old == new or self.target.replace or self._is_ours(old, new, sent):
                self.cells[line] = new
                notes[student] = self._note(old, new, sent)
                if not is_empty and old != new:
                    self.remarks["Changed"].append(f"{student} ({text} to {_shown(new)})")
            else:
                remark = "Kept, since it may have been entered by hand (--replace writes ours)"
                self.remarks[remark].append(f"{student} ({text}, ours {_shown(new)})")
        self.sent.update({k: note for k, note in notes.items() if note != earlier.get(k)})

    def _value(self, student: str, mark: Mark) -> Value | None:
        if mark == "missing" and self.target.zero_missing:
            return 0.0
        if isinstance(mark, str):
            return self.sheet.excusal or None if mark == "excused" else None
        if self.sheet.is_capped and mark > 1:
            self.remarks["Cut to the maximum, past which Moodle takes no mark"].append(student)
            return self.target.out_of
        # To the two decimals that the platforms show, and a half upwards, as people do.
        exact = Decimal(f"{mark * self.target.out_of:.8f}")
        return float(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))

    def _why_none(self, mark: Mark) -> str:
        advice = {"missing": " (--zero-missing writes 0)", "excused": self.sheet.excusal_advice}
        return f"No mark, {mark}{advice.get(str(mark), '')}"

    def _is_ours(self, old: Value, new: Value, sent: dict | None) -> bool:
        """An older mark of ours beside an unchanged new one may have been put back by hand."""
        if not sent:
            return False
        *older, latest = sent["marks"]
        return sent["download"] == self.download or old == latest or old in older and new != latest

    def _note(self, old: Value, new: Value, sent: dict | None) -> dict:
        marks = sent["marks"] if sent else []
        if old in marks:  # It was uploaded, so those before it are gone from the platform.
            marks = marks[marks.index(old) :]
        marks = [*(mark for mark in marks if mark != new), new]
        return {"marks": marks, "download": self.download}


def _read(text: str) -> Value:
    return text if (value := as_number(text)) is None else value


def _shown(value: Value) -> str:
    return value if isinstance(value, str) else number(value)
