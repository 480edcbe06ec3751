"""Whose file is it?"""

import pytest

from course_tools.errors import CourseError
from course_tools.students.roster import Student, read_students
from tests.files_only_class import GATES, LINES, work, zipped

A, B = work("a"), work("b")
ROSTER = [
    Student("s1", "Given", "Fámily-Name", email="s1@example.org"),
    Student("s2", "Other", "Person", lms_user_id="777"),
    Student("20240017", "三", "张"),
]


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file_/work.ipynb"


@pytest.mark.parametrize(
    "name, student",
    [
        ("familynamegiven_123_456_work-1.ipynb", "s1"),
        ("familynamegiven_LATE_123_456_01_lines (1).ipynb", "s1"),
        ("nickname_777_456_work.ipynb", "s2"),
        ("_777_456_work.ipynb", "s2"),
        ("personother_777_456_20240017_张三.ipynb", "s2"),
        (moodle("Given Fámily-Name", 777), "s1"),
        ("Given Fa\u0301mily-Name_5_assignsubmission_file/work.ipynb", "s1"),
        ("Other Person_5_assignsubmission_file_work.ipynb", "s2"),
        (moodle("张 三", 5), "20240017"),
        ("s1/anything.ipynb", "s1"),
        ("S1/draft_2_1_final.IPYNB", "s1"),
        ("s1\\work.ipynb", "s1"),
        ("./s1/work.ipynb.json", "s1"),
        ("week 1/section A/s1/01_lines/01_lines.ipynb", "s1"),
        ("s1@example.org/work.ipynb", "s1"),
        ("Person, Other/work.ipynb", "s2"),
        ("s2_01_lines (2).ipynb", "s2"),
        ("20240017_张三.ipynb", "20240017"),
        ("张三_20240017_01_lines.ipynb", "20240017"),
        ("作业/张三20240017.ipynb", "20240017"),
        ("张三.ipynb", "20240017"),
    ],
)
def test_a_name_finds_its_student_on_the_roster(course, name, student):
    course.enrol(*ROSTER)
    report = course.take({name: A})
    assert course.submitted() == {student: A}
    assert report.problems == report.new_students == []


@pytest.mark.parametrize(
    "first, second, students",
    [
        ("lastfirst_1_2_a.ipynb", "lastfirst_3_4_a.ipynb", ["lastfirst_1", "lastfirst_3"]),
        (moodle("First Last", 1), moodle("Next One", 2), ["First_Last", "Next_One"]),
        (moodle("First Last", 1), moodle("First Last", 2), ["First_Last_1", "First_Last_2"]),
        (moodle("First Last", 1), moodle("Last First", 2), ["First_Last", "Last_First"]),
        ("20240017_张三.ipynb", "20240018_张三.ipynb", ["20240017", "20240018"]),
        ("all/one/20260301_draft.ipynb", "all/one_2/x.ipynb", ["one", "one_2"]),
        ("01_lines/one/x.ipynb", "01_lines/two/x.ipynb", ["one", "two"]),
    ],
)
def test_without_a_roster_students_are_added_once(course, first, second, students):
    files = {first: A, second: B}
    assert course.take(files).new_students == students
    again = course.take(files)
    assert [entry.fate for entry in again.entries] == ["unchanged"] * 2
    assert course.submitted() == dict(zip(students, [A, B]))
    assert sorted(student.id for student in read_students(course.dir)) == students


def test_one_students_folder_is_not_taken_for_the_wrapper(course):
    course.take({"all/one/01_lines.ipynb": A, "all/one/02_gates.ipynb": work(chapter=GATES)})
    assert course.submitted() == {"one": A}
    assert list(course.submitted(GATES)) == ["one"]


def test_moodles_number_changes_between_assignments(course):
    course.take({moodle("First Last", 1): A, moodle("Next One", 2): B})
    course.take({moodle("First Last", 2): work(chapter=GATES)})
    assert list(course.submitted(GATES)) == ["First_Last"]


@pytest.mark.parametrize(
    "name",
    [
        "work.ipynb",
        "01_lines.ipynb",
        "homework_20260301.ipynb",
        "s1_and_s2.ipynb",
        "submissions/work.ipynb",
    ],
)
def test_a_file_that_names_nobody_is_reported(course, name):
    course.enrol(*ROSTER)
    (entry,) = course.take({name: A}).problems
    assert (entry.file, entry.fate) == (name, "ambiguous")
    assert "--pattern" in entry.cause
    assert course.submitted() == {}


@pytest.mark.parametrize(
    "name", [moodle("Same Name", 9), "namesame_9_10_a.ipynb", "Same Name.ipynb"]
)
def test_namesakes_are_not_guessed_and_not_shown_as_missing(course, name):
    course.enrol(Student("a", "Same", "Name"), Student("b", "Same", "Name"))
    (entry,) = course.take({name: A}).problems
    assert "a, b" in entry.cause
    assert course.submitted() == {}
    assert name in course.receipt("a").problem and name in course.receipt("b").problem


def test_lms_user_id_tells_namesakes_apart(course):
    course.enrol(*(Student(id, "Same", "Name", lms_user_id=n) for id, n in ["a1", "b2"]))
    course.take({"namesame_2_10_x.ipynb": B, "namesame_1_11_x.ipynb": A})
    assert course.submitted() == {"a": A, "b": B}


def test_canvas_puts_the_last_name_first(course):
    course.enrol(Student("a", "First", "Last"), Student("b", "Last", "First"))
    course.take({"lastfirst_1_10_x.ipynb": A})
    assert course.submitted() == {"a": A}


def test_two_people_do_not_share_one_roster_entry(course):
    course.enrol(Student("a", "Same", "Name"))
    report = course.take({moodle("Same Name", 1): A, moodle("Same Name", 2): B})
    assert [entry.fate for entry in report.problems] == ["ambiguous"] * 2
    assert course.submitted() == {}


@pytest.mark.parametrize(
    "name", ["20240071_张三.ipynb", "20240017_Other_Person.ipynb", "s1/s2.ipynb"]
)
def test_a_name_that_contradicts_itself_is_reported(course, name):
    course.enrol(*ROSTER)
    assert [entry.fate for entry in course.take({name: A}).problems] == ["ambiguous"]
    assert course.submitted() == {}


def test_a_closed_roster_admits_nobody(course):
    with (course.dir / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write("c.Autograde.create_student = False\n")
    course.enrol(*ROSTER)
    (entry,) = course.take({"s1/x.ipynb": A, "stranger/x.ipynb": B}).problems
    assert entry.cause == "stranger is not on the roster."
    assert course.submitted() == {"s1": A}


def test_students_may_hand_in_zips(course):
    untouched = (course.dir / "release" / GATES / f"{GATES}.ipynb").read_bytes()
    inner = {f"course/{LINES}.ipynb": A, f"course/{GATES}.ipynb": untouched, "course/a.py": ""}
    course.take({"lastfirst_1_2_all.zip": zipped(inner), "two.zip": zipped({"x.ipynb": B})})
    assert course.submitted() == {"lastfirst_1": A, "two": B}
    assert course.submitted(GATES) == {}


def test_pattern(course):
    files = {"all/hw1-one-v2.ipynb": A, "all/notes.ipynb": B}
    (entry,) = course.take(files, pattern=r"^hw1-(?P<student_id>\w+)-").problems
    assert (entry.file, entry.cause) == ("all/notes.ipynb", "Its name does not match --pattern.")
    assert course.submitted() == {"one": A}


def test_a_pattern_cannot_name_a_folder_elsewhere(course):
    (entry,) = course.take({"a../b/c.ipynb": A}, pattern=r"a(?P<student_id>.*)/").problems
    assert "cannot be the name of a folder" in entry.cause
    assert not (course.dir / "b").exists()


@pytest.mark.parametrize("pattern", ["(", r"\d+", r"(?P<student_id>.)(?P<typo>.)"])
def test_a_bad_pattern_is_refused(course, pattern):
    with pytest.raises(CourseError, match="--pattern"):
        course.take({"one/x.ipynb": A}, pattern=pattern)


def test_a_new_students_name_holds_no_tag_and_still_matches(course):
    for notebook in (A, B):
        course.take({moodle("<b>Given Name", 5): notebook})
    assert [(s.first_name, s.last_name) for s in read_students(course.dir)] == [
        ("‹b›Given", "Name")
    ]
