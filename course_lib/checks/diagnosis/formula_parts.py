"""Which part of a wrong formula is right.

The build records values, at each visible point, of the reference's terms and factors, and of the
whole with one symbol nudged. The student's formula is measured in the same way.
"""

from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp

from course_lib.checks.diagnosis import recorded
from course_lib.checks.judging import values
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.formulas import value_at
from course_lib.checks.judging.trials import Trial
from course_lib.i18n import Text

Point = dict[str, Any]
_MOST_TERMS = 9


def measure(trial: Trial) -> list[dict[str, Any]]:
    """What is recorded about each formula of the reference, at this trial's point."""
    point, measures = trial.call.arguments, []
    for formula in trial.call.formula:
        terms = factors = []
        if isinstance(formula, sp.Expr) and not formula.is_Matrix:
            terms = sp.Add.make_args(sp.expand(sp.expand_log(formula, force=True)))
            factors = [*sp.Mul.make_args(formula), *sp.Mul.make_args(sp.factor(formula))]
        pieces = {"terms": terms if len(terms) <= _MOST_TERMS else [], "factors": factors}
        found: dict[str, Any] = {
            kind: [_rounded(_value(piece, point))[0] for piece in each]
            for kind, each in pieces.items()
        }
        found["whole"] = _rounded(_value(formula, point))
        found["nudged"] = {name: _rounded(_value(formula, _nudged(point, name))) for name in point}
        measures.append(found)
    return measures


def _value(formula: Any, point: Point) -> np.ndarray:
    return np.real(value_at(formula, point, 0.0)).ravel()


def _rounded(numbers: np.ndarray) -> list[float]:
    return [float(f"{number:.10g}") for number in numbers]


def _nudged(point: Point, name: str) -> Point:
    value = np.asarray(point[name])
    if not value.ndim and value == int(value) >= 1:
        return point | {name: value + 1}  # It may be a count.
    return point | {name: value * (0.9 - np.arange(value.size).reshape(value.shape) / 50)}


def _close(ours: Any, theirs: Any) -> bool:
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=1e-5, atol=1e-8)


def compare(trials: list[Trial], exercise: Exercise, has_cause: bool) -> list[Text]:
    known = {key: t for key, t in zip(recorded.keys(trials), trials) if key in exercise.formula}
    if has_cause or not known:
        return []
    points = [trial.call.arguments for trial in known.values()]
    for index, formula in enumerate(trials[0].call.formula):
        reference = [exercise.formula[key][index] for key in known]
        with suppress(Exception):  # A formula may have no value at a nudged point.
            whole = [_value(formula, point) for point in points]
            if values.agree(whole, [np.array(r["whole"]) for r in reference], 1e-6, 1e-9):
                continue
            found = _dependence(formula, points, reference), _pieces(formula, points, reference)
            return [text for text in found if text]
    return []


def _dependence(formula: Any, points: list[Point], reference: list[Any]) -> Text | None:
    ours = np.array([_value(formula, point) for point in points])
    theirs = np.array([each["whole"] for each in reference])
    right: list[str] = []
    wrong: list[str] = []
    for name in points[0]:
        moved = np.array([_value(formula, _nudged(point, name)) for point in points])
        should = np.array([each["nudged"][name] for each in reference])
        if _close(moved, ours) and _close(should, theirs):
            continue
        if _close(moved, ours):
            return Text("Your formula does not depend on {name}, but it should.", name=name)
        if _close(should, theirs):
            return Text("Your formula depends on {name}, but it should not.", name=name)
        agrees = _close(moved - ours, should - theirs) or _close(moved / ours, should / theirs)
        (right if agrees else wrong).append(name)
    if not right or not wrong:
        return None
    return Text(
        "Your dependence on {right} is right. Your dependence on {wrong} is not.",
        right=", ".join(right), wrong=", ".join(wrong),
    )  # fmt: skip


def _pieces(formula: Any, points: list[Point], reference: list[Any]) -> Text | None:
    def among(piece: Any, candidates: list[np.ndarray]) -> bool:
        value = np.concatenate([_value(piece, point) for point in points])
        return any(_close(value, candidate) for candidate in candidates)

    if formula.is_Matrix:
        return None
    terms, factors = (list(np.transpose([r[k] for r in reference])) for k in ("terms", "factors"))
    sums = [np.sum(some, axis=0) for n in range(len(terms)) for some in combinations(terms, n + 1)]
    ours = sp.Add.make_args(formula)
    if right := [term for term in ours if among(term, sums)]:
        if len(right) == len(ours):
            return Text("Each term that you have belongs to the formula. Is one missing?")
        return Text(
            "Of your terms, {right} belongs to the formula. Look again at {rest}.",
            right=sp.Add(*right), rest=formula - sp.Add(*right),
        )  # fmt: skip
    ours = [factor for factor in sp.Mul.make_args(formula) if factor.free_symbols]
    if right := [f for f in ours if among(f, [*factors, *np.negative(factors)])]:
        if len(right) == len(ours):
            return Text("Each factor that you have belongs to the formula. Is one missing?")
        return Text(
            "Of your factors, {right} belongs to the formula. Look again at {rest}.",
            right=sp.Mul(*right), rest=formula / sp.Mul(*right),
        )  # fmt: skip
    return None
