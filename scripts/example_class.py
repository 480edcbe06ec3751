"""A short term of a class of four on Canvas, with the real commands: `example_class.py FOLDER`."""

import csv
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from course_tools import layout
from course_tools.authoring.chapters import source_notebook
from course_tools.quizzes.stored import restore
from course_tools.submission.cells import role

CHAPTER = "01_linear_regression"
SLIPS = {
    "predict": "def predict(X, w, b):\n    return X @ w",
    "squared_loss": "def squared_loss(y_hat, y):\n    return np.mean((y_hat - y) ** 2)",
}
GRADEBOOK = """\
Student,ID,SIS User ID,Section,Chapter 1 (501),Final exam (502),Course mark (503)
    Points Possible,,,,20.00,50.00,100.00
"A, Student",4101,solved,Monday,,46,
"B, Student",4102,two_slips,Monday,,31.5,
"C, Student",4103,late,Friday,,38,
"D, Student",4104,excused,Friday,,41,
"""
RULES = f"""
timezone = "Asia/Shanghai"
late.percent_per_day = 10
chapters.{CHAPTER}.due = 2026-03-02T23:59:00
"""
SETTLED = f"""
students.late.{CHAPTER}.handed_in = 2026-03-04T09:30:00
students.excused.{CHAPTER}.excused = true
"""
PARTS = f"""
parts.homework = {{ share = 15, items = ["{CHAPTER}"] }}
parts.quizzes = {{ share = 25, items = ["week-4"] }}
parts.exams = {{ share = 45, items = ["final"] }}
parts.project = {{ share = 15, items = ["{layout.PROJECT}"] }}
"""
PROJECT_CODE = """\
heights = np.loadtxt("data.csv")
plt.plot(heights)
plt.show()"""


def nncourse(*arguments: str | Path) -> None:
    print("\n$ nncourse", *arguments, flush=True)
    if code := subprocess.call([sys.executable, "-m", "course_tools", *arguments]):
        sys.exit(code)


def add_to_policy(folder: Path, lines: str) -> None:
    print(f"\nIn policy.toml:{lines}", end="")
    path = folder / "policy.toml"
    if lines not in path.read_text(encoding="utf-8"):
        with path.open("a", encoding="utf-8") as policy:
            policy.write(lines)


def hand_in(handout: Path, download: Path) -> None:
    """Three students answer the handout's notebook, and Canvas zips their files."""
    with zipfile.ZipFile(handout) as archive:
        blank = archive.read(next(n for n in archive.namelist() if n.endswith(".ipynb"))).decode()
    right = {
        cell.id: "\n".join(line for line in cell.source.split("\n") if "SOLUTION" not in line)
        for cell in source_notebook(CHAPTER).cells
        if role(cell) == "answer"
    }
    work = {"astudent_4101": right, "bstudent_4102": right | SLIPS, "cstudent_LATE_4103": right}
    with zipfile.ZipFile(download, "w") as archive:
        for number, (sender, answers) in enumerate(work.items(), 88001):
            notebook = nbformat.reads(blank, as_version=4)
            for cell in notebook.cells:
                cell.source = answers.get(cell.id, cell.source)
            archive.writestr(f"{sender}_{number}_week1.ipynb", nbformat.writes(notebook))


def sit_the_quiz(quiz_folder: Path) -> Path:
    """As a marker fills marks.csv. One student makes a named mistake wherever there is one."""
    stored, sheet = restore(quiz_folder), quiz_folder / "marks.csv"
    assert stored
    header, *rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    for number, (row, paper) in enumerate(zip(rows, stored[0].papers), start=1):
        has_slips, row[2] = row[0] == "two_slips", str(number)
        for column, variant in enumerate(paper, start=3):
            slips = [n for n, option in enumerate(variant.options) if option.mistake and has_slips]
            row[column] = (
                variant.answer if variant.options else str(variant.question.points - has_slips)
            )
            if slips:
                is_chosen = variant.question.kind == "choose"
                row[column] = "ABCD"[slips[0]] if is_chosen else variant.options[slips[0]].plain
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    print(f"\nIn {sheet}:\n{sheet.read_text(encoding='utf-8-sig')}", end="")
    return sheet


def hand_in_projects(download: Path) -> None:
    """Each is a zip of the notebook and its data."""
    notebook = nbformat.read(layout.NOTEBOOKS / f"{layout.PROJECT}.ipynb", as_version=4)
    next(cell for cell in notebook.cells if role(cell) == "answer").source = PROJECT_CODE
    with zipfile.ZipFile(download, "w") as archive:
        for number, letter in enumerate("abcd", start=1):
            with zipfile.ZipFile(own := io.BytesIO(), "w") as inner:
                inner.writestr("project/report.ipynb", nbformat.writes(notebook))
                inner.writestr("project/data.csv", f"1\n{number}\n2\n")
            name = f"{letter}student_{4100 + number}_{89000 + number}_project.zip"
            archive.writestr(name, own.getvalue())


def mark_projects(folder: Path) -> None:
    print("\nIn the formgrader, each section of each project gets four fifths of its marks.")
    with Gradebook(f"sqlite:///{folder.resolve() / 'gradebook.db'}") as gradebook:
        for notebook in gradebook.notebook_submissions(layout.PROJECT, layout.PROJECT):
            for grade in notebook.grades:
                grade.manual_score, grade.needs_manual_grade = 0.8 * grade.max_score, False
        gradebook.db.commit()


def main(folder: Path) -> None:
    nncourse("init", folder)
    downloads = folder / "example-downloads"
    downloads.mkdir(exist_ok=True)
    sheet, submissions = downloads / "gradebook.csv", downloads / "submissions.zip"
    sheet.write_text(GRADEBOOK, encoding="utf-8")
    nncourse("roster", folder, sheet)
    add_to_policy(folder, RULES)
    nncourse("handout", folder, "1")
    hand_in(folder / "handout-01.zip", submissions)
    nncourse("grade", folder, "--from", submissions, "--no-sandbox")  # The code is our own.
    add_to_policy(folder, SETTLED)
    nncourse("export", folder, sheet)

    nncourse("quiz", folder, "week-4", "0", "1", "2", "--questions", "5")
    nncourse("marks", folder, "week-4", sit_the_quiz(folder / "quizzes" / "week-4"))
    add_to_policy(folder, PARTS)
    nncourse("marks", folder, "final", sheet, "--column", "Final exam")
    hand_in_projects(downloads / "projects.zip")
    nncourse("grade", folder, "16", "--from", downloads / "projects.zip")
    mark_projects(folder)
    nncourse("export", folder, sheet, "term", "--column", "Course mark")
    print("\n" + (folder / "export" / sheet.name).read_text(encoding="utf-8-sig"), end="")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
