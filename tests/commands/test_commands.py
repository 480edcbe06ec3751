"""`init`, `grade` and `check`, as they are typed."""

import csv
import subprocess
import sys
import zipfile

import nbformat
import pytest

from course_lib import i18n
from course_lib.checks.judging.verdict import NOT_ATTEMPTED
from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.classroom import paths
from course_tools.execution import sandbox
from course_tools.execution.kernel.verdicts import failure
from course_tools.releasing.release import create_class
from course_tools.submission.cells import role
from course_tools.submission.reading import read_notebook
from course_tools.submission.stamps import edition
from tests.command_line import nncourse
from tests.gradable_class import CHAPTER, SETUP, WRONG, GradableClass, add, cell, message

FIRST = "01_linear_regression"


def test_init_gives_the_students_notebook_and_a_second_init_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(layout, "chapters", lambda: [FIRST])
    nncourse("init", tmp_path, "--lang", "zh")
    source, release = (tmp_path / step / FIRST / f"{FIRST}.ipynb" for step in ("source", "release"))
    released = [each.source for each in nbformat.read(release, as_version=4).cells]
    assert released == [each.source for each in student_notebook(FIRST, "zh").cells]

    notebook = nbformat.read(source, as_version=4)
    notebook.cells[0].source = "# Our own title"
    nbformat.write(notebook, source)
    config = tmp_path / "nbgrader_config.py"
    config.write_bytes(config.read_bytes() + b"c.Execute.timeout = 99\n")
    before = source.read_bytes(), config.read_bytes()
    assert "not in the en edition" in nncourse("init", tmp_path, "--lang", "en")
    assert (source.read_bytes(), config.read_bytes()) == before
    assert "Our own title" in release.read_text(encoding="utf-8")


def test_grade_from_a_canvas_zip_in_two_languages(tmp_path):
    tiny = GradableClass(tmp_path / "class")
    chinese = tiny.work(setup=SETUP.replace('"en"', '"zh"'), total=WRONG["total"])
    files = {
        "one_LATE_1_11_tiny.ipynb": nbformat.writes(tiny.work(total=WRONG["total"])),
        "two_2_22_tiny.ipynb": nbformat.writes(chinese),
        "three_3_33_tiny.ipynb": "{",
    }
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    assert "2 graded" in nncourse("grade", tiny.root, "90", "--from", tmp_path / "download.zip")
    english, zh, broken = (tiny.grade()[student] for student in ("one_1", "two_2", "three_3"))
    assert (english.score, english.language, zh.score, zh.language) == (5, "en", 5, "zh")
    assert "Late" in english.note
    assert (broken.status, broken.score) == ("ungradable", None)
    assert english.exercises[1].verdict.cause == zh.exercises[1].verdict.cause
    for name in ("double", "half"):  # a course check, and a plain test
        passes = i18n.Text("✓ {name} passes.", name=name)
        assert message(zh, name) == passes.in_language("zh")
        assert message(english, name) == passes.in_language("en")
    assert 'use_language("zh")' in cell(tiny.read("autograded", "two_2"), "setup").source


def test_the_graders_own_messages_are_translated_and_their_causes_are_not(monkeypatch):
    monkeypatch.setattr(i18n, "translator", lambda lang: lambda text: f"[{lang}]{text}")
    result = failure("f", "not attempted", NOT_ATTEMPTED, "zh")
    assert result.message.count("[zh]") == 2 and result.cause.startswith("[en]")


def test_without_a_sandbox_grading_works_and_says_so_once(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "why_unavailable", lambda: "bubblewrap is not installed")
    tiny = GradableClass(tmp_path)
    tiny.submit("student_01")
    tiny.submit("student_02", add(tiny.work(half=WRONG["half"]), "setup", "import os; os._exit(1)"))
    assert nncourse("grade", tmp_path).count("not sandboxed") == 1
    assert [float(row["score"]) for row in tiny.rows().values()] == [7, 3]


def test_wrong_arguments_get_a_plain_message(tmp_path):
    tiny = GradableClass(tmp_path / "class")
    assert "not a class folder" in nncourse("grade", tmp_path, code=1)
    assert CHAPTER in nncourse("grade", tiny.root, "7", code=1)
    assert "--from" in nncourse("grade", tiny.root, "--pattern", "x", code=1)
    assert "Nothing to grade" in nncourse("grade", tiny.root)
    assert "is a file" in nncourse("init", tiny.path("source"), code=1)
    assert "no edition" in nncourse("init", tmp_path, "--lang", "fr", code=1)
    assert "does not exist" in nncourse("check", tmp_path / "nowhere", code=1)
    assert "no chapter" in nncourse("check", tmp_path, code=1)
    tiny.configure("c.Execute.timeout =")
    assert "cannot be loaded" in nncourse("grade", tiny.root, code=1)


def test_check_scores_each_exercise_with_its_hidden_tests(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-course").mkdir()
    notebook, source = student_notebook(FIRST), source_notebook(FIRST)
    for each in filter(lambda each: role(each) == "answer", notebook.cells):
        each.source = cell(source, each.id).source
    cell(notebook, "predict").source = "def predict(X, w, b):\n    return (X @ w + b)[:4]"
    path = tmp_path / "my-course" / "mine.ipynb"
    nbformat.write(notebook, path)
    before = path.read_bytes()
    most = sum(each.metadata.nbgrader.points for each in source.cells if role(each) == "test")
    lost = cell(source, "predict_test").metadata.nbgrader.points

    output = nncourse("check")
    assert f"{FIRST}: {most - lost} / {most}" in output and "hidden cases" in output
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.proof
def test_the_example_class(tmp_path):
    script = layout.ROOT / "scripts" / "example_class.py"
    output = subprocess.check_output([sys.executable, script, tmp_path], encoding="utf-8")
    rows = list(csv.reader(output.splitlines()[-4:]))
    marks, finals = ({row[2]: row[column] for row in rows} for column in (4, 6))
    # Out of 20: two slips cost 2 of the 13 points, and each of two late days a tenth.
    assert marks == {"solved": "20", "two_slips": "16.92", "late": "16", "excused": "EX"}
    assert finals["solved"] == f"{15 + 25 + 45 * 46 / 50 + 15 * 0.8:g}"
    assert finals["excused"] == f"{(25 + 45 * 41 / 50 + 15 * 0.8) / 0.85:.2f}"
    with zipfile.ZipFile(next((tmp_path / "export").glob("*-canvas.zip"))) as feedback:
        assert len(feedback.namelist()) == 3


def test_init_adds_chapters_in_the_classs_own_language(tmp_path, monkeypatch):
    first, second = layout.chapters()[:2]
    create_class(tmp_path, "zh", [first])
    monkeypatch.setattr(layout, "assignments", lambda: [first, second])
    assert "Kept" not in nncourse("init", tmp_path)
    assert edition(read_notebook(paths.source(tmp_path, second))) == "zh"
