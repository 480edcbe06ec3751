"""What the prose of chapter 3 says of its own results."""

from itertools import product

import numpy as np
import pytest

from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("03_mp_neuron").names


def test_worked_gate_fires_on_food_without_a_predator(names):
    assert list(names["show_plane"]) == [0, 0, 1, 0]


def test_our_step_spoils_a_gate_made_for_the_strict_one(names):
    ours, strict = names["show_two_steps"]
    assert (list(ours), list(strict)) == ([1, 0, 1, 1], [0, 0, 1, 0])


def test_strict_step_turns_or_into_and(names):
    z = names["corners"]() @ [1, 1] - 1
    assert (list(names["step"](z)), list(z > 0)) == ([0, 1, 1, 1], [0, 0, 0, 1])


def test_count_stays_at_fourteen_and_misses_xor_and_xnor(names):
    counts, found = names["search_for_gates"]
    assert counts[-3:] == [14, 14, 14]
    assert set(product((0, 1), repeat=4)) - found == {(0, 1, 1, 0), (1, 0, 0, 1)}


def test_neurons_add_every_pair(names):
    assert names["add_with_neurons"] == 1024


def table(names, w, b):
    return tuple(names["mp_neuron"](names["corners"](), np.array(w), b))


def test_scaling_keeps_the_outputs_and_negating_reverses_those_off_the_line(names):
    for *w, b in product(range(-2, 3), repeat=3):
        outputs, on_the_line = np.array(table(names, w, b)), names["corners"]() @ w + b == 0
        assert table(names, 10 * np.array(w), 10 * b) == tuple(outputs)
        assert table(names, -np.array(w), -b) == tuple(np.where(on_the_line, 1, 1 - outputs))


def test_six_gates_remain_without_a_bias_and_nand_is_not_among_them(names):
    remaining = {table(names, w, 0) for w in product(range(-4, 5), repeat=2)}
    firing_at_zero = {gate for gate in names["search_for_gates"][1] if gate[0]}
    assert len(remaining) == 6 and remaining == firing_at_zero - {(1, 1, 1, 0)}


def test_nudging_the_parameters_changes_no_output(names):
    for unit in np.random.default_rng(0).normal(size=(100, 3)):
        nudged = unit + 1e-6 * np.vstack([np.eye(3), -np.eye(3)])
        assert len({table(names, v[:2], v[2]) for v in nudged}) == 1
