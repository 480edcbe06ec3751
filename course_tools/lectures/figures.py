"""A chapter's figures by name, and the pictures that a slide asks for."""

import base64
import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qsl, unquote

from PIL import Image

from course_tools import layout
from course_tools.authoring.chapters import source_notebook
from course_tools.errors import CourseError
from course_tools.lectures.text import Lecture
from course_tools.solved.latest import latest_runs
from course_tools.solved.runs import Run, Source, Store

FOLDER = "figures"
_OWN_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}
_WIDE = 1.9  # A picture of these proportions stands above its text, and a narrower one beside it.


@dataclass(frozen=True)
class Picture:
    alt: str
    frames: list[str]  # the names of files. An explorer has one for each setting of its controls.
    controls: list[dict[str, Any]] = field(default_factory=list)
    is_wide: bool = False
    width: int = 0  # in a notebook, where its labels have 10 points


class Figures:
    """Each is named after its demo: `show_fit`, and then `show_fit-2` for a second one."""

    def __init__(self, run: Run, pictures: Path) -> None:
        self._pictures = pictures
        self.shown: dict[str, str] = {}  # the frames so far, as data: addresses
        self.files = set(run.pictures)
        self.by_name = {
            demo + (f"-{number}" if number > 1 else ""): output
            for demo, outputs in run.outputs.items()
            for number, output in enumerate((each for each in outputs if "file" in each), 1)
        }

    def borrow_for(
        self, lecture: Lecture, source: Source, store: Store, report: Callable[[str], None]
    ) -> None:
        """A class may have deleted a demo whose figure a slide shows. The course still has it."""
        addresses = (address for slide in lecture.slides for _alt, address in slide.pictures)
        lacking = {PurePosixPath(each.partition("?")[0]).stem for each in addresses} - {
            *self.by_name
        }
        if not (lacking and layout.chapter_file(source.chapter).exists()):
            return
        notebook = source_notebook(source.chapter, source.lang)
        if {name.partition("-")[0] for name in lacking} & {cell.id for cell in notebook.cells}:
            ours = Source(source.chapter, source.lang, notebook)
            apart = Store(store.runs / "course", store.pictures)
            spare = Figures(latest_runs([ours], apart, report)[ours], store.pictures)
            self.by_name, self.files = spare.by_name | self.by_name, spare.files | self.files

    def png(self, name: str) -> bytes:
        buffer = io.BytesIO()
        Image.open(self._pictures / self.by_name[name]["file"]).save(
            buffer, "png", compress_level=3
        )
        return buffer.getvalue()

    def picture(self, alt: str, address: str, folder: Path) -> Picture:
        """`figures/NAME.png`, which may end in `?control=value`, or a file in `folder`."""
        name, _, settings = address.partition("?")
        path = PurePosixPath(unquote(name))
        is_a_figure = str(path.parent) == FOLDER and path.suffix == ".png"
        if is_a_figure and (output := self.by_name.get(path.stem)):
            files = output.get("frames", [output["file"]])
            return Picture(
                alt or output["alt"],
                [self._frame("webp", self._pictures / file) for file in files],
                _controls(output.get("controls", []), dict(parse_qsl(settings))),
                output["width"] > _WIDE * output["height"],
                output["width"],
            )
        if (kind := _OWN_KINDS.get(path.suffix.lower())) and (folder / path).is_file():
            return Picture(alt, [self._frame(kind, folder / path)])
        raise CourseError(
            f"there is no picture {name}. Name a PNG, JPEG, GIF or SVG file in {folder}, or "
            f"{FOLDER}/NAME.png with one of: {', '.join(self.by_name)}."
        )

    def _frame(self, kind: str, path: Path) -> str:
        content = path.read_bytes()
        name = hashlib.sha256(content).hexdigest()[:12]
        self.shown[name] = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
        return name


def _controls(controls: list[dict[str, Any]], settings: dict[str, str]) -> list[dict[str, Any]]:
    values = {control["name"]: control["values"] for control in controls}
    for name, value in settings.items():
        if value not in values.get(name, ()):
            known = "; ".join(f"{each} = {', '.join(values[each])}" for each in values) or "none"
            raise CourseError(f"this figure has no setting {name}={value}. It has: {known}.")
    starts = {name: values[name].index(value) for name, value in settings.items()}
    return [each | {"start": starts.get(each["name"], each["start"])} for each in controls]
