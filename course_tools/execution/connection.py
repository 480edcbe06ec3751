"""Talk to a grading kernel, and hold it to its limits."""

import contextlib
import json
import os
import queue
import shutil
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import psutil

from course_lib.i18n import Text
from course_tools.errors import CourseError
from course_tools.execution.cleanup import family_of
from course_tools.execution.kernel.limits import MB, Limits
from course_tools.execution.starting import START_SECONDS, started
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

_LONGEST_REPLY = 16 * MB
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
        self._watched, self._cpu_seconds = time.monotonic(), 0.0
        with contextlib.ExitStack() as stack:
            self._process = started(limits, private, stack)
            self._wait_until_ready()
            _copy(files, to=self._process.scratch / "work")
            self.close = stack.pop_all().close

    def run(
        self, code: str, seconds: float, *, is_guarded: bool = True, **about: str
    ) -> dict[str, Any]:
        """Run a cell and return the kernel's report. Raises Stopped if a limit was broken.

        `about` is the cell's `role`, or else its `test`, `lang` and `cells`.
        """
        report = self._ask(json.dumps({"code": code, **about}).encode() + b"\n", seconds)
        if report["tampering"] and is_guarded:
            raise Stopped("tampering", str(report["tampering"]))
        return report

    def _wait_until_ready(self) -> None:
        try:
            self._ask(b"", START_SECONDS)
        except Stopped as stop:
            last_words = ""
            if log := self._process.log:
                log.seek(0)
                last_words = log.read(20_000).decode(errors="replace").strip().split("\n")[-1]
            raise CourseError(f"The kernel did not start: {last_words or stop.fault}") from None

    def _ask(self, request: bytes, seconds: float) -> dict[str, Any]:
        self._allowed = 0.0
        reports: queue.SimpleQueue[object] = queue.SimpleQueue()
        # In a thread, since a kernel may stop reading or writing at any byte.
        threading.Thread(target=lambda: reports.put(self._exchange(request)), daemon=True).start()
        start, cpu_at_start = time.monotonic(), self._cpu_seconds
        while True:
            with contextlib.suppress(queue.Empty):
                report = reports.get(timeout=_WATCH_SECONDS)
                if not isinstance(report, dict):
                    raise Stopped("death")
                self._watch()
                return report
            self._watch()
            # Processor time decides, so that a busy machine costs no points; sleepers wait longer.
            seconds = max(seconds, self._allowed)
            waited = time.monotonic() - start
            if min(waited, self._cpu_seconds - cpu_at_start) > seconds or waited > 4 * seconds + 5:
                raise Stopped("time")

    def _exchange(self, request: bytes) -> object:
        with contextlib.suppress(Exception):
            self._process.requests.write(request)
            self._process.requests.flush()
            while "allowed" in (said := json.loads(self._process.replies.readline(_LONGEST_REPLY))):
                # What the running test asks for, and a little more so that it can stop itself.
                self._allowed = min(self._limits.notebook_seconds, said["allowed"] + 10)
            return said["report"]
        return None

    def _watch(self) -> None:
        if _is_overfull(self._process.scratch, self._limits.disk_mb * MB):
            raise Stopped("disk")
        if time.monotonic() - self._watched < _WATCH_SECONDS:
            return
        self._watched = time.monotonic()
        family = family_of(self._process.pid)
        theirs = family[self._process.own_processes :]
        if len(theirs) > self._limits.processes:
            raise Stopped("processes")
        memory, self._cpu_seconds = 0, 0.0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss if process in theirs else 0
                self._cpu_seconds += sum(process.cpu_times()[:4])
        if memory > self._limits.memory_mb * MB:
            raise Stopped("memory")


def _copy(files: Mapping[Path, Path], to: Path) -> None:
    for name, original in files.items():
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        if name.suffix == ".py":  # It may go with a notebook of an earlier handout.
            (to / name).write_bytes(current_module(original.read_bytes()))
        else:
            shutil.copyfile(original, to / name)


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
