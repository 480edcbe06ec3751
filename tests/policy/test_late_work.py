"""The policy, applied to one real submission that earns 5 of 7."""

import csv
from datetime import datetime

import pytest
from nbgrader.plugins import CsvExportPlugin

from course_lib.i18n import translator
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import Receipt, write_receipt
from course_tools.grading.vouching import all_is_in
from course_tools.results.penalty import explain_penalty
from course_tools.students.roster import Student, add_students
from tests.gradable_class import CHAPTER, WRONG, GradableClass

RULES = f"""
timezone = "Asia/Shanghai"
late = {{ percent_per_day = 10, grace_minutes = 15 }}
chapters.{CHAPTER}.due = 2020-03-01T23:59:00
"""


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    tiny = GradableClass(tmp_path_factory.mktemp("class"))
    add_students(tiny.root, [Student("absent"), Student("one")])
    tiny.submit("one", tiny.work(total=WRONG["total"]))
    write_receipt(tiny.root, "one", CHAPTER, Receipt(late=True, platform="canvas"))
    tiny.grade()
    all_is_in(Classroom.open(tiny.root), [CHAPTER])
    return tiny


def grade(tiny, rules=RULES, student="one", **own):
    lines = [f"students.{student}.{CHAPTER}.{key} = {value}" for key, value in own.items()]
    (tiny.root / "policy.toml").write_text("\n".join([rules, *lines]), encoding="utf-8")
    outcome = tiny.grade()[student]
    assert tiny.summary.ran == 0
    return outcome


@pytest.mark.parametrize(
    "handed_in, score",
    [
        ("03-01T23:59:00", 5),
        ("03-02T00:14:00", 5),
        ("03-02T00:14:01", 4.3),
        ("03-03T00:14:00", 4.3),
        ("03-03T00:15:00", 3.6),
        ("03-20T00:00:00", 0),
    ],
)
def test_each_day_begun_costs_a_share_of_full_marks(tiny, handed_in, score):
    outcome = grade(tiny, handed_in=f"2020-{handed_in}")
    assert (outcome.score, outcome.late_penalty) == pytest.approx((score, 5 - score))
    assert tiny.summary.problems == []


def test_the_feedback_works_the_penalty_out(tiny):
    outcome = grade(tiny, handed_in="2020-03-03T09:30:00")
    assert (
        "It was due at 2020-03-01 23:59 (Asia/Shanghai), and came 1 d 9 h 31 min later, at "
        "2020-03-03 09:30. The first 15 min do not count. Each day begun costs 10% of full marks: "
        "2 × 10% × 7 = 1.4. Points taken off for lateness: 1.4. Your score is 5 − 1.4 = 3.6."
    ) in tiny.feedback("one")
    chinese = "".join(explain_penalty(outcome, translator("zh")))
    assert (
        "晚了 1 天 9 小时 31 分钟" in chinese and "不足一天按一天计：2 × 10% × 7 = 1.4" in chinese
    )
    grade(tiny, handed_in="2020-03-20T00:00:00")
    assert "18 × 10% × 7 = 12.6. A score cannot fall below 0." in tiny.feedback("one")


def test_nbgrader_has_the_same_score_and_keeps_its_own_dates(tiny, tmp_path):
    with tiny.room.gradebook() as gradebook:
        gradebook.update_or_create_assignment(CHAPTER, duedate="2019-01-01 00:00:00 UTC")
    outcome = grade(tiny, due="2020-03-04T23:59:00", handed_in="2020-03-05T11:59:00")
    with tiny.room.gradebook() as gradebook:
        CsvExportPlugin(to=str(tmp_path / "export.csv")).export(gradebook)
        submission = gradebook.find_submission(CHAPTER, "one")
        assert (submission.duedate, submission.timestamp) == (datetime(2019, 1, 1), None)
        gradebook.update_or_create_assignment(CHAPTER, duedate=None)
    with (tmp_path / "export.csv").open(encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file) if row["student_id"] == "one")
    assert float(row["score"]) == outcome.score == 4.3
    assert grade(tiny, handed_in="2020-03-05T11:59:00").score == pytest.approx(2.2)


def test_late_with_no_time_is_held(tiny):
    (hold,) = grade(tiny).holds
    assert "came late, but not when" in hold.reason and "`handed_in`" in hold.step
    row = tiny.rows("grades_by_student.csv")["one"]
    assert row["total"] == row["term_percent"] == "" and CHAPTER in row["term_note"]
    assert hold.reason in (tiny.root / "report.html").read_text(encoding="utf-8")
    assert "This score is not final yet." in tiny.feedback("one")


@pytest.mark.parametrize("day, score", [("02-29", 5), ("03-01", 5), ("03-02", 4.3), ("03-03", 3.6)])
@pytest.mark.parametrize("due", ["T00:30:00", "T17:00:00", "T23:59:00", ""])
def test_a_date_with_no_time_is_late_by_whole_days(tiny, due, day, score):
    rules = RULES.replace("T23:59:00", due).replace(", grace_minutes = 15", "")
    assert grade(tiny, rules, handed_in=f"2020-{day}").score == pytest.approx(score)


def test_an_extension_that_the_classs_date_has_passed_takes_nothing_away(tiny):
    outcome = grade(tiny, due="2020-02-20", handed_in="2020-02-25T12:00:00")
    assert (outcome.score, outcome.lateness, outcome.holds) == (5, None, ())


def test_an_extension_can_be_granted_in_advance(tiny):
    outcome = grade(tiny, student="absent", due="2999-01-01T08:00:00")
    assert outcome.note == "Nothing was handed in. Held: It is not due until 2999-01-01 08:00."
    assert tiny.rows("grades_by_student.csv")["absent"]["term_percent"] == ""
    grade(tiny)
    assert tiny.rows("grades_by_student.csv")["absent"]["term_percent"] == "0"


def test_an_excusal_has_no_score_and_keeps_the_feedback(tiny):
    assert grade(tiny, student="absent", excused="true").status == "excused"
    grade(tiny, excused="true", handed_in="2020-04-01")
    row = tiny.rows()["one"]
    assert (row["status"], row["score"], row["late_penalty"]) == ("excused", "", "0")
    assert "You are excused" in tiny.feedback("one") and "0 of 2" in tiny.feedback("one")


def test_the_zero_policy_has_the_grace_and_the_hold_too(tiny):
    tiny.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    rules = RULES.replace("percent_per_day = 10,", "")
    assert grade(tiny, rules, handed_in="2020-03-02T00:10:00").score == 5
    assert grade(tiny, rules, handed_in="2020-03-02T00:20:00").score == 0
    assert "the chapter has no due date" in grade(tiny, "").holds[0].reason
    tiny.configure('c.LateSubmissionPlugin.penalty_method = "none"')
    assert (grade(tiny, "").note, tiny.summary.problems) == ("Late, says the platform.", [])
