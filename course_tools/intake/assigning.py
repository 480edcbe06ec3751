"""Say who a newcomer is. Their work, and your marks on it, go to that student.

The newcomer leaves the roster last, so a run that is killed can be repeated.
"""

import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from nbgrader.api import MissingEntry
from nbgrader.utils import rmtree

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Histories, History, Judgement
from course_tools.classroom.receipts import read_receipt, write_receipt
from course_tools.errors import CourseError
from course_tools.intake.placing import Delivery, Slot, keep_earlier
from course_tools.marks.entries import Entries
from course_tools.students.index import Index
from course_tools.students.roster import Student, add_students, read_students


def assign(room: Classroom, newcomer_id: str, student_id: str) -> str:
    """Says what it did."""
    roster = Index(read_students(room.root))
    newcomer, student = _find(roster, newcomer_id), _find(roster, student_id)
    if newcomer == student:
        add_students(room.root, [replace(student, listed=True)])
        return f"{student.id} is now on the roster."
    if newcomer.listed and not newcomer.spellings & student.spellings:
        raise CourseError(
            f"{newcomer.id} is on the class list, and under another name than {student.id}. "
            "Nothing was changed. Name the newcomer first, and then the student."
        )
    add_students(room.root, [_joined(student, newcomer)])
    slots = {*paths.slots(room.root, paths.SUBMITTED), *paths.slots(room.root, paths.INTAKE)}
    chapters = sorted(chapter for id, chapter in slots if id == newcomer.id)
    for chapter in chapters:
        _move(room, chapter, newcomer.id, student.id)
    for step in (paths.AUTOGRADED, paths.FEEDBACK):
        if (folder := room.root / step / newcomer.id).exists():
            rmtree(str(folder))
    with room.gradebook() as gradebook:
        for chapter in chapters:
            Histories(gradebook, chapter).set(newcomer.id, History())
        gradebook.remove_student(newcomer.id)
    moved = f", with the work on {', '.join(chapters)}" if chapters else ""
    return f"{newcomer.id} is now {student.id}{moved}. Later downloads will know that."


def _find(roster: Index, id: str) -> Student:
    if len(found := roster.with_id(id)) == 1:
        return found[0]
    near = ", ".join(student.id for student in found or roster.nearest(Student(id)))
    raise CourseError(f"No student has the id {id!r}." + (f" Nearest: {near}." if near else ""))


def _joined(student: Student, newcomer: Student) -> Student:
    return replace(
        student,
        email=student.email or newcomer.email,
        lms_user_id=student.lms_user_id or newcomer.lms_user_id,
        other_ids=tuple(dict.fromkeys([*student.other_ids, newcomer.id, *newcomer.other_ids])),
        groups=student.groups or newcomer.groups,
    )


def _move(room: Classroom, chapter: str, newcomer: str, student: str) -> None:
    """If both have work, the later counts. The other is kept, as any earlier version is."""
    root, receipt = room.root, read_receipt(room.root, newcomer, chapter)
    theirs, own = (paths.submitted(root, id, chapter).parent for id in (newcomer, student))
    if not theirs.exists():
        if receipt.problem:
            Slot(root, student, chapter, Delivery("", UTC)).complain(receipt.problem)
    elif _join_histories(room, chapter, newcomer, student) or not own.exists():
        if own.exists():
            keep_earlier(root, student, chapter)
        earlier = read_receipt(root, student, chapter)
        receipt.seen = [*(each for each in earlier.seen if each not in receipt.seen), *receipt.seen]
        receipt.downloads = earlier.downloads | receipt.downloads
        write_receipt(root, student, chapter, receipt)
        own.parent.mkdir(exist_ok=True)
        shutil.move(theirs, own)
    else:
        keep_earlier(root, student, chapter, theirs)
    kept = paths.receipt(root, newcomer, chapter)
    for folder in sorted(kept.parent.glob("earlier-*")):
        keep_earlier(root, student, chapter, folder)
    kept.unlink(missing_ok=True)
    for folder in (kept.parent, kept.parent.parent, theirs.parent):
        with suppress(OSError):  # It is gone, or holds another chapter.
            folder.rmdir()


def _join_histories(room: Classroom, chapter: str, newcomer: str, student: str) -> bool:
    """Each judgement comes back when its answer is graded. Returns whether theirs is the later."""
    with room.gradebook() as gradebook:
        histories = Histories(gradebook, chapter)
        theirs, own = histories.get(newcomer), histories.get(student)
        is_later = (theirs.arrival.graded or datetime.max) >= (own.arrival.graded or datetime.min)
        with suppress(MissingEntry):
            entries = Entries(gradebook.find_submission_notebook(chapter, chapter, newcomer))
            for name, version in theirs.versions.items():
                if is_later and (judgement := entries.judgement(name)) != Judgement():
                    own.set_aside.setdefault(name, {})[version] = judgement
        histories.set(student, own)
        gradebook.db.commit()
    return is_later
