"""What grading found, as plain data for the spreadsheets, the feedback and the class report."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from nbformat import NotebookNode

from course_lib.checks import Verdict
from course_tools.classroom.history import Judgement, now
from course_tools.policy.lateness import Lateness
from course_tools.spelling import full_name
from course_tools.submission.cells import our_metadata

Status = Literal["graded", "flagged", "ungradable", "missing", "excused"]


@dataclass(frozen=True)
class Hold:
    """Why a mark may not be sent, and the one step that settles it."""

    reason: str
    step: str


@dataclass(frozen=True)
class ExerciseOutcome:
    """One test cell or manually graded question."""

    name: str  # `softmax` for the test cell `softmax_test`
    grade_id: str
    score: float | None  # None: a manual question that nobody has marked yet
    max_score: float
    verdict: Verdict | None = None  # None: a manual question. It holds nothing of a hidden test
    comment: str = ""  # the instructor's, from the formgrader
    manual_score: float | None = None  # the instructor's, in place of the automatic one
    extra_credit: float = 0.0  # included in `score`
    is_blank: bool = False  # a written answer that was left as it came
    is_absent: bool = False  # The notebook that was handed in lacks this question.
    was_deleted: bool = False  # It is absent, though the student's handout had it.
    lacked: str = ""  # libraries that the grader lacks, if the test may have failed for that
    earlier: Judgement | None = None  # a mark for another version, while this one has none
    is_beside: bool = False  # A written answer's cell has new text next to it.
    answer: str = ""  # the code of an answer that failed its test


@dataclass(frozen=True)
class Outcome:
    """One student, and one chapter or sheet of marks."""

    student_id: str
    assignment: str
    status: Status
    score: float | None  # after the late penalty; None when ungradable, missing or excused
    max_score: float
    first_name: str = ""
    last_name: str = ""
    note: str = ""  # English, for the instructor
    language: str = "en"
    late_penalty: float = 0.0
    # The autograded notebook. It holds the hidden tests, so never copy its test cells to a student.
    notebook: Path | None = None
    exercises: tuple[ExerciseOutcome, ...] = ()
    due: datetime | None = None  # for this student, in UTC
    lateness: Lateness | None = None
    holds: tuple[Hold, ...] = ()  # With none, the mark is settled.
    remarks: tuple[str, ...] = ()  # worth printing, though they put nothing in doubt
    is_from_a_sheet: bool = False  # It is a quiz or a column of points, and no chapter.

    @property
    def is_awaited(self) -> bool:
        """Nothing has come, and nothing is due yet."""
        return self.status == "missing" and bool(self.due and self.due > now())

    @property
    def standing(self) -> str:
        return "not due" if self.is_awaited else self.status

    @property
    def is_marked(self) -> bool:
        """No question waits for the instructor."""
        return all(exercise.score is not None for exercise in self.exercises)

    @property
    def full_name(self) -> str:
        return full_name(self.first_name, self.last_name)


def assignments_of(outcomes: Iterable[Outcome]) -> list[str]:
    """The chapters, and then the sheets, with `week-4` before `week-10`."""
    is_from_a_sheet = {outcome.assignment: outcome.is_from_a_sheet for outcome in outcomes}
    return sorted(
        is_from_a_sheet,
        key=lambda name: (is_from_a_sheet[name], re.sub(r"\d+", lambda n: n[0].zfill(9), name)),
    )


def verdict_of(test: NotebookNode) -> Verdict:
    """What the kernel concluded, as a graded test cell keeps it."""
    return Verdict.from_json(our_metadata(test))
