"""A column of any sheet, the policy's parts, and where the final mark goes."""

import re
import zipfile

import pytest

from tests.command_line import nncourse
from tests.gradable_class import CHAPTER, WRONG

PARTS = f"""
[parts.homework]
share = 20
items = ["{CHAPTER}"]

[parts.quizzes]
share = 30
items = ["week-3", "week-5"]
drop_lowest = 1

[parts.exam]
share = 50
items = ["final"]
"""


def take_column(room, name, *points, options=("--column", "Score", "--out-of", 10), code=0):
    rows = "".join(f"00{n},{each}\n" for n, each in enumerate(points, start=1))
    sheet = room.file(f"{name}.csv", f"学号,Score\n{rows}")
    return nncourse("marks", room.root, name, sheet, *options, code=code)


def test_a_column_is_asked_for_once(room):
    assert "--column" in take_column(room, "lab", 1, 2, 3, options=(), code=1)
    assert "--out-of" in take_column(room, "lab", 1, 2, 3, options=("--column", "B"), code=1)
    take_column(room, "lab", 1, 2, 3)
    said = take_column(room, "lab", 9.5, "-", 11, options=())
    assert "001 Ana Ruiz: 1 -> 9.5" in said and "Not in the term mark: lab" in said
    assert room.column("lab") == ["9.5", "", ""]


def test_a_second_sheet_cannot_wipe_the_first(room):
    take_column(room, "lab", 1, 2, 3)
    sheet = room.file("resit.csv", "id,Resit（满分100）\n002,80")
    assert "2 of them" in nncourse("marks", room.root, "lab", sheet, "--column", "Resit", code=1)
    assert room.column("lab") == ["1", "2", "3"]


@pytest.fixture
def term(room):
    room.file("policy.toml", PARTS)
    room.submit("001")
    room.submit("002", room.work(half=WRONG["half"]))
    nncourse("grade", room.root, "90", "--all-in")
    room.take(room.right(1), room.right(2, q3=0), room.right(3, q1="-", q2="-", q3=0))
    return room


def test_a_mark_so_far_leaves_out_what_is_to_come(term):
    second = (20 * 3 / 7 + 30 * 4 / 7) / 50
    assert term.column("term_percent") == ["100", f"{100 * second:.2f}", "0"]
    assert set(term.column("term_note")) == {"A mark so far. Still to come: week-5, final."}
    assert "Your mark so far" in term.page("002", "term")


def test_the_final_mark_with_a_drop_and_an_excusal(term):
    term.file("policy.toml", PARTS + "[students.003.week-5]\nexcused = true")
    take_column(term, "week-5", 5, 8)
    take_column(term, "final", 9, 7, 6)
    assert term.column("term_percent") == ["95", f"{20 * 3 / 7 + 24 + 35:.2f}", "30"]
    assert term.column("part_quizzes") == ["100", "80", "0"]
    assert term.column("term_dropped") == ["week-5", "week-3", ""]
    assert term.column("term_note") == ["", "", ""] and term.column("section")[0] == "Mon"
    text = re.sub("<.*?>", "", term.page("002", "term"))
    assert "Your final mark" in text and "(20 × 42.86 + 30 × 80 + 50 × 70) ÷ 100 = 67.57%" in text

    sheet = term.file("list.csv", "id,Final /20,Course /100\n001,,\n002,,\n003,,\n")
    nncourse("export", term.root, sheet, "term", "--column", "C")
    nncourse("export", term.root, sheet)
    filled = (term.root / "export/list.csv").read_text(encoding="utf-8-sig").splitlines()
    assert filled[1:] == ["001,18,95", "002,14,67.57", "003,12,30"]
    assert len(zipfile.ZipFile(term.root / "export/term-feedback.zip").namelist()) == 3


def test_a_held_mark_holds_the_final_one(term):
    take_column(term, "final", 9, "", 6)
    assert term.column("term_percent")[1] == "" and "not final" in term.page("002", "term")
    sheet = term.file("list.csv", "id,Course /100\n001,\n002,\n003,\n")
    assert "final: 002" in nncourse(
        "export", term.root, sheet, "term", "--column", "B", "--zero-missing"
    )
    assert "002,\n" in (term.root / "export/list.csv").read_text(encoding="utf-8-sig")
    assert len(zipfile.ZipFile(term.root / "export/term-feedback.zip").namelist()) == 2


def test_dates_of_an_exam(term):
    policy = PARTS + "[chapters.final]\ndue = 2020-01-01\n"
    term.file("policy.toml", policy)
    assert "no marks have been taken in" in nncourse("grade", term.root)
    assert term.column("term_percent") == ["", "", ""]
    term.file("policy.toml", policy + "[students.002.final]\ndue = 2999-01-01")
    take_column(term, "final", 9, "", 6)
    assert all(term.column("term_percent")) and "final" in term.column("term_note")[1]


def test_work_is_not_missing_before_it_is_due(room):
    room.file("policy.toml", f"chapters.{CHAPTER}.due = 2999-01-01")
    room.submit("001")
    assert "2 not due" in nncourse("grade", room.root)
    report = (room.root / "report.html").read_text(encoding="utf-8")
    assert 'data-label="missing">0<' in report and 'data-label="not due yet">2<' in report


def test_each_section_and_ta_has_a_report_of_their_own_students(term):
    reports = {p.name: p.read_text(encoding="utf-8") for p in (term.root / "reports").iterdir()}
    assert reports.keys() == {"section-Mon.html", "section-Fri.html", "ta-Li.html", "ta-Wu.html"}
    assert "Bo Chen" in reports["ta-Li.html"] and "张三" not in reports["ta-Li.html"]
    assert 'href="reports/ta-Wu.html"' in (term.root / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("share = 50", "share = 40", "add up to 90"),
        ("share = 50\n", "", "share must be given"),
        ('["final"]', '"final"', "items must be a list"),
        ('["final"]', "[]", "items must be a list"),
        ('["final"]', '["final", "week-3"]', "listed twice"),
        ("week-3", "Week 3", "Did you mean 'week-3'"),
        (CHAPTER, "90", f"Did you mean '{CHAPTER}'"),
        (CHAPTER, "90_tyni", f"Did you mean '{CHAPTER}'"),
        ("\n[parts.homework]", "drop_lowest = 1\n[parts.homework]", "under each part"),
        ("[parts.exam]", "[chapters.midterm]\n[parts.exam]", "list it under [parts] first"),
    ],
)
def test_a_slip_in_the_parts_stops_the_run(room, old, new, message):
    room.file("policy.toml", PARTS.replace(old, new))
    said = nncourse("grade", room.root, code=1)
    assert message in said and "line " in said
