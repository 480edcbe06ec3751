"""A class's notebook in the other language. What its instructor wrote or changed stays."""

import copy
import re
from collections.abc import Callable

from nbformat import NotebookNode

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring.chapters import source_notebook
from course_tools.submission.cells import our_metadata, role, with_language
from course_tools.submission.reading import read_notebook


def release_in(lang: str, release: NotebookNode, chapter: str) -> NotebookNode:
    def shipped(edition: str) -> NotebookNode:
        return read_notebook(layout.notebook_folder(edition) / f"{chapter}.ipynb")

    return _swapped(lang, release, chapter, shipped)


def source_in(lang: str, source: NotebookNode, chapter: str) -> NotebookNode:
    return _swapped(lang, source, chapter, lambda edition: source_notebook(chapter, edition))


def _swapped(
    lang: str, notebook: NotebookNode, chapter: str, course: Callable[[str], NotebookNode]
) -> NotebookNode:
    from nbgrader.utils import compute_checksum

    is_ours = (layout.notebook_folder() / f"{chapter}.ipynb").exists()
    texts = {
        edition: {cell.id: cell.source for cell in course(edition).cells} if is_ours else {}
        for edition in LANGUAGES
    }
    notebook = copy.deepcopy(notebook)
    our_metadata(notebook)["lang"] = lang
    unchanged = {
        cell.id
        for cell in notebook.cells
        if any(cell.source == each.get(cell.get("id")) for each in texts.values())
    }
    own_code = (
        c.source for c in notebook.cells if c.cell_type == "code" and c.get("id") not in unchanged
    )
    keys = _strings("\n".join(own_code))  # Code that stays may look up a name that a demo passes.
    for cell in notebook.cells:
        other = texts[lang][cell.id] if cell.get("id") in unchanged else ""
        loses_a_key = role(cell) == "demo" and keys & (_strings(cell.source) - _strings(other))
        if other and not loses_a_key:
            cell.source = other
        elif cell.cell_type == "code":
            cell.source = with_language(cell.source, lang)
        if "checksum" in cell.metadata.get("nbgrader", {}):
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return notebook


def _strings(code: str) -> set[str]:
    return set(re.findall(r'"([^"\n]+)"', code))
