"""A class folder: its settings, its paths and its gradebook."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from course_tools.classroom import paths
from course_tools.classroom.gradebook import shared_gradebook
from course_tools.classroom.lock import class_lock
from course_tools.classroom.migrate import is_older, migrate
from course_tools.errors import CourseError
from course_tools.submission.reading import read_notebook
from course_tools.submission.stamps import edition

TEMPLATE = '''\
"""nbgrader's settings for this class. `nncourse grade` and `nbgrader` both read them."""

from course_tools.grading.config import configure

c = get_config()  # noqa: F821
configure(c, __file__)

# Your own settings go below. These are the defaults:
# c.CourseDirectory.course_id = "nncourse"
# c.LateSubmissionPlugin.penalty_method = "none"  # or "zero"; policy.toml has a rate per day
# c.Execute.timeout = 30  # seconds for one cell
# c.ContainedExecute.notebook_seconds = 900
# c.ContainedExecute.memory_mb = 2048
'''

# nbgrader narrates every step. What an instructor needs goes into the notes and the errors.
QUIET = logging.Logger("nncourse", logging.CRITICAL + 1)


@dataclass(frozen=True)
class Classroom:
    root: Path
    config: Config

    @classmethod
    def open(cls, folder: Path) -> "Classroom":
        return cls.configured(folder.resolve(), read_config(folder))

    @classmethod
    @contextmanager
    def locked(cls, folder: Path) -> Iterator["Classroom"]:
        """For a command that changes the class."""
        room = cls.open(folder)
        with class_lock(room.root):
            yield room

    @classmethod
    def configured(cls, root: Path | str, config: Config) -> "Classroom":
        """The class, in today's format. nbgrader's own commands come in here, with its settings."""
        room = cls(Path(root), config)
        check_path(room.root)
        if is_older(room.root):
            with class_lock(room.root):
                if is_older(room.root):  # Another command may have done it meanwhile.
                    migrate(room.root, room.course_directory().db_url)
        return room

    def course_directory(self, chapter: str = "") -> CourseDirectory:
        directory = CourseDirectory(config=self.config, log=QUIET)
        directory.assignment_id = chapter
        return directory

    def gradebook(self) -> Gradebook:
        return shared_gradebook(self.course_directory().db_url)

    def chapters(self) -> list[str]:
        return paths.chapters(self.root)

    def language(self) -> str:
        """The edition of its first chapter."""
        sources = (read_notebook(paths.source(self.root, each)) for each in self.chapters())
        return next(map(edition, sources), "en")

    def students_who_submitted(self, chapter: str) -> list[str]:
        top = self.root / paths.SUBMITTED
        return sorted(name for name in _visible(top) if _visible(f"{top}/{name}/{chapter}"))


def _visible(folder: Path | str) -> list[str]:
    try:
        return [name for name in os.listdir(folder) if not name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return []


def read_config(folder: Path) -> Config:
    if not (folder / paths.CONFIG).is_file():
        raise CourseError(f"{folder} is not a class folder. Make one with `nncourse init`.")
    try:
        config = PyFileConfigLoader(paths.CONFIG, str(folder.resolve()), log=QUIET).load_config()
    except Exception as error:
        raise CourseError(f"{folder / paths.CONFIG} cannot be loaded: {error}") from error
    if "sanitize_preprocessors" not in config.Autograde:
        raise CourseError(
            f"{folder / paths.CONFIG} lacks the course's settings. Rename it, run "
            "`nncourse init`, and copy your own settings into the new file."
        )
    return config


def check_path(root: Path, is_new: bool = False) -> None:
    """nbgrader puts the path into a URL as it is, and would open some other gradebook.

    It also reads the path as a pattern, in which `[` blinds the formgrader but harms no mark.
    """
    if found := re.search(r"\?|%[0-9A-Fa-f]{2}" + (r"|\[" if is_new else ""), str(root)):
        raise CourseError(
            f"nbgrader cannot work in {root}, since its path holds “{found[0]}”. "
            "Nothing was changed. Give the folder a name without it."
        )


def check_locale(student: str) -> None:
    """An id is also a folder's name, and an ASCII locale can neither write nor read `张三`."""
    try:
        student.encode(sys.getfilesystemencoding())
    except UnicodeEncodeError:
        raise CourseError(
            f"The student id {student!a} cannot be a folder's name in this locale. "
            "Set the environment variable PYTHONUTF8=1, or rename it."
        ) from None
