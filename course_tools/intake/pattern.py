"""`--pattern`: the instructor's own rule for reading a path."""

import re
from datetime import UTC

from course_tools.errors import CourseError
from course_tools.intake.files import File
from course_tools.platforms.claim import Claim
from course_tools.platforms.times import numeric_time

_PATTERN_GROUPS = {"student_id", "first_name", "last_name", "late", "timestamp"}


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise CourseError(f"--pattern is not a regular expression: {error}.") from error
    if "student_id" not in compiled.groupindex:
        raise CourseError(r"--pattern needs a group named student_id, as in (?P<student_id>\d+).")
    if unknown := compiled.groupindex.keys() - _PATTERN_GROUPS:
        raise CourseError(
            f"--pattern has a group named {min(unknown)}. "
            f"The names are: {', '.join(sorted(_PATTERN_GROUPS))}."
        )
    return compiled


def pattern_claim(file: File, pattern: re.Pattern[str]) -> Claim:
    # Try the whole path, then each shorter one, so that ^ also means the start of a name.
    tails = ("/".join(file.parts[start:]) for start in range(len(file.parts)))
    match = next(filter(None, map(pattern.search, tails)), None)
    if not match or not match["student_id"]:
        raise CourseError("Its name does not match --pattern.")
    groups = match.groupdict("")
    name = f"{groups.get('first_name', '')} {groups.get('last_name', '')}".strip()
    time = numeric_time(groups.get("timestamp", ""))
    if groups.get("timestamp") and not time:
        raise CourseError(f"{groups['timestamp']!r} is not a time such as 2026-03-01-23-59-00.")
    if time and not time.tzinfo:
        time = time.replace(tzinfo=UTC)
    return Claim("id", name, match["student_id"], late=bool(groups.get("late")), time=time)
