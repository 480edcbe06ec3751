"""Every chapter runs in a kernel that has the versions of Colab's libraries."""

import nbformat
import pytest

from course_tools import layout
from course_tools.authoring.chapters import source_notebook, student_notebook
from course_tools.submission.cells import role
from tests.test_wheel import install, run

pytestmark = [pytest.mark.proof, pytest.mark.pytorch]

# From googlecolab/backend-info. PyTorch is the one that is installed here.
COLAB = [
    "anywidget==0.9.21",
    "ipython==7.34.0", "ipywidgets==7.7.1", "ipykernel==6.17.1", "numpy==2.1.3",
    "matplotlib==3.10.0", "sympy", "nbclient",
]  # fmt: skip
RUN = """
import sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbclient.execute(notebook, allow_errors=True)
nbformat.write(notebook, sys.argv[1])
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    import torch

    folder = tmp_path_factory.mktemp("colab")
    python = install(folder, *COLAB) / "python"
    # Last on the path, so that only PyTorch and `course_lib` are taken from outside.
    outside = [layout.ROOT, torch.__path__[0].removesuffix("torch")]
    packages = next(folder.glob("env/lib/python*/site-packages"))
    (packages / "outside.pth").write_text("\n".join(map(str, outside)), encoding="utf-8")
    return python


@pytest.mark.parametrize("chapter", layout.chapters())
def test_a_solved_chapter_passes_and_draws(python, chapter, tmp_path):
    notebook = student_notebook(chapter)
    answers = {c.id: c.source for c in source_notebook(chapter).cells if role(c) == "answer"}
    # Over a minute of training, in plain NumPy.
    notebook.cells = [c for c in notebook.cells if c.id not in ("train_on_text", "fine_tune")]
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell("import IPython; print(IPython.__version__)"))
    nbformat.write(notebook, path := tmp_path / "chapter.ipynb")
    run(tmp_path, python, "-c", RUN, path)
    outputs = [each for cell in nbformat.read(path, 4).cells for each in cell.get("outputs", [])]
    assert not [each for each in outputs if each.output_type == "error"]
    kinds = [kind for each in outputs for kind in each.get("data", ())]
    assert kinds.count("image/png") >= 4 and "application/vnd.jupyter.widget-view+json" in kinds
    printed = "".join(each.get("text", "") for each in outputs)
    assert "Next: save the notebook" in printed and "This demo" not in printed
    assert printed.endswith("7.34.0\n")
