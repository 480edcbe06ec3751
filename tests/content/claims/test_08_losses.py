"""What the prose of chapter 8 says of its own results."""

import numpy as np
import pytest

from course_lib.models.nets import sigmoid
from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("08_losses").names


@pytest.mark.parametrize("bird", range(12))
def test_only_the_squared_loss_keeps_following_an_outlier(names, bird):
    y, best_lines = names["explore_outlier"]
    near, far = (best_lines(y + error * np.eye(12)[bird]) for error in (3, 9))
    assert np.abs(far[0] - near[0]).max() > 0.3
    assert far[1] == pytest.approx(near[1])


def test_the_regression_losses_rank_two_models_in_opposite_orders(names):
    four_small, one_large = names["rank_two_models"]
    assert one_large[0] < four_small[0] and one_large[1] > four_small[1]


def test_the_exponential_leaves_floating_point_where_quoted():
    with np.errstate(all="ignore"):
        low, tiny, huge, high = np.exp([-746.0, -744, 709, 710])
    assert 0 == low < tiny < huge < high == np.inf


def test_the_squared_loss_is_given_its_true_gradient(names):
    Z, labels = np.random.default_rng(0).normal(size=(4, 3)), np.array([0, 2, 1, 1])

    def loss(Z):
        return np.sum((names["softmax"](Z) - np.eye(3)[labels]) ** 2) / 8

    slopes = [(loss(Z + h) - loss(Z - h)) / 2e-6 for h in 1e-6 * np.eye(12).reshape(12, 4, 3)]
    gradient = names["race_the_losses"][0]["squared loss"](Z, labels)
    assert gradient.ravel() == pytest.approx(slopes, abs=1e-8)


def test_cross_entropy_learns_where_the_squared_loss_stalls(names):
    _, accuracies = names["race_the_losses"]
    assert min(accuracies["cross-entropy"][20:]) > 0.9
    assert set(accuracies["squared loss"]) == {68 / 342}  # the Chinstraps


def test_the_telegraph_code_reaches_the_entropy(names):
    assert names["entropy"](np.array([0.5, 0.25, 0.25])) / np.log(2) == pytest.approx(1.5)


def test_neither_divergence_nor_cross_entropy_is_a_distance(names):
    parts, direct, detour = names["compare_coins"]
    itself, there, back = parts.values()
    assert itself[0] > 0 == itself[1]
    assert there[1] > 2 * back[1] and sum(there) > 3 * sum(back)
    assert detour < direct


def test_training_separates_the_digits(names):
    (_, before), (_, after) = names["embed_digits"].values()
    assert before < 0.5 and after == pytest.approx(0.9, abs=0.04)


def test_the_loss_approaches_a_straight_line_as_the_true_logit_falls(names):
    low, lower = (names["cross_entropy"](np.array([[z, 1.0, 0]]), np.array([0])) for z in (-5, -6))
    assert lower - low == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("outputs", [1, 3])
def test_the_absolute_loss_is_the_mean_absolute_error_times_the_outputs(names, outputs):
    Y_hat, Y = np.random.default_rng(0).normal(size=(2, 5, outputs))
    assert names["absolute_loss"](Y_hat, Y) == pytest.approx(outputs * np.abs(Y_hat - Y).mean())


@pytest.mark.parametrize("y", [0, 1])
@pytest.mark.parametrize("z", [-3.0, 0.4, 6.0])
def test_binary_cross_entropy_is_the_cross_entropy_of_two_logits(names, z, y):
    Z, labels, p = np.array([[0, z]]), np.array([y]), sigmoid(np.array(z))
    assert names["softmax"](Z + 1.7)[0] == pytest.approx([1 - p, p])
    forms = [
        -np.log(p**y * (1 - p) ** (1 - y)),
        -y * np.log(p) - (1 - y) * np.log(1 - p),
        np.logaddexp(0, z) - y * z,
    ]
    assert forms == pytest.approx([names["cross_entropy"](Z, labels)] * 3)
    assert names["cross_entropy_grad"](Z, labels)[0, 1] == pytest.approx(p - y)


def test_the_sigmoid_rounds_to_one_where_quoted():
    below, above = sigmoid(np.array([36.0, 38]))
    assert below < above == 1


def test_a_saturated_output_learns_a_thousand_times_faster_than_under_the_squared_loss():
    z = np.log(999) + np.array([-1e-5, 1e-5])
    binary, squared = (
        np.diff(loss)[0] / 2e-5 for loss in (np.logaddexp(0, z), sigmoid(z) ** 2 / 2)
    )
    assert binary == pytest.approx(0.999) and binary / squared == pytest.approx(1000, rel=0.01)


def test_the_folded_divergence_is_the_extra_length(names):
    p, q = np.random.default_rng(0).dirichlet(np.ones(4), size=2)
    assert p @ np.log(p / q) == pytest.approx(-p @ np.log(q) - names["entropy"](p))


def test_two_sigmoids_can_say_both_and_neither_and_a_softmax_cannot(names):
    Y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    separate, shared = np.zeros((2, 4, 2))
    for _ in range(100):
        separate -= sigmoid(separate) - Y
        shared -= names["softmax"](shared) - Y
    assert sigmoid(separate) == pytest.approx(Y, abs=0.02)
    assert names["softmax"](shared)[[0, 3]] == pytest.approx(np.full((2, 2), 0.5))


def test_weights_keep_growing_once_every_sample_is_right(names):
    X, labels, W, sizes = np.array([[1.0, 0], [0, 1], [-1, -1]]), np.arange(3), np.zeros((2, 3)), []
    for _ in range(1000):
        W = W - X.T @ names["cross_entropy_grad"](X @ W, labels)
        assert np.array_equal((X @ W).argmax(axis=1), labels)
        sizes.append(np.linalg.norm(W))
    assert np.all(np.diff(sizes) > 0) and sizes[-1] > 2 * sizes[10]
    assert 0 < names["cross_entropy"](2 * X @ W, labels) < names["cross_entropy"](X @ W, labels)


@pytest.mark.parametrize("margin", [0, 0.3])
def test_collapse_costs_the_margin_for_each_triplet(names, margin):
    assert names["triplet_loss"](*np.ones((3, 5, 2)), margin) == pytest.approx(5 * margin)
