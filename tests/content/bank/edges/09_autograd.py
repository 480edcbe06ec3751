import sys
from collections import Counter
from graphlib import TopologicalSorter
from itertools import takewhile

import numpy as np

from course_lib.models.nets import sigmoid
from tests.content.bank import right, wrong


@wrong("sigmoid_backward", says="by itself")
def wrapped(grad, z):
    return (grad * sigmoid(z) * sigmoid(-z),)


@wrong("sigmoid_backward", says="exponential overflows")
def overflowing(grad, z):
    return grad * np.exp(-z) / (1 + np.exp(-z)) ** 2


def reduced(grad, shape, how=np.sum, added=0, most=9, stretched=True, keep=True):
    for _ in range(min(most, grad.ndim - len(shape))):
        grad = how(grad, axis=added)
    axes = tuple(i for i, length in enumerate(shape) if length == 1 and stretched)
    return how(grad, axis=axes, keepdims=keep)


@right("unbroadcast")
def axis_by_axis(grad, shape):
    return reduced(grad, shape)


@wrong("unbroadcast", says="were stretched")
def stretched_axes_kept(grad, shape):
    return reduced(grad, shape, stretched=False)


@wrong("unbroadcast", says="is dropped")
def no_keepdims(grad, shape):
    return reduced(grad, shape, keep=False)


@wrong("unbroadcast", says="may be several")
def one_added_axis(grad, shape):
    return reduced(grad, shape, most=1)


def reached(output, once=True, key=id, end=0):
    found, seen, waiting = [], set(), [output]
    while waiting:
        node = waiting.pop(end)
        if not once or key(node) not in seen:
            seen.add(key(node))
            found.append(node)
            waiting.extend(node.inputs)
    return found


def ordered(output):
    return list(TopologicalSorter({n: n.inputs for n in reached(output)}).static_order())


KEPT = []


@right("topological_order")
def by_graphlib(output):
    return ordered(output)


@wrong("topological_order", says="is reversed")
def output_first(output):
    return ordered(output)[::-1]


@wrong("topological_order", says="output itself")
def without_output(output):
    return ordered(output)[:-1]


@wrong("topological_order", says="leaves are missing")
def without_leaves(output):
    return [node for node in ordered(output) if node.inputs]


@wrong("topological_order", says="nodes themselves")
def names_only(output):
    return [node.name for node in ordered(output)]


@wrong("topological_order", says="only once")
def with_repeats(output):
    return reached(output, once=False)[::-1]


@wrong("topological_order", says="each route")
def repeats_removed_afterwards(output):
    return list(dict.fromkeys(with_repeats(output)))


@wrong("topological_order", says="each route")
def by_the_longest_of_all_routes(output):
    depth, waiting = {}, [(output, 0)]
    while waiting:
        node, steps = waiting.pop()
        depth[node] = max(steps, depth.get(node, 0))
        waiting.extend((source, steps + 1) for source in node.inputs)
    return sorted(depth, key=depth.get, reverse=True)


@right("topological_order")
def revisits_only_by_a_longer_route(output):
    depth, waiting = {}, [(output, 0)]
    while waiting:
        node, steps = waiting.pop()
        if steps > depth.get(node, -1):
            depth[node] = steps
            waiting.extend((source, steps + 1) for source in node.inputs)
    return sorted(depth, key=depth.get, reverse=True)


@wrong("topological_order", says="first reached")
def breadth_first(output):
    return reached(output)[::-1]


@wrong("topological_order", says="first reached")
def depth_first(output):
    return reached(output, end=-1)[::-1]


@wrong("topological_order", says="same name")
def by_name(output):
    return list({node.name: node for node in ordered(output)}.values())


@wrong("topological_order", says="kept between calls")
def remembering(output):
    KEPT.extend(ordered(output))
    return KEPT


@wrong("topological_order", says="without recursion")
def recursive(output):
    below = [node for source in output.inputs for node in recursive(source)]
    return list(dict.fromkeys([*below, output]))


def sweep(order, seed=1.0, start=None, visit=reversed, combine=np.add, pairs=list):
    grads = {} if start is None else {n: np.full(n.value.shape, start) for n in order}
    grads[order[-1]] = seed * np.ones(1)
    for node in visit(order):
        if node.inputs:
            shares = node.rule(grads[node], *(source.value for source in node.inputs))
            for source, share in pairs(zip(node.inputs, shares)):
                grads[source] = combine(grads[source], share) if source in grads else share
    return grads


@right("backpropagate")
def filled_as_reached(order):
    return sweep(order)


@wrong("backpropagate", says="keys should be")
def keyed_by_id(order):
    return {id(node): grad for node, grad in sweep(order).items()}


@wrong("backpropagate", says="Every node must have")
def leaves_only(order):
    return {node: grad for node, grad in sweep(order).items() if not node.inputs}


@wrong("logsumexp_backward", says="overflows")
def unshifted(grad, Z):
    return grad[:, None] * np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


@wrong("logsumexp_backward", says="its own shift")
def one_shift(grad, Z):
    return unshifted(grad, Z - Z.max())


@wrong("topological_order", says="without recursion")
def raises_the_recursion_limit(output):
    order, limit = {}, sys.getrecursionlimit()

    def visit(node):
        if node not in order:
            for source in node.inputs:
                visit(source)
            order[node] = None

    sys.setrecursionlimit(50_000)
    try:
        visit(output)
    finally:
        sys.setrecursionlimit(limit)
    return list(order)


@wrong("topological_order", says="appears twice")
def counts_arrows_but_releases_nodes(output):
    users, found = {output: 0}, [output]
    for node in found:
        for source in node.inputs:
            found += [source] * (source not in users)
            users[source] = users.get(source, 0) + 1
    order = [output]
    for node in order:
        for source in set(node.inputs):
            users[source] -= 1
            order += [source] * (users[source] == 0)
    return order[::-1]


def sweep_with(order, seed, call):
    grads = {order[-1]: seed}
    for node in reversed(order):
        if node.inputs:
            values = [source.value for source in node.inputs]
            for source, share in zip(node.inputs, call(node.rule, grads[node], values)):
                grads[source] = grads.get(source, 0) + share
    return grads


@wrong("backpropagate", says="one list")
def values_not_unpacked(order):
    return sweep_with(order, np.ones(1), lambda rule, grad, values: rule(grad, values))


@wrong("multiply_backward", says="input is zero")
def product_over_guarded_input(grad, a, b):
    return grad * a * b / (a + 1e-12), grad * a * b / (b + 1e-12)


@wrong("sigmoid_backward", says="Is z clipped")
def input_clipped_at_ten(grad, z):
    a = sigmoid(np.clip(z, -10, 10))
    return grad * a * (1 - a)


@wrong("unbroadcast", says="added axes have shifted it")
def stretched_axes_before_added_ones(grad, shape):
    grad = grad.sum(tuple(i for i, length in enumerate(shape) if length == 1), keepdims=True)
    return reduced(grad, shape, stretched=False)


@wrong("unbroadcast", says="later ones move up")
def axes_restored_only_at_the_end(grad, shape):
    grad = reduced(grad, shape, stretched=False)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis)
    return grad.reshape(shape)


def users_counted_but_arrows_released(output, end):
    users = Counter(source for node in reached(output) for source in set(node.inputs))
    ready, order = [output], []
    while ready:
        order.append(ready.pop(end))
        for source in order[-1].inputs:
            users[source] -= 1
            if users[source] == 0:
                ready.append(source)
    return order[::-1]


@wrong("topological_order", says="released too early")
def released_early_from_a_queue(output):
    return users_counted_but_arrows_released(output, 0)


@wrong("topological_order", says="released too early")
def released_early_from_a_stack(output):
    return users_counted_but_arrows_released(output, -1)


@wrong("backpropagate", says="stops at the first leaf")
def break_at_a_leaf(order):
    return sweep(order, visit=lambda nodes: takewhile(lambda node: node.inputs, nodes[::-1]))


@wrong("backpropagate", says="stops at the first leaf")
def break_at_a_leaf_from_zeros(order):
    return {node: 0 * node.value for node in order} | break_at_a_leaf(order)


def with_shares(order, shares, grads):
    grads[order[-1]] = np.ones(1)
    for node in reversed(order):
        if node.inputs:
            values = [source.value for source in node.inputs]
            for source, share in zip(node.inputs, shares(node.rule, grads[node], values)):
                grads[source] = grads.get(source, 0) + share
    return grads


KEPT_GRADIENTS = {}


@wrong("backpropagate", says="kept between calls")
def one_dictionary_for_all_calls(order):
    return with_shares(order, lambda rule, grad, values: rule(grad, *values), KEPT_GRADIENTS)


@wrong("logsumexp_backward", says="overflows")
def shifted_by_first_logit(grad, Z):
    powers = np.exp(Z - Z[:, :1])
    return grad[:, None] * powers / powers.sum(axis=1, keepdims=True)


@wrong("backpropagate", says="One small change")
def at_most_two_inputs(order):
    grads = {node: np.zeros(node.value.shape) for node in order}
    grads[order[-1]] += 1
    for node in reversed(order):
        if node.inputs:
            shares = node.rule(grads[node], *(source.value for source in node.inputs))
            for source, share in zip(node.inputs[:2], shares):
                grads[source] += share
    return grads
