"""`nncourse quiz`, as it is typed."""

import csv
import re
import shutil
from collections import Counter

import pytest

from course_tools import layout
from course_tools.quizzes.questions import Question
from course_tools.quizzes.quiz import Quiz, Request
from course_tools.students.roster import Student, add_students

FILES = {"papers.html", "key.html", "solutions.html", "key.csv", "marks.csv", "quiz.json"}
FILES |= {"moodle.xml", "canvas.zip"}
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


def test_a_new_quiz_has_new_numbers_whatever_it_is_called(quiz, tmp_path):
    words, keys = "q 6 --papers 6 --only step_for_an_output_weight", []
    for again in (" --replace", " --replace", "", ""):
        quiz(words + again)
        keys.append(str(key(tmp_path, "q")))
        if len(keys) > 1:
            shutil.rmtree(tmp_path / "quizzes/q")
    assert len(set(keys)) == 4 and str(key(tmp_path, "q.old1")) == keys[0]


def test_a_quiz_is_printed_again_from_what_was_stored(quiz, tmp_path):
    own(tmp_path, OWN.format(kind="work", line="answer = n"))
    quiz("q 6 --only mine --papers 4")
    first = files(folder := tmp_path / "quizzes/q")
    own(tmp_path, OWN.format(kind="work", line="answer = 2 * n"))
    for name in FILES - {"quiz.json"}:
        (folder / name).unlink()
    assert "already holds" in quiz("q 6 --only mine --papers 4")
    assert files(folder) == first


def test_a_quiz_is_never_written_over(quiz, tmp_path):
    quiz("q 6 --papers 2")
    folder, rows = tmp_path / "quizzes/q", key(tmp_path, "q")
    (folder / "key.csv").write_text("my key")
    (folder / "marks.csv").write_text("my marks")
    first = files(folder)
    for change in ("6 --papers 1", "6 --papers 3", "8 --papers 2", "6 --papers 2 --lang zh"):
        assert "Nothing was written" in quiz(f"q {change}", code=1)
    quiz("q 6 --papers 2")
    assert files(folder) == first
    quiz("q 6 --papers 3 --replace")
    assert files(tmp_path / "quizzes/q.old1") == first
    assert key(tmp_path, "q")[: len(rows)] == rows
    assert (folder / "marks.csv").read_text() == "my marks"


def codes(folder):
    return re.findall(r"· (\w{6}) · page 1 ", (folder / "papers.html").read_text(encoding="utf-8"))


def test_a_late_student_gets_a_paper_and_the_printed_ones_keep_their_code(quiz, tmp_path):
    add_students(tmp_path, [Student("ada"), Student("bo")])
    quiz("q 6")
    before, rows = codes(folder := tmp_path / "quizzes/q"), key(tmp_path, "q")
    add_students(tmp_path, [Student("cy")])
    assert "Added papers 3 to 3" in quiz("q 6")
    assert key(tmp_path, "q")[: len(rows)] == rows and codes(folder)[:2] == before
    assert all(code in (folder / "key.html").read_text(encoding="utf-8") for code in codes(folder))
    assert b"cy" in (folder / "marks.csv").read_bytes()


def test_the_code_covers_every_paper():
    def asking(last):
        answers = iter([1, 2, 3, last])
        generator = lambda draw: {"answer": next(answers, None) or 9}  # noqa: E731
        return Question("q", "work", 2, 2, "<<answer>>?", ["<<answer>>"], generator)

    def code(last):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("course_tools.quizzes.quiz.for_practice", lambda *_: [])
            asked = [asking(last)]
            return Quiz("q", Request("en"), "seed", asked).with_papers(4, asked).code(1)

    assert code(4) == code(4) != code(5)


def test_questions_that_the_class_has_met_come_last(quiz, tmp_path):
    asked = []
    for name in "abc":
        assert "run out" not in quiz(f"{name} 0 10 --papers 1 --questions 4")
        asked += [row["name"] for row in key(tmp_path, name)]
    assert len(set(asked)) == 12 and "asked in b" in quiz("d 0 10 --list")
    quiz("d 6 --papers 1 --only bug")
    assert "met these before: bug_in_backpropagation (in d)" in quiz("e 6 --papers 1 --only bug")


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
        ("q 8 --papers 1 --questions 99", "99 questions, but only"),
        ("q 8 --papers 1 --questions 0", "1 or more"),
        ("q 8 --papers 0", "from 1 to 2000"),
        ("q 8 --papers 99999", "from 1 to 2000"),
        ("q 77 --papers 1", "no chapter '77'"),
        ("q 8 --papers 1 --lang fr", "no edition"),
        ("q 8 --papers 1 --only softmax_by_hnad", "Did you mean softmax_by_hand?"),
        ("q 8 --papers 1 --only bug --without bug", "No question is left"),
        ("q 4 --papers 1 --only bug_in_the_update --only one_perceptron_update", "share a paper"),
        ("term 8 --papers 1", "cannot name a quiz"),
        ("01_lines 8 --papers 1", "cannot name a quiz"),
        ("../q 8 --papers 1", "cannot name a quiz"),
    ],
)
def test_a_bad_request_is_refused(quiz, tmp_path, words, message):
    assert message in quiz(words, code=1)
    assert not list(tmp_path.rglob("papers.html"))


def test_an_assignment_may_share_a_chapters_number(quiz, tmp_path):
    own(tmp_path, OWN.format(kind="work", line="answer = n"), "1_mine.py")
    both, alone = quiz("q 1 --list"), quiz("q 01_lines --list")
    assert both.count("mine ") == both.count("prediction_of_a_line") == 1
    assert "mine " in alone and "prediction_of_a_line" not in alone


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


def test_six_questions_have_all_four_kinds_on_any_seed(quiz, tmp_path):
    for number in range(12):
        quiz(f"q{number} 6 8 9 --papers 1")
        assert len({row["kind"] for row in key(tmp_path, f"q{number}")}) == 4
        shutil.rmtree(tmp_path / f"quizzes/q{number}")
