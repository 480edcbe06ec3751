"""A check as a notebook meets it: find the test and the answer, and show the verdict."""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial

from course_lib.cells import history
from course_lib.cells.readings import Namespace
from course_lib.checks import out_of_date
from course_lib.checks.explaining import judge
from course_lib.checks.from_text import Judged, judge_cells
from course_lib.checks.judging import exercises, student_code
from course_lib.checks.judging.running import Test, answer_name
from course_lib.checks.judging.verdict import CheckFailed, Failure, Verdict, wrapped
from course_lib.i18n import Text, _
from course_lib.pytorch import stop_if_missing

_inline_tests: dict[str, Test] = {}  # those that stand in the notebook, and have been run
_latest: dict[str, tuple[Test, object, Judged]] = {}  # each with its test and its basis


def check(test: str | Test) -> Verdict | None:
    """Check the notebook's answer to the exercise of this name, and raise if it fails.

    As a decorator on `def <name>_test(case)`, it runs that test at once.
    """
    stop_if_missing()
    if callable(test) and getattr(test, "__name__", "").endswith("_test"):
        _inline_tests[answer_name(test)] = test
        return _show(answer_name(test), test.__globals__)
    name = exercises.named(test).name
    _inline_tests.pop(name, None)
    _show(name, sys._getframe(1).f_globals)
    return None  # A value would be shown below the cell, and nbgrader would read it as a score.


def current_verdict(name: str, namespace: Namespace) -> Judged | None:
    """The verdict, without running a check again if nothing that it rests on has changed."""
    if not (test := _test_of(name)):
        return None
    return known_verdict(name, namespace) or _judged(test, namespace)


def known_verdict(name: str, namespace: Namespace) -> Judged | None:
    """The latest verdict, if nothing that it rests on has changed."""
    if name in _latest and _latest[name][:2] == (_test_of(name), basis(name, namespace)):
        return _latest[name][2]
    return None


def basis(name: str, namespace: Namespace) -> object:
    """Equal for as long as the verdict on this answer must stay the same."""
    if cells := history.cells():
        texts = [[each.text for each in r.statements] for r in cells.readings([name])]
        return texts, None if texts[0] else (cells.with_id(name), cells.versions(name))
    answer = namespace.get(name)
    return list(map(_Same, [answer, *student_code.used_by(answer).values()]))


class _Same:
    """Compares by identity, since == on arrays gives no single truth."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value


def _test_of(name: str) -> Test | None:
    record = exercises.find(name)
    return _inline_tests.get(name) or (exercises.compiled(name, record.test) if record else None)


def _judged(test: Test, namespace: Namespace) -> Judged:
    """A script has no cells, so there the answer is whatever has its name."""
    name, cells = answer_name(test), history.cells()
    answer = namespace.get(name)
    judged = judge_cells(test, cells) if cells else Judged(judge(test, answer), answer)
    _latest[name] = test, basis(name, namespace), judged
    return judged


def _show(name: str, namespace: Namespace) -> Verdict:
    test = _test_of(name)
    assert test
    try:
        verdict = _judged(test, namespace).verdict
    except KeyboardInterrupt as stop:
        cause = Text("You stopped the check. If it was taking long, look for an endless loop.")
        line = student_code.last_line(None, stop)
        verdict = Failure(cause, line=line, kind="limit").verdict(name)
    else:
        verdict = verdict if verdict.passed else replace(verdict, advice=_advice(name, namespace))
    if verdict.passed:
        print(wrapped(verdict.message))
    if verdict.latex and "IPython" in sys.modules:
        with suppress(ImportError):
            from IPython.display import Math, display

            display(Math(verdict.latex))
    out_of_date.add_note("check", partial(basis, name, namespace), is_tick=verdict.passed)
    if not verdict.passed:
        raise CheckFailed(verdict) from None
    return verdict


def _advice(name: str, namespace: Namespace) -> str:
    cells = history.cells()
    unset = cells.readings([name])[0].unset if cells else []
    if left_over := [each for each in unset if each != name and each in namespace]:
        return _(
            "The kernel still remembers {name}, but no cell defines it now, so grading would not "
            "find it. A demo's cell does not count."
        ).format(name=left_over[0])
    if getattr(exercises.find(name), "hints", None):
        return _('Stuck? Run course_lib.hint("{name}") in a new cell.').format(name=name)
    return ""
