"""A download settles only what it shows, and an old or stray file changes no mark unasked."""

from datetime import datetime

import nbformat
import pytest

from course_tools.classroom import paths
from tests.files_only_class import save
from tests.holds.term import LISTED, ONE, PENALTY, TWO

BOTH_DUE = f"chapters.{TWO}.due = 2020-03-08"
CANVAS, MOODLE = "ana_4101_77001_hw.ipynb", "Ana Ruiz_5_assignsubmission_file/hw.ipynb"


def brightspace(time):
    return f"31001-90210 - Ana Ruiz - Mar 1, 2020 {time}/hw.ipynb"


def test_last_weeks_notebook_in_this_weeks_download_changes_nothing_unasked(term):
    term.policy(BOTH_DUE)
    term.take({student: term.work(body="x") for student in LISTED})
    download = term.download({"ana": term.work(), "ben": term.work(TWO), "cy": term.work(TWO)})
    assert "Name its chapter to take it" in term.run("grade", "--from", download)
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
    assert term.sent(TWO) == term.sent("term") == ["", "", ""]


def test_downloads_side_by_side_are_each_their_own_chapters(term):
    term.policy(BOTH_DUE)
    for body in ("x", "2 * x"):
        first = {f"one/{term.canvas(student)}": term.work(body=body) for student in LISTED}
        printout = term.canvas("cy").replace(".ipynb", ".pdf")
        term.take(first | {f"two/{term.canvas('ben')}": term.work(TWO), f"two/{printout}": "%PDF"})
    assert term.sent("term") == ["10", "20", ""]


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


def folders(term, body):
    files = {}
    for student in LISTED:
        files[term.canvas(student)] = term.work(body=body)
        files[term.canvas(student)] = term.work(TWO)
    return files


def test_a_download_of_whole_folders_asks_which_chapters_count(term):
    download = term.download(folders(term, "2 * x"))
    assert f"nncourse grade CLASS {TWO}" in term.run("grade", "--from", download, code=1)
    assert not list(term.root.glob("submitted/*"))
    term.run("grade", 1, 2, "--from", download)
    assert term.sent() == term.sent(TWO) == ["2", "2", "2"]


def test_next_weeks_folder_does_not_make_late_work_punctual(term):
    term.policy(PENALTY)
    term.take({term.canvas(student, late=student == "ben"): term.work() for student in LISTED})
    term.take(folders(term, "2 * x"))
    assert term.sent() == ["2", "", "2"]


@pytest.mark.parametrize("upload", [CANVAS, MOODLE, brightspace("900 AM")])
@pytest.mark.parametrize("is_damaged", [False, True])
def test_the_same_old_upload_does_not_undo_what_came_by_email(term, upload, is_damaged):
    old = nbformat.writes(term.work(body="x"))[: -60 if is_damaged else None]
    term.take({upload: old})
    term.take({"ana/hw.ipynb": term.work()})
    term.take({upload: old, "ben/hw.ipynb": term.work()})
    assert term.sent()[0] == "2"
    term.take({upload: nbformat.writes(term.work(essay="New."))[:-60]})
    assert term.sent()[0] == ""


def test_an_upload_that_may_be_older_than_an_email_is_held_once(term):
    for sent in ("", "2"):
        term.take({"ana/hw.ipynb": term.work()})
        term.take({CANVAS: term.work(body="x")})
        assert term.sent()[0] == sent


@pytest.mark.parametrize("time, sent", [("800 PM", ""), ("800 AM", "2")])
@pytest.mark.parametrize("kind", [".ipynb", ".pdf"])
def test_an_unreadable_attempt_holds_a_draft_before_it(term, time, sent, kind):
    unreadable = brightspace(time).replace(".ipynb", kind)
    term.take({brightspace("900 AM"): term.work(), unreadable: "{"})
    assert term.sent()[0] == sent


def test_a_late_file_stays_late_when_it_is_replaced_by_hand(term):
    term.policy(PENALTY)
    term.take({term.canvas("ana", late=True): nbformat.writes(term.work())[:-60]})
    for name in ("hw", "again"):
        term.take({f"ana/{name}.ipynb": term.work()}, 1, "--on-time")
    assert term.sent()[0] == "" and "says that it came late" in term.said


def test_a_fresh_download_that_equals_an_old_one_is_held(term):
    for day, body in [(2, "2 * x"), (3, "x"), (4, "2 * x")]:
        term.take({MOODLE: term.work(body=body)}, saved=datetime(2020, 3, day, 12))
    assert term.sent()[0] == "" and "gone back" in term.note("ana")


@pytest.mark.parametrize("folder", ["ana", "Ana Ruiz_5_assignsubmission_file"])
def test_running_a_download_again_settles_no_damaged_file(term, folder):
    good = {f"{folder}/a.ipynb": term.work(body="x")}
    first = term.download(good)
    second = term.download(good | {f"{folder}/b.ipynb": nbformat.writes(term.work())[:-60]})
    for download in (first, second, second, *([first] if folder != "ana" else [])):
        term.run("grade", "--from", download)
    assert term.sent()[0] == ""
