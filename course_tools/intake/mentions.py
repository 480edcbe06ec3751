"""Find students in a longer text, such as `20240017 Ana Ruiz hw1`."""

import re
from collections.abc import Iterator

from course_tools.spelling import letters
from course_tools.students.index import Index
from course_tools.students.roster import Student

_WORD = re.compile(r"[A-Za-z0-9\u00c0-\u024f]+|[^\W_A-Za-z0-9\u00c0-\u024f]+")
_LONGEST_RUN = 8  # of words in an address or a name
# What people write beside their name. Any other word may be part of somebody else's name.
_ABOUT_WORK = re.compile(
    r"\b(hw|homeworks?|labs?|assignments?|ch|chapter|week|exercises?|final|draft|copy|v|version"
    r"|notebook|submissions?|solutions?|answers?|work|untitled|new|fixed|late|my|of|and)\d*\b|\d+"
    r"|第.{1,3}?[章次周]|(作业|实验|练习)[一二三四五六七八九十]*|报告|最终版?|副本|神经网络|的"
)


class Directory(Index):
    def mentioned(self, text: str) -> list[Student]:
        """Those whose long id is in the text, or whose name or short id is all that it says."""
        by_id, by_name = [], []
        for run, rest in _runs(text):
            is_long = "@" in run or re.search(r"\d{4}", run) and not re.fullmatch(r"20\d\d", run)
            if is_long:
                by_id += self.with_id(run) or self.find(run, "lms")
            elif not run.isdigit() and (found := self.with_id(run) or self.named(run)):
                by_name += found if is_about_work(rest) else []
        by_name += self.named(_ABOUT_WORK.sub("", _spaced(text)))
        return list(dict.fromkeys(by_id or by_name))

    def each_in(self, text: str) -> set[Student]:
        runs = (run for run, _ in _runs(text) if not run.isdigit())
        return {student for run in runs for student in self.with_id(run) or self.named(run)}

    def named_in(self, text: str) -> list[Student]:
        return [student for run, _ in _runs(text) for student in self.named(run)]


def is_about_work(text: str) -> bool:
    return not letters(_ABOUT_WORK.sub("", _spaced(text)))


def _spaced(text: str) -> str:
    return " ".join(_WORD.findall(text.casefold()))


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of whole words, with the text around it."""
    words = list(_WORD.finditer(text[:255]))
    for n, first in enumerate(words):
        for last in words[n : n + _LONGEST_RUN]:
            yield text[first.start() : last.end()], f"{text[: first.start()]} {text[last.end() :]}"
