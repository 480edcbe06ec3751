from pathlib import Path
from typing import Annotated

import typer

from course_tools import layout

_WHICH = "A question's name, or a kind: work, choose, bug or reason. Repeat it for more."


def quiz(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    name: Annotated[str, typer.Argument(help="The quiz's name, which heads each paper.")],
    chapters: Annotated[
        list[str] | None,
        typer.Argument(help="Chapters by name or number. By default, all.", show_default=False),
    ] = None,
    papers: Annotated[
        int | None, typer.Option(help="By default, one for each student on the roster.")
    ] = None,
    questions: Annotated[
        int | None, typer.Option(help="By default 6, or one a chapter if that is more.")
    ] = None,
    lang: Annotated[str | None, typer.Option(help="en or zh. By default, the class's.")] = None,
    only: Annotated[list[str] | None, typer.Option(help=_WHICH)] = None,
    without: Annotated[list[str] | None, typer.Option(help=_WHICH)] = None,
    show: Annotated[
        bool, typer.Option("--list", help="List the chapters' questions, and make no papers.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Make a new quiz in its place, and keep the old one.")
    ] = False,
) -> None:
    """Make papers with fresh numbers, their key, a sheet for marks, and platforms' pools."""
    from course_tools.classroom.folder import Classroom
    from course_tools.quizzes.quiz import Request
    from course_tools.quizzes.setting import Setting

    layout.check_edition(lang)
    with Classroom.locked(folder) as room:
        known = sorted({*layout.chapters(), *room.chapters()})
        picked = layout.pick_chapters(chapters, known) if chapters else []
        words = sorted(only or ()), sorted(without or ())
        setting = Setting(room, name, Request(lang or room.language(), picked, questions, *words))
        for line in setting.listing() if show else setting.run(papers, replace):
            typer.echo(line)
