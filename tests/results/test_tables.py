"""The spreadsheets and the class report."""

import csv
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import course_lib
from course_lib.checks import Verdict
from course_lib.checks.explaining import judge
from course_tools.errors import CourseError
from course_tools.marks.outcomes import ExerciseOutcome, Hold, Outcome
from course_tools.results import write_results
from course_tools.results.report import summarise
from course_tools.spreadsheet import write_csv
from course_tools.students.roster import Student, add_students
from tests.files_only_class import GATES, LINES, make_class


def graded(student, *causes, chapter=LINES):
    """One point for each exercise whose cause is None."""
    exercises = tuple(
        ExerciseOutcome(
            f"e{n}", f"e{n}_test", float(not cause), 1, Verdict(f"e{n}", not cause, "", cause)
        )
        for n, cause in enumerate(causes)
    )
    return Outcome(student, chapter, "graded", causes.count(None), len(causes), exercises=exercises)


OUTCOMES = [
    replace(graded("a", None, None), first_name="三", last_name="张"),
    graded("b", None, "sign"),
    graded("c", "<b>axis</b>", "sign"),
    replace(graded("d", "tampering", "tampering"), status="flagged"),
    Outcome("e", LINES, "missing", None, 2),
    replace(graded("a", None, chapter=GATES), first_name="三", last_name="张"),
    Outcome("b", GATES, "ungradable", None, 1, holds=(Hold("<i>cut</i> short", "Repair it."),)),
    Outcome("c", GATES, "missing", None, 1),
]


def counted(exercise):
    return [(mistake.description, len(mistake.students)) for mistake in exercise.mistakes]


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = make_class(tmp_path_factory.mktemp("class"))
    add_students(folder, [Student("a", lms_user_id="77")])
    write_results(folder, OUTCOMES)
    return folder


def test_grades_keep_zero_apart_from_no_score(results):
    table = rows(results / "grades.csv")
    assert [(row["student_id"], row["score"], row["status"]) for row in table[2:]] == [
        ("b", "1", "graded"),
        ("b", "", "ungradable"),
        ("c", "0", "graded"),
        ("c", "", "missing"),
        ("d", "0", "flagged"),
        ("e", "", "missing"),
    ]
    assert table[0]["last_name"] == "张"
    assert (results / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_one_row_per_student(results):
    table = rows(results / "grades_by_student.csv")
    assert [[row[key] for key in (LINES, GATES, "total", "note")] for row in table] == [
        ["2", "1", "3", ""],
        ["1", "", "", f"{GATES} ungradable"],
        ["0", "", "0", f"{GATES} missing"],
        ["0", "", "0", f"{LINES} flagged"],
        ["", "", "", f"{LINES} missing"],
    ]
    assert table[0]["lms_user_id"] == "77"


@pytest.mark.parametrize(
    "value, cell",
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t\r=1", "'=1"),
        ("＝1", "'＝1"),
        ("a;=1", "a;'=1"),
        ("a\n=1", "a =1"),
        ('O"Neil, a-b', 'O"Neil, a-b'),
        (0.1 + 0.2, "0.3"),
        (-1.0, "-1"),
    ],
)
def test_no_text_is_a_formula(tmp_path, value, cell):
    write_csv(tmp_path / "x.csv", ["x"], [[value]])
    assert rows(tmp_path / "x.csv") == [{"x": cell}]


def test_a_file_that_excel_has_locked(tmp_path, monkeypatch):
    def locked(self, target):
        raise PermissionError

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(CourseError, match="open in Excel"):
        write_csv(tmp_path / "x.csv", ["x"], [])


def test_only_graded_submissions_enter_the_statistics():
    summary = summarise(OUTCOMES[:5])
    assert summary.histogram == [1, 0, 0, 0, 0, 1, 0, 0, 0, 1]
    assert [(e.passed, e.marked, counted(e)) for e in summary.exercises] == [
        (2, 3, [("<b>axis</b>", 1)]),
        (1, 3, [("sign", 2)]),
    ]


def test_an_empty_answer_is_not_a_mistake_to_teach_again():
    def stub(x):
        raise NotImplementedError()

    def stub_test(case):
        case(1.0, gives=1.0)

    verdicts = [judge(stub_test, stub), Verdict("e0", False, "", "sign", kind="wrong")]
    exercises = tuple(ExerciseOutcome("e0", "e0_test", 0, 1, verdict) for verdict in verdicts)
    (exercise,) = summarise([replace(graded("a"), exercises=exercises)]).exercises
    assert (exercise.unattempted, counted(exercise)) == (1, [("sign", 1)])


@pytest.mark.parametrize(
    "passed, of, percent", [(4, 6, 67), (1, 8, 13), (299, 300, 99), (1, 300, 1), (0, 3, 0)]
)
def test_a_share_is_rounded_but_never_to_all_or_none(passed, of, percent):
    outcomes = [graded(str(n), None if n < passed else "sign") for n in range(of)]
    assert summarise(outcomes).exercises[0].percent == percent


def test_a_result_is_the_same_in_either_language_and_every_wrong_answer_is_counted():
    def e0_test(case):
        case([1.0, 2.0], gives=[5.0, 9.0])

    def wrong(numbers, lang="en", **more):
        course_lib.use_language(lang)
        try:
            verdict = replace(judge(e0_test, lambda x: 0 * x + numbers), **more)
        finally:
            course_lib.use_language("en")
        return replace(graded("a"), exercises=(ExerciseOutcome("e0", "e0_test", 0, 1, verdict),))

    outcomes = [
        wrong([0.33333333, 0]),
        wrong([0.33333334, -0.0], "zh", cause="Look at this line."),
        wrong([0.4, 0]),
        wrong([0.33333333, 0], cause="A third.", is_diagnosed=True),
        wrong([0, 0.7], hidden=True, returned=""),
    ]
    assert [count for _, count in counted(summarise(outcomes).exercises[0])] == [2, 1, 1, 1]


def test_the_report_leads_with_the_commonest_mistake(results):
    soup = BeautifulSoup((results / "report.html").read_bytes(), "html.parser")
    first = soup.find("h2", string="What to teach again").find_next("table")("tr")[1]
    assert list(first.stripped_strings)[:4] == ["2 of 3", "e1", LINES, "sign"]
    assert "<b>axis</b>" in soup.text and "<i>cut</i> short" in soup.text


def test_a_class_with_nothing_handed_in(tmp_path):
    grades, by_student, report = write_results(make_class(tmp_path), [])
    assert rows(grades) == rows(by_student) == []
    assert "Students: 0" in report.read_text(encoding="utf-8")
