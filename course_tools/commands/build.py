import os
from typing import Annotated

import typer

from course_tools import layout
from course_tools.atomic import write_whole
from course_tools.errors import CourseError


def build(
    chapters: Annotated[list[str] | None, typer.Argument(help="All chapters if none.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if anything is stale.")
    ] = False,
) -> None:
    """Rebuild the students' notebooks and their checks from solutions/."""
    from course_tools.authoring import records
    from course_tools.authoring.build import stale_files, translation_problems
    from course_tools.authoring.chapters import written_notebook
    from course_tools.submission.needs import NO_PYTORCH, lacks_pytorch

    picked = layout.pick_chapters(chapters or [], layout.notebooks())
    unrecorded = []
    # The notebooks are made from the records, so those come first.
    for chapter in (c for c in layout.chapters() if c in picked and records.is_stale(c)):
        if lacks_pytorch(written_notebook(chapter)):
            unrecorded.append(f"The records of {chapter} are stale. {NO_PYTORCH}")
            continue
        if check:
            raise CourseError(f"The records of {chapter} are stale. Run `nncourse build`.")
        records.write(chapter)
        typer.echo(f"Recorded the checks of {chapter}")
    problems = unrecorded + translation_problems(picked)
    for path, content in stale_files(picked).items():
        name = os.path.relpath(path, layout.ROOT)
        if check:
            problems.append(f"{name} is stale. Run `nncourse build`.")
        else:
            write_whole(path, content)
            typer.echo(f"Wrote {name}")
    if check and problems:
        raise CourseError("\n".join(problems))
    typer.echo("\n".join(problems) or "Everything is up to date.")
