from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeReleaseFeedback

from course_lib.checks import Verdict
from course_tools import layout, markup
from course_tools.marks.outcomes import ExerciseOutcome, Outcome
from course_tools.results import feedback, write_feedback
from course_tools.submission.reading import read_notebook
from tests.files_only_class import LINES, make_class, marks, notebook, save

TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture
def outcome(tmp_path):
    make_class(tmp_path)
    graded = notebook(body=f"return '{TAG}'", hidden="\nassert 'hidden case'")
    graded.cells[3].outputs = [new_output("error", ename="E", evalue="", traceback=["hidden case"])]
    release = notebook()
    for book, answer in [(release, ""), (graded, f"As $x^2 \\text{{{TAG}}}$, {TAG} ![a](b)")]:
        essay = marks("essay", solution=True, grade=True, points=3)
        book.cells += [new_markdown_cell("Explain why."), new_markdown_cell(answer, metadata=essay)]
    save(release, tmp_path / "release" / LINES / f"{LINES}.ipynb")
    save(graded, tmp_path / "submitted" / "one" / LINES / f"{LINES}.ipynb")
    exercises = (
        ExerciseOutcome(
            "predict", "predict_test", 0, 2, Verdict("predict", False, f"The sign is wrong: {TAG}")
        ),
        ExerciseOutcome(
            "loss", "loss_test", 2, 2, Verdict("loss", True, "It passes."), f"Neat {TAG}"
        ),
        ExerciseOutcome("essay", "essay", None, 3),
    )
    path = save(graded, tmp_path / "autograded" / "one" / LINES / f"{LINES}.ipynb")
    return Outcome(
        "one", LINES, "graded", 1.5, 7, TAG, "张", "for the instructor", "en", 0.5, path, exercises
    )


def page(folder, outcome):
    return BeautifulSoup(write_feedback(folder, outcome).read_bytes(), "html.parser")


def test_each_exercise_has_its_task_answer_reason_and_comment(tmp_path, outcome):
    soup = page(tmp_path, outcome)
    predict, loss, essay = (section.text for section in soup("section"))
    assert all(text in predict for text in ["0 of 2", "Write predict", "def predict", "sign is"])
    assert "Neat" in loss and "were lost" not in loss
    assert "Not marked yet" in essay and "Explain why." in essay
    assert soup.select_one(".total").text == "1.5 of 7"
    assert "lateness: 0.5" in soup.text


@pytest.mark.parametrize("first, last, shown", [("三", "张", "张三"), ("A", "B", "A B")])
def test_a_name_is_in_its_own_order(tmp_path, outcome, first, last, shown):
    assert shown in page(tmp_path, replace(outcome, first_name=first, last_name=last)).text


def test_no_hidden_test_and_no_private_note(tmp_path, outcome):
    text = str(page(tmp_path, outcome))
    assert "hidden case" not in text and "for the instructor" not in text


def test_peoples_text_stays_text(tmp_path, outcome):
    soup = page(tmp_path, outcome)
    assert not soup(["img", "script"])
    assert soup.text.replace("\xa0", " ").count(TAG) == 7


def test_a_stale_page_does_not_outlive_its_score(tmp_path, outcome):
    path = write_feedback(tmp_path, outcome)
    bare = replace(outcome, score=None, notebook=None, exercises=(), late_penalty=0)
    soup = page(tmp_path, replace(bare, status="ungradable"))
    assert "could not be graded" in soup.text and soup.select_one(".total").text == ""
    write_feedback(tmp_path, replace(bare, status="missing"))
    assert not path.exists()


def test_the_page_is_in_the_students_language(tmp_path, outcome, monkeypatch):
    monkeypatch.setattr(layout, "NOTEBOOKS", tmp_path / "editions")
    monkeypatch.setattr(feedback, "translator", lambda lang: lambda text: f"{lang}:{text}")
    english, chinese = notebook(), notebook()
    chinese.cells[1].source = chinese.cells[4].source = "请写出"
    english.cells[4].source = "The task before the instructor's edit"
    save(english, layout.notebook_folder("en") / f"{LINES}.ipynb")
    save(chinese, layout.notebook_folder("zh") / f"{LINES}.ipynb")
    predict, loss, _ = page(tmp_path, replace(outcome, language="zh"))("section")
    assert "zh:Your answer" in predict.text and "请写出" in predict.text
    assert "Write loss" in loss.text


def test_nbgrader_releases_it(tmp_path, outcome):
    for name in ("timestamp.txt", "submission_secret.txt"):
        save(b"2026-03-01", tmp_path / "submitted" / "one" / LINES / name)
    path = write_feedback(tmp_path, outcome)
    (tmp_path / "exchange").mkdir()
    directory = CourseDirectory(root=str(tmp_path), course_id="c", assignment_id=LINES)
    ExchangeReleaseFeedback(coursedir=directory, root=str(tmp_path / "exchange")).start()
    released = (tmp_path / "exchange").rglob("*.html")
    assert [file.read_bytes() for file in released] == [path.read_bytes()]


def test_the_file_alone_shows_its_mathematics(tmp_path, outcome, browser):
    alone = save(write_feedback(tmp_path, outcome).read_bytes(), tmp_path / "mail" / "page.html")
    tab, requests = browser.new_page(viewport={"width": 375, "height": 700}), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(alone.as_uri())
    top, bottom = (tab.locator("mfrac > *").nth(n).bounding_box() for n in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    assert requests == [alone.as_uri()]
    assert tab.evaluate("document.documentElement.scrollWidth") == 375


def test_an_added_exercise_takes_no_text_of_the_lesson_or_of_another_as_its_task(tmp_path):
    name = f"{layout.chapters()[1]}.ipynb"
    release = read_notebook(layout.NOTEBOOKS / name)
    for label, task in [("first", []), ("second", [new_markdown_cell("Cube it.")]), ("third", [])]:
        answer = new_code_cell(metadata=marks(label, solution=True))
        release.cells += [*task, answer, new_code_cell(metadata=marks(f"{label}_test", grade=True))]
    _, questions = feedback._read_release(save(release, tmp_path / name), 0, "en")
    *own, first, second, third = (q.task for key, q in questions.items() if key.endswith("_test"))
    assert all(own) and (first, second, third) == ("", "Cube it.", "")


@pytest.mark.parametrize(
    "typed, html",
    [
        ("r**2 - 2*r*x + x**2", "r**2 - 2*r*x + x**2"),
        ("(a+b)*(c+d)*σ*.5 and x**-1*y[0]*2", "(a+b)*(c+d)*σ*.5 and x**-1*y[0]*2"),
        (
            "**Good**, *but* 很**重要**的",
            "<strong>Good</strong>, <em>but</em> 很<strong>重要</strong>的",
        ),
        ("one\r\ntwo", "one<br />\ntwo"),
        ("`a*b < c`", "<code>a*b &lt; c</code>"),
        ("```\na*b\nc\n```", "<pre><code>a*b\nc\n</code></pre>"),
        ("~~~\na*b < c\n~~~", "<pre><code>a*b &lt; c\n</code></pre>"),
        ("[https://a.edu](https://b.edu)", '<a href="https://b.edu">https://a.edu</a>'),
        ("so\n\n    a*b < c", "<pre><code>a*b &lt; c"),
        ("$a*b<c$", "<mi>b</mi><mo>&lt;</mo>"),
        ("[this](https://a.edu/b_c)", '<a href="https://a.edu/b_c">this</a>'),
        ("(https://a.edu/b?c=1).", '(<a href="https://a.edu/b?c=1">https://a.edu/b?c=1</a>).'),
        ("见https://a.edu/b。", '见<a href="https://a.edu/b">https://a.edu/b</a>。'),
        ("[go](javascript:alert(1)) <b>", "[go](javascript:alert(1)) &lt;b&gt;"),
    ],
)
def test_a_comment_keeps_what_was_typed(typed, html):
    assert html in markup.comment(typed)
    as_a_notebook_shows_it = markup.task(markup.comment_cell(typed))
    assert as_a_notebook_shows_it.strip() == markup.comment(typed).strip()


def test_aligned_equations_have_two_columns():
    html = markup.task("$$\n\\begin{aligned} a &= b \\\\ &< c \\end{aligned}\n$$")
    rows = BeautifulSoup(html, "html.parser")("mtr")
    assert [[cell.text for cell in row("mtd")] for row in rows] == [["a", "=b"], ["", "<c"]]


def test_bold_and_blackboard_letters_keep_their_style():
    html = markup.task(r"$\mathbf x \mathbb R \boldsymbol\delta \mathcal N \mathbf 1$")
    assert BeautifulSoup(html, "html.parser").math.text == "𝐱ℝ𝜹𝒩𝟏"


def test_broken_tex_is_shown_as_typed():
    assert "<code>\\left( x^</code>" in markup.prose("$\\left( x^$")


@pytest.mark.parametrize(
    "path", sorted(layout.NOTEBOOKS.rglob("[0-9]*.ipynb")), ids=lambda p: p.stem
)
def test_every_tasks_mathematics_is_typeset(path):
    tasks = [cell.source for cell in read_notebook(path).cells if cell.id.endswith("_task")]
    soup = BeautifulSoup("".join(map(markup.task, tasks)), "html.parser")
    assert soup.text and "$" not in soup.text
    assert [m.text for m in soup.select(".math") if not m.math or set(m.text) & set("\\&")] == []
