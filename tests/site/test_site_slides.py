"""Every deck and lab sheet of the whole course, and the two editions' runs."""

import json
import re

import pytest

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.lectures.deck import Deck
from course_tools.lectures.text import course_lecture, read_lecture
from course_tools.site.edition import Edition
from tests.lectures import room

pytestmark = [pytest.mark.proof, pytest.mark.parametrize("chapter", layout.chapters())]
TIMED = {"compare_speed"}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_slide_fits_and_the_lab_sheet_is_one_page(
    whole_site, browser, tmp_path, chapter, lang
):
    edition = whole_site / Edition(lang).folder
    assert f'href="slides/{chapter}.html"' in (edition / f"{chapter}.html").read_text("utf-8")
    with room.opened(browser, edition / "slides" / f"{chapter}.html") as page:
        assert room.faults(page) == []
    sheet = Deck(chapter, lang, read_lecture(course_lecture(chapter, lang)), None).lab_page()
    (tmp_path / "lab.html").write_text(sheet, encoding="utf-8")
    with room.opened(browser, tmp_path / "lab.html") as page:
        assert [len(room.printed(page, format=paper)) for paper in ("A4", "Letter")] == [1, 1]
        assert not re.search(r"[$\\]|\*\*", " ".join(page.locator("p, td, li").all_inner_texts()))


def test_both_editions_print_the_same_numbers(whole_site, chapter):
    """A translated string could be a key that the library looks up."""

    def numbers(outputs):
        return sorted(re.findall(r"\d+\.\d+", " ".join(each.get("text", "") for each in outputs)))

    files = (whole_site / f".nncourse-site/{chapter}.{lang}.json" for lang in LANGUAGES)
    english, chinese = (json.loads(path.read_bytes())["outputs"] for path in files)
    assert english.keys() == chinese.keys()
    for demo in english.keys() - TIMED:
        assert [each["kind"] for each in english[demo]] == [each["kind"] for each in chinese[demo]]
        assert numbers(english[demo]) == numbers(chinese[demo]), demo
