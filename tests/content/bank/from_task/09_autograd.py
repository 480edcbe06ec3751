"""Answers to chapter 9, written from the task text alone."""

from collections import Counter, defaultdict
from graphlib import TopologicalSorter

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def sigmoid(z):
    return 0.5 * (1 + np.tanh(z / 2))


def short(file, name, formula):
    formula.__name__ = name
    file(formula)


def by_entry(rule, *arrays):
    flat = [rule(*entries) for entries in zip(*(array.flat for array in arrays))]
    return np.reshape(flat, arrays[0].shape).tolist()


short(
    right("diamond_gradient"),
    "differentiated",
    lambda x, du, dv: sp.diff(du * x**2 + dv * sp.sin(x), x),
)
short(
    right("diamond_gradient"),
    "shifted_sine",
    lambda x, du, dv: dv * sp.sin(x + sp.pi / 2) + 2.0 * du * x,
)
short(
    wrong("diamond_gradient", says="The two routes are multiplied"),
    "product",
    lambda x, u, v: 2 * x * u * sp.cos(x) * v,
)
short(
    wrong("diamond_gradient", says="These are the slopes of u and v alone"),
    "local_slopes",
    lambda x, u, v: 2 * x + sp.cos(x),
)
short(
    wrong("diamond_gradient", says="The values of u and v stand where their derivatives"),
    "values",
    lambda x, u, v: u * x**2 + v * sp.sin(x),
)
short(
    wrong("diamond_gradient", says="The derivative of the sine has the wrong sign"),
    "minus_cos",
    lambda x, u, v: 2 * x * u - v * sp.cos(x),
)

short(right("routes_and_arrows"), "as_a_list", lambda k: [2**k, 2 * k + 2 * k])
short(right("routes_and_arrows"), "from_the_first", lambda k: (2 * 2 ** (k - 1), 4 + 4 * (k - 1)))
short(
    wrong("routes_and_arrows", says="The choices are added"), "routes_add", lambda k: (2 * k, 4 * k)
)
short(
    wrong("routes_and_arrows", says="This counts the nodes"),
    "counts_nodes",
    lambda k: (2**k, 3 * k + 1),
)
short(
    wrong("routes_and_arrows", says="Base and exponent have changed places"),
    "power_reversed",
    lambda k: (k**2, 4 * k),
)

short(right("add_backward"), "add_lists", lambda g, a, b: [g.tolist(), g.tolist()])
short(right("add_backward"), "add_copies", lambda g, a, b: (g.copy(), g * np.ones_like(b)))
short(right("add_backward"), "add_same_array", lambda g, a, b: (g,) * 2)
short(
    wrong("add_backward", says="These are the slopes of the sum alone"),
    "add_ones",
    lambda g, a, b: (np.ones_like(a),) * 2,
)
short(
    wrong("add_backward", says="The gradient is shared out in halves"),
    "add_shares",
    lambda g, a, b: (g / 2, g / 2),
)
short(
    wrong("add_backward", says="db has a minus sign"),
    "add_copied_subtract",
    lambda g, a, b: (g, -g),
)
short(
    wrong("add_backward", says="The slope of a sum does not depend on the values"),
    "add_times_inputs",
    lambda g, a, b: (g * a, g * b),
)
short(wrong("add_backward", says="Only one array comes back"), "add_one_result", lambda g, a, b: g)
short(
    wrong("add_backward", says="db is summed, as it would be for a bias. Here"),
    "add_sums_as_bias",
    lambda g, a, b: (g, g.sum(axis=0)),
)


@right("multiply_backward")
def multiply_by_entry(grad, a, b):
    return [by_entry(lambda g, v: g * v, grad, other) for other in (b, a)]


@right("multiply_backward")
def multiply_by_einsum(grad, a, b):
    return np.einsum("...,...->...", grad, b), np.multiply(a, grad)


@right("multiply_backward")
def multiply_stacked(grad, a, b):
    return tuple(grad * np.stack([b, a]))


@wrong("multiply_backward", says="Each input is given its own value as its slope")
def own_value(grad, a, b):
    return grad * a, grad * b


@wrong("multiply_backward", says="These are the slopes of the product alone")
def multiply_ignores_grad(grad, a, b):
    return b, a


@wrong("multiply_backward", says="input is zero")
def divides_the_product(grad, a, b):
    return grad * a * b / a, grad * a * b / b


@wrong("multiply_backward", says="The entries are added together")
def matrix_rule(grad, a, b):
    return grad @ b.T, a.T @ grad


@wrong("multiply_backward", says="changes its argument grad")
def multiply_in_place(grad, a, b):
    da = grad * b
    grad *= a
    return da, grad


@wrong("multiply_backward", says="Both inputs get the two terms of the product rule")
def product_rule_summed(grad, a, b):
    return grad * (a + b), grad * (a + b)


@right("matmul_backward")
def matmul_by_loops(grad, A, B):
    return [[g @ b for b in B] for g in grad], [[a @ g for g in grad.T] for a in A.T]


@right("matmul_backward")
def matmul_by_einsum(grad, A, B):
    return np.einsum("ij,hj->ih", grad, B), np.einsum("ij,ih->hj", grad, A)


@right("matmul_backward")
def matmul_by_outer_products(grad, A, B):
    return [(B @ grad.T).T, sum(map(np.outer, A, grad))]


short(
    wrong("matmul_backward", says="dA sums over the wrong index of B"),
    "no_transposes",
    lambda G, A, B: (G @ B, A @ G),
)
short(
    wrong("matmul_backward", says="dB is transposed"),
    "db_transposed",
    lambda G, A, B: (G @ B.T, G.T @ A),
)
short(
    wrong("matmul_backward", says="dB comes back before dA"),
    "pair_swapped",
    lambda G, A, B: (A.T @ G, G @ B.T),
)
short(
    wrong("matmul_backward", says="An elementwise * stands where a sum of products is"),
    "entrywise_rule",
    lambda G, A, B: (G * B, G * A),
)
short(
    wrong("matmul_backward", says="The factors of dB are in the wrong order"),
    "grad_on_left",
    lambda G, A, B: (G @ B.T, G @ A.T),
)
short(
    wrong("matmul_backward", says="dB is averaged over the rows"),
    "db_mean",
    lambda G, A, B: (G @ B.T, A.T @ G / len(A)),
)


@right("sigmoid_backward")
def sigmoid_by_entry(grad, z):
    return by_entry(lambda g, v: g * sigmoid(v) * sigmoid(-v), grad, z)


@right("sigmoid_backward")
def overflowing_cosh(grad, z):
    return grad / (2 + 2 * np.cosh(z))


@right("sigmoid_backward")
def plain_sigmoid(grad, z):
    s = 1 / (1 + np.exp(-z))
    return grad * (s - s**2)


short(
    wrong("sigmoid_backward", says="z is treated as the sigmoid's output"),
    "z_as_output",
    lambda g, z: g * z * (1 - z),
)
short(
    wrong("sigmoid_backward", says="This is the slope of the sigmoid alone"),
    "slope_alone",
    lambda g, z: sigmoid(z) * sigmoid(-z),
)
short(
    wrong("sigmoid_backward", says="grad is multiplied by the sigmoid's value"),
    "value_for_slope",
    lambda g, z: g * sigmoid(z),
)
short(
    wrong("sigmoid_backward", says="is wrapped in a tuple or list"),
    "in_a_tuple",
    lambda g, z: (plain_sigmoid(g, z),),
)


@wrong("sigmoid_backward", says="exponential overflows")
def ratio_of_exponentials(grad, z):
    return grad * np.exp(-z) / (1 + np.exp(-z)) ** 2


@wrong("sigmoid_backward", says="inside the sigmoid")
def bracket_misplaced(grad, z):
    return grad * sigmoid(z) * sigmoid(1 - z)


@right("unbroadcast")
def unbroadcast_by_entry(grad, shape):
    total = np.zeros(shape)
    for index in np.ndindex(grad.shape):
        own = index[grad.ndim - len(shape) :]
        total[tuple(i % size for i, size in zip(own, shape))] += grad[index]
    return total.tolist()


@right("unbroadcast")
def unbroadcast_by_counting(grad, shape):
    source = np.arange(int(np.prod(shape))).reshape(shape)
    return np.bincount(np.broadcast_to(source, grad.shape).ravel(), grad.ravel()).reshape(shape)


@right("unbroadcast")
def pads_the_shape(grad, shape):
    padded = (1,) * (grad.ndim - len(shape)) + shape
    return grad.sum(axis=tuple(i for i, size in enumerate(padded) if size == 1)).reshape(shape)


@wrong("unbroadcast", says="Axes of length 1 that were stretched are not summed")
def leading_axes_only(grad, shape):
    return grad.sum(axis=tuple(range(grad.ndim - len(shape))))


@wrong("unbroadcast", says="Axes that broadcasting added on the left are not")
def stretched_axes_only(grad, shape):
    return grad.sum(axis=tuple(i for i, size in enumerate(shape) if size == 1), keepdims=True)


@wrong("unbroadcast", says="A stretched axis is dropped")
def drops_stretched_axes(grad, shape):
    return leading_axes_only(grad, shape).sum(tuple(i for i, n in enumerate(shape) if n == 1))


@wrong("unbroadcast", says="The copies are averaged")
def mean_of_copies(grad, shape):
    return pads_the_shape(grad, shape) * np.prod(shape) / grad.size


@wrong("unbroadcast", says="Only one added axis is summed away")
def one_leading_axis(grad, shape):
    return stretched_axes_only(grad.sum(axis=0) if grad.ndim > len(shape) else grad, shape)


@wrong("unbroadcast", says="The shapes are lined up from the left")
def lines_up_from_the_left(grad, shape):
    return stretched_axes_only(grad.sum(axis=tuple(range(len(shape), grad.ndim))), shape)


@wrong("unbroadcast", says="Only one stretched axis is summed")
def first_stretched_axis_only(grad, shape):
    grad = leading_axes_only(grad, shape)
    return grad.sum(axis=shape.index(1), keepdims=True) if 1 in shape else grad


def reachable(output, key=lambda node: node):
    found, seen = [output], {key(output)}
    for node in found:
        for source in node.inputs:
            if key(source) not in seen:
                seen.add(key(source))
                found.append(source)
    return found


@right("topological_order")
def standard_library(output):
    return list(TopologicalSorter({n: n.inputs for n in reachable(output)}).static_order())


@right("topological_order")
def counts_users(output):
    users = Counter(source for node in reachable(output) for source in node.inputs)
    order = [output]
    for node in order:
        for source in node.inputs:
            users[source] -= 1
            if not users[source]:
                order.append(source)
    return order[::-1]


@right("topological_order")
def peeks_and_searches_a_list(output):
    order, stack = [], [output]
    while stack:
        waiting = [source for source in stack[-1].inputs if source not in order]
        if waiting:
            stack.append(waiting[0])
        else:
            order.append(stack.pop())
    return order


@wrong("topological_order", says="A node comes before one of its inputs")
def breadth_first_reversed(output):
    return reachable(output)[::-1]


@wrong("topological_order", says="The order is reversed")
def output_first(output):
    return counts_users(output)[::-1]


@wrong("topological_order", says="A graph 10,000 nodes deep must be ordered without")
def recursive(output):
    order = {}

    def visit(node):
        if node not in order:
            for source in node.inputs:
                visit(source)
            order[node] = None

    visit(output)
    return list(order)


@wrong("topological_order", says="A node comes before one of its inputs")
def marks_when_pushed(output):
    order, seen, stack = [], {output}, [(output, False)]
    while stack:
        node, done = stack.pop()
        if done:
            order.append(node)
            continue
        stack.append((node, True))
        for source in node.inputs:
            if source not in seen:
                seen.add(source)
                stack.append((source, False))
    return order


@wrong("topological_order", says="Different nodes with the same name are treated as")
def remembers_names(output):
    return list({node.name: node for node in counts_users(output)}.values())


@wrong("topological_order", says="A node is listed more than once")
def remembers_nothing(output):
    order, stack = [], [output]
    while stack:
        order.append(stack.pop())
        stack += order[-1].inputs
    return order[::-1]


@wrong("topological_order", says="The leaves are missing from the list")
def leaves_left_out(output):
    return [node for node in counts_users(output) if node.inputs]


def shares(node, grad):
    return zip(node.inputs, node.rule(grad, *(n.value for n in node.inputs))) if node.inputs else ()


def start(order):
    return {node: np.zeros(node.value.shape) for node in order} | {order[-1]: np.ones(1)}


@right("backpropagate")
def adds_into_own_zeros(order):
    grads = start(order)
    for node in order[::-1]:
        for source, share in shares(node, grads[node]):
            grads[source] += share
    return {node: grad.tolist() for node, grad in grads.items()}


@right("backpropagate")
def collects_then_sums(order):
    owed, grads = defaultdict(list, {order[-1]: [np.array([1])]}), {}
    for node in reversed(order):
        grads[node] = np.sum(owed[node], axis=0)
        for source, share in shares(node, grads[node]):
            owed[source].append(share)
    return grads


@right("backpropagate")
def default_dictionary(order):
    grads = defaultdict(float, {order[-1]: np.ones(1)})
    for node in reversed(order):
        for source, share in shares(node, grads[node]):
            grads[source] = grads[source] + share
    return grads


@wrong("backpropagate", says="A node that is used twice keeps only one")
def overwrites(order):
    grads = start(order)
    for node in order[::-1]:
        grads.update(shares(node, grads[node]))
    return grads


@wrong("backpropagate", says="Two nodes share one gradient array")
def adds_into_a_shared_array(order):
    grads = {order[-1]: np.ones(1)}
    for node in order[::-1]:
        for source, share in shares(node, grads[node]):
            if source in grads:
                grads[source] += share
            else:
                grads[source] = share
    return grads


def swept(nodes, grads, pairs=shares):
    for node in nodes:
        for source, share in pairs(node, grads[node]):
            grads[source] = grads[source] + share
    return grads


@wrong("backpropagate", says="The nodes are visited first to last")
def sweeps_forward(order):
    return swept(order, start(order))


@wrong("backpropagate", says="A node that is both inputs of one operation gets")
def repeated_input_once(order):
    return swept(order[::-1], start(order), lambda node, grad: dict(shares(node, grad)).items())


@wrong("backpropagate", says="The loss starts with its own value as its gradient")
def seeds_with_the_loss(order):
    return swept(order[::-1], start(order) | {order[-1]: order[-1].value})


@wrong("backpropagate", says="The loss starts with a gradient of 0")
def never_seeded(order):
    return swept(order[::-1], start(order) | {order[-1]: np.zeros(1)})


@wrong("backpropagate", says="A leaf has no rule")
def calls_the_rule_of_a_leaf(order):
    def pairs(node, grad):
        return zip(node.inputs, node.rule(grad, *(n.value for n in node.inputs)))

    return swept(order[::-1], start(order), pairs)


@wrong("backpropagate", says="A rule takes the values of the inputs")
def hands_nodes_to_the_rule(order):
    def pairs(node, grad):
        return zip(node.inputs, node.rule(grad, *node.inputs)) if node.inputs else ()

    return swept(order[::-1], start(order), pairs)


@wrong("backpropagate", says="changes its argument order")
def reverses_in_place(order):
    grads = start(order)
    order.reverse()
    return swept(order, grads)


def softmax(Z, axis=1):
    E = np.exp(Z - Z.max(axis=axis, keepdims=True))
    return E / E.sum(axis=axis, keepdims=True)


@right("logsumexp_backward")
def row_by_row(grad, Z):
    return [[g / sum(np.exp(row - z)) for z in row] for g, row in zip(grad, Z)]


@right("logsumexp_backward")
def from_the_forward_value(grad, Z):
    return np.einsum("i,ji->ij", grad, np.exp(Z.T - np.logaddexp.reduce(Z, axis=1)))


@right("logsumexp_backward")
def diagonal_matrix(grad, Z):
    return np.diag(grad) @ softmax(Z)


@wrong("logsumexp_backward", says="The exponential overflows")
def unshifted(grad, Z):
    return grad[:, None] * np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


@wrong("logsumexp_backward", says="A row of small logits underflows")
def global_maximum(grad, Z):
    return unshifted(grad, Z - Z.max())


@wrong("logsumexp_backward", says="Two large logits that differ are treated as equal")
def clipped_logits(grad, Z):
    return unshifted(grad, np.clip(Z, -500, 500))


short(
    wrong("logsumexp_backward", says="These are the slopes of the operation alone"),
    "softmax_alone",
    lambda g, Z: softmax(Z),
)
short(
    wrong("logsumexp_backward", says="grad is broadcast along the wrong axis"),
    "grad_along_columns",
    lambda g, Z: g * softmax(Z),
)
short(
    wrong("logsumexp_backward", says="The exponentials are summed down the columns"),
    "by_column",
    lambda g, Z: g[:, None] * softmax(Z, 0),
)


@wrong("logsumexp_backward", says="The exponentials are not divided by their sum")
def not_normalised(grad, Z):
    return grad[:, None] * np.exp(Z - Z.max(axis=1, keepdims=True))
