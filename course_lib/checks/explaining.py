"""Judge an answer, and then have a failure diagnosed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from course_lib.checks.diagnosis import errors, recorded
from course_lib.checks.diagnosis.causes import diagnose
from course_lib.checks.diagnosis.experiments import small_change, wrong_dependence
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.judging import calls, exercises, student_code, watching
from course_lib.checks.judging.cases import Cases, WrongResults
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.running import Test, answer_name, attempt, quietly
from course_lib.checks.judging.trials import Trial
from course_lib.checks.judging.verdict import Failure, Verdict
from course_lib.i18n import Text, _

_LINES_OF_A_HELPER = 50_000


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
    failure = errors.explained(failure, cases.answer)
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
    from course_lib.checks.judging import formulas

    return formulas.latex(call.formula)
