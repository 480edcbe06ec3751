"""The files that are built from `solutions/` and committed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from course_lib.i18n import LANGUAGES, LOCALES
from course_tools import layout
from course_tools.authoring import catalogue, translations
from course_tools.authoring.chapters import student_notebook, written_notebook


def built_files(chapters: Sequence[str]) -> Iterator[tuple[Path, bytes]]:
    for lang in LANGUAGES:
        for chapter in chapters:
            text = nbformat.writes(student_notebook(chapter, lang)) + "\n"
            yield layout.notebook_folder(lang) / f"{chapter}.ipynb", text.encode()
        if lang != "en":
            yield LOCALES / lang / "LC_MESSAGES" / "course.mo", catalogue.compiled(lang)


def stale_files(chapters: Sequence[str]) -> dict[Path, bytes]:
    return {
        path: content
        for path, content in built_files(chapters)
        if not path.exists() or path.read_bytes() != content
    }


def translation_problems(chapters: Sequence[str]) -> list[str]:
    found = []
    for lang in LANGUAGES[1:]:
        found += catalogue.untranslated(catalogue.library_po(lang), catalogue.in_library())
        for chapter in chapters:
            found += translations.problems(written_notebook(chapter), chapter, lang)
            lesson, quiz = catalogue.chapter_po(chapter, lang), catalogue.quiz_po(chapter, lang)
            found += catalogue.untranslated(lesson, catalogue.in_chapter(chapter))
            found += catalogue.untranslated(quiz, catalogue.in_quiz(chapter))
    return found
