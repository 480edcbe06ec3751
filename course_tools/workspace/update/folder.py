"""Update each chapter in a folder, and tell what changed."""

from collections.abc import Callable, Mapping
from pathlib import Path

from course_lib.i18n import Text
from course_tools.errors import CourseError
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import UnreadableNotebook, read_notebook
from course_tools.submission.stamps import edition
from course_tools.submission.which_chapter import exercises_of
from course_tools.workspace.update import backups, chapters
from course_tools.workspace.update.merge import Changes, merge


class Update:
    """`editions` has each language's folder of clean notebooks. New chapters come in `lang`."""

    def __init__(self, folder: Path, editions: Mapping[str, Path], lang: str) -> None:
        self.folder, self.editions, self.lang = folder, editions, lang
        self.exercises = exercises_of(chapters.notebooks_in(editions[lang]))
        self.backup = backups.new_backup_folder(folder)
        self.has_changed = self.has_failed = False

    def run(self, show: Callable[[str], None]) -> None:
        for path in chapters.notebooks_in(self.folder):
            if report := self._try_notebook(path):
                show(report)
        for path in chapters.add_missing(self.folder, self.editions[self.lang]):
            self.has_changed = True
            show(self._line(Text("{file}: new.", file=path.name)))
        for text in self._closing():
            show(self._line(text))

    def _try_notebook(self, path: Path) -> str:
        try:
            changes = self._update_notebook(path)
        except (CourseError, OSError) as error:
            if isinstance(error, UnreadableNotebook) and path.stem not in self.exercises:
                return ""
            self.has_failed = True
            return self._line(Text("{file} was left as it is. {why}", file=path.name, why=error))
        if changes is None:
            return ""
        self.has_changed = True
        counts = vars(changes) | {"file": path.name}
        lines = [Text("{file}: cells revised {revised}, new {new}, removed {removed}.", **counts)]
        if changes.answers or changes.own_cells:
            lines.append(
                Text("Kept: answers {answers}, other cells of yours {own_cells}.", **counts)
            )
        return "\n  ".join(map(self._line, [*lines, *changes.remarks]))

    def _update_notebook(self, path: Path) -> Changes | None:
        old = path.read_bytes()
        own = read_notebook(path)
        chapter = chapters.own_chapter(path, own, self.exercises)
        if chapter is None:  # The student's own, of which only names from `course_lib` may change.
            merged = migrated(own)
            changes = Changes(revised=sum(a != b for a, b in zip(merged.cells, own.cells)))
        else:
            clean = self.editions.get(edition(own), self.editions[self.lang])
            merged, changes = merge(read_notebook(clean / f"{chapter}.ipynb"), own, chapter)
        if merged == own:
            return None
        if not backups.replace(path, old, chapters.as_text(merged), self.backup / path.name):
            raise CourseError(self._line(Text("It was saved just now. Update again.")))
        return changes

    def _closing(self) -> list[Text]:
        if not self.backup.exists():
            is_quiet = not (self.has_changed or self.has_failed)
            return [Text("Everything is up to date.")] if is_quiet else []
        return [
            Text("The files as they were are in {folder}.", folder=self.backup),
            Text(
                "Is one of them open in JupyterLab? If all is saved, choose File > Reload Notebook "
                "from Disk and restart its kernel. If not, save it, choose Overwrite, and update "
                "again."
            ),
        ]

    def _line(self, text: Text) -> str:
        return text.in_language(self.lang)
