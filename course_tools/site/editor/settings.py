"""Which chapters can be done on the page, and what their scripts need to be there and to know."""

import ast
import shutil
import sys
from itertools import chain
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course_lib.cells.statements import parse
from course_tools.releasing.handout import library_files
from course_tools.site.downloads.files import write_zip
from course_tools.site.edition import Edition
from course_tools.site.editor.messages import MESSAGES
from course_tools.site.editor.questions import questions
from course_tools.submission.cells import role

_IN_THE_BROWSER = {*sys.stdlib_module_names, "course_lib", "mpmath", "numpy", "sympy"}
_ARCHIVES = "library", "language", "session"
_LANGUAGE_DATA = "course_lib/data/language/"  # Only chapter 15 wants it, and only at times.
_SESSION_FILES = (
    "editor/demo.py",
    "editor/jobs.py",
    "editor/own_test.py",
    "editor/session.py",
    "labs/session.py",
)


def missing_packages(notebook: NotebookNode) -> list[str]:
    """What the chapter's exercises import and the browser's Python lacks."""
    cells = (cell for cell in notebook.cells if role(cell) not in ("prose", "demo"))
    code = (parse(cell.source.split("\n"))[0] for cell in cells if cell.cell_type == "code")
    modules = []
    for node in ast.walk(ast.Module([*chain.from_iterable(code)], [])):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return sorted({module.partition(".")[0] for module in modules} - _IN_THE_BROWSER)


def add_runtime(runtime: Path, draft: Path) -> None:
    shutil.copytree(runtime, draft / "static" / runtime.name)
    library, site = dict(library_files()), Path(__file__).parents[1]
    library = {path: data for path, data in library.items() if not path.endswith(".otf")}
    language = {
        path: library.pop(path) for path in list(library) if path.startswith(_LANGUAGE_DATA)
    }
    session = {f"course_tools/site/{path}": (site / path).read_bytes() for path in _SESSION_FILES}
    for name, members in zip(_ARCHIVES, [library, language, session]):
        write_zip(_archive(name, draft), members.items())


def _archive(name: str, draft: Path) -> Path:
    return draft / f"static/editor/{name}.zip"


def editor_settings(
    notebooks: dict[str, NotebookNode], edition: Edition, draft: Path
) -> dict[str, Any] | None:
    """What `page.js` reads, or None if the draft has no runtime."""
    runtime = next(draft.glob("static/runtime-*"), None)
    if runtime is None:
        return None
    files = {path.stem: path for path in sorted(runtime.glob("*.bin"))}
    files |= {name: _archive(name, draft) for name in _ARCHIVES}
    asked = {c: questions(nb) for c, nb in notebooks.items() if not missing_packages(nb)}
    return {
        "lang": edition.lang,
        "root": edition.root,
        "labels": {name: text.in_language(edition.lang) for name, text in MESSAGES.items()},
        "exercises": {
            chapter: " ".join(name for name, question in each.items() if question.is_checked)
            for chapter, each in asked.items()
            if each
        },
        "runtime": f"{edition.root}static/{runtime.name}/",
        "files": {
            name: [edition.root + path.relative_to(draft).as_posix(), path.stat().st_size]
            for name, path in files.items()
        },
    }
