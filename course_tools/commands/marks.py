from pathlib import Path
from typing import Annotated

import typer

from course_tools.commands.export import check_maximum
from course_tools.commands.grade import write_down
from course_tools.errors import CourseError
from course_tools.spreadsheet import ENCODING_HELP


def marks(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    name: Annotated[str, typer.Argument(help="A quiz, or any name for the marks of a column.")],
    file: Annotated[
        Path | None, typer.Argument(help="The quiz's marks.csv, or any other CSV or XLSX.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The heading or letter of a column of points.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(help="That column's maximum, if the sheet does not state it.")
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="The column with the students' ids or e-mail addresses.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help=ENCODING_HELP)] = None,
    shared_papers: Annotated[
        bool, typer.Option("--shared-papers", help="Several students had copies of one paper.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Remove the marks of this name from the class.")
    ] = False,
) -> None:
    """Mark a quiz from its marks.csv, or take in one column of any other sheet."""
    from course_tools.classroom.folder import Classroom
    from course_tools.grading.whole_class import as_last_graded
    from course_tools.marking.reading import Request
    from course_tools.marking.taking import forget_marks, take_in
    from course_tools.marks.holds import held_lines
    from course_tools.policy import read_policy

    check_maximum(out_of)
    if forget == bool(file):
        raise CourseError("Name the file to take in, or else give --forget.")
    with Classroom.locked(folder) as room:
        read_policy(room, expected=name)  # A slip in it should stop the run before any change.
        if file:
            request = Request(name, file, column, out_of, id_column, encoding, shared_papers)
            typer.echo("\n".join(take_in(room, request)))
        else:
            typer.echo(forget_marks(room, name))
        summary = as_last_graded(room)
        write_down(room, summary)
    for line in held_lines(each for each in summary.outcomes if each.assignment == name):
        typer.echo(line)
    typer.echo(f"See grades_by_student.csv, report.html and feedback/ in {room.root}")
