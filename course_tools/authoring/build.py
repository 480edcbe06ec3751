"""The files that are built from `solutions/` and committed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from course_lib.figures.plots import CHINESE_FONT
from course_lib.i18n import LANGUAGES, LOCALES
from course_tools import layout
from course_tools.authoring import catalogue, code_text, po, translations
from course_tools.authoring.chapters import student_notebook, written_notebook
from course_tools.spelling import is_wide
from course_tools.submission.stamps import add_stamps


def built_files(chapters: Sequence[str]) -> Iterator[tuple[Path, bytes]]:
    for lang in LANGUAGES:
        for chapter in chapters:
            text = nbformat.writes(add_stamps(student_notebook(chapter, lang))) + "\n"
            yield layout.notebook_folder(lang) / f"{chapter}.ipynb", text.encode()
        if lang != "en":
            yield LOCALES / lang / "LC_MESSAGES" / "course.mo", catalogue.compiled(lang)


def stale_files(chapters: Sequence[str]) -> dict[Path, bytes]:
    return {
        path: content
        for path, content in built_files(chapters)
        if not path.exists() or path.read_bytes() != content
    }


def missing_glyphs(chapters: Sequence[str]) -> list[str]:
    """In any message that a figure could show."""
    from matplotlib.ft2font import FT2Font

    paths = [catalogue.library_po("zh")]
    paths += [f(c, "zh") for c in chapters for f in (catalogue.chapter_po, code_text.po_file)]
    text = "".join(message for path in paths for message in po.read(path).values())
    drawn = FT2Font(str(CHINESE_FONT)).get_charmap()
    missing = "".join(
        sorted(sign for sign in set(text) if is_wide(sign) and ord(sign) not in drawn)
    )
    return [f"The figures' font lacks {missing}. Run scripts/make_font.py."] if missing else []


def translation_problems(chapters: Sequence[str]) -> list[str]:
    found = missing_glyphs(chapters)
    for lang in LANGUAGES[1:]:
        found += catalogue.untranslated(catalogue.library_po(lang), catalogue.in_library())
        for chapter in chapters:
            found += translations.problems(written_notebook(chapter), chapter, lang)
            lesson, quiz = catalogue.chapter_po(chapter, lang), catalogue.quiz_po(chapter, lang)
            found += catalogue.untranslated(lesson, catalogue.in_chapter(chapter))
            phrases = code_text.phrases(written_notebook(chapter))
            found += catalogue.untranslated(code_text.po_file(chapter, lang), phrases)
            found += catalogue.untranslated(quiz, catalogue.in_quiz(chapter))
    return found
