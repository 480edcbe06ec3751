"""Three students and two chapters. Each has 2 points for a function and 8 for an essay."""

import copy
import csv
import os
import shutil
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from course_lib.checks import Verdict
from course_tools.authoring.chapters import KERNEL
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.migrate import write_format
from course_tools.grading.consent import give_consent
from course_tools.releasing.release import create_class, refresh_release
from course_tools.submission.cells import our_metadata, role
from course_tools.submission.stamps import add_stamps
from tests.command_line import nncourse
from tests.export.importers import rows_of
from tests.files_only_class import save, zipped
from tests.gradable_class import empty_gradebook, graded_cell

ONE, TWO = CHAPTERS = "01_one", "02_two"
NAMES = {"ana": "Ana Ruiz", "ben": "Ben Okafor", "cy": "Cy Young", "dee": "Dee Berg"}
USERS = {student: str(4101 + n) for n, student in enumerate(NAMES)}
LISTED = ["ana", "ben", "cy"]
BLANK = "YOUR ANSWER HERE"
POLICY = f"""
timezone = "Asia/Shanghai"
chapters.{ONE}.due = 2020-03-01T23:59:00
"""
PENALTY = "late.percent_per_day = 10"


def source(chapter):
    name = f"f{chapter[:2]}"
    answer = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [
        graded_cell(name, answer, solution=True),
        graded_cell(f"{name}_test", f"assert {name}(2) == 4", grade=True, locked=True, points=2),
        graded_cell("essay", "Because.", new_markdown_cell, grade=True, solution=True, points=8),
    ]
    return new_notebook(
        cells=cells, metadata={"kernelspec": KERNEL, "nncourse": {"chapter": chapter}}
    )


def run_here(notebook, *_, **__):
    names = {}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        try:
            exec(cell.source, names)
            verdict = Verdict(cell.id, True, "It passes.")
        except Exception:
            verdict = Verdict(cell.id, False, "It fails.", kind="wrong")
        if role(cell) == "test":
            our_metadata(cell).update(verdict.as_json())
    our_metadata(notebook).update(notes=[], flagged=False)


@contextmanager
def without_kernels():
    def one_by_one(work, jobs, if_fatal):
        return ((job, work(job)) for job in jobs)

    with (
        mock.patch("course_tools.grading.steps.run_notebook", run_here),
        mock.patch("course_tools.grading.try_source.run_notebook", run_here),
        mock.patch("course_tools.grading.whole_class.run_all", one_by_one),
        mock.patch("course_tools.results.refresh_feedback.run_all", one_by_one),
        mock.patch("compileall.compile_dir"),
        mock.patch("course_tools.grading.whole_class.template_for"),
    ):
        yield


@cache
def fresh_class():
    folder = TemporaryDirectory()
    root = Path(folder.name)
    write_format(root)
    for chapter in CHAPTERS:
        save(source(chapter), paths.source(root, chapter))
    save(empty_gradebook(), root / "gradebook.db")
    create_class(root, "en", CHAPTERS)
    for chapter in CHAPTERS:
        refresh_release(Classroom.open(root), chapter)
    give_consent(root)
    return folder


class Term:
    def __init__(self, folder):
        self.folder, self.numbers = folder, count(88001)
        self.root = shutil.copytree(fresh_class().name, folder / "class")
        self.handouts = {
            c: add_stamps(nbformat.read(paths.release(self.root, c), 4)) for c in CHAPTERS
        }
        self.run("roster", self.sheet(students=LISTED))
        self.policy()

    def run(self, command, *arguments, code=0):
        self.said = nncourse(command, self.root, *arguments, code=code)
        return self.said

    def policy(self, *lines, base=POLICY):
        save("\n".join([base, *lines]).encode(), self.root / "policy.toml")

    def file(self, content, suffix):
        data = content.encode() if isinstance(content, str) else content
        return save(data, self.folder / f"{next(self.numbers)}{suffix}")

    def work(self, chapter=ONE, body="2 * x", essay=BLANK):
        notebook = copy.deepcopy(self.handouts[chapter])
        notebook.cells[0].source = f"def f{chapter[:2]}(x):\n    return {body}"
        notebook.cells[2].source = essay
        return notebook

    def canvas(self, student, late=False):
        return f"{student}_{'LATE_' * late}{USERS[student]}_{next(self.numbers)}_hw.ipynb"

    def download(self, files, saved=None):
        """A key is a path, or a student whose file Canvas names."""
        named = {self.canvas(k) if k in USERS else k: v for k, v in files.items()}
        texts = {k: v if isinstance(v, str) else nbformat.writes(v) for k, v in named.items()}
        path = self.file(zipped(texts), ".zip")
        if saved:
            os.utime(path, (saved.timestamp(),) * 2)
        return path

    def take(self, files, *options, saved=None):
        return self.run("grade", "--from", self.download(files, saved), *options)

    def mark(self, student, score, name="essay", chapter=ONE, comment=None):
        with Classroom.open(self.root).gradebook() as gradebook:
            gradebook.find_grade(name, chapter, chapter, student).manual_score = score
            if comment:
                gradebook.find_comment(name, chapter, chapter, student).manual_comment = comment
            gradebook.db.commit()

    def sheet(self, cells=None, students=NAMES):
        rows = [
            "Student,ID,SIS User ID,Section,Lab 1 (1),Lab 2 (2),Total (3)",
            "Points Possible,,,,10,10,100",
        ]
        for student in students:
            own = ((cells or {}).get((student, each), "") for each in (*CHAPTERS, "term"))
            rows.append(",".join([NAMES[student], USERS[student], student, "A", *own]))
        return self.file("\n".join(rows), ".csv")

    def export(self, sheet, *arguments):
        self.run("export", sheet, *arguments)
        return rows_of(self.root / "export" / sheet.name)

    def sent(self, chapter=ONE):
        """The cells of ana, ben and cy, with 0 for missing work."""
        column = ["--column", "Total"] if chapter == "term" else []
        rows = self.export(self.sheet(), chapter, "--zero-missing", *column)
        return [row[4 + (*CHAPTERS, "term").index(chapter)] for row in rows[2:5]]

    def note(self, student, chapter=ONE):
        with (self.root / "grades.csv").open(encoding="utf-8-sig") as file:
            notes = {(r["student_id"], r["assignment"]): r["note"] for r in csv.DictReader(file)}
        return notes[student, chapter]

    def feedback(self, student):
        return paths.feedback_page(self.root, student, ONE).read_text(encoding="utf-8")
