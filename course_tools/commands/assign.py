from pathlib import Path
from typing import Annotated

import typer


def assign(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    newcomer: Annotated[str, typer.Argument(help="The new id under which some work was graded.")],
    student: Annotated[
        str, typer.Argument(help="Who that is on the roster. For a new student, the same id again.")
    ],
) -> None:
    """Give a student the work that came under another name, with your marks on it."""
    from course_tools.classroom.folder import Classroom
    from course_tools.classroom.gradebook import back_up
    from course_tools.intake import assigning

    with Classroom.locked(folder) as room:
        back_up(room.course_directory().db_url)
        typer.echo(assigning.assign(room, newcomer, student))
