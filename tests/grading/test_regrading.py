"""Second runs: only what changed is graded, and nothing that an instructor entered is lost."""

import copy
import subprocess
import sys
import time

import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.errors import CourseError
from course_tools.grading.read_outcomes import graded_notebook
from tests.gradable_class import CHAPTER, WRONG, GradableClass, cell, graded_cell


@pytest.fixture
def tiny(tmp_path):
    return GradableClass(tmp_path)


def mark(tiny, student, name, score, comment_on=None):
    with tiny.room.gradebook() as gradebook:
        gradebook.find_grade(name, CHAPTER, CHAPTER, student).manual_score = score
        if comment_on:
            gradebook.find_comment(comment_on, CHAPTER, CHAPTER, student).manual_comment = "So near"
        gradebook.db.commit()


def test_only_what_changed_is_graded_again(tiny):
    tiny.submit("steady")
    tiny.submit("improves", tiny.work(**WRONG))
    assert tiny.grade()["improves"].score == 0
    tiny.grade()
    assert (tiny.summary.ran, tiny.summary.unchanged) == (0, 2)

    path = tiny.submit("improves")
    assert tiny.grade()["improves"].score == 7
    assert (tiny.summary.ran, tiny.summary.unchanged) == (1, 1)

    path.write_text("{", encoding="utf-8")
    assert (tiny.grade()["improves"].status, tiny.outcomes["steady"].score) == ("ungradable", 7)
    with tiny.room.gradebook() as gradebook:
        assert gradebook.find_grade("half_test", CHAPTER, CHAPTER, "improves").auto_score is None


def test_manual_marks_survive_a_mended_test_and_a_new_question(tiny):
    tiny.submit("student_01", tiny.work(double=WRONG["double"], half="half = lambda x: 1.5"))
    assert tiny.grade()["student_01"].score == 2
    mark(tiny, "student_01", "double_test", 0.5, comment_on="double")
    assert tiny.grade()["student_01"].score == 2.5
    assert tiny.summary.ran == 0
    assert "So near" in tiny.feedback("student_01")

    source = tiny.read("source")
    cell(source, "half_test").source = "assert half(3) == 1.5"
    essay = graded_cell("essay", "Because.", new_markdown_cell, grade=True, solution=True, points=8)
    task = graded_cell("style", "Be neat.", new_markdown_cell, task=True, locked=True, points=16)
    source.cells += [essay, task]
    tiny.write("source", source)
    outcome = tiny.grade()["student_01"]
    assert (outcome.score, outcome.max_score) == (6.5, 31)
    assert outcome.exercises[0].comment == "So near"
    assert outcome.note.startswith("Held: The notebook lacks essay")

    tiny.release = tiny.read("release")
    tiny.submit("student_02", tiny.work(essay="My own words."))
    assert tiny.grade()["student_02"].note == "Held: Not marked yet: essay, style."
    mark(tiny, "student_02", "essay", 6)
    assert tiny.grade()["student_02"].score == 13

    source.cells.remove(essay)
    tiny.write("source", source)
    with pytest.raises(CourseError, match="essay is gone.*student_02"):
        tiny.grade()
    mark(tiny, "student_02", "essay", None)
    assert [(o.score, o.max_score) for o in tiny.grade().values()] == [(6.5, 23), (7, 23)]


def test_due_dates_extensions_and_the_late_policy_apply_without_running_again(tiny):
    path = tiny.submit("student_01")
    path.with_name("timestamp.txt").write_text("2020-01-02 14:30:00 UTC", encoding="utf-8")
    assert tiny.grade()["student_01"].note == ""
    with tiny.room.gradebook() as gradebook:
        gradebook.update_or_create_assignment(CHAPTER, duedate="2020-01-01 12:00:00 UTC")
    outcome = tiny.grade()["student_01"]
    assert (outcome.score, outcome.note) == (7, "Late by 1 d 2 h 30 min.")

    tiny.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    outcome = tiny.grade()["student_01"]
    assert (outcome.score, outcome.late_penalty, tiny.summary.ran) == (0, 7, 0)
    with tiny.room.gradebook() as gradebook:
        assert gradebook.find_submission(CHAPTER, "student_01").late_submission_penalty == 7
        gradebook.grant_extension(CHAPTER, "student_01", days=2)
    outcome = tiny.grade()["student_01"]
    assert (outcome.score, outcome.note) == (7, "")


def test_a_killed_run_resumes(tiny):
    students = [f"student_{number:02}" for number in range(4)]
    for student in students:
        tiny.submit(student)
    script = (
        "import sys\n"
        "from course_tools.execution import workers\n"
        "workers.core_count = lambda: 1\n"
        "from course_tools.cli import app\n"
        "app(['grade', sys.argv[1]])"
    )
    with subprocess.Popen([sys.executable, "-c", script, tiny.root]) as run:
        while run.poll() is None and not tiny.path("autograded", students[1]).exists():
            time.sleep(0.02)
        run.kill()
    done = sum(graded_notebook(tiny.path("autograded", s)) is not None for s in students)
    assert 0 < done < 4
    assert [outcome.score for outcome in tiny.grade().values()] == [7] * 4
    assert tiny.summary.unchanged == done


def test_a_broken_setup_cell_is_not_the_students_zero(tiny):
    tiny.submit("student_01")
    source = tiny.read("source")
    cell(source, "setup").source += "\nimport not_installed"
    tiny.write("source", source)
    outcome = tiny.grade()["student_01"]
    assert (outcome.status, outcome.score) == ("ungradable", None)
    assert "set-up cell failed" in outcome.note


def test_a_mistake_in_the_source_is_named_and_keeps_the_release(tiny):
    tiny.submit("student_01")
    source = tiny.read("source")
    source.cells.append(copy.deepcopy(cell(source, "half_test")))
    source.cells[-1].id = "copy"
    tiny.write("source", source)
    with pytest.raises(CourseError, match="Duplicate grade id: half_test"):
        tiny.grade()
    assert tiny.read("release") == tiny.release


def test_a_closed_roster_takes_no_newcomer(tiny):
    tiny.configure("c.Autograde.create_student = False")
    tiny.submit("stranger")
    assert tiny.grade() == {}
    assert tiny.summary.problems == ["stranger is not on the roster, and was not graded."]
