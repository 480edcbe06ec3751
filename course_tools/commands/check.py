from pathlib import Path
from typing import Annotated

import typer


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Notebooks or folders. By default my-course, or else this folder."),
    ] = None,
) -> None:
    """Score your saved notebooks, hidden tests included. Your files are not changed."""
    from rich.console import Console

    from course_lib.i18n import Text, translator
    from course_tools.execution.starting import template_for
    from course_tools.execution.workers import run_all
    from course_tools.progress import with_progress
    from course_tools.workspace.score_sheet import score_sheet
    from course_tools.workspace.self_check import Checked, check_notebook, find_notebooks, untouched
    from course_tools.workspace.terminal import printable
    from course_tools.workspace.update.chapters import readable, usual_edition

    notebooks = find_notebooks(paths or [])
    lang = usual_edition(readable(notebooks))
    _ = translator(lang)
    results = {path: result for path in notebooks if (result := untouched(path))}
    begun = [path for path in notebooks if path not in results]
    if begun:
        template_for([])
    finished = run_all(check_notebook, begun, Checked(problem=_("It ended the checker.")))
    results.update(with_progress(finished, _("Checking"), len(begun)))

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    for line, style in score_sheet({path: results[path] for path in notebooks}):
        text = line.in_language(lang) if isinstance(line, Text) else line
        console.print(printable(text), style=style)
    if any(result.problem for result in results.values()):
        raise typer.Exit(1)
