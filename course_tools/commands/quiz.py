from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course_tools import layout
from course_tools.classroom import paths
from course_tools.errors import CourseError

if TYPE_CHECKING:
    from course_tools.classroom.folder import Classroom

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
        bool, typer.Option("--replace", help="Change a quiz that exists, and keep the old one.")
    ] = False,
) -> None:
    """Make papers with fresh numbers, their key, and files for Moodle and Canvas."""
    from course_tools.classroom.folder import Classroom
    from course_tools.quizzes import folder as quizzes
    from course_tools.quizzes.questions import bank
    from course_tools.quizzes.quiz import Quiz
    from course_tools.quizzes.selection import select

    layout.check_edition(lang)
    with Classroom.locked(folder) as room:
        place, lang = quizzes.place(folder, name), lang or room.language()
        picked = layout.pick_chapters(
            chapters or (), sorted({*layout.chapters(), *room.chapters()})
        )
        known, seed = bank(picked, folder / paths.QUESTIONS), quizzes.seed(place)
        asked = select(known, seed, questions, only or (), without or ())
        for each in known if show else asked:
            mark = f"{asked.index(each) + 1}." if each in asked else ""
            cost = f"{each.points} points  {each.minutes} min"
            typer.echo(f"{mark:>3} {each.name:32}{each.kind:8}{cost}  {each.chapter}")
        if show:
            return
        made = Quiz.drawn(name, lang, asked, seed, _paper_count(room, papers))
        typer.echo(quizzes.save(made, place, replace))
        typer.echo(
            f"{len(made.papers)} paper(s) of {made.points} points, about {made.minutes} minutes."
        )
        if unasked := [c for c in picked if chapters and all(each.chapter != c for each in asked)]:
            typer.echo(f"No question is from {', '.join(unasked)}.")


def _paper_count(room: "Classroom", papers: int | None) -> int:
    from course_tools.quizzes.quiz import MAX_PAPERS
    from course_tools.students.roster import read_students

    if papers is None and not (papers := len(read_students(room.root))):
        raise CourseError("The roster is empty. Run `nncourse roster`, or give --papers N.")
    if not 1 <= papers <= MAX_PAPERS:
        raise CourseError(f"A quiz has from 1 to {MAX_PAPERS} papers, not {papers}.")
    return papers
