"""Read the student's own code."""

import ast
import linecache
import traceback
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any


def is_own(frame: FrameType, answer: Any) -> bool:
    return frame.f_globals.get("__name__") in ("__main__", getattr(answer, "__module__", None))


def frames(answer: Any, error: BaseException) -> list[tuple[FrameType, traceback.FrameSummary]]:
    """The student's part of an error's traceback."""
    steps = zip(traceback.walk_tb(error.__traceback__), traceback.extract_tb(error.__traceback__))
    return [(frame, place) for (frame, _), place in steps if is_own(frame, answer)]


def last_line(answer: Any, error: BaseException) -> str:
    return "".join(place.line or "" for _, place in frames(answer, error)[-1:])


def cell_tree(code: CodeType) -> ast.AST:
    """The cell that the code came from, which is empty if its text is not known."""
    return _parsed("".join(linecache.getlines(code.co_filename)))


@lru_cache(maxsize=16)
def _parsed(source: str) -> ast.AST:
    with suppress(SyntaxError):
        return ast.parse(source)
    return ast.parse("")


def definition(code: CodeType) -> ast.FunctionDef | None:
    for node in ast.walk(cell_tree(code)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first_line == code.co_firstlineno:
                return node
    return None


def underlined(filename: str, node: Any) -> str:
    """The first line of a node, with a mark under the node."""
    line = linecache.getline(filename, node.lineno).rstrip()
    last = node.end_col_offset if node.end_lineno == node.lineno else None
    # A node's columns count bytes.
    start, end = (len(line.encode()[:column].decode()) for column in (node.col_offset, last))
    indent = len(line) - len(line.lstrip())
    return f"{line[indent:]}\n{' ' * (start - indent)}{'^' * (end - start)}"


def used_by(answer: Any) -> dict[str, Any]:
    """The notebook's names that the answer uses, by itself or through its helpers."""
    used: dict[str, Any] = {}
    waiting = [answer] if isinstance(answer, FunctionType) else []
    while waiting:
        for name in _global_names(waiting.pop().__code__):
            if name in answer.__globals__ and name not in used:
                used[name] = answer.__globals__[name]
                if is_helper(used[name], answer):
                    waiting.append(used[name])
    return used


def is_helper(value: Any, answer: Any) -> bool:
    return isinstance(value, FunctionType) and value.__globals__ is answer.__globals__


def _global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _global_names(inner)
