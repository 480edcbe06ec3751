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

CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    # No page is open for long enough to repay these threads' work.
    "--disable-gpu",
    "--js-flags=--wasm-tiering-budget=200000000",
]
LONG_AND_APART = {"test_in_jupyterlab", "test_wheel"}


@event.listens_for(Engine, "connect")
def never_wait_for_the_disk(connection, record):
    connection.execute("PRAGMA synchronous = OFF")


@pytest.fixture(scope="module")
def browser():
    # The first has no windows to keep up, and uses a quarter less of the processor.
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    chromium = next(filter(None, map(shutil.which, names)), None)
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


def shared_work(item):
    """Tests that share a solved chapter or a module's fixtures stay on one worker."""
    if chapter := re.search(r"tests/content/(?:chapters/.*\[|claims/test_)(\d\d)_", item.nodeid):
        return chapter[1]
    # Each of these takes seconds, and the workers share one build of the site.
    is_long = item.path.parent.name == "site" and item.get_closest_marker("proof")
    return None if is_long or item.path.stem in LONG_AND_APART else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if group := shared_work(item):
            item.add_marker(pytest.mark.xdist_group(group))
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
