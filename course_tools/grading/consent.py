"""Students' code runs without a sandbox only once the instructor has agreed to that."""

from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.execution import sandbox

_TEXT = """\
You agreed to grade this class without a sandbox, on a machine that has none.
Students' code can then read and change whatever you can. Delete this file to withdraw that.
"""


class NoSandbox(CourseError):
    pass


def require_sandbox_or_consent(root: Path) -> None:
    if (reason := sandbox.why_unavailable()) and not (root / paths.NO_SANDBOX).is_file():
        raise NoSandbox(
            f"No student's code was run, because {reason}. Without a sandbox it could read the "
            f"hidden tests, the quizzes and your other files. {sandbox.remedy()} To go on without "
            f'one, run this once: nncourse grade "{root}" --no-sandbox'
        )


def give_consent(root: Path) -> None:
    write_whole(root / paths.NO_SANDBOX, _TEXT)
