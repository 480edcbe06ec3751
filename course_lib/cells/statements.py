"""A cell as its top-level statements, each with the names that it sets and uses."""

import ast
import dis
import linecache
import re
import textwrap
import warnings
import zlib
from collections.abc import Iterator
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, NamedTuple

MOST_CHARACTERS = 200_000
_MOST_BROKEN_BLOCKS = 50
_STARTS_A_BLOCK = re.compile(r"[^\s#)\]}]")
_NAME_DEFINED = re.compile(r"^ ?(?:def|class)\s+(\w+)", re.MULTILINE)
_DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Statement:
    def __init__(self, node: ast.stmt, filename: str, lines: list[str]) -> None:
        self.node, self._filename, self._lines = node, filename, lines
        self.is_definition = isinstance(node, _DEFINITION)
        self.is_decorated = bool(getattr(node, "decorator_list", None))
        self.sets: set[str] = set()
        self.imports: set[str] = set()
        self.stores_in: set[str] = set()  # as by table[0] = 1
        self.passes: set[str] = set()  # to a call whose result is not kept, as by rows.append(1)
        for part in _outside_definitions(node):
            self._note(part)

    def _note(self, part: ast.AST) -> None:
        match part:
            case ast.Name(name, ast.Store()) | ast.ClassDef(name) | ast.FunctionDef(name):
                self.sets.add(name)
            case ast.alias(module, name):
                self.imports.add(name or module.partition(".")[0])
                self.sets |= self.imports
            case ast.Subscript(whole, _, ast.Store()) | ast.Attribute(whole, _, ast.Store()):
                self.stores_in.add(_root(whole))
            case ast.Expr(ast.Call(ast.Name("print" | "display"))):
                pass
            case ast.Expr(ast.Call(ast.Attribute() as method, arguments)):
                self.passes.update(map(_root, [method, *arguments[:1]]))
            case ast.Expr(ast.Call(_, arguments)):
                self.passes.update(map(_root, arguments))

    @cached_property
    def uses(self) -> set[str]:
        """The global names that it reads, at once or when its functions are called."""
        try:
            return set(_names_read(self._code))
        except SyntaxError:
            return set()

    @cached_property
    def _code(self) -> CodeType:
        with warnings.catch_warnings(action="ignore"):
            return compile(ast.Module([self.node], []), self._filename, "exec")

    @cached_property
    def text(self) -> str:
        """Without its comments and layout."""
        return ast.dump(self.node)

    @cached_property
    def is_stub(self) -> bool:
        """A function or class that is as it was handed out."""
        functions = [n for n in ast.walk(self.node) if isinstance(n, ast.FunctionDef)]
        bodies = [each.body[bool(ast.get_docstring(each)) :] for each in functions]
        return bool(bodies) and all(
            ast.unparse(line).startswith("raise NotImplementedError")
            for body in bodies
            for line in body
        )

    def run(self, namespace: dict[str, Any]) -> None:
        keep_text(self._filename, self._lines)
        exec(self._code, namespace)


def keep_text(filename: str, lines: list[str]) -> None:
    """As Jupyter does, put a cell's text where a traceback and a diagnosis can find it."""
    linecache.cache[filename] = 0, None, lines, filename


class Parsed(NamedTuple):
    statements: list[Statement]
    error: SyntaxError | None  # the first, if some of it is not Python
    names: set[str]  # all that it sets, or would if it were valid


@lru_cache(maxsize=4096)
def parsed(source: str) -> Parsed:
    text = source[:MOST_CHARACTERS].replace("\r\n", "\n").replace("\r", "\n")
    lines = textwrap.dedent(text).split("\n")
    nodes, errors = parse(lines)
    filename = f"<cell {zlib.crc32(source.encode(errors='replace')):08x}>"
    lines = [f"{line}\n" for line in lines]
    statements = [Statement(part, filename, lines) for node in nodes for part in _apart(node)]
    errors = [each for each in errors if not (each.text or "").startswith(("%", "!"))]
    names = set().union(*(each.sets for each in statements))
    broken = _NAME_DEFINED.findall(text) if errors else []
    return Parsed(statements, next(iter(errors), None), names.union(broken))


def parse(lines: list[str]) -> tuple[list[ast.stmt], list[SyntaxError]]:
    """Parse the lines, blanking in place each top-level block that is not Python."""
    errors: list[SyntaxError] = []
    while len(errors) < _MOST_BROKEN_BLOCKS:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines), "<cell>").body, errors
        except SyntaxError as error:
            errors.append(error)
            broken = min(error.lineno or 1, len(lines)) - 1
            starts = [i for i, line in enumerate(lines) if _STARTS_A_BLOCK.match(line)]
            start = max((i for i in starts if i <= broken), default=0)
            stop = min((i for i in starts if i > broken), default=len(lines))
            lines[start:stop] = [""] * (stop - start)
        except (ValueError, RecursionError, MemoryError):
            break
    return [], errors


def _apart(node: ast.stmt) -> list[ast.stmt]:
    """`import seaborn, math` gives math even where seaborn is missing."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        parts = (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
        return [ast.copy_location(part, node) for part in parts]
    return [node]


def _outside_definitions(node: ast.AST) -> Iterator[ast.AST]:
    waiting = [node]
    while waiting:
        yield (part := waiting.pop())
        if not isinstance(part, _DEFINITION | ast.Lambda | ast.comprehension):
            waiting += ast.iter_child_nodes(part)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return getattr(node, "id", "")


def _names_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names_read(step.argval)
