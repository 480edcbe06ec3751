import shutil

import pytest

from course_tools.authoring.chapters import source_notebook
from course_tools.errors import CourseError
from course_tools.site.folder import SiteFolder
from course_tools.solved import runs
from tests.site.tiny_course import edit


@pytest.fixture
def site(tiny_site, course, tmp_path, monkeypatch):
    """A built site and a copy of the library, both free to be changed."""
    monkeypatch.setattr(runs, "LIBRARY", shutil.copytree(runs.LIBRARY, tmp_path / "library"))
    return SiteFolder(shutil.copytree(tiny_site, tmp_path / "site")).store


def source(chapter):
    return runs.Source(chapter, "en", source_notebook(chapter))


def to_run(site):
    return [
        chapter for chapter in ("01_lines", "02_depth") if not runs.kept_run(source(chapter), site)
    ]


def test_a_run_keeps_a_demos_outputs_in_order_and_nothing_of_a_check(site):
    outputs = runs.kept_run(source("01_lines"), site).outputs
    assert set(outputs) == {"show"}
    text, figure, explorer = outputs["show"]
    assert text == {"kind": "text", "text": "done <b>```"}
    assert figure["alt"] == 'An "empty" plot.'
    assert [control["values"] for control in explorer["controls"]] == [
        ["1", "2", "3"],
        ["red", "blue"],
    ]
    assert len(set(explorer["frames"])) == 6


def test_prose_and_another_chapters_figures_rerun_nothing(site, course):
    edit(course / "solutions/01_lines/chapter.py", "further on", "in the next chapter")
    edit(runs.LIBRARY / "figures/linear_regression.py", "Slope w", "Slope")
    assert to_run(site) == []


def test_changed_code_reruns_only_its_chapter(site, course):
    edit(course / "solutions/02_depth/chapter.py", '"two"', '"three"')
    assert to_run(site) == ["02_depth"]


@pytest.mark.parametrize(
    "name", ["figures/plots.py", "checks/judging/formulas.py", "data/penguins.csv"]
)
def test_a_change_to_data_or_to_what_a_chapter_imports_reruns_it(site, name):
    with (runs.LIBRARY / name).open("ab") as file:
        file.write(b"\n")
    assert "01_lines" in to_run(site)


def test_a_lost_picture_or_a_cut_record_reruns_the_chapter(site):
    (site.pictures / runs.kept_run(source("01_lines"), site).pictures[0]).unlink()
    site.run_file(source("02_depth")).write_text('{"outputs"', encoding="utf-8")
    assert to_run(site) == ["01_lines", "02_depth"]


@pytest.mark.parametrize(
    ("chapter", "old", "new", "message"),
    [
        ("02_depth", 'print("two")', "1 / 0", r"cell given failed.*1 / 0.*ZeroDivisionError"),
        ("02_depth", 'print("two")', "import os; os._exit(3)", "status 3"),
        ("01_lines", "x * x * x", "x * x", "cell cube_test failed"),
        (
            "01_lines",
            "    plots.show(",
            "    ax.set_title('龘')\n    plots.show(",
            "Glyph .* missing",
        ),
        ("01_lines", ", color=colour", "", "'Colour' never changes the picture"),
    ],
)
def test_a_failure_names_the_chapter_and_is_not_kept(site, course, chapter, old, new, message):
    edit(course / f"solutions/{chapter}/chapter.py", old, new)
    with pytest.raises(CourseError, match=f"(?s)^{chapter}: .*{message}"):
        dict(runs.new_runs([source(chapter)], site))
    assert to_run(site) == [chapter]
