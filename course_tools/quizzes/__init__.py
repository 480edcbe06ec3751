"""Quizzes and exams. These names are what a file of questions is written with."""

from course_tools.quizzes.course_code import by_reference
from course_tools.quizzes.drawing import require
from course_tools.quizzes.questions import bug, choose, reason, translated, work

__all__ = ["bug", "by_reference", "choose", "reason", "require", "translated", "work"]
