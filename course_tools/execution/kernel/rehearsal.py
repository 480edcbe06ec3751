"""Use once, before any fork, what the libraries load only when it is first used."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from course_lib.checks import judge


def rehearse(run_cell: Callable[[str], object]) -> None:
    def slope_test(case: Any) -> None:
        case.formula(z=0.0, gives=0.25)

    judge(slope_test, lambda z: sp.diff(1 / (1 + sp.exp(-z)), z) * (1 - z), explain=False)
    run_cell("pass")
