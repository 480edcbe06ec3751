"""A handout's `update.py`: bring the folder of an earlier handout up to this one."""

import hashlib
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from course_lib.i18n import Text
from course_tools.atomic import write_whole
from course_tools.errors import CourseError
from course_tools.workspace.terminal import show
from course_tools.workspace.update import backups, chapters
from course_tools.workspace.update.folder import Update

# The SHA-256 of each file as it was handed out.
_LISTING = "updater/files.json"
_SETUP_FILES = ("README.md", "requirements.txt", "environment.yml")


def main(handout: Path, lang: str, arguments: Sequence[str]) -> int:
    try:
        if problem := _problem(handout, arguments):
            raise CourseError(problem.in_language(lang))
        folder = Path(arguments[0])
        update = Update(folder, {lang: handout}, lang)
        for text in _update_files(handout, folder, update.backup):
            update.has_changed = True
            show(text.in_language(lang))
        update.run(show)
        show(Text("Go on working in {folder}.", folder=folder).in_language(lang))
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return int(update.has_failed)


def _problem(handout: Path, arguments: Sequence[str]) -> Text | None:
    folder = Path(arguments[0]) if len(arguments) == 1 else handout
    if folder.resolve() == handout.resolve() or not chapters.notebooks_in(folder):
        return Text("Name the folder that holds your earlier work: python update.py FOLDER")
    for name, digest in _listing(handout).items():
        if _digest(handout / name) != digest:
            return Text(
                "{file} is not as it was handed out. Unzip the newest handout into a new folder, "
                "and run the update.py there.",
                file=handout / name,
            )
    return None


def _update_files(handout: Path, folder: Path, backup: Path) -> Iterator[Text]:
    listing, earlier = _listing(handout), _listing(folder)
    stale = [name for name in listing if _digest(folder / name) != listing[name]]
    if any(name.startswith("course_lib/") for name in stale):
        _replace_library(handout, folder, backup)
        yield Text("{file}: replaced.", file="course_lib")
    for name in stale:
        if name.startswith("course_lib/") or name.endswith(".ipynb"):
            continue
        own, new = folder / name, (handout / name).read_bytes()
        if not own.exists():
            write_whole(own, new)
            yield Text("{file}: new.", file=name)
        elif name in _SETUP_FILES or _digest(own) == earlier.get(name):
            if backups.replace(own, own.read_bytes(), new, backup / name):
                yield Text("{file}: replaced.", file=name)
        elif listing[name] != earlier.get(name):
            yield Text(
                "{file}: yours is kept. The new one is {new}.", file=name, new=handout / name
            )
    write_whole(folder / _LISTING, json.dumps(earlier | listing, indent=1))


def _replace_library(handout: Path, folder: Path, backup: Path) -> None:
    """As a whole, since a module that is left over could hide a new one."""
    draft, library = folder / ".course_lib.draft", folder / "course_lib"
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(handout / "course_lib", draft)
    if library.exists():
        backup.mkdir(parents=True, exist_ok=True)
        library.rename(backup / "course_lib")
    draft.rename(library)


def _listing(folder: Path) -> dict[str, str]:
    path = folder / _LISTING
    return json.loads(path.read_bytes()) if path.exists() else {}


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
