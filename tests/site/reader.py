"""A reader's browser, and a static host that serves the site under a sub-path."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from course_tools.authoring.chapters import source_notebook
from course_tools.submission.cells import role

PREFIX = "/some/sub-path/"
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 375, "height": 700}
START, FORCE = "00_start_here", "def spring_force(x, v, k, c):\n    "
ONLY_TINY = pytest.mark.parametrize("site", ["tiny"], indirect=True)
ONLY_WHOLE = pytest.mark.parametrize(
    "site", [pytest.param("whole", marks=pytest.mark.proof)], indirect=True
)


class UnderPrefix(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        is_inside = path.startswith(PREFIX)
        return super().translate_path(path.removeprefix(PREFIX) if is_inside else "/missing")

    def log_message(self, *message):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(UnderPrefix, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()


@contextmanager
def watched_page(browser, url):
    """Fails the test on a script error, a missing file or a request to anywhere but `url`."""
    context = browser.new_context(viewport=DESKTOP)
    context.set_default_timeout(60_000)
    faults = []

    def note_if_foreign(request):
        if not request.url.startswith((url, "blob:")):
            faults.append(f"A page asked for {request.url}")

    context.on("request", note_if_foreign)
    context.on("weberror", lambda error: faults.append(f"{error.page.url}: {error.error}"))
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))
    context.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
    yield context.new_page()
    context.close()
    assert not faults, "\n".join(faults)


def exercise(page, name):
    return page.locator(f'[data-exercise="{name}"]')


def write(page, name, code):
    box = exercise(page, name).get_by_role("textbox").first
    box.focus()
    exercise(page, name).locator(".answer .cm-editor").wait_for()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    return box


def written(page, name):
    exercise(page, name).locator(".answer .cm-editor").wait_for()
    return "\n".join(exercise(page, name).locator(".answer .cm-line").all_text_contents())


def outcome(pane):
    """The verdict's text, once there is one."""
    verdict = pane.locator(".verdict").first
    verdict.and_(pane.locator(":not([data-kind=busy], :empty)")).wait_for(timeout=180_000)
    return verdict.inner_text()


def check(page, name, code):
    write(page, name, code).press("Shift+Enter")
    return outcome(exercise(page, name))


def reference_answers(chapter):
    return {c.id: c.source for c in source_notebook(chapter).cells if role(c) == "answer"}
