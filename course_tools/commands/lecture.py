from pathlib import Path
from typing import Annotated

import typer

from course_tools import layout


def lecture(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    chapters: Annotated[list[str], typer.Argument(metavar="CHAPTER…", help="By name or number.")],
    lang: Annotated[str | None, typer.Option(help="en or zh. By default, the class's.")] = None,
) -> None:
    """Make a chapter's slides, lab sheet and figures, from a lecture.md that you may edit."""
    from course_tools.classroom.folder import Classroom
    from course_tools.lectures.folder import first_language, write_lecture

    layout.check_edition(lang)
    with Classroom.locked(folder) as room:
        for chapter in layout.pick_chapters(chapters, room.chapters()):
            edition = lang or first_language(room, chapter) or room.language()
            place = folder / write_lecture(room, chapter, edition, typer.echo).relative_to(
                room.root
            )
            typer.echo(f"Wrote slides.html, lab.html and figures/ in {place}")
    typer.echo("To change them, edit lecture.md or lab.md there, and run this again.")
