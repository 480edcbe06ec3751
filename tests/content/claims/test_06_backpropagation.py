"""What the prose of chapter 6 says of its own results."""

from functools import partial

import numpy as np
import pytest

from tests import harness
from tests.labs import playing


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("06_backpropagation").names


def test_the_slopes_of_the_chain_multiply_to_that_of_the_loss(names):
    chain = names["explore_chain"]
    for w, u in [(-0.5, 1.5), (1, -1), (2, 3)]:
        measured = (chain(w + 1e-6, u)[0][-1] - chain(w - 1e-6, u)[0][-1]) / 2e-6
        assert np.prod(chain(w, u)[1]) == pytest.approx(measured, rel=1e-5)
    for values, slopes in (chain(-0.5, 0), chain(3, 1.5)):
        assert values[-1] > 0.1 and abs(np.prod(slopes)) < 0.005


def test_central_difference_is_best_near_the_quoted_step(names):
    h, one_sided, central = names["show_step_sizes"]
    assert 1e-7 < h[central.argmin()] < 1e-4
    assert central.min() < one_sided.min() and central[0] > 1000 * central.min()


def test_error_terms_are_minus_the_gradients_and_need_the_old_weights(names):
    dE_dbeta, g, dE_dalpha, e, too_late = names["show_traps"]
    assert g == pytest.approx(-dE_dbeta) and e == pytest.approx(-dE_dalpha)
    assert np.abs(too_late - e).max() > 0.1 * np.abs(e).max()


def test_backpropagation_agrees_with_finite_differences(names):
    counts, gaps = names["check_gradients"]
    assert counts.max() > 1000 and gaps.max() < 1e-8


def test_both_notations_take_the_same_step(names):
    rng = np.random.default_rng(0)
    (V, b), (W, c) = layers = names["random_layers"]([3, 4, 2], rng)
    X, Y = rng.normal(size=(1, 3)), rng.uniform(size=(1, 2))
    (dV, db), (dW, dc) = names["backward_pass"](layers, names["forward_pass"](layers, X), Y)
    stepped = names["bp_step"](X[0], Y[0], V, -b, W, -c, 1.0)
    for got, expected in zip(stepped, [V - dV, db - b, W - dW, dc - c]):
        assert got == pytest.approx(expected)


def test_small_batches_win_by_epochs_and_large_ones_by_updates(names):
    curves = names["compare_schedules"]
    assert curves[1][60] < curves[16][60] < curves[128][60]
    assert max(curves[16][8 * 16], curves[128][8 * 128]) < curves[1][8]
    assert curves[16][8 * 16] == pytest.approx(curves[128][8 * 128], rel=0.05)


def test_most_starts_learn_xor_and_some_stall(names):
    losses, outputs = names["learn_xor"]
    assert np.sum(losses[-1] < 0.01) > 6 and np.sum(losses[-1] > 0.05) >= 2
    assert outputs[:, 0] == pytest.approx([0, 1, 1, 0], abs=0.1)


def test_most_starts_find_mirror_symmetry_and_none_with_the_mean(names):
    summed, averaged = names["learn_symmetry"]
    assert len(summed) > 5 and len(averaged) == 0


def test_mirrored_weights_are_opposite_and_in_one_of_two_ratios(names):
    summed, _ = names["learn_symmetry"]
    assert np.abs(summed + summed[..., ::-1]).max() < 0.05 * np.abs(summed).max()
    sizes = np.sort(np.abs(summed[:, 0, :3]))
    ratios = sizes / sizes[:, :1]
    binary, other = (np.abs(ratios - r).max(axis=1) < 0.2 for r in ([1, 2, 4], [1, 1.5, 2]))
    assert binary.any() and other.any() and (binary | other).all()


def tanh_layers(layers, X):
    activations = [X]
    for W, b in layers:
        activations.append(np.tanh(activations[-1] @ W + b))
    return activations


def measured(names, layers, X, Y, k, part):
    """The gradient of a tanh network's loss for layer k's weights (part 0) or bias (part 1)."""

    def loss(value):
        changed = [list(pair) for pair in layers]
        changed[k][part] = value
        return np.sum((tanh_layers(changed, X)[-1] - Y) ** 2) / (2 * len(X))

    return pytest.approx(names["numerical_gradient"](loss, layers[k][part]), abs=1e-8)


def test_folded_error_terms_hold_for_another_activation(names):
    rng = np.random.default_rng(0)
    layers = names["random_layers"]([3, 4, 2], rng)
    X, Y = rng.normal(size=(1, 3)), rng.uniform(size=(1, 2))
    (x,), (a,), (y_hat,) = tanh_layers(layers, X)
    g = (1 - y_hat**2) * (Y[0] - y_hat)
    e = (1 - a**2) * (layers[1][0] @ g)
    for k, (signal, term) in enumerate([(x, e), (a, g)]):
        assert -np.outer(signal, term) == measured(names, layers, X, Y, k, 0)
        assert -term == measured(names, layers, X, Y, k, 1)


def test_folded_three_lines_hold_for_another_activation(names):
    rng = np.random.default_rng(0)
    layers = names["random_layers"]([3, 4, 5, 2], rng)
    X, Y = rng.normal(size=(6, 3)), rng.uniform(size=(6, 2))
    A = tanh_layers(layers, X)
    D = (A[-1] - Y) * (1 - A[-1] ** 2) / 6
    for k in (2, 1, 0):
        assert measured(names, layers, X, Y, k, 0) == A[k].T @ D
        assert D.sum(axis=0) == measured(names, layers, X, Y, k, 1)
        D = (D @ layers[k][0].T) * (1 - A[k] ** 2)


def test_hidden_units_that_start_at_zero_move_but_stay_identical(names):
    def gradients(layers, X, Y):
        return names["backward_pass"](layers, names["forward_pass"](layers, X), Y)

    X, Y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [0], [0], [1]])
    start = [(np.zeros((2, 3)), np.zeros(3)), (np.zeros((3, 1)), np.zeros(1))]
    (V, b), (W, _) = names["train_network"](gradients, start, X, Y, 2.0, 4, 200)
    units = np.vstack([V, b, W.T])
    assert np.abs(units).min() > 0.1 and np.ptp(units, axis=1).max() < 1e-9


def test_undecided_output_learns_over_a_hundred_times_as_fast_as_a_saturated_one(names):
    assert names["sigmoid_slope"](0.999) == pytest.approx(0.001, rel=0.01)
    assert 100 < names["output_term"](0.5, 0) / names["output_term"](0.999, 0) < 200


def test_what_the_playgrounds_slips_do():
    loss = partial(playing.loss, "06_backpropagation")
    assert loss(300, optimiser="Momentum") < 0.01 < loss(300) < loss(0)
    assert loss(50, backward="Sign") > loss(0)
    assert loss(300, backward="Slopes") < loss(300) < loss(0)
    assert loss(3000, backward="Slopes") > 20 * loss(3000)
    # The first summed step saturates the output. Whether it ever recovers depends on rounding.
    assert loss(100, backward="Sum") > loss(0) and loss(1000, backward="Sum", rate=0.01) < 0.01
