from pathlib import Path
from typing import Annotated

import typer

from course_tools.spreadsheet import ENCODING_HELP


def roster(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A class list, as CSV or XLSX.")],
    encoding: Annotated[str | None, typer.Option(help=ENCODING_HELP)] = None,
    rename: Annotated[
        bool, typer.Option("--rename", help="An id with quite another name is the same person.")
    ] = False,
) -> None:
    """Take in a class list, such as Canvas's or Moodle's export. Nobody is removed."""
    from course_tools.classroom.folder import Classroom
    from course_tools.students.class_list import read_class_list
    from course_tools.students.merge import merge
    from course_tools.students.roster import add_students, read_students

    with Classroom.locked(folder) as room:
        listed = read_class_list(file, encoding)
        merged = merge(read_students(folder), listed, rename)
        if merged.joined:
            from course_tools.intake.assigning import assign

            for newcomer, student in merged.joined.items():
                typer.echo(assign(room, newcomer, student))
            merged = merge(read_students(folder), listed, may_rename=True)
        add_students(folder, merged.to_save)
    typer.echo("\n".join(merged.lines()))
