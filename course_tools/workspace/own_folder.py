"""The student's own folder of notebooks."""

import os
import shlex
import subprocess
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from course_lib.i18n import LANGUAGES, Text
from course_tools import layout
from course_tools.errors import CourseError
from course_tools.submission.reading import read_notebook
from course_tools.submission.stamps import edition, handed_out, stamp
from course_tools.workspace.update import chapters
from course_tools.workspace.update.folder import Update

DEFAULT_FOLDER = Path("my-course")


def usual_folder(otherwise: Path = Path()) -> Path:
    """JupyterLab's terminal opens inside the student's folder, and any other above it."""
    present = [Path(f"{chapter}.ipynb").exists() for chapter in layout.chapters()]
    if sum(present) > len(present) / 2 or (any(present) and Path.cwd().name == DEFAULT_FOLDER.name):
        return Path()
    return DEFAULT_FOLDER if DEFAULT_FOLDER.is_dir() else otherwise


class Workspace:
    """With no `lang`, each notebook stays in its language, and new ones follow the others."""

    def __init__(self, folder: Path, lang: str | None = None) -> None:
        layout.check_edition(lang)
        self.folder, self.chosen_lang = folder, lang
        self.notebooks = chapters.readable(chapters.notebooks_in(folder))
        self.lang = lang or chapters.usual_edition(self.notebooks)
        if folder.exists() and not folder.is_dir():
            raise self._error(Text("{path} is a file. Name a folder.", path=folder))
        if folder.resolve().is_relative_to(layout.NOTEBOOKS.resolve()):
            raise self._error(
                Text("{path} holds the course's clean copies. Name your own folder.", path=folder)
            )

    def fill(self) -> list[str]:
        """Copy in the chapters that the folder lacks, and say what there is to know."""
        self.folder.mkdir(parents=True, exist_ok=True)
        advice = list(self._advice())
        if added := chapters.add_missing(self.folder, layout.notebook_folder(self.lang)):
            advice.insert(
                0, Text("Copied {n} notebook(s) to {path}.", n=len(added), path=self.folder)
            )
        return [text.in_language(self.lang) for text in advice or [Text("Nothing was changed.")]]

    @cached_property
    def out_of_date(self) -> Text | None:
        """What to say if `update` has corrections to bring."""
        named = [self.folder / path.name for path in chapters.notebooks_in(layout.NOTEBOOKS)]
        stale = [path for path in named if path in self.notebooks and self._is_stale(path)]
        if not stale or self._is_a_handout():
            return None
        as_typed = subprocess.list2cmdline if os.name == "nt" else shlex.join
        options = ["--lang", self.chosen_lang] if self.chosen_lang else []
        return Text(
            "{n} notebook(s) differ from the course's, and an older one may not run. To move your "
            "work into the current ones, run: {command}",
            n=len(stale),
            command=as_typed(["nncourse", "update", str(self.folder.resolve()), *options]),
        )

    def update(self) -> Update:
        if not self._chapters():
            raise self._error(
                Text(
                    "There is no chapter in {path}. Name your folder, or run `nncourse start`.",
                    path=self.folder.resolve(),
                )
            )
        if self._is_a_handout():
            raise self._error(
                Text(
                    "{path} is a handout, which may differ from the course. Update it with the "
                    "update.py of your instructor's newest handout.",
                    path=self.folder.resolve(),
                )
            )
        languages = [self.chosen_lang] if self.chosen_lang else LANGUAGES
        editions = {lang: layout.notebook_folder(lang) for lang in languages}
        return Update(self.folder, editions, self.lang)

    def chapter_to_open(self) -> str:
        """The file name of the chapter last saved with work in it, or else of the first."""
        begun = [path for path, notebook in self._chapters().items() if _is_begun(notebook, path)]
        first = chapters.notebooks_in(layout.NOTEBOOKS)[0]
        return max(begun, key=lambda path: path.stat().st_mtime, default=first).name

    def _chapters(self) -> dict[Path, NotebookNode]:
        names = layout.chapters()
        return {
            path: notebook
            for path, notebook in self.notebooks.items()
            if path.stem in names or chapters.is_from_the_course(notebook)
        }

    def _advice(self) -> Iterator[Text]:
        named = [self.folder / path.name for path in chapters.notebooks_in(layout.NOTEBOOKS)]
        for path in named:
            if path.exists() and path not in self.notebooks:
                yield Text(
                    "{file} cannot be read. Rename it and start again for a clean copy.",
                    file=path.name,
                )
        if self.out_of_date:
            yield self.out_of_date

    def _is_stale(self, path: Path) -> bool:
        own = self.notebooks[path]
        clean = read_notebook(layout.notebook_folder(self.chosen_lang or edition(own)) / path.name)
        return not set(map(stamp, clean.cells)) <= _seen(own, path.stem)

    def _is_a_handout(self) -> bool:
        return (self.folder / "course_lib").is_dir()

    def _error(self, text: Text) -> CourseError:
        return CourseError(text.in_language(self.lang))


def written_cells(notebook: NotebookNode, chapter: str) -> list[NotebookNode]:
    """The cells whose text is the student's."""
    clean = layout.notebook_folder(edition(notebook)) / f"{chapter}.ipynb"
    given = handed_out(notebook, chapter)
    if clean.exists():
        given |= set(map(stamp, read_notebook(clean).cells))
    return [cell for cell in notebook.cells if cell.source.strip() and stamp(cell) not in given]


def _seen(notebook: NotebookNode, chapter: str) -> set[str]:
    return handed_out(notebook, chapter) | set(map(stamp, notebook.cells))


def _is_begun(notebook: NotebookNode, path: Path) -> bool:
    has_run = any(cell.get("execution_count") for cell in notebook.cells)
    return has_run or bool(written_cells(notebook, path.stem))
