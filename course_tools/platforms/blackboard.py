"""Blackboard: the names in its download, and the sheet of its Grade Center."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from course_tools.platforms.claim import Claim
from course_tools.platforms.sheet import Sheet
from course_tools.platforms.times import numeric_time
from course_tools.spreadsheet import Rows

# The word before the time is "attempt", in the instructor's language.
_NAME = re.compile(
    r"(?P<title_and_user>.+?_.+?)_(?:[^\W\d_]| )+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<own>.+)|\.txt)"
)
_ADDED = re.compile(r"\s*(\[[^\[\]]*\])?\s*\|\d+$")


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        """All the names of a download show where an assignment's title ends."""
        alike: dict[str, set[str]] = defaultdict(set)
        for match in filter(None, map(_NAME.fullmatch, names)):
            alike[match["title_and_user"].partition("_")[0]].add(match["title_and_user"])
        self._titles = {
            start: os.path.commonprefix(list(own)).count("_")
            for start, own in alike.items()
            if len(own) > 1
        }

    def claims(self, name: str) -> Iterator[Claim]:
        """Both the title and the user name may hold underscores."""
        if not (match := _NAME.fullmatch(name)):
            return
        words = match["title_and_user"].split("_")
        titled = [n for n, word in enumerate(words[:-1]) if re.search(r" |^\d{1,2}$", word)]
        # Where the title is seen to end, `x_ben` is not cut down to somebody else's `ben`.
        title = self._titles.get(words[0], max(titled, default=-1) + 1)
        time = numeric_time(match["time"])
        for start in range(title, 0, -1) if title else range(1, len(words)):
            user = "_".join(words[start:])
            yield Claim("blackboard", user, user, own_name=match["own"] or "", time=time)


class GradeCenter(Sheet):
    label = "Blackboard's Grade Center"
    no_marks = ("", "-", "Needs Grading")
    upload_advice = "Upload it to the course's Grade Center."

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        return any(map(_ADDED.search, header))

    def title(self, column: int) -> str:
        return _ADDED.sub("", super().title(column))
