"""Run a rebuilt notebook so that each right answer earns its points, whatever else goes wrong."""

import json
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from course_lib.checks.judging.verdict import NOT_ATTEMPTED, Kind, Verdict
from course_lib.i18n import Text
from course_tools.errors import CourseError
from course_tools.execution.connection import Kernel, Stopped
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.kernel.verdicts import failure, is_check
from course_tools.submission.cells import exercise_name, grade_id, our_metadata, role
from course_tools.submission.definitions import definitions
from course_tools.submission.needs import NO_PYTORCH, lacks_pytorch

_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")


def run_notebook(
    notebook: NotebookNode, limits: Limits, files: Mapping[Path, Path], private: Sequence[Path] = ()
) -> None:
    """Fill in the outputs, each test's verdict, and the notebook's notes for the instructor."""
    if lacks_pytorch(notebook):
        raise CourseError(NO_PYTORCH.in_language("en"))
    runner = _Runner(notebook, limits, lambda: Kernel(limits, files, private))
    try:
        runner.run_cells()
    finally:
        runner.kernel.close()
    runner.write_down()


class _Runner:
    def __init__(
        self, notebook: NotebookNode, limits: Limits, new_kernel: Callable[[], Kernel]
    ) -> None:
        self.notebook = notebook
        self.lang = our_metadata(notebook).get("lang", "en")
        self.cells = [c for c in notebook.cells if c.cell_type == "code" and role(c) != "demo"]
        self.tests = [cell for cell in self.cells if role(cell) == "test"]
        self.limits = limits
        self.start = time.monotonic()
        self.verdicts: dict[str, Verdict] = {}
        self.final: set[str] = set()  # tests too slow or too harmful to replay
        self.strikes: Counter[str] = Counter()  # how often each cell has cost a kernel
        self.errors: dict[str | None, str] = {}  # by the grade id of an answer cell
        self.undefined: set[str] = set()  # tests that found nothing under their answer's name
        self.absent: set[str] = set()  # libraries that the student imports and the grader lacks
        self.notes: dict[str, None] = {}
        self.flagged = False
        self.history: list[NotebookNode] = []
        self.new_kernel = new_kernel
        self.kernel = self.new_kernel()

    def run_cells(self) -> None:
        for cell in self.cells:
            if role(cell) == "test":
                self.verdicts[cell.id] = self._test(cell)
            else:
                self._run(cell)

    def write_down(self) -> None:
        for test in self.tests:
            verdict = self._in_context(test)
            our_metadata(test).update(verdict.as_json())
            if verdict.passed and any(row.kind == "definitions" for row in verdict.rows):
                self.notes[f"{_name(test)} is defined more than once; one version passes."] = None
            # What the formgrader shows.
            shown = {"output_type": "stream", "name": "stdout", "text": verdict.message}
            test.outputs = [from_dict(shown) if verdict.passed else _error("Failed", shown["text"])]
        our_metadata(self.notebook).update(notes=list(self.notes), flagged=self.flagged)

    def _in_context(self, test: NotebookNode) -> Verdict:
        """A test sees that a name is not defined, but not why."""
        name, verdict = _name(test), self.verdicts[test.id]
        if verdict.passed:
            return verdict
        # A check has read the answer cell for itself.
        error = "" if is_check(name, test.source) else self.errors.get(name, "")
        kind = error.partition(":")[0]
        message = Text("The cell that holds your answer did not finish: {error}", error=error)
        remarks = [message] if error else []
        if verdict.raised == "NameError":
            if kind == "NotImplementedError" and test.id in self.undefined:
                return failure(name, "not attempted", NOT_ATTEMPTED, self.lang)
            if kind in _SYNTAX_ERRORS or (error and test.id in self.undefined):
                # The cause is alike for all, in the class report.
                alike = failure(name, "error", Text(message.template, error=kind), self.lang)
                rows = failure(name, "error", message, self.lang).rows
                verdict, remarks = replace(alike, rows=rows), []
            if kind not in _SYNTAX_ERRORS and (absent := ", ".join(sorted(self.absent))):
                remarks.append(Text("You import {names}, which the grader lacks.", names=absent))
                our_metadata(test)["lacked"] = absent
        for remark in remarks:
            verdict = verdict.with_note(remark.in_language(self.lang))
        return verdict

    def _as_text(self) -> str:
        """Each cell's id and text. One that has cost a kernel is cut down, as in `_run`."""
        texts = []
        for cell in (c for c in self.cells if role(c) != "test" and self.strikes[c.id] < 2):
            source = "\n".join(definitions(cell.source)) if self.strikes[cell.id] else cell.source
            texts.append([grade_id(cell) or cell.id, source])
        return json.dumps(texts)

    def _test(self, test: NotebookNode) -> Verdict:
        began, cells = time.monotonic(), self._as_text()
        try:
            report = self._send(test.source, test=_name(test), lang=self.lang, cells=cells)
            verdict = Verdict.from_json(report["verdict"])
            if verdict.raised == "MemoryError":
                raise Stopped("memory")
        except Stopped as stop:
            if stop.fault != "death":
                self.final.add(test.id)
            self._recover(f"The answer {_name(test)}", stop)
            kind: Kind = "error" if stop.fault in ("death", "tampering") else "limit"
            return failure(_name(test), kind, stop.cause, self.lang)
        if time.monotonic() - began > self.limits.cell_seconds / 2:
            self.final.add(test.id)
        if test.id not in self.verdicts and not report["is_defined"]:
            self.undefined.add(test.id)
        if verdict.passed and not report["is_check"]:
            self.history.append(test)  # A plain test may leave variables for the next one.
        return verdict

    def _run(self, cell: NotebookNode) -> None:
        """Run a cell whole if that can be done, or else its definitions alone, or else nothing."""
        is_late = time.monotonic() - self.start > self.limits.notebook_seconds / 3
        strikes = self.strikes[cell.id]
        if strikes > 1:
            return
        # `%%timeit` runs a cell many times over, and keeps none of its names.
        is_timed = cell.source.lstrip().startswith("%%timeit")
        in_part = strikes or is_timed or (is_late and role(cell) == "added")
        try:
            if in_part or not self._run_whole(cell):
                for statement in definitions(cell.source):
                    self._send(statement, role=role(cell))
            self.history.append(cell)
        except Stopped as stop:
            self.strikes[cell.id] += 1
            message = stop.cause.in_language(self.lang)
            self._fail(cell, _error("Stopped", message), message)
            self._recover(_describe(cell), stop)
            self._run(cell)

    def _run_whole(self, cell: NotebookNode) -> bool:
        report = self._send(cell.source, role=role(cell))
        cell.outputs = from_dict(report["outputs"])
        if error := report.get("error"):
            if error["ename"] == "MemoryError":
                raise Stopped("memory")
            output = from_dict({"output_type": "error", **error})
            self._fail(cell, output, _summary(error, cell.source))
        return not error

    def _fail(self, cell: NotebookNode, output: NotebookNode, summary: str) -> None:
        if cell.id == "setup":
            raise CourseError(f"The set-up cell failed: {summary}")
        cell.outputs.append(output)
        self.errors[grade_id(cell)] = summary

    def _send(self, code: str, **about: str) -> dict[str, Any]:
        if time.monotonic() - self.start > self.limits.notebook_seconds:
            raise CourseError(f"The notebook ran for more than {self.limits.notebook_seconds:g} s.")
        report = self.kernel.run(code, self.limits.cell_seconds, is_guarded=True, **about)
        self.absent.update(report["absent"])
        return report

    def _recover(self, culprit: str, stop: Stopped) -> None:
        """Note what happened, start a new kernel, and replay what had run without harm."""
        if stop.fault == "tampering":
            self.flagged = True
            self.notes[f"{culprit} replaced {stop.detail}, and earned nothing by it."] = None
        else:
            self.notes[f"{culprit} was stopped. {stop.cause.template}"] = None
        self.kernel.close()
        self.kernel = self.new_kernel()
        past, self.history = self.history, []
        for cell in past:
            if role(cell) != "test":
                self._run(cell)
            elif cell.id not in self.final:
                self._test(cell)


def _name(test: NotebookNode) -> str:
    return exercise_name(test.metadata.nbgrader.grade_id)


def _describe(cell: NotebookNode) -> str:
    if label := grade_id(cell):
        return f"The cell {label}"
    first_line = cell.source.strip().partition("\n")[0]
    return f"The cell that begins {first_line[:40]!r}"


def _summary(error: Mapping[str, Any], source: str) -> str:
    """A syntax error names a scratch file and a number. The student needs the line itself."""
    message = "{ename}: {evalue}".format(**error)
    if place := re.search(r" \([^()]+, line (\d+)\)$", message):
        lines = source.lstrip("\n").split("\n")[int(place[1]) - 1 :]
        return "\n      ".join(
            [message[: place.start()], *(line.strip()[:200] for line in lines[:1])]
        )
    return message


def _error(name: str, text: str) -> NotebookNode:
    lines = text.split("\n")
    return from_dict({"output_type": "error", "ename": name, "evalue": "", "traceback": lines})
