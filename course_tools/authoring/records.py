"""Write `course_lib/checks/records/`: each visible test, its hints, and what its mistakes give."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import wraps
from itertools import combinations
from pathlib import Path
from typing import Any

from course_lib.cells.running import run_cell
from course_lib.checks import judge
from course_lib.checks.diagnosis import dependence, recorded
from course_lib.checks.judging import exercises, watching
from course_lib.checks.judging.cases import Cases, WrongResults
from course_lib.checks.judging.exercises import Exercise
from course_lib.checks.judging.running import Test, attempt, quietly
from course_tools.authoring import hints_file, reference, test_cells
from course_tools.authoring.chapters import written_notebook
from course_tools.authoring.hints_file import Mistake
from course_tools.errors import CourseError
from course_tools.submission.cells import exercise_name, role

_LINES = 200_000  # for one wrong answer. Two slips together may well loop for ever.
_NUDGED_CASES = 3
Sketches = dict[str, recorded.Sketch]


def folder(chapter: str) -> Path:
    return exercises.RECORDS / chapter


def _digest(chapter: str) -> str:
    """Results differ in their last digits between machines, so staleness goes by the sources."""
    cells = written_notebook(chapter).cells
    texts = [c.source for c in cells if role(c) in ("given", "answer", "test") or "_task" in c.id]
    texts.append(str(_points(chapter)))
    if (path := hints_file.path_of(chapter)).exists():
        texts.append(path.read_text(encoding="utf-8"))
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


def _points(chapter: str) -> dict[str, float]:
    tests = [cell for cell in written_notebook(chapter).cells if role(cell) == "test"]
    return {exercise_name(cell.id): cell.metadata.nbgrader.points for cell in tests}


def is_stale(chapter: str) -> bool:
    path = folder(chapter) / exercises.CONTENTS
    return not path.exists() or json.loads(path.read_bytes())["digest"] != _digest(chapter)


def write(chapter: str) -> None:
    namespace, written = reference.solved(chapter), hints_file.read(chapter)
    points = _points(chapter)
    problems = [
        f"{name} is no exercise." for name in {*written.hints, *written.mistakes} - points.keys()
    ]
    files: dict[str, Any] = {}
    for name in points:
        if (other := exercises.find(name)) and other.chapter != chapter:
            problems.append(f"{name} is already an exercise of {other.chapter}.")
        exercise = _exercise(chapter, name, namespace)
        exercise.hints = written.hints.get(name, [])
        problems += _record_mistakes(exercise, written.mistakes.get(name, {}), namespace)
        files[f"{name}.json"] = asdict(exercise)
    if problems:
        raise CourseError("\n".join(f"{chapter}: {problem}" for problem in problems))
    files[exercises.CONTENTS] = {"digest": _digest(chapter), "points": points}
    folder(chapter).mkdir(parents=True, exist_ok=True)
    for path in folder(chapter).glob("*.json"):
        path.unlink()
    for filename, content in files.items():
        text = json.dumps(content, ensure_ascii=False, indent=0, separators=(",", ":"))
        (folder(chapter) / filename).write_bytes(f"{text}\n".encode())
    exercises.find.cache_clear()
    exercises.contents.cache_clear()


def _source(chapter: str, cell_id: str) -> str:
    return next(cell.source for cell in written_notebook(chapter).cells if cell.id == cell_id)


def _exercise(chapter: str, name: str, namespace: dict[str, Any]) -> Exercise:
    written = _source(chapter, f"{name}_test")
    observed = reference.observe(name, written, namespace[name])
    exercise = Exercise(name, chapter, gives=observed.gives)
    if "case.formula(" not in written and "library=" not in written:
        exercise.library = sorted(observed.borrowed | reference.offered(chapter, name, namespace))
    exercise.test = test_cells.visible(test_cells.completed(written, exercise))
    trials = reference.observe(name, exercise.test, namespace[name]).trials
    for key, trial in zip(recorded.keys(trials), trials):
        if trial.call.formula is not None:
            from course_lib.checks.diagnosis import formula_parts

            exercise.formula[key] = formula_parts.measure(trial)
        elif len(exercise.dependence) < _NUDGED_CASES:
            with quietly():
                if table := dependence.recorded(trial):
                    exercise.dependence[key] = table
    exercise.cases = recorded.keys(trials)
    return exercise


@dataclass(frozen=True)
class WrongAnswer:
    """The answer cell as one or two mistakes leave it."""

    messages: tuple[str, ...]
    source: str
    mistake: Mistake

    def made(self, name: str, namespace: dict[str, Any]) -> Any:
        scope = dict(namespace)
        run_cell(self.source, scope, f"wrong {name}")
        answer, change = self.mistake.function or scope[name], self.mistake.afterwards
        return wraps(answer)(lambda *given: change(answer(*given))) if change else answer


def wrong_answers(
    chapter: str, name: str, by_message: dict[str, list[Mistake]]
) -> Iterator[WrongAnswer]:
    cell = _source(chapter, name)
    for message, ways in by_message.items():
        for way in ways:
            try:
                yield WrongAnswer((message,), way.applied(cell), way)
            except CourseError as error:
                raise CourseError(f"{chapter}: {name}, {message!r}: {error}.") from None


def _pairs(singles: list[WrongAnswer], cell: str) -> Iterator[WrongAnswer]:
    for pair in combinations(singles, 2):
        first, second = sorted(pair, key=lambda each: each.mistake.function is None)
        one, other = first.mistake, second.mistake
        clash = other.function or (one.function and other.edits)
        if first.messages == second.messages or clash or (one.afterwards and other.afterwards):
            continue
        if source := hints_file.merged(cell, first.source, second.source):
            yield WrongAnswer(first.messages + second.messages, source, one + other)


def _results(test: Test, answer: Any) -> Sketches | None:
    """Sketches of the wrong results, or None if the answer fails in another way, or passes."""
    with quietly():
        ending = attempt(test, Cases(answer, seed=0), watching.within(_LINES, answer))
        if not isinstance(ending, WrongResults) or any(t.call.changed for t in ending.trials):
            return None
        wrong = recorded.wrong_cases(ending.trials)
    return wrong if any(words != [recorded.RAISED] for words in wrong.values()) else None


def _record_mistakes(
    exercise: Exercise, by_message: dict[str, list[Mistake]], namespace: dict[str, Any]
) -> Iterator[str]:
    """Fill in the exercise's mistakes, and yield what is amiss with them."""
    name, test = exercise.name, exercises.compiled(exercise.name, exercise.test)
    exercise.messages = list(by_message)
    singles = list(wrong_answers(exercise.chapter, name, by_message))
    kept: list[tuple[WrongAnswer, Sketches]] = []
    for wrong in [*singles, *_pairs(singles, _source(exercise.chapter, name))]:
        try:
            results = _results(test, wrong.made(name, namespace))
        except SyntaxError:
            if wrong in singles:
                yield f"{name}, {wrong.messages[0]!r}: the edit leaves no valid Python."
                return
            continue
        if not results or not results.keys() <= set(exercise.cases):
            continue
        twins = [other for other, theirs in kept if recorded.same(results, theirs)]
        if twins and wrong in singles and twins[0].messages != wrong.messages:
            yield f"{name}: no case tells {twins[0].messages[0]!r} from {wrong.messages[0]!r}."
        if not any(twin in singles or twin.messages == wrong.messages for twin in twins):
            kept.append((wrong, results))
    exercise.mistakes = [
        recorded.written([exercise.messages.index(m) for m in w.messages], results, exercise.cases)
        for w, results in kept
    ]
    for wrong in singles:
        verdict = judge(test, wrong.made(name, namespace), exercise=exercise)
        if verdict.passed:
            yield f"{name}, {wrong.messages[0]!r}: this mistake passes the visible cases."
        elif wrong.messages[0] in exercise.test and str(verdict.cause).startswith(wrong.messages):
            continue  # After a requirement of the test, the check may point at the place too.
        elif verdict.cause != wrong.messages[0]:
            yield f"{name}, {wrong.messages[0]!r}: this mistake is told {verdict.cause!r}."
