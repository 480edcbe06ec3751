"""The numbers of the lab, by name: how each is written, and the sum that makes it.

A name is a letter and its indices, as in `v12`. A gradient's is `d` and its parameter's name.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from course_lib.i18n import Text

_LETTERS = {"gamma": "γ", "theta": "θ", "yhat": "ŷ"}
_SLOPES = {"slope_a": "f′(α{0} − γ{0})", "slope_yhat": "f′(β{0} − θ{0})"}
_LOW = str.maketrans("12", "₁₂")


class Sum(NamedTuple):
    name: str
    formula: str  # with the names of its ingredients in braces
    why: Text


def symbol(name: str) -> str:
    if name.startswith("d"):
        return f"∂E/∂{symbol(name[1:])}"
    letter, indices = name.rstrip("12"), re.sub(r"\D", "", name).translate(_LOW)
    return (
        _SLOPES[letter].format(indices)
        if letter in _SLOPES
        else _LETTERS.get(letter, letter) + indices
    )


def _sums() -> Iterator[Sum]:
    """In the order in which they can be worked out. `H` and `J` stand for indices."""

    def each(name: str, formula: str, why: Text) -> Iterator[Sum]:
        letters = [letter for letter in "HJ" if letter in name]
        for indices in product("12", repeat=len(letters)):
            filled = str.maketrans(dict(zip(letters, indices)))
            yield Sum(name.translate(filled), formula.translate(filled), why)

    weighs = Text("A unit weighs its inputs, subtracts its threshold, and applies the sigmoid f.")
    yield from each("aJ", "f({v1J} × {x1} + {v2J} × {x2} − {gammaJ})", weighs)
    yield from each("yhatJ", "f({w1J} × {a1} + {w2J} × {a2} − {thetaJ})", weighs)
    yield from each(
        "E", "(({yhat1} − {y1})² + ({yhat2} − {y2})²) / 2",
        Text("The loss compares each output with its target. From here, the way leads back."),
    )  # fmt: skip
    yield from each(
        "gJ", "{slope_yhatJ} × ({yJ} − {yhatJ})",
        Text("An output’s error term is its slope, times how far it falls short of its target."),
    )  # fmt: skip
    yield from each(
        "eJ", "{slope_aJ} × ({wJ1} × {g1} + {wJ2} × {g2})",
        Text("A hidden unit adds up what comes back along its weights, and applies its slope."),
    )  # fmt: skip
    ends = Text("A weight’s gradient needs only its two ends: the error term, and the signal.")
    threshold = Text("A threshold is a weight whose signal is always −1.")
    yield from each("dwHJ", "−{gJ} × {aH}", ends)
    yield from each("dthetaJ", "−{gJ} × (−1)", threshold)
    yield from each("dvHJ", "−{eJ} × {xH}", ends)
    yield from each("dgammaJ", "−{eJ} × (−1)", threshold)


SUMS = list(_sums())
