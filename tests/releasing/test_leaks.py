"""No file that holds an answer or a hidden test goes out, whatever its name and form."""

import gzip

import pytest
from nbconvert import get_exporter

from course_tools.classroom import paths
from tests.command_line import nncourse
from tests.files_only_class import save, zipped
from tests.gradable_class import CHAPTER, RIGHT, SECRET, GradableClass, add, source
from tests.grading.test_stock_nbgrader import nbgrader
from tests.holds.term import ONE, TWO, Term

HIDDEN = f"np.testing.assert_allclose(half(2 * {SECRET}), {SECRET})"


@pytest.fixture
def tiny(tmp_path):
    return GradableClass(tmp_path / "class")


def converted(kind):
    return get_exporter(kind)().from_notebook_node(source())[0].encode()


def beside(tiny, name, content):
    return save(content, paths.source(tiny.root, CHAPTER).parent / name)


@pytest.mark.parametrize(
    "name, content",
    [
        (f"{CHAPTER}.slides.html", lambda: converted("slides")),
        ("notes/week.md", lambda: converted("markdown")),
        ("old.zip", lambda: zipped({"a.gz": gzip.compress(converted("python"))})),
        ("mine.py", lambda: RIGHT["total"].encode()),
        ("todo.txt", lambda: HIDDEN.encode("utf-16")),
        (
            "key.docx",
            lambda: zipped({"word/document.xml": "<t>def double(x):</t><t>return 2*x</t>"}),
        ),
    ],
)
def test_it_stops_the_handout(tiny, name, content):
    path = beside(tiny, name, content())
    assert f"{path} holds" in nncourse("handout", tiny.root, code=1)
    assert not list(tiny.root.glob("*.zip"))


@pytest.mark.proof
def test_so_does_a_printout(tiny, browser):
    page = browser.new_page()
    page.set_content(f"<pre>{HIDDEN}</pre>")
    beside(tiny, "reading.pdf", page.pdf())
    assert "the cell half_test" in nncourse("handout", tiny.root, code=1)


def test_so_does_a_later_chapters_answer_but_not_an_earlier_ones(tmp_path):
    term = Term(tmp_path)
    save(b"def f01(x):\n    return 2 * x", paths.source(term.root, TWO).with_name("helpers.py"))
    term.run("handout")
    save(b"def f02(x):\n    return 2 * x", paths.source(term.root, ONE).with_name("draft.py"))
    assert "the cell f02" in term.run("handout", 1, code=1)


def test_other_files_go_out_and_are_listed(tiny):
    beside(tiny, "helpers.py", b"def slope(x):\n    return 2 * x\n")
    beside(tiny, "data/x.csv", f"1,{SECRET}".encode())
    assert "students also get: helpers.py, data/x.csv" in nncourse("handout", tiny.root)


def test_a_students_code_cannot_read_it(tiny):
    beside(tiny, "week.html", converted("slides"))
    beside(tiny, "data.csv", b"1")
    look = "def half(x):\n    assert glob.glob('*.*') == ['data.csv']\n    return x / 2"
    tiny.submit("one", add(tiny.work(half=look), "setup", "import glob"))
    assert tiny.grade()["one"].score == 7


@pytest.mark.proof
def test_it_stops_the_exchange(tiny, tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    tiny.configure(f"c.Exchange.root = {str(exchange)!r}")
    beside(tiny, "week.html", converted("slides"))
    with pytest.raises(AssertionError, match="week.html holds"):
        nbgrader(tiny.root, "release_assignment", CHAPTER)
    assert not list(exchange.rglob("*.*"))
