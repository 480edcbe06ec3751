"""Starting, answering, resuming and updating, in the JupyterLab that `nncourse start` opens."""

import re

import pytest

from course_tools.submission.reading import read_notebook
from tests.command_line import nncourse
from tests.jupyterlab import (
    IS_READY,
    add_cell,
    begin,
    open_chapter,
    open_file,
    run,
    select,
    started,
    type_in,
)
from tests.workspace.notebooks import PREDICT, cell, old_work

pytestmark = pytest.mark.proof
RIGHT = {
    "predict(X, w, b)": "X @ w + b",
    "squared_loss(y_hat, y)": "np.mean((y_hat - y) ** 2) / 2",
    "gaussian_nll(y_hat, y, s)": "np.sum(((y_hat - y) / s) ** 2 + np.log(2 * np.pi * s**2)) / 2",
}


def on_screen(expect, output, text):
    """All that can be seen of an output is this text."""
    expect(output).to_have_text(text, use_inner_text=True)


def answer(page, signature, expression):
    """Type it, run it, and start its check."""
    name = signature.split("(")[0]
    type_in(page, name, f"def {signature}: return {expression}")
    run(page, name)
    return run(page, f"{name}_test")


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
    return select(page, "progress").locator(".jp-OutputArea")


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def test_a_verdict_is_about_the_code_on_the_screen(browser, tmp_path, expect):
    with started(browser, tmp_path / "course") as page:
        open_chapter(page, "01_linear_regression")
        run(page, "setup")
        verdict = answer(page, "predict(X, w, b)", "X @ w")
        expect(verdict).to_contain_text("Likely cause: The bias is left out.")
        expect(verdict).not_to_contain_text("Traceback")
        on_screen(expect, answer(page, "predict(X, w, b)", "X @ w + b"), "✓ predict passes.")
        expect(answer(page, "predict(X, w, b)", "(X @ w + b")).to_contain_text("did not run")

        begun = tmp_path / "course" / "begun"
        endless = "[open('begun', 'w').close() for _ in iter(int, 1)][0]"
        verdict = answer(page, "predict(X, w, b)", endless)
        while not begun.exists():
            page.wait_for_timeout(50)
        begin(page, "notebook:interrupt-kernel")
        expect(verdict).to_contain_text("You stopped the check.")
        expect(verdict).to_contain_text("iter(int, 1)")
        expect(verdict).not_to_contain_text("Traceback")


def test_a_tick_goes_when_its_code_changes(browser, tmp_path, expect):
    def output(name):
        return select(page, name).locator(".jp-OutputArea")

    with started(browser, tmp_path / "course") as page:
        open_chapter(page, "01_linear_regression")
        run(page, "setup")
        on_screen(expect, answer(page, "predict(X, w, b)", "X @ w + b"), "✓ predict passes.")
        on_screen(expect, run(page, "progress"), re.compile("1 of 13 points"))

        type_in(page, "predict", "def predict(X, w, b): return X @ w - b")
        changed = "The cell above has changed since it ran. Run it, and then this check."
        on_screen(expect, run(page, "predict_test"), changed)
        on_screen(expect, run(page, "progress"), re.compile(r"^\s*A cell has been changed[^✓]*$"))
        run(page, "predict")
        outdated = "The code has changed since this cell ran. Run this cell again."
        on_screen(expect, output("progress"), outdated)
        on_screen(expect, output("predict_test"), outdated)

        on_screen(expect, answer(page, "predict(X, w, b)", "X @ w + b"), "✓ predict passes.")
        type_in(page, "predict", "")
        run(page, "predict")
        on_screen(expect, run(page, "predict_test"), "Not attempted: the answer cell is empty.")
        on_screen(expect, run(page, "progress"), re.compile(r"^\s*A cell has been changed[^✓]*$"))
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        on_screen(expect, run_all(page), re.compile("0 of 13 points.*Next: predict", re.DOTALL))


def test_added_cells_are_read_as_the_grader_reads_them(browser, tmp_path, expect):
    with started(browser, tmp_path / "course") as page:
        open_chapter(page, "01_linear_regression")
        add_cell(page, "squared_loss_test", "loss = squared_loss(np.ones(2), np.ones(2))")
        helper = add_cell(page, "setup", "def times(X, w): return X @ w")
        type_in(page, "predict", "def predict(X, w, b): return times(X, w) + b")
        on_screen(expect, run_all(page), re.compile("1 of 13 points"))

        type_in(page, helper, "def product(X, w): return X @ w")
        further_up = re.compile("passes.*A cell further up has changed", re.DOTALL)
        on_screen(expect, run(page, "predict_test"), further_up)
        on_screen(expect, run_all(page), re.compile("0 of 13 points"))
        on_screen(expect, run(page, "predict_test"), re.compile("NameError: name 'times'"))

        second = add_cell(page, "predict_test", "def predict(X, w, b): return X @ w + b")
        on_screen(expect, run_all(page), re.compile("two definitions.*1 of 13", re.DOTALL))
        on_screen(expect, run(page, "predict_test"), re.compile("✓.*two definitions", re.DOTALL))
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        scored = nncourse("check", tmp_path / "course" / "01_linear_regression.ipynb")
        assert ": 1 / 13" in scored and "two definitions" in scored

        select(page, second)
        begin(page, "notebook:delete-cell")
        on_screen(expect, run(page, "predict_test"), re.compile("✗ predict"))


def test_run_all_resumes_a_half_done_chapter_the_next_day(browser, tmp_path, expect):
    with started(browser, tmp_path / "course") as page:
        open_chapter(page, "01_linear_regression")
        expect(run_all(page)).to_contain_text("0 of 13 points")
        expect(run(page, "explore_likelihood")).to_contain_text("Get predict, squared_loss")
        for signature, expression in RIGHT.items():
            expect(answer(page, signature, expression)).to_contain_text("passes.")
        expect(run(page, "explore_likelihood").locator(".noUi-handle").first).to_be_visible()
        page.wait_for_function(IS_READY)
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")

    with started(browser, tmp_path / "course") as page:
        assert open_file(page) == "01_linear_regression.ipynb"
        explorer = select(page, "explore_likelihood")
        expect(explorer.get_by_text("This is a saved picture")).to_be_visible()
        expect(explorer.get_by_text("model not found")).to_be_hidden()

        tick = select(page, "predict_test").locator(".jp-OutputArea")
        on_screen(expect, tick, "✓ predict passes.")

        progress = run_all(page)
        expect(progress).to_contain_text("4 of 13 points")
        expect(progress).to_contain_text("Next: sample_nll.")
        explorer = select(page, "explore_likelihood")
        picture = explorer.locator("img[alt*=likelihood]:visible")
        address = picture.get_attribute("src")
        explorer.locator(".noUi-handle").first.press("ArrowRight")
        expect(picture).not_to_have_attribute("src", address)


def test_the_first_minute(browser, tmp_path):
    with started(browser, tmp_path / "course") as page:
        assert open_file(page) == "00_start_here.ipynb"
        plugins = page.evaluate("jupyterapp.listPlugins()")
        assert "@jupyter/nbgrader:assignment-list" in plugins
        unwanted = ("announcements", "create-assignment", "formgrader")
        assert not [name for name in plugins if name.endswith(unwanted)]

        page.evaluate("jupyterapp.commands.execute('terminal:create-new').then(() => {})")
        page.evaluate(
            """() => {
                window.printed = '';
                jupyterapp.shell.currentWidget.content.session.messageReceived.connect(
                    (_, message) => { printed += message.content?.join('') });
            }"""
        )
        page.locator(".xterm-screen").click()
        page.keyboard.type("nncourse start; nncourse check; echo status=$?\n")
        page.wait_for_function(r"/status=\d/.test(printed)")
        printed = page.evaluate("printed")
        assert "status=0" in printed and "not begun" in printed and "Total: 0 /" in printed
        assert not (tmp_path / "course" / "my-course").exists()


def test_updating_a_notebook_that_is_open_with_unsaved_work(browser, tmp_path):
    path = old_work(tmp_path / "course")
    with started(browser, path.parent) as page:
        assert open_file(page) == path.name
        select(page, "squared_loss").locator(".cm-content").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("unsaved = 1")
        assert "choose Overwrite" in nncourse("update", path.parent)

        begin(page, "docmanager:save")
        page.get_by_role("button", name="Overwrite").click()
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        assert "answers 2," in nncourse("update", path.parent)
        updated = read_notebook(path)
        assert cell(updated, "predict").source == PREDICT
        assert cell(updated, "squared_loss").source == "unsaved = 1"

        page.evaluate("jupyterapp.commands.execute('docmanager:reload').then(() => {})")
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.context.model.getMetadata('nncourse').stamps"
        )
        for name in ("setup", "predict", "predict_test"):
            shown = run(page, name)
        shown.get_by_text("✓ predict passes.").wait_for()
        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        assert nncourse("update", path.parent) == "Everything is up to date.\n"
