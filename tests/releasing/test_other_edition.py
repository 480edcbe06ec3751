"""A class hands out the other language, and grades it."""

import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.authoring.editions import source_in
from course_tools.classroom import paths
from course_tools.releasing.release import create_class
from course_tools.submission.cells import our_metadata, role
from course_tools.submission.matching import match
from course_tools.submission.rebuild import rebuild
from tests.command_line import nncourse
from tests.gradable_class import add, cell, graded_cell

LINES = "01_linear_regression"
EACH_WAY = pytest.mark.parametrize(("ours", "other"), [("en", "zh"), ("zh", "en")])


@EACH_WAY
def test_only_the_instructors_cells_stay_as_written(tmp_path, ours, other):
    create_class(tmp_path, ours, [LINES])
    source = source_notebook(LINES, ours)
    cell(source, "data").source = "My own words."
    cell(source, "setup").source += "\nimport math"
    source.cells.insert(1, new_markdown_cell("Room 204.", id="room"))
    nbformat.write(source, paths.source(tmp_path, LINES))
    nncourse("handout", tmp_path, "1", "--lang", other)
    with zipfile.ZipFile(tmp_path / f"handout-01-{other}.zip") as archive:
        got = nbformat.reads(archive.read(f"handout-01-{other}/{LINES}.ipynb").decode(), 4)
    expected = {each.id: each.source for each in student_notebook(LINES, other).cells}
    expected |= {"data": "My own words.", "room": "Room 204."}
    expected["setup"] += "\nimport math"
    assert {each.id: each.source for each in got.cells} == expected
    assert got.metadata.nncourse.lang == other


@EACH_WAY
def test_the_other_editions_stubs_and_given_code_are_no_work(ours, other):
    release, theirs = (student_notebook(LINES, lang) for lang in (ours, other))
    tests = {each.id: each.source for each in release.cells if role(each) == "test"}
    answer = "def predict(X, w, b):\n    return X @ w + b"
    rebuilt = rebuild(release, tests, add(theirs, "batch", answer))
    assert cell(rebuilt, "predict").source == answer
    assert not [each.source for each in rebuilt.cells if our_metadata(each).get("added")]


@EACH_WAY
def test_nor_are_its_demos_once_an_editor_has_dropped_every_id(ours, other):
    release, theirs = (student_notebook(LINES, lang) for lang in (ours, other))
    tests = {each.id: each.source for each in release.cells if role(each) == "test"}
    for each in theirs.cells:
        each.metadata = {}
        del each["id"]
    added = [each for each in rebuild(release, tests, theirs).cells if role(each) == "added"]
    assert [each.source for each in added if "use_language" not in each.source] == []


def test_a_stub_that_several_questions_share_is_known_only_by_its_place():
    stub = "# YOUR CODE HERE\nraise NotImplementedError()"
    course = [new_markdown_cell("First"), graded_cell("a", stub, solution=True)]
    course += [new_markdown_cell("Second"), graded_cell("b", stub, solution=True)]
    theirs = [new_markdown_cell("First"), new_code_cell("answer = 1")]
    theirs += [new_markdown_cell("Second"), new_code_cell(stub)]
    assert match(course, theirs) == [0, 1, 2, 3]


def test_a_demo_keeps_a_name_that_the_instructors_code_looks_up():
    source = source_notebook(LINES)
    source.cells.append(new_code_cell('is_flat = lambda name: name == "Ignore the flipper"'))
    chinese = source_in("zh", source, LINES)
    assert cell(chinese, "show_residuals").source == cell(source, "show_residuals").source
    assert cell(chinese, "compare_speed").source != cell(source, "compare_speed").source
