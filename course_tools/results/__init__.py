"""What grading hands back: feedback pages, spreadsheets and the class report."""

from collections.abc import Iterable
from pathlib import Path

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.marks.outcomes import Outcome
from course_tools.policy import read_policy
from course_tools.results.feedback import write_feedback
from course_tools.results.grades import write_grades, write_grades_by_student
from course_tools.results.report import write_reports
from course_tools.results.term import term_marks
from course_tools.results.term_feedback import write_term_pages
from course_tools.students.roster import read_students

__all__ = ["write_feedback", "write_results"]


def write_results(class_dir: Path, outcomes: Iterable[Outcome]) -> list[Path]:
    """Write the two spreadsheets and the report afresh, from the outcomes of the whole class."""
    ordered = sorted(outcomes, key=lambda outcome: (outcome.student_id, outcome.assignment))
    grades, by_student, report = (class_dir / name for name in paths.RESULTS)
    room = Classroom.open(class_dir)
    policy, students, lang = read_policy(room), read_students(class_dir), room.language()
    term = term_marks(ordered, policy, paths.chapters(class_dir))
    write_grades(grades, ordered, students)
    write_grades_by_student(by_student, ordered, students, term)
    write_reports(report, ordered, students, term, lang)
    write_term_pages(class_dir, students, term, policy, lang)
    return [grades, by_student, report]
