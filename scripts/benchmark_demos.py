"""Time demos and explorers: python scripts/benchmark_demos.py [--loops] [CHAPTER…]

Each control of an explorer is moved through its values, with the others at their start.
`--loops` answers each exercise with the bank's right answer that runs the most lines of Python.
Times are CPU time: set OMP_NUM_THREADS=1.
"""

import argparse
import contextlib
import io
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from course_lib import labs
from course_lib.checks import judge
from course_lib.figures import explorer, plots
from course_tools import layout
from course_tools.authoring.chapters import is_demo, source_notebook
from course_tools.submission.needs import lacks_pytorch
from tests import harness
from tests.content import bank

SHOWN_FROM = 1.0  # seconds; quicker demos are not listed


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        work()
    return time.process_time() - began


def lines_run(test: Any, answer: Any) -> int:
    count = 0

    def trace(frame: Any, event: str, argument: object) -> Any:
        nonlocal count
        count += 1
        return trace if frame.f_globals.get("__name__") == answer.__module__ else None

    sys.settrace(trace)
    judge(test, answer)
    sys.settrace(None)
    return count


def loop_answers(chapter: str) -> dict[str, Any]:
    right = [entry for entry in bank.entries(chapter, ["from_task"]) if entry.is_right]
    return {
        name: max(
            (entry.answer for entry in right if entry.exercise == name),
            key=partial(lines_run, exercise.test),
        )
        for name, exercise in harness.exercises(chapter).items()
        if not exercise.is_derivation
    }


def time_explorer(shown: explorer.Explorer) -> str:
    def redraw(setting: dict[str, Any]) -> float:
        return 1000 * seconds(lambda: explorer.picture(shown, setting))

    redraw(shown.start)
    settings = {
        f"{name}={value}": shown.start | {name: value}
        for name, control in shown.controls.items()
        for value in control.values[:: 1 + len(control.values) // 9]
        if value != control.start
    }
    times = {name: redraw(setting) for name, setting in settings.items()}
    slowest = max(times, key=times.__getitem__)
    worst = f"at worst {times[slowest]:.0f} ms ({slowest})"
    return f"redraws in {statistics.median(times.values()):.0f} ms, {worst}"


def time_chapter(chapter: str, answers: dict[str, Any]) -> None:
    explorers: list[explorer.Explorer] = []
    plots.presenter, explorer.presenter = lambda fig, alt: plots.png(fig), explorers.append
    labs.presenter = lambda lab, namespace: lab.opening()
    names = {"__name__": "__main__"}
    for cell in harness.code_cells(source_notebook(chapter)):
        took = seconds(partial(harness.run_cell, cell.source, names))
        if cell.id in answers:
            names[cell.id] = answers[cell.id]
        if is_demo(cell) and took > SHOWN_FROM:
            print(f"{chapter[:2]} {cell.id:28} runs in {took:.1f} s", flush=True)
        while explorers:
            print(f"{chapter[:2]} {cell.id:28} {time_explorer(explorers.pop(0))}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loops", action="store_true")
    parser.add_argument("chapters", nargs="*")
    options = parser.parse_args()
    for chapter in layout.pick_chapters(options.chapters, layout.chapters()):
        if not lacks_pytorch(source_notebook(chapter)):
            time_chapter(chapter, loop_answers(chapter) if options.loops else {})
