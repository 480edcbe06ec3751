"""Run a changed chapter's own solution: a test that it fails would fail the right answers too."""

from collections.abc import Sequence
from textwrap import indent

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
    changed = [chapter for chapter in chapters if SourceTrial(room, chapter).failures() is None]
    bar = with_progress(changed, "Trying your source", len(changed))
    tried = {chapter: source_failures(room, chapter) for chapter in bar}
    return [
        f"WARNING: {chapter}: the source's own solution fails {test}.\n{indent(why, '    ')}"
        if test
        else f"WARNING: {chapter}: {why}"
        for chapter in chapters
        for test, why in (tried.get(chapter) or source_failures(room, chapter)).items()
    ]


def source_failures(room: Classroom, chapter: str) -> dict[str, str]:
    """The message of each test that fails. A source is run once, and again when it changes."""
    trial = SourceTrial(room, chapter)
    if (failures := trial.failures()) is None:
        try:
            trial.remember(failures := _failures(room, chapter))
        except CourseError as error:  # The cause may lie in the machine, so it is tried again.
            return {"": f"Its source cannot be run. {error}"}
    return failures


def _failures(room: Classroom, chapter: str) -> dict[str, str]:
    path = paths.source(room.root, chapter)
    notebook = migrated(read_notebook(path))
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{number}")
    if tests := [cell for cell in notebook.cells if role(cell) == "test"]:
        limits = ContainedExecute(config=room.config).limits
        run_notebook(notebook, limits, contents.support_files(path.parent), private=[room.root])
    verdicts = {grade_id(test) or "": verdict_of(test) for test in tests}
    return {name: verdict.message for name, verdict in verdicts.items() if not verdict.passed}
