"""Our steps in nbgrader's autograder. `config.py` puts them in place."""

import hashlib
from functools import cache
from logging import Logger
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests, Execute, NbGraderPreprocessor
from pydantic_core import to_json
from traitlets import Float, Integer

from course_tools.classroom import contents
from course_tools.classroom.folder import Classroom
from course_tools.classroom.gradebook import shared_gradebook
from course_tools.classroom.history import Histories
from course_tools.classroom.ledger import Ledger
from course_tools.errors import CourseError
from course_tools.execution import sandbox
from course_tools.execution.kernel import hidden_part
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.project import run_project
from course_tools.execution.runner import run_notebook
from course_tools.grading.consent import require_sandbox_or_consent
from course_tools.grading.judgements import follow_the_work
from course_tools.marks.entries import Entries
from course_tools.marks.outcomes import verdict_of
from course_tools.policy import read_policy
from course_tools.policy.lateness import Deadline, points
from course_tools.releasing.leaks import is_a_copy_of_the_source
from course_tools.submission.cells import grade_id, is_project, our_metadata, role
from course_tools.submission.reading import read_notebook
from course_tools.submission.rebuild import rebuild
from course_tools.submission.stamps import has_its_checksum
from course_tools.submission.versions import digest_of

Resources = dict[str, Any]
Step = tuple[NotebookNode, Resources]


class TolerantExporter(NotebookExporter):
    """Reads a notebook however it was saved or named, and passes on only its text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        converter: Any = self.parent
        # Now, since nbgrader deletes the earlier results before it reads a notebook.
        require_sandbox_or_consent(Classroom.configured(converter.coursedir.root, self.config).root)

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **options: Any
    ) -> tuple[str, Resources]:
        expected = Path(filename)
        path = contents.find_notebook(expected)
        if not expected.is_relative_to(_folder(self, "autograded", resources)):
            # nbconvert validates and copies what it is given; a submission may be invalid or huge.
            resources["submission"] = _Sealed(read_notebook(path))
            notebook = read_notebook(_folder(self, "release", resources) / expected.name)
        else:
            notebook = read_notebook(path)
        # `nbformat.writes` would copy and validate it again, and split each text into lines.
        done, resources = Exporter.from_notebook_node(self, notebook, resources, **options)
        return to_json(done, indent=1).decode() + "\n", resources


class _Sealed:
    def __init__(self, notebook: NotebookNode) -> None:
        self.notebook = notebook

    def __deepcopy__(self, memo: object) -> "_Sealed":
        return self


class Rebuild(NbGraderPreprocessor):
    """Puts the student's text and the gradebook's tests into the released notebook."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        names = resources["nbgrader"]
        with shared_gradebook(names["db_url"]) as gradebook:
            saved = gradebook.find_notebook(names["notebook"], names["assignment"]).source_cells
            whole = {cell.name: self._with_usual_markers(cell.source or "") for cell in saved}
        submission = resources.pop("submission").notebook
        rebuilt = rebuild(nb, whole, submission)
        our_metadata(rebuilt)["file"] = digest_of(submission)
        return rebuilt, resources

    def _with_usual_markers(self, source: str) -> str:
        """The kernel knows no others."""
        own = ClearHiddenTests(config=self.config)
        source = source.replace(own.begin_test_delimeter, hidden_part.BEGIN)
        return source.replace(own.end_test_delimeter, hidden_part.END)


class ContainedExecute(Execute):
    """Runs the notebook in the sandbox. `Execute.timeout` is the limit for one cell."""

    notebook_seconds = Float(Limits.notebook_seconds, help="For a whole notebook.").tag(config=True)
    memory_mb = Integer(Limits.memory_mb, help="For all of a submission's code.").tag(config=True)

    @property
    def limits(self) -> Limits:
        per_cell = self.timeout if self.timeout and self.timeout > 0 else self.notebook_seconds
        return Limits(per_cell, self.notebook_seconds, self.memory_mb)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:  # type: ignore[override]
        _warn_once(self.log)
        converter = self.parent.parent
        theirs = contents.support_files(_folder(self.parent, "submitted", resources))
        source = _folder(self.parent, "source", resources)
        ours = {path.relative_to(source): path for path in contents.files_in(source)}
        editable = converter.exclude_overwriting.get(resources["nbgrader"]["assignment"], [])
        files = theirs | {
            name: path
            for name, path in ours.items()
            if not (is_a_copy_of_the_source(path) or name in theirs and str(name) in editable)
        }
        run = run_project if is_project(nb) else run_notebook
        run(nb, self.limits, files, [Path(converter.coursedir.root)])
        if is_project(nb) and (
            own := sorted(n for n in theirs if str(n) not in contents.EXCHANGE_FILES)
        ):
            digests = (hashlib.sha256(theirs[name].read_bytes()).hexdigest() for name in own)
            our_metadata(nb)["files"] = contents.digest(extra=zip(map(Path.as_posix, own), digests))
        our_metadata(nb)["fingerprint"] = resources.get("fingerprint")
        return nb, resources


class SaveScores(NbGraderPreprocessor):
    """Saves automatic scores and the late penalty in one transaction."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> Step:
        names = resources["nbgrader"]
        cells = {grade_id(cell): cell for cell in nb.cells}
        room = Classroom.configured(self.parent.parent.coursedir.root, self.config)
        policy = read_policy(room, check_students=False)
        with shared_gradebook(names["db_url"]) as gradebook:
            saved = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            entries, histories = Entries(saved), Histories(gradebook, names["assignment"])
            commented = () if is_project(nb) else entries.comments  # It may have lost its stubs.
            if not {*entries.grades, *commented} <= cells.keys():
                raise CourseError("The release and the gradebook differ. Run `nncourse init`.")
            for name, grade in entries.grades.items():
                grade.auto_score = _score(cells[name])
            for name, comment in entries.comments.items():
                comment.auto_comment = (
                    "No response." if name in cells and _is_blank(cells[name]) else None
                )
            history = histories.get(names["student"])
            follow_the_work(history, entries, nb, our_metadata(nb)["file"])
            saved.flagged = saved.flagged or our_metadata(nb)["flagged"]
            score = sum(points(grade) or 0 for grade in entries.grades.values())
            deadline = Deadline(saved.assignment.assignment, policy, self.config)
            deadline.set_penalty(saved, score, history.arrival)
            history.scores[history.work] = score - (saved.late_submission_penalty or 0)
            histories.set(names["student"], history)
            gradebook.db.commit()
        Ledger(room.root, "failures").set(names["assignment"], names["student"], to=None)
        return nb, resources


def _score(cell: NotebookNode) -> float | None:
    if role(cell) == "test":
        return float(cell.metadata.nbgrader.points) if verdict_of(cell).passed else 0.0
    return 0.0 if _is_blank(cell) else None


def _is_blank(answer: NotebookNode) -> bool:
    return (
        role(answer) == "answer"
        and has_its_checksum(answer)
        and not our_metadata(answer).get("beside")
    )


def _folder(exporter: Any, step: str, resources: Resources) -> Path:
    directory, names = exporter.parent.coursedir, resources["nbgrader"]
    student = "." if step in ("source", "release") else names["student"]
    name = getattr(directory, f"{step}_directory")
    return Path(directory.format_path(name, student, names["assignment"]))


@cache
def _warn_once(log: Logger) -> None:
    if warning := sandbox.warning():
        log.warning(warning)
