"""Who an id, an address or a name is. Intake, class lists and export all ask here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from rapidfuzz import fuzz, process

from course_tools.spelling import is_wide, letters, plain_id, plain_text
from course_tools.students.roster import Student

Kind = Literal[
    "id",
    "other id",
    "number",  # any id, whether or not Excel has dropped the zeros that begin it
    "email",
    "mailbox",  # what stands before the @
    "lms",
    "name",  # in either order
    "last first",
    "spelt id",  # an id read as a name, such as `Ana_Ruiz`
    "group",
]
_WORDS: tuple[Kind, ...] = ("name", "last first", "spelt id", "group")
_NEAR = 60  # of 100


class Index:
    def __init__(self, students: Iterable[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._found: dict[tuple[Kind, str], list[Student]] = defaultdict(list)
        for student in self.students.values():
            for kind, key in {(kind, _key(kind, text)) for kind, text in _texts(student) if text}:
                self._found[kind, key].append(student)

    def find(self, text: str, *kinds: Kind) -> list[Student]:
        """By the first of these kinds that fits anybody."""
        for kind in kinds if text else ():
            if (key := _key(kind, text)) and (found := self._found.get((kind, key))):
                return list(found)
        return []

    def with_id(self, text: str) -> list[Student]:
        if text in self.students:
            return [self.students[text]]
        return self.find(text, "id", "other id", "email", "mailbox")

    def named(self, name: str) -> list[Student]:
        return self.find(name, "name")

    def nearest(self, stranger: Student) -> list[Student]:
        """Up to three whose name or id is spelt most like theirs. Only ever a suggestion."""
        students, spellings = self._spellings
        found = sorted(
            (-score, place)
            for own in _rough_spellings(stranger)
            for _, score, place in process.extract(own, spellings, scorer=fuzz.ratio, limit=6)
        )
        near = (
            students[place] for score, place in found if -score >= max(_NEAR, -found[0][0] - 15)
        )
        return list(dict.fromkeys(near))[:3]

    @cached_property
    def _spellings(self) -> tuple[list[Student], list[str]]:
        pairs = [(s, spelling) for s in self.students.values() for spelling in _rough_spellings(s)]
        return [student for student, _ in pairs], [spelling for _, spelling in pairs]


def is_another_name(student: Student, name: str, id: str) -> bool:
    """Whether a row with the student's id and this name may well be somebody else's.

    An id such as 1, 2 or 3 is a place in a list, and passes to the next person after a drop.
    """
    if not student.spellings or not letters(name):
        return False
    old, new = _name_parts(student.name), _name_parts(name)
    if old <= new or new <= old or letters(name) in student.spellings:
        return False
    if re.fullmatch(r"\d{1,3}", id):
        return max(fuzz.ratio(letters(name), each) for each in student.spellings) < 90
    return is_wide(name) == is_wide(student.name) and old.isdisjoint(new)


def _name_parts(name: str) -> set[str]:
    return set(letters(name) if is_wide(name) else map(letters, re.findall(r"\w+", name)))


def _key(kind: Kind, text: str) -> str:
    if kind in _WORDS:
        return letters(text)
    key = plain_id(plain_text(text)).casefold()
    return key.lstrip("0") if kind == "number" and key.isdigit() else key


def _texts(student: Student) -> Iterator[tuple[Kind, str | None]]:
    yield "id", student.id
    yield "email", student.email
    yield "lms", student.lms_user_id
    yield "last first", letters(student.last_name) + letters(student.first_name)
    yield "spelt id", student.id.removesuffix(f"_{student.lms_user_id}")
    yield from (("other id", id) for id in student.other_ids)
    yield from (("number", id) for id in (student.id, *student.other_ids) if id.isdigit())
    yield from (
        ("mailbox", id.partition("@")[0]) for id in (student.email or "", *student.other_ids)
    )
    yield from (("name", name) for name in student.spellings)
    yield from (("group", group) for group in student.groups)


def _rough_spellings(student: Student) -> list[str]:
    ids = [student.id, student.id.rstrip("0123456789"), *student.other_ids]
    ids.append((student.email or "").partition("@")[0])
    return sorted((student.spellings | set(map(letters, ids))) - {""})
