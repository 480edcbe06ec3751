from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from course_tools import layout
from course_tools.errors import CourseError

if TYPE_CHECKING:
    from course_tools.classroom.folder import Classroom
    from course_tools.grading.whole_class import Summary

NoSandboxFlag = Annotated[
    bool,
    typer.Option(
        "--no-sandbox", help="Run students' code even with no sandbox. The class remembers this."
    ),
]


def grade(
    folder: Annotated[Path, typer.Argument(metavar="CLASS", help="The class folder.")],
    chapters: Annotated[
        list[str] | None, typer.Argument(help="Names or numbers. By default, all handed in.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="A zip or folder of submissions to take in first.")
    ] = None,
    pattern: Annotated[
        str | None, typer.Option(help="A regular expression that finds student_id in a name.")
    ] = None,
    zip_encoding: Annotated[
        str | None, typer.Option(help="The encoding of the names in the zip, such as gbk.")
    ] = None,
    all_in: Annotated[
        bool, typer.Option("--all-in", help="Nothing more is to be taken in for these chapters.")
    ] = False,
    on_time: Annotated[
        bool, typer.Option("--on-time", help="Their work that came with no time was punctual.")
    ] = False,
    no_sandbox: NoSandboxFlag = False,
) -> None:
    """Grade what is new or changed. Writes the gradebook, feedback/, grades.csv and report.html."""
    from course_tools.classroom.folder import Classroom
    from course_tools.grading import vouching
    from course_tools.intake import take_in

    with Classroom.locked(folder) as room:
        named = layout.pick_chapters(chapters, room.chapters()) if chapters else []
        if (pattern or zip_encoding) and not source:
            raise CourseError("--pattern and --zip-encoding describe the files given with --from.")
        if (all_in or on_time) and not named:
            raise CourseError("--all-in and --on-time speak of certain chapters. Name them.")
        if source:
            zone = _settle_zone(room)
            taken = take_in(
                room.root,
                source,
                pattern=pattern,
                zip_encoding=zip_encoding,
                chapters=named,
                zone=zone,
            )
            typer.echo("\n".join(taken.lines()))
        if all_in:
            vouching.all_is_in(room, named)
        summary = graded(room, named, no_sandbox)
        if on_time:
            vouching.untimed_work_was_punctual(room, named)
            summary = summary.read_again(room)
        write_down(room, summary)
    typer.echo("\n".join(summary.lines(room.root)))


def graded(room: "Classroom", named: Sequence[str], no_sandbox: bool) -> "Summary":
    """`export` starts with this too, so that it never sends a stale mark."""
    from course_tools.execution import sandbox
    from course_tools.grading.consent import NoSandbox, give_consent
    from course_tools.grading.whole_class import grade_class
    from course_tools.workspace.terminal import is_terminal

    if no_sandbox:
        give_consent(room.root)
    _settle_zone(room)
    try:
        summary = grade_class(room, named)
    except NoSandbox:
        question = f"{sandbox.warning()} {sandbox.remedy()}\nGrade this class without a sandbox?"
        if is_terminal() and typer.confirm(question):
            return graded(room, named, no_sandbox=True)
        raise
    if summary.ran and (warning := sandbox.warning()):
        typer.echo(warning, err=True)
    return summary


def write_down(room: "Classroom", summary: "Summary") -> None:
    from course_tools.classroom.gradebook import back_up
    from course_tools.grading.try_source import source_warnings
    from course_tools.policy import read_policy
    from course_tools.results import write_results
    from course_tools.results.refresh_feedback import refresh_feedback
    from course_tools.results.term import outside_the_parts

    of_chapters = [outcome for outcome in summary.outcomes if not outcome.is_from_a_sheet]
    warnings = source_warnings(room, sorted({outcome.assignment for outcome in of_chapters}))
    feedback_problems = refresh_feedback(room, of_chapters)
    write_results(room.root, summary.outcomes)
    warnings += outside_the_parts(summary.outcomes, read_policy(room))
    back_up(room.course_directory().db_url)
    for problem in summary.problems + feedback_problems + warnings:
        typer.echo(problem, err=True)


def _settle_zone(room: "Classroom") -> tzinfo:
    """The class's time zone, in which the times that platforms give are now all read."""
    from course_tools.intake import follow_zone
    from course_tools.policy import read_policy

    zone = read_policy(room, check_students=False).timezone
    follow_zone(room.root, zone)
    return zone
