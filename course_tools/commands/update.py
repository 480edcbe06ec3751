from pathlib import Path
from typing import Annotated

import typer


def update(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="By default my-course, or else this folder."),
    ] = None,
    lang: Annotated[str | None, typer.Option(help="Switch to this edition: en or zh.")] = None,
) -> None:
    """Move your work into the course's current notebooks, and keep a backup of the old ones."""
    from course_tools.workspace.own_folder import Workspace, usual_folder
    from course_tools.workspace.terminal import show

    job = Workspace(folder or usual_folder(), lang).update()
    job.run(show)
    if job.has_failed:
        raise typer.Exit(1)
