"""A student sees one line of each test, while an instructor edits, and nbgrader runs, all of it."""

import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from course_lib.checks import CheckFailed, notebook
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.releasing.release import create_class, refresh_release
from tests import harness
from tests.gradable_class import cell, empty_gradebook

CHAPTER = "01_linear_regression"
# It passes the visible cases, none of which has more than three features.
FAILS_WHEN_HIDDEN = "def predict(X, w, b):\n    return X[:, :3] @ w[:3] + b"


@pytest.fixture
def room(tmp_path):
    (tmp_path / "gradebook.db").write_bytes(empty_gradebook())
    create_class(tmp_path, "en", [CHAPTER])
    return Classroom.open(tmp_path)


def released(room, old="", new=""):
    source = nbformat.read(paths.source(room.root, CHAPTER), 4)
    test = cell(source, "predict_test")
    assert old in test.source
    test.source = test.source.replace(old, new)
    nbformat.write(source, paths.source(room.root, CHAPTER))
    refresh_release(room, CHAPTER)
    return nbformat.read(paths.release(room.root, CHAPTER), 4)


def test_changed_hidden_cases_leave_the_one_line(room):
    release = released(room, "rng.integers(1, 7", "rng.integers(1, 9")
    for name in harness.exercises(CHAPTER):
        assert cell(release, f"{name}_test").source == f'course_lib.check("{name}")'


def test_student_gets_a_changed_visible_case_folded_away(room, monkeypatch):
    monkeypatch.setattr(notebook, "_inline_tests", {})
    test = cell(released(room, "gives=[4.5, -6]", "gives=[4.5, 777]"), "predict_test")
    assert test.metadata.jupyter.source_hidden and "case.hidden" not in test.source
    with pytest.raises(CheckFailed, match="777"):
        harness.run_cell(test.source, dict(harness.exercises(CHAPTER)["predict"].namespace))


@pytest.mark.proof
def test_nbgrader_with_an_empty_configuration_validates_and_autogrades(room):
    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
        return subprocess.run(command, cwd=room.root, check=True, capture_output=True, text=True)

    work = released(room)
    for name, exercise in harness.exercises(CHAPTER).items():
        cell(work, name).source = exercise.source
    cell(work, "predict").source = FAILS_WHEN_HIDDEN
    cell(work, "loss_grid").source = "def loss_grid(x, y, slopes, biases):\n    return 0"
    path = room.root / "submitted" / "student_01" / CHAPTER / f"{CHAPTER}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(work, path)
    (room.root / "nbgrader_config.py").write_text("", encoding="utf-8")

    report = nbgrader("validate", path).stdout
    assert "FAILED ON 1 CELL" in report and "loss_grid does not pass" in report
    nbgrader("autograde", CHAPTER, "--course", "nncourse")
    with Gradebook(f"sqlite:///{room.root / 'gradebook.db'}", "nncourse") as gradebook:
        marked = gradebook.find_submission_notebook(CHAPTER, CHAPTER, "student_01")
        lost = {grade.name for grade in marked.grades if grade.score < grade.max_score}
    assert lost == {"predict_test", "loss_grid_test"}
