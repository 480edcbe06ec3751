"""Pick the imports, functions and constants out of a cell that cannot be run as a whole."""

import ast
import re
from collections.abc import Iterator

from course_lib.cells.statements import MOST_CHARACTERS, parse

_PURE_LIBRARIES = {"np", "sp", "math"}


def defines(source: str, name: str) -> bool:
    name = re.escape(name)
    pattern = rf"^(?:(?:def|class)[ \t]+{name}\b|{name}[ \t]*=(?!=))"
    return re.search(pattern, source, re.MULTILINE) is not None


def signatures(source: str) -> set[tuple[str, ...]]:
    """Each function's name, followed by those of its arguments."""
    statements, _errors = parse(source[:MOST_CHARACTERS].split("\n"))
    nodes = (node for statement in statements for node in ast.walk(statement))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    return {(each.name, *(argument.arg for argument in each.args.args)) for each in functions}


def definitions(source: str) -> list[str]:
    """The top-level statements that only give a name to something, each as it was typed."""
    lines = source[:MOST_CHARACTERS].replace("\r", "\n").split("\n")
    statements, _errors = parse(lines)
    work = {line for node in statements if not _is_definition(node) for line in _span(node)}
    spans = dict.fromkeys(map(_span, filter(_is_definition, statements)))
    # `import os; os.abort()` shares a line with work.
    return ["\n".join(lines[span.start : span.stop]) for span in spans if work.isdisjoint(span)]


def _span(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first - 1, node.end_lineno or node.lineno)


def _is_definition(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names_only = all(isinstance(target, ast.Name | ast.Tuple) for target in targets)
        is_lambda = isinstance(node.value, ast.Lambda)
        return names_only and (is_lambda or set(_callees(node)) <= _PURE_LIBRARIES)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _callees(node: ast.AST) -> Iterator[str]:
    """The first name of each call: `np` for `np.linalg.norm(x)`."""
    for call in ast.walk(node):
        if isinstance(call, ast.Call):
            callee = call.func
            while isinstance(callee, ast.Attribute):
                callee = callee.value
            yield getattr(callee, "id", "")
