"""A lab in a notebook. The view asks for each frame, so a cell waits for a few at most."""

import html
import json
import threading
from typing import Any

from course_lib.cells import history
from course_lib.cells.readings import Namespace
from course_lib.checks.notebook import current_verdict, known_verdict
from course_lib.figures import explorer
from course_lib.i18n import _
from course_lib.labs.base import FOLDER, Lab, script, style

_links: dict[str, "_Link"] = {}  # by the id of its cell


def display(lab: Lab, namespace: Namespace) -> None:
    from IPython.display import HTML
    from IPython.display import display as show

    still = explorer.image(lab.still(), str(lab.alt))
    try:
        from anywidget import AnyWidget
    except ImportError:
        advice = _(
            "This is a still. To make the lab live, run %pip install anywidget in a new cell, "
            "and start Jupyter again."
        )
        show(HTML(f"<p><em>{html.escape(advice)}</em></p>{still}"))
        return
    lab.take_answers(lambda name: current_verdict(name, namespace))
    bridge = (FOLDER / "notebook.js").read_text(encoding="utf-8")
    # A widget's class carries its script, and the opening frame is part of that.
    opening = f"const OPENING = JSON.parse({json.dumps(lab.opening())});"
    parts = {"_esm": f"{script(lab.name)}\n{opening}\n{bridge}", "_css": style(lab.name)}
    widget = type("LabWidget", (AnyWidget,), parts)()
    if watched := history.watched():
        if earlier := _links.get(watched.running):
            earlier.close()
        _links[watched.running] = _Link(lab, widget, namespace, watched.shell)
    explorer.display_with_still(widget, still)


class _Link:
    """Answers a view's requests, but not while a cell runs.

    A kernel may hear widgets on a thread of their own, and a check must have its time to itself.
    """

    def __init__(self, lab: Lab, widget: Any, namespace: Namespace, shell: Any) -> None:
        self.lab, self.widget, self.namespace, self.shell = lab, widget, namespace, shell
        self._lock = threading.RLock()
        self._is_cell_running = True
        self._waiting: list[dict[str, Any]] = []
        self._verdicts: list[object] = [known_verdict(name, namespace) for name in lab.yours]
        self._hooks = {"pre_run_cell": self._hold, "post_run_cell": self._go_on}
        for event, hook in self._hooks.items():
            shell.events.register(event, hook)
        widget.on_msg(self._hear)

    def close(self) -> None:
        for event, hook in self._hooks.items():
            self.shell.events.unregister(event, hook)
        self.widget.close()

    def _hear(self, _widget: Any, request: dict[str, Any], _buffers: Any) -> None:
        with self._lock:
            if self._is_cell_running:
                self._waiting.append(request)
            else:
                self.widget.send({"id": request["id"], "frame": self.lab.reply(request)})

    def _hold(self, _info: Any) -> None:
        self._is_cell_running = True  # with no lock, so that a stuck frame holds up no cell

    def _go_on(self, _result: Any) -> None:
        # Only verdicts that a check has given, since judging here could hold up the cell.
        verdicts = {name: known_verdict(name, self.namespace) for name in self.lab.yours}
        with self._lock:
            if any(now is not was for now, was in zip(verdicts.values(), self._verdicts)):
                self._verdicts = list(verdicts.values())
                self.lab.take_answers(verdicts.get)
                self.widget.send({"answers": "changed"})
            self._is_cell_running = False
            while self._waiting:
                self._hear(None, self._waiting.pop(0), None)
