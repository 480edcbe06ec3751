"""Write one edition's Markdown, and have Sphinx turn it into pages."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.errors import CourseError
from course_tools.site.chapter_page import chapter_page
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.downloads.files import COURSE_ZIP, write_downloads
from course_tools.site.edition import Edition
from course_tools.site.editor.settings import editor_settings
from course_tools.site.guides import STAFF_PAGE, guide_file, guide_names
from course_tools.site.landing_page import landing_page, staff_page
from course_tools.site.links import relinked
from course_tools.site.runs import Run
from course_tools.site.search.synonyms import synonyms


def write_sources(
    edition: Edition,
    runs: dict[str, Run],
    solutions: bool,
    addresses: Addresses,
    sources: Path,
    draft: Path,
) -> None:
    """Put the Markdown in `sources`, and the notebooks to download in the draft."""
    lang = edition.lang
    notebooks = {chapter: student_notebook(chapter, lang) for chapter in runs}
    write_downloads(notebooks, edition, addresses, draft)
    editor = editor_settings(notebooks, edition, draft)
    facts = {"has_editors": editor is not None, "addresses": addresses, "zip": COURSE_ZIP}
    pages = {
        "index": landing_page(notebooks, runs, edition, facts),
        "how-to-run": edition.render(f"how-to-run.{lang}.md", **facts),
        STAFF_PAGE: staff_page(edition),
    }
    for chapter, notebook in notebooks.items():
        solved = source_notebook(chapter, lang) if solutions else None
        pages[chapter] = chapter_page(
            notebook, runs[chapter], edition, solved, addresses.repository
        )
    for name in guide_names():
        path = guide_file(name, lang)
        guide = addresses.filled_in(path.read_text(encoding="utf-8-sig"))
        pages[name] = relinked(guide, path.parent, lang)

    sources.mkdir()
    for name, markdown in pages.items():
        (sources / f"{name}.md").write_text(markdown, encoding="utf-8")
    for_theme = {
        "synonyms": synonyms(lang),
        "editor": editor,
        "colab": addresses.colab and addresses.colab + edition.folder,
    }
    (sources / "theme.json").write_text(json.dumps(for_theme), encoding="utf-8")
    if (layout.DOCS / "images").is_dir():
        shutil.copytree(layout.DOCS / "images", sources / "images")


def run_sphinx(edition: Edition, sources: Path, draft: Path) -> None:
    built = sources.with_suffix(".html")
    options = ["-q", "-W", "--keep-going", "--no-color", "-c", str(Path(__file__).parent)]
    options += ["-D", f"language={edition.locale}", "-D", f"edition={edition.lang}"]
    process = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "sphinx", *options, str(sources), str(built)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if process.returncode:
        warnings = process.stderr.replace(f"{sources}{os.sep}", edition.folder).strip()
        raise CourseError(f"Sphinx could not build every page.\n{warnings}")
    unused = shutil.ignore_patterns(".*", "_static", "_sources", "objects.inv")
    shutil.copytree(built, draft / edition.folder, ignore=unused, dirs_exist_ok=True)
