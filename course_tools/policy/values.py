"""The values that TOML has no type for, and the name that a misspelt one may mean."""

import difflib
import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from course_tools.spelling import letters

A_TIME = "a date and time such as 2027-03-01T23:59:00"


def nearest(name: str, names: Collection[str]) -> str | None:
    """A part of a name, such as `1` or `Shanghai`, outranks a name that is spelt alike."""
    folded = {each.casefold(): each for each in sorted(names)}
    wanted = name.casefold().replace(" ", "_")
    numbered = [each for each in folded if each.startswith(f"{wanted.zfill(2)}_")]
    holding = [each for each in folded if wanted in each]
    found = difflib.get_close_matches(wanted, numbered or holding or folded, n=1, cutoff=0)
    return folded[found[0]] if found else None


def misspelt(name: str, names: Collection[str]) -> str | None:
    """What it is surely meant for. `week-5` is another quiz than `week-3`, and no slip for it."""
    if re.match(r"\d+(_|$)", name):
        return nearest(name, names)
    bare = {re.sub(r"^\d+_", "", each): each for each in names}  # a chapter without its number
    alike = {letters(n): bare[n] for n in bare if _numbers(n) == _numbers(name)}
    found = difflib.get_close_matches(letters(name), alike, n=1, cutoff=0.85)
    return alike[found[0]] if found else None


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def zone(value: object) -> tzinfo:
    try:
        return ZoneInfo(str(value))
    except (KeyError, ValueError, OSError):
        like = nearest(str(value), available_timezones())
        raise ValueError(
            f'a time zone such as "Asia/Shanghai". The nearest name is "{like}"'
        ) from None


def moment(value: object, zone: tzinfo) -> datetime:
    """A date with no time means the end of that day."""
    given = moment_or_day(value, zone)
    if isinstance(given, datetime):
        return given
    return in_utc(datetime.combine(given, time(23, 59, 59)), zone)


def moment_or_day(value: object, zone: tzinfo) -> date:
    try:
        if isinstance(value, str):
            value = (datetime if ":" in value else date).fromisoformat(value.strip())
    except ValueError:
        raise ValueError(A_TIME) from None
    if not isinstance(value, date) or not 1970 < value.year < 9999:
        raise ValueError(A_TIME)
    return in_utc(value, zone) if isinstance(value, datetime) else value


def in_utc(time: datetime, zone: tzinfo) -> datetime:
    """`zone` is for a time that has none."""
    return time.replace(tzinfo=time.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)
