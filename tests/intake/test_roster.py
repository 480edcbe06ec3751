"""`nncourse roster`."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from course_tools.cli import app
from course_tools.errors import CourseError
from course_tools.students.class_list import read_class_list
from course_tools.students.roster import Student, read_students
from tests.files_only_class import GATES, save, work

ANA = Student("20240017", "Ana", "Ruiz")
MAILED = replace(ANA, email="ana@example.org")
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 0 (5501)\n,,,,,Manual Posting\n"
    '    Points Possible,,,,,10\n"Ruiz, Ana",4101,20240017,aruiz,A,9\n"Student, Test",99,,9f3c,A,\n'
)


def run(course, text, *options):
    path = save(text if isinstance(text, bytes) else text.encode(), course.dir.parent / "list.csv")
    return CliRunner().invoke(app, ["roster", str(course.dir), str(path), *options])


@pytest.mark.parametrize(
    "text, student",
    [
        ("\ufeffID;First_Name;LAST_NAME\n20240017 ;Ana;Ruiz\n;;\n", ANA),
        ("id,name\n20240017.0,Ana Ruiz\n20240017,Ana  Ruiz\nTotal: 1\n", ANA),
        ('Name:,Class 2\nStudent No.,Full name\n"=""20240017""","Ruiz, Ana"\n', ANA),
        ("```\nid,name\n\u200b20240017,Ana Ruiz\0\n```\n", ANA),
        ("id\n20240017\n", Student("20240017")),
        (CANVAS, replace(ANA, lms_user_id="4101", other_ids=("aruiz",), section="A")),
        (
            'Student,ID,Section\n"Ruiz, Ana",4101,A\n',
            Student("4101", "Ana", "Ruiz", None, "4101", section="A"),
        ),
        (
            "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
            '"Ruiz, Ana",4101,20240017,,A,Team 3,7,\n',
            replace(ANA, lms_user_id="4101", groups=("Team 3",), section="A"),
        ),
        (
            '"First name",Surname,"ID number","Email address",Groups\n'
            'Ana,Ruiz,20240017,ana@example.org,"Team A, Tuesday"\n',
            replace(MAILED, groups=("Team A", "Tuesday")),
        ),
        (
            'Identifier,"Full name","Email address",Grade\nParticipant 5,Ana Ruiz,ana@example.org,',
            replace(MAILED, id="ana@example.org", other_ids=("moodle:5",)),
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name\n#20240017,#aruiz,Ruiz,Ana\n",
            replace(ANA, other_ids=("aruiz",)),
        ),
        (
            "选课名单\n序号,学号 Student ID,姓 名\n1,２０２４００１７,张　三\n",
            Student("20240017", None, "张三"),
        ),
        ("名,姓,学号,电子邮件地址\nAna,Ruiz,20240017,ana@example.org\n", MAILED),
    ],
)
def test_lists_as_people_have_them(tmp_path, text, student):
    listed = read_class_list(save(text.encode(), tmp_path / "list.csv"))
    assert list(listed.students.values()) == [student]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("id,name\ns1,Ana\nS1,Ben\n", "row 3: the id S1 is also in row 2"),
        ("id,name\n2.024E+11,Ana\n", "rounded the id"),
        ("id,name\ns1,Ana\n,Ben\n", "row 3: 'Ben' has no id"),
        ("id,name\ns1,Ruiz, Ana\n", "more cells"),
        ("id,email\ns1,Ana\n", "not an e-mail address"),
        ("id\n../x\n", "name of a folder"),
        ("id\nabout 20240017\n", "more than an id"),
        ("id,ID\n1,2\n", "two columns"),
        ("20240017,Ana\n", "no row names the columns"),
        ("name,group\nAna,1\n", "no column holds an id"),
        ("id,name\n", "no student"),
    ],
)
def test_a_doubtful_list_is_refused(tmp_path, text, cause):
    with pytest.raises(CourseError, match=cause):
        read_class_list(save(text.encode(), tmp_path / "list.csv"))


def test_it_says_what_changed_and_removes_nobody(course):
    course.enrol(Student("gone"), MAILED, Student("007", "Cy", "Young"))
    text = "id,name,email\n20240017,Ana Ruiz-Diaz,\nben,Ben Okafor,\n7,Cy Young,\n"
    output = run(course, text).output
    assert "Added ben: Ben, Okafor" in output and "kept: gone" in output
    assert "Changed 20240017: last_name Ruiz -> Ruiz-Diaz\n" in output
    assert [student.id for student in read_students(course.dir)] == [
        "007",
        "20240017",
        "ben",
        "gone",
    ]
    assert "0 added, 0 changed, 3 unchanged" in run(course, text).output


@pytest.mark.parametrize(
    "rows",
    [
        "1,Ana Ruiz\n2,Cy Young",
        "1,Ana Ruiz\n2,Ben Okafor\n3,Dee Young",
        "20240017,Ana Ruiz",
        "20240017,Dee Berg",
    ],
)
def test_a_list_that_gives_an_id_to_another_person_is_refused(course, rows):
    run(course, "id,name\n1,Ana Ruiz\n2,Ben Okafor\n3,Cy Young\n20240017,Wei Li\n")
    before = read_students(course.dir)
    assert "would rename" in run(course, f"id,name\n{rows}").output
    assert read_students(course.dir) == before
    assert "1 changed" in run(course, f"id,name\n{rows}", "--rename").output


@pytest.mark.parametrize(
    "row", ["20240017,Ana Diaz,", "20240017,安娜,", "20240017,Max Berg,ana@example.org"]
)
def test_a_student_may_change_name(course, row):
    course.enrol(MAILED)
    assert "1 changed" in run(course, f"id,name,email\n{row}").output


def test_an_error_changes_nothing(course):
    course.enrol(MAILED, Student("ben"))
    before = read_students(course.dir)
    assert "20240017 and ben" in run(course, "id,email\nnew,\nben,ana@example.org\n").output
    gbk = "学号,姓名\n20240018,李四\n".encode("gbk")
    refused = run(course, gbk)
    assert refused.exit_code == 1 and "--encoding gbk" in refused.output
    assert read_students(course.dir) == before
    assert "Added 20240018: 李四" in run(course, gbk, "--encoding", "gbk").output


@pytest.mark.parametrize(
    "name, student",
    [
        ("ruizana_4101_88001_a.ipynb", "ruizana_4101"),
        ("Ana Ruiz_5_assignsubmission_file_a.ipynb", "Ana_Ruiz"),
    ],
)
def test_a_list_that_comes_after_the_first_download_doubles_nobody(course, name, student):
    course.take({name: work()})
    run(course, CANVAS)
    assert [(s.id, s.listed) for s in read_students(course.dir)] == [(student, True)]
    course.take({"20240017.ipynb": work(chapter=GATES)})
    assert list(course.submitted(GATES)) == [student]


def test_moodles_worksheet_tells_namesakes_apart(course):
    run(course, "id,name,email\na,Wei Li,a@example.org\nb,Wei Li,b@example.org\n")
    rows = "Participant 5,Wei Li,b@example.org\nParticipant 6,Wei Li,a@example.org\n"
    run(course, "Identifier,Full name,Email address\n" + rows)
    course.take({f"Wei Li_{n}_assignsubmission_file/x.ipynb": work(n) for n in "56"})
    assert course.submitted() == {"b": work("5"), "a": work("6")}
