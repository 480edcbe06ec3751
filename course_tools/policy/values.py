"""The values that TOML has no type for, and the name that a misspelt one may mean."""

import difflib
from collections.abc import Collection
from datetime import UTC, date, datetime, time, tzinfo
from zoneinfo import ZoneInfo, available_timezones

A_TIME = "a date and time such as 2027-03-01T23:59:00"


def nearest(name: str, names: Collection[str]) -> str | None:
    """A part of a name, such as `1` or `Shanghai`, outranks a name that is spelt alike."""
    folded = {each.casefold(): each for each in sorted(names)}
    wanted = name.casefold().replace(" ", "_")
    numbered = [each for each in folded if each.startswith(f"{wanted.zfill(2)}_")]
    holding = [each for each in folded if wanted in each]
    found = difflib.get_close_matches(wanted, numbered or holding or folded, n=1, cutoff=0)
    return folded[found[0]] if found else None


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
