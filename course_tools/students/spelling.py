"""People's names, as platforms and lists write them."""

import re
import unicodedata

from course_tools.classroom.folder import check_locale
from course_tools.errors import CourseError


def letters(name: str | None) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name or "").casefold()))


def in_either_order(first: str | None, last: str | None) -> set[str]:
    return {letters(first) + letters(last), letters(last) + letters(first)} - {""}


def first_and_last(name: str) -> tuple[str | None, str | None]:
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return without_tags(first.strip()), without_tags(last.strip())


def without_tags(name: str) -> str | None:
    """The formgrader writes names into its pages unescaped, and students choose their own."""
    return name.replace("<", "‹").replace(">", "›") or None


def as_id(name: str) -> str:
    return re.sub(r"[^\w.@-]+", "_", name).strip("_.-")


def check_id(student: str) -> None:
    if re.search(r'^\.|[. ]$|[/\\:*?"<>|\[\]\x00-\x1f]', student) or len(student.encode()) > 128:
        raise CourseError(f"The student id {student!r} cannot be the name of a folder.")
    check_locale(student)
