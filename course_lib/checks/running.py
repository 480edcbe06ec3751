"""Run a test on an answer."""

from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from dataclasses import replace
from typing import Any

import numpy as np

from course_lib.checks import calls, exercises, student_code, watching
from course_lib.checks.cases import Cases, WrongResults
from course_lib.checks.diagnosis import errors, recorded
from course_lib.checks.diagnosis.causes import diagnose
from course_lib.checks.diagnosis.experiments import small_change, wrong_dependence
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.exercises import Exercise
from course_lib.checks.isolation import standard_settings, without_notebook_variables
from course_lib.checks.trials import Trial
from course_lib.checks.verdict import Failure, Verdict
from course_lib.i18n import Text, _

Test = Callable[[Cases], None]
_LINES_OF_A_HELPER = 50_000


def answer_name(test: Test) -> str:
    return test.__name__.removesuffix("_test")


def judge(
    test: Test, answer: Any, seed: int = 0, exercise: Exercise | None = None, explain: bool = True
) -> Verdict:
    """Try an answer, quietly. `seed` picks the hidden cases."""
    name, cases = answer_name(test), Cases(answer, seed)
    with quietly():
        ending = attempt(test, cases, cases.watchdog.over(answer))
        latex = _latex(cases.last)
        if ending is None:
            return Verdict(name, True, _("✓ {name} passes.").format(name=name), latex=latex)
        exercise = exercise or exercises.find(name) or Exercise(name)
        failure = _explained(ending, test, cases, exercise) if explain else Failure()
    return failure.verdict(name, cases.is_hidden, latex)


@contextmanager
def quietly() -> Iterator[None]:
    printout = calls.Printout()
    with standard_settings(), redirect_stdout(printout), redirect_stderr(printout):
        yield


def attempt(
    test: Test, cases: Cases, time_limit: AbstractContextManager[None]
) -> Failure | WrongResults | None:
    """Run the test, and return what ended it early."""
    if not callable(cases.answer):
        cause = Text(
            "There is no function called {name}. Run the cell that defines it, "
            "and do not use that name for anything else.",
            name=answer_name(test),
        )
        return Failure(cause, kind="error", raised="NameError", is_explained=True)
    try:
        try:
            with time_limit:
                without_notebook_variables(test)(cases)
        except Failure:
            cases.settle()  # Wrong results came first, and may be why the test could not go on.
            raise
        except (Exception, SystemExit, watching.TimeUp) as error:
            # The test itself used something of the student's: a method, or an odd result.
            cases.settle()
            if errors.is_stub(error):
                return errors.unwritten(cases.answer, error)
            return replace(cases.last, error=error).failure(errors.cause(cases.answer, error))
        cases.is_through = True
        cases.settle()
    except (Failure, WrongResults) as ending:
        return ending
    return None


class _Visible(Cases):
    """The visible cases alone."""

    def hidden(self, trials: int = 8) -> Iterator[np.random.Generator]:
        return iter(())


def _explained(
    ending: Failure | WrongResults, test: Test, cases: Cases, exercise: Exercise
) -> Failure:
    trials = ending.trials if isinstance(ending, WrongResults) else []
    if cases.is_through:
        exercise = recorded.limited_to(trials, exercise)
    failure = diagnose(trials, exercise, cases.needs_all_arguments) if trials else ending
    assert isinstance(failure, Failure)
    failure.results = recorded.digest(trials) if trials else ""
    if cases.is_hidden or failure.kind not in ("wrong", "error"):
        return failure
    if name := _failing_helper(cases.answer):
        cause = Text(
            "Your function uses {name}, which does not pass its own check yet. Mend that first.",
            name=name,
        )
        return replace(failure, cause=cause, also=failure.causes, needs=name)
    if not failure.is_explained:
        with suppress(Exception):  # Code that cannot be experimented on still gets its verdict.
            return _after_experiments(failure, test, cases.answer, trials, exercise)
    return failure


def _after_experiments(
    failure: Failure, test: Test, answer: Any, trials: list[Trial], exercise: Exercise
) -> Failure:
    if not (fenced := FencedAnswer.of(answer)):
        return failure
    nudged = None if failure.causes else wrong_dependence(fenced, trials, exercise)
    if found := small_change(test, fenced, exercise, may_pair=not failure.causes):
        raised_at = failure.line.partition("\n")[0]
        if raised_at not in found.lines.splitlines():
            failure.raised_at = raised_at
        # That change mends everything, so a part that matched a mistake did so by chance.
        facts = [each for each in failure.also if each.template not in exercise.messages]
        return replace(failure, also=[*facts, found.advice], line=found.lines, hint=None)
    return nudged[0].failure(nudged[1]) if nudged else failure


def _failing_helper(answer: Any) -> str | None:
    """An earlier answer that this one calls, and that gives wrong results on its own test."""
    for name, helper in student_code.used_by(answer).items():
        earlier = exercises.find(name)
        if earlier and helper is not answer and student_code.is_helper(helper, answer):
            limit = watching.within(_LINES_OF_A_HELPER, helper)
            ending = attempt(exercises.compiled(name, earlier.test), _Visible(helper, 0), limit)
            if isinstance(ending, WrongResults):
                return name
    return None


def _latex(call: calls.Call) -> str | None:
    if call.formula is None:
        return None
    from course_lib.checks import formulas

    return formulas.latex(call.formula)
