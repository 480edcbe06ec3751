"""Times as platforms write them, in the names of files and in sheets."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from functools import cache

from babel.dates import get_month_names

from course_tools.spelling import letters

_LANGUAGES = ("en", "en_GB", "fr", "fr_CA", "es", "pt", "de", "nl", "it", "sv", "da", "nb", "tr")
_AFTERNOON = re.compile(r"(?<![a-z])p\.?\s?m(?![a-z])|下午|晚上|午後|오후", re.IGNORECASE)
_MORNING = re.compile(r"(?<![a-z])a\.?\s?m(?![a-z])|上午|凌晨|午前|오전", re.IGNORECASE)


def numeric_time(text: str) -> datetime | None:
    """Year to second, as in `2027-03-01-23-59-00`, with a zone if the text gives one."""
    if match := re.fullmatch(r"(\d{4})" + r"\D?(\d\d)" * 5 + r" ?(Z|UTC|[+-]\d{4})?", text):
        with suppress(ValueError):
            return datetime.fromisoformat(
                "{}-{}-{}T{}:{}:{}{}".format(*match.groups("")).replace("UTC", "Z")
            )
    return None


def written_time(text: str) -> datetime | None:
    """`Mar 1, 2027 926 PM`, `1. März 2027, 21:26` or `2027年3月1日 下午926`, but not `1-3-2027`."""
    numbers = re.findall(r"\d+", re.sub(r"\(\d+\)$", "", text))
    words = re.findall(r"[^\W\d_]+", text)
    months = {month for word in words for month in _months().get(letters(word), ())}
    if len(months) == 1:
        (day, year), month, clock = sorted(numbers[:2], key=len), str(*months), numbers[2:]
    elif len(numbers) > 3 and len(numbers[0]) == 4:
        year, month, day, *clock = numbers
    else:
        return None
    with suppress(ValueError):
        hour, minute = divmod(int("".join(clock[:2])), 100)
        if _AFTERNOON.search(text) or _MORNING.search(text):
            hour = hour % 12 + (12 if _AFTERNOON.search(text) else 0)
        return datetime(int(year), int(month), int(day), hour, minute)
    return None


@cache
def _months() -> dict[str, set[int]]:
    months = defaultdict(set)
    for language in _LANGUAGES:
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        ):
            for number, name in names.items():
                months[letters(name)].add(number)
    return months
