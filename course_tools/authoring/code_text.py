"""The words in a chapter's code: docstrings, comments, and the strings that a demo shows.

They are translated in the notebook itself, where a student reads them. A test is left as it is.
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path

from nbformat import NotebookNode

from course_tools import layout
from course_tools.authoring import po
from course_tools.submission.cells import role

Span = tuple[int, int]

_QUOTED = re.compile(r"""(?s)[rf]*("{3}|"|')(.*)\1""")
_COMMENT = re.compile(r"# (?!fmt:|noqa)(.*)")
_NO_WORDS = re.compile(r"\$.*?\$|\{[^{}']*\}")  # formulas and fields


def po_file(chapter: str, lang: str) -> Path:
    return layout.chapter_file(chapter, f"{lang}/code.po")


def read(chapter: str, lang: str) -> dict[str, str]:
    return po.read(po_file(chapter, lang))


def phrases(notebook: NotebookNode) -> list[str]:
    return [cell.source[start:end] for cell in notebook.cells for start, end in _spans(cell)]


def translated(cell: NotebookNode, catalogue: Mapping[str, str]) -> str:
    source = cell.source
    for start, end in reversed(_spans(cell)):
        phrase = source[start:end]
        source = source[:start] + (catalogue.get(phrase) or phrase) + source[end:]
    return source


def _spans(cell: NotebookNode) -> list[Span]:
    if cell.cell_type != "code" or role(cell) == "test":
        return []
    source = cell.source
    spans = [*_comments(source), *_strings(source, only_docstrings=role(cell) != "demo")]
    return sorted(
        s for s in spans if re.search("[A-Za-z]{2}", _NO_WORDS.sub("", source[slice(*s)]))
    )


def _starts(source: str) -> list[int]:
    """Of each line, counted from 1."""
    return [0, 0, *accumulate(len(line) + 1 for line in source.split("\n"))]


def _comments(source: str) -> Iterator[Span]:
    starts = _starts(source)
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            start, end = (starts[line] + column for line, column in (token.start, token.end))
            if words := _COMMENT.match(source, start, end):
                yield words.span(1)


def _strings(source: str, only_docstrings: bool) -> Iterator[Span]:
    starts, lines = _starts(source), source.split("\n")

    def offset(line: int | None, byte: int | None) -> int:
        assert line
        return starts[line] + len(lines[line - 1].encode()[:byte].decode())

    def within(node: ast.AST) -> Iterator[ast.expr]:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.JoinedStr | ast.Constant):
                if isinstance(node, ast.Expr) or not only_docstrings:
                    yield child
            elif child not in getattr(node, "decorator_list", ()):  # It names exercises.
                yield from within(child)

    for node in within(ast.parse(source)):
        ends = offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)
        if quoted := _QUOTED.fullmatch(source, *ends):
            yield quoted.span(2)
