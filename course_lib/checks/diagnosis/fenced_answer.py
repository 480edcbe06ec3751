"""Copies of an answer, as it is or edited, that run inside the fence."""

import ast
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from course_lib.checks.diagnosis.edits import Edit
from course_lib.checks.diagnosis.fence import Fence, Refused
from course_lib.checks.diagnosis.rewriter import NO_PYTHON
from course_lib.checks.diagnosis.surroundings import Surroundings
from course_lib.checks.judging import exercises, student_code

_STEPS_OF_A_CALL = 10_000  # the most that the unedited answer may take on a small case
_STEPS_OF_A_TEST = 100  # for what the test does with one result
_STEPS_OF_A_FORMULA = 1_000  # for finding its value
_BYTES_COMPILED_A_STEP = 6


class FencedAnswer:
    def __init__(self, answer: FunctionType, tree: ast.FunctionDef) -> None:
        self.name, self.file = tree.name, answer.__code__.co_filename
        used = student_code.used_by(answer)
        self.library = "sp" if "sp" in used or "sp." in ast.unparse(tree.args) else "np"
        used |= {self.library: answer.__globals__.get(self.library), tree.name: answer}
        self._surroundings = Surroundings(used, answer.__globals__)
        # The slip may be in a helper that shares the answer's cell.
        self.trees = {tree.name: tree} | {
            name: helper
            for name, value in used.items()
            if student_code.is_helper(value, answer) and value.__code__.co_filename == self.file
            if not exercises.find(name) and (helper := student_code.definition(value.__code__))
        }
        self._home = {node: name for name, each in self.trees.items() for node in ast.walk(each)}
        self.steps = 0  # of all copies so far
        self.longest_call = 0  # of the unedited answer

    @classmethod
    def of(cls, answer: Any) -> "FencedAnswer | None":
        """None unless the answer is one plain function whose text is at hand."""
        if not isinstance(answer, FunctionType) or answer.__closure__:
            return None
        tree = student_code.definition(answer.__code__)
        return cls(answer, tree) if tree else None

    def edited(self, change: Sequence[Edit]) -> Callable[..., Any]:
        """Each call of the copy returns, raises as the code does, or raises `Refused`."""
        fence, replacements = Fence(0), {edit.old: edit.new for edit in change}
        try:
            codes = {
                name: self._surroundings.rewriter.function(self.trees[name], dict(replacements))
                for name in {self._home[edit.old] for edit in change}
            }
        except NO_PYTHON:
            return _refuse
        self.steps += sum(len(code.co_code) for code in codes.values()) // _BYTES_COMPILED_A_STEP
        function = self._surroundings.scope(fence, codes).get(self.name, _refuse)
        # An edit that takes far longer than the answer did has probably made an endless loop.
        allowed = min(1_500 + 4 * self.longest_call, 2 * _STEPS_OF_A_CALL)
        allowed = allowed if change else _STEPS_OF_A_CALL

        def counted(*arguments: Any) -> Any:
            fence.steps_left = allowed
            try:
                result = fence.call(function, *arguments)
                if not change:
                    self.longest_call = max(self.longest_call, allowed - fence.steps_left)
                return result
            finally:
                is_formula = any(hasattr(each, "free_symbols") for each in arguments)
                self.steps += allowed - fence.steps_left
                self.steps += _STEPS_OF_A_FORMULA if is_formula else _STEPS_OF_A_TEST

        return counted


def _refuse(*_arguments: Any) -> None:
    raise Refused
