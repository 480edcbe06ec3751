"""A submission as the formgrader draws it: with its template and the class's settings."""

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell
from nbgrader.server_extensions.formgrader import handlers

from tests.gradable_class import GradableClass, cell

TAG = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    tiny = GradableClass(tmp_path_factory.mktemp("formgrader"))
    notebook = tiny.work(half_task="![](attachment:图.png) ![](attachment:lost.png)")
    cell(notebook, "half_task").attachments = {"图.png": {"image/png": "AAAA"}}
    notes = [
        f"{TAG} <script>alert(2)</script> [go](javascript:alert(3))",
        "<!-- never closed",
        "<details><summary>Why?</summary>\n\nAs $a<b$.\n\n</details>",
    ]
    notebook.cells[1:1] = map(new_markdown_cell, notes)
    tiny.submit("one", notebook)
    tiny.grade()
    exporter = HTMLExporter(
        config=tiny.room.config,
        template_name="formgrade",
        extra_template_basedirs=[handlers.template_path],
        extra_template_paths=[handlers.template_path],
    )
    page, _ = exporter.from_filename(str(tiny.path("autograded", "one")), {"index": 0, "total": 1})
    return BeautifulSoup(page, "html.parser").select_one("#notebook-container")


def test_a_students_html_stays_text(cells):
    assert TAG in cells.text and "<!-- never closed" in cells.text
    assert not cells.select("script, [onerror], [href^=javascript]")


def test_pictures_mathematics_and_folded_answers_are_drawn(cells):
    assert cells.img["src"] == "data:image/png;base64,AAAA"
    assert cells.details.math.text == "a<b"
