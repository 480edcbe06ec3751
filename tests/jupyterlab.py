"""Drive the JupyterLab that `nncourse start` opens."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

IS_READY = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status=='idle'"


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


def open_chapter(page, chapter):
    opening = "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})"
    page.evaluate(opening, f"{chapter}.ipynb")
    page.wait_for_function(IS_READY)
