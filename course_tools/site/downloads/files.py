"""Write the files that the site offers."""

import copy
import zipfile
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, writes

from course_tools.atomic import write_whole
from course_tools.releasing.handout import library_files, pack_handout
from course_tools.site.contents import Chapter
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.edition import Edition
from course_tools.submission.stamps import add_stamps

LIBRARY_ZIP = "course_lib.zip"
COURSE_ZIP = "neural-networks.zip"

_FETCH = """\
# {comment}
def fetch_course_lib():
    import io, sys, tempfile, urllib.request, zipfile
    from importlib.util import find_spec

    site = "{site}"
    if find_spec("course_lib"):
        return
    if not all(map(find_spec, ["ipywidgets", "matplotlib", "numpy", "sympy"])):
        sys.exit({no_packages!r})
    try:
        archive = urllib.request.urlopen(site + "{library}", timeout=60).read()
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder := tempfile.mkdtemp())
    except Exception:
        sys.exit({no_library!r})
    sys.path.append(folder)


fetch_course_lib()"""


def write_zip(path: Path, members: Iterable[tuple[str, bytes]]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)


def write_library(draft: Path) -> None:
    write_zip(draft / LIBRARY_ZIP, library_files())


def write_downloads(
    chapters: list[Chapter], edition: Edition, addresses: Addresses, draft: Path
) -> None:
    folder = draft / edition.folder / "notebooks"
    folder.mkdir(parents=True)
    together = []
    for chapter in chapters:
        alone = standing_alone(chapter.student, edition, addresses.site)
        (folder / f"{chapter.name}.ipynb").write_bytes(_as_file(alone))
        together.append((f"{chapter.name}.ipynb", _as_file(chapter.student)))
        for name, path in chapter.source.files.items():
            write_whole(folder / chapter.name / name, path.read_bytes())
            together.append((name.as_posix(), path.read_bytes()))
    pack_handout(folder.parent / COURSE_ZIP, together, edition.lang)


def standing_alone(notebook: NotebookNode, edition: Edition, site: str) -> NotebookNode:
    """The notebook, with a first code cell that fetches `course_lib` wherever that is missing."""
    alone = copy.deepcopy(notebook)
    _ = edition.translate
    source = _FETCH.format(
        site=site,
        library=LIBRARY_ZIP,
        comment=_(
            "Run this first. Where the course is not installed, as in Colab, it fetches course_lib."
        ),
        no_packages=_(
            "Run %pip install ipywidgets matplotlib numpy sympy in a new cell, then run this one "
            "again."
        ),
        no_library=_(
            "course_lib could not be fetched, so download the course as a zip from its site and "
            "put this notebook in the unzipped folder."
        ),
    )
    first = next((i for i, cell in enumerate(alone.cells) if cell.cell_type == "code"), 0)
    alone.cells.insert(first, new_code_cell(source, id="fetch_course_lib"))
    return alone


def _as_file(notebook: NotebookNode) -> bytes:
    return f"{writes(add_stamps(copy.deepcopy(notebook)))}\n".encode()
