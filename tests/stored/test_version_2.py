"""The class of format 2 has groups, a policy, two quizzes, and work on chapters 6, 9 and 10.

Its instructor has edited chapter 9, added a written question to it, and marked one answer.
"""

import csv
import shutil
import sqlite3
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_tools import layout
from course_tools.classroom import migrate, paths
from course_tools.classroom.folder import Classroom
from course_tools.students.roster import read_students
from course_tools.submission.reading import read_notebook
from tests.command_line import nncourse
from tests.gradable_class import cell
from tests.grading.test_stock_nbgrader import nbgrader
from tests.stored import grades, unpack

AUTOGRAD, DIGITS = "09_autograd", "10_generalization"


@pytest.fixture
def root(tmp_path):
    return unpack("version_2.tar.xz", tmp_path) / "class"


def files(root):
    """The gradebook's bytes differ from one run to the next."""
    return {
        path.relative_to(root): path.read_bytes()
        for path in root.rglob("*")
        if path.is_file() and "backups" not in path.parts and path.suffix != ".db"
    }


def test_the_class_keeps_every_mark_and_marks_old_work_that_comes_late(root):
    before, students = grades(root), (root / "students.json").read_bytes()
    late = read_notebook(paths.submitted(root, "s1", DIGITS))
    answer = cell(late, "error_rate")
    answer.source = "from course_lib import nets as old\nimport helper\n" + answer.source.replace(
        "    return ", "    old.outputs, helper.deep.train, course_lib.spring.simulate\n    return "
    )
    path = paths.submitted(root, "s5", DIGITS)
    path.parent.mkdir(parents=True)
    nbformat.write(late, path)
    path.with_name("helper.py").write_bytes(b"\xef\xbb\xbffrom course_lib import deep\r\n")

    output = nncourse("grade", root)

    after = grades(root)
    for key, row in before.items():
        assert after[key] | {"note": ""} == row | {"note": ""}
        assert "has changed" not in after[key]["note"]
    assert before["s2", AUTOGRAD]["score"] == "14.6" and before["s4", DIGITS]["status"] == "excused"
    assert after["s5", DIGITS]["score"] == after["s5", DIGITS]["max_score"]
    assert "now has format 3" in output and "fails" not in output
    assert "Say what it costs in memory." in paths.feedback_page(root, "s1", AUTOGRAD).read_text(
        "utf-8"
    )
    assert cell(read_notebook(paths.release(root, AUTOGRAD)), "why_reverse")
    assert b"groups" in students and all(s.groups for s in read_students(root) if s.listed)
    assert "format" not in nncourse("grade", root)


@pytest.mark.parametrize("keeps_dot_files", [True, False])
def test_no_date_of_the_policys_stays_in_the_gradebook(root, keeps_dot_files):
    def dates():
        with closing(sqlite3.connect(root / "gradebook.db")) as database:
            query = (
                "SELECT duedate FROM assignment UNION SELECT extension FROM submitted_assignment"
            )
            return {date for (date,) in database.execute(query)}

    if not keeps_dot_files:
        (root / ".replaced-dates.json").unlink()
    assert dates() != {None}
    Classroom.open(root)
    assert dates() == {None} and not (root / ".replaced-dates.json").exists()


def test_an_old_mark_does_not_pass_to_a_new_answer(root):
    path = paths.submitted(root, "s1", AUTOGRAD)
    work = read_notebook(path)
    cell(work, "why_reverse").source = "Something else."
    nbformat.write(work, path)
    assert "why_reverse has changed since you gave it the mark" in nncourse("grade", root, AUTOGRAD)


def test_an_old_source_that_is_copied_into_a_current_class_marks_as_before(root):
    before, old = grades(root), paths.source(root, AUTOGRAD).read_bytes()
    Classroom.open(root)
    paths.source(root, AUTOGRAD).write_bytes(old)
    assert b"course_lib.graph" in old and "fails" not in nncourse("grade", root, AUTOGRAD)
    assert {key: row["score"] for key, row in grades(root).items()} == {
        key: row["score"] for key, row in before.items()
    }


def test_nbgraders_own_command_migrates_it_too(root):
    nbgrader(root, "autograde", AUTOGRAD, "--student", "s1", "--force")
    with Classroom.open(root).gradebook() as gradebook:
        assert gradebook.find_submission(AUTOGRAD, "s1").score == 21.5


@pytest.mark.parametrize("name, lang", [("week-10", "en"), ("week-10-zh", "zh")])
def test_a_quiz_is_printed_again_as_it_was(root, name, lang):
    options = ["--questions", 13, "--papers", 2, "--lang", lang]
    folder = root / "quizzes" / name
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "already holds this quiz" in nncourse("quiz", root, name, 9, 10, *options)
    assert all(path.read_bytes() == content for path, content in before.items())
    assert "may have been printed" in nncourse("quiz", root, name, 9, "--questions", 2, code=1)

    (folder / "key.csv").unlink()
    nncourse("quiz", root, name, 9, 10, *options)
    answers = [
        [row for row in content.splitlines() if b",work," in row or b",choose," in row]
        for content in (before[folder / "key.csv"], (folder / "key.csv").read_bytes())
    ]
    assert answers[0] == answers[1] != []


@pytest.mark.parametrize("has_its_seed", [True, False])
def test_an_old_quiz_can_be_marked(root, has_its_seed):
    if not has_its_seed:
        (root / "quizzes" / "secret-seed.txt").unlink()
    nncourse("quiz", root, "week-10", 9, 10, "--questions", 13, "--papers", 2)
    sheet = root / "quizzes" / "week-10" / "marks.csv"
    header, first, *_ = sheet.read_text(encoding="utf-8-sig").splitlines()
    key = (sheet.parent / "key.csv").read_text(encoding="utf-8-sig").splitlines()
    cells = [
        row["answer"] if row["kind"] in ("work", "choose") else "-" for row in csv.DictReader(key)
    ]
    sheet.write_text(f"{header}\n{first.split(',')[0]},,1,{','.join(cells[:13])}", encoding="utf-8")
    nncourse("marks", root, "week-10", sheet)
    rows = csv.DictReader((root / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    scores = [row["score"] for row in rows if row["assignment"] == "week-10" and row["score"]]
    assert scores == [str(2 * sum(cell != "-" for cell in cells[:13]))]


def test_the_backup_holds_each_file_that_changed(root):
    before = files(root)
    Classroom.open(root)
    after = files(root)
    changed = [path for path in before if after.get(path) != before[path]]
    (backup,) = (root / "backups").glob("before-format-3-*.zip")
    with zipfile.ZipFile(backup) as archive:
        kept = [path for path in changed if path.parts[0] != paths.CACHE]
        assert {"source", "release", "autograded", "intake"} <= {path.parts[0] for path in kept}
        assert all(archive.read(path.as_posix()) == before[path] for path in kept)
        assert archive.read("gradebook.db").startswith(b"SQLite")


@pytest.mark.parametrize("writes", [0, 1, 4, 12, 20])
def test_a_migration_that_is_killed_is_finished_by_the_next(root, monkeypatch, writes):
    whole = shutil.copytree(root, root.with_name("undisturbed"))
    Classroom.open(whole)
    allowed, write = iter(range(writes)), migrate.write_whole

    def write_until_killed(path, content):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migrate, "write_whole", write_until_killed)
        Classroom.open(root)
    Classroom.open(root)
    assert files(root) == files(whole)


@pytest.mark.parametrize("stated, message", [("4\n", "Install the newest"), ("", "must hold")])
@pytest.mark.parametrize("command", ["grade", "init", "handout"])
def test_a_newer_or_unknown_format_is_refused_untouched(root, command, stated, message):
    (root / "format.txt").write_text(stated)
    before = files(root)
    assert message in nncourse(command, root, code=1)
    assert files(root) == before


def test_a_source_that_cannot_be_read_is_named_and_migrated_once_it_is_mended(root):
    path = paths.source(root, DIGITS)
    whole = path.read_bytes()
    path.write_bytes(whole[:500])
    assert f"{DIGITS}.ipynb cannot be migrated: it is cut short" in nncourse("grade", root, code=1)
    path.write_bytes(whole)
    Classroom.open(root)
    assert b"stand_ins" in whole and b"stand_ins" not in path.read_bytes()


def test_a_students_folder_is_updated_and_keeps_its_answers(root):
    folder = root.with_name("my-course")
    own = new_notebook(cells=[new_code_cell("from course_lib import nets  # mine")])
    nbformat.write(own, folder / "scratch.ipynb")
    old = {c: read_notebook(folder / f"{c}.ipynb") for c in (AUTOGRAD, DIGITS)}
    assert "nncourse update" in nncourse("start", folder, "--no-lab")

    nncourse("update", folder)

    for chapter, before in old.items():
        clean = read_notebook(layout.NOTEBOOKS / f"{chapter}.ipynb")
        answers = {
            c.id: c.source for c in before.cells if c.metadata.get("nbgrader", {}).get("solution")
        }
        now = read_notebook(folder / f"{chapter}.ipynb")
        assert [c.source for c in now.cells] == [answers.get(c.id, c.source) for c in clean.cells]
    (scratch,) = read_notebook(folder / "scratch.ipynb").cells
    assert scratch.source == "from course_lib.models import nets  # mine"
    assert "update" not in nncourse("start", folder, "--no-lab").replace(str(folder), "")


def test_an_old_quiz_gets_its_sheet_though_the_roster_has_grown(root):
    key = (root / "quizzes/week-10/key.csv").read_bytes()
    assert "already holds this quiz" in nncourse("quiz", root, "week-10", 9, 10)
    assert (root / "quizzes/week-10/marks.csv").exists()
    assert (root / "quizzes/week-10/key.csv").read_bytes() == key


def test_a_notebook_that_was_copied_with_no_stamps_has_no_edits_to_keep(root, tmp_path):
    notebook = read_notebook(paths.release(root, DIGITS))
    assert "stamps" not in notebook.metadata.nncourse
    (tmp_path / "own").mkdir()
    nbformat.write(notebook, path := tmp_path / "own" / f"{DIGITS}.ipynb")
    assert "You had edited" not in nncourse("update", tmp_path / "own")
    assert len(read_notebook(path).cells) == len(read_notebook(layout.NOTEBOOKS / path.name).cells)
