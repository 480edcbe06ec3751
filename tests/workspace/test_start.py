import os
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from course_tools import layout
from course_tools.cli import app
from course_tools.submission.reading import read_notebook
from course_tools.submission.stamps import add_stamps
from course_tools.workspace.own_folder import Workspace, usual_folder
from tests.workspace.notebooks import PREDICT, cell, old_work

NOTEBOOK = "01_linear_regression.ipynb"


def start(folder, *options):
    return CliRunner().invoke(app, ["start", str(folder), "--no-lab", *options])


def rewrite(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))
    return path.read_bytes()


def test_starting_again_keeps_work_and_restores_what_was_removed(tmp_path):
    assert start(tmp_path).exit_code == 0
    work = rewrite(tmp_path / NOTEBOOK, b"raise NotImplementedError()", b"return 1")
    (tmp_path / "00_start_here.ipynb").unlink()
    result = start(tmp_path)
    assert "Copied 1 " in result.output and "update" not in result.output
    assert (tmp_path / NOTEBOOK).read_bytes() == work
    assert sorted(path.stem for path in tmp_path.iterdir()) == layout.notebooks()


@pytest.mark.parametrize("reply, is_updated", [("\n", True), ("n\n", False)])
def test_in_a_terminal_it_offers_to_update_an_older_folder(
    tmp_path, monkeypatch, reply, is_updated
):
    monkeypatch.setattr("course_tools.workspace.terminal.is_terminal", lambda: True)
    path = old_work(tmp_path)
    before = path.read_bytes()
    result = CliRunner().invoke(app, ["start", str(tmp_path), "--no-lab"], input=reply)
    assert "Update them now?" in result.output
    assert (path.read_bytes() != before) == is_updated
    assert cell(read_notebook(path), "predict").source == PREDICT


def test_notebooks_that_differ_get_one_line_between_them(tmp_path):
    start(tmp_path)
    (line,) = start(tmp_path, "--lang", "zh").output.splitlines()
    assert "nncourse update" in line and line.endswith("--lang zh")
    older = read_notebook(tmp_path / NOTEBOOK)
    older.cells[0].source = "# An older title"
    nbformat.write(add_stamps(older), tmp_path / NOTEBOOK)
    (line,) = start(tmp_path).output.splitlines()
    assert line.startswith("1 notebook") and "nncourse update" in line
    assert read_notebook(tmp_path / NOTEBOOK) == older


def test_a_damaged_notebook_is_kept_and_named(tmp_path):
    start(tmp_path)
    own = rewrite(tmp_path / NOTEBOOK, b'"cells"', b"cells")
    assert f"{NOTEBOOK} cannot be read" in start(tmp_path).output
    assert (tmp_path / NOTEBOOK).read_bytes() == own


def test_it_opens_the_first_chapter_and_then_the_one_last_worked_on(tmp_path):
    start(tmp_path)
    assert Workspace(tmp_path).chapter_to_open() == "00_start_here.ipynb"
    for day, name in enumerate(["04_perceptron.ipynb", NOTEBOOK]):
        rewrite(tmp_path / name, b"raise NotImplementedError()", b"return 1")
        os.utime(tmp_path / name, (0, 10**9 + day * 86400))
    assert Workspace(tmp_path).chapter_to_open() == NOTEBOOK


@pytest.mark.parametrize("name", ["my-course", "elsewhere"])
def test_starting_inside_the_folder_makes_no_second_one(tmp_path, monkeypatch, name):
    start(tmp_path / name)
    monkeypatch.chdir(tmp_path / name)
    assert CliRunner().invoke(app, ["start", "--no-lab"]).output == "Nothing was changed.\n"
    assert not Path("my-course").exists()
    Path("my-course").mkdir()  # as an earlier release left it
    assert usual_folder() == Path()


def test_chinese_edition(tmp_path):
    start(tmp_path, "--lang", "zh")
    (tmp_path / NOTEBOOK).unlink()
    start(tmp_path)
    assert "线性回归" in (tmp_path / NOTEBOOK).read_text(encoding="utf-8")


def test_wrong_folder_or_language_gets_a_plain_message(tmp_path):
    (tmp_path / "file").touch()
    for result, message in [
        (start(tmp_path / "file"), "is a file"),
        (start(tmp_path / "file" / "inside"), "Error:"),
        (start(layout.NOTEBOOKS), "clean copies"),
        (start(tmp_path, "--lang", "fr"), "no edition 'fr'"),
    ]:
        assert result.exit_code == 1 and message in result.output
