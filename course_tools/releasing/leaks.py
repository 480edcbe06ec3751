"""Whether a file beside a chapter's source holds answers or hidden tests, in whatever form."""

import gzip
import html
import io
import logging
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode

from course_tools.classroom.contents import MAX_BYTES
from course_tools.submission.cells import grade_id, role

_MARKER = re.compile("BEGIN(SOLUTION|HIDDENTESTS|MARKSCHEME)")
_TELLING = 24  # characters. A shorter line, such as `return 2 * x`, is anybody's.
_DEEPEST = 3


class Secrets:
    """What each source has, and neither its release nor the notebook that goes out now."""

    def __init__(
        self, chapters: Iterable[tuple[NotebookNode, NotebookNode]], handed_out: NotebookNode
    ) -> None:
        self._signs: list[tuple[str, list[str]]] = []  # A cell, and texts that together betray it.
        for source, release in chapters:
            public = release.cells + handed_out.cells
            self._add(source, _squeezed("".join(cell.source for cell in public)))

    def _add(self, source: NotebookNode, public: str) -> None:
        for cell in (cell for cell in source.cells if grade_id(cell)):
            name, is_code = grade_id(cell) or "", cell.cell_type == "code"
            lines = (
                _squeezed(line.partition("#")[0] if is_code else line)
                for line in cell.source.split("\n")
            )
            if own := [line for line in lines if line not in public]:
                is_short = len("".join(own)) < _TELLING
                if role(cell) == "answer" and is_code:
                    self._signs.append((name, [*own, *([f"def{name}("] if is_short else [])]))
                else:
                    self._signs += [(name, [line]) for line in own if len(line) >= _TELLING / 2]

    def found_in(self, path: Path) -> str | None:
        """What the file gives away."""
        for text in _texts(path.read_bytes()):
            if _MARKER.search(text):
                return "the source's answers or hidden tests"
            for name, signs in self._signs:
                if all(sign in text for sign in signs):
                    return f"the secret part of the cell {name}"
        return None


def is_a_copy_of_the_source(path: Path) -> bool:
    """Such as its slides. No test needs one, and a student's code must not read it."""
    return ".ipynb" in path.name.lower() or _has_markers(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4096)
def _has_markers(path: Path, modified: int) -> bool:
    return any(map(_MARKER.search, _texts(path.read_bytes())))


def _texts(data: bytes, depth: int = 0) -> Iterator[str]:
    """As it is, and as a reader sees it: without its tags, or out of its zip or PDF."""
    text = data.replace(b"\0", b"").decode(errors="ignore")  # UTF-16 too
    yield _squeezed(text)
    if "</" in text:
        yield _squeezed(html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text)))
    with suppress(Exception):  # What cannot be opened here, a student cannot read either.
        for inner in _unpacked(data) if depth < _DEEPEST else ():
            yield from _texts(inner, depth + 1)


def _unpacked(data: bytes) -> Iterator[bytes]:
    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield from (archive.open(name).read(MAX_BYTES) for name in archive.namelist())
    elif data.startswith(b"\x1f\x8b"):
        yield gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES)
    elif data.startswith(b"%PDF"):
        from pypdf import PdfReader  # slow to import, and seldom needed

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)
        yield "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages).encode()


def _squeezed(text: str) -> str:
    return "".join(text.split())
