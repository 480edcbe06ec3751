from pathlib import Path
from typing import Annotated

import typer


def start(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Your own folder. By default this one if it is, or else my-course."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(help="The edition: en or zh. By default the folder's, or else en.")
    ] = None,
    lab: Annotated[bool, typer.Option(help="Open JupyterLab after copying.")] = True,
) -> None:
    """Copy the notebooks to your own folder, never over your work, and open JupyterLab."""
    from course_lib.i18n import Text
    from course_tools.workspace.lab import is_open_in_lab, run_lab
    from course_tools.workspace.own_folder import DEFAULT_FOLDER, Workspace, usual_folder
    from course_tools.workspace.terminal import is_terminal, printable, show

    folder = folder or usual_folder(otherwise=DEFAULT_FOLDER)
    workspace = Workspace(folder, lang)
    for line in workspace.fill():
        show(line)
    if is_terminal() and workspace.out_of_date:
        offer = Text("Update them now? Your work is kept, and so is a backup.")
        if typer.confirm(printable(offer.in_language(workspace.lang)), default=True):
            workspace.update().run(show)
    if lab and not is_open_in_lab(folder):
        raise typer.Exit(run_lab(folder, workspace.chapter_to_open()))
