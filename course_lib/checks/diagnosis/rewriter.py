"""Rewrite a syntax tree so that each operation in it goes through the `fence`."""

import ast
import copy
from types import CodeType
from typing import Any

FENCE = "fence here"  # No variable of the student's can have a space in its name.
NO_PYTHON = SyntaxError, ValueError, RecursionError  # what compiling such a tree may raise
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.BitAnd: "and", ast.BitOr: "or",
    ast.BitXor: "xor", ast.LShift: "lshift", ast.RShift: "rshift",
}  # fmt: skip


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
    function = _placed(ast.Attribute(_placed(ast.Name(FENCE, ast.Load())), method, ast.Load()))
    return _placed(ast.Call(function, list(arguments), list(keywords)))


def _placed(node: Any) -> Any:
    node.lineno = node.end_lineno = node.col_offset = node.end_col_offset = 1
    return node
