"""Late, doubled, unreadable and resubmitted files."""

import json
from datetime import datetime

import pytest
from nbformat.v4 import new_code_cell
from nbgrader.coursedir import CourseDirectory

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.students.roster import Student
from tests.files_only_class import GATES, LINES, notebook, save, work

A, B = work("a"), work("b")
UNTOUCHED = json.dumps(notebook()).encode()
TIMED = r"(?P<student_id>\w+)@(?P<timestamp>[^.]+)"


def fates(report):
    return [entry.fate for entry in report.entries]


def test_lateness_belongs_to_the_version(course):
    course.take({"x_1_2_a.ipynb": A, "y_LATE_3_4_a.ipynb": B})
    assert course.receipt("x_1").note == ""
    assert "Late" in course.receipt("y_3").note
    course.take({"x_LATE_1_5_a.ipynb": A})
    assert not course.receipt("x_1").late
    course.take({"x_LATE_1_6_a.ipynb": B})
    assert course.receipt("x_1").late


def test_a_resubmission_keeps_the_earlier_notebook_and_its_time(course):
    course.take({"one/x.ipynb": A})
    save(b"2026-03-01 10:00:00 UTC", course.folder("one") / "timestamp.txt")
    assert fates(course.take({"one/x.ipynb": B})) == ["replaced"]
    earlier = course.dir / "intake" / "one" / LINES / "earlier-1"
    assert (earlier / f"{LINES}.ipynb").read_bytes() == A
    assert (earlier / "timestamp.txt").exists()
    assert [path.name for path in course.folder("one").iterdir()] == [f"{LINES}.ipynb"]
    assert fates(course.take({"one/x.ipynb": A})) == ["unchanged"]
    assert course.submitted() == {"one": B}


def test_a_second_run_leaves_an_instructors_repair(course):
    course.take({"one/x.ipynb": A})
    save(B, course.folder("one") / f"{LINES}.ipynb")
    course.take({"one/x.ipynb": A})
    assert course.submitted() == {"one": B}


def test_an_untouched_copy_never_displaces_work(course):
    course.enrol(Student("one"))
    course.take({"one/blank.ipynb": UNTOUCHED, "one/x.ipynb": A})
    assert fates(course.take({"one/blank.ipynb": UNTOUCHED})) == ["skipped"]
    assert course.submitted() == {"one": A}


def test_copies_with_the_same_cells_are_one_submission(course):
    course.enrol(Student("one"))
    report = course.take({"one/x.ipynb": A, "one/y.ipynb": b"\xef\xbb\xbf" + A})
    assert fates(report) == ["taken", "doubled"]
    assert course.receipt("one").problem == ""


def test_different_copies_wait_for_the_instructor(course):
    course.enrol(Student("one"))
    assert fates(course.take({"one/x.ipynb": A, "one/y.ipynb": B})) == ["doubled"] * 2
    assert course.submitted() == {}
    assert "one/x.ipynb, one/y.ipynb" in course.receipt("one").problem
    course.take({"one/y.ipynb": B})
    assert course.submitted() == {"one": B}
    assert course.receipt("one").problem == ""


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("two/x.ipynb", A[:200], "cut short"),
        ("two/x.ipynb", b'{"cells": []}', "no exercise"),
        ("two/x.pdf", b"%PDF", "not a notebook"),
        ("two.zip", b"PK", "not a zip"),
    ],
)
def test_a_useless_file_is_remembered_for_the_downloads_chapter(course, name, content, cause):
    course.enrol(Student("two"))
    (entry,) = course.take({"one/x.ipynb": A, "one/x.pdf": b"%PDF", name: content}).problems
    assert entry.file == name and cause in entry.cause
    assert cause in course.receipt("two").problem
    assert course.receipt("two", GATES).problem == course.receipt("one").problem == ""


def test_a_download_of_one_broken_file_is_remembered(course):
    course.take({"x_1_2_a.ipynb": A[:-20]})
    assert "cut short" in course.receipt("x_1").problem
    assert course.receipt("x_1", GATES).problem == ""


def test_an_unreadable_resubmission_leaves_the_earlier_one(course):
    course.take({"one/x.ipynb": A})
    course.take({f"one/{LINES}.ipynb": b""})
    assert course.submitted() == {"one": A}
    assert "empty" in course.receipt("one").note


def test_content_decides_the_chapter_and_chapters_can_be_picked(course):
    files = {f"one/{GATES}.ipynb": A, f"one/{LINES}.ipynb": work(chapter=GATES)}
    assert fates(course.take(files, chapters=["1"])) == ["skipped", "taken"]
    assert (course.submitted(), course.submitted(GATES)) == ({"one": A}, {})


def test_only_a_time_from_the_pattern_is_trusted(course):
    course.take({"one/x.ipynb": A, "one/timestamp.txt": "2000-01-01 00:00:00 UTC"})
    assert not (course.folder("one") / "timestamp.txt").exists()
    files = {"two@2026-03-01-09-00-00.ipynb": A, "two@20260301T200000+0800.ipynb": B}
    course.take(files, pattern=TIMED)
    course.take({"two@2026-02-01-09-00-00.ipynb": work("older")}, pattern=TIMED)
    assert course.submitted()["two"] == B
    time = CourseDirectory().get_existing_timestamp(str(course.folder("two")))
    assert time == datetime(2026, 3, 1, 12)


def test_a_time_can_be_added_to_a_notebook_already_taken(course):
    course.take({"one/x.ipynb": A})
    course.take({"one@2026-03-01-09-00-00.ipynb": A}, pattern=TIMED)
    time = CourseDirectory().get_existing_timestamp(str(course.folder("one")))
    assert time == datetime(2026, 3, 1, 9)


def test_a_date_that_reads_two_ways_is_refused(course):
    (entry,) = course.take({"one@01-02-2026.ipynb": A}, pattern=TIMED).problems
    assert "is not a time" in entry.cause


def with_a_stray_cell(blank):
    blank.cells.append(new_code_cell("print(1)"))


def from_before_an_edit(blank):
    blank.cells[0].source = "# An older sentence"
    blank.cells[
        2
    ].source = 'def predict(old):\n    """Older words."""\n    raise NotImplementedError'


def with_only_remarks(blank):
    blank.cells[2].source = "def predict(x):\n    # no idea\n    pass\nprint(1)"


@pytest.mark.parametrize("change", [with_a_stray_cell, from_before_an_edit, with_only_remarks])
def test_a_notebook_with_no_answers_is_no_work(course, change):
    blank = notebook()
    change(blank)
    course.take({"one/x.ipynb": A})
    report = course.take({"one/x.ipynb": json.dumps(blank)})
    assert course.submitted() == {"one": A}
    assert "holds no answers" in "".join(report.lines())


@pytest.mark.parametrize("body", ["return 1\n    raise NotImplementedError()", "return (x"])
def test_one_line_is_work(course, body):
    course.take({"one/x.ipynb": A})
    assert fates(course.take({"one/x.ipynb": json.dumps(notebook(body=body))})) == ["replaced"]


@pytest.mark.parametrize("order", [(1, 2, 3), (3, 2, 1), (2, 3, 1)])
@pytest.mark.parametrize(
    "name", ["Lab_one_attempt_2027-03-0{}-09-00-00_x.ipynb", "one_4101_8800{}_x.ipynb"]
)
def test_a_third_attempt_that_equals_the_first_counts(course, name, order):
    course.enrol(Student("one"))
    for day in order:
        course.take({name.format(day): [A, B, A][day - 1]})
    course.take({name.format(2): B})
    assert course.submitted() == {"one": A}


def test_with_no_time_a_new_download_may_go_back_but_an_old_one_may_not(course):
    first, second = {"one/x.ipynb": A}, {"one/x.ipynb": B}
    for files in [first, second, first | {"two/x.ipynb": B}, second]:
        report = course.take(files)
    assert course.submitted()["one"] == A
    assert "An earlier run took it" in "".join(report.lines())


def test_canvas_may_change_its_mind_about_lateness(course):
    late, excused = {"x_LATE_1_2_a.ipynb": A}, {"x_1_2_a.ipynb": A}
    course.take(late)
    for files in [excused, late]:
        course.take(files)
        assert not course.receipt("x_1").late
    course.take(late | {"y_3_4_a.ipynb": B})
    assert course.receipt("x_1").late


def test_a_record_of_the_first_release_still_counts(course):
    course.enrol(Student("x_1", lms_user_id="1"))
    save(B, course.folder("x_1") / f"{LINES}.ipynb")
    seen = [  # of A and B, as version 0.1.0 wrote them
        "359c2c2cc98b16e28beeecb8f7cab84437e04dbfdc7637e8ea0cf1311c12f325",
        "db925e65b592b840877ac9eb4d97c43c8d391d6d4b6e7de362896420d92f7a1d",
    ]
    old = {"file": "all/x_LATE_1_6_a.ipynb", "late": True, "problem": "", "seen": seen}
    save(old, course.dir / "intake" / "x_1" / LINES / "record.json")
    (course.dir / paths.FORMAT).unlink()
    Classroom.open(course.dir)
    receipt = course.receipt("x_1")
    assert (receipt.platform, receipt.platform_id, receipt.late) == ("canvas", "1", True)
    assert receipt.platform_name == "x_LATE_1_6_a.ipynb"
    course.take({"x_1_5_a.ipynb": A})
    assert (course.submitted(), course.receipt("x_1")) == ({"x_1": B}, receipt)
    assert fates(course.take({"x_1_6_a.ipynb": B})) == ["unchanged"]
    assert not course.receipt("x_1").late
