import csv
from itertools import count

import pytest

from tests.command_line import nncourse
from tests.gradable_class import GradableClass
from tests.quizzes.seeds import seeded

ROSTER = "id,name,section,TA\n001,Ana Ruiz,Mon,Li\n002,Bo Chen,Mon,Li\n003,张三,<Fri>,Wu\n"
QUESTIONS = """from course_tools.quizzes import choose, reason, work

@work(ask="What is half of $<<-n>>$?", solution="It is $<<answer>>$.")
def half_of(draw):
    n = 2 * draw.integers(1, 40) + 1
    answer, wrong = -n / 2, {"The sign is lost.": n / 2}
    return locals()

@choose(ask="What is $<<n>> + 2$?", solution="It is $<<answer>>$.")
def two_more(draw):
    n = draw.integers(20, 80)
    answer, wrong = n + 2, {"Too low.": n - 2, "Too high.": n + 4, "Nothing is added.": n}
    return locals()

@reason(ask="Why is $<<n>>$ odd?", scheme=["One.", "Two.", "Three."])
def why_odd(draw):
    n = 2 * draw.integers(1, 40) + 1
    return locals()
"""
HEADER = "student_id,name,paper,q1_answer,q2_answer,q3_points"


class Marked(GradableClass):
    """Three students, and a quiz of 2 + 2 + 3 points."""

    def __init__(self, root):
        super().__init__(root)
        nncourse("roster", root, self.file("roster.csv", ROSTER))
        self.file("questions/90_mine.py", QUESTIONS)
        with seeded(count()):
            nncourse("quiz", root, "week-3", "90")
        self.folder = root / "quizzes" / "week-3"
        with (self.folder / "key.csv").open(encoding="utf-8-sig") as file:
            self.key = {
                (int(r["paper"]), int(r["question"])): r["answer"] for r in csv.DictReader(file)
            }

    def file(self, name, text):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")
        return self.root / name

    def right(self, paper, /, **changed):
        cells = {
            "paper": paper,
            "q1": self.key[paper, 1],
            "q2": self.key[paper, 2],
            "q3": 3,
        } | changed
        return f"00{paper},," + ",".join(f'"{cell}"' for cell in cells.values())

    def take(self, *rows, options=(), code=0, file="sheet.csv", header=HEADER):
        sheet = self.file(file, "\n".join([header, *rows]))
        return nncourse("marks", self.root, "week-3", sheet, *options, code=code)

    def column(self, heading="week-3"):
        return [row[heading] for row in self.rows("grades_by_student.csv").values()]

    def page(self, student, name="week-3"):
        return (self.root / "feedback" / student / name / f"{name}.html").read_text(
            encoding="utf-8"
        )


@pytest.fixture
def room(tmp_path):
    return Marked(tmp_path)
