"""Chinese names where Python takes file names for ASCII."""

import os
import subprocess
import sys

import nbformat
import pytest

from tests.gradable_class import GradableClass

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="file names are always Unicode"),
    pytest.mark.skipif(
        not (sys.prefix + __file__).isascii(),
        reason="with UTF-8 mode off, Python cannot import NumPy or the course from this folder",
    ),
]
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def grade(tiny, *options):
    command = [sys.executable, "-m", "course_tools", "grade", tiny.root, *options]
    return subprocess.run(
        command, env=os.environ | ASCII, capture_output=True, encoding="utf-8", check=False
    )


def test_a_name_is_read_and_an_id_that_cannot_be_a_folder_is_reported(tmp_path):
    tiny = GradableClass(tmp_path / "class")
    for name in ("20240017_张三.ipynb", "李四/work.ipynb"):
        path = tmp_path / "download" / name
        path.parent.mkdir(exist_ok=True)
        nbformat.write(tiny.work(), path)
    done = grade(tiny, "--from", tmp_path / "download")
    assert "PYTHONUTF8=1" in done.stdout + done.stderr and "Traceback" not in done.stderr
    assert [(row["last_name"], row["score"]) for row in tiny.rows().values()] == [("张三", "7")]


def test_a_class_that_already_has_such_an_id_is_refused(tmp_path):
    tiny = GradableClass(tmp_path)
    tiny.submit("李四")
    done = grade(tiny)
    assert done.returncode == 1 and "PYTHONUTF8=1" in done.stderr
    assert "Traceback" not in done.stderr
