"""Find the headings of the sheet that the instructor downloaded, and which platform's it is."""

from dataclasses import replace
from pathlib import Path

from course_tools.errors import CourseError
from course_tools.platforms import recognised
from course_tools.platforms.sheet import Sheet, as_number
from course_tools.spreadsheet import Rows, read_table
from course_tools.students.headings import known_headings
from course_tools.students.index import Index

_ROWS_OF_TITLES = 30


def open_sheet(path: Path, encoding: str | None, roster: Index) -> Sheet:
    table = read_table(path, lambda cells: sum(map(bool, cells)) > 1, encoding)
    rows = {table.line: table.header} | table.rows if table else {}
    line = _header_line(rows, roster)
    below = {n: row + [""] * (len(rows[line]) - len(row)) for n, row in rows.items() if n > line}
    if not table or not below:
        raise CourseError(f"{path} holds no table with headings and students.")
    sheet = recognised(Sheet(path, table, encoding, line, rows[line], below))
    return _with_second_headings(sheet, roster) if type(sheet) is Sheet else sheet


def _header_line(rows: Rows, roster: Index) -> int:
    """Above the first student: the row with the most headings that we know, or else the fullest."""
    above: dict[int, tuple[int, int]] = {}
    for line, row in list(rows.items())[:_ROWS_OF_TITLES]:
        if above and _is_student(row, roster):
            break
        above[line] = max(known_headings(row), 1), sum(map(bool, row))
    return max(above, key=lambda line: above[line], default=0)


def _is_student(row: list[str], roster: Index) -> bool:
    return any(roster.find(cell, "id", "other id", "number", "email", "name") for cell in row)


def _with_second_headings(sheet: Sheet, roster: Index) -> Sheet:
    """A second row of headings, below merged cells, names the columns more exactly."""
    (_, second), *rest = sheet.rows.items()
    if all(sheet.header) or second[0] or _is_student(second, roster) or any(map(as_number, second)):
        return sheet
    header = [lower or upper for upper, lower in zip(sheet.header + [""] * len(second), second)]
    rows = {line: row + [""] * (len(header) - len(row)) for line, row in rest}
    return replace(sheet, header=header, rows=rows)
