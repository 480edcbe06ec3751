import math
from pathlib import Path
from typing import Annotated

import typer

from course_tools import layout
from course_tools.commands.grade import NoSandboxFlag, graded, write_down
from course_tools.errors import CourseError
from course_tools.spreadsheet import ENCODING_HELP


def export(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    sheet: Annotated[
        Path, typer.Argument(help="Canvas's or Moodle's download, or your school's XLSX or CSV.")
    ],
    chapters: Annotated[
        list[str] | None,
        typer.Argument(help="Chapters, quizzes or `term`. By default, all that have a column."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="The heading or letter of the column to fill; one for each chapter."),
    ] = None,
    id_column: Annotated[
        str | None, typer.Option(help="The column with the students' ids or e-mail addresses.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(help="The maximum, if the sheet does not state it.")
    ] = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Write 0 for work that is due and missing.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also write over marks that somebody else entered.")
    ] = False,
    encoding: Annotated[str | None, typer.Option(help=ENCODING_HELP)] = None,
    no_sandbox: NoSandboxFlag = False,
) -> None:
    """Fill the settled marks into a platform's sheet, and zip the feedback. Writes export/."""
    from course_tools.classroom import paths, sheets
    from course_tools.classroom.folder import Classroom
    from course_tools.results.export import Export, Request, check_sheet

    check_maximum(out_of)
    with Classroom.locked(folder) as room:
        known = [*room.chapters(), *sheets.names(room), paths.TERM]
        named = [each for name in chapters or () for each in layout.pick_chapters([name], known)]
        request = Request(
            sheet, named, column or (), id_column, out_of, zero_missing, replace, encoding
        )
        check_sheet(room, request)
        summary = graded(room, (), no_sandbox)
        job = Export(room, summary.outcomes, request)
        if job.learn_times():
            summary = summary.read_again(room)
        write_down(room, summary)
        typer.echo("\n".join(job.write(summary.outcomes)))


def check_maximum(out_of: float | None) -> None:
    if out_of is not None and not 0 < out_of < math.inf:
        raise CourseError("--out-of must be a number above 0.")
