"""Answers to chapter 5, written from the task text alone."""

from functools import reduce
from itertools import pairwise

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def logistic(z):
    return 1 / (1 + np.exp(-z))


def arrays(*parts):
    return tuple(np.array(part, dtype=float) for part in parts)


@right("fourth_corner")
def diagonals_have_equal_sums(z00, z01, z10):
    return z10 + z01 - z00


@right("fourth_corner")
def solved_for_the_parameters(z00, z01, z10):
    w1, w2, b = sp.symbols("w1 w2 b")
    return (w1 + w2 + b).subs(sp.solve([b - z00, w2 + b - z01, w1 + b - z10], [w1, w2, b]))


@wrong("fourth_corner", says="counted twice")
def bias_counted_twice(z00, z01, z10):
    return z01 + z10


@wrong("fourth_corner", says="three times")
def all_three_added(z00, z01, z10):
    return z00 + z01 + z10


@wrong("fourth_corner", says="dropped out")
def bias_never_put_back(z00, z01, z10):
    return (z01 - z00) + (z10 - z00)


@wrong("fourth_corner", says="the mean of the three corners")
def mean_of_the_corners(z00, z01, z10):
    return (z00 + z01 + z10) / 3


@right("xor_weights")
def or_and_nand_as_lists():
    return [[[1, -1], [1, -1]], [-1, 1], [[1], [1]], [-2]]


@right("xor_weights")
def one_or_the_other():
    return arrays([[1, -1], [-1, 1]], [-0.5, -0.5], [[1], [1]], [-0.5])


@right("xor_weights")
def neither_both_nor_none():
    W1 = np.column_stack([[20, 20], [-20, -20]])
    return W1, np.array([-30, 0]), -np.ones((2, 1)), np.zeros(1)


@wrong("xor_weights", says="if it were transposed")
def units_in_rows():
    return arrays([[1, 1], [-1, -1]], [-0.5, 1.5], [[1], [1]], [-1.5])


@wrong("xor_weights", says="work as thresholds")
def thresholds_for_biases():
    return arrays([[1, 1], [1, 1]], [0.5, 1.5], [[1], [-1]], [0.5])


@wrong("xor_weights", says="exactly 0 fires")
def silent_at_zero():
    return arrays([[1, -1], [-1, 1]], [0, 0], [[1], [1]], [0])


@wrong("xor_weights", says="axis of length 1")
def flat_output_weights():
    return arrays([[1, 1], [1, 1]], [-0.5, -1.5], [1, -1], [-0.5])


@wrong("xor_weights", says="fault is in the output unit")
def or_of_or_and_nand():
    return arrays([[1, -1], [1, -1]], [-0.5, 1.5], [[1], [1]], [-0.5])


@wrong("xor_weights", says="XNOR")
def computes_xnor():
    return arrays([[1, -1], [1, -1]], [-1.5, 0.5], [[1], [1]], [-0.5])


@right("mlp_forward")
def forward_by_loops(X, W1, b1, W2, b2):
    rows = []
    for x in X:
        h = [logistic(sum(x * W1[:, j]) + b1[j]) for j in range(len(b1))]
        rows.append([sum(h * W2[:, k]) + b2[k] for k in range(len(b2))])
    return rows


@right("mlp_forward")
def forward_by_einsum_and_tanh(X, W1, b1, W2, b2):
    H = (1 + np.tanh((np.einsum("nd,dq->nq", X, W1) + b1) / 2)) / 2
    return np.einsum("nq,ql->nl", H, W2) + b2


@right("mlp_forward")
def forward_in_columns(X, W1, b1, W2, b2):
    return (W2.T @ logistic(W1.T @ X.T + b1[:, None]) + b2[:, None]).T


@wrong("mlp_forward", says="sigmoid too")
def sigmoid_on_both_layers(X, W1, b1, W2, b2):
    return logistic(logistic(X @ W1 + b1) @ W2 + b2)


@wrong("mlp_forward", says="after the sigmoid")
def bias_outside_the_sigmoid(X, W1, b1, W2, b2):
    return (logistic(X @ W1) + b1) @ W2 + b2


@wrong("mlp_forward", says="has no sigmoid")
def net_input_passed_on(X, W1, b1, W2, b2):
    return (X @ W1 + b1) @ W2 + b2


@wrong("mlp_forward", says="axis of length 1")
def squeezed_output(X, W1, b1, W2, b2):
    return np.squeeze(logistic(X @ W1 + b1) @ W2 + b2)


@wrong("mlp_forward", says="output bias is left out")
def output_bias_forgotten(X, W1, b1, W2, b2):
    return logistic(X @ W1 + b1) @ W2


@wrong("mlp_forward", says="turned into classes")
def sign_of_the_output(X, W1, b1, W2, b2):
    return np.sign(logistic(X @ W1 + b1) @ W2 + b2)


@right("count_parameters")
def count_layer_by_layer(d, q, l):
    return sum((m + 1) * n for m, n in pairwise([d, q, l]))


@right("count_parameters")
def count_by_dot(d, q, l):
    return np.dot([d + 1, q + 1], [q, l])


@right("count_parameters")
def count_array_entries(d, q, l):
    return sum(np.empty(shape).size for shape in [(d, q), q, (q, l), l])


@wrong("count_parameters", says="The biases are left out")
def only_weights_counted(d, q, l):
    return d * q + q * l


@wrong("count_parameters", says="Each layer is given one bias")
def a_bias_per_layer(d, q, l):
    return d * q + q * l + 2


@wrong("count_parameters", says="inputs are given biases")
def inputs_get_biases(d, q, l):
    return d * q + q * l + d + q + l


@wrong("count_parameters", says="inputs are given biases")
def biases_on_the_sending_side(d, q, l):
    return d * (q + 1) + q * (l + 1)


@wrong("count_parameters", says="output layer is given one bias")
def one_output_bias(d, q, l):
    return (d + l + 1) * q + 1


@wrong("count_parameters", says="three sizes are multiplied")
def paths_for_weights(d, q, l):
    return d * q * l + q + l


@wrong("count_parameters", says="All three sizes are multiplied")
def widths_multiplied_and_two_biases(d, q, l):
    return d * q * l + 2


@right("collapsed_weight")
def weight_by_star(W1, b1, W2, b2):
    return W1 * W2


@right("collapsed_weight")
def weight_by_transposes(W1, b1, W2, b2):
    return (W2.T @ W1.T).T


@wrong("collapsed_weight", says="wrong order")
def weights_reordered(W1, b1, W2, b2):
    return W2 @ W1


@wrong("collapsed_weight", says="result is transposed")
def weight_for_columns(W1, b1, W2, b2):
    return W2.T @ W1.T


@wrong("collapsed_weight", says="weights are added")
def weights_added(W1, b1, W2, b2):
    return W1 + W2


@right("collapsed_bias")
def bias_as_output_at_zero(W1, b1, W2, b2):
    return (sp.zeros(1, W1.rows) @ W1 + b1) @ W2 + b2


@right("collapsed_bias")
def bias_by_transposes(W1, b1, W2, b2):
    return (b2.T + W2.T * b1.T).T


@wrong("collapsed_bias", says="simply added")
def biases_added(W1, b1, W2, b2):
    return b1 + b2


@wrong("collapsed_bias", says="second bias is left out")
def second_bias_lost(W1, b1, W2, b2):
    return b1 @ W2


@wrong("collapsed_bias", says="do not fit together")
def bias_on_the_right(W1, b1, W2, b2):
    return W2 @ b1 + b2


@right("collapse_layers")
def collapse_by_probing(layers):
    def run(A):
        for W, b in layers:
            A = A @ W + b
        return A

    d = len(layers[0][0])
    b = run(np.zeros(d))
    return [[(run(row) - b).tolist() for row in np.eye(d)], b.tolist()]


@right("collapse_layers")
def collapse_augmented_matrices(layers):
    blocks = [np.block([[W, np.zeros((len(W), 1))], [b, 1]]) for W, b in layers]
    whole = reduce(np.matmul, blocks)
    return whole[:-1, :-1], whole[-1, :-1]


@right("collapse_layers")
def collapse_recursively(layers):
    if len(layers) == 1:
        return layers[0]
    (W, b), (V, c) = layers[0], collapse_recursively(layers[1:])
    return W @ V, b @ V + c


@wrong("collapse_layers", says="changes its argument layers")
def pops_the_first_layer(layers):
    W, b = layers.pop(0)
    for V, c in layers:
        W, b = W @ V, b @ V + c
    return W, b


@wrong("collapse_layers", says="applied twice")
def first_layer_twice(layers):
    W, b = layers[0]
    for V, c in layers:
        W, b = W @ V, b @ V + c
    return W, b


@wrong("collapse_layers", says="first two layers")
def returns_inside_the_loop(layers):
    W, b = layers[0]
    for V, c in layers[1:]:
        W, b = W @ V, b @ V + c
        return W, b
    return W, b


@wrong("collapse_layers", says="product so far")
def bias_through_the_running_product(layers):
    W, b = layers[0]
    for V, c in layers[1:]:
        W = W @ V
        b = b @ W + c
    return W, b


@wrong("collapse_layers", says="last two biases")
def only_the_last_two_biases(layers):
    W, b = layers[0]
    for (_, before), (V, c) in pairwise(layers):
        W, b = W @ V, before @ V + c
    return W, b


@wrong("collapse_layers", says="stack of one layer")
def needs_two_layers(layers):
    W = np.linalg.multi_dot([V for V, _ in layers])
    return W, reduce(lambda b, layer: b @ layer[0] + layer[1], layers[1:], layers[0][1])


def hinges(knots, weights, height):
    return np.ones((1, len(weights))), -knots, np.reshape(weights, (-1, 1)), np.array([height])


def slopes(g, knots):
    return np.diff(g(knots)) / np.diff(knots)


def bends(slope):
    return np.diff(slope, prepend=0)


@right("relu_interpolant")
def aim_each_hinge_in_turn(g, knots):
    t = knots.tolist()
    weights = []
    for here, there in pairwise(t):
        so_far = g(t[0]) + sum(w * (there - s) for w, s in zip(weights, t, strict=False))
        weights.append((g(there) - so_far) / (there - here))
    return [[1] * len(weights)], [-s for s in t[:-1]], [[w] for w in weights], [g(t[0])]


@right("relu_interpolant")
def hinges_facing_left(g, knots):
    H = np.column_stack([np.maximum(0, knots[1:] - knots[:, None]), np.ones(len(knots))])
    w = np.linalg.lstsq(H, g(knots), rcond=None)[0]
    return -np.ones((1, len(knots) - 1)), knots[1:], w[:-1, None], w[-1:]


@right("relu_interpolant")
def sizes_in_the_first_layer(g, knots):
    bend = bends(slopes(g, knots))
    return abs(bend)[None], -abs(bend) * knots[:-1], np.sign(bend)[:, None], g(knots[:1])


@wrong("relu_interpolant", says="whole slope")
def slopes_as_weights(g, knots):
    return hinges(knots[:-1], slopes(g, knots), g(knots[0]))


@wrong("relu_interpolant", says="evenly spaced")
def first_gap_for_all(g, knots):
    return hinges(knots[:-1], bends(np.diff(g(knots)) / (knots[1] - knots[0])), g(knots[0]))


@wrong("relu_interpolant", says="minus the knots")
def knots_as_biases(g, knots):
    return hinges(-knots[:-1], bends(slopes(g, knots)), g(knots[0]))


@wrong("relu_interpolant", says="height of g at 0")
def starts_at_g_of_zero(g, knots):
    return hinges(knots[:-1], bends(slopes(g, knots)), g(0.0))


@wrong("relu_interpolant", says="only for the unit before")
def subtracts_the_previous_weight(g, knots):
    weights = slopes(g, knots)
    for j in range(1, len(weights)):
        weights[j] -= weights[j - 1]
    return hinges(knots[:-1], weights, g(knots[0]))


@wrong("relu_interpolant", says="one knot too late")
def hinges_one_knot_late(g, knots):
    return hinges(knots[1:], bends(slopes(g, knots)), g(knots[0]))
