"""Do the exercises in Chromium, under a sub-path and with other hosts blocked."""

import pytest
from playwright.sync_api import expect

import course_lib
from course_lib.checks import judge
from course_lib.checks.judging import exercises
from course_lib.i18n import _
from course_tools import layout
from course_tools.authoring.chapters import student_notebook
from course_tools.site.editor.settings import missing_packages
from tests.site.reader import (
    FORCE,
    ONLY_WHOLE,
    PHONE,
    START,
    check,
    exercise,
    outcome,
    reference_answers,
    write,
    written,
)

pytestmark = ONLY_WHOLE
RIGHT, WRONG = FORCE + "return -k * x - c * v", FORCE + "return k * x + c * v"


@pytest.mark.parametrize("chapter", layout.chapters())
def test_every_reference_answer_passes_on_its_page(site, page, chapter):
    page.goto(f"{site.url}{chapter}.html")
    answers = reference_answers(chapter)
    if missing_packages(student_notebook(chapter)):
        assert page.get_by_text("does not run in a browser").count() == len(answers)
        assert page.locator(".exercise").get_by_role("textbox").count() == 0
        return
    for name, code in answers.items():
        assert check(page, name, code).startswith(f"✓ {name} passes.")
        if "-> sp.Expr" in code:
            exercise(page, name).locator(".verdict mjx-container").wait_for()
    assert page.locator("mjx-merror").count() == 0
    count = len(answers)
    expect(page.locator("#your-work .count")).to_have_text(f"{count} of {count} exercises passed")


@pytest.mark.parametrize(
    ("lang", "edition", "button", "hint"),
    [("en", "", "Check", "Hint"), ("zh", "zh/", "检查", "提示")],
)
def test_a_wrong_answer_is_told_what_a_notebook_tells_it(site, page, lang, edition, button, hint):
    namespace = {"__name__": "__main__"}
    exec(WRONG, namespace)
    test = exercises.compiled("spring_force", exercises.named("spring_force").test)
    course_lib.use_language(lang)
    try:
        in_notebook = judge(test, namespace["spring_force"])
        hints = [_(text) for text in exercises.named("spring_force").hints]
    finally:
        course_lib.use_language("en")
    assert in_notebook.cause

    page.set_viewport_size(PHONE)
    page.goto(f"{site.url}{edition}{START}.html")
    force = exercise(page, "spring_force")
    force.get_by_role("textbox").fill(WRONG)
    force.get_by_role("button", name=button).click()
    outcome(force)
    assert force.get_by_role("status").inner_text().split() == in_notebook.message.split()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for count, text in enumerate(hints, 1):
        force.get_by_role("button", name=hint).click()
        expect(force.locator(".hints p")).to_have_count(count)
        expect(force.locator(".hints p").last).to_contain_text(text.replace("`", ""))


def test_python_is_fetched_at_the_first_touch_and_sympy_for_a_derivation(site, page):
    fetched = set()
    page.context.on("request", lambda sent: fetched.add(sent.url.removeprefix(site.url)))
    page.goto(f"{site.url}{START}.html", wait_until="networkidle")
    exercise(page, "spring_force").get_by_role("textbox").scroll_into_view_if_needed()
    assert [path for path in fetched if "runtime" in path or ".zip" in path] == []
    exercise(page, "spring_force").get_by_role("textbox").click()
    expect(page.get_by_role("progressbar")).to_be_visible(timeout=60_000)
    assert "passes" in check(page, "spring_force", RIGHT)
    assert not any("sympy" in path for path in fetched)
    check(page, "resting_position", "def resting_position(u, m, c, k):\n    return u * k")
    exercise(page, "resting_position").locator(".verdict mjx-container").wait_for()
    assert any("sympy" in path for path in fetched)
    assert sum((site.folder / path).stat().st_size for path in fetched) < 20e6


def test_the_keyboard_alone_can_answer_and_move_on(site, page):
    page.goto(f"{site.url}{START}.html")
    force = exercise(page, "spring_force")
    force.get_by_role("button", name="Check").focus()
    page.keyboard.press("Shift+Tab")
    stub = written(page, "spring_force")
    page.keyboard.press("Tab")  # passing through changes nothing
    expect(force.get_by_role("button", name="Check")).to_be_focused()
    assert written(page, "spring_force") == stub
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("def spring_force(x, v, k, c):\nreturn -k * x - c * v")
    page.keyboard.press("Tab")
    assert written(page, "spring_force").endswith("\n        return -k * x - c * v")
    for key in ("Shift+Tab", "Shift+Enter", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(force.get_by_role("button", name="Check")).to_be_focused()
    assert written(page, "spring_force") == RIGHT
    assert "passes" in outcome(force)


def test_what_is_typed_or_printed_stays_text_and_things_can_be_tried(site, page):
    page.goto(f"{site.url}{START}.html")
    force, markup = exercise(page, "spring_force"), "<img src=x onerror=boom()>"
    assert markup in check(page, "spring_force", f"{FORCE}raise ValueError('{markup}')")
    check(page, "spring_force", f"{FORCE}print('{markup}')\n    return -k * x - c * v")
    assert markup in force.locator(".answer .printout").inner_text()

    force.get_by_role("button", name="Try things").click()
    scratch = force.locator(".scratch")

    def run(code):
        scratch.get_by_role("textbox").fill(code)
        scratch.get_by_role("button", name="Run").click()

    run("spring_force(len(spring.simulate(np.zeros(60), dt=0.2)), 0, 2, 0)")
    expect(scratch.locator(".printout")).to_have_text(f"{markup} -120", timeout=60_000)
    run("import matplotlib")
    assert "use a notebook" in outcome(scratch)
    run(r"sp.Symbol(r'\require{html}\href{javascript:boom()}{x}')")
    scratch.locator("mjx-container").wait_for()
    run(r"sp.Symbol(r'\href{javascript:boom()}{x}')")
    scratch.locator("mjx-container").wait_for()
    assert force.locator("img, a, [href]").count() == 0


def test_a_runaway_ends_with_a_message_and_loses_nothing(site, page):
    page.clock.install()
    page.goto(f"{site.url}{START}.html")
    force = exercise(page, "spring_force")
    endless = f"{RIGHT}\nprint('begun')\nwhile True: pass"
    for end, message in [
        (force.get_by_role("button", name="Stop").click, "Stopped. Your code is kept"),
        (lambda: page.clock.fast_forward(20_000), "Stopped after 20 seconds"),
    ]:
        write(page, "spring_force", endless).press("Shift+Enter")
        expect(force.locator(".answer .printout")).to_have_text("begun", timeout=120_000)
        end()
        assert message in outcome(force)
        assert written(page, "spring_force") == endless
    assert "Does every loop" in check(page, "spring_force", f"{FORCE}while True: pass")
    hungry = "kept = []\nwhile True: kept.append(np.empty(10**7))"
    assert "out of memory" in check(page, "spring_force", hungry)
    assert "passes" in check(page, "spring_force", RIGHT)


def test_a_failed_download_of_python_is_explained_and_tried_again(site, page):
    page.context.route("**/numpy.bin", lambda route: route.fulfill(body="cut short"))
    page.goto(f"{site.url}{START}.html")
    assert "could not be started" in check(page, "spring_force", RIGHT)
    page.context.unroute("**/numpy.bin")
    assert "passes" in check(page, "spring_force", RIGHT)


def test_from_the_disk_or_without_webassembly_a_page_has_stubs_and_the_download(site, browser):
    for address, script in [
        ((site.folder / f"{START}.html").as_uri(), ""),
        (f"{site.url}{START}.html", "delete window.WebAssembly"),
    ]:
        with browser.new_page() as page:
            page.add_init_script(script)
            page.goto(address, wait_until="networkidle")
            force = exercise(page, "spring_force")
            assert "raise NotImplementedError()" in force.inner_text()
            expect(force.get_by_role("link", name="Answer it in the notebook")).to_be_visible()
            assert page.locator(".exercise").get_by_role("textbox").count() == 0
