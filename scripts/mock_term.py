"""A whole graded term, made by running one notebook for each chapter and copying the result.

Each copy gets its own points and time, so that `nncourse grade` finds nothing to run.
"""

import json
import os
import random
import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import nbformat
from nbgrader import api
from sqlalchemy import insert

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import Receipt, write_receipt
from course_tools.grading.consent import give_consent
from course_tools.grading.vouching import all_is_in
from course_tools.grading.whole_class import grade_class, jobs_of
from course_tools.releasing.release import refresh_release
from course_tools.students.roster import Student, add_students
from course_tools.submission.cells import role

FIRST_DUE = datetime(2020, 3, 2, 23, 59)  # in Shanghai, which is 8 hours ahead of UTC
MINUTES_LATE = [-600] * 12 + [0, 10, 16, 1455, 1456, 4000, 20000]
MODEL = "s0000"
CHAPTERS = 12


@dataclass(frozen=True)
class Work:
    """What one student did in one chapter."""

    points: dict[str, float] | None  # None: nothing was handed in
    minutes_late: int
    extension_days: int
    excused: bool


Term = dict[tuple[str, str], Work]  # by student and chapter


def make_term(room: Classroom, size: int) -> Term:
    """Also writes `policy.toml`, and Canvas's `gradebook.csv` with a column for each chapter."""
    students = [f"s{number:04}" for number in range(size)]
    add_students(room.root, (Student(s, "Student", s, None, _canvas_id(s)) for s in students))
    give_consent(room.root)  # Only the course's own solutions are run.
    chapters = room.chapters()[:CHAPTERS]
    for chapter in chapters:
        _hand_in_the_solution(room, chapter)
    full = {
        outcome.assignment: {each.grade_id: each.max_score for each in outcome.exercises}
        for outcome in grade_class(room).outcomes
        if outcome.student_id == MODEL
    }
    term = {(MODEL, chapter): Work(full[chapter], 0, 0, False) for chapter in chapters}
    chance = random.Random(17)
    for student in students[1:]:
        skill = chance.triangular(0.4, 1, 0.95)
        term |= {(student, chapter): _work(chance, skill, full[chapter]) for chapter in chapters}
    for week, chapter in enumerate(chapters):
        works = {student: term[student, chapter] for student in students[1:]}
        _copy_results(room, chapter, week, {s: work for s, work in works.items() if work.points})
    all_is_in(room, chapters)
    (room.root / "policy.toml").write_text(_policy(chapters, term), encoding="utf-8")
    (room.root / "gradebook.csv").write_text(_gradebook(chapters, students), encoding="utf-8")
    return term


def _work(chance: random.Random, skill: float, full: dict[str, float]) -> Work:
    points = {name: most if chance.random() < skill else 0 for name, most in full.items()}
    return Work(
        points if chance.random() > (1 - skill) / 4 else None,
        chance.choice(MINUTES_LATE),
        chance.choice([0] * 19 + [2]),
        chance.random() < 0.02,
    )


def _canvas_id(student: str) -> str:
    return f"4{student[1:]}"


def _hand_in_the_solution(room: Classroom, chapter: str) -> None:
    refresh_release(room, chapter)
    source = nbformat.read(paths.source(room.root, chapter), as_version=4)
    right = {cell.id: cell.source for cell in source.cells if role(cell) == "answer"}
    notebook = nbformat.read(paths.release(room.root, chapter), as_version=4)
    for cell in notebook.cells:
        cell.source = right.get(cell.id, cell.source)
    path = paths.submitted(room.root, MODEL, chapter)
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    path.with_name("timestamp.txt").write_text("2020-01-01 00:00:00 UTC", encoding="utf-8")


def _copy_results(room: Classroom, chapter: str, week: int, works: dict[str, Work]) -> None:
    due = FIRST_DUE + timedelta(weeks=week, hours=-8)
    times = {student: due + timedelta(minutes=work.minutes_late) for student, work in works.items()}
    for student, time in times.items():
        path = _link(paths.submitted(room.root, MODEL, chapter), room, "submitted", student)
        path.with_name("timestamp.txt").write_text(f"{time} UTC", encoding="utf-8")
        user = _canvas_id(student)
        name = f"student{student}_{user}_{user}{week:02}_lab.ipynb"
        record = Receipt(name, platform="canvas", platform_name=name, platform_id=user)
        write_receipt(room.root, student, chapter, record)

    graded = json.loads(paths.autograded(room.root, MODEL, chapter).read_bytes())
    drafts = room.root / "drafts"
    drafts.mkdir()
    for job in (job for job in jobs_of(room, chapter) if job.student != MODEL):
        draft = drafts / job.fingerprint / f"{chapter}.ipynb"
        if not draft.exists():
            draft.parent.mkdir()
            graded["metadata"]["nncourse"]["fingerprint"] = job.fingerprint
            draft.write_text(json.dumps(graded, indent=1), encoding="utf-8")
        _link(draft, room, "autograded", job.student)
    shutil.rmtree(drafts)
    _enter_points(room, chapter, works, times)


def _link(notebook: Path, room: Classroom, step: str, student: str) -> Path:
    path = room.root / step / student / notebook.stem / notebook.name
    path.parent.mkdir(parents=True)
    os.link(notebook, path)
    return path


def _enter_points(
    room: Classroom, chapter: str, works: dict[str, Work], times: dict[str, datetime]
) -> None:
    with room.gradebook() as gradebook:
        notebook = gradebook.find_notebook(chapter, chapter)
        cells = {cell.name: cell.id for cell in notebook.grade_cells}
        ids = {student: api.new_uuid() for student in works}
        rows = {
            api.SubmittedAssignment: [
                {"id": id, "assignment_id": notebook.assignment_id, "student_id": s}
                | {"timestamp": times[s]}
                for s, id in ids.items()
            ],
            api.SubmittedNotebook: [
                {"id": id, "assignment_id": id, "notebook_id": notebook.id} for id in ids.values()
            ],
            api.Grade: [
                {"notebook_id": id, "cell_id": cells[name], "auto_score": points}
                for student, id in ids.items()
                for name, points in (works[student].points or {}).items()
            ],
            api.Comment: [
                {"notebook_id": id, "cell_id": cell.id}
                for id in ids.values()
                for cell in notebook.solution_cells
            ],
        }
        for table, own in rows.items():
            gradebook.db.execute(insert(table), own)
        gradebook.db.commit()


def _policy(chapters: list[str], term: Term) -> str:
    """The first chapter is practice, every third counts double, and the last is not due yet."""
    lines = ['timezone = "Asia/Shanghai"', "drop_lowest = 2"]
    lines += ["[late]", "percent_per_day = 10", "grace_minutes = 15"]
    due = {chapter: FIRST_DUE + timedelta(weeks=week) for week, chapter in enumerate(chapters)}
    due[chapters[-1]] = datetime(2999, 1, 1)
    for week, chapter in enumerate(chapters):
        weight = 0 if week == 0 else 2 if week % 3 == 0 else 1
        lines += [f"[chapters.{chapter}]", f"due = {due[chapter]}", f"weight = {weight}"]
    for (student, chapter), work in term.items():
        if work.excused:
            lines += [f"[students.{student}.{chapter}]", "excused = true"]
        elif work.extension_days:
            extended = due[chapter] + timedelta(days=work.extension_days)
            lines += [f"[students.{student}.{chapter}]", f"due = {extended}"]
    return "\n".join(lines)


def _gradebook(chapters: list[str], students: list[str]) -> str:
    columns = [f"Chapter {int(chapter[:2])} ({500 + n})" for n, chapter in enumerate(chapters)]
    rows = [
        ["Student", "ID", "Section", *columns],
        ["    Points Possible", "", "", *["50.00"] * len(chapters)],
        *([f'"{s}, Student"', _canvas_id(s), "A", *[""] * len(chapters)] for s in students),
    ]
    return "".join(",".join(row) + "\n" for row in rows)
