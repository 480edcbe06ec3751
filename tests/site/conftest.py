"""A test that takes `site` runs on a tiny course and, as a proof, on the whole one.

Set NNCOURSE_SITE to a site that is already built, without --solutions, to save building it again.
"""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from course_tools import layout
from course_tools.site.builder import build_site
from course_tools.site.downloads.addresses import Addresses
from tests.site.reader import served, watched_page
from tests.site.tiny_course import tiny_course


@pytest.fixture
def course(tmp_path):
    with tiny_course(tmp_path / "course") as root:
        yield root


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """One for all the workers of a run."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def tiny_site(shared_folder):
    folder = shared_folder / "tiny" / "the site 网站"
    addresses = Addresses.checked(
        "https://example.org/book", "https://github.com/example/course.git"
    )
    with FileLock(shared_folder / "tiny.lock"):
        if not folder.parent.exists():
            with tiny_course(folder.parent / "course"):
                build_site(folder, solutions=False, report=print, addresses=addresses)
    return folder


@pytest.fixture(scope="session")
def whole_site(shared_folder):
    if built := os.environ.get("NNCOURSE_SITE"):
        return Path(built).resolve()
    folder = shared_folder / "whole"
    with FileLock(shared_folder / "whole.lock"):
        if not folder.exists():
            build_site(folder, solutions=False, report=print)
    assert any(folder.glob("static/runtime-*")), "The runtime is missing: see the build's output."
    return folder


@pytest.fixture(scope="module", params=["tiny", pytest.param("whole", marks=pytest.mark.proof)])
def site(request):
    folder = request.getfixturevalue(f"{request.param}_site")
    solutions = folder.parent / "course/solutions" if request.param == "tiny" else layout.SOLUTIONS
    sources = {p.parent.name: p.read_text(encoding="utf-8") for p in solutions.glob("*/chapter.py")}
    for path in solutions.glob("*/*/chapter.py"):
        sources[path.parent.name] = path.read_text(encoding="utf-8")
    with served(folder) as url:
        yield SimpleNamespace(folder=folder, url=url, sources=sources)


@pytest.fixture
def page(browser, site):
    with watched_page(browser, site.url) as page:
        yield page
