"""The files tell one story. The platforms' are read by the paths that their importers use."""

import csv
import re
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from course_tools import layout
from course_tools.platforms.moodle import without_emoticons
from course_tools.quizzes.drawing import Draw
from course_tools.quizzes.files import write_files
from course_tools.quizzes.questions import bank
from course_tools.quizzes.quiz import Quiz, Request
from course_tools.releasing.handout import library_files


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def key(folder):
    with (folder / "key.csv").open(encoding="utf-8-sig") as file:
        return {(int(row["question"]), int(row["paper"])): row for row in csv.DictReader(file)}


def test_the_key_answers_the_papers_which_give_nothing_away(made):
    papers, solved, rows = page(made / "papers.html"), page(made / "solutions.html"), key(made)
    assert not papers.select("script, link, img, table")
    assert papers.select("math") and "</" not in papers.text + solved.text
    both = zip(
        papers.select(".question:has(h2)"), solved.select(".question"), rows.values(), strict=True
    )
    for asked, answered, row in both:
        assert asked.div.text == answered.select_one(".asked").text
        assert row["name"] not in str(asked)
        if row["kind"] == "choose":
            lines = [[cell.text.strip() for cell in line("td")] for line in answered("tr")]
            assert [each.math.text for each in asked("li")] == [line[1] for line in lines]
            assert [line[0] for line in lines if line[2] in ("Right.", "正确。")] == [row["answer"]]
        if row["kind"] == "work":
            assert answered.h3.span.text.replace("−", "-").endswith(row["answer"])


def test_the_key_has_each_method_once_and_every_papers_result(made):
    rows, sections = key(made), page(made / "key.html").select(".question")
    assert len(sections) == 12
    for number, section in enumerate(sections, start=1):
        results = [each.b.text.replace("−", "-") for each in section.select(".answers td")]
        answers = [
            rows[number, paper]["answer"].lstrip("'").replace("−", "-") for paper in (1, 2, 3)
        ]
        assert len(section.select(".asked")) == 1
        if rows[number, 1]["kind"] == "bug":
            mended = [each.select("td > code")[0].text for each in section.select(".bugs tr")]
            assert all(
                a.endswith(mended[int(r[1:]) - 1]) for a, r in zip(answers, results, strict=True)
            )
        else:
            assert results == answers


def test_moodle_marks_as_the_key_does(made):
    rows, categories = key(made), []
    for question in ElementTree.parse(made / "moodle.xml").iter("question"):
        if question.get("type") == "category":
            categories.append(question.findtext("category/text"))
            continue
        paper = int(re.search(r"\((\d+)\)", question.findtext("name/text"))[1])
        row, answers = rows[len(categories), paper], question.findall("answer")
        text = question.find("questiontext/text")
        assert len(text) == 0 and text.text.startswith("<p>") and "$" not in text.text
        assert question.findtext("defaultgrade") == row["points"]
        if not answers:
            assert question.get("type") == "essay" and question.findtext("graderinfo/text")
            continue
        [right] = [each for each in answers if each.get("fraction") == "100"]
        assert all(each.findtext("feedback/text") for each in answers if each is not right)
        if question.get("type") == "numerical":
            assert right is answers[0] and right.findtext("text") == row["answer"]
            assert 0 < float(right.findtext("tolerance")) < 1e-4
        else:
            assert "ABCD"[answers.index(right)] == row["answer"]
    assert len(set(categories)) == 12
    assert all(each.startswith("$course$/top/期中-1/") for each in categories)


def test_canvas_marks_as_the_key_does(made):
    rows, archive = key(made), zipfile.ZipFile(made / "canvas.zip")

    def read(name):
        return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(name)))

    questions, settings = (each.get("href") for each in read("imsmanifest.xml").iter("file"))
    assessment = read(questions).find("assessment")
    assert settings == f"{assessment.get('ident')}/assessment_meta.xml"
    assert read(settings).findtext("title") == "期中-1"
    groups = assessment.findall("section/section")
    identifiers = [item.get("ident") for item in assessment.iter("item")]
    assert len(groups) == 12 and len(set(identifiers)) == len(identifiers)
    for number, group in enumerate(groups, start=1):
        assert group.findtext(".//selection_number") == "1" and group.findall("item")
        for item in group.iter("item"):
            row = rows[number, int(item.get("ident").rpartition("_")[2])]
            assert group.findtext(".//points_per_item") == row["points"]
            assert all(
                len(each) == 0 and each.text.startswith("<div>") for each in item.iter("mattext")
            )
            assert not re.search(r"&lt;/?(p|math)\b", item.findtext(".//mattext"))
            links = {each.get("linkrefid") for each in item.iter("displayfeedback")}
            assert links == {each.get("ident") for each in item.iter("itemfeedback")}
            scoring = item.findall(".//respcondition[setvar]/conditionvar")
            if row["kind"] == "work":
                [exact], low, high = (
                    [float(each.text) for each in item.iter(tag)]
                    for tag in ("varequal", "vargte", "varlte")
                )
                assert low[0] < exact == float(row["answer"]) < high[0] < low[0] + 2e-4
            elif row["kind"] == "choose":
                labels = [each.get("ident") for each in item.iter("response_label")]
                assert "ABCD"[labels.index(scoring[0].findtext("varequal"))] == row["answer"]
                assert len(links) == 4
            assert len(scoring) == (row["kind"] in ("work", "choose"))


def test_what_students_are_given_holds_no_question():
    shipped = [content for _, content in library_files()]
    shipped += [path.read_bytes() for path in layout.NOTEBOOKS.rglob("*.ipynb")]
    assert not any(b"course_tools.quizzes" in content for content in shipped)


@pytest.mark.proof
@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_each_paper_prints_on_sheets_of_its_own(made, browser, size):
    pages = [len(each.select(".page")) for each in page(made / "papers.html").select(".paper")]
    assert pages == [pages[0]] * 3 and pages[0] % 2 == 0
    with browser.new_page(offline=True) as tab:
        tab.goto((made / "papers.html").as_uri())
        assert len(re.findall(rb"/Type /Page\b", tab.pdf(format=size))) == sum(pages)


@pytest.mark.proof
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_short_quiz_takes_one_sheet_and_its_key_a_few_pages(browser, tmp_path, lang):
    """Every question is printed, beside others that bring the quiz to 15 minutes or more."""
    left, quizzes = Draw(lang).shuffled(bank(layout.chapters())), [[]]
    for question in left:
        if sum(each.minutes for each in quizzes[-1]) >= 15:
            quizzes.append([])
        quizzes[-1].append(question)
    with browser.new_page(offline=True) as tab:

        def printed(path):
            tab.goto(path.as_uri())
            return len(re.findall(rb"/Type /Page\b", tab.pdf(format="Letter")))

        for n, asked in enumerate(quizzes):
            papers = 2 if n else 120
            quiz = Quiz("q", Request(lang), "seed", asked).with_papers(papers, asked)
            write_files(quiz, [], tmp_path)
            assert printed(tmp_path / "papers.html") == 2 * papers, [each.name for each in asked]
            assert n or printed(tmp_path / "key.html") <= 4


def test_moodle_can_make_no_emoticon_of_a_formula():
    html = "<p>Is <code>len(y)</code> right?</p>\n<pre><code>f(n)</code></pre>"
    spared = r'<pre>.*?</pre>|<span class="nolink">[^<]*</span>'
    assert re.sub(spared, "", without_emoticons(html)) == "<p><code></code></p>\n"
    assert re.sub("</?span[^>]*>", "", without_emoticons(html)) == html
