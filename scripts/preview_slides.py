"""Save a lecture's slides as PNG, nine to a sheet: python -m scripts.preview_slides CHAPTER OUT

It also names each slide that overflows, or whose figure is too small for a room.
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring.chapters import source_notebook
from course_tools.lectures.deck import Deck
from course_tools.lectures.figures import Figures
from course_tools.lectures.text import course_lecture, read_lecture
from course_tools.solved.latest import latest_runs
from course_tools.solved.runs import Source, Store
from tests.lectures import room

WIDTH, HEIGHT, GAP = 640, 360, 6


def save_sheets(page: Page, stem: Path) -> None:
    count = page.locator(".slide").count()
    for first in range(0, count, 9):
        sheet = Image.new("RGB", (3 * (WIDTH + GAP), 3 * (HEIGHT + GAP)), "grey")
        for place, number in enumerate(range(first, min(first + 9, count))):
            page.evaluate("number => Reveal.slide(number, 0, 99)", number)
            slide = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
            corner = place % 3 * (WIDTH + GAP), place // 3 * (HEIGHT + GAP)
            sheet.paste(slide.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS), corner)
        sheet.save(f"{stem}-{first + 1:02}.png")


def main(name: str, out: Path) -> None:
    (chapter,) = layout.pick_chapters([name], layout.chapters())
    store = Store(out / "runs", out / "runs/pictures")
    sources = [Source(chapter, lang, source_notebook(chapter, lang)) for lang in LANGUAGES]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for source, run in latest_runs(sources, store, print).items():
            lecture = read_lecture(course_lecture(chapter, source.lang))
            deck = Deck(chapter, source.lang, lecture, Figures(run, store.pictures))
            stem = out / f"{chapter[:2]}-{source.lang}"
            (slides := Path(f"{stem}.html")).write_text(deck.slides_page(), encoding="utf-8")
            (lab := Path(f"{stem}-lab.html")).write_text(deck.lab_page(), encoding="utf-8")
            with room.opened(browser, slides) as page:
                print(f"{slides}:", *room.faults(page) or ["no faults"], sep="\n  ")
                save_sheets(page, stem)
            with room.opened(browser, lab) as page:
                print(f"{lab}: {len(room.printed(page, format='Letter'))} page(s)")
                page.screenshot(path=f"{stem}-lab.png", full_page=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
