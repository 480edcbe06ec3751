import shutil
from pathlib import Path

import pytest

from course_tools import layout
from course_tools.submission.reading import read_notebook
from course_tools.workspace.update import backups
from tests.command_line import nncourse
from tests.workspace.notebooks import NAME, PREDICT, cell, old_work, sources


@pytest.fixture(autouse=True)
def course_of_two_chapters(tmp_path_factory, monkeypatch):
    clean = tmp_path_factory.mktemp("clean")
    for path in layout.NOTEBOOKS.rglob("0[01]_*.ipynb"):
        target = clean / path.relative_to(layout.NOTEBOOKS)
        target.parent.mkdir(exist_ok=True)
        shutil.copy(path, target)
    monkeypatch.setattr(layout, "NOTEBOOKS", clean)


def current(lang):
    notebook = read_notebook(layout.notebook_folder(lang) / NAME)
    cell(notebook, "predict").source = PREDICT
    return sources(notebook)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_first_release_becomes_the_current_one_and_a_repeat_changes_nothing(tmp_path):
    path = old_work(tmp_path)
    before = path.read_bytes()
    output = nncourse("update", tmp_path)
    assert "answers 1," in output and "00_start_here.ipynb: new." in output
    assert sources(read_notebook(path)) == current("en")
    assert [p.read_bytes() for p in tmp_path.glob("backups/*/*")] == [before]
    after = files(tmp_path)
    assert nncourse("update", tmp_path) == "Everything is up to date.\n"
    assert files(tmp_path) == after


def test_the_language_switches_both_ways_and_otherwise_stays(tmp_path, monkeypatch):
    path = old_work(tmp_path, "renamed.ipynb")
    monkeypatch.chdir(tmp_path)
    assert "解答 1" in nncourse("update", "--lang", "zh")
    assert "最新" in nncourse("update")
    assert sources(read_notebook(path)) == current("zh")
    nncourse("update", "--lang", "en")
    assert sources(read_notebook(path)) == current("en")
    assert len(list(tmp_path.glob("backups/*/renamed.ipynb"))) == 2


@pytest.mark.parametrize("writes", range(3))
def test_an_interrupted_update_loses_nothing_and_can_be_finished(tmp_path, monkeypatch, writes):
    path, replace, left = old_work(tmp_path), Path.replace, iter(range(writes, -1, -1))

    def replace_or_stop(draft, target):
        if not next(left):
            raise KeyboardInterrupt
        return replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_or_stop)
        nncourse("update", tmp_path, code=130)
    assert PREDICT in sources(read_notebook(path))
    nncourse("update", tmp_path)
    assert sources(read_notebook(path)) == current("en")


def test_a_save_during_the_update_wins(tmp_path, monkeypatch):
    path, write = old_work(tmp_path), backups.write_whole

    def write_while_the_student_saves(*arguments):
        write(*arguments)
        old_work(tmp_path, answer="# newer")

    monkeypatch.setattr(backups, "write_whole", write_while_the_student_saves)
    assert "saved just now" in nncourse("update", tmp_path, code=1)
    assert "# newer" in sources(read_notebook(path))


def test_damaged_and_own_notebooks_are_left_alone(tmp_path):
    (tmp_path / "00_start_here.ipynb").write_bytes(b'{"cells": [')
    (tmp_path / "Untitled.ipynb").write_bytes(
        b'{"cells": [{"cell_type": "code", "source": "def predict(): pass"}]}'
    )
    before = files(tmp_path)
    path = old_work(tmp_path)
    output = nncourse("update", tmp_path, code=1)
    assert "00_start_here.ipynb was left as it is" in output and "Untitled" not in output
    assert before.items() <= files(tmp_path).items()
    assert sources(read_notebook(path)) == current("en")


def test_a_wrong_folder_is_refused(tmp_path):
    assert "no chapter" in nncourse("update", tmp_path / "nowhere", code=1)
    assert "clean copies" in nncourse("update", layout.NOTEBOOKS, code=1)
    old_work(tmp_path)
    (tmp_path / "course_lib").mkdir()
    assert "update.py" in nncourse("update", tmp_path, code=1)
