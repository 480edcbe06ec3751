"""One command at a time changes a class. The system frees the lock if its holder is killed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from course_tools.classroom import paths


@contextmanager
def class_lock(root: Path) -> Iterator[None]:
    """Its holder may take it again."""
    lock = _lock(root.resolve())
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("Another command is working on this class. Waiting for it.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@cache
def _lock(root: Path) -> BaseFileLock:
    return FileLock(root / paths.CACHE / "lock", mode=0o666)  # Assistants share a class.
