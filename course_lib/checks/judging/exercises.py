"""What `nncourse build` recorded about each exercise. It holds no answer, right or wrong."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from course_lib.i18n import _

RECORDS = Path(__file__).parents[1] / "records"
CONTENTS = "_contents.json"


@dataclass
class Exercise:
    name: str
    chapter: str = ""
    test: str = ""  # the visible part, as source
    gives: list[str] = field(default_factory=list)  # fills each `gives=...` of the chapter's test
    library: list[str] | None = None  # what of `course_lib` an answer may call
    hints: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)  # their keys
    mistakes: list[str] = field(default_factory=list)  # see `diagnosis.recorded`
    dependence: dict[str, str] = field(default_factory=dict)  # see `diagnosis.dependence`
    formula: dict[str, Any] = field(default_factory=dict)  # see `diagnosis.formula_parts`


@cache
def find(name: str) -> Exercise | None:
    for path in RECORDS.glob(f"*/{name}.json") if name.isidentifier() else ():
        return Exercise(**json.loads(path.read_text(encoding="utf-8")))
    return None


class NoSuchExercise(ValueError):
    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [str(self)]


def named(answer: object) -> Exercise:
    """By the exercise's name, or by the answer itself."""
    name = str(getattr(answer, "__name__", answer))
    if exercise := find(name):
        return exercise
    known = [each for points in contents().values() for each in points]
    nearest = get_close_matches(name, known, 1, cutoff=0)
    message = _("There is no exercise {name!r}. Write its name in quotes, such as {nearest!r}.")
    raise NoSuchExercise(message.format(name=name, nearest=nearest[0]))


@cache
def contents() -> dict[str, dict[str, float]]:
    """The points of each chapter's exercises, in their order."""
    return {
        path.parent.name: json.loads(path.read_text(encoding="utf-8"))["points"]
        for path in sorted(RECORDS.glob(f"*/{CONTENTS}"))
    }


@cache
def compiled(name: str, source: str) -> Callable[..., None]:
    """The function that a test cell defines, not yet run."""
    scope: dict[str, Any] = {}
    exec(compile(source.replace("@course_lib.check\n", ""), f"<{name}_test>", "exec"), scope)
    return scope[f"{name}_test"]
