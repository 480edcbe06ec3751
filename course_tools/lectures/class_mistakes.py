"""The commonest mistakes of the chapter before, fit to be shown to the whole room."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from course_lib.i18n import LANGUAGES, translator
from course_tools.authoring.editions import release_in
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.grading.read_outcomes import outcomes_of
from course_tools.marks.outcomes import Outcome
from course_tools.policy import read_policy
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
    """None until the chapter before this one has been graded."""
    before = [each for each in room.chapters() if each < chapter][-1:]
    if not (before and room.students_who_submitted(before[0])):
        return None
    if not (path := paths.release(room.root, before[0])).exists():
        return None
    graded = [o for o in outcomes_of(room, before[0], read_policy(room)) if o.status == "graded"]
    counts = Counter(mistake for outcome in graded for mistake in set(_mistakes(outcome)))
    found = [
        Common(exercise, cause[LANGUAGES.index(lang)], students)
        for (exercise, cause), students in sorted(counts.items(), key=lambda e: (-e[1], e[0]))
        # A cause can quote a student's own variable. It is not theirs alone if two share it.
        if students > 1 or _is_fixed_wording(cause[0])
    ]
    title = title_of(release_in(lang, read_notebook(path), before[0])) or before[0]
    return Review(title, len(graded), found[:SHOWN]) if found else None


def _mistakes(outcome: Outcome) -> Iterator[tuple[str, tuple[str, str]]]:
    """An answer may hold two. A place to look at, or a line of a test, is none."""
    for each in outcome.exercises:
        verdict = each.verdict
        if not verdict or verdict.kind == "not attempted" or verdict.hidden or verdict.needs:
            continue
        for place, cause in enumerate(verdict.causes if verdict.is_diagnosed else ()):
            if (place == 0 and verdict.inputs) or _is_fixed_wording(cause[0]):
                yield each.name, cause


def _is_fixed_wording(english: str) -> bool:
    """The catalogue has it as it stands, so nothing was filled in."""
    return translator("zh")(english) != english
