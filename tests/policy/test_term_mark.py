from datetime import datetime

import pytest

from course_tools.marks.outcomes import Hold, Outcome
from course_tools.policy.rules import ChapterRules, Policy
from course_tools.results.term import term_marks
from course_tools.results.term_glance import glance

PAST, FUTURE = datetime(2020, 1, 1), datetime(2999, 1, 1)
HELD = (Hold("Why.", "How."),)


def term(*scores, due=PAST):
    """Chapters 0, 1, … out of 10. A word is a status."""
    results = [(s, None) if isinstance(s, str) else ("graded", s) for s in scores]
    return [
        Outcome("one", str(n), status, score, 10, due=due, holds=HELD * (status == "ungradable"))
        for n, (status, score) in enumerate(results)
    ]


def mark(outcomes, weights=(), drop=0):
    chapters = {str(n): ChapterRules(weight=weight) for n, weight in enumerate(weights)}
    return term_marks(outcomes, Policy(drop_lowest=drop, chapters=chapters), [])["one"]


@pytest.mark.parametrize(
    "scores, weights, drop, percent, dropped",
    [
        ([10, 4], [], 0, 70, ()),
        ([10, 4], [2, 1], 0, 80, ()),
        ([10, "missing"], [], 0, 50, ()),
        ([10, "missing", 6], [], 1, 80, ("1",)),
        ([10, "excused", 6], [], 1, 100, ("2",)),
        ([0, 10, 6], [0], 1, 100, ("2",)),
        ([10, 4, 4], [1, 1, 3], 1, 70, ("2",)),
        ([3, 4], [], 5, 40, ("0",)),
        ([10, "ungradable"], [], 1, None, ()),
        (["ungradable", 10], [0], 0, 100, ()),
        (["excused"], [], 0, None, ()),
    ],
)
def test_weights_excusals_and_dropping(scores, weights, drop, percent, dropped):
    found = mark(term(*scores), weights, drop)
    assert (found.percent, found.dropped) == (pytest.approx(percent), dropped)


def test_a_chapter_counts_as_a_share_of_its_own_full_marks_once_it_is_due():
    long = Outcome("one", "long", "graded", 12, 24, due=PAST)
    early = Outcome("one", "early", "graded", 0, 10, due=FUTURE)
    undated = Outcome("one", "undated", "missing", None, 10)
    found = mark([*term(10), long, early, undated])
    assert (found.percent, found.note) == (75, "Not counted, with no due date: undated.")
    assert mark(term(10, 4, due=None)).percent == 70


@pytest.mark.parametrize(
    "outcomes, worries",
    [
        (term(9, 9, 8, 9), []),
        (term(10, 10, 10, "missing"), ["Missed the last chapter."]),
        (term(9, "missing", "missing", 9), ["Missed 2 of the last 3 chapters.", "Below 60%."]),
        (term(10, 10, 7, 6), ["Fell from 100% to 65%."]),
        (term(10, 10, "ungradable", "excused"), []),
        ([Outcome("one", "0", "graded", 5, 10, holds=HELD, due=PAST)], []),
    ],
)
def test_who_is_falling_behind(outcomes, worries):
    assert glance(outcomes, {"one": mark(outcomes)}).lines[0].worries == worries
