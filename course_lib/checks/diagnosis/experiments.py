"""Where the results alone show no cause, run fenced copies of the answer to find one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from course_lib.checks.diagnosis import dependence, recorded, search
from course_lib.checks.diagnosis.fence import Refused
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.judging import calls, values
from course_lib.checks.judging.cases import Cases, WrongResults
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.isolation import without_notebook_variables
from course_lib.checks.judging.shapes import same_shapes
from course_lib.checks.judging.trials import Trial
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text

_MOST_CALLS = 12  # A test that makes more is after a statistic.


class _Enough(BaseException):
    pass


class _FirstCases(Cases):
    """A test's first calls, each made once, with no word of explanation."""

    def __init__(self, answer: Any, most_calls: int) -> None:
        super().__init__(answer, 0)
        self.calls, self.most_calls = 0, most_calls
        self.trials: list[Trial] = []
        self.is_broken = False

    def through(self, test: Callable[[Cases], None]) -> bool:
        try:
            without_notebook_variables(test)(self)
        except _Enough:
            pass
        except (Exception, Failure, Refused, WrongResults) as ending:
            self.is_broken = not isinstance(ending, WrongResults)
            return False
        return True

    def hidden(self, trials: int = 8) -> Iterator[np.random.Generator]:
        raise _Enough

    def _call(self, arguments: tuple[Any, ...]) -> calls.Call:
        if self.calls == self.most_calls:
            raise _Enough
        made = calls.call(self.answer, arguments)
        if made.error is not None:
            raise Refused
        self.calls += 1
        return made

    def expect(self, holds: Any, *_explanations: Any, **_more: Any) -> None:
        if not holds:
            raise WrongResults([])

    def _add(self, *arguments: Any, **options: Any) -> Trial:
        self.trials.append(super()._add(*arguments, **options))
        self.settle()
        return self.trials[-1]

    def _call_again(self, trial: Trial, arguments: tuple[Any, ...]) -> None:
        pass


class _Rehearsal(_FirstCases):
    """Goes on past every fault, to count the calls that fit inside the fence."""

    def _call(self, arguments: tuple[Any, ...]) -> calls.Call:
        try:
            made = calls.call(self.answer, arguments)
        except Refused:
            self.most_calls = self.calls
        if self.calls == self.most_calls:
            raise _Enough
        self.calls += 1
        return made

    def expect(self, *_requirement: Any, **_more: Any) -> None:
        pass

    def settle(self) -> None:
        pass


def small_change(
    test: Callable[[Cases], None], answer: FencedAnswer, exercise: Exercise, may_pair: bool
) -> search.Found | None:
    return search.places(
        answer, progress_on(test, answer, exercise if may_pair else None), may_pair
    )


def progress_on(
    test: Callable[[Cases], None], answer: FencedAnswer, exercise: Exercise | None = None
) -> Callable[[Any], float]:
    """How far a copy of the answer gets. With `exercise`, a near miss counts for something."""
    rehearsal = _Rehearsal(answer.edited(()), _MOST_CALLS)
    rehearsal.through(test)

    def progress(function: Any) -> float:
        cases = _FirstCases(function, rehearsal.most_calls)
        if cases.through(test):
            return search.PASSES
        passed = sum(trial.right for trial in cases.trials)
        if passed == len(cases.trials) or not exercise:
            return search.BROKEN if cases.is_broken else passed
        if not same_shapes(cases.trials[-1].got, cases.trials[-1].expected):
            return search.BROKEN
        return passed + _closeness(cases.trials, exercise)

    return progress


def _closeness(trials: list[Trial], exercise: Exercise) -> float:
    """From 0 to 2, by the last trial. One known mistake from the truth is close, as is a factor."""
    if recorded.is_known(trials, exercise):
        return 1.5
    parts: list[Any] = list(values.paired(trials[-1].got, trials[-1].expected))
    if not parts:
        return 0
    got, wanted = (np.concatenate([part[side].ravel() for part in parts]) for side in (1, 2))
    ratios = (got / wanted)[wanted != 0]
    is_factor = len(ratios) > 1 and 0 < abs(ratios[0]) > 1e6 * np.ptp(ratios)
    return 1.2 if is_factor else float(np.mean(abs(got - wanted) < 1e-6))


def wrong_dependence(
    answer: FencedAnswer, trials: list[Trial], exercise: Exercise
) -> tuple[Trial, Text] | None:
    known = zip(map(exercise.dependence.get, recorded.keys(trials)), trials)
    with suppress(Refused):
        for record, trial in known:
            if answer.steps > search.MOST_STEPS:
                break
            if not record or trial.right:
                continue
            if found := dependence.compare(answer.edited(()), trial, record):
                return trial, found
    return None
