"""Run a chapter's real cells in this process."""

import contextlib
import io
import warnings
from dataclasses import dataclass, field
from functools import cache
from unittest import mock

import course_lib
from course_lib import labs
from course_lib.cells.running import run_cell
from course_lib.figures import explorer, plots
from course_tools import layout
from course_tools.authoring.chapters import is_demo, source_notebook


@dataclass
class Exercise:
    name: str
    source: str
    test_source: str
    test: object
    namespace: dict

    @property
    def reference(self):
        return self.namespace[self.name]

    @property
    def is_derivation(self):
        return "case.formula(" in self.test_source


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@cache
def exercises(chapter):
    """The chapter's exercises by name, with their tests defined but not yet run."""
    cells = {cell.id: cell for cell in code_cells(source_notebook(chapter)) if not is_demo(cell)}
    namespace = {"__name__": "__main__"}
    with mock.patch.object(course_lib, "check", lambda test: test):
        for cell in cells.values():
            run_cell(cell.source, namespace, f"{chapter}/{cell.id}")
    return {
        name: Exercise(
            name, cell.source, cells[f"{name}_test"].source, namespace[f"{name}_test"], namespace
        )
        for name, cell in cells.items()
        if cell.metadata.nbgrader.solution
    }


@cache
def labs_of(chapter):
    """Each as the chapter opens it. No other demo is run."""
    shown, namespace = [], dict(next(iter(exercises(chapter).values())).namespace)
    with mock.patch.object(labs, "presenter", lambda lab, namespace: shown.append(lab)):
        for cell in filter(is_demo, code_cells(source_notebook(chapter))):
            if "course_lib.lab(" in cell.source:
                run_cell(cell.source, namespace, f"{chapter}/{cell.id}")
    return shown


@dataclass
class SolvedRun:
    """`names` holds the chapter's globals: its answers, and what each demo returned."""

    names: dict = field(default_factory=lambda: {"__name__": "__main__"})
    printed: str = ""
    alt_texts: list = field(default_factory=list)
    explorers: list = field(default_factory=list)
    labs: list = field(default_factory=list)

    @property
    def messages(self):
        """The text that the figures and explorers pass through gettext."""
        controls = [c for shown in self.explorers for c in shown.controls.values()]
        words = [text for c in controls for text in (c.label, *c.values) if isinstance(text, str)]
        return [*self.alt_texts, *(shown.alt for shown in self.explorers), *words]


@cache
def solved_run(chapter):
    """Run the chapter's source as a script, drawing every figure. Any warning is an error."""
    run = SolvedRun()

    def draw(fig, alt):
        plots.png(fig)
        run.alt_texts.append(alt)

    with (
        mock.patch.object(plots, "presenter", draw),
        mock.patch.object(explorer, "presenter", run.explorers.append),
        mock.patch.object(labs, "presenter", lambda lab, namespace: run.labs.append(lab)),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="error"),
    ):
        run_cell(layout.chapter_file(chapter).read_text(encoding="utf-8"), run.names)
    run.printed = printed.getvalue()
    return run
