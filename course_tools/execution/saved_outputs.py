"""What a project was saved with, as text and pictures. Anything may stand in a student's file."""

import base64
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbformat.v4 import new_output

from course_tools.execution.kernel.outputs import CELL_CHARACTERS, CELL_OUTPUTS, plain
from course_tools.submission.reading import mapping

_PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_PICTURE_CHARACTERS = 30_000_000  # in a notebook
_LINKED_BYTES, _LINKED_PICTURES = 5_000_000, 20  # in a cell


class SavedOutputs:
    def __init__(self) -> None:
        self._room = _PICTURE_CHARACTERS

    def beside(self, saved: Any, fresh: list[NotebookNode]) -> list[NotebookNode]:
        """The saved ones, with the run's errors, and its pictures if none of those can be shown."""
        shown: list[NotebookNode] = []
        for is_text, group in groupby(self._parts(saved), key=lambda part: isinstance(part, str)):
            parts = list(group)
            if is_text:
                shown.append(new_output("stream", text=_both_ends("".join(map(str, parts)))))
            else:
                shown += [new_output("display_data", picture) for picture in parts]
        lacks_pictures = not any("data" in each for each in shown)
        wanted = (
            each
            for each in fresh
            if each.output_type == "error"
            or (lacks_pictures and "image/png" in each.get("data", {}))
        )
        return [*shown[: 2 * CELL_OUTPUTS], *wanted] if shown else fresh

    def _parts(self, outputs: Any) -> Iterator[str | dict[str, str]]:
        for output in map(mapping, outputs if isinstance(outputs, list) else ()):
            data = mapping(output.get("data"))
            if picture := self._picture(data):
                yield picture
            elif data:
                yield f"{_text(data)}\n"
            elif output.get("output_type") == "error":
                yield f"{output.get('ename')}: {output.get('evalue')}\n"
            else:
                yield str(output.get("text", ""))

    def _picture(self, data: Mapping[str, Any]) -> dict[str, str] | None:
        for kind in dict.fromkeys(_PICTURES.values()):
            content = "".join(str(data.get(kind, "")).split())
            if re.fullmatch(r"[A-Za-z0-9+/=]+", content) and len(content) <= self._room:
                self._room -= len(content)
                return {kind: content}
        return None


def _text(data: Mapping[str, Any]) -> str:
    """An object's own name says less than the Markdown or the HTML that it stands for."""
    from bs4 import BeautifulSoup

    text = str(data.get("text/markdown") or data.get("text/plain", ""))
    if "text/html" in data and (not text or text.startswith("<")):
        return BeautifulSoup(str(data["text/html"]), "html.parser").get_text(" ", strip=True)
    return text


def _both_ends(text: str) -> str:
    """A long log ends with its result. A progress bar is shown as it was left."""
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text, half = plain("\n".join(lines), len(text)), CELL_CHARACTERS // 4
    return f"{text[:half]}\n[…]\n{text[-half:]}" if len(text) > 3 * half else text


def attach_pictures(cell: NotebookNode, files: Mapping[Path, Path]) -> None:
    """The formgrader cannot reach a file that the prose shows, but it can an attachment."""
    if cell.cell_type != "markdown":
        return
    links = dict.fromkeys(re.findall(r"!\[[^\[\]]*\]\(([^()\s]+)\)", cell.source))
    for number, link in enumerate(list(links)[:_LINKED_PICTURES]):
        name = Path(unquote(link))
        kind, path = _PICTURES.get(name.suffix.lower()), files.get(name)
        if kind and path and path.stat().st_size <= _LINKED_BYTES:
            content = base64.b64encode(path.read_bytes()).decode()
            cell.setdefault("attachments", {})[f"file-{number}"] = {kind: content}
            cell.source = cell.source.replace(f"]({link})", f"](attachment:file-{number})")
