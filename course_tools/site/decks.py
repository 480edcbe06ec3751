"""Each chapter's slides, as a file on the site."""

from collections.abc import Callable
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.lectures.deck import Deck
from course_tools.lectures.figures import Figures
from course_tools.site.contents import Contents
from course_tools.site.edition import Edition
from course_tools.solved.runs import Run, Source, Store


def write_decks(
    contents: Contents,
    runs: dict[Source, Run],
    store: Store,
    draft: Path,
    report: Callable[[str], None],
) -> set[str]:
    """Returns the pictures that were drawn for them. A class's notes stay its instructor's own."""
    pictures: set[str] = set()
    for chapter in contents.chapters:
        if chapter.lecture:
            source, figures = chapter.source, Figures(runs[chapter.source], store.pictures)
            figures.borrow_for(chapter.lecture, source, store, report)
            deck = Deck(chapter.name, source.lang, chapter.lecture, figures)
            path = draft / Edition(source.lang).folder / "slides" / f"{chapter.name}.html"
            write_whole(path, deck.slides_page(with_notes=not contents.is_a_class))
            pictures |= figures.files
    return pictures
