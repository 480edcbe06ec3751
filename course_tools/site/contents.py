"""What a site publishes: the course's chapters, or a class's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.authoring.editions import release_in
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.lectures.folder import class_source, lecture_file
from course_tools.lectures.text import FILE, Lecture, course_lecture, read_lecture
from course_tools.policy import read_policy
from course_tools.policy.rules import shown
from course_tools.releasing.handout import public_files
from course_tools.releasing.release import refresh_release
from course_tools.solved.runs import Source
from course_tools.submission.reading import read_notebook


@dataclass(frozen=True)
class Chapter:
    """One edition of it. A page is made of `student`, and of what `source` draws."""

    student: NotebookNode
    source: Source
    lecture: Lecture | None
    due: str = ""

    @property
    def name(self) -> str:
        return self.source.chapter


@dataclass(frozen=True)
class Contents:
    chapters: list[Chapter]
    is_a_class: bool = False

    def in_edition(self, lang: str) -> list[Chapter]:
        return [chapter for chapter in self.chapters if chapter.source.lang == lang]


def of_the_course(wanted: Sequence[str] = ()) -> Contents:
    names = layout.with_reading(layout.pick_chapters(wanted, layout.assignments()))
    return Contents([_as_shipped(name, lang) for name in names for lang in LANGUAGES])


def _as_shipped(name: str, lang: str) -> Chapter:
    source = Source(name, lang, source_notebook(name, lang))
    return Chapter(student_notebook(name, lang), source, _lecture(course_lecture(name, lang)))


def of_a_class(room: Classroom, wanted: Sequence[str] = ()) -> Contents:
    chapters = []
    policy = read_policy(room)
    zone = "" if policy.lacks_zone else f" ({policy.timezone})"
    for name in layout.pick_chapters(wanted, room.chapters()):
        refresh_release(room, name)
        public_files(room, name)  # It refuses a file that holds a secret.
        release = read_notebook(paths.release(room.root, name))
        with room.gradebook() as gradebook:
            due = policy.of_chapter(name).due or gradebook.find_assignment(name).duedate
        chapters += [
            Chapter(
                release_in(lang, release, name),
                class_source(room, name, lang),
                _lecture(
                    lecture_file(room, name, lang),
                    course_lecture(name, lang),
                    paths.lecture_folder(room.root, name) / FILE,
                ),
                shown(due, policy.timezone) + zone if due else "",
            )
            for lang in LANGUAGES
        ]
        if name == layout.PROJECT:
            chapters += [_as_shipped(layout.WORKED_REPORT, lang) for lang in LANGUAGES]
    return Contents(chapters, is_a_class=True)


def _lecture(*files: Path) -> Lecture | None:
    return next((read_lecture(path) for path in files if path.exists()), None)
