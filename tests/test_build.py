import shutil

import nbformat
import pytest
from typer.testing import CliRunner

from course_lib.checks.judging import exercises
from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.authoring import build, chapters, hints_file
from course_tools.cli import app

CHAPTER = "01_linear_regression"


def nncourse(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Change a copy of chapter 1's source."""
    for name in ("SOLUTIONS", "NOTEBOOKS"):
        copy = shutil.copytree(getattr(layout, name), tmp_path / name.lower())
        monkeypatch.setattr(layout, name, copy)
    monkeypatch.setattr(build, "LOCALES", shutil.copytree(build.LOCALES, tmp_path / "locale"))
    monkeypatch.setattr(layout, "ROOT", tmp_path)
    monkeypatch.setattr(
        exercises, "RECORDS", shutil.copytree(exercises.RECORDS, tmp_path / "records")
    )

    def replace(old, new, name="chapter.py"):
        path = layout.chapter_file(CHAPTER, name)
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
        chapters._english.cache_clear()

    yield replace
    for cached in (chapters._english, exercises.find, exercises.contents):
        cached.cache_clear()


def test_committed_notebooks_and_translations_are_current():
    result = nncourse("build", "--check")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("lang", LANGUAGES)
def test_notebooks_are_valid_and_each_has_a_source(lang):
    paths = sorted(layout.notebook_folder(lang).glob("*.ipynb"))
    assert [path.stem for path in paths] == layout.notebooks()
    for path in paths:
        nbformat.validate(nbformat.read(path, 4))


def test_changed_prose_makes_the_notebook_and_its_translation_stale(edit):
    edit("How heavy is it?", "What does it weigh?")
    result = nncourse("build", "--check", "1")
    assert result.exit_code == 1
    assert f"{CHAPTER}.ipynb is stale" in result.output
    assert f"solutions/{CHAPTER}/zh/chapter.md: cell title is stale" in result.output
    assert nncourse("build", "1").exit_code == 0
    assert "does it weigh" in (layout.NOTEBOOKS / f"{CHAPTER}.ipynb").read_text(encoding="utf-8")


def test_new_cell_and_new_hint_are_named_as_untranslated(edit):
    edit('id="speed"', 'id="haste"')
    edit("The bias is left out.", "Where is the bias?", "hints.py")
    assert "records of 01_linear_regression are stale" in nncourse("build", "--check", "1").output
    output = "\n".join(build.translation_problems([CHAPTER]))
    assert "cell haste is missing" in output and "cell speed has no English original" in output
    assert "no translation of 'Where is the bias?'" in output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(' id="speed"', "", "needs id="), ('id="speed"', 'id="data"', "more than one cell")],
)
def test_bad_cell_marker_is_refused(edit, old, new, message):
    edit(old, new)
    result = nncourse("build", "1")
    assert result.exit_code == 1 and message in result.output


@pytest.mark.parametrize(
    ("mistakes", "message"),
    [
        ('"A.": edit("+ c", "")', "'+ c' stands 0 times in the answer"),
        ('"A.": edit("X @ w", "np.dot(X, w)")', "'A.': this mistake passes"),
        ('"A.": edit(" + b", ""), "B.": edit("+ b", "+ 0")', "no case tells 'A.' from 'B.'"),
    ],
)
def test_mistake_that_cannot_be_diagnosed_stops_the_build(edit, mistakes, message):
    hints_file.path_of(CHAPTER).write_text(
        f"from {hints_file.__name__} import *\nmistakes('predict', {{{mistakes}}})",
        encoding="utf-8",
    )
    result = nncourse("build", "1")
    assert result.exit_code == 1 and message in result.output


def test_records_stay_under_two_megabytes():
    assert 0 < sum(path.stat().st_size for path in exercises.RECORDS.rglob("*.json")) < 2e6


def test_unknown_chapter_gets_a_plain_message():
    result = nncourse("build", "99")
    assert result.exit_code == 1 and "no chapter '99'" in result.output and CHAPTER in result.output
