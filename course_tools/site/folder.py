"""The folder that the site is written to. Only files that a build wrote are ever removed."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.solved.runs import Store

_PICTURE_NAME = "[0-9a-f]" * 16 + ".webp"


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.pictures = self.path / "pictures"
        self._state = self.path / ".nncourse-site"
        self._listing = self._state / "files.txt"
        if path.exists() and not self._state.is_dir() and (path.is_file() or any(path.iterdir())):
            raise CourseError(
                f"{path} already holds something that `nncourse site` did not make. "
                "Name a new or empty folder."
            )
        self.store = Store(self._state, self.pictures)
        self._state.mkdir(parents=True, exist_ok=True)
        self._listing.touch()
        self.pictures.mkdir(exist_ok=True)

    def publish(self, draft: Path, pictures: Iterable[str]) -> None:
        """Copy a finished draft in, and remove what earlier builds wrote and this one did not."""
        earlier = set(self._listing.read_text(encoding="utf-8").splitlines())
        current = set(_files(draft))
        self._list(earlier | current)  # in case the copy is interrupted
        shutil.copytree(draft, self.path, dirs_exist_ok=True)
        for name in (earlier - current).intersection(_files(self.path)):
            (self.path / name).unlink()
        self._list(current)
        shown = set(pictures)
        for picture in self.pictures.glob(_PICTURE_NAME):
            if picture.name not in shown:
                picture.unlink()

    def _list(self, names: set[str]) -> None:
        self._listing.write_text("\n".join(sorted(names)), encoding="utf-8")


def _files(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
