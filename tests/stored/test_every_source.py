"""Each chapter of each earlier format, once migrated, passes its tests and runs its demos."""

import pytest

from course_lib import labs
from course_lib.checks import notebook
from course_lib.figures import explorer, plots
from course_tools import layout
from course_tools.classroom import paths
from course_tools.submission.migrate import migrated
from course_tools.submission.reading import read_notebook
from tests import harness
from tests.stored import unpack

pytestmark = pytest.mark.proof
ARCHIVES = {"version_1_sources.tar.xz": ("", 12), "version_2.tar.xz": ("class", 15)}


@pytest.mark.parametrize(
    "archive, chapter",
    [(name, c) for name, (_, count) in ARCHIVES.items() for c in layout.chapters()[:count]],
)
def test_it_runs_from_top_to_bottom(archive, chapter, tmp_path, monkeypatch, capsys):
    root = unpack(archive, tmp_path) / ARCHIVES[archive][0]
    drawn = []
    monkeypatch.setattr(notebook, "_inline_tests", {})
    monkeypatch.setattr(plots, "presenter", lambda figure, alt: drawn.append(alt))
    monkeypatch.setattr(explorer, "presenter", drawn.append)
    monkeypatch.setattr(labs, "presenter", lambda lab, namespace: drawn.append(lab.opening()))
    namespace = {"__name__": "__main__"}
    for cell in harness.code_cells(migrated(read_notebook(paths.source(root, chapter)))):
        harness.run_cell(cell.source, namespace, f"{archive}/{chapter}/{cell.id}")
    assert drawn and "This demo" not in capsys.readouterr().out
