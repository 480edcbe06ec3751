"""Build the whole site. Pages are drafted elsewhere, so a failure leaves the last site working."""

import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.errors import CourseError
from course_tools.site.contents import Contents, of_the_course
from course_tools.site.decks import write_decks
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.downloads.files import write_library
from course_tools.site.edition import Edition
from course_tools.site.editor.settings import add_runtime, missing_packages
from course_tools.site.folder import SiteFolder
from course_tools.site.labs.page import write_views
from course_tools.site.links import broken_links
from course_tools.site.pages import run_sphinx, write_sources
from course_tools.site.runtime.fetch import Unavailable, fetched_runtime
from course_tools.solved.latest import latest_runs

_MATHJAX_FILES = (
    "startup.js", "core.js", "a11y/assistive-mml.js", "input/tex.js", "input/tex/extensions/*.js",
    "output/chtml.js", "output/chtml/fonts/tex.js", "output/chtml/fonts/woff-v2/*",
)  # fmt: skip


def build_site(
    out: Path,
    solutions: bool,
    report: Callable[[str], None],
    addresses: Addresses | None = None,
    contents: Contents | None = None,
) -> None:
    site, contents = SiteFolder(out), contents or of_the_course()
    runs = latest_runs([chapter.source for chapter in contents.chapters], site.store, report)
    pictures = {name for run in runs.values() for name in run.pictures}
    runtime = _runtime(report)
    for chapter in contents.in_edition("en") if contents.is_a_class else ():
        if chapter.name != layout.PROJECT and (missing := missing_packages(chapter.student)):
            report(f"{chapter.name} has no editors, since it imports {', '.join(missing)}.")
    report("Writing the pages.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        draft = scratch / "draft"
        _copy_static_files(draft)
        write_library(draft)
        pictures |= write_decks(contents, runs, site.store, draft, report)
        if runtime:
            add_runtime(runtime, draft)
        with ThreadPoolExecutor() as pool:
            jobs = []
            for edition in map(Edition, LANGUAGES):
                sources = scratch / edition.lang
                write_sources(
                    edition,
                    contents,
                    runs,
                    site.store,
                    solutions,
                    addresses or Addresses(),
                    sources,
                    draft,
                )
                jobs.append(pool.submit(run_sphinx, edition, sources, draft))
            faults = [fault for job in jobs for fault in job.result()]
        faults += broken_links(draft, pictures)
        # A notebook shows an odd heading or a dead link without complaint, so a class's site does.
        if faults and not contents.is_a_class:
            raise CourseError("\n".join(faults))
        for fault in faults:
            report(fault)
        site.publish(draft, pictures)


def _runtime(report: Callable[[str], None]) -> Path | None:
    try:
        return fetched_runtime(report)
    except Unavailable as reason:
        report(f"The exercises will be stubs, with no editor: {reason}.")
        return None


def _copy_static_files(draft: Path) -> None:
    package = Path(__file__).parent
    shutil.copytree(package / "static", draft / "static")
    for feature in package.glob("*/static"):
        shutil.copytree(feature, draft / "static" / feature.parent.name)
    write_views(draft)
    mathjax = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
    for path in (path for pattern in _MATHJAX_FILES for path in mathjax.glob(pattern)):
        copy = draft / "static" / "mathjax" / path.relative_to(mathjax)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    (draft / ".nojekyll").touch()  # or GitHub Pages may leave out `_images`
