"""Demos run the student's own answers, once those answers pass their checks."""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import wraps
from itertools import count
from numbers import Number
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.cells.readings import as_main
from course_lib.checks.judging import watching
from course_lib.checks.judging.verdict import wrapped
from course_lib.checks.notebook import current_verdict
from course_lib.i18n import _
from course_lib.pytorch import stop_if_missing

PATIENCE_SECONDS = 10
MANY_LINES = 200  # in one call. Code on whole arrays runs a few dozen.


def demo(*needs: str) -> Callable[[Callable[[], Any]], Any]:
    """Run the function below at once, unless one of the named exercises is unfinished.

    The function's name is bound to what it returns. Its variables stay its own, so no answer
    can come to rely on a demo, which grading skips.
    """

    def run(show: Callable[[], Any]) -> Any:
        stop_if_missing()
        notebook = show.__globals__
        judged = {name: current_verdict(name, notebook) for name in needs}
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
        answers = {name: returning_arrays(name, answer) for name, answer in solved.items()}
        try:
            return FunctionType(show.__code__, notebook | answers)()
        except Stop as reason:
            print(wrapped(str(reason)))
            return None

    return run


class Stop(Exception):
    """Ends a demo with this message, and no traceback."""


def timed(answer: Callable[..., Any]) -> Callable[..., Any]:
    """The answer, for a demo that calls it thousands of times. It stops a demo that would crawl.

    Time alone would blame a slow machine on the student, so the answer must run many lines too.
    """
    calls, seconds = 0, 0.0

    @wraps(answer)
    def call(*arguments: Any, **options: Any) -> Any:
        nonlocal calls, seconds
        calls += 1
        if seconds > PATIENCE_SECONDS:
            lines, seconds = count(), 0.0
            with watching.each_line(lambda _frame: next(lines), answer):
                result = answer(*arguments, **options)
            if (ran := next(lines)) > MANY_LINES:
                raise Stop(_too_slow(call.__name__, calls, ran))
            return result
        began = time.process_time()
        result = answer(*arguments, **options)
        seconds += time.process_time() - began
        return result

    return call


def _too_slow(name: str, calls: int, lines: int) -> str:
    return _(
        "Your {name} is right, and keeps its points, but it is too slow for this demo. The demo "
        "stopped at call {calls:,}, in which your code ran {lines:,} lines of Python. Replace the "
        "loops over entries with operations on whole arrays, and run it and the demo again."
    ).format(name=name, calls=calls, lines=lines)


def returning_arrays(name: str, answer: Any) -> Any:
    """The checks accept lists, generators and booleans, so the demos must too."""
    if isinstance(answer, type):
        return answer
    names = getattr(answer, "__globals__", {})

    @wraps(answer)
    def plain(*args: Any, **options: Any) -> Any:
        with as_main(names) if names.get("__name__") == "__main__" else nullcontext():
            return _plain(answer(*args, **options))

    plain.__name__ = name  # The answer may be a lambda.
    return plain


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
