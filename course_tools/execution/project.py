"""Run a project once, from top to bottom, for the person who will mark it.

Its text speaks of the outputs that it was saved with, so those are shown wherever there are some.
"""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell, new_output

from course_lib.i18n import Text
from course_tools.execution.connection import Kernel, Stopped
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.kernel.outputs import plain
from course_tools.execution.saved_outputs import SavedOutputs, attach_pictures
from course_tools.submission.cells import SAVED, our_metadata, role
from course_tools.submission.stamps import has_its_checksum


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
    shown = SavedOutputs()
    for cell in code:
        cell.outputs = shown.beside(saved[cell.id], cell.outputs)
    for cell in notebook.cells:
        attach_pictures(cell, files)
    if code and not has_code:
        fault = Text("It holds no code of the student's.")
    if code:
        count = sum(str(name) != "timestamp.txt" for name in files)
        notebook.cells.insert(0, _heading(fault, count, our_metadata(notebook).get("lang", "en")))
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
    lacks = (
        Text(
            " It imports {names}, which is not installed, or beside it.",
            names=", ".join(sorted(absent)),
        )
        if absent
        else ""
    )
    return Text("It did not run again to its end. {why}{lacks}", why=faults[0], lacks=lacks)


def _heading(fault: Text | None, files: int, lang: str) -> NotebookNode:
    parts = [
        fault or Text("It ran again from top to bottom, with no error."),
        Text("Files beside it: {count}.", count=files),
        Text("The outputs below are those that it was saved with, or else those of this run."),
    ]
    text = "\n>\n".join(f"> {part.in_language(lang)}" for part in parts)
    heading = new_markdown_cell(text, id="how-it-ran")
    our_metadata(heading)["fault"] = fault.in_language(lang) if fault else ""  # for the feedback
    return heading
