"""Every name that a platform's download can hold."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from course_tools.classroom.receipts import read_time
from course_tools.intake import follow_zone
from course_tools.platforms.times import written_time
from course_tools.students.roster import Student, read_students
from tests.files_only_class import GATES, LINES, work, zipped

A, B = work("a"), work("b")
ROSTER = [
    Student("ana", "Ana", "Ruiz", "a_ruiz@example.org", "4101", groups=("Team A",)),
    Student("ben", "Ben", "Okafor", lms_user_id="4102", groups=("Team A", "Section 2")),
    Student("cy", "Cy", "Young", lms_user_id="3", groups=("Section 2",)),
    Student("20240017", last_name="张三"),
]


def brightspace(day, name="Ana Ruiz", user=31001):
    return f"{user}-90210 - {name} - Mar {day}, 2027 926 PM/hw.ipynb"


@pytest.mark.parametrize(
    "name, students",
    [
        ("team_3_4102_88002_hw.ipynb", "ben"),
        ("team_3_LATE_4102_88002_hw.ipynb", "ben"),
        ("youngcy_3_88002_20240017_张三.ipynb", "cy"),
        ("ruizana_4101_88001_2027_03_hw.ipynb", "ana"),
        ("2027_4101_88001_hw.ipynb", "ana"),
        ("ruiz_ana4101_question_77_88001_hw.ipynb", "ana"),
        ("zhangsan_4109_88009_20240017_hw.ipynb", "20240017"),
        ("teama_4102_88002_hw.ipynb", "ana ben"),
        ("Team A_5_assignsubmission_file/hw.ipynb", "ana ben"),
        ("20240017 张三_5_assignsubmission_file/hw.ipynb", "20240017"),
        ("7-90210 - Team A - Ana Ruiz - Mar 1, 2027 926 PM/hw.ipynb", "ana ben"),
        ("31001-90210 - Ana Ruiz - 1 mars 2027 21 h 26 - hw - final.ipynb", "ana"),
        ("Lab_1_a_ruiz_attempt_2027-03-01-10-00-00_hw.ipynb", "ana"),
        ("Übung 1_ben_Versuch_2027-03-01-10-00-00_ana.ipynb", "ben"),
        ("Lab 1_Team A_attempt_2027-03-01-10-00-00_hw.ipynb", "ana ben"),
        ("某大学-信息学院-2024级1班-20240017-张三.zip", "20240017"),
        ("张三第一次作业.ipynb", "20240017"),
        ("lab_1_2_Ana_Ruiz.ipynb", "ana"),
        ("regression a_ruiz@example.org.ipynb", "ana"),
        ("Section 2/regression-4102.ipynb", "ben"),
    ],
)
def test_the_roster_decides(course, name, students):
    course.enrol(*ROSTER)
    report = course.take({name: zipped({"x.ipynb": A}) if name.endswith(".zip") else A})
    assert course.submitted() == dict.fromkeys(students.split(), A)
    assert report.problems == report.new_students == []


def test_those_who_are_not_on_the_roster_are_not_merged_with_those_who_are(course):
    course.enrol(*ROSTER)
    strangers = {
        "anon_k3Tq9_88001_ana.ipynb": "anon_k3Tq9",
        "LATE_anon_Zz9Zz_88002_hw.ipynb": "anon_Zz9Zz",
        "ruizana_4999_88003_hw.ipynb": "ruizana_4999",
        "Teilnehmerin_7_assignsubmission_file/hw.ipynb": "Teilnehmerin_7",
        "Default group_assignsubmission_file/hw.ipynb": "Default_group",
        "Ana Ruiz Lopez.ipynb": "Ana_Ruiz_Lopez",
        "张三丰.ipynb": "张三丰",
        "Section 2/hw.ipynb": "Section_2",
        "Lab 1_x_ben_attempt_2027-03-01-10-00-00_hw.ipynb": "x_ben",
    }
    files = {name: work(student) for name, student in strangers.items()}
    for _ in range(2):
        assert course.take(files).problems == []
        assert course.submitted() == {student: work(student) for student in strangers.values()}
    assert course.receipt("anon_Zz9Zz").late


def test_a_name_that_ends_in_a_number_needs_no_roster(course):
    course.take({"team_3_4102_88002_hw.ipynb": A, "ruiz_4101_88001_20240017_x.ipynb": B})
    assert [student.lms_user_id for student in read_students(course.dir)] == ["4101", "4102"]


@pytest.mark.parametrize(
    "first, second",
    [
        ("张三_4101_88001_hw.ipynb", "张三_4555_88002_hw.ipynb"),
        (brightspace(1, "张三"), brightspace(2, "张三", user=31002)),
        (
            "Osallistuja_1_assignsubmission_file/a.ipynb",
            "Osallistuja_2_assignsubmission_file/a.ipynb",
        ),
    ],
)
def test_a_namesake_in_a_later_download_replaces_nothing(course, first, second):
    course.enrol(*ROSTER)
    for files in [{first: A}, {second: B}]:
        assert course.take(files).problems == []
    course.take({first: A, second: B})
    assert sorted(course.submitted().values()) == [A, B]


def test_a_file_named_after_a_friend_is_not_the_friends(course):
    course.enrol(*ROSTER)
    course.take({"张三_4108_88001_hw.ipynb": A, "lisi_4109_88002_20240017.ipynb": B})
    assert course.submitted() == {"20240017": A, "lisi_4109": B}


def test_hidden_names_stay_apart_from_one_assignment_to_the_next(course):
    for chapter, numbers in [(LINES, "12"), (GATES, "34")]:
        name = "Osallistuja_{}_assignsubmission_file/a.ipynb"
        course.take({name.format(n): work(n, chapter) for n in numbers})
        assert sorted(course.submitted(chapter)) == [f"Osallistuja_{n}" for n in numbers]


@pytest.mark.parametrize(
    "name, cause",
    [
        ("okaforben_4102_link.html", "A link was handed in"),
        ("okaforben_LATE_4102_text.html", "Text was handed in"),
        ("Ben Okafor_5_assignsubmission_onlinetext/onlinetext.html", "Text was handed in"),
        ("Lab 1_ben_attempt_2027-03-01-10-00-00.txt", "not a notebook"),
    ],
)
def test_what_came_in_place_of_a_notebook_is_named(course, name, cause):
    course.enrol(*ROSTER)
    course.take({name: "", "ruizana_4101_88001_hw.ipynb": A, "index.html": ""})
    course.take({name: ""}, chapters=[GATES])
    assert cause in course.receipt("ben").problem and cause in course.receipt("ben", GATES).problem


@pytest.mark.parametrize("roster, student", [(ROSTER, "ana"), ([], "Ana_Ruiz_31001")])
def test_brightspaces_latest_attempt_counts_by_the_classs_clock(course, roster, student):
    course.enrol(*roster)
    report = course.take({brightspace(1): A, brightspace(2): B, "index.html": ""})
    assert (course.submitted(), report.problems) == ({student: B}, [])
    assert read_time(course.dir, student, LINES) == datetime(2027, 3, 2, 21, 26)
    follow_zone(course.dir, ZoneInfo("Asia/Shanghai"))
    assert read_time(course.dir, student, LINES) == datetime(2027, 3, 2, 13, 26)
    (course.folder(student) / "timestamp.txt").write_text("2027-01-01 00:00:00 UTC")
    follow_zone(course.dir, UTC)
    assert read_time(course.dir, student, LINES) == datetime(2027, 1, 1)


@pytest.mark.parametrize(
    "text, time",
    [
        ("Mar 1, 2027 1205 AM", "2027-03-01 00:05"),
        ("March 1, 2027 12_05 PM(1)", "2027-03-01 12:05"),
        ("01 Sept 2027 005", "2027-09-01 00:05"),
        ("1 de marzo de 2027 926 p. m.", "2027-03-01 21:26"),
        ("1 févr. 2027 21 h 06", "2027-02-01 21:06"),
        ("2027年3月1日 下午926", "2027-03-01 21:26"),
        ("1-3-2027 2126", None),
        ("Mar 41, 2027 926 PM", None),
    ],
)
def test_brightspaces_times(text, time):
    assert written_time(text) == (time and datetime.fromisoformat(time))
