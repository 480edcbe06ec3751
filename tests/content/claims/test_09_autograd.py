"""What the prose of chapter 9 says of its own results."""

import weakref

import numpy as np
import pytest

from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("09_autograd").names


@pytest.mark.parametrize("sizes", [(5, 3, 4, 2), (1, 1, 1, 1), (3, 3, 3, 3)])
def test_engine_agrees_with_the_answers_of_chapter_6(names, sizes):
    earlier = harness.exercises("06_backpropagation")["backward_pass"].namespace
    rng, (n, *widths) = np.random.default_rng(0), sizes
    X, Y = rng.normal(size=(n, widths[0])), rng.uniform(size=(n, widths[-1]))
    layers = earlier["random_layers"](widths, rng)
    parameters = dict(zip("VbWc", sum(layers, ())))
    loss, leaves = names["recorded_loss"](X, Y, parameters)
    grads = names["gradients_of"](loss)
    by_hand = earlier["backward_pass"](layers, earlier["forward_pass"](layers, X), Y)
    for node, expected in zip(leaves, sum(by_hand, ()), strict=True):

        def loss_at(value, name=node.name):
            V, b, W, c = (parameters | {name: value}).values()
            return earlier["network_loss"]([(V, b), (W, c)], X, Y)

        numerical = earlier["numerical_gradient"](loss_at, node.value)
        assert grads[node] == pytest.approx(expected, abs=1e-14)
        assert grads[node] == pytest.approx(numerical, abs=1e-9)


def test_both_referees_agree_and_xor_is_learned_along_the_same_curve(names):
    gaps, losses, hand_losses = names["compare_with_chapter_6"]
    assert (gaps < [1e-14, 1e-9]).all()
    assert losses == pytest.approx(hand_losses) and losses[-1] < 0.002


def test_at_zero_weight_x_has_gradient_one_and_w_still_learns(names):
    nodes, grads = names["explore_backward"](0, 3)
    assert (grads[nodes["x"]][0], grads[nodes["w"]][0]) == pytest.approx((1, 1.5))


def test_cross_entropy_gradient_is_probabilities_minus_label(names):
    assert names["differentiate_cross_entropy"][0] == pytest.approx([0.2, -0.5, 0.3])


def test_thirty_diamonds(names):
    routes, arrows = names["routes_and_arrows"](30)
    assert routes > 1e9 and 100 < arrows < 130


@pytest.mark.parametrize(("value", "slope"), [(3, 6), (-3, 2), (0, 2)])
def test_only_the_branch_that_ran_is_differentiated_even_at_the_boundary(names, value, slope):
    x = names["leaf"]("x", value)
    loss = x * x if x.value[0] > 0 else x + x
    assert names["gradients_of"](loss)[x][0] == slope


def test_every_layers_value_is_kept_for_as_long_as_the_loss_is(names):
    node, values = names["leaf"]("x", 1), []
    for _ in range(10):
        node = node.sigmoid()
        values.append(weakref.ref(node.value))
    assert all(value() is not None for value in values)
    del node
    assert all(value() is None for value in values)


def test_matrix_used_ten_times_gets_the_sum_of_ten_gradients(names):
    def gradients(matrices):
        node = names["leaf"]("x", [[1, -2]])
        for matrix in matrices:
            node = node @ matrix
        return names["gradients_of"](node.total())

    shared, *copies = (names["leaf"]("W", [[0.9, 0.3], [-0.2, 1.1]]) for _ in range(11))
    separate = gradients(copies)
    assert gradients([shared] * 10)[shared] == pytest.approx(sum(separate[W] for W in copies))
