"""Start a class from an earlier one: what its instructor wrote, and nothing about its students."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom, read_config
from course_tools.classroom.migrate import is_older
from course_tools.errors import CourseError

_COPIED = (paths.SOURCE, paths.LECTURES, paths.QUESTIONS, paths.CONFIG, paths.FORMAT)


def copy_class(old: Path, new: Path) -> None:
    """`old` is only read. If its format is older, the copy is migrated."""
    earlier = Classroom(old.resolve(), read_config(old)).course_directory()
    is_older(old)
    if new.exists() and any(new.iterdir()):
        raise CourseError(f"{new} is not empty. Next term's class needs a new folder.")
    if new.resolve().is_relative_to(old.resolve()):
        raise CourseError(f"{new} lies inside {old}. Put it beside that folder.")
    new.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=new.parent) as temporary:
        draft = Path(temporary, "class")
        draft.mkdir()
        for path in filter(Path.exists, (old / name for name in _COPIED)):
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, draft / path.name)
        for deck in (draft / paths.LECTURES).rglob(paths.SLIDES):
            deck.unlink()  # It may open with the old class's mistakes.
        if Classroom(draft, read_config(draft)).course_directory().db_url == earlier.db_url:
            raise CourseError(
                f"{old / paths.CONFIG} names a fixed gradebook or folder, which the two classes "
                "would share. Take that line out while you copy the class."
            )
        if (old / paths.POLICY).exists():
            write_whole(draft / paths.POLICY, _next_policy(old / paths.POLICY))
        _copy_trials(old, draft)
        shutil.copymode(old, draft)  # A class that is closed to other accounts stays so.
        if new.exists():
            new.rmdir()
        draft.rename(new)


def _copy_trials(old: Path, new: Path) -> None:
    """Unchanged sources need not be run again."""
    if (trials := old / paths.CACHE / "trials").is_dir():
        shutil.copytree(trials, new / paths.CACHE / "trials")


def _next_policy(path: Path) -> str:
    """It is written afresh, since a comment may be about a student."""
    try:
        rules = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{path} cannot be read: {error}.") from None
    rules.pop("students", None)
    opening = "## Last term's due dates are commented out. Put in the new ones, and remove the #."
    return "\n".join([opening, *_lines(rules, []), ""])


def _lines(table: dict[str, Any], keys: list[str]) -> Iterator[str]:
    plain = {key: value for key, value in table.items() if not isinstance(value, dict)}
    if plain and keys:
        heading = ".".join(
            key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml(key) for key in keys
        )
        yield f"\n[{heading}]"
    for key, value in plain.items():
        yield f"{'# ' if key == 'due' else ''}{key} = {_toml(value)}"
    for key in (key for key in table if key not in plain):
        yield from _lines(table[key], [*keys, key])


def _toml(value: object) -> str:
    return (
        value.isoformat()
        if isinstance(value, date | time)
        else json.dumps(value, ensure_ascii=False)
    )
