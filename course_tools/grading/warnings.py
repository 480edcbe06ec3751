"""Marks that may be mistyped, unfair or another's. Each gets a note, and is printed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import read_receipt
from course_tools.marks.earlier_versions import EarlierMarks
from course_tools.marks.outcomes import Outcome
from course_tools.students.roster import Student, read_students
from course_tools.students.spelling import in_either_order, letters

_NEAR = 60  # of 100


def with_warnings(room: Classroom, outcomes: Sequence[Outcome]) -> tuple[list[Outcome], list[str]]:
    """The outcomes with these notes added, and the lines for the terminal."""
    strangers = _strangers(read_students(room.root))
    noted, lines = [], [f"{student}: {note}" for student, note in strangers.items()]
    concerned = defaultdict(list)
    for outcome in outcomes:
        notes = list(_about_the_work(room, outcome)) if outcome.status != "missing" else []
        notes += _about_the_questions(outcome)
        for note in notes:
            concerned[outcome.assignment, note].append(outcome.student_id)
        notes = [outcome.note, *notes, strangers.get(outcome.student_id, "")]
        noted.append(replace(outcome, note=" ".join(filter(None, notes))))
    lines += [f"{', '.join(ids)}, {chapter}: {note}" for (chapter, note), ids in concerned.items()]
    return noted, lines


def _about_the_questions(outcome: Outcome) -> Iterator[str]:
    for each in outcome.exercises:
        if each.manual_score is not None and not 0 <= each.manual_score <= each.max_score:
            bound = (
                f"above its maximum of {each.max_score:g}" if each.manual_score > 0 else "below 0"
            )
            yield f"Your mark of {each.manual_score:g} for {each.name} is {bound}."
        if each.is_beside and each.score is None:
            yield f"Read the cells next to {each.name} when you mark it: the answer may be there."
    unearned = [each for each in outcome.exercises if each.score == 0 and each.manual_score is None]
    if absent := [each for each in unearned if each.is_absent and each.max_score]:
        yield (
            f"The notebook lacks {', '.join(each.name for each in absent)}, and so loses "
            f"{sum(each.max_score for each in absent):g} point(s): added after the student got "
            "the chapter, or deleted."
        )


def _about_the_work(room: Classroom, outcome: Outcome) -> Iterator[str]:
    key = room.root, outcome.student_id, outcome.assignment
    marks = EarlierMarks(*key)
    if outcome.score is not None:
        marks.remember(outcome.score)
    best = marks.best_earlier()
    if best > (outcome.score or 0) + 1e-9 and outcome.status != "excused":
        now = "" if outcome.score is None else f" to {outcome.score:g}"
        yield f"A new version lowered the mark from {best:g}{now}."
    receipt = read_receipt(*key)
    if receipt.by_own_name:
        yield f"The sender is not on the roster, but the file names this student: {receipt.file}."


def _strangers(students: Sequence[Student]) -> dict[str, str]:
    """A note for each student who is known only from a file's name, if there is a class list."""
    known = [(s, spelling) for s in students if s.listed for spelling in _spellings(s)]
    spellings = [spelling for _, spelling in known]
    notes = {}
    for stranger in (student for student in students if known and not student.listed):
        found = [
            (score, index)
            for own in _spellings(stranger)
            for _, score, index in process.extract(own, spellings, scorer=fuzz.ratio, limit=6)
        ]
        best = max((score for score, _ in found), default=0)
        found.sort(key=lambda pair: (-pair[0], pair[1]))
        near = [_shown(known[i][0]) for score, i in found if score >= max(_NEAR, best - 15)]
        nearest = ", ".join(list(dict.fromkeys(near))[:3])
        notes[stranger.id] = "Not on the roster. " + (
            f"Nearest: {nearest}." if nearest else "Nobody on it has a similar name or id."
        )
    return notes


def _spellings(student: Student) -> list[str]:
    ids = {student.id, student.id.rstrip("0123456789"), *student.other_ids}
    ids.add((student.email or "").partition("@")[0])
    names = in_either_order(student.first_name, student.last_name)
    return sorted((names | set(map(letters, ids))) - {""})


def _shown(student: Student) -> str:
    name = ", ".join(filter(None, [student.last_name, student.first_name]))
    return f"{student.id} ({name})" if name else student.id
