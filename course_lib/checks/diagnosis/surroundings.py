"""The variables and helpers that fenced code runs among."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from course_lib.checks.diagnosis.fence import MOST_ENTRIES, Fence, Refused
from course_lib.checks.diagnosis.rewriter import FENCE, NO_PYTHON, Rewriter
from course_lib.checks.judging import student_code, values


def _already_imported(name: str, *arguments: Any) -> Any:
    if name not in sys.modules:
        raise Refused
    return __import__(name, *arguments)


_BUILTINS = vars(builtins) | {"__import__": _already_imported}


class Surroundings:
    """The variables that some code uses. Each run gets its own arrays, lists and dicts."""

    def __init__(self, names: dict[str, Any], notebook: dict[str, Any]) -> None:
        self.rewriter = Rewriter()
        self._functions: dict[str, tuple[FunctionType, CodeType]] = {}
        self._shared: dict[str, Any] = {"__builtins__": _BUILTINS}
        self._data: dict[str, Any] = {}
        for name, value in names.items():
            if isinstance(value, FunctionType) and value.__globals__ is notebook:
                tree = student_code.definition(value.__code__)
                if tree and not value.__closure__:
                    with suppress(*NO_PYTHON):
                        self._functions[name] = value, self.rewriter.function(tree, {})
            elif callable(value) or isinstance(value, ModuleType):
                self._shared[name] = value
            elif values.size(value, MOST_ENTRIES) <= MOST_ENTRIES:
                self._data[name] = value

    def scope(self, fence: Fence, edited: dict[str, CodeType]) -> dict[str, Any]:
        scope = self._shared | values.copied(self._data) | {FENCE: fence}
        for name, (function, code) in self._functions.items():
            scope[name] = _rebound(function, edited.get(name, code), scope)
        return scope


def _rebound(function: FunctionType, code: CodeType, scope: dict[str, Any]) -> Callable[..., Any]:
    twin = FunctionType(code, scope, function.__name__, values.copied(function.__defaults__))
    twin.__kwdefaults__ = values.copied(function.__kwdefaults__)
    return twin
