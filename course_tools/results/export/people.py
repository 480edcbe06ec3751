"""Which student each row of a sheet means. A doubtful row gets no mark."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from course_tools.classroom.receipts import Receipt
from course_tools.results.export.sheet import Sheet, participant_number
from course_tools.students.roster import Student
from course_tools.students.spelling import in_either_order, letters

_Found = dict[int, set[str]]  # for each row, the students whom it could mean


@dataclass
class Matches:
    students: dict[int, str] = field(default_factory=dict)  # by row
    by_name: list[str] = field(default_factory=list)  # those with nothing else to go by
    strangers: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


class Register:
    """Every way in which a sheet may write each student."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = {student.id: student for student in students}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            names = in_either_order(student.first_name, student.last_name)
            self._add(student.id, "id", [student.id, *student.other_ids])
            self._add(student.id, "email", [student.email])
            self._add(student.id, "platform", [student.lms_user_id])
            self._add(student.id, "name", names or [letters(student.id)])

    def _add(self, student: str, kind: str, texts: Iterable[str | None]) -> None:
        for text in filter(None, texts):
            self._index[kind, text.casefold()].add(student)
            self._index[f"{kind}, as Excel leaves it", _as_number(text)].add(student)

    def find(self, kind: str, text: str) -> set[str]:
        text = letters(text) if kind == "name" else text.casefold()
        if not text or (kind == "name" and text.isdigit()):
            return set()
        exact = self._index.get((kind, text))
        return exact or self._index.get((f"{kind}, as Excel leaves it", _as_number(text)), set())

    def is_student(self, row: list[str]) -> bool:
        return any(self.find(kind, cell) for cell in row for kind in ("id", "email", "name"))


def _as_number(text: str) -> str:
    return re.sub(r"^'?0*(\d+?)(\.0)?$", r"\1", text)


def match_rows(
    sheet: Sheet, register: Register, receipts: Mapping[str, Receipt], id_column: int | None
) -> Matches:
    """`receipts` are those of the chapter that is being filled in."""
    names = _names(sheet, register)
    keys = _keys(sheet, register, id_column, names)
    numbers = _platform_numbers(sheet, receipts, names) if id_column is None else {}
    sure = {
        line: numbers.get(line, set()).union(*(register.find(kind, row[c]) for kind, c in keys))
        for line, row in sheet.rows.items()
    }
    taken = set().union(*sure.values())
    claims = Counter(student for line in sure if not sure[line] for student in names[line])
    matches = Matches()
    for line, row in sheet.rows.items():
        shown = f"row {line} ({' '.join(filter(None, row[:3]))})"
        named = {
            student
            for student in names[line] - taken
            if not any(row[c] and _has(register.students[student], kind) for kind, c in keys)
        }
        found = sure[line] or named
        if not found:
            matches.strangers.append(shown)
        elif len(found) > 1 or (sure[line] and names[line] and not found <= names[line]):
            matches.doubts.append(f"{shown} could be {' or '.join(sorted(found | names[line]))}")
        elif not sure[line] and claims[min(found)] > 1:
            matches.doubts.append(f"{shown} is one of several with the name of {min(found)}")
        else:
            matches.students[line] = min(found)
            matches.by_name += [] if sure[line] else found
    return matches


def _has(student: Student, kind: str) -> bool:
    """If so, a row with their name and another such key is a namesake's."""
    has_real_id = student.listed and letters(student.id) not in in_either_order(
        student.first_name, student.last_name
    )
    return bool({"id": has_real_id, "email": student.email, "platform": student.lms_user_id}[kind])


def _keys(
    sheet: Sheet, register: Register, id_column: int | None, names: _Found
) -> list[tuple[str, int]]:
    """The columns that hold ids or addresses: of each kind, those that name the most students."""
    if id_column is not None:
        return [(kind, id_column) for kind in ("id", "email", "platform")]
    keys, kinds = [], ["id", "email", "platform"]
    columns = range(sheet.grade_column or len(sheet.header))
    if sheet.kind == "canvas":
        header = [heading.casefold() for heading in sheet.header]
        keys, kinds = [("platform", header.index("id"))], ["id", "email"]
        columns = range(header.index("id"), header.index("section"))
    hits = {
        (kind, c): {cell for cell in sheet.column(c) if register.find(kind, cell)}
        for kind in kinds
        for c in columns
    }
    most = max(len(set().union(*names.values())), *map(len, hits.values()))
    for kind in kinds:
        best = max(len(hits[kind, c]) for c in columns)
        for c in (c for c in columns if len(hits[kind, c]) == best > 0):
            # A few short numbers that are also ids are more likely marks or row numbers.
            could_be_chance = all(re.fullmatch(r"[\d.]{1,4}", cell) for cell in hits[kind, c])
            if 2 * best > most or not could_be_chance:
                keys.append((kind, c))
    return keys


def _names(sheet: Sheet, register: Register) -> _Found:
    """By the column, or the two neighbouring columns, with the most names of the class."""
    candidates = (
        {n: register.find("name", "".join(row[c : c + width])) for n, row in sheet.rows.items()}
        for width in (1, 2)
        for c in range(min(len(sheet.header), 12))
    )
    return max(candidates, key=lambda found: len(set().union(*found.values())))


def _platform_numbers(sheet: Sheet, receipts: Mapping[str, Receipt], names: _Found) -> _Found:
    """By the number in the name of the student's file. A group's is not the student's own."""
    platform = {"canvas": "canvas", "worksheet": "moodle"}.get(sheet.kind)
    owners = defaultdict(set)
    for student, receipt in receipts.items():
        if receipt.platform == platform and receipt.platform_id and not receipt.group:
            owners[receipt.platform_id].add(student)
    if platform == "canvas":
        column = [heading.casefold() for heading in sheet.header].index("id")
        return {line: owners[row[column]] for line, row in sheet.rows.items()}
    # Moodle numbers groups too, so the name must agree, unless the marking is blind.
    return {
        line: {
            student
            for student in owners[participant_number(row[0])]
            if not any(names.values()) or _has_name_of(receipts[student], row)
        }
        for line, row in sheet.rows.items()
    }


def _has_name_of(receipt: Receipt, row: list[str]) -> bool:
    name = receipt.platform_name.partition(f"_{receipt.platform_id}_")[0]
    return sorted(letters(name)) in (sorted(letters(cell)) for cell in row[1:3])
