"""What the instructor is told once the work is graded."""

import json
import shutil

import pytest
from nbgrader.apps import NbGraderAPI

from course_tools.classroom.folder import Classroom
from course_tools.grading.warnings import with_warnings
from course_tools.intake import take_in
from course_tools.marks.outcomes import Outcome
from course_tools.students.roster import Student
from tests.files_only_class import LINES, save, work
from tests.gradable_class import CHAPTER, WRONG, GradableClass


def note(course, student, score):
    outcome = Outcome(student, LINES, "graded", score, 6)
    (noted,), lines = with_warnings(Classroom.open(course.dir), [outcome])
    assert noted.note in "".join(lines)
    return noted.note


def test_only_a_new_version_with_a_lower_mark_is_named(course):
    lowered = "A new version lowered the mark from 4 to 2."
    for mark, score, expected in [("a", 6, ""), ("a", 4, ""), ("b", 2, lowered), ("c", 4, "")]:
        save(work(mark), course.folder("one") / f"{LINES}.ipynb")
        assert note(course, "one", score) == note(course, "one", score) == expected


def test_a_stranger_is_pointed_out_only_where_there_is_a_roster(course):
    course.take({"riuzana_4101_88001_hw.ipynb": work()})
    assert note(course, "riuzana_4101", 6) == ""
    course.enrol(Student("20240017", "Ana", "Ruiz"), Student("20240018", "Ben", "Okafor"))
    assert note(course, "riuzana_4101", 6) == "Not on the roster. Nearest: 20240017 (Ruiz, Ana)."


def test_a_match_by_the_files_own_name_is_pointed_out(course):
    course.enrol(Student("20240017", last_name="张三"))
    course.take({"zhangsan_4101_88001_20240017.ipynb": work()})
    assert "The sender is not on the roster" in note(course, "20240017", 6)


@pytest.mark.proof
def test_notes_reach_the_sheet_and_feedback_reaches_the_exchange(tmp_path):
    exchange = tmp_path / "exchange"
    exchange.mkdir()
    room = GradableClass(tmp_path / "class", f"c.Exchange.root = {str(exchange)!r}")
    folder = room.submit("by_exchange").parent
    save(b"2020-01-01 00:00:00 UTC", folder / "timestamp.txt")
    save(b"secret", folder / "submission_secret.txt")
    with room.room.gradebook() as gradebook:
        gradebook.add_student("ana", first_name="Ana", last_name="Ruiz")
        gradebook.add_student("by_exchange")
        gradebook.update_or_create_assignment(CHAPTER, duedate="2020-01-02 00:00:00 UTC")
    download = tmp_path / "Ana Riuz.ipynb"
    for notebook in [room.work(), room.work(half=WRONG["half"])]:
        # Version 0.1.0 kept no marks of its own, so the earlier one must come from the gradebook.
        shutil.rmtree(room.root / ".nncourse" / "marks", ignore_errors=True)
        take_in(room.root, save(json.dumps(notebook).encode(), download))
        room.grade()
    assert room.rows()["Ana_Riuz"]["note"] == (
        "A new version lowered the mark from 7 to 3. Not on the roster. Nearest: ana (Ruiz, Ana)."
    )
    assert "Nearest" not in room.feedback("Ana_Riuz")
    api = NbGraderAPI(room.room.course_directory(), config=room.room.config)
    result = api.release_feedback(CHAPTER)
    assert result["success"] and "did not come through the exchange" in result["log"]
    (page,) = exchange.glob("*/feedback/*.html")
    assert page.read_text(encoding="utf-8") == room.feedback("by_exchange")
