import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_tools import layout
from course_tools.errors import CourseError
from course_tools.submission import reading
from course_tools.submission.reading import read_notebook
from course_tools.submission.which_chapter import chapter_of, exercises_of
from tests.files_only_class import GATES, LINES, make_class, marks, notebook, save

CLEAN = notebook(body="return x / 2  # 一半")
TEXT = nbformat.writes(CLEAN)


def stripped(original):
    cells = [{"cell_type": cell.cell_type, "source": cell.source} for cell in original.cells]
    return {"cells": cells}


def as_colab():
    content = json.loads(TEXT) | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}
    for cell in content["cells"]:
        cell["metadata"] = {"id": cell.pop("id"), "outputId": "0"}
    return content


@pytest.fixture
def exercises(tmp_path):
    return exercises_of(make_class(tmp_path / "class").glob("source/*/*.ipynb"))


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TEXT.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(TEXT.encode("utf-16"), id="PowerShell"),
        pytest.param(TEXT.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(), id="CRLF"),
        pytest.param(as_colab(), id="Colab"),
        pytest.param(nbformat.writes(nbformat.reads(TEXT, 4), version=3).encode(), id="format 3"),
        pytest.param(stripped(CLEAN) | {"metadata": None}, id="stripped"),
    ],
)
def test_saved_forms_read_the_same(tmp_path, exercises, content):
    read = read_notebook(save(content, tmp_path / "x.ipynb"))
    assert stripped(read) == stripped(CLEAN)
    assert chapter_of(read, exercises) == LINES


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "empty"),
        (TEXT.encode()[:500], "cut short or damaged at line"),
        (TEXT.encode().partition("半".encode())[0] + b"\xe5", "cut short"),
        (TEXT.encode("gbk"), "not saved as UTF-8"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"%PDF-1.7\xff", "a PDF"),
        (b"import numpy", "plain text"),
        (b'{\n<<<<<<< HEAD\n"cells": []}', "merge conflict"),
        (b"[1]", "not a notebook"),
        (b'{"cells": [3]}', "not in Jupyter's format"),
        (b'{"cells": [{"cell_type": "Code"}]}', "not in Jupyter's format"),
        (b'{"cells": null}', "not in Jupyter's format"),
        (b'{"cells":' + b"[" * 10**5, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(CourseError, match=f"x.ipynb cannot be read: .*{cause}"):
        read_notebook(save(content, tmp_path / "x.ipynb"))


def test_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_NOTEBOOK_BYTES", 100)
    with pytest.raises(CourseError, match="larger than the limit"):
        read_notebook(save(CLEAN, tmp_path / "x.ipynb"))


def test_half_an_emoji_can_be_written_back(tmp_path):
    path = save(new_notebook(cells=[new_code_cell("# \ud83d")]), tmp_path / "x.ipynb")
    assert read_notebook(path).cells[0].source == "# ?"


def test_cells_outrank_the_label(exercises):
    pasted = notebook(GATES)
    pasted.metadata.nncourse.chapter = LINES
    pasted.cells.append(new_code_cell("def predict(x): ..."))
    assert chapter_of(pasted, exercises) == GATES


def test_two_chapters_in_one_notebook_are_not_guessed(exercises):
    both = notebook(LINES)
    both.cells += notebook(GATES).cells
    with pytest.raises(CourseError, match=f"several chapters: {LINES}, {GATES}"):
        chapter_of(both, exercises)


def test_one_shared_name_does_not_make_another_chapter_ours(exercises):
    other = new_notebook(cells=[new_code_cell("def predict(x): ...")])
    other.metadata.nncourse = {"chapter": "09_other"}
    with pytest.raises(CourseError, match="09_other"):
        chapter_of(other, exercises)


def test_a_question_added_to_every_chapter_identifies_none(tmp_path):
    essay = new_code_cell("", metadata=marks("essay", solution=True))
    for chapter in (LINES, GATES):
        source = notebook(chapter)
        source.cells.append(essay)
        save(source, tmp_path / "source" / chapter / f"{chapter}.ipynb")
    with pytest.raises(CourseError, match="no exercise"):
        chapter_of(new_notebook(cells=[essay]), exercises_of(tmp_path.glob("source/*/*.ipynb")))


@pytest.mark.parametrize("chapter", layout.chapters())
def test_every_chapter_is_known_by_its_text_alone(tmp_path, chapter):
    path = layout.NOTEBOOKS / f"{chapter}.ipynb"
    bare = save(stripped(read_notebook(path)), tmp_path / "x.ipynb")
    course = exercises_of(layout.NOTEBOOKS.glob("*.ipynb"))
    assert chapter_of(read_notebook(bare), course) == path.stem
