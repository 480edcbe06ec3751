"""Which statements an answer rests on, whatever the order of the cells."""

from itertools import permutations

import pytest

from course_lib.cells.readings import Cell, Cells
from course_lib.checks.from_text import judge_cells

F = "def f():\n    return "


def results(*sources):
    """What `f()` gives under each reading. The first source is its own cell."""
    cells = [Cell("f" if not n else f"added-{n}", source) for n, source in enumerate(sources)]
    found = []
    for order in permutations(cells):
        found.append([])
        for reading in Cells(order).readings(["f"]):
            try:
                found[-1].append(reading.run()[0]["f"]())
            except Exception as error:
                found[-1].append(type(error).__name__)
    assert all(each == found[0] for each in found)
    return found[0]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([F + "g()", "def g():\n    return K", "K = 2"], [2]),
        ([F + "g()", "def h():\n    return 1"], ["NameError"]),
        ([F + "1\nraise SystemExit\nprint(f(), 1 / 0)"], [1]),
        (["%%time\n" + F + "1\nthis is not Python"], [1]),
        (["  def f():\n      return 1"], [1]),
        (["import nothing_of_the_kind, math\n" + F + "math.floor(1.5)"], [1]),
        ([F + "floor(1.5)", "from math import *"], [1]),
        (["K = 1\n" + F + "K", "K = 5"], [1]),
        (["T = {}\nfor i in range(3):\n    T[i] = i\n" + F + "len(T)"], [3]),
        (["T = []\nT.append(1)\n" + F + "len(T)"], [1]),
        ([F + "len(T)", "T = []", "T.append(1)"], [0, 1]),
        ([F + "K", "K = 1", "K = K + 1"], [1, 2]),
        (["K = 2\n" + F + "g()", "def g(k=K):\n    return k"], [2]),
        ([F + "sum([1, 2])", "sum = 0"], [3, "TypeError"]),
        ([F + "math.pi > 3", "import math", "math = 0"], [True, "AttributeError"]),
        ([F + "1", F + "2"], [1, 2]),
        ([F + "1", F + "1"], [1]),
        ([F + "1\n@course_lib.demo()\ndef show(): pass"], [1]),
        (["def f():\n    raise NotImplementedError()", F + "2"], [2]),
        ([F + "K", "K = 1\n@course_lib.demo()\ndef show(): pass"], ["NameError"]),
    ],
)
def test_readings(sources, expected):
    assert results(*sources) == expected


def test_where_cells_may_have_been_deleted_the_latest_definition_counts():
    cells = Cells([Cell("a", F + "1", may_be_gone=True), Cell("b", F + "2", may_be_gone=True)])
    assert [reading.run()[0]["f"]() for reading in cells.readings(["f"])] == [2]


@pytest.mark.parametrize(
    ("line", "plain"),
    [("abs（1）", "("), ("1，2", ","), ("“a”", '"'), ("2 − 1", "-"), ("1 ∑ 2", "")],
)
def test_a_sign_that_only_looks_like_pythons_is_explained(line, plain):
    def f_test(case):
        case(gives=1)

    message = judge_cells(f_test, Cells([Cell("f", F + line)])).verdict.message
    assert "SyntaxError" in message
    assert f"In its place, type {plain}" in message if plain else "In its place" not in message
