"""A slip in a source, or a damaged gradebook, stops the run or is warned of, and costs no marks."""

import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from course_tools import layout
from course_tools.authoring.chapters import source_notebook
from course_tools.classroom import gradebook
from course_tools.cli import app
from course_tools.errors import CourseError
from course_tools.grading import try_source
from course_tools.releasing.check_source import CheckSource
from course_tools.releasing.release import create_class
from tests.gradable_class import CHAPTER, SECRET, GradableClass, cell, graded_cell

BEGIN, END = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


@pytest.fixture
def tiny(tmp_path):
    return GradableClass(tmp_path)


def nncourse(command, tiny):
    gradebook.shared_gradebook.cache_clear()  # as in a new process
    result = CliRunner().invoke(app, [command, str(tiny.root)], catch_exceptions=False)
    return result.exit_code, result.output


def edit(tiny, name, old, new):
    source = tiny.read("source")
    assert old in cell(source, name).source
    cell(source, name).source = cell(source, name).source.replace(old, new)
    tiny.write("source", source)


def check(*cells):
    CheckSource().preprocess(new_notebook(cells=list(cells)), {})


@pytest.mark.parametrize(
    "text",
    [
        f"### BEGIN HIDDEN TEST\nx\n{END}",
        f"### BEGN HIDDEN TESTS\nx\n{END}",
        f"x\n{END}",
        f"{BEGIN}\nx",
        f"{BEGIN}\nx\n{END}\ny\n{END}",
        f"{END}\nx\n{BEGIN}",
        "### BEGIN HIDDEN TEST\nx\n### END HIDDEN TEST",
        "# begin_hidden_tests\nx\n# end_hidden_tests",
        "### BEGIN  HIDDEN\N{NO-BREAK SPACE}TESTS ###\nx\n### END  HIDDEN TESTS ###",
        "### START HIDDEN\nx\n### STOP HIDDEN",
        "### BEGIN SOLUTON\nx\n### END SOLUTION",
        "# Begin solution\nx\n# End of solution",
        "# BEGIN MARKING SCHEME\nx\n# END MARKING SCHEME",
        "def cube_test(case):\n    for rng in case.hidden():\n        case(7, gives=343)",
        "assert cube(2) == 8)",
        f"assert cube(2) == 8\n{BEGIN}\n  assert cube(3) == 27\n{END}",
        "%time 1\nassert cube(2) = 8",
        "return cube(2) == 8",
    ],
)
def test_a_slip_is_refused_with_its_cell(text):
    with pytest.raises(CourseError, match=r"cell 2 \(cube_test\)"):
        check(new_code_cell(), graded_cell("cube_test", text, grade=True, points=1))


def test_ordinary_text_is_no_slip():
    text = "%time 1\n# end of hidden layer\nend_solution = 1\n# Begin solution by squaring.\n"
    test = graded_cell("t", f"{text}{BEGIN}\n{END}\n{BEGIN} ###\n{END}", grade=True, points=1)
    check(test, new_markdown_cell("## Solution\n## Mark scheme\nThe hidden tests are few."))
    for chapter in layout.chapters():
        check(*source_notebook(chapter).cells)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (BEGIN, BEGIN[:-1], "give away"),
        ("1.5), 'half", "1.5, 'half", "not valid Python"),
    ],
)
def test_every_command_stops_and_keeps_the_release(tiny, old, new, told):
    tiny.submit("one")
    edit(tiny, "half_test", old, new)
    for command in ("grade", "handout"):
        code, output = nncourse(command, tiny)
        assert code == 1 and "(half_test)" in output and told in output
    assert tiny.read("release") == tiny.release
    assert not [*tiny.root.glob("*.zip"), *tiny.root.glob("autograded")]


def test_a_changed_source_is_run_once_and_warned_of_until_it_is_mended(tiny, monkeypatch):
    edit(tiny, "double_test", f"[2 * {SECRET}]", "[0]")
    edit(tiny, "half_test", "half(3), 1.5", "half(3), 2.5")
    code, output = nncourse("handout", tiny)
    assert code == 0 and "total_test" not in output
    assert "solution fails double_test" in output and "solution fails half_test" in output

    monkeypatch.setattr(try_source, "run_notebook", lambda *_, **__: 1 / 0)
    first, second = try_source.source_warnings(tiny.room, [CHAPTER])
    assert first in output and second in output
    as_shipped = create_class(tiny.root, "en", layout.chapters()[:1])
    assert try_source.source_warnings(tiny.room, as_shipped) == []


def scribbled(data):
    return data[:8192] + b"\xff" * (len(data) - 8192)


def read_only(data):
    """SQLite will not write a file of a later format, even for root, whom no mode would stop."""
    return data[:18] + b"\x03" + data[19:]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    tiny = GradableClass(tmp_path_factory.mktemp("backups"))
    tiny.submit("one")
    code, output = nncourse("grade", tiny)
    assert code == 0 and "backups/" in output and "WARNING" not in output
    return tiny


@pytest.mark.proof
@pytest.mark.parametrize(
    ("harm", "told"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:50], "is damaged"),
        (scribbled, "is damaged"),
        (lambda data: b"", "is empty"),
        (lambda data: None, "is missing"),
        (read_only, "is read-only"),
    ],
)
def test_a_gradebook_out_of_order_stops_the_run(graded, tiny, harm, told):
    shutil.copytree(graded.root, tiny.root, dirs_exist_ok=True)
    path, (backup,) = tiny.root / "gradebook.db", (tiny.root / "backups").iterdir()
    before = tiny.rows()
    tiny.submit("one").with_name("timestamp.txt").write_text("2020-01-01", encoding="utf-8")
    harmed = harm(path.read_bytes())
    path.unlink() if harmed is None else path.write_bytes(harmed)

    code, output = nncourse("grade", tiny)
    assert code == 1 and f"{path} {told}" in output and "SQL" not in output
    assert (str(backup) in output) == (harm is not read_only)
    assert tiny.rows() == before and list(backup.parent.iterdir()) == [backup]

    shutil.copyfile(backup, path)
    with tiny.room.gradebook() as restored:
        assert restored.find_student("one").score == 7


def test_only_the_ten_latest_different_copies_are_kept(tiny):
    url, folder = tiny.room.course_directory().db_url, tiny.root / "backups"
    folder.mkdir()
    for day in range(10, 22):
        (folder / f"gradebook-202001{day}-000000Z.db").write_bytes(b"old")
    (folder / "gradebook-mine.db").write_bytes(b"the instructor's own")
    newest = gradebook.back_up(url).rename(folder / "gradebook-20200201-000000Z.db")
    assert gradebook.back_up(url) == newest
    assert len(list(folder.iterdir())) == 11 and (folder / "gradebook-mine.db").exists()
    assert not (folder / "gradebook-20200112-000000Z.db").exists()
