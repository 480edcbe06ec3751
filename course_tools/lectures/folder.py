"""`CLASS/lectures/<chapter>/`: the instructor's `lecture.md`, and what is made from it."""

from collections.abc import Callable
from pathlib import Path

from course_tools import layout
from course_tools.atomic import write_whole
from course_tools.authoring.editions import source_in
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.lectures import figures, text, votes
from course_tools.lectures.class_mistakes import review_before
from course_tools.lectures.deck import Deck
from course_tools.releasing.handout import files_beside
from course_tools.solved.latest import latest_runs
from course_tools.solved.runs import Source, Store
from course_tools.submission.cells import title_of
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import read_notebook


def class_source(room: Classroom, chapter: str, lang: str) -> Source:
    notebook = migrated(read_notebook(paths.source(room.root, chapter)))
    return Source(chapter, lang, source_in(lang, notebook, chapter), files_beside(room, chapter))


def first_language(room: Classroom, chapter: str) -> str | None:
    """That of the chapter's own `lecture.md`, if it has one."""
    path = paths.lecture_folder(room.root, chapter) / text.FILE
    return text.language_of(path) or room.language() if path.exists() else None


def lecture_file(room: Classroom, chapter: str, lang: str) -> Path:
    """A second language gets a folder of its own, so that neither replaces the other."""
    folder = paths.lecture_folder(room.root, chapter)
    return (folder if first_language(room, chapter) in (None, lang) else folder / lang) / text.FILE


def write_lecture(room: Classroom, chapter: str, lang: str, report: Callable[[str], None]) -> Path:
    path, source = lecture_file(room, chapter, lang), class_source(room, chapter, lang)
    lecture = text.read_lecture(path) if path.exists() else None  # A slip is told before the run.
    kept = paths.solved_runs(room.root, chapter)
    store = Store(kept, kept / "pictures")
    drawn = figures.Figures(latest_runs([source], store, report)[source], store.pictures)
    if not lecture:
        _copy_companions(source, path.parent)
        write_whole(path, f"{text.language_line(lang)}\n{_first_draft(source, drawn)}")
        lecture = text.read_lecture(path)
    drawn.borrow_for(lecture, source, store, report)
    deck, review = Deck(chapter, lang, lecture, drawn), review_before(room, chapter, lang)
    write_whole(path.with_name(paths.SLIDES), deck.slides_page(review))
    write_whole(path.with_name(paths.LAB_SHEET), deck.lab_page())
    for name in drawn.by_name:
        write_whole(path.parent / figures.FOLDER / f"{name}.png", drawn.png(name))
    if review:
        report(f"The deck opens with this class's commonest mistakes in “{review.title}”.")
    return path.parent


def _copy_companions(source: Source, folder: Path) -> None:
    """The class keeps the votes that its slides name, whatever an upgrade does to the course's."""
    lab_sheet = text.course_lecture(source.chapter, source.lang).with_name(text.LAB_FILE)
    for path in filter(Path.exists, [lab_sheet, layout.chapter_file(source.chapter, votes.FILE)]):
        if not (folder / path.name).exists():
            write_whole(folder / path.name, path.read_bytes())


def _first_draft(source: Source, drawn: figures.Figures) -> str:
    """The course's lecture or, for an instructor's own assignment, a slide for each figure."""
    if (written := text.course_lecture(source.chapter, source.lang)).exists():
        return written.read_text(encoding="utf-8")
    slides = [f"## {name}\n\n![]({figures.FOLDER}/{name}.png)" for name in drawn.by_name]
    title = title_of(source.notebook) or source.chapter
    return "\n\n".join([f"# {title}", *slides]) + "\n"
