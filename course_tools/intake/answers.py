"""Whether a notebook holds any work."""

import ast
import re
import warnings

from nbformat import NotebookNode

from course_tools.submission.cells import is_project, role
from course_tools.submission.matching import match
from course_tools.submission.stamps import handed_out, stamp

_SAYS_NOTHING = re.compile(
    r"(def|class) .*:$|(import|from) |print\(|raise NotImplementedError|(pass|\.\.\.|return)$"
)
_EMPTY = NotebookNode(cell_type="markdown", source="")
_PLACEHOLDER = "YOUR ANSWER HERE"


def has_answers(notebook: NotebookNode, release: NotebookNode) -> bool:
    """Stray cells, comments and the wording of another edition are no answers."""
    course = release.cells
    cells = [cell for cell in notebook.cells if cell.source.strip()]
    above, is_free, given = None, is_project(release), handed_out(notebook, "")
    for cell, index in zip(cells, match(course, cells)):
        ours = None if index is None else course[index]
        if is_free and stamp(cell) not in given and _substance(cell) - _substance(ours or _EMPTY):
            return True  # A project may stand in any cell.
        if ours is None and above and above.cell_type == cell.cell_type == "markdown":
            ours = above  # A written answer may be typed below its placeholder.
        if ours and role(ours) == "answer" and _substance(cell) - _substance(ours):
            return True
        above = ours
    return False


def _substance(cell: NotebookNode) -> set[str]:
    text = cell.source.replace(_PLACEHOLDER, "")
    if cell.cell_type == "code":
        text = _without_remarks(text)
    lines = (line.strip() for line in text.splitlines())
    return {line for line in lines if line and not _SAYS_NOTHING.match(line)}


def _without_remarks(code: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value = ast.Constant(...)
        return ast.unparse(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
