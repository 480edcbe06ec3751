"""A student's notebooks."""

import zipfile
from pathlib import Path

import nbformat

NAME = "01_linear_regression.ipynb"
PREDICT = "def predict(X, w, b):\n    return X @ w + b"


def cell(notebook, name):
    return next(each for each in notebook.cells if each.get("id") == name)


def sources(notebook):
    return [each.source for each in notebook.cells]


def first_release():
    with zipfile.ZipFile(Path(__file__).parents[1] / "stored" / "version_1.zip") as archive:
        return nbformat.reads(archive.read(f"release/01_linear_regression/{NAME}").decode(), 4)


def old_work(folder, name=NAME, answer=PREDICT):
    """Chapter 1 of the first release, with one answer."""
    notebook = first_release()
    cell(notebook, "predict").source = answer
    folder.mkdir(exist_ok=True)
    nbformat.write(notebook, folder / name)
    return folder / name
