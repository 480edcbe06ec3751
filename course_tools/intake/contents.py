"""What a file is, whoever sent it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode

from course_tools import layout
from course_tools.errors import CourseError
from course_tools.intake.answers import has_answers
from course_tools.intake.files import File
from course_tools.intake.placing import Version
from course_tools.intake.report import Entry
from course_tools.submission.cells import is_project, is_task
from course_tools.submission.reading import (
    MAX_NOTEBOOK_BYTES,
    UnreadableNotebook,
    mapping,
    read_notebook,
)
from course_tools.submission.stamps import handed_out, stamp
from course_tools.submission.versions import digest_of
from course_tools.submission.which_chapter import Exercises, chapter_of


def read_contents(
    file: File, exercises: Exercises, releases: Mapping[str, NotebookNode]
) -> tuple[Entry, Version | None]:
    """If the only one of `releases` is a project, a notebook that is no chapter is that."""
    if file.is_other:
        return Entry(file.name, "skipped", "It is not a notebook."), None
    try:
        if file.path is None:
            raise UnreadableNotebook(Path(file.name), file.problem)
        notebook = read_notebook(file.path)
        if _is_the_worked_report(notebook):
            return Entry(file.name, "skipped", "It is the course's worked report."), None
        alone = [c for c, release in releases.items() if len(releases) == 1 and is_project(release)]
        chapter = chapter_of(notebook, exercises, *alone)
    except UnreadableNotebook as error:
        chapter = _chapter_of_remains(file, exercises)
        return Entry(file.name, "unreadable", _sentence(error.cause), chapter=chapter), None
    except CourseError as error:
        projects = [chapter for chapter, release in releases.items() if is_project(release)]
        advice = f" If it is a project, name that alone: {projects[0]}." if projects else ""
        return Entry(file.name, "ambiguous", f"{error}{advice}"), None
    is_work = chapter not in releases or has_answers(notebook, releases[chapter])
    has_tasks = any(map(is_task, notebook.cells))
    version = Version(file.name, file.path, digest_of(notebook), is_work, has_tasks=has_tasks)
    return Entry(file.name, "skipped", chapter=chapter), version


def _is_the_worked_report(notebook: NotebookNode) -> bool:
    """With all its own text, and so not a project that began as a copy of it."""
    label = mapping(notebook.metadata.get("nncourse")).get("chapter")
    given = handed_out(notebook, layout.WORKED_REPORT) if label == layout.WORKED_REPORT else set()
    prose = [
        cell for cell in notebook.cells if cell.cell_type == "markdown" and cell.source.strip()
    ]
    return bool(given) and all(stamp(cell) in given for cell in prose)


def _chapter_of_remains(file: File, exercises: Exercises) -> str:
    """Where to report an unreadable file: by what is left of its cells, or by its name."""
    text = b""
    with suppress(OSError):
        if file.path and file.path.stat().st_size <= MAX_NOTEBOOK_BYTES:
            text = file.path.read_bytes()
    labels = {label.decode() for label in re.findall(rb'"grade_id": ?"(\w+)"', text)}
    chapters = [chapter for chapter, names in exercises.items() if names & labels]
    chapters = chapters or [chapter for chapter in exercises if chapter in file.name]
    return chapters[0] if len(chapters) == 1 else ""


def _sentence(cause: str) -> str:
    return f"{cause[0].upper()}{cause[1:]}."
