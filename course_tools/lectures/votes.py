"""Class votes: quiz questions that are kept apart from the bank, so that no paper has one."""

from pathlib import Path

from course_tools import layout
from course_tools.errors import CourseError
from course_tools.quizzes.questions import read
from course_tools.quizzes.variants import Variant, variants

FILE = "votes.py"


class Votes:
    """Those beside a `lecture.md`, or else the course's."""

    def __init__(self, chapter: str, folder: Path) -> None:
        path = folder / FILE if (folder / FILE).exists() else layout.chapter_file(chapter, FILE)
        questions = read(path, chapter) if path.exists() else []
        self._by_name = {each.name: each for each in questions if each.kind == "choose"}

    def drawn(self, name: str, lang: str) -> Variant:
        if name not in self._by_name:
            known = ", ".join(self._by_name) or "none"
            raise CourseError(f"there is no vote {name}. This chapter has: {known}.")
        return variants(self._by_name[name], "lecture", 1, lang)[0]
