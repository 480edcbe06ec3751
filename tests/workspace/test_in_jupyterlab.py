"""Starting, answering, resuming and updating, in the JupyterLab that `nncourse start` opens."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from course_tools.submission.reading import read_notebook
from tests.command_line import nncourse
from tests.workspace.notebooks import PREDICT, cell, old_work

pytestmark = pytest.mark.proof
IS_READY = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status=='idle'"
RIGHT = {
    "predict(X, w, b)": "X @ w + b",
    "squared_loss(y_hat, y)": "np.mean((y_hat - y) ** 2) / 2",
    "gaussian_nll(y_hat, y, s)": "np.sum(((y_hat - y) / s) ** 2 + np.log(2 * np.pi * s**2)) / 2",
}


@contextmanager
def started(browser, folder):
    """As after `make start`, the environment is not on PATH."""
    home = Path(tempfile.mkdtemp(dir=folder.parent))
    config = {
        "ServerApp": {"ip": "127.0.0.1", "open_browser": False},
        "LabApp": {
            "expose_app_in_browser": True,
            "extension_manager": "readonly",
            "open_browser": False,
        },
    }
    (home / "jupyter_server_config.json").write_text(json.dumps(config), encoding="utf-8")
    own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
    environment = os.environ | own | {"PATH": os.defpath, "SHELL": "bash"}
    command = [sys.executable, "-m", "course_tools", "start", folder]
    with subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL) as start:
        while not (found := [p for p in home.glob("jpserver-*.json") if p.stat().st_size]):
            assert start.poll() is None
            time.sleep(0.2)
        server = json.loads(found[0].read_text(encoding="utf-8"))
        try:
            with browser.new_page(viewport={"width": 1300, "height": 900}) as page:
                page.set_default_timeout(120_000)
                page.goto(f"{server['url']}?token={server['token']}")
                page.wait_for_function(IS_READY)
                yield page
        finally:
            os.kill(server["pid"], signal.SIGTERM)


def open_file(page):
    return page.evaluate("jupyterapp.shell.currentWidget.context.path")


def begin(page, command):
    page.evaluate("command => { jupyterapp.commands.execute(command) }", command)


def select(page, name):
    page.evaluate(
        """async id => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id === id);
            await notebook.scrollToItem(notebook.activeCellIndex, 'start');
        }""",
        name,
    )
    return page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active")


def run(page, name):
    shown = select(page, name)
    begin(page, "notebook:run-cell")
    return shown.locator(".jp-OutputArea")


def type_in(page, name, code):
    select(page, name).locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.press("Delete")
    page.keyboard.insert_text(code)


def add_cell(page, below, code):
    """Returns the new cell's id."""
    select(page, below)
    page.evaluate("jupyterapp.commands.execute('notebook:insert-cell-below').then(() => {})")
    name = page.evaluate("jupyterapp.shell.currentWidget.content.activeCell.model.id")
    type_in(page, name, code)
    return name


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


def open_chapter_1(page):
    page.evaluate(
        "jupyterapp.commands.execute('docmanager:open', {path: '01_linear_regression.ipynb'})"
        ".then(() => {})"
    )
    page.wait_for_function(IS_READY)


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


def test_a_verdict_is_about_the_code_on_the_screen(browser, tmp_path, expect):
    with started(browser, tmp_path / "course") as page:
        open_chapter_1(page)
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
        open_chapter_1(page)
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
        open_chapter_1(page)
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
        open_chapter_1(page)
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
