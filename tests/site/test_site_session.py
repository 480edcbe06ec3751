"""The page's Python, run here in place of a browser."""

import json

import pytest

from course_tools.authoring.chapters import student_notebook
from course_tools.site.editor import jobs
from course_tools.site.editor.session import MOST_PRINTED
from course_tools.site.editor.settings import missing_packages
from tests.site.reader import FORCE, START

SETUP = "import numpy as np\nimport sympy as sp\nfrom no_such_package import figures"
RIGHT = FORCE + "return -k * x - c * v"


def prepared(code, exercise="spring_force", **answers):
    cells = [{"name": "setup", "source": SETUP}]
    cells += [{"name": name, "source": source} for name, source in answers.items()]
    cells.append({"name": exercise or "scratch", "source": code})
    return jobs.prepared(json.dumps({"lang": "en", "cells": cells, "exercise": exercise}))


def run(*arguments, **answers):
    printed = []
    result = jobs.result(prepared(*arguments, **answers), lambda event, text: printed.append(text))
    return json.loads(result) | {"printed": "".join(printed)}


def test_an_answer_has_what_it_uses_from_above_and_nothing_else_runs():
    result = run(
        FORCE + "return pull(x, k) - c * v",
        first="from operator import *",
        second="def minus(x):\n    return neg(np.array(x))",
        broken="def broken(:",
        unused="raise SystemExit",
        third="print('not mine')\ndef pull(x, k):\n    return minus(k * x)",
    )
    assert (result["kind"], result["printed"]) == ("passed", "")


def test_an_earlier_answer_that_cannot_run_is_named():
    result = run(FORCE + "return pull(x)", pull="def pull(x)\n    return x")
    assert result["kind"] == "error" and "uses pull, whose own code" in result["rows"][-1]["text"]


def test_nothing_is_left_from_the_last_run():
    assert run(RIGHT)["kind"] == "passed"
    assert run(RIGHT.replace("spring_force", "spring_froce"))["kind"] == "error"


@pytest.mark.parametrize(
    ("code", "quoted"),
    [
        (FORCE + "return (x", "'(' was never closed"),
        ("def f():\n    return 1 / 0\nf()", "return 1 / 0"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("x = '\0'", "null bytes"),
    ],
)
def test_code_that_does_not_run_shows_the_students_lines_only(code, quoted):
    result = run(code)
    assert result["kind"] == "crashed"
    assert quoted in result["traceback"]
    assert ".py" not in result["traceback"]


def test_prints_show_once_whether_the_answer_passes_or_not():
    passing = run(FORCE + "print('here')\n    return -k * x - c * v")
    failing = run(FORCE + "print('here')\n    return x")
    assert passing["printed"].startswith("here\n")
    assert [row["text"] for row in failing["rows"] if row["kind"] == "printed"] == ["here"]
    assert failing["printed"] == ""


def test_a_last_line_shows_its_value_and_a_flood_is_cut():
    assert run("np.arange(2)", None)["printed"] == "array([0, 1])\n"
    assert run("sp.sqrt(2)", None)["latex"].endswith(r"\sqrt{2}")
    assert len(run("for i in range(10**4): print(i)", None)["printed"]) == MOST_PRINTED + 2


def test_sympy_is_asked_for_only_by_a_derivation_or_by_code_that_uses_it():
    derived = "def derived(x):\n    return sp.exp(x)"
    assert prepared(RIGHT, derived=derived).extras() == []
    assert prepared(FORCE + "return derived(x)", derived=derived).extras() == ["sympy"]
    assert prepared("def resting_position(u, m, c, k): ...", "resting_position").extras() == [
        "sympy"
    ]


def test_a_chapter_that_imports_what_a_browser_lacks_has_no_editor():
    notebook = student_notebook(START)
    assert missing_packages(notebook) == []
    next(cell for cell in notebook.cells if cell.id == "setup").source += "\nfrom torch import nn"
    assert missing_packages(notebook) == ["torch"]


@pytest.mark.parametrize(
    ("body", "said"), [("return input()", "Nobody can answer input()"), ("return -（x）", "type (")]
)
def test_a_beginners_slip_that_python_does_not_explain_is_explained(body, said):
    assert said in str(run(FORCE + body))
