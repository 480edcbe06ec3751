"""Keep a whole class's feedback pages in step with its outcomes."""

from pathlib import Path

from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.ledger import Ledger
from course_tools.execution.workers import run_all
from course_tools.marks.outcomes import Outcome
from course_tools.progress import with_progress
from course_tools.results.feedback import write_feedback


def refresh_feedback(room: Classroom, outcomes: list[Outcome]) -> list[str]:
    """Write the pages that would differ from last time. Returns what went wrong."""
    written = Ledger(room.root, "feedback")
    renderer = contents.digest(Path(__file__).parent)
    stale = {}
    for outcome in outcomes:
        chapter, student = outcome.assignment, outcome.student_id
        graded_at = outcome.notebook and outcome.notebook.stat().st_mtime_ns
        state = contents.digest(extra=[outcome, graded_at, renderer])
        has_work = outcome.status != "missing" and (
            paths.submitted(room.root, student, chapter).parent.is_dir()
        )
        is_lost = has_work and not paths.feedback_notebook(room.root, student, chapter).exists()
        is_current = written.get(chapter, student) == state + _as_on_disk(room, outcome)
        if _page(room, outcome).exists() != has_work or is_lost or not is_current:
            stale[room.root, outcome] = state
    problems = []
    finished = run_all(_write_page, list(stale), if_fatal="the process ended")
    for (root, outcome), error in with_progress(finished, "Feedback", len(stale)):
        key = outcome.assignment, outcome.student_id
        written.set(*key, to=None if error else stale[root, outcome] + _as_on_disk(room, outcome))
        if error:
            problems.append(f"No feedback for {outcome.student_id}, {outcome.assignment}: {error}")
    return problems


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
