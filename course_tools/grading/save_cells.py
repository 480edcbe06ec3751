"""Record a source's questions in the gradebook, even after submissions have been graded."""

import json
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.preprocessors import NbGraderPreprocessor

from course_tools.classroom.gradebook import shared_gradebook
from course_tools.classroom.history import Histories
from course_tools.errors import CourseError
from course_tools.grading.judgements import follow_the_points
from course_tools.marks.entries import Entries
from course_tools.submission.cells import grade_id

_KINDS = {
    api.GradeCell: utils.is_grade,
    api.SolutionCell: utils.is_solution,
    api.TaskCell: utils.is_task,
}


class SaveCells(NbGraderPreprocessor):
    """nbgrader's step of this name commits each cell, and refuses a change once work is in."""

    def preprocess(
        self, nb: NotebookNode, resources: dict[str, Any]
    ) -> tuple[NotebookNode, dict[str, Any]]:
        names = resources["nbgrader"]
        with shared_gradebook(names["db_url"]) as gradebook:
            saved = gradebook.update_or_create_notebook(
                names["notebook"],
                names["assignment"],
                kernelspec=json.dumps(nb.metadata.get("kernelspec", {})),
            )
            with gradebook.db.no_autoflush:
                _follow_points(gradebook, saved, nb.cells)
                _save_questions(gradebook, saved, nb.cells)
                _save_texts(gradebook, saved, nb.cells)
            gradebook.db.commit()
        return nb, resources


def _save_questions(
    gradebook: api.Gradebook, saved: api.Notebook, cells: list[NotebookNode]
) -> None:
    rows = [*saved.grade_cells, *saved.solution_cells, *saved.task_cells]
    for kind, is_kind in _KINDS.items():
        wanted = {grade_id(cell): cell for cell in cells if is_kind(cell)}
        present = {row.name: row for row in rows if isinstance(row, kind)}
        for name in present.keys() - wanted.keys():
            _remove(gradebook, present[name])
        for name, cell in wanted.items():
            row = present.get(name) or _add(gradebook, saved, kind, name)
            if kind is not api.SolutionCell:
                row.max_score, row.cell_type = float(cell.metadata.nbgrader.points), cell.cell_type


def _follow_points(
    gradebook: api.Gradebook, saved: api.Notebook, cells: list[NotebookNode]
) -> None:
    marks = {grade_id(cell): cell.metadata.get("nbgrader", {}) for cell in cells}
    histories = Histories(gradebook, saved.assignment.name)
    for row in [*saved.grade_cells, *saved.task_cells]:
        points = float(marks.get(row.name, {}).get("points", row.max_score))
        for submission in saved.submissions if points != row.max_score else ():
            history = histories.get(student := submission.assignment.student_id)
            follow_the_points(history, Entries(submission), row.name, row.max_score, points)
            histories.set(student, history)


def _save_texts(gradebook: api.Gradebook, saved: api.Notebook, cells: list[NotebookNode]) -> None:
    tests = [utils.is_locked, *_KINDS.values()]
    wanted = {grade_id(cell): cell for cell in cells if any(test(cell) for test in tests)}
    present = {row.name: row for row in saved.source_cells}
    for name in present.keys() - wanted.keys():
        gradebook.db.delete(present[name])
    for name, cell in wanted.items():
        row = present.get(name) or api.SourceCell(name=name, notebook_id=saved.id)
        row.cell_type, row.locked, row.source = cell.cell_type, utils.is_locked(cell), cell.source
        row.checksum = cell.metadata.nbgrader.get("checksum")
        gradebook.db.add(row)


def _add(gradebook: api.Gradebook, saved: api.Notebook, kind: type, name: str | None) -> Any:
    row = kind(id=api.new_uuid(), name=name, notebook_id=saved.id)
    gradebook.db.add(row)
    for submission in saved.submissions:
        if kind is not api.SolutionCell:
            gradebook.db.add(api.Grade(cell_id=row.id, notebook_id=submission.id))
        if kind is not api.GradeCell:
            gradebook.db.add(api.Comment(cell_id=row.id, notebook_id=submission.id))
    return row


def _remove(gradebook: api.Gradebook, row: api.BaseCell) -> None:
    grades = gradebook.db.query(api.Grade).filter_by(cell_id=row.id).all()
    comments = gradebook.db.query(api.Comment).filter_by(cell_id=row.id).all()
    marked = [g for g in grades if g.manual_score is not None or g.extra_credit]
    if marked := marked + [comment for comment in comments if comment.manual_comment]:
        students = ", ".join(sorted({entry.student.id for entry in marked}))
        raise CourseError(
            f"The cell {row.name} is gone, but it has your scores or comments for {students}. "
            "Put it back, or first clear them in the formgrader."
        )
    for entry in [*grades, *comments, row]:
        gradebook.db.delete(entry)
