"""Demos run the student's own answers, once those answers pass their checks."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checks.notebook import standing
from course_lib.i18n import _
from course_lib.pytorch import stop_if_missing


def demo(*needs: str) -> Callable[[Callable[[], Any]], Any]:
    """Run the function below at once, unless one of the named exercises is unfinished.

    The function's name is bound to what it returns. Its variables stay its own, so no answer
    can come to rely on a demo, which grading skips.
    """

    def run(show: Callable[[], Any]) -> Any:
        stop_if_missing()
        notebook = show.__globals__
        judged = {name: standing(name, notebook) for name in needs}
        solved = {name: j.answer for name, j in judged.items() if j and j.verdict.passed}
        unfinished = [name for name in needs if name not in solved]
        if unfinished:
            message = _("This demo runs your code. Get {names} to pass, then run this cell again.")
            if any(name not in notebook for name in needs):
                message = _(
                    "This demo needs cells above it that have not run. Choose Run ▸ Run All Cells."
                )
            print(message.format(names=", ".join(unfinished)))
            return None
        answers = {name: _returning_arrays(answer) for name, answer in solved.items()}
        return FunctionType(show.__code__, notebook | answers)()

    return run


def _returning_arrays(answer: Any) -> Any:
    """The checks accept lists, generators and booleans, so the demos must too."""
    if isinstance(answer, type):
        return answer
    return wraps(answer)(lambda *args, **options: _plain(answer(*args, **options)))


def _plain(value: Any) -> Any:
    if isinstance(value, Iterator):
        value = list(value)
    if isinstance(value, np.ndarray | np.bool_):
        return value.astype(int) if value.dtype == bool else value
    if type(value) not in (list, tuple):
        return value
    first = value
    while isinstance(first, list) and first:
        first = first[0]
    if isinstance(first, Number | np.bool_):
        with suppress(ValueError):  # raised for a ragged list, which stays a list
            return _plain(np.array(value))
    return type(value)(map(_plain, value))
