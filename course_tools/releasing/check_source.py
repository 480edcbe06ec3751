"""An instructor's slips that would give a secret away, or cost the whole class a test."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    NbGraderPreprocessor,
)

from course_tools.errors import CourseError
from course_tools.submission.cells import grade_id, role

_LIKE_A_MARKER = re.compile(
    r"\W*(begin|start|end|stop)([\W_]+of)?[\W_]*"
    r"(hid+en([\W_]*(test|case)\w*)*|solutions?|mark(ing)?[\W_]*schemes?)\W*$",
    re.IGNORECASE,
)


class CheckSource(NbGraderPreprocessor):
    """The first step of a release. nbgrader hands out whatever a mistyped marker fails to hide."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        markers = self._markers()
        for number, cell in enumerate(nb.cells, 1):
            for slip in self._slips(cell, markers):
                label = f" ({grade_id(cell)})" if grade_id(cell) else ""
                raise CourseError(f"cell {number}{label} {slip}")
        return nb, resources

    def _slips(self, cell: NotebookNode, markers: dict[str, tuple[str, str]]) -> Iterator[str]:
        lines = cell.source.split("\n")
        for line in lines:
            is_remark = cell.cell_type != "code" or line.lstrip().startswith("#")
            is_exact = any(each in line for pair in markers.values() for each in pair)
            if is_remark and not is_exact and _LIKE_A_MARKER.match(line):
                spellings = ", ".join(each for pair in markers.values() for each in pair)
                yield (
                    f"would give away what stands near “{line.strip()}”. "
                    f"The markers are {spellings}."
                )
        for begin, end in markers.values():
            found = [begin in line for line in lines if begin in line or end in line]
            if found != [True, False] * (len(found) // 2):
                yield f"must have one {begin} above each {end}. Check their spelling."
        if role(cell) == "test":
            yield from _syntax_errors(cell.source)
            begin, end = map(re.escape, markers["tests"])
            visible = re.sub(f"(?s){begin}.*?{end}", "", cell.source)
            if re.search(r"(?m)^[^#\n]*\bcase\.hidden\(", visible):
                yield "would give away its hidden cases. Put the HIDDEN TESTS markers around them."

    def _markers(self) -> dict[str, tuple[str, str]]:
        tests = ClearHiddenTests(config=self.config)
        answers = ClearSolutions(config=self.config)
        schemes = ClearMarkScheme(config=self.config)
        return {
            "tests": (tests.begin_test_delimeter, tests.end_test_delimeter),
            "answers": (answers.begin_solution_delimeter, answers.end_solution_delimeter),
            "schemes": (schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
        }


def _syntax_errors(test: str) -> Iterator[str]:
    if error := _syntax_error(test):
        from IPython.core.inputtransformer2 import TransformerManager

        if _syntax_error(TransformerManager().transform_cell(test)):  # It may hold a magic.
            yield f"is not valid Python, so nobody could pass it. Line {error.lineno}: {error.msg}."


def _syntax_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<test>", "exec")
    except SyntaxError as error:
        return error
    return None
