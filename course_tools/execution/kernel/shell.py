"""An IPython shell whose reply to each cell holds all that the grader needs to know.

Each request and each reply is one line of JSON.
"""

import json
import os
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.cells.readings import Cell
from course_lib.checks import Verdict
from course_lib.checks.judging import watching
from course_tools.execution.kernel.absent_libraries import SkipAbsentLibraries
from course_tools.execution.kernel.guard import Guard
from course_tools.execution.kernel.outputs import Capture, CapturedStream, plain
from course_tools.execution.kernel.test_cell import run_test

_capture = Capture()


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        """No `Out[1]:`."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _capture.display(format_dict)


class _Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        _capture.display(data)

    def clear_output(self, wait: bool = False) -> None:
        """The marker sees all of it."""


class GradingShell(InteractiveShell):
    def __init__(self) -> None:
        super().__init__(
            config=Config(HistoryManager={"enabled": False}),
            displayhook_class=_Results,
            display_pub_class=_Displays,
            display_page=True,
            separate_in="",
            xmode="Plain",
        )
        self._traceback: list[str] = []
        self._imports = SkipAbsentLibraries()
        self.ast_transformers.append(self._imports)
        self._guard = Guard(self)

    def ask_exit(self) -> None:
        """Ignore `exit()`."""

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` calls this, and there is no window."""

    def system(self, cmd: str) -> None:
        """Ignore `!command`, and with it `%pip` and `%conda`."""
        print("Shell commands are not run during grading.")

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self._traceback = stb

    def serve(self) -> None:
        # The standard streams are the student's from here on, and lead nowhere.
        requests, replies, own = open(os.dup(0), "rb"), open(os.dup(1), "wb"), os.getpid()  # noqa: SIM115
        with open(os.devnull, "r+b") as nowhere:
            for stream in (0, 1, 2):
                os.dup2(nowhere.fileno(), stream)

        def say(**reply: object) -> None:
            if os.getpid() == own:  # A cell may have forked.
                replies.write(json.dumps(reply).encode() + b"\n")
                replies.flush()

        # The grader holds the clock, so it must learn of a longer limit while the test still runs.
        watching.on_new_limit.append(lambda seconds: say(allowed=float(seconds)))
        say(report={})
        while os.getpid() == own and (line := requests.readline()):
            say(report=self._report(**json.loads(line)))
        os._exit(0)

    def _report(self, code: str, role: str = "", **test: str) -> dict[str, Any]:
        self._imports.is_on = role in ("answer", "added")
        with (
            redirect_stdout(CapturedStream(_capture, "stdout")),
            redirect_stderr(CapturedStream(_capture, "stderr")),
        ):
            report = self._test(code, **test) if test else self._cell(code)
            report["absent"] = [plain(name, 60) for name in sorted(self._imports.absent)[:10]]
            report["tampering"] = self._guard.inspect()
        return report

    def _test(self, code: str, test: str, lang: str, cells: str = "[]") -> dict[str, Any]:
        names = self.user_ns
        verdict = run_test(test, code, lang, names, [Cell(*c) for c in json.loads(cells)]).as_json()
        verdict |= {k: plain(v) for k, v in verdict.items() if isinstance(v, str)}
        verdict["rows"] = [[*map(plain, row[:3]), row[3]] for row in verdict["rows"]]
        _capture.take()  # What an answer prints here may be a hidden input.
        is_check = isinstance(names.get(f"{test}_test"), Verdict)
        return {"verdict": verdict, "is_check": is_check, "is_defined": test in names}

    def _cell(self, code: str) -> dict[str, Any]:
        self._traceback = []
        result = self.run_cell(code, store_history=True)
        report: dict[str, Any] = {"outputs": _capture.take()}
        if not result.success:
            error = (
                result.error_in_exec
                if result.error_before_exec is None
                else result.error_before_exec
            )
            report["error"] = {
                "ename": plain(type(error).__name__, 200),
                "evalue": plain(error, 1000),
                "traceback": [plain(line, 1000) for line in self._traceback[-20:]],
            }
        return report
