"""Leave no process and no folder behind."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    folder = tempfile.mkdtemp(prefix="nncourse-", dir=parent)
    try:
        yield Path(folder).resolve()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def family_of(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        return [head, *head.children(recursive=True)]
    return []


def kill_family(pid: int) -> None:
    """The head dies first, so that it cannot take a child's death for a student's fault."""
    for process in family_of(pid):
        with suppress(psutil.Error):
            process.kill()
