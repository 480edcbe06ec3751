"""What the site offers runs where the course is not installed."""

import os
import site as installed
import subprocess
import sys
import zipfile

import nbformat
import pytest

from course_tools.errors import CourseError
from course_tools.site.downloads.addresses import Addresses
from course_tools.site.downloads.files import COURSE_ZIP, standing_alone
from course_tools.site.edition import Edition
from course_tools.submission.cells import role
from tests.site.reader import ONLY_WHOLE, START, reference_answers, served


def run_alone(code, folder, packages=True):
    """Run code in a Python that has the libraries but not the course, which -S leaves out."""
    path = os.pathsep.join(installed.getsitepackages() if packages else [])
    environment = os.environ | {"PYTHONPATH": path, "TMPDIR": str(folder)}
    command = [sys.executable, "-S", "-X", "utf8", "-c", code]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


def fetch_cell(address, lang="en"):
    return standing_alone(nbformat.v4.new_notebook(), Edition(lang), address).cells[0].source


def test_a_notebook_alone_fetches_the_library_or_says_what_to_do(tiny_site, tmp_path):
    use = "\nimport course_lib; print(course_lib.__file__)"
    with served(tiny_site) as url:
        assert run_alone(fetch_cell(url) + use, tmp_path).stdout.startswith(str(tmp_path))
        moved = run_alone(fetch_cell(f"{url}gone/", "zh") + use, tmp_path)
    (advice,) = run_alone(fetch_cell(""), tmp_path).stderr.splitlines()
    assert advice.startswith("course_lib could not be fetched")
    assert moved.stderr == Edition("zh").translate(advice) + "\n" != advice + "\n"
    assert run_alone(fetch_cell(url), tmp_path, False).stderr.startswith("Run %pip install")


@ONLY_WHOLE
@pytest.mark.parametrize(("edition", "passes"), [("", "passes"), ("zh/", "通过")])
def test_the_zip_works_alone(site, tmp_path, edition, passes):
    zipfile.ZipFile(site.folder / edition / COURSE_ZIP).extractall(tmp_path)
    (folder,) = tmp_path.iterdir()
    assert {path.stem for path in folder.glob("*.ipynb")} == set(site.sources)
    assert "numpy" in (folder / "requirements.txt").read_text(encoding="utf-8")
    answers = reference_answers(START)
    cells = nbformat.read(folder / f"{START}.ipynb", 4).cells
    code = [answers.get(c.id, c.source) for c in cells if role(c) in ("given", "answer", "test")]
    result = run_alone("\n".join(code), folder)
    assert result.stdout.count(passes) == len(answers), result.stderr


def test_the_addresses_of_a_build_reach_its_pages_and_notebooks(tiny_site):
    def read(name):
        return (tiny_site / name).read_text(encoding="utf-8")

    colab = "https://colab.research.google.com/github/example/course/blob/site-notebooks/"
    assert f'href="{colab}zh/notebooks/01_lines.ipynb"' in read("zh/01_lines.html")
    assert "git+https://github.com/example/course.git" in read("how-to-run.html")
    assert "git+https://github.com/example/course.git" in read("students.html")
    assert "https://example.org/book/" in read("notebooks/01_lines.ipynb")


def test_colab_is_offered_only_where_it_can_work():
    assert Addresses.checked("", "https://github.com/example/course").colab == ""
    assert Addresses.checked("https://example.org", "https://example.org/a/b").colab == ""


@pytest.mark.parametrize(
    "address", ["example.org", 'https://example.org/"', "https://example.org/$(x)", "git@a:b/c"]
)
def test_an_address_that_is_not_plain_is_refused(address):
    with pytest.raises(CourseError, match="not a plain web address"):
        Addresses.checked("", address)
