"""Fork a kernel for each request, each in namespaces of its own, inside bubblewrap's sandbox.

This process is sent only a folder's name and the limits, so no fork inherits a student's code.
"""

import ctypes
import fcntl
import os
import select
import signal
import socket
import struct
import sys
from pathlib import Path

import numpy as np

from course_tools.execution.kernel.limits import SCRATCH

# Python 3.11 names none of these. They are in Linux's sched.h, mount.h, capability.h and sockios.h.
_NAMESPACES = {
    "mount": 0x00020000, "cgroup": 0x02000000, "host name": 0x04000000, "ipc": 0x08000000,
    "user": 0x10000000, "pid": 0x20000000, "network": 0x40000000,
}  # fmt: skip
_BIND, _WITH_ALL_BELOW, _READ_ONLY_AND_INERT = 0x1000, 0x4000, 0xF
_CAPABILITIES_VERSION = 0x20080522
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
_libc = ctypes.CDLL(None, use_errno=True)


def in_each_new_sandbox() -> str:
    """Returns only in a new kernel, with its limits. Its standard streams lead to the grader."""
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Linux then clears away those that have ended.
    while True:
        request, channels, *_ = socket.recv_fds(requests, 1000, 1)
        if not request:
            sys.exit()
        if os.fork() == 0:
            break
        os.close(channels[0])
    requests.close()  # A kernel must never read another's request.
    os.dup2(channels[0], 0)
    os.dup2(channels[0], 1)
    os.close(channels[0])
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    folder, limits = request.decode().split(" ", 1)
    _enter_a_sandbox(Path(SCRATCH, folder))
    np.random.seed()  # Otherwise all would draw the same numbers. `random` sees to this itself.
    return limits


def _enter_a_sandbox(folder: Path) -> None:
    """Three processes: one outside that ends the sandbox, its first process, and the kernel."""
    _call("unshare", sum(_NAMESPACES.values()))
    if first := os.fork():
        _end_when_the_grader_hangs_up(first)
    os.setsid()
    _see_only(folder)
    with socket.socket() as interfaces:
        fcntl.ioctl(interfaces, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    os.write(1, b"\n")  # Linux adds this process's id, by which the grader watches all below it.
    if kernel := os.fork():
        while os.wait()[0] != kernel:
            pass
        os._exit(0)  # All that is left in the sandbox dies with its first process.
    no_capabilities = bytes(24)
    _call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), no_capabilities)


def _end_when_the_grader_hangs_up(first: int) -> None:
    try:
        events = select.poll()
        events.register(0, select.POLLRDHUP)
        events.register(os.pidfd_open(first), select.POLLIN)
        events.poll()
    finally:
        os.kill(first, signal.SIGKILL)
        os.waitpid(first, 0)
        os._exit(0)


def _see_only(folder: Path) -> None:
    """Cover each place that can be written, or that shows other processes."""
    for shown in Path("/tmp").iterdir():  # Python or the course may be installed there.
        (folder / "tmp" / shown.name).mkdir()
        _mount(shown, folder / "tmp" / shown.name, _BIND | _WITH_ALL_BELOW)
    _mount(folder / "tmp", "/tmp", _BIND | _WITH_ALL_BELOW)
    _mount(folder / "shm", "/dev/shm", _BIND)
    _mount(folder, SCRATCH, _BIND | _WITH_ALL_BELOW)
    _mount("proc", "/proc", _READ_ONLY_AND_INERT, b"proc")
    os.chdir(Path(SCRATCH, "work"))


def _mount(source: Path | str, target: Path | str, flags: int, kind: bytes | None = None) -> None:
    _call("mount", os.fsencode(source), os.fsencode(target), kind, ctypes.c_ulong(flags), None)


def _call(function: str, *arguments: object) -> None:
    if getattr(_libc, function)(*arguments):
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
