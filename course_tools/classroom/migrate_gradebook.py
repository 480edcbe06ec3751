"""The migration's steps in the gradebook. They are one transaction, and are made once."""

import json
import sys
import tomllib
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from nbgrader import api

from course_tools.classroom import paths
from course_tools.classroom.history import Collection, Histories, History, note_collection, now
from course_tools.classroom.memory import Memory
from course_tools.submission import versions
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import UnreadableNotebook, read_notebook

COPIED_DATES = ".replaced-dates.json"


def migrate_gradebook(root: Path, gradebook: api.Gradebook) -> None:
    done = Memory(gradebook, "migration")
    if not done.get("to format 3"):
        _take_out_the_policys_dates(root, gradebook)
        for assignment in gradebook.assignments:
            _begin_histories(root, gradebook, assignment)
        done.set("to format 3", True)
        gradebook.db.commit()


def _begin_histories(root: Path, gradebook: api.Gradebook, assignment: api.Assignment) -> None:
    """Each judgement is taken to be about the notebook that the formgrader shows."""
    histories = Histories(gradebook, assignment.name)
    for submission in assignment.submissions:
        with suppress(UnreadableNotebook):
            path = paths.autograded(root, submission.student_id, assignment.name)
            graded = migrated(read_notebook(path))
            work, penalties = versions.work_version(graded), submission.late_submission_penalty
            history = History(
                work=work,
                tests=versions.tests_version(graded),
                versions={name: version for name, _, version in versions.judged_cells(graded)},
                scores={work: submission.score - (penalties or 0)},
            )
            history.timed = history.delivery
            histories.set(submission.student_id, history)
    if assignment.submissions:
        note_collection(gradebook, assignment.name, Collection(until=now()))


def _take_out_the_policys_dates(root: Path, gradebook: api.Gradebook) -> None:
    """Format 2 copied them into the gradebook, and kept what they replaced in a dot file."""
    try:
        copied = json.loads((root / COPIED_DATES).read_bytes())
    except (OSError, ValueError):
        _clear_dates_that_the_policy_gives(root, gradebook)
        return
    submissions = gradebook.db.query(api.SubmittedAssignment)
    rows = {row.id: row for row in [*gradebook.assignments, *submissions]}
    for key, (replaced, written) in copied.items():
        id, column = key.split(".")
        if id in rows and getattr(rows[id], column) == _date(written):
            setattr(rows[id], column, _date(replaced))


def _clear_dates_that_the_policy_gives(root: Path, gradebook: api.Gradebook) -> None:
    """The class was copied without that file. Timestamps are read afresh in grading."""
    with suppress(OSError, ValueError, AttributeError):
        policy = tomllib.loads((root / paths.POLICY).read_text(encoding="utf-8-sig"))
        dated = {name for name, rules in policy.get("chapters", {}).items() if "due" in rules}
        for assignment in (each for each in gradebook.assignments if each.name in dated):
            for submission in assignment.submissions if assignment.duedate else ():
                if submission.extension and "due" not in _rules(policy, submission):
                    print(
                        f"The extension for {submission.student_id} in {assignment.name} is not in "
                        f"{paths.POLICY}, so it no longer applies.",
                        file=sys.stderr,
                    )
                submission.extension = None
            assignment.duedate = None


def _rules(policy: dict[str, dict], submission: api.SubmittedAssignment) -> dict[str, object]:
    own = policy.get("students", {}).get(submission.student_id, {})
    return own.get(submission.assignment.name, {})


def _date(stored: str | float | None) -> datetime | timedelta | None:
    if isinstance(stored, str):
        return datetime.fromisoformat(stored)
    return None if stored is None else timedelta(seconds=stored)
