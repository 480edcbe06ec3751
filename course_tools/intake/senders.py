"""Give each file of a download its students, and never give two senders one student."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from course_tools import layout
from course_tools.classroom.receipts import read_receipt
from course_tools.errors import CourseError
from course_tools.intake.files import File
from course_tools.intake.identify import Ambiguous, Owners, Roster, with_namesakes
from course_tools.intake.names import Names
from course_tools.intake.pattern import pattern_claim
from course_tools.platforms.claim import Claim
from course_tools.students.roster import Student, may_add_students, read_students


class Senders:
    def __init__(
        self,
        class_dir: Path,
        chapters: Collection[str],
        files: Sequence[File],
        pattern: re.Pattern[str] | None,
    ) -> None:
        self.class_dir, self.chapters = class_dir, chapters
        self.roster, self.may_add = Roster(read_students(class_dir)), may_add_students(class_dir)
        self.newcomers: dict[str, Student] = {}  # by id without case, as some file systems see it
        self._errors: dict[File, CourseError] = {}
        self._claims: dict[File, list[Claim]] = {}
        self._owners: dict[File, Owners] = {}
        self._numbers: dict[tuple[object, ...], dict[str, bool]] = defaultdict(dict)
        names = Names(files, [*chapters, layout.WORKED_REPORT], self.roster)
        for file in files:
            try:
                self._claims[file] = (
                    [pattern_claim(file, pattern)] if pattern else names.claims(file)
                )
            except CourseError as error:
                self._errors[file] = error
        self.is_from_platform = any(claims[0].platform for claims in self._claims.values())
        namesakes = with_namesakes(claims[0] for claims in self._claims.values())
        for file, claims in self._claims.items():
            try:
                owners = self._owners[file] = self.roster.identify(claims, claims[0] in namesakes)
                self._numbers_for(owners, claims[0])[claims[0].number] = owners.by_own_name
            except CourseError as error:
                self._errors[file] = error

    def of(self, file: File, chapter: str) -> tuple[Claim, Owners]:
        """Raises CourseError if the file is nobody's, or may be one of several people's."""
        if file in self._errors:
            raise self._errors[file]
        claim, owners = self._claims[file][0], self._owners[file]
        if not owners.is_certain:
            numbers = self._numbers_for(owners, claim)
            if not owners.by_own_name and list(numbers.values()).count(False) > 1:
                raise Ambiguous("Several people handed in under the name of {}.", owners.students)
            is_shared = owners.by_own_name and len(numbers) > 1
            if is_shared or self._came_under_another_number(owners.students[0], claim, chapter):
                owners = Owners([self.roster.newcomer(claim, numbered=True)])
        if owners.students[0].id not in self.roster.ids:
            owners = Owners([self._admit(owners.students[0], claim)])
        return claim, owners

    def _numbers_for(self, owners: Owners, claim: Claim) -> dict[str, bool]:
        """The numbers under which files of this download point at a student, and if by own name."""
        if owners.group:
            return {}
        return self._numbers[owners.students[0].id, claim.kind, claim.download]

    def _came_under_another_number(self, student: Student, claim: Claim, chapter: str) -> bool:
        if claim.kind == "moodle":
            # A second assignment for a chapter has new numbers, which a class list can see past.
            chapters: Collection[str] = [chapter] if chapter and not student.listed else []
        else:
            chapters = self.chapters if claim.platform else []
        receipts = (read_receipt(self.class_dir, student.id, each) for each in chapters)
        numbers = {
            receipt.platform_id
            for receipt in receipts
            if receipt.platform == claim.kind and not (receipt.group or receipt.by_own_name)
        }
        return bool(numbers) and claim.number not in numbers

    def _admit(self, student: Student, claim: Claim) -> Student:
        if not self.may_add:
            raise CourseError(f"{student.id} is not on the roster.")
        first = self.newcomers.setdefault(student.id.casefold(), student)
        if claim.anonymous and first.id != student.id:
            raise CourseError(f"Its token differs from {first.id} only in case. Rename the file.")
        return first
