from pathlib import Path
from typing import Annotated

import typer

from course_tools import layout


def init(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The folder for the class.")],
    lang: Annotated[
        str | None, typer.Option(help="The edition: en or zh. By default the class's own, or en.")
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="OLD", help="Start from that class's sources, questions and policy."),
    ] = None,
) -> None:
    """Make an nbgrader course folder. Run it again to release your edits; nothing is lost."""
    layout.check_edition(lang or "en")

    from course_tools.classroom import paths
    from course_tools.classroom.folder import Classroom
    from course_tools.classroom.lock import class_lock
    from course_tools.classroom.migrate import is_older
    from course_tools.grading.try_source import source_warnings
    from course_tools.releasing import release
    from course_tools.releasing.next_term import copy_class

    release.check_place(folder)
    is_older(folder)  # A newer class is refused before its lock is made.
    if like:
        copy_class(like, folder)
    with class_lock(folder):
        release.create_class(folder, "en", [])
        room = Classroom.open(folder)
        room.gradebook().close()  # Workers would race to make its first rows.
        chapters = sorted({*room.chapters(), *([] if like else layout.assignments())})
        added, released = release.add_and_release(folder, lang or room.language(), chapters)
        warnings = source_warnings(room, chapters)
    count = len(chapters) if like else added
    typer.echo(f"{folder}: {count} chapter(s) added to source/, {released} put in release/.")
    for warning in warnings:
        typer.echo(warning, err=True)
    if like:
        typer.echo(f"It has no student, mark or quiz. Put the new due dates into {paths.POLICY}.")
    elif lang and (kept := release.other_editions(room, lang)):
        typer.echo(f"Kept as they are, though not in the {lang} edition: {', '.join(kept)}.")
    typer.echo("Next: `nncourse handout` for your students, then `nncourse grade`.")
