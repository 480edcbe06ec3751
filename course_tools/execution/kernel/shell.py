"""An IPython kernel whose reply to each cell holds all that the grader needs to know."""

import json
import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from ipykernel.displayhook import ZMQShellDisplayHook
from ipykernel.ipkernel import IPythonKernel
from ipykernel.zmqshell import ZMQDisplayPublisher, ZMQInteractiveShell
from traitlets import Type

from course_lib.cells.readings import Cell
from course_lib.checks import Verdict
from course_lib.checks.judging import watching
from course_tools.execution.kernel.absent_libraries import SkipAbsentLibraries
from course_tools.execution.kernel.guard import Guard
from course_tools.execution.kernel.outputs import Capture, CapturedStream, plain
from course_tools.execution.kernel.test_cell import run_test

_capture = Capture()


def _report_limit(seconds: float) -> None:
    """The grader holds the clock, so it must learn of a longer limit while the test still runs."""
    Path(os.environ["NNCOURSE_ALLOWANCE"]).write_bytes(b"%f" % seconds)


class _Results(ZMQShellDisplayHook):
    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _capture.display(format_dict)


class _Displays(ZMQDisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        _capture.display(data)


class _Shell(ZMQInteractiveShell):
    displayhook_class = Type(_Results)
    display_pub_class = Type(_Displays)

    def ask_exit(self) -> None:
        """Ignore `exit()`. It would end the kernel a moment later, during an innocent cell."""

    def system(self, cmd: str) -> None:
        """Ignore `!command`, and with it `%pip` and `%conda`."""
        print("Shell commands are not run during grading.")


class GradingKernel(IPythonKernel):
    shell_class = Type(_Shell)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        watching.on_new_limit.append(_report_limit)
        assert self.shell is not None
        self._imports = SkipAbsentLibraries()
        self.shell.ast_transformers.append(self._imports)
        self._guard = Guard(self.shell)

    def do_shutdown(self, restart: bool) -> dict[str, Any]:  # type: ignore[override]
        """Ignore a cell that restarts the kernel, for the same reason as `exit()`."""
        return {"status": "ok", "restart": restart}

    async def do_execute(  # type: ignore[override]
        self,
        code: str,
        silent: bool,
        store_history: bool = True,
        user_expressions: dict[str, str] | None = None,
        allow_stdin: bool = False,
    ) -> dict[str, Any]:
        """Run a cell. The user expressions are `test`, `lang` and `cells`, or else `role`."""
        assert self.shell is not None
        report: dict[str, Any] = {}
        self._imports.is_on = (user_expressions or {}).get("role") in ("answer", "added")
        with (
            redirect_stdout(CapturedStream(_capture, "stdout")),
            redirect_stderr(CapturedStream(_capture, "stderr")),
        ):
            if user_expressions and "test" in user_expressions:
                name, names = user_expressions["test"], self.shell.user_ns
                cells = [Cell(*each) for each in json.loads(user_expressions.get("cells", "[]"))]
                verdict = run_test(name, code, user_expressions["lang"], names, cells).as_json()
                verdict |= {k: plain(v) for k, v in verdict.items() if isinstance(v, str)}
                verdict["rows"] = [[*map(plain, row[:3]), row[3]] for row in verdict["rows"]]
                is_check = isinstance(names.get(f"{name}_test"), Verdict)
                report.update(verdict=verdict, is_check=is_check, is_defined=name in names)
                _capture.take()  # What an answer prints here may be a hidden input.
            else:
                reply = await super().do_execute(code, silent, store_history)
                report["outputs"] = _capture.take()
                if reply["status"] == "error":
                    report["error"] = {
                        "ename": plain(reply["ename"], 200),
                        "evalue": plain(reply["evalue"], 1000),
                        "traceback": [plain(line, 1000) for line in reply["traceback"][-20:]],
                    }
            report["absent"] = [plain(name, 60) for name in sorted(self._imports.absent)[:10]]
            report["tampering"] = self._guard.inspect()
        return {"status": "ok", "execution_count": self.execution_count, "report": report}
