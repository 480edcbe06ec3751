"""Reading `policy.toml`."""

import re
from datetime import datetime

import pytest

from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.policy import Policy, read_policy, write_template
from course_tools.students.roster import Student, add_students
from tests.files_only_class import GATES, LINES, make_class, save


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = make_class(tmp_path_factory.mktemp("class"))
    add_students(folder, map(Student, ["20240017", "20240018", "20240019", "ana.ruiz"]))
    return Classroom.open(folder)


def read(room, text, encoding="utf-8"):
    save(text.encode(encoding), room.root / "policy.toml")
    return read_policy(room)


def test_the_template_says_nothing_until_it_is_uncommented(room, tmp_path):
    write_template(tmp_path)
    text = (tmp_path / "policy.toml").read_text(encoding="utf-8")
    assert read(room, text) == Policy()

    text = text.replace("01_linear_regression", LINES).replace("00_start_here", GATES)
    policy = read(room, re.sub("(?m)^# ", "", text))
    assert (
        policy.parts["homework"].drop_lowest,
        policy.late.percent_per_day,
        policy.late.grace_minutes,
    ) == (
        1,
        10,
        15,
    )
    assert policy.of_student("20240018", LINES).excused and not list(policy.warnings)

    save(b"drop_lowest = 2", tmp_path / "policy.toml")
    write_template(tmp_path)
    assert (tmp_path / "policy.toml").read_bytes() == b"drop_lowest = 2"


@pytest.mark.parametrize(
    "zone, written, utc",
    [
        ("Asia/Shanghai", "2027-03-01T23:59:00", "2027-03-01 15:59"),
        ("Asia/Shanghai", "2027-03-01 23:59:00", "2027-03-01 15:59"),
        ("Asia/Shanghai", '"2027-03-01 23:59"', "2027-03-01 15:59"),
        ("Asia/Shanghai", "2027-03-01", "2027-03-01 15:59:59"),
        ("Asia/Shanghai", '"2027-03-01"', "2027-03-01 15:59:59"),
        ("Asia/Shanghai", "2027-03-01T23:59:00Z", "2027-03-01 23:59"),
        ("America/New_York", "2027-03-13T12:00:00", "2027-03-13 17:00"),
        ("America/New_York", "2027-03-15T12:00:00", "2027-03-15 16:00"),
    ],
)
def test_a_time_is_in_the_class_zone(room, zone, written, utc):
    policy = read(
        room, f'timezone = "{zone}"\r\n[chapters.{LINES}]\r\ndue = {written}', "utf-8-sig"
    )
    assert policy.of_chapter(LINES).due == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    "text, line, advice",
    [
        ("\ndrop_lowets = 1\n\n[late]", 2, "Did you mean 'drop_lowest'"),
        ("[late]\ngrace_minutes = 1\npercent_a_day = 1", 3, "Did you mean 'percent_per_day'"),
        ("[late]\ndrop_lowest = 1", 2, "belongs above the first heading"),
        ("[chapter.01_lines]", 1, "Did you mean 'chapters'"),
        ("[chapters.01_lines]\n[chapters.02_gate]\nweight = 1", 2, "Did you mean '02_gates'"),
        ("[chapters.2]", 1, "Did you mean '02_gates'"),
        ("[students.2024017.01_lines]", 1, "Did you mean '20240017'"),
        ("[students.20240017.lines]", 1, "Did you mean '01_lines'"),
        ("[students.20240017]\nexcused = true", 2, "belongs under [students.ID.CHAPTER]"),
        ("[students.ana.ruiz.01_lines]", 1, '[students."ana.ruiz".CHAPTER]'),
        ('[students.20240017.01_lines]\nexcused = "no"', 2, "true or false"),
        ('timezone = "Shanghai"', 1, 'nearest name is "Asia/Shanghai"'),
        ("drop_lowest = 1.5", 1, "a whole number"),
        ("late = 10", 1, "must be a heading"),
        ('[late]\npercent_per_day = "10%"', 2, "a number"),
        ("[late]\npercent_per_day = 110", 2, "from 0 to 100"),
        ("[chapters.01_lines]\nweight = -1", 2, "0 or more"),
        ("[chapters.01_lines]\nweight = nan", 2, "0 or more"),
        ("[chapters.01_lines]\nweight = [\n1,\n]", 4, "0 or more"),
        ('[chapters.01_lines]\ndue = "01/03/2027"', 2, "such as 2027-03-01T23:59:00"),
        ("[chapters.01_lines]\ndue = 23:59:00", 2, "such as 2027-03-01T23:59:00"),
        ("[chapters.01_lines]\ndue = 1 March\n", 2, "2027-03-01T23:59:00"),
        ("timezone = “UTC”", 1, 'straight "quotes"'),
    ],
)
def test_a_slip_is_named_with_its_place(room, text, line, advice):
    with pytest.raises(CourseError) as error:
        read(room, text)
    assert f"policy.toml, line {line} " in str(error.value) and advice in str(error.value)


def test_deep_nesting_gets_a_plain_message(room):
    with pytest.raises(CourseError, match="nested too deeply"):
        read(room, "drop_lowest = " + "[" * 5000)


def test_another_encoding_is_named(room):
    with pytest.raises(CourseError, match="not saved as UTF-8"):
        read(room, "# 规则", "gbk")


def test_what_may_not_be_meant_is_pointed_out(room):
    no_zone, tenth = read(
        room, f"late.percent_per_day = 0.1\nchapters.{LINES}.due = 2027-03-08"
    ).warnings
    assert "read as UTC" in no_zone and "write 10" in tenth
    assert not read(room, f"chapters.{LINES}.due = 2027-03-08T17:00:00+08:00").lacks_zone
