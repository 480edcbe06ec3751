"""A download settles only what it shows, and an old or stray file changes no mark unasked."""

from datetime import datetime

import nbformat
import pytest

from course_tools.classroom import paths
from tests.files_only_class import save
from tests.holds.term import LISTED, ONE, TWO

BOTH_DUE = f"chapters.{TWO}.due = 2020-03-08"


def test_last_weeks_notebook_in_this_weeks_download_changes_nothing_unasked(term):
    term.policy(BOTH_DUE)
    term.take({student: term.work(body="x") for student in LISTED})
    download = term.download({"ana": term.work(), "ben": term.work(TWO), "cy": term.work(TWO)})
    assert f"nncourse grade CLASS {TWO}" in term.run("grade", "--from", download, code=1)
    assert not paths.submitted(term.root, "ben", TWO).exists()
    term.run("grade", 2, "--from", download)
    assert term.sent() == ["0", "0", "0"]
    assert term.sent(TWO) == ["", "2", "2"] and f"It is {ONE}." in term.said
    term.run("grade", 1, "--from", download)
    assert term.sent() == ["2", "0", "0"]


def test_the_same_old_notebook_in_place_of_the_new_one_is_held_and_a_blank_gives_0(term):
    term.policy(BOTH_DUE)
    term.take({student: term.work() for student in LISTED})
    term.take({"ana": term.work(), "ben": term.work(TWO)})
    assert term.sent(TWO) == ["", "2", "0"] and "A blank one gives 0." in term.said
    term.take({"ana/hw.ipynb": term.handouts[TWO]})
    assert term.sent(TWO) == ["0", "2", "0"]


def test_next_weeks_notebook_does_not_make_the_others_missing_from_next_week(term):
    term.policy(BOTH_DUE)
    early = {term.canvas("ana"): term.work(TWO)}
    term.take({student: term.work() for student in LISTED} | early)
    assert term.sent(TWO) == ["2", "", ""] and term.sent("term") == ["20", "", ""]


def test_downloads_side_by_side_are_each_their_own_chapters(term):
    term.policy(BOTH_DUE)
    for body in ("x", "2 * x"):
        first = {f"one/{term.canvas(student)}": term.work(body=body) for student in LISTED}
        term.take(first | {f"two/{term.canvas('ben')}": term.work(TWO)})
    assert term.sent("term") == ["10", "20", "10"]


@pytest.mark.parametrize("way", ["folder", "notebook", "by hand"])
def test_one_file_by_email_settles_only_its_own_student(term, way):
    text = nbformat.writes(term.work()).encode()
    if way == "by hand":
        save(text, paths.submitted(term.root, "ana", ONE))
    else:
        name = term.canvas("ana") if way == "notebook" else "ana/hw.ipynb"
        path = save(text, term.folder / "mail" / name)
        term.run("grade", "--from", path if way == "notebook" else path.parents[1])
    assert term.sent() == ["2", "", ""] and "No download of this chapter" in term.said


def test_a_nameless_file_waits_until_that_very_work_is_taken_in(term):
    term.take({"ana.ipynb": term.work(), "work.ipynb": term.work(body="x + x")})
    term.take({"ana/hw.ipynb": term.work(body="x")})
    assert term.sent() == ["0", "", ""] and "work.ipynb" in term.said


def test_an_older_zip_after_a_newer_one_is_held(term):
    newer = term.download({"ana/hw.ipynb": term.work()}, saved=datetime(2020, 3, 9))
    term.run("grade", "--from", newer)
    term.take({"ana/hw.ipynb": term.work(body="x")}, saved=datetime(2020, 3, 4))
    assert term.sent()[0] == "" and "was saved before" in term.note("ana")
    term.run("grade", "--from", newer)
    assert term.sent()[0] == "2"


def test_an_old_download_after_new_groups_swaps_no_marks(term):
    files = {
        "Red_5_assignsubmission_file/hw.ipynb": term.work(),
        "Blue_6_assignsubmission_file/hw.ipynb": term.work(body="x"),
    }
    download = term.download(files)
    for groups, sent in [("Red Red Blue", ["2", "2", "0"]), ("Red Blue Blue", ["2", "", "0"])]:
        rows = map(",".join, zip(LISTED, groups.split()))
        term.run("roster", term.file("\n".join(["id,group", *rows]), ".csv"))
        term.run("grade", "--from", download)
        assert term.sent() == sent


def test_an_edit_in_the_export_folder_is_kept(term):
    term.take({"ana": term.work()})
    sheet, folder = term.sheet(), term.root / "export"
    term.export(sheet, 1)
    term.export(sheet, 1, "--zero-missing")
    assert not list(folder.glob("earlier-*"))
    edited = (folder / sheet.name).read_bytes().replace(b"A,2", b"A,3")
    (folder / sheet.name).write_bytes(edited)
    term.export(sheet, 1)
    assert (folder / "earlier-1" / sheet.name).read_bytes() == edited and "earlier-1" in term.said


def test_a_maximum_that_a_list_states_is_not_overruled(term):
    term.take({"ana": term.work()})
    sheet = term.file("id,Lab 1 (/20)\nana,\n", ".csv")
    assert "gives 20 as the maximum" in term.run("export", sheet, "--out-of", 100, code=1)
    assert term.export(sheet)[1] == ["ana", "4"]
