import re

import pytest

from course_tools import layout
from tests.site.reader import ONLY_TINY, ONLY_WHOLE


def found(page, query):
    """The address of each result shown, best first."""
    page.get_by_role("searchbox").fill(query)
    page.locator("#results[aria-busy=false]").wait_for(state="attached")
    return page.locator("#results a").evaluate_all(
        "(all) => all.map((a) => a.getAttribute('href'))"
    )


def test_a_result_leads_to_its_section_and_back(site, page):
    page.goto(site.url)
    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("Vanishing gradients")
    page.locator("#results a[href^='0']").first.click()
    assert "vanish" in page.locator(":target").inner_text().lower()
    page.go_back()
    assert page.get_by_role("searchbox").input_value() == "Vanishing gradients"
    assert found(page, "<img src=x> (qqq") == []
    assert page.locator("#count").inner_text() == "Sections found: 0"


@ONLY_TINY
def test_what_was_typed_while_the_page_loaded_is_kept_and_survives_the_language_switch(site, page):
    held = []
    page.route("**/results.js", lambda route: held.append(route), times=1)
    page.goto(f"{site.url}search.html", wait_until="commit")
    page.get_by_role("searchbox").fill("vanishing gradient")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    page.locator("#results a").first.wait_for()
    page.get_by_role("link", name="中文").click()
    page.wait_for_url("**/zh/*")
    # The Chinese page has the term in translation only, and with a line break inside it.
    assert page.locator("#results li:has(a[href^='02']) p").inner_text() == "层数一多就有梯度消失。"
    assert page.get_by_role("searchbox").input_value() == "vanishing gradient"


@ONLY_TINY
def test_quotes_ask_for_a_phrase_and_printed_markup_stays_text(site, page):
    page.goto(f"{site.url}search.html")
    assert found(page, "gradient vanishing")
    assert found(page, '"vanishing gradient"')
    assert found(page, '"gradient vanishing"') == []
    assert found(page, "markup") == ["students.html#hand-in"]
    assert "<b>markup</b>" in page.locator("#results p").inner_text()


@ONLY_TINY
def test_the_guides_for_staff_are_behind_one_link_and_out_of_the_search(site, page):
    page.goto(f"{site.url}search.html")
    assert found(page, "authors") == []
    assert page.locator("#contents a[href='authors.html']").count() == 0
    page.get_by_role("link", name="For instructors and authors").click()
    page.locator("article").get_by_role("link", name="Authors", exact=True).click()
    page.wait_for_url("**/authors.html")


@ONLY_WHOLE
@pytest.mark.parametrize("edition", ["", "zh/"])
def test_other_spellings_and_questions_find_the_section_that_teaches_it(site, page, edition):
    headings = {
        "normalization": "Normalisation|归一化",
        "batchnorm": "Batch normalisation|批量归一化",
        "什么是梯度下降": "Walking downhill|往下坡走",
        "What is dropout?": "Dropout",
    }
    page.goto(f"{site.url}{edition}search.html")
    for query, heading in headings.items():
        found(page, query)
        first = page.locator("#results a:not([href^=glossary])").first.inner_text()
        assert re.fullmatch(heading, first), query


@ONLY_WHOLE
@pytest.mark.parametrize(("edition", "column"), [("", 1), ("zh/", 2)])
def test_every_glossary_term_is_found(site, page, edition, column):
    lines = (layout.DOCS / "glossary.md").read_text(encoding="utf-8").splitlines()
    terms = [line.split("|")[column].strip() for line in lines if line.startswith("|")][2:]
    assert len(terms) > 20
    page.goto(f"{site.url}{edition}search.html")
    assert [t for t in terms if not any("glossary.html#" in url for url in found(page, t))] == []


@ONLY_WHOLE
@pytest.mark.parametrize("edition", ["", "zh/"])
def test_what_people_type_leads_first_to_the_chapter_that_teaches_it(site, page, edition):
    taught_in = {
        "sigmoid函数": "05", "KL散度": "08", "M-P神经元": "03", "交叉熵损失": "08", "CNN": "11",
        "RNN": "11", "卷积神经网络": "11", "最大似然": "01", "感知器": "04 05", "过拟合": "10",
        '"learning rate"': "02", "nearest neighbor": "00", "squared_loss": "01",
        "backpropagation": "06",
    }  # fmt: skip
    page.goto(f"{site.url}{edition}search.html")
    for query, chapters in taught_in.items():
        first = next(url[:2] for url in found(page, query) if url[:2].isdigit())
        assert first in chapters.split(), query
