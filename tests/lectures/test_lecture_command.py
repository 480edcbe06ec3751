"""`nncourse lecture`, on a class whose one chapter is its instructor's own."""

import io
import shutil

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell
from PIL import Image

from course_tools.lectures.text import read_lecture
from course_tools.lectures.typesetting import blocks
from course_tools.releasing.release import create_class
from tests import gradable_class
from tests.command_line import nncourse
from tests.gradable_class import CHAPTER, SECRET, GradableClass
from tests.lectures import room

DEMO = """\
from course_lib.figures import plots
from course_lib.figures.explorer import Slider, explore

def draw(height):
    fig, ax = plots.figure(size=(6, 2))
    ax.plot([0, 1], [0, double(height)])
    ax.set_ylim(0, 9)
    return fig

plots.show(draw(4), "A line.")
explore(draw, "A moving line.", height=Slider("Height", [1, 2, 3], 2))"""
VOTES = """\
from course_tools.quizzes import choose

@choose(ask="What is $2^3$?", solution="Three twos.")
def power(draw):
    answer, wrong = 8, {"It is multiplied.": 6, "It is added.": 5, "They are swapped.": 9}
    return locals()
"""
LECTURE = r"""# Doubling

Notes (2 min): Welcome <b>all</b>.

## It moves

![](figures/lines-2.png?height=3)

## Step by step

```steps
2x &= x + x % by definition
&= 3x - x % add and take away
```

. . .

```python
# no slide
```

<script>window.hacked = 1</script>

讲稿（3 分钟）：Slowly.

## A vote

Vote: power
"""
NEXT = "91_next"


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    course = GradableClass(tmp_path_factory.mktemp("class"))
    source = gradable_class.source()
    source.cells.append(new_code_cell(DEMO, id="lines", metadata={"tags": ["demo"]}))
    course.write("source", source)
    nncourse("lecture", course.root, "90")
    return course.root


@pytest.fixture
def folder(drawn, tmp_path):
    place = shutil.copytree(drawn, tmp_path / "my class 班") / "lectures" / CHAPTER
    (place / "votes.py").write_text(VOTES, encoding="utf-8")
    return place


def remake(folder, text, *options, code=0):
    (folder / "lecture.md").write_bytes(text.encode() if isinstance(text, str) else text)
    return nncourse("lecture", folder.parents[1], "90", *options, code=code)


def test_a_first_run_names_the_figures_and_drafts_a_slide_for_each(folder):
    assert {p.name for p in (folder / "figures").iterdir()} == {"lines.png", "lines-2.png"}
    assert Image.open(folder / "figures/lines.png").format == "PNG"
    titles = [slide.title for slide in read_lecture(folder / "lecture.md").slides]
    assert titles == ["A tiny chapter", "lines", "lines-2"]
    assert SECRET not in (folder / "slides.html").read_text(encoding="utf-8")


def test_an_edit_reaches_the_deck_with_no_new_run_and_is_never_replaced(folder):
    (folder / "lab.md").write_text("Ask about $x^2$.", encoding="utf-8")
    assert "to run: 0 of 1" in remake(folder, LECTURE)
    assert "Step by step" in (folder / "slides.html").read_text(encoding="utf-8")
    assert "Ask about" not in (folder / "slides.html").read_text(encoding="utf-8")
    assert "Ask about" in (folder / "lab.html").read_text(encoding="utf-8")
    nncourse("lecture", folder.parents[1], "90", "--lang", "zh")
    assert (folder / "lecture.md").read_text(encoding="utf-8") == LECTURE
    assert 'lang="zh-Hans"' in (folder / "zh/slides.html").read_text(encoding="utf-8")[:99]


@pytest.mark.parametrize(
    "start",
    ["讲稿（半分钟）：", "**讲稿**（1 分钟）：", "备注: ", "**Notes (2 min):** ", "> notes: "],
)
def test_a_note_is_not_projected_however_it_is_begun(tmp_path, start):
    (path := tmp_path / "lecture.md").write_text(f"## One\nNote: seen\n{start}Hush", "utf-8")
    (slide,) = read_lecture(path).slides
    assert (slide.parts, slide.notes) == (["Note: seen\n"], "Hush")


def test_a_file_from_notepad_gives_the_same_deck(folder):
    remake(folder, LECTURE)
    clean = (folder / "slides.html").read_bytes()
    remake(folder, LECTURE.replace("\n", "  \r\n").encode("utf-8-sig"))
    slides = [
        BeautifulSoup(page, "lxml").select_one("#deck").get_text().split()
        for page in (clean, (folder / "slides.html").read_bytes())
    ]
    assert slides[0] == slides[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LECTURE.encode("gbk"), "is not UTF-8"),
        ("", "holds no slide"),
        ("Hello\n\n## One", "line 1: begin each slide"),
        ("# One\n\n## Two\n![](figures/line.png)", "line 3: there is no picture figures/line.png"),
        ("## One\n![](figures/lines-2.png?height=7)", "It has: height = 1, 2, 3"),
        ("## One\nVote: powers", "there is no vote powers. This chapter has: power"),
    ],
    ids=range(6),
)
def test_a_slip_is_named_and_the_last_deck_stays(folder, text, message):
    before = (folder / "slides.html").read_bytes()
    assert message in remake(folder, text, code=1)
    assert (folder / "slides.html").read_bytes() == before


def test_the_deck_works_offline_and_prints_a_page_a_slide(folder, browser):
    picture = io.BytesIO()
    Image.new("RGB", (40, 30)).save(picture, "jpeg")
    (folder / "my photo (1).JPG").write_bytes(picture.getvalue())
    remake(folder, LECTURE + "##照片\n\n**注意：**见图 ![](my photo (1).JPG)")
    with room.opened(browser, folder / "slides.html") as page:
        page.keyboard.press("ArrowRight")
        shown, slider = page.locator(".present img"), page.locator(".present input")
        first = shown.get_attribute("src")
        assert page.locator(".present output").inner_text() == "3"
        slider.click(position={"x": 2, "y": 5})
        assert shown.get_attribute("src") != first
        page.wait_for_function("document.activeElement === document.body")
        page.keyboard.press("ArrowRight")
        assert page.locator(".present .step:visible").count() == 1
        page.keyboard.press("ArrowRight")
        page.locator(".present .step").nth(1).wait_for()
        assert page.evaluate("window.hacked") is None
        assert "From minute 2, for 3 min" in page.locator(".present .notes").text_content()
        assert page.locator(".reason .right").text_content().split()[1].startswith("8")
        assert page.locator(".reason .wrong").count() == 3
        assert room.faults(page) == []
        pages = [each.extract_text() for each in room.printed(page, prefer_css_page_size=True)]
        assert len(pages) == 6 and "no slide" in pages[2] and "Slowly" not in pages[2]


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("- A line\n" * 20, "overflows"),
        ("$$" + "x + " * 60 + "1$$", "overflows"),
        (r"$\nosuch$", "Undefined control sequence"),
        ("![](figures/lines.png)\n" * 4, "shows its figure at only"),
    ],
    ids=range(4),
)
def test_the_check_of_slides_can_fail(folder, browser, body, fault):
    remake(folder, f"## One\n\n{body}")
    with room.opened(browser, folder / "slides.html") as page:
        assert fault in " ".join(room.faults(page))


@pytest.mark.parametrize(("lang", "cause"), [("en", "wrong sign"), ("zh", "正负号")])
def test_the_next_deck_opens_with_the_classs_mistakes_and_no_names(tmp_path, lang, cause):
    course = GradableClass(tmp_path)
    later = tmp_path / "source" / NEXT / f"{NEXT}.ipynb"
    later.parent.mkdir()
    shutil.copy(course.path("source"), later)
    negated = "def double(x):\n    return -2 * x"
    course.submit("ada", course.work(double=negated, total="def total(x):\n    return x.ada_sum()"))
    course.submit("bob", course.work(double=negated + "  # bob"))
    course.submit("eve")

    def slides():
        nncourse("lecture", tmp_path, "91", "--lang", lang)
        page = (tmp_path / "lectures" / NEXT / "slides.html").read_bytes()
        return BeautifulSoup(page, "lxml").select(".slide")

    assert len(slides()) == 1
    course.grade()
    _title, review = slides()
    (row,) = review.select("li")
    assert cause in row.text and row.b.text in ("2 of 3", "2/3") and row.code.text == "double"
    assert not any(name in review.text for name in ("ada", "bob", "eve"))

    nncourse("init", tmp_path.with_name(f"next-{lang}"), "--like", tmp_path)
    copied = tmp_path.with_name(f"next-{lang}") / "lectures" / NEXT
    assert (copied / "lecture.md").exists() and not (copied / "slides.html").exists()


@pytest.mark.proof
def test_a_class_gets_the_courses_lecture_with_its_votes_and_lab_sheet(tmp_path):
    create_class(tmp_path, "zh", ["01_linear_regression"])
    nncourse("lecture", tmp_path, "1")
    folder = tmp_path / "lectures/01_linear_regression"
    made = {"lecture.md", "lab.md", "votes.py", "slides.html", "lab.html", "figures"}
    assert {path.name for path in folder.iterdir()} == made
    assert "课堂投票" in (folder / "slides.html").read_text(encoding="utf-8")
    assert "检查点" in (folder / "lab.html").read_text(encoding="utf-8")
    assert (folder / "figures/show_penguins.png").exists()


@pytest.mark.parametrize("text", ["**注意：**这是", "**一个**细胞？**许多**细胞", "**A:** b"])
def test_bold_closes_beside_chinese_punctuation(text):
    assert "*" not in blocks(text) and blocks(text).count("<strong>") == text.count("**") // 2
