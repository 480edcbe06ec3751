"""Work out how a class list changes the roster. Nobody is removed, and no id changes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from course_tools.errors import CourseError
from course_tools.students.class_list import ClassList
from course_tools.students.roster import Student
from course_tools.students.spelling import as_id, in_either_order, letters

_DETAILS = ("first_name", "last_name", "email", "lms_user_id", "other_ids", "groups")
_SHOWN = 20

Key = tuple[str, str]


@dataclass
class Merged:
    added: list[Student] = field(default_factory=list)
    changed: list[tuple[Student, Student]] = field(default_factory=list)
    unchanged: int = 0
    absent: list[Student] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)

    @property
    def to_save(self) -> list[Student]:
        return self.added + [new for _, new in self.changed]

    def lines(self) -> Iterator[str]:
        yield f"{len(self.added)} added, {len(self.changed)} changed, {self.unchanged} unchanged."
        for student in self.added:
            details = [getattr(student, detail) for detail in _DETAILS]
            said = ", ".join(_shown(detail) for detail in details if detail)
            yield f"Added {student.id}" + (f": {said}" if said else "")
        for old, new in self.changed:
            pairs = ((d, getattr(old, d), getattr(new, d)) for d in _DETAILS)
            changes = [f"{d} {_shown(was)} -> {_shown(now)}" for d, was, now in pairs if was != now]
            yield f"Changed {new.id}: {'; '.join(changes) or 'now on the roster'}"
        if self.passed_over:
            yield f"Passed over: {', '.join(self.passed_over)}."
        if self.absent:
            more = f" and {len(self.absent) - _SHOWN} more" if len(self.absent) > _SHOWN else ""
            ids = ", ".join(student.id for student in self.absent[:_SHOWN])
            yield f"Not in this list, and kept: {ids}{more}."
        kept = {name: student for student in self.absent for name in _names(student)}
        for student in self.added:
            for other in {kept[name].id for name in _names(student) if name in kept}:
                yield (
                    f"Check: {student.id} was added, and {other} has the same name. If they are "
                    f"one person, run `nbgrader db student remove {student.id}` and give the list "
                    f"a column `login` that holds {other}."
                )


def merge(roster: Sequence[Student], listed: ClassList) -> Merged:
    index: dict[Key, list[Student]] = defaultdict(list)
    for student in roster:
        for key in _keys(student) | _name_keys(student):
            index[key].append(student)
    namesakes = Counter(name for row in listed.students.values() for name in _names(row))
    merged, rows = Merged(passed_over=listed.passed_over), dict[str, int]()
    for line, row in listed.students.items():
        found = {s for key in _keys(row) for s in index.get(key, [])}
        if not found and all(namesakes[name] == 1 for name in _names(row)):
            found = {
                s for name in _names(row) for s in index.get(("name", name), []) if _fits(s, row)
            }
            found = found if len(found) == 1 else set()
        if len(found) > 1:
            ids = " and ".join(sorted(student.id for student in found))
            raise CourseError(f"Nothing was changed. Row {line} has details of both {ids}.")
        if not found:
            merged.added.append(row)
            continue
        old = found.pop()
        if rows.setdefault(old.id, line) != line:
            raise CourseError(
                f"Nothing was changed. Rows {rows[old.id]} and {line} are both {old.id}."
            )
        new = _updated(old, row, listed.has_groups)
        if new != old or not old.listed:
            merged.changed.append((old, new))
        else:
            merged.unchanged += 1
    merged.absent = [student for student in roster if student.id not in rows]
    return merged


def _keys(student: Student) -> set[Key]:
    """What two lists may share for one person. Excel drops the zeros that begin a number."""
    ids = filter(None, [student.id, student.email, *student.other_ids])
    keys = {("id", id.casefold()) for id in ids if id != student.lms_user_id}
    if student.id.isdigit():
        keys |= {(f"number of {name}", student.id.lstrip("0")) for name in _names(student)}
    if student.id == student.lms_user_id:
        keys |= {(f"number of {name}", student.id) for name in _names(student)}
    return keys | ({("lms", student.lms_user_id)} if student.lms_user_id else set())


def _name_keys(student: Student) -> set[Key]:
    """A name is enough only for a student whose id was made from it, by an earlier download."""
    made = student.id.removesuffix(f"_{student.lms_user_id}")
    if not _names(student):
        return {("name", letters(made))} if made != student.id or not student.listed else set()
    is_made = made == as_id(f"{student.first_name or ''} {student.last_name or ''}")
    return {("name", name) for name in _names(student)} if is_made else set()


def _fits(student: Student, row: Student) -> bool:
    return not (student.lms_user_id and row.lms_user_id or student.email and row.email)


def _updated(old: Student, row: Student, has_groups: bool) -> Student:
    """An empty cell erases nothing but a group."""
    named = row if _names(row) and (_names(row) != _names(old) or row.first_name) else old
    ids = dict.fromkeys([*old.other_ids, row.id, *row.other_ids])
    return replace(
        named,
        id=old.id,
        email=row.email or old.email,
        lms_user_id=row.lms_user_id or old.lms_user_id,
        other_ids=tuple(id for id in ids if id not in (old.id, row.email, row.lms_user_id)),
        groups=row.groups if has_groups else old.groups,
        listed=True,
    )


def _names(student: Student) -> set[str]:
    return in_either_order(student.first_name, student.last_name)


def _shown(detail: str | tuple[str, ...] | None) -> str:
    return (" + ".join(detail) if isinstance(detail, tuple) else detail) or "(none)"
