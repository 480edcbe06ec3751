"""What only the instructor can know of a chapter. Their word holds for the work that is in now."""

from collections.abc import Sequence

from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Collection, Histories, note_collection, now


def all_is_in(room: Classroom, chapters: Sequence[str]) -> None:
    with room.gradebook() as gradebook:
        for chapter in chapters:
            note_collection(gradebook, chapter, Collection(until=now(), is_vouched=True))
        gradebook.db.commit()


def untimed_work_was_punctual(room: Classroom, chapters: Sequence[str]) -> None:
    """Unless its platform says otherwise."""
    with room.gradebook() as gradebook:
        for histories in (Histories(gradebook, chapter) for chapter in chapters):
            for student, history in histories.all().items():
                history.arrival.is_late = bool(history.arrival.is_late)
                histories.set(student, history)
        gradebook.db.commit()
