"""Faults that a single result shows: its kind, its shape, and numbers that are not finite."""

import re
from itertools import permutations
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.checks.judging import values
from course_lib.i18n import Text

_TOLERANCES = 1e-6, 1e-9


def part_name(path: str) -> Text:
    return Text("Item {path} of the result", path=path) if path else Text("The result")


def wrong_form(got: Any, expected: Any) -> Text | None:
    if isinstance(expected, tuple) and 2 <= len(expected) <= 4:
        fits = [values.agree(got, order, *_TOLERANCES) for order in permutations(expected)]
        if any(fits) and not fits[0]:
            return Text("The right values come back in the wrong order.")
        fits = [same_shapes(got, order) for order in permutations(expected)]
        if any(fits) and not fits[0]:
            return Text("To judge by their shapes, the items come back in the wrong order.")
    for path, part, wanted in values.paired(got, expected):
        if part is None:
            return _wrong_kind(_item(got, path), _item(expected, path), part_name(path))
        if part.shape != wanted.shape:
            return _wrong_shape(part, wanted, part_name(path))
    return None


def _item(value: Any, path: str) -> Any:
    for index in re.findall(r"\d+", path):
        value = value[int(index)]
    return value


def _wrong_kind(got: Any, wanted: Any, part: Text) -> Text:
    items = values.as_items(got)
    message = Text(
        "{part} is not of the kind, or has not the number of items, that the task states.",
        part=part,
    )
    if isinstance(wanted, tuple | list) and (items is not None or np.isscalar(got)):
        more = Text(
            "It has {count}, and should have {wanted}.",
            count=1 if items is None else len(items), wanted=len(wanted),
        )  # fmt: skip
    elif items is None:
        more = Text("It is of type {kind}.", kind=type(got).__name__)
    elif any(item is None for item in items):
        more = Text("Some of its items are None.")
    else:
        return message
    return Text("{message} {slip}", message=message, slip=more)


def same_shapes(got: Any, expected: Any) -> bool:
    return all(g is not None and g.shape == e.shape for _, g, e in values.paired(got, expected))


def _wrong_shape(got: Array, wanted: Array, part: Text) -> Text:
    if values.close(got.T, wanted, *_TOLERANCES):
        return Text("{part} is transposed.", part=part)
    if got.ndim != wanted.ndim and got.squeeze().shape == wanted.squeeze().shape:
        return Text(
            "{part} has the wrong shape: an axis of length 1 is missing, or one too many.",
            part=part,
        )
    if wanted.ndim == 1 and got.shape == wanted.shape * 2:
        return Text(
            "{part} has the wrong shape: a square table in place of a vector. "
            "Is a sum missing, or does a column (n, 1) meet a vector (n,)?",
            part=part,
        )
    if _reduces_to(got, wanted):
        return Text("{part} has the wrong shape: it is not yet summed or averaged.", part=part)
    if _reduces_to(wanted, got):
        return Text(
            "{part} has the wrong shape: it is summed or averaged over an axis that should stay.",
            part=part,
        )
    if got.size == wanted.size and values.close(got.ravel(), wanted.ravel(), *_TOLERANCES):
        return Text("{part} has the wrong shape, though its entries are right.", part=part)
    if not wanted.ndim:
        return Text(
            "{part} has the wrong shape: it holds several values, where one is asked for.",
            part=part,
        )
    if not got.ndim:
        return Text(
            "{part} has the wrong shape: it is one number, where an array is asked for.", part=part
        )
    return Text(
        "{part} has the wrong shape: {got}, where {wanted} is asked for.",
        part=part, got=got.shape, wanted=wanted.shape,
    )  # fmt: skip


def _reduces_to(larger: Array, smaller: Array) -> bool:
    # Zeros prove nothing: they also stand for a result of which only the shape is known.
    return bool(larger.size and smaller.any()) and any(
        values.close(np.asarray(reduce(larger, axis=axis)), smaller, *_TOLERANCES)
        for reduce in (np.sum, np.mean)
        for axis in (None, *range(larger.ndim))
    )


def not_finite(got: Any, expected: Any) -> Text | None:
    for path, part, wanted in values.paired(got, expected):
        if part is None or part.shape != wanted.shape:
            continue
        if (np.isfinite(wanted) & ~np.isfinite(part)).any():
            return Text(
                "{part} holds nan or inf where the true value is finite. Look for an overflow, "
                "a division by zero, or the log or root of a number that has none.",
                part=part_name(path),
            )
    return None
