import pytest

from course_tools import layout
from tests.command_line import nncourse
from tests.workspace.notebooks import old_work


def test_untouched_chapters_take_a_line_each_and_a_scratch_notebook_none(tmp_path):
    nncourse("start", tmp_path, "--no-lab", "--lang", "zh")
    (tmp_path / "Untitled.ipynb").write_bytes(b'{"cells": []}')
    old_work(tmp_path, "copy.ipynb", answer="")
    *chapters, total = nncourse("check", tmp_path).splitlines()
    assert [line.partition("：")[0] for line in chapters] == layout.chapters()
    assert all(line.endswith("尚未开始") for line in chapters) and total.startswith("总分：0 / ")
    assert "no exercise" in nncourse("check", tmp_path / "Untitled.ipynb", code=1)


@pytest.mark.proof
def test_only_the_best_copy_counts_be_it_of_the_first_release(tmp_path):
    worse = old_work(tmp_path, answer="def predict(X, w, b):\n    return X @ w")
    better = old_work(tmp_path, "mine.ipynb")
    title, predict, left, copies, total = nncourse("check", tmp_path).splitlines()[-5:]
    assert str(better) in title and predict.split() == ["predict", "1", "/", "1"]
    assert left.startswith("  Not attempted: ") and "squared_loss" in left
    assert "Not counted" in copies and str(worse) in copies
    assert total.split()[1:] == title.split()[1:4]


def test_a_damaged_chapter_is_reported(tmp_path):
    old_work(tmp_path).write_bytes(b'{"cells": [')
    assert "cut short" in nncourse("check", tmp_path, code=1)
