import os
import re
import shutil
from importlib.util import find_spec

# The matrices here are small, and test workers already fill the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from sqlalchemy import Engine, event

import course_tools.cli  # noqa: F401  # It keeps a slow, optional parser from being loaded.

# Their demos train for ten seconds or more.
SLOW_TO_SOLVE = re.compile(
    r"(test_demos.*\[|test_(catalogue_holds|untouched_notebook).*\[|claims/test_)"
    r"(06|1[0-35])_|test_worked_report"
)


@event.listens_for(Engine, "connect")
def never_wait_for_the_disk(connection, record):
    connection.execute("PRAGMA synchronous = OFF")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep tests that share a solved chapter or a module's fixtures on one worker."""
    for item in items:
        chapter = re.search(r"tests/content/(?:chapters/.*\[|claims/test_)(\d\d)_", item.nodeid)
        shared = "site" if item.path.parent.name == "site" else item.path.stem
        item.add_marker(pytest.mark.xdist_group(chapter[1] if chapter else shared))
        if SLOW_TO_SOLVE.search(item.nodeid):
            item.add_marker(pytest.mark.proof)
        if "14_pytorch" in item.nodeid or item.get_closest_marker("pytorch"):
            # `make test` neither needs PyTorch nor skips anything without it.
            item.add_marker(pytest.mark.proof)
            item.add_marker(pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch"))


def pytest_sessionfinish(session):
    """Under NO_SKIPS, as in CI, a test that lacks its tools fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
