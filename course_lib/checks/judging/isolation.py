"""Keep a verdict independent of the notebook's state."""

import builtins
import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

import numpy as np

from course_lib.checks.judging import tensors

_PRINT_OPTIONS: dict[str, Any] = {
    "edgeitems": 3, "legacy": False, "linewidth": 75, "nanstr": "nan", "infstr": "inf",
    "precision": 8, "sign": "-", "suppress": False, "threshold": 1000, "floatmode": "maxprec",
}  # fmt: skip


def without_notebook_variables(test: Any) -> Callable[..., None]:
    """The same test, blind to the student's variables, even one called `sum` or `np`."""
    clean = {"__name__": __name__, "__builtins__": builtins, "np": np}
    return FunctionType(test.__code__, clean, test.__name__, test.__defaults__, test.__closure__)


@contextmanager
def standard_settings() -> Iterator[None]:
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(0)
    random.seed(0)
    try:
        with np.errstate(all="ignore"), np.printoptions(**_PRINT_OPTIONS):  # noqa: SIM117
            with warnings.catch_warnings(action="ignore"), tensors.standard_settings():
                yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)
