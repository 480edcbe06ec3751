"""Copy the policy's dates into the gradebook, so that nbgrader's own tools show the same.

What they replace is kept in `.replaced-dates.json`, and comes back when a line is taken out.
"""

import json
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.policy.rules import Policy

_Date = datetime | timedelta | None
_Stored = str | float | None


def copy_dates(room: Classroom, policy: Policy) -> None:
    path = room.root / paths.COPIED_DATES
    try:
        before = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise CourseError(f"{path} is damaged. Delete it, and check the due dates.") from None
    if not (before or policy.chapters or policy.students):
        return
    after = {}

    def settle(row: Any, column: str, wanted: _Date) -> None:
        key, current = f"{row.id}.{column}", _stored(getattr(row, column))
        replaced, written = before.get(key, (None, None))
        own = replaced if current == written else current
        if wanted is not None:
            after[key] = [own, _stored(wanted)]
            setattr(row, column, wanted)
        elif own != current:
            setattr(row, column, _restored(own))

    with room.gradebook() as gradebook:
        assignments = {assignment.id: assignment for assignment in gradebook.assignments}
        for assignment in assignments.values():
            settle(assignment, "duedate", policy.of_chapter(assignment.name).due)
        for submission in gradebook.db.query(api.SubmittedAssignment):
            assignment = assignments[submission.assignment_id]
            rules = policy.of_student(submission.student_id, assignment.name)
            extension = rules.due - assignment.duedate if rules.due and assignment.duedate else None
            settle(submission, "extension", extension)
            settle(submission, "timestamp", rules.handed_in)
        gradebook.db.commit()
    if after != before:
        write_whole(path, json.dumps(after))


def _stored(date: _Date) -> _Stored:
    if isinstance(date, datetime):
        return date.isoformat()
    return None if date is None else date.total_seconds()


def _restored(stored: _Stored) -> _Date:
    if isinstance(stored, str):
        return datetime.fromisoformat(stored)
    return None if stored is None else timedelta(seconds=stored)
