"""Which column of a class list holds what."""

import re
from collections import defaultdict

from course_tools.errors import CourseError
from course_tools.platforms.canvas import CanvasGradebook
from course_tools.platforms.moodle import Worksheet
from course_tools.spelling import letters
from course_tools.spreadsheet import Rows

# Without case, spaces or punctuation. Where a list has several of one kind, the first counts most.
_HEADINGS = {
    "id": "studentid studentnumber studentno studentidnumber 学号 學號 学生学号 学号工号 学工号 "
    "idnumber sisuserid sis用户id sisid orgdefinedid matriculationnumber 学生编号 "
    "matrikelnummer idnummer id userid",
    "login": "username sisloginid sis登录id loginid login netid 用户名 账号 帐号 登录名",
    "lms": "lmsuserid canvasuserid canvasid",
    "email": "email emailaddress mail studentemail 邮箱 电子邮箱 电子邮件 电子邮件地址 邮箱地址 "
    "email地址 邮件 emailadresse",
    "first": "firstname givenname givennames forename first 名 vorname",
    "last": "lastname surname familyname last 姓 姓氏 nachname",
    "name": "name fullname studentname student 姓名 学生姓名 学生 全名 名字 vollstandigername",
    "groups": "groups group groupname team teamname 小组 小组名称 分组 组 组别 组名",
    "participant": "identifier 标识符",
    "section": "labsection tutorial section sections 教学班 班级 班别 行政班",
    "ta": "ta teachingassistant tutor 助教",
}
_ROLES = {word: role for role, words in _HEADINGS.items() for word in words.split()}
_RANKS = {word: rank for rank, word in enumerate(_ROLES)}

Columns = dict[str, list[int]]


def known_headings(row: list[str]) -> int:
    return sum(1 for cell in row if _word(cell))


def columns_of(header: list[str], rows: Rows) -> Columns:
    words = [_word(cell) for cell in header]
    if "identifier" not in words and rows and Worksheet.fits(header, rows):
        words[0] = "identifier"  # In German it is headed `ID`.
    columns: Columns = defaultdict(list)
    for word in sorted(filter(None, words), key=_RANKS.__getitem__):
        if words.count(word) > 1 and _ROLES[word] not in ("section", "ta"):
            raise CourseError(f"two columns are headed {header[words.index(word)]!r}")
        columns[_ROLES[word]].append(words.index(word))
    if CanvasGradebook.fits(header, rows):
        columns["id"].remove(words.index("id"))
        columns["lms"].append(words.index("id"))
        columns["name"] = columns["name"] or ([] if columns["last"] or words[0] else [0])
    if "名字" in words and columns["last"]:  # Beside a family name, it is the given name.
        columns["first"].append(words.index("名字"))
    return columns


def _word(heading: str) -> str:
    """A heading may be in both languages, or carry a remark: `学号 (Student ID)`."""
    chinese, english = re.sub(r"[ -~]", "", heading), re.sub(r"[^ -~]", "", heading)
    unremarked = re.sub(r"[(（]\D*[)）]", "", heading)
    forms = [heading, unremarked, *([chinese] if letters(english) in _ROLES else [])]
    return next((word for word in map(letters, forms) if word in _ROLES), "")
