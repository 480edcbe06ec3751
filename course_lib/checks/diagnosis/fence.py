"""Run code that we made up so that it cannot hang, fill the memory or touch anything else.

No time limit can stop one call into C, and a browser has no second process. So the code is
rewritten to ask before each operation, and whatever might be large is refused before it starts.
Work is counted in steps, never timed, so a message is the same on every machine.
"""

import ast
import builtins
import copy
import itertools
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from course_lib.checks import isolation, student_code, values
from course_lib.checks.diagnosis import growth

MOST_ENTRIES = 20_000  # in any one value
_NAME = "fence here"  # No variable of the student's can have a space in its name.
_FLOATS = float, np.float64
NO_PYTHON = (
    SyntaxError,
    ValueError,
    RecursionError,
)  # what a rewritten tree may fail to compile with
_ENTRIES_A_STEP = 100
_STEPS_IN_SYMPY = 60
_MOST_CALLS_IN_SYMPY = 100_000  # for one operation
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift",
}  # fmt: skip


class Refused(BaseException):
    """Not an Exception, so that neither the answer nor its test takes it for their own."""


class Fence:
    def __init__(self, steps: int) -> None:
        self.steps_left = steps

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Refused

    def small(self, value: Any) -> Any:
        self._size(value)
        return value

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self.spend(1)
            yield item

    def operate(self, name: str, left: Any, right: Any) -> Any:
        sizes = [self._size(left), self._size(right)]
        self._allow(growth.of_operator(name, left, right, sizes))
        apply = getattr(operator, f"__{name}__")
        return self.small(_applied(apply, (left, right), {}, suspects=(left, right)))

    def compared(self, value: Any) -> Any:
        """A comparison may broadcast, so neither side may be more than the root of the limit."""
        self._allow(self._size(value) ** 2)
        return value

    def indexed(self, whole: Any) -> "_Indexed":
        return _Indexed(self, whole)

    def call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        given = [*arguments, *options.values()]
        sizes = list(map(self._size, given))
        if self._is_trusted(function):
            if _NAME not in function.__globals__:  # The test's own code may broadcast them.
                self._allow(sum(sizes) ** 2)
            return self.small(function(*arguments, **options))
        # A library would call these for itself, without asking.
        if any(callable(v) and not (self._is_trusted(v) or growth.is_type(v)) for v in given):
            raise Refused
        owner = getattr(function, "__self__", None)
        if growth.is_data(owner):
            given, sizes = [owner, *given], [self._size(owner), *sizes]
        self._allow(growth.of_call(function, given, sizes))
        return self.small(_applied(function, arguments, options, suspects=(function, *arguments)))

    def _is_trusted(self, function: Any) -> bool:
        """Fenced code, or a function that the test passed in."""
        names = function.__globals__ if isinstance(function, FunctionType) else {}
        return _NAME in names or names.get("__name__") == isolation.__name__

    def _size(self, value: Any) -> int:
        kind = type(value)
        if kind in _FLOATS or (kind is int and abs(value) < MOST_ENTRIES):  # the usual, made quick
            self.spend(1)
            return 1
        size = values.size(value, MOST_ENTRIES)
        if kind is np.ndarray:
            self.spend(2 + size // _ENTRIES_A_STEP)
        else:
            self.spend(size + _STEPS_IN_SYMPY * hasattr(value, "free_symbols"))
        if size > MOST_ENTRIES or growth.is_unruly(value):
            raise Refused
        return size

    def _allow(self, entries: float) -> None:
        if entries > growth.MOST_MADE:
            raise Refused


def _applied(function: Any, arguments: Any, options: dict[str, Any], suspects: Any) -> Any:
    """SymPy can take minutes over one small formula. It is all Python, so its calls are counted."""
    if not growth.may_reach_sympy(suspects):
        return function(*arguments, **options)
    previous, calls = sys.gettrace(), itertools.count()

    def count(*_event: Any) -> None:
        if next(calls) > _MOST_CALLS_IN_SYMPY:
            raise Refused

    sys.settrace(count)
    try:
        return function(*arguments, **options)
    finally:
        sys.settrace(previous)


class _Indexed:
    def __init__(self, fence: Fence, whole: Any) -> None:
        self.fence, self.whole = fence, whole

    def __getitem__(self, index: Any) -> Any:
        return self.whole[self._allowed(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.whole[self._allowed(index)] = self.fence.small(value)

    def __delitem__(self, index: Any) -> None:
        del self.whole[self._allowed(index)]

    def _allowed(self, index: Any) -> Any:
        self.fence._allow(growth.of_indexing(self.whole, self.fence.small(index)))
        return index


class Rewriter:
    """Makes fenced copies of syntax trees. A statement that no edit touches is copied only once."""

    def __init__(self) -> None:
        self._statements: dict[ast.AST, tuple[set[ast.AST], Any]] = {}

    def function(self, tree: ast.FunctionDef, replacements: dict[Any, Any]) -> CodeType:
        module = compile(ast.Module([self._copy(tree, replacements)], []), "<fenced>", "exec")
        return next(c for c in module.co_consts if getattr(c, "co_name", None) == tree.name)

    def expression(self, tree: ast.expr) -> CodeType:
        return compile(ast.Expression(self._copy(tree, {})), "<fenced>", "eval")

    def _copy(self, node: Any, replacements: dict[Any, Any]) -> Any:
        if isinstance(node, list):
            return [self._copy(item, replacements) for item in node]
        if not isinstance(node, ast.AST) or not (node._fields or isinstance(node, ast.stmt)):
            return node
        if isinstance(node, ast.stmt) and hasattr(node, "lineno"):
            if node not in self._statements:
                self._statements[node] = set(ast.walk(node)), self._rebuilt(node, {})
            parts, unedited = self._statements[node]
            if parts.isdisjoint(replacements):
                return unedited
        return self._rebuilt(replacements.pop(node, node), replacements)

    def _rebuilt(self, node: Any, replacements: dict[Any, Any]) -> Any:
        if isinstance(node, ast.AugAssign):
            place, read = node.target, copy.copy(node.target)
            read.ctx = ast.Load()
            name = _placed(ast.Constant(f"i{_OPERATORS[type(node.op)]}"))
            place, *operands = self._copy([place, read, node.value], replacements)
            return _placed(ast.Assign([place], _ask("operate", name, *operands)))
        fields = {name: self._copy(value, replacements) for name, value in ast.iter_fields(node)}
        return _fenced(_placed(type(node)(**fields)))


def _fenced(node: Any) -> Any:
    match node:
        case ast.BinOp(left, op, right):
            return _ask("operate", _placed(ast.Constant(_OPERATORS[type(op)])), left, right)
        case ast.Call(ast.Name("print")):
            return _placed(ast.Constant(None))
        case ast.Call(function, arguments, keywords):
            return _ask("call", function, *arguments, keywords=keywords)
        case ast.Compare(left, _, others):
            node.left = _ask("compared", left)
            node.comparators = [_ask("compared", side) for side in others]
        case ast.Subscript(whole):
            node.value = _ask("indexed", whole)
        case ast.For() | ast.comprehension():
            node.iter = _ask("each", node.iter)
        case ast.While():
            node.test = _ask("small", node.test)
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
            node.elt = _ask("small", node.elt)
        case ast.Return() | ast.Yield() | ast.Starred(ctx=ast.Load()) | ast.FormattedValue():
            node.value = node.value and _ask("small", node.value)
    return node


def _ask(method: str, *arguments: Any, keywords: Any = ()) -> ast.Call:
    function = _placed(ast.Attribute(_placed(ast.Name(_NAME, ast.Load())), method, ast.Load()))
    return _placed(ast.Call(function, list(arguments), list(keywords)))


def _placed(node: Any) -> Any:
    node.lineno = node.end_lineno = node.col_offset = node.end_col_offset = 1
    return node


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
        scope = self._shared | values.copied(self._data) | {_NAME: fence}
        for name, (function, code) in self._functions.items():
            scope[name] = _rebound(function, edited.get(name, code), scope)
        return scope


def _rebound(function: FunctionType, code: CodeType, scope: dict[str, Any]) -> Callable[..., Any]:
    twin = FunctionType(code, scope, function.__name__, values.copied(function.__defaults__))
    twin.__kwdefaults__ = values.copied(function.__kwdefaults__)
    return twin
