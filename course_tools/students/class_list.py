"""Read the students of a class list. One doubtful row refuses the whole list."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.platforms import canvas
from course_tools.spelling import (
    as_id,
    first_and_last,
    is_wide,
    letters,
    plain_id,
    plain_text,
    without_tags,
)
from course_tools.spreadsheet import Table, read_table
from course_tools.students.headings import Columns, columns_of, known_headings
from course_tools.students.roster import Student, check_id

MAX_PROBLEMS = 10
_REMARK = re.compile(
    r"#\s|```|(total|count|exported|generated|note)\b|合计|总计|共\s*\d|备注|导出", re.I
)


@dataclass
class ClassList:
    students: dict[int, Student] = field(default_factory=dict)  # by row
    has_groups: bool = False
    passed_over: list[str] = field(default_factory=list)


def headed_table(path: Path, encoding: str | None) -> Table | None:
    """A line above the table, such as `Name: Class 2`, may hold one word that is a heading."""
    table = read_table(path, lambda row: known_headings(row) > 1, encoding)
    return table or read_table(path, lambda row: known_headings(row) > 0, encoding)


def read_class_list(path: Path, encoding: str | None = None) -> ClassList:
    table = headed_table(path, encoding)
    try:
        if not table:
            raise CourseError(
                "no row names the columns. Add one, such as id,first_name,last_name,email "
                "or 学号,姓名"
            )
        return _class_list(table)
    except CourseError as error:
        raise CourseError(f"Nothing was changed. In {path}, {error}.") from error


def _class_list(table: Table) -> ClassList:
    columns = columns_of(table.header, table.rows)
    if not any(columns[role] for role in ("id", "login", "lms", "email", "participant")):
        raise CourseError(
            f"no column holds an id or an e-mail address: {', '.join(filter(None, table.header))}. "
            "Head one `id` or `学号`"
        )
    result = ClassList(has_groups=bool(columns["groups"]))
    problems: list[str] = []
    rows_with: dict[tuple[str, str], int] = {}
    for line, cells in table.rows.items():
        if _is_no_student(cells, table, columns, is_first=not result.students):
            result.passed_over.append(f"row {line} ({next(filter(None, cells))})")
            continue
        try:
            student = _student(cells, table.header, columns)
            keys = [
                ("id", student.id),
                ("Canvas id", student.lms_user_id),
                ("e-mail", student.email),
            ]
            for kind, value in ((kind, value) for kind, value in keys if value):
                first = rows_with.setdefault((kind, value.casefold()), line)
                if first != line and result.students.get(first) == student:
                    result.passed_over.append(f"row {line} (repeats row {first}, {student.id})")
                    break
                if first != line:
                    raise CourseError(f"the {kind} {value} is also in row {first}")
            else:
                result.students[line] = student
        except CourseError as error:
            problems.append(f"row {line}: {str(error).rstrip('.')}")
    if problems:
        more = [f"and {len(problems) - MAX_PROBLEMS} more"] if len(problems) > MAX_PROBLEMS else []
        raise CourseError(";\n".join(problems[:MAX_PROBLEMS] + more))
    if not result.students:
        raise CourseError("there is no student below the headings")
    return result


def _is_no_student(cells: list[str], table: Table, columns: Columns, is_first: bool) -> bool:
    filled = list(filter(None, cells))
    if canvas.CanvasGradebook.fits(table.header, table.rows):
        # Rows such as "Points Possible" come first.
        name = "".join(cells[n] for role in ("name", "last", "first") for n in columns[role])
        is_preview = canvas.is_test_student(name) and not any(cells[n] for n in columns["id"])
        if is_first and not cells[columns["lms"][0]] or is_preview:
            return True
    is_remark = bool(_REMARK.match(filled[0])) and (len(filled) < 3 or filled[0][0] == "#")
    return cells == table.header or is_remark


def _student(cells: list[str], header: list[str], columns: Columns) -> Student:
    def values(role: str) -> list[str]:
        return [text for n in columns[role] if (text := plain_text(cells[n]))]

    def value(role: str) -> str:
        return next(iter(values(role)), "")

    if any(cells[len(header) :]):
        raise CourseError("it has more cells than the headings. Put a name with a comma in quotes")
    email = value("email").removeprefix("mailto:")
    if email and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
        raise CourseError(f"{email!r} is not an e-mail address")
    first, last = without_tags(value("first")), without_tags(value("last"))
    if not (first and last) and value("name"):
        first, last = (
            (without_tags(value("name")), last) if last else first_and_last(_name(value("name")))
        )
    ids = [_id(text) for text in values("id") + values("login")]
    user = _id(value("lms"))
    # Moodle's worksheet numbers a participant for one assignment, as its download does.
    numbers = [f"moodle:{n}" for n in re.findall(r"\d+$", value("participant"))]
    by_name = as_id(f"{first or ''} {last or ''}") if numbers else ""
    id = next(filter(None, [*ids, user, email, by_name]), "")
    if not id:
        raise CourseError(f"{' '.join(filter(None, cells))[:60]!r} has no id or e-mail address")
    check_id(id)
    others = tuple(other for other in dict.fromkeys(ids + numbers) if other != id)
    groups = values("groups")
    if groups and letters(header[columns["groups"][0]]) in ("groups", "小组"):
        groups = [group.strip() for group in groups[0].split(",")]  # as Moodle lists several
    details = first, last, email or None, user or None, others, tuple(groups)
    return Student(id, *details, section=value("section"), ta=value("ta"))


def _name(text: str) -> str:
    """Chinese lists pad a name of two characters to the width of three."""
    return text.replace(" ", "") if is_wide(text) else text


def _id(cell: str) -> str:
    text = plain_id(cell)
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+|\d[.,]\d+E\d+", text, re.IGNORECASE):
        raise CourseError(
            f"a spreadsheet has rounded the id {text}. Export it again, with ids as text"
        )
    if " " in text and re.search(r"\d{5}", text):
        raise CourseError(f"{text!r} is more than an id")
    return text
