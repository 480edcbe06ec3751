"""Where PyTorch is missing, a notebook, the build, `check` and the site say so and go on."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from course_tools import layout
from course_tools.authoring import records
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.cli import app
from course_tools.site.chapter_page import Help, chapter_page
from course_tools.site.contents import Chapter
from course_tools.site.edition import Edition
from course_tools.site.folder import SiteFolder
from course_tools.solved import recording
from course_tools.solved.runs import Source
from course_tools.submission.cells import role
from course_tools.workspace.self_check import check_notebook

CHAPTER = "14_pytorch"
RUN_EVERY_CELL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

sys.modules["torch"] = None
shell, shown = InteractiveShell.instance(), []
shell._showtraceback = lambda kind, error, lines: shown.append(lines)
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"]))
print(json.dumps(shown))
"""


@pytest.fixture(autouse=True)
def no_torch(hidden_torch):
    with hidden_torch():
        yield


def test_each_cell_that_cannot_run_shows_one_sentence_in_its_language():
    path = layout.notebook_folder("zh") / f"{CHAPTER}.ipynb"
    shown = json.loads(subprocess.check_output([sys.executable, "-c", RUN_EVERY_CELL, path]))
    (sentence,) = {line for lines in shown for line in lines}
    checks = path.read_text(encoding="utf-8").count("course_lib.check(")
    assert sentence.startswith("本章需要 PyTorch") and len(shown) > checks > 0
    assert "%pip install torch" in sentence


def test_build_needs_it_only_to_record_a_change(monkeypatch):
    assert CliRunner().invoke(app, ["build", "--check", "14"]).exit_code == 0
    monkeypatch.setattr(records, "is_stale", lambda chapter: True)
    result = CliRunner().invoke(app, ["build", "--check", "14"])
    assert result.exit_code == 1 and "stale. This chapter needs PyTorch" in result.output


def test_check_gives_no_score():
    checked = check_notebook(layout.notebook_folder("zh") / f"{CHAPTER}.ipynb")
    assert "需要 PyTorch" in checked.problem and not checked.exercises


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_page_has_its_recorded_figures_until_the_chapters_code_changes(tmp_path, lang):
    store, notebook = SiteFolder(tmp_path).store, student_notebook(CHAPTER)
    source = Source(CHAPTER, lang, source_notebook(CHAPTER, lang))
    chapter = Chapter(notebook, source, None)
    roles = [role(cell) for cell in notebook.cells if cell.id != "progress"]
    run = recording.without_pytorch(source, store)
    assert run.pictures, "Run python scripts/record_chapter.py 14"
    assert all((store.pictures / name).exists() for name in run.pictures)
    page = chapter_page(chapter, run, Edition("en"), Help())
    assert "<img" in page and "built without PyTorch" not in page
    assert page.count("needs PyTorch, which does not run in a browser") == roles.count("answer")
    assert "def train_epoch(" in page and "data-exercise" not in page
    other = Source("09_autograd", lang, source_notebook("09_autograd"))
    assert recording.without_pytorch(other, store) is None

    source.notebook.cells[1].source += "\nimport os"
    page = chapter_page(chapter, recording.without_pytorch(source, store), Edition("en"), Help())
    assert page.count("built without PyTorch") == roles.count("demo")
