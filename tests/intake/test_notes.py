"""What the instructor is told once the work is graded."""

import json

import pytest
from nbgrader.apps import NbGraderAPI

from course_tools.intake import take_in
from tests.files_only_class import save
from tests.gradable_class import CHAPTER, WRONG, GradableClass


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
        take_in(room.root, save(json.dumps(notebook).encode(), download))
        room.grade()
    assert room.rows()["Ana_Riuz"]["note"] == (
        "A new version lowered the mark from 7 to 3. "
        "Held: Not on the roster. Nearest: ana (Ana Ruiz)."
    )
    assert "Nearest" not in room.feedback("Ana_Riuz")
    api = NbGraderAPI(room.room.course_directory(), config=room.room.config)
    assert not api.release_feedback(CHAPTER, "Ana_Riuz")["success"]
    result = api.release_feedback(CHAPTER)
    assert result["success"] and "did not come through the exchange" in result["log"]
    (page,) = exchange.glob("*/feedback/*.html")
    assert page.read_text(encoding="utf-8") == room.feedback("by_exchange")
