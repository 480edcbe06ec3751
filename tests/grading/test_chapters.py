"""Every chapter of the course, through nbgrader and a real kernel."""

import shutil

import pytest

from course_tools import layout
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.grading.consent import give_consent
from course_tools.grading.whole_class import grade_class
from course_tools.releasing.release import create_class, refresh_release
from tests.gradable_class import empty_gradebook

FIRST, *OTHERS = layout.chapters()


@pytest.mark.parametrize(
    "chapter", [FIRST, *(pytest.param(each, marks=pytest.mark.proof) for each in OTHERS)]
)
def test_solved_earns_full_marks_and_untouched_earns_none(chapter, tmp_path):
    (tmp_path / "gradebook.db").write_bytes(empty_gradebook())
    create_class(tmp_path, "en", [chapter])
    give_consent(tmp_path)
    room = Classroom.open(tmp_path)
    refresh_release(room, chapter)
    for student, step in {"solved": paths.source, "untouched": paths.release}.items():
        folder = paths.submitted(room.root, student, chapter).parent
        shutil.copytree(step(room.root, chapter).parent, folder)

    solved, untouched = grade_class(room).outcomes
    assert [each.verdict for each in solved.exercises if each.score != each.max_score] == []
    assert (solved.status, solved.score, solved.note) == ("graded", solved.max_score, "")
    assert (untouched.status, untouched.score, untouched.note) == ("graded", 0, "")
    assert solved.max_score > 0
