from pathlib import Path
from typing import Annotated

import typer


def handout(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    chapters: Annotated[
        list[str] | None,
        typer.Argument(help="Chapters by name or number. By default, all.", show_default=False),
    ] = None,
    lang: Annotated[str | None, typer.Option(help="en or zh. By default, the class's.")] = None,
) -> None:
    """Make a zip for students that works alone, with no answers and no hidden tests."""
    from course_tools import layout
    from course_tools.classroom.folder import Classroom
    from course_tools.grading.try_source import source_warnings
    from course_tools.releasing.handout import what_else_goes_out, write_handout

    layout.check_edition(lang)
    with Classroom.locked(folder) as room:
        typer.echo(f"Wrote {write_handout(folder, chapters or (), lang)}.")
        picked = layout.pick_chapters(chapters or (), room.chapters())
        for line in what_else_goes_out(room, picked):
            typer.echo(line)
        for warning in source_warnings(room, picked):
            typer.echo(warning, err=True)
