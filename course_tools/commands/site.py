from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from course_tools.errors import CourseError


def site(
    out: Annotated[Path, typer.Argument(help="A new folder, or one that holds an earlier build.")],
    chapters: Annotated[
        list[str] | None,
        typer.Argument(help="Chapters by name or number. By default, all.", show_default=False),
    ] = None,
    class_dir: Annotated[
        Path | None,
        typer.Option("--class", metavar="CLASS", help="Publish that class's own chapters."),
    ] = None,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Add each worked answer, folded.")
    ] = False,
    url: Annotated[
        str, typer.Option(help="Where the site will be, for notebooks to fetch course_lib from.")
    ] = "",
    repository: Annotated[
        str, typer.Option(help="The repository's web address, for pip and for Colab.")
    ] = "",
) -> None:
    """Build the readers' site, in English and Chinese."""
    if not all(map(find_spec, ("sphinx", "myst_parser", "pagefind"))):
        raise CourseError(
            "Building the site needs the `site` extra. In the course's folder, run: "
            'pip install ".[site]"'
        )
    if class_dir and solutions:
        raise CourseError("A class's site holds no worked answers. Leave out --solutions.")
    from course_tools.classroom.folder import Classroom
    from course_tools.site.builder import build_site
    from course_tools.site.contents import of_a_class, of_the_course
    from course_tools.site.downloads.addresses import Addresses

    addresses = Addresses.checked(url, repository)
    if class_dir:
        with Classroom.locked(class_dir) as room:
            contents = of_a_class(room, chapters or ())
    else:
        contents = of_the_course(chapters or ())
    if not contents.chapters:
        raise CourseError(f"{class_dir} has no chapter. Run `nncourse init` again.")
    build_site(out, solutions, typer.echo, addresses, contents)
    typer.echo(f"The site is ready: {out / 'index.html'}")
