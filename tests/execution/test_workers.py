"""The pool of workers: how many, and what is left when one dies or the run is interrupted."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from types import SimpleNamespace

import psutil
import pytest

from course_tools.execution import workers
from course_tools.execution.cleanup import family_of
from course_tools.execution.workers import core_count, run_all

ENDLESS_RUN = """
from course_tools.execution.connection import Kernel
from course_tools.execution.kernel.limits import Limits
from course_tools.execution.starting import template_for
from course_tools.execution.workers import run_all

template_for([])

def work(code):
    Kernel(Limits(), {}).run(code, 600)

list(run_all(work, ["open('begun', 'w').close(); import time; time.sleep(600)"], None))
"""


@pytest.fixture
def temp(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def wait_until_begun(run, temp):
    # Unlike `rglob`, `os.walk` passes over a folder that the run removes meanwhile.
    while run.poll() is None and not any("begun" in files for _, _, files in os.walk(temp)):
        time.sleep(0.05)


def test_a_large_machine_gets_no_more_workers_than_windows_allows(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(128), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2**40))
    assert core_count() == 61


def test_a_job_that_ends_its_worker_stops_no_other_and_leaves_no_folder(temp):
    fatal = "__import__('tempfile').mkdtemp(), __import__('os')._exit(1)"
    results = dict(run_all(eval, ["1", fatal, "2", "3", "4"], "fatal"))
    assert sorted(results.values(), key=str) == [1, 2, 3, 4, "fatal"]
    assert not list(temp.glob("nncourse-*")) + list(temp.glob("tmp*"))


@pytest.mark.skipif(sys.platform != "linux", reason="the script's workers must be forked")
def test_ctrl_c_leaves_no_folder_and_no_kernel(temp):
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_RUN],
        start_new_session=True,
        # A shell that starts the tests in the background makes them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_until_begun(run, temp)
        family = family_of(run.pid)
        os.killpg(run.pid, signal.SIGINT)
    assert run.returncode == -signal.SIGINT and len(family) >= 3
    assert list(temp.iterdir()) == []
    _, left = psutil.wait_procs(family, timeout=1)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


@pytest.mark.skipif(sys.platform != "linux", reason="the script's workers must be forked")
@pytest.mark.parametrize("path", [os.environ["PATH"], ""], ids=["as installed", "no sandbox"])
def test_no_kernel_outlives_a_grader_that_is_killed(temp, path):
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_RUN], env=os.environ | {"PATH": path}
    ) as run:
        wait_until_begun(run, temp)
        family = family_of(run.pid)
        run.kill()
    _, left = psutil.wait_procs(family, timeout=3)
    assert len(family) >= 3 and all(process.status() == psutil.STATUS_ZOMBIE for process in left)


def test_brief_work_stays_here_and_long_work_is_shared_in_order(monkeypatch):
    monkeypatch.setattr(workers, "core_count", lambda: 2)
    for seconds, elsewhere in [(3600, 0), (-1, 3 * (sys.platform == "linux"))]:
        monkeypatch.setattr(workers, "_SECONDS_ALONE", seconds)
        results = workers.share_out(lambda job: (job, os.getpid()), "abcd")
        assert [job for job, _ in results] == list("abcd")
        assert sum(pid != os.getpid() for _, pid in results) == elsewhere
