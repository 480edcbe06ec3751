"""What the prose of chapter 4 says of its own results."""

import numpy as np
import pytest

from course_lib.figures.perceptron import GAPS
from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("04_perceptron").names


def test_drawn_update_puts_its_sample_right(names):
    x, (w, b), (new_w, new_b) = names["show_one_update"]
    assert w @ x + b < 0 < new_w @ x + new_b


def test_li_hang_example_ends_as_in_the_book(names):
    path = names["reproduce_li_hang"]
    assert (len(path) - 1, list(path[-1]), list(path[4])) == (7, [1, 1, -3], [0, 0, -2])


def test_explorer_holds_the_updates_that_the_reader_is_sent_to_find(names):
    (_, _, path, _), (_, _, _, counts) = names["explore_updates"]
    assert counts[-1] == 0 < np.diff(counts).max()
    scores_after = np.sum(np.diff(path, axis=0) * path[1:], axis=1)
    assert scores_after.min() < 0


def test_and_is_learned_only_with_signed_labels(names):
    (signed_wrong, _), (unsigned_wrong, v) = names["try_both_labels"]
    assert (signed_wrong, unsigned_wrong, v.any()) == (0, 3, False)


@pytest.mark.parametrize("sample", [1, 2, 3])
def test_updates_rise_as_the_margin_shrinks_and_stay_below_the_bound(names, sample):
    runs = [names["explore_margin"](gap, sample) for gap in GAPS]
    for X, y, path, _, bound in runs:
        assert names["count_mistakes"](X, y, path[-1, :2], path[-1, 2]) == 0
        assert len(path) - 1 < bound / 2
    assert len(runs[0][2]) > 3 * len(runs[-1][2])
    assert runs[0][4] / runs[1][4] == pytest.approx(4, rel=0.05)


def test_gentoos_take_a_couple_of_updates(names):
    _, y, path, counts = names["classify_penguins"]["Gentoo"]
    assert (len(y), counts[-1]) == (274, 0) and len(path) - 1 <= 3


def test_no_line_separates_chinstraps_from_adelies(names):
    X, y = names["penguin_pair"]("Chinstrap")
    angles = np.linspace(0, 2 * np.pi, 3600)
    along = X @ [np.cos(angles), np.sin(angles)]
    gaps = along[y > 0].min(axis=0) - along[y < 0].max(axis=0)
    assert gaps.max() < -0.05  # far more than a gap can change between two of these angles


def test_pocket_beats_the_last_weights(names):
    last, kept = names["fill_the_pocket"]
    assert kept < last and 1 - kept / 219 == pytest.approx(0.98, abs=0.005)


def test_xor_cycles_with_period_four(names):
    path, fewest = names["train_on_xor"]
    assert fewest > 0 and len(path) > 390
    assert np.array_equal(path[6:-4], path[10:])


def test_shifted_features_make_learning_far_slower(names):
    X, y = names["penguin_pair"]("Gentoo")
    assert len(names["train_perceptron"](X + 1000, y, 1.0, 5)) > 100


def test_learning_rate_only_scales_the_path(names):
    X, y = names["penguin_pair"]("Chinstrap")
    slow, fast = (names["train_perceptron"](X, y, lr, 3) for lr in (0.25, 1.0))
    assert 4 * slow == pytest.approx(fast)


def test_learning_rate_matters_from_another_start(names):
    x, start = np.ones(1), (np.ones(1), 1.0)
    updated = [names["perceptron_update"](*start, x, -1, lr) for lr in (0.25, 2.0)]
    assert [w @ x + b >= 0 for w, b in updated] == [True, False]


def test_rule_is_a_step_down_the_perceptron_loss(names):
    def loss(v, x, y):
        return max(0, -y * (v[:2] @ x + v[2]))

    rng = np.random.default_rng(0)
    for y in [-1, 1] * 10:
        v, x = rng.normal(size=3), rng.normal(size=2)
        slopes = [(loss(v + e, x, y) - loss(v - e, x, y)) / 2e-6 for e in 1e-6 * np.eye(3)]
        updated = np.append(*names["perceptron_update"](v[:2], v[2], x, y, 0.5))
        assert updated == pytest.approx(v - 0.5 * np.array(slopes), abs=1e-8)


def test_shifted_features_shrink_the_margin_of_the_same_line(names):
    X, y = names["three_points"]()
    margin, w, b = names["separation_margin"], np.ones(2), -3
    assert 0 < margin(X + 1000, y, w, b - 1000 * w.sum()) < margin(X, y, w, b) / 500
