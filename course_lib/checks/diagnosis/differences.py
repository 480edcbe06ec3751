"""Where a result differs from the expected one. This states facts, and blames nothing."""

import numpy as np

from course_lib.checks.judging import values
from course_lib.checks.judging.shapes import part_name
from course_lib.checks.judging.trials import Trial
from course_lib.i18n import Text

Lengths = tuple[int, ...]  # of one axis, or one size among the arguments, on each case


def difference(trial: Trial) -> Text | None:
    parts = list(values.paired(trial.got, trial.expected))
    right = [path for path, g, e in parts if values.close(g, e, trial.rtol, trial.atol)]
    for path, got, expected in parts:
        if path in right or got is None or got.shape != expected.shape:
            continue
        wrong = ~np.isclose(got, expected, trial.rtol, trial.atol, equal_nan=True)
        if not wrong.all():
            return Text(
                "{part} is wrong in {count} of its {size} entries, first at {index}.{more}",
                part=part_name(path), count=wrong.sum(), size=wrong.size,
                index=np.argwhere(wrong)[0].tolist(), more=_shared(got, wrong),
            )  # fmt: skip
        if right:
            return Text(
                "Your function returns several items, counted from 0. Item {right} is right, "
                "and item {path} is not.",
                right=right[0],
                path=path,
            )
    return None


def _shared(got: np.ndarray, wrong: np.ndarray) -> Text | str:
    if not got[wrong].any():
        return Text(" Each of those is 0.")
    if not wrong[0].any() and wrong[1:].all():
        return Text(" Only those at index 0 are right.")
    if not wrong[-1].any() and wrong[:-1].all():
        return Text(" Only those at the last index are right.")
    return ""


def wrong_axis(trials: list[Trial]) -> Text | None:
    """An axis of the result whose length follows, on every case, the wrong size."""
    sizes = [_sizes(trial.call.arguments) for trial in trials]
    names = {tuple(each.get(name, -1) for each in sizes): name for name in reversed(sizes[0])}
    for parts in zip(*(values.paired(t.got, t.expected) for t in trials)) if trials[1:] else ():
        if any(got is None for _, got, _ in parts):
            return None
        shapes = [[part[side].shape for part in parts] for side in (1, 2)]
        if all(len(set(map(len, each))) == 1 for each in shapes):
            ours, theirs = (list(zip(*each)) for each in shapes)
            if found := _axis_fault(ours, theirs, names):
                return found
    return None


def _axis_fault(
    ours: list[Lengths], theirs: list[Lengths], names: dict[Lengths, str]
) -> Text | None:
    if len(ours) != len(theirs):
        fewer, more = sorted([ours, theirs], key=len)
        for axis, lengths in enumerate(more):
            if more[:axis] + more[axis + 1 :] == fewer and lengths in names:
                if more is theirs:
                    return Text("The axis of length {size} is missing.", size=names[lengths])
                return Text("An axis of length {size} is left over.", size=names[lengths])
        return None
    for axis, (follows, should) in enumerate(zip(ours, theirs)):
        if follows == should:
            continue
        if len(gaps := set(np.subtract(follows, should).tolist())) == 1:
            return Text(
                "On every case, the length of axis {axis} is off by {gap:+}.",
                axis=axis, gap=gaps.pop(),
            )  # fmt: skip
        if follows in names and should in names:
            return Text(
                "The length of axis {axis} is {follows}, and should be {should}.",
                axis=axis, follows=names[follows], should=names[should],
            )  # fmt: skip
    return None


def _sizes(arguments: dict[str, object]) -> dict[str, int]:
    sizes = {name: value for name, value in arguments.items() if isinstance(value, int)}
    for name, value in arguments.items():
        sizes |= {f"{name}.shape[{i}]": n for i, n in enumerate(getattr(value, "shape", ()))}
    return sizes
