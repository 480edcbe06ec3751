"""A test as its author writes it, as an instructor gets it, and as a student sees it."""

import ast
import json
import re

from nbformat import NotebookNode

from course_lib.checks.judging import exercises
from course_lib.i18n import Text
from course_tools.errors import CourseError
from course_tools.submission.cells import exercise_name, grade_id, role
from course_tools.submission.stamps import edition

BLANK = "gives=..."
PROGRESS = "course_lib.progress()"
_STUB = Text("YOUR CODE HERE")  # nbgrader's
_HIDDEN = re.compile(r"^ *### BEGIN HIDDEN TESTS$.*?^ *### END HIDDEN TESTS$\n?", re.M | re.S)


def completed(source: str, exercise: exercises.Exercise) -> str:
    """The whole test, standing alone: its results filled in, and its rule on library calls."""
    first, *others = source.split(BLANK)
    if len(others) != len(exercise.gives):
        raise CourseError(f"The record of {exercise.name} is stale. Run `nncourse build`.")
    source = first + "".join(f"gives={v}{rest}" for v, rest in zip(exercise.gives, others))
    if exercise.library is None:
        return source
    rule = f"    case.allow(library={json.dumps(exercise.library)})\n"
    return source.replace("_test(case):\n", f"_test(case):\n{rule}", 1)


def visible(source: str) -> str:
    return _HIDDEN.sub("", source)


def shorten(notebook: NotebookNode) -> None:
    """Leave one line of each test that `course_lib` holds, fold any other, and word the stubs."""
    points, stub = {}, _STUB.in_language(edition(notebook))
    for cell in notebook.cells:
        if cell.cell_type == "code" and role(cell) in ("answer", "test"):
            # With this tag, Jupyter's Run All goes on past an error, which is still shown.
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
        if role(cell) == "answer" and not cell.metadata.nbgrader.grade:
            cell.source = cell.source.replace(f"# {_STUB.template}", f"# {stub}")
        if role(cell) == "test":
            name = exercise_name(grade_id(cell) or "")
            points[name] = cell.metadata.nbgrader.points
            if (exercise := exercises.find(name)) and _same_code(cell.source, exercise.test):
                cell.source = f'course_lib.check("{name}")'
            else:
                cell.metadata.setdefault("jupyter", NotebookNode())["source_hidden"] = True
    if points not in exercises.contents().values():
        for cell in (cell for cell in notebook.cells if cell.source == PROGRESS):
            cell.source = f"course_lib.progress({json.dumps(points, ensure_ascii=False)})"


def _same_code(first: str, second: str) -> bool:
    if first.rstrip() == second.rstrip():  # Nearly always so, and parsing is slow.
        return True
    try:
        return ast.dump(ast.parse(first)) == ast.dump(ast.parse(second))
    except SyntaxError:  # An instructor's test may use IPython's own syntax.
        return False
