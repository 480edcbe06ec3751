"""Which students a claim means. Doubt is reported, never settled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from course_tools.errors import CourseError
from course_tools.intake.mentions import Directory, is_about_work
from course_tools.platforms.claim import Claim
from course_tools.spelling import as_id, first_and_last, letters
from course_tools.students.roster import Student, check_id


class Ambiguous(CourseError):
    def __init__(self, message: str, students: Iterable[Student]) -> None:
        self.students = sorted({student.id for student in students})
        super().__init__(message.format(", ".join(self.students)))


@dataclass(frozen=True)
class Owners:
    students: Sequence[Student]  # several only for a group
    group: str = ""
    is_certain: bool = True  # False: matched by a name, which somebody else may share
    by_own_name: bool = False  # only the sender's own name for the file points at this student


class Roster:
    def __init__(self, students: Sequence[Student]) -> None:
        self.ids = {student.id for student in students}
        self.exists = any(student.listed for student in students)
        self.listed = Directory(student for student in students if student.listed)
        self.everyone = Directory(students)

    def is_known(self, claim: Claim) -> bool:
        return bool(self._matches(claim))

    def is_called(self, text: str) -> bool:
        return bool(self._called(text, self.everyone))

    def support(self, claim: Claim) -> int:
        """How far the roster bears out one reading of a platform's name."""
        numbered = _by_number(claim, self.everyone)
        named = self.everyone.named(claim.name) + self.listed.find(claim.name, "group")
        # A short number in a group's name may well be somebody's user id too.
        by_number = 2 if len(claim.number) >= 3 else 1
        return by_number * bool(numbered) + 2 * bool(named)

    def identify(self, claims: Sequence[Claim], namesakes: bool) -> Owners:
        """Students on the roster, or a new one. `namesakes`: this name has several numbers."""
        claim, *others = claims
        if "\ufffd" in claim.name + claim.number:
            raise CourseError("The student's name is garbled. Give --zip-encoding, or rename it.")
        if group := self._group(claim):
            return group
        matches = self._matches(claim)
        for other in others:
            also = self._matches(other)
            agreed = [student for student in matches if student in also]
            if not agreed:
                raise Ambiguous("Its path names different students: {}.", matches + also)
            matches = agreed
        if len(matches) > 1:
            sheet = ", or run `nncourse roster` on the platform's sheet" if claim.platform else ""
            step = f"Rename it to the right id{sheet}."
            raise Ambiguous("It could belong to any of {}. " + step, matches)
        is_certain = matches == _by_number(claim, self.everyone) or not claim.number
        if namesakes and matches and not is_certain:
            raise Ambiguous("Several people handed in under the name of {}.", matches)
        if claim.kind == "id":
            named = self.listed.named_in(claim.name)
            if named and not set(matches) & set(named):
                raise Ambiguous("Its number and its name disagree: see {}.", matches + named)
        if matches:
            check_id(matches[0].id)
            return Owners(matches, is_certain=is_certain)
        is_nameless = claim.anonymous or not claim.number
        mentioned = [] if is_nameless else self.listed.mentioned(claim.own_name)
        if len(mentioned := _not_numbered_otherwise(claim, mentioned)) == 1:
            return Owners(mentioned, is_certain=False, by_own_name=True)
        # Once a name has proved to be shared, or to stand for "Participant", it needs its number.
        return Owners([self.newcomer(claim, namesakes or bool(self.everyone.named(claim.name)))])

    def newcomer(self, claim: Claim, numbered: bool) -> Student:
        if claim.kind == "file" and len(several := self.listed.each_in(claim.name)) > 1:
            raise Ambiguous("It names all of {}. Copy it for each, or give --pattern.", several)
        says_nothing = claim.kind == "file" and (not self.exists or is_about_work(claim.name))
        if says_nothing or not letters(claim.name + claim.number):
            raise CourseError(
                "Its name does not say whose it is. Put it in a folder named with an id on the "
                "roster, or give --pattern."
            )
        with_number = as_id(f"{claim.name}_{claim.number}")
        id, name, user = as_id(claim.name), "", None
        if claim.kind == "canvas":
            # Canvas runs the names together, which is too little to match another file by.
            id, user = with_number, None if claim.anonymous else claim.number
        elif claim.kind == "brightspace":
            id, name, user = with_number, claim.name, claim.number
        elif claim.kind == "moodle":
            id, name = with_number if numbered or claim.anonymous else id, claim.name
        elif claim.kind == "id":
            id, name = claim.number, _person(claim.name)
        if taken := self.everyone.find(id, "id"):
            raise Ambiguous("Its name is like the id {}, but the student's details differ.", taken)
        check_id(id)
        return Student(id, *first_and_last(name), lms_user_id=user, listed=False)

    def _group(self, claim: Claim) -> Owners | None:
        """Only a platform is believed: a folder called `Section A` is nobody's joint work."""
        name = claim.name.partition(" - ")[0]  # Brightspace adds the member who sent it.
        members = self.listed.find(name, "group") if claim.platform else []
        spellings = {g for s in members for g in s.groups if letters(g) == letters(name)}
        if not members:
            return None
        if len(spellings) > 1 or self.listed.named(name):
            raise Ambiguous("Its name fits more than one group or student: see {}.", members)
        sender = self.listed.find(claim.number, "lms") if claim.kind == "canvas" else []
        if sender and sender[0] not in members:
            raise Ambiguous("Its sender is not in that group on the roster: {}.", members + sender)
        return Owners(members, group=spellings.pop())

    def _matches(self, claim: Claim) -> list[Student]:
        """Those on the class list come before those known only from earlier files."""
        return (
            _by_number(claim, self.listed)
            or _by_number(claim, self.everyone)
            or self._by_name(claim, self.listed)
            or self._by_name(claim, self.everyone)
        )

    def _by_name(self, claim: Claim, people: Directory) -> list[Student]:
        if claim.anonymous:
            return []
        if claim.kind == "id":
            # A number of a kind that the roster lacks cannot contradict the name beside it.
            named = self.listed.mentioned(claim.name)
            return [s for s in named if not any(re.search(r"\d{5}", id) for id in _ids(s))]
        named = self._called(claim.name, people)
        if claim.kind == "canvas":
            named = people.find(claim.name, "last first") or named
        if claim.kind == "moodle":
            named = [s for s in named if not re.fullmatch(_numbered(claim.name), s.id)]
        if claim.kind != "blackboard":  # A user name is exact.
            named = named or self.listed.mentioned(claim.name)
        return _not_numbered_otherwise(claim, named)

    def _called(self, text: str, people: Directory) -> list[Student]:
        named = people.named(text)
        by_id = people.with_id(text) or people.with_id(as_id(text))
        # An id made from a name tells `First Last` from `Last First`, but not two namesakes apart.
        is_made = all(s.id == as_id(f"{s.first_name} {s.last_name}") for s in named)
        return named if len(named) > 1 and not is_made else by_id or named


def _by_number(claim: Claim, people: Directory) -> list[Student]:
    if not claim.number:
        return []
    if claim.kind in ("id", "blackboard"):
        by_id = people.with_id(claim.number) or people.with_id(as_id(claim.number))
        return by_id or people.find(claim.number, "lms")
    made = as_id(f"{claim.name}_{claim.number}")
    added_before = [s for s in people.with_id(made) if made in (s.id, *s.other_ids)]
    if claim.anonymous:
        return added_before or people.with_id(f"{claim.kind}:{claim.number}")
    named, numbered = people.named(claim.name), people.find(claim.number, "lms")
    agreeing = [student for student in numbered if student in named]
    if claim.kind == "moodle":
        # The number is not a user id, so it only ever chooses among people of that name.
        return agreeing or people.with_id(f"moodle:{claim.number}") or added_before
    if claim.kind == "brightspace":
        return agreeing or added_before or [s for s in numbered if s.listed and not named]
    same_id = [s for s in people.with_id(claim.number) if s in named or s.has_only_an_id]
    return numbered or same_id or added_before


def _not_numbered_otherwise(claim: Claim, students: list[Student]) -> list[Student]:
    """Someone with another user id on this platform is another person, whatever the name."""
    if claim.kind == "canvas":
        return [student for student in students if not (student.lms_user_id or "").isdigit()]
    if claim.kind == "brightspace":
        return [student for student in students if student.listed or not student.lms_user_id]
    return students


def with_namesakes(claims: Iterable[Claim]) -> set[Claim]:
    """The claims whose name the platform gave to more than one person."""
    groups: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.kind in ("canvas", "moodle", "brightspace"):
            groups[claim.kind, claim.download, letters(claim.name)].append(claim)
    return {c for group in groups.values() if len({c.number for c in group}) > 1 for c in group}


def _ids(student: Student) -> list[str]:
    return [id for id in (student.id, *student.other_ids) if not id.startswith("moodle:")]


def _numbered(name: str) -> str:
    return re.escape(as_id(name)) + r"_\d+"


def _person(words: str) -> str:
    """The name in `张三_作业1` or `Jane_Doe_hw1`."""
    tokens = re.split(r"[\s_+-]+", words)
    if unicodedata.east_asian_width(words[:1] or " ") == "W":
        return tokens[0]
    return " ".join(token for token in tokens if not re.search(r"\d", token))
