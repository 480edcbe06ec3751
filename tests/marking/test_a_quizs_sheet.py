"""From marks.csv to marks, feedback and the report."""

import shutil

import openpyxl
import pytest

from course_tools.marking.typed import number_in
from tests.command_line import nncourse


def test_the_sheet_has_a_row_for_each_student_by_section(room):
    lines = (room.folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[0] == "student_id,name,paper,q1_answer,q2_answer,q3_points,section,ta"
    assert lines[1:] == [
        "001,Ana Ruiz,,,,,Mon,Li",
        "002,Bo Chen,,,,,Mon,Li",
        "003,张三,,,,,<Fri>,Wu",
    ]


def test_a_wrong_number_is_told_its_mistake(room):
    wrong_letter = "A" if room.key[2, 2] != "A" else "B"
    room.take(
        room.right(1),
        room.right(2, q1=room.key[2, 1].lstrip("-"), q2=wrong_letter.lower(), q3=1.5),
        room.right(3, q1="-", q3="-"),
    )
    assert room.column() == ["7", "1.5", "2"]
    assert "The sign is lost." in room.page("002") and "sign is lost" not in room.page("001")
    assert any(each in room.page("002") for each in ("Too low", "Too high", "Nothing is added"))
    report = (room.root / "report.html").read_text(encoding="utf-8")
    assert "The sign is lost." in report and "002 Bo Chen" in report and "<Fri>" not in report


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("−3.5", -3.5),
        ("-3,5", -3.5),
        ("'-7/2", -3.5),
        ("－３．５０", -3.5),
        (".5", 0.5),
        ("0,125", 0.125),
    ]
    + [
        (cell, None) for cell in ("1,250", "2-Jan", "1/0", "nan", "inf", "1e3", "3 or 4", "25%", "")
    ],
)
def test_a_number_is_read_only_if_it_can_be_read_one_way(cell, value):
    assert number_in(cell) == value


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"q1": ""}, "q1_answer is blank"),
        ({"q1": "<i>"}, "not plainly one number"),
        ({"q2": "AB"}, "none of the letters"),
        ({"q3": ""}, "q3_points is blank"),
        ({"q3": 4}, "not between 0 and 3"),
        ({"q3": -1}, "not between 0 and 3"),
        ({"paper": ""}, "paper is blank"),
        ({"paper": 9}, "from 1 to 3"),
        ({"paper": "-"}, "but the row has answers"),
        ({"q1": 46085}, "not plainly one number"),
    ],
)
def test_a_doubtful_cell_is_held_and_never_0(room, change, reason):
    room.take(room.right(1), room.right(2), room.right(3))
    said = room.take(room.right(1), room.right(2, **change), room.right(3))
    assert reason in said and "002 Bo Chen: 7 -> held" in said
    assert room.column() == ["7", "", "7"] and not list(
        (room.root / "feedback/002").rglob("*.html")
    )
    assert "<i>" not in (room.root / "report.html").read_text(encoding="utf-8")


def test_a_paper_that_is_claimed_twice_holds_both(room):
    rows = room.right(1), room.right(1).replace("001", "002", 1), room.right(3)
    assert "Paper 1 stands beside several students: 001, 002" in room.take(*rows)
    assert room.column() == ["", "", "7"]
    room.take(*rows, options=["--shared-papers"])
    assert "Nothing has changed" in room.take(*rows) and room.column() == ["7", "7", "7"]


def test_an_absent_student_is_held_until_it_is_said(room):
    assert "no mark for them" in room.take(room.right(1), "002,,,,,", "009,,3,1,A,1")
    assert room.column() == ["7", "", ""]
    room.file("policy.toml", "students.003.week-3.excused = true")
    assert "are held" not in room.take(room.right(1), "002,,-,,,")
    assert room.column() == ["7", "0", ""]


def test_two_rows_of_one_student_are_held(room):
    assert "two different rows" in room.take(room.right(1), room.right(1, q3=0))


def test_markers_fill_their_own_copies(room):
    room.take(room.right(1), room.right(2), "003,,,,,", file="li.csv")
    said = room.take("001,,,,,", "002,,,,,", room.right(3), file="wu.csv")
    assert room.column() == ["7", "7", "7"] and "or as it was: 001, 002" in said
    said = room.take(room.right(1, q3=2), "002,,,,,", file="li.csv")
    assert "001 Ana Ruiz: 7 -> 6 (q3_points 3 -> 2)" in said and "Bo Chen: 7 -> no mark" in said
    assert room.column() == ["6", "", "7"]


def test_a_make_up_outlasts_the_main_sheet(room):
    main = room.right(1), "002,,-,,,", room.right(3, q3=0)
    room.take(*main)
    room.file("policy.toml", "students.002.week-3.due = 2999-01-01")
    room.take(room.right(3), file="fix.csv")
    assert room.column() == ["7", "", "7"]
    room.take(room.right(2), "001,,-,,,", file="make-up.csv")
    room.take(*main)
    assert room.column() == ["7", "7", "7"]


def test_part_marks_under_another_heading_are_not_passed_over(room):
    header = "student_id,name,paper,q1_answer,q2_answer,q3_points,Q1 marks"
    assert "'Q1 marks'" in room.take(room.right(1) + ",1", header=header, code=1)


def test_an_id_that_excel_rounded_leaves_the_name(room):
    room.take(room.right(1), room.right(2).replace("002,", "2.024E+17,Bo Chen", 1))
    assert room.column() == ["7", "7", ""]


def test_a_copy_of_a_replaced_quizs_sheet_is_known_by_its_answers(room):
    shutil.copytree(room.folder, room.folder.with_name("week-3.old1"))
    key = room.folder / "key.csv"
    key.write_bytes(key.read_bytes().replace(b",1,-", b",1,-10"))
    assert "key of week-3.old1" in room.take(*map(room.right, (1, 2, 3)), code=1)


def test_points_beside_an_answer_give_partial_credit(room):
    header = "student_id,name,paper,q1_answer,q2_answer,q3_points,q1_points"
    room.take(room.right(1, q1=99) + ",1", room.right(2) + ",", header=header)
    assert room.column() == ["6", "7", ""]


def test_a_corrected_key_marks_afresh(room):
    room.take(room.right(1, q1=99))
    key = room.folder / "key.csv"
    key.write_bytes(key.read_bytes().replace(f"1,1,{room.key[1, 1]},".encode(), b"1,1,99,"))
    assert "key.csv has changed" in nncourse("grade", room.root) and room.column()[0] == ""
    nncourse("export", room.root, room.file("list.csv", "id,week-3 /7\n001,\n"))
    assert not list((room.root / "export").glob("*.zip"))
    key.write_bytes(key.read_text(encoding="utf-8-sig").replace("see", "见").encode("gbk"))
    assert "5 -> 7" in room.take(room.right(1, q1=99))
    assert "It is <" not in room.page("001").partition("Question 2")[0]


def test_a_workbook_that_lost_the_ids_zeros(room):
    book = openpyxl.Workbook()
    book.active.append(["student_id", "name", "paper", "q1_answer", "q2_answer", "q3_points"])
    book.active.append([2, "Bo Chen", 2, float(room.key[2, 1]), room.key[2, 2], 2.5])
    book.save(room.root / "marks.xlsx")
    nncourse("marks", room.root, "week-3", room.root / "marks.xlsx")
    assert room.column() == ["", "6.5", ""]


def test_another_quizs_sheet_is_refused(room):
    assert "another quiz's" in room.take(
        "001,,1,2", header="student_id,name,paper,q1_points", code=1
    )
    nncourse("quiz", room.root, "week-5", "90")
    sheet = room.folder / "marks.csv"
    assert "is of the quiz week-3" in nncourse("marks", room.root, "week-5", sheet, code=1)
    assert "has 'week-3' already" in nncourse("marks", room.root, "Week 3", sheet, code=1)


def test_a_quiz_with_marks_is_not_replaced(room):
    room.take(room.right(1))
    assert "has marks" in nncourse("quiz", room.root, "week-3", "90", "--replace", code=1)
    nncourse("marks", room.root, "week-3", "--forget")
    assert not list((room.root / "feedback").rglob("*.html")) and not room.rows()
