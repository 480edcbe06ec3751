"""A class's roster: nbgrader's student table, and `students.json` for what it has no column for."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import insert, select, update

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom, check_locale
from course_tools.errors import CourseError
from course_tools.spelling import full_name, in_either_order

DIVISIONS = ("section", "ta")
_COLUMNS = ("first_name", "last_name", "email", "lms_user_id")


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None  # Canvas's ID
    other_ids: tuple[str, ...] = ()  # logins and student numbers other than `id`
    groups: tuple[str, ...] = ()
    section: str = ""
    ta: str = ""
    listed: bool = field(default=True, compare=False)  # False: known only from a file's name

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.first_name, self.last_name]))

    @property
    def full_name(self) -> str:
        return full_name(self.first_name or "", self.last_name or "")

    @property
    def label(self) -> str:
        return f"{self.id} {self.full_name}".strip()

    @property
    def spellings(self) -> set[str]:
        return in_either_order(self.first_name, self.last_name)

    @property
    def has_only_an_id(self) -> bool:
        details = [getattr(self, column) for column in _COLUMNS]
        return not any([*details, self.other_ids, self.groups])


def divisions_of(students: Collection[Student]) -> list[str]:
    """The ways in which the class list divides them."""
    return [each for each in DIVISIONS if any(getattr(student, each) for student in students)]


def check_id(student: str) -> None:
    if re.search(r'^\.|[. ]$|[/\\:*?"<>|\[\]\x00-\x1f]', student) or len(student.encode()) > 128:
        raise CourseError(f"The student id {student!r} cannot be the name of a folder.")
    check_locale(student)


def read_students(class_dir: Path) -> list[Student]:
    extras = _read_extras(class_dir)
    with Classroom.open(class_dir).gradebook() as gradebook:
        rows = gradebook.db.query(api.Student.id, *(getattr(api.Student, c) for c in _COLUMNS))
        students = [
            Student(*row, **extras.get(row.id, {})) for row in rows.order_by(api.Student.id)
        ]
    # No file's name gives an address, so that came from the formgrader or nbgrader's own import.
    return [replace(student, listed=True) if student.email else student for student in students]


def add_students(class_dir: Path, students: Iterable[Student]) -> None:
    """Add these students, or replace their details, in one transaction."""
    extras = _read_extras(class_dir)
    before, students = dict(extras), list(students)
    with Classroom.open(class_dir).gradebook() as gradebook:
        known = set(gradebook.db.scalars(select(api.Student.id)))
        rows = [{c: getattr(student, c) for c in ("id", *_COLUMNS)} for student in students]
        for statement, is_known in [(insert, False), (update, True)]:
            if own := [row for row in rows if (row["id"] in known) == is_known]:
                gradebook.db.execute(statement(api.Student), own)
        for student in students:
            extras[student.id] = {
                name: getattr(student, name)
                for name in ("other_ids", "groups", *DIVISIONS, "listed")
                if getattr(student, name) != getattr(Student, name)
            }
        gradebook.db.commit()
    extras = {student: own for student, own in extras.items() if own}
    if extras != before:
        write_whole(
            class_dir / paths.ROSTER_EXTRAS, json.dumps(extras, indent=1, ensure_ascii=False)
        )


def may_add_students(class_dir: Path) -> bool:
    """nbgrader's own switch for a closed roster."""
    return bool(Classroom.open(class_dir).config.Autograde.get("create_student", True))


def _read_extras(class_dir: Path) -> dict[str, dict[str, Any]]:
    path = class_dir / paths.ROSTER_EXTRAS
    try:
        extras = json.loads(path.read_bytes()) if path.exists() else {}
        return {
            student: {k: tuple(v) if isinstance(v, list) else v for k, v in own.items()}
            for student, own in extras.items()
        }
    except (ValueError, AttributeError) as error:
        raise CourseError(f"{path} is damaged. Delete it and run `nncourse roster`.") from error
