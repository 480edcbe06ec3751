from pathlib import Path
from typing import Annotated

import typer

from course_tools import layout


def init(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The folder for the class.")],
    lang: Annotated[str, typer.Option(help="The edition: en or zh.")] = "en",
) -> None:
    """Make an nbgrader course folder. Run it again to release your edits; nothing is lost."""
    layout.check_edition(lang)

    from course_tools.classroom.folder import Classroom
    from course_tools.grading.try_source import source_warnings
    from course_tools.progress import with_progress
    from course_tools.releasing.release import create_class, other_editions, refresh_release

    added = create_class(folder, lang)
    room = Classroom.open(folder)
    chapters = room.chapters()
    steps = (refresh_release(room, chapter) for chapter in chapters)
    released = sum(with_progress(steps, "Releasing", len(chapters)))
    typer.echo(f"{folder}: {len(added)} chapter(s) added to source/, {released} put in release/.")
    for warning in source_warnings(room, chapters):
        typer.echo(warning, err=True)
    if kept := other_editions(room, lang):
        typer.echo(f"Kept as they are, though not in the {lang} edition: {', '.join(kept)}.")
    typer.echo("Next: `nncourse handout` for your students, then `nncourse grade`.")
