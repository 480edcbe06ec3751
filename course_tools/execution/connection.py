"""Start a grading kernel, talk to it, and hold it to its limits."""

import contextlib
import json
import os
import shutil
import signal
import site
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

import psutil
import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

from course_lib.i18n import Text
from course_tools.errors import CourseError
from course_tools.execution import sandbox
from course_tools.execution.cleanup import family_of, kill_family, scratch_folder
from course_tools.execution.kernel.limits import MB, Limits
from course_tools.submission.migrate import current_module

Fault = Literal["time", "memory", "processes", "disk", "death", "tampering"]
FAULTS: dict[Fault, Text] = {
    "time": Text("It ran out of time. Is there a loop that never ends?"),
    "memory": Text("It ran out of memory."),
    "processes": Text("It started too many processes."),
    "disk": Text("It wrote too much to disk."),
    "death": Text("It made the kernel stop."),
    "tampering": Text("It changed how answers are checked."),
}

_POSIX = os.name == "posix"
_START_SECONDS = 120
_WATCH_SECONDS = 0.2
_MAX_FILES = 10_000


class Stopped(Exception):
    """The kernel cannot go on after this cell."""

    def __init__(self, fault: Fault, detail: str = "") -> None:
        super().__init__(fault, detail)
        self.fault, self.detail, self.cause = fault, detail, FAULTS[fault]


class Kernel:
    """One kernel process, in a scratch folder that holds copies of `files` and nothing else."""

    def __init__(
        self, limits: Limits, files: Mapping[Path, Path], private: Sequence[Path] = ()
    ) -> None:
        self._limits = limits
        with contextlib.ExitStack() as stack:
            self._scratch = stack.enter_context(scratch_folder(room=10))
            self._log = stack.enter_context(tempfile.TemporaryFile())
            self._allowance = stack.enter_context((self._scratch / "allowance").open("w+b", 0))
            self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
            stack.callback(self._socket.close, linger=0)
            self._launch(files, private)
            stack.callback(self._kill)
            self._wait_until_ready()
            self.close = stack.pop_all().close

    def run(
        self, code: str, seconds: float, *, is_guarded: bool = True, **test: str
    ) -> dict[str, Any]:
        """Run a cell and return the kernel's report. Raises Stopped if a limit was broken."""
        self._allowance.truncate(0)
        request = {"code": code, "silent": False, "user_expressions": test}
        report = self._ask("execute_request", request, seconds).get("report")
        if not isinstance(report, dict):
            raise Stopped("death")
        if report["tampering"] and is_guarded:
            raise Stopped("tampering", str(report["tampering"]))
        return report

    def _launch(self, files: Mapping[Path, Path], private: Sequence[Path]) -> None:
        work = self._scratch / "work"
        work.mkdir()
        for name, original in files.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            if name.suffix == ".py":  # It may go with a notebook of an earlier handout.
                (work / name).write_bytes(current_module(original.read_bytes()))
            else:
                shutil.copyfile(original, work / name)
        self._session = Session()
        sandboxed = sandbox.why_unavailable() is None
        # The sandbox has no network, so only a socket file reaches into it.
        file, address = write_connection_file(
            str(self._scratch / "kernel.json"),
            transport="ipc" if _POSIX else "tcp",
            ip=str(self._scratch / "k") if _POSIX else "127.0.0.1",
            key=self._session.key,
        )
        command = [sandbox.PYTHON, "-P", "-m", "course_tools.execution.kernel", file]
        self._process = subprocess.Popen(
            sandbox.confine(command, self._scratch, work, private) if sandboxed else command,
            cwd=work,
            env=self._environment(sandboxed),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            start_new_session=True,
        )
        self._socket.reconnect_ivl = 10
        self._socket.maxmsgsize = 16 * MB
        separator = "-" if _POSIX else ":"
        self._socket.connect(("{transport}://{ip}" + separator + "{shell_port}").format(**address))

    def _environment(self, sandboxed: bool) -> dict[str, str]:
        home = str(self._scratch)
        if sandboxed:
            inherited = {"PATH": "/usr/bin:/bin", "HOME": home, "NNCOURSE_SANDBOX": "1"}
        else:
            inherited = {**os.environ, "JPY_PARENT_PID": str(os.getpid()) if _POSIX else ""}
        one_thread = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
        return {
            **inherited,
            **dict.fromkeys(one_thread, "1"),
            "IPYTHONDIR": home,
            "NBGRADER_EXECUTION": "autograde",
            "NNCOURSE_ALLOWANCE": str(self._allowance.name),
            "NNCOURSE_LIMITS": json.dumps(asdict(self._limits)),
            "PIP_NO_INDEX": "1",
            "PIP_TARGET": home,
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": str(sandbox.COURSE_LIB.parent),
            "PYTHONUSERBASE": site.getuserbase(),
            "PYTHONUTF8": "1",
        }

    def _wait_until_ready(self) -> None:
        self._watched = time.monotonic()
        self._cpu_seconds = 0.0
        try:
            self._ask("kernel_info_request", {}, _START_SECONDS)
        except Stopped as stop:
            self._log.seek(0)
            last_words = self._log.read(20_000).decode(errors="replace").strip().split("\n")[-1]
            raise CourseError(f"The kernel did not start: {last_words or stop.fault}") from None

    def _ask(self, kind: str, content: dict[str, Any], seconds: float) -> dict[str, Any]:
        self._session.send(self._socket, kind, content)
        start, cpu_at_start = time.monotonic(), self._cpu_seconds
        while True:
            answered = self._socket.poll(int(_WATCH_SECONDS * 1000))
            self._watch()
            if answered:
                try:
                    return self._session.recv(self._socket)[1]["content"]  # type: ignore[index]
                except (ValueError, TypeError, KeyError):
                    raise Stopped("death") from None
            # Processor time decides, so that a busy machine costs no points; sleepers wait longer.
            seconds = max(seconds, self._allowed_seconds())
            waited = time.monotonic() - start
            if min(waited, self._cpu_seconds - cpu_at_start) > seconds or waited > 4 * seconds + 5:
                raise Stopped("time")

    def _allowed_seconds(self) -> float:
        """What the running test has asked for, and a little more so that it can stop itself."""
        self._allowance.seek(0)
        try:
            return min(float(self._allowance.read(20)) + 10, self._limits.notebook_seconds)
        except ValueError:
            return 0

    def _watch(self) -> None:
        if self._process.poll() is not None:
            raise Stopped("death")
        if _is_overfull(self._scratch, self._limits.disk_mb * MB):
            raise Stopped("disk")
        if time.monotonic() - self._watched < _WATCH_SECONDS:
            return
        self._watched = time.monotonic()
        family = family_of(self._process.pid)
        if len(family) > self._limits.processes:
            raise Stopped("processes")
        memory, self._cpu_seconds = 0, 0.0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss
                self._cpu_seconds += sum(process.cpu_times()[:4])
        if memory > self._limits.memory_mb * MB:
            raise Stopped("memory")

    def _kill(self) -> None:
        if self._process.poll() is None:  # Otherwise its id may be another's by now.
            kill_family(self._process.pid)
        if _POSIX:
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def _is_overfull(folder: Path, limit: int) -> bool:
    size = count = 0
    for parent, folders, files in os.walk(folder):
        count += len(folders) + len(files)
        if count > _MAX_FILES:
            return True
        for name in files:
            with contextlib.suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
    return size >= limit
