"""A student's work on the site: in the browser, out as a notebook, and back in."""

import copy
import csv
import json
import subprocess
import sys
from collections import defaultdict
from itertools import permutations

import nbformat
import pytest
from playwright.sync_api import expect

from course_tools.authoring.chapters import student_notebook
from course_tools.submission.rebuild import rebuild
from course_tools.submission.stamps import add_stamps
from course_tools.workspace.update.merge import merge
from tests.site.reader import (
    FORCE,
    ONLY_WHOLE,
    START,
    check,
    exercise,
    reference_answers,
    write,
    written,
)
from tests.stored import unpack

pytestmark = ONLY_WHOLE
MINE = FORCE + 'return -k * x - c * v  # 我的 "</textarea>"'


@pytest.fixture
def without_python(page):
    """Saves the time that Python takes to start."""
    script = {"body": "", "content_type": "text/javascript"}
    page.context.route("**/worker.js", lambda route: route.fulfill(**script))


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my notebook").click()
    assert download.value.suggested_filename == f"{START}.ipynb"
    return download.value.path().read_bytes()


def open_file(page, content, name):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a notebook").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(page.locator(".news")).to_contain_text(name)
    return page.locator(".news").inner_text()


def bring_back(page, name, text):
    if not exercise(page, name).locator(".history").is_visible():
        exercise(page, name).get_by_role("button", name="History").click()
    version = exercise(page, name).locator(".history li").filter(has_text=text)
    version.get_by_role("button", name="Bring back").click()


def test_work_and_progress_follow_a_reload_another_tab_and_the_other_language(site, page):
    page.goto(f"{site.url}{START}.html")
    other = page.context.new_page()
    other.goto(f"{site.url}zh/{START}.html")
    page.bring_to_front()
    assert "passes" in check(page, "spring_force", MINE)
    assert written(other, "spring_force") == MINE
    write(other, "pairwise_distances", "# begun")
    other.close()
    page.reload()
    assert written(page, "spring_force") == MINE
    assert written(page, "pairwise_distances") == "# begun"
    expect(page.locator("#outline [data-state=passed]")).to_have_count(1)
    count = len(reference_answers(START))
    page.goto(f"{site.url}glossary.html")
    expect(page.locator("#contents .progress:visible")).to_have_text(f"1/{count}")
    page.go_back()
    write(page, "spring_force", "# changed, so no longer known to pass")
    expect(page.locator("#contents .progress:visible")).to_have_text(f"0/{count}")


def test_work_that_format_2_kept_in_the_browser_opens(site, page, without_python, tmp_path):
    kept = json.loads((unpack("version_2.tar.xz", tmp_path) / "browser.json").read_bytes())
    page.goto(f"{site.url}glossary.html")
    page.evaluate("kept => Object.assign(localStorage, kept)", kept)
    page.goto(f"{site.url}{START}.html")
    assert written(page, "spring_force").endswith("# 我的解答")
    assert written(page, "pairwise_distances").endswith("return A - B")
    expect(page.locator("#outline [data-state=passed]")).to_have_count(1)
    bring_back(page, "resting_position", "# a first thought")
    assert written(page, "resting_position") == "# a first thought"
    assert (
        page.evaluate("({...localStorage})")[key := f"nncourse/{START}/pairwise_distances"]
        == kept[key]
    )


def test_the_page_the_grader_and_update_choose_the_same_copy_of_an_answer(
    site, page, without_python
):
    release = student_notebook(START)
    place = next(n for n, cell in enumerate(release.cells) if cell.id == "spring_force")
    texts = [release.cells[place].source, "# notes", MINE, "spring_force = lambda *_: 0"]
    page.goto(f"{site.url}{START}.html")
    for number, copies in enumerate(permutations(texts, 2)):
        own = add_stamps(copy.deepcopy(release))
        own.cells[place : place + 1] = [
            nbformat.from_dict({**release.cells[place], "source": text}) for text in copies
        ]
        open_file(page, json.dumps(own).encode(), f"{number}.ipynb")
        graded = rebuild(release, defaultdict(str), own)
        updated, _ = merge(release, own, START)
        chosen = {c.source for c in [*graded.cells, *updated.cells] if c.id == "spring_force"}
        assert chosen == {written(page, "spring_force")}, copies


def test_the_other_editions_stub_replaces_no_answer(site, page, without_python):
    page.goto(f"{site.url}{START}.html")
    write(page, "spring_force", MINE)
    open_file(page, json.dumps(student_notebook(START, "zh")).encode(), "blank.ipynb")
    assert written(page, "spring_force") == MINE


def test_a_reset_can_be_taken_back_even_after_a_reload(site, page, without_python):
    page.goto(f"{site.url}{START}.html")
    force = exercise(page, "spring_force")
    write(page, "spring_force", MINE)
    force.get_by_role("button", name="Reset").dblclick()
    assert written(page, "spring_force").endswith("raise NotImplementedError()")
    page.reload()
    bring_back(page, "spring_force", "我的")
    assert written(page, "spring_force") == MINE


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })",
        "Storage.prototype.setItem = () => { throw new Error(); }",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_page_says_so_and_still_downloads(site, page, without_python, refusal):
    page.add_init_script(refusal)
    page.goto(f"{site.url}{START}.html")
    write(page, "spring_force", MINE)
    expect(exercise(page, "spring_force").get_by_role("alert")).to_contain_text("not saved")
    assert MINE in [cell.source for cell in nbformat.reads(downloaded(page), 4).cells]


def test_a_downloaded_notebook_is_graded(site, page, without_python, tmp_path):
    page.goto(f"{site.url}{START}.html")
    for name, code in reference_answers(START).items():
        write(page, name, code if name != "spring_force" else FORCE + "return x")
    content = downloaded(page)
    nbformat.validate(nbformat.reads(content, nbformat.NO_CONVERT))
    assert site.url.encode() in content

    def nncourse(*arguments):
        subprocess.run([sys.executable, "-m", "course_tools", *arguments], check=True)

    nncourse("init", tmp_path / "class")
    folder = tmp_path / "class/submitted/ana" / START
    folder.mkdir(parents=True)
    (folder / f"{START}.ipynb").write_bytes(content)
    nncourse("grade", tmp_path / "class", START, "--no-sandbox")
    with (tmp_path / "class/grades.csv").open(encoding="utf-8-sig") as sheet:
        (row,) = csv.DictReader(sheet)
    assert float(row["score"]) == float(row["max_score"]) - 1 > 0


def test_a_notebook_as_people_save_it_loads_and_any_other_file_changes_nothing(
    site, page, without_python
):
    page.goto(f"{site.url}{START}.html")
    write(page, "spring_force", MINE)
    saved = downloaded(page)
    from_colab, bare = json.loads(saved), json.loads(saved)
    for cell in from_colab["cells"]:
        cell["metadata"] = {"id": cell.pop("id")}
    for cell in bare["cells"]:
        cell.update(id="", metadata={}, source="".join(cell["source"]).replace("\n", "\r\n"))
    forms = {
        "plain.ipynb": saved,
        "marked (1).ipynb.txt": b"\xef\xbb\xbf" + saved,
        "colab.ipynb": json.dumps(from_colab).encode(),
        "bare.ipynb": json.dumps(bare).encode(),
    }
    write(page, "resting_position", "# only on the page")
    for name, content in forms.items():
        write(page, "spring_force", "# newer")
        news = open_file(page, content, name)
        assert news.startswith(f"Answers loaded from {name}: 1.")
        assert "left out" not in news
        assert written(page, "spring_force") == MINE
    bring_back(page, "spring_force", "# newer")

    other, blank = (json.dumps(student_notebook(c)).encode() for c in ("04_perceptron", START))
    assert "chapter 04_perceptron" in open_file(page, other, "other.ipynb")
    assert "has no answer" in open_file(page, blank, "blank.ipynb")
    for number, content in enumerate([b"", b"%PDF", b"null", b'{"cells": [null]}', saved[:900]]):
        assert "is not a notebook" in open_file(page, content, f"<b>{number}.ipynb")
    assert written(page, "spring_force") == "# newer"
    assert written(page, "resting_position") == "# only on the page"


def test_no_run_of_resets_and_opened_notebooks_loses_an_answer(site, page, without_python):
    page.goto(f"{site.url}{START}.html")
    files = []
    for word in ("first", "second"):
        write(page, "spring_force", f"# {word} file")
        files.append(downloaded(page))
    for word in ("first", "second"):
        write(page, "spring_force", f"# {word} thought")
        exercise(page, "spring_force").get_by_role("button", name="Reset").click()
    write(page, "spring_force", "# third thought")
    for number, content in enumerate(files):
        open_file(page, content, f"{number}.ipynb")
    page.reload()
    for text in ("first thought", "third thought", "second file", "second thought", "first file"):
        bring_back(page, "spring_force", text)
        assert written(page, "spring_force") == f"# {text}"


def test_failed_checks_do_not_push_a_right_answer_out_of_the_history(site, page):
    page.goto(f"{site.url}{START}.html")
    check(page, "spring_force", MINE)
    for number in range(22):
        check(page, "spring_force", f"slip {number}")
    bring_back(page, "spring_force", "我的")
    assert written(page, "spring_force") == MINE
    assert exercise(page, "spring_force").locator(".history li").count() == 20


def test_the_top_link_gives_their_notebook_once_they_have_begun(site, page, without_python):
    page.goto(f"{site.url}{START}.html")
    write(page, "spring_force", MINE)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my notebook").click()
    assert MINE in [cell.source for cell in nbformat.read(download.value.path(), 4).cells]


def test_a_tick_goes_when_an_answer_that_it_uses_changes(site, page):
    chapter = "06_backpropagation"
    answers = reference_answers(chapter)
    page.goto(f"{site.url}{chapter}.html")
    for name in ("dense_backward", "backward_pass", "momentum_step"):
        check(page, name, answers[name])
    write(page, "dense_backward", answers["dense_backward"].replace("axis=0", "axis=1"))
    dependent = exercise(page, "backward_pass")
    assert "✓" not in exercise(page, "dense_backward").inner_text()
    assert "✓" not in dependent.inner_text() and "Check this one again" in dependent.inner_text()
    page.goto(f"{site.url}glossary.html")
    expect(page.locator("#contents .progress:visible")).to_have_text(f"1/{len(answers)}")
    page.go_back()
    bring_back(page, "dense_backward", "axis=0")
    expect(dependent).to_have_attribute("data-state", "passed")


def test_an_opened_notebook_is_checked_with_one_press(site, page):
    notebook, answers = student_notebook(START), reference_answers(START)
    for cell in notebook.cells:
        cell.source = (answers | {"spring_force": FORCE + "return x"}).get(cell.id, cell.source)
    page.goto(f"{site.url}{START}.html")
    open_file(page, json.dumps(notebook).encode(), "mine.ipynb")
    page.get_by_role("button", name="Check all").click()
    count = len(answers)
    expect(page.locator(".news")).to_contain_text(f"{count - 1} of {count}", timeout=120_000)
    expect(exercise(page, "spring_force")).to_have_attribute("data-state", "failing")
