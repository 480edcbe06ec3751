"""From a file to the marks that the class keeps, and what is said about the change."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from course_tools.classroom import paths, sheets
from course_tools.classroom.folder import Classroom
from course_tools.classroom.gradebook import back_up
from course_tools.classroom.sheets import Row, TakenSheet
from course_tools.errors import CourseError
from course_tools.marking import scores
from course_tools.marking.feedback import write_pages
from course_tools.marking.typed import number_in
from course_tools.platforms.sheet import Sheet, cells_of, folded
from course_tools.quizzes import key, stored
from course_tools.quizzes.files import marks_columns
from course_tools.results.export import columns
from course_tools.results.export.opening import open_sheet
from course_tools.results.export.people import Matches, match_rows
from course_tools.spreadsheet import number
from course_tools.students.index import Index
from course_tools.students.roster import read_students

_NAMED = 20


@dataclass(frozen=True)
class Request:
    name: str
    file: Path
    column: str | None = None
    out_of: float | None = None
    id_column: str | None = None
    encoding: str | None = None
    shared_papers: bool = False


def take_in(room: Classroom, request: Request) -> list[str]:
    """Returns the lines for the instructor. If it raises, nothing has changed."""
    sheets.check_name(room, request.name)
    roster, folder = Index(read_students(room.root)), paths.quiz_folder(room.root, request.name)
    _check_place(request, folder)
    sheet = open_sheet(request.file, request.encoding, roster)
    before = sheets.read_all(room).get(request.name) or TakenSheet()
    taken = before.model_copy(deep=True)
    is_a_quiz = not request.column and "paper" in map(folded, sheet.header)
    answers = _key_for(request, folder) if is_a_quiz else {}
    wanted = (
        _of_a_quiz(sheet, answers, request, taken)
        if is_a_quiz
        else _of_a_column(sheet, request, taken)
    )
    matches = _matches(sheet, roster, request)
    rows = _rows(sheet, matches, wanted, str(request.file.resolve()))
    if is_a_quiz:
        _check_key(rows, answers, request, folder)
        taken.key = sheets.key_state(room, request.name) or (0, "")
    if before.rows and (bool(taken.column), taken.out_of) != (bool(before.column), before.out_of):
        _start_afresh(before, taken, rows, request)
    kept = _merge(taken, rows)
    taken.rows = {id: row for id, row in taken.rows.items() if id in roster.students}
    quiz = (stored.restore(folder) or [None])[0] if is_a_quiz else None
    if is_a_quiz:
        scores.mark_papers(taken.rows, answers, quiz, taken.shares_papers)
    for row in () if is_a_quiz else taken.rows.values():
        scores.mark_column(row, taken.out_of)
    sheets.keep(room, request.name, taken)
    write_pages(room, request.name, taken, roster, quiz, answers)
    lists = {
        "Not on the roster, and not taken": matches.strangers,
        "In doubt, and not taken (--id-column may settle it)": matches.doubts,
        "Matched by name alone": matches.by_name,
        "Kept from another file, since the row here is blank, absent or as it was": kept,
    }
    return [
        *_changes(request.name, before, taken, roster),
        *(f"{title}: {_some(each)}." for title, each in lists.items() if each),
    ]


def forget_marks(room: Classroom, name: str) -> str:
    if name not in (known := sheets.names(room)):
        raise CourseError(
            f"The class has no marks for {name!r}. It has: {', '.join(known) or 'none'}."
        )
    back_up(room.course_directory().db_url)
    sheets.keep(room, name, None)
    write_pages(room, name, TakenSheet(), Index(read_students(room.root)), None, {})
    return f"The marks for {name} are removed. A copy of the gradebook is in {paths.BACKUPS}/."


def _check_place(request: Request, folder: Path) -> None:
    home = request.file.resolve().parent
    if home.parent == folder.parent and home != folder and (home / key.FILE).exists():
        raise CourseError(f"{request.file} is of the quiz {home.name}, not of {request.name}.")


def _key_for(request: Request, folder: Path) -> key.Key:
    if not (folder / key.FILE).exists():
        known = ", ".join(paths.quizzes(folder.parents[1])) or "none"
        raise CourseError(
            f"There is no quiz {request.name!r} to mark this by. The class has: {known}. "
            "To take in a column of points, name it with --column."
        )
    return key.read_key(folder)


def _of_a_quiz(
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


def _of_a_column(sheet: Sheet, request: Request, taken: TakenSheet) -> dict[str, int]:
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


def _matches(sheet: Sheet, roster: Index, request: Request) -> Matches:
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


def _rows(sheet: Sheet, matches: Matches, wanted: Mapping[str, int], file: str) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for line, student in matches.students.items():
        row = Row(file=file, cells={name: sheet.rows[line][c] for name, c in wanted.items()})
        first = rows.setdefault(student, row)
        if not any(first.cells.values()):
            rows[student] = row
        elif any(row.cells.values()) and row.cells != first.cells:
            first.is_doubled = True
    return rows


def _check_key(rows: Mapping[str, Row], own: key.Key, request: Request, folder: Path) -> None:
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


def _start_afresh(
    before: TakenSheet, taken: TakenSheet, rows: Mapping[str, Row], request: Request
) -> None:
    """Points out of two maxima cannot stand side by side. A corrected key marks all afresh."""
    if not (before.column or taken.column):
        return
    if lost := [id for id in before.rows if id not in rows or not any(rows[id].cells.values())]:
        kind = f"the column {before.column!r}" if before.column else "the quiz's own sheet"
        raise CourseError(
            f"{request.name} has marks from {kind}, out of {number(before.out_of)}, and "
            f"{len(lost)} of them would be lost. Nothing was changed. Give these marks in the same "
            "form, or first remove the others with --forget."
        )
    taken.rows, taken.typed = {}, {}


def _merge(taken: TakenSheet, rows: Mapping[str, Row]) -> list[str]:
    """Markers fill copies, and a make-up has a sheet of its own. Only news outranks those."""
    kept = []
    for student, row in rows.items():
        typed, standing = taken.typed.setdefault(row.file, {}), taken.rows.get(student)
        is_news = any(row.cells.values()) and not scores.is_absent(row)
        is_news &= typed.get(student) != row.cells
        typed[student] = row.cells
        if standing and standing.file != row.file and not is_news:
            kept += [student] * (standing.cells != row.cells)
        elif any(row.cells.values()):
            taken.rows[student] = row
        else:
            taken.rows.pop(student, None)
    return kept


def _changes(name: str, before: TakenSheet, after: TakenSheet, roster: Index) -> Iterator[str]:
    def said(row: Row | None) -> str:
        return "no mark" if row is None else "held" if row.score is None else number(row.score)

    marked = sum(row.score is not None for row in after.rows.values())
    students, most = len(roster.students), number(after.out_of)
    yield f"{name}: {marked} of {students} students have a mark, out of {most}."
    if not before.rows:
        return
    changed = []
    for id in sorted({*before.rows, *after.rows} & roster.students.keys()):
        old, new = before.rows.get(id), after.rows.get(id)
        cells = (
            [
                f"{heading} {old.cells.get(heading) or '(blank)'} -> {cell or '(blank)'}"
                for heading, cell in new.cells.items()
                if old.cells.get(heading, "") != cell
            ]
            if old and new
            else []
        )
        if said(old) != said(new) or (cells and not after.column):
            detail = f" ({'; '.join(cells)})" if cells and not after.column else ""
            changed.append(f"  {roster.students[id].label}: {said(old)} -> {said(new)}{detail}")
    if before.out_of != after.out_of:
        changed.insert(0, f"  The maximum: {number(before.out_of)} -> {number(after.out_of)}")
    yield from ["Changed:", *changed] if changed else ["Nothing has changed."]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED} more" if names[_NAMED:] else ""
    return ", ".join(names[:_NAMED]) + more
