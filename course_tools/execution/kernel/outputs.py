"""Collect a cell's output inside the kernel, so that a flood never reaches the grader."""

import base64
import io
from typing import Any

CELL_CHARACTERS = 20_000
CELL_OUTPUTS = 100
NOTEBOOK_IMAGE_CHARACTERS = 2_000_000


def plain(text: object, limit: int = CELL_CHARACTERS) -> str:
    """Bounded text that can be written as UTF-8."""
    return str(text)[:limit].encode("utf-8", "replace").decode()


class Capture:
    def __init__(self) -> None:
        self._image_room = NOTEBOOK_IMAGE_CHARACTERS
        self._start_cell()

    def write(self, stream: str, text: str) -> None:
        if not (text := self._fit(text)):
            return
        if self._outputs and self._outputs[-1].get("name") == stream:
            self._outputs[-1]["text"] += text
        else:
            self._outputs.append({"output_type": "stream", "name": stream, "text": text})

    def display(self, bundle: dict[str, Any]) -> None:
        """Keep text and pictures. HTML and scripts would run in the instructor's browser."""
        if not (text := self._fit(str(bundle.get("text/plain", " ")))):
            return
        data = {"text/plain": text}
        image = bundle.get("image/png")
        if isinstance(image, bytes):
            image = base64.b64encode(image).decode()
        if isinstance(image, str) and len(image) <= self._image_room:
            self._image_room -= len(image)
            data["image/png"] = image
        self._outputs.append({"output_type": "display_data", "data": data, "metadata": {}})

    def take(self) -> list[dict[str, Any]]:
        outputs = self._outputs
        if self._cut:
            outputs.append({"output_type": "stream", "name": "stdout", "text": "\n[…]\n"})
        self._start_cell()
        return outputs

    def _start_cell(self) -> None:
        self._outputs: list[dict[str, Any]] = []
        self._room = CELL_CHARACTERS
        self._cut = False

    def _fit(self, text: str) -> str:
        room = self._room if len(self._outputs) < CELL_OUTPUTS else 0
        self._cut |= len(text) > room
        self._room = max(room - len(text), 0)
        return plain(text, room)


class CapturedStream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, capture: Capture, name: str) -> None:
        self._capture, self._name = capture, name

    def write(self, text: str) -> int:
        self._capture.write(self._name, text)
        return len(text)
