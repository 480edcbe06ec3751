"""Run code that we made up so that it cannot hang, fill the memory or touch anything else.

No time limit can stop one call into C, and a browser has no second process. So the code is
rewritten to ask before each operation, and whatever might be large is refused before it starts.
Work is counted in steps, never timed, so a message is the same on every machine.
"""

import itertools
import operator
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checks.diagnosis import growth
from course_lib.checks.diagnosis.rewriter import FENCE
from course_lib.checks.judging import isolation, values

MOST_ENTRIES = 20_000  # in any one value
_FLOATS = float, np.float64
_ENTRIES_A_STEP = 100
_STEPS_IN_SYMPY = 60
_MOST_CALLS_IN_SYMPY = 100_000  # for one operation


class Refused(BaseException):
    """Not an Exception, so that neither the answer nor its test takes it for their own."""


class Fence:
    def __init__(self, steps: int) -> None:
        self.steps_left = steps

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Refused

    def small(self, value: Any) -> Any:
        self._size(value)
        return value

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.spend(1)
            yield item

    def operate(self, name: str, left: Any, right: Any) -> Any:
        sizes = [self._size(left), self._size(right)]
        self._allow(growth.of_operator(name, left, right, sizes))
        apply = getattr(operator, f"__{name}__")
        return self.small(_applied(apply, (left, right), {}, suspects=(left, right)))

    def compared(self, value: Any) -> Any:
        """A comparison may broadcast, so neither side may be more than the root of the limit."""
        self._allow(self._size(value) ** 2)
        return value

    def indexed(self, whole: Any) -> "_Indexed":
        return _Indexed(self, whole)

    def call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        given = [*arguments, *options.values()]
        sizes = list(map(self._size, given))
        if self._is_trusted(function):
            if FENCE not in function.__globals__:  # The test's own code may broadcast them.
                self._allow(sum(sizes) ** 2)
            return self.small(function(*arguments, **options))
        # A library would call these for itself, without asking.
        if any(callable(v) and not (self._is_trusted(v) or growth.is_type(v)) for v in given):
            raise Refused
        owner = getattr(function, "__self__", None)
        if growth.is_data(owner):
            given, sizes = [owner, *given], [self._size(owner), *sizes]
        self._allow(growth.of_call(function, given, sizes))
        return self.small(_applied(function, arguments, options, suspects=(function, *arguments)))

    def _is_trusted(self, function: Any) -> bool:
        """Fenced code, or a function that the test passed in."""
        names = function.__globals__ if isinstance(function, FunctionType) else {}
        return FENCE in names or names.get("__name__") == isolation.__name__

    def _size(self, value: Any) -> int:
        kind = type(value)
        if kind in _FLOATS or (kind is int and abs(value) < MOST_ENTRIES):  # the usual, made quick
            self.spend(1)
            return 1
        size = values.size(value, MOST_ENTRIES)
        if kind is np.ndarray:
            self.spend(2 + size // _ENTRIES_A_STEP)
        else:
            self.spend(size + _STEPS_IN_SYMPY * hasattr(value, "free_symbols"))
        if size > MOST_ENTRIES or growth.is_unruly(value):
            raise Refused
        return size

    def _allow(self, entries: float) -> None:
        if entries > growth.MOST_MADE:
            raise Refused


def _applied(function: Any, arguments: Any, options: dict[str, Any], suspects: Any) -> Any:
    """SymPy can take minutes over one small formula. It is all Python, so its calls are counted."""
    if not growth.may_reach_sympy(suspects):
        return function(*arguments, **options)
    previous, calls = sys.gettrace(), itertools.count()

    def count(*_event: Any) -> None:
        if next(calls) > _MOST_CALLS_IN_SYMPY:
            raise Refused

    sys.settrace(count)
    try:
        return function(*arguments, **options)
    finally:
        sys.settrace(previous)


class _Indexed:
    def __init__(self, fence: Fence, whole: Any) -> None:
        self.fence, self.whole = fence, whole

    def __getitem__(self, index: Any) -> Any:
        return self.whole[self._allowed(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.whole[self._allowed(index)] = self.fence.small(value)

    def __delitem__(self, index: Any) -> None:
        del self.whole[self._allowed(index)]

    def _allowed(self, index: Any) -> Any:
        self.fence._allow(growth.of_indexing(self.whole, self.fence.small(index)))
        return index
