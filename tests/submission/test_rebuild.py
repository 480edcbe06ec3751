"""Rebuilding a submission, with no kernel."""

import copy
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.submission.cells import grade_id, our_metadata, role
from course_tools.submission.definitions import definitions
from course_tools.submission.rebuild import rebuild
from tests.gradable_class import cell, graded_cell, source


def texts(notebook, *roles):
    return [(grade_id(each), each.source) for each in notebook.cells if role(each) in roles]


@pytest.mark.parametrize("chapter", layout.chapters())
def test_answers_are_found_however_cells_are_shuffled_copied_and_stripped(chapter):
    solved, release = source_notebook(chapter), student_notebook(chapter)
    tests = dict(texts(solved, "test"))
    for seed in range(6):
        rng = random.Random(seed)
        cells = [each for each in solved.cells if role(each) == "answer"]
        cells += [each for each in release.cells if rng.random() < 0.7]  # stubs too
        cells = [copy.deepcopy(each) for each in cells + rng.sample(cells, 5)]
        rng.shuffle(cells)
        for each in cells:
            if seed % 2:
                each.metadata.clear()
            if seed % 3:
                del each["id"]
        rebuilt = rebuild(release, tests, nbformat.from_dict({"cells": cells, "metadata": {}}))
        nbformat.validate(rebuilt)
        assert texts(rebuilt, "answer", "test", "given") == texts(solved, "answer", "test", "given")
        extra = [each.source for each in rebuilt.cells if role(each) == "added"]
        assert all("BEGIN SOLUTION" in text for text in extra), extra  # copies of answers only


def test_a_written_answer_with_no_label_is_found_by_its_place_and_keeps_its_picture():
    release = source()
    marks = {"grade": True, "solution": True, "points": 1}
    release.cells.append(graded_cell("essay", "YOUR ANSWER HERE", new_markdown_cell, **marks))
    picture = {"proof.png": {"image/png": "AAAA"}}
    submission = copy.deepcopy(release)
    submission.cells[-1] = new_markdown_cell("![](attachment:proof.png)", attachments=picture)
    essay = cell(rebuild(release, dict(texts(release, "test")), submission), "essay")
    assert (essay.source, essay.attachments) == ("![](attachment:proof.png)", picture)


@pytest.mark.parametrize("place", ["above", "below", "in the question", "nowhere"])
def test_a_written_answer_beside_its_cell_is_noticed(place):
    release = source()
    marks = {"grade": True, "solution": True, "points": 1}
    essay = graded_cell("essay", "YOUR ANSWER HERE", new_markdown_cell, **marks)
    release.cells += [new_markdown_cell("Why?"), essay, new_markdown_cell("The end.")]
    submission = copy.deepcopy(release)
    if place == "in the question":
        submission.cells[-3].source += "\nBecause."
    else:
        index = {"above": -2, "below": -1, "nowhere": -3}[place]
        submission.cells.insert(index, new_markdown_cell("Because."))
    found = our_metadata(cell(rebuild(release, dict(texts(release, "test")), submission), "essay"))
    assert found == ({} if place == "nowhere" else {"beside": "Because."})


def test_a_question_is_absent_only_if_its_answer_is_too():
    release = source()
    submission = copy.deepcopy(release)
    submission.cells = [
        c for c in submission.cells if c.id not in ("half", "half_test", "total_test")
    ]
    rebuilt = rebuild(release, dict(texts(release, "test")), submission)
    assert [each.id for each in rebuilt.cells if our_metadata(each).get("absent")] == ["half_test"]


def test_metadata_of_the_wrong_kind_is_ignored():
    release = source()
    submission = copy.deepcopy(release)
    submission.metadata.nncourse = {"lang": ["zh"]}
    odd = new_code_cell("x = 1")
    odd.update(id=["x"], metadata={"nbgrader": {"grade_id": {}}, "nncourse": 3, "tags": 4})
    submission.cells.append(odd)
    rebuilt = rebuild(release, dict(texts(release, "test")), submission)
    assert texts(rebuilt, "added") == [(None, "x = 1")]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("import math\nprint(1)\nC = np.log(2)\nw = train()", ["import math", "C = np.log(2)"]),
        ("%time 1\n@cache\ndef f():\n    return 1\n!ls", ["@cache\ndef f():\n    return 1"]),
        ("def broken(:\n    pass\nclass A:\n    pass", ["class A:\n    pass"]),
        ("import os; os.abort()\nnp.allclose = 1\nf = lambda: g()", ["f = lambda: g()"]),
        ("(" * 5000, []),
        ("\0", []),
    ],
    ids=["work", "magics", "syntax error", "shared line", "deep", "null"],
)
def test_definitions_are_told_from_work(text, kept):
    assert definitions(text) == kept
