"""Run a student's code and its check. This is the page's Python: it runs in the browser.

Each run starts from an empty namespace and takes from other cells only what the code uses. So a
broken answer holds up only those that call it, and SymPy is fetched only when it is needed.
"""

import builtins
import io
import traceback
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from course_lib.cells.readings import Cell, Cells
from course_lib.cells.running import run_cell
from course_lib.cells.statements import Statement, parsed
from course_lib.checks import Verdict
from course_lib.checks.from_text import judge_cells
from course_lib.checks.judging import exercises
from course_lib.checks.judging.running import Test, no_input, quietly
from course_lib.checks.judging.verdict import about_a_lookalike

MOST_PRINTED = 10_000  # characters
MOST_PRINTED_IN_A_CHECK = 1000

Tell = Callable[[str, str], None]  # an event for the page, and its text


class Printout(io.TextIOBase):
    """Passes text on at once, so that it still shows if the run has to be stopped."""

    def __init__(self, send: Callable[[str], Any], room: int) -> None:
        self.send, self.room = send, room

    def write(self, text: str) -> int:
        if self.room >= 0:
            self.send(text if len(text) <= self.room else f"{text[: self.room]}\n…")
            self.room -= len(text)
        return len(text)


def cells_of(job: dict[str, Any]) -> Cells:
    return Cells([Cell(cell["name"], cell["source"]) for cell in job["cells"]])


def names_used(source: str) -> set[str]:
    return {name for statement in parsed(source).statements for name in statement.uses}


def extras_for(statements: Iterable[Statement], exercise_names: Iterable[str] = ()) -> list[str]:
    """The large downloads that this code and these exercises' checks need."""
    code = " ".join(each.text for each in statements)
    is_needed = {
        "sympy": "'sympy" in code or any(map(_is_derivation, exercise_names)),
        "language": "'course_lib.language" in code,
    }
    return [name for name in is_needed if is_needed[name]]


def _is_derivation(name: str) -> bool:
    exercise = exercises.find(name)
    return exercise is not None and ".formula(" in exercise.test


class Attempt:
    """The last cell is an answer or, if there is no `exercise` to check, code to try."""

    def __init__(self, job: dict[str, Any]) -> None:
        *others, self.cell = (Cell(cell["name"], cell["source"]) for cell in job["cells"])
        used = names_used(self.cell.source)
        self.from_others = Cells(others).readings(used - parsed(self.cell.source).names)[0]
        self.cells = Cells([*others, self.cell])
        self.exercise = exercises.find(job.get("exercise") or "")

    def extras(self) -> list[str]:
        statements = [*self.from_others.statements, *self.cell.statements]
        return extras_for(statements, [self.exercise.name] if self.exercise else [])

    def result(self, tell: Tell) -> dict[str, Any]:
        """`uses` names the other cells that the result rests on."""
        readings = [self.from_others, *self.cells.readings([self.cell.id])]
        uses = {cell.id for reading in readings for cell in reading.homes.values()}
        return self._outcome(tell) | {"uses": sorted(uses - {self.cell.id})}

    def namespace(self) -> dict[str, Any]:
        with quietly():
            return self.from_others.run()[0]

    def _outcome(self, tell: Tell) -> dict[str, Any]:
        namespace = self.namespace()
        printout: Any = Printout(lambda text: tell("printed", text), MOST_PRINTED)
        try:
            with redirect_stdout(printout), redirect_stderr(printout):
                value = run_cell(self.cell.source, namespace, self.cell.id)
                if value is not None:
                    print(repr(value))
        except BaseException as error:
            return failure(error)
        return self.checked(namespace, value, printout, tell)

    def checked(
        self, namespace: dict[str, Any], value: Any, printout: Printout, tell: Tell
    ) -> dict[str, Any]:
        if not self.exercise:
            return {"kind": "ran", "latex": _latex(value)}
        tell("checking", "")
        test = exercises.compiled(self.exercise.name, self.exercise.test)
        return shown(self._verdict(test, printout))

    def _verdict(self, test: Test, printout: Printout) -> Verdict:
        # A check keeps what an answer prints to itself, and quotes it only for some failures.
        kept: list[str] = []
        copy: Any = Printout(kept.append, MOST_PRINTED_IN_A_CHECK)

        def print_and_keep(*values: Any, **options: Any) -> None:
            print(*values, **options)
            if copy.room >= 0 and options.get("file") is None:
                print(*values, **options | {"file": copy})

        start = {"__builtins__": vars(builtins) | {"print": print_and_keep, "input": no_input}}
        verdict = judge_cells(test, self.cells, start).verdict
        if all(row.kind != "printed" for row in verdict.rows):
            printout.write("".join(kept))
        return verdict


def shown(verdict: Verdict) -> dict[str, Any]:
    rows = [row._asdict() for row in verdict.rows]
    return {"kind": verdict.kind, "title": verdict.title, "rows": rows, "latex": verdict.latex}


def failure(error: BaseException) -> dict[str, Any]:
    if isinstance(error, MemoryError):
        return {"kind": "memory"}
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith("<cell ")]
    kind = "no_package" if isinstance(error, ModuleNotFoundError) else "crashed"
    text = "".join(report.format(chain=False)).rstrip("\n") + about_a_lookalike(error)
    return {"kind": kind, "traceback": text[-MOST_PRINTED:]}


def _latex(value: Any) -> str | None:
    with suppress(Exception):
        return value._repr_latex_().strip("$")[:MOST_PRINTED]
    return None
