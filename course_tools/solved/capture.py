"""Run one chapter's code cells, and save what they print and draw.

This is a program, so that each chapter has a fresh process. It reads a job as JSON on standard
input, and `runs.py` starts it.
"""

import gc
import hashlib
import io
import itertools
import json
import sys
import traceback
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

import course_lib
from course_lib import labs
from course_lib.cells.running import run_cell, without_magics
from course_lib.figures import explorer, plots

FIGURE_DPI = 168
FRAME_DPI = 132
# A figure is exact, since it is projected and made a PNG. An explorer has up to 60 frames.
FIGURE_WEBP = {"lossless": True, "quality": 30, "method": 2}
FRAME_WEBP = {"quality": 85, "method": 2}  # higher methods are slower and save little


class Capture:
    """Stands in for a notebook's output area: standard output, figures and labs, in order."""

    def __init__(self, pictures: Path) -> None:
        self.pictures = pictures
        self.saved: set[str] = set()
        self._printed = io.StringIO()
        self._outputs: list[dict[str, Any]] = []

    def run(self, name: str, source: str, namespace: dict[str, Any]) -> list[dict[str, Any]]:
        self._outputs = []
        with redirect_stdout(self._printed):
            run_cell(without_magics(source), namespace, name)
        if pyplot := sys.modules.get("matplotlib.pyplot"):  # An instructor's demo may use it.
            for number in pyplot.get_fignums():
                self.add_figure(pyplot.figure(number), "")
            pyplot.close("all")
        self._end_text()
        return self._outputs

    def add_figure(self, fig: Figure, alt: str) -> None:
        self._end_text()
        picture = self._save_figure(fig, bbox_inches="tight")
        self._outputs.append({"kind": "figure", "alt": alt, **picture})

    def add_explorer(self, shown: explorer.Explorer) -> None:
        self._end_text()
        grids = {name: list(control.page_values) for name, control in shown.controls.items()}
        settings = list(itertools.product(*(range(len(grid)) for grid in grids.values())))
        frames = {}
        with redirect_stdout(io.StringIO()):  # a live explorer's progress
            for setting in settings:
                values = {name: grids[name][i] for name, i in zip(grids, setting)}
                frames[setting] = self._save_frame(shown.draw(**values))
        controls: list[dict[str, Any]] = []
        for axis, (name, control) in enumerate(shown.controls.items()):
            if all(frames[s] == frames[(*s[:axis], 0, *s[axis + 1 :])] for s in settings):
                raise ValueError(f"The control {control.label!r} never changes the picture.")
            controls.append(
                {
                    "name": name,
                    "label": control.label,
                    "values": [explorer.value_label(value, str) for value in grids[name]],
                    "start": grids[name].index(control.start),
                    "is_choice": isinstance(control, explorer.Choice),
                }
            )
        self._outputs.append(
            {
                "kind": "explorer",
                "alt": shown.alt,
                "controls": controls,
                "frames": [frame["file"] for frame in frames.values()],
                **frames[tuple(control["start"] for control in controls)],
            }
        )

    def add_lab(self, lab: labs.Lab, _namespace: object) -> None:
        self._end_text()
        made_of = {"name": lab.name, "yours": lab.yours, "start": lab.start}
        still = {"alt": lab.alt.template, **self._save_figure(lab.still())}
        self._outputs.append({"kind": "lab", "lab": made_of, **still})

    def _end_text(self) -> None:
        # A progress line overwrites itself, and a page shows only how it ended.
        lines = self._printed.getvalue().split("\n")
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2].rstrip() for line in lines)
        self._printed.seek(0)
        self._printed.truncate()
        if text.strip():
            self._outputs.append({"kind": "text", "text": text.strip("\n")})

    def _save_figure(self, fig: Figure, **options: Any) -> dict[str, Any]:
        buffer = io.BytesIO()
        fig.savefig(buffer, format="webp", dpi=FIGURE_DPI, pil_kwargs=dict(FIGURE_WEBP), **options)
        return self._save(buffer, FIGURE_DPI)

    def _save_frame(self, fig: Figure) -> dict[str, Any]:
        buffer = io.BytesIO()
        plots.pixels(fig, FRAME_DPI).save(buffer, "webp", **FRAME_WEBP)
        return self._save(buffer, FRAME_DPI)

    def _save(self, buffer: io.BytesIO, dpi: int) -> dict[str, Any]:
        """Save a picture under its digest, so that equal frames share one file."""
        name = f"{hashlib.sha256(buffer.getvalue()).hexdigest()[:16]}.webp"
        (self.pictures / name).write_bytes(buffer.getvalue())
        self.saved.add(name)
        width, height = (pixels * plots.PAGE_DPI // dpi for pixels in Image.open(buffer).size)
        return {"file": name, "width": width, "height": height}


def _library_files() -> list[str]:
    """The modules of `course_lib` that this process has imported."""
    library = Path(course_lib.__file__).parent
    return sorted(
        Path(module.__file__).relative_to(library).as_posix()
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] == "course_lib" and module.__file__
    )


def main() -> None:
    gc.set_threshold(50_000)  # Each figure is thousands of objects.
    job = json.load(sys.stdin)
    capture = Capture(Path(job["pictures"]))
    plots.presenter, explorer.presenter = capture.add_figure, capture.add_explorer
    labs.presenter = capture.add_lab
    warnings.filterwarnings("error", "Glyph .* missing from")  # or it would be drawn as a box
    namespace: dict[str, Any] = {"__name__": "__main__"}
    outputs = {}
    for cell in job["cells"]:
        try:
            shown = capture.run(cell["id"], cell["source"], namespace)
        except (Exception, SystemExit):
            sys.exit(f"The cell {cell['id']} failed.\n{traceback.format_exc(limit=-3)}")
        if cell["is_public"]:
            outputs[cell["id"]] = shown
    result = {"outputs": outputs, "pictures": sorted(capture.saved), "imports": _library_files()}
    Path(job["result"]).write_text(json.dumps(result), encoding="utf-8")


if __name__ == "__main__":
    main()
