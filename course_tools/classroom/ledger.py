"""What one run leaves for the next, in the class's `.nncourse/`. Deleting it loses no grade."""

from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom import paths


class Ledger:
    """Short texts by key. Each is its own file, so workers need no lock."""

    def __init__(self, class_dir: Path, topic: str) -> None:
        self._folder = class_dir / paths.CACHE / topic

    def get(self, *key: str) -> str | None:
        path = self._folder.joinpath(*key)
        return path.read_text(encoding="utf-8") if path.is_file() else None

    def under(self, key: str) -> dict[str, str]:
        """The texts whose key begins so, by the rest of it."""
        files = (self._folder / key).glob("[!.]*")
        return {path.name: path.read_text(encoding="utf-8") for path in files}

    def set(self, *key: str, to: str | None) -> None:
        if to is None:
            self._folder.joinpath(*key).unlink(missing_ok=True)
        else:
            write_whole(self._folder.joinpath(*key), to)
