"""`nncourse quiz`, as it is typed."""

import csv
import re
import shutil
from collections import Counter

import pytest

from course_tools import layout
from course_tools.students.roster import Student, add_students

FILES = {"papers.html", "key.html", "key.csv", "moodle.xml", "canvas.zip"}
OWN = """from course_tools.quizzes import by_reference, choose, work

@{kind}(ask="Is <b>$<<-n>>$</b> small?", solution="It is <<n>>.")
def mine(draw):
    n = draw.integers(1, 9)
    {line}
    return locals()
"""


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def key(class_dir, name):
    with (class_dir / "quizzes" / name / "key.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def own(class_dir, text, name="06_mine.py"):
    (class_dir / "questions").mkdir(exist_ok=True)
    (class_dir / "questions" / name).write_text(text, encoding="utf-8-sig", newline="\r\n")


def test_a_paper_for_each_student_spread_over_chapters_and_kinds(quiz, tmp_path):
    assert "roster is empty" in quiz("q 6", code=1)
    add_students(tmp_path, [Student(name) for name in ("ada", "bo", "张三")])
    said = quiz("q 6 8 9")
    assert files(tmp_path / "quizzes/q").keys() == FILES
    rows = key(tmp_path, "q")
    assert Counter(row["paper"] for row in rows) == {"1": 6, "2": 6, "3": 6}
    assert Counter(re.findall(r" (\d\d)_", said)) == {"06": 2, "08": 2, "09": 2}
    assert len({row["kind"] for row in rows}) == 4
    assert f"3 paper(s) of {sum(int(row['points']) for row in rows[:6])} points" in said


def test_the_seed_and_the_name_decide_the_numbers(quiz, tmp_path):
    quiz("q 6 --papers 4")
    first = files(tmp_path / "quizzes/q")
    assert "already holds" in quiz("q 6 --papers 4")
    shutil.rmtree(tmp_path / "quizzes/q")
    quiz("q 6 --papers 4")
    assert files(tmp_path / "quizzes/q") == first
    secret = (seed := tmp_path / "quizzes/secret-seed.txt").read_bytes().strip()
    assert len(secret) == 32 and not any(secret in content for content in first.values())
    quiz("other 6 --papers 4")
    assert key(tmp_path, "other") != key(tmp_path, "q")
    seed.unlink()
    assert "key.csv" in quiz("q 6 --papers 4", code=1)


def test_a_quiz_is_never_written_over(quiz, tmp_path):
    quiz("q 6 --papers 2")
    folder, rows = tmp_path / "quizzes/q", key(tmp_path, "q")
    first = files(folder)
    for change in ("6 --papers 3", "8 --papers 2", "6 --papers 2 --lang zh"):
        assert "may have been printed" in quiz(f"q {change}", code=1)
    (folder / "key.html").unlink()
    quiz("q 6 --papers 2")
    assert files(folder) == first

    (folder / "key.csv").write_text("my marks")
    assert "would change key.csv." in quiz("q 6 --papers 2", code=1)
    quiz("q 6 --papers 3 --replace")
    assert files(tmp_path / "quizzes/q.old1") == first | {"key.csv": b"my marks"}
    assert key(tmp_path, "q")[: len(rows)] == rows


def test_choosing_and_leaving_out(quiz, tmp_path):
    assert "softmax_by_hand" in quiz("a 8 --list") and not (tmp_path / "quizzes/a").exists()
    quiz("a 8 9 --papers 1 --only work --only derive_p_minus_y --without softmax_by_hand")
    asked = {row["name"]: row["kind"] for row in key(tmp_path, "a")}
    assert asked.pop("derive_p_minus_y") and set(asked.values()) == {"work"}
    assert "softmax_by_hand" not in asked
    assert "No question is from 0" in quiz("b 8 9 --papers 1 --questions 1")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("q 8 --papers 1 --questions 99", "99 questions, but there are only 6"),
        ("q 8 --papers 1 --questions 0", "1 or more"),
        ("q 8 --papers 0", "from 1 to 2000"),
        ("q 8 --papers 99999", "from 1 to 2000"),
        ("q 77 --papers 1", "no chapter '77'"),
        ("q 8 --papers 1 --lang fr", "no edition"),
        ("q 8 --papers 1 --only softmax_by_hnad", "Did you mean softmax_by_hand?"),
        ("q 8 --papers 1 --only bug --without bug", "No question is left"),
        ("../q 8 --papers 1", "cannot name a quiz"),
    ],
)
def test_a_bad_request_is_refused(quiz, tmp_path, words, message):
    assert message in quiz(words, code=1)
    assert not list(tmp_path.rglob("papers.html"))


def test_an_assignment_may_share_a_chapters_number(quiz, tmp_path):
    own(tmp_path, OWN.format(kind="work", line="answer = n"), "1_mine.py")
    both, alone = quiz("q 1 --list"), quiz("q 01_lines --list")
    assert both.count(" mine ") == both.count("bug_in_the_loss") == 1
    assert " mine " in alone and "bug_in_the_loss" not in alone


def test_the_guides_example(quiz, tmp_path):
    guide = (layout.DOCS / "quizzes.md").read_text(encoding="utf-8")
    own(tmp_path, re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], "04_mine.py")
    quiz(re.search(r"`nncourse quiz my-class (trial.*?)`", guide)[1])
    assert [row["name"] for row in key(tmp_path, "trial")] == ["margin_of_a_line"] * 3


def test_an_instructors_text_stays_text(quiz, tmp_path):
    line = 'answer, wrong = "yes", {"a": "no.", "b": "<i>", "c": "=1+1"}'
    own(tmp_path, OWN.format(kind="choose", line=line))
    quiz("q 6 --only mine --papers 2")
    paper = (tmp_path / "quizzes/q/papers.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in paper and "&lt;i&gt;" in paper and "<mo>−</mo>" in paper


@pytest.mark.parametrize(
    ("kind", "line", "message"),
    [
        ("work", "answer = m", "06_mine.py, line 6, mine: NameError"),
        ("work", "answer = (", "line 6"),
        ("work", "pass", "must set `answer`"),
        ("work", "answer = [n, n]", "one number"),
        ("work", "answer = n / 11", "unfit for hand work"),
        ("work", "answer, wrong = n, {'No slip.': n}", "two results are the same"),
        ("choose", "answer, wrong = n, {'a': -n}", "fewer than three"),
        ("choose", "answer, wrong = 0.125, {'a': 1, 'b': 2, 'c': 3}", "stands out by its length"),
        (
            "work",
            "by_reference('softmax', id, 'reworded')",
            "'reworded' stands in 0 of the mistakes of softmax",
        ),
    ],
)
def test_a_faulty_generator_is_explained(quiz, tmp_path, monkeypatch, kind, line, message):
    monkeypatch.setattr("course_tools.quizzes.variants._ATTEMPTS", 20)
    own(tmp_path, OWN.format(kind=kind, line=line))
    assert message in quiz("q 6 --only mine --papers 1", code=1)
