"""Run a solved chapter and save its figures, to look at: python scripts/preview.py CHAPTER OUT

Each explorer is saved as it starts, and with each control at either end.
"""

import itertools
import math
import runpy
import sys
import time
import warnings
from pathlib import Path

from matplotlib.figure import Figure

from course_lib import labs
from course_lib.figures import explorer, plots
from course_tools import layout


def main(chapter: str, out: Path) -> None:
    (chapter,) = layout.pick_chapters([chapter], layout.notebooks())
    out.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(1)
    explorers: list[explorer.Explorer] = []

    def save(fig: Figure, alt: str) -> None:
        path = out / f"{chapter[:2]}-figure{next(numbers)}.png"
        path.write_bytes(plots.png(fig, bbox_inches="tight"))

    plots.presenter, explorer.presenter = save, explorers.append
    labs.presenter = lambda lab, namespace: save(lab.still(), "")
    warnings.simplefilter("error")
    began = time.process_time()
    runpy.run_path(str(layout.chapter_file(chapter)), run_name="__main__")
    print(f"\nThe chapter ran in {time.process_time() - began:.1f} s of CPU time.")

    for number, shown in enumerate(explorers, 1):
        views = {"start": shown.start}
        for name, control in shown.controls.items():
            views[f"{name}-first"] = shown.start | {name: control.values[0]}
            views[f"{name}-last"] = shown.start | {name: control.values[-1]}
        for view, values in views.items():
            path = out / f"{chapter[:2]}-explorer{number}-{view}.png"
            path.write_bytes(plots.png(shown.draw(**values)))
        frames = math.prod(len(control.page_values) for control in shown.controls.values())
        print(f"Explorer {number}: {frames} frames on the site.")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
