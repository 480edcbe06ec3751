"""Hints, and where the student stands in a chapter."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping

from course_lib.cells import history
from course_lib.cells.readings import Namespace
from course_lib.checks import out_of_date
from course_lib.checks.judging import exercises
from course_lib.checks.judging.verdict import Verdict, wrapped
from course_lib.checks.notebook import basis, current_verdict
from course_lib.i18n import _
from course_lib.pytorch import stop_if_missing

_hints_given: Counter[str] = Counter()


def hint(name: str | Callable[..., object]) -> None:
    """Print the exercise's hints so far: one more with each call."""
    exercise = exercises.named(name)
    name, hints = exercise.name, [_(text) for text in exercise.hints]
    _hints_given[name] += 1
    for number, text in enumerate(hints[: _hints_given[name]], start=1):
        label = _("Hint {number} of {count}:").format(number=number, count=len(hints))
        print(wrapped(f"{label} {text}"))
    if _hints_given[name] < len(hints):
        print(_("Try that first. Run this cell again for the next hint."))
    elif _hints_given[name] > len(hints):
        message = _(
            "There are no more hints. In a class, ask your instructor. If you study alone, the "
            "worked answer is in the course's repository, in solutions/{chapter}/chapter.py."
        )
        print(wrapped(message.format(chapter=exercise.chapter)))


def progress(points: Mapping[str, float] | None = None) -> None:
    """Print each exercise of the chapter as passed, failing or not tried, and what to do next.

    `points` lists the exercises of a chapter that an instructor has changed.
    """
    stop_if_missing()
    namespace = sys._getframe(1).f_globals
    points = points or _chapter_in(namespace)
    if not points:
        print(_("No answer cell has been run yet. Choose Run ▸ Run All Cells."))
        return
    labels = {
        "passed": ("✓", _("passed")),
        "not attempted": ("·", _("not tried")),
        "not run": ("·", _("not run")),
        "unknown": ("?", _("see its own check")),
    }
    verdicts = {name: getattr(current_verdict(name, namespace), "verdict", None) for name in points}
    states = {name: _state(verdict, namespace) for name, verdict in verdicts.items()}
    width = max(map(len, points))
    for name, state in states.items():
        mark, label = labels.get(state, ("✗", _("failing")))
        earned = "?" if state == "unknown" else f"{points[name] * (state == 'passed'):g}"
        print(f"{mark} {name:{width}}  {earned} / {points[name]:g}  {label}")
        for row in getattr(verdicts[name], "rows", ()):
            if row.kind == "definitions":
                print(wrapped(str(row)))
    score = sum(points[name] for name, state in states.items() if state == "passed")
    total = _("{score:g} of {most:g} points on the visible checks.")
    print("\n" + total.format(score=score, most=sum(points.values())))
    print(_next_step(states))
    out_of_date.add_note("progress", lambda: [basis(name, namespace) for name in states])


def _chapter_in(namespace: Namespace) -> Mapping[str, float]:
    def answers(points: Mapping[str, float]) -> int:
        modules = [getattr(namespace[name], "__module__", "") for name in points.keys() & namespace]
        return sum(not str(module).startswith("course_lib") for module in modules)

    return max([{}, *exercises.contents().values()], key=answers)


def _state(verdict: Verdict | None, namespace: Namespace) -> str:
    if verdict is None:
        return "unknown"
    name, cells = verdict.name, history.cells()
    has_run = cells.with_id(name) or cells.versions(name) if cells else name in namespace
    return verdict.kind if has_run else "not run"


def _next_step(states: dict[str, str]) -> str:
    for name, state in states.items():
        if state == "not run":
            step = _("The answer cell of {name} has not run. Choose Run ▸ Run All Cells.")
        elif state == "not attempted":
            step = _('Next: {name}. For help to start, run course_lib.hint("{name}").')
        elif state not in ("passed", "unknown"):
            step = _("Next: run the check of {name}, and read what it says.")
        else:
            continue
        return step.format(name=name)
    return _("Next: save the notebook, hand it in if you are in a class, and go on.")
