import html
import re
import shutil

import pytest
from typer.testing import CliRunner

from course_tools.cli import app
from course_tools.commands import site as command
from course_tools.site import builder, edition
from course_tools.site.folder import SiteFolder
from course_tools.site.guides import guide_names
from course_tools.site.links import broken_links, relinked
from tests.site.tiny_course import edit


def nncourse(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def read(path):
    return path.read_text(encoding="utf-8")


def words(path):
    return html.unescape(re.sub(r"<[^>]*>", "", read(path)))


@pytest.fixture
def site(tiny_site, course, tmp_path, monkeypatch):
    """A site to build again, in English only, since Sphinx is slow to start."""
    monkeypatch.setattr(builder, "broken_links", lambda draft, pictures: [])
    monkeypatch.setattr(builder, "LANGUAGES", ["en"])
    return shutil.copytree(tiny_site, tmp_path / "site")


def test_a_page_has_the_stub_and_its_points_and_printed_text_stays_text(tiny_site):
    page = tiny_site / "01_lines.html"
    assert "raise NotImplementedError()" in words(page)
    assert "course_lib.progress" not in words(page)
    assert "passes" not in words(page)
    assert "2 points ·\nAnswer it in the notebook" in words(page)
    assert "done &lt;b&gt;```</pre>" in read(page)
    assert 'alt="An &#34;empty&#34; plot."' in read(page)


def test_the_chinese_site_uses_a_translation_where_there_is_one(tiny_site):
    assert "学生指南" in words(tiny_site / "zh/students.html")
    assert "Hand in" in words(tiny_site / "zh/authors.html")
    assert "2. 深度" in read(tiny_site / "zh/notebooks/02_depth.ipynb")
    assert 'href="01_lines.html">1</a>' in read(tiny_site / "zh/glossary.html")


def test_alt_text_and_controls_are_translated_when_a_page_is_written():
    control = {"label": "Hint", "values": ["Reset"], "start": 0, "is_choice": True}
    picture = {"file": "a.webp", "frames": ["a.webp"], "width": 1, "height": 1, "alt": "Search"}
    fragment = edition.Edition("zh").fragment("explorer.html", controls=[control], **picture)
    assert re.findall("搜索|提示|重置|Search|Hint|Reset", fragment) == ["搜索", "提示", "重置"]


def test_solutions_adds_folded_answers_and_no_hidden_test_and_reruns_nothing(site):
    result = nncourse("site", site, "--solutions")
    assert result.exit_code == 0
    assert "Notebooks to run: 0 of 4" in result.output
    assert "with no editor: Node.js and npm are not installed.\n" in result.output
    assert '<details class="code solution">' in read(site / "01_lines.html")
    assert "271828" in words(site / "01_lines.html")
    assert "3.14159" not in words(site / "01_lines.html")
    assert "271828" not in read(site / "notebooks/01_lines.ipynb")


def test_a_sphinx_warning_names_the_chapter_and_leaves_the_last_site(site, course):
    before = read(site / "01_lines.html")
    edit(course / "solutions/01_lines/chapter.py", "02_depth.ipynb", "03_missing.ipynb")
    result = nncourse("site", site)
    assert result.exit_code == 1
    assert re.search(r"Error: 01_lines.md.*WARNING.*03_missing", result.output)
    assert read(site / "01_lines.html") == before


def test_links_written_as_html_are_checked(tmp_path):
    good = ["#here", "b.html#there", "pictures/p.webp", "https://example.org/x"]
    bad = ["#nowhere", "/b.html", "b.html#here", "c.html", "pictures/q.webp"]
    links = "".join(f'<a id="here" href="{link}"></a>' for link in good + bad)
    (tmp_path / "a.html").write_text(links, encoding="utf-8")
    (tmp_path / "b.html").write_text('<p id="there">', encoding="utf-8")
    assert broken_links(tmp_path, {"p.webp"}) == [f"a.html: broken link to {link}" for link in bad]


@pytest.mark.parametrize(
    ("folder", "lang", "written", "on_site"),
    [
        ("docs", "en", "[a](students.md#hand-in)", "[a](students.md#hand-in)"),
        ("docs", "zh", "[a](students.md#hand-in)", "[a](students.md)"),
        ("docs", "en", "[a](zh/students.md)", '<a href="zh/students.html">a</a>'),
        ("docs/zh", "zh", "[a](../students.md)", '<a href="../students.html">a</a>'),
        ("docs/zh", "zh", "[a](../authors.md#authors)", "[a](authors.md#authors)"),
        ("docs/zh", "zh", "![a](../images/b.png)", "![a](images/b.png)"),
        ("notebooks", "en", "[a](02_depth.ipynb)", "[a](02_depth.md)"),
        ("docs", "en", "[`a`](../pyproject.toml)", "`a`"),
        ("docs", "en", "[a](../missing.md)", "[a](../missing.md)"),
        ("docs", "en", "`f[0](students.md#x)` $g[1](zh)$", "`f[0](students.md#x)` $g[1](zh)$"),
    ],
)
def test_links_of_the_repository_lead_to_the_sites_pages(course, folder, lang, written, on_site):
    assert (
        relinked(written, course / folder, lang, {"01_lines", "02_depth", *guide_names()})
        == on_site
    )


def test_a_folder_that_holds_something_else_is_refused_untouched(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine", encoding="utf-8")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        result = nncourse("site", out)
        assert result.exit_code == 1
        assert "Name a new or empty folder" in result.output
    assert [read(path) for path in tmp_path.iterdir()] == ["mine"]


def test_a_rebuild_removes_its_own_stale_files_and_no_others(tiny_site, tmp_path):
    out = shutil.copytree(tiny_site, tmp_path / "site")
    mine = ["CNAME", "pictures/logo.webp", "zh/notes.html"]
    for name in mine:
        (out / name).touch()
    (tmp_path / "draft").mkdir()
    (tmp_path / "draft/index.html").touch()
    SiteFolder(out).publish(tmp_path / "draft", pictures=[])
    left = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    assert {name for name in left if not name.startswith(".nncourse")} == {*mine, "index.html"}


def test_without_the_extra_the_command_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    result = nncourse("site", tmp_path / "site")
    assert result.exit_code == 1
    assert 'pip install ".[site]"' in result.output
