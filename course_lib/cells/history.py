"""What a kernel can know of the notebook's cells: the text that each had when it last ran."""

import json
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_lib.cells.readings import Cell, Cells

_NOTEBOOKS_OWN_ID = re.compile(r"[\w-]{1,64}")


class History:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.running = ""  # An editor says which cell it runs. A script does not.
        self.after_each_cell: list[Callable[[], None]] = []
        # These ran before `course_lib` was imported, such as imports above the set-up cell.
        earlier = filter(None, shell.history_manager.input_hist_raw)
        self._cells = {source: Cell("", source, may_be_gone=True) for source in earlier}
        self._file = Path(os.environ.get("JPY_SESSION_NAME", ""))
        self._saved_at: int | None = None

    @property
    def cells(self) -> Cells:
        return Cells(list(self._cells.values()))

    def pre_run_cell(self, info: Any) -> None:
        self._follow_saved_file()
        for deleted in self._request().get("deletedCells", ()):
            self._cells.pop(deleted, None)
        self._remember(info)

    def post_run_cell(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        self._remember(result.info)  # The set-up cell began before anyone was watching.
        self._let_run_all_go_on(result)
        for act in self.after_each_cell:
            act()

    def _remember(self, info: Any) -> None:
        colab_id = self._request().get("colab", {}).get("cell_id")
        cell_id = f"colab:{colab_id}" if colab_id else getattr(info, "cell_id", None) or ""
        self.running = cell_id
        for key in (info.raw_cell, cell_id):  # It moves to the end, as the latest.
            self._cells.pop(key, None)
        may_be_gone = not _NOTEBOOKS_OWN_ID.fullmatch(cell_id)
        self._cells[cell_id or info.raw_cell] = Cell(cell_id, info.raw_cell, may_be_gone)

    def _request(self) -> dict[str, Any]:
        request = self.shell.get_parent() if hasattr(self.shell, "get_parent") else {}
        return (request or {}).get("metadata") or {}

    def _time_of_saving(self) -> int | None:
        with suppress(OSError):
            return self._file.stat().st_mtime_ns if self._file.suffix == ".ipynb" else None
        return None

    def _follow_saved_file(self) -> None:
        """JupyterLab tells the kernel nothing when a cell is emptied, merged or made Markdown."""
        if (saved_at := self._time_of_saving()) == self._saved_at:
            return
        self._saved_at = saved_at
        with suppress(OSError, ValueError, KeyError, TypeError):
            saved = json.loads(self._file.read_bytes())["cells"]
            code = {c["id"]: "".join(c["source"]) for c in saved if c["cell_type"] == "code"}
            if "setup" in code and "setup" in self._cells:  # The file and the kernel share ids.
                kept = {key: cell for key, cell in self._cells.items() if cell.may_be_gone}
                self._cells = kept | {
                    key: Cell(key, source)
                    for key, source in code.items()
                    if key in self._cells or not source.strip()
                }

    def _let_run_all_go_on(self, result: Any) -> None:
        """The error has been shown. Grading goes on past it, and so should a chapter's Run All."""
        is_in_a_chapter = "setup" in self._cells and result.info.cell_id != "setup"
        error = result.error_before_exec or result.error_in_exec
        is_ours = hasattr(error, "verdict")  # A check's cell has a tag that does the same.
        if is_in_a_chapter and isinstance(error, Exception) and not is_ours:
            result.error_before_exec = result.error_in_exec = None


_watched: History | None = None
_submitted: Cells | None = None


def watch() -> None:
    """Stock nbgrader runs each cell once and in order, so there the namespace is the truth."""
    global _watched
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell and "NBGRADER_EXECUTION" not in os.environ:
        _watched = History(shell)
        shell.events.register("pre_run_cell", _watched.pre_run_cell)
        shell.events.register("post_run_cell", _watched.post_run_cell)


def watched() -> History | None:
    return _watched


def submit(cells: Cells | None) -> None:
    """The grader knows every cell before any has run."""
    global _submitted
    _submitted = cells


def cells() -> Cells | None:
    return _watched.cells if _watched else _submitted
