"""A class of two tiny chapters, for tests that need no kernel."""

import io
import json
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_tools.classroom.folder import TEMPLATE
from course_tools.classroom.migrate import write_format
from tests.gradable_class import empty_gradebook

LINES, GATES = "01_lines", "02_gates"
EXERCISES = {LINES: ["predict", "loss", "slope"], GATES: ["step", "neuron", "adder"]}


def marks(grade_id, **roles):
    plain = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"nbgrader": plain | roles | {"grade_id": grade_id, "schema_version": 3}}


def notebook(chapter=LINES, body="raise NotImplementedError()", hidden=""):
    cells = [new_markdown_cell(f"# Title of {chapter}", id="title")]
    for name in EXERCISES[chapter]:
        test = marks(f"{name}_test", grade=True, locked=True, points=2)
        cells += [
            new_markdown_cell(
                f"### Exercise\nWrite {name}, $\\frac{{x}}{{2}}$.", id=f"{name}_task"
            ),
            new_code_cell(
                f"def {name}(x):\n    {body}", id=name, metadata=marks(name, solution=True)
            ),
            new_code_cell(f"assert {name}(2) == 1{hidden}", id=f"{name}_test", metadata=test),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"nncourse": {"chapter": chapter, "lang": "en"}, "kernelspec": kernel}
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def work(mark="", chapter=LINES):
    """A student's notebook as bytes. `mark` tells one from another."""
    return json.dumps(notebook(chapter, f"return x / 2  # {mark}"), ensure_ascii=False).encode()


def source(chapter):
    return notebook(
        chapter,
        body="### BEGIN SOLUTION\n    return x * 0.5\n    ### END SOLUTION",
        hidden="\n### BEGIN HIDDEN TESTS\nassert 'hidden case'\n### END HIDDEN TESTS",
    )


def make_class(folder):
    for chapter in EXERCISES:
        save(source(chapter), folder / "source" / chapter / f"{chapter}.ipynb")
        save(notebook(chapter), folder / "release" / chapter / f"{chapter}.ipynb")
    save(TEMPLATE.encode(), folder / "nbgrader_config.py")
    write_format(folder)
    save(empty_gradebook(), folder / "gradebook.db")
    return folder


def save(content, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
