"""The guide's steps for an assignment of one's own, from handout to upload."""

import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from course_tools.authoring.chapters import KERNEL
from tests.export import importers
from tests.export.test_whole_term import nncourse
from tests.files_only_class import save, zipped
from tests.gradable_class import GradableClass, cell, graded_cell

ANSWER = "def cube(x):\n    ### BEGIN SOLUTION\n    return x**3\n    ### END SOLUTION"
TEST = "assert cube(2) == 8\n### BEGIN HIDDEN TESTS\nassert cube(-3) == -27\n### END HIDDEN TESTS"
SHEET = "Student,ID,Section,Cubes and roots (5)\n    Points Possible,,,20\nA,4101,A,\nB,4102,A,\n"


@pytest.mark.proof
def test_it_is_like_any_chapter(tmp_path):
    root = GradableClass(tmp_path / "class").root
    cells = [
        new_markdown_cell("# Cubes and roots"),
        graded_cell("cube", ANSWER, solution=True),
        graded_cell("cube_test", TEST, grade=True, locked=True, points=4),
    ]
    source = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    save(source, root / "source" / "12_project" / "12_project.ipynb")
    save(b"chapters.12_project.due = 2020-01-01", root / "policy.toml")
    nncourse("handout", root, "12")
    with zipfile.ZipFile(root / "handout-12.zip") as handout:
        (name,) = [name for name in handout.namelist() if name.endswith(".ipynb")]
        work = nbformat.reads(handout.read(name).decode(), as_version=4)

    files = {}
    for name, body in {"a_4101_11_p.ipynb": "x**3", "b_4102_12_p.ipynb": "abs(x) ** 3"}.items():
        cell(work, "cube").source = f"def cube(x):\n    return {body}"
        files[name] = nbformat.writes(work)
    nncourse("grade", root, "--from", save(zipped(files), tmp_path / "download.zip"))
    nncourse("export", root, save(SHEET.encode(), tmp_path / "sheet.csv"))

    marks = importers.canvas_marks(root / "export" / "sheet.csv", {"5": 20})
    assert marks == {"4101": {"5": "20"}, "4102": {"5": "0"}}
    upload = root / "export" / "12_project-feedback-canvas.zip"
    assert b"-27" not in importers.canvas_comments(upload, {"4101": "11", "4102": "12"})["4102"]
