"""What the prose of chapter 0 says of its own results."""

import numpy as np
import pytest

from course_lib import datasets
from course_lib.figures.explorer import steps
from course_lib.models import spring
from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("00_start_here").names


def loss(names, k, c):
    predicted = spring.simulate(np.zeros(60), 0.2, k, c, start=1)
    return names["largest_miss"](predicted, names["measurements"]()[1])


@pytest.mark.parametrize("dt", [0.01, 0.2, 1.5])
def test_simulator_solves_the_equation_at_any_step(dt):
    t, omega = dt * np.arange(1, 51), np.sqrt(4 - 0.2**2)
    released = np.exp(-0.2 * t) * (np.cos(omega * t) + 0.2 / omega * np.sin(omega * t))
    assert spring.simulate(np.zeros(50), dt, start=1) == pytest.approx(released, abs=1e-8)
    pushed = spring.simulate(np.tile([1, -2], (50, 1)), dt)
    assert pushed == pytest.approx(np.outer(1 - released, [1, -2]) / 4, abs=1e-8)


def test_catalogue_puts_the_mass_on_the_wrong_side_within_ten_seconds(names):
    times, measured = names["measurements"]()
    assert times[46] == pytest.approx(9.4)
    assert names["trust_the_catalogue"][939] * measured[46] < -0.03


def test_sliders_recover_the_true_parameters(names):
    settings = [(k, c) for k in steps(1, 16, 0.25) for c in steps(0, 1, 0.05)]
    assert min(settings, key=lambda setting: loss(names, *setting)) == (4, 0.4)
    assert 0.05 < loss(names, 4, 0.4) < 0.1


def test_walking_downhill_from_fourteen_ends_in_a_poor_valley(names):
    for step in (-0.25, 0.25):
        k = 14
        while loss(names, k + step, 0.1) < loss(names, k, 0.1):
            k += step
        assert loss(names, k, 0.1) > 1.5 * loss(names, 4, 0.1)


def test_column_gives_perfect_predictions_a_loss(names):
    as_vector, as_column = names["column_minus_vector"]
    assert as_vector == 0 and as_column > 1


def test_standardising_helps_the_nearest_neighbour(names):
    raw, standardised = names["compare_units"]
    assert raw == pytest.approx(0.85, abs=0.015) and standardised > 0.9


def test_only_the_shuffled_test_score_is_honest(names):
    train, test, unshuffled = names["score_the_rule"]
    assert train > 0.995 and 0.9 < test < 0.96 and unshuffled == 0
    species = datasets.penguins().species
    assert not set(species[-68:]) & set(species[:-68])


def test_derived_frequency_gives_a_swing_of_about_three_seconds(names):
    times, measured = names["measurements"]()
    period = 2 * np.pi / float(names["swing_frequency"](1, 4))
    assert period == pytest.approx(3.14, abs=0.005)
    assert times[10 + measured[10:].argmax()] == pytest.approx(period, abs=0.2)


def test_row_means_line_up_with_the_columns():
    tall, square = np.arange(6.0).reshape(3, 2), np.arange(9.0).reshape(3, 3) ** 2
    with pytest.raises(ValueError, match="broadcast"):
        tall - tall.mean(axis=1)
    assert (square - square.mean(axis=1))[:, 2] == pytest.approx(square[:, 2] - square[2].mean())
    assert (tall - tall.mean(axis=1, keepdims=True)).mean(axis=1) == pytest.approx(0)


def test_only_a_known_push_tells_doubled_parameters_apart(names):
    def motion(m, c, k, push):
        x, v, positions = 1.0, 0.0, []
        for _ in range(5000):
            v += 0.01 * (names["spring_force"](x, v, k, c) + push) / m
            x += 0.01 * v
            positions.append(x)
        return positions

    assert motion(1, 0.4, 4, push=0) == pytest.approx(motion(2, 0.8, 8, push=0))
    rests = [motion(1, 0.4, 4, push=2)[-1], motion(2, 0.8, 8, push=2)[-1]]
    assert rests == pytest.approx([2 / 4, 2 / 8], abs=1e-3)


def test_standardising_before_the_split_lets_a_test_sample_shape_the_training_set(names):
    train = np.array([[0.0], [4.0]])
    one, other = (names["standardise"](np.vstack([train, [test]]))[:2] for test in (2, 50))
    assert np.abs(one - other).max() > 0.5
