"""The `case` that a test receives: the whole vocabulary of a test cell."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from course_lib.checks.judging import calls, tensors, values, watching
from course_lib.checks.judging.shapes import not_finite, wrong_form
from course_lib.checks.judging.trials import Trial
from course_lib.checks.judging.verdict import Failure
from course_lib.checks.judging.watching import TimeUp, Watchdog
from course_lib.i18n import Text, _

SECONDS = 20


class WrongResults(BaseException):
    """Ends a test at a group of cases of which at least one is wrong."""

    def __init__(self, trials: list[Trial]) -> None:
        self.trials = trials


class Cases:
    def __init__(self, answer: calls.Answer, seed: int) -> None:
        self.answer = answer
        self.watchdog = Watchdog(SECONDS)
        self.is_hidden = False
        self.last = calls.Call(answer, {})
        self.library: Sequence[str] | None = None
        self._seed = seed
        self._trials: list[Trial] = []
        self.needs_all_arguments = True
        self.is_through = False  # Every visible case has been tried.

    def __call__(self, *arguments: Any, gives: Any, **options: Any) -> None:
        """The answer, called with these arguments, gives this result.

        Options: `mistakes` maps a message to its sign (a predicate, an exception or a result),
        `hint` is shown when no cause is certain, and `rtol` and `atol` are the tolerances.
        """
        arguments = values.from_literal(arguments)
        self.last = self._call(arguments)
        trial = self._add(self.last.result, gives, **options)
        if trial.right and not self.is_hidden:
            self._call_again(trial, arguments)

    def formula(self, *, gives: Any, **point: Any) -> None:
        """The answer, a formula in symbols with these names, has this value at this point."""
        from course_lib.checks.judging import formulas

        options = {
            key: point.pop(key) for key in ("mistakes", "hint", "rtol", "atol") & point.keys()
        }
        point = {name: values.from_literal(value) for name, value in point.items()}
        self.last = formulas.derive(self._call, point, values.from_literal(gives))
        self.needs_all_arguments = False
        self._add(self.last.result, gives, **options).fault = formulas.misuse(self.last.error)

    def run(self, *arguments: Any, shape: Any = None) -> Any:
        """Call the answer and hand back its result, for `expect` and `same` to judge.

        With `shape` (a tuple, or a list of shapes for several results) the result is made
        finite float arrays of that shape, or the test fails.
        """
        self.last = made = self._call(values.from_literal(arguments))
        if made.error is not None:
            raise made.failure(None)
        if made.result is None:
            raise made.failure(made.plain_fault(), is_explained=True)
        if made.changed:
            self._add(made.result, ...)  # It fails, but what else is wrong should show too.
        if shape is None:
            return made.result
        blank = _blank(shape)
        if cause := wrong_form(made.result, blank) or not_finite(made.result, blank):
            raise made.failure(cause, expected=_("finite, of shape {shape}").format(shape=shape))
        return _conformed(made.result, shape)

    def expect(self, holds: Any, requirement: str, mistakes: dict[str, Any] | None = None) -> None:
        """The last result meets a requirement. `mistakes` maps a message to whether it applies."""
        if not holds:
            cause = next((m for m, applies in (mistakes or {}).items() if applies), requirement)
            is_named = cause != requirement
            raise self.last.failure(Text(cause), expected=_(requirement), is_explained=is_named)

    def same(self, got: Any, *, gives: Any, what: str, **options: Any) -> None:
        """A value worked out from the last result, named by `what`, is this one."""
        self._add(values.copied(got), gives, what=what, **options)

    def hidden(self, trials: int = 8) -> Iterator[np.random.Generator]:
        """Start the hidden part, and yield a seeded generator for each of its trials."""
        self.is_through = True
        self.settle()
        self.is_hidden = True
        return (np.random.default_rng([self._seed, trial]) for trial in range(trials))

    def lines_run(self, *arguments: Any) -> int:
        """How many lines the answer runs through, for a task that says when to stop."""
        visited = [0]

        def note(frame: Any) -> None:
            if frame.f_lineno != visited[-1]:  # A comprehension counts once.
                visited.append(frame.f_lineno)

        with watching.each_line(note, self.answer):
            self.run(*arguments)
        return len(visited) - 1

    def allow(
        self,
        *,
        seconds: float | None = None,
        unused_arguments: bool = False,
        library: Sequence[str] | None = None,
    ) -> None:
        """Give a long test more time, or say that a right answer need not use every argument.

        With `library`, the answer may call only these of `course_lib`'s functions and classes.
        """
        if seconds:
            self.watchdog.allow(seconds)
        self.needs_all_arguments &= not unused_arguments
        self.library = self.library if library is None else library

    def settle(self) -> None:
        """Judge the cases so far. They wait for this, since a cause may show only across them."""
        trials, self._trials = self._trials, []
        if not all(trial.right for trial in trials):
            raise WrongResults(trials)

    def _call(self, arguments: tuple[Any, ...]) -> calls.Call:
        borrowed: set[str] = set()
        with nullcontext() if self.library is None else watching.library_calls(borrowed):
            made = calls.call(self.answer, arguments)
        for name in sorted(borrowed.difference(self.library or ())):
            cause = Text(
                "This exercise asks for your own code, but your answer calls {name} from "
                "course_lib. Use NumPy, your earlier answers and what the task offers.",
                name=name,
            )
            raise Failure(cause, is_explained=True)
        return made

    def _add(self, got: Any, gives: Any, hint: str | None = None, **options: Any) -> Trial:
        expected = values.from_literal(gives)
        trial = Trial(self.last, got, expected, hint=Text(hint) if hint else None, **options)
        if isinstance(self.last.error, TimeUp):
            raise trial.failure(None)
        self._trials.append(trial)
        return trial

    def _call_again(self, trial: Trial, arguments: tuple[Any, ...]) -> None:
        repeats = {
            Text(
                "A second call with the same input goes wrong. Does your function keep something "
                "between calls, or draw random numbers?"
            ): arguments,
            Text(
                "It goes wrong when an argument is a transposed view. On such an array, ravel "
                "and reshape give a copy, so writing into them changes nothing."
            ): values.map_arrays(lambda array: array.T.copy().T, arguments),
        }
        for fault, given in repeats.items():
            trial.call = calls.call(self.answer, given)
            trial.got = trial.call.result
            if not trial.right:
                trial.fault = fault
                return


def _blank(shape: Any) -> Any:
    return tuple(map(_blank, shape)) if isinstance(shape, list) else np.zeros(shape)


def _conformed(result: Any, shape: Any) -> Any:
    if isinstance(shape, list):
        return tuple(map(_conformed, result, shape))
    return np.array(tensors.as_arrays(result), dtype=float)
