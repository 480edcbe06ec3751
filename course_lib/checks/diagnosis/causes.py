"""Weigh all the cases of a test together, and name a cause only where they show one."""

import dis
import inspect
from collections.abc import Iterator

import numpy as np

from course_lib.checks.diagnosis import errors, recorded
from course_lib.checks.diagnosis.differences import difference, wrong_axis
from course_lib.checks.diagnosis.patterns import Sample, pattern
from course_lib.checks.judging import calls, values
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.shapes import not_finite, part_name, same_shapes, wrong_form
from course_lib.checks.judging.trials import Trial
from course_lib.checks.judging.verdict import Failure
from course_lib.i18n import Text


def diagnose(trials: list[Trial], exercise: Exercise, needs_all_arguments: bool) -> Failure:
    """Explain trials of which at least one is wrong."""
    failed = [trial for trial in trials if not trial.right]
    for trial, (cause, *also) in _mistakes(trials, failed, exercise):
        return trial.failure(cause, also=also, is_explained=True)
    # A test begins with an ordinary case, and a later one's hint is about what is special in it.
    ordinary = _plainly_wrong(failed)[0]
    trial, symptom = next(_symptoms(trials, failed, needs_all_arguments), (ordinary, None))
    failure = trial.failure(symptom, hint=trial.hint if trial is failed[0] else None)
    if trial.call.error is None:
        failure.difference = difference(trial) or wrong_axis(trials)
        # A second slip may hide behind the first, which shows in one part of the result alone.
        failure.also = [Text(message) for message in recorded.in_part(trials, exercise)]
    if all(each.call.formula is not None for each in trials):
        from course_lib.checks.diagnosis import formula_parts

        failure.also += formula_parts.compare(trials, exercise, has_cause=bool(failure.causes))
    return failure


def _mistakes(
    trials: list[Trial], failed: list[Trial], exercise: Exercise
) -> Iterator[tuple[Trial, list[Text]]]:
    """The most certain first."""
    named = [Text(message) for message in recorded.exactly(trials, exercise)]
    for trial in failed:
        if trial.call.changed and (cause := trial.call.plain_fault()):
            yield trial, [cause, *(named or map(Text, recorded.in_part(trials, exercise)))]
        # Where other cases do get a result, a None may be the sign of a named mistake.
        is_none = all(t.call.result is None for t in trials)
        if cause := (is_none and trial.call.plain_fault()) or trial.fault:
            yield trial, [cause]
    if named:
        yield next(trial for trial in failed if trial.call.error is None), named
    for trial in sorted(_plainly_wrong(failed), key=_size_of_input):
        for mistake in trial.mistakes:
            if all(t.shows(mistake) for t in trials if mistake in t.mistakes):
                yield trial, [Text(mistake)]


def _size_of_input(trial: Trial) -> int:
    return values.size(list(trial.call.arguments.values()))


def _plainly_wrong(failed: list[Trial]) -> list[Trial]:
    """A formula that is wrong on plain numbers too has a worse fault than its overflow."""
    return [trial for trial in failed if not _overflows(trial)] or failed


def _overflows(trial: Trial) -> bool:
    error = trial.call.error
    is_range = isinstance(error, OverflowError) or "math domain" in str(error)
    parts = [got for _, got, _ in values.paired(trial.got, trial.expected) if got is not None]
    return is_range or any(not np.isfinite(part).all() for part in parts)


def _symptoms(
    trials: list[Trial], failed: list[Trial], needs_all_arguments: bool
) -> Iterator[tuple[Trial, Text]]:
    # Sizes of 1 disguise a wrong shape, so let the cases with the fewest of them speak.
    plainest = sorted(_plainly_wrong(failed), key=_sizes_of_one)
    for trial in plainest:
        if trial.call.error is not None:
            yield trial, errors.cause(trial.call.answer, trial.call.error)
    for trial in failed:
        if trial.got is None:
            yield (
                trial,
                Text("Your function returned None for this input, though not for all inputs."),
            )
    forms = [wrong_form(trial.got, trial.expected) for trial in plainest]
    for trial, cause in zip(plainest, forms):
        # Items of one shape may seem to have changed places by chance, but not on every case.
        if cause and (all(forms) or not same_shapes(trial.got, trial.expected)):
            yield trial, cause
    if needs_all_arguments and (cause := _unused_argument(failed[0].call.answer)):
        yield failed[0], cause
    for trial in failed:
        if cause := _common_pattern(trial, trials):
            yield trial, cause
    overflows = [not_finite(trial.got, trial.expected) for trial in failed]
    if all(overflows) and overflows[0]:
        yield failed[0], overflows[0]


def _unused_argument(answer: calls.Answer) -> Text | None:
    if not inspect.isfunction(answer):
        return None
    code = answer.__code__
    read = set(code.co_cellvars)
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:  # newer Pythons load two names in one step
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    for name in code.co_varnames[: code.co_argcount - len(answer.__defaults__ or ())]:
        if name not in read:
            return Text("Your function never uses its argument {name}.", name=name)
    return None


def _sizes_of_one(trial: Trial) -> int:
    arrays = [
        *trial.call.arguments.values(),
        *(e for *_, e in values.paired(trial.got, trial.expected)),
    ]
    return sum(getattr(array, "shape", ()).count(1) for array in arrays)


def _common_pattern(trial: Trial, trials: list[Trial]) -> Text | None:
    for path, got, expected in values.paired(trial.got, trial.expected):
        if values.close(got, expected, trial.rtol, trial.atol):
            continue
        samples = [
            Sample(g, e, other.call.arguments)
            for other in trials
            for p, g, e in values.paired(other.got, other.expected)
            if (p, other.what) == (path, trial.what) and g is not None and np.isfinite(g + e).all()
        ]
        if got is None or not np.isfinite(got + expected).all():
            return None
        if all(s.got.ndim == 2 and values.close(s.got.T, s.expected, 1e-6, 1e-9) for s in samples):
            return Text("{part} is transposed.", part=part_name(path))
        return pattern(samples, part_name(path))
    return None
