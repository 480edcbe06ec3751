"""Which pages of `docs/` the site has, and in which language."""

from pathlib import Path

from course_tools import layout

REFERENCE = ("notation", "glossary")
STAFF_PAGE = "teaching"  # the one link to every guide that is not for learners
_FIRST = ("instructors", "teaching-plan", "lectures", "authors")


def guide_names() -> list[str]:
    names = sorted(path.stem for path in layout.DOCS.glob("*.md"))
    return sorted(names, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))


def staff_guides() -> list[str]:
    return [name for name in guide_names() if name not in (*REFERENCE, "students")]


def guide_file(name: str, lang: str) -> Path:
    """The translation if there is one, or else the English page."""
    translated = layout.DOCS / lang / f"{name}.md"
    return translated if translated.exists() else layout.DOCS / f"{name}.md"
