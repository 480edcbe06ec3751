"""The marks that came from sheets, such as a quiz's. They are kept in the gradebook."""

import hashlib
import re

from pydantic import BaseModel

from course_lib.i18n import Text
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.memory import Memory
from course_tools.errors import CourseError
from course_tools.spelling import letters

_TOPIC = "sheets"


class Answer(BaseModel):
    question: str  # the generator's name
    score: float
    most: float
    is_blank: bool = False
    is_written: bool = False
    mistake: str = ""  # that the student's number or letter shows


class Doubt(BaseModel):
    """Why a row is held. The texts are templates, so that the report can translate them."""

    reason: str
    step: str
    fields: dict[str, str] = {}

    @classmethod
    def of(cls, reason: Text, step: Text, **fields: object) -> "Doubt":
        texts = {name: str(value) for name, value in fields.items()}
        return cls(reason=reason.template, step=step.template, fields=texts)


class Row(BaseModel):
    """What was typed for one student, and what it came to."""

    file: str
    cells: dict[str, str]  # by heading
    is_doubled: bool = False  # That file has another row of theirs, which differs.
    score: float | None = None
    answers: list[Answer] = []
    doubts: list[Doubt] = []


class TakenSheet(BaseModel):
    column: str = ""  # With none, it is a quiz's own sheet.
    out_of: float = 0
    shares_papers: bool = False
    key: tuple[int, str] = (0, "")  # the length and the digest of the key.csv that marked it
    rows: dict[str, Row] = {}  # by student
    typed: dict[str, dict[str, dict[str, str]]] = {}  # what each file last said of each student

    def is_absence(self, row: Row) -> bool:
        return not self.column and row.score == 0 and not row.answers


def key_state(room: Classroom, name: str, length: int | None = None) -> tuple[int, str] | None:
    """Of its start, since papers that are added later change no mark. None if it is gone."""
    path = paths.quiz_folder(room.root, name) / paths.QUIZ_KEY
    if not path.is_file():
        return None
    content = path.read_bytes()[:length]
    return len(content), hashlib.sha256(content).hexdigest()


def read_all(room: Classroom) -> dict[str, TakenSheet]:
    with room.gradebook() as gradebook:
        kept = Memory(gradebook, _TOPIC).all()
    return {name: TakenSheet.model_validate(kept[name]) for name in sorted(kept)}


def names(room: Classroom) -> list[str]:
    with room.gradebook() as gradebook:
        return Memory(gradebook, _TOPIC).names()


def keep(room: Classroom, name: str, sheet: TakenSheet | None) -> None:
    with room.gradebook() as gradebook:
        Memory(gradebook, _TOPIC).set(name, sheet and sheet.model_dump(exclude_defaults=True))
        gradebook.db.commit()


def check_name(room: Classroom, name: str) -> None:
    """It names a folder, and stands beside the chapters in the policy and the spreadsheets."""
    if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name):
        raise CourseError(
            f"{name!r} cannot name a quiz. Use up to 60 letters, digits, spaces and hyphens."
        )
    known = [*paths.quizzes(room.root), *names(room)]
    if name.casefold() in map(str.casefold, [paths.TERM, *room.chapters()]):
        raise CourseError(f"{name!r} cannot name a quiz: it is a chapter, or the term mark.")
    if name not in known and (like := [each for each in known if letters(each) == letters(name)]):
        raise CourseError(f"The class has {like[0]!r} already. Use that name, or quite another.")
