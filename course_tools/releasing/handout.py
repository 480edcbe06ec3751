"""A zip for students that works alone: notebooks, `course_lib`, and how to install the rest."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import writes

import course_lib
from course_lib.i18n import translator
from course_tools import layout
from course_tools.atomic import write_whole
from course_tools.authoring.editions import release_in
from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.releasing.leaks import Secrets
from course_tools.releasing.release import refresh_release
from course_tools.releasing.updater import updater_files
from course_tools.submission.reading import read_notebook
from course_tools.submission.stamps import add_stamps, edition

_ENVIRONMENT = "neural-networks"
_PACKAGES = ("anywidget", "ipykernel", "ipywidgets", "jupyterlab", "matplotlib", "numpy", "sympy")


def write_handout(class_dir: Path, wanted: Sequence[str] = (), lang: str | None = None) -> Path:
    """Write `handout.zip` into the class folder, or such a name as `handout-01-02-zh.zip`."""
    room = Classroom.open(class_dir)
    chapters = layout.pick_chapters(wanted, room.chapters())
    if not chapters:
        raise CourseError(
            f"{class_dir / paths.SOURCE} holds no chapter. Run `nncourse init` again."
        )
    for chapter in chapters:
        refresh_release(room, chapter)
    usual = edition(read_notebook(paths.release(room.root, chapters[0])))
    files = (file for chapter in chapters for file in chapter_files(room, chapter, lang))
    numbers = [chapter.partition("_")[0] for chapter in chapters] if wanted else []
    ending = [lang] if lang and lang != usual else []
    path = class_dir / f"{'-'.join(['handout', *numbers, *ending])}.zip"
    pack_handout(path, files, lang or usual)
    return path


def pack_handout(path: Path, chapters: Iterable[tuple[str, bytes]], lang: str) -> None:
    packed: dict[str, bytes] = {}
    files = [*_setup_files(lang), *library_files(), *chapters]
    for name, content in [*files, *updater_files(files, lang)]:
        if packed.setdefault(name, content) != content:
            raise CourseError(f"The handout would hold two files named {name}. Rename yours.")
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in packed.items():
            archive.writestr(f"{path.stem}/{name}", content)
    write_whole(path, whole.getvalue())


def chapter_files(
    room: Classroom, chapter: str, lang: str | None = None
) -> Iterator[tuple[str, bytes]]:
    """The released notebook, and the files that the instructor put beside its source."""
    release = paths.release(room.root, chapter)
    notebook = read_notebook(release)
    notebook = release_in(lang, notebook, chapter) if lang else notebook
    yield release.name, f"{writes(add_stamps(notebook))}\n".encode()
    if chapter == layout.PROJECT:
        report = layout.notebook_folder(edition(notebook)) / f"{layout.WORKED_REPORT}.ipynb"
        yield report.name, f"{writes(add_stamps(read_notebook(report)))}\n".encode()
    for name, path in public_files(room, chapter).items():
        yield name.as_posix(), path.read_bytes()


def public_files(room: Classroom, chapter: str) -> dict[Path, Path]:
    """The files beside the source, once each is seen to hold no secret."""
    if not (files := files_beside(room, chapter)):
        return {}
    secrets = Secrets(
        _still_secret(room, chapter), read_notebook(paths.release(room.root, chapter))
    )
    for path in files.values():
        if secret := secrets.found_in(path):
            raise CourseError(
                f"{path} holds {secret}, and would go to the students. Nothing was handed out. "
                f"Move it out of {paths.SOURCE}/."
            )
    return files


def _still_secret(room: Classroom, chapter: str) -> Iterator[tuple[NotebookNode, NotebookNode]]:
    """Each source with its release. An earlier chapter's answers may be given out as helpers."""
    source, release = paths.source(room.root, chapter), paths.release(room.root, chapter)
    yield read_notebook(source), read_notebook(release)
    for later in (each for each in room.chapters() if each > chapter):
        with suppress(CourseError):  # It may be half written.
            refresh_release(room, later)
        with suppress(CourseError):
            source, release = paths.source(room.root, later), paths.release(room.root, later)
            yield read_notebook(source), read_notebook(release)


def files_beside(room: Classroom, chapter: str) -> dict[Path, Path]:
    """Those that go out. An editor's backup of the source, such as `01.ipynb.bak`, stays behind."""
    files = contents.support_files(paths.source(room.root, chapter).parent).items()
    return {n: path for n, path in files if ".ipynb" not in n.name.lower() and n.stem != chapter}


def what_else_goes_out(room: Classroom, chapters: Sequence[str]) -> Iterator[str]:
    for chapter in chapters:
        if names := [name.as_posix() for name in files_beside(room, chapter)]:
            yield f"With {chapter}, students also get: {', '.join(names)}"


def library_files() -> Iterator[tuple[str, bytes]]:
    package = Path(course_lib.__file__).parent
    for path in contents.files_in(package):
        yield path.relative_to(package.parent).as_posix(), path.read_bytes()


def _setup_files(lang: str) -> Iterator[tuple[str, bytes]]:
    requirements = [
        requirement
        for requirement in metadata.requires("nncourse") or []
        if re.split(r"[^\w-]", requirement)[0] in _PACKAGES
    ]
    python = metadata.metadata("nncourse")["Requires-Python"]
    # conda-forge's `matplotlib` brings Qt, which notebooks do not use.
    conda = [f"python{python}", *(r.replace("matplotlib", "matplotlib-base") for r in requirements)]
    environment = [f"name: {_ENVIRONMENT}", "channels: [conda-forge, nodefaults]", "dependencies:"]
    files = {
        "README.md": _read_me(lang),
        "requirements.txt": requirements,
        "environment.yml": [*environment, *(f"  - {package}" for package in conda)],
    }
    for name, lines in files.items():
        yield name, "".join(f"{line}\n" for line in lines).encode("utf-8")


def _read_me(lang: str) -> list[str]:
    _ = translator(lang)
    paragraphs = [
        "# " + _("Neural Networks from First Principles"),
        _(
            "Unzip this folder and open a terminal in it. You need Python 3.11 or newer, and "
            "`python3 --version` says which you have. The one that comes with macOS is too old: "
            "install a newer one from python.org. Then run:"
        ),
        "    python3 -m venv .venv        # Windows: py -m venv .venv\n"
        "    source .venv/bin/activate    # Windows: .venv\\Scripts\\activate\n"
        "    python -m pip install -r requirements.txt\n"
        "    jupyter lab",
        _(
            "If downloads are slow or time out, use a mirror of PyPI near you: add "
            "`-i MIRROR_ADDRESS` to the `pip install` line. Many universities run one, and give "
            "its address on their help page."
        ),
        _("Or, with conda:"),
        f"    conda env create -f environment.yml\n"
        f"    conda activate {_ENVIRONMENT}\n"
        "    jupyter lab",
        _(
            "Open a notebook and run its cells from the top. Write each answer where it says "
            "`YOUR CODE HERE`, then run the check below it. Keep the notebooks beside the "
            "`course_lib` folder, which they import."
        ),
        _(
            "To hand in a chapter, save it and send its `.ipynb` file. Unzip any later handout "
            "into a new folder, so that it cannot overwrite your work."
        ),
        _(
            "If you have worked in an earlier handout, save your notebooks and run this here, with "
            "that folder's environment active. It brings the corrections and new chapters into "
            "that folder, and keeps your work and a backup."
        ),
        "    python update.py PATH/TO/EARLIER/FOLDER",
    ]
    return ["\n\n".join(paragraphs)]
