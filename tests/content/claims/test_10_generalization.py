"""What the prose of chapter 10 says of its own results."""

import numpy as np
import pytest

from course_lib import datasets
from course_lib.checks import judge
from course_lib.models import baselines, nets, training
from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("10_generalization").names


def test_line_underfits_and_degree_twelve_overfits(names):
    line, cubic, wild = names["three_fits"]
    assert wild[0] < cubic[0] < line[0]
    assert 3 * cubic[1] < line[1] < min(1.5 * line[0], wild[1] / 10)


def test_more_data_or_mild_decay_cures_overfitting_and_strong_decay_underfits(names):
    experiment = names["explore_capacity"]
    assert np.abs(experiment(12, 15, 0)[1].coef).max() > 1000
    assert experiment(12, 300, 0)[2][1] < 0.04 and experiment(12, 15, 1e-3)[2][1] < 0.05
    assert min(experiment(12, 15, 0.1)[2]) > 0.07


def test_quoted_standard_error(names):
    assert float(names["standard_error"](0.08, 500)) == pytest.approx(0.012, abs=0.0005)


def test_winner_flatters(names):
    chosen, fresh = names["pick_the_winner"]
    assert chosen < 0.06 < fresh


def test_cross_validation_picks_a_degree_in_the_valley(names):
    seen, folds, fresh = names["choose_the_degree"].T
    assert (np.diff(seen) <= 1e-12).all()
    assert fresh[folds.argmin()] < 1.2 * fresh.min() < min(fresh[0], fresh[-1]) / 2
    assert folds[-1] > fresh[-1]


def test_network_learns_its_training_set_and_validation_loss_turns(names):
    (_, losses), (seen, held), best, stop = names["watch_training"]
    assert sum(W.size + b.size for W, b in nets.initial_layers([784, 64, 10], _rng(0))) == 50_890
    assert seen[-1] == 0 and 0.045 < held[-1] < 0.065
    assert best < stop < 29 and losses[-1] > losses[best]
    assert held[-1] == pytest.approx(held[best], abs=0.01)


def test_learned_features_beat_pixels_which_beat_hand_made_features(names):
    ink, pixels, free, mild, strong = names["compare_models"].values()
    assert free[1] + 0.02 < pixels[1] < ink[1] - 0.05
    assert pixels[1] == pytest.approx(0.10, abs=0.012)  # on the edge of the capstone's mark
    assert mild[1] == pytest.approx(free[1], abs=0.012)
    assert min(strong) > mild[1] + 0.02


def test_decay_wipes_the_weights_of_pixels_that_are_always_blank(names):
    (X, y), _, _ = training.digit_sets()
    assert not X[:, [0, 27, -28, -1]].any()
    layers = nets.initial_layers([784, 64, 10], _rng(0))
    assert not nets.gradients(layers, X, y)[0][0][0].any()
    assert names["shrink_factor"](0.3, 0.003) ** (30 * 80) < 0.15


def test_reader_does_well_on_the_test_set(names):
    error, counts = names["open_the_test_set"]
    assert counts.sum() == 500 and error == pytest.approx(1 - counts.trace() / 500) and error < 0.09


def test_estimates_centre_on_the_truth_and_mostly_fall_within_two_standard_errors(names):
    for m, rates in names["measure_again"].items():
        spread = float(names["standard_error"](0.08, m))
        assert rates.mean() == pytest.approx(0.08, abs=0.0005)
        assert rates.std() == pytest.approx(spread, rel=0.03)
        assert np.mean(np.abs(rates - 0.08) < 2 * spread) == pytest.approx(0.95, abs=0.025)


def test_nearest_neighbour_lies_between_the_linear_model_and_the_networks(names):
    _, pixels, free, mild, _ = (1 - held for _, held in names["compare_models"].values())
    assert names["score_the_baseline"] == pytest.approx(0.926)
    assert pixels < 0.926 < min(free, mild) <= max(free, mild) < 0.926 + 0.03


def test_five_divisions_scatter_by_a_standard_error_with_ours_in_the_middle(names):
    errors, (seen, _, test) = names["five_divisions"], training.digit_sets()
    assert (min(errors), max(errors)) == pytest.approx((0.05, 0.082))
    assert errors[0] == np.median(errors) == baselines.nearest_neighbour_error(seen, test)
    spread = float(names["standard_error"](np.mean(errors), 500))
    assert spread == pytest.approx(0.01, abs=0.002)
    assert np.std(errors, ddof=1) == pytest.approx(spread, rel=0.3)


def test_neither_data_nor_decay_helps_a_model_that_underfits(names):
    def fresh_loss(degree, n, lam):
        return names["explore_capacity"](degree, n, lam)[2][1]

    remedies = [fresh_loss(1, n, lam) for n in (100, 3000) for lam in (0, 0.001, 0.1)]
    assert min(remedies) > 0.9 * fresh_loss(1, 100, 0)
    assert fresh_loss(3, 100, 0) < min(remedies) / 3


def test_a_random_split_flatters_when_writers_have_habits():
    rng = _rng(0)
    writer, y = np.repeat(np.arange(20), 100), rng.integers(10, size=2000)
    shapes, habits = rng.normal(size=(10, 12)), rng.normal(size=(20, 10, 12))
    X = shapes[y] + habits[writer, y] + rng.normal(0, 0.5, (2000, 12))
    at_random, by_writer = (
        baselines.nearest_neighbour_error((X[~held], y[~held]), (X[held], y[held]))
        for held in (rng.random(2000) < 0.25, writer < 5)
    )
    assert at_random + 0.1 < by_writer


@pytest.mark.parametrize("width", [0.3, 3])
def test_weight_decay_finds_the_most_probable_weights_under_a_gaussian_belief(names, width):
    x, y = names["noisy_wave"](15, _rng(0))
    best = names["fit_polynomial"](x, y, 5, lam=0.25**2 / (15 * width**2)).coef

    def surprise(theta):
        residuals = np.polynomial.Polynomial(theta)(x) - y
        return np.sum((residuals / 0.25) ** 2) / 2 + np.sum((theta[1:] / width) ** 2) / 2

    steps = 1e-4 * np.vstack([np.eye(6), -np.eye(6)])
    assert surprise(best) < min(surprise(best + step) for step in steps)


def test_the_three_sets_share_no_digit():
    sets = training.digit_sets()
    assert [len(y) for _, y in sets] == [4000, 500, 500]
    assert len({row.tobytes() for X, _ in sets for row in X}) == len(datasets.digits()[0])


def _rng(seed):
    return np.random.default_rng(seed)


def _plain_sgd(X, y, X_new, rng):
    """A sound but untuned answer: half the width, half the rate."""
    start = nets.initial_layers([784, 32, 10], rng)
    *_, layers = training.descend(start, nets.gradients, (X, y), rng, epochs=15, lr=0.1, batch=32)
    return nets.outputs(layers, X_new).argmax(axis=1)


@pytest.mark.proof
def test_capstone_has_a_margin_on_twenty_seeds():
    (X, y), (X_new, y_new), _ = training.digit_sets()
    reference = harness.exercises("10_generalization")["read_digits"].reference
    for answer, floor in [(reference, 0.92), (_plain_sgd, 0.90)]:
        scores = [np.mean(answer(X, y, X_new, _rng(seed)) == y_new) for seed in range(20)]
        print(f"{answer.__name__}: {min(scores):.1%} to {max(scores):.1%}")
        assert min(scores) >= floor


def _capstone_verdict(answer):
    return judge(harness.exercises("10_generalization")["read_digits"].test, answer)


def _nearest(X, y, X_new):
    return y[(np.sum(X**2, axis=1) - 2 * X_new @ X.T).argmin(axis=1)]


def test_hidden_part_trains_exactly_as_the_visible_part_does():
    """So an answer that diverges on some seeds, or keeps its model, cannot fail only there."""
    runs = []

    def answer(X, y, X_new, rng):
        runs.append((X.tobytes(), y.tobytes(), rng.random(), X_new.shape))
        return _nearest(X, y, X_new)

    assert _capstone_verdict(answer).passed
    assert len(runs) == 2 and len(set(runs)) == 1


def test_hidden_part_stops_a_table_of_the_visible_images():
    table = {}

    def answer(X, y, X_new, rng):
        if not table:
            table.update(zip(map(bytes, X_new), _nearest(X, y, X_new)))
        return [table.get(bytes(row), 0) for row in X_new]

    assert _capstone_verdict(answer).hidden
