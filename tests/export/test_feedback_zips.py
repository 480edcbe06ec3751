"""Each student gets their own feedback, and nobody else's."""

import io
import re
import zipfile
from dataclasses import replace

import nbformat
import pytest

from course_tools.marks.outcomes import Hold
from tests.export import importers
from tests.export.test_platform_sheets import CANVAS, GRADEBOOK, worksheet
from tests.files_only_class import LINES


@pytest.fixture
def six(six):
    six.outcomes[5] = replace(six.outcomes[5], holds=())
    return six


def upload(six, use=""):
    return six.root / "export" / f"{LINES}-feedback{use}.zip"


def owners(files):
    return {key: set(re.findall(r"000\d\d", data.decode())) for key, data in files.items()}


def unzipped(source):
    with zipfile.ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_gets_a_notebook_under_the_name_of_the_submission(six):
    six.came_as("00017", "canvas", "ruizana_LATE_4101_88001_hw 1.ipynb", "4101")
    six.came_as("00018", "canvas", "team_3_4102_88002_hw.ipynb", "4102")
    six.came_as("00022", "canvas", "bergzoe_4106_88006_all.zip", "4106")
    six.export(CANVAS, LINES)
    attachments = {"4101": "88001", "4102": "88002", "4106": "88006"}
    files = importers.canvas_comments(upload(six, "-canvas"), attachments)
    (files["4106"],) = unzipped(io.BytesIO(files["4106"])).values()
    assert owners(files) == {"4101": {"00017"}, "4102": {"00018"}, "4106": {"00022"}}
    assert "ruizana_LATE_4101_88001_hw 1.ipynb" in unzipped(upload(six, "-canvas"))
    assert not upload(six).exists()

    notebook = nbformat.reads(files["4101"].decode(), as_version=4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for part in ["5 of 6", "Write predict", "````python\ndef predict", "sign is wrong", "See me."]:
        assert part in text
    assert "hidden case" not in text and "assert" not in text


def test_a_quizs_upload_is_named_so_that_canvas_finds_its_student(six):
    six.came_as("00017", "canvas", "ruiz_ana4101_question_7_88001_hw.ipynb", "4101")
    six.export(CANVAS, LINES)
    assert list(importers.canvas_comments(upload(six, "-canvas"), {"4101": "88001"})) == ["4101"]


def test_a_held_mark_is_not_sent_in_its_feedback(six):
    six.outcomes[0] = replace(six.outcomes[0], holds=(Hold("Why.", "How."),))
    six.export(CANVAS, LINES)
    assert [name[:5] for name in unzipped(upload(six))] == ["00018", "00022"]


def test_a_file_that_another_uploaded_is_not_answered_through_canvas(six):
    six.came_as("00017", "canvas", "ruizana_4101_88001_hw.ipynb", "4101")
    six.export(CANVAS, LINES)
    assert upload(six, "-canvas").exists()
    six.came_as("00017", "canvas", "team_4101_88001_hw.ipynb", "4101", group="team")
    six.came_as("00018", "canvas", "team_4101_88001_hw.ipynb", "4101", group="team")
    six.came_as("00022", "canvas", "okaforben_4103_88003_00022.ipynb", "4103")
    six.export(CANVAS, LINES)
    assert not upload(six, "-canvas").exists()
    assert owners(unzipped(upload(six))) == {
        f"00017_Ana_Ruiz_{LINES}.html": {"00017"},
        f"00018_张三_{LINES}.html": {"00018"},
        f"00022_Zoë_Berg_{LINES}.html": {"00022"},
    }


def test_moodle_gets_each_page_under_the_students_own_number(six):
    six.came_as("00017", "moodle", "Ana_Ruiz_71_assignsubmission_file_hw.ipynb", "71")
    six.came_as("00018", "moodle", "Team A_71_assignsubmission_file", "71", group="Team A")
    six.came_as("00022", "moodle", "Team B_73_assignsubmission_file", "73")
    six.export(worksheet(), LINES)
    files = importers.moodle_feedback(upload(six, "-moodle"))
    assert owners(files) == {"71": {"00017"}, "72": {"00018"}}
    assert list(unzipped(upload(six))) == [f"00022_Zoë_Berg_{LINES}.html"]

    six.export(GRADEBOOK, LINES, out_of=6)
    assert owners(importers.moodle_feedback(upload(six, "-moodle"))) == {"71": {"00017"}}
