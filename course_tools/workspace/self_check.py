"""Score a student's own notebooks as a class would, with no class folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from course_lib.checks.judging.verdict import NOT_ATTEMPTED
from course_lib.i18n import Text
from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.errors import CourseError
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.kernel.verdicts import failure
from course_tools.execution.runner import run_notebook
from course_tools.marks.outcomes import ExerciseOutcome, verdict_of
from course_tools.submission.cells import exercise_name, gist, grade_id, our_metadata, role
from course_tools.submission.definitions import defines
from course_tools.submission.needs import NO_PYTORCH, lacks_pytorch
from course_tools.submission.reading import mapping, read_notebook
from course_tools.submission.rebuild import rebuild
from course_tools.submission.stamps import edition
from course_tools.submission.which_chapter import Exercises, chapter_of, exercises_of
from course_tools.workspace.own_folder import usual_folder, written_cells
from course_tools.workspace.update.chapters import is_from_the_course, notebooks_in

_WITHOUT_CHECKS = (layout.PROJECT, layout.WORKED_REPORT)


@dataclass(frozen=True)
class Checked:
    chapter: str = ""
    exercises: tuple[ExerciseOutcome, ...] = ()
    notes: tuple[str, ...] = ()
    problem: str = ""
    is_begun: bool = True

    @property
    def score(self) -> float:
        return sum(exercise.score or 0 for exercise in self.exercises)

    @property
    def most(self) -> float:
        return sum(exercise.max_score for exercise in self.exercises)


def find_notebooks(paths: Sequence[Path]) -> list[Path]:
    """The named notebooks, and the chapters in the named folders; by default, the student's own."""
    found: list[Path] = []
    for path in paths or [usual_folder()]:
        if not path.exists():
            raise CourseError(f"{path} does not exist.")
        inside = list(filter(_may_be_a_chapter, notebooks_in(path))) if path.is_dir() else [path]
        if not inside:
            raise CourseError(
                f"There is no chapter of the course in {path.resolve()}. Name one, or its folder. "
                "The project has no checks: a person marks it."
            )
        found += inside
    return list(dict.fromkeys(found))


def _may_be_a_chapter(path: Path) -> bool:
    """A damaged file may be one, so it is reported and not passed over."""
    try:
        notebook = read_notebook(path)
    except CourseError:
        return path.stem in _exercises() or (path.is_file() and path.stat().st_size > 0)
    if mapping(notebook.metadata.get("nncourse")).get("chapter") in _WITHOUT_CHECKS:
        return False
    code = "\n".join(cell.source for cell in notebook.cells)
    names = (name for names in _exercises().values() for name in names)
    is_named = path.stem in _exercises() or is_from_the_course(notebook)
    return is_named or any(defines(code, name) for name in names)


@cache
def _exercises() -> Exercises:
    return exercises_of(notebooks_in(layout.NOTEBOOKS))


def untouched(path: Path) -> Checked | None:
    """The result for a chapter with no code of the student's, which need not be run."""
    try:
        notebook = read_notebook(path)
        chapter = chapter_of(notebook, _exercises())
    except CourseError:
        return None
    written = written_cells(notebook, chapter)
    if chapter in _WITHOUT_CHECKS or any(
        cell.cell_type == "code" or role(cell) == "answer" for cell in written
    ):
        return None
    clean = read_notebook(layout.NOTEBOOKS / f"{chapter}.ipynb")
    tests = [cell.metadata.nbgrader for cell in clean.cells if role(cell) == "test"]
    zeros = (ExerciseOutcome(exercise_name(t.grade_id), t.grade_id, 0, t.points) for t in tests)
    return Checked(chapter, tuple(zeros), is_begun=False)


def check_notebook(path: Path) -> Checked:
    try:
        submission = read_notebook(path)
        chapter = chapter_of(submission, _exercises())
        if chapter in _WITHOUT_CHECKS:
            why = Text("It has no checks. A person marks the project.")
            return Checked(problem=why.in_language(edition(submission)))
        tests = {grade_id(cell) or "": cell.source for cell in source_notebook(chapter).cells}
        release = student_notebook(chapter)
        notebook = rebuild(release, tests, submission)
        if lacks_pytorch(notebook):
            return Checked(problem=NO_PYTORCH.in_language(our_metadata(notebook)["lang"]))
        run_notebook(notebook, Limits(), {Path(p.name): p for p in path.parent.glob("*.py")})
    except (CourseError, OSError) as error:
        return Checked(problem=str(error))
    stubs = {gist(cell) for cell in release.cells if role(cell) == "answer"}
    lang, exercises, is_blank = our_metadata(notebook)["lang"], [], False
    for cell in notebook.cells:
        if role(cell) == "answer":
            is_blank = gist(cell) in stubs
        elif role(cell) == "test":
            verdict, marks = verdict_of(cell), cell.metadata.nbgrader
            if is_blank and not verdict.passed:
                # A whole course of these should read as a list of what is left to do.
                verdict = failure(verdict.name, "not attempted", NOT_ATTEMPTED, lang)
            score = marks.points if verdict.passed else 0
            exercises += [
                ExerciseOutcome(verdict.name, marks.grade_id, score, marks.points, verdict)
            ]
    return Checked(chapter, tuple(exercises), tuple(our_metadata(notebook)["notes"]))
