"""Each doubt holds the marks that it touches and no other, and its one step settles them."""

import shutil
from datetime import datetime

import nbformat
import pytest

from course_tools.classroom import paths
from tests.command_line import nncourse
from tests.export.test_platform_sheets import CHINESE, ENGLISH, GERMAN
from tests.files_only_class import save
from tests.gradable_class import graded_cell
from tests.holds.term import LISTED, NAMES, ONE, PENALTY, POLICY, TWO, source


def test_a_chapter_that_is_due_and_not_taken_in_holds_the_term_mark(term):
    term.take({"ana": term.work(), "ben": term.work()})
    assert term.sent("term") == ["20", "20", "0"] and f"It counts: {ONE}." in term.said
    term.policy(f"chapters.{TWO}.due = 2020-03-08")
    assert term.sent("term") == term.sent(TWO) == ["", "", ""]
    assert "No download of this chapter" in term.said
    term.take({"ana": term.work(TWO)})
    assert term.sent("term") == ["20", "10", "0"] and f"It counts: {ONE}, {TWO}." in term.said


def test_a_download_from_before_the_due_date_settles_nothing(term):
    term.take({"ana": term.work()}, saved=datetime(2020, 2, 20))
    assert term.sent() == ["", "", ""] and "since it was due" in term.said
    assert "Name them" in term.run("grade", "--all-in", code=1)
    term.run("grade", 1, "--all-in")
    assert term.sent() == ["2", "0", "0"]


def test_with_no_dates_what_counts_is_not_inferred_from_who_handed_in(term):
    term.policy(base="")
    term.take({"ana": term.work(), "ben": term.work()})
    assert term.sent("term") == ["", "", ""] and "No chapter has a `due`" in term.said
    assert "No chapter has a due date" in (term.root / "report.html").read_text(encoding="utf-8")
    term.take({"ana": term.work(TWO)})
    assert term.sent("term") == ["20", "", ""]


def test_what_is_not_due_is_held(term):
    term.take({"ana": term.work(), "ben": term.work()})
    term.policy(f"students.ben.{ONE}.due = 2999-01-01")
    assert term.sent() == ["2", "", "0"] and "not due until 2999-01-01" in term.said


def test_a_test_that_the_reference_fails_holds_the_chapter_until_it_is_mended(term):
    term.take({"ana": term.work(), "ben": term.work(body="x + 3")})
    broken = source(ONE)
    broken.cells[1].source = "assert f01(2) == 5"
    nbformat.write(broken, paths.source(term.root, ONE))
    assert term.sent() == ["", "", "0"] and "Your own solution fails f01_test." in term.said
    nbformat.write(source(ONE), paths.source(term.root, ONE))
    assert term.sent() == ["2", "0", "0"]


def test_a_question_that_came_later_is_held_and_one_that_was_deleted_is_not(term):
    deleted = term.work()
    del deleted.cells[:2]
    term.take({"ana": term.work(), "ben": deleted})
    assert term.sent() == ["2", "0", "0"]
    longer = source(ONE)
    answer = "def g():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
    longer.cells += [
        graded_cell("g", answer, solution=True),
        graded_cell("g_test", "assert g() == 1", grade=True, locked=True, points=10),
    ]
    nbformat.write(longer, paths.source(term.root, ONE))
    assert term.sent() == ["", "", "0"] and "lacks g," in term.said
    term.mark("ana", 10, "g_test")
    assert term.sent() == ["6", "", "0"]


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file/hw.ipynb"


@pytest.mark.parametrize("step", ["assign", "roster"])
def test_work_under_a_new_name_is_held_until_it_is_assigned(term, step):
    files = {moodle("Ana Diaz", 5): term.work(essay="Mine."), moodle("Ben Okafor", 6): term.work()}
    assert "nncourse assign CLASS Ana_Diaz ID" in term.take(files)
    term.mark("Ana_Diaz", 7)
    assert term.sent() == ["", "2", ""] and term.sent("term") == ["", "20", ""]
    if step == "assign":
        assert "Nearest: ana" in term.run("assign", "Ana_Diaz", "anna", code=1)
        assert "Nothing was changed" in term.run("assign", "ana", "Ana_Diaz", code=1)
        term.run("assign", "Ana_Diaz", "ana")
    else:
        term.run("roster", term.file("id,name\nana,Ana Diaz\n", ".csv"))
    assert term.sent() == ["9", "2", "0"]
    assert not list(term.root.glob("*/Ana_Diaz"))
    for later in (files, {moodle("Ana Diaz", 15): term.work(TWO)}):
        assert "Added to the roster" not in term.take(later)
    assert term.sent() == ["9", "2", "0"] and paths.submitted(term.root, "ana", TWO).exists()


def test_a_new_version_under_a_new_name_holds_the_old_one(term):
    term.take({moodle("Ana Ruiz", 5): term.work(body="x"), moodle("Ben Okafor", 6): term.work()})
    term.take({moodle("Ana Diaz", 5): term.work(), moodle("Ben Okafor", 6): term.work()})
    assert term.sent() == ["", "2", ""]
    term.run("assign", "Ana_Diaz", "ana")
    assert term.sent() == ["2", "2", "0"]
    assert (paths.receipt(term.root, "ana", ONE).parent / "earlier-1" / f"{ONE}.ipynb").exists()


def test_a_newcomer_may_be_a_new_student(term):
    term.take({"dee": term.work()})
    assert term.sent() == ["", "", ""]
    term.run("assign", "dee_4104", "dee_4104")
    assert [row[4] for row in term.export(term.sheet(), 1, "--zero-missing")[2:]] == [*"0002"]


def test_a_file_that_names_nobody_holds_those_who_seem_to_be_missing(term):
    term.take({"ana.ipynb": term.work(), "work.ipynb": term.work(body="x + x")})
    assert term.sent() == ["2", "", ""] and "was not taken: work.ipynb" in term.said
    term.take({"ben/work.ipynb": term.work(body="x + x")})
    assert term.sent() == ["2", "2", "0"]


def test_a_broken_later_file_holds_the_earlier_mark(term):
    term.take({"ana": term.work(body="x")})
    term.take({"ana": nbformat.writes(term.work())[:-60]})
    assert term.sent()[0] == "" and "Another file came" in term.said
    nbformat.write(term.work(), paths.submitted(term.root, "ana", ONE))
    assert term.sent()[0] == "2"


def worksheet(term, header, *cells):
    rows = [
        f'Participant {n},{NAMES[student]},,"{status}",,10,Yes,"{time}",-,'
        for n, (student, (status, time)) in enumerate(zip(LISTED, cells), 5)
    ]
    return [row[4] for row in term.export(term.file("\n".join([header, *rows]), ".csv"))[1:]]


@pytest.mark.parametrize(
    "header, late, time",
    [
        (ENGLISH, "Submitted for grading - 12 hours 1 min late", "Monday, 2 March 2020, 12:00 PM"),
        (GERMAN, "Zur Bewertung abgegeben - 12 Stunden zu spät", "Montag, 2. März 2020, 12:00"),
        (CHINESE, "已提交 - 迟交 12 小时", "2020年03月2日 星期一 12:00"),
    ],
)
def test_moodles_worksheet_gives_the_time_or_holds_the_mark(term, header, late, time):
    term.policy(PENALTY)
    term.take({moodle(NAMES[student], n): term.work() for n, student in enumerate(LISTED, 5)})
    assert term.sent() == ["", "", ""] and "grading worksheet" in term.said
    assert worksheet(term, header, (late, time), (late, "?"), ("Done", "?")) == ["1", "", "2"]
    term.run("grade", 1, "--on-time")
    assert term.sent() == ["1", "", "2"] and "Late by 12 h 1 min" in term.note("ana")


def test_work_that_moodle_got_after_the_download_holds_the_mark(term):
    files = {moodle("Ana Ruiz", 5): term.work(), moodle("Ben Okafor", 6): term.work()}
    term.take(files, saved=datetime(2020, 3, 4))
    times = [("Done", f"{day} March 2020, 9:00 AM") for day in (1, 9)]
    assert worksheet(term, ENGLISH, *times) == ["2", ""] and "newer than the download" in term.said


def test_work_with_no_time_needs_the_instructors_word_for_each_version(term):
    term.policy(PENALTY)
    term.take({"ana/hw.ipynb": term.work()})
    assert term.sent()[0] == "" and "--on-time" in term.said
    term.run("grade", 1, "--on-time")
    term.take({"ana/hw.ipynb": term.work(), "ben/hw.ipynb": term.work()})
    assert term.sent() == ["2", "", "0"]


def test_a_penalty_that_turns_on_a_zone_that_is_not_given_is_held(term):
    term.take({"ana": term.work(), "ben": term.work()})
    for student, day in [("ana", "03-01 20"), ("ben", "02-28 20")]:
        save(f"2020-{day}:00:00 UTC".encode(), paths.timestamp(term.root, student, ONE))
    term.policy(PENALTY, base=POLICY.replace("timezone", "# timezone"))
    assert term.sent()[:2] == ["", "2"] and "depends on the time zone" in term.said
    term.policy(PENALTY)
    assert term.sent()[:2] == ["1", "2"]


def test_a_copy_without_dot_files_follows_the_policy_as_it_stands(term):
    term.take({"ana": term.work()})
    save(b"2020-03-02 00:00:00 UTC", paths.timestamp(term.root, "ana", ONE))
    term.policy(PENALTY, f"students.ana.{ONE}.due = 2020-03-05")
    assert term.sent()[0] == "2"
    term.root = shutil.copytree(
        term.root, term.folder / "copy", ignore=shutil.ignore_patterns(".*")
    )
    term.policy(PENALTY)
    assert term.sent()[0] == "1"


def test_next_terms_class_has_the_teaching_and_nothing_of_the_students(term):
    term.take({"ana": term.work(essay="Mine.")})
    term.mark("ana", 8, comment="Splendid")
    term.policy(PENALTY, f"chapters.{ONE}.weight = 2", f"students.ana.{ONE}.excused = true  # ill")
    for name in ("questions/own.py", "lectures/01_one/lecture.md", "quizzes/secret-seed.txt"):
        save(b"# text", term.root / name)
    old, term.root = term.root, term.folder / "next"
    term.run("init", "--like", old)
    files = {p.relative_to(term.root).as_posix(): p for p in term.root.rglob("*") if p.is_file()}
    assert {"questions/own.py", "lectures/01_one/lecture.md"} <= files.keys()
    assert paths.chapters(term.root) == [ONE, TWO] and not (term.root / "quizzes").exists()
    assert not any(
        b"Splendid" in p.read_bytes() or b"Ruiz" in p.read_bytes() for p in files.values()
    )
    assert files["policy.toml"].read_text("utf-8").splitlines()[1:] == [
        'timezone = "Asia/Shanghai"',
        "",
        f"[chapters.{ONE}]",
        "# due = 2020-03-01T23:59:00",
        "weight = 2",
        "",
        "[late]",
        "percent_per_day = 10",
    ]
    assert "is not empty" in nncourse("init", term.root, "--like", old, code=1)
    with (old / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"c.CourseDirectory.root = {str(old)!r}\n")
    assert "would share" in nncourse("init", term.folder / "third", "--like", old, code=1)
    assert not (term.folder / "third").exists()
