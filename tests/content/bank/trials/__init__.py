"""The answers of the blind trials, as whole cells. They are model-written and model-labelled.

Each begins `### exercise | right or wrong | its slips`. The writer of `usual.txt` was asked for
beginners' slips, and that of `unusual.txt` to avoid the three most obvious in each exercise.
"""

import re
from pathlib import Path
from typing import NamedTuple

from course_lib.cells.readings import Cell, Cells
from course_lib.checks.judging import exercises
from course_tools.authoring.chapters import written_notebook
from course_tools.submission.cells import role

TRIALS = "usual", "unusual"


class Answer(NamedTuple):
    exercise: str
    is_right: bool
    slips: str
    source: str

    @property
    def chapter(self):
        return exercises.named(self.exercise).chapter

    def among_right_answers(self):
        code = [c for c in written_notebook(self.chapter).cells if role(c) in ("given", "answer")]
        return Cells([Cell(c.id, self.source if c.id == self.exercise else c.source) for c in code])


def answers(trial):
    text = Path(__file__).with_name(f"{trial}.txt").read_text(encoding="utf-8")
    for block in re.split(r"^### ", text, flags=re.MULTILINE)[1:]:
        head, source = block.split("\n", 1)
        exercise, label, slips = (part.strip() for part in head.split("|", 2))
        yield Answer(exercise, label == "right", slips, source.rstrip())
