import numpy as np
import pytest

from course_lib import demos
from tests.harness import run_cell

TEST = """
@course_lib.check
def positive_test(case):
    case([1, -2], gives=[1, 0])
"""
DEMO = """
@course_lib.demo("positive")
def result():
    scratch = 1
    return -positive(np.array([3.0, -1.0, 2.0]))
"""


def notebook_with(answer):
    namespace = {"__name__": "__main__"}
    run_cell(f"import numpy as np, course_lib\npositive = {answer}", namespace)
    run_cell(TEST, namespace)
    return namespace


def test_demo_gets_arrays_from_any_right_answer_and_leaves_no_variables():
    for answer in ("lambda z: z > 0", "lambda z: [v > 0 for v in z]"):
        namespace = notebook_with(answer)
        run_cell(DEMO, namespace)
        np.testing.assert_array_equal(namespace["result"], [-1, 0, -1])
        assert "scratch" not in namespace


def test_demo_notices_an_answer_that_was_broken_after_it_passed(capsys):
    namespace = notebook_with("lambda z: z > 0")
    run_cell("positive = lambda z: z", namespace)
    run_cell(DEMO, namespace)
    assert namespace["result"] is None
    assert "Get positive to pass" in capsys.readouterr().out


LONG_DEMO = """
@course_lib.demo("positive")
def result():
    f = course_lib.timed(positive)
    return sum(f(np.arange(-500.0, 500.0)).sum() for _ in range(5))
"""


@pytest.mark.parametrize(
    ("answer", "patience", "result"),
    [
        ("lambda z: z > 0", -1, 5 * 499),  # as on a very slow machine
        ("lambda z: [v > 0 for v in z]", 10, 5 * 499),
        ("lambda z: [v > 0 for v in z]", -1, None),
        ("np.vectorize(lambda v: v > 0)", -1, None),
    ],
)
def test_a_demo_stops_only_for_loops_that_take_long(answer, patience, result, monkeypatch, capsys):
    monkeypatch.setattr(demos, "PATIENCE_SECONDS", patience)
    namespace = notebook_with(answer)
    run_cell(LONG_DEMO, namespace)
    assert namespace["result"] == result
    assert ("Your positive is right" in capsys.readouterr().out) == (result is None)
