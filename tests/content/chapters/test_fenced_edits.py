"""Every edit of the bank's answers is harmless.

Each chapter runs in a process whose memory is capped. `pytest -rP` shows its figures.
"""

import subprocess
import sys
import time

import pytest

from course_lib.checks import judge
from course_lib.checks.diagnosis import experiments, search
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.judging.running import quietly
from course_tools import layout
from tests import harness
from tests.content import bank
from tests.samples import one_in

pytestmark = [pytest.mark.proof, pytest.mark.skipif(sys.platform != "linux", reason="needs rlimit")]

SPARE_BYTES = 200 * 2**20
# One answer's edits take about half a second together.
SECONDS_OF_A_HANG = 120


def never_right(*arguments):
    raise TypeError


def try_edits(chapter):
    """Even those that the search would leave out once it had used up its steps."""
    import faulthandler
    import resource

    import psutil

    exercises, count, slowest = harness.exercises(chapter), 0, (0, "")
    for exercise in exercises.values():
        if exercise.is_derivation:
            judge(exercise.test, exercise.reference)  # SymPy's imports are no part of the cost.
    memory = psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_AS, (memory.vms + 4 * SPARE_BYTES,) * 2)
    at_start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with quietly():
        for entry in one_in(8, bank.entries(chapter)):
            if not (answer := FencedAnswer.of(entry.answer)):
                continue
            progress = experiments.progress_on(exercises[entry.exercise].test, answer)
            if progress(never_right) == search.PASSES:
                continue  # Its first case is too large for the fence, so no edit is ever run.
            faulthandler.dump_traceback_later(SECONDS_OF_A_HANG, exit=True, file=sys.__stderr__)
            for change in search.changes(answer):
                began = time.process_time()
                progress(answer.edited(change))
                count, slowest = count + 1, max(slowest, (time.process_time() - began, str(entry)))
    faulthandler.cancel_dump_traceback_later()
    grown = 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - at_start)
    print(f"{chapter}: {count} edits, {grown / 2**20:.0f} MB more, slowest {slowest}")
    assert count and grown < SPARE_BYTES


def test_no_edit_hangs_or_fills_the_memory(chapter):
    command = [sys.executable, "-m", "tests.content.chapters.test_fenced_edits", chapter]
    done = subprocess.run(command, cwd=layout.ROOT, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr


if __name__ == "__main__":
    try_edits(sys.argv[1])
