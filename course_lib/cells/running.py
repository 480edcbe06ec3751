"""Run a whole cell where there is no kernel: in a build, or in the browser."""

import ast
import re
from typing import Any

from course_lib.cells.statements import keep_text


def without_magics(source: str) -> str:
    """Lines such as an instructor's `%matplotlib inline` mean nothing outside IPython."""
    return re.sub(r"(?m)^(%+|!)[a-z].*", "", source)


def run_cell(source: str, namespace: dict[str, Any], name: str = "") -> Any:
    """As in a notebook, the value of a last line that has one is the result."""
    filename = f"<cell {name}>"
    keep_text(filename, f"{source}\n".splitlines(keepends=True))
    tree = ast.parse(source, filename)
    last: Any = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), filename, "eval"), namespace)
