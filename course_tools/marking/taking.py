"""From a file to the marks that the class keeps, and what is said about the change."""

from collections.abc import Iterator, Mapping

from course_tools.classroom import paths, sheets
from course_tools.classroom.folder import Classroom
from course_tools.classroom.gradebook import back_up
from course_tools.classroom.sheets import Row, TakenSheet
from course_tools.errors import CourseError
from course_tools.marking import reading, scores
from course_tools.marking.feedback import write_pages
from course_tools.marking.reading import Request
from course_tools.platforms.sheet import folded
from course_tools.quizzes import stored
from course_tools.results.export.opening import open_sheet
from course_tools.spreadsheet import number
from course_tools.students.index import Index
from course_tools.students.roster import read_students

_NAMED = 20


def take_in(room: Classroom, request: Request) -> list[str]:
    """Returns the lines for the instructor. If it raises, nothing has changed."""
    sheets.check_name(room, request.name)
    roster, folder = Index(read_students(room.root)), paths.quiz_folder(room.root, request.name)
    reading.check_place(request, folder)
    sheet = open_sheet(request.file, request.encoding, roster)
    before = sheets.read_all(room).get(request.name) or TakenSheet()
    taken = before.model_copy(deep=True)
    is_a_quiz = not request.column and "paper" in map(folded, sheet.header)
    answers = reading.key_for(request, folder) if is_a_quiz else {}
    wanted = (
        reading.of_a_quiz(sheet, answers, request, taken)
        if is_a_quiz
        else reading.of_a_column(sheet, request, taken)
    )
    matches = reading.students_in(sheet, roster, request)
    rows = reading.rows_of(sheet, matches, wanted, str(request.file.resolve()))
    if is_a_quiz:
        reading.check_key(rows, answers, request, folder)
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
