"""Read each student's outcome from the gradebook and the autograded notebook."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbgrader import api
from pydantic_core import from_json

from course_lib.checks import Verdict
from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Histories, History, is_most, read_collection
from course_tools.classroom.ledger import Ledger
from course_tools.classroom.receipts import read_receipt
from course_tools.grading.apply_policy import with_policy
from course_tools.grading.doubts import Case, Doubts, misplaced
from course_tools.grading.judgements import awaited_mark
from course_tools.grading.try_source import source_failures
from course_tools.marks.outcomes import ExerciseOutcome, Outcome
from course_tools.messages import Message
from course_tools.policy import Policy
from course_tools.policy.lateness import Deadline, points
from course_tools.students.index import Index
from course_tools.students.roster import read_students
from course_tools.submission.cells import exercise_name, grade_id, role

_LONGEST_EXAMPLE = 2000


def graded_notebook(path: Path) -> dict[str, Any] | None:
    """The autograded notebook, unless it is absent or was left unfinished.

    It is plain JSON, which is read many times faster than a `NotebookNode` is built.
    """
    try:
        notebook = from_json(path.read_bytes())
        return notebook if "notes" in notebook["metadata"]["nncourse"] else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


class _Entries:
    """A chapter's rows in the gradebook, fetched at once: each query scans a whole table."""

    def __init__(self, gradebook: api.Gradebook, assignment: api.Assignment) -> None:
        query = gradebook.db.query
        ids = [each.id for each in assignment.notebooks if each.name == assignment.name]
        self.submissions = {each.student_id: each for each in assignment.submissions}
        notebooks = query(api.SubmittedNotebook).filter(api.SubmittedNotebook.notebook_id.in_(ids))
        self.notebooks = {each.assignment.student_id: each for each in notebooks}
        self.grades: dict[str, dict[str, api.Grade]] = defaultdict(dict)
        self.comments: dict[str, dict[str, str]] = defaultdict(dict)
        in_chapter = api.BaseCell.notebook_id.in_(ids)
        # Rows with a grade's columns, which load many times faster than its objects.
        grades = query(*api.Grade.__table__.columns, api.BaseCell.name).join(api.BaseCell)
        for grade in grades.filter(in_chapter):
            self.grades[grade.notebook_id][grade.name] = grade
        comments = query(api.Comment, api.BaseCell.name).join(api.BaseCell).filter(in_chapter)
        for comment, name in comments.filter(api.Comment.manual_comment.is_not(None)):
            self.comments[comment.notebook_id][name] = comment.manual_comment


def outcomes_of(room: Classroom, chapter: str, policy: Policy) -> list[Outcome]:
    """One outcome for each student on the roster."""
    failures = Ledger(room.root, "failures").under(chapter)
    roster = {student.id: student for student in read_students(room.root)}
    submitted = set(room.students_who_submitted(chapter))
    receipts = {id: read_receipt(room.root, id, chapter) for id in sorted({*roster, *submitted})}
    listed = Index(student for student in roster.values() if student.listed)
    newcomers = {
        id: receipt
        for id, receipt in receipts.items()
        if listed.students and id not in listed.students and (id in submitted or receipt.problem)
    }
    failed_by_source = source_failures(room, chapter) if submitted else {}
    with room.gradebook() as gradebook:
        assignment, store = gradebook.find_assignment(chapter), Histories(gradebook, chapter)
        entries, histories = _Entries(gradebook, assignment), defaultdict(History, store.all())
        deadline, collection = (
            Deadline(assignment, policy, room.config),
            read_collection(gradebook, chapter),
        )
        # Work with no receipt came through the exchange, or was put into submitted/ by hand.
        times = [histories[id].arrival.graded for id in submitted if not receipts[id].file]
        if is_most(len(times), roster):
            collection.until = max([collection.until, *filter(None, times)])
        owners = misplaced(listed, receipts)
        doubts = Doubts(deadline, collection, failed_by_source, listed, newcomers, owners)
        outcomes = []
        for id, student in sorted(roster.items()):
            names = student.first_name or "", student.last_name or ""
            outcome = Outcome(id, chapter, "missing", None, assignment.max_score, *names)
            path, saved = paths.autograded(room.root, id, chapter), entries.notebooks.get(id)
            failure, history = failures.get(id), histories[id]
            if id not in submitted:
                outcome = replace(outcome, status="ungradable") if receipts[id].problem else outcome
            elif saved and not failure and (graded := graded_notebook(path)):
                outcome = _graded(replace(outcome, notebook=path), graded, entries, history, room)
                deadline.set_penalty(saved, outcome.score or 0, history.arrival)
                outcome = replace(outcome, late_penalty=saved.late_submission_penalty or 0.0)
            else:
                note = failure or Message("Not graded yet. Run `nncourse grade` on this chapter.")
                outcome = replace(outcome, status="ungradable", note=note)
            case = Case(student, outcome, entries.submissions.get(id), receipts[id], history)
            outcomes.append(with_policy(case, doubts))
        store.update(histories)
        gradebook.db.commit()
    return outcomes


def _graded(
    outcome: Outcome,
    notebook: Mapping[str, Any],
    entries: _Entries,
    history: History,
    room: Classroom,
) -> Outcome:
    """With the score before any penalty."""
    saved, run = entries.notebooks[outcome.student_id], notebook["metadata"]["nncourse"]
    grades, comments = entries.grades[saved.id], entries.comments[saved.id]
    notes = [*run["notes"], *_file_notes(room, outcome)]
    return replace(
        outcome,
        status="flagged" if run["flagged"] else "graded",
        score=sum(points(grade) or 0.0 for grade in grades.values()),
        note=" ".join(notes),
        language=run["lang"],
        exercises=tuple(_exercises(notebook["cells"], grades, comments, history)),
    )


def _exercises(
    cells: list[Any],
    grades: Mapping[str, api.Grade],
    comments: Mapping[str, str],
    history: History,
) -> Iterator[ExerciseOutcome]:
    unshown: list[str] = []  # The formgrader takes comments on answers, and scores on tests.
    answers: dict[str, str] = {}
    for cell in cells:
        if not (label := grade_id(cell)):
            continue
        kind, ours = role(cell), cell["metadata"].get("nncourse", {})
        if kind == "answer":
            answers[label] = "".join(cell["source"])[:_LONGEST_EXAMPLE]
        if comment := comments.get(label):
            unshown.append(comment)
        if grade := grades.get(label):
            is_test = kind == "test"
            verdict = Verdict.from_json(ours) if is_test else None
            has_failed = verdict is not None and not verdict.passed
            yield ExerciseOutcome(
                name=exercise_name(label) if is_test else label,
                grade_id=label,
                score=points(grade),
                max_score=float(cell["metadata"]["nbgrader"]["points"]),
                verdict=verdict,
                comment="\n".join(unshown),
                manual_score=grade.manual_score,
                extra_credit=grade.extra_credit or 0.0,
                is_blank=kind == "answer" and grade.auto_score == 0,
                is_absent=ours.get("absent", False),
                was_deleted=ours.get("deleted", False),
                lacked=ours.get("lacked", ""),
                earlier=awaited_mark(history, label, grade),
                is_beside="beside" in ours,
                answer=answers.get(exercise_name(label), "") if has_failed else "",
            )
            unshown = []


def _file_notes(room: Classroom, outcome: Outcome) -> Iterator[str]:
    expected = paths.submitted(room.root, outcome.student_id, outcome.assignment)
    found = contents.notebooks_in(expected.parent)
    if expected in found and (others := [path.name for path in found if path != expected]):
        yield f"Also handed in, and not graded: {', '.join(others)}."
