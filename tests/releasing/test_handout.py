import json
import subprocess
import sys
import zipfile

import pytest

from course_tools import layout
from course_tools.errors import CourseError
from course_tools.releasing.handout import write_handout
from course_tools.releasing.release import create_class
from tests.files_only_class import GATES, LINES, make_class, save, source

# Stands in for a student's computer, where only the unzipped folder holds anything of the course.
RUN_GIVEN_CELLS = """
import json, pathlib, sys
sys.modules.update(dict.fromkeys(["course_tools", "nbgrader", "jupytext", "typer", "rich"]))
for cell in json.loads(pathlib.Path(sys.argv[1]).read_bytes())["cells"]:
    marks = cell["metadata"].get("nbgrader", {})
    if cell["cell_type"] == "code" and marks and not marks["grade"]:
        exec("".join(cell["source"]))
import course_lib.datasets
assert pathlib.Path(course_lib.__file__).resolve().parent.parent == pathlib.Path.cwd().resolve()
"""
RUN_UPDATE = """
import runpy, sys
sys.modules.update(dict.fromkeys(["numpy", "nbgrader", "typer", "rich", "rfc3987_syntax"]))
del sys.argv[0]
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    ours = [module for name, module in sys.modules.items() if name.startswith("course_")]
    assert all("updater" in module.__file__ for module in ours)
"""


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def edit_source(folder, cell, text):
    notebook = source(LINES)
    notebook.cells[cell].source = text
    save(notebook, folder / "source" / LINES / f"{LINES}.ipynb")


def test_a_real_chapter_runs_from_the_unzipped_folder(tmp_path):
    chapter = "01_linear_regression"
    create_class(tmp_path / "class", "en", [chapter])
    path = write_handout(tmp_path / "class")
    zipfile.ZipFile(path).extractall(tmp_path)
    command = [sys.executable, "-c", RUN_GIVEN_CELLS, f"{chapter}.ipynb"]
    subprocess.run(command, cwd=tmp_path / "handout", check=True)

    files = contents(path)
    assert "course_lib/data/penguins.csv" in files
    assert b"numpy>=" in files["requirements.txt"] and b"numpy>=" in files["environment.yml"]
    assert b"--editable" not in files["environment.yml"]
    handed_out = json.loads(files[f"{chapter}.ipynb"])["cells"]
    published = json.loads((layout.NOTEBOOKS / f"{chapter}.ipynb").read_bytes())["cells"]
    assert [cell["source"] for cell in handed_out] == [cell["source"] for cell in published]


def test_it_has_the_instructors_edits_and_files_and_no_answers(tmp_path):
    folder = make_class(tmp_path)
    write_handout(folder, ["1"])
    edit_source(folder, 1, "An edited task")
    save(b"1,2", folder / "source" / LINES / "data" / "extra.csv")
    for backup in (f"{LINES}.ipynb.bak", f"{LINES}-Copy1.ipynb", f"{LINES}.py"):
        save(source(LINES), folder / "source" / LINES / backup)
    path = write_handout(folder, ["1"])
    files = contents(path)
    assert path.name == "handout-01.zip"
    assert b"An edited task" in files[f"{LINES}.ipynb"]
    assert {name for name in files if not name.startswith(("course_lib/", "updater/"))} == {
        f"{LINES}.ipynb",
        "data/extra.csv",
        "README.md",
        "environment.yml",
        "requirements.txt",
        "update.py",
    }
    assert b"x * 0.5" not in files[f"{LINES}.ipynb"]
    assert b"hidden case" not in files[f"{LINES}.ipynb"]


def test_a_mistyped_marker_stops_it(tmp_path):
    folder = make_class(tmp_path)
    edit_source(folder, 3, "## begin hidden tests\nassert 'secret'\n## end hidden tests")
    with pytest.raises(CourseError, match="would give away"):
        write_handout(folder, [LINES])
    assert not list(folder.glob("*.zip"))


def test_two_files_of_one_name_are_refused(tmp_path):
    folder = make_class(tmp_path)
    for chapter in (LINES, GATES):
        save(chapter.encode(), folder / "source" / chapter / "data.csv")
    with pytest.raises(CourseError, match="two files named data.csv"):
        write_handout(folder)


def unzip(folder, target, chapters):
    path = write_handout(folder, chapters)
    zipfile.ZipFile(path).extractall(target)
    return target / path.stem


def run_update(handout, *arguments):
    command = [sys.executable, "-c", RUN_UPDATE, handout / "update.py", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_a_later_handout_updates_an_earlier_one_by_itself(tmp_path):
    folder = make_class(tmp_path / "class")
    beside = folder / "source" / LINES
    for name in ("data.csv", "helpers.py"):
        save(b"# first", beside / name)
    old = unzip(folder, tmp_path / "old", [LINES])
    work = old / f"{LINES}.ipynb"
    work.write_bytes(work.read_bytes().replace(b"raise NotImplementedError()", b"return 42", 1))
    save(b"# mine", old / "helpers.py")
    save(b"", old / "course_lib" / "left_over.py")
    (old / "course_lib" / "demos.py").write_bytes(b"# older")

    edit_source(folder, 1, "A corrected task")
    for name in ("data.csv", "helpers.py"):
        save(b"# second", beside / name)
    new = unzip(folder, tmp_path / "new", [])
    done = run_update(new, old)
    assert done.returncode == 0, done.stderr
    text = work.read_text(encoding="utf-8")
    assert "return 42" in text and "A corrected task" in text and "Write predict" not in text
    assert (old / f"{GATES}.ipynb").exists()
    assert (old / "data.csv").read_bytes() == b"# second"
    assert (old / "helpers.py").read_bytes() == b"# mine" and "yours is kept" in done.stdout
    assert not (old / "course_lib" / "left_over.py").exists()
    assert (old / "course_lib/demos.py").read_bytes() == (new / "course_lib/demos.py").read_bytes()
    (backup,) = (old / "backups").iterdir()
    assert (backup / "course_lib" / "demos.py").read_bytes() == b"# older"

    assert "up to date" in run_update(new, old).stdout
    assert "Name the folder" in run_update(new).stderr
    assert "not as it was handed out" in run_update(old, new).stderr
