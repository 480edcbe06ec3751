"""One week of a class of four on Canvas, with the real commands: `example_class.py FOLDER`."""

import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat

from course_tools.authoring.chapters import source_notebook
from course_tools.submission.cells import role

CHAPTER = "01_linear_regression"
SLIPS = {
    "predict": "def predict(X, w, b):\n    return X @ w",
    "squared_loss": "def squared_loss(y_hat, y):\n    return np.mean((y_hat - y) ** 2)",
}
GRADEBOOK = """\
Student,ID,SIS User ID,Section,Chapter 1 (501)
    Points Possible,,,,20.00
"A, Student",4101,solved,1,
"B, Student",4102,two_slips,1,
"C, Student",4103,late,1,
"D, Student",4104,excused,1,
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
    print("\n" + (folder / "export" / sheet.name).read_text(encoding="utf-8-sig"), end="")


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
