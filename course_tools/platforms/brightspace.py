"""Brightspace: the names in its download, and its export of grades."""

import re
from collections.abc import Iterator

from course_tools.platforms.claim import Claim
from course_tools.platforms.sheet import Sheet
from course_tools.platforms.times import written_time
from course_tools.spreadsheet import Rows

_NAME = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d(?!\d).+?)"
    r"(?: - (?P<own>.+))?"
)
_ADDED = re.compile(r"\s*points grade( <.*>)?$", re.IGNORECASE)


def claims(name: str) -> Iterator[Claim]:
    if match := _NAME.fullmatch(name):
        time = written_time(match["time"])
        yield Claim(
            "brightspace", match["name"], match["user"], own_name=match["own"] or "", time=time
        )


class BrightspaceGrades(Sheet):
    label = "Brightspace's grades"
    upload_advice = "Import it into the course's grades."

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        return any(map(_ADDED.search, header))

    def title(self, column: int) -> str:
        return _ADDED.sub("", super().title(column))
