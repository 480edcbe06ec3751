"""What the prose of chapter 2 says of its own results."""

import numpy as np
import pytest

from course_lib import datasets
from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("02_closed_form_vs_sgd").names


def excess_loss(names, lr, batch_size):
    X, y = names["penguin_data"]()
    losses = [names["line_loss"](X, y, [w], b) for w, b in names["explore_sgd"](lr, batch_size)]
    return np.array(losses) - names["line_loss"](X, y, *names["normal_equation"](X, y))


def test_closed_form_is_the_line_of_chapter_one_and_is_flat(names):
    w, b, dw, db = names["solve_for_penguins"]
    assert (w, b) == pytest.approx((0.50, 4.16), abs=0.005)
    assert (dw, db) == pytest.approx((0, 0), abs=1e-12)


def test_duplicated_feature_gives_equal_losses(names):
    assert np.ptp(names["duplicate_a_feature"]) < 1e-12


def test_longley_keeps_about_seven_digits_and_lstsq_about_eleven(names):
    normal, library = names["reproduce_longley"]
    assert 6 < np.median(normal) < 9 and library.min() > 10
    correlations = np.corrcoef(datasets.longley()[0].T)
    assert np.sum(correlations[0] > 0.97) == 4


def test_three_rates_crawl_oscillate_and_diverge(names):
    crawl, oscillate, diverge = names["try_three_rates"]
    assert (np.diff(crawl) < 0).all() and crawl[-1] > 0.5
    assert (oscillate[1:] * oscillate[:-1] < 0).all() and abs(oscillate[-1]) < 0.02
    assert (np.diff(np.abs(diverge)) > 0).all()


def test_sharpest_curvature_sets_the_limit(names):
    A = np.c_[names["penguin_data"]()[0], np.ones(342)]
    assert np.linalg.eigvalsh(A.T @ A / 342).max() == pytest.approx(1.99, abs=0.005)
    assert (np.diff(excess_loss(names, 1, 342)) < 0).all()
    assert excess_loss(names, 1.05, 342)[-1] > 1000


def test_small_batches_keep_up_at_first_and_then_jitter(names):
    small, whole = excess_loss(names, 0.1, 4), excess_loss(names, 0.1, 342)
    assert small[10] < 2 * whole[10]
    jitter = [excess_loss(names, *run)[40:].mean() for run in [(0.6, 4), (0.1, 4), (0.6, 57)]]
    assert jitter[0] > 3 * max(jitter[1:])


def test_sgd_ends_nearly_as_close_as_the_closed_form(names):
    exact, stochastic = names["run_the_race"].T
    assert (exact > 1e-3).all() and (stochastic < 1.5 * exact).all()


def test_descent_ends_at_the_saddle_unless_nudged(names):
    on_the_line, nudged = names["stop_at_a_saddle"]
    assert on_the_line == pytest.approx([0, 0], abs=1e-5)
    assert nudged == pytest.approx([0, 0.5**0.5], abs=1e-5)


def test_most_restarts_miss_the_deepest_of_four_valleys(names):
    best, ends = names["restart_at_random"]
    assert len(np.unique(np.round(ends, 3), axis=0)) == 4
    assert best == pytest.approx([np.roots([4, 0, -2, 0.2]).min()] * 2, abs=1e-5)
    assert sum(np.allclose(end, best, atol=1e-3) for end in ends) < len(ends) / 2


@pytest.mark.parametrize(("lr", "converges"), [(0.9, True), (1.1, False)])
def test_limit_holds_near_a_minimum_with_curvature(names, lr, converges):
    path = names["gradient_descent"](lambda x: 2 * np.sin(x), np.array([0.01]), lr, 100, 0)
    assert (abs(path[-1, 0]) < 1e-6) == converges


@pytest.mark.parametrize("lr", [0.1, 10, 1000])
def test_descent_crawls_where_there_is_no_curvature(names, lr):
    start = np.array([0.4 / np.sqrt(lr)])
    path = names["gradient_descent"](lambda x: 4 * x**3, start, lr, 1000, 0)[:, 0]
    assert 0.999 < path[-1] / path[-2] < 1


def test_folded_gradient_is_the_one_that_is_graded(names):
    X, y = names["penguin_data"]()
    r = 0.3 * X[:, 0] + 2 - y
    dw, db = names["linear_gradients"](X, y, np.array([0.3]), 2.0)
    assert (dw[0], db) == pytest.approx((np.mean(X[:, 0] * r), np.mean(r)))


def test_millimetres_keep_the_line_and_slow_the_descent(names):
    X, y = names["penguin_data"]()
    (w, b), (w_mm, b_mm) = (names["normal_equation"](unit * X, y) for unit in (1, 10))
    assert (10 * w_mm[0], b_mm) == pytest.approx((w[0], b))

    def bias_error(unit, lr):
        return abs(names["sgd"](unit * X, y, np.zeros(1), 0.0, lr, [np.arange(342)] * 60)[1] - b)

    assert bias_error(1, 0.9) < 1e-4 and b / 2 < bias_error(10, 0.009) < b
    assert bias_error(10, 0.012) > 1000


def test_minibatch_gradients_stay_noisy_at_the_minimum(names):
    X, y = names["penguin_data"]()
    w, b = names["normal_equation"](X, y)

    def lengths(w):
        batches = names["minibatches"](342, 4, np.random.default_rng(0))
        gradients = [np.append(*names["linear_gradients"](X[i], y[i], w, b)) for i in batches]
        return np.linalg.norm(gradients, axis=1)

    assert np.median(lengths(w)) > 0.1 > lengths(w + 0.2).min()


def test_descent_in_a_trough_ends_at_the_nearest_minimum(names):
    X, y = names["penguin_data"]()
    twice, start = np.column_stack([X, X / 2.54]), np.array([2.0, -3.0, 1.0])
    end = np.append(*names["sgd"](twice, y, start[:2], start[2], 0.4, [np.arange(342)] * 100))
    A = np.c_[twice, np.ones(342)]
    assert end == pytest.approx(start + np.linalg.pinv(A, 1e-10) @ (y - A @ start))
