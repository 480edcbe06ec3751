"""The class of format 1 holds chapter 1, and three students taken in from Canvas.

One wrote in the Chinese edition and was late, and one has a manual score and a comment.
"""

import nbformat
import pytest

from course_lib import i18n
from course_lib.checks import CheckFailed, notebook
from course_tools import layout
from course_tools.authoring import catalogue, po
from course_tools.classroom.folder import Classroom
from course_tools.grading.read_outcomes import outcomes_of
from course_tools.policy import Policy
from tests import harness, stored
from tests.command_line import nncourse

CHAPTER = "01_linear_regression"


@pytest.fixture
def folder(tmp_path):
    return stored.unpack("version_1.zip", tmp_path)


def submission(folder, student):
    return folder / "submitted" / student / CHAPTER / f"{CHAPTER}.ipynb"


def grades(folder):
    return {student: row for (student, _), row in stored.grades(folder).items()}


def test_its_verdicts_are_read_without_grading_again(folder):
    outcomes = {o.student_id: o for o in outcomes_of(Classroom.open(folder), CHAPTER, Policy())}
    failed = {e.name: e.verdict for e in outcomes["second_102"].exercises if not e.verdict.passed}
    assert {name: verdict.kind for name, verdict in failed.items()} == {
        "predict": "wrong",
        "loss_grid": "not attempted",
    }
    assert failed["predict"].is_diagnosed and "偏置" in failed["predict"].message


def test_class_keeps_its_marks_and_grades_new_work_of_either_form(folder):
    before = grades(folder)
    old = nbformat.read(submission(folder, "second_102"), 4)
    new = nbformat.read(layout.NOTEBOOKS / f"{CHAPTER}.ipynb", 4)
    answers = {c.id: c.source for c in old.cells if c.id in harness.exercises(CHAPTER)}
    for cell in new.cells:
        cell.source = answers.get(cell.id, cell.source)
    for student, work in [("inline", old), ("one_line", new)]:
        submission(folder, student).parent.mkdir(parents=True)
        nbformat.write(work, submission(folder, student))

    nncourse("grade", folder)

    after = grades(folder)
    assert [row["score"] for row in before.values()] == ["13", "9", "12.5"]
    for student, row in before.items():
        assert (row | {"note": ""}).items() <= (after[student] | {"note": ""}).items()
    assert "late" in after["second_102"]["note"].lower()
    assert after["inline"]["score"] == after["one_line"]["score"] == "9"
    page = folder / "feedback" / "third_103" / CHAPTER / f"{CHAPTER}.html"
    assert "Only the half is missing." in page.read_text(encoding="utf-8")


def test_notebook_with_inline_checks_runs_and_explains_in_its_own_language(folder, monkeypatch):
    monkeypatch.setattr(notebook, "_inline_tests", {})
    namespace, failed = {"__name__": "__main__"}, {}
    try:
        for cell in harness.code_cells(nbformat.read(submission(folder, "second_102"), 4)):
            try:
                harness.run_cell(cell.source, namespace)
            except CheckFailed as failure:
                failed[failure.verdict.name] = failure.verdict
    finally:
        i18n.use_language("en")
    assert failed.keys() == {"predict", "loss_grid"}
    assert failed["predict"].cause == "The bias is left out."
    assert (
        po.read(catalogue.chapter_po(CHAPTER, "zh"))["The bias is left out."]
        in failed["predict"].message
    )
