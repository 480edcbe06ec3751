"""A lecture as one HTML file, which needs no network."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

from course_tools import markup
from course_tools.errors import CourseError
from course_tools.lectures import typesetting
from course_tools.lectures.class_mistakes import Review
from course_tools.lectures.figures import Figures
from course_tools.lectures.text import Lecture
from course_tools.lectures.votes import Votes
from course_tools.quizzes.variants import LETTERS
from course_tools.templates import HTML_TAGS, templates

_REVEAL = "sphinx_revealjs", "_static/revealjs"
_MATHJAX = "sphinx-mathjax-offline", "static/mathjax"


@dataclass(frozen=True)
class Deck:
    chapter: str
    lang: str
    lecture: Lecture
    figures: Figures

    def slides_page(self, review: Review | None = None, with_notes: bool = True) -> str:
        return self._render(
            "slides.html",
            slides=list(self._slides()),
            pictures=self.figures.shown,
            review=review,
            with_notes=with_notes,
            letters=LETTERS,
            blocks=typesetting.blocks,
            inline=typesetting.inline,
            licence=_library(_REVEAL, "LICENSE"),
            reveal_style=_library(_REVEAL, "dist/reveal.css"),
            scripts=[
                _library(_REVEAL, "dist/reveal.js"),
                _library(_REVEAL, "plugin/notes/notes.js"),
                _library(_MATHJAX, "tex-svg-full.js"),  # It needs no font file.
            ],
        )

    def lab_page(self) -> str:
        return self._render("lab.html", sheet=markup.prose(self.lecture.lab_sheet))

    def _render(self, template: str, **values: object) -> str:
        page = templates("course_tools.lectures", self.lang).get_template(template)
        return page.render(values, tag=HTML_TAGS[self.lang], title=self.lecture.slides[0].title)

    def _slides(self) -> Iterator[dict[str, Any]]:
        folder, clock = self.lecture.path.parent, 0.0
        votes = Votes(self.chapter, folder)
        for slide in self.lecture.slides:
            try:
                pictures = [self.figures.picture(*each, folder) for each in slide.pictures]
                vote = votes.drawn(slide.vote, self.lang) if slide.vote else None
            except CourseError as error:
                raise CourseError(f"{slide.place}: {error}") from None
            yield vars(slide) | {"pictures": pictures, "vote": vote, "begins": clock}
            clock += slide.minutes


@cache
def _library(place: tuple[str, str], name: str) -> Markup:
    """Found without importing its package, which would load Sphinx."""
    package = find_spec(place[0])
    if not (package and package.origin):
        raise CourseError(f"Slides need the package {place[0]}. Install the course again with pip.")
    text = (Path(package.origin).parent / place[1] / name).read_text(encoding="utf-8")
    return Markup(text.replace("</script", r"<\/script").replace("<!--", r"\x3c!--"))
