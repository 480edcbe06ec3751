"""Say who a newcomer is. Their work, and your marks on it, go to that student.

The newcomer leaves the roster last, so a run that is killed can be repeated.
"""

import re
from contextlib import suppress
from dataclasses import asdict, replace

from nbgrader.utils import rmtree

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Histories, History
from course_tools.classroom.memory import Memory
from course_tools.classroom.receipts import Receipt, read_receipt
from course_tools.errors import CourseError
from course_tools.intake.moving import hand_over, take_back
from course_tools.intake.placing import complain, keep_earlier
from course_tools.spelling import letters
from course_tools.students.index import Index
from course_tools.students.roster import Student, add_students, read_students

_ASSIGNED = "assigned"  # by the newcomer's id: their details, and whom they were said to be


def assign(room: Classroom, newcomer_id: str, student_id: str) -> str:
    """Says what it did."""
    roster = Index(read_students(room.root))
    with room.gradebook() as gradebook:
        earlier = Memory(gradebook, _ASSIGNED).get(newcomer_id)
    student = _find(roster, student_id)
    holder = earlier and roster.students.get(earlier["to"])
    if holder and (holder != student or student_id == newcomer_id):
        _undo(room, Student(**earlier["newcomer"]), holder)
        return assign(room, newcomer_id, student_id)
    newcomer = _find(roster, newcomer_id)
    if newcomer == student and student.listed:
        return f"{newcomer_id} is {student.id} on the roster already."
    if newcomer == student:
        add_students(room.root, [replace(student, listed=True)])
        return f"{student.id} is now on the roster."
    chapters = _chapters_of(room, newcomer)
    _check_is_one_person(room, newcomer, student, chapters)
    _remember(room, newcomer, {"newcomer": asdict(newcomer), "to": student.id})
    add_students(room.root, [_joined(student, newcomer)])
    for chapter in chapters:
        hand_over(room, chapter, newcomer.id, student.id)
        for folder in sorted(
            paths.receipt(room.root, newcomer.id, chapter).parent.glob("earlier-*")
        ):
            keep_earlier(room.root, student.id, chapter, folder)
    _remove(room, newcomer, chapters)
    moved = f", with the work on {', '.join(chapters)}" if chapters else ""
    return f"{newcomer.id} is now {student.id}{moved}. Later downloads will know that."


def _find(roster: Index, id: str) -> Student:
    if len(found := roster.with_id(id)) == 1:
        return found[0]
    near = ", ".join(student.id for student in found or roster.nearest(Student(id)))
    raise CourseError(f"No student has the id {id!r}." + (f" Nearest: {near}." if near else ""))


def _chapters_of(room: Classroom, student: Student) -> list[str]:
    slots = {*paths.slots(room.root, paths.SUBMITTED), *paths.slots(room.root, paths.INTAKE)}
    return sorted(chapter for id, chapter in slots if id == student.id)


def _check_is_one_person(
    room: Classroom, newcomer: Student, student: Student, chapters: list[str]
) -> None:
    if newcomer.listed and not newcomer.spellings & student.spellings:
        raise CourseError(
            f"{newcomer.id} is on the class list, and under another name than {student.id}. "
            "Nothing was changed. Name the newcomer first, and then the student."
        )
    for chapter in chapters:
        one, other = (read_receipt(room.root, each.id, chapter) for each in (newcomer, student))
        if _came_side_by_side(one, other):
            raise CourseError(
                f"{newcomer.id} and {student.id} each handed in {chapter} in one download, so "
                "the platform takes them for two people. Nothing was changed."
            )


def _came_side_by_side(one: Receipt, other: Receipt) -> bool:
    if not (one.sender and other.sender) or one.sender == other.sender:
        return False
    mine, theirs = ({d for each in r.downloads.values() for d in each} for r in (one, other))
    return bool(mine & theirs)


def _joined(student: Student, newcomer: Student) -> Student:
    return replace(
        student,
        email=student.email or newcomer.email,
        lms_user_id=student.lms_user_id or newcomer.lms_user_id,
        other_ids=tuple(dict.fromkeys([*student.other_ids, newcomer.id, *newcomer.other_ids])),
        groups=student.groups or newcomer.groups,
    )


def _remove(room: Classroom, newcomer: Student, chapters: list[str]) -> None:
    for step in (paths.AUTOGRADED, paths.FEEDBACK):
        if (folder := room.root / step / newcomer.id).exists():
            rmtree(str(folder))
    intake, submitted = (room.root / step / newcomer.id for step in (paths.INTAKE, paths.SUBMITTED))
    for folder in (*(intake / chapter for chapter in chapters), intake, submitted):
        with suppress(OSError):  # It is gone, or holds a file of the instructor's.
            folder.rmdir()
    with room.gradebook() as gradebook:
        for chapter in chapters:
            Histories(gradebook, chapter).set(newcomer.id, History())
        gradebook.remove_student(newcomer.id)


def _undo(room: Classroom, newcomer: Student, holder: Student) -> None:
    """The newcomer comes back, with all that has come under their name."""
    ids = (newcomer.id, *newcomer.other_ids)
    parted = replace(
        holder,
        email=None if holder.email == newcomer.email else holder.email,
        lms_user_id=None if holder.lms_user_id == newcomer.lms_user_id else holder.lms_user_id,
        other_ids=tuple(id for id in holder.other_ids if id not in ids),
    )
    add_students(room.root, [parted, replace(newcomer, other_ids=ids[1:], groups=())])
    theirs = _words(newcomer.id)
    own = _words(holder.name) - theirs
    for chapter in _chapters_of(room, holder):
        receipt = read_receipt(room.root, holder.id, chapter)
        words = _words(receipt.file)
        if receipt.platform_id == newcomer.lms_user_id or theirs <= words and own.isdisjoint(words):
            take_back(room, chapter, holder.id, newcomer.id)
        elif theirs <= _words(receipt.problem):
            problem = f"Their file was refused as {holder.id}'s. Take that download in again."
            complain(room.root, newcomer.id, chapter, problem)
    _remember(room, newcomer, None)


def _words(text: str) -> set[str]:
    return set(map(letters, re.findall(r"[^\W_]+", text)))


def _remember(room: Classroom, newcomer: Student, value: dict | None) -> None:
    with room.gradebook() as gradebook:
        Memory(gradebook, _ASSIGNED).set(newcomer.id, value)
        gradebook.db.commit()
