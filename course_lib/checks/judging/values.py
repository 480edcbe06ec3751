"""Copying, comparing and showing the values that go into an answer and come out of it.

A value is an array, or a tuple, list or dict of values. A plain list of numbers means an array,
and a PyTorch tensor counts as one.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from numbers import Number
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.checks.judging import tensors
from course_lib.i18n import _

SHOWN_CHARACTERS = 900


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(v, Number) or _is_numbers(v) for v in value)


def map_arrays(function: Callable[[Array], Any], value: Any) -> Any:
    """Tensors are only copied."""
    if isinstance(value, np.ndarray):
        return function(value)
    if tensors.is_tensor(value):
        return tensors.cloned(value)
    if type(value) in (list, tuple):
        return type(value)(map_arrays(function, item) for item in value)
    if type(value) is dict:
        return {key: map_arrays(function, item) for key, item in value.items()}
    return value


def copied(value: Any) -> Any:
    return map_arrays(np.copy, value)


def from_literal(value: Any) -> Any:
    """Turn the lists of numbers that a case is written in into float arrays."""
    if _is_numbers(value) and value:
        return np.array(value, dtype=float)
    if type(value) in (list, tuple):
        return type(value)(from_literal(item) for item in value)
    return value


def as_numbers(value: Any) -> Array | None:
    """The value as a float array, or None if it is not made of real numbers."""
    try:
        array = np.asarray(tensors.as_arrays(value))
        if array.dtype.kind == "O":
            if any(item is None or isinstance(item, str) for item in array.flat):
                return None
        elif array.dtype.kind not in "biuf":
            return None
        return array.astype(float)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        return None


def as_items(value: Any) -> list[Any] | None:
    value = tensors.as_arrays(value) if tensors.is_tensor(value) else value
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    return list(value) if is_sequence else None


def paired(got: Any, expected: Any, path: str = "") -> Iterator[tuple[str, Array | None, Array]]:
    """Line up each expected array with its part of `got`: None where there is no such part."""
    if expected is ...:
        return
    if isinstance(expected, list | tuple):
        items = as_items(got)
        if items is None or len(items) != len(expected):
            yield path, None, np.empty(0)
            return
        for index, (item, wanted) in enumerate(zip(items, expected)):
            yield from paired(item, wanted, f"{path}[{index}]")
    else:
        yield path, as_numbers(got), np.asarray(tensors.as_arrays(expected), dtype=float)


def close(got: Array | None, expected: Array, rtol: float, atol: float) -> bool:
    return (
        got is not None
        and got.shape == expected.shape
        # Testing for equality first is many times quicker.
        and bool((got == expected).all() or np.isclose(got, expected, rtol, atol, True).all())
    )


def agree(got: Any, expected: Any, rtol: float, atol: float) -> bool:
    return all(close(g, e, rtol, atol) for _path, g, e in paired(got, expected))


def unchanged(after: Any, before: Any) -> bool:
    """Allows for rounding, since x += h followed by x -= h need not restore x exactly."""
    if tensors.is_tensor(before):
        return unchanged(*tensors.as_arrays((after, before)))
    if isinstance(before, np.ndarray):
        return close(after, before, rtol=1e-12, atol=1e-14)
    if type(before) in (list, tuple):
        return len(after) == len(before) and all(map(unchanged, after, before))
    if type(before) is dict:
        return after.keys() == before.keys() and all(unchanged(after[k], before[k]) for k in before)
    return after is before


def size(value: Any, most: float = math.inf, in_arrays: bool = True) -> int:
    """How many entries it has. Counting stops past `most`, since a list may hold itself."""
    count, waiting = 0, [value]
    while waiting and count <= most:
        item = waiting.pop()
        if isinstance(item, np.ndarray) or tensors.is_tensor(item):
            # An empty array of shape (0, n) can still be summed to n entries.
            count += math.prod(filter(None, item.shape)) if in_arrays else 1
        elif isinstance(item, str | range):
            count += len(item[: 2**30]) or 1
        else:
            count += 1
            if isinstance(item, list | tuple | set | frozenset | deque):
                waiting.extend(item)
            elif isinstance(item, dict):
                waiting.extend(item.values())
            elif hasattr(type(item), "free_symbols") and not isinstance(item, type):
                waiting.extend(item.flat() if hasattr(item, "flat") else getattr(item, "args", ()))
    return count


def shown(value: Any) -> str:
    try:
        text = _shown(value)
    except Exception:  # in a student's own __repr__
        text = f"<{type(value).__name__}>"
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + " ..."


def labelled(label: str, text: str) -> str:
    return f"{label} = " + text.replace("\n", "\n" + " " * (len(label) + 3))


def _shown(value: Any) -> str:
    if tensors.is_tensor(value):
        return f"{_shown(tensors.as_arrays(value))}   {value.dtype}"
    if isinstance(value, np.ndarray) and value.ndim:
        digits: Any = {"float_kind": ("{:.6g}" if value.dtype == "f4" else "{:.8g}").format}
        text = np.array2string(value, 80, separator=", ", formatter=digits, threshold=60)
        return _("{array}   shape {shape}").format(array=text, shape=value.shape)
    if isinstance(value, np.ndarray | np.generic):
        return _shown(value.item())
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, list | tuple):
        items = [_shown(item) for item in value[:20]] + ["..."] * (len(value) > 20)
        left, right = "[]" if isinstance(value, list) else "()"
        if all(np.isscalar(item) for item in value[:20]):
            return left + ", ".join(items) + right
        return left + ",\n".join(items).replace("\n", "\n ") + right
    if isinstance(value, np.random.Generator):
        return _("a random generator")
    if callable(value) and hasattr(value, "__name__"):
        return _(value.__doc__.splitlines()[0]) if value.__doc__ else value.__name__
    return tensors.described(value) or repr(value)
