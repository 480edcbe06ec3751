"""What the prose of chapter 7 says of its own results."""

from functools import partial

import numpy as np
import pytest
import sympy as sp

from course_lib.models import nets, training
from tests import harness
from tests.labs import playing


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("07_activations").names


def test_slopes_peak_at_a_quarter_and_one_and_are_small_past_five(names):
    z = np.linspace(-8, 8, 1601)
    for slopes, peak in [(names["sigmoid_grad"](z), 0.25), (names["tanh_grad"](z), 1)]:
        assert slopes.max() == pytest.approx(peak)
        assert slopes[np.abs(z) >= 5].max() < 0.01
    assert names["chain_bound"](1, 10) < 1e-6


def test_four_networks_change_the_error_by_the_quoted_factors(names):
    powers = {name: np.log10(norms[0]) for name, norms in names["compare_four_networks"].items()}
    quoted = {"sigmoid, Xavier": -19, "sigmoid, std 3": 6, "ReLU, std 0.01": -35, "ReLU, He": 0}
    assert powers == pytest.approx(quoted, abs=0.7)


def test_explorer_is_level_where_the_prose_says(names):
    def flattest(activation):
        runs = {s: names["explore_depth"](activation, 30, s) for s in (0.1, 0.14, 0.2, 0.5, 1, 3)}
        std = min(runs, key=lambda s: abs(np.log(runs[s][0][0] / runs[s][0][-1])))
        return std, runs[std][1]

    assert flattest("ReLU")[0] == 0.14
    assert np.median(flattest("sigmoid")[1]) < 0.02


def test_deep_sigmoid_network_stalls_and_relu_network_learns(names):
    losses, Y_hat = names["train_deep_networks"]["sigmoid, Xavier"]
    assert losses[-1] == pytest.approx(0.26, abs=0.01) and np.abs(Y_hat).max() < 0.01
    assert names["train_deep_networks"]["ReLU, He"][0][-1] < 0.05


def test_only_the_leaky_unit_recovers(names):
    dead, leaky = names["revive_a_unit"].values()
    assert set(dead) == {-3} and abs(leaky[-1]) < 0.01


def test_clipping_rescues_a_run_that_blows_up(names):
    unclipped, clipped = names["train_with_clipping"].values()
    assert unclipped[-1] == np.inf and len(unclipped) < 10
    assert clipped[-1] < clipped[0] / 100


def test_given_trainer_steps_down_the_true_gradient(names):
    X, _, objective, _ = names["wave_problem"]()
    rng = np.random.default_rng(0)
    layers = [(rng.normal(size=s), rng.normal(size=s[1])) for s in [(1, 3), (3, 2), (2, 1)]]
    stepped, _ = training.train(layers, X, np.tanh, names["tanh_grad"], objective, lr=1, steps=1)

    def loss():
        return objective(nets.outputs(layers, X, np.tanh))[0]

    for before, after in zip(sum(layers, ()), sum(stepped, ())):
        for index in np.ndindex(before.shape):
            slope, here = before[index] - after[index], loss()
            before[index] += 1e-7
            assert (loss() - here) / 1e-7 == pytest.approx(slope, abs=1e-5)
            before[index] -= 1e-7


@pytest.mark.parametrize("lr", [0.1, 0.3])
def test_a_larger_rate_does_not_rescue_the_sigmoid_network(names, lr):
    X, _, objective, shapes = names["wave_problem"]()
    rng = np.random.default_rng(0)
    layers = [(rng.normal(0, np.sqrt(2 / (d + q)), (d, q)), np.zeros(q)) for d, q in shapes]
    _, losses = training.train(
        layers, X, names["sigmoid"], names["sigmoid_grad"], objective, lr, 300
    )
    assert losses.min() > 0.25


def test_folded_slopes_are_the_derivatives():
    z, s = sp.symbols("z s")
    u, v = sp.exp(z) - sp.exp(-z), sp.exp(z) + sp.exp(-z)
    assert (u.diff(z), v.diff(z)) == (v, u)
    assert sp.simplify((u / v).diff(z) - (1 - (u / v) ** 2)) == 0
    assert sp.expand(s * (1 - s) - (sp.Rational(1, 4) - (s - sp.Rational(1, 2)) ** 2)) == 0


def test_variances_of_sums_and_products_print_as_the_rules_say(names):
    assert [round(v) for v in names["try_the_rules"].values()] == [4 + 9, 2**2 * 4, 4 * 10]


@pytest.mark.parametrize("a", [0, 0.1, 0.5])
def test_folded_variance_keeps_the_scale_of_a_leaky_layer(names, a):
    rng, d, share = np.random.default_rng(0), 400, (1 + a**2) / 2
    Z = np.kron([[1], [-1]], rng.normal(size=(100, d)))
    A = names["leaky_relu"](Z, a)
    assert np.mean(A**2) == pytest.approx(share * np.mean(Z**2))
    W = rng.normal(0, np.sqrt(1 / (share * d)), (d, 1000))
    assert np.mean((A @ W) ** 2) == pytest.approx(np.mean(Z**2), rel=0.05)
    if a <= 0.1:
        assert 1 / (share * d) == pytest.approx(names["relu_weight_variance"](d), rel=0.01)


def test_units_that_start_alike_stay_copies(names):
    X, _, objective, _ = names["wave_problem"]()
    start = [(np.full((d, q), 0.3), np.zeros(q)) for d, q in [(1, 4), (4, 3), (3, 1)]]
    layers, losses = training.train(start, X, np.tanh, names["tanh_grad"], objective, 0.1, 100)
    assert losses[-1] < losses[0]
    assert all(np.ptp(W, axis=1).max() < 1e-12 and np.ptp(b) < 1e-12 for W, b in layers)


def test_identity_layers_draw_a_line_and_relu_layers_bend_it(names):
    X, _, _, shapes = names["wave_problem"]()
    layers = nets.initial_layers([1, *(q for _, q in shapes)], np.random.default_rng(0))
    straight, bent = (
        np.abs(np.diff(nets.outputs(layers, X, f)[:, 0], 2)).max()
        for f in (np.asarray, names["relu"])
    )
    assert straight < 1e-9 and bent > 1e-3


def test_the_playgrounds_deep_sigmoids_stand_still_and_small_weights_shrink_every_gradient():
    accuracy = partial(playing.accuracy, "07_activations", 3000)
    assert accuracy() < 0.6 and accuracy(depth=1) == 1
    assert playing.accuracy("07_activations", 300, activation="ReLU", weights="He") == 1
    small = playing.frame(playing.lab_of("07_activations"), activation="ReLU", weights="Small")
    assert all(1e-6 <= float(norm) <= 1e-5 for norm in small["gradients"])
