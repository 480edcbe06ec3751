"""Imports and functions that the course no longer gives, and that the student's code still uses."""

import ast
import re
from collections.abc import Iterable

from course_tools.submission.definitions import definitions


def still_needed(old_given: Iterable[str], current: Iterable[str], own_code: str) -> list[str]:
    """The old statements, in their order, with those that they need in turn."""
    defined = {name for source in current for s in definitions(source) for name in _names(s)}
    used, needed = _words(own_code), []
    for statement in reversed([s for source in old_given for s in definitions(source)]):
        if (_names(statement) - defined) & used:
            needed.append(statement)
            used |= _words(statement)
    return needed[::-1]


def _words(code: str) -> set[str]:
    return set(re.findall(r"(?<![\w.])\w+", code))


def _names(statement: str) -> set[str]:
    match ast.parse(statement).body[0]:
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case assignment:
            names = (node for node in ast.walk(assignment) if isinstance(node, ast.Name))
            return {node.id for node in names if isinstance(node.ctx, ast.Store)}
