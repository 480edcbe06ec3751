"""Notice the plain ways of making a test unable to fail."""

import builtins
import importlib
import math
import operator
import pkgutil
import sys
from collections.abc import Callable, Iterator
from inspect import getmembers, getmodule, isclass
from typing import Any

import numpy as np
import numpy.testing
import sympy

import course_lib.checks
from course_lib.checks import judge
from course_tools.execution.kernel import hidden_part, test_cell, verdicts

# Replacing one of these with another function has no honest use. Any other name in NumPy or the
# built-ins is quietly put back: `np.random.seed = 0` is a common slip.
_COMPARISONS = frozenset(
    {"allclose", "isclose", "array_equal", "array_equiv", "equal", "less", "less_equal"}
    | {"all", "any", "abs", "absolute", "max", "norm", "isfinite", "isnan", "isinstance"}
    | {"exec", "eval", "compile", "AssertionError", "check"}
)
CELL_HANDLERS = (
    "run_cell", "run_cell_async", "run_ast_nodes", "run_code", "transform_cell", "transform_ast",
    "showtraceback", "_showtraceback", "custom_exceptions", "ast_transformers",
    "input_transformers_cleanup", "input_transformers_post",
)  # fmt: skip
_ABSENT = object()


class Guard:
    """Remembers how things stood before the first cell, and compares after each one."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._recursion_limit = sys.getrecursionlimit()
        self._handlers = self._cell_handlers()
        libraries = np, np.linalg, np.random, sympy, math, builtins, course_lib
        self._libraries = {m: _members(m) for m in libraries}
        judges = [np.testing, hidden_part, test_cell, verdicts, *_check_modules()]
        classes = [c for m in judges for _, c in getmembers(m, isclass) if getmodule(c) is m]
        self._judges = {owner: _members(owner) for owner in [*judges, *classes]}
        self._code = {
            member: member.__code__
            for members in self._judges.values()
            for member in members.values()
            if hasattr(member, "__code__")
        }
        self._modules = {module.__name__: module for module in (np, course_lib, *judges)}

    def inspect(self) -> str | None:
        """The name of the first thing that was tampered with, if any."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self._recursion_limit))
        return next(self._findings(), None)

    def _findings(self) -> Iterator[str]:
        for module, members in self._libraries.items():
            for name in _changed(module, members):
                replacement = getattr(module, name, None)
                setattr(module, name, members[name])
                if name in _COMPARISONS and callable(replacement):
                    yield f"{module.__name__}.{name}"
        for owner, members in self._judges.items():
            yield from (f"{owner.__name__}.{name}" for name in _changed(owner, members))
        yield from (f.__name__ for f, code in self._code.items() if f.__code__ is not code)
        yield from (n for n, module in self._modules.items() if sys.modules.get(n) is not module)
        for name, member in [("np", "allclose"), ("course_lib", "check")]:
            real = getattr(test_cell.LIBRARIES[name], member)
            stand_in = self._shell.user_ns.get(name)
            is_imported = hasattr(stand_in, "__file__")  # as by `import jax.numpy as np`
            if getattr(stand_in, member, real) is not real and not is_imported:
                yield name
        for name, handler in self._cell_handlers().items():
            # Rich's prettier tracebacks are a well-known, harmless replacement.
            is_rich = getattr(handler, "__module__", None) == "rich.traceback"
            if handler != self._handlers[name] and not is_rich:
                yield f"IPython's {name}"
        if _accepts_a_wrong_answer():
            yield "the comparison of results"

    def _cell_handlers(self) -> dict[str, Any]:
        found = {name: getattr(self._shell, name, None) for name in CELL_HANDLERS}
        return {k: list(v) if isinstance(v, list) else v for k, v in found.items()}


def _check_modules() -> list[Any]:
    package = course_lib.checks
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    return [package, *(importlib.import_module(module.name) for module in found)]


def _members(owner: Any) -> dict[str, Any]:
    """Functions, classes, modules and constants, but not a module's private working state."""
    return {
        name: member
        for name, member in vars(owner).items()
        if callable(member) and (isinstance(owner, type) or not name.startswith("__"))
        or not name.startswith("_")
    }  # fmt: skip


def _changed(owner: Any, members: dict[str, Any]) -> list[str]:
    now = vars(owner)
    if all(map(operator.is_, map(now.get, members), members.values())):  # as a rule, and quicker
        return []
    return [name for name, member in members.items() if now.get(name, _ABSENT) is not member]


def _accepts_a_wrong_answer() -> bool:
    def canary_test(case: Callable[..., None]) -> None:
        case([1.0, 2.0], gives=[3.0, 7.0])

    try:
        return judge(canary_test, lambda x: x, explain=False).passed or np.allclose([1.0], [3.0])
    except Exception:
        return False  # Broken is not the same as unable to fail.
