"""The commonest mistakes of the chapter before, fit to be shown to the whole room."""

from dataclasses import dataclass

from course_lib.i18n import translator
from course_tools.authoring.editions import release_in
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.grading.read_outcomes import outcomes_of
from course_tools.policy import read_policy
from course_tools.results.mistakes import MistakeGroup
from course_tools.results.report import summarise
from course_tools.submission.cells import title_of
from course_tools.submission.reading import read_notebook

SHOWN = 3


@dataclass(frozen=True)
class Common:
    exercise: str
    cause: str
    students: int


@dataclass(frozen=True)
class Review:
    """It holds no student's name, id or code."""

    title: str
    graded: int
    mistakes: list[Common]


def review_before(room: Classroom, chapter: str, lang: str) -> Review | None:
    """Of the nearest earlier chapter that was handed in, since a class may skip some."""
    handed_in = {each for _student, each in paths.slots(room.root, paths.SUBMITTED)}
    before = [each for each in room.chapters() if each < chapter and each in handed_in][-1:]
    if not before or not (path := paths.release(room.root, before[0])).exists():
        return None
    outcomes = list(outcomes_of(room, before[0], read_policy(room)))
    if not any(outcome.status == "graded" for outcome in outcomes):
        return None
    summary = summarise(outcomes, lang)
    found = [
        Common(exercise.name, group.description, len(group.students))
        for exercise in summary.exercises
        for group in exercise.mistakes
        if _may_be_shown(group)
    ]
    title = title_of(release_in(lang, read_notebook(path), before[0])) or before[0]
    commonest = sorted(found, key=lambda each: -each.students)[:SHOWN]
    return Review(title, summary.statuses["graded"], commonest) if found else None


def _may_be_shown(group: MistakeGroup) -> bool:
    """A cause can quote a student's own variable. It cannot be theirs alone if two share it."""
    cause = group.example.cause
    if not cause or group.example.hidden or not group.example.is_diagnosed:
        return False
    is_the_courses_wording = translator("zh")(cause) != cause
    return len(group.students) > 1 or is_the_courses_wording
