"""`key.csv`. Marks are given by this file, so an instructor can correct it."""

from dataclasses import dataclass
from pathlib import Path

from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.platforms.sheet import as_number
from course_tools.quizzes.questions import KINDS
from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import Variant
from course_tools.spreadsheet import Value, read_table, write_csv

FILE = paths.QUIZ_KEY
_HEADER = ["paper", "question", "answer", "points", "kind", "name"]


@dataclass(frozen=True)
class Line:
    answer: str
    points: float
    kind: str
    name: str


Key = dict[int, list[Line]]  # by paper


def is_written(kind: str) -> bool:
    """A person gives it points. Of the other kinds, they only copy the answer."""
    return kind in ("bug", "reason")


def write_key(quiz: Quiz, folder: Path) -> None:
    rows = [
        (paper, number, _short(v), question.points, question.kind, question.name)
        for paper, variants in enumerate(quiz.papers, start=1)
        for number, (question, v) in enumerate(zip(quiz.questions, variants), start=1)
    ]
    write_csv(folder / FILE, _HEADER, rows)


def _short(variant: Variant) -> Value:
    try:
        return float(variant.answer)  # As text, -3 would be taken for a formula.
    except ValueError:
        return variant.answer or "see solutions.html"


def read_key(folder: Path) -> Key:
    path = folder / FILE
    # Marking reads only numbers and letters, so any encoding that Excel saves it in will do.
    table = read_table(path, lambda row: row[: len(_HEADER)] == _HEADER, "latin-1")
    if not table or not table.rows:
        raise CourseError(f"{path} lacks its columns: {', '.join(_HEADER)}.")
    papers: dict[int, dict[int, Line]] = {}
    for row, (paper, question, answer, points, kind, name, *_) in table.rows.items():
        worth = as_number(points)
        if not (paper.isdecimal() and question.isdecimal() and kind in KINDS) or worth is None:
            raise CourseError(f"{path} is damaged in row {row}.")
        papers.setdefault(int(paper), {})[int(question)] = Line(answer, worth, kind, name)
    key = {paper: [lines[n] for n in sorted(lines)] for paper, lines in papers.items()}
    forms = {tuple((line.name, line.kind, line.points) for line in each) for each in key.values()}
    if len(forms) > 1:
        raise CourseError(f"In {path}, every paper must have the same questions and points.")
    return key
