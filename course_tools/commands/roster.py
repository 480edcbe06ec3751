from pathlib import Path
from typing import Annotated

import typer

from course_tools.spreadsheet import ENCODING_HELP


def roster(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A class list, as CSV or XLSX.")],
    encoding: Annotated[str | None, typer.Option(help=ENCODING_HELP)] = None,
) -> None:
    """Take in a class list, such as Canvas's or Moodle's export. Nobody is removed."""
    from course_tools.students.class_list import read_class_list
    from course_tools.students.merge import merge
    from course_tools.students.roster import add_students, read_students

    merged = merge(read_students(folder), read_class_list(file, encoding))
    add_students(folder, merged.to_save)
    typer.echo("\n".join(merged.lines()))
