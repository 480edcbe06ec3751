"""One class, graded once: what the notes, the feedback and the report say of it is so."""

import json

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools import markup
from course_tools.classroom import paths
from course_tools.releasing.release import refresh_release
from course_tools.results.report import summarise
from tests.gradable_class import CHAPTER, SECRET, SETUP, GradableClass, add, cell, graded_cell

LACKING = "import numpy as np, not_on_the_grader as sns, math"
ANSWER = "Because 2*r*x is r**2."


def source_with_more(tiny):
    """Its own words for the markers, a check that they alone hide, and two questions to mark."""
    source = tiny.read("source")
    cell(source, "double_test").source = cell(source, "double_test").source.replace(
        "    case.hidden()\n", ""
    )
    scheme = "Be neat.\n\n=== BEGIN MARK SCHEME ===\nOne for tidiness\n=== END MARK SCHEME ==="
    source.cells += [
        new_markdown_cell("Explain why.", id="question"),
        graded_cell("essay", "Model.", new_markdown_cell, grade=True, solution=True, points=8),
        graded_cell("style", scheme, new_markdown_cell, task=True, locked=True, points=16),
    ]
    for each in source.cells:
        each.source = each.source.replace("HIDDEN TESTS", "PRIVATE")
    return source


def with_cell(notebook, place, new):
    notebook.cells.insert(notebook.cells.index(cell(notebook, "essay")) + place, new)
    return notebook


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    settings = "c.ClearHiddenTests.begin_test_delimeter = 'BEGIN PRIVATE'\n"
    settings += "c.ClearHiddenTests.end_test_delimeter = 'END PRIVATE'"
    tiny = GradableClass(tmp_path_factory.mktemp("true"))
    tiny.submit("early", tiny.work(double="def double(x):\n    return np.array([2.0, 6.0])"))
    tiny.configure(settings)
    tiny.write("source", source_with_more(tiny))
    refresh_release(tiny.room, CHAPTER)
    tiny.release = tiny.read("release")

    helped = tiny.work(
        double=cell(tiny.release, "double").source,
        total="def total(x):\n    return sum(double(x)) / 2",
        half="def half(x):\n    return double(x) / 4",
    )
    tiny.submit("helper", with_cell(helped, 1, new_markdown_cell(ANSWER)))
    slips = tiny.work(
        double="def double(x)\n    return 2 * x",
        total="def total(x):\n    return float(np.exp(x).max())",
        half="import not_on_the_grader as sns\ndef half(x):\n    return sns.half(x)",
        essay="YOUR ANSWER HERE\n",
    )
    tiny.submit("slips", slips)
    chinese = tiny.work(
        setup=SETUP.replace('"en"', '"zh"'),
        double=f"def double(x):\n    {LACKING}\n    return math.sqrt(4) * x",
        total="def total(x):\n    return np.e ** max(x)",
        half="def half(x):\n    return x / TWO",
    )
    add(chinese, "setup", f"{LACKING}\nTWO = int(math.sqrt(4))")
    tiny.submit("chinese", with_cell(chinese, 1, new_code_cell("# as 2 > 1")))
    tiny.grade()
    with tiny.room.gradebook() as gradebook:
        for name, score in [("half_test", 1), ("total_test", 2.5)]:
            gradebook.find_grade(name, CHAPTER, CHAPTER, "early").manual_score = score
        comment = gradebook.find_comment("half", CHAPTER, CHAPTER, "early")
        comment.manual_comment = f"{ANSWER}\nSee https://example.edu/a."
        gradebook.db.commit()
    tiny.grade()
    return tiny


def section(tiny, student, name):
    sections = BeautifulSoup(tiny.feedback(student), "html.parser")("section")
    return next(each for each in sections if each.h2.code.text == name)


def summary(tiny, name):
    exercises = summarise(list(tiny.outcomes.values())).exercises
    return next(each for each in exercises if each.name == name)


def test_nothing_hidden_goes_back_to_a_student(tiny):
    assert "but not the hidden ones" in section(tiny, "early", "double").text
    for student in tiny.outcomes:
        notebook = paths.feedback_notebook(tiny.root, student, CHAPTER).read_text(encoding="utf-8")
        for secret in (SECRET, str(2 * int(SECRET)), "tidiness", "Model."):
            assert secret not in tiny.feedback(student) + notebook


def test_the_marker_sees_the_mark_scheme(tiny):
    assert "One for tidiness" in cell(tiny.read("autograded", "early"), "style").source


def test_a_mark_above_the_maximum_and_a_later_question_are_held(tiny):
    for note in ["2.5 for total is not between 0 and 2", "lacks essay, which may have been added"]:
        assert note in tiny.rows()["early"]["note"]
        assert any(note in hold.reason for hold in tiny.outcomes["early"].holds)
    assert "not in the notebook that you handed in" in section(tiny, "early", "essay").text
    assert not any("lacks" in tiny.outcomes[each].note for each in ("helper", "slips", "chinese"))


def test_a_lowered_mark_is_not_explained_by_a_pass(tiny):
    why = section(tiny, "early", "half").select_one(".why").text
    assert why == "Your answer passes the test, but your instructor lowered the score."


def test_a_comment_arrives_as_it_was_typed(tiny):
    comment = section(tiny, "early", "half").select(".prose")[-1]
    assert ANSWER in comment.text and comment.br and comment.a["href"] == "https://example.edu/a"
    cells = json.loads(paths.feedback_notebook(tiny.root, "early", CHAPTER).read_bytes())["cells"]
    assert any("2*r*x is r**2.<br />\nSee <a " in markup.task(each["source"]) for each in cells)


def test_a_blank_written_answer_is_not_attempted(tiny):
    assert section(tiny, "slips", "essay").select_one(".why").text == "It has not been attempted."
    essay = summary(tiny, "essay")
    assert (essay.unattempted, essay.unmarked, essay.mistakes) == (2, 2, [])


@pytest.mark.parametrize(("student", "typed"), [("helper", ANSWER), ("chinese", "as 2 > 1")])
def test_an_answer_beside_its_cell_waits_for_a_mark(tiny, student, typed):
    note = tiny.outcomes[student].note
    assert "Not marked yet: essay" in note and "cells next to it" in note
    assert typed in section(tiny, student, "essay").text
    with tiny.room.gradebook() as gradebook:
        assert gradebook.find_grade("essay", CHAPTER, CHAPTER, student).needs_manual_grade
        assert gradebook.find_comment("essay", CHAPTER, CHAPTER, student).comment is None


@pytest.mark.parametrize("name", ["total", "half"])
def test_an_answer_that_calls_a_blank_one_was_attempted(tiny, name):
    assert "double is not written yet" in section(tiny, "helper", name).text
    assert (summary(tiny, name).unattempted, summary(tiny, name).blocked) == (0, {"double": 1})
    assert summary(tiny, "double").unattempted == 1


def test_a_syntax_error_is_called_one(tiny):
    why = section(tiny, "slips", "double").select_one(".why").text
    assert "SyntaxError" in why and "Your line: def double(x)\n" in why
    told = [mistake.description for mistake in summary(tiny, "double").mistakes]
    assert any(each.endswith("SyntaxError") for each in told)
    assert "no function" not in why + str(told) and ".py" not in why


def test_a_library_that_the_grader_lacks_costs_points_only_if_used(tiny):
    scores = {each.name: each.score for each in tiny.outcomes["chinese"].exercises}
    assert (scores["double"], scores["half"]) == (1, 4)
    assert "half may have failed because not_on_the_grader" in tiny.rows()["slips"]["note"]
    assert "You import not_on_the_grader" in section(tiny, "slips", "half").text


def test_wrong_answers_with_no_diagnosis_are_grouped_by_what_they_return(tiny):
    (mistake,) = summary(tiny, "total").mistakes
    assert mistake.students == ["slips", "chinese"]
    soup = BeautifulSoup((tiny.root / "report.html").read_bytes(), "html.parser")
    first = soup.find("h2", string="What to teach again").find_next("table")("tr")[1].text
    assert all(text in first for text in ["2 of 4", "20.085537 in place of 4", "np.exp(x).max()"])


@pytest.mark.proof
def test_on_a_phone_nothing_of_the_report_is_off_the_screen(tiny, browser):
    tab = browser.new_page(viewport={"width": 360, "height": 700})
    tab.goto((tiny.root / "report.html").as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    boxes = tab.evaluate("[...document.querySelectorAll('td')].map(c => c.getBoundingClientRect())")
    assert boxes and max(box["right"] for box in boxes) <= 360


def test_grading_restores_a_page_that_was_written_over(tiny):
    page = tiny.feedback("early")
    tiny.path("feedback", "early").with_suffix(".html").write_text("other", encoding="utf-8")
    tiny.grade()
    assert tiny.feedback("early") == page and tiny.summary.ran == 0
