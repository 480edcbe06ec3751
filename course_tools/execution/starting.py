"""Start a kernel's process: forked from one that has the libraries loaded, or else afresh."""

import atexit
import json
import os
import signal
import site
import socket
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from course_tools.execution import sandbox
from course_tools.execution.cleanup import kill_family, scratch_folder
from course_tools.execution.kernel.limits import SCRATCH, Limits
from course_tools.execution.workers import ONE_THREAD

START_SECONDS = 120
_COMMAND = [sandbox.PYTHON, "-P", "-m", "course_tools.execution.kernel"]


@dataclass(frozen=True)
class Started:
    pid: int  # All that a student's code starts lies below this process.
    own_processes: int  # How many from there down are the sandbox's.
    scratch: Path
    requests: IO[bytes]
    replies: IO[bytes]
    log: IO[bytes] | None = None


def started(limits: Limits, private: Sequence[Path], stack: ExitStack) -> Started:
    """A kernel, in an empty scratch folder. Both go when the stack is closed."""
    if template := template_for(private):
        try:
            return stack.enter_context(template.fork(limits))
        except OSError:  # Some systems allow no namespace within another.
            template.works = False
    return stack.enter_context(_afresh(limits, private))


class Template:
    """A sandboxed process that imports the libraries once, and never sees a student's code."""

    def __init__(self, covered: frozenset[Path]) -> None:
        self.works, self._owner, self._stack = True, os.getpid(), ExitStack()
        atexit.register(self.close)
        self._scratch = sandbox.furnished(self._stack.enter_context(scratch_folder()))
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._stack.enter_context(self._requests)
        command = sandbox.confine(_COMMAND, self._scratch, covered, will_fork=True)
        with theirs:
            nowhere = subprocess.DEVNULL
            self._stack.enter_context(_running(command, self._scratch, theirs, nowhere, nowhere))

    def close(self) -> None:
        self.works = False
        if os.getpid() == self._owner:  # Forked workers only borrow it.
            self._stack.close()

    @contextmanager
    def fork(self, limits: Limits) -> Iterator[Started]:
        ours, theirs = socket.socketpair()
        with scratch_folder(self._scratch) as scratch, ours:
            with theirs:
                ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
                request = f"{sandbox.furnished(scratch).name} {json.dumps(asdict(limits))}"
                socket.send_fds(self._requests, [request.encode()], [theirs.fileno()])
            try:
                ours.settimeout(START_SECONDS)
                greeting, sender, *_ = ours.recvmsg(1, socket.CMSG_SPACE(12))
                if not greeting:
                    raise OSError("The fork could not make its sandbox.")
                ours.settimeout(None)
                pid, _user, _group = struct.unpack("3i", sender[0][2])
                yield Started(pid, 1, scratch, ours.makefile("wb"), ours.makefile("rb"))
            finally:
                with suppress(OSError):
                    ours.shutdown(socket.SHUT_WR)
                    while ours.recv(2**16):  # The other end closes when the sandbox is empty.
                        pass


_templates: dict[frozenset[Path], Template] = {}


def template_for(private: Sequence[Path]) -> Template | None:
    """Call it before workers are forked, and they share one."""
    if sandbox.why_unavailable():
        return None
    covered = sandbox.to_cover(private)
    if covered not in _templates:
        _templates[covered] = Template(covered)
    return _templates[covered] if _templates[covered].works else None


@contextmanager
def _afresh(limits: Limits, private: Sequence[Path]) -> Iterator[Started]:
    with scratch_folder() as scratch, tempfile.TemporaryFile() as log:
        sandbox.furnished(scratch)
        command = [*_COMMAND, json.dumps(asdict(limits))]
        if is_confined := not sandbox.why_unavailable():
            command = sandbox.confine(command, scratch, sandbox.to_cover(private))
        with _running(command, scratch, subprocess.PIPE, subprocess.PIPE, log) as process:
            assert process.stdin and process.stdout
            own = 2 if is_confined else 0
            yield Started(process.pid, own, scratch, process.stdin, process.stdout, log)


@contextmanager
def _running(
    command: list[str], scratch: Path, *streams: socket.socket | IO[bytes] | int
) -> Iterator["subprocess.Popen[bytes]"]:
    stdin, stdout, stderr = (s if isinstance(s, int) else s.fileno() for s in streams)
    process = subprocess.Popen(
        command,
        cwd=scratch / "work",
        env=_environment(scratch),
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        start_new_session=True,
    )
    try:
        yield process
    finally:
        kill_family(process.pid)
        if os.name == "posix":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _environment(scratch: Path) -> dict[str, str]:
    if sandbox.why_unavailable():
        home, inherited = str(scratch), dict(os.environ)
    else:
        home = SCRATCH
        inherited = {"PATH": "/usr/bin:/bin", "HOME": home, "NNCOURSE_SANDBOX": "1"}
    return {
        **inherited,
        **ONE_THREAD,
        "IPYTHONDIR": home,
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "PIP_NO_INDEX": "1",
        "PIP_TARGET": home,
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": str(sandbox.COURSE_LIB.parent),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
    }
