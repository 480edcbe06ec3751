"""Run a changed chapter's own solution: a test that it fails would fail the right answers too."""

import textwrap
from collections.abc import Iterator, Sequence

from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.execution.runner import run_notebook
from course_tools.grading.steps import ContainedExecute
from course_tools.marks.outcomes import verdict_of
from course_tools.progress import with_progress
from course_tools.releasing.release import SourceTrial
from course_tools.submission.cells import grade_id, role
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import read_notebook


def source_warnings(room: Classroom, chapters: Sequence[str]) -> list[str]:
    """A source is run once, and its warnings are repeated until it changes."""
    trials = {chapter: SourceTrial(room, chapter) for chapter in chapters}
    changed = [chapter for chapter, trial in trials.items() if trial.warnings() is None]
    problems = []
    for chapter in with_progress(changed, "Trying your source", len(changed)):
        try:
            trials[chapter].remember("\n".join(_failures(room, chapter)))
        except CourseError as error:  # The cause may lie in the machine, so it is tried again.
            problems.append(f"WARNING: {chapter}: its source cannot be run. {error}")
    return [*problems, *filter(None, (trial.warnings() for trial in trials.values()))]


def _failures(room: Classroom, chapter: str) -> Iterator[str]:
    path = paths.source(room.root, chapter)
    notebook = migrated(read_notebook(path))
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
    if tests := [cell for cell in notebook.cells if role(cell) == "test"]:
        limits = ContainedExecute(config=room.config).limits
        run_notebook(notebook, limits, contents.support_files(path.parent), private=[room.root])
    for test in tests:
        if not (verdict := verdict_of(test)).passed:
            yield f"WARNING: {chapter}: the source's own solution fails {grade_id(test)}."
            yield textwrap.indent(verdict.message, "    ")
