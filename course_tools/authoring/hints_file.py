"""The words of a chapter's `hints.py`, which gives its hints, and each mistake as code."""

import re
import runpy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import Any

from course_tools import layout
from course_tools.errors import CourseError

_SOLUTION = re.compile(r"(?<=### BEGIN SOLUTION\n).*?(?= *### END SOLUTION)", re.DOTALL)
_TOKEN = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True)
class Mistake:
    """Edits of the reference answer, or a function in its place; then a change to the result."""

    edits: tuple[tuple[str, str], ...] = ()
    function: Callable[..., Any] | None = None
    afterwards: Callable[[Any], Any] | None = None

    def __add__(self, other: "Mistake") -> "Mistake":
        return Mistake(self.edits + other.edits, self.function, self.afterwards or other.afterwards)

    def applied(self, answer_cell: str) -> str:
        solutions = _SOLUTION.findall(answer_cell)  # A class has one in each method.
        for old, new in self.edits:
            if (count := sum(each.count(old) for each in solutions)) != 1:
                raise CourseError(f"{old!r} stands {count} times in the answer, and not once")
            solutions = [each.replace(old, new) for each in solutions]
        return _SOLUTION.sub(lambda _: solutions.pop(0), answer_cell)


def edit(old: str, new: str) -> Mistake:
    """The reference answer with this text, which stands in it once, replaced. Join several by +."""
    return Mistake(edits=((old, new),))


def then(change: Callable[[Any], Any]) -> Mistake:
    """The right result, put through this function."""
    return Mistake(afterwards=change)


@dataclass
class HintsFile:
    hints: dict[str, list[str]] = field(default_factory=dict)
    mistakes: dict[str, dict[str, list[Mistake]]] = field(default_factory=dict)

    @property
    def messages(self) -> Iterator[str]:
        for texts in (*self.hints.values(), *self.mistakes.values()):
            yield from texts


_being_read: list[HintsFile] = []


def hints(name: str, *texts: str) -> None:
    """What to look at, then the plan, then a first step or a smaller example."""
    _being_read[-1].hints[name] = list(texts)


def mistakes(name: str, by_message: dict[str, Any]) -> None:
    """Each value is an edit, a wrong function, or a list of such ways to make the one mistake."""
    _being_read[-1].mistakes[name] = {
        message: [
            way if isinstance(way, Mistake) else Mistake(function=way)
            for way in (ways if isinstance(ways, list) else [ways])
        ]
        for message, ways in by_message.items()
    }


def path_of(chapter: str) -> Path:
    return layout.chapter_file(chapter, "hints.py")


def read(chapter: str) -> HintsFile:
    _being_read.append(found := HintsFile())
    try:
        if path_of(chapter).exists():
            runpy.run_path(str(path_of(chapter)), run_name="__main__")
    finally:
        _being_read.pop()
    return found


def merged(original: str, first: str, second: str) -> str | None:
    """Both changes to a text at once, or None if they touch the same tokens."""
    tokens = _TOKEN.findall(original)
    changes = sorted([*_changes(tokens, first), *_changes(tokens, second)])
    if any(a[1] > b[0] or a[:2] == b[:2] for a, b in pairwise(changes)):
        return None
    for start, end, new in reversed(changes):
        tokens[start:end] = new
    return "".join(tokens)


def _changes(tokens: list[str], changed: str) -> Iterator[tuple[int, int, list[str]]]:
    others = _TOKEN.findall(changed)
    for kind, i, j, k, m in SequenceMatcher(None, tokens, others, autojunk=False).get_opcodes():
        if kind != "equal":
            yield i, j, others[k:m]
