"""Any sheet that `roster` takes works in `export`, and means the same students."""

from dataclasses import replace

import pytest

from course_tools.students.class_list import read_class_list
from course_tools.students.merge import merge
from course_tools.students.roster import Student, add_students, read_students
from tests.export.test_platform_sheets import GERMAN, worksheet
from tests.files_only_class import LINES

SHEETS = [
    'Name:,Class 2,Term:,Spring\nStudent No.,Full name,Lab 1\n"=""00017""","Ruiz, Ana",\n',
    "```\nid,name,Lab 1\n\u200b00017,Ana Ruiz,\n```\n",
    "选课名单\n序号,学号 Student ID,姓 名,作业1\n18,０００１７,Ana Ruiz,\n",
    "Email,Lab 1\nmailto:ANA@example.edu,\n",
    "sep=;\nSurname;Room;First name;ID number;Lab 1\nRuiz;19;Ana;17.0;\n",
    "OrgDefinedId,Username,Lab 1 Points Grade <Numeric MaxPoints:60>\n#00017,#aruiz,\n",
    "Student ID\tLab 1 [Total Pts: 60 Score] |9001\n00017\tNeeds Grading\n",
    '学生,ID,SIS 用户 ID,班别,Lab 1 (5)\n    可能的分数,,,,60\n"Ruiz, Ana",4101,,A,\n',
    "LastName,FirstName,ID,SIS Login ID,Lab 1\n,,,,Muted\nPoints,,,,60\nRuiz,Ana,4101,ar,\n",
    worksheet(
        GERMAN.replace("Name,E-Mail", "Vollständiger Name,E-Mail-Adresse"),
        "Teilnehmer/in8800",
        "60",
    ),
]


@pytest.mark.parametrize("sheet", SHEETS)
def test_the_same_student_is_found(six, sheet):
    filled = six.export(sheet, LINES, out_of=60).read_text(encoding="utf-8")
    assert filled.count("50") == sheet.count("50") + 1 and "by name alone" not in six.said
    assert not merge(read_students(six.root), read_class_list(six.root / "sheet.csv")).added


def test_a_name_does_not_outrank_an_id(six):
    sheet = "学号,姓名,作业1\n20250001,Ana Ruiz,\n00018,张三,\n00019,Dee Berg,\n"
    assert six.export(sheet, out_of=6).read_text(encoding="utf-8") == sheet.replace("三,", "三,0")
    assert "row 4 (00019 Dee Berg) has the id of Ben Okafor" in six.said


def test_a_renumbered_list_gives_nobody_anothers_mark(six):
    add_students(
        six.root, [Student("1", "Ida", "Li"), Student("2", "Jo", "Li"), Student("3", "Kit", "Li")]
    )
    six.outcomes += [replace(six.outcomes[0], student_id=id, score=int(id)) for id in "123"]
    sheet = "id,name,Lab 1\n1,Ida Li,\n2,Kit Li,\n3,Max Li,\n"
    assert six.export(sheet, LINES, out_of=6).read_text() == sheet.replace("Ida Li,", "Ida Li,1")
