"""Where each thing lies in a class folder. No other module spells out a path in it."""

from pathlib import Path

CONFIG = "nbgrader_config.py"
FORMAT = "format.txt"
POLICY = "policy.toml"
ROSTER_EXTRAS = "students.json"
NO_SANDBOX = "no-sandbox.txt"
QUIZ_KEY = "key.csv"
INTAKE_LIST = "intake.csv"
SLIDES, LAB_SHEET = "slides.html", "lab.html"
RESULTS = ("grades.csv", "grades_by_student.csv", "report.html")
TERM = "term"  # stands where a chapter's name could, for the term mark

SOURCE = "source"
RELEASE = "release"
SUBMITTED = "submitted"
AUTOGRADED = "autograded"
FEEDBACK = "feedback"
INTAKE = "intake"
EXPORT = "export"
QUESTIONS = "questions"
LECTURES = "lectures"
QUIZZES = "quizzes"
REPORTS = "reports"
BACKUPS = "backups"
CACHE = ".nncourse"


def source(root: Path, chapter: str) -> Path:
    return root / SOURCE / chapter / f"{chapter}.ipynb"


def release(root: Path, chapter: str) -> Path:
    return root / RELEASE / chapter / f"{chapter}.ipynb"


def submitted(root: Path, student: str, chapter: str) -> Path:
    return root.joinpath(SUBMITTED, student, chapter, f"{chapter}.ipynb")


def timestamp(root: Path, student: str, chapter: str) -> Path:
    return submitted(root, student, chapter).with_name("timestamp.txt")


def autograded(root: Path, student: str, chapter: str) -> Path:
    return root.joinpath(AUTOGRADED, student, chapter, f"{chapter}.ipynb")


def feedback_page(root: Path, student: str, chapter: str) -> Path:
    return root.joinpath(FEEDBACK, student, chapter, f"{chapter}.html")


def feedback_notebook(root: Path, student: str, chapter: str) -> Path:
    return root.joinpath(CACHE, "feedback-notebooks", chapter, f"{student}.ipynb")


def receipt(root: Path, student: str, chapter: str) -> Path:
    return root.joinpath(INTAKE, student, chapter, "record.json")


def lecture_folder(root: Path, chapter: str) -> Path:
    return root / LECTURES / chapter


def quiz_folder(root: Path, name: str) -> Path:
    return root / QUIZZES / name


def quizzes(root: Path) -> list[str]:
    """One that was replaced has a dot in its folder's name."""
    return sorted(path.name for path in (root / QUIZZES).glob("*/") if "." not in path.name)


def solved_runs(root: Path, chapter: str) -> Path:
    return root / CACHE / "solved" / chapter


def chapters(root: Path) -> list[str]:
    folders = (root / SOURCE).glob("*")
    return sorted(folder.name for folder in folders if source(root, folder.name).is_file())


def slots(root: Path, step: str) -> list[tuple[str, str]]:
    """Each student and chapter that has a folder under `SUBMITTED`, `AUTOGRADED` or `INTAKE`."""
    return sorted((path.parent.name, path.name) for path in (root / step).glob("[!.]*/[!.]*/"))
