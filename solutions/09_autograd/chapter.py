# %% [markdown] id="title" opens_part="From formulas to real data" blurb="Can the computer do the differentiating for us?"
# # 9. Automatic differentiation
#
# Every new activation in chapter 7, and every new loss in chapter 8, sent us back to pencil and
# paper for a gradient. Yet the work was mechanical: look up a derivative, multiply, add. Could the
# computer do it, given only the code for the forward pass?
#
# It can, in about a hundred lines, and you will write the ones that matter. By the end you will be
# able to
#
# - see any computation as a graph of values and operations;
# - write the backward rule of an operation on arrays, broadcasting included;
# - run those rules in the right order, to get every gradient of any program built from them;
# - say what PyTorch does when you call `backward`.
#
# Each part is graded by itself, so you can take them in any order.

# %% id="setup"
from collections.abc import Callable

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import autograd as figures
from course_lib.models import training
from course_lib.models.graph import Node
from course_lib.models.nets import sigmoid

course_lib.use_language("en")

# %% [markdown] id="graph"
# ## A computation is a graph
#
# Take $L = w x \, \sigma(w x) + x$, where $\sigma$ is the sigmoid. A computer does not evaluate this
# in one go. It takes small steps, each with a derivative that we know:
#
# $$u = w x , \qquad s = \sigma(u) , \qquad p = s u , \qquad L = p + x .$$
#
# Draw a **node** for each value, and an arrow into it from each of its inputs. The result is a
# **computational graph**.


# %% id="show_graph" tags=["demo"]
@course_lib.demo()
def show_graph():
    figures.example()


# %% [markdown] id="reverse_mode"
# The nodes $w$ and $x$ were given, not computed, and are called **leaves**. The arrows have a
# direction, and following them never leads back to the start, because a value is computed only from
# values that already exist. That makes this a **directed acyclic graph**. Even a program with a loop
# gives one, since each turn of the loop makes new nodes.
#
# As in chapter 6, write `du` for $\partial L / \partial u$, and call it the gradient of that node.
# The gradient of $L$ itself is 1. The plan is to work from there towards the leaves, one operation at
# a time. This is **reverse-mode automatic differentiation**, or **autograd** for short.
#
# It is not finite differences: there is no step $h$, and the result is exact up to rounding. Nor
# does it build a formula for the derivative, as SymPy would. It applies the chain rule to numbers.
#
# One thing needs care. In the picture, $u$ is used twice, and the two routes meet again at $p$. Such
# a shape is called a **diamond**, and $s$ and $p$ are the **users** of $u$.

# %% [markdown] id="diamond_gradient_task"
# ### Derive: the gradient through a diamond
#
# Here is another diamond. A value $x$ is used twice, in $u = x^2$ and $v = \sin x$, and the loss
# depends on $x$ only through $u$ and $v$. You are not told how, but you are given
# `du` $= \partial L / \partial u$ and `dv` $= \partial L / \partial v$.
#
# Nudge $x$, and work out how far $u$, $v$ and then $L$ move. Return $\partial L / \partial x$ in the
# symbols `x`, `du` and `dv`. You have `sp.sin` and `sp.cos`.


# %% answer="diamond_gradient"
def diamond_gradient(x: sp.Symbol, du: sp.Symbol, dv: sp.Symbol) -> sp.Expr:
    """The gradient of x, from the gradients of u = x**2 and v = sin(x)."""
    ### BEGIN SOLUTION
    return 2 * x * du + sp.cos(x) * dv
    ### END SOLUTION


# %% test="diamond_gradient" points=1
@course_lib.check
def diamond_gradient_test(case):
    case.formula(x=0.83, du=1.37, dv=-0.59, gives=...)
    case.formula(x=-1.91, du=0.43, dv=2.17, gives=...)
    case.formula(x=0.37, du=-0.71, dv=1.53, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        x, du, dv = rng.normal(size=3)
        z = x + 1e-20j
        case.formula(x=x, du=du, dv=dv, gives=(du * z**2 + dv * np.sin(z)).imag / 1e-20)
    ### END HIDDEN TESTS


# %% [markdown] id="local"
# In general, **the gradient of a node is the sum of what it receives from every operation that used
# it**. Each of those operations needs to know only its own inputs and the gradient of its own
# result. The rest of the graph is none of its business.
#
# We could instead list every route from a leaf to the loss, multiply along each, and add. Let us see
# what that would cost.

# %% [markdown] id="routes_and_arrows_task"
# ### Derive: routes against arrows
#
# Join $k$ diamonds end to end. In each, one node feeds two, and these both feed a fourth, which is
# the first node of the next diamond. Return a pair of expressions in `k`: the number of routes from
# the very first node to the very last, and the number of arrows in the graph.


# %% answer="routes_and_arrows"
def routes_and_arrows(k: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """The number of routes through a chain of k diamonds, and the number of arrows in it."""
    ### BEGIN SOLUTION
    return 2**k, 4 * k
    ### END SOLUTION


# %% test="routes_and_arrows" points=1
@course_lib.check
def routes_and_arrows_test(case):
    case.formula(k=7, gives=(128, 28))
    case.formula(k=13, gives=(8192, 52))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(3):
        k = int(rng.integers(1, 12))
        case.formula(k=k, gives=(1 << k, len("abcd" * k)))
    ### END HIDDEN TESTS


# %% [markdown] id="rules"
# Thirty diamonds have over a billion routes and little more than a hundred arrows. By adding up at
# each node before going on, reverse mode crosses every arrow just once.
#
# ## Backward rules
#
# A node for every single number would be slow, so our nodes hold whole arrays. Each operation comes
# with a **backward rule**. It takes `grad`, the gradient of the operation's result, and the values
# of the inputs. It returns a gradient for each input, **in the shape of that input**.
#
# To find a rule, write the operation with indices and ask which entries of the result each entry of
# an input touches. If $c$ is computed from $a$, and $G$ is `grad`, then
#
# $$\frac{\partial L}{\partial a_i} = \sum_j G_j \, \frac{\partial c_j}{\partial a_i} .$$
#
# Here are two examples. In $c_i = a_i - b_i$, each entry touches one entry of the result, so the sum
# has one term: $a$ receives $G$ unchanged, and $b$ receives its negative. In $c = \sum_i a_i$, every
# entry touches the single result with slope 1, so each receives the same number.


# %% id="given_rules"
def subtract_backward(grad: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The gradients of a and b, from the gradient of a - b."""
    return grad, -grad


def total_backward(grad: Array, a: Array) -> Array:
    """The gradient of a, from the gradient (1,) of the sum of its entries."""
    return np.full(a.shape, grad[0])


# %% [markdown] id="add_backward_task"
# ### Exercise: add
#
# The forward operation was `a + b`. The arrays `grad`, `a` and `b` all have the same shape, with one
# or more axes: broadcasting comes later. Return the pair `(da, db)`. You may not need every
# argument. In this and every other rule, leave the arguments as they were.


# %% answer="add_backward"
def add_backward(grad: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The gradients of a and b, from the gradient of a + b. All have one shape."""
    ### BEGIN SOLUTION
    return grad, grad
    ### END SOLUTION


# %% test="add_backward" points=1
@course_lib.check
def add_backward_test(case):
    case.allow(unused_arguments=True)
    case([2, -3], [1, 4], [5, 0.5], gives=([2, -3], [2, -3]))
    case([[1, 0, 2], [-1, 3, 5]], np.ones((2, 3)), np.zeros((2, 3)), gives=([[1, 0, 2], [-1, 3, 5]], [[1, 0, 2], [-1, 3, 5]]))  # fmt: skip
    case([[[0.5]]], [[[2]]], [[[-7]]], gives=([[[0.5]]], [[[0.5]]]))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        grad, a, b = rng.normal(size=(3, *rng.integers(1, 4, size=rng.integers(1, 4))))
        case(grad, a, b, gives=tuple(np.stack([grad] * 2)))
    ### END HIDDEN TESTS


# %% [markdown] id="multiply_backward_task"
# ### Exercise: multiply
#
# The forward operation was `a * b`, entry by entry: $c_i = a_i b_i$. Again `grad`, `a` and `b` have
# the same shape, with one or more axes, and any entry may be zero. Return `(da, db)`.


# %% answer="multiply_backward"
def multiply_backward(grad: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The gradients of a and b, from the gradient of a * b. All have one shape."""
    ### BEGIN SOLUTION
    return grad * b, grad * a
    ### END SOLUTION


# %% test="multiply_backward" points=1
@course_lib.check
def multiply_backward_test(case):
    case([2, -3], [1, 4], [5, 0.5], gives=([10, -1.5], [2, -12]))
    case.settle()
    case([[1, 2, -1], [3, 1, 2]], [[0, 1, 2], [-1, 4, 3]], [[2, 0, 5], [1, -2, 0.5]], gives=([[2, 0, -5], [3, -2, 1]], [[0, 2, -2], [-3, 4, 6]]), mistakes={
        "It goes wrong only where an input is zero. The slope of a product needs no division.": lambda got: np.allclose(got[0][1], [3, -2, 1]) and np.allclose(got[1][1], [-3, 4, 6]) and not np.isclose(got[0][0][0], 2),
    })  # fmt: skip
    case([[1, 2], [3, 4]], [[2, -1], [0.5, 1]], [[1, 3], [-2, 5]], gives=([[1, 6], [-6, 20]], [[2, -2], [1.5, 4]]))  # fmt: skip
    case([[[0.5]]], [[[2]]], [[[-7]]], gives=([[[-3.5]]], [[[1]]]))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        grad, a, b = rng.normal(size=(3, *rng.integers(1, 4, size=rng.integers(1, 4))))
        case(grad, a, b, gives=tuple(np.stack([b, a]) * grad))
    ### END HIDDEN TESTS


# %% [markdown] id="matmul_backward_task"
# ### Exercise: matrix product
#
# The forward operation was `A @ B`, so $C_{ij} = \sum_h A_{ih} B_{hj}$. `A` is (n, d), `B` is (d, q)
# and `grad` is (n, q). Return `(dA, dB)`. Which entries of $C$ does $A_{ih}$ touch, and which does
# $B_{hj}$? You met this in the dense layer of chapter 6.


# %% answer="matmul_backward"
def matmul_backward(grad: Array, A: Array, B: Array) -> tuple[Array, Array]:
    """The gradients of A (n, d) and B (d, q), from the gradient (n, q) of A @ B."""
    ### BEGIN SOLUTION
    return grad @ B.T, A.T @ grad
    ### END SOLUTION


# %% test="matmul_backward" points=2
@course_lib.check
def matmul_backward_test(case):
    case([[1, -2], [3, 0.5]], [[2, 1], [-1, 4]], [[1.5, 2], [-3, 1]], gives=([[-2.5, -5], [5.5, -8.5]], [[-1, -4.5], [13, 0]]))  # fmt: skip
    case([[1, 0], [-1, 2], [0.5, 1], [2, -3]], [[1, 2, 0], [0, -1, 3], [2, 2, 1], [-1, 0, 1]], [[1, -1], [2, 0.5], [0, 3]], gives=([[1, 2, 0], [-3, -1, 6], [-0.5, 1.5, 3], [5, 2.5, -9]], [[0, 5], [4, 0], [-0.5, 4]]))  # fmt: skip
    case([[2]], [[0.5, 3]], [[1], [-4]], gives=([[2, -8]], [[1], [6]]), hint="A row times a column is still a product of matrices.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, d, q = rng.integers(1, 6, size=3)
        G, A, B = rng.normal(size=(n, q)), rng.normal(size=(n, d)), rng.normal(size=(d, q))
        case(G, A, B, gives=(np.einsum("ij,hj->ih", G, B), np.einsum("ij,ih->hj", G, A)))
    ### END HIDDEN TESTS


# %% [markdown] id="sigmoid_backward_task"
# ### Exercise: an activation
#
# The forward operation was `sigmoid(z)`, and that function is given. `z` is its **input**, with
# entries up to 1000 in size, and `grad` has the same shape, with one or more axes. There is only one
# input, so return the array `dz` by itself.


# %% answer="sigmoid_backward"
def sigmoid_backward(grad: Array, z: Array) -> Array:
    """The gradient of z, from the gradient of sigmoid(z). Both have one shape."""
    ### BEGIN SOLUTION
    a = sigmoid(z)
    return grad * a * (1 - a)
    ### END SOLUTION


# %% test="sigmoid_backward" points=1
@course_lib.check
def sigmoid_backward_test(case):
    case([2, -3, 0.5], [0, 1.5, -2], gives=..., mistakes={
        "The result is wrapped in a tuple or list. Return the array by itself.": lambda got: isinstance(got, tuple | list) and np.shape(got) == (1, 3),
    })  # fmt: skip
    case([[1, 2, -1], [3, 1, 2]], [[0.5, 1, 2], [-1, 4, -3]], gives=...)
    case.settle()
    case([[[2], [3]]], [[[1000], [-1000]]], gives=[[[0], [0]]], hint="A saturated unit passes nothing back.", mistakes={
        "An exponential overflows when z is far from zero. The given sigmoid does not.": lambda got: np.isnan(got).any(),
        "A saturated unit still passes something back. Is z clipped, or a small number added?": lambda got: 0 < np.max(np.abs(got)) < 0.05,
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        grad, z = 2 * rng.normal(size=(2, *rng.integers(1, 4, size=rng.integers(1, 4))))
        case(grad, z, gives=grad / (2 * np.cosh(z / 2)) ** 2)
    ### END HIDDEN TESTS


# %% [markdown] id="broadcasting"
# ## Undoing broadcasting
#
# In `X @ W + b`, the product is a matrix and `b` is a single row. NumPy behaves as if `b` had been
# copied once for every sample. That silent copying is an operation too, and it needs a rule.


# %% id="show_broadcasting" tags=["demo"]
@course_lib.demo()
def show_broadcasting():
    figures.broadcasting()


# %% [markdown] id="copies"
# Follow one colour. A number that was copied has been used several times, so, as in the diamond, its
# gradient is the sum over its copies. **Copying forward is summing backward.**
#
# Recall from chapter 0 that broadcasting lines shapes up from the right, and copies in two ways. It
# adds missing axes on the left, and it stretches axes of length 1. Both can happen at once, as when
# (3, 1) becomes (2, 3, 4).

# %% [markdown] id="unbroadcast_task"
# ### Exercise: undo broadcasting
#
# An array of shape `shape`, a tuple, was broadcast to `grad.shape`. Return its gradient, which has
# exactly the shape `shape`: each entry is the sum of `grad` over all the copies of that entry.
#
# `grad` has one or more axes. The two shapes may be equal, and `shape` may be `()`, the shape of a
# single number.


# %% answer="unbroadcast"
def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """The gradient of an array of this shape, from the gradient of its broadcast copy."""
    ### BEGIN SOLUTION
    added = tuple(range(grad.ndim - len(shape)))
    stretched = tuple(axis for axis, length in enumerate(shape) if length == 1)
    return grad.sum(axis=added).sum(axis=stretched, keepdims=True)
    ### END SOLUTION


# %% test="unbroadcast" points=3
@course_lib.check
def unbroadcast_test(case):
    table, block = [[1, 2, 4], [3, -5, 7]], np.arange(12.0).reshape(2, 3, 2)
    case([[1, 2], [4, -7]], (2,), gives=[5, -5])
    case([[[[1, -1.6, -0.1], [0.6, -1.1, -1.7]], [[-1, 1.1, 1.4], [-3, 1.1, 0.4]], [[0.4, 0.2, 0.6], [0.1, 0.9, -1.6]]]], (3, 2, 3), gives=...)  # fmt: skip
    case([[[-0.4, -0.1, -0.4], [0.3, 0.2, 1.2], [-0.1, 0.9, -0.7]], [[-1.6, 0.3, 0.5], [0.5, 0.4, 0.4], [-1.6, 1.1, 0]]], (2, 3, 3), gives=...)  # fmt: skip
    case.settle()
    case(table, (3,), gives=[4, -3, 11])
    case(table, (2, 1), gives=[[7], [5]], mistakes={
        "Axes of length 1 that were stretched are not summed.": lambda got: np.shape(got) == (2, 3),
        "A stretched axis is dropped. It should remain, with length 1.": lambda got: np.shape(got) == (2,),
        "Once an axis is summed away, the later ones move up, and their old positions are wrong.": lambda got: np.shape(got) == (2, 1),
        "Only one stretched axis is summed. There may be several.": lambda got: np.shape(got) == (2, 1),
    })  # fmt: skip
    case(table, (1, 3), gives=[[4, -3, 11]])
    case(table, (2, 3), gives=table, hint="Nothing was copied here.")
    case(table, (1, 1), gives=[[12]], hint="Both axes were stretched.", mistakes={
        "Only one stretched axis is summed. There may be several.": lambda got: np.shape(got) in [(1, 3), (2, 1)],
        "Once an axis is summed away, the later ones move up, and their old positions are wrong.": IndexError,
    })  # fmt: skip
    case(table, (), gives=12, hint="A single number was copied to every entry.")
    case([[1, 2, 4]], (3,), gives=[1, 2, 4], hint="An added axis may have length 1.")
    case([[3], [4]], (2, 1), gives=[[3], [4]], hint="An axis of length 1 need not have been stretched.")  # fmt: skip
    case(block, (2,), gives=[30, 36], mistakes={
        "Only one added axis is summed away. There may be several.": lambda got: np.shape(got) == (3, 2),
    })  # fmt: skip
    case(block, (3, 1), gives=[[14], [22], [30]], hint="One axis was added and another was stretched.", mistakes={
        "A position in shape is used as an axis of grad, but the added axes have shifted it.": lambda got: np.shape(got) == (1, 2),
    })  # fmt: skip
    case(block, (1, 3, 1), gives=[[[14], [22], [30]]])
    case(block, (2, 1, 2), gives=[[[6, 9]], [[24, 27]]])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(12):
        grad = rng.normal(size=rng.integers(1, 4, size=rng.integers(1, 5)))
        shape = tuple(int(rng.choice([1, m])) for m in grad.shape[rng.integers(grad.ndim) :])
        source = np.broadcast_to(np.arange(np.prod(shape)).reshape(shape), grad.shape)
        case(grad, shape, gives=np.bincount(source.ravel(), grad.ravel()).reshape(shape))
    ### END HIDDEN TESTS


# %% [markdown] id="nodes"
# ## The right order
#
# Now for the graph itself. The class `Node`, imported above, is a record with four fields.
#
# | Field | Holds |
# |---|---|
# | `name` | a label for people to read; it need not be unique |
# | `value` | the array computed in the forward pass |
# | `inputs` | a tuple of the nodes that it was computed from, empty for a leaf |
# | `rule` | its backward rule, or `None` for a leaf |
#
# A node cannot be changed once it is made. It is equal only to itself, and can be put in a set or
# used as a dictionary key. It prints as its name followed by its inputs, like `p(s(u), u)`.
#
# In what order should the rules run? Look at the first figure again. If $u$ passes its gradient on as
# soon as it has heard from $p$, then what comes later by way of $s$ never reaches $w$. A node must
# wait for *all* its users.
#
# A **topological order** lists the nodes so that each comes after all its inputs. Read backward, it
# has each node after all its users, which is what we need. One way to find such an order is to list a
# node only when its inputs have been listed, and to remember which nodes have been seen.
#
# That is naturally recursive, but Python allows only a thousand or so nested calls, and a long
# loop makes a deeper graph than that. So keep your own list of unfinished nodes. You might meet each
# node twice: once to put its inputs on top of it, and again, when they are done, to list it. Or you
# might count each node's users, and work back from the output, releasing a node when its count
# falls to zero.

# %% [markdown] id="topological_order_task"
# ### Exercise: topological order
#
# Return a list of the node `output` and all the nodes that it depends on, each **exactly once** and
# each **after all its inputs**. So `output` comes last. Any such order passes.
#
# A node may feed many others, and may appear twice in one `inputs`, as in $x \cdot x$. The graph may
# be 10,000 nodes deep, so use no recursion, and do not search the whole graph afresh for each node.
# It may also be a long chain of diamonds, with far too many routes to follow one by one.


# %% answer="topological_order"
def topological_order(output: Node) -> list[Node]:
    """Every node that output depends on, and output itself, each after its inputs."""
    ### BEGIN SOLUTION
    order, seen, stack = [], set(), [(output, False)]
    while stack:
        node, inputs_are_listed = stack.pop()
        if inputs_are_listed:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend((source, False) for source in node.inputs)
    return order
    ### END SOLUTION


# %% test="topological_order" points=3
@course_lib.check
def topological_order_test(case):
    from traceback import walk_stack

    from course_lib.models.graph import Node

    depths = [0]

    class Bottom(Node):
        """A leaf that notes how many calls are in progress when it is looked at."""

        def __getattribute__(self, field):
            depths.append(len(list(walk_stack(None))))
            return super().__getattribute__(field)

    def sound(order):
        place = {node: i for i, node in enumerate(order)}
        return all(place[source] < place[node] for node in order for source in node.inputs)

    def try_graph(wiring, names="abcdefgh"):
        """wiring[i] holds the positions of node i's inputs."""
        nodes = [Bottom(names[0], np.ones(1))]
        for i, inputs in enumerate(wiring[1:], start=1):
            nodes.append(Node(names[i % len(names)], np.ones(1), tuple(nodes[j] for j in inputs)))
        try:
            order = case.run(nodes[-1])
        finally:
            case.expect(max(depths) < 5000 and not isinstance(case.last.error, RecursionError), "A graph 10,000 nodes deep must be ordered without recursion.")  # fmt: skip
        order = list(order)
        case.expect(all(isinstance(node, Node) for node in order), "The list must hold the nodes themselves.")  # fmt: skip
        case.expect(set(order) == set(nodes), "Every node of this graph must be listed, and no other.", mistakes={
            "The list holds nodes of another graph. Is something kept between calls?": not set(order) <= set(nodes),
            "Nodes are lost when one appears twice among the inputs of another. That is two arrows, to be counted alike everywhere.": [0, 0] in map(list, wiring),
            "Different nodes with the same name are treated as one.": names == "x" and len(order) == 1,
            "The output itself is missing from the list.": set(order) == set(nodes[:-1]),
            "The leaves are missing from the list.": set(order) == {node for node in nodes if node.inputs},
        })  # fmt: skip
        case.expect(len(order) == len(nodes), "A node is listed more than once. However often it is used, it must appear only once.")  # fmt: skip
        case.expect(sound(order), "Every node must come after all its inputs.", mistakes={
            "The order is reversed. Inputs come first, and the output last.": sound(order[::-1]),
            "A node is released too early when it appears twice among the inputs of another. That is two arrows, to be counted alike everywhere.": len(nodes) == 3 and len(wiring[-1]) == 3,
            "A node comes before one of its inputs. When two routes lead to one node, the moment at which it is first reached is too early to fix its place.": len(nodes) < sum(map(len, wiring)) + 1,
        })  # fmt: skip

    try_graph([[], [0], [1]])
    try_graph([[]])
    try_graph([[], [], [0, 1]])
    try_graph([[], [0], [0], [1, 2]])
    try_graph([[], [0, 0], [1, 1]])
    try_graph([[], [0], [0, 1]])
    try_graph([[], [0], [1, 0]])
    try_graph([[], [0], [1], [2], [0, 3, 1]])
    try_graph([[], [], [1, 0], [2], [3, 2, 1], [0, 4], [3, 5, 4], [2, 6, 0]])
    try_graph([[], [0], [0, 0, 1]])
    try_graph([[], [0], [1, 0, 0]])
    try_graph([[], [], [0, 1]], names="x")
    try_graph([[], *([i] for i in range(9_999))])
    looks_before = len(depths)
    try_graph([[], *(inputs for i in range(0, 42, 3) for inputs in ([i], [i], [i + 1, i + 2]))])
    case.expect(len(depths) - looks_before < 2**14, "A chain of 14 diamonds has 16,384 routes. Its leaf must not be visited once for each route.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        extra = [rng.integers(i + 1, size=rng.integers(3)) for i in range(rng.integers(2, 12))]
        try_graph([[], *(rng.permutation([i, *more]) for i, more in enumerate(extra))])
    ### END HIDDEN TESTS


# %% id="show_order" tags=["demo"]
@course_lib.demo("topological_order")
def show_order():
    nodes = {}
    for name, inputs in {"w": "", "x": "", "u": "wx", "s": "u", "p": "su", "L": "px"}.items():
        nodes[name] = Node(name, np.ones(1), tuple(nodes[source] for source in inputs))
    figures.in_order(list(topological_order(nodes["L"])))


# %% [markdown] id="sweep"
# This is the first figure, laid out in your order. Every arrow points to the right. So if we sweep
# from right to left, then by the time we reach a node, everything that it is owed has arrived.
#
# ## The backward pass
#
# The whole algorithm is now three sentences. Give the last node a gradient of 1. Visit the nodes from
# last to first. At each, run its rule, and add what comes out to the gradients of its inputs.

# %% [markdown] id="backpropagate_task"
# ### Exercise: the backward pass
#
# `order` is a topological order of a graph. Its last node is the loss, whose value has shape (1,),
# and which depends on all the others. Return a dictionary that maps **every** node in `order`, the
# loss and the leaves included, to its gradient, an array of the same shape as its `value`.
#
# For a node with inputs, `node.rule(grad, *values)` takes that node's gradient and the values of its
# inputs, in order. It returns a sequence with one gradient for each input, even if there is only
# one. A node may appear twice among the inputs. A rule may hand back the very array that it was
# given, so take care with `+=`. Change no node's value.


# %% answer="backpropagate"
def backpropagate(order: list[Node]) -> dict[Node, Array]:
    """The gradient of the last node's value with respect to every node's value."""
    ### BEGIN SOLUTION
    grads = {node: np.zeros(node.value.shape) for node in order}
    grads[order[-1]] = np.ones(1)
    for node in reversed(order):
        if node.inputs:
            values = [source.value for source in node.inputs]
            for source, share in zip(node.inputs, node.rule(grads[node], *values)):
                grads[source] += share
    return grads
    ### END SOLUTION


# %% test="backpropagate" points=4
@course_lib.check
def backpropagate_test(case):
    from course_lib.models.graph import Node

    def leaf(name, *values):
        return Node(name, np.array(values, dtype=float))

    def cube(a):
        return Node("cube", a.value**3, (a,), lambda grad, a: (3 * a**2 * grad,))

    def minus(a, b):
        return Node("minus", a.value - b.value, (a, b), lambda grad, a, b: (grad, -grad))

    def ratio(a, b):
        return Node("ratio", a.value / b.value, (a, b), lambda grad, a, b: (grad / b, -grad * a / b**2))  # fmt: skip

    def total(a):
        return Node("total", np.array([a.value.sum()]), (a,), lambda grad, a: (grad + 0 * a,))

    def gradients(*order):
        values = [node.value.copy() for node in order]
        try:
            grads = case.run(list(order))
        finally:
            error = str(case.last.error)
            misuses = ["'NoneType' object is not callable", "pow(): 'Node'", "pow(): 'list'"]
            case.expect(not any(text in error for text in misuses), "Every node must have a gradient, the loss and the leaves included.", mistakes={
                "A leaf has no rule, so there is nothing to run there.": misuses[0] in error,
                "A rule takes the values of the inputs, not the nodes.": misuses[1] in error,
                "A rule takes each value as an argument of its own, not all in one list.": misuses[2] in error,
            })  # fmt: skip
        case.expect(
            isinstance(grads, dict), "The result must be a dictionary from nodes to gradients."
        )
        case.expect(all(node in grads for node in order), "Every node must have a gradient, the loss and the leaves included.", mistakes={
            "The keys should be the nodes themselves, not their names or ids.": not any(isinstance(key, Node) for key in grads),
            "The sweep stops at the first leaf that it meets. Other nodes may come before that leaf.": [node in grads for node in order] == [False, True, True, True] and not order[2].inputs,
        })  # fmt: skip
        case.expect(all(np.array_equal(node.value, value) for node, value in zip(order, values)), "The nodes must keep their values.")  # fmt: skip
        return tuple(grads[node] for node in order)

    x = leaf("x=2", 2)
    chain = x, (u := cube(x)), cube(u)
    case.same(gradients(*chain), gives=([2304], [192], [1]), what="the gradients, in the order of the nodes")  # fmt: skip
    case.same(gradients(*chain), gives=([2304], [192], [1]), what="the gradients, in the order of the nodes", mistakes={
        "A second call adds to the gradients of the first. Is the dictionary kept between calls?": lambda got: got[1][0] == 2 * 192,
    })  # fmt: skip
    case.same(gradients(x), gives=([1],), what="the gradients, in the order of the nodes", hint="The loss may itself be a leaf.")  # fmt: skip
    y = leaf("y=4", 4)
    case.same(gradients(x, y, u := ratio(x, y), ratio(u, y)), gives=..., what="the gradients, in the order of the nodes")  # fmt: skip
    case.same(gradients(x, u := cube(x), y, ratio(u, y)), gives=([3], [0.25], [-0.5], [1]), what="the gradients, in the order of the nodes", hint="A leaf may stand anywhere before its users.")  # fmt: skip
    case.same(gradients(x, u := cube(x), ratio(u, u)), gives=([0], [0], [1]), what="the gradients, in the order of the nodes")  # fmt: skip
    z = leaf("z=3", 3)
    product = Node("product", np.array([24.0]), (x, y, z), lambda grad, a, b, c: (grad * b * c, grad * a * c, grad * a * b))  # fmt: skip
    case.same(gradients(x, y, z, product), gives=([12], [6], [8], [1]), what="the gradients, in the order of the nodes", hint="An operation may have any number of inputs.")  # fmt: skip
    x, y = leaf("x=[1, -2]", 1, -2), leaf("y=[3, 0.5]", 3, 0.5)
    case.same(gradients(x, y, u := cube(x), v := minus(u, y), w := minus(v, x), r := minus(w, u), total(r)), gives=([-1, -1], [-1, -1], [0, 0], [1, 1], [1, 1], [1, 1], [1]), what="the gradients, in the order of the nodes", hint="Here x and its cube are each used twice.")  # fmt: skip
    case.same(gradients(x, u := cube(x), v := minus(x, u), total(v)), gives=([-2, -11], [-1, -1], [1, 1], [1]), what="the gradients, in the order of the nodes")  # fmt: skip
    x = leaf("x=[[1, 2, 0], [-1, 3, 1]]", [1, 2, 0], [-1, 3, 1])
    case.same(gradients(x, u := cube(x), total(u)), gives=([[3, 12, 0], [3, 27, 3]], np.ones((2, 3)), [1]), what="the gradients, in the order of the nodes", hint="A value may have several axes.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        order = [leaf("x", *rng.uniform(0.5, 1.5, size=rng.integers(1, 4)))]
        slopes = [np.ones_like(order[0].value)]  # carried forward, entry by entry
        for _ in range(rng.integers(2, 7)):
            j = rng.integers(len(order))
            if rng.random() < 0.25:
                slopes.append(3 * order[-1].value ** 2 * slopes[-1])
                order.append(cube(order[-1]))
            else:
                slopes.append(slopes[j] - slopes[-1])
                order.append(minus(order[j], order[-1]))
        case.same(gradients(*order, total(order[-1]))[0], gives=slopes[-1], what="the gradients, in the order of the nodes")  # fmt: skip
    ### END HIDDEN TESTS


# %% [markdown] id="recording"
# ## Recording the graph
#
# Nobody wants to build nodes by hand. The last piece makes the forward pass build them as a side
# effect. `record` computes a value and notes where it came from. A `Tensor`, the usual name for an
# array that remembers its history, is a node whose operators call `record`: Python turns `a + b` into
# `a.__add__(b)`. Broadcasting gets a node of its own, which is why your other rules could ignore it.
# Both sides of an operator must be tensors, so wrap a constant in `leaf`.


# %% id="engine"
class Tensor(Node):
    """A node whose arithmetic makes new nodes."""

    def __add__(self, other):
        return record("+", np.add, add_backward, *same_shape(self, other))

    def __sub__(self, other):
        return record("−", np.subtract, subtract_backward, *same_shape(self, other))

    def __mul__(self, other):
        return record("×", np.multiply, multiply_backward, *same_shape(self, other))

    def __matmul__(self, other):
        return record("@", np.matmul, matmul_backward, self, other)

    def sigmoid(self):
        return record("σ", sigmoid, sigmoid_backward, self)

    def total(self):
        return record("Σ", lambda a: np.array([a.sum()]), total_backward, self)


def leaf(name: str, value: Array | float) -> Tensor:
    """A given value, as an array with at least one axis."""
    return Tensor(name, np.array(value, dtype=float, ndmin=1))


def record(name: str, forward: Callable, backward: Callable, *inputs: Tensor) -> Tensor:
    """Apply an operation, and keep its inputs and its backward rule with the result."""

    def rule(grad, *values):
        shares = backward(grad, *values)
        return [np.asarray(share) for share in (shares if len(values) > 1 else [shares])]

    return Tensor(name, forward(*(node.value for node in inputs)), inputs, rule)


def same_shape(*nodes: Tensor) -> list[Tensor]:
    """The nodes, each broadcast to their common shape if it does not have it already."""
    shape = np.broadcast_shapes(*(node.value.shape for node in nodes))
    copy = lambda a: np.broadcast_to(a, shape)
    undo = lambda grad, a: unbroadcast(grad, a.shape)
    return [n if n.value.shape == shape else record("copy", copy, undo, n) for n in nodes]


def gradients_of(loss: Tensor) -> dict[Node, Array]:
    """The gradient of every node that went into the loss."""
    grads = backpropagate(list(topological_order(loss)))
    return {node: np.asarray(grad) for node, grad in grads.items()}


# %% [markdown] id="explore"
# ### Explore: the backward pass, node by node
#
# This is the opening example, run by your engine. Values are blue. Each step runs one node's rule:
# gradients travel back along the red arrows, and are added to the gradients of its inputs.
#
# 1. Before each step, predict the numbers that will appear on the arrows.
# 2. Two nodes are used twice. At which step is the gradient of each complete?
# 3. Set $w$ to zero. Why is the gradient of $x$ then exactly 1, and why can $w$ still learn?


# %% id="explore_backward" tags=["demo"]
@course_lib.demo("add_backward", "multiply_backward", "sigmoid_backward", "topological_order", "backpropagate")  # fmt: skip
def explore_backward():
    def run(w, x):
        w, x = leaf("w", w), leaf("x", x)
        u = w * x
        s = u.sigmoid()
        p = s * u
        L = p + x
        return {"w": w, "x": x, "u": u, "s": s, "p": p, "L": L}, gradients_of(L)

    figures.stepper(run)
    return run


# %% [markdown] id="network"
# The gradient of $x$ gets its first part at the very first step, and its second only at the last.
# In between it is simply incomplete, and the order ensures that nothing reads it too soon.
#
# ## The network of chapter 6, without the calculus
#
# Here is the sigmoid network with one hidden layer, and its mean loss. There is only a forward pass.


# %% id="xor_network"
def xor_problem() -> tuple[Array, Array, dict[str, Array]]:
    """The inputs (4, 2) and targets (4, 1) of XOR, and starting parameters for a 2-3-1 network."""
    X, Y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]])
    rng = np.random.default_rng(0)
    shapes = {"V": (2, 3), "b": (3,), "W": (3, 1), "c": (1,)}
    return X, Y, {name: rng.normal(size=shape) for name, shape in shapes.items()}


def recorded_loss(X: Array, Y: Array, parameters: dict[str, Array]) -> tuple[Tensor, list[Tensor]]:
    """The network's loss, and the leaves that hold its parameters."""
    V, b, W, c = leaves = [leaf(name, value) for name, value in parameters.items()]
    hidden = (leaf("X", X) @ V + b).sigmoid()
    residual = (hidden @ W + c).sigmoid() - leaf("Y", Y)
    return (residual * residual).total() * leaf("1/2n", 0.5 / len(X)), leaves


# %% id="show_recorded_graph" tags=["demo"]
@course_lib.demo("add_backward", "multiply_backward", "matmul_backward", "sigmoid_backward")
def show_recorded_graph():
    loss, _ = recorded_loss(*xor_problem())
    figures.recorded(loss)


# %% [markdown] id="referees"
# This picture was drawn from the nodes that those lines left behind. Each bias is copied before it is
# added, which is where chapter 6's sum over the samples comes from. The residual enters its product
# twice, so its two contributions add up to the 2 in the derivative of a square.
#
# Are the gradients right? We have two referees. One is the backward pass derived by hand in
# chapter 6, which `training.train` carries out. The other is a central difference, taken along a random
# direction, which should match the gradient's dot product with that direction. Then we train twice
# from the same start, once each way.


# %% id="compare_with_chapter_6" tags=["demo"]
@course_lib.demo("add_backward", "multiply_backward", "matmul_backward", "sigmoid_backward", "unbroadcast", "topological_order", "backpropagate")  # fmt: skip
def compare_with_chapter_6():
    X, Y, start = xor_problem()
    slope = lambda z: 0.25 / np.cosh(z / 2) ** 2

    def by_hand(lr, steps):
        def objective(Z):
            return np.mean((sigmoid(Z) - Y) ** 2) / 2, (sigmoid(Z) - Y) * slope(Z) / len(Y)

        layers = [(start["V"], start["b"]), (start["W"], start["c"])]
        layers, losses = training.train(layers, X, sigmoid, slope, objective, lr, steps)
        return [*layers[0], *layers[1]], losses

    def loss_with(name, value):
        return recorded_loss(X, Y, start | {name: value})[0].value[0]

    loss, leaves = recorded_loss(X, Y, start)
    grads, rng, gaps = gradients_of(loss), np.random.default_rng(1), []
    # One step at a rate of 1 moves each parameter by exactly minus its gradient.
    for node, after in zip(leaves, by_hand(lr=1, steps=1)[0]):
        name, value, way = node.name, node.value, rng.normal(size=node.value.shape)
        rise = loss_with(name, value + 1e-5 * way) - loss_with(name, value - 1e-5 * way)
        hand = np.abs(value - after - grads[node]).max()
        numerical = abs(rise / 2e-5 - np.sum(way * grads[node]))
        print(f"d{name} is {hand:.0e} from chapter 6, and {numerical:.0e} from finite differences")
        gaps.append((hand, numerical))

    parameters, losses = start, []
    for _ in range(1000):
        loss, leaves = recorded_loss(X, Y, parameters)
        grads = gradients_of(loss)
        parameters = {node.name: node.value - 8 * grads[node] for node in leaves}
        losses.append(loss.value[0])
    hand_losses = by_hand(lr=8, steps=1000)[1]
    figures.training(losses, hand_losses)
    return np.array(gaps), np.array(losses), hand_losses


# %% [markdown] id="extending"
# The engine and the hand derivation differ only by rounding, and the two curves lie on top of each
# other as XOR is learned. They are the same algorithm: backpropagation is reverse mode, applied to a
# graph that happens to be a stack of layers.
#
# ## Teaching the engine a new operation
#
# To extend the engine, supply a forward function and a rule. Nothing else changes. For chapter 8's
# cross-entropy we need one new operation, the **log-sum-exp** of each row of logits:
#
# $$c_i = \log \sum_{j} e^{Z_{ij}} .$$
#
# A sample's loss is $c_i$ minus the logit of its true class. We could assemble $c_i$ from an
# exponential, a sum and a logarithm, but the exponential would overflow. Autograd differentiates the
# steps that you wrote, and does not make them any safer. So libraries treat such a group as one
# operation, with a rule worked out on paper.

# %% [markdown] id="logsumexp_backward_task"
# ### Exercise: log-sum-exp
#
# `Z` is (n, k), and `grad` (n,) is the gradient of the $c_i$ above. Work out
# $\partial c_i / \partial Z_{ij}$, and return the array `dZ` (n, k) by itself. Logits may be up to
# $10^4$ in size, and different rows may be of very different scale.


# %% answer="logsumexp_backward"
def logsumexp_backward(grad: Array, Z: Array) -> Array:
    """The gradient of Z (n, k), from the gradient (n,) of the log-sum-exp of each row."""
    ### BEGIN SOLUTION
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return grad[:, None] * powers / powers.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% test="logsumexp_backward" points=2
@course_lib.check
def logsumexp_backward_test(case):
    case([2, -3], [[0, 1], [2, -0.5]], gives=...)
    case([1, 0.5], [[1, 2, -1], [0, 3, 0.5]], gives=...)  # fmt: skip
    case([0.8, 1.2, -0.5, 0.2], [[1.2, 0, -0.1, 0.2], [2.6, -1, -1.1, 0.8], [-1.3, 0.2, 1.1, 1.1], [1, -0.2, -1.5, 2]], gives=...)  # fmt: skip
    case.settle()
    case([4, -1, 2], [[7], [0], [-2]], gives=[[4], [-1], [2]], hint="With one column, the operation changes nothing.")  # fmt: skip
    case([2], [[-1e4, 1e4, 1e4, -1e4]], gives=[[0, 1, 1, 0]], mistakes={
        "The exponential overflows. Adding one number to a whole row does not change the slopes.": lambda got: np.isnan(got).any(),
    })  # fmt: skip
    case([2, 6], [[1e4, 9999], [-1e4, -1e4]], gives=..., mistakes={
        "A row of small logits underflows. Each row needs its own shift.": lambda got: np.isclose(np.sum(got[0]), 2) and not np.sum(got[1]) > 1e-6,
        "Two large logits that differ are treated as equal. Clipping changes their difference, which is what matters.": lambda got: np.allclose(got[0], 1),
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, k = rng.integers(1, 6, size=2)
        grad, Z = rng.normal(size=n), rng.normal(size=(n, k)) + rng.uniform(-5e3, 5e3, size=(n, 1))
        case(grad, Z, gives=(grad * np.exp(Z.T - np.logaddexp.reduce(Z.T))).T)
    ### END HIDDEN TESTS


# %% id="differentiate_cross_entropy" tags=["demo"]
@course_lib.demo("multiply_backward", "logsumexp_backward", "topological_order", "backpropagate")
def differentiate_cross_entropy():
    Z, one_hot = leaf("Z", 1000 + np.log([[0.2, 0.5, 0.3]])), leaf("Y", [[0, 1, 0]])
    c = record("logsumexp", lambda Z: np.logaddexp.reduce(Z, axis=1), logsumexp_backward, Z)
    dZ = gradients_of(c.total() - (Z * one_hot).total())[Z]
    print("Probabilities 0.2, 0.5 and 0.3, and the second class is true. dZ =", dZ.round(6))
    return dZ


# %% [markdown] id="pytorch"
# The gradient is the probabilities minus the one-hot label, as you derived in chapter 8. Nobody told
# the engine that, and logits near 1000 gave it no trouble.
#
# ## The same thing in PyTorch
#
# Deep-learning libraries have many more operations, and run them on faster hardware, but you have
# now built what is at their centre.
#
# | Here | In PyTorch |
# |---|---|
# | `W = leaf("W", values)` | `W = torch.tensor(values, requires_grad=True)` |
# | `node.rule` and `node.inputs` | `node.grad_fn` |
# | `grads = gradients_of(loss)` | `loss.backward()` |
# | `grads[W]` | `W.grad` |
# | a new leaf made from `node.value` | `node.detach()` |
# | updating plain arrays | updating inside `with torch.no_grad():` |
#
# Two differences matter. PyTorch tracks only what depends on a tensor with `requires_grad=True`,
# whereas we also computed gradients for the data. And `backward` **adds** to each leaf's `grad`,
# where we return a fresh dictionary. A training loop there must clear the gradients at every step,
# or it will follow the sum of all the gradients so far. In chapter 14 you will write such a loop.
#
# We can now drive down the training loss of almost anything that we can write. But a low loss on
# data that we already have was never the goal. Will the network be right about data that it has not
# seen? That is chapter 10.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** The forward pass contains `if x.value[0] > 0:`, with a different formula in each branch. The
# engine has no rule for `if`. What happens?
#
# <details><summary>Answer</summary>
#
# Only the branch that ran is recorded, and we get the gradient of that branch. It is the true
# gradient wherever a small nudge would not change the decision. At the boundary there may be no
# derivative, and the engine will not warn you. ReLU at zero is an example.
#
# </details>
#
# **2.** Why does training need so much more memory than predicting?
#
# <details><summary>Answer</summary>
#
# The rules need the values of their inputs, and the first layer's rule runs last. So every value is
# kept until the backward pass, and memory grows with depth. Prediction can discard each layer once
# the next is computed. One can trade time for memory by keeping a few values and recomputing the rest.
#
# </details>
#
# **3.** A network uses the same weight matrix in ten places. What must be added to the engine?
#
# <details><summary>Answer</summary>
#
# Nothing. The matrix is one leaf with ten users, and its gradient is the sum of ten contributions.
# Two of the models in chapter 11 share their weights in just this way.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - A forward pass leaves behind a directed acyclic graph of values and operations.
# - Each operation has a backward rule, which turns the gradient of its result into gradients of its
#   inputs, in their shapes.
# - A value that is used several times, or copied by broadcasting, receives the sum of the gradients.
# - Running the rules in reverse topological order crosses each arrow once, and gives the same numbers
#   as backpropagation by hand.

# %% [markdown] id="reading"
# ## Further reading
#
# - Karpathy, [micrograd](https://github.com/karpathy/micrograd): an engine on single numbers, short
#   enough to read at one sitting. Compare its recursive ordering with yours.
# - Stanford's CS231n notes, [Backpropagation](https://cs231n.github.io/optimization-2/): small graphs
#   worked by hand, with advice on grouping operations.
