"""`CLASS/quizzes/NAME/`. What may have been printed, edited or marked is never written over."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.quizzes import key, stored
from course_tools.quizzes.files import MARKS_SHEET, write_files
from course_tools.quizzes.quiz import Quiz
from course_tools.students.roster import Student


def met_in(class_dir: Path, but: Path) -> dict[str, str]:
    """For each question that the class's other quizzes ask, the name of one of them."""
    found: dict[str, str] = {}
    for name in paths.quizzes(class_dir):
        if (folder := paths.quiz_folder(class_dir, name)) != but:
            with suppress(CourseError):  # That quiz's own commands report a damaged key.
                found |= {line.name: name for line in next(iter(key.read_key(folder).values()))}
    return found


def edited(folder: Path, digests: Mapping[str, str]) -> list[str]:
    """The files that are not as they were written."""
    return [n for n in digests if (folder / n).exists() and _digest(folder / n) != digests[n]]


def save(
    quiz: Quiz,
    students: Sequence[Student],
    folder: Path,
    digests: Mapping[str, str],
    renew: bool,
) -> list[str]:
    """Write the files that are absent or, to `renew`, all but a sheet with marks. Returns them."""
    folder.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        write_files(quiz, students, Path(temporary))
        sheet = folder / MARKS_SHEET
        is_blank = sheet.exists() and _digest(sheet) == digests.get(MARKS_SHEET)
        new = [
            path
            for path in sorted(Path(temporary).iterdir())
            if not (folder / path.name).exists()
            or (is_blank if path.name == MARKS_SHEET else renew)
        ]
        written = {path.name: _digest(path) for path in new}
        changed = [n for n in written if written[n] != digests.get(n) or not (folder / n).exists()]
        # First, so that a run that is cut short is finished by the next, on the same numbers.
        stored.store(quiz, {**digests, **written}, folder)
        for path in new:
            path.replace(folder / path.name)
    return changed


def keep_a_copy(folder: Path, move: bool) -> Path:
    names = (folder.with_name(f"{folder.name}.old{number}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    return folder.rename(copy) if move else Path(shutil.copytree(folder, copy))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
