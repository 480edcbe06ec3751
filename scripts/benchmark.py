"""Time `nncourse grade` against stock nbgrader on the same submissions, or at several sizes."""

import argparse
import contextlib
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from course_tools import layout
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.execution import sandbox
from course_tools.execution.workers import core_count
from course_tools.releasing.release import create_class, refresh_release
from course_tools.submission.cells import role

GRADE = ["course_tools", "grade", "."]


@dataclass(frozen=True)
class Run:
    seconds: float
    own_mb: float
    worker_mb: float
    scores: dict[tuple[str, str], float]


def make_class(folder: Path, chapter: str, count: int) -> None:
    """Distinct submissions: a third solved, a third with a gap, a third with a wrong answer."""
    create_class(folder, "en", [chapter])
    room = Classroom.open(folder)
    refresh_release(room, chapter)
    source = nbformat.read(paths.source(room.root, chapter), as_version=4)
    right = {cell.id: cell.source for cell in source.cells if role(cell) == "answer"}
    for number in range(count):
        notebook = nbformat.read(paths.release(room.root, chapter), as_version=4)
        slip = random.Random(number).choice(sorted(right)) if number % 3 else None
        for cell in (cell for cell in notebook.cells if cell.id in right):
            if cell.id != slip:
                cell.source = right[cell.id]
            elif number % 3 == 2:
                cell.source = cell.source.replace("raise NotImplementedError()", f"return {number}")
            cell.source += f"\n# student {number}"
        path = paths.submitted(room.root, f"student_{number:03}", chapter)
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)


def timed(folder: Path, command: list[str]) -> Run:
    own = worker = 0
    start = time.perf_counter()
    with (folder / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", *command], cwd=folder, stdout=log, stderr=log
        )
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                own = max(own, watched.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in watched.children())])
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit((folder / "log.txt").read_text(encoding="utf-8", errors="replace")[-3000:])
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as gradebook:
        (assignment,) = gradebook.assignments
        scores = {
            (submission.student_id, grade.name): grade.score
            for submission in assignment.submissions
            for grade in submission.notebooks[0].grades
        }
    return Run(seconds, own / 1e6, worker / 1e6, scores)


def compare(work: Path, chapter: str, count: int) -> None:
    make_class(work / "ours", chapter, count)
    stock = ["nbgrader", "autograde", chapter]
    rivals = {
        "stock": stock,
        "stock, demos skipped": [*stock, "--Execute.skip_cells_with_tag=demo"],
    }
    for number in range(len(rivals)):
        shutil.copytree(work / "ours", work / str(number))
        (work / str(number) / paths.CONFIG).write_text("", encoding="utf-8")
    ours = timed(work / "ours", GRADE)
    print(f"{'nncourse grade':22}{ours.seconds:8.1f} s", flush=True)
    for number, (name, command) in enumerate(rivals.items()):
        theirs = timed(work / str(number), command)
        print(f"{name:22}{theirs.seconds:8.1f} s{theirs.seconds / ours.seconds:7.1f} x", flush=True)
        if differences := sorted(ours.scores.items() ^ theirs.scores.items()):
            sys.exit(f"The scores differ: {differences}")
    lost = sum(score == 0 for score in ours.scores.values())
    print(f"All {len(ours.scores)} exercise scores are equal in the three runs; {lost} are 0.")


def scale(work: Path, chapter: str, counts: list[int]) -> None:
    print("submissions   seconds   each   second run   grader MB   largest worker MB")
    for count in counts:
        make_class(work / str(count), chapter, count)
        first, second = timed(work / str(count), GRADE), timed(work / str(count), GRADE)
        if len({student for student, _ in first.scores}) != count or first.scores != second.scores:
            sys.exit("Some submissions were not graded, or the second run changed a score.")
        print(
            f"{count:11}{first.seconds:10.1f}{first.seconds / count:7.2f}{second.seconds:13.1f}"
            f"{first.own_mb:12.0f}{first.worker_mb:20.0f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["compare", "scale"])
    parser.add_argument("counts", type=int, nargs="+", help="numbers of submissions")
    parser.add_argument("--chapter", default="6")
    options = parser.parse_args()
    if reason := sandbox.why_unavailable():
        sys.exit(f"The benchmark measures grading with the sandbox on, but {reason}.")
    (chapter,) = layout.pick_chapters([options.chapter], layout.chapters())
    print(f"{chapter}, {core_count()} cores, load average {os.getloadavg()[0]:.1f} at the start")
    with tempfile.TemporaryDirectory() as work:
        if options.mode == "scale":
            scale(Path(work), chapter, options.counts)
        else:
            for count in options.counts:
                compare(Path(work, str(count)), chapter, count)


if __name__ == "__main__":
    main()
