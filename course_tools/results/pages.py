"""Fill a template into one HTML file."""

from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.spreadsheet import number
from course_tools.templates import templates

_TEMPLATES = templates("course_tools.results")
_TEMPLATES.filters["number"] = number


def write_page(path: Path, template: str, **values: object) -> None:
    write_whole(path, _TEMPLATES.get_template(template).render(values))
