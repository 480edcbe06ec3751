import numpy as np

from tests.content.bank import equivalent, right, wrong


@wrong("mp_neuron", says="never summed")
def never_summed(X, w, b):
    return X * w + b >= 0


@wrong("mp_neuron", says="summed into one output")
def summed_over_samples(X, w, b):
    return np.sum(X * w) + b >= 0


@wrong("mp_neuron", says="do not fit together")
def samples_as_columns(X, w, b):
    return w @ X + b >= 0


def constant(w, b):
    def weights():
        return w, b

    weights.__name__ = f"{w};{b}"
    return weights


for gate, w, b, says in [
    ("and_weights", [1, 1], 1.5, "would work as a threshold"),
    ("and_weights", [1, 1], 0, "Row (0, 0) has a net input of exactly 0"),
    ("and_weights", [1, 1], -1, "Row (0, 1) has a net input of exactly 0"),
    ("and_weights", [2, 1], -2, "Row (1, 0) has a net input of exactly 0"),
    ("and_weights", [1, 1], -0.5, "this gate is OR"),
    ("and_weights", [1, 1], -2.5, "No row fires"),
    ("and_weights", [0.1, 0.7], -0.8, "rounding leaves it just short"),
    ("or_weights", [1, 1], 0.5, "would work as a threshold"),
    ("or_weights", [1, 1], 0, "Row (0, 0) has a net input of exactly 0"),
    ("or_weights", [1, 1], -1.5, "this gate is AND"),
    ("or_weights", [0, 1], -0.5, "Row (1, 0) must give 1"),
    ("not_weights", [-1], -0.5, "would work as a threshold"),
    ("not_weights", [1], -0.5, "copies its input"),
    ("not_weights", [-1], 1, "Input 1 has a net input of exactly 0"),
    ("nand_weights", [-1, -1], -1.5, "would work as a threshold"),
    ("nand_weights", [1, 1], -1.5, "this gate is AND"),
    ("nand_weights", [-1, -1], 0.5, "opposite of OR"),
    ("nand_weights", [-1, -1], 2, "Row (1, 1) has a net input of exactly 0"),
]:
    wrong(gate, says=says)(constant(w, b))

right("and_weights")(constant((1, 1), -2))
right("or_weights")(constant([5, 0.25], -0.125))
right("not_weights")(constant([-3], 0))
right("nand_weights")(constant([-1, -1], 1))


@wrong("at_least_k", says="would work as a threshold")
def threshold_returned(k, d):
    return np.ones(d), k


@wrong("at_least_k", says="k - 1 ones has a net input of exactly 0")
def for_a_strict_step(k, d):
    return np.ones(d), 1 - k


@wrong("at_least_k", says="one too few")
def one_too_few(k, d):
    return np.ones(d), 1.5 - k


@wrong("at_least_k", says="waits for more than k")
def more_than_k(k, d):
    return np.ones(d), -k - 0.5


@right("at_least_k")
def shares_on_the_line(k, d):
    return np.ones(d) / d, -k / d


def circuit(x1, x2, nand):
    not_both, either = nand(x1, x2), nand(nand(x1, x1), nand(x2, x2))
    same = nand(either, not_both)
    return nand(same, same), nand(not_both, not_both), either, same


@right("half_adder")
def from_or_and_nand(x1, x2, nand):
    return circuit(x1, x2, nand)[:2]


@wrong("half_adder", says="sum bit is OR")
def or_for_xor(x1, x2, nand):
    _, carry, either, _ = circuit(x1, x2, nand)
    return either, carry


@wrong("half_adder", says="sum bit is reversed")
def xnor_for_xor(x1, x2, nand):
    _, carry, _, same = circuit(x1, x2, nand)
    return same, carry


@wrong("half_adder", says="carry is reversed")
def nand_for_and(x1, x2, nand):
    return circuit(x1, x2, nand)[0], nand(x1, x2)


@wrong("half_adder", says="carry is OR")
def or_for_and(x1, x2, nand):
    sum_bit, _, either, _ = circuit(x1, x2, nand)
    return sum_bit, either


@wrong("half_adder", says="only nand touch the bits")
def arithmetic(x1, x2, nand):
    return (x1 + x2) % 2, x1 * x2


@wrong("half_adder", says="straight out of a gate")
def carry_by_minimum(x1, x2, nand):
    return circuit(x1, x2, nand)[0], np.minimum(x1, x2)


@wrong("half_adder", says="wrong order")
def carry_first(x1, x2, nand):
    return circuit(x1, x2, nand)[1::-1]


equivalent("not_weights", "return (np.array([-2.0]), 0.5)", because="more inhibition is still NOT")
equivalent(
    "or_weights",
    "return (np.array([1.0, 2.0]), -1.0)",
    "return (np.array([2.0, 1.0]), -1.0)",
    because="a larger weight still reaches the threshold alone",
)


@wrong("and_weights", says="this gate is NAND")
def and_negated():
    return [-1, -1], 1.5


@wrong("or_weights", says="opposite of OR")
def or_negated():
    return [-1, -1], 0.5


@wrong("half_adder", says="carry differs between rows")
def carry_from_the_wrong_gate(x1, x2, nand):
    shared = nand(x1, x2)
    left, right = nand(shared, x1), nand(shared, x2)
    return nand(left, right), nand(left, left)
