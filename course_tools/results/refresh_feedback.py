"""Keep a whole class's feedback pages in step with its outcomes."""

from collections import ChainMap
from pathlib import Path

from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.ledger import Ledger
from course_tools.execution.workers import run_all, share_out
from course_tools.marks.outcomes import Outcome, assignments_of
from course_tools.progress import with_progress
from course_tools.results.feedback import write_feedback


def refresh_feedback(room: Classroom, outcomes: list[Outcome]) -> list[str]:
    """Write the pages that would differ from last time. Returns what went wrong."""
    written, renderer = Ledger(room.root, "feedback"), contents.digest(Path(__file__).parent)

    def stale_in(chapter: str) -> dict[tuple[Path, Outcome], str]:
        states = [(each, _state(each, renderer)) for each in outcomes if each.assignment == chapter]
        last_time = written.under(chapter)
        return {
            (room.root, outcome): state
            for outcome, state in states
            if last_time.get(outcome.student_id) != state + _as_on_disk(room, outcome)
            or _is_amiss(room, outcome)
        }

    stale = dict(ChainMap(*share_out(stale_in, assignments_of(outcomes))))
    problems = []
    finished = run_all(_write_page, list(stale), if_fatal="the process ended")
    for (root, outcome), error in with_progress(finished, "Feedback", len(stale)):
        key = outcome.assignment, outcome.student_id
        written.set(*key, to=None if error else stale[root, outcome] + _as_on_disk(room, outcome))
        if error:
            problems.append(f"No feedback for {outcome.student_id}, {outcome.assignment}: {error}")
    return problems


def _state(outcome: Outcome, renderer: str) -> str:
    graded_at = outcome.notebook and outcome.notebook.stat().st_mtime_ns
    return contents.digest(extra=[outcome, graded_at, renderer])


def _is_amiss(room: Classroom, outcome: Outcome) -> bool:
    """Work has no feedback, or feedback has no work."""
    key = room.root, outcome.student_id, outcome.assignment
    if outcome.status == "missing" or not paths.submitted(*key).parent.is_dir():
        return paths.feedback_page(*key).exists()
    return not (paths.feedback_page(*key).exists() and paths.feedback_notebook(*key).exists())


def _page(room: Classroom, outcome: Outcome) -> Path:
    return paths.feedback_page(room.root, outcome.student_id, outcome.assignment)


def _as_on_disk(room: Classroom, outcome: Outcome) -> str:
    """Something else may have written over the page."""
    found = ((path.name, path.stat()) for path in contents.files_in(_page(room, outcome).parent))
    return str([(name, status.st_size, status.st_mtime_ns) for name, status in found])


def _write_page(job: tuple[Path, Outcome]) -> str:
    try:
        write_feedback(*job)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""
