"""Run a project once, from top to bottom, for the person who will mark it.

Its text speaks of the outputs that it was saved with, so those are shown wherever there are some.
"""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_output

from course_lib.i18n import Text
from course_tools.execution.connection import Kernel, Stopped
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.kernel.outputs import Capture, plain
from course_tools.submission.cells import SAVED, our_metadata, role
from course_tools.submission.reading import mapping
from course_tools.submission.stamps import has_its_checksum

_SAVED_IMAGE_CHARACTERS = 30_000_000


def run_project(
    notebook: NotebookNode, limits: Limits, files: Mapping[Path, Path], private: Sequence[Path]
) -> None:
    """Fill in the outputs, and say at the top how the run went. No mark depends on it."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    saved = {cell.id: our_metadata(cell).pop(SAVED, None) for cell in code}
    cells = [
        c for c in code if role(c) != "demo" and not (role(c) == "answer" and has_its_checksum(c))
    ]
    has_code = any(role(cell) != "given" for cell in cells)
    fault = _run(cells, limits, files, private) if has_code else None
    capture = Capture(_SAVED_IMAGE_CHARACTERS)
    for cell in code:
        if shown := from_dict(_harmless(saved[cell.id], capture)):
            lacking = [each for each in cell.outputs if _is_lacking(each, shown)]
            cell.outputs = shown + lacking
    if has_code:
        notebook.cells.insert(0, _heading(fault, our_metadata(notebook).get("lang", "en")))
    notes = [fault.in_language("en")] if fault else []
    our_metadata(notebook).update(notes=notes, flagged=False)


def _run(
    cells: list[NotebookNode], limits: Limits, files: Mapping[Path, Path], private: Sequence[Path]
) -> Text | None:
    """The first fault. It goes on after an error, so that the marker sees all that can be drawn."""
    kernel, end = Kernel(limits, files, private), time.monotonic() + limits.notebook_seconds
    faults, absent = [], set()
    try:
        for cell in cells:
            try:
                report = kernel.run(
                    cell.source, end - time.monotonic(), is_guarded=False, role=role(cell)
                )
            except Stopped as stop:
                cell.outputs = [new_output("error", ename="Stopped", traceback=[str(stop.cause)])]
                faults.append(stop.cause)
                break
            cell.outputs = from_dict(report["outputs"])
            absent.update(report["absent"])
            if error := report.get("error"):
                cell.outputs.append(new_output("error", **error))
                faults.append(Text("It raised {error}.", error=plain(error["ename"], 60)))
    finally:
        kernel.close()
    if not faults:
        return None
    lacks = Text(" The grader lacks {names}.", names=", ".join(sorted(absent))) if absent else ""
    return Text("It did not run again to its end. {why}{lacks}", why=faults[0], lacks=lacks)


def _heading(fault: Text | None, lang: str) -> NotebookNode:
    parts = [
        fault or Text("It ran again from top to bottom, with no error."),
        Text("The outputs below are those that it was saved with, or else those of this run."),
    ]
    text = "\n>\n".join(f"> {part.in_language(lang)}" for part in parts)
    return new_markdown_cell(text, id="how-it-ran")


def _harmless(outputs: Any, capture: Capture) -> list[dict[str, Any]]:
    """Text and pictures, as from a kernel. Anything may stand in a file."""
    for output in map(mapping, outputs if isinstance(outputs, list) else ()):
        if data := mapping(output.get("data")):
            capture.display(dict(_bundle(data)))
        elif output.get("output_type") == "error":
            capture.write("stderr", f"{output.get('ename')}: {output.get('evalue')}\n")
        else:
            capture.write("stdout", str(output.get("text", "")))
    return capture.take()


def _bundle(data: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    yield "text/plain", str(data.get("text/plain", " "))
    picture = "".join(str(data.get("image/png", "")).split())
    if re.fullmatch(r"[A-Za-z0-9+/=]+", picture):
        yield "image/png", picture


def _is_lacking(output: NotebookNode, shown: list[NotebookNode]) -> bool:
    """An error of this run, or its picture where the saved one is in a form that is not shown."""

    def is_picture(each: NotebookNode) -> bool:
        return "image/png" in each.get("data", {})

    return output.output_type == "error" or is_picture(output) and not any(map(is_picture, shown))
