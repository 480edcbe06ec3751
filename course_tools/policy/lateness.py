"""When work was due, how late it came, and what nbgrader's late plugin takes off for that."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

from nbgrader.api import Assignment, Grade, SubmittedAssignment, SubmittedNotebook
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets import Float
from traitlets.config import Config

from course_tools.classroom.folder import QUIET
from course_tools.classroom.history import Arrival
from course_tools.policy import Policy
from course_tools.policy.values import in_utc
from course_tools.spreadsheet import number


def points(grade: Grade) -> float | None:
    """As nbgrader's `Grade.score`, but up to date before a commit, and None when unmarked."""
    score = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if score is None else score + (grade.extra_credit or 0)


def days_begun(seconds: float) -> int:
    return math.ceil(seconds / 86400)


@dataclass(frozen=True)
class Lateness:
    """Of work that came after its due date, with all that is needed to explain its penalty."""

    due: datetime
    handed_in: datetime
    timezone: tzinfo
    grace_minutes: float = 0
    percent_per_day: float | None = None
    day: date | None = None  # if only the day of handing in is known

    @property
    def seconds_past_grace(self) -> float:
        return max((self.handed_in - self.due).total_seconds() - 60 * self.grace_minutes, 0)

    @property
    def delay(self) -> tuple[int, int, int]:
        """Days, hours and minutes."""
        minutes = math.ceil((self.handed_in - self.due).total_seconds() / 60)
        return minutes // 1440, minutes // 60 % 24, minutes % 60

    def note(self, penalty: float) -> str:
        delay = " ".join(f"{n} {unit}" for n, unit in zip(self.delay, ("d", "h", "min")) if n)
        if not self.seconds_past_grace:
            return f"Late by {delay}, within the grace."
        return f"Late by {delay}" + (f"; {number(penalty)} points deducted." if penalty else ".")


class PointsPerDay(LateSubmissionPlugin):
    points = Float()

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        return round(self.points * days_begun(total_seconds_late), 9)


class Deadline:
    """One chapter's. The policy wins where it speaks, and nbgrader's settings hold elsewhere."""

    def __init__(self, assignment: Assignment, policy: Policy, config: Config) -> None:
        self.chapter, self.policy = assignment.name, policy
        self.class_due = policy.of_chapter(self.chapter).due or assignment.duedate
        if policy.late.percent_per_day is None:
            step = AssignLatePenalties(config=config, log=QUIET)
            step.init_plugin()
            self.plugin = step.plugin_inst
        else:
            self.plugin = PointsPerDay(
                points=assignment.max_score * policy.late.percent_per_day / 100
            )
        self.plugin.log = QUIET

    @property
    def costs_points(self) -> bool:
        if type(self.plugin) is LateSubmissionPlugin:
            return self.plugin.penalty_method != "none"
        return self.policy.late.percent_per_day != 0

    def due(self, student: str, submission: SubmittedAssignment | None) -> datetime | None:
        """An extension never leaves a student less time than the class has."""
        if own := self.policy.of_student(student, self.chapter).due:
            return max(own, self.class_due or own)
        extension = (submission and submission.extension) or timedelta()
        return self.class_due and self.class_due + extension

    def handed_in(self, submission: SubmittedAssignment, arrival: Arrival) -> date | None:
        own = self.policy.of_student(submission.student_id, self.chapter).handed_in
        on_worksheet = arrival.on_worksheet and in_utc(arrival.on_worksheet, self.policy.timezone)
        return own or submission.timestamp or on_worksheet

    def lateness(self, submission: SubmittedAssignment, arrival: Arrival) -> Lateness | None:
        policy, student = self.policy, submission.student_id
        due, given = self.due(student, submission), self.handed_in(submission, arrival)
        if not due or not given or policy.of_student(student, self.chapter).excused:
            return None
        if isinstance(given, datetime):
            time, day = given, None
        else:  # Whole days are counted, so the due day itself is never late.
            due_day = due.replace(tzinfo=UTC).astimezone(policy.timezone).date()
            time, day = due + (given - due_day), given
        rules = policy.late
        late = Lateness(due, time, policy.timezone, rules.grace_minutes, rules.percent_per_day, day)
        return late if time > due else None

    def set_penalty(self, notebook: SubmittedNotebook, score: float, arrival: Arrival) -> None:
        """From today's dates and this score, with no need to run anything."""
        penalty, student = None, notebook.assignment.student_id
        if (late := self.lateness(notebook.assignment, arrival)) and late.seconds_past_grace:
            penalty = self.plugin.late_submission_penalty(student, score, late.seconds_past_grace)
        notebook.late_submission_penalty = penalty and max(min(penalty, score), 0)
