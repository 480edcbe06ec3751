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
) -> None:
    """Grade what is new or changed. Writes the gradebook, feedback/, grades.csv and report.html."""
    from course_tools.classroom.folder import Classroom
    from course_tools.intake import take_in

    room = Classroom.open(folder)
    named = layout.pick_chapters(chapters, room.chapters()) if chapters else []
    if (pattern or zip_encoding) and not source:
        raise CourseError("--pattern and --zip-encoding describe the files given with --from.")

    if source:
        zone = _settle_zone(room)
        taken = take_in(
            room.root, source, pattern=pattern, zip_encoding=zip_encoding, chapters=named, zone=zone
        )
        typer.echo("\n".join(taken.lines()))
    summary = bring_up_to_date(room, named)
    typer.echo("\n".join(summary.lines(room.root)))


def bring_up_to_date(room: "Classroom", named: Sequence[str] = ()) -> "Summary":
    """`export` starts with this too, so that it never sends a stale mark."""
    from course_tools.classroom.gradebook import back_up
    from course_tools.execution import sandbox
    from course_tools.grading.try_source import source_warnings
    from course_tools.grading.whole_class import grade_class
    from course_tools.results import write_results
    from course_tools.results.refresh_feedback import refresh_feedback

    if warning := sandbox.warning():
        typer.echo(warning, err=True)
    _settle_zone(room)
    summary = grade_class(room, named)
    warnings = source_warnings(room, sorted({outcome.assignment for outcome in summary.outcomes}))
    feedback_problems = refresh_feedback(room, summary.outcomes)
    write_results(room.root, summary.outcomes)
    back_up(room.course_directory().db_url)

    for problem in summary.problems + feedback_problems + warnings:
        typer.echo(problem, err=True)
    return summary


def _settle_zone(room: "Classroom") -> tzinfo:
    """The class's time zone, in which the times that platforms give are now all read."""
    from course_tools.intake import follow_zone
    from course_tools.policy import read_policy

    zone = read_policy(room, check_students=False).timezone
    follow_zone(room.root, zone)
    return zone
