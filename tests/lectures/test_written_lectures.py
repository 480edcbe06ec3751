"""What every chapter's lecture must be, as far as its text shows."""

import re

import pytest

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring.chapters import written_notebook
from course_tools.lectures.text import course_lecture, read_lecture
from course_tools.lectures.votes import Votes
from course_tools.submission.cells import role

pytestmark = pytest.mark.parametrize("name", layout.chapters())

# As the teaching plan has them. Any other lecture takes 90.
MINUTES = {"00": 40, "01": 60, "03": 45, "04": 55, "06": 160}
FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$]+\$|```steps.+?```", re.DOTALL)
WORDS_IN_A_FORMULA = re.compile(r"\\text\{.*?\}|(?<!\\)%.*")


def editions(name):
    return [read_lecture(course_lecture(name, lang)) for lang in LANGUAGES]


def formulas(slide):
    found = FORMULA.findall("".join(slide.parts))
    return {"".join(WORDS_IN_A_FORMULA.sub("", each).split()) for each in found}


def test_it_fills_its_time_with_notes_on_every_slide(name):
    slides = editions(name)[0].slides
    assert 25 <= len(slides) + 3 <= (42 if name.startswith("06") else 36)  # A vote is two.
    assert sum(slide.minutes for slide in slides) == MINUTES.get(name[:2], 90)
    assert all(slide.notes for slide in slides)
    assert any("```steps" in part for slide in slides for part in slide.parts)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_three_votes_each_name_three_mistakes(name, lang):
    asked = [slide.vote for slide in read_lecture(course_lecture(name, lang)).slides if slide.vote]
    assert len(set(asked)) == len(asked) == 3
    for vote in asked:
        drawn = Votes(name, layout.SOLUTIONS / name).drawn(vote, lang)
        mistakes = {option.mistake for option in drawn.options} - {""}
        assert len(mistakes) == 3
        for text in (drawn.text, *mistakes):
            assert bool(re.search("[\u4e00-\u9fff]", text)) == (lang == "zh"), text


def test_the_editions_have_the_same_slides(name):
    def outline(slide):
        addresses = [address for _alt, address in slide.pictures]
        return slide.minutes, slide.vote, addresses, len(slide.parts), formulas(slide)

    english, chinese = editions(name)
    for en, zh in zip(english.slides, chinese.slides, strict=True):
        assert outline(en) == outline(zh), zh.place
        assert re.search("[\u4e00-\u9fff]", zh.notes), zh.place
    assert english.lab_sheet.count("\n|") == chinese.lab_sheet.count("\n|") >= 10


def test_no_line_of_an_answer_is_in_it(name):
    cells = written_notebook(name).cells
    answers = "".join(cell.source + "\n" for cell in cells if role(cell) == "answer")
    parts = re.findall(r"BEGIN SOLUTION\n(.*?)### END", answers, re.DOTALL)
    lines = {line.strip().removeprefix("return ") for part in parts for line in part.splitlines()}
    public = "".join(cell.source for cell in cells if role(cell) not in ("answer", "test"))
    for lang in LANGUAGES:
        path = course_lecture(name, lang)
        text = path.read_text(encoding="utf-8") + read_lecture(path).lab_sheet
        assert not [
            line for line in lines if len(line) > 20 and line in text and line not in public
        ]
