"""Nudge each number of an input, and see which entries of the result move.

The build records this for the reference. Where the student's answer differs, it ignores something
that counts, or mixes what should stay apart, whatever else is wrong with it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from course_lib.arrays import Array
from course_lib.checks.judging import calls, values
from course_lib.checks.judging.shapes import part_name
from course_lib.checks.judging.trials import Trial
from course_lib.i18n import Text

_MOST_NUMBERS = 60  # in the input, and in the result
_NUDGE, _JUMP = 1e-4, 1e-2


class Number(NamedTuple):
    whole: str  # the argument, or the item of the result, that it is an entry of
    place: tuple[int, ...]


def recorded(trial: Trial) -> str:
    """The reference's table of which entry moves with which, as text."""
    table = _table(trial.call.answer, trial)
    return "" if table is None else np.packbits(table).tobytes().hex()


def compare(answer: Callable[..., Any], trial: Trial, record: str) -> Text | None:
    ours = _table(answer, trial)
    if ours is None:
        return None
    bits = np.unpackbits(np.frombuffer(bytes.fromhex(record), np.uint8), count=ours.size)
    theirs = bits.reshape(ours.shape).astype(bool)
    inputs, outputs = _inputs(trial), _outputs(trial)
    for given, rows in _groups(inputs):
        for part, columns in _wholes(outputs):
            moves, should = ours[rows][:, columns].any(), theirs[rows][:, columns].any()
            fields: Any = {"given": given, "part": part_name(part)}
            if should and not moves:
                return Text("{part} stays the same when {given} changes, but should not.", **fields)
            if moves and not should:
                return Text("{part} changes with {given}, but should not.", **fields)
    return _mixed_rows(ours, theirs, inputs, outputs)


def _mixed_rows(
    ours: Array, theirs: Array, inputs: list[Number], outputs: list[Number]
) -> Text | None:
    for given, rows in _slices(inputs, axis=0):
        for place, columns in [*_slices(outputs, axis=0), *_slices(outputs, axis=1)]:
            if ours[rows][:, columns].any() and not theirs[rows][:, columns].any():
                return Text(
                    "{place} changes with {given}, but should not. Is something carried over "
                    "or shared between them, or is an index or an axis mixed up?",
                    place="result" + place, given=given,
                )  # fmt: skip
    return None


def _groups(numbers: list[Number]) -> Iterator[tuple[str, list[int]]]:
    """Whole arguments first, then their rows, then their columns."""
    yield from _wholes(numbers)
    yield from _slices(numbers, axis=0)
    yield from _slices(numbers, axis=1)


def _wholes(numbers: list[Number]) -> Iterator[tuple[str, list[int]]]:
    return _grouped([number.whole for number in numbers])


def _slices(numbers: list[Number], axis: int) -> Iterator[tuple[str, list[int]]]:
    before = ":, " * axis
    return _grouped([n.place[axis:] and f"{n.whole}[{before}{n.place[axis]}]" for n in numbers])


def _grouped(names: list[Any]) -> Iterator[tuple[str, list[int]]]:
    for name in dict.fromkeys(name for name in names if name != ()):
        yield name, [i for i, each in enumerate(names) if each == name]


def _inputs(trial: Trial) -> list[Number]:
    """Only floats are nudged. An integer is a size or a label."""
    return [
        Number(name, index)
        for name, value in trial.call.arguments.items()
        if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind == "f")
        for index in np.ndindex(np.shape(value))
    ]


def _outputs(trial: Trial) -> list[Number]:
    parts = values.paired(trial.expected, trial.expected)
    return [Number(path, index) for path, _, part in parts for index in np.ndindex(part.shape)]


def _table(answer: Callable[..., Any], trial: Trial) -> Array | None:
    inputs = _inputs(trial)
    if trial.what or trial.call.formula is not None:
        return None
    if not 0 < len(inputs) <= _MOST_NUMBERS or not 0 < len(_outputs(trial)) <= _MOST_NUMBERS:
        return None
    results = [_result(answer, trial, number) for number in [None, None, *inputs]]
    if any(result is None for result in results):
        return None
    plain, again, *nudged = np.array(results)
    # Randomness seems to move with everything, and a jump at a tie shows only the tie.
    if not np.array_equal(plain, again) or not np.allclose(nudged, plain, _JUMP, _JUMP):
        return None
    moves = ~np.isclose(nudged, plain, 1e-10, 1e-12)
    return moves if moves.any() else None


def _result(answer: Callable[..., Any], trial: Trial, nudge: Number | None) -> Array | None:
    arguments = values.copied(trial.call.arguments)
    if nudge:
        value = np.array(arguments[nudge.whole])
        value[nudge.place] += _NUDGE
        arguments[nudge.whole] = value if value.ndim else float(value)
    made = calls.call(answer, tuple(arguments.values()))
    parts = list(values.paired(made.result, trial.expected))
    if made.error or any(got is None or got.shape != wanted.shape for _, got, wanted in parts):
        return None
    result = np.concatenate([np.ravel(got) for _, got, _ in parts])  # type: ignore[arg-type]
    return result if np.isfinite(result).all() else None
