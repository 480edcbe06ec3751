"""Work out how a class list changes the roster. Nobody is removed, and no id changes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from course_tools.errors import CourseError
from course_tools.spelling import as_id
from course_tools.students.class_list import ClassList
from course_tools.students.index import Index, is_another_name
from course_tools.students.roster import DIVISIONS, Student

_DETAILS = ("first_name", "last_name", "email", "lms_user_id", "other_ids", "groups", *DIVISIONS)
_SHOWN = 20


@dataclass
class Merged:
    added: list[Student] = field(default_factory=list)
    changed: list[tuple[Student, Student]] = field(default_factory=list)
    unchanged: int = 0
    joined: dict[str, str] = field(default_factory=dict)  # newcomers, and who each really is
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
        kept = {name: student for student in self.absent for name in student.spellings}
        for student in self.added:
            for other in {kept[name].id for name in student.spellings if name in kept}:
                yield (
                    f"Check: {student.id} was added, and {other} has the same name. If they are "
                    f"one person, run `nncourse assign CLASS {student.id} {other}`."
                )


def merge(roster: Sequence[Student], listed: ClassList, may_rename: bool = False) -> Merged:
    index = Index(roster)
    namesakes = Counter(name for row in listed.students.values() for name in row.spellings)
    merged, rows = Merged(passed_over=listed.passed_over), dict[str, int]()
    for line, row in listed.students.items():
        found = _by_ids(index, row)
        is_new_name = not any(student.spellings & row.spellings for student in found)
        if is_new_name and all(namesakes[name] == 1 for name in row.spellings):
            found |= {s for s in _by_made_id(index, row) if not (found and s.listed)}
        owners = [student for student in found if student.listed] or list(found)
        if len(owners) > 1:
            ids = " and ".join(sorted(student.id for student in owners))
            raise CourseError(f"Nothing was changed. Row {line} has details of both {ids}.")
        if not owners:
            merged.added.append(row)
            continue
        (old,) = owners
        if rows.setdefault(old.id, line) != line:
            raise CourseError(
                f"Nothing was changed. Rows {rows[old.id]} and {line} are both {old.id}."
            )
        if not may_rename and _is_somebody_else(index, old, row):
            raise CourseError(
                f"Nothing was changed. Row {line} would rename {old.id} from {old.name} to "
                f"{row.name}, who would get their marks. If the list was renumbered, put the "
                "earlier ids back. If this is one person, add --rename."
            )
        merged.joined |= {newcomer.id: old.id for newcomer in found - {old}}
        new = _updated(old, row, listed.has_groups)
        if new != old or not old.listed:
            merged.changed.append((old, new))
        else:
            merged.unchanged += 1
    merged.absent = [student for student in roster if student.id not in rows]
    return merged


def _by_ids(index: Index, row: Student) -> set[Student]:
    """A number of Canvas's, or one that has lost its zeros, is an id only beside the same name."""
    found = set(index.find(row.lms_user_id or "", "lms"))
    for id in {row.id, row.email or "", *row.other_ids} - {row.lms_user_id}:
        for kind in ("id", "other id", "email"):
            found |= {student for student in index.find(id, kind) if student.lms_user_id != id}
    return found | {s for s in index.find(row.id, "number") if s.spellings & row.spellings}


def _by_made_id(index: Index, row: Student) -> set[Student]:
    """A name is enough only for the one student whose id an earlier download made from it."""
    found = {
        student
        for name in row.spellings
        for student in index.find(name, "spelt id")
        if _has_made_id(student)
        and not (student.lms_user_id and row.lms_user_id or student.email and row.email)
    }
    return found if len(found) == 1 else set()


def _has_made_id(student: Student) -> bool:
    made = student.id.removesuffix(f"_{student.lms_user_id}")
    return made == as_id(student.name) if student.name else made != student.id or not student.listed


def _is_somebody_else(index: Index, old: Student, row: Student) -> bool:
    """An id that is all that they share does not make one person of two names."""
    if not old.listed or not old.spellings or old.spellings & row.spellings:
        return False
    by_address = index.find(row.email or "", "email") + index.find(row.lms_user_id or "", "lms")
    if old in by_address or set(old.other_ids) & set(row.other_ids):
        return False
    is_taken = any(student.listed for student in index.named(row.name))
    return is_taken or is_another_name(old, row.name, row.id)


def _updated(old: Student, row: Student, has_groups: bool) -> Student:
    """An empty cell erases nothing but a group."""
    named = row if row.spellings and (row.spellings != old.spellings or row.first_name) else old
    ids = dict.fromkeys([*old.other_ids, row.id, *row.other_ids])
    return replace(
        named,
        id=old.id,
        email=row.email or old.email,
        lms_user_id=row.lms_user_id or old.lms_user_id,
        other_ids=tuple(id for id in ids if id not in (old.id, row.email, row.lms_user_id)),
        groups=row.groups if has_groups else old.groups,
        section=row.section or old.section,
        ta=row.ta or old.ta,
        listed=True,
    )


def _shown(detail: str | tuple[str, ...] | None) -> str:
    return (" + ".join(detail) if isinstance(detail, tuple) else detail) or "(none)"
