"""List what is to be translated: python scripts/translation_stubs.py LANG CHAPTER|library

Each .po file gains an empty entry for each new message and loses those that are no longer used.
Prose cells that are missing or stale are printed in English, under the marker to give them.
"""

import sys
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from course_tools import layout
from course_tools.authoring import catalogue, code_text, po, translations
from course_tools.authoring.chapters import source_notebook
from tests.harness import solved_run


def update_po(path: Path, english: list[str]) -> None:
    known = po.read(path)
    catalog = Catalog()
    for message in english:
        catalog.add(message, known.get(message, "")).flags.clear()
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, omit_header=True)


def main(lang: str, name: str) -> None:
    if name == "library":
        update_po(catalogue.library_po(lang), sorted(catalogue.in_library()))
        return
    (chapter,) = layout.pick_chapters([name], layout.notebooks())
    messages = catalogue.in_chapter(chapter) + solved_run(chapter).messages
    update_po(catalogue.chapter_po(chapter, lang), messages)
    if chapter in layout.chapters():
        update_po(catalogue.quiz_po(chapter, lang), catalogue.in_quiz(chapter))
    update_po(code_text.po_file(chapter, lang), code_text.phrases(source_notebook(chapter)))
    digests = {cell: done.digest for cell, done in translations.read(chapter, lang).items()}
    for cell in source_notebook(chapter).cells:
        digest = translations.digest(cell.source)
        if cell.cell_type == "markdown" and digests.get(cell.id) != digest:
            print(f"<!-- cell: {cell.id} {digest} -->\n{cell.source}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
