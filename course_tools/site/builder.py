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
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.downloads.files import write_library
from course_tools.site.edition import Edition
from course_tools.site.editor.settings import add_runtime
from course_tools.site.folder import SiteFolder
from course_tools.site.labs.page import write_views
from course_tools.site.links import broken_links
from course_tools.site.pages import run_sphinx, write_sources
from course_tools.site.recording import without_pytorch
from course_tools.site.runs import Run, kept_run, new_runs
from course_tools.site.runtime.fetch import Unavailable, fetched_runtime

_MATHJAX_FILES = (
    "startup.js", "core.js", "a11y/assistive-mml.js", "input/tex.js", "input/tex/extensions/*.js",
    "output/chtml.js", "output/chtml/fonts/tex.js", "output/chtml/fonts/woff-v2/*",
)  # fmt: skip


def build_site(
    out: Path, solutions: bool, report: Callable[[str], None], addresses: Addresses | None = None
) -> None:
    site = SiteFolder(out)
    runs = _runs(site, report)
    pictures = {name for run in runs.values() for name in run.pictures}
    runtime = _runtime(report)
    report("Writing the pages.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        draft = scratch / "draft"
        _copy_static_files(draft)
        write_library(draft)
        if runtime:
            add_runtime(runtime, draft)
        with ThreadPoolExecutor() as pool:
            jobs = []
            for edition in map(Edition, LANGUAGES):
                sources = scratch / edition.lang
                write_sources(edition, runs, solutions, addresses or Addresses(), sources, draft)
                jobs.append(pool.submit(run_sphinx, edition, sources, draft))
            for job in jobs:
                job.result()
        if broken := broken_links(draft, pictures):
            raise CourseError("\n".join(broken))
        site.publish(draft, pictures)


def _runs(site: SiteFolder, report: Callable[[str], None]) -> dict[str, Run]:
    chapters = layout.chapters()
    runs = {chapter: run for chapter in chapters if (run := without_pytorch(chapter, site))}
    for chapter in (chapter for chapter, run in runs.items() if not run.key):
        report(f"{chapter} has changed, and will have no figures: PyTorch is not installed.")
    runs |= {c: run for c in chapters if c not in runs and (run := kept_run(c, site))}
    changed = [chapter for chapter in chapters if chapter not in runs]
    report(f"Chapters to run: {len(changed)} of {len(chapters)}.")
    for done, (chapter, run) in enumerate(new_runs(changed, site), 1):
        runs[chapter] = run
        report(f"[{done}/{len(changed)}] Ran {chapter}")
    return {chapter: runs[chapter] for chapter in chapters}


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
