"""Where the course's own files are, in a checkout and in an installed wheel."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from course_lib.i18n import LANGUAGES
from course_tools.errors import CourseError

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
SOLUTIONS = ROOT / "solutions"
NOTEBOOKS = ROOT / "notebooks"
DOCS = ROOT / "docs"
PROJECT, WORKED_REPORT = "16_project", "worked_report"


def assignments() -> list[str]:
    """What a class hands out and takes in."""
    return sorted(path.parent.name for path in SOLUTIONS.glob("[0-9][0-9]_*/chapter.py"))


def chapters() -> list[str]:
    """Those with exercises, a lecture and quiz questions."""
    return [name for name in assignments() if name != PROJECT]


def with_reading(names: Sequence[str]) -> list[str]:
    """The project comes with its worked report."""
    return [*names, *[WORKED_REPORT] * (PROJECT in names)]


def notebooks() -> list[str]:
    return with_reading(assignments())


def chapter_file(chapter: str, name: str = "chapter.py") -> Path:
    return (SOLUTIONS / PROJECT if chapter == WORKED_REPORT else SOLUTIONS) / chapter / name


def check_edition(lang: str | None) -> None:
    if lang not in (None, *LANGUAGES):
        raise CourseError(f"There is no edition {lang!r}. Choose from: {', '.join(LANGUAGES)}.")


def notebook_folder(lang: str = "en") -> Path:
    return NOTEBOOKS if lang == "en" else NOTEBOOKS / lang


def pick_chapters(wanted: Iterable[str], known: Sequence[str]) -> list[str]:
    """Resolve names such as `01_linear_regression`, `01` or `1`. No name means all."""
    picked = []
    for name in wanted:
        matches = (
            [name] if name in known else [c for c in known if c.startswith(f"{name.zfill(2)}_")]
        )
        if not matches:
            raise CourseError(f"There is no chapter {name!r}. Choose from: {', '.join(known)}.")
        picked += matches
    return sorted(set(picked or known))
