"""The small slips that people make in code, each as the edit that would undo it."""

import ast
import copy
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from course_lib.i18n import Text

_OPERATOR = Text("Look at the operator.")
_BRACKETS = Text("Look at what is worked out first, and at the brackets.")
_ORDER = Text("Look at the order.")
_NUMBER = Text("Look at the number.")
_NAME = Text("Is that the variable that you meant?")
_FUNCTION = Text("Is that the function that you meant?")
_AXIS = Text("Look at the axes.")
_EXTRA = Text("Is all of it needed?")
_MISSING = Text("Something is missing from it.")
_SIGN = Text("Look at the sign.")
_COUNT = Text("Count carefully: where does it start, and where does it end?")
_FIXED = Text("Should that be a fixed number?")
_UNCHANGED = Text("Should it change as the loop goes on?")
_START = Text("What should it start from?")
_ONE_ROW = Text("Multiplying a list does not copy what is in it, so all the rows are one list.")
_PLACE = Text("Should it be inside the loop or outside it?")

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.MatMult, ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv], ast.FloorDiv: [ast.Div], ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult], ast.And: [ast.Or], ast.Or: [ast.And], ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd], ast.Lt: [ast.LtE, ast.Gt, ast.GtE], ast.LtE: [ast.Lt, ast.GtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE], ast.GtE: [ast.Gt, ast.LtE, ast.Lt],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE], ast.NotEq: [ast.Eq], ast.In: [ast.NotIn],
    ast.NotIn: [ast.In], ast.Is: [ast.Eq], ast.IsNot: [ast.NotEq],
}  # fmt: skip
_CONFUSED = [
    "sum mean", "max min maximum minimum", "max argmax", "min argmin", "argmax argmin", "any all",
    "zeros ones", "zeros_like ones_like", "log log2 log10 exp", "std var", "sin cos", "dot outer",
    "floor ceiling", "append extend", "hstack vstack", "max mean", "max sum", "Max Min",
]  # fmt: skip
# `_` stands for the expression, `lib` for NumPy or SymPy, and `v` for each argument in turn.
_ANYWHERE = {"-_": _SIGN, "_.T": _AXIS, "_ ** 2": _MISSING, "_[:, None]": _AXIS}
_ON_A_VALUE = [
    "_ / 2", "2 * _", "1 - _", "1 / _", "abs(_)", "lib.sqrt(_)", "lib.log(_)", "lib.exp(_)",
    "lib.sum(_)", "lib.mean(_)", "_.sum(0)", "_.sum(1)", "_.copy()", "_[::-1]",
]  # fmt: skip
_FOR_A_NUMBER = ["{}", "1 - {}", "len({})"]
_WITH_AN_ARGUMENT = ["_ / len(v)", "_ * len(v)", "_ * v", "_ / v", "_ + v", "_ - v"]


@dataclass
class Edit:
    old: Any  # the node that is replaced
    new: Any
    advice: Text
    kind: str = ""  # Edits of one kind are also tried in pairs, as a slip is often made twice.
    marked: Any = None  # the node to point at, if not `old`
    is_habit: bool = False  # so often made twice that its pairs do not wait for the other edits

    @property
    def place(self) -> Any:
        return self.marked or self.old


def edits(function: ast.FunctionDef, library: str) -> Iterator[Edit]:
    """The likeliest first."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    arguments = [argument.arg for argument in function.args.args]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys(arguments + stored))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    owners = [
        n.value
        for n in nodes
        if isinstance(n, ast.Attribute) and ast.unparse(n.value) in ("np", "sp", "math")
    ]
    values = [n for n in nodes if _is_read(n) and n not in called and n not in owners]
    wholes = [n.value for n in nodes if isinstance(n, ast.Assign | ast.AugAssign | ast.Return)]
    results: list[Any] = [r for each in wholes if each for r in getattr(each, "elts", [each])]

    for node in nodes:
        yield from _other_starts(node)
        yield from _rewrites(node)
    yield from _moves(function)
    yield from _missing_updates(function)
    # A variable that is seldom read is the likeliest to have been meant.
    reads = Counter(node.id for node in values if isinstance(node, ast.Name))
    yield from _other_names(values, variables, [name for name in variables if reads[name] < 2])
    for end in _loop_ends(nodes):
        for shift in ("_ + 1", "_ - 1"):
            yield replace(_wrapped(end, shift, _COUNT), kind=f"end {shift}", is_habit=True)
    for group, advice in [(list(_counts(nodes)), _COUNT), (results, _MISSING)]:
        yield from (_wrapped(node, shift, advice) for node in group for shift in ("_ + 1", "_ - 1"))
    for first, second in combinations(range(len(arguments)), 2):
        signature = _but(function.args, args=_swapped(function.args.args, first, second))
        roles = Text(
            "Have {first} and {second} changed roles?",
            first=arguments[first], second=arguments[second],
        )  # fmt: skip
        yield Edit(function.args, signature, roles, marked=function.args.args[first])
    yield from _other_names(values, variables, [name for name in variables if reads[name] >= 2])
    for node in nodes:
        if isinstance(node, ast.Constant) and node.value not in (0, 1, 2, None):
            for text in (form.format(name) for name in arguments for form in _FOR_A_NUMBER):
                yield _wrapped(node, text, _FIXED)
    for template, advice in _ANYWHERE.items():
        yield from (
            _wrapped(n, template, advice) for n in values if not isinstance(n, ast.Constant)
        )
    operands = [n for n in values if n not in results and isinstance(n, ast.BinOp | ast.Call)]
    for group in (results, operands):
        for template in _ON_A_VALUE:
            yield from (_wrapped(n, template.replace("lib", library), _MISSING) for n in group)
        for template in _WITH_AN_ARGUMENT:
            for name in arguments:
                yield from (_wrapped(n, template.replace("v", name), _MISSING) for n in group)


def _other_names(values: list[Any], variables: list[str], meant: list[str]) -> Iterator[Edit]:
    for name in meant:
        for node in values:
            if isinstance(node, ast.Name) and node.id in variables and node.id != name:
                yield Edit(node, _but(node, id=name), _NAME, f"{node.id} {name}")


def _is_read(node: ast.AST) -> bool:
    kinds = ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute | ast.UnaryOp
    return isinstance(node, kinds) and not isinstance(getattr(node, "ctx", None), ast.Store)


def _but(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _swapped(items: list[Any], first: int, second: int) -> list[Any]:
    items = list(items)
    items[first], items[second] = items[second], items[first]
    return items


def _wrapped(node: Any, template: str, advice: Text) -> Edit:
    class Fill(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> Any:
            return node if name.id == "_" else name

    return Edit(node, Fill().visit(ast.parse(template, mode="eval").body), advice, template)


def _loop_ends(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.Call(ast.Name("range"), [end] | [_, end] | [_, end, _]):
                yield end


def _counts(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.Call(ast.Name("range") | ast.Attribute(attr="arange"), arguments):
                yield from arguments
            case ast.Slice(lower, upper):
                yield from filter(None, [lower, upper])
            case ast.Subscript(slice=ast.Name() | ast.BinOp() as index):
                yield index


def _other_starts(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.BinOp(ast.List([ast.List() | ast.BinOp(ast.List()) as row]), ast.Mult(), count):
            rows = _wrapped(row, f"[_ for row in range({ast.unparse(count)})]", _ONE_ROW)
            yield replace(rows, old=node)
        case ast.Assign(value=ast.Constant(0) as zero):
            yield from (Edit(zero, ast.Constant(start), _START) for start in (math.inf, -math.inf))
        case ast.Assign(value=ast.Call(ast.Attribute(attr="copy")) as start):
            yield _wrapped(start, "0 * _", _START)


def _rewrites(node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        for operator in _OPERATORS.get(type(node.op), []):
            kind = f"{type(node.op)} {operator}"
            yield Edit(node, _but(node, op=operator()), _OPERATOR, kind)
    match node:
        case ast.BinOp():
            yield from _regroupings(node)
        case ast.Call():
            yield from _other_calls(node)
        case ast.AugAssign(target, _, value):
            yield Edit(node, ast.Assign([target], value), _OPERATOR)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield Edit(node, ast.AugAssign(target, ast.Add(), value), _OPERATOR, "+=")
        case ast.Compare(ops=[comparison]):
            for other in _OPERATORS.get(type(comparison), []):
                yield Edit(node, _but(node, ops=[other()]), _OPERATOR, str(other))
        case ast.UnaryOp(_, operand):
            yield Edit(node, operand, _SIGN)
        case ast.Attribute(operand, "T"):
            yield Edit(node, operand, _AXIS, "no T")
        case ast.Constant(bool(flag)):
            yield Edit(node, ast.Constant(not flag), _NUMBER)
        case ast.Constant(int(number) | float(number)):
            for near in dict.fromkeys([number + 1, number - 1, 0, 1, 0.5]):
                if near != number:
                    yield Edit(node, ast.Constant(near), _NUMBER, f"{number} {near}")
        case ast.Tuple(items) | ast.List(items):
            for pair in combinations(range(min(len(items), 4)), 2):
                yield Edit(node, _but(node, elts=_swapped(items, *pair)), _ORDER, "swap")
        case ast.Expr(ast.Call()) | ast.Break() | ast.Continue():
            yield Edit(node, ast.Pass(), _EXTRA)


def _regroupings(node: ast.BinOp) -> Iterator[Edit]:
    left, operator, right = node.left, node.op, node.right
    yield from (Edit(node, kept, _EXTRA, f"without {ast.dump(lost)}")
                for kept, lost in [(left, right), (right, left)])  # fmt: skip
    if isinstance(operator, ast.Sub | ast.Div | ast.MatMult):
        yield Edit(node, ast.BinOp(right, operator, left), _ORDER, "reversed")
    if isinstance(operator, ast.Mult | ast.BitXor) and ast.unparse(right) == "2":
        yield Edit(node, _but(node, op=ast.Pow()), _OPERATOR, "power")
    if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
        yield Edit(node, _but(left, right=ast.BinOp(left.right, operator, right)), _BRACKETS)
    if isinstance(right, ast.BinOp):
        yield Edit(node, _but(right, left=ast.BinOp(left, operator, right.left)), _BRACKETS)
    if isinstance(left, ast.Call) and left.args:
        inside = ast.BinOp(left.args[0], operator, right)
        yield Edit(node, _but(left, args=[inside, *left.args[1:]]), _BRACKETS)


def _other_calls(call: ast.Call) -> Iterator[Edit]:
    function, arguments = call.func, call.args
    field = "attr" if isinstance(function, ast.Attribute) else "id"
    name = getattr(function, field, "")
    for group in (group.split() for group in _CONFUSED):
        for other in (other for other in group if name in group and other != name):
            yield Edit(function, _but(function, **{field: other}), _FUNCTION, other)
    for pair in combinations(range(min(len(arguments), 4)), 2):
        yield Edit(call, _but(call, args=_swapped(arguments, *pair)), _ORDER)
    if arguments:
        yield Edit(call, arguments[0], _EXTRA, f"no {name}")
    elif isinstance(function, ast.Attribute):
        yield Edit(call, function.value, _EXTRA, f"no {name}")
    if arguments and isinstance(inner := arguments[0], ast.BinOp):
        outside = _but(inner, left=_but(call, args=[inner.left, *arguments[1:]]))
        yield Edit(call, outside, _BRACKETS)
    if name in ("sum", "mean", "max", "min", "std", "var", "argmax", "argmin", "norm"):
        for options in ("", "axis=0", "axis=1", "axis=-1", "axis=-1, keepdims=True"):
            keywords = ast.parse(f"f({options})", mode="eval").body.keywords  # type: ignore[attr-defined]
            yield Edit(call, _but(call, keywords=keywords), _AXIS, f"({options})")


def _moves(function: ast.FunctionDef) -> Iterator[Edit]:
    """A statement moved out of the loop that it stands in, or into the one that it follows."""
    for block in ast.walk(function):
        body = block.body if isinstance(block, ast.FunctionDef | ast.For | ast.While) else []
        for i, loop in enumerate(body):
            if not isinstance(loop, ast.For | ast.While):
                continue
            before, inside, after = body[:i], loop.body, body[i + 1 :]
            moves = [
                (inside[-1], [*before, _but(loop, body=inside[:-1]), inside[-1], *after]),
                (inside[0], [*before, inside[0], _but(loop, body=inside[1:]), *after]),
            ]
            for start in (each for each in before if isinstance(each, ast.Assign)):
                others = [each for each in before if each is not start]
                moves.append((start, [*others, _but(loop, body=[start, *inside]), *after]))
            for first in after[:1]:
                moves.append((first, [*before, _but(loop, body=[*inside, first]), *after[1:]]))
            yield from (Edit(block, _but(block, body=new), _PLACE, marked=m) for m, new in moves)


def _missing_updates(function: ast.FunctionDef) -> Iterator[Edit]:
    """A "best so far" or a "previous" that is set before a loop, and never again."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    stores = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
    for start in function.body:
        match start:
            case ast.Assign([ast.Name(name) as variable]) if stores[name] == 1:
                for block, value in _updates_of(name, function):
                    body = [*block.body, ast.Assign([variable], value)]
                    yield Edit(block, _but(block, body=body), _UNCHANGED, marked=start)


def _updates_of(name: str, function: ast.FunctionDef) -> Iterator[tuple[Any, ast.expr]]:
    for block in ast.walk(function):
        match block:
            case ast.If(ast.Compare(ast.Name(id=compared), _, [other])) if compared == name:
                yield block, other
            case ast.If(ast.Compare(other, _, [ast.Name(id=compared)])) if compared == name:
                yield block, other
            case ast.For(ast.Name(item)):
                yield block, ast.Name(item, ast.Load())
