# %% [markdown] id="title" blurb="No line separates XOR. What does a hidden layer change?"
# # 5. XOR and the multilayer perceptron
#
# The perceptron learned to tell 274 penguins apart in a couple of updates, and then went round in
# circles on four points. Is XOR really beyond every single unit? If it is, what is the least that
# we must add, and how much does that addition buy?
#
# It buys far more than XOR. By the end you will be able to
#
# - prove that no unit computes XOR, and build a network of three units that does;
# - write a network as matrix products, and see its middle layer as a change of coordinates;
# - show that layers are useless without a non-linear function between them;
# - build a network that follows any continuous curve, and say what that does not promise.

# %% id="setup"
import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import approximation
from course_lib.figures import xor_mlp as figures
from course_lib.models import playground
from course_lib.models.nets import sigmoid

course_lib.use_language("en")

# %% [markdown] id="no_line"
# ## No line separates XOR
#
# We cannot try every line, so we need something that all lines have in common. Write $z_{01}$ for a
# unit's net input $w_1 x_1 + w_2 x_2 + b$ at the corner $(x_1, x_2) = (0, 1)$, and likewise for the
# other corners. These four numbers are made from only three parameters, so they cannot be chosen
# freely. Any three of them must fix the fourth.

# %% [markdown] id="fourth_corner_task"
# ### Derive: the fourth corner
#
# Write out the four net inputs, and eliminate $w_1$, $w_2$ and $b$. Return $z_{11}$ in the symbols
# `z00`, `z01` and `z10`.


# %% answer="fourth_corner"
def fourth_corner(z00: sp.Symbol, z01: sp.Symbol, z10: sp.Symbol) -> sp.Expr:
    """A unit's net input at (1, 1), from its net inputs at the other three corners."""
    ### BEGIN SOLUTION
    return z01 + z10 - z00
    ### END SOLUTION


# %% test="fourth_corner" points=1
@course_lib.check
def fourth_corner_test(case):
    case.formula(z00=-0.7319, z01=1.2847, z10=0.4583, gives=...)
    case.formula(z00=1.9162, z01=-0.3754, z10=2.6481, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        w1, w2, b = rng.normal(size=3)
        case.formula(z00=b, z01=w2 + b, z10=w1 + b, gives=w1 + w2 + b)
    ### END HIDDEN TESTS


# %% [markdown] id="contradiction"
# Now suppose that a unit did compute XOR. The first three rows of the truth table would need
#
# $$z_{00} < 0, \qquad z_{01} \ge 0, \qquad z_{10} \ge 0 .$$
#
# Put these signs into your formula. No term is negative and one is positive, so $z_{11} > 0$ and the
# unit fires on $(1, 1)$. But XOR must be silent there. We assumed nothing about the weights, so **no
# single unit computes XOR**. The same argument can be drawn.


# %% id="show_diagonals" tags=["demo"]
@course_lib.demo()
def show_diagonals():
    figures.diagonals()


# %% [markdown] id="hidden_layer"
# Each diagonal joins the two points of one class. If two points lie on one side of a line, so does
# the whole segment between them. The centre of the square belongs to both diagonals, so it would
# have to lie on both sides at once.
#
# ## A layer in between
#
# The half adder of chapter 3 computed XOR by feeding gates into other gates. Let us arrange that
# idea in layers. Two units each look at the inputs, and a third looks only at those two. With the
# step applied to each entry, and one sample in each row of $X$,
#
# $$H = \operatorname{step}(X W^{(1)} + \mathbf{b}^{(1)}), \qquad \hat Y = \operatorname{step}(H W^{(2)} + \mathbf{b}^{(2)}) .$$
#
# The superscript numbers the layer. A layer is several units side by side: **each column of a weight
# matrix holds the weights of one unit**, and the matching entry of $\mathbf{b}$, added to every row,
# is its bias. The middle units are called **hidden**, because the data say what goes into the
# network and what should come out, but never what these units should do.

# %% [markdown] id="xor_weights_task"
# ### Exercise: XOR by hand
#
# Return `(W1, b1, W2, b2)`, of shapes (2, 2), (2,), (2, 1) and (1,), for which the network above
# gives 1 on the inputs (0, 1) and (1, 0), and 0 on (0, 0) and (1, 1). All three units use chapter
# 3's step, which gives 1 for a net input of zero or above, and 0 otherwise. `W1[i, j]` joins input
# `i` to hidden unit `j`. Any weights that work pass.
#
# Try saying XOR in words, as two conditions that single units can test.


# %% answer="xor_weights"
def xor_weights() -> tuple[Array, Array, Array, Array]:
    """W1 (2, 2), b1 (2,), W2 (2, 1) and b2 (1,) of a network of step units for XOR."""
    ### BEGIN SOLUTION
    W1, b1 = np.array([[1.0, -1.0], [1.0, -1.0]]), np.array([-0.5, 1.5])  # OR and NAND
    return W1, b1, np.ones((2, 1)), np.array([-1.5])
    ### END SOLUTION


# %% test="xor_weights" points=2
@course_lib.check
def xor_weights_test(case):
    W1, b1, W2, b2 = case.run(shape=[(2, 2), (2,), (2, 1), (1,)])

    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])

    def table(W1=W1, b1=b1, b2=b2, fires=np.greater_equal):
        H = fires(X @ W1 + b1, 0)
        return fires(H @ W2 + b2, 0)[:, 0].astype(int).tolist()

    xor, h = [0, 1, 1, 0], [tuple(z >= 0) for z in X @ W1 + b1]
    separable = len(set(h)) == 3 and (h[0] == h[3] or h[1] == h[2])
    case.same(table(), gives=xor, what="the outputs on (0, 0), (0, 1), (1, 0) and (1, 1)", mistakes={
        "W1 would work if it were transposed. A hidden unit's weights are a column.": lambda got: table(W1=W1.T) == xor,
        "Your biases would work as thresholds, which have the opposite sign.": lambda got: table(b1=-b1, b2=-b2) == xor,
        "A net input of exactly 0 fires, and your weights rely on its staying silent.": lambda got: table(fires=np.greater) == xor,
        "Every row is reversed: this network computes XNOR.": lambda got: not np.equal(got, xor).any(),
        "Your hidden units would do. The fault is in the output unit: write down the four rows that it receives.": lambda got: separable,
        "No output unit could get XOR from these hidden units. Write down what each gives on the four rows.": lambda got: not separable,
    })  # fmt: skip


# %% id="show_hand_made" tags=["demo"]
@course_lib.demo("xor_weights")
def show_hand_made():
    W1, b1, W2, b2 = (np.array(part, dtype=float) for part in xor_weights())
    X, _ = playground.problem("Corners")
    H = np.heaviside(X @ W1 + b1, 1)
    figures.hand_made(W1, b1, W2, b2, H)
    return H


# %% [markdown] id="representation"
# On the left, each hidden unit draws a line, and the lines sort the corners into three groups. On
# the right, each input is plotted again, at the coordinates $(h_1, h_2)$ that the hidden units give
# it. This is **hidden space**. Two inputs of the same class have landed on one point, and the three
# points that remain are easy to separate.
#
# The output unit is as simple as it ever was. What changed is the description of the data that it
# receives, their **representation**. This is the first theme of chapter 0: a hidden layer makes the
# features for a linear model.
#
# ## The multilayer perceptron
#
# The same plan works at any size. An **input layer** holds the $d$ features, a **hidden layer** has
# $q$ units, and an **output layer** has $l$. The number $q$ is the network's **width**.


# %% id="show_layers" tags=["demo"]
@course_lib.demo()
def show_layers():
    figures.layers()


# %% [markdown] id="feed_forward"
# No path along the arrows returns to where it began, which makes the network **feed-forward**. A
# **multilayer perceptron** (MLP) is stricter still. Each layer is fully connected to the next, and
# there are no connections within a layer, or past one. So a whole layer can be computed at once, from
# the layer before it. The **depth** counts the layers that compute, which here is two.
#
# To train such a network, we must change its activation function. The step is flat on both sides of
# its jump, and gives gradient descent nothing to follow. Two common replacements are the
# **sigmoid** and the **rectified linear unit**, or **ReLU**:
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}}, \qquad \operatorname{relu}(z) = \max(0, z) .$$
#
# From now on $\sigma$ is this function, and not the standard deviation of chapter 1.


# %% id="show_activations" tags=["demo"]
@course_lib.demo()
def show_activations():
    figures.activations()


# %% [markdown] id="forward"
# The sigmoid is a step with its corners rounded off, and large weights make its rise as steep as we
# please. The ReLU is a hinge. Chapter 7 compares them. With sigmoid hidden units, the network is
#
# $$H = \sigma(X W^{(1)} + \mathbf{b}^{(1)}), \qquad O = H W^{(2)} + \mathbf{b}^{(2)} .$$
#
# We leave the output layer linear, so that it can produce any real number. To classify, we look at
# its sign. Computing the outputs from the inputs is the **forward pass**.

# %% [markdown] id="mlp_forward_task"
# ### Exercise: the forward pass
#
# Return $O$, with a sigmoid hidden layer and a linear output. `X` has shape (n, d), `W1` (d, q), `b1`
# (q,), `W2` (q, l) and `b2` (l,). The result has shape (n, l), even when n or l is 1. The function
# `sigmoid` is already imported, and works on each entry of an array. Use it: net inputs may be
# large, and it does not overflow.


# %% answer="mlp_forward"
def mlp_forward(X: Array, W1: Array, b1: Array, W2: Array, b2: Array) -> Array:
    """Map samples (n, d) through q sigmoid units to linear outputs (n, l)."""
    ### BEGIN SOLUTION
    H = sigmoid(X @ W1 + b1)
    return H @ W2 + b2
    ### END SOLUTION


# %% test="mlp_forward" points=2
@course_lib.check
def mlp_forward_test(case):
    case([[1, -2], [0.5, 3]], [[0.5, -1], [2, 0.25]], [0.5, -1], [[1, -2], [3, 0.5]], [0.25, -1], gives=..., mistakes={
        "The output is turned into classes. Return the real numbers themselves.": lambda got: np.isin(got, [-1, 0, 1]).all(),
    })  # fmt: skip
    case([[1, 0, -1], [2, 1, 0.5]], [[1, 0, -1, 2], [0.5, 1, 0, -1], [2, -1, 1, 0]], [0, 1, -1, 0.5], [[1], [-2], [0.5], [3]], [-0.5], gives=...)  # fmt: skip
    case([[2]], [[-0.5]], [0.25], [[3, -1, 2]], [1, 0, -1], gives=...)
    case([[1000], [-500]], [[1]], [0.5], [[2]], [1], gives=[[3], [1]], hint="Far from zero the sigmoid is 0 or 1.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, d, q, l = rng.integers(1, 6, size=4)
        X, W1, b1, W2, b2 = (rng.normal(size=shape) for shape in [(n, d), (d, q), q, (q, l), l])
        H = (1 + np.tanh((np.einsum("nd,dq->nq", X, W1) + b1) / 2)) / 2
        case(X, W1, b1, W2, b2, gives=np.einsum("nq,ql->nl", H, W2) + b2)
    ### END HIDDEN TESTS


# %% [markdown] id="count_parameters_task"
# ### Exercise: count the parameters
#
# Return the total number of weights and biases in an MLP with `d` inputs, one hidden layer of `q`
# units and `l` outputs, as an integer. All three are integers of at least 1. Every hidden unit and
# every output unit has a bias.


# %% answer="count_parameters"
def count_parameters(d: int, q: int, l: int) -> int:
    """The number of weights and biases of a d-q-l network."""
    ### BEGIN SOLUTION
    hidden = d * q + q
    output = q * l + l
    return hidden + output
    ### END SOLUTION


# %% test="count_parameters" points=1
@course_lib.check
def count_parameters_test(case):
    case(13, 7, 4, gives=130)
    case(2, 2, 1, gives=9)
    case(1, 1, 1, gives=4)
    case(784, 64, 10, gives=50890)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        d, q, l = rng.integers(1, 40, size=3).tolist()
        case(d, q, l, gives=sum(np.ones(shape).size for shape in [(d, q), q, (q, l), l]))
    ### END HIDDEN TESTS


# %% [markdown] id="explore_hidden_text"
# At any depth, a unit has one weight for each unit of the layer before it, and one bias. Your XOR
# network had 9 parameters. The one that reads digits in chapter 10 has 50,890, and nobody will set
# those by hand.
#
# ### Explore: a representation being learned
#
# You cannot train a hidden layer yet, so we borrow a trainer from `course_lib.models`. It runs a
# form of gradient descent on the squared loss, with labels of ±1, and `mlp_forward` draws the
# left panel. Orange is a positive output, blue a negative one, and the black boundary is zero. The
# grey grid on the right is the same grid as on the left, seen in hidden space.
#
# 1. Go from 0 steps to 1,000, and watch the square being squeezed thin and bent.
# 2. The boundary is always straight on the right. Why is it not on the left?
# 3. Try each random start. Do they find the same solution? Does each find one at all?


# %% id="explore_hidden_space" tags=["demo"]
@course_lib.demo("mlp_forward")
def explore_hidden_space():
    figures.hidden_space_explorer(mlp_forward)


# %% [markdown] id="collapse"
# Starts 1 to 3 bend the square until one straight line divides the classes. Start 4 squeezes two
# corners of different classes onto one point, where no output unit can tell them apart.
#
# ## Why the activation matters
#
# It was the bending of the grid that made the classes separable, and the sigmoid did the bending.
# Could a second layer have helped without it? Take it out:
#
# $$H = X W^{(1)} + \mathbf{b}^{(1)}, \qquad O = H W^{(2)} + \mathbf{b}^{(2)} .$$
#
# Substitute the first equation into the second, and multiply out. Matrix products may be regrouped,
# but not reordered. You will find one term that holds $X$, and others that do not, so the result has
# the form of a single layer, $O = X W + \mathbf{b}$.

# %% [markdown] id="collapsed_weight_task"
# ### Derive: the collapsed weight
#
# Return $W$, of shape (d, l). The arguments are SymPy matrices: `W1` is (d, q) and `W2` is (q, l),
# and the biases are **rows**, `b1` (1, q) and `b2` (1, l). Write a matrix product with `@`. You may
# not need all four.


# %% answer="collapsed_weight"
def collapsed_weight(W1: sp.Matrix, b1: sp.Matrix, W2: sp.Matrix, b2: sp.Matrix) -> sp.Matrix:
    """The weight matrix of the one layer that equals two layers with no activation."""
    ### BEGIN SOLUTION
    return W1 @ W2
    ### END SOLUTION


# %% test="collapsed_weight" points=1
@course_lib.check
def collapsed_weight_test(case):
    case.formula(W1=[[0.7, -1.3], [0.4, 1.9]], b1=[[0.6, -0.8]], W2=[[1.1, 0.3], [-0.9, 1.7]], b2=[[0.2, 1.4]], gives=[[1.94, -2], [-1.27, 3.35]])  # fmt: skip
    case.formula(W1=[[0.3, -1.2, 0.8]], b1=[[0.5, 0.1, -0.7]], W2=[[1.3, 0.2], [-0.6, 0.9], [0.4, -1.1]], b2=[[-0.3, 0.8]], gives=[[1.43, -1.9]])  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(2):
        W1, b1, W2, b2 = (rng.normal(size=shape) for shape in [(3, 2), (1, 2), (2, 2), (1, 2)])
        at_zero, *at_unit_vectors = (np.eye(4, 3, k=-1) @ W1 + b1) @ W2 + b2
        case.formula(W1=W1, b1=b1, W2=W2, b2=b2, gives=at_unit_vectors - at_zero)
    ### END HIDDEN TESTS


# %% [markdown] id="collapsed_bias_task"
# ### Derive: the collapsed bias
#
# Return $\mathbf{b}$ as a row, of shape (1, l). The arguments are the same SymPy matrices: `W1`
# (d, q), `b1` (1, q), `W2` (q, l) and `b2` (1, l). You may not need all four.


# %% answer="collapsed_bias"
def collapsed_bias(W1: sp.Matrix, b1: sp.Matrix, W2: sp.Matrix, b2: sp.Matrix) -> sp.Matrix:
    """The bias of the one layer that equals two layers with no activation."""
    ### BEGIN SOLUTION
    return b1 @ W2 + b2
    ### END SOLUTION


# %% test="collapsed_bias" points=1
@course_lib.check
def collapsed_bias_test(case):
    case.formula(W1=[[0.7, -1.3], [0.4, 1.9]], b1=[[0.6, -0.8]], W2=[[1.1, 0.3], [-0.9, 1.7]], b2=[[0.2, 1.4]], gives=[[1.58, 0.22]], hint="A bias is a row, as a sample is.")  # fmt: skip
    case.formula(W1=[[0.3, -1.2, 0.8]], b1=[[0.5, 0.1, -0.7]], W2=[[1.3, 0.2], [-0.6, 0.9], [0.4, -1.1]], b2=[[-0.3, 0.8]], gives=[[0.01, 1.76]])  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(2):
        W1, b1, W2, b2 = (rng.normal(size=shape) for shape in [(3, 2), (1, 2), (2, 2), (1, 2)])
        case.formula(W1=W1, b1=b1, W2=W2, b2=b2, gives=(np.zeros(3) @ W1 + b1) @ W2 + b2)
    ### END HIDDEN TESTS


# %% [markdown] id="collapse_layers_task"
# ### Exercise: collapse any stack
#
# If two layers make one, so do any number. `layers` is a list of one or more pairs `(W, b)`, first
# layer first. Each `W` has shape (inputs, outputs) and each `b` has shape (outputs,), and a layer
# turns `A` into `A @ W + b`, with no activation. Return the one pair `(W, b)`, of shapes (d, l) and
# (l,), that gives the same outputs as the whole stack. Leave the list and its arrays as they were.


# %% answer="collapse_layers"
def collapse_layers(layers: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The weights (d, l) and bias (l,) of one layer that equals a stack of affine layers."""
    ### BEGIN SOLUTION
    W, b = layers[0]
    for W_next, b_next in layers[1:]:
        W, b = W @ W_next, b @ W_next + b_next
    return W, b
    ### END SOLUTION


# %% test="collapse_layers" points=2
@course_lib.check
def collapse_layers_test(case):
    first, second = ([[1, 2], [0, -1]], [1, -2]), ([[2, 1], [3, -1]], [0.5, 4])
    third, fourth = ([[0, 2], [1, 1]], [-3, 1]), ([[1, -1], [2, 3]], [2, 5])
    W = [[29, 46], [-9, -16]]
    case([first, second, third, fourth], gives=(W, [8, 4]))
    case([([[1, -1, 2], [0.5, 0, 1]], [1, 2, -1]), ([[1], [2], [-3]], [0.5])], gives=([[-7], [-2.5]], [8.5]))  # fmt: skip
    case([([[2]], [1]), ([[-1, 3]], [0, 2]), first, second, ([[1], [0.5]], [-2])], gives=([[-30]], [-22]))  # fmt: skip
    case.settle()
    case([([[2, -1, 3]], [1, 0, 4])], gives=([[2, -1, 3]], [1, 0, 4]), hint="A stack may have one layer.", mistakes={
        "Longer stacks work, but your code fails on a stack of one layer.": Exception,
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        sizes = rng.integers(1, 5, size=rng.integers(2, 7))
        layers = [(rng.normal(size=(m, n)), rng.normal(size=n)) for m, n in zip(sizes, sizes[1:])]
        A = np.eye(sizes[0] + 1, sizes[0], k=-1)
        for W, b in layers:
            A = A @ W + b
        case(layers, gives=(A[1:] - A[0], A[0]))
    ### END HIDDEN TESTS


# %% id="collapse_ten_layers" tags=["demo"]
@course_lib.demo("collapse_layers")
def collapse_ten_layers():
    rng = np.random.default_rng(0)
    sizes = [2, *[50] * 9, 1]
    layers = [(rng.normal(size=(m, n)) / 7, rng.normal(size=n)) for m, n in zip(sizes, sizes[1:])]
    X = A = rng.normal(size=(1000, 2))
    for W, b in layers:
        A = A @ W + b
    W, b = map(np.array, collapse_layers(layers))
    count, gap = sum(W.size + b.size for W, b in layers), np.abs(X @ W + b - A).max()
    print(f"Ten layers with {count:,} parameters, against one layer with {W.size + b.size}:")
    print(f"on 1,000 inputs, the outputs differ by at most {gap:.0e}.")
    return count, gap


# %% [markdown] id="universal"
# The difference is rounding error. Over twenty thousand parameters do what three can do, and are
# just as helpless on XOR. **Without a non-linear activation, depth adds nothing.**
#
# ## How much can one hidden layer do?
#
# Put the activation back, and take the simplest case: one input, one output, and ReLU hidden units.
# The unit $\operatorname{relu}(x - t)$ is zero up to the point $t$, called its **knot**, and has
# slope 1 after it. The output layer multiplies each such hinge by a weight, and adds them up.


# %% id="show_hinges" tags=["demo"]
@course_lib.demo()
def show_hinges():
    approximation.hinges()


# %% [markdown] id="join_the_dots"
# Follow the sum from left to right. At each knot one more unit wakes up and bends the line, and it
# has no effect on anything to its left. But it never goes back to sleep: the slope of each piece
# comes from all the units that are awake so far.
#
# So we can play join the dots. Mark some points on a curve $g$. Start at the height of the first,
# and at each point add a hinge that aims the line at the next. Passing exactly through given points
# is called **interpolating** them.

# %% [markdown] id="relu_interpolant_task"
# ### Exercise: a network that joins the dots
#
# `knots` has shape (m,) with $m \ge 2$. It is strictly increasing, and need not be evenly spaced.
# `g` is a function that takes a number or an array, and works on each entry. Return
# `(W1, b1, W2, b2)` for a network with $q = m - 1$ hidden ReLU units and a linear output, so the
# shapes are (1, q), (q,), (q, 1) and (1,).
#
# The output $\operatorname{relu}(x W^{(1)} + \mathbf{b}^{(1)}) W^{(2)} + \mathbf{b}^{(2)}$ must equal
# $g(x)$ at every knot, and be a straight line between neighbouring knots. Outside the knots it may
# do anything. Any weights that work pass.


# %% answer="relu_interpolant"
def relu_interpolant(g, knots: Array) -> tuple[Array, Array, Array, Array]:
    """W1 (1, q), b1 (q,), W2 (q, 1) and b2 (1,) of a ReLU network through g at q + 1 knots."""
    ### BEGIN SOLUTION
    heights = g(knots)
    slopes = np.diff(heights) / np.diff(knots)
    bends = np.diff(slopes, prepend=0)
    return np.ones((1, len(bends))), -knots[:-1], bends[:, None], heights[:1]
    ### END SOLUTION


# %% test="relu_interpolant" points=4
@course_lib.check
def relu_interpolant_test(case):
    def cubic(x):
        """The function x³ - 4x + 2."""
        return x**3 - 4 * x + 2

    def wave(x):
        """The function cos(3x)."""
        return np.cos(3 * x)

    def network(g, knots):
        q = len(knots) - 1
        W1, b1, W2, b2 = case.run(g, knots, shape=[(1, q), (q,), (q, 1), (1,)])
        return lambda x: (np.outer(x, W1) + b1).clip(min=0) @ W2[:, 0] + b2

    def joins_the_dots(g, knots):
        output = network(g, knots)
        case.same(
            output(knots), gives=g(knots), what="the network's outputs at the knots", atol=1e-7
        )
        x = np.linspace(knots[:-1], knots[1:], 8).ravel()
        straight = np.allclose(output(x), np.interp(x, knots, g(knots)), atol=1e-6)
        case.expect(straight, "The output must be a straight line between neighbouring knots.")

    knots = np.array([-2.5, -1, 0.5, 1, 3])
    case.same(network(cubic, knots)(knots), gives=[-3.625, 5, 0.125, -1, 17], what="the network's outputs at the knots", atol=1e-7, hint="Find the first knot that is missed, and ask which units are awake just before it.")  # fmt: skip
    joins_the_dots(cubic, knots)
    joins_the_dots(cubic, np.array([1.0, 3.0]))
    joins_the_dots(wave, np.array([-2, -1.5, -0.25, 0, 0.5, 2, 2.25]))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        knots = np.cumsum(rng.uniform(0.1, 1, size=rng.integers(2, 12))) - rng.uniform(0, 4)
        joins_the_dots(np.polynomial.Polynomial(rng.normal(size=4)).__call__, knots)
    ### END HIDDEN TESTS


# %% [markdown] id="explore_width_text"
# ### Explore: width against error
#
# The network joins evenly spaced dots on the interval from 0 to 1. On the right is its largest
# error anywhere in that interval.
#
# 1. On the wave, double the width from 16 to 32, and again to 64. By what factor does the error fall?
# 2. Where on the square root is the error largest? Where would you rather put the knots?
# 3. Can any width bring the error down for the jump?


# %% id="explore_width" tags=["demo"]
@course_lib.demo("relu_interpolant")
def explore_width():
    def approximate(g, q):
        parts = map(np.array, relu_interpolant(g, np.linspace(0, 1, q + 1)))
        net = playground.Network("ReLU", *parts)
        return lambda x: net.output(net.hidden(x[:, None]))

    approximation.width_explorer(approximate)
    return approximate


# %% [markdown] id="theorem"
# On the smooth wave, twice the width gives about a quarter of the error. The square root improves
# more slowly, but it does improve. So must any continuous function on a closed and bounded interval.
# Put the knots close enough, and $g$ changes as little as we like from each to the next. The network
# agrees with $g$ at both and runs straight between them, so it cannot stray far either. Only the
# jump resists, since the network is continuous and must cross the gap somewhere.
#
# That is the one-dimensional case of the **universal approximation theorem**. Let $g$ be a continuous
# function on a closed and bounded set of inputs, with any number of features, and let
# $\varepsilon > 0$. Then some network with one hidden layer and a linear output is within
# $\varepsilon$ of $g$ on the whole set.
#
# Hornik, Stinchcombe and White proved this in 1989 for **squashing** activations, which rise from 0
# to 1 as the sigmoid does. Leshno and colleagues showed in 1993 that a continuous activation will do
# exactly when it is not a polynomial, which takes in the ReLU.
#
# ### Trap: "a network can learn any function"
#
# The theorem is often quoted in those words. They drop two of its conditions, and add a promise that
# it never made. Here is one experiment for each.


# %% id="show_limits" tags=["demo"]
@course_lib.demo("relu_interpolant")
def show_limits():
    x = np.linspace(-0.6, 1.6, 221)
    wave, inside = approximation.CURVES["Wave"], (x >= 0) & (x <= 1)
    net = playground.Network("ReLU", *map(np.array, relu_interpolant(wave, np.linspace(0, 1, 65))))
    with_relu = net.output(net.hidden(x[:, None]))

    rng = np.random.default_rng(0)
    H = (np.outer(x, rng.normal(size=200)) + rng.normal(size=200)) ** 2
    with_squares = H @ np.linalg.lstsq(H[inside], wave(x[inside]), rcond=1e-10)[0]

    losses = np.array(
        [playground.train("Corners", 2, "Sigmoid", 1000, seed)[1] for seed in range(20)]
    )
    stuck = np.sum(losses[:, -1] > 0.01)
    print(f"{stuck} of the 20 training runs on XOR end with a loss above 0.01.")
    approximation.limits(x, wave(x), with_relu, with_squares, losses)
    return x, with_relu - wave(x), with_squares, stuck


# %% [markdown] id="playground_text"
# **The set must be closed and bounded.** On the left, 64 units follow the wave closely between 0
# and 1. Past its last knot the network can only go straight on, and no finite number of hinges follows a
# wave for ever. Leaving out an end of the interval is as bad: $1/x$ is continuous for $0 < x \le 1$,
# but grows without limit near 0, which no such network does.
#
# **The activation must not be a polynomial.** Being non-linear is not enough. In the middle, 200
# hidden units square their net input, and the output weights are the best possible. A sum of
# parabolas is still a parabola.
#
# **That weights exist does not mean that training finds them.** Two hidden units are enough for XOR,
# yet on the right several runs are still stuck when time is up, as start 4 was in the explorer. The
# loss of an MLP is not convex. Nor does the theorem say how wide the layer must be, or how many
# samples we need.
#
# ### Explore: the playground
#
# Here is a real network, about to be trained on orange and blue points. Each small square shows one
# unit's output over the whole plane, and each line is a weight. The large square is the network's
# output, with its boundary drawn in. Once your `mlp_forward` passes, it computes that output for
# sigmoid units. The trainer is ours, until the next chapter. Press *Play*, and try five things.
#
# 1. One hidden unit cannot enclose the inner ring. Guess how many can, and then add them one at a
#    time. Watch what each unit settles on.
# 2. Switch to ReLU. How does the shape of the boundary change?
# 3. Set the activation to None. Does any width, depth or training time help?
# 4. Go back to the sigmoid, and solve the spiral. If a run stalls, try *New start*.
# 5. Draw points of your own, and find a pattern that defeats your best network. When you have a
#    network that you like, *Copy as NumPy* gives it to you as a few lines of code.


# %% id="explore_playground" tags=["demo"]
@course_lib.demo()
def explore_playground():
    course_lib.lab(
        "playground", yours=["mlp_forward"], width=1, fixed=["optimiser", "weights", "backward"]
    )


# %% [markdown] id="answer"
# <details><summary>What you should have found</summary>
#
# Three sigmoid units fence in the ring, as three lines make a triangle, and sixteen wind round the
# spiral. ReLU units give a boundary of straight pieces. With no activation it stays one straight
# line, at any width or depth.
#
# </details>
#
# Every unit of the first hidden layer is still just a soft version of chapter 3's line. Nobody chose
# those features: training found them.
#
# ## Deep learning
#
# Nothing stops us at one hidden layer. A second can make features out of the first one's features,
# and a third out of those. **Deep learning** is learning with networks of many such layers, in
# which each representation is learned from the one before. No particular number of layers makes a
# network deep.
#
# The older way to read a digit or recognise a word was a chain of separate stages. People designed
# the features, as we chose and rescaled the penguins' in chapter 0, and only the last stage
# learned. In **end-to-end learning**, one model goes from the raw input to the final answer, and
# all its stages are trained together, on one loss. The playground did that in miniature: it was
# given only points and labels, and shaped its hidden units to suit its output unit. This asks for
# less knowledge of the problem, and usually for more data.
#
# But our trainer was borrowed. The perceptron rule needs a label for the unit that it corrects, and
# a hidden unit has none. When the output is wrong, which hidden weights are to blame, and by how
# much? The next chapter answers with the chain rule.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** Give a single unit a third input, the product $x_1 x_2$. Can it compute XOR now?
#
# <details><summary>Answer</summary>
#
# Yes. The new input is 1 only at the corner $(1, 1)$, so its weight moves that net input freely and
# leaves the other three alone. This is a hand-made feature, and it works because we understood the
# problem. A hidden layer can find such features when we do not.
#
# </details>
#
# **2.** Swap two hidden units of a trained network, with all their weights. What does that tell you
# about the loss?
#
# <details><summary>Answer</summary>
#
# The outputs do not change, so we have a second minimum as good as the first. Halfway between the
# two, both units have the same weights and act as one, which on XOR is worse. A convex function
# cannot be higher between two points than at both, so this loss is not convex.
#
# </details>
#
# **3.** Our construction spent 64 units on one input. Why does the same idea not settle how to read
# an image of 784 pixels?
#
# <details><summary>Answer</summary>
#
# A grid of just two values for each pixel has $2^{784}$ points, and we would need the right answer at
# each. Joining the dots only stores a table. A useful network must exploit the structure of its
# problem, which is a reason for more layers, and for the designs of chapter 11.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - No line separates XOR. A hidden layer gives the inputs new coordinates in which one does.
# - An MLP is a chain of fully connected layers: a matrix product, a bias and an activation.
# - Without the activation, any number of layers collapses into one.
# - With a continuous activation that is not a polynomial, one hidden layer can approximate any
#   continuous function on a closed and bounded set. Finding the weights is another matter.
# - Deep learning stacks learned representations, and trains them end to end, on one loss.

# %% [markdown] id="reading"
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, [*Dive into Deep Learning*](https://d2l.ai/chapter_multilayer-perceptrons/mlp.html),
#   the section "Multilayer Perceptrons", with everyday examples of where a linear model falls short.
# - Michael Nielsen, [*Neural Networks and Deep Learning*](http://neuralnetworksanddeeplearning.com/chap4.html),
#   chapter 4: a visual proof of universal approximation, which builds curves from sigmoid units.
