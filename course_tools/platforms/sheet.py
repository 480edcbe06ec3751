"""A sheet of marks. This one is a school's own list, and each platform says how its own differs."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from course_tools.spreadsheet import Rows, Table

_NUMBER = r"(\d+(?:[.,]\d+)?)"
MAXIMUM = re.compile(
    rf"(?:out of|max[a-z]*|total pts|满分|[\s(\[]/|(?:(?<=grade)|(?<=成绩))/)"
    rf"\W*{_NUMBER}\s*(?:points|pts|marks|分)?"
    rf"|[(\[]{_NUMBER}\s*(?:points|pts|marks|分)"
)


@dataclass(frozen=True)
class Sheet:
    path: Path
    table: Table
    encoding: str | None
    header_line: int
    header: list[str]
    rows: Rows  # all below the headings

    label: ClassVar = "a class list"
    platform: ClassVar = ""  # if its rows have the numbers that name that platform's files
    delimiters: ClassVar = ""  # that its importer reads. With none, the file keeps its form
    is_capped: ClassVar = False  # Its importer takes no mark above the maximum.
    no_marks: ClassVar[Collection[str]] = ("", "-")
    excusal: ClassVar = ""  # what its importer takes for one
    excusal_advice: ClassVar = ""
    upload_advice: ClassVar = "Give it to your school."

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        return True

    @cached_property
    def students(self) -> Rows:
        return self.rows

    @property
    def only_column(self) -> int | None:
        """The column for marks, in a sheet that is one assignment's."""
        return None

    def title(self, column: int) -> str:
        """The heading, without what the platform adds to it."""
        return folded(self.header[column])

    def maximum(self, column: int) -> float | None:
        stated = MAXIMUM.search(folded(self.header[column]))
        return as_number(stated[1] or stated[2]) if stated else None

    def takes_marks(self, column: int) -> bool:
        return True

    def is_locked(self, line: int, column: int) -> bool:
        return False

    def platform_id(self, line: int) -> str:
        return ""


def folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()


def cells_of(rows: Rows, column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows.values()]


def as_number(text: str) -> float | None:
    """As Canvas reads one: the last point or comma starts the decimals."""
    if not re.fullmatch(r"-?\d+([.,]\d+)*", text):
        return None
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
