# %% [markdown] id="title" opens_part="From one neuron to a network" blurb="What can a weighted sum and a threshold compute?"
# # 3. The McCulloch–Pitts neuron
#
# Our models so far answer "how much?", and chapter 2 found their best weights. But many questions
# ask for a decision: yes or no, this species or that. A brain makes decisions out of cells that
# seem to do little more than add up their inputs and sometimes send a pulse. How much reasoning can
# be built from so simple a part?
#
# Warren McCulloch and Walter Pitts asked this in 1943. Their answer is our linear model with one
# small addition. By the end you will be able to
#
# - say what an artificial neuron keeps of a real one, and what it leaves out;
# - choose weights that make one unit compute a logical rule;
# - see any such unit as a line through the plane;
# - wire units together to add numbers, and name a rule that one unit does not manage.

# %% id="setup"
import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import mp_neuron as figures

course_lib.use_language("en")

# %% [markdown] id="biology"
# ## From a cell to a formula
#
# A **neuron** is a nerve cell. It receives signals on a tree of fine branches, its **dendrites**,
# at points of contact called **synapses**. Some synapses are **excitatory**: a signal there raises
# the voltage of the cell. Others are **inhibitory**, and lower it. The effects meet in the **cell
# body**. If together they lift the voltage to a **threshold**, the neuron **fires**: a brief pulse
# runs down one long fibre, the **axon**, to synapses on other neurons.
#
# The pulse is all or nothing. A stronger input does not make a taller one, and that suggests
# describing the output by just two values, 1 and 0.


# %% id="show_neuron" tags=["demo"]
@course_lib.demo()
def show_neuron():
    figures.neuron_and_unit()


# %% [markdown] id="unit"
# Read both pictures from left to right, and match the colours. Each synapse becomes a weight,
# positive if it excites and negative if it inhibits. The dendrites become edges. The cell body
# becomes a sum followed by a switch, and the axon carries the single output.
#
# In symbols, a unit with $d$ inputs fires when their weighted sum reaches the threshold $\theta$:
#
# $$w_1 x_1 + \dots + w_d x_d \ge \theta .$$
#
# Subtract $\theta$ from both sides, and write $b = -\theta$. The left side is then the linear model
# of chapter 1, which here is called the **net input**:
#
# $$z = \sum_{j=1}^{d} w_j x_j + b .$$
#
# So **the threshold is minus the bias**. A unit with a very negative bias is hard to set off, and
# one with a positive bias fires until something inhibits it. Books use both forms, so check the
# sign before you copy a number.
#
# What remains is to compare $z$ with zero. A function that turns a unit's net input into its output
# is an **activation function**, and ours is the **step**:
#
# $$
# \hat y = \operatorname{step}(z) = \begin{cases} 1, & z \ge 0, \\ 0, & z < 0. \end{cases}
# $$
#
# This is the **McCulloch–Pitts unit**, in its modern form. The original had no adjustable weights:
# its excitatory inputs all counted equally, and one active inhibitory input silenced it outright.

# %% [markdown] id="step_task"
# ### Exercise: the step
#
# Return 1 where `z` is zero or above, and 0 where it is below. `z` is an array of any shape, and the
# result has the same shape. Integers, floats and booleans all pass.


# %% answer="step"
def step(z: Array) -> Array:
    """1 where z is at least zero and 0 elsewhere, for an array of any shape."""
    ### BEGIN SOLUTION
    return np.where(z >= 0, 1, 0)
    ### END SOLUTION


# %% test="step" points=1
@course_lib.check
def step_test(case):
    case([-2, -0.25, 0, 0.25, 3], gives=[0, 0, 1, 1, 1])
    case([[1, -1, 0], [-5, -0.5, 2]], gives=[[1, 0, 1], [0, 0, 1]], hint="z may have any shape.")
    case([[[1, -1], [2, 3]], [[-1, -2], [4, -3]]], gives=[[[1, 0], [1, 1]], [[0, 0], [1, 0]]])
    case([-1e-300, 1e-300, -1e300, 1e300], gives=[0, 1, 0, 1], hint="Only the sign of z matters.")
    case([-7], gives=[0])
    case([-0.0, 0.0], gives=[1, 1])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.integers(-3, 4, size=rng.integers(1, 5, size=rng.integers(1, 4))) / 4
        case(z, gives=np.heaviside(z, 1))
    ### END HIDDEN TESTS


# %% [markdown] id="mp_neuron_task"
# ### Exercise: the unit
#
# Return the unit's output, 0 or 1, for every row of `X`. `X` has shape (n, d) and may hold any real
# numbers, `w` has shape (d,) and the bias `b` is a number. The result has shape (n,). A net input of
# exactly 0 gives 1. You may call your `step`.


# %% answer="mp_neuron"
def mp_neuron(X: Array, w: Array, b: float) -> Array:
    """Map samples (n, d), weights (d,) and a bias to outputs (n,) of 0 and 1."""
    ### BEGIN SOLUTION
    return step(X @ w + b)
    ### END SOLUTION


# %% test="mp_neuron" points=1
@course_lib.check
def mp_neuron_test(case):
    X = [[2, 1], [0.5, 0.25], [1.5, 0.75], [-1, 0.5], [1, 0.75], [0.75, -0.25], [-0.25, 0.5], [3, 2], [-0.5, -3], [1.75, 2]]  # fmt: skip
    case(X, [2, -1], -1.5, gives=[1, 0, 1, 0, 0, 1, 0, 1, 1, 1], mistakes={
        "Inputs are multiplied by weights but never summed: * is elementwise.": lambda got: np.shape(got) == (10, 2),
        "All the samples are summed into one output. Each row has its own.": lambda got: np.shape(got) == () and got in (0, 1),
    })  # fmt: skip
    case([[1, 4], [-2, 1]], [1, 1], -2, gives=[1, 0], hint="A sample is a row of X.")
    case([[0.5, 0.5], [2, 1], [-1, -2]], [1, 1], -2.5, gives=[0, 1, 0])
    case([[-2, -2, -1.5], [-1, -1.5, 0.5], [2, 1.5, 0], [-0.5, -0.5, -1.5], [2, 2, -1], [-2, -1, -0.5], [1.5, 0.5, -1], [-1, 0, -1.5]], [2, -2, 0.5], 0.75, gives=...)  # fmt: skip
    case.settle()
    case([[0.5, -2, 1]], [1, 0.5, 0.25], 0.375, gives=[1], hint="One sample still gives shape (1,).")  # fmt: skip
    case([[-1], [0.25], [2]], [-3], 0.5, gives=[1, 0, 0])
    case([[-1e-12], [1e-12]], [1], 0, gives=[0, 1], hint="Only the sign of the net input matters.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, d = rng.integers(1, 9, size=2)
        X, w = rng.integers(-4, 5, size=(n, d)) / 2, rng.integers(-4, 5, size=d) / 2
        b = rng.integers(-4, 5) / 4
        case(X, w, b, gives=[float(sum(row * w) >= -b) for row in X])
    ### END HIDDEN TESTS


# %% [markdown] id="likeness"
# ### Where the likeness ends
#
# Take the biology as a source of ideas and no more. A real neuron works in time: it sends trains of
# pulses, whose rate and timing carry information, and it must rest after each one. Its dendrites do
# not simply add, and a synapse is a piece of changing chemistry rather than one number. Our unit
# has no time and no memory. From here on we judge it by what it can compute.
#
# ## Logic from a threshold
#
# Let 1 mean true and 0 mean false. A function from such **bits** to one bit is a **gate**, and its
# **truth table** lists the output for every input. Here are five gates of two inputs.
#
# | $x_1$ | $x_2$ | $x_1$ but not $x_2$ | AND | OR | NAND | XOR |
# |---|---|---|---|---|---|---|
# | 0 | 0 | 0 | 0 | 0 | 1 | 0 |
# | 0 | 1 | 0 | 0 | 1 | 1 | 1 |
# | 1 | 0 | 1 | 0 | 1 | 1 | 1 |
# | 1 | 1 | 0 | 1 | 1 | 0 | 0 |
#
# NAND is short for "not and". XOR, the "exclusive or", means one or the other but not both.
#
# Let us build the first gate, which might say "eat if there is food and no predator". Put each row
# of its table into the net input. A row that must fire needs $z \ge 0$, and any other needs $z < 0$:
#
# $$
# \begin{aligned}
# (0, 0) &: & b &< 0, \\
# (0, 1) &: & w_2 + b &< 0, \\
# (1, 0) &: & w_1 + b &\ge 0, \\
# (1, 1) &: & w_1 + w_2 + b &< 0.
# \end{aligned}
# $$
#
# Take the unknowns one at a time. The first row wants a negative bias, say $b = -1$. The third then
# wants $w_1 \ge 1$, so take $w_1 = 2$. The fourth becomes $w_2 < -1$, so take $w_2 = -2$, which
# satisfies the second as well. Food excites the unit, and a predator inhibits it.
#
# We had a choice at every step. Inequalities leave room, so a gate has many right sets of weights.
# A picture shows how much room there is: treat each input $(x_1, x_2)$ as a point in the plane.


# %% id="corners"
def corners() -> Array:
    """The inputs (4, 2) of a truth table, in its order."""
    return np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


# %% id="show_plane" tags=["demo"]
@course_lib.demo("step", "mp_neuron")
def show_plane():
    w, b = np.array([2.0, -2.0]), -1.0
    table = mp_neuron(corners(), w, b)
    X = np.random.default_rng(0).uniform(-0.45, 1.45, size=(200, 2))
    figures.unit_in_the_plane(X, mp_neuron(X, w, b), w, b, table)
    return table


# %% [markdown] id="geometry"
# ## A gate is a line
#
# The four rows are the corners of a square. In this chapter and the next two, an orange disc marks
# a yes and a blue square a no. On the right the unit is given real inputs, and we see what it has
# been doing all along: it cuts the plane in two with a straight line, and fires on the shaded side.
# The arrow shows the direction of the weight vector, which we shall explain in a moment.
#
# The output changes where $z = 0$. That set of points is the **decision boundary**.

# %% [markdown] id="boundary_line_task"
# ### Derive: the decision boundary
#
# For a unit with two inputs and $w_2 \ne 0$, find the $x_2$ at which the boundary passes over a
# given $x_1$. Return it as a SymPy expression in the symbols `x1`, `w1`, `w2` and `b`.


# %% answer="boundary_line"
def boundary_line(x1: sp.Symbol, w1: sp.Symbol, w2: sp.Symbol, b: sp.Symbol) -> sp.Expr:
    """The x2 at which the net input is zero."""
    ### BEGIN SOLUTION
    return -(w1 * x1 + b) / w2
    ### END SOLUTION


# %% test="boundary_line" points=1
@course_lib.check
def boundary_line_test(case):
    case.formula(x1=0.7, w1=1.3, w2=-2.9, b=0.4, gives=...)
    case.formula(x1=-1.6, w1=0.9, w2=1.7, b=-2.3, gives=2.2)
    case.formula(x1=2.2, w1=-1.1, w2=0.3, b=0.6, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        x1, x2, w1, w2 = rng.uniform(1.5, 3, size=4)
        case.formula(x1=x1, w1=w1, w2=w2, b=-np.dot([w1, w2], [x1, x2]), gives=x2)
    ### END HIDDEN TESTS


# %% [markdown] id="explore"
# Your result has the form of a straight line, whose slope involves only the weights. To see what
# they mean, take two points $\mathbf{p}$ and $\mathbf{q}$ on the boundary. Both have net input zero,
# so subtracting one equation from the other removes the bias:
#
# $$\mathbf{w}^\top (\mathbf{p} - \mathbf{q}) = 0 .$$
#
# The vector $\mathbf{p} - \mathbf{q}$ runs along the boundary, so $\mathbf{w}$ is at right angles to
# it. Moving in the direction of $\mathbf{w}$ raises $z$, so $\mathbf{w}$ points into the side that
# fires. **The weights turn the line, and the bias slides it.** With three inputs the boundary is a
# plane, and in general it is called a **hyperplane**.
#
# ### Explore: weights, line and truth table
#
# The explorer starts at the gate that we built. Try three things.
#
# 1. Move only the bias. In what order do the corners switch on?
# 2. Change the sign of all three numbers. What happens to the line, and to the table?
# 3. Try to make the two corners of one diagonal fire, and the other two stay silent.


# %% id="explore_gates" tags=["demo"]
@course_lib.demo("step", "mp_neuron")
def explore_gates():
    figures.gate_explorer(mp_neuron)


# %% [markdown] id="and_weights_task"
# ## Four gates of your own
#
# For each gate, write down the inequalities or sketch the line, then choose numbers. The checks run
# your unit on every row of the truth table, so any weights that work will pass.
#
# ### Exercise: AND
#
# Return a pair `(w, b)`, with `w` of shape (2,) and `b` a number, for which `mp_neuron` gives 1 on
# the input (1, 1) and 0 on the other three.


# %% answer="and_weights"
def and_weights() -> tuple[Array, float]:
    """Weights (2,) and a bias for a unit that fires only when both inputs are 1."""
    ### BEGIN SOLUTION
    return np.array([1.0, 1.0]), -1.5
    ### END SOLUTION


# %% test="and_weights" points=1
@course_lib.check
def and_weights_test(case):
    pair = case.run()
    case.expect(not isinstance(pair, tuple) or (4,) not in map(np.shape, pair[:1]), "There must be a weight for each of the two inputs, and not for each row of the truth table.")  # fmt: skip
    w, b = case.run(shape=[(2,), ()])
    z = np.array([0, w[1], w[0], w[0] + w[1]]) + b
    case.expect(z[0] < 0, "Row (0, 0) must give 0, but your unit fires on it.", mistakes={
        "Row (0, 0) fires. Your bias would work as a threshold, which has the opposite sign.": max(w) < b <= sum(w),
        "Row (0, 0) has a net input of exactly 0, and that fires.": z[0] == 0,
        "Row (0, 0) fires, and every other row is reversed too: this gate is NAND.": z[3] < 0 <= min(z[:3]),
    })  # fmt: skip
    case.expect(z[1] < 0, "Row (0, 1) must give 0, but your unit fires on it.", mistakes={
        "Row (0, 1) has a net input of exactly 0, and that fires.": z[1] == 0,
        "Row (0, 1) fires: one input is enough, so this gate is OR.": z[2] >= 0,
    })  # fmt: skip
    case.expect(z[2] < 0, "Row (1, 0) must give 0, but your unit fires on it.", mistakes={
        "Row (1, 0) has a net input of exactly 0, and that fires.": z[2] == 0,
    })  # fmt: skip
    case.expect(z[3] >= 0, "Row (1, 1) must give 1, but your unit stays silent on it.", mistakes={
        "Row (1, 1) is on the line, and rounding leaves it just short. Keep the line clear of the corners.": z[3] > 1e-14 * b,
        "No row fires: even both weights together fall short of the threshold.": max(z) < 0,
    })  # fmt: skip


# %% [markdown] id="or_weights_task"
# ### Exercise: OR
#
# Return a pair `(w, b)`, with `w` of shape (2,) and `b` a number, for which `mp_neuron` gives 0 on
# the input (0, 0) and 1 on the other three.


# %% answer="or_weights"
def or_weights() -> tuple[Array, float]:
    """Weights (2,) and a bias for a unit that fires when at least one input is 1."""
    ### BEGIN SOLUTION
    return np.array([1.0, 1.0]), -1.0
    ### END SOLUTION


# %% test="or_weights" points=1
@course_lib.check
def or_weights_test(case):
    w, b = case.run(shape=[(2,), ()])
    z = np.array([0, w[1], w[0], w[0] + w[1]]) + b
    case.expect(z[0] < 0, "Row (0, 0) must give 0, but your unit fires on it.", mistakes={
        "Row (0, 0) fires. Your bias would work as a threshold, which has the opposite sign.": 0 < b <= min(w),
        "Row (0, 0) has a net input of exactly 0, and that fires.": z[0] == 0,
        "Row (0, 0) fires, and every other row is reversed too: this is the opposite of OR.": max(z[1:]) < 0,
    })  # fmt: skip
    case.expect(z[1] >= 0, "Row (0, 1) must give 1, but your unit stays silent on it.", mistakes={
        "Row (0, 1) stays silent: both inputs are needed, so this gate is AND.": z[2] < 0 <= z[3],
    })  # fmt: skip
    case.expect(z[2] >= 0, "Row (1, 0) must give 1, but your unit stays silent on it.")
    # If those three rows are right, both weights are positive and row (1, 1) fires too.


# %% [markdown] id="not_weights_task"
# ### Exercise: NOT
#
# NOT has one input, and turns 0 into 1 and 1 into 0. Return a pair `(w, b)`, with `w` of shape (1,)
# and `b` a number, for which `mp_neuron` does that.


# %% answer="not_weights"
def not_weights() -> tuple[Array, float]:
    """A weight (1,) and a bias for a unit that fires only when its input is 0."""
    ### BEGIN SOLUTION
    return np.array([-1.0]), 0.5
    ### END SOLUTION


# %% test="not_weights" points=1
@course_lib.check
def not_weights_test(case):
    (w,), b = case.run(shape=[(1,), ()])
    case.expect(b >= 0, "Input 0 must give 1, but your unit stays silent on it.", mistakes={
        "Input 0 stays silent. Your bias would work as a threshold, which has the opposite sign.": w < b,
        "Input 0 stays silent and input 1 fires: this unit copies its input.": w + b >= 0,
    })  # fmt: skip
    case.expect(w + b < 0, "Input 1 must give 0, but your unit fires on it.", mistakes={
        "Input 1 has a net input of exactly 0, and that fires.": w + b == 0,
    })  # fmt: skip


# %% [markdown] id="nand_weights_task"
# ### Exercise: NAND
#
# Return a pair `(w, b)`, with `w` of shape (2,) and `b` a number, for which `mp_neuron` gives 0 on
# the input (1, 1) and 1 on the other three.


# %% answer="nand_weights"
def nand_weights() -> tuple[Array, float]:
    """Weights (2,) and a bias for a unit that fires unless both inputs are 1."""
    ### BEGIN SOLUTION
    return np.array([-1.0, -1.0]), 1.5
    ### END SOLUTION


# %% test="nand_weights" points=1
@course_lib.check
def nand_weights_test(case):
    w, b = case.run(shape=[(2,), ()])
    z = np.array([0, w[1], w[0], w[0] + w[1]]) + b
    case.expect(z[0] >= 0, "Row (0, 0) must give 1, but your unit stays silent on it.", mistakes={
        "Row (0, 0) stays silent. Your bias would work as a threshold, which has the opposite sign.": sum(w) < b <= min(w),
        "Row (0, 0) stays silent, and every other row is reversed too: this gate is AND.": max(z[:3]) < 0 <= z[3],
    })  # fmt: skip
    case.expect(z[1] >= 0, "Row (0, 1) must give 1, but your unit stays silent on it.", mistakes={
        "Row (0, 1) stays silent: one input is enough to inhibit the unit, so this is the opposite of OR.": z[2] < 0,
    })  # fmt: skip
    case.expect(z[2] >= 0, "Row (1, 0) must give 1, but your unit stays silent on it.")
    case.expect(z[3] < 0, "Row (1, 1) must give 0, but your unit fires on it.", mistakes={
        "Row (1, 1) has a net input of exactly 0, and that fires.": z[3] == 0,
        "Every row fires. Without a negative weight, no input can inhibit the unit.": min(w) >= 0,
    })  # fmt: skip


# %% [markdown] id="at_least_k_task"
# ### Exercise: at least k of d
#
# A unit can also count votes. Given integers with $1 \le k \le d$, return a pair `(w, b)`, with `w`
# of shape (d,) and `b` a number, for which `mp_neuron` fires on a row of $d$ bits exactly when at
# least $k$ of them are 1. Any weights that work pass. Which two of your gates are special cases?


# %% answer="at_least_k"
def at_least_k(k: int, d: int) -> tuple[Array, float]:
    """Weights (d,) and a bias for a unit that fires when k or more of its d bits are 1."""
    ### BEGIN SOLUTION
    return np.ones(d), 0.5 - k
    ### END SOLUTION


# %% test="at_least_k" points=2
@course_lib.check
def at_least_k_test(case):
    def try_every_row(k, d):
        w, b = case.run(k, d, shape=[(d,), ()])
        rows = np.array(list(np.ndindex((2,) * d)), dtype=float)
        votes, total = rows.sum(axis=1), rows @ w
        fires = total + b >= 0
        uneven = any(len(set(fires[votes == count])) > 1 for count in range(d))
        case.expect(not fires[votes < k].any(), "A row with fewer than k ones must give 0, but your unit fires on one.", mistakes={
            "Your bias would work as a threshold, which has the opposite sign.": np.array_equal(total >= b, votes >= k) or np.array_equal(total > b, votes >= k),
            "A row with k - 1 ones has a net input of exactly 0, and that fires.": np.array_equal(total + b > 0, votes >= k),
            "Your unit fires from k - 1 ones upwards: one too few.": np.array_equal(fires, votes >= k - 1),
            "Your unit fires on few ones and falls silent on many. Each 1 should excite it.": fires[0] and not fires[-1],
        })  # fmt: skip
        fires |= np.isclose(total, -b, rtol=1e-14, atol=0)  # on the line, but for rounding
        case.expect(fires[votes >= k].all(), "A row with k ones or more must give 1, but your unit stays silent on one.", mistakes={
            "A row with exactly k ones stays silent: your unit waits for more than k.": np.array_equal(fires, votes > k),
            "Your unit waits for d - k ones, the number of bits that may be 0.": np.array_equal(fires, votes >= d - k),
            "It matters to your unit which bits are 1. Only their number should.": uneven,
        })  # fmt: skip

    pair = case.run(5, 7)
    case.expect(not isinstance(pair, tuple) or (5,) not in map(np.shape, pair[:1]), "There must be a weight for each of the d bits, and not just k weights. Any of the bits may be 1.")  # fmt: skip
    low, high = (np.append(*case.run(k, 7, shape=[(7,), ()])) for k in (2, 6))
    case.expect(any(low != high), "The unit must depend on k, but yours is the same for 2 and 6.")
    for k, d in [(3, 8), (6, 7), (2, 3), (1, 4), (5, 5), (1, 1), (3, 10)]:
        try_every_row(k, d)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        d = int(rng.integers(2, 10))
        try_every_row(int(rng.integers(1, d + 1)), d)
    ### END HIDDEN TESTS


# %% [markdown] id="trap"
# ### Trap: a corner on the line
#
# The value of the step at exactly zero looks like a matter of taste. Some books define it as 1, as
# we do. Others use the **strict step**, which fires only for $z > 0$. Can one value matter? A book
# of the second kind might build our first gate, "food and no predator", from the weights 1 and −1
# and no bias. We run those weights under both definitions.


# %% id="show_two_steps" tags=["demo"]
@course_lib.demo("step", "mp_neuron")
def show_two_steps():
    w, b = np.array([1.0, -1.0]), 0.0
    ours = mp_neuron(corners(), w, b)
    strict = 1 - mp_neuron(corners(), -w, -b)  # z > 0 is the opposite of -z >= 0
    figures.two_steps(w, b, ours, strict)
    return ours, strict


# %% [markdown] id="counting"
# The line is the same in both panels, and it runs exactly through two corners. Their net input is
# 0, so the definition alone decides them. With the strict step, on the right, these weights compute
# the gate that we wanted. With our $\operatorname{step}(0) = 1$ **they compute another**, which
# also eats when there is nothing there, or when a predator stands by the food.
#
# Under either definition, such weights are fragile: the least noise on an input can flip the
# output. A line that keeps clear of every corner works under both definitions, and survives a
# little noise too. Does yours? Chapter 4 measures this clearance, and finds that it governs how
# fast a unit learns.
#
# <details><summary>A common example, for when your own OR passes</summary>
#
# Many lecture notes give OR as two weights of 1 with a threshold of 1. That line runs through the
# corners (0, 1) and (1, 0), so it gives OR only with our step. With the strict step it gives AND.
#
# </details>
#
# ## How many gates can one unit compute?
#
# A truth table with two inputs has four rows, and each may hold 0 or 1. That makes $2^4 = 16$
# gates. Rather than solve sixteen sets of inequalities, we can turn the search round: try many
# weights and biases, and see which tables turn up.

# %% [markdown] id="count_gates_task"
# ### Exercise: count the gates
#
# `values` has shape (m,) and holds distinct numbers, with $m \ge 1$. Let each of $w_1$, $w_2$ and $b$
# take any of these values, repeats allowed, which makes $m^3$ units. Return the number of
# **different** truth tables among them, as an integer. The two tables with constant output count
# like any other, and a net input of exactly 0 fires.
#
# You may use `corners()` and your `mp_neuron`. A Python `set` drops repeats, and can hold tuples
# but not arrays.


# %% answer="count_gates"
def count_gates(values: Array) -> int:
    """How many truth tables a two-input unit computes with weights and bias from values (m,)."""
    ### BEGIN SOLUTION
    tables = {
        tuple(mp_neuron(corners(), np.array([w1, w2]), b))
        for w1 in values
        for w2 in values
        for b in values
    }
    return len(tables)
    ### END SOLUTION


# %% test="count_gates" points=3
@course_lib.check
def count_gates_test(case):
    case([-3, 0, 1.5], gives=8)
    case([-3, 0, 2], gives=8)
    case([0.5], gives=1, hint="One value makes one unit.")
    case([-3, -2, -1, 1, 2, 3], gives=14, mistakes={
        "These are the tables themselves. The task asks for their number.": lambda got: len(got) == 14,
    })  # fmt: skip
    case([0.5, -0.75, -0.25], gives=13, hint="The values need not be whole, or in order.")
    ### BEGIN HIDDEN TESTS
    from itertools import product

    for rng in case.hidden():
        values = rng.choice(np.arange(-6, 7) / 2, size=rng.integers(2, 5), replace=False)
        codes = [
            8 * (b >= 0) + 4 * (v >= -b) + 2 * (u >= -b) + (u + v >= -b)
            for u, v, b in product(values, repeat=3)
        ]
        case(values, gives=len(np.unique(codes)))
    ### END HIDDEN TESTS


# %% id="search_for_gates" tags=["demo"]
@course_lib.demo("step", "mp_neuron", "count_gates")
def search_for_gates():
    counts = []
    for limit in (0, 1, 2, 4, 8):
        counts.append(count_gates(np.arange(-limit, limit + 1.0)))
        print(f"Whole numbers from {-limit:2} to {limit}: {counts[-1]:2} of the 16 gates")

    rng = np.random.default_rng(0)
    outputs = [mp_neuron(corners(), rng.normal(size=2), rng.normal()) for _ in range(5000)]
    found = set(map(tuple, np.unique(outputs, axis=0)))
    print(f"5,000 random units:         {len(found):2} of the 16 gates")
    figures.sixteen_gates(found)
    return counts, found


# %% [markdown] id="networks"
# The count reaches 14 and stays there, and 5,000 random units do no better. The picture shows the
# two that never turn up: XOR, and its opposite XNOR. In each of the other fourteen, you could lay a
# ruler between the discs and the squares. In these two, equal outputs sit on opposite corners.
#
# Two classes of points that a hyperplane can divide are **linearly separable**. Those of XOR seem not
# to be. But a search that finds nothing is no proof, and we must wait until chapter 5 for one.
#
# ## Wiring units together
#
# The output of a unit is a bit, so it can be the input of another. That is the real discovery of
# McCulloch and Pitts: a network of units can compute any truth table at all. For each row that
# should give 1, use AND and NOT to build a detector that fires on that row alone. Then join the
# detectors with OR. (If no row should give 1, a unit that never fires will do.)
#
# One kind of gate is even enough. Feed the same bit to both inputs of a NAND, and read the first
# and last rows of its table: it acts as NOT. A NAND followed by a NOT is an AND. And "at least one
# input is on" means "they are not both off", which builds OR from the same parts.
#
# Let us use this for arithmetic. Adding two bits gives 0, 1 or 2, which in binary is 00, 01 or 10.
# The right-hand digit is the **sum bit** and the left-hand one is the **carry**. A circuit that
# produces both is a **half adder**.

# %% [markdown] id="half_adder_task"
# ### Exercise: a half adder
#
# `x1` and `x2` have shape (n,) and hold bits. You are handed a gate: `nand(u, v)` takes two such
# arrays and returns their NAND, entry by entry. Return the pair `(sum_bit, carry)`, each of shape
# (n,). Write out the truth table of each first: you have seen both.
#
# Use **only calls of `nand`**, as many as you like, and no arithmetic or comparison of your own. To
# confirm this, the check also hands you other gates, one of which writes false as −1 instead of 0,
# with inputs to match. A true circuit needs no change. Five gates are enough.


# %% answer="half_adder"
def half_adder(x1: Array, x2: Array, nand) -> tuple[Array, Array]:
    """The sum bit (n,) and the carry (n,) of two arrays of bits, from NAND gates alone."""
    ### BEGIN SOLUTION
    not_both = nand(x1, x2)
    sum_bit = nand(nand(x1, not_both), nand(x2, not_both))
    return sum_bit, nand(not_both, not_both)
    ### END SOLUTION


# %% test="half_adder" points=3
@course_lib.check
def half_adder_test(case):
    def nand(u, v):
        """NAND, with false written as 0."""
        return np.where(np.minimum(u, v) > 0, 0.0, 1.0)

    def signed_nand(u, v):
        """NAND, with false written as -1."""
        return 2 * nand(u, v) - 1

    def stuck_gate(u, v):
        """A broken gate that always gives 1."""
        return np.maximum(nand(u, v), 1)

    case([0, 0, 1, 1], [0, 1, 0, 1], nand, gives=([0, 1, 1, 0], [0, 0, 0, 1]), mistakes={
        "The sum bit is OR, so it is wrong on row (1, 1). One and one make 10 in binary.": lambda got: np.array_equal(got[0], [0, 1, 1, 1]),
        "The sum bit is reversed on every row: there is one NOT too many or too few.": lambda got: np.array_equal(got[0], [1, 0, 0, 1]),
        "The carry is reversed on every row: there is one NOT too many or too few.": lambda got: np.array_equal(got[1], [1, 1, 1, 0]),
        "The carry is OR, so it is wrong on rows (0, 1) and (1, 0).": lambda got: np.array_equal(got[1], [0, 1, 1, 1]),
        "The sum bit differs between rows (0, 1) and (1, 0). Is one input wired where the other belongs?": lambda got: np.shape(got) == (2, 4) and got[0][1] != got[0][2],
        "The carry differs between rows (0, 1) and (1, 0). Is a gate fed the wrong wire?": lambda got: np.array_equal(got[0], [0, 1, 1, 0]) and got[1][1] != got[1][2],
    }, hint="Each position is one row of the truth table. Follow the row that differs through your gates.")  # fmt: skip
    got = case.run([-1, -1, 1, 1, -1], [-1, 1, -1, 1, 1], signed_nand, shape=[(5,), (5,)])
    case.expect(
        np.array_equal(got, [[-1, 1, 1, -1, 1], [-1, -1, -1, 1, -1]]),
        "The circuit must also work when false is written as -1. Let only nand touch the bits.",
    )
    got = case.run([0, 0, 1, 1], [0, 1, 0, 1], stuck_gate, shape=[(4,), (4,)])
    case.expect(np.all(got), "Both results must come straight out of a gate, but one of yours does not.")  # fmt: skip
    case([1], [1], nand, gives=([0], [1]))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        x1, x2 = rng.integers(0, 2, size=(2, rng.integers(2, 9))).astype(float)
        case(x1, x2, nand, gives=((x1 + x2) % 2, (x1 + x2) // 2))
    ### END HIDDEN TESTS


# %% [markdown] id="adding"
# Two half adders and an OR can add two bits and a carry from the previous column, which is all that
# long addition needs. Below, every gate is your own unit with your own NAND weights.


# %% id="add_with_neurons" tags=["demo"]
@course_lib.demo("step", "mp_neuron", "nand_weights", "half_adder")
def add_with_neurons():
    w, b = nand_weights()

    def nand(u, v):
        inputs = np.stack(np.broadcast_arrays(u, v), axis=-1).astype(float)
        outputs = mp_neuron(inputs.reshape(-1, 2), np.array(w, dtype=float), b)
        return np.reshape(outputs, inputs.shape[:-1]).astype(float)

    first, second = np.indices((32, 32)).reshape(2, -1)
    total, carry = np.zeros(1024), np.zeros(1024)
    for place in (1, 2, 4, 8, 16, 32):
        partial, carry_a = half_adder(first // place % 2.0, second // place % 2.0, nand)
        digit, carry_b = half_adder(partial, carry, nand)
        carry = nand(nand(carry_a, carry_a), nand(carry_b, carry_b))
        total += place * digit
    right = np.sum(total == first + second)
    print(f"The neurons say that 19 + 23 = {total[32 * 19 + 23]:.0f}.")
    print(f"Of all 1,024 sums of two numbers below 32, they get {right:,} right.")
    return right


# %% [markdown] id="answer"
# Parts that only weigh and compare have done arithmetic. Notice too that the sum bit is XOR: what no
# single unit managed, a few in a row do easily.
#
# But you chose every weight yourself, from a table that you knew in full. Nobody would care to solve
# hundreds of inequalities to tell two species of penguin apart, and for handwriting there is no full
# table. Could a unit find its own weights, from examples? That is the next chapter.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** Multiply a unit's weights and bias by 10. What changes? What if you multiply them by −1?
#
# <details><summary>Answer</summary>
#
# A positive factor keeps the sign of every net input, so no output changes. A factor of −1 keeps
# the line and swaps its sides, which reverses every output, except at points exactly on the line.
# Those have net input 0 both before and after, and fire both times.
#
# </details>
#
# **2.** Which gates are lost if the unit has no bias?
#
# <details><summary>Answer</summary>
#
# The input (0, 0) then has net input 0 and always fires, so every gate that gives 0 there is lost,
# AND and OR among them. NAND is lost too: to fire on (0, 1) and on (1, 0), neither weight may be
# negative, and then (1, 1) fires as well. Only 6 of the 14 gates remain. In the picture, the line
# is pinned to the origin: it can turn but not slide.
#
# </details>
#
# **3.** Why not find the weights by gradient descent on the squared loss, as in chapter 2?
#
# <details><summary>Answer</summary>
#
# The step is flat on both sides of its jump. A small change of the weights almost never changes an
# output, so the gradient of the loss is zero wherever it exists, and gives no direction. Chapter 4
# finds a rule that needs no such gradient, and chapter 5 replaces the step with a smooth curve.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - A McCulloch–Pitts unit is a linear model followed by a step. Its threshold is minus its bias.
# - It keeps three ideas from the neuron: weighted inputs, their sum, and an all-or-nothing output.
# - A unit fires on one side of a hyperplane. The weights turn that boundary and the bias slides it.
# - For a point on the boundary, the value of the step at zero decides the output.
# - One unit computes 14 of the 16 gates of two inputs. A network of units computes any gate.

# %% [markdown] id="reading"
# ## Further reading
#
# - Stanford's CS231n notes, [Neural Networks, part 1](https://cs231n.github.io/neural-networks-1/),
#   the section "Biological motivation and connections", on how coarse the model is.
# - EPFL's tutorial page [Components of a McCulloch–Pitts neuron](http://lcn.epfl.ch/tutorial/english/mcpits/html/components.html):
#   the original unit, in which one inhibitory input is a veto.
