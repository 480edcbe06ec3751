"""Which columns of a file hold the marks, and whose each row is. What is unclear is refused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from course_tools.classroom import paths
from course_tools.classroom.sheets import Row, TakenSheet
from course_tools.errors import CourseError
from course_tools.marking import scores
from course_tools.marking.typed import number_in
from course_tools.platforms.sheet import Sheet, cells_of, folded
from course_tools.quizzes import key
from course_tools.quizzes.files import marks_columns
from course_tools.results.export import columns
from course_tools.results.export.people import Matches, match_rows
from course_tools.spreadsheet import number
from course_tools.students.index import Index


@dataclass(frozen=True)
class Request:
    name: str
    file: Path
    column: str | None = None
    out_of: float | None = None
    id_column: str | None = None
    encoding: str | None = None
    shared_papers: bool = False


def check_place(request: Request, folder: Path) -> None:
    home = request.file.resolve().parent
    if home.parent == folder.parent and home != folder and (home / key.FILE).exists():
        raise CourseError(f"{request.file} is of the quiz {home.name}, not of {request.name}.")


def key_for(request: Request, folder: Path) -> key.Key:
    if not (folder / key.FILE).exists():
        known = ", ".join(paths.quizzes(folder.parents[1])) or "none"
        raise CourseError(
            f"There is no quiz {request.name!r} to mark this by. The class has: {known}. "
            "To take in a column of points, name it with --column."
        )
    return key.read_key(folder)


def of_a_quiz(
    sheet: Sheet, answers: key.Key, request: Request, taken: TakenSheet
) -> dict[str, int]:
    """The columns to read, by their headings."""
    lines = next(iter(answers.values()))
    needed = [scores.PAPER, *marks_columns([line.kind for line in lines])]
    allowed = {*needed, *(f"q{n}_points" for n in range(1, len(lines) + 1))}
    headings = list(map(folded, sheet.header))
    found = [each for each in headings if re.fullmatch(r"paper|q\d+_(answer|points)", each)]
    for column, heading in enumerate(headings):
        is_filled = any(number_in(cell) is not None for cell in cells_of(sheet.rows, column))
        if is_filled and heading not in found and re.match(r"q\W*\d", heading):
            raise CourseError(
                f"What is the column {sheet.header[column]!r}? Head part marks as in q1_points, "
                "and anything else with another word."
            )
    if not set(needed) <= set(found) <= allowed or len(set(found)) < len(found):
        raise CourseError(
            f"{sheet.path.name} has the columns {', '.join(found)}, but {request.name} needs "
            f"{', '.join(needed)}. Is it another quiz's sheet?"
        )
    taken.column, taken.out_of = "", sum(line.points for line in lines)
    if request.out_of not in (None, taken.out_of):
        raise CourseError(f"{request.name} is out of {number(taken.out_of)}. Leave --out-of out.")
    taken.shares_papers |= request.shared_papers
    return {heading: headings.index(heading) for heading in found}


def of_a_column(sheet: Sheet, request: Request, taken: TakenSheet) -> dict[str, int]:
    """What was said of it once is remembered."""
    name = request.column or (taken.column if taken.column in sheet.header else "")
    titled = [] if name and name in sheet.header else columns.headed(sheet, name or request.name)
    if not name and len(titled) != 1:
        raise CourseError(
            f"Which column of {sheet.path.name} has the marks of {request.name}? "
            f"{columns.listed(sheet)}. Say it once, with its heading or letter: --column HEADING"
        )
    column = titled[0] if len(titled) == 1 else columns.named_column(sheet, name)
    heading, stated = sheet.header[column], sheet.maximum(column)
    if stated and request.out_of not in (None, stated):
        raise CourseError(
            f"{sheet.path.name} gives {number(stated)} as the maximum of {heading!r}. "
            "Leave --out-of out, or correct the sheet."
        )
    out_of = stated or request.out_of or (taken.out_of if heading == taken.column else 0)
    if not out_of:
        raise CourseError(
            f"What is {heading!r} out of? {sheet.path.name} does not give its maximum. "
            "Say it once, as in: --out-of 100"
        )
    taken.column, taken.out_of = heading or "?", out_of
    return {taken.column: column}


def students_in(sheet: Sheet, roster: Index, request: Request) -> Matches:
    column = columns.named_column(sheet, request.id_column) if request.id_column else None
    # Excel saves a long id as 2.024E+17, which leaves only the name to go by.
    rows = {n: [re.sub(r"^\d[.,]\d+E\+\d\d$", "", c) for c in row] for n, row in sheet.rows.items()}
    matches = match_rows(replace(sheet, rows=rows), roster, {}, column)
    if not matches.students:
        raise CourseError(
            f"No row of {sheet.path.name} is surely a student of this class. Name the column of "
            "their ids with --id-column, or run `nncourse roster` first."
        )
    return matches


def rows_of(sheet: Sheet, matches: Matches, wanted: Mapping[str, int], file: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for line, student in matches.students.items():
        row = Row(file=file, cells={name: sheet.rows[line][c] for name, c in wanted.items()})
        first = rows.setdefault(student, row)
        if not any(first.cells.values()):
            rows[student] = row
        elif any(row.cells.values()) and row.cells != first.cells:
            first.is_doubled = True
    return rows


def check_key(rows: Mapping[str, Row], own: key.Key, request: Request, folder: Path) -> None:
    """A copy of a sheet does not say which quiz it is of, but its answers do."""
    filled = sum(any(row.cells.values()) for row in rows.values())
    agreeing = scores.agreement(rows.values(), own)
    for other in sorted({path.parent for path in folder.parent.glob(f"*/{key.FILE}")} - {folder}):
        try:
            theirs = scores.agreement(rows.values(), key.read_key(other))
        except CourseError:
            continue
        if theirs >= max(2 * agreeing + 3, filled / 2):
            raise CourseError(
                f"{theirs} answers of {request.file.name} agree with the key of {other.name}, and "
                f"only {agreeing} with that of {request.name}. Is it that quiz's sheet?"
            )
