"""What lies in a submission's or a chapter's folder."""

import contextlib
import fnmatch
import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from course_tools.errors import CourseError

MAX_FILES = 5000
MAX_BYTES = 100 * 10**6
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
_CLUTTER = (".*", "__pycache__", "__MACOSX", "*.pyc", "feedback", "course_lib")


def files_in(folder: Path) -> Iterator[Path]:
    """Ordinary files only: a link could point at the solutions."""
    entries = []
    with contextlib.suppress(OSError), os.scandir(folder) as found:
        entries = sorted((each for each in found if matters(each.name)), key=lambda e: e.name)
    yield from (folder / each.name for each in entries if each.is_file(follow_symlinks=False))
    for each in entries:
        if each.is_dir(follow_symlinks=False):
            yield from files_in(folder / each.name)


@lru_cache(maxsize=1000)
def matters(name: str) -> bool:
    return not any(fnmatch.fnmatch(name, pattern) for pattern in _CLUTTER)


def support_files(folder: Path) -> dict[Path, Path]:
    """The data and modules beside a notebook, by their path within the folder."""
    files = [path for path in files_in(folder) if path.suffix.lower() != ".ipynb"]
    check_sizes([path.stat().st_size for path in files])
    return {path.relative_to(folder): path for path in files}


def check_sizes(sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise CourseError(
            f"The files beside the notebook are past the limit of {MAX_FILES:,} files "
            f"or {MAX_BYTES // 10**6} MB."
        )


def notebooks_in(folder: Path) -> list[Path]:
    return [path for path in files_in(folder) if path.suffix.lower() == ".ipynb"]


def find_notebook(expected: Path) -> Path:
    """The notebook of that name or else the only one in its folder, such as `ch01 (1).ipynb`."""
    found = notebooks_in(expected.parent)
    if expected in found:
        return expected
    if len(found) == 1:
        return found[0]
    if not found:
        raise CourseError("The folder holds no notebook (a link does not count).")
    names = ", ".join(path.name for path in found)
    raise CourseError(f"There are several notebooks ({names}). Rename one to {expected.name}.")


def copy_exchange_files(submitted: Path, to: Path) -> None:
    """nbgrader's exchange needs these two beside a result, to hand the feedback back."""
    to.mkdir(parents=True, exist_ok=True)
    for name in EXCHANGE_FILES:
        (to / name).unlink(missing_ok=True)
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            shutil.copyfile(submitted / name, to / name)


def digest(*folders: Path, extra: Iterable[object] = ()) -> str:
    """Changes when a name or a byte in the folders does."""
    total = hashlib.sha256(repr(list(extra)).encode())
    for folder in folders:
        for path in files_in(folder):
            total.update(os.fsencode(path.relative_to(folder)))
            # A file that cannot be read fails its own submission later, and no other.
            with contextlib.suppress(OSError), path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
