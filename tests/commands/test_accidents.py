"""The machine's accidents: no sandbox, an odd path, two commands, a narrow pipe, a full disk."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from nbgrader.apps import NbGraderAPI
from typer.testing import CliRunner

from course_tools.classroom import paths
from course_tools.classroom.lock import class_lock
from course_tools.cli import app
from course_tools.execution import sandbox
from course_tools.students.roster import read_students
from course_tools.workspace import terminal
from tests.command_line import nncourse
from tests.files_only_class import make_class, save
from tests.gradable_class import CHAPTER, GradableClass, add

COMMAND = [sys.executable, "-m", "course_tools"]


@pytest.fixture
def exposed(tmp_path, monkeypatch):
    """A class with no sandbox, whose student's code leaves a trace if it is run."""
    monkeypatch.setattr(sandbox, "why_unavailable", lambda: "bubblewrap is not installed")
    tiny = GradableClass(tmp_path / "class")
    (tiny.root / paths.NO_SANDBOX).unlink()
    tiny.trace = tmp_path / "trace"
    tiny.submit("one", add(tiny.work(), "setup", f"open({str(tiny.trace)!r}, 'w').close()"))
    return tiny


def test_no_students_code_runs_without_a_sandbox_until_the_instructor_agrees(exposed, tmp_path):
    sheet = save(b"id,Lab 90 (/7)\none,\n", tmp_path / "sheet.csv")
    button = NbGraderAPI(exposed.room.course_directory(), config=exposed.room.config).autograde
    for said in [
        nncourse("grade", exposed.root, code=1),
        nncourse("export", exposed.root, sheet, code=1),
        button(CHAPTER, "one")["error"],
    ]:
        assert "--no-sandbox" in said and "For a sandbox" in said
    assert not exposed.trace.exists()

    nncourse("grade", exposed.root, "--no-sandbox")
    exposed.trace.unlink()
    assert button(CHAPTER, "one")["success"] and exposed.trace.exists()


@pytest.mark.parametrize("answer, runs", [("\n", False), ("y\n", True)])
def test_a_terminal_is_asked(exposed, monkeypatch, answer, runs):
    monkeypatch.setattr(terminal, "is_terminal", lambda: True)
    result = CliRunner().invoke(app, ["grade", str(exposed.root)], input=answer)
    assert "without a sandbox? [y/N]" in result.output
    assert exposed.trace.exists() == (result.exit_code == 0) == runs


@pytest.mark.parametrize("name", ["Can machines learn?", "NN [2027]", "100%25", "why?/class"])
def test_a_path_that_nbgrader_would_misread_is_refused_at_once(tmp_path, name):
    assert "nbgrader cannot work in" in nncourse("init", tmp_path / name, code=1)
    assert not list(tmp_path.iterdir())


def test_so_is_a_class_that_is_moved_to_one(tmp_path):
    moved = make_class(tmp_path / "class").rename(tmp_path / "Can machines learn?")
    assert "nbgrader cannot work in" in nncourse("grade", moved, code=1)
    assert list(tmp_path.iterdir()) == [moved]


def test_two_commands_take_turns(tmp_path):
    root = make_class(tmp_path / "class")
    lists = [save(f"id,group\n{id},{id}s\n".encode(), tmp_path / f"{id}.csv") for id in "ab"]
    with class_lock(root):
        runs = [
            subprocess.Popen([*COMMAND, "roster", root, each], stderr=subprocess.PIPE)
            for each in lists
        ]
        assert all(b"Waiting" in run.stderr.readline() for run in runs)
        assert read_students(root) == []
    for run in runs:
        run.communicate()
    assert [student.groups for student in read_students(root)] == [("as",), ("bs",)]


def test_a_name_that_the_output_cannot_hold_stops_nothing(tmp_path):
    tiny = GradableClass(tmp_path / "class")
    tiny.write("../download", tiny.work(), "Łukasz Yıldız")
    command = [*COMMAND, "grade", tiny.root, "--from", tmp_path / "download"]
    said = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"\u0141ukasz" in said and tiny.rows()["Łukasz_Yıldız"]["score"] == "7"


def test_a_full_disk_leaves_no_cut_off_quiz_or_handout(tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    root = GradableClass(tmp_path).root
    nncourse("handout", root)
    whole = (root / "handout.zip").read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        assert "No space" in nncourse("handout", root, code=1)
        assert "No space" in nncourse("quiz", root, "week", 1, "--papers", 1, code=1)
    assert (root / "handout.zip").read_bytes() == whole and not list((root / "quizzes").iterdir())
