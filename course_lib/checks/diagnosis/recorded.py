"""Recognise a mistake by what the build saw it return.

A record is one line: the numbers of its one or two messages, then a sketch for each case. A sketch
has a word for each part of the result: `=` if it is right, and otherwise its shape and two
weighted sums. Sums are short, give nothing away, and can be compared with a tolerance.
"""

import math
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.checks.judging import values
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.trials import Trial

Sketch = list[str]
RIGHT, RAISED = "=", "!"
_RTOL = 2e-5


def keys(trials: list[Trial]) -> list[str]:
    """A key holds the expected result too, so no record outlives a change to what is asked."""
    seen: Counter[str] = Counter()
    found = []
    for trial in trials:
        text = _text([*trial.call.arguments.values(), trial.what, trial.expected])
        seen[text] += 1
        found.append(f"{zlib.crc32(f'{seen[text]} {text}'.encode()):08x}")
    return found


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_text, value))}]"
    if (array := values.as_numbers(value)) is not None:
        return f"{array.shape}{(array.round(5) + 0.0).ravel()[:200].tolist()}"
    return value if isinstance(value, str) else getattr(value, "__name__", type(value).__name__)


def sketch(trial: Trial) -> Sketch:
    if trial.call.error is not None:
        return [RAISED]
    parts = list(values.paired(trial.got, trial.expected))
    if any(got is None for _, got, _ in parts):
        numbers = np.array(list(_numbers(trial.got)))
        return [f"?{numbers.size}:{_weighted(numbers)}"]
    words = []
    for _, got, expected in parts:
        assert got is not None
        if values.close(got, expected, trial.rtol, trial.atol):
            words.append(RIGHT)
        elif got.shape == expected.shape:
            # The sum of the errors tells apart two results that are both nearly right.
            words.append(f":{_weighted(got)}:{_weighted(got - expected)}")
        else:
            words.append(f"{'x'.join(map(str, got.shape))}:{_weighted(got)}")
    return words


def _numbers(value: Any) -> Iterator[float]:
    if (array := values.as_numbers(value)) is not None:
        yield from array.ravel()
    else:
        for item in values.as_items(value) or []:
            yield from _numbers(item)


def _weighted(array: np.ndarray) -> str:
    plain = np.nan_to_num(array.ravel().clip(-1e100, 1e100), nan=-271.828)
    # Rounding hides the noise of a result that should have been 0.
    return f"{round(float(plain @ (2 + np.sin(np.arange(1, plain.size + 1) ** 2))), 13) + 0:.6g}"


def _same_word(ours: str, theirs: str) -> bool:
    (shape, *sums), (other_shape, *others) = ours.split(":"), theirs.split(":")
    return (shape, len(sums)) == (other_shape, len(others)) and all(
        math.isclose(float(a), float(b), rel_tol=_RTOL, abs_tol=1e-12) for a, b in zip(sums, others)
    )


def same(ours: dict[str, Sketch], theirs: dict[str, Sketch]) -> bool:
    return ours.keys() == theirs.keys() and all(
        len(words) == len(theirs[key]) and all(map(_same_word, words, theirs[key]))
        for key, words in ours.items()
    )


def wrong_cases(trials: list[Trial]) -> dict[str, Sketch]:
    sketches = {key: sketch(trial) for key, trial in zip(keys(trials), trials)}
    return {key: words for key, words in sketches.items() if set(words) != {RIGHT}}


def digest(trials: list[Trial]) -> str:
    return f"{zlib.crc32(str([sketch(trial) for trial in trials]).encode()):08x}"


def written(numbers: list[int], wrong: dict[str, Sketch], cases: list[str]) -> str:
    sketches = (f"{cases.index(key)} {' '.join(words)}" for key, words in wrong.items())
    return "|".join([" ".join(map(str, numbers)), *sketches])


def limited_to(trials: list[Trial], exercise: Exercise) -> Exercise:
    """An earlier release's test, or an instructor's, may lack some of the recorded cases."""
    tried = set(keys(trials))
    return replace(exercise, cases=[key if key in tried else "" for key in exercise.cases])


def records(exercise: Exercise) -> list[tuple[list[str], dict[str, Sketch]]]:
    return _parsed(tuple(exercise.mistakes), tuple(exercise.messages), tuple(exercise.cases))


@lru_cache(maxsize=4)
def _parsed(
    lines: tuple[str, ...], messages: tuple[str, ...], cases: tuple[str, ...]
) -> list[tuple[list[str], dict[str, Sketch]]]:
    records = []
    for line in lines:
        numbers, *sketches = (field.split() for field in line.split("|"))
        by_key = {cases[int(case)]: words for case, *words in sketches if cases[int(case)]}
        records.append(([messages[int(number)] for number in numbers], by_key))
    return records


def _distinctive(trials: list[Trial]) -> set[tuple[str, int]]:
    """The wrong parts that two different mistakes are unlikely to share.

    They might well share a 0, or a result that is only the arguments as they went in.
    """
    found = set()
    for key, trial in zip(keys(trials), trials):
        given: list[Any] = []
        values.map_arrays(given.append, trial.call.arguments)
        parts: list[Any] = list(values.paired(trial.got, trial.expected))
        if all(any(np.array_equal(got, array) for array in given) for _, got, _ in parts):
            continue
        for index, (_, got, expected) in enumerate(parts):
            numbers = np.array(list(_numbers(trial.got))) if got is None else got
            is_wrong = not values.close(got, expected, trial.rtol, trial.atol)
            if is_wrong and not _is_commonplace(numbers):
                found.add((key, 0 if got is None else index))
    return found


def _is_commonplace(numbers: Array) -> bool:
    """One or two small, round values, such as 0, 0.5 and 3, which any slip might give."""
    distinct = np.unique(numbers[np.isfinite(numbers)])
    are_whole_or_half = np.all(distinct.round(9) % 0.5 == 0)
    return bool(len(distinct) <= 2 and are_whole_or_half and np.all(distinct <= 20))


def is_known(trials: list[Trial], exercise: Exercise) -> bool:
    """Whether one mistake gives these results. It is too little evidence to name that mistake."""
    ours = wrong_cases(trials)
    return any(
        same(ours, {key: theirs[key] for key in ours if key in theirs})
        for messages, theirs in records(exercise)
        if not messages[1:]
    )


def exactly(trials: list[Trial], exercise: Exercise) -> list[str]:
    """The message of the one mistake, or of the two, that give these results on every case."""
    if not exercise.mistakes:
        return []
    ours = {key: words for key, words in wrong_cases(trials).items() if key in exercise.cases}
    matches = [messages for messages, theirs in records(exercise) if ours and same(ours, theirs)]
    singles = list({messages[0] for messages in matches if not messages[1:]})
    if singles or not matches:
        return [] if singles[1:] else singles
    # Of pairs that cannot be told apart, only what they share is certain.
    shared = [message for message in matches[0] if all(message in pair for pair in matches)]
    # Two slips seldom spoil just one of several cases, and one case may match by chance.
    if not (distinctive := _distinctive(trials)) or len(ours) < min(2, len(trials)):
        return []
    # If one of the two explains all that is distinctive, the other rests on a 0 or the like.
    for messages, theirs in records(exercise):
        if not messages[1:] and messages[0] in shared and _explains(ours, theirs, distinctive):
            return messages
    return shared


def _explains(
    ours: dict[str, Sketch], theirs: dict[str, Sketch], parts: set[tuple[str, int]]
) -> bool:
    return all(
        key in ours
        and len(theirs.get(key, ())) == len(ours[key]) > index
        and _same_word(ours[key][index], theirs[key][index])
        for key, index in parts
    )


def in_part(trials: list[Trial], exercise: Exercise) -> list[str]:
    """The mistakes that alone give some wrong part of the result, wherever both have that part."""
    if not exercise.mistakes:
        return []
    ours = {key: sketch(trial) for key, trial in zip(keys(trials), trials)}
    singles = [(messages[0], theirs) for messages, theirs in records(exercise) if not messages[1:]]
    found: dict[str, None] = {}
    for key, index in sorted(_distinctive(trials)):
        fitting = {m for m, theirs in singles if key in theirs and _fits(ours, theirs, key, index)}
        if len(fitting) == 1:
            found[fitting.pop()] = None
    return list(found)[:2]


def _fits(ours: dict[str, Sketch], theirs: dict[str, Sketch], key: str, index: int) -> bool:
    comparable = {
        case: (ours[case], words)
        for case, words in theirs.items()
        if case in ours and len(ours[case]) == len(words) > index
        if RAISED not in (*ours[case], *words)
    }
    return key in comparable and all(
        (words[index] == RIGHT or _same_word(mine[index], words[index]))
        and not any(a == RIGHT != b for a, b in zip(mine, words))
        for mine, words in comparable.values()
    ) and theirs[key][index] != RIGHT  # fmt: skip
