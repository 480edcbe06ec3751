"""The answer bank: right and wrong answers to every exercise. It is model-labelled.

`from_task/` is written from the task text, without sight of the checks. `edges/` is written
with them: answers that try one case or sign of a test, and the equivalent mutants.
"""

import importlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Entry:
    exercise: str
    answer: object
    is_right: bool
    says: str | None = None

    def __str__(self):
        return f"{self.exercise}-{self.answer.__name__}"


_entries = defaultdict(list)
equivalents = defaultdict(dict)


def _filed(exercise, is_right, says=None):
    def file(answer):
        _entries[answer.__module__].append(Entry(exercise, answer, is_right, says))
        return answer

    return file


def right(exercise):
    return _filed(exercise, True)


def wrong(exercise, *, says):
    """`says` is part of the message that names the real cause; None if no cause is claimed."""
    return _filed(exercise, False, says)


def equivalent(exercise, *mutated_lines, because):
    """Mutants of the reference answer that are right answers too."""
    equivalents[exercise].update(dict.fromkeys(mutated_lines, because))


def entries(chapter, shelves=("from_task", "edges")):
    return [
        entry
        for shelf in shelves
        if (Path(__file__).parent / shelf / f"{chapter}.py").exists()
        for entry in _entries[importlib.import_module(f"{__name__}.{shelf}.{chapter}").__name__]
    ]
