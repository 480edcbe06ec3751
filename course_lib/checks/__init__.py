"""Checks: run a student's answer on an exercise's cases and explain a failure."""

from course_lib.checks.guidance import hint, progress
from course_lib.checks.notebook import check
from course_lib.checks.running import judge
from course_lib.checks.verdict import CheckFailed, Verdict

__all__ = ["CheckFailed", "Verdict", "check", "hint", "judge", "progress"]
