"""Time `grade` and `export` on a term of twelve chapters, when there is nothing to run again."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mock_term import make_term

from course_tools import layout
from course_tools.classroom.folder import Classroom
from course_tools.execution.workers import core_count
from course_tools.releasing.release import create_class


def timed(*arguments: str | Path) -> str:
    def processor_seconds() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, used = time.perf_counter(), processor_seconds()
    command = [sys.executable, "-m", "course_tools", *arguments]
    run = subprocess.run(command, capture_output=True, encoding="utf-8")
    if run.returncode or (arguments[0] == "grade" and "Ran 0 submission" not in run.stdout):
        sys.exit(run.stdout[-2000:] + run.stderr[-2000:])
    return f"{time.perf_counter() - start:.1f} ({processor_seconds() - used:.1f})"


def measure(folder: Path, students: int) -> None:
    create_class(folder, "en", layout.chapters())
    term = make_term(Classroom.open(folder), students)
    submissions = sum(work.points is not None for work in term.values())
    first, again = timed("grade", folder), timed("grade", folder)
    export = timed("export", folder, folder / "gradebook.csv")
    print(f"{students:8}{submissions:13}{first:>20}{again:>16}{export:>16}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", type=int, nargs="*", default=[120, 1200])
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the classes")
    options = parser.parse_args()
    print(f"{core_count()} cores, load average {os.getloadavg()[0]:.1f}. Seconds (of processor).")
    print("students  submissions  writing every page           grade          export")
    with tempfile.TemporaryDirectory() as work:
        for students in options.students:
            measure((options.keep or Path(work)) / str(students), students)


if __name__ == "__main__":
    main()
