"""Grade one submission with nbgrader's `Autograde`."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from nbformat import v4
from nbgrader import api, utils
from nbgrader.converters import Autograde, BaseConverter

from course_tools.atomic import write_whole
from course_tools.classroom import contents, paths
from course_tools.classroom.folder import QUIET, Classroom
from course_tools.classroom.gradebook import GradebookError
from course_tools.errors import CourseError
from course_tools.marks.outcomes import Outcome


@dataclass(frozen=True)
class Job:
    root: Path
    student: str
    chapter: str
    fingerprint: str


def autograde(job: Job) -> str:
    """Returns why the submission could not be graded, or nothing if it was."""
    room = Classroom.open(job.root)
    try:
        _OneSubmission(room, job).start()
    except GradebookError:
        raise
    except Exception as error:
        with suppress(Exception):  # The first error is the one to report.
            _forget(room, job)
        plain = isinstance(error, CourseError)
        return str(error) if plain else f"Grading failed: {type(error).__name__}: {error}"[:300]
    return ""


def explain_ungraded(room: Classroom, outcomes: Iterable[Outcome]) -> None:
    """The formgrader links to each submission in the gradebook, and fails if it has no notebook."""
    with room.gradebook() as gradebook:
        query = gradebook.db.query(api.SubmittedAssignment.student_id, api.Assignment.name)
        saved = set(map(tuple, query.join(api.Assignment)))
    for outcome in (each for each in outcomes if not each.notebook):
        path = paths.autograded(room.root, outcome.student_id, outcome.assignment)
        if (outcome.student_id, outcome.assignment) in saved and not path.exists():
            text = f"# Not graded\n\n{outcome.note}\n\nYour earlier marks and comments are kept."
            write_whole(path, v4.writes(v4.new_notebook(cells=[v4.new_markdown_cell(text)])))


def read_timestamp(folder: Path) -> datetime | None:
    path = folder / "timestamp.txt"
    try:
        text = path.read_text(encoding="utf-8-sig").strip() if path.is_file() else ""
        return utils.parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise CourseError("timestamp.txt is not a time like 2027-03-01 17:00:00 UTC.") from None


class _OneSubmission(Autograde):
    """Takes its one student and chapter literally, not as patterns, and lets errors through."""

    def __init__(self, room: Classroom, job: Job) -> None:
        directory = room.course_directory(job.chapter)
        super().__init__(coursedir=directory, config=room.config, log=QUIET)
        self.room, self.job = room, job

    def init_notebooks(self) -> None:
        self.notebooks = [str(paths.submitted(self.room.root, self.job.student, self.job.chapter))]

    def init_single_notebook_resources(self, notebook_filename: str) -> dict[str, Any]:
        chapter = self.job.chapter
        names = {"student": self.job.student, "assignment": chapter, "notebook": chapter}
        return {
            "unique_key": chapter,
            "nbgrader": {**names, "db_url": self.coursedir.db_url},
            "fingerprint": self.job.fingerprint,
        }

    def convert_notebooks(self) -> None:
        student, chapter = self.job.student, self.job.chapter
        submitted = Path(self.notebooks[0]).parent
        result = _remove_result(self.room, self.job)
        timestamp = read_timestamp(submitted)
        with self.room.gradebook() as gradebook, gradebook.db.no_autoflush:
            gradebook.update_or_create_submission(chapter, student, timestamp=timestamp)
        self.run_pre_convert_hook()
        contents.copy_exchange_files(submitted, to=result)
        # One pass, where nbgrader writes the notebook out between its two lists and reads it back.
        for step in [*self.sanitize_preprocessors, *self.autograde_preprocessors]:
            self.exporter.register_preprocessor(step)
        BaseConverter.convert_single_notebook(self, self.notebooks[0])
        self.set_permissions(chapter, student)
        self.run_post_convert_hook()


def _remove_result(room: Classroom, job: Job) -> Path:
    folder = paths.autograded(room.root, job.student, job.chapter).parent
    if folder.exists():
        utils.rmtree(str(folder))
    return folder


def _forget(room: Classroom, job: Job) -> None:
    """Leave no score from an earlier version behind, but keep what the instructor entered."""
    _remove_result(room, job)
    with room.gradebook() as gradebook:
        for submission in gradebook.student_submissions(job.student):
            if submission.assignment.name == job.chapter:
                for grade in (g for notebook in submission.notebooks for g in notebook.grades):
                    grade.auto_score, grade.needs_manual_grade = None, True
        gradebook.db.commit()
