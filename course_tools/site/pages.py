"""Write one edition's Markdown, and have Sphinx turn it into pages."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from course_tools import layout
from course_tools.errors import CourseError
from course_tools.site.chapter_page import Help, chapter_page
from course_tools.site.contents import Contents
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.downloads.files import COURSE_ZIP, write_downloads
from course_tools.site.edition import Edition
from course_tools.site.editor.settings import editor_settings
from course_tools.site.guides import STAFF_PAGE, guide_file, guide_names, staff_guides
from course_tools.site.landing_page import landing_page, staff_page
from course_tools.site.links import relinked
from course_tools.site.practice import practice_section
from course_tools.site.search.synonyms import synonyms
from course_tools.solved.runs import Run, Source, Store


def write_sources(
    edition: Edition,
    contents: Contents,
    runs: dict[Source, Run],
    store: Store,
    solutions: bool,
    addresses: Addresses,
    sources: Path,
    draft: Path,
) -> None:
    """Put the Markdown in `sources`, and the notebooks to download in the draft."""
    lang, chapters = edition.lang, contents.in_edition(edition.lang)
    guides = [g for g in guide_names() if not (contents.is_a_class and g in staff_guides())]
    names = {*guides, *(chapter.name for chapter in chapters)}
    write_downloads(chapters, edition, addresses, draft)
    editor = editor_settings({each.name: each.student for each in chapters}, edition, draft)
    facts = {"has_editors": editor is not None, "addresses": addresses, "zip": COURSE_ZIP}
    pages = {
        "index": landing_page(chapters, runs, guides, edition, facts),
        "how-to-run": edition.render(f"how-to-run.{lang}.md", **facts),
    }
    if not contents.is_a_class:
        pages[STAFF_PAGE] = staff_page(edition)
    help_ = Help(solutions, contents.is_a_class, addresses.repository)
    for chapter in chapters:
        page = chapter_page(chapter, runs[chapter.source], edition, help_, names)
        pages[chapter.name] = page + practice_section(
            chapter.name, edition, store.runs, draft, solutions
        )
    for name in guides:
        path = guide_file(name, lang)
        guide = addresses.filled_in(path.read_text(encoding="utf-8-sig"))
        pages[name] = relinked(guide, path.parent, lang, names)

    sources.mkdir()
    for name, markdown in pages.items():
        (sources / f"{name}.md").write_text(markdown, encoding="utf-8")
    for_theme = {
        "synonyms": synonyms(lang),
        "editor": editor,
        "chapters": {
            each.name: {
                "due": each.due,
                "has_slides": each.lecture is not None,
                "files": [name.as_posix() for name in each.source.files],
            }
            for each in chapters
        },
        "colab": addresses.colab and addresses.colab + edition.folder,
    }
    (sources / "theme.json").write_text(json.dumps(for_theme), encoding="utf-8")
    if (layout.DOCS / "images").is_dir():
        shutil.copytree(layout.DOCS / "images", sources / "images")


def run_sphinx(edition: Edition, sources: Path, draft: Path) -> list[str]:
    """Returns its warnings."""
    built = sources.with_suffix(".html")
    options = ["-q", "--no-color", "-c", str(Path(__file__).parent)]
    options += ["-D", f"language={edition.locale}", "-D", f"edition={edition.lang}"]
    process = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "sphinx", *options, str(sources), str(built)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    warnings = process.stderr.replace(f"{sources}{os.sep}", edition.folder).strip()
    if process.returncode:
        raise CourseError(f"Sphinx could not build every page.\n{warnings}")
    unused = shutil.ignore_patterns(".*", "_static", "_sources", "objects.inv")
    shutil.copytree(built, draft / edition.folder, ignore=unused, dirs_exist_ok=True)
    return warnings.splitlines()
