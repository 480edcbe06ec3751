"""An assignment with no test: the student's own program, with its files, marked by a person."""

import base64
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools import layout
from course_tools.authoring.chapters import KERNEL, source_notebook
from course_tools.classroom import paths
from course_tools.releasing.release import refresh_release
from course_tools.students.roster import Student, add_students
from course_tools.submission.cells import is_task
from course_tools.submission.stamps import add_stamps
from tests.command_line import nncourse
from tests.files_only_class import save, zipped
from tests.gradable_class import GradableClass, cell, graded_cell

NAME = layout.PROJECT
READS = "print(open('data.csv').read(), open('images/cats/1.txt').read())"
FILES = {"data.csv": "rows", "images/cats/1.txt": "a cat"}
PICTURE = base64.b64encode(b"saved picture").decode()


class Projects(GradableClass):
    def __init__(self, root):
        super().__init__(root, "c.Execute.timeout = 1")
        save(source_notebook(NAME), root / "source" / NAME / f"{NAME}.ipynb")
        refresh_release(self.room, NAME)
        add_students(root, [Student("ana", "Ana", "Ruiz", lms_user_id="4101")])

    def starter(self, code):
        notebook = nbformat.read(layout.NOTEBOOKS / f"{NAME}.ipynb", as_version=4)
        cell(notebook, "project_question_code").source = code
        return notebook

    def take(self, files, *chapters):
        contents = {n: c if isinstance(c, str | bytes) else json.dumps(c) for n, c in files.items()}
        download = save(zipped(contents), self.root / "downloads" / "all.zip")
        return nncourse("grade", self.root, *chapters, "--from", download)

    def seen(self, name=NAME):
        return nbformat.read(self.root / "autograded/ana" / name / f"{name}.ipynb", as_version=4)

    def shown(self, name=NAME):
        return json.dumps([each.get("outputs") for each in self.seen(name).cells])

    def kept(self):
        folder = self.root / "submitted/ana" / NAME
        return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def room(tmp_path):
    return Projects(tmp_path)


def test_the_seven_sections_add_up_to_100():
    points = [
        each.metadata.nbgrader.points for each in source_notebook(NAME).cells if is_task(each)
    ]
    assert points == [15, 15, 10, 20, 15, 15, 10]


@pytest.mark.parametrize(
    "sent",
    [
        lambda own: {f"ana/{name}": content for name, content in own.items()},
        lambda own: {"ruizana_4101_88001_p.zip": zipped({f"work/{n}": c for n, c in own.items()})},
        lambda own: {f"Ana Ruiz_77_assignsubmission_file/{n}": c for n, c in own.items()},
        lambda own: {
            "ruizana_4101_88001_p.ipynb": own["p.ipynb"],
            "ruizana_4101_88002_data-1.csv": own["data.csv"],
            "ruizana_4101_88003_images.zip": zipped({"images/cats/1.txt": "a cat"}),
        },
    ],
    ids=["a folder", "a zip on Canvas", "Moodle", "three files on Canvas"],
)
def test_the_files_beside_it_are_there_when_it_runs(room, sent):
    files = sent({"p.ipynb": json.dumps(room.starter(READS))} | FILES)
    assert "Not marked yet: project_question, project_splits" in room.take(files)
    assert "rows a cat" in room.shown() and "with no error" in room.seen().cells[0].source
    assert "1 unchanged" in room.take(files)


def test_it_is_not_held_to_the_limit_of_a_cell(room):
    busy = "import time\nend = time.process_time() + 2\nwhile time.process_time() < end: pass"
    room.take({"ana/p.ipynb": room.starter(f"{busy}\nplt.plot([1, 2])\nplt.show()")})
    assert "image/png" in room.shown() and "Stopped" not in room.shown()


def test_an_endless_one_is_stopped_and_can_still_be_marked(room):
    room.configure("c.ContainedExecute.notebook_seconds = 2")
    room.take({"ana/p.ipynb": room.starter("while True: pass")})
    row = room.rows()["ana"]
    assert row["status"] == "graded" and "ran out of time" in row["note"]


def test_the_marker_sees_what_was_saved_but_no_script(room):
    notebook = room.starter("open('absent.csv')")
    data = {"image/png": PICTURE, "text/html": "<script>alert(1)</script>"}
    cell(notebook, "project_question_code").outputs = [
        new_output("display_data", data),
        new_output("display_data", {"image/png": '"><script>alert(2)</script>'}),
        new_output("stream", text="epoch\n" * 9999 + "accuracy 93%"),
    ]
    room.take({"ana/p.ipynb": notebook})
    assert all(each in room.shown() for each in (PICTURE, "accuracy 93%", "FileNotFoundError"))
    assert "alert(" not in json.dumps(room.seen())


def test_cells_run_in_the_students_order(room):
    notebook = room.starter("x = 1")
    copy = nbformat.from_dict(cell(notebook, "project_question_code") | {"source": "print(y * 7)"})
    cell(notebook, "project_model_code").source = "y = x + 5"
    cell(notebook, "project_model").source = "Typed over the scheme."
    notebook.cells.append(copy)
    room.take({"ana/p.ipynb": notebook})
    assert "42" in room.shown() and "with no error" in room.seen().cells[0].source
    assert "Typed over the scheme." in json.dumps(room.seen())
    assert sum(map(is_task, room.seen().cells)) == 7


def test_forgotten_data_makes_a_new_version(room):
    own = {"ana/p.ipynb": room.starter(READS)}
    room.take(own)
    assert "FileNotFoundError" in room.shown()
    assert "1 replaced" in room.take(own | {f"ana/{name}": text for name, text in FILES.items()})
    assert "rows a cat" in room.shown()


def test_other_data_sets_the_marks_aside(room):
    own = {"ana/p.ipynb": room.starter("1"), "ana/data.csv": "1"}
    room.take(own)
    with room.room.gradebook() as gradebook:
        for grade in gradebook.find_submission_notebook(NAME, NAME, "ana").grades:
            grade.manual_score = 5
        gradebook.db.commit()
    assert "are held" not in room.take(own)
    assert "These have changed since you marked them" in room.take(own | {"ana/data.csv": "2"})


def test_a_zip_a_module_and_a_picture_that_it_names(room):
    code = "import zipfile, helper\nprint(zipfile.ZipFile('images.zip').namelist(), helper.x)"
    notebook = room.starter(code)
    cell(notebook, "project_question_text").source = "See ![a cat](cat.png)."
    files = {"p-1.ipynb": notebook, "helper-1.py": "x = 77", "cat.png": b"saved picture"}
    files |= {
        "images-1.zip": zipped({"a.txt": ""}),
        "Untitled.ipynb": new_notebook(cells=[new_code_cell("z = 1")]),
    }
    room.take({f"ruizana_4101_8800{n}_{name}": files[name] for n, name in enumerate(files)}, "16")
    assert "['a.txt'] 77" in room.shown()
    assert PICTURE in json.dumps(cell(room.seen(), "project_question_text"))


def test_an_answer_typed_after_its_question_is_not_taken_for_a_blank(room):
    essay = graded_cell("essay", "Because.", new_markdown_cell, solution=True, grade=True, points=3)
    cells = [new_markdown_cell("# Essay", id="title"), new_markdown_cell("Why?", id="why"), essay]
    save(
        new_notebook(cells=cells, metadata={"kernelspec": KERNEL}),
        room.root / "source/20_own/20_own.ipynb",
    )
    refresh_release(room.room, "20_own")
    own = nbformat.read(room.root / "release/20_own/20_own.ipynb", as_version=4)
    cell(own, "why").source += " That is why."
    assert "may be in the cells next to it" in room.take({"ana/mine.ipynb": own})


def test_only_the_students_own_data_is_kept(room):
    report = (layout.NOTEBOOKS / f"{layout.WORKED_REPORT}.ipynb").read_bytes()
    stamped = nbformat.reads(report.decode(), as_version=4)
    own = {"p.ipynb": room.starter("1"), "worked_report.ipynb": add_stamps(stamped), "w.pt": "w"}
    own |= {"timestamp.txt": "2000-01-01 00:00:00 UTC", "course_lib/__init__.py": "", "../x": ""}
    room.take({f"ana/{name}": content for name, content in own.items()} | {"bo/data.csv": "theirs"})
    assert room.kept() == {f"{NAME}.ipynb", "w.pt"}


def test_the_worked_reports_name_is_no_students(room):
    own = {
        "90_tiny.ipynb": room.work(),
        "worked_report.ipynb": source_notebook(layout.WORKED_REPORT),
    }
    room.take({f"newcomer/{name}": content for name, content in own.items()}, "90")
    assert room.rows()["newcomer"]["score"] == "7"


def test_files_past_the_limit_are_refused_and_the_mark_is_held(room, monkeypatch):
    monkeypatch.setattr("course_tools.classroom.contents.MAX_FILES", 1)
    said = room.take({"ana/p.ipynb": room.starter(READS), "ana/a.csv": "", "ana/b.csv": ""})
    assert "past the limit of 1 files" in said and room.rows()["ana"]["status"] == "ungradable"


def test_an_assignment_of_one_task_takes_a_new_notebook(room):
    task = graded_cell(
        "whole", "Do a project.", new_markdown_cell, task=True, locked=True, points=9
    )
    source = new_notebook(cells=[task], metadata={"kernelspec": KERNEL})
    save(source, room.root / "source/20_own/20_own.ipynb")
    refresh_release(room.room, "20_own")
    own = new_notebook(cells=[new_code_cell("def double(x): return 2 * x\nprint(double(21))")])
    assert "Not marked yet: whole." in room.take({"ana/mine.ipynb": own}, "20")
    assert "42" in room.shown("20_own")


@pytest.mark.parametrize(("lang", "heading"), [("en", "Honest splits"), ("zh", "诚实的划分")])
def test_feedback_heads_each_section_by_its_name_in_the_rubric(room, lang, heading):
    notebook = nbformat.read(layout.notebook_folder(lang) / f"{NAME}.ipynb", as_version=4)
    room.take({f"ana/{NAME}.ipynb": notebook}, NAME)
    page = paths.feedback_page(room.root, "ana", NAME).read_text(encoding="utf-8")
    assert f" {heading}</h2>" in page and "project_splits" not in page
    assert f"## {heading}: " in paths.feedback_notebook(room.root, "ana", NAME).read_text("utf-8")
