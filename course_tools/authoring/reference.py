"""Run a chapter's reference answers, to learn what its tests leave to be filled in."""

import ast
import re
from collections import defaultdict
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.cells.running import run_cell
from course_lib.checks.judging import calls, exercises, watching
from course_lib.checks.judging.cases import Cases
from course_lib.checks.judging.running import attempt, quietly
from course_lib.checks.judging.trials import Trial
from course_tools.authoring import test_cells
from course_tools.authoring.chapters import written_notebook
from course_tools.errors import CourseError
from course_tools.submission.cells import role


def solved(chapter: str) -> dict[str, Any]:
    """The chapter's given code and reference answers, by name."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for cell in written_notebook(chapter).cells:
        if role(cell) in ("given", "answer"):
            run_cell(cell.source, namespace, f"{chapter}/{cell.id}")
    return namespace


@dataclass
class Observed:
    gives: list[str]
    trials: list[Trial]
    borrowed: set[str]  # the names that the reference calls in `course_lib`


class _Observer(Cases):
    """Takes a string for `gives` as the number of a blank, and notes what came back."""

    def __init__(self, answer: Any) -> None:
        super().__init__(answer, seed=0)
        self.results: dict[str, list[str]] = defaultdict(list)
        self.seen: list[Trial] = []
        self.borrowed: set[str] = set()

    def _call(self, arguments: tuple[Any, ...]) -> calls.Call:
        with watching.library_calls(self.borrowed):
            return calls.call(self.answer, arguments)

    def _add(self, got: Any, gives: Any, hint: str | None = None, **options: Any) -> Trial:
        if isinstance(gives, str):
            self.results[gives].append(_literal(got))
            gives = ...
        self.seen.append(super()._add(got, gives, hint, **options))
        return self.seen[-1]


def observe(name: str, test_source: str, answer: Any) -> Observed:
    first, *others = test_cells.visible(test_source).split(test_cells.BLANK)
    numbered = first + "".join(f'gives="{i}"{rest}' for i, rest in enumerate(others))
    cases = _Observer(answer)
    with quietly():
        if attempt(exercises.compiled(name, numbered), cases, nullcontext()):
            raise CourseError(f"{name}: the reference answer fails the visible part of its test.")
    results = [cases.results[str(i)] for i in range(test_source.count(test_cells.BLANK))]
    if any(len(each) != 1 for each in results):
        raise CourseError(f"{name}: `{test_cells.BLANK}` needs a visible case that runs once.")
    return Observed([each for (each,) in results], cases.seen, cases.borrowed)


def _literal(value: Any) -> str:
    if isinstance(value, tuple | list) and not all(map(np.isscalar, value)):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    if np.ndim(value):
        left, right = "()" if isinstance(value, tuple) else "[]"
        return left + ", ".join(_literal(item) for item in value) + right
    # Rounding hides the noise of a result that should have been 0.
    return f"{round(float(value), 15) + 0:.9g}".replace("inf", "np.inf")


def offered(chapter: str, name: str, namespace: dict[str, Any]) -> set[str]:
    """What of `course_lib` the chapter's code so far uses, and what the task names."""
    mentions = []
    for cell in written_notebook(chapter).cells:
        if cell.id == f"{name}_task":
            mentions += re.findall(r"`([\w.]+)", cell.source)
        elif role(cell) in ("given", "answer"):
            for node in ast.walk(ast.parse(cell.source)):
                if isinstance(node, ast.Attribute | ast.Name | ast.alias):
                    mentions.append(ast.unparse(node))
        if cell.id == name:
            break
    found = set()
    for mention in (text for text in mentions if re.fullmatch(r"[\w.]+", text)):
        with suppress(Exception):
            value = eval(mention, dict(namespace))
            if value.__module__.startswith("course_lib.") and ".checks" not in value.__module__:
                found.add(value.__name__)
    return found - {"use_language"}
