"""Derivations: get a SymPy expression from the student, and evaluate it at a point.

Comparing values accepts every equivalent form, and cannot stall as `simplify` can.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from course_lib.checks.judging import calls
from course_lib.checks.judging.verdict import CARET, Failure
from course_lib.i18n import Text

_SEQUENCES = list | tuple | np.ndarray | sp.Tuple | sp.MatrixBase | sp.NDimArray


def derive(
    call: Callable[[tuple[Any, ...]], calls.Call], point: dict[str, Any], expected: Any
) -> calls.Call:
    """Call the answer with symbols. The call's result is the formula's value at the point."""
    symbols = [_symbols(name, np.shape(value)) for name, value in point.items()]
    made = call(tuple(symbols))
    made.arguments = point
    if made.error is not None or made.result is None:
        return made
    if isinstance(made.result, sp.Xor):
        raise made.failure(CARET, is_explained=True)
    if isinstance(made.result, sp.Rel):
        cause = Text("This is an equation or inequality. Solve it, and return the value alone.")
        raise made.failure(cause, is_explained=True)
    if isinstance(made.result, tuple) and (expected is ... or isinstance(expected, str)):
        expected = (...,) * len(made.result)  # The build has yet to fill it in.
    try:
        formula, made.result = made.result, value_at(made.result, point, expected)
        parts = formula if isinstance(expected, tuple) else [formula]
        made.formula = [_expression(part) for part in parts]
        return made
    except Exception:
        raise made.failure(
            Text("The result is not a formula that has a value. Return a SymPy expression.")
        ) from None


def value_at(formula: Any, point: dict[str, Any], expected: Any) -> Any:
    """The formula's value, in the form of `expected`."""
    numbers: dict[str, Any] = {}
    for name, value in point.items():
        symbol = _symbols(name, np.shape(value))
        names = map(str, symbol if np.ndim(value) else [symbol])
        numbers.update(zip(names, np.ravel(value).astype(float)))
    return _value(formula, numbers, expected)


def latex(formula: list[Any]) -> str:
    names = {
        symbol: sp.latex(sp.Symbol(symbol.name.replace("_hat", "hat").replace("lam", "lambda")))
        for symbol in set().union(*(part.free_symbols for part in formula))
    }
    return r",\qquad ".join(sp.latex(part, symbol_names=names) for part in formula)


def misuse(error: BaseException | None) -> Text | None:
    """Explain the errors that come of treating a symbol as a number."""
    if not isinstance(error, TypeError):
        return None
    if any(words in str(error) for words in ("ufunc", "to float", "truth value of Relational")):
        return Text(
            "The arguments are symbols, not numbers. Use SymPy's functions (sp.log, sp.exp, "
            "sp.sqrt, sp.Max) in place of NumPy's or Python's."
        )
    if any(words in str(error) for words in ("for ^", "Boolean")):
        return CARET
    return None


def _symbols(name: str, shape: tuple[int, ...]) -> Any:
    if not shape:
        return sp.Symbol(name, real=True)
    labels = ["".join(str(i + 1) for i in index) for index in np.ndindex(shape)]
    entries = [sp.Symbol(f"{name}_{label}", real=True) for label in labels]
    return sp.Matrix(entries).reshape(shape[0], len(entries) // shape[0])


def _expression(formula: Any) -> Any:
    if isinstance(formula, np.ndarray | sp.NDimArray):
        formula = formula.tolist()
    if isinstance(formula, list | tuple | sp.Tuple):
        # Each item is a row: a number, a list of them, or a matrix of one row or column.
        items = map(_expression, formula)
        return sp.Matrix([list(x) if isinstance(x, sp.MatrixBase) else [x] for x in items])
    expression = sp.sympify(formula, strict=True)
    if isinstance(expression, sp.MatrixExpr):
        return expression.as_explicit()
    if not isinstance(expression, sp.Expr | sp.MatrixBase):
        raise TypeError(formula)
    return expression


def _value(formula: Any, numbers: dict[str, Any], expected: Any) -> Any:
    if isinstance(expected, tuple):
        if not isinstance(formula, _SEQUENCES) or len(formula) != len(expected):
            raise Failure(Text("The task asks for {count} formulas.", count=len(expected)))
        return tuple(_value(f, numbers, e) for f, e in zip(formula, expected))

    expression = _expression(formula)
    for symbol in sorted(expression.free_symbols, key=str):
        if symbol.name not in numbers:
            raise Failure(
                Text("The formula holds {name}, which is not a given symbol.", name=symbol.name),
                hint=Text("If it is an unknown in your working, solve for it or put in its value."),
            )
    for series in expression.atoms(sp.Sum, sp.Product):
        ends = set().union(*(sp.Tuple(*limit[1:]).free_symbols for limit in series.limits))
        counts = {s: sp.Integer(int(numbers[s.name])) for s in ends if s.name in numbers}
        expression = expression.xreplace({series: series.xreplace(counts)})
    is_matrix = isinstance(expression, sp.MatrixBase)
    function, names = _as_function(expression.as_immutable() if is_matrix else expression)
    value = np.asarray(function(*map(numbers.get, names)))
    value = np.real_if_close(value.astype(complex))
    # SymPy has no 1-D arrays, so a row or a column stands for one, and a 1 x 1 for a number.
    same_entries = value.squeeze().shape == np.squeeze(expected).shape
    return value.reshape(np.shape(expected)) if same_entries and np.ndim(expected) < 2 else value


@lru_cache(maxsize=64, typed=True)
def _as_function(expression: Any) -> tuple[Callable[..., Any], list[str]]:
    """With the names of its arguments. One formula is asked for its value at many points."""
    expression = expression.doit()
    # A symbol that the student made again under a given name is that given symbol.
    given = {s: sp.Symbol(s.name, real=True) for s in expression.free_symbols}
    expression, symbols = expression.xreplace(given), list(set(given.values()))
    # Machine floats overflow at once where SymPy's exact numbers would grow without end.
    function = sp.lambdify(symbols, expression, ["numpy", "math"], docstring_limit=0)
    return function, [symbol.name for symbol in symbols]
