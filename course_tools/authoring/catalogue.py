"""Translated messages, in gettext's `.po` files.

The library's and the chapters' are compiled into the one catalogue that `course_lib` reads. A
quiz's are read from their own file, so that no handout holds them.
"""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from jinja2.ext import babel_extract
from nbformat import NotebookNode

import course_lib
from course_tools import layout
from course_tools.authoring import hints_file, po
from course_tools.authoring.chapters import map_entry, written_notebook

_PACKAGES = Path(course_lib.__file__).parent, Path(__file__).parents[1]


class _PlainCatalog(Catalog):
    # Babel's own headers hold the date and its version, so no two builds would be alike.
    mime_headers = property(lambda self: [("Content-Type", "text/plain; charset=utf-8")])


def library_po(lang: str) -> Path:
    return layout.SOLUTIONS / lang / "library.po"


def chapter_po(chapter: str, lang: str) -> Path:
    return layout.chapter_file(chapter, f"{lang}/chapter.po")


def quiz_po(chapter: str, lang: str) -> Path:
    return layout.chapter_file(chapter, f"{lang}/quiz.po")


def in_library() -> list[str]:
    """The English messages of both packages' code and templates."""
    paths = [path for package in _PACKAGES for path in sorted(package.rglob("*"))]
    return list(_marked(paths, "_", "Text", "Message"))


def in_chapter(chapter: str) -> list[str]:
    tests = in_tests(written_notebook(chapter))
    return [*map_entry(chapter).values(), *tests, *hints_file.read(chapter).messages]


def in_quiz(chapter: str) -> list[str]:
    return list(_marked(layout.chapter_file(chapter).parent.glob("quiz.py"), "both"))


def _marked(paths: Iterable[Path], *functions: str) -> Iterator[str]:
    """The texts that these files pass to these functions."""
    readers = {".py": "python", ".html": babel_extract, ".xml": babel_extract}
    for path in (path for path in paths if path.suffix in readers):
        found = extract_from_file(readers[path.suffix], path, dict.fromkeys(functions))  # type: ignore[arg-type]
        yield from (str(message) for _line, message, *_ in found)


def in_tests(notebook: NotebookNode) -> list[str]:
    found = []
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("grade"):
            nodes = list(ast.walk(ast.parse(cell.source)))
            labels = [n.value for n in nodes if isinstance(n, ast.keyword) and n.arg == "what"]
            found += [
                node.value
                for node in nodes
                if isinstance(node, ast.Constant) and isinstance(node.value, str)
                if " " in node.value or node in labels
            ]
    return found


def untranslated(path: Path, english: Iterable[str]) -> list[str]:
    translated, name = po.read(path), path.relative_to(layout.SOLUTIONS.parent).as_posix()
    missing = [message for message in dict.fromkeys(english) if not translated.get(message)]
    return [f"{name}: no translation of {message!r}" for message in missing]


def compiled(lang: str) -> bytes:
    catalog = _PlainCatalog(fuzzy=False)
    for path in (library_po(lang), *(chapter_po(chapter, lang) for chapter in layout.notebooks())):
        for english, translation in po.read(path).items():
            if translation:
                catalog.add(english, translation)
    content = io.BytesIO()
    write_mo(content, catalog)
    return content.getvalue()
