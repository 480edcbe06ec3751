"""Answers to chapter 3, written from the task text alone."""

import itertools

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def table(w1, w2, b):
    return tuple(CORNERS @ [w1, w2] + b >= 0)


def tables(units):
    return {table(*unit) for unit in units}


def triples(values):
    return itertools.product(values, repeat=3)


def xor(u, v, nand):
    return nand(nand(u, nand(v, v)), nand(nand(u, u), v))


@right("step")
def step_by_loop(z):
    out = np.zeros(z.shape, dtype=int)
    for index in np.ndindex(z.shape):
        out[index] = 1 if z[index] >= 0 else 0
    return out.tolist()


@right("step")
def step_by_heaviside(z):
    return np.heaviside(z, 1)


@right("step")
def step_as_not_negative(z):
    return ~(z < 0)


@right("step")
def step_by_clipped_sign(z):
    return np.minimum(np.sign(z) + 1, 1)


@wrong("step", says="A net input of exactly 0 must fire")
def strict_step(z):
    return (z > 0).astype(int)


@wrong("step", says="The step gives a half at exactly 0")
def half_at_zero(z):
    return (np.sign(z) + 1) / 2


@wrong("step", says="Negative inputs give -1")
def signed_step(z):
    return np.where(z >= 0, 1, -1)


@wrong("step", says="needs a single True or False")
def step_by_if(z):
    return 1 if z >= 0 else 0


@wrong("step", says="changes its argument")
def step_in_place(z):
    z[z >= 0] = 1
    z[z < 0] = 0
    return z


@wrong("step", says="Every input gives 1")
def masks_in_the_wrong_order(z):
    out = z.copy()
    out[out < 0] = 0
    out[out >= 0] = 1
    return out


@wrong("step", says="needs a single True or False")
def step_of_a_vector_only(z):
    return np.array([1 if value >= 0 else 0 for value in z])


@wrong("step", says="Positive inputs pass through unchanged")
def ramp_for_step(z):
    return np.maximum(z, 0)


@wrong("step", says="A small negative input fires")
def step_of_truncated_input(z):
    return z.astype(int) >= 0


@wrong("step", says="The output switches at a positive number")
def step_at_one_half(z):
    return z >= 0.5


@right("mp_neuron")
def unit_by_loops(X, w, b):
    return [int(sum(a * c for a, c in zip(row, w, strict=True)) + b >= 0) for row in X]


@right("mp_neuron")
def unit_by_einsum(X, w, b):
    return np.heaviside(np.einsum("nd,d->n", X, w) + b, 1)


@right("mp_neuron")
def unit_by_threshold(X, w, b):
    return (X * w).sum(axis=1) >= -b


@right("mp_neuron")
def unit_by_ones_column(X, w, b):
    return np.c_[X, np.ones(len(X))] @ np.append(w, b) >= 0


@wrong("mp_neuron", says="The bias is used as a threshold")
def bias_as_threshold(X, w, b):
    return X @ w >= b


@wrong("mp_neuron", says="A net input of exactly 0 must fire")
def strict_unit(X, w, b):
    return X @ w + b > 0


@wrong("mp_neuron", says="The bias is left out")
def unit_without_bias(X, w, b):
    return X @ w >= 0


@wrong("mp_neuron", says="This is the net input")
def net_input_only(X, w, b):
    return X @ w + b


@wrong("mp_neuron", says="The bias is added once for each input")
def bias_for_every_input(X, w, b):
    return (X * w + b).sum(axis=1) >= 0


@wrong("mp_neuron", says="The shapes of the arrays in that line do not fit together")
def weights_on_the_left(X, w, b):
    return w @ X + b >= 0


@wrong("mp_neuron", says="The inputs are cut to whole numbers")
def inputs_as_integers(X, w, b):
    return X.astype(int) @ w + b >= 0


@wrong("mp_neuron", says="The bias is added after the step")
def bias_after_the_step(X, w, b):
    return (X @ w >= 0) + b


@wrong("mp_neuron", says="The result has the wrong shape")
def unit_as_column(X, w, b):
    return X @ w[:, None] + b >= 0


@wrong("mp_neuron", says="Only the first two inputs count")
def two_inputs_only(X, w, b):
    return X[:, 0] * w[0] + X[:, 1] * w[1] + b >= 0


@wrong("mp_neuron", says="A silent unit gives -1")
def signed_unit(X, w, b):
    return np.where(X @ w + b >= 0, 1, -1)


@wrong("mp_neuron", says="Each product goes through the step")
def steps_each_product(X, w, b):
    return (X * w + b >= 0).sum(axis=1)


@right("boundary_line")
def slope_and_intercept(x1, w1, w2, b):
    return -w1 / w2 * x1 - b / w2


@right("boundary_line")
def line_by_solve(x1, w1, w2, b):
    x2 = sp.Symbol("x2")
    return sp.solve(w1 * x1 + w2 * x2 + b, x2)[0]


@wrong("boundary_line", says="The bias has the wrong sign")
def intercept_with_plus(x1, w1, w2, b):
    return (b - w1 * x1) / w2


@wrong("boundary_line", says="The bias is not divided by the weight")
def intercept_undivided(x1, w1, w2, b):
    return -w1 / w2 * x1 - b


@wrong("boundary_line", says="The result has the wrong sign")
def line_without_minus(x1, w1, w2, b):
    return (w1 * x1 + b) / w2


@wrong("boundary_line", says="The two weights have changed places")
def weights_exchanged(x1, w1, w2, b):
    return -(w2 * x1 + b) / w1


@right("and_weights")
def and_as_lists():
    return [[1, 1], -2]


@right("and_weights")
def and_lopsided():
    return np.array([100.0, 0.5]), np.float64(-100.25)


@right("and_weights")
def and_tiny():
    return np.full(2, 1e-9), np.array(-1.5e-9)


@right("and_weights")
def and_in_tenths():
    return np.array([0.1, 0.2]), -0.3


@wrong("and_weights", says="would work as a threshold")
def and_with_threshold():
    return np.ones(2), 1.5


@wrong("and_weights", says="Row (0, 1) has a net input of exactly 0, and that fires")
def and_for_a_strict_step():
    return np.ones(2), -1.0


@wrong("and_weights", says="Row (0, 1) fires: one input is enough, so this gate is OR")
def or_for_and():
    return np.ones(2), -0.5


@wrong("and_weights", says="even both weights together fall short of the threshold")
def and_out_of_reach():
    return np.ones(2), -2.5


@wrong("and_weights", says="has not the number of items")
def and_as_three_numbers():
    return 1.0, 1.0, -1.5


@wrong("and_weights", says="wrong order")
def and_bias_first():
    return -1.5, np.ones(2)


@wrong("and_weights", says="not for each row of the truth table")
def outputs_as_weights():
    return np.array([0.0, 0.0, 0.0, 1.0]), 0.0


@right("or_weights")
def or_on_the_line():
    return [1, 1], -1


@right("or_weights")
def or_lopsided():
    return np.array([7.0, 0.2]), -0.1


@right("or_weights")
def or_as_tuples():
    return (20, 20), np.int64(-10)


@wrong("or_weights", says="Row (0, 0) has a net input of exactly 0, and that fires")
def or_without_bias():
    return np.ones(2), 0.0


@wrong("or_weights", says="would work as a threshold")
def or_with_threshold():
    return np.ones(2), 0.5


@wrong("or_weights", says="Row (0, 1) stays silent")
def and_for_or():
    return np.ones(2), -1.5


@wrong("or_weights", says="Row (0, 1) must give 1, but your unit stays silent on it")
def or_with_one_weak_weight():
    return np.array([1.0, 0.4]), -0.5


@wrong("or_weights", says="Item [0] of the result has the wrong shape")
def or_as_column():
    return np.ones((2, 1)), -0.5


@right("not_weights")
def not_on_the_line():
    return [-1], 0


@right("not_weights")
def not_large():
    return np.array([-20.0]), 10.0


@right("not_weights")
def not_tiny():
    return -np.ones(1) * 1e-8, np.array(5e-9)


@wrong("not_weights", says="Input 1 has a net input of exactly 0, and that fires")
def not_for_a_strict_step():
    return np.array([-1.0]), 1.0


@wrong("not_weights", says="would work as a threshold")
def not_with_threshold():
    return np.array([-1.0]), -0.5


@wrong("not_weights", says="Input 0 stays silent and input 1 fires")
def identity_for_not():
    return np.array([1.0]), -0.5


@wrong("not_weights", says="Item [0] of the result has the wrong shape")
def not_with_a_bare_weight():
    return -1.0, 0.5


@wrong("not_weights", says="Item [0] of the result has the wrong shape")
def not_with_two_weights():
    return np.array([-1.0, -1.0]), 0.5


@right("nand_weights")
def nand_on_the_line():
    return [-1, -1], 1


@right("nand_weights")
def nand_from_and():
    return -np.ones(2), 1.5


@right("nand_weights")
def nand_lopsided():
    return (-5.0, -0.5), np.float32(5.25)


@wrong("nand_weights", says="Row (1, 1) has a net input of exactly 0, and that fires")
def nand_by_negating_a_tight_and():
    return -np.ones(2), 2.0


@wrong("nand_weights", says="one input is enough to inhibit the unit")
def nor_for_nand():
    return -np.ones(2), 0.5


@wrong("nand_weights", says="would work as a threshold")
def nand_negates_weights_only():
    return -np.ones(2), -1.5


@wrong("nand_weights", says="Every row fires")
def nand_negates_bias_only():
    return np.ones(2), 1.5


@wrong("nand_weights", says="and every other row is reversed too")
def and_for_nand():
    return np.ones(2), -1.5


@right("at_least_k")
def votes_as_list(k, d):
    return [1] * d, -k


@right("at_least_k")
def votes_as_share(k, d):
    return np.full(d, 1 / d), -(k - 0.5) / d


@right("at_least_k")
def votes_slightly_unequal(k, d):
    return 1 + np.arange(d) / (10 * d * d), 0.25 - k


@right("at_least_k")
def votes_as_exact_share(k, d):
    return np.ones(d) / k, -1


@wrong("at_least_k", says="would work as a threshold")
def votes_with_threshold(k, d):
    return np.ones(d), k


@wrong("at_least_k", says="A row with exactly k ones stays silent")
def more_than_k(k, d):
    return np.ones(d), -k - 0.5


@wrong("at_least_k", says="A row with k - 1 ones has a net input of exactly 0")
def votes_for_a_strict_step(k, d):
    return np.ones(d), 1 - k


@wrong("at_least_k", says="but yours is the same for 2 and 6")
def majority_only(k, d):
    return np.ones(d), -d / 2


@wrong("at_least_k", says="It matters to your unit which bits are 1")
def first_k_inputs(k, d):
    return (np.arange(d) < k) * 1.0, -k


@wrong("at_least_k", says="not just k weights")
def k_weights(k, d):
    return np.ones(k), -k


@wrong("at_least_k", says="Your unit fires on few ones and falls silent on many")
def at_most_k(k, d):
    return -np.ones(d), k


@wrong("at_least_k", says="the number of bits that may be 0")
def bias_from_the_silent_inputs(k, d):
    return np.ones(d), k - d


@right("count_gates")
def gates_by_loops(values):
    seen = []
    for w1, w2, b in triples(values):
        row = [int(w1 * p + w2 * q + b >= 0) for p in (0, 1) for q in (0, 1)]
        if row not in seen:
            seen.append(row)
    return len(seen)


@right("count_gates")
def gates_by_unique(values):
    units = np.stack(np.meshgrid(values, values, values)).reshape(3, -1)
    return np.unique(np.c_[CORNERS, np.ones(4)] @ units >= 0, axis=1).shape[1]


@right("count_gates")
def gates_by_binary_code(values):
    codes = [
        np.dot([b >= 0, b + q >= 0, b + p >= 0, b + p + q >= 0], [1, 2, 4, 8])
        for p, q, b in triples(values)
    ]
    return np.count_nonzero(np.bincount(codes))


@wrong("count_gates", says="Your function never uses its argument values")
def always_fourteen(values):
    return 14


@wrong("count_gates", says="Every unit is counted")
def counts_units(values):
    return len([table(*unit) for unit in triples(values)])


@wrong("count_gates", says="The weights and the bias never share a value")
def units_without_repeats(values):
    return len(tables(itertools.permutations(values, 3)))


@wrong("count_gates", says="Each choice of three values is tried only in one order")
def units_in_sorted_order(values):
    return len(tables(itertools.combinations_with_replacement(values, 3)))


@wrong("count_gates", says="A net input of exactly 0 must fire")
def strict_tables(values):
    return len({tuple(CORNERS @ [p, q] + b > 0) for p, q, b in triples(values)})


@wrong("count_gates", says="The bias is used as a threshold")
def tables_with_threshold(values):
    return len({table(p, q, -b) for p, q, b in triples(values)})


@wrong("count_gates", says="The tables with constant output are left out")
def constants_left_out(values):
    return len([t for t in tables(triples(values)) if len(set(t)) > 1])


@wrong("count_gates", says="count the different outputs")
def unique_without_axis(values):
    return len(np.unique([table(*unit) for unit in triples(values)]))


@wrong("count_gates", says="Every unit is counted")
def counts_net_inputs(values):
    return len({tuple(CORNERS @ [p, q] + b) for p, q, b in triples(values)})


@wrong("count_gates", says="These are the tables themselves")
def returns_the_tables(values):
    return tables(triples(values))


@wrong("count_gates", says="The order of a table's outputs is lost")
def tables_as_sets(values):
    return len({frozenset(table(*unit)) for unit in triples(values)})


@right("half_adder")
def adder_from_named_gates(x1, x2, nand):
    def not_(u):
        return nand(u, u)

    either = nand(not_(x1), not_(x2))
    return [not_(nand(either, nand(x1, x2))), not_(nand(x1, x2))]


@right("half_adder")
def adder_from_detectors(x1, x2, nand):
    return xor(x1, x2, nand), nand(nand(x1, x2), nand(x2, x1))


@right("half_adder")
def adder_with_constant_true(x1, x2, nand):
    true = nand(x1, nand(x1, x1))
    return np.stack([xor(x1, x2, nand), nand(nand(x1, x2), true)])


@right("half_adder")
def adder_with_ones(x1, x2, nand):
    return xor(x1, x2, nand), nand(u=nand(x1, x2), v=np.ones_like(x1))


@wrong("half_adder", says="The right values come back in the wrong order")
def carry_first(x1, x2, nand):
    return nand(nand(x1, x2), nand(x1, x2)), xor(x1, x2, nand)


@wrong("half_adder", says="there is one NOT too many or too few")
def carry_not_inverted(x1, x2, nand):
    return xor(x1, x2, nand), nand(x1, x2)


@wrong("half_adder", says="The sum bit is OR, so it is wrong on row (1, 1)")
def or_for_sum(x1, x2, nand):
    return nand(nand(x1, x1), nand(x2, x2)), nand(nand(x1, x2), nand(x1, x2))


@wrong("half_adder", says="The circuit must also work when false is written as -1")
def adder_by_arithmetic(x1, x2, nand):
    return (x1 + x2) % 2, x1 * x2


@wrong("half_adder", says="The circuit must also work when false is written as -1")
def not_by_subtraction(x1, x2, nand):
    return xor(x1, x2, nand), 1 - nand(x1, x2)


@wrong("half_adder", says="The circuit must also work when false is written as -1")
def adder_by_comparison(x1, x2, nand):
    return x1 != x2, (x1 == 1) & (x2 == 1)


@wrong("half_adder", says="there is one NOT too many or too few")
def xnor_for_sum(x1, x2, nand):
    both = nand(x1, x2)
    return nand(nand(nand(x1, x1), nand(x2, x2)), both), nand(both, both)


@wrong("half_adder", says="The sum bit differs between rows (0, 1) and (1, 0)")
def one_wire_used_twice(x1, x2, nand):
    both = nand(x1, x2)
    return nand(nand(x1, both), nand(x1, both)), nand(both, both)


@wrong("half_adder", says="The circuit must also work when false is written as -1")
def carry_by_product(x1, x2, nand):
    return xor(x1, x2, nand), x1 * x2
