"""120 students and 12 chapters through the real commands, against marks worked out here."""

import csv
import json
from fractions import Fraction
from itertools import combinations

import pytest

from course_tools.classroom.folder import Classroom
from course_tools.releasing.release import create_class
from scripts.mock_term import MODEL, make_term
from tests import gradable_class
from tests.command_line import nncourse
from tests.export import importers
from tests.files_only_class import save

CHAPTERS = [f"{week:02}_week" for week in range(12)]
WEIGHTS = [0, 1, 1, 2, 1, 1, 2, 1, 1, 2, 1]  # The last chapter is not due.


def small_chapters(folder):
    """Out of 7, 8, … 18 points."""
    for week, chapter in enumerate(CHAPTERS):
        source = gradable_class.source()
        source.metadata.nncourse.chapter = chapter
        gradable_class.cell(source, "half_test").metadata.nbgrader.points += week
        save(source, folder / "source" / chapter / f"{chapter}.ipynb")
    create_class(folder, "en", CHAPTERS)
    return Classroom.open(folder)


def earned(work, week):
    """The share of full marks, by counting off the days one at a time."""
    share = Fraction(sum(work.points.values())) / (7 + week)
    minutes = work.minutes_late - 1440 * work.extension_days - 15 if week < 11 else 0
    while minutes > 0:
        share, minutes = max(share - Fraction(1, 10), 0), minutes - 1440
    return share


def term_percent(works):
    """Of all ways to keep all but two, the one with the highest marks, and then the best mean."""
    counted = [
        (earned(work, week) if work.points else 0, weight)
        for week, (work, weight) in enumerate(zip(works, WEIGHTS))
        if weight and not work.excused
    ]
    _, mean = max(
        (sum(s for s, _ in kept), Fraction(sum(s * w for s, w in kept), sum(w for _, w in kept)))
        for kept in combinations(counted, len(counted) - 2)
    )
    return 100 * mean


@pytest.mark.proof
def test_a_whole_term(tmp_path):
    term = make_term(small_chapters(tmp_path), 120)
    assert "Ran 0 submission(s)" in nncourse("grade", tmp_path)
    nncourse("export", tmp_path, tmp_path / "gradebook.csv")

    with (tmp_path / "grades_by_student.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    points = {str(500 + week): 50 for week in range(12)}
    canvas = importers.canvas_marks(tmp_path / "export" / "gradebook.csv", points)
    assert len(rows) == len(canvas) == 120
    for row in rows:
        works = [term[row["student_id"], chapter] for chapter in CHAPTERS]
        assert float(row["term_percent"]) == pytest.approx(term_percent(works), abs=0.00501)
        for week, (work, sent) in enumerate(zip(works, canvas[row["lms_user_id"]].values())):
            if week == 11 and not work.excused:
                assert sent == ""
            elif work.excused or not work.points:
                assert (row[CHAPTERS[week]], sent) == ("", "EX" if work.excused else "")
            else:
                assert float(row[CHAPTERS[week]]) == pytest.approx(earned(work, week) * (7 + week))
                assert float(sent) == pytest.approx(50 * earned(work, week), abs=0.00501)

    for week, chapter in enumerate(CHAPTERS[:11]):
        users = {
            row["lms_user_id"]: row["student_id"]
            for row in rows
            if term[row["student_id"], chapter].points and row["student_id"] != MODEL
        }
        upload = tmp_path / "export" / f"{chapter}-feedback-canvas.zip"
        files = importers.canvas_comments(upload, {user: f"{user}{week:02}" for user in users})
        assert files.keys() == users.keys()
        for user, content in files.items():
            assert f"({users[user]})" in json.loads(content)["cells"][0]["source"]
            assert gradable_class.SECRET.encode() not in content
