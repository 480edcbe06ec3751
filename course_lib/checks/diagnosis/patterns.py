"""Recognise a wrong sign, factor or offset. A pattern counts only if every case shows it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.i18n import Text

_RTOL = 1e-5


@dataclass
class Sample:
    got: Array
    expected: Array
    arguments: dict[str, Any]


def pattern(samples: list[Sample], part: Text) -> Text | None:
    got = np.concatenate([s.got.ravel() for s in samples])
    expected = np.concatenate([s.expected.ravel() for s in samples])
    # Any one number is some multiple of any other, so ask for two.
    if len(np.unique(np.abs(expected[expected != 0]))) < 2:
        return None

    largest = np.argmax(np.abs(expected))
    factor = got[largest] / expected[largest]
    if _fits(got, 0 * expected):
        return Text("{part} is zero on every case.", part=part)
    if _fits(got, -expected):
        return Text("{part} has the wrong sign.", part=part)
    if _fits(got, factor * expected) and not _fits(got, expected):
        return _factor(part, _number(factor))
    offset = (got - expected)[np.argmin(np.abs(expected))]
    if _fits(got, expected + offset) and not _fits(got, expected):
        return _offset(part, f"{offset:.5g}")

    for symbol, meaning, scale in _scales(samples):
        for constant, power in product((1, 2, 0.5, -1, -2, -0.5), (1, -1, 2, -2, 0.5, -0.5)):
            if _fits(got, constant * scale**power * expected):
                return _factor(part, _term(constant, symbol, power), meaning)
        step = ((got - expected) / scale)[np.argmin(np.abs(expected))]
        if meaning and _fits(got, expected + step * scale) and not _fits(got, expected):
            return _offset(part, f"{step:.5g}·{symbol}", meaning)

    return None if len(np.unique(got)) < 3 else _other_relation(samples, got, expected, part)


def _other_relation(samples: list[Sample], got: Array, expected: Array, part: Text) -> Text | None:
    if _fits(got, np.trunc(expected)):
        return Text("{part} has lost its fractions. Is an array of integers in use?", part=part)
    if np.allclose(got, expected, rtol=1e-3, atol=0):
        return Text(
            "{part} is close, but not close enough. Is something rounded, or a small number added?",
            part=part,
        )
    for guess, relation in [
        (expected**2, Text("the square of")),
        (np.sqrt(expected), Text("the square root of")),
        (1 / expected, Text("one over")),
        (1 - expected, Text("one minus")),
        (np.abs(expected), Text("the absolute value of")),
        (np.exp(expected), Text("the exponential of")),
        (np.log(expected), Text("the logarithm of")),
    ]:
        if _fits(got, guess):
            return Text(
                "{part} is {relation} the expected one on every case.", part=part, relation=relation
            )
    if all(_fits(np.sort(s.got, axis=None), np.sort(s.expected, axis=None)) for s in samples):
        return Text("{part} has the right entries in the wrong places.", part=part)
    return None


def _fits(got: Array, guess: Array) -> bool:
    return bool(np.allclose(got, guess, rtol=_RTOL, atol=1e-12))


def _factor(part: Text, factor: str, meaning: Text | str = "") -> Text:
    return Text(
        "{part} is {factor} times the expected one on every case{where}.",
        part=part, factor=factor, where=meaning,
    )  # fmt: skip


def _offset(part: Text, offset: str, meaning: Text | str = "") -> Text:
    return Text(
        "{part} is off by {offset} on every case{where}. Is a term missing, or one too many?",
        part=part, offset=offset, where=meaning,
    )  # fmt: skip


def _number(value: float) -> str:
    fraction = Fraction(value).limit_denominator(12)
    return str(fraction) if abs(fraction - value) < _RTOL * abs(value) else f"{value:.5g}"


def _term(constant: float, symbol: str, power: float) -> str:
    top, bottom = Fraction(constant).as_integer_ratio()
    variable = "√" * (abs(power) == 0.5) + symbol + "²" * (abs(power) == 2)
    above = [str(abs(top))] * (abs(top) != 1) + [variable] * (power > 0)
    below = [str(bottom)] * (bottom != 1) + [variable] * (power < 0)
    divisor = f"({'·'.join(below)})" if len(below) > 1 else "".join(below)
    return "-" * (top < 0) + ("·".join(above) or "1") + (f"/{divisor}" if below else "")


def _scales(samples: list[Sample]) -> Iterator[tuple[str, Text | str, Array]]:
    """The sizes and numbers among the arguments that vary between cases, one per element."""
    for name in samples[0].arguments:
        given: list[Any] = [s.arguments.get(name) for s in samples]
        found: list[tuple[str, Text | str, list[Any]]] = []
        if all(isinstance(v, int | float) for v in given):
            found.append((name, "", given))
        elif all(isinstance(v, np.ndarray) and v.ndim for v in given):
            rows = Text(", where n is the length of {name}", name=name)
            columns = Text(", where d is the number of columns of {name}", name=name)
            entries = Text(", where m is the number of entries of {name}", name=name)
            found.append(("n", rows, [len(v) for v in given]))
            found.append(("d", columns, [v.shape[-1] for v in given]))
            found.append(("m", entries, [v.size for v in given]))
        for symbol, meaning, scale in found:
            if len(set(scale)) > 1:
                sizes = [s.got.size for s in samples]
                yield symbol, meaning, np.repeat(np.array(scale, dtype=float), sizes)
