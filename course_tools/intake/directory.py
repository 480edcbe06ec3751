"""Look students up by id, address or name, or find them in a longer text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from course_tools.students.roster import Student
from course_tools.students.spelling import in_either_order, letters

_WORD = re.compile(r"[A-Za-z0-9\u00c0-\u024f]+|[^\W_A-Za-z0-9\u00c0-\u024f]+")
_LONGEST_RUN = 8  # of words in an address or a name
# What people write beside their name. Any other word may be part of somebody else's name.
_ABOUT_WORK = re.compile(
    r"\b(hw|homeworks?|labs?|assignments?|ch|chapter|week|exercises?|final|draft|copy|v|version"
    r"|notebook|submissions?|solutions?|answers?|work|untitled|new|fixed|late|my|of|and)\d*\b|\d+"
    r"|第.{1,3}?[章次周]|(作业|实验|练习)[一二三四五六七八九十]*|报告|最终版?|副本|神经网络|的"
)


class Directory:
    def __init__(self, students: Iterable[Student]) -> None:
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            addresses = {student.email or "", *student.other_ids}
            aliases = addresses | {address.partition("@")[0] for address in addresses}
            keys = {
                ("id", student.id.casefold()),
                ("lms", student.lms_user_id or ""),
                ("last first", letters(student.last_name) + letters(student.first_name)),
                *(("alias", alias.casefold()) for alias in aliases),
                *(("name", n) for n in in_either_order(student.first_name, student.last_name)),
                *(("group", letters(group)) for group in student.groups),
            }
            for key in keys:
                if key[1]:
                    self._index[key].append(student)

    def find(self, field: str, value: str) -> list[Student]:
        return self._index.get((field, value), [])

    def with_id(self, text: str) -> list[Student]:
        """By id, or else by another id, a login or an e-mail address."""
        found = self.find("id", text.casefold())
        exact = [student for student in found if student.id == text]
        return exact or found or self.find("alias", text.casefold())

    def named(self, name: str) -> list[Student]:
        return self.find("name", letters(name))

    def mentioned(self, text: str) -> list[Student]:
        """Those whose long id is in the text, or whose name or short id is all that it says."""
        by_id, by_name = [], []
        for run, rest in _runs(text):
            is_long = "@" in run or re.search(r"\d{4}", run) and not re.fullmatch(r"20\d\d", run)
            if is_long:
                by_id += self.with_id(run) or self.find("lms", run)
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
