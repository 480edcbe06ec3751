"""Small, plausible changes to a reference answer."""

import ast
import copy

OPERATORS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult], ast.Pow: [ast.Mult], ast.FloorDiv: [ast.Div], ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd], ast.And: [ast.Or], ast.Or: [ast.And],
}  # fmt: skip
COMPARISONS = {
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
}  # fmt: skip
_PAIRS = [("sum", "mean"), ("max", "min"), ("maximum", "minimum"), ("argmax", "argmin"),
          ("any", "all"), ("zeros", "ones"), ("zeros_like", "ones_like")]  # fmt: skip
NAMES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


def _but(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node):
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_but(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.Compare(ops=[first, *others]):
            yield from (_but(node, ops=[op(), *others]) for op in COMPARISONS[type(first)])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.Attribute(attr="T", value=value):
            yield value
        case ast.Attribute(attr=name) if name in NAMES:
            yield _but(node, attr=NAMES[name])
        case ast.Call(keywords=keywords):
            for dropped in (k for k in keywords if k.arg in ("axis", "keepdims")):
                yield _but(node, keywords=[k for k in keywords if k is not dropped])
            for flipped in (k for k in keywords if k.arg == "axis" and ast.unparse(k) == "axis=1"):
                axis = ast.keyword("axis", ast.Constant(0))
                yield _but(node, keywords=[axis if k is flipped else k for k in keywords])


class _Swap(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _solution_lines(source):
    inside = False
    for number, line in enumerate(source.splitlines(), 1):
        inside = "### BEGIN SOLUTION" in line or (inside and "### END SOLUTION" not in line)
        if inside:
            yield number


def mutants(source):
    """Yield each mutant of the answer cell as (its changed line, its whole source)."""
    lines = set(_solution_lines(source))
    original = ast.unparse(ast.parse(source))
    seen = {original}
    for index, node in enumerate(ast.walk(ast.parse(source))):
        if getattr(node, "lineno", None) not in lines:
            continue
        for replacement in _replacements(node):
            tree = ast.parse(source)
            mutant = ast.unparse(_Swap(list(ast.walk(tree))[index], replacement).visit(tree))
            if mutant not in seen:
                seen.add(mutant)
                pairs = zip(mutant.splitlines(), original.splitlines())
                yield next(new for new, old in pairs if new != old).strip(), mutant
