"""What the worked report says of its own outputs."""

import numpy as np

from course_tools import layout
from tests.harness import solved_run


def test_its_claims_match_its_outputs():
    shown = solved_run(layout.WORKED_REPORT).names
    one_batch, history = shown["curves"]
    assert one_batch[-1, 0] < 0.01 and 15 <= history[:, 1].argmin() + 1 <= 20
    plain, shifted = shown["with_shifts"].values()
    assert round(100 * (shifted.mean() - plain.mean())) == 3
    assert max(np.ptp(plain), np.ptp(shifted)) < 0.01 and plain.min() > shown["two_baselines"][1]
    score, error, confusion = shown["the_test"]
    assert (round(100 * score), round(100 * error)) == (95, 1) and score < shifted[0]
    assert 2 * confusion[2, 1] > confusion.sum() - confusion.trace()
