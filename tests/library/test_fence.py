"""Code that a check makes up can neither hang nor fill the memory."""

import ast
import itertools
import time
from unittest import mock

import numpy as np
import pytest
import sympy as sp

from course_lib.checks import judge
from course_lib.checks.diagnosis.fence import Refused
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from tests import harness


def fenced(*body):
    namespace = {"__name__": "__main__", "np": np, "sp": sp}
    harness.run_cell("\n    ".join(["def f(x):", *body]), namespace, "fenced")
    return FencedAnswer.of(namespace["f"]).edited(())


@pytest.mark.parametrize(
    "body",
    [
        ["out = [1.0]", "out.append(out)", "out.append(out)", "return np.array(out)"],
        ["out = [1.0]", "for _ in range(60): out = [out, out]", "return out == out[:]"],
        ["while True: pass"],
        ["while True:", "    try:", "        while True: pass", "    except: pass"],
        ["out = [1]", "for each in out: out.append(each)"],
        ["for i in range(999):", "    for j in range(999):", "        for k in range(999): pass"],
        ["return list(range(10**10))"],
        ["return [0] * 10**10"],
        ["return 9**9**9"],
        ["return np.zeros((10**4, 10**4))"],
        ["return np.eye(10**4)"],
        ["return np.arange(0, 1, 1e-10)"],
        ["return np.pad(np.ones((2, 2, 2, 2)), 500)"],
        ["return np.array_split(x, np.exp(20))"],
        ["return np.mgrid[:9999, :9999]"],
        ["a = np.ones(9999)", "return a[:, None] * a"],
        ["a = np.ones(9999)", "return a[:, None] > a"],
        ["a = np.ones(9999)", "return np.outer(a, a)"],
        ["a = np.ones(999)", "return np.where(a[:, None, None], a[:, None], a)"],
        ["i = np.zeros(999, int)", "return np.ones((1, 1, 1))[i[:, None, None], i[:, None], i]"],
        ["return list(map(np.zeros, [10**10]))"],
        ["return np.linalg.lstsq(np.full((3, 3), np.inf), x)"],
        ["return sp.solve(sp.Symbol('x') ** 5 - 17)"],
        ["return open('anything', 'w')"],
        ["import os", "os.remove('anything')"],
    ],
    ids=" / ".join,
)
def test_what_might_be_large_or_endless_is_refused(body):
    with pytest.raises(Refused):
        fenced(*body)(np.ones(3))


@pytest.mark.parametrize(
    "body",
    [
        ["y = x.copy()", "y[1:] += x[:-1] * 2", "return y @ y"],
        ["a, *rest = sorted(x, key=lambda v: -v)", "return a + sum(v for v in rest if 0 < v < 2)"],
        ["seen = {i: v for i, v in enumerate(x)}", "del seen[0]", "return max(seen.values())"],
        ["match len(x):", "    case 3 | 4 as n: return n", "    case _: return 0"],
        ["def g(v, by=2): return v * by", "return np.c_[g(x), g(*[x], by=3)][(n := 1), n]"],
    ],
    ids=" / ".join,
)
def test_ordinary_code_gives_what_it_gives_outside(body):
    namespace, x = {"np": np}, np.array([1.0, 2.0, 3.0])
    exec("\n    ".join(["def f(x):", *body]), namespace)
    assert fenced(*body)(x) == namespace["f"](x)


LIST_THAT_AN_EDIT_NESTS = """
def predict(X, w, b):
    out = []
    for row in X:
        value = row[0] * w[0] + row[-1]
        out.append(value)
    return np.array(out)
"""


def verdict_on(source):
    exercise = harness.exercises("01_linear_regression")["predict"]
    namespace = dict(exercise.namespace)
    harness.run_cell(source, namespace, "predict")
    return judge(exercise.test, namespace["predict"])


def test_the_edit_that_nests_a_list_in_itself_is_tried_and_survived():
    edited, tried = FencedAnswer.edited, []

    def note(answer, change):
        tried.extend((ast.unparse(e.old), getattr(e.new, "id", None)) for e in change)
        return edited(answer, change)

    with mock.patch.object(FencedAnswer, "edited", note):
        verdict = verdict_on(LIST_THAT_AN_EDIT_NESTS)
    assert ("value", "out") in tried and "never uses its argument b" in verdict.cause


def test_a_message_does_not_depend_on_the_clock():
    source = "def predict(X, w, b):\n    return X @ w + 1 / b"
    usual = verdict_on(source).message
    with mock.patch.object(time, "process_time", itertools.count().__next__):
        assert verdict_on(source).message == usual
    assert "One small change" in usual


def test_a_result_that_holds_itself_is_turned_away():
    source = "def predict(X, w, b):\n    out = []\n    out += [out, out]\n    return out"
    assert "Does a list hold itself" in verdict_on(source).cause


def test_a_large_array_is_a_result_like_any_other():
    def large_test(case):
        case(1500, gives=np.ones((1500, 1500)))

    assert judge(large_test, lambda n: np.ones((n, n))).passed
