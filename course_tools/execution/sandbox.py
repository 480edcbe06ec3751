"""Confine a kernel with bubblewrap: no network, and no files but Python's and its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import course_lib
from course_tools import layout
from course_tools.execution.cleanup import scratch_folder
from course_tools.execution.kernel.limits import SCRATCH

# Started as `../.venv/bin/python`, Python keeps the dots, and they lead nowhere in the sandbox.
PYTHON = os.path.abspath(sys.executable)
COURSE_LIB = Path(os.path.abspath(course_lib.__file__)).parent
KERNEL = Path(os.path.abspath(__file__)).parent / "kernel"
_TOOLS = KERNEL.parents[1]
_SYSTEM = (
    "/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store",
    "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache",
)  # fmt: skip


@cache
def why_unavailable() -> str | None:
    """Why student code cannot be sandboxed on this machine, or None if it can."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    with scratch_folder() as scratch:
        command = confine([PYTHON, "-S", "-c", ""], furnished(scratch))
        trial = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return f"bubblewrap cannot start ({trial.stderr.strip()})" if trial.returncode else None


def remedy() -> str:
    """How to get a sandbox on this system."""
    if sys.platform == "win32":
        return "For a sandbox, grade in WSL 2, with the package bubblewrap."
    if sys.platform != "linux":
        return "For a sandbox, grade on Linux with bubblewrap. A virtual machine will do."
    if not shutil.which("bwrap"):
        return "For a sandbox, run `sudo apt install bubblewrap`, or your system's equivalent."
    return (
        "For a sandbox, allow bubblewrap its user namespaces: a container often forbids them, and "
        "docs/grading.md has the steps for Ubuntu."
    )


def warning() -> str | None:
    if reason := why_unavailable():
        return f"Student code is not sandboxed: {reason}. It can reach your files and the network."
    return None


def furnished(scratch: Path) -> Path:
    for name in ("work", "tmp", "shm"):
        (scratch / name).mkdir()
    return scratch


def confine(
    command: Sequence[str],
    scratch: Path,
    covered: frozenset[Path] = frozenset(),
    *,
    will_fork: bool = False,
) -> list[str]:
    """The command, able to write only to `scratch`, and blind to the `covered` folders."""
    shown = set(_shown())
    covered |= to_cover([])
    arguments = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--die-with-parent"]
    arguments += ["--new-session", "--cap-drop", "ALL", "--dev", "/dev"]
    if will_fork:
        # Each fork covers these with its own. A new /proc needs a whole one to be in sight.
        arguments += ["--dir", "/tmp", "--ro-bind", "/proc", "/proc"]
    else:
        arguments += ["--bind", str(scratch / "tmp"), "/tmp", "--proc", "/proc"]
        arguments += ["--bind", str(scratch / "shm"), "/dev/shm"]
    for path in sorted(shown | covered):  # Outer folders first, so that inner ones win.
        around = next((outer for outer in path.parents if outer in shown | covered), None)
        if path in covered:
            arguments += ["--tmpfs", str(path)]
        elif around is None or around in covered or not path.resolve().is_relative_to(around):
            arguments += ["--ro-bind", str(path), str(path)]
    for link in _interpreter_links():
        if not shown.intersection(link.parents):
            arguments += ["--symlink", os.path.realpath(link), str(link)]
    arguments += ["--bind", str(scratch), SCRATCH, "--chdir", f"{SCRATCH}/work"]
    for path in [*covered, Path("/proc"), Path("/dev"), Path("/")]:
        arguments += ["--remount-ro", str(path)]
    return [*arguments, "--", *command]


def to_cover(private: Sequence[Path]) -> frozenset[Path]:
    """A folder needs covering only when it lies inside something shown, such as /usr/src/class."""
    secrets = [layout.ROOT, _TOOLS, Path.home(), *(p / "course_tools" for p in _site_packages())]
    return frozenset(
        outer / secret.relative_to(real)
        for secret in (path.resolve() for path in [*secrets, *private] if path.is_dir())
        for outer, real in _shown().items()
        if real in secret.parents
    )


@cache
def _shown() -> dict[Path, Path]:
    """Each with its real path."""
    return {Path(os.path.abspath(path)): path.resolve() for path in _readable() if path.exists()}


def _readable() -> Iterator[Path]:
    yield from map(Path, _SYSTEM)
    # Not the whole prefix: `python -m venv .` makes it the instructor's own folder.
    for prefix in map(Path, (sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix))):
        yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    yield from _site_packages()
    yield from (COURSE_LIB, KERNEL)


def _site_packages() -> list[Path]:
    return [path for path in map(Path, sys.path) if path.name in ("site-packages", "dist-packages")]


def _interpreter_links() -> Iterator[Path]:
    path = Path(PYTHON)
    while path.is_symlink():
        yield path
        path = Path(os.path.normpath(path.parent / path.readlink()))
