"""What the prose of chapter 12 says of its own results."""

from functools import partial

import numpy as np
import pytest

from course_lib.figures.training import CURVATURES, DESIGNS, OPTIMISERS, _turn
from course_lib.models import nets, small_digits
from tests import harness
from tests.labs import playing


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("12_training").names


def test_momentum_arrives_while_plain_descent_has_a_quarter_to_go(names):
    plain, with_momentum = names["show_ravine"]
    assert plain[-1, 0] / plain[0, 0] == pytest.approx(0.25, abs=0.02)
    assert np.abs(with_momentum[-1]).max() < 0.01
    assert np.divide(*names["steady_speeds"](1, 1, 0.9)) == pytest.approx(19)


def test_some_weights_get_gradients_a_thousand_times_larger():
    (X, y), _ = small_digits.load()
    layers = nets.initial_layers([196, 32, 10], np.random.default_rng(0))
    sizes = np.abs(nets.gradients(layers, X, y)[0][0]).mean(axis=1)
    assert sizes.max() > 1000 * sizes[sizes > 0].min()


def test_uncorrected_tenth_step_is_over_six_times_too_long(names):
    m, v = (names["average_from_zero"](1, beta, 10) for beta in (0.9, 0.999))
    assert 6 < m / v**0.5 < 7


def test_optimisers_in_the_ravine(names):
    def loss(optimiser, lr, degrees=0):
        turn = _turn(degrees)

        def gradient(w):
            return w @ turn.T * CURVATURES @ turn

        end = names["explore_optimisers"](optimiser, gradient, [-4, 1] @ turn, lr)[-1]
        return (end @ turn.T) ** 2 @ CURVATURES / 2

    assert [loss(name, 1) > 1e6 for name in OPTIMISERS] == [True, True, False, False]
    for name in OPTIMISERS[:2]:
        assert loss(name, 0.035, 45) == pytest.approx(loss(name, 0.035))
    for name in OPTIMISERS[2:]:
        assert loss(name, 0.1, 45) > 3 * loss(name, 0.1)
    assert loss("Momentum", 0.035) < min(loss("Adam", lr) for lr in np.geomspace(0.003, 1, 12))


def test_a_penalty_treats_weights_unequally_and_decay_does_not(names):
    (faint, loud), decayed = names["compare_decays"]
    assert abs(faint) < 0.02 and loud > 0.7
    assert decayed == pytest.approx([0.995**500] * 2, abs=0.03)


def test_the_schedule_ends_lowest(names):
    low, high, scheduled = (losses for _, losses, _ in names["compare_schedules"].values())
    assert scheduled[-100:].mean() < 0.5 * min(low[-100:].mean(), high[-100:].mean())
    assert low[-100:].mean() < 0.9 * low[-300:-200].mean()
    assert high[-100:].mean() > 0.7 * high[-300:-200].mean()


def test_rows_of_the_normalised_gradient_add_up_to_zero(names):
    grad, X, (gamma, beta, _) = np.random.default_rng(0).normal(size=(3, 3, 5))
    assert names["layer_norm_backward"](grad, X, gamma, beta)[0].sum(1) == pytest.approx([0] * 3)


def test_company_matters_only_in_training_mode(names):
    (among_ones, among_zeros, alone), in_use = names["compare_modes"].T
    assert among_ones > 0.5 and among_zeros < -0.5 and alone == 0 and np.ptp(in_use) == 0


def test_twenty_weak_blocks(names):
    assert names["residual_slopes"](0.01, 20) == pytest.approx((1e-40, 1.2), rel=0.02, abs=0)


def test_only_normalised_stacks_hold_the_gradient_at_every_scale(names):
    sizes = {
        name: np.array([names["explore_depth"](24, s, *design)[0] for s in (0.25, 0.85, 2)])
        for name, design in DESIGNS.items()
    }
    assert sizes["plain"][0] < 1e-12 and 0.1 < sizes["plain"][1] < 10 and sizes["plain"][2] > 1e12
    assert sizes["residual"][0] > 0.5 and sizes["residual"][2] > 1e12
    assert np.abs(np.log10([sizes["normalised"], sizes["both"]])).max() < 3


def test_only_both_remedies_together_learn_at_once(names):
    runs = names["train_deep"]
    last = {name: losses[-10:].mean() for name, losses in runs.items()}
    assert min(last["plain"], last["normalised"]) > 2.1
    assert runs["residual"][0] > 30 and runs["residual"][30:40].mean() > np.log(10)
    assert last["both"] < min(1.2, 0.7 * last["residual"])


def test_lines_are_biased_and_degree_ten_varies(names):
    line, middle, wild = names["show_bias_and_variance"]
    assert line[0] > 10 * line[1] and wild[1] > 50 * wild[0]
    assert middle.sum() < min(line.sum(), wild.sum())


def test_moving_digits_gains_most_and_dropout_left_on_costs(names):
    training, (neither, dropout, left_on, moved) = np.transpose(
        list(names["compare_regularisers"].values())
    )
    assert np.nanmin(training) > 0.98
    assert 0 < dropout - neither < 0.03 < moved - neither and left_on < dropout - 0.02


def test_only_the_sound_loss_overfits_one_batch(names):
    first, second = names["overfit_one_batch"]
    assert (first[0], second[0]) == pytest.approx((np.log(10),) * 2, abs=0.3)
    assert first[-1] < 0.01 and second[-20:].min() > 1.5


def test_each_faulty_run_alone_shows_its_sign(names):
    runs = names["show_faulty_runs"]
    signs = {
        "scale": lambda run: run.training[0] > 100,
        "dead": lambda run: run.dead[0] > 0.5,
        "rate": lambda run: run.training[0] < 3 and run.dead[0] < 0.1 and run.dead[-1] > 0.5,
        "labels": lambda run: run.training[-1] < 1.2 and run.validation[-1] > 3,
        "leak": lambda run: run.validation[-1] < 0.05,
    }
    for letter, fault in zip("ABCDE", names["name_the_faults"](), strict=True):
        assert [name for name, run in runs.items() if signs[fault](run)] == [letter]


def test_the_mark_lies_between_the_baselines_and_the_recipe(names):
    nearest, linear, network = names["show_baselines"].values()
    assert nearest == pytest.approx(0.94, abs=0.005) and linear == pytest.approx(0.91, abs=0.01)
    assert linear < network < nearest < 0.95 < names["show_reader"]


@pytest.mark.proof
def test_the_recipe_reaches_the_mark_from_other_seeds(names):
    train, validation = small_digits.load()
    readers = (names["train_reader"](*train, np.random.default_rng(seed)) for seed in range(2, 8))
    scores = [small_digits.accuracy(layers, *validation) for layers in readers]
    assert min(scores) > 0.95 and np.mean(scores) == pytest.approx(0.965, abs=0.004)


def test_adam_ignores_the_scale_of_the_loss(names):
    def run(scale):
        w, m, v = np.array([-4.0, 1]), 0, 0
        for t in range(1, 30):
            w, m, v = names["adam_step"](w, m, v, scale * CURVATURES * w, t, 0.1)
        return w

    assert run(1000) == pytest.approx(run(1), abs=1e-6)


def test_a_bias_is_lost_in_batch_normalisation_but_not_in_layer_normalisation(names):
    X, b = np.random.default_rng(0).normal(size=(5, 3)), np.array([1, -2, 4])
    one, zero = np.ones(3), np.zeros(3)

    def batch(X):
        return names["batch_norm"](X, one, zero, zero, one, True)[0]

    def layer(X):
        return names["layer_norm"](X, one, zero)

    assert batch(X + b) == pytest.approx(batch(X)) and layer(X + 7) == pytest.approx(layer(X))
    assert layer(X + b) != pytest.approx(layer(X))


def test_in_the_playground_adam_tolerates_more_rates_and_can_overfit():
    def good_rates(optimiser):
        accuracy = partial(playing.accuracy, "12_training", 1000, optimiser=optimiser)
        with np.errstate(all="ignore"):
            return [r for r in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3) if accuracy(rate=r) >= 0.95]

    adam, plain = good_rates("Adam"), good_rates("Plain")
    assert 0.01 in adam and 0.01 not in plain and len(adam) >= 4 and len(plain) <= 2
    noisy = playing.trained("12_training", 3000, optimiser="Adam", noise=0.5)
    assert noisy.net.trainer.vector.size == 177
    assert noisy.score(*noisy.test)[0] > 3 * noisy.score(*noisy.training)[0]
