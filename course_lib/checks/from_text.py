"""Judge the answer that stands in some cells. A notebook, the site and the grader all do it so."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from course_lib.cells.readings import Cell, Cells, Namespace, Reading, as_main
from course_lib.cells.statements import parsed
from course_lib.checks.explaining import judge
from course_lib.checks.judging.running import Test, answer_name, quietly
from course_lib.checks.judging.verdict import NOT_ATTEMPTED, Failure, Verdict, summary
from course_lib.i18n import Text


class Judged(NamedTuple):
    verdict: Verdict
    answer: Any


def judge_cells(test: Test, cells: Cells, start: Namespace | None = None) -> Judged:
    """`start` is what the namespace holds before any cell has run."""
    name = answer_name(test)
    first, *others = cells.readings([name])
    judged, home = _judge_reading(test, first, cells, start), first.homes.get(name)
    for reading in others:
        is_same_loop = judged.verdict.kind == "limit" and reading.homes.get(name) == home
        if judged.verdict.passed or is_same_loop:
            break
        other = _judge_reading(test, reading, cells, start, explain=False)
        if other.verdict.passed or other.verdict.hidden:
            judged, home = other, reading.homes.get(name)
    if note := several_definitions(name, cells, home):
        return judged._replace(verdict=judged.verdict.with_note(note, kind="definitions"))
    return judged


def several_definitions(name: str, cells: Cells, judged: Cell | None) -> Text | None:
    count = len(cells.versions(name))
    if count < 2:
        return None
    if count == 2:
        message = Text("There are two definitions of {name}, in different places.", name=name)
    else:
        message = Text("There are {count} definitions of {name}.", count=count, name=name)
    if judged and judged.id == name:
        return Text(
            "{message} This is about the one in its own exercise. Keep only one.", message=message
        )
    return Text(
        "{message} This is about one outside its own exercise. Keep only one.", message=message
    )


def _judge_reading(
    test: Test, reading: Reading, cells: Cells, start: Namespace | None, explain: bool = True
) -> Judged:
    name = answer_name(test)
    with quietly():
        namespace, errors = reading.run(start)
    if name not in namespace:
        return Judged(_no_answer(name, errors.get(name), cells).verdict(name), None)
    with as_main(namespace):
        verdict = judge(test, namespace[name], explain=explain)
    if verdict.raised == "NameError":
        for note in _broken_helpers(errors):
            verdict = verdict.with_note(note)
    return Judged(verdict, namespace[name])


def _no_answer(name: str, error: BaseException | None, cells: Cells) -> Failure:
    own = cells.with_id(name)
    undefined = Failure(kind="error", raised="NameError")
    error = error or (parsed(own.source).error if own else None)
    if error is not None:
        raised, line = type(error).__name__, (getattr(error, "text", None) or "").strip()
        cause = Text("Your answer did not run. It stops with this: {error}", error=raised)
        return Failure(cause, error=summary(error), line=line, kind="error", raised=raised)
    if own is None:
        return replace(undefined, cause=Text("The answer cell of {name} has not run.", name=name))
    if all(isinstance(each.node, ast.Pass | ast.Raise) for each in own.statements):
        return Failure(NOT_ATTEMPTED, kind="not attempted")
    cause = Text("Your answer no longer defines {name}. Is it misspelt?", name=name)
    return replace(undefined, cause=cause)


def _broken_helpers(errors: dict[str, BaseException]) -> Iterator[Text]:
    for name, error in errors.items():
        yield Text(
            "Your answer uses {name}, whose own code stops with an error: {error}",
            name=name, error=summary(error),
        )  # fmt: skip
