"""Grade whatever has changed in a class."""

import compileall
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

from nbgrader import api

from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom, check_locale
from course_tools.classroom.history import now
from course_tools.classroom.ledger import Ledger
from course_tools.execution import sandbox
from course_tools.execution.starting import template_for
from course_tools.execution.workers import run_all, share_out
from course_tools.grading.autograde import Job, autograde, explain_ungraded
from course_tools.grading.consent import require_sandbox_or_consent
from course_tools.grading.read_outcomes import outcomes_of
from course_tools.grading.steps import ContainedExecute
from course_tools.marks.from_sheets import sheet_outcomes
from course_tools.marks.holds import held_lines
from course_tools.marks.outcomes import Outcome
from course_tools.policy import Policy, read_policy
from course_tools.progress import with_progress
from course_tools.releasing.release import refresh_release
from course_tools.students.roster import Student, add_students


@dataclass(frozen=True)
class Summary:
    outcomes: list[Outcome]
    ran: int
    unchanged: int
    problems: list[str]

    def read_again(self, room: Classroom) -> "Summary":
        """Once something has been learnt that needs no notebook to be run."""
        chapters = dict.fromkeys(o.assignment for o in self.outcomes if not o.is_from_a_sheet)
        return replace(self, outcomes=_outcomes(room, chapters, read_policy(room)))

    def lines(self, class_dir: Path) -> list[str]:
        """For the instructor's terminal."""
        if not self.outcomes:
            return ["Nothing to grade. Use --from, or fill submitted/<student>/<chapter>/."]
        counts = Counter(outcome.standing for outcome in self.outcomes)
        remarks = [
            f"{o.student_id}, {o.assignment}: {remark}"
            for o in sorted(self.outcomes, key=lambda o: (o.assignment, o.student_id))
            for remark in ([f"Flagged. {o.note}"] if o.status == "flagged" else o.remarks)
        ]
        return [
            *remarks,
            *held_lines(self.outcomes),
            f"Ran {self.ran} submission(s); {self.unchanged} had not changed.",
            ", ".join(f"{count} {status}" for status, count in counts.most_common()) + ".",
            f"See grades.csv, report.html and feedback/ in {class_dir}",
            f"The gradebook's latest copies are in {paths.BACKUPS}/ there.",
        ]


def grade_class(room: Classroom, chapters: Sequence[str] = ()) -> Summary:
    """Grade the named chapters, or all. The outcomes always cover the whole class."""
    policy = read_policy(room)
    begun = _chapters_under_way(room, chapters, policy)
    for chapter in chapters or begun:
        refresh_release(room, chapter)
    strangers = _enrol(room, begun)
    surveys = share_out(partial(_survey, room, strangers), chapters or begun)
    if jobs := [job for waiting, _ in surveys for job in waiting]:
        require_sandbox_or_consent(room.root)
        # The sandbox is read-only, so every kernel would otherwise compile these anew.
        for package in (sandbox.COURSE_LIB, sandbox.KERNEL):
            compileall.compile_dir(package, quiet=2)
        template_for([room.root])

    failures = Ledger(room.root, "failures")
    runs = run_all(autograde, jobs, if_fatal="It ended the process that was grading it.")
    for job, failure in with_progress(runs, "Grading", len(jobs)):
        failures.set(job.chapter, job.student, to=failure or None)

    outcomes = _outcomes(room, begun, policy)
    explain_ungraded(room, outcomes)
    problems = [f"{student} is not on the roster, and was not graded." for student in strangers]
    if "[" in str(room.root):
        problems.append(f"The formgrader lists nothing while there is a [ in {room.root}.")
    problems += [f"Warning: {warning}" for warning in policy.warnings]
    return Summary(outcomes, len(jobs), sum(finished for _, finished in surveys), problems)


def as_last_graded(room: Classroom) -> Summary:
    """The whole class's outcomes, with no submission run."""
    policy = read_policy(room)
    return Summary(_outcomes(room, _chapters_under_way(room, (), policy), policy), 0, 0, [])


def _outcomes(room: Classroom, chapters: Container[str], policy: Policy) -> list[Outcome]:
    with room.gradebook() as gradebook:
        known = [each.name for each in gradebook.assignments if each.name in chapters]
    by_chapter = share_out(partial(outcomes_of, room, policy=policy), known)
    return [*chain(*by_chapter), *sheet_outcomes(room, policy)]


def _chapters_under_way(room: Classroom, named: Sequence[str], policy: Policy) -> list[str]:
    """Nobody is missing from a chapter that is not named, not due and handed in by no one."""
    with room.gradebook() as gradebook:
        due = {a.name for a in gradebook.assignments if a.duedate and a.duedate < now()}
    due |= {name for name, rules in policy.chapters.items() if rules.due and rules.due < now()}
    arrived = {chapter for _, chapter in paths.slots(room.root, paths.INTAKE)}
    wanted = {*named, *due, *arrived}
    return [c for c in room.chapters() if c in wanted or room.students_who_submitted(c)]


def _enrol(room: Classroom, chapters: Sequence[str]) -> list[str]:
    """Add newcomers to the roster or, if the instructor has closed it, return them."""
    students = {student for c in chapters for student in room.students_who_submitted(c)}
    with room.gradebook() as gradebook:
        roster = {student.id for student in gradebook.students}
        for student in sorted(students | roster):
            check_locale(student)
    newcomers = sorted(students - roster)
    if not room.config.Autograde.get("create_student", True):
        return newcomers
    add_students(room.root, [Student(student, listed=False) for student in newcomers])
    return []


def jobs_of(room: Classroom, chapter: str) -> Iterator[Job]:
    """A job's fingerprint covers all that could change its scores."""
    limits, source = ContainedExecute(config=room.config).limits, paths.source(room.root, chapter)
    rules = [_digest_of_the_grader(), limits, contents.digest(source.parent)]
    for student in room.students_who_submitted(chapter):
        folder = paths.submitted(room.root, student, chapter).parent
        yield Job(room.root, student, chapter, contents.digest(folder, extra=rules))


@cache
def _digest_of_the_grader() -> str:
    code = [Path(__file__).parents[1] / job for job in ("submission", "execution", "grading")]
    return contents.digest(sandbox.COURSE_LIB, *code)


def _survey(room: Classroom, strangers: Container[str], chapter: str) -> tuple[list[Job], int]:
    """The jobs that are still to run, and how many are finished."""
    with room.gradebook() as gradebook:
        query = gradebook.db.query(api.SubmittedAssignment.student_id).join(api.Assignment)
        saved = {row.student_id for row in query.filter(api.Assignment.name == chapter)}
    jobs = [job for job in jobs_of(room, chapter) if job.student not in strangers]
    failures = Ledger(room.root, "failures")
    for student in failures.under(chapter):
        failures.set(chapter, student, to=None)
    waiting = [job for job in jobs if job.student not in saved or not _is_finished(job)]
    return waiting, len(jobs) - len(waiting)


def _is_finished(job: Job) -> bool:
    """The autograded notebook is written after the scores, so it proves that a job finished."""
    path = paths.autograded(job.root, job.student, job.chapter)
    text = path.read_bytes() if path.is_file() else b""
    # Only a whole file ends with a brace at the margin. Parsing each would take much longer.
    return text.rstrip().endswith(b"\n}") and text.rfind(job.fingerprint.encode()) >= 0
