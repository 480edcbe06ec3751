"""The `nncourse` command line."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from course_tools.commands.assign import assign
from course_tools.commands.build import build
from course_tools.commands.check import check
from course_tools.commands.export import export
from course_tools.commands.grade import grade
from course_tools.commands.handout import handout
from course_tools.commands.init import init
from course_tools.commands.lecture import lecture
from course_tools.commands.marks import marks
from course_tools.commands.quiz import quiz
from course_tools.commands.roster import roster
from course_tools.commands.site import site
from course_tools.commands.start import start
from course_tools.commands.update import update
from course_tools.errors import CourseError

# jsonschema loads this optional parser of web addresses, which no notebook's schema uses.
# It would nearly double the time that each command takes to start.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

# A command makes millions of objects and few cycles. Looking for them took a fifth of its time.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

app = typer.Typer(
    help="Neural Networks from First Principles: study it, grade it, publish it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A pipe on Windows has no `Ł`.
        try:
            command(**options)
        except (CourseError, OSError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from None

    return run


for _command in (
    start,
    check,
    update,
    init,
    roster,
    lecture,
    handout,
    grade,
    assign,
    export,
    quiz,
    marks,
    site,
    build,
):
    app.command()(_with_plain_errors(_command))
