"""Run a test cell past IPython's handling of cells, and say only what a student may be told."""

import ast
import builtins
import time
import traceback
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import sympy as sp
from IPython.core.inputtransformer2 import TransformerManager

import course_lib
from course_lib.cells import history
from course_lib.cells.readings import Cell, Cells
from course_lib.cells.statements import parsed
from course_lib.checks import CheckFailed, Verdict
from course_lib.checks.from_text import several_definitions
from course_lib.checks.judging.stubs import unwritten
from course_lib.checks.judging.verdict import NOT_ATTEMPTED, Kind
from course_lib.i18n import Text
from course_tools.execution.kernel.hidden_part import HiddenPart
from course_tools.execution.kernel.outputs import plain
from course_tools.execution.kernel.verdicts import failure, is_check

LIBRARIES = {"np": np, "sp": sp, "course_lib": course_lib}
_FILE = "<test>"
_SECONDS_TO_RETRY = 10
_UNSET = object()
_BUILTINS = frozenset(name for name in dir(builtins) if not name.startswith("_"))
# What hidden lines assign is for later tests alone: an answer that read it might return it.
# Each name has the notebook's own value, which it stands in for, and the hidden one.
_hidden_variables: dict[str, tuple[Any, Any]] = {}


def run_test(
    name: str, source: str, lang: str, notebook: dict[str, Any], cells: Sequence[Cell] = ()
) -> Verdict:
    """One pass is enough: on the answer as its text reads, or as the cells above have left it."""
    text = Cells(cells)
    history.submit(text if cells else None)
    began = time.monotonic()
    verdict = _run_test(name, source, lang, notebook, {})
    if verdict.passed or verdict.kind == "limit" or time.monotonic() - began > _SECONDS_TO_RETRY:
        return verdict
    if is_check(name, source):
        # Reading the text misses the odd way of defining things, such as `%run`.
        history.submit(None)
        again = _run_test(name, source, lang, notebook, {})
        return again if again.passed else verdict
    for reading in text.readings(_answers_used(name, source, notebook, text)):
        afresh = {k: v for k, v in reading.run()[0].items() if k in reading.homes}
        if afresh and (again := _run_test(name, source, lang, notebook, afresh)).passed:
            note = several_definitions(name, text, reading.homes.get(name))
            return again.with_note(note.in_language(lang), "definitions") if note else again
    return verdict


def _to_python(source: str) -> str:
    """Looking for magics takes longer than most tests do, so it is skipped where none can be."""
    try:
        ast.parse(source)
    except SyntaxError:
        return TransformerManager().transform_cell(source)
    return source


def _answers_used(name: str, source: str, notebook: dict[str, Any], text: Cells) -> set[str]:
    """Not any variable: each answer cell of a quiz may set one called `answer`."""
    used = set().union(*(each.uses for each in parsed(_to_python(source)).statements))
    set_once = {each for each in used - notebook.keys() if len(text.versions(each)) == 1}
    return set_once | used & {name, *text.functions}


def _run_test(
    name: str, source: str, lang: str, notebook: dict[str, Any], afresh: dict[str, Any]
) -> Verdict:
    # A student's variable called `abs` or `np` must neither break a test nor help it pass.
    before = {k: v for k, v in (notebook | afresh).items() if k not in _BUILTINS or k == name}
    before |= {k: v for k, (own, v) in _hidden_variables.items() if notebook.get(k) is own}
    before |= LIBRARIES
    before.pop(f"{name}_test", None)
    scope = dict(before)
    unhidden: dict[str, Any] = {}
    source = _to_python(source)
    visible_failure = _failure_of_visible_cases(name, source, dict(before))
    try:
        value = _evaluate(source, scope, unhidden)
    except BaseException as error:
        return visible_failure or _failure(name, source, error, lang)
    finally:
        _keep_variables(before, scope, unhidden, notebook)
    if isinstance(value, Real | np.bool_) and (not value or value != value):
        return failure(name, "wrong", Text("The test's last line gave {value}.", value=value), lang)
    if isinstance(verdict := scope.get(f"{name}_test"), Verdict):
        return verdict
    return Verdict(name, True, Text("✓ {name} passes.", name=name).in_language(lang))


def _failure_of_visible_cases(name: str, source: str, scope: dict[str, Any]) -> Verdict | None:
    """Where a check's visible cases follow hidden ones, only a run without those can show them."""
    if is_check(name, source) and (visible := HiddenPart(source).without_it()):
        try:
            _evaluate(visible, scope, {})
        except BaseException as error:
            return error.verdict if isinstance(error, CheckFailed) else None
    return None


def _evaluate(source: str, scope: dict[str, Any], unhidden: dict[str, Any]) -> object:
    """Run the source to its end, and return the value of a final expression.

    `unhidden` receives what each variable of the hidden part held before that part began.
    """
    tree, hidden = ast.parse(source, _FILE), HiddenPart(source)
    variables = hidden.variables(tree)
    hidden.announce_in(tree)
    for statement in tree.body:
        if variables and not unhidden and hidden.reaches(statement.end_lineno):
            unhidden.update({name: scope.get(name, _UNSET) for name in variables})
        if statement is tree.body[-1] and isinstance(statement, ast.Expr):
            return eval(compile(ast.Expression(statement.value), _FILE, "eval"), scope)
        exec(compile(ast.Module([statement], []), _FILE, "exec", optimize=0), scope)
    return None


def _keep_variables(
    before: dict[str, Any],
    after: dict[str, Any],
    unhidden: dict[str, Any],
    notebook: dict[str, Any],
) -> None:
    for name, value in after.items():
        if value is not before.get(name, _UNSET):
            shown = unhidden.get(name, value)
            if shown is not before.get(name, _UNSET):
                notebook[name] = shown
            _hidden_variables.pop(name, None)
            if shown is not value:
                _hidden_variables[name] = notebook.get(name), value


def _failure(name: str, source: str, error: BaseException, lang: str) -> Verdict:
    places = [p for p in traceback.extract_tb(error.__traceback__) if p.filename == _FILE]
    is_hidden = not places or any(HiddenPart(source).reaches(p.end_lineno) for p in places)
    if isinstance(error, CheckFailed) and (error.verdict.hidden or not is_hidden):
        return error.verdict
    if isinstance(error, NotImplementedError):
        return _unwritten(name, error, lang)
    kind: Kind = "wrong" if isinstance(error, AssertionError) else "error"
    raised = plain(type(error).__name__, 60)
    if is_hidden:
        cause = Text("A hidden test failed with {error}.", error=raised)
        return replace(failure(name, kind, cause, lang), raised=raised, hidden=True)
    line = source.split("\n")[(places[0].lineno or 1) - 1].strip()
    cause = Text("This line of the test failed: {line}", line=line)
    detail = plain(traceback.format_exception_only(error)[-1].strip(), 1000)
    return replace(failure(name, kind, cause, lang, detail), raised=raised)


def _unwritten(name: str, error: NotImplementedError, lang: str) -> Verdict:
    """The stub may be the answer's own, or that of an earlier answer which it calls."""
    step = error.__traceback__
    while step and step.tb_frame.f_code.co_filename in (__file__, _FILE):
        step = step.tb_next
    found = unwritten(None, error.with_traceback(step))
    if found.kind == "error" and found.cause:
        return replace(failure(name, "error", found.cause, lang), needs=found.needs)
    return failure(name, "not attempted", NOT_ATTEMPTED, lang)
