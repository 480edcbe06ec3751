"""Try small edits of the student's own code, and point at the place where one makes it pass."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from course_lib.checks.diagnosis.edits import Edit, edits
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.judging import student_code
from course_lib.i18n import Text

MOST_EDITS = 500
# The few edits that come closest are each tried with a second one.
MOST_HALVES, MOST_SECOND_EDITS = 3, 150
# In the fence's steps. An answer with long loops, or in SymPy, gets fewer edits.
MOST_STEPS, MOST_STEPS_WITH_HALVES = 135_000, 200_000

Change = tuple[Edit, ...]
PASSES, BROKEN = float("inf"), -1.0


class Found(NamedTuple):
    advice: Text
    lines: str


def places(answer: FencedAnswer, progress: Callable[[Any], float], may_pair: bool) -> Found | None:
    """`progress` says how far a function gets on the small cases, from `BROKEN` to `PASSES`."""
    start = progress(answer.edited(()))
    if start == PASSES:  # The fault shows only on a case that is too large to try edits on.
        return None
    tried: list[tuple[float, Change]] = []
    for change in changes(answer):
        if answer.steps > MOST_STEPS:
            break
        tried.append((progress(answer.edited(change)), change))
        if tried[-1][0] == PASSES:
            return _found(change, answer)
    return _pair_of_places(answer, progress, start, tried) if may_pair else None


def _pair_of_places(
    answer: FencedAnswer,
    progress: Callable[[Any], float],
    start: float,
    tried: list[tuple[float, Change]],
) -> Found | None:
    # Arguments that change roles can undo almost any other edit, and prove nothing in a pair.
    tried = [each for each in tried if not isinstance(each[1][0].old, ast.arguments)]
    singles = [change[0] for reached, change in tried if reached > BROKEN and not change[1:]]
    closest = sorted(tried, key=lambda each: -each[0])[:MOST_HALVES]
    for first in (change[0] for reached, change in closest if reached > start and not change[1:]):
        for second in singles[:MOST_SECOND_EDITS]:
            if answer.steps > MOST_STEPS_WITH_HALVES:
                return None
            if first.old is not second.old and progress(answer.edited((first, second))) == PASSES:
                return _found((first, second), answer)
    return None


def changes(answer: FencedAnswer) -> Iterator[Change]:
    """The answer and its helpers take turns."""
    turns = zip_longest(*(_changes_of(tree, answer.library) for tree in answer.trees.values()))
    return islice(filter(None, chain.from_iterable(turns)), MOST_EDITS)


def _changes_of(function: ast.FunctionDef, library: str) -> Iterator[Change]:
    by_kind: dict[str, list[Edit]] = defaultdict(list)
    far_apart = []
    for edit in edits(function, library):
        yield (edit,)
        for earlier in by_kind[edit.kind] if edit.kind else ():
            if edit.is_habit or earlier.place.lineno == edit.place.lineno:
                yield earlier, edit
            else:
                far_apart.append((earlier, edit))
        by_kind[edit.kind].append(edit)
    yield from sorted(far_apart, key=lambda pair: len(by_kind[pair[0].kind]))


def _found(change: Change, answer: FencedAnswer) -> Found:
    first, *others = sorted(change, key=lambda e: (e.place.lineno, e.place.col_offset))
    lines = "\n".join(student_code.underlined(answer.file, e.place) for e in [first, *others])
    if not others:
        message = Text("One small change at the marked place puts the small cases right.")
    elif first.kind and first.kind == others[0].kind:
        message = Text("The same small change at both marked places puts the small cases right.")
    else:
        both = Text(
            "A small change at each marked place puts the small cases right. "
            "At the first: {first} At the second: {second}",
            first=first.advice, second=others[0].advice,
        )  # fmt: skip
        return Found(both, lines)
    return Found(Text("{message} {slip}", message=message, slip=first.advice), lines)
