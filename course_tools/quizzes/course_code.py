"""What the course's reference answers and named mistakes give, on any numbers."""

import ast
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from course_lib.cells.running import run_cell
from course_lib.checks.judging import exercises
from course_lib.i18n import Text
from course_tools.authoring import hints_file, reference
from course_tools.authoring.chapters import written_notebook
from course_tools.authoring.hints_file import Mistake
from course_tools.authoring.records import WrongAnswer
from course_tools.errors import CourseError
from course_tools.quizzes.notation import Wording, pair

_solved, _hints_file = cache(reference.solved), cache(hints_file.read)


def by_reference(
    exercise: str, ask: Callable[[Any], Any], *phrases: str
) -> tuple[Any, dict[Wording, Any]]:
    """`ask` of the exercise's reference answer, and of the mistake that each phrase names."""
    right = ask(_namespace(exercise)[exercise])
    with np.errstate(all="ignore"):
        wrong = {
            message: ask(function)
            for message, function in (_wrong_function(exercise, phrase) for phrase in phrases)
        }
    return right, wrong


@cache
def with_bug(exercise: str, phrase: str) -> tuple[Wording, list[str], int, str]:
    """The mistake's message, the lines that it leaves, the wrong one's index, and its mending."""
    message, ways = _named(exercise, phrase)
    right = _lines(_cell(exercise))
    for way in (way for way in ways if way == Mistake(way.edits)):
        wrong = _lines(way.applied(_cell(exercise)))
        changed = [i for i, (old, new) in enumerate(zip(right, wrong)) if old != new]
        if len(right) == len(wrong) and len(changed) == 1:
            return message, wrong, changed[0], right[changed[0]].strip()
    raise CourseError(f"the mistake {phrase!r} of {exercise} is no change to a single line")


def _chapter(exercise: str) -> str:
    if not (found := exercises.find(exercise)):
        raise CourseError(f"there is no exercise {exercise!r}")
    return found.chapter


@cache
def _namespace(exercise: str) -> dict[str, Any]:
    """A derivation needs only SymPy, so those of the chapter on PyTorch run without that."""
    chapter = _chapter(exercise)
    if not exercises.named(exercise).formula:
        return _solved(chapter)
    scope: dict[str, Any] = {}
    run_cell(f"import sympy as sp\n{_cell(exercise)}", scope, exercise)
    return scope


def _cell(exercise: str) -> str:
    return next(c.source for c in written_notebook(_chapter(exercise)).cells if c.id == exercise)


def _named(exercise: str, phrase: str) -> tuple[Wording, list[Mistake]]:
    mistakes = _hints_file(_chapter(exercise)).mistakes.get(exercise, {})
    found = [message for message in mistakes if phrase in message]
    if len(found) != 1:
        raise CourseError(
            f"{phrase!r} stands in {len(found)} of the mistakes of {exercise}, and not in one:"
            + "".join(f"\n  {message}" for message in found or mistakes)
        )
    return pair(Text(found[0])), mistakes[found[0]]


@cache
def _wrong_function(exercise: str, phrase: str) -> tuple[Wording, Any]:
    message, (way, *_) = _named(exercise, phrase)
    wrong = WrongAnswer((), way.applied(_cell(exercise)), way)
    return message, wrong.made(exercise, _namespace(exercise))


def _lines(cell: str) -> list[str]:
    """Printed afresh, so that no comment or stray bracket shows where the edit was made."""
    tree = ast.parse(cell)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
        elif isinstance(node, ast.arg):
            node.annotation = None
    return [line for line in ast.unparse(tree).splitlines() if line]
