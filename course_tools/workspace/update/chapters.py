"""The chapters in a student's folder, and the clean notebooks that they came from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import writes

from course_tools.atomic import write_whole
from course_tools.errors import CourseError
from course_tools.submission.reading import mapping, read_notebook
from course_tools.submission.stamps import add_stamps, edition
from course_tools.submission.which_chapter import Exercises, chapter_of


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def is_from_the_course(notebook: NotebookNode) -> bool:
    return "chapter" in mapping(notebook.metadata.get("nncourse"))


def readable(paths: Iterable[Path]) -> dict[Path, NotebookNode]:
    found = {}
    for path in paths:
        with suppress(CourseError):
            found[path] = read_notebook(path)
    return found


def usual_edition(notebooks: Mapping[Path, NotebookNode]) -> str:
    editions = Counter(map(edition, filter(is_from_the_course, notebooks.values())))
    return max(editions, key=editions.__getitem__, default="en")


def own_chapter(path: Path, notebook: NotebookNode, exercises: Exercises) -> str | None:
    """None for a notebook of the student's own making, even one that tries out an exercise."""
    if path.stem in exercises:
        return chapter_of(notebook, exercises)
    if is_from_the_course(notebook):
        with suppress(CourseError):
            return chapter_of(notebook, exercises)
    return None


def add_missing(folder: Path, clean: Path) -> list[Path]:
    missing = [path for path in notebooks_in(clean) if not (folder / path.name).exists()]
    for path in missing:
        write_whole(folder / path.name, as_text(add_stamps(read_notebook(path))))
    return missing


def as_text(notebook: NotebookNode) -> str:
    return writes(notebook) + "\n"
