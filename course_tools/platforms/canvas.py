"""Canvas: the names in its download, its gradebook, and the names that its re-upload takes."""

import re
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from course_tools.platforms.claim import Claim
from course_tools.platforms.sheet import Sheet, as_number
from course_tools.spelling import letters
from course_tools.spreadsheet import Rows

FEEDBACK_ADVICE = "In the assignment, choose Re-Upload Submissions."

_END = r"_(?:(?P<upload>[1-9]\d*)_(?P<own>.+)|(?P<instead>link|text)\.html)"
_USER = re.compile(r"_(?P<late>LATE_|late_)?(?P<user>\d+)" + _END)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{5})" + _END)
_QUIZ = re.compile(r"(?P<name>[\w-]*?)(?P<user>\d+)_question_\d+" + _END)
_SIS = {"sisuserid", "sisloginid", "sis用户id", "sis登录id"}
_ABOUT_THE_STUDENT = {"id", *_SIS, "integrationid", "rootaccount", "section", "班别"}
_TEST_STUDENT = {"studentteststudent", "studenttest", "teststudent", "测试学生", "学生测试"}
_TOTAL = re.compile(r"(current|final|override) (score|points|grade)", re.IGNORECASE)


def claims(name: str) -> list[Claim]:
    if match := _ANONYMOUS.fullmatch(name):
        return [replace(_claim("anon", match), anonymous=True)]
    if match := _QUIZ.fullmatch(name):
        return [_claim(match["name"], match)]
    matches = (_USER.fullmatch(name, n) for n, mark in enumerate(name) if mark == "_")
    found = [_claim(name[: match.start()], match) for match in matches if match]
    found = [claim for claim in found if not re.search(r"_\d+_|_(LATE|late)($|_)", claim.name)]
    # A name may end in a number, and a file's own name may begin with one.
    if len(found) == 2 and len(found[0].number) < 3 and is_surely_canvas(found[1]):
        found.reverse()
    return found


def _claim(name: str, match: re.Match[str]) -> Claim:
    found = match.groupdict("")
    return Claim(
        "canvas",
        name,
        found["user"],
        own_name=found["own"],
        late=bool(found.get("late")),
        upload=int(found["upload"] or 0),
        instead={"link": "A link", "text": "Text"}.get(found["instead"], ""),
    )


def is_surely_canvas(claim: Claim) -> bool:
    """People also make names such as `draft_2_1_final`, but seldom with such long numbers."""
    return claim.anonymous or len(claim.number) >= 3 and not 0 < claim.upload < 100


def feedback_name(downloaded: str, user: str) -> str:
    """Canvas takes the first two whole numbers of a name for the user and the file."""
    if quiz := _QUIZ.fullmatch(downloaded):
        downloaded = f"{quiz['name']}_{user}_{quiz['upload']}_{quiz['own']}"
    name, *rest = downloaded.partition(f"_{user}_")
    if user.isdigit() and all(rest):
        name = re.sub(r"(?<![^_])(\d+)(?![^_])", r"n\1", name)
    return name + "".join(rest)


def is_test_student(name: str) -> bool:
    """Canvas lists the student as whom a teacher previews the course."""
    return letters(name) in _TEST_STUDENT


class CanvasGradebook(Sheet):
    label = "Canvas's gradebook"
    platform = "canvas"
    delimiters = ",;"
    excusal = "EX"
    upload_advice = "In Grades, choose Import, and read the preview."

    @staticmethod
    def fits(header: list[str], rows: Rows) -> bool:
        """If so, the column `ID` has Canvas's own number for a user."""
        words = list(map(letters, header))
        if "id" not in words:
            return False
        names = [heading.casefold() for heading in header[: words.index("id")]]
        has_section = "section" in takewhile(_ABOUT_THE_STUDENT.__contains__, words[len(names) :])
        has_names = names in (["student"], ["lastname", "firstname"])
        return not _SIS.isdisjoint(words) or has_names and has_section

    @cached_property
    def students(self) -> Rows:
        return {line: row for line, row in self.rows.items() if self.platform_id(line)}

    def title(self, column: int) -> str:
        return re.sub(r"\s\(\d+\)$", "", super().title(column))

    def maximum(self, column: int) -> float | None:
        """From Points Possible, which is the last row above the students."""
        above = list(takewhile(lambda line: line not in self.students, self.rows))
        return as_number(self.rows[above[-1]][column]) if above else None

    def takes_marks(self, column: int) -> bool:
        heading = self.header[column]
        is_own = letters(heading) in _ABOUT_THE_STUDENT or _TOTAL.search(heading)
        return column > self._id_column and not is_own

    def is_locked(self, line: int, column: int) -> bool:
        """The assignment is not this student's."""
        return self.rows[line][column] == "N/A"

    def platform_id(self, line: int) -> str:
        return self.rows[line][self._id_column]

    @cached_property
    def _id_column(self) -> int:
        return list(map(letters, self.header)).index("id")
