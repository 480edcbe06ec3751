"""What the formgrader holds for one submission."""

from nbgrader import api

from course_tools.classroom.history import Judgement


class Entries:
    """Its rows of marks and of comments, by the id of their cell."""

    def __init__(self, saved: api.SubmittedNotebook) -> None:
        cells = saved.notebook
        names = {
            c.id: c.name for c in [*cells.grade_cells, *cells.solution_cells, *cells.task_cells]
        }
        self.grades = {names[grade.cell_id]: grade for grade in saved.grades}
        self.comments = {names[comment.cell_id]: comment for comment in saved.comments}

    def judgement(self, name: str) -> Judgement:
        grade, comment = self.grades.get(name), self.comments.get(name)
        return Judgement(
            score=grade and grade.manual_score,
            extra_credit=grade and grade.extra_credit,
            comment=comment and comment.manual_comment or None,
        )

    def enter(self, name: str, judgement: Judgement) -> None:
        if grade := self.grades.get(name):
            grade.manual_score, grade.extra_credit = judgement.score, judgement.extra_credit
        if comment := self.comments.get(name):
            comment.manual_comment = judgement.comment
