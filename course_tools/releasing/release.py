"""Make a class folder, and keep its `release/` and gradebook in step with its `source/`."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment

from course_tools.atomic import write_whole
from course_tools.authoring.chapters import source_notebook
from course_tools.classroom import contents, paths
from course_tools.classroom.folder import QUIET, TEMPLATE, Classroom, check_path
from course_tools.classroom.gradebook import GradebookError, check_gradebook, open_gradebook
from course_tools.classroom.ledger import Ledger
from course_tools.classroom.migrate import write_format
from course_tools.errors import CourseError
from course_tools.execution.workers import run_all
from course_tools.policy import write_template
from course_tools.progress import with_progress
from course_tools.submission.cells import our_metadata
from course_tools.submission.reading import read_notebook


def check_place(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the class.")
    check_path(folder.resolve(), is_new=not (folder / paths.CONFIG).exists())


def create_class(folder: Path, lang: str, chapters: Sequence[str]) -> list[str]:
    """Add whatever the folder lacks, and return those of the chapters that were added."""
    if not (folder / paths.CONFIG).exists():
        if not paths.chapters(folder):
            write_format(folder)
        write_whole(folder / paths.CONFIG, TEMPLATE)
    room = Classroom.open(folder)
    write_template(room.root)
    (room.root / paths.SUBMITTED).mkdir(exist_ok=True)
    directory = room.course_directory()
    check_gradebook(directory.db_url)
    open_gradebook(directory.db_url, directory.course_id).close()
    return [chapter for chapter in chapters if _add_source(room, lang, chapter)]


def _add_source(room: Classroom, lang: str, chapter: str) -> bool:
    path = paths.source(room.root, chapter)
    if path.exists():
        return False
    write_whole(path, nbformat.writes(source_notebook(chapter, lang)) + "\n")
    SourceTrial(room, chapter).remember({})  # The course's own tests have run it.
    return True


def add_and_release(folder: Path, lang: str, chapters: Sequence[str]) -> tuple[int, int]:
    """How many were added to `source/`, and how many put in `release/`. Each core takes a share."""
    finished = run_all(partial(_add_and_release, folder, lang), chapters, if_fatal=None)
    results = dict(with_progress(finished, "Releasing", len(chapters)))
    done = [result for result in results.values() if result]
    if lost := sorted(chapter for chapter, result in results.items() if not result):
        raise CourseError(f"Releasing {lost[0]} ended its process. Run `nncourse init` again.")
    return sum(added for added, _ in done), sum(released for _, released in done)


def _add_and_release(folder: Path, lang: str, chapter: str) -> tuple[bool, bool] | None:
    room = Classroom.open(folder)
    return _add_source(room, lang, chapter), refresh_release(room, chapter)


class SourceTrial:
    """What came of running a chapter's source, as it is now, against its own tests."""

    def __init__(self, room: Classroom, chapter: str) -> None:
        self._ledger = Ledger(room.root, "trials")
        self._key = chapter, contents.digest(paths.source(room.root, chapter).parent)[:16]

    def failures(self) -> dict[str, str] | None:
        """None if it has not been run."""
        return json.loads(self._ledger.get(*self._key) or "null")

    def remember(self, failures: dict[str, str]) -> None:
        self._ledger.set(*self._key, to=json.dumps(failures))


def other_editions(room: Classroom, lang: str) -> list[str]:
    notebooks = {c: read_notebook(paths.source(room.root, c)) for c in room.chapters()}
    return [
        c for c, notebook in notebooks.items() if our_metadata(notebook).get("lang", lang) != lang
    ]


def refresh_release(room: Classroom, chapter: str) -> bool:
    """Run nbgrader's `generate_assignment` if the chapter's source has changed since last time."""
    source, release = paths.source(room.root, chapter), paths.release(room.root, chapter)
    released = Ledger(room.root, "released")
    current = contents.digest(source.parent)
    with room.gradebook() as gradebook:
        is_known = any(a.name == chapter and a.notebooks for a in gradebook.assignments)
    if is_known and release.exists() and released.get(chapter) == current:
        return False
    read_notebook(source)  # Its refusal says more than nbgrader's.
    released.set(chapter, to=None)
    try:
        _Release(coursedir=room.course_directory(chapter), config=room.config, log=QUIET).start()
    except GradebookError:
        raise
    except Exception as error:
        reason = error.__context__ if "metadata may be corrupted" in str(error) else error
        message = getattr(reason, "message", reason)
        raise CourseError(f"{source} cannot be released: {message}") from error
    released.set(chapter, to=current)
    return True


class _Release(GenerateAssignment):
    """Converts the chapter's own notebook only, and keeps the old release if that fails."""

    def init_notebooks(self) -> None:
        chapter = self.coursedir.assignment_id
        folder = self.coursedir.format_path(self.coursedir.source_directory, ".", chapter)
        self.notebooks = [os.path.join(folder, f"{chapter}.ipynb")]

    def convert_notebooks(self) -> None:
        chapter = self.coursedir.assignment_id
        self.init_assignment(chapter, ".")
        self.convert_single_notebook(self.notebooks[0])
        self.set_permissions(chapter, ".")
