"""Spread jobs over the machine's cores, so that a job which kills its worker stops no other."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar, cast

import psutil

from course_tools.execution.cleanup import kill_family, scratch_folder

Job = TypeVar("Job")
Result = TypeVar("Result")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_SECONDS_ALONE = 0.1  # about what starting and ending workers costs
_MOST_WORKERS = 61  # Windows allows a pool no more.
# Forked workers need not import nbgrader again, which takes as long as grading a notebook.
_CAN_FORK = sys.platform == "linux"
_work: Callable[[Any], Any]  # in a worker, which inherits it if it is forked


def core_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, _MOST_WORKERS, psutil.virtual_memory().available // 2**29))


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], if_fatal: Result
) -> Iterator[tuple[Job, Result]]:
    """Yield each job with its result, as they finish."""
    waiting = dict.fromkeys(jobs)
    while waiting:
        workers = min(core_count(), len(waiting))
        for job, result in _until_broken(work, list(waiting), workers):
            del waiting[job]
            yield job, result
        # If any are left, one of those that were running broke the pool. Try each alone.
        for job in list(waiting)[:workers]:
            del waiting[job]
            yield next(iter(list(_until_broken(work, [job], 1))), (job, if_fatal))


def share_out(work: Callable[[Job], Result], jobs: Sequence[Job]) -> list[Result]:
    """For brief work of our own. It begins here, and forks workers only if it proves long."""
    results: dict[Job, Result] = {}
    began = time.monotonic()
    for job in jobs:
        if job not in results:
            results[job] = work(job)
        left = [each for each in jobs if each not in results]
        workers = min(len(left), core_count()) if _CAN_FORK else 1
        if workers > 1 and time.monotonic() - began > _SECONDS_ALONE:
            results.update(_until_broken(work, left, workers))
    return [results[job] for job in jobs]


def _until_broken(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> Iterator[tuple[Job, Result]]:
    context = multiprocessing.get_context("fork" if _CAN_FORK else "spawn")
    with (
        scratch_folder() as scratch,  # for the workers' own, which a killed one would leave
        ProcessPoolExecutor(workers, context, _start_worker, (work, scratch)) as pool,
    ):
        try:
            futures = {pool.submit(_work_on, job): job for job in jobs}
            for future in as_completed(futures):
                if not isinstance(future.exception(), BrokenProcessPool):
                    yield futures[future], future.result()
        except BrokenProcessPool:
            return
        except BaseException:
            for worker in multiprocessing.active_children():
                kill_family(cast(int, worker.pid))
            raise


def _work_on(job: object) -> Any:
    return _work(job)


def _start_worker(work: Callable[[Any], Any], scratch: Path) -> None:
    """Leave Ctrl-C and cleaning up to the parent, and do not outlive it."""
    global _work
    _work = work
    tempfile.tempdir = str(scratch)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()
