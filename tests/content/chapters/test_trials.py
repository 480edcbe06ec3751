"""The blind trials' answers keep their verdicts, when judged from their text as in a notebook."""

import pytest

from course_lib.checks.from_text import judge_cells
from tests.content.bank import trials

pytestmark = pytest.mark.proof


def test_each_answer_gets_its_verdict_and_all_but_a_few_a_cause(chapter, exercises):
    unexplained = 0
    for answer in (a for t in trials.TRIALS for a in trials.answers(t) if a.chapter == chapter):
        verdict = judge_cells(exercises[answer.exercise].test, answer.among_right_answers()).verdict
        assert (verdict.passed, verdict.hidden) == (answer.is_right, False), verdict.message
        unexplained += not verdict.passed and not verdict.cause
    assert unexplained <= 3
