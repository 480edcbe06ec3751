"""The most entries that an operation can make, told before it runs. See `fence`.

`sizes` counts the entries of each operand. What is not listed here may do anything, and so counts
as infinite. That includes all of PyTorch, and SymPy's `solve` and `simplify`.
"""

import math
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

import numpy as np

MOST_MADE = 1_000_000
_ENTRIES_OF_A_PIECE = 1_000  # An array, however short, costs about as much to make.
_LARGEST_INTEGER = 2**64
_CONTAINERS = list, tuple, set, frozenset, dict, deque


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# By name, whether a function or a method.
_NO_LARGER = _words("""
    abs all any append appendleft argmax argmin argsort array array_equal asarray astype
    atleast_1d atleast_2d average bool column_stack concatenate copy count count_nonzero cumprod
    cumsum deepcopy defaultdict deque diagonal dict discard empty_like enumerate expand_dims extend
    fill fill_diagonal filter flatnonzero flatten flip fliplr flipud float float64 frozenset
    full_like get hstack id index insert int isinstance item items iter keys len list map max mean
    median min moveaxis ndim next nonzero norm ones_like pop popleft prod ptp ravel remove reshape
    reverse reversed roll set setdefault setdiff1d shape shuffle size sort sorted squeeze stack std
    sum swapaxes tolist trace transpose tuple unique update values var vstack zeros_like zip
    add amax amin argwhere det inv broadcast_to delete divmod gradient ndenumerate rot90
    range slice sliding_window_view unravel_index ValueError
""")
_ELEMENTWISE = _words("allclose clip isclose where")
_PRODUCTS = _words(
    "at dot einsum inner kron matmul meshgrid outer solve take take_along_axis tensordot"
)
_SQUARES = _words("diag eigvals eigvalsh lstsq pinv tril triu")
_SIZED_BY_COUNTS = _words("""
    binomial empty full integers linspace ndindex normal ones rand randint randn random
    standard_normal uniform zeros
""")
_RESIZING = _words("array_split choice diff permutation repeat round split tile")  # an array
_SQUARED_BY_COUNTS = _words("eye identity tri")
_IN_SYMPY = _words("""
    Abs Integer Matrix Max Min Rational ceiling cos dot exp floor log multiply_elementwise sin sqrt
    tanh
""")
_IN_THE_COURSE = _words("relu sigmoid softmax")
_SLOW_IN_MATH = "comb", "factorial", "perm"


def of_call(function: Any, given: list[Any], sizes: list[int]) -> float:
    name, library = getattr(function, "__name__", ""), _library(function)
    if library == "sympy":
        return math.prod(sizes) if name in _IN_SYMPY else math.inf
    if library == "course_lib":
        return sum(sizes) if name in _IN_THE_COURSE else math.inf
    if library == "math":
        return math.inf if name in _SLOW_IN_MATH else 1
    if library not in ("builtins", "collections", "copy", "numpy", "_collections"):
        return math.inf
    is_lapack = "linalg" in str(getattr(function, "__module__", ""))
    if is_lapack and not all(map(math.isfinite, _numbers(given))):
        return math.inf  # It may go round for ever on nan or inf.
    if name in _PRODUCTS:
        return math.prod(sizes) * (len(sizes) if name == "meshgrid" else 1)
    if isinstance(function, np.ufunc) or name in _ELEMENTWISE:
        is_exact = any(hasattr(each, "free_symbols") for each in given)
        return math.inf if is_exact else _broadcast(given, sizes)
    if name in _NO_LARGER:
        return sum(sizes)
    if name in _SQUARES:
        return max(sizes, default=0) ** 2
    if name in _SIZED_BY_COUNTS:
        return math.prod(sizes) * _product_of_counts(given)
    if name in _RESIZING:
        counts = given[1:] if given and isinstance(given[0], np.ndarray | list) else given
        each = _ENTRIES_OF_A_PIECE if "split" in name else math.prod(sizes)
        return each * _product_of_counts(counts)
    if name in _SQUARED_BY_COUNTS:
        return _product_of_counts(given) ** 2
    if name == "arange":
        lengths = [abs(float(number)) for number in _numbers(given) if number]
        return 2 * max(lengths, default=0) / min([1.0, *lengths])
    if name == "pad" and given[1:]:
        width = max(map(abs, _numbers(given[1])), default=0)
        return math.prod(length + 2 * float(width) for length in np.shape(given[0]))
    return math.inf


def of_operator(name: str, left: Any, right: Any, sizes: list[int]) -> float:
    """`name` is as in the `operator` module, with an `i` before it for `+=` and the like."""
    name = name.removeprefix("i")
    if name in ("pow", "lshift") and not isinstance(left, float | np.ndarray | np.generic):
        # Exact numbers have no largest value, and a power of a matrix of symbols explodes.
        is_exact = isinstance(right, int) or getattr(right, "is_number", False)
        if is_exact and not abs(right) <= (2 if getattr(left, "is_Matrix", False) else 64):
            return math.inf
    if name == "mul":
        for items, times in [(left, right), (right, left)]:
            if isinstance(items, list | tuple | str | deque):
                return math.prod(sizes) * _product_of_counts(times)
    return math.prod(sizes) if name == "matmul" else _broadcast([left, right], sizes)


def of_indexing(whole: Any, index: Any) -> float:
    if whole is np.c_ or whole is np.r_:
        parts = index if isinstance(index, tuple) else [index]
        return math.inf if any(isinstance(part, slice) for part in parts) else 1
    if not isinstance(whole, np.ndarray):
        return 1 if is_data(whole) else math.inf  # np.mgrid[:n, :n] makes an array.
    parts = index if isinstance(index, tuple) else [index]
    arrays = [part for part in parts if isinstance(part, np.ndarray | list | tuple | range)]
    return whole.size * math.prod(map(np.size, arrays))


def is_unruly(value: Any) -> bool:
    """A value of few entries on which one operation may still take any time."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind not in "biuf"
    if isinstance(value, int):
        return abs(value) > _LARGEST_INTEGER
    if getattr(value, "is_Number", None) is True:
        return bool(value.is_finite and abs(value) > _LARGEST_INTEGER)
    return type(value).__module__.startswith("torch")


def may_reach_sympy(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(may_reach_sympy, value))
    return not isinstance(value, np.ndarray | float | int) and _library(value) == "sympy"


def is_data(value: Any) -> bool:
    formulas = (sympy.Basic, sympy.MatrixBase) if (sympy := sys.modules.get("sympy")) else ()
    return isinstance(value, (np.ndarray, np.generic, range, *_CONTAINERS, *formulas))


def is_type(value: Any) -> bool:
    """As a `dtype`, or the default of a `defaultdict`. A symbol is callable too."""
    if isinstance(value, type):
        return value in (bool, int, float, *_CONTAINERS) or issubclass(value, np.generic)
    return is_data(value)


def _library(function: Any) -> str:
    if isinstance(function, np.ufunc):
        return "numpy"
    module = getattr(function, "__module__", None)
    return str(module or type(getattr(function, "__self__", function)).__module__).split(".")[0]


def _broadcast(given: list[Any], sizes: list[int]) -> float:
    if math.prod(sizes) <= MOST_MADE:
        return math.prod(sizes)
    return math.prod(np.broadcast_shapes(*map(np.shape, given)))


def _numbers(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield from value.ravel().tolist()
    elif isinstance(value, (range, *_CONTAINERS)):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float | np.number):
        yield value


def _product_of_counts(value: Any) -> float:
    """A float may be a count too: `array_split` rounds one."""
    return math.prod(max(1.0, abs(float(n))) for n in _numbers(value) if math.isfinite(n))
