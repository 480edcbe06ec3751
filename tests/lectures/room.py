"""A deck as the room sees it: opened from the disk in Chromium, with no network."""

import io
from contextlib import contextmanager
from pathlib import Path

from pypdf import PdfReader

LEAST_FIGURE_SCALE = 1.15  # A figure's labels are then 15 px high, on a slide of 720.

_FAULTS = Path(__file__).with_name("faults.js").read_text(encoding="utf-8")


@contextmanager
def opened(browser, path):
    page = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True).new_page()
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("requestfailed", lambda request: trouble.append(request.url))
    try:
        page.goto(path.resolve().as_uri())
        if page.locator("#deck").count():
            page.wait_for_selector("#deck.ready")
            page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        yield page
        assert not trouble
    finally:
        page.context.close()


def faults(page):
    return page.evaluate(_FAULTS, LEAST_FIGURE_SCALE)


def printed(page, **options):
    return PdfReader(io.BytesIO(page.pdf(**options))).pages
