"""Moodle: the names in its download, its two sheets, and what its uploads need."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from course_tools.errors import CourseError
from course_tools.platforms.claim import Claim
from course_tools.platforms.sheet import Sheet, as_number, cells_of, folded
from course_tools.platforms.times import written_time
from course_tools.spelling import as_id, letters
from course_tools.spreadsheet import Rows

FEEDBACK_ADVICE = "In the assignment, choose Upload multiple feedback files in a zip."

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<own>.*)"
)
# Moodle's word for a hidden name. In other languages it shows by being everyone's name.
_HIDDEN = {"participant", "participante", "partecipante", "teilnehmerin", "参与者", "參與者"}
# That word in any language, and a number. An id such as `s2024001` is not one.
_PARTICIPANT = re.compile(r"(?:[^\d_]{2,}\s|[^\x00-\x7f\d]{2,}|[^\d_]{9,})(\d+)")
_STATUS = {"status", "状态", "狀態", "statut", "estado", "stato"}
_NO = {"no", "否", "nein", "non", "não", "nee", "nej", "nei", "nie", "нет", "いいえ", "아니오"}


def claims(name: str) -> Iterator[Claim]:
    if match := _NAME.fullmatch(name):
        yield Claim(
            "moodle",
            match["name"],
            match["number"] or "",
            own_name=match["own"],
            anonymous=letters(match["name"]) in _HIDDEN,
            instead="Text" if match["plugin"] == "onlinetext" else "",
        )


def feedback_folder(downloaded: str, participant: str, name: str) -> str:
    """Moodle splits it at underscores. Versions before 4.1 need the last one."""
    if re.fullmatch(rf"[^_]+_{participant}_assignsubmission_file_?", downloaded):
        return downloaded
    return f"{as_id(name).replace('_', ' ')}_{participant}_assignsubmission_file_"


def without_emoticons(html: str) -> str:
    """Moodle draws the `(y)` of `len(y)` as a thumb, except in `pre` and in such a span."""

    def shielded(match: re.Match[str]) -> str:
        text = match["text"] or ""
        return f'<span class="nolink">{text}</span>' if text.strip() else match[0]

    return re.sub(r"(?s)<pre\b.*?</pre>|<[^>]*>|(?P<text>[^<]+)", shielded, html)


class _MoodleSheet(Sheet):
    is_capped = True
    excusal_advice = " (tick Excluded in Moodle's gradebook)"


class Worksheet(_MoodleSheet):
    """Its headings are in the teacher's language, but its columns always have one order."""

    label = "Moodle's grading worksheet"
    platform = "moodle"
    delimiters = ","
    upload_advice = (
        "In the assignment, choose Upload grading worksheet. Tick “Allow updating records that "
        "have been modified more recently in Moodle than in the spreadsheet”, or Moodle may skip "
        "students."
    )

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        if {"identifier", "grade"} <= set(map(folded, header)):
            return True
        return len(header) >= 6 and all(map(_PARTICIPANT.fullmatch, cells_of(rows, 0)))

    @cached_property
    def only_column(self) -> int | None:
        """The grade stands just before its maximum, which is one for all rows."""
        header = list(map(folded, self.header))
        if "scale" in header:
            raise CourseError(
                f"{self.path} grades on a scale. Set the assignment's grade type to Point in "
                "Moodle, and download the worksheet again."
            )
        if "grade" in header:
            return header.index("grade")
        for column in reversed(range(2, len(header) - 3)):
            marks = [as_number(mark) for mark in cells_of(self.rows, column) if mark]
            if self.maximum(column) and None not in marks:
                return column
        return None

    def maximum(self, column: int) -> float | None:
        most, *others = set(cells_of(self.rows, column + 1))
        return None if others else as_number(most)

    def is_locked(self, line: int, column: int) -> bool:
        """By "Grade can be changed", which may have a workflow's state before it."""
        return not _NO.isdisjoint(map(folded, self.rows[line][column + 2 : column + 4]))

    def platform_id(self, line: int) -> str:
        match = _PARTICIPANT.fullmatch(self.rows[line][0])
        return match[1] if match else ""

    def handed_in(self, line: int, column: int) -> datetime | None:
        """By the class's clock."""
        return written_time(self._last_modified(line, column))

    def has_work(self, line: int, column: int) -> bool:
        is_submitted = folded(self._status(line)).startswith(("submitted", "已提交"))
        return is_submitted or self._last_modified(line, column) not in self.no_marks

    def is_late(self, line: int) -> bool | None:
        """In any language, only a delay or an extension puts a number into the status."""
        return bool(re.search(r"\d", status)) if (status := self._status(line)) else None

    def is_extended(self, line: int) -> bool:
        """Its status then has a date."""
        return bool(re.search(r"20\d\d", self._status(line)))

    def _status(self, line: int) -> str:
        return next((c for h, c in zip(self.header, self.rows[line]) if folded(h) in _STATUS), "")

    def _last_modified(self, line: int, column: int) -> str:
        """It is the first cell after the maximum that is not all words."""
        for place, cell in enumerate(self.rows[line][column + 2 : column + 5], column + 2):
            if not letters(cell) or re.search(r"\d", cell):
                return "" if folded(self.header[place]) == "last modified (grade)" else cell
        return ""


class MoodleGradebook(_MoodleSheet):
    label = "Moodle's gradebook"
    delimiters = ",;\t"
    upload_advice = "In Grades, choose Import, and map the columns that are named above."

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        """Moodle ends each row with the time of the download, in seconds."""
        last, *others = set(cells_of(rows, len(header) - 1))
        is_stamped = bool(re.fullmatch(r"[12]\d{9}", last)) and not others
        return is_stamped or any(each.endswith(("(Real)", "(Percentage)")) for each in header)

    def title(self, column: int) -> str:
        added = r"^(assignment|作业|aufgabe)\s*:\s*|\s*\([^()]*\)$"
        return re.sub(added, "", super().title(column))

    def takes_marks(self, column: int) -> bool:
        return not self.header[column].endswith(("(Letter)", "(Feedback)", "(Percentage)"))
