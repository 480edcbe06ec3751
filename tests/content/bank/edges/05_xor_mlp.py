import math

import numpy as np

from course_lib.models.nets import sigmoid
from tests.content.bank import equivalent, right, wrong


@right("xor_weights")
def one_unit_for_each_corner():
    return [[1, -1], [-1, 1]], [-1, -1], [[1], [1]], [-1]


@wrong("xor_weights", says="transposed")
def hidden_units_as_rows():
    return [[1, 1], [-1, -1]], [-0.5, 1.5], [[1], [1]], [-1.5]


@wrong("xor_weights", says="work as thresholds")
def xor_thresholds():
    return [[1, 1], [1, 1]], [0.5, 1.5], [[1], [-1]], [0.5]


@wrong("xor_weights", says="exactly 0 fires")
def for_a_strict_step():
    return [[1, 1], [1, 1]], [0, -1], [[1], [-2]], [0]


@wrong("xor_weights", says="XNOR")
def xnor():
    return [[1, 1], [1, 1]], [-0.5, -1.5], [[-1], [1]], [0.5]


@wrong("xor_weights", says="fault is in the output unit")
def only_or():
    return [[1, 1], [1, 1]], [-0.5, -1.5], [[1], [1]], [-0.5]


@wrong("xor_weights", says="No output unit could")
def hidden_units_copy_the_inputs():
    return [[1, 0], [0, 1]], [-0.5, -0.5], [[1], [1]], [-0.5]


@wrong("xor_weights", says="No output unit could")
def two_ors():
    return [[1, 1], [1, 1]], [-0.5, -0.7], [[1], [1]], [-0.5]


@right("mlp_forward")
def rows_with_the_math_module(X, W1, b1, W2, b2):
    return [np.array([1 / (1 + math.exp(-z)) for z in x @ W1 + b1]) @ W2 + b2 for x in X]


@wrong("mlp_forward", says="nan or inf")
def overflowing_sigmoid(X, W1, b1, W2, b2):
    E = np.exp(X @ W1 + b1)
    return E / (1 + E) @ W2 + b2


@wrong("mlp_forward", says="turned into classes")
def stepped_output(X, W1, b1, W2, b2):
    return sigmoid(X @ W1 + b1) @ W2 + b2 >= 0


@right("relu_interpolant")
def hinges_facing_left(g, knots):
    design = np.column_stack([np.maximum(0, knots[1:] - knots[:, None]), np.ones(len(knots))])
    fit = np.linalg.solve(design, [g(knot) for knot in knots])
    return -np.ones((1, len(knots) - 1)), knots[1:], fit[:-1, None], fit[-1:]


equivalent("collapsed_weight", "return W1 * W2", because="* is SymPy's matrix product too")
equivalent("collapsed_bias", "return b1 * W2 + b2", because="* is SymPy's matrix product too")
equivalent(
    "xor_weights",
    "W1, b1 = (np.array([[1.0, -1.0], [2.0, -1.0]]), np.array([-0.5, 1.5]))",
    "W1, b1 = (np.array([[2.0, -1.0], [1.0, -1.0]]), np.array([-0.5, 1.5]))",
    because="with a larger weight the first hidden unit is still OR",
)
