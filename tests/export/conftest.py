"""A class of six whose outcomes are given, so that no kernel is needed."""

from dataclasses import replace
from datetime import datetime

import pytest

from course_lib.checks import Verdict
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import Receipt, write_receipt
from course_tools.marks.outcomes import ExerciseOutcome, Hold, Outcome
from course_tools.results import write_feedback
from course_tools.results.export import Export, Request, check_sheet
from course_tools.students.roster import Student, add_students
from tests.files_only_class import GATES, LINES, make_class, notebook, save

STUDENTS = [
    Student("00017", "Ana", "Ruiz", "ana@example.edu", "4101"),
    Student("00018", "三", "张", "zhang@example.edu", "4102"),
    Student("00019", "Ben", "Okafor", "ben@example.edu", "4103"),
    Student("00020", "Wei", "Li", "wei@example.edu", "4104"),
    Student("00021", "Wei", "Li", "wei2@example.edu", "4105"),
    Student("00022", "Zoë", "Berg", "zoe@example.edu", "4106"),
]
RESULTS = ["graded", "graded", "excused", "ungradable", "missing", "graded"]
SCORES = [5, 0, None, None, None, 2]  # of 6. The last has an answer that is not marked yet.


class Exported:
    def __init__(self, root):
        self.root = make_class(root / "class")
        self.room = Classroom.open(self.root)
        add_students(self.root, STUDENTS)
        self.outcomes = [
            self._outcome(student, chapter, *result)
            for chapter in (LINES, GATES)
            for student, *result in zip(STUDENTS, RESULTS, SCORES)
        ]
        self.outcomes[6] = replace(self.outcomes[6], score=3)

    def _outcome(self, student, chapter, status, score):
        names = student.first_name, student.last_name
        outcome = Outcome(student.id, chapter, status, score, 6, *names, due=datetime(2020, 1, 1))
        if status == "ungradable":
            outcome = replace(outcome, holds=(Hold("Ungradable.", "Repair it."),))
        if status == "graded" and chapter == LINES:
            work = notebook(body=f"return 'by {student.id} ```'", hidden="\nassert 'hidden case'")
            save(work, paths.submitted(self.room.root, student.id, chapter))
            path = save(work, paths.autograded(self.room.root, student.id, chapter))
            verdict = Verdict("predict", False, "The sign is wrong.")
            exercises = [ExerciseOutcome("predict", "predict_test", 0, 2, verdict, "See me.")]
            if student is STUDENTS[-1]:
                exercises.append(ExerciseOutcome("essay", "essay", None, 2))
                outcome = replace(outcome, holds=(Hold("Not marked yet: essay.", "Mark it."),))
            outcome = replace(outcome, notebook=path, exercises=tuple(exercises))
            write_feedback(self.root, outcome)
        return outcome

    def came_as(self, student, platform, name, number, chapter=LINES, group=""):
        receipt = Receipt(
            name, platform=platform, platform_name=name, platform_id=number, group=group
        )
        write_receipt(self.root, student, chapter, receipt)

    def export(self, content, *chapters, name="sheet.csv", **options):
        sheet = save(content.encode() if isinstance(content, str) else content, self.root / name)
        request = Request(sheet, chapters, **options)
        check_sheet(self.room, request)
        lines = Export(self.room, self.outcomes, request).write(self.outcomes)
        self.said = "\n".join(lines)
        return self.root / "export" / name


@pytest.fixture
def six(tmp_path):
    return Exported(tmp_path)
