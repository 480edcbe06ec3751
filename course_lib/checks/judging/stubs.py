"""An answer that is not written yet, or that calls one."""

import ast
import re
from typing import Any

from course_lib.checks.judging import student_code
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text

_FROM_PYTORCH = re.compile(' not implemented for |missing the required "forward"')


def is_stub(error: BaseException) -> bool:
    return isinstance(error, NotImplementedError) and not _FROM_PYTORCH.search(str(error))


def unwritten(answer: Any, error: BaseException) -> Failure:
    """A NotImplementedError: from the answer's stub, an earlier one's, or a line left behind."""
    frames = student_code.frames(answer, error)
    if not frames:
        return Failure(exception=error)
    code = frames[-1][0].f_code
    function = student_code.definition(code)
    if function and len(function.body) - bool(ast.get_docstring(function)) > 1:
        left = Text(
            "The line raise NotImplementedError() is still in {name}, beside your code. Delete it.",
            name=code.co_qualname,
        )
        return Failure(left, kind="error", is_explained=True)
    blank = Text(
        "{name} is not written yet. Put your answer in place of its line "
        "raise NotImplementedError(), and run it.",
        name=code.co_qualname,
    )
    if frames[1:]:
        return Failure(blank, kind="error", is_explained=True, needs=code.co_qualname)
    return Failure(blank, kind="not attempted", is_explained=True)
