"""What the prose of chapter 1 says of its own results."""

from statistics import NormalDist

import numpy as np
import pytest

from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("01_linear_regression").names


def test_best_line_is_the_one_quoted_and_agrees_with_least_squares(names):
    X, y = names["penguin_data"]()
    w, b, sigma = names["search_the_grid"]
    assert (w, b, sigma) == pytest.approx((0.50, 4.16, 0.39), abs=0.005)
    assert (w, b) == pytest.approx(np.polyfit(X[:, 0], y, 1), abs=0.005)


def test_line_by_eye_cuts_the_loss_to_a_quarter(names):
    X, y = names["penguin_data"]()
    flat, by_eye = (names["squared_loss"](p, y) for p in (4.2, 0.45 * X[:, 0] + 4.1))
    assert (flat, by_eye / flat) == pytest.approx((0.32, 0.25), abs=0.005)


def test_gaussian_noise_is_likelier_than_laplace_noise(names):
    X, y = names["penguin_data"]()
    y_hat = 0.5 * X[:, 0] + 4.15
    laplace = len(y) * (np.log(2 * np.abs(y - y_hat).mean()) + 1)
    assert names["gaussian_nll"](y_hat, y, names["best_sigma"](y_hat, y)) < laplace


def test_dice_have_the_quoted_means_and_variances(names):
    one, ten = names["roll_dice"]
    assert (one.mean(), one.var(), one.std()) == pytest.approx((3.5, 35 / 12, 1.7), abs=0.02)
    assert (ten.mean(), ten.var()) == pytest.approx((35, 350 / 12), rel=0.005)


def test_four_rules_hold_and_two_need_independence():
    u, v = np.indices((6, 6)).reshape(2, -1) + 1  # every roll of two dice, once
    for other, independent in [(v, True), (u, False)]:
        assert np.mean(3 * u + other) == pytest.approx(3 * u.mean() + other.mean())
        assert np.isclose(np.mean(u * other), u.mean() * other.mean()) == independent
        assert np.isclose(np.var(u + other), u.var() + other.var()) == independent
    assert np.var(3 * u + 5) == pytest.approx(9 * u.var())


def test_area_within_one_and_two_standard_deviations():
    areas = [2 * NormalDist().cdf(width) - 1 for width in (1, 2)]
    assert areas == pytest.approx([0.68, 0.95], abs=0.005)


def test_density_may_exceed_one_and_grams_add_a_constant(names):
    nll, y = names["gaussian_nll"], np.array([4.0])
    assert nll(y, y, 0.2) < 0
    for y_hat in (y, y + 0.3):
        in_grams = nll(1000 * y_hat, 1000 * y, 200)
        assert in_grams - nll(y_hat, y, 0.2) == pytest.approx(np.log(1000))


@pytest.mark.parametrize(("last", "mean"), [(8, 4), (83, 19)])
def test_bias_alone_is_the_mean_or_the_median(names, last, mean):
    y, biases = np.array([1, 2, 3, 6, last]), np.arange(0, 30, 0.25)
    assert min(biases, key=lambda b: names["squared_loss"](b, y)) == mean
    assert min(biases, key=lambda b: np.abs(b - y).sum()) == 3


def test_twice_the_noise_counts_a_quarter_as_much(names):
    def nll(b):
        return names["gaussian_nll"](b, np.zeros(1), 1) + names["gaussian_nll"](b, np.ones(1), 2)

    best = min(np.linspace(0, 1, 101), key=nll)
    assert best == pytest.approx(np.average([0, 1], weights=[1, 1 / 4]))
