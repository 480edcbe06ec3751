"""`nncourse site OUT --class CLASS`."""

import json
import zipfile
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect

from course_tools.authoring.chapters import source_notebook
from course_tools.classroom import paths
from course_tools.site.runtime import fetch
from tests import gradable_class
from tests.command_line import nncourse
from tests.gradable_class import CHAPTER, RIGHT, SECRET, GradableClass, cell, graded_cell
from tests.site.reader import check, exercise, served, watched_page

LINES = "01_linear_regression"
SCALE = """def scale(x):
    ### BEGIN SOLUTION
    return x * factor + 0 * 271828
    ### END SOLUTION"""
ESSAY = "Squares are <b>smooth</b>.\n\n平方处处可导。"
PRIVATE = [SECRET, "271828", "Model answer", "Scheme", "ada_lovelace", "For my eyes", "5eed5eed"]


def edited_class(root):
    course, source = GradableClass(root), gradable_class.source()
    written = "### BEGIN SOLUTION\nModel answer\n### END SOLUTION"
    task = "Be neat.\n\n=== BEGIN MARK SCHEME ===\nScheme\n=== END MARK SCHEME ==="
    source.cells += [
        new_markdown_cell("#### Why?\n\nSee [the data](my%20factor.txt), and [nothing](gone.txt)."),
        graded_cell("why", written, new_markdown_cell, solution=True, grade=True, points=3),
        new_code_cell("%load_ext autoreload\nfactor = int(open('my factor.txt').read())"),
        graded_cell("scale", SCALE, solution=True),
        graded_cell(
            "cell-1", "assert scale(2) == 14, 'Twice 7'", grade=True, locked=True, points=1
        ),
        new_code_cell("print(str(scale(1)) + 'th' + 'ing')"),
        graded_cell("neat", task, new_markdown_cell, task=True, locked=True, points=1),
    ]
    cell(source, "why").id = "9f8e7d"  # JupyterLab gives a new cell an id of its own.
    course.write("source", source).with_name("my factor.txt").write_text("7")
    policy = f"""timezone = "Asia/Shanghai"
chapters.{CHAPTER}.due = 2027-03-01T23:59:00
students.ada_lovelace.{CHAPTER}.due = 2027-03-09T12:00:00"""
    course.submit("ada_lovelace")
    course.grade()
    files = {
        "policy.toml": policy,
        "quizzes/secret-seed.txt": "5eed5eed",
        f"lectures/{CHAPTER}/lecture.md": "# My talk\nNotes: For my eyes",
        f"lectures/{CHAPTER}/lab.md": "Scheme",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course, out = edited_class(tmp_path_factory.mktemp("class")), tmp_path_factory.mktemp("out")
    with pytest.MonkeyPatch.context() as patch:  # as on a machine with no npm
        patch.setattr(fetch, "user_cache_path", lambda name: course.root)
        patch.setattr(fetch, "which", lambda name: None)
        said = nncourse("site", out, "--class", course.root)
    return SimpleNamespace(course=course, out=out, said=said)


def test_it_has_the_classs_text_dates_files_and_deck(built):
    page = (built.out / f"{CHAPTER}.html").read_text(encoding="utf-8")
    assert "Due 2027-03-01 23:59 (Asia/Shanghai)" in page and "Be neat." in page
    assert f'href="notebooks/{CHAPTER}/my%20factor.txt"' in page and "gone.txt" in built.said
    assert "My talk" in (built.out / f"slides/{CHAPTER}.html").read_text(encoding="utf-8")
    assert "截止时间：2027-03-01" in (built.out / "zh/index.html").read_text(encoding="utf-8")
    assert not {"instructors.html", f"{LINES}.html"} & {p.name for p in built.out.iterdir()}


def test_it_holds_nothing_private(built):
    for path in (path for path in built.out.rglob("*") if path.is_file()):
        contents = [path.read_bytes()]
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                contents = [archive.read(n) for n in archive.namelist() if "course_lib/" not in n]
        elif "mathjax" in path.parts or path.parent.name == "slides":
            contents = [contents[0].partition(b"window.MathJax")[0]]  # whose numbers are glyphs
        for secret in [*PRIVATE, "7thing", "03-09", "return x / 2", "BEGIN SOLUTION"]:
            assert not any(secret.encode() in content for content in contents), (path, secret)


def test_a_leak_or_the_worked_answers_are_refused(built, tmp_path):
    root = built.course.root
    assert "no worked" in nncourse("site", tmp_path, "--class", root, "--solutions", code=1)
    (leak := built.course.path("source").with_name("notes.py")).write_text(SCALE)
    assert "would go to the students" in nncourse("site", tmp_path, "--class", root, code=1)
    leak.unlink()
    assert not any(tmp_path.iterdir())


@pytest.mark.proof
def test_a_student_answers_it_on_the_page_and_is_graded(tmp_path, browser):
    course, out = edited_class(tmp_path / "class"), tmp_path / "out"
    lines = source_notebook(LINES)
    lines.cells.remove(cell(lines, "show_noise_shapes"))  # A slide shows its figure.
    cell(lines, "predict_test").source += "\n    case([[7]], [1], 1, gives=[8])"
    paths.source(course.root, LINES).parent.mkdir()
    nbformat.write(lines, paths.source(course.root, LINES))
    nncourse("site", out, "--class", course.root)
    assert "Another noise" in (out / f"slides/{LINES}.html").read_text(encoding="utf-8")
    with served(out) as url, watched_page(browser, url) as page:
        page.goto(f"{url}zh/{LINES}.html")
        assert "漏" in check(page, "predict", "def predict(X, w, b):\n    return X @ w")
        assert check(page, "predict", "def predict(X, w, b):\n    return X @ w + b")[0] == "✓"

        page.goto(f"{url}{CHAPTER}.html")
        assert "wrong sign" in check(page, "double", "def double(x):\n    return -2 * x")
        assert "Twice 7" in check(page, "scale", "def scale(x):\n    return x")
        for name, code in (RIGHT | {"scale": "def scale(x):\n    return factor * x"}).items():
            assert check(page, name, code) == f"✓ {name} passes the visible tests."
        exercise(page, "why").get_by_role("textbox").fill(ESSAY)
        page.reload()
        expect(exercise(page, "why").get_by_role("textbox")).to_have_value(ESSAY)
        expect(page.locator("#your-work .count")).to_have_text("4 of 4 exercises passed")
        with page.expect_download() as download:
            page.locator("#your-work .save").click()
        saved = course.path("submitted", "bob")
        download.value.save_as(saved)

        exercise(page, "why").get_by_role("button", name="Reset").click()
        page.locator("#your-work input").set_input_files(saved)
        expect(exercise(page, "why").get_by_role("textbox")).to_have_value(ESSAY)
    assert ESSAY in ["".join(c["source"]) for c in json.loads(saved.read_bytes())["cells"]]
    scores = {each.name: each.score for each in course.grade()["bob"].exercises}
    assert scores == {"double": 1, "total": 2, "half": 4, "why": None, "cell-1": 1, "neat": None}
