"""What the prose of chapter 5 says of its own results, and that its trainer is sound."""

from functools import partial

import numpy as np
import pytest

from course_lib.figures.approximation import CURVES
from course_lib.models import playground
from tests import harness
from tests.labs import playing


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("05_xor_mlp").names


def test_two_corners_share_a_point_in_hidden_space(names):
    assert len(np.unique(names["show_hand_made"], axis=0)) == 3


def test_quoted_parameter_counts(names):
    assert [names["count_parameters"](*sizes) for sizes in [(2, 2, 1), (784, 64, 10)]] == [9, 50890]


def test_ten_layers_collapse(names):
    count, gap = names["collapse_ten_layers"]
    assert count > 20_000 and gap < 1e-12


def test_error_falls_with_width_except_at_a_jump(names):
    x = np.linspace(0, 1, 2001)
    wave, root, jump = (
        np.array([np.abs(names["explore_width"](g, q)(x) - g(x)).max() for q in (16, 32, 64)])
        for g in (CURVES["Wave"], CURVES["Square root"], CURVES["Jump"])
    )
    assert wave[:-1] / wave[1:] == pytest.approx([4, 4], abs=0.2)
    assert root[:-1] / root[1:] == pytest.approx([1.4, 1.4], abs=0.1)
    assert jump.min() > 0.45


def test_limits_of_the_theorem(names):
    x, error, with_squares, stuck = names["show_limits"]
    assert np.abs(error[(x >= 0) & (x <= 1)]).max() < 0.01 and np.abs(error).max() > 2
    assert np.polyval(np.polyfit(x, with_squares, 2), x) == pytest.approx(with_squares, abs=1e-6)
    assert 3 <= stuck <= 8


def test_only_the_fourth_start_stalls():
    last = [playground.train("Corners", 2, "Sigmoid", 1000, seed)[1][-1] for seed in (1, 2, 3, 4)]
    assert max(last[:3]) < 0.01 and last[3] > 0.2


def test_the_fourth_start_merges_corners_of_different_classes():
    X, y = playground.problem("Corners")
    H = playground.train("Corners", 2, "Sigmoid", 1000, 4)[0].hidden(X)
    assert np.linalg.norm(H[y > 0, None] - H[y < 0], axis=-1).min() < 0.02


def test_three_units_enclose_the_ring_and_sixteen_follow_the_spiral():
    accuracy = partial(playing.accuracy, "05_xor_mlp", 2000)
    assert accuracy() < accuracy(width=2) < 0.95
    assert accuracy(width=3) == accuracy(data="Spiral", width=16) == 1


@pytest.mark.parametrize("data", ["XOR", "Circles", "Spiral"])
def test_width_and_depth_do_not_help_without_an_activation(data):
    assert playing.loss("05_xor_mlp", 1000, data=data, width=16, depth=3, activation="None") > 0.45


def test_trainer_reports_the_loss_of_the_network_that_it_returns(names):
    X, y = playground.problem("XOR")
    playground.train("XOR", 4, "Sigmoid", 60)
    net, losses = playground.train("XOR", 4, "Sigmoid", 30)
    outputs = names["mlp_forward"](X, net.W1, net.b1, net.W2, net.b2)[:, 0]
    assert (len(losses), losses[-1]) == (31, pytest.approx(np.mean((outputs - y) ** 2) / 2))


def test_product_of_the_inputs_lets_one_unit_compute_xor():
    X, y = playground.problem("Corners")
    z = np.c_[X, X.prod(axis=1)] @ [1, 1, -2] - 0.5
    assert list(np.sign(z)) == list(y)


def test_loss_is_higher_halfway_between_a_network_and_its_swapped_twin(names):
    X, y = playground.problem("Corners")
    net, _ = playground.train("Corners", 2, "Sigmoid", 1000, 1)
    trained = net.W1, net.b1, net.W2, net.b2
    swapped = net.W1[:, ::-1], net.b1[::-1], net.W2[::-1], net.b2
    halfway = [(one + other) / 2 for one, other in zip(trained, swapped)]
    first, second, between = (
        np.mean((names["mlp_forward"](X, *parts)[:, 0] - y) ** 2) / 2
        for parts in (trained, swapped, halfway)
    )
    assert first == pytest.approx(second) and first < 0.01 and between > 0.2
