"""Canvas's and Moodle's own sheets, filled in and put through their import rules."""

from dataclasses import replace

import pytest

from course_tools.errors import CourseError
from tests.export import importers
from tests.files_only_class import GATES, LINES

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (7),Lab 1 (8),\
Gates (9),Final Score
,,,,,,Manual Posting,,
    Points Possible,,,,,5.00,100.00,6.00,(read only)
"Ruiz, Ana",4101,,,A,4.50,,EX,90.00
"张, 三",4102,,,A,EX,12.00,N/A,0.00
"Okafor, Ben",4103,,,A,1.00,,,20.00
"Li, Wei",4104,,,A,,,4.00,
"Li, Wei",4105,,,A,,,,
"Student, Test",4999,,,A,,,,
"""
POINTS = {"7": 5, "8": 100, "9": 6}
ENGLISH = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments"
)
GERMAN = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Zuletzt geändert,Kommentar"
CHINESE = "标识符,全名,电子邮件,状态,成绩,最高成绩,可以更改,最后修改（提交）,最后修改（成绩）,评语"
GRADEBOOK = """First name,Last name,ID number,Email address,Assignment: Lab 1 (Real),\
Assignment: Lab 1 (Percentage),Quiz: Lines (Real),Last downloaded from this course
Ana,Ruiz,,ana@example.edu,-,-,7.00,1803859200
Ben,Okafor,,ben@example.edu,-,-,-,1803859200
Wei,Li,,wei@example.edu,-,-,-,1803859200
Ana,Ruiz,,another@example.edu,-,-,-,1803859200
"""


def worksheet(header=ENGLISH, prefix="Participant ", most="20.00", blind=False):
    people = ["Ana Ruiz,ana@example.edu", "三 张,zhang@example.edu", "Ben Okafor,ben@example.edu"]
    rows = [
        f'{prefix}{71 + n},{"," if blind else person},Done,,{most},Yes,-,-,"Well\ndone "'
        for n, person in enumerate(people)
    ]
    return "\n".join([header, *rows, ""])


def test_canvas_gets_scaled_marks_and_nothing_else_changes(six):
    path = six.export(CANVAS, LINES, replace=True)
    marks = importers.canvas_marks(path, POINTS)
    assert [each["8"] for each in marks.values()] == ["83.33", "0", "EX", "", "", ""]
    expected = CANVAS.replace("4.50,,", "4.50,83.33,").replace("12.00", "0")
    assert path.read_bytes().decode() == expected.replace("1.00,,", "1.00,EX,")
    for said in [
        "Changed: 00018 (12.00 to 0).",
        "No mark, held: 00020.",
        "01_lines: 00020\n    Ungradable.\n    To settle it: Repair it.",
        "Only in the sheet: row 9 (Student, Test 4999).",
        "Only in the class: 00022.",
    ]:
        assert said in six.said


def test_every_chapter_with_a_column_and_what_canvas_already_holds(six):
    marks = importers.canvas_marks(six.export(CANVAS), POINTS)
    assert [each["9"] for each in marks.values()] == ["EX", "N/A", "EX", "4.00", "", ""]
    assert marks["4101"]["8"] == "83.33"
    assert "00017 (EX, ours 3)" in six.said and "00020 (the sheet has 4.00)" in six.said


def test_unmarked_work_stays_empty_even_when_missing_work_gets_zero(six):
    path = six.export(CANVAS + '"Berg, Zoë",4106,,,A,,,,\n', LINES, zero_missing=True)
    marks = importers.canvas_marks(path, POINTS)
    assert [marks[user]["8"] for user in ("4104", "4105", "4106")] == ["", "0", ""]


def test_canvas_with_semicolons_and_decimal_commas(six):
    sheet = "Student;ID;Section;Lab 1 (8)\n    Points Possible;;;12,50\nRuiz, Ana;4101;A;\n"
    path = six.export(sheet)
    assert importers.canvas_marks(path, {"8": 12.5}) == {"4101": {"8": "10.42"}}
    assert "A;10,42" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "header, prefix, most",
    [
        (ENGLISH, "Participant ", "20.00"),
        (GERMAN, "Teilnehmer/in", '"20,00"'),
        (CHINESE, "参与者", "20.00"),
    ],
)
def test_a_moodle_worksheet_in_any_language(six, header, prefix, most):
    path = six.export(worksheet(header, prefix, most), LINES)
    words = [header.split(",")[column] for column in (0, 4, 8)]
    assert importers.worksheet_marks(path, words, prefix, 20) == {"71": 16.67, "72": 0}
    assert [row[-1] for row in importers.rows_of(path)[1:]] == ["Well\ndone "] * 3
    assert "tick Excluded" in six.said


def test_a_worksheet_is_known_by_its_participant_numbers(six):
    six.came_as("00017", "moodle", "Participant_71_assignsubmission_file", "71", GATES)
    six.came_as("00017", "moodle", "Participant_31_assignsubmission_file", "31", LINES)
    assert importers.rows_of(six.export(worksheet(blind=True)))[1][4] == "10"
    with pytest.raises(CourseError, match=f"worksheet of {GATES}, not of {LINES}"):
        six.export(worksheet(), LINES)


def test_a_worksheet_that_could_be_either_chapters(six):
    with pytest.raises(CourseError, match="takes one chapter"):
        six.export(worksheet())
    assert importers.rows_of(six.export(worksheet(), name="Grades-NN-Gates-5.csv"))[1][4] == "10"


def test_extra_credit_is_not_skipped_by_moodle(six):
    six.outcomes[0] = replace(six.outcomes[0], score=7)
    assert importers.rows_of(six.export(worksheet(), LINES))[1][4] == "20"
    assert "Cut to the maximum" in six.said


def test_moodles_gradebook_gets_only_numbers(six):
    users = [f"{name}@example.edu" for name in ("ana", "ben", "wei", "another")]
    path = six.export(GRADEBOOK, LINES, out_of=30)
    marks = importers.gradebook_marks(path, "Email address", "Assignment: Lab 1 (Real)", users)
    assert list(marks.values()) == [25, None, None, None]
    assert path.read_text(encoding="utf-8") == GRADEBOOK.replace("-,-,7.00", "25,-,7.00")


def test_a_column_and_its_maximum_are_asked_for_once(six):
    sheet = GRADEBOOK.replace("Lab 1 (Real)", "Week one (Real)")
    with pytest.raises(CourseError, match="Which column .* E 'Assignment: Week one"):
        six.export(sheet, LINES)
    with pytest.raises(CourseError, match="What is column E .* out of"):
        six.export(sheet, LINES, columns=["E"])
    six.export(sheet, LINES, columns=["E"], out_of=30)
    fresh = sheet.replace("ID number,", "ID number,Department,").replace(",,", ",,,")
    assert importers.rows_of(six.export(fresh, name="later.csv"))[1][5] == "25"


def test_the_quizs_marks_stay(six):
    path = six.export(CANVAS.replace("Quiz 1 (7)", "Ch1_Quiz (7)"), LINES)
    assert importers.canvas_marks(path, POINTS)["4101"] == {"7": "4.50", "8": "83.33", "9": "EX"}


def test_two_exports_from_one_download_are_both_in_the_file(six):
    sheet = "Student,ID,Section,Lab 1,Lab 2,All\nPoints Possible,,,6,6,100\nRuiz,4101,A,,,\n"
    six.export(sheet, LINES)
    six.export(sheet, GATES)
    six.outcomes[0] = replace(six.outcomes[0], score=6)
    assert importers.rows_of(six.export(sheet, "term", columns=["All"]))[2][3:] == ["6", "3", "75"]
    assert f"It counts: {LINES}, {GATES}." in six.said
    assert importers.rows_of(six.export(sheet + "\n", GATES))[2][3:] == ["", "3", ""]


def test_only_our_own_mark_is_replaced(six):
    def cell(on_platform, score, **options):
        six.outcomes[0] = replace(six.outcomes[0], score=score)
        sheet = f"Student,ID,Section,Lab 1\nPoints Possible,,,6\nR,4101,{next(days)},{on_platform}"
        return importers.rows_of(six.export(sheet, LINES, **options))[2][3]

    days = iter("ABCDEFGH")
    assert cell("", 4) == "4"
    assert cell("5.50", 4) == "5.50" and "00017 (5.50, ours 4)" in six.said
    assert cell("5.50", 3) == "5.50"
    assert cell("4.00", 3) == "3"
    assert cell("4.00", 3) == "4.00"  # It was put back by hand, or ours was never uploaded.
    assert cell("4.00", 3, replace=True) == "3"


def test_an_excusal_that_is_withdrawn_gives_way_to_the_mark(six):
    six.export(CANVAS, LINES)
    six.outcomes[2] = replace(six.outcomes[2], status="graded", score=3)
    path = six.export(CANVAS.replace("1.00,,", "1.00,EX,"), LINES)
    assert importers.canvas_marks(path, POINTS)["4103"]["8"] == "50"


@pytest.mark.parametrize("header, no", [(ENGLISH, "No"), (GERMAN, "Nein"), (CHINESE, "否")])
def test_a_row_that_moodle_would_skip_is_not_called_sent(six, header, no):
    path = six.export(worksheet(header).replace("Yes", no, 1), LINES)
    assert [row[4] for row in importers.rows_of(path)[1:3]] == ["", "0"]
    assert "locked the cell: 00017" in six.said and "1 mark(s) out of" in six.said


def test_the_worksheet_goes_up_before_the_feedback_and_with_its_box_ticked(six):
    six.export(worksheet(), LINES)
    *_, sheet, feedback = six.said.splitlines()
    assert sheet.startswith("  1. sheet.csv") and "Tick “Allow updating records" in sheet
    assert feedback.startswith(f"  2. {LINES}-feedback-moodle.zip")


@pytest.mark.parametrize(
    "sheet, options, message",
    [
        (GRADEBOOK, {"columns": ["F"]}, "display type Real"),
        (GRADEBOOK.replace("Assignment: Lab", "Aufgabe: Blatt"), {}, "--column"),
        (CANVAS, {"columns": ["Final Score"]}, "imports no marks"),
        (CANVAS, {"columns": ["Lab1 (80)"]}, r"Did you mean 'Lab 1 \(8\)'"),
        (CANVAS, {"out_of": 10}, "gives 100 as the maximum"),
        (CANVAS.replace("Quiz 1", "Homework 1"), {}, r"F 'Homework 1 \(7\)', G 'Lab 1 \(8\)'"),
        (worksheet(ENGLISH.replace("Maximum Grade", "Scale")), {}, "grades on a scale"),
        ("id,Lab 1 (/6)\n999,\n", {}, "--id-column"),
        ("", {}, "holds no table"),
    ],
)
def test_what_cannot_be_settled_is_asked_and_nothing_is_written(six, sheet, options, message):
    with pytest.raises(CourseError, match=message):
        six.export(sheet, LINES, **options)
    assert not (six.root / "export").exists()
