"""Checks: run a student's answer on an exercise's cases and explain a failure."""

from course_lib.checks.explaining import judge
from course_lib.checks.guidance import hint, progress
from course_lib.checks.judging.verdict import CheckFailed, Verdict
from course_lib.checks.notebook import check

__all__ = ["CheckFailed", "Verdict", "check", "hint", "judge", "progress"]
