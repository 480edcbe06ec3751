"""A class with one tiny chapter. Its points are 1, 2 and 4, so a score tells which tests passed."""

import copy
import csv
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.authoring.chapters import KERNEL
from course_tools.classroom.folder import Classroom
from course_tools.classroom.migrate import write_format
from course_tools.execution import sandbox
from course_tools.grading.consent import give_consent
from course_tools.grading.whole_class import grade_class
from course_tools.releasing.release import SourceTrial, create_class, refresh_release
from course_tools.results import write_results
from course_tools.results.refresh_feedback import refresh_feedback

CHAPTER = "90_tiny"
SECRET = "987654"  # stands in every hidden test
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "total": "def total(x):\n    return sum(np.ravel(x))",
    "half": "def half(x):\n    return x / 2",
}
WRONG = {name: f"def {name}(x):\n    return x + 100" for name in RIGHT}
SETUP = (
    'import numpy as np\nimport sympy as sp\n\nimport course_lib\n\ncourse_lib.use_language("en")'
)

needs_sandbox = pytest.mark.skipif(
    sandbox.why_unavailable() is not None, reason=f"no sandbox: {sandbox.why_unavailable()}"
)


def graded_cell(name, source, kind=new_code_cell, **roles):
    marks = {"grade": False, "locked": False, "solution": False, "schema_version": 3}
    return kind(source, id=name, metadata={"nbgrader": marks | roles | {"grade_id": name}})


def exercise(name, points, visible, hidden):
    head, body = RIGHT[name].split("\n")
    answer = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return [
        new_markdown_cell(f"Write `{name}`.", id=f"{name}_task"),
        graded_cell(name, answer, solution=True),
        graded_cell(f"{name}_test", test, grade=True, locked=True, points=points),
    ]


def checked(name, points, gives, hidden_gives):
    visible = f"@course_lib.check\ndef {name}_test(case):\n    case([1, 3], gives={gives})"
    hidden = f"    case.hidden()\n    case([{SECRET}], gives={hidden_gives})"
    return exercise(name, points, visible, hidden)


def source():
    cells = [
        new_markdown_cell("# A tiny chapter", id="title"),
        graded_cell("setup", SETUP, locked=True),
        *checked("double", 1, [2, 6], f"[2 * {SECRET}]"),
        new_code_cell("import math\nprint('a demo ran')", id="show", metadata={"tags": ["demo"]}),
        *checked("total", 2, 4, SECRET),
        *exercise(
            "half",
            4,
            "assert np.allclose(half(3), 1.5), 'half of 3 is 1.5'",
            f"np.testing.assert_allclose(half(2 * {SECRET}), {SECRET})",
        ),
    ]
    metadata = {"kernelspec": KERNEL, "nncourse": {"chapter": CHAPTER, "lang": "en"}}
    return new_notebook(cells=cells, metadata=metadata)


@cache
def empty_gradebook():
    with TemporaryDirectory() as folder:
        create_class(Path(folder), "en", [])
        return Path(folder, "gradebook.db").read_bytes()


class GradableClass:
    def __init__(self, root, settings=""):
        self.root = root
        write_format(root)
        self.write("source", source())
        (root / "gradebook.db").write_bytes(empty_gradebook())
        create_class(root, "en", [CHAPTER])
        self.configure(settings)
        refresh_release(self.room, CHAPTER)
        SourceTrial(self.room, CHAPTER).remember({})
        give_consent(root)  # The code is the tests' own.
        self.release = self.read("release")

    @property
    def room(self):
        return Classroom.open(self.root)

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    def path(self, step, student=""):
        return self.root / step / student / CHAPTER / f"{CHAPTER}.ipynb"

    def read(self, step, student=""):
        return nbformat.read(self.path(step, student), as_version=4)

    def write(self, step, notebook, student=""):
        path = self.path(step, student)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")  # valid or not
        return path

    def work(self, **texts):
        """The released notebook, solved, with these cells' text changed."""
        notebook = copy.deepcopy(self.release)
        for each in notebook.cells:
            each.source = (RIGHT | texts).get(each.id, each.source)
        return notebook

    def submit(self, student, notebook=None):
        return self.write("submitted", notebook or self.work(), student)

    def grade(self):
        self.summary = grade_class(self.room)
        of_chapters = [each for each in self.summary.outcomes if not each.is_from_a_sheet]
        self.summary.problems.extend(refresh_feedback(self.room, of_chapters))
        write_results(self.root, self.summary.outcomes)
        self.outcomes = {outcome.student_id: outcome for outcome in self.summary.outcomes}
        return self.outcomes

    def rows(self, name="grades.csv"):
        with (self.root / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def feedback(self, student):
        return self.path("feedback", student).with_suffix(".html").read_text(encoding="utf-8")


def cell(notebook, name):
    return next(each for each in notebook.cells if each.get("id") == name)


def add(notebook, after, *texts):
    place = notebook.cells.index(cell(notebook, after)) + 1
    notebook.cells[place:place] = [new_code_cell(text) for text in texts]
    return notebook


def message(outcome, name):
    return next(each.verdict.message for each in outcome.exercises if each.name == name)
