"""Which student each row of a sheet means. A doubtful row gets no mark."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from course_tools.classroom.receipts import Receipt
from course_tools.errors import CourseError
from course_tools.platforms.sheet import Sheet, cells_of
from course_tools.spelling import as_id, letters, plain_text
from course_tools.students.headings import Columns, columns_of
from course_tools.students.index import Index, Kind, is_another_name
from course_tools.students.roster import Student

_Found = dict[int, set[str]]  # for each row, the students whom it could mean
_KINDS: dict[str, tuple[Kind, ...]] = {
    "id": ("id", "other id", "number"),
    "email": ("email",),
    "lms": ("lms",),
}
_ROLES = {"id": "id", "login": "id", "email": "email", "lms": "lms"}


@dataclass
class Matches:
    students: dict[int, str] = field(default_factory=dict)  # by row
    by_name: list[str] = field(default_factory=list)  # those with nothing else to go by
    strangers: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    namesakes: set[str] = field(default_factory=set)  # whose file came from another person's row


def match_rows(
    sheet: Sheet, roster: Index, receipts: Mapping[str, Receipt], id_column: int | None
) -> Matches:
    """`receipts` are those of the chapter that is being filled in."""
    headed = _headed_columns(sheet)
    written = _written_names(sheet, roster, headed)
    names = {line: _called(name, roster) for line, name in written.items()}
    if id_column is None:
        keys, numbers = _keys(sheet, roster, headed, names), _by_file(sheet, receipts, names)
    else:
        keys, numbers = [(kind, id_column) for kind in _KINDS], {}
    evidence = {
        line: [numbers.get(line, set()), *(_with(row[c], kind, roster) for kind, c in keys)]
        for line, row in sheet.students.items()
    }
    sure = {line: set().union(*found) for line, found in evidence.items()}
    taken = set().union(*sure.values())
    keyed = {line: set().union(*found[1:]) for line, found in evidence.items()}
    have_a_row = set().union(*keyed.values())
    claims = Counter(student for line in sure if not sure[line] for student in names[line])
    matches = Matches()
    for line, row in sheet.students.items():
        shown = f"row {line} ({' '.join(filter(None, row[:3]))})"
        found = sure[line] or {
            student
            for student in names[line] - taken
            if not any(_contradicts(row[c], kind, roster.students[student]) for kind, c in keys)
        }
        if not found:
            matches.strangers.append(shown)
            continue
        student = roster.students[min(found)]
        ids = [row[c] for kind, c in keys if kind == "id" and _with(row[c], kind, roster)]
        rests_on_an_id = id_column is None and len(ids) == sum(map(bool, evidence[line])) == 1
        # Moodle's files carry only a name, so the rows' ids and addresses outrank them.
        by_file_alone = sure[line] - keyed[line] if sheet.platform == "moodle" else set()
        if by_file_alone and (keyed[line] or by_file_alone & have_a_row):
            matches.namesakes |= by_file_alone
            matches.doubts.append(f"{shown} sent the file that lies under {min(by_file_alone)}")
        elif len(found) > 1 or (sure[line] and names[line] and not found <= names[line]):
            matches.doubts.append(f"{shown} could be {' or '.join(sorted(found | names[line]))}")
        elif rests_on_an_id and is_another_name(student, written[line], ids[0]):
            matches.doubts.append(f"{shown} has the id of {student.name}")
        elif not sure[line] and claims[student.id] > 1:
            matches.doubts.append(f"{shown} is one of several with the name of {student.id}")
        else:
            matches.students[line] = student.id
            matches.by_name += [] if sure[line] else found
    return matches


def _headed_columns(sheet: Sheet) -> Columns:
    """As `roster` reads them. Where it would not, the cells must show what a column holds."""
    try:
        return columns_of(sheet.header, sheet.rows)
    except CourseError:
        return defaultdict(list)


def _with(text: str, kind: str, roster: Index) -> set[str]:
    return {student.id for student in roster.find(text, *_KINDS[kind])}


def _called(name: str, roster: Index) -> set[str]:
    """The id stands in for a name that the roster lacks."""
    nameless = (student for student in roster.find(name, "spelt id") if not student.name)
    return set() if name.isdigit() else {s.id for s in roster.named(name) or nameless}


def _contradicts(text: str, kind: str, student: Student) -> bool:
    """Whether a row with their name and this, which is not theirs, is a namesake's."""
    if not plain_text(text):
        return False
    if kind != "id":
        return bool(student.email if kind == "email" else student.lms_user_id)
    made = {student.email, student.lms_user_id, as_id(student.name)}
    own = [id for id in (student.id, *student.other_ids) if id not in made and ":" not in id]
    # A number cannot contradict a login, nor a login a number.
    return student.listed and _has_digits(text) in map(_has_digits, own)


def _has_digits(text: str) -> bool:
    return bool(re.search(r"\d", text))


def _keys(sheet: Sheet, roster: Index, headed: Columns, names: _Found) -> list[tuple[str, int]]:
    """The columns of ids or addresses: by their headings, or else by naming the most students."""
    keys = [(kind, column) for role, kind in _ROLES.items() for column in headed[role]]
    if any(_with(row[c], kind, roster) for row in sheet.students.values() for kind, c in keys):
        return keys
    columns = range(sheet.only_column or len(sheet.header))
    hits = {
        (kind, c): {cell for cell in set(cells_of(sheet.students, c)) if _with(cell, kind, roster)}
        for kind in _KINDS
        for c in columns
    }
    most = max(len(set().union(*names.values())), *map(len, hits.values()))
    for kind in _KINDS:
        best = max(len(hits[kind, c]) for c in columns)
        for c in (c for c in columns if len(hits[kind, c]) == best > 0):
            # A few short numbers that are also ids are more likely marks or row numbers.
            could_be_chance = all(re.fullmatch(r"[\d.]{1,4}", cell) for cell in hits[kind, c])
            if 2 * best > most or not could_be_chance:
                keys.append((kind, c))
    return keys


def _written_names(sheet: Sheet, roster: Index, headed: Columns) -> dict[int, str]:
    """From the columns that are headed so, or else those with the most names of the class."""

    def joined(columns: list[int]) -> dict[int, str]:
        return {
            line: plain_text(" ".join(row[c] for c in columns if c < len(row)))
            for line, row in sheet.students.items()
        }

    def known(names: dict[int, str]) -> int:
        return len({id for name in names.values() for id in _called(name, roster)})

    apart = headed["first"][:1] + headed["last"][:1]
    if columns := apart if len(apart) == 2 else headed["name"][:1] + headed["last"][:1]:
        return joined(columns)
    first = range(min(len(sheet.header), 12))
    best = max((joined([*range(c, c + width)]) for width in (1, 2) for c in first), key=known)
    return best if known(best) else joined([])


def _by_file(sheet: Sheet, receipts: Mapping[str, Receipt], names: _Found) -> _Found:
    """By the number in the name of the student's file. A group's is not the student's own."""
    owners = defaultdict(set)
    for student, receipt in receipts.items():
        if receipt.platform == sheet.platform and receipt.platform_id and not receipt.group:
            owners[receipt.platform_id].add(student)
    # Moodle numbers groups too, so the name must agree, unless the marking is blind.
    needs_name = sheet.platform == "moodle" and any(names.values())
    return {
        line: {
            student
            for student in owners[sheet.platform_id(line)]
            if not needs_name or _has_name_of(receipts[student], row)
        }
        for line, row in sheet.students.items()
    }


def _has_name_of(receipt: Receipt, row: list[str]) -> bool:
    name = receipt.platform_name.partition(f"_{receipt.platform_id}_")[0]
    return sorted(letters(name)) in (sorted(letters(cell)) for cell in row[1:3])
