"""A manual mark, a comment and a `handed_in` are each about one version of one answer."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from tests.gradable_class import graded_cell
from tests.holds.term import ONE, PENALTY, source


def test_a_new_answer_waits_with_the_old_mark_in_view(term):
    term.take({"ana": term.work(essay="TODO")})
    term.mark("ana", 0, comment="Nothing here")
    assert term.sent()[0] == "2" and "Nothing here" in term.feedback("ana")

    said = term.take({"ana": term.work(essay="A whole essay.")})
    reason = "essay has changed since you gave it the mark 0 and the comment “Nothing here”."
    assert term.sent()[0] == term.sent("term")[0] == ""
    for shown in (
        said,
        term.said,
        term.note("ana"),
        (term.root / "report.html").read_text("utf-8"),
    ):
        assert reason in shown
    assert "Nothing here" not in term.feedback("ana")
    with Classroom.open(term.root).gradebook() as gradebook:
        assert gradebook.find_grade("essay", ONE, ONE, "ana").needs_manual_grade
        assert "the mark 0" in gradebook.find_comment("essay", ONE, ONE, "ana").auto_comment

    term.mark("ana", 0)
    assert term.sent()[0] == "2"


def test_a_judgement_on_an_unchanged_answer_stays_and_one_on_an_earlier_comes_back(term):
    term.take({"ana": term.work(body="x", essay="First.")})
    term.mark("ana", 5, comment="Good start")
    term.take({"ana": term.work(essay="First.  \n")})
    assert term.sent()[0] == "7"
    term.take({"ana": term.work(essay="Second.")})
    term.take({"ana": term.work(essay="First.")})
    assert term.sent()[0] == "7" and "Good start" in term.feedback("ana")


def test_partial_credit_does_not_outlive_the_helper_that_was_wrong(term):
    for factor in (3, 2):
        work = term.work(body="FACTOR * x")
        work.cells.insert(0, new_code_cell(f"FACTOR = {factor}"))
        term.take({"ana": work})
        if factor == 3:
            term.mark("ana", 1, "f01_test")
    assert term.sent()[0] == "" and "f01 has changed" in term.said


def test_a_task_is_about_all_the_work_and_no_edit_of_the_source_changes_that(term):
    edited = source(ONE)
    edited.cells += [graded_cell("style", "Be neat.", new_markdown_cell, task=True, points=10)]
    nbformat.write(edited, paths.source(term.root, ONE))
    term.take({"ana": term.work()})
    term.mark("ana", 10, "style")
    edited.cells[0].source = edited.cells[0].source.replace("(x):", '(x):\n    """Double."""')
    edited.cells[1].source += "\nassert f01(0) == 0"
    nbformat.write(edited, paths.source(term.root, ONE))
    assert term.sent()[0] == "6"
    term.take({"ana": term.work(body="x + x")})
    assert term.sent()[0] == "" and "style has changed" in term.said


def test_handed_in_does_not_pass_to_a_later_version(term):
    term.policy(PENALTY)
    term.take({term.canvas("ana", late=True): term.work(body="x + x")})
    term.policy(PENALTY, f"students.ana.{ONE}.handed_in = 2020-03-02")
    term.take({term.canvas("ana", late=True): term.work()})
    assert term.sent()[0] == "" and "given for an earlier version" in term.said
    term.policy(PENALTY, f"students.ana.{ONE}.handed_in = 2020-03-02T10:00:00")
    assert term.sent()[0] == "1"


def test_only_other_work_is_said_to_have_lowered_the_mark(term):
    term.take({"ana": term.work(), "ben": term.work()})
    assert "ben, 01_one: A new version lowered the mark from 2 to 0." in term.take(
        {"ben": term.work(body="x")}
    )
    again = term.work()
    again.cells[1].source += "  # only the course's cell differs"
    term.policy(PENALTY, f"students.ana.{ONE}.handed_in = 2020-03-02")
    term.take({"ana": again})
    assert "1 points deducted" in term.note("ana") and "lowered" not in term.note("ana")


@pytest.mark.parametrize(("cell", "name", "most"), [(1, "f01_test", 2), (2, "essay", 8)])
def test_a_mark_waits_when_its_points_change_and_comes_back_with_them(term, cell, name, most):
    def give_points(points):
        edited = source(ONE)
        edited.cells[cell].metadata.nbgrader.points = points
        nbformat.write(edited, paths.source(term.root, ONE))

    term.take({student: term.work(essay="Mine.") for student in ("ana", "ben")})
    for student, score in [("ana", 2), ("ben", 0)]:
        term.mark(student, 8)
        term.mark(student, score, name)
    before = term.sent()[:2]
    give_points(12)
    ana, ben = term.sent()[:2]
    assert ana == "" and ben != "" and f"the mark 2 out of {most}" in term.said
    give_points(most)
    assert term.sent()[:2] == before and "" not in before


def test_a_mark_for_an_earlier_answer_does_not_come_back_under_other_points(term):
    term.take({"ana": term.work(essay="First.")})
    term.mark("ana", 8)
    term.take({"ana": term.work(essay="Second.")})
    edited = source(ONE)
    edited.cells[2].metadata.nbgrader.points = 18
    nbformat.write(edited, paths.source(term.root, ONE))
    term.take({"ana": term.work(essay="First.")})
    assert term.sent()[0] == "" and "the mark 8 out of 8" in term.said
    term.mark("ana", 18)
    assert term.sent()[0] == "10"
