"""Fill a template into one HTML file."""

from collections.abc import Callable
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.spreadsheet import number
from course_tools.templates import templates

_TEMPLATES = templates("course_tools.results")
_TEMPLATES.filters["number"] = number


def write_page(path: Path, template: str, **values: object) -> None:
    page = _TEMPLATES.get_template(template).render(values).encode("utf-8", "replace")
    if not (path.is_file() and path.read_bytes() == page):
        write_whole(path, page)


def points(score: float, max_score: float, _: Callable[[str], str]) -> str:
    return _("{score} of {max_score}").format(score=number(score), max_score=number(max_score))
