"""Moodle's worksheet speaks only of the work that it saw, and work goes back to its sender."""

import os
from datetime import datetime

import pytest

from course_tools.classroom import paths
from tests.export.test_platform_sheets import ENGLISH
from tests.holds.term import ONE, PENALTY, TWO
from tests.holds.test_doubts import moodle

ANA, BEN = moodle("Ana Ruiz", 5), moodle("Ben Okafor", 6)
NOTHING, PUNCTUAL = ("No submission", "-"), ("Submitted for grading", "1 March 2020, 9:00 AM")
LATE = "Submitted for grading - 12 hours late", "2 March 2020, 12:00 PM"


def worksheet(term, *cells, people=("5,Ana Ruiz,", "6,Ben Okafor,"), saved=None):
    rows = [f'Participant {who},"{s}",,10,Yes,"{t}",-,' for who, (s, t) in zip(people, cells)]
    path = term.file("\n".join([ENGLISH, *rows]), ".csv")
    if saved:
        os.utime(path, (saved.timestamp(),) * 2)
    return path


def marks(term, sheet, *options):
    return [row[4] for row in term.export(sheet, 1, "--zero-missing", *options)[1:]]


def test_an_old_worksheet_does_not_make_later_work_punctual(term):
    term.policy(PENALTY)
    term.take({ANA: term.work(body="x + x")})
    old = worksheet(term, PUNCTUAL, NOTHING)
    assert marks(term, old) == ["2", "0"]
    term.take({ANA: term.work(), BEN: term.work()})
    assert marks(term, old) == ["", ""] and "fresh grading worksheet" in term.said
    assert marks(term, worksheet(term, LATE, LATE)) == ["1", "1"]


def test_nor_does_one_that_was_saved_days_before_the_download(term):
    term.policy(PENALTY)
    term.take({ANA: term.work()})
    assert marks(term, worksheet(term, PUNCTUAL, saved=datetime(2020, 3, 1))) == [""]


def test_one_that_is_ahead_of_the_download_serves_for_the_next_download(term):
    term.policy(PENALTY)
    term.take({ANA: term.work(body="x + x")}, saved=datetime(2020, 3, 2))
    sheet = worksheet(term, ("Submitted - 1 day late", "3 March 2020, 9:00 PM"))
    assert marks(term, sheet) == [""]
    term.take({ANA: term.work(essay="Mine.")})
    term.mark("ana", 8)
    assert marks(term, sheet) == ["8"]


def test_work_on_the_worksheet_that_the_download_lacks_is_not_missing(term):
    term.take({ANA: term.work()})
    sheet = worksheet(term, PUNCTUAL, PUNCTUAL)
    assert marks(term, sheet) == ["2", ""] and term.sent() == ["2", "", "0"]
    term.run("grade", 1, "--all-in")
    assert marks(term, sheet) == ["2", "0"]


def test_moodles_extension_waits_for_the_policys(term):
    term.policy(PENALTY)
    term.take({ANA: term.work()})
    extended = " - Extension granted until: Thursday, 5 March 2020, 11:59 PM"
    sheet = worksheet(term, ("Submitted" + extended, LATE[1]), ("No submission" + extended, "-"))
    assert marks(term, sheet) == ["", ""] and "shows an extension" in term.said
    term.policy(PENALTY, *(f"students.{id}.{ONE}.due = 2020-03-05" for id in ("ana", "ben")))
    assert marks(term, sheet) == ["2", "0"]


def test_another_assignments_worksheet_is_refused(term):
    term.take({ANA: term.work()})
    sheet = worksheet(term, PUNCTUAL, people=["75,Ana Ruiz,"])
    assert "another assignment" in term.run("export", sheet, 1, code=1)


def test_a_namesakes_work_goes_back_to_them_with_its_mark(term):
    term.run("roster", term.file("id,email\nana,ana@example.edu\n", ".csv"))
    download = term.download({moodle("Ana Ruiz", 9): term.work(essay="Mine.")})
    term.run("grade", "--from", download)
    term.mark("ana", 7)
    people = "5,Ana Ruiz,ana@example.edu", "9,Ana Ruiz,ruiz@example.edu"
    sheet = worksheet(term, NOTHING, PUNCTUAL, people=people)
    assert marks(term, sheet) == ["", ""] and "a namesake" in term.said
    assert term.sent()[0] == ""
    term.run("roster", sheet)
    assert marks(term, sheet) == ["", ""] and "Take that download in again" in term.said
    term.run("grade", "--from", download)
    assert (
        marks(term, sheet) == ["0", "9"] and not paths.feedback_page(term.root, "ana", ONE).exists()
    )


def test_two_senders_of_one_download_are_not_one_student(term):
    term.take({moodle("Ana Diaz", 5): term.work(), BEN: term.work(body="x")})
    assert "two people" in term.run("assign", "Ana_Diaz", "ben", code=1)


@pytest.mark.parametrize("sender", ["Ana_Diaz", "diaz_4999"])
def test_a_slip_in_assign_is_mended_by_assigning_again(term, sender):
    def file(number):
        return moodle("Ana Diaz", number) if sender == "Ana_Diaz" else f"{sender}_{number}_a.ipynb"

    term.policy(f"chapters.{TWO}.due = 2020-03-08")
    term.take({file(88): term.work(essay="Mine."), "ben": term.work()})
    term.mark(sender, 7)
    term.run("assign", sender, "cy")
    term.take({file(99): term.work(TWO), "ben": term.work(TWO)})
    term.run("assign", sender, "ana")
    assert term.sent() == ["9", "2", "0"] and term.sent(TWO) == ["2", "2", "0"]
    assert "already" in term.run("assign", sender, "ana")
    term.take({file(199): term.work(TWO, body="x"), "ben": term.work(TWO)})
    assert term.sent(TWO) == ["0", "2", "0"] and not list(term.root.glob("submitted/cy/*"))


def test_work_that_the_slip_replaced_is_not_called_missing(term):
    own = term.download({"cy/hw.ipynb": term.work()})
    term.run("grade", "--from", own)
    term.take({moodle("Ana Diaz", 5): term.work(body="x")})
    for student in ("cy", "ana"):
        term.run("assign", "Ana_Diaz", student)
    assert term.sent() == ["0", "0", ""]
    term.run("grade", "--from", own)
    assert term.sent() == ["0", "0", "2"]


def test_nor_is_work_that_was_refused_because_of_the_slip(term):
    term.take({moodle("Ana Diaz", 5): term.work()})
    term.run("assign", "Ana_Diaz", "cy")
    both = {moodle("Ana Diaz", 15): term.work(TWO), moodle("Cy Young", 17): term.work(TWO)}
    download = term.download(both | {moodle("Ben Okafor", 16): term.work(TWO)})
    term.run("grade", "--from", download)
    term.run("assign", "Ana_Diaz", "ana")
    assert term.sent(TWO) == ["", "2", ""]
    term.run("grade", "--from", download)
    assert term.sent(TWO) == ["2", "2", "2"]


def test_a_file_by_email_does_not_get_the_uploads_time(term):
    term.policy(PENALTY)
    term.take({ANA: term.work(body="x")})
    term.take({"ana/hw.ipynb": term.work()})
    assert marks(term, worksheet(term, PUNCTUAL)) == [""]
