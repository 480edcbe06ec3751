"""`CLASS/quizzes/`: the secret seed, and a folder for each quiz, which is never written over."""

import filecmp
import re
import secrets
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.quizzes.files import write_files
from course_tools.quizzes.quiz import Quiz

SEED_FILE = "secret-seed.txt"


def place(class_dir: Path, name: str) -> Path:
    if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name):
        raise CourseError(
            f"{name!r} cannot name a quiz. Use up to 60 letters, digits, spaces and hyphens."
        )
    return class_dir / paths.QUIZZES / name


def seed(folder: Path) -> str:
    path = folder.with_name(SEED_FILE)
    if not path.exists():
        write_whole(path, f"{secrets.token_hex(16)}\n", mode=0o600)
    secret = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch(r"[ -~]+", secret):
        raise CourseError(f"{path} is damaged. Restore it, or delete it to get a new seed.")
    return f"{secret}/{folder.name}"


def save(quiz: Quiz, folder: Path, replace: bool) -> str:
    """Says what it did."""
    with TemporaryDirectory(prefix=".", dir=folder.parent) as temporary:
        write_files(quiz, Path(temporary))
        new = {path: folder / path.name for path in sorted(Path(temporary).iterdir())}
        changed = [
            old.name
            for path, old in new.items()
            if old.exists() and _content(old) != _content(path)
        ]
        if changed and not replace:
            raise CourseError(
                f"{folder} may have been printed, and this would change {', '.join(changed)}. "
                "Nothing was written. Choose another name, or add --replace, which keeps a copy."
            )
        note = f" The earlier quiz is now {_set_aside(folder).name}." if changed else ""
        differing = {
            path: old
            for path, old in new.items()
            if not (old.exists() and filecmp.cmp(old, path, shallow=False))
        }
        is_new = not all(old.exists() for old in new.values())
        folder.mkdir(exist_ok=True)
        for path, old in differing.items():
            path.replace(old)
    return f"Wrote {folder}.{note}" if is_new else f"{folder} already holds this quiz."


def _content(path: Path) -> bytes:
    """A pool for Moodle is the same quiz with or without the spans that keep its emoticons out."""
    spans = rb"&lt;span class=&#34;nolink&#34;&gt;|&lt;/span&gt;"
    return re.sub(spans, b"", path.read_bytes())


def _set_aside(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.name}.old{number}") for number in count(1))
    return folder.rename(next(name for name in names if not name.exists()))
