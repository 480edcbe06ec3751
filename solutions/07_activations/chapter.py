# %% [markdown] id="title" blurb="Why does depth make gradients vanish or explode?"
# # 7. Activation functions
#
# Backpropagation gives us the gradient of a network of any depth. One hidden layer was enough for
# XOR, so ten should do better still. Yet stack ten sigmoid layers, train them with a perfectly correct
# gradient, and they may learn nothing at all. Where does the gradient go?
#
# By the end of this chapter you will be able to
#
# - write the common activation functions and their derivatives;
# - explain why gradients vanish or explode with depth, and measure it layer by layer;
# - derive the size of the starting weights that keeps a deep network trainable;
# - recognise a dead unit, and tame a gradient that is too large.

# %% id="setup"
from collections.abc import Callable

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import activations as figures
from course_lib.models import nets, training

course_lib.use_language("en")

# %% [markdown] id="squashing"
# ## From the step to the sigmoid
#
# A layer computes its pre-activation $Z = A_{\text{prev}} W + \mathbf{b}$, and then applies an
# activation function $f$ to each entry. The forward pass uses the values of $f$, but the backward
# pass uses its slope. So we must judge an activation by its derivative.
#
# The step of chapter 3 fails at once. Its slope is 0 everywhere except at the jump, where it has
# none. A small change in a weight changes nothing, and gradient descent has nothing to follow. That
# is why we smoothed it into the sigmoid, $\sigma(z)$. (As in chapters 5 and 6, $\sigma$ is this
# function, and not the standard deviation of chapter 1.)
#
# So far the sigmoid has been handed to you. Now write your own, for the large inputs that a deep
# network can produce.

# %% [markdown] id="sigmoid_task"
# ### Exercise: the sigmoid
#
# Return $\sigma(z) = 1 / (1 + e^{-z})$ for each entry of the array `z`, of any shape, in an array
# of the same shape. The result must be within $10^{-9}$ of the true value for $|z|$ up to 1000. An
# overflow warning is no failure if the values are right.


# %% answer="sigmoid"
def sigmoid(z: Array) -> Array:
    """The logistic function of each entry of z."""
    ### BEGIN SOLUTION
    return np.exp(-np.logaddexp(0, -z))
    ### END SOLUTION


# %% test="sigmoid" points=1
@course_lib.check
def sigmoid_test(case):
    case([-2, 0, 0.5], gives=..., rtol=0, mistakes={
        "The values are close, but not within 1e-9. Is a small number added, or precision lost?": lambda got: np.shape(got) == (3,) and np.allclose(got, [0.1192, 0.5, 0.6225], atol=1e-4),
    })  # fmt: skip
    case([[1, -1, 3], [-7, 12, -18]], gives=..., rtol=0)
    case([[[4], [-0.25]]], gives=..., rtol=0)
    case([-20.5, 20.5], gives=[1.25e-9, 1 - 1.25e-9], rtol=0, hint="These values are still just over 1e-9 from their limits.")  # fmt: skip
    case([-1000, -40, 40, 1000], gives=[0, 0, 1, 1], rtol=0, mistakes={
        "An exponential overflows, and inf divided by inf is nan. Which form is safe at each end?": lambda got: np.isnan(got).any(),
        "Python's own arithmetic raises an error on overflow, where NumPy gives inf.": OverflowError,
        "The tails stop short of 0 and 1. Is z or the result clipped too tightly?": lambda got: 1e-9 < got[0] < 0.01,
    })  # fmt: skip
    for far in (-1000, 1000):
        case.settle()
        case([far, 0], gives=[int(far > 0), 0.5], rtol=0, hint="A huge entry must not affect its neighbours.", mistakes={
            "Fractions are cut off when the first result is an integer. np.vectorize takes its type from that result.": lambda got: np.asarray(got).dtype.kind == "i",
        })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.uniform(-1, 1, rng.integers(1, 5, rng.integers(1, 4))) * rng.choice([3, 25, 1000])
        case(z, gives=(1 + np.tanh(z / 2)) / 2, rtol=0)
    ### END HIDDEN TESTS


# %% [markdown] id="sigmoid_grad_task"
# ### Exercise: the sigmoid's slope
#
# Return the derivative $\sigma'(z)$. Chapter 6 wrote it in terms of the unit's output, but the
# argument `z` is the **pre-activation**. It has any shape, and the result has the same. Be within
# $10^{-9}$ of the true value for $|z|$ up to 1000.


# %% answer="sigmoid_grad"
def sigmoid_grad(z: Array) -> Array:
    """The sigmoid's derivative at each pre-activation in z."""
    ### BEGIN SOLUTION
    s = sigmoid(z)
    return s * (1 - s)
    ### END SOLUTION


# %% test="sigmoid_grad" points=1
@course_lib.check
def sigmoid_grad_test(case):
    case([-2, 0, 0.5], gives=..., rtol=0)
    case([[1, -1, 3], [-7, 12, -18]], gives=..., rtol=0)
    case([[[4], [-0.25]]], gives=..., rtol=0)
    case([-20.5, 20.5], gives=..., rtol=0, hint="These values are still just over 1e-9 from their limits.")  # fmt: skip
    case([-1000, -400, 40, 1000], gives=[0, 0, 0, 0], rtol=0, mistakes={
        "An exponential overflows, and the result is nan. Can you build on a value that stays between 0 and 1?": lambda got: np.isnan(got).any(),
        "Python's own arithmetic raises an error on overflow, where NumPy gives inf.": OverflowError,
        "The slope stops short of 0 in the tails. Is something clipped too tightly?": lambda got: 1e-9 < got[0] < 0.01 and 1e-9 < got[3] < 0.01,
    })  # fmt: skip
    for far in (-1000, 1000):
        case.settle()
        case([far, 0], gives=[0, 0.25], rtol=0, hint="A huge entry must not affect its neighbours.", mistakes={
            "Fractions are cut off when the first result is an integer. np.vectorize takes its type from that result.": lambda got: np.asarray(got).dtype.kind == "i",
        })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.uniform(-1, 1, rng.integers(1, 5, rng.integers(1, 4))) * rng.choice([3, 25, 1000])
        case(z, gives=(1 - np.tanh(z / 2) ** 2) / 4, rtol=0)
    ### END HIDDEN TESTS


# %% [markdown] id="tanh"
# How steep can the sigmoid be? Its slope is at most a quarter, and that only at $z = 0$. Far from
# zero the curve is nearly flat, and the unit is saturated, as we called it in chapter 6.
#
# <details><summary>Why a quarter? (This gives the last exercise away.)</summary>
#
# Write $s$ for the sigmoid's value, and complete the square in its slope:
#
# $$s(1 - s) = \tfrac14 - \left(s - \tfrac12\right)^2 \le \tfrac14 .$$
#
# </details>
#
# The **hyperbolic tangent**, tanh, is the same curve, stretched to run from $-1$ to $1$:
#
# $$\tanh z = \frac{e^z - e^{-z}}{e^z + e^{-z}} = 2 \sigma(2z) - 1 .$$
#
# It is twice as tall and half as wide, so it is four times as steep in the middle. Its outputs are
# also centred on zero, like the standardised features of chapter 0. NumPy has it as `np.tanh`.

# %% [markdown] id="tanh_grad_task"
# ### Exercise: the slope of tanh
#
# Differentiate either form above, on paper. Like the sigmoid's, this slope can be written with the
# function's own value alone, and that form cannot overflow. Return $\tanh' z$ for each
# **pre-activation** in `z`, of any shape, in an array of the same shape. Be within $10^{-9}$ of the
# true value for $|z|$ up to 1000.


# %% answer="tanh_grad"
def tanh_grad(z: Array) -> Array:
    """The derivative of tanh at each pre-activation in z."""
    ### BEGIN SOLUTION
    return 1 - np.tanh(z) ** 2
    ### END SOLUTION


# %% test="tanh_grad" points=1
@course_lib.check
def tanh_grad_test(case):
    case([-2, 0, 0.5], gives=..., rtol=0)
    case([[1, -1, 3], [-7, 12, -9]], gives=..., rtol=0)
    case([[[4], [-0.25]]], gives=..., rtol=0)
    case([-11, 11], gives=..., rtol=0, hint="These values are still just over 1e-9 from their limits.")  # fmt: skip
    case([-1000, -400, 40, 1000], gives=[0, 0, 0, 0], rtol=0, mistakes={
        "An exponential overflows, and the result is nan. Can you build on a value that stays between -1 and 1?": lambda got: np.isnan(got).any(),
        "Python's own arithmetic raises an error on overflow, where NumPy gives inf.": OverflowError,
        "The slope stops short of 0 in the tails. Is something clipped too tightly?": lambda got: 1e-9 < got[0] < 0.01 and 1e-9 < got[3] < 0.01,
    })  # fmt: skip
    for far in (-1000, 1000):
        case.settle()
        case([far, np.log(3) / 2], gives=[0, 0.75], rtol=0, hint="A huge entry must not affect its neighbours.", mistakes={
            "Fractions are cut off when the first result is an integer. np.vectorize takes its type from that result.": lambda got: np.asarray(got).dtype.kind == "i",
        })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.uniform(-1, 1, rng.integers(1, 5, rng.integers(1, 4))) * rng.choice([2, 12, 1000])
        small = np.exp(-2 * np.abs(z))
        case(z, gives=4 * small / (1 + small) ** 2, rtol=0)
    ### END HIDDEN TESTS


# %% id="show_squashing" tags=["demo"]
@course_lib.demo("sigmoid", "sigmoid_grad", "tanh_grad")
def show_squashing():
    figures.squashing({"sigmoid": (sigmoid, sigmoid_grad), "tanh": (np.tanh, tanh_grad)})


# %% [markdown] id="rectifiers"
# Look at the right-hand panel. Both slopes are bumps: 1 at best for tanh and a quarter for the
# sigmoid, and below 0.01 once $|z|$ passes 5. Any function that squashes the whole line into an
# interval has to go flat like this.
#
# <details><summary>The slope of tanh, worked out</summary>
#
# The derivative of the numerator $u = e^z - e^{-z}$ is the denominator $v = e^z + e^{-z}$, and the
# other way round. So the quotient rule gives
#
# $$\tanh' z = \frac{v^2 - u^2}{v^2} = 1 - \tanh^2 z .$$
#
# </details>
#
# ## Activations that do not squash
#
# The **rectified linear unit**, or ReLU, which you met in chapter 5, does not squash. It passes a
# positive input unchanged and replaces a negative one by zero. However large the input grows, the
# slope stays 1. The **leaky ReLU** keeps a small slope $a$ on the negative side too. (This $a$ is a
# fixed number that we choose, such as 0.1, and not a unit's output.)
#
# Both have a corner at $z = 0$, where there is no derivative. A pre-activation seldom lands exactly
# there, and when it does, any slope between those of the two sides will serve.

# %% [markdown] id="relu_task"
# ### Exercise: ReLU
#
# Return $\max(0, z)$ for each entry of `z`, of any shape, in a new array of the same shape.


# %% answer="relu"
def relu(z: Array) -> Array:
    """Each entry of z, or 0 where it is negative."""
    ### BEGIN SOLUTION
    return np.maximum(z, 0)
    ### END SOLUTION


# %% test="relu" points=1
@course_lib.check
def relu_test(case):
    case([-2, 0, 0.5, 3], gives=[0, 0, 0.5, 3])
    case([[1.5, -1, 1000], [-1000, 0.001, -0.001]], gives=[[1.5, 0, 1000], [0, 0.001, 0]], hint="z may have any number of axes, and entries of any size.")  # fmt: skip
    case([[[-4], [0.25]], [[7.5], [-1]]], gives=[[[0], [0.25]], [[7.5], [0]]])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.normal(0, 5, rng.integers(1, 5, rng.integers(1, 4)))
        case(z, gives=(z + np.abs(z)) / 2)
    ### END HIDDEN TESTS


# %% [markdown] id="relu_grad_task"
# ### Exercise: the ReLU's slope
#
# Return the ReLU's slope at each pre-activation in `z`, of any shape, in a new array of the same
# shape: 1 where $z > 0$ and 0 where $z < 0$. At exactly 0, any value from 0 to 1 passes.


# %% answer="relu_grad"
def relu_grad(z: Array) -> Array:
    """The ReLU's slope at each pre-activation in z."""
    ### BEGIN SOLUTION
    return np.where(z > 0, 1.0, 0.0)
    ### END SOLUTION


# %% test="relu_grad" points=1
@course_lib.check
def relu_grad_test(case):
    case([-2, 0.5, 3, -0.25], gives=[0, 1, 1, 0])
    case([[1e-7, -1e-7, 1000], [-1000, 2, -3]], gives=[[1, 0, 1], [0, 1, 0]], hint="z may have any number of axes, and entries of any size.", mistakes={
        "A tiny positive z does not get the full slope. Is there a threshold, or a small number added?": lambda got: got[0][0] < 0.999 and np.allclose(got[1], [0, 1, 0]),
    })  # fmt: skip
    case([[[-4], [0.25]], [[7.5], [-1]]], gives=[[[0], [1]], [[1], [0]]])
    case.settle()
    slopes = case.run([-1, 0, 1], shape=(3,))
    case.expect(0 <= slopes[1] <= 1, "At exactly 0, the slope must lie between 0 and 1.")
    case.same(slopes[::2], gives=[0, 1], what="the slopes at -1 and 1")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z = rng.normal(0, 5, rng.integers(1, 5, rng.integers(1, 4)))
        case(z, gives=(1 + np.sign(z)) / 2)
    ### END HIDDEN TESTS


# %% [markdown] id="leaky_relu_task"
# ### Exercise: leaky ReLU
#
# Return $z$ where $z \ge 0$ and $a z$ elsewhere, for each entry of `z`, of any shape, in a new array
# of the same shape. The slope `a` is a number with $0 < a < 1$.


# %% answer="leaky_relu"
def leaky_relu(z: Array, a: float) -> Array:
    """Each entry of z, scaled by a where it is negative."""
    ### BEGIN SOLUTION
    return np.where(z >= 0, z, a * z)
    ### END SOLUTION


# %% test="leaky_relu" points=1
@course_lib.check
def leaky_relu_test(case):
    case([-2, 0, 0.1, 3], 0.2, gives=[-0.4, 0, 0.1, 3])
    case([[1.5, -1, 1000], [-1000, 2, -0.5]], 0.01, gives=[[1.5, -0.01, 1000], [-10, 2, -0.005]], hint="z may have any number of axes, and entries of any size.")  # fmt: skip
    case([[[-4], [0.25]], [[7.5], [-1]]], 0.9, gives=[[[-3.6], [0.25]], [[7.5], [-0.9]]])
    case([[[-2.4, -0.8, -5.1, 0]], [[-3.7, 0.9, 0.5, -6.2]], [[7.7, 2.7, -6.5, 0.2]], [[0.9, -5, 0.6, 6.8]]], 0.76, gives=...)  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z, a = rng.normal(0, 5, rng.integers(1, 5, rng.integers(1, 4))), rng.uniform(0.01, 0.99)
        case(z, a, gives=((1 + a) * z + (1 - a) * np.abs(z)) / 2)
    ### END HIDDEN TESTS


# %% [markdown] id="leaky_relu_grad_task"
# ### Exercise: the leaky ReLU's slope
#
# Return the slope at each pre-activation in `z`, of any shape, in a new array of the same shape: 1
# where $z > 0$ and `a` where $z < 0$, with $0 < a < 1$. At exactly 0, any value from `a` to 1 passes.


# %% answer="leaky_relu_grad"
def leaky_relu_grad(z: Array, a: float) -> Array:
    """The leaky ReLU's slope at each pre-activation in z."""
    ### BEGIN SOLUTION
    return np.where(z > 0, 1.0, a)
    ### END SOLUTION


# %% test="leaky_relu_grad" points=1
@course_lib.check
def leaky_relu_grad_test(case):
    case([-2, 0.1, 3, -0.25], 0.2, gives=[0.2, 1, 1, 0.2])
    case([[1e-7, -1e-7, 1000], [-1000, 2, -3]], 0.01, gives=[[1, 0.01, 1], [0.01, 1, 0.01]], hint="z may have any number of axes, and entries of any size.", mistakes={
        "A tiny positive z does not get the full slope. Is there a threshold, or a small number added?": lambda got: got[0][0] < 0.999 and np.allclose(got[1], [0.01, 1, 0.01]),
    })  # fmt: skip
    case([[[-4], [0.25]], [[7.5], [-1]]], 0.9, gives=[[[0.9], [1]], [[1], [0.9]]])
    for a in (0.2, 0.9):
        slopes = case.run([-1, 0, 1], a, shape=(3,))
        case.expect(
            a - 1e-9 <= slopes[1] <= 1 + 1e-9, "At exactly 0, the slope must lie between a and 1."
        )
        case.same(slopes[::2], gives=[a, 1], what="the slopes at -1 and 1")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        z, a = rng.normal(0, 5, rng.integers(1, 5, rng.integers(1, 4))), rng.uniform(0.01, 0.99)
        case(z, a, gives=((1 + a) + (1 - a) * np.sign(z)) / 2)
    ### END HIDDEN TESTS


# %% id="show_rectifiers" tags=["demo"]
@course_lib.demo("relu", "relu_grad", "leaky_relu", "leaky_relu_grad")
def show_rectifiers():
    leaky = (lambda z: leaky_relu(z, 0.1), lambda z: leaky_relu_grad(z, 0.1))
    figures.rectifiers({"ReLU": (relu, relu_grad), "leaky ReLU, $a$ = 0.1": leaky})


# %% [markdown] id="chain"
# The ReLU's slope is a switch. A unit that is on passes the error back whole, and one that is off
# passes nothing. The leaky version never quite closes.
#
# ## A product of many factors
#
# Why should the size of a slope matter so much? Take the thinnest deep network there is, a chain of
# $K$ units with one in each layer. Starting from the input $a^{(0)}$, unit $k$ computes
#
# $$z^{(k)} = w^{(k)} a^{(k-1)} + b^{(k)}, \qquad a^{(k)} = f(z^{(k)}) .$$
#
# A small change in $a^{(k-1)}$ is multiplied by the weight on its way to $z^{(k)}$, and then by the
# slope on its way to $a^{(k)}$. By the chain rule, the effect of the input on the output is the
# product of all these factors:
#
# $$\frac{\partial a^{(K)}}{\partial a^{(0)}} = \prod_{k=1}^{K} w^{(k)} f'(z^{(k)}) .$$

# %% [markdown] id="chain_bound_task"
# ### Derive: the gradient through a chain of sigmoids
#
# Let all $K$ units be sigmoids, and let every weight satisfy $|w^{(k)}| \le w$, where $w > 0$. The
# biases can be anything. What is the largest that the absolute value of this derivative can be?
# Return the bound in the symbols `w` and `K`.


# %% answer="chain_bound"
def chain_bound(w: sp.Symbol, K: sp.Symbol) -> sp.Expr:
    """The largest derivative of a chain of K sigmoid units whose weights are at most w in size."""
    ### BEGIN SOLUTION
    return (w / 4) ** K
    ### END SOLUTION


# %% test="chain_bound" points=1
@course_lib.check
def chain_bound_test(case):
    case.formula(w=2.7, K=5, gives=...)
    case.formula(w=5.3, K=12, gives=...)
    case.formula(w=0.9, K=3, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        w, K = rng.uniform(2, 7), int(rng.integers(1, 9))
        case.formula(w=w, K=K, gives=np.prod([w * 0.5 * 0.5] * K))
    ### END HIDDEN TESTS


# %% [markdown] id="vanishing"
# Whatever the activation, each layer contributes one weight and one slope, so the gradient changes
# exponentially with depth. With weights no larger than 1, ten sigmoids leave less than a millionth
# of it. The early layers then hardly move, and the later ones are left to work on random features.
# This is the **vanishing gradient** problem.
#
# If the typical factor is above 1, the product grows exponentially instead. That is an **exploding
# gradient**, and a single step can throw the weights far away. A different learning rate is no
# real cure for either, since one rate must serve all the layers.
#
# ## Measuring it, layer by layer
#
# Wide layers behave in the same way, with a matrix in place of each weight. Recall the error
# $\delta^{(k)}$, the gradient of the loss with respect to the pre-activation $Z^{(k)}$. Here it has
# a row for each sample, so it is the matrix that chapter 6 called $D^{(k)}$. It travels back by
#
# $$\delta^{(k)} = \left( \delta^{(k+1)} \, W^{(k+1)\top} \right) \odot f'(Z^{(k)}) ,$$
#
# where $\odot$ multiplies entry by entry. A layer's weight gradient is its input times its error, so
# the size of the error tells us how strongly the loss pulls on that layer. We measure it by the
# **norm** $\lVert \delta \rVert$, the square root of the sum of the squares of all its entries.

# %% [markdown] id="delta_norms_task"
# ### Exercise: the size of the error in each layer
#
# Return the norms of $\delta^{(1)}, \dots, \delta^{(K)}$, **first layer first**, with shape (K,).
#
# - `layers` is a list of $K \ge 1$ pairs `(W, b)`, first layer first. Each `W` has shape
#   (inputs, units), and the widths may differ.
# - `Zs` is the list of the same layers' pre-activations, each of shape (n, units).
# - `delta` is $\delta^{(K)}$, shaped like `Zs[-1]`. It already holds the last layer's slope.
# - `f_grad` is a function that maps an array of pre-activations to their slopes.


# %% answer="delta_norms"
def delta_norms(
    layers: list[tuple[Array, Array]], Zs: list[Array], delta: Array, f_grad: Callable
) -> Array:
    """The norm of each layer's error (K,), given the last layer's error delta."""
    ### BEGIN SOLUTION
    errors = [delta]
    for k in reversed(range(len(layers) - 1)):
        W_above, _ = layers[k + 1]
        delta = (delta @ W_above.T) * f_grad(Zs[k])
        errors.append(delta)
    return np.array([np.linalg.norm(error) for error in errors[::-1]])
    ### END SOLUTION


# %% test="delta_norms" points=3
@course_lib.check
def delta_norms_test(case):
    def slope(z):
        """the slope cos(z)"""
        return np.cos(z)

    def other_slope(z):
        """the slope z / 2"""
        return z / 2

    def network(n, widths):
        """Fixed, irregular layers, pre-activations and a last error."""
        numbers = iter(np.round(2 * np.sin(np.arange(1, 200) ** 2), 1))
        fill = lambda *shape: np.fromiter(numbers, float, np.prod(shape)).reshape(shape)
        layers = [(fill(d, q), fill(q)) for d, q in zip(widths, widths[1:])]
        return layers, [fill(n, q) for q in widths[1:]], fill(n, widths[-1])

    case(*network(2, [2, 2, 2, 2]), slope, gives=..., mistakes={
        "There is one norm too many. The input is not a layer.": lambda got: len(got) == 4,
        "The result is an array that holds None. A list's reverse and append change the list itself, and return None.": lambda got: got.item() is None,
    })  # fmt: skip
    case(*network(5, [2, 4, 3, 1, 6]), other_slope, gives=...)
    case(*network(1, [3, 1, 2]), slope, gives=...)
    case(*network(3, [1, 2]), slope, gives=..., hint="One layer has one error: the one that is given.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, widths = rng.integers(1, 5), rng.integers(1, 6, rng.integers(2, 7))
        layers = [(rng.normal(size=s), rng.normal(size=s[1])) for s in zip(widths, widths[1:])]
        Zs = [rng.normal(size=(n, q)) for q in widths[1:]]
        errors = [rng.normal(size=(n, widths[-1]))]
        for (W, _), Z in zip(layers[:0:-1], Zs[-2::-1]):
            errors.insert(0, np.einsum("ij,hj,ih->ih", errors[0], W, np.cos(Z)))
        case(layers, Zs, errors[-1], slope, gives=np.sqrt([np.sum(e * e) for e in errors]))
    ### END HIDDEN TESTS


# %% [markdown] id="probe"
# To try it we need a network. The code below builds one with random weights, 100 units wide, feeds it
# random inputs and makes up an error for its last layer. The forward pass, and later the training
# loop, come from `course_lib.models`. They are the ones of chapter 6, with a linear last layer.


# %% id="random_network"
def random_network(depth: int, f: Callable, std: float) -> tuple[list, list, Array]:
    """The layers, pre-activations and last error of a network with `depth` hidden layers."""
    rng = np.random.default_rng(0)
    X, delta = rng.normal(size=(2, 16, 100))
    layers = [(rng.normal(0, std, (100, 100)), np.zeros(100)) for _ in range(depth + 1)]
    return layers, nets.pre_activations(layers, X, f), delta


# %% [markdown] id="explore"
# ### Explore: depth, activation and weight scale
#
# On the left is the norm of each layer's error, relative to the last layer's, on a logarithmic axis.
# Read it from right to left, as the error travels. On the right are the slopes of the hidden units.
#
# 1. With the sigmoid, add layers. Why is the curve a straight line?
# 2. Raise the standard deviation of the weights until the sigmoid's curve is level. What has
#    happened to most of the slopes?
# 3. Find the standard deviation that levels the curve for tanh, and then for the ReLU.


# %% id="explore_depth" tags=["demo"]
@course_lib.demo("sigmoid", "sigmoid_grad", "tanh_grad", "relu", "relu_grad", "delta_norms")
def explore_depth():
    activations = {
        "sigmoid": (sigmoid, sigmoid_grad),
        "tanh": (np.tanh, tanh_grad),
        "ReLU": (relu, relu_grad),
    }

    def measure(activation, depth, std):
        f, f_grad = activations[activation]
        layers, Zs, delta = random_network(depth, f, std)
        return delta_norms(layers, Zs, delta, f_grad), f_grad(np.array(Zs[:-1]))

    figures.depth_explorer(measure)
    return measure


# %% [markdown] id="variance"
# ## How large should the weights start?
#
# A constant factor per layer makes a straight line on a logarithmic axis. The sigmoid's line is level
# only for weights so large that half the units are saturated. For the ReLU it is level near a standard
# deviation of 0.14, and we can work out why.
#
# ### A refresher: expectation and variance
#
# Recall from chapter 1 that the **expectation** $\mathrm{E}[x]$ is what the mean of many draws of
# $x$ settles on, and that the variance is the expected squared distance from it. Multiply out the
# square:
#
# $$\operatorname{Var}(x) = \mathrm{E}\left[ (x - \mathrm{E}[x])^2 \right] = \mathrm{E}[x^2] - \mathrm{E}[x]^2 .$$
#
# We call $\mathrm{E}[x^2]$ the **mean square**. When the mean is 0, it is the variance. A unit
# multiplies random quantities and adds them up, so we need chapter 1's four rules, and a fifth for
# the variance of a product. In them $c$ is a constant, and two quantities are independent if
# knowing one tells us nothing about the other.
#
# | Rule | Holds |
# |---|---|
# | $\mathrm{E}[x + c y] = \mathrm{E}[x] + c \, \mathrm{E}[y]$ | always |
# | $\operatorname{Var}(c x) = c^2 \, \operatorname{Var}(x)$ | always |
# | $\mathrm{E}[x y] = \mathrm{E}[x] \, \mathrm{E}[y]$ | if $x$ and $y$ are independent |
# | $\operatorname{Var}(x + y) = \operatorname{Var}(x) + \operatorname{Var}(y)$ | if they are independent |
# | $\operatorname{Var}(x y) = \operatorname{Var}(x) \, \mathrm{E}[y^2]$ | if they are independent, and $\mathrm{E}[x] = 0$ |
#
# The last two follow from the third. Take means of 0: then the middle term of
# $(x + y)^2 = x^2 + 2 x y + y^2$ has expectation 0, and the two variances remain. And the square of
# a product is $x^2 y^2$, whose factors are independent too.
#
# Try the rules before you look at the next demo. It draws $x$ with mean 0 and variance 4, and an
# independent $y$ with mean 1 and variance 9. What are the variances of $x + y$, of $x + x$ and of
# $x y$?


# %% id="try_the_rules" tags=["demo"]
@course_lib.demo()
def try_the_rules():
    rng = np.random.default_rng(0)
    x, y = rng.normal(0, 2, 500_000), rng.normal(1, 3, 500_000)
    variances = {"x + y": np.var(x + y), "x + x": np.var(x + x), "x y": np.var(x * y)}
    for name, variance in variances.items():
        print(f"Var({name}) ≈ {variance:.0f}")
    return variances


# %% [markdown] id="mean_square"
# Independent draws partly cancel, so their variances only add: $4 + 9$. But $x + x$ is $2x$, in
# which nothing cancels, and its variance is $2^2 \times 4$. The product has $4 \times 10$, since
# the mean square of $y$ is $9 + 1^2$.
#
# ### Across one layer
#
# We measure a signal's scale by its mean square, because a ReLU's outputs do not have mean 0. A
# unit with $d$ inputs $a_i$ and a zero bias has $z = \sum_i w_i a_i$. Suppose that every input has
# the same mean square, $\mathrm{E}[a^2]$. Draw the weights independently of each other and of the
# inputs, symmetrically about 0, with variance $v$. Squaring the sum gives a term for every pair of
# inputs:
#
# $$\mathrm{E}[z^2] = \sum_{i=1}^{d} \sum_{j=1}^{d} \mathrm{E}[w_i w_j] \, \mathrm{E}[a_i a_j] = d \, v \, \mathrm{E}[a^2] .$$
#
# The second step holds because two different weights are independent with mean 0, so their product
# averages to 0. Only the $d$ terms with $i = j$ remain, and in each of them $\mathrm{E}[w_i^2] = v$.
#
# That takes us across the weights. It remains to cross the activation.
#
# Watch what a ReLU does to each half of a symmetric signal.


# %% id="show_relu_halves" tags=["demo"]
@course_lib.demo()
def show_relu_halves():
    figures.through_a_relu(np.random.default_rng(0).normal(size=20_000))


# %% [markdown] id="relu_weight_variance_task"
# ### Derive: the variance that keeps a ReLU layer's scale
#
# The inputs are $a = \max(0, z_{\text{prev}})$, where $z_{\text{prev}}$ is distributed symmetrically
# about 0. How much of the mean square of $z_{\text{prev}}$ survives the ReLU? Use your answer to find
# the **variance** $v$ for which $\mathrm{E}[z^2] = \mathrm{E}[z_{\text{prev}}^2]$. Return it in the
# symbol `d`, the number of inputs.


# %% answer="relu_weight_variance"
def relu_weight_variance(d: sp.Symbol) -> sp.Expr:
    """The weight variance that keeps the mean square through a ReLU layer with d inputs."""
    ### BEGIN SOLUTION
    return 2 / d
    ### END SOLUTION


# %% test="relu_weight_variance" points=1
@course_lib.check
def relu_weight_variance_test(case):
    case.formula(d=37, gives=...)
    case.formula(d=113, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        d, z = int(rng.integers(3, 500)), np.outer([1, -1], rng.normal(size=5))
        case.formula(d=d, gives=np.sum(z**2) / (d * np.sum(z[z > 0] ** 2)))
    ### END HIDDEN TESTS


# %% [markdown] id="initialisations"
# In general, if the activation keeps a share $c$ of the mean square, a layer multiplies it by
# $c \, d \, v$, and we want that factor to be 1. For the activations below, the backward pass gives
# the same condition with the layer's number of units, $q$, in place of $d$, because the error
# crosses the transposed matrix.
#
# - Near zero, tanh is almost the identity, so $c \approx 1$. One variance cannot satisfy both
#   directions unless $d = q$, so **Xavier initialisation** uses the mean of the two widths and sets
#   $v = 2 / (d + q)$.
# - For the ReLU, the forward condition gives the variance that you have just derived. That is **He
#   initialisation**. For $d = 100$, its root is the standard deviation of 0.14 that you found by
#   hand.
#
# <details><summary>The ReLU's share, worked out</summary>
#
# A ReLU zeroes the negative half of a symmetric signal and leaves the rest alone. The two halves
# have the same squares, so $c = \frac12$, and $v = 2 / d$.
#
# </details>

# %% [markdown] id="he_init_task"
# ### Exercise: He initialisation
#
# Return a weight matrix of shape (d, q) for a layer with `d` inputs and `q` units, both positive
# integers. Draw its entries independently from the NumPy generator `rng`, with mean 0 and the
# variance that keeps a ReLU layer's scale, as you derived it above. A Gaussian, from `rng.normal`,
# is usual, but any symmetric distribution with that variance passes.


# %% answer="he_init"
def he_init(d: int, q: int, rng: np.random.Generator) -> Array:
    """Random weights (d, q) that keep the scale of a ReLU layer."""
    ### BEGIN SOLUTION
    return rng.normal(0, np.sqrt(2 / d), size=(d, q))
    ### END SOLUTION


# %% test="he_init" points=2
@course_lib.check
def he_init_test(case):
    near = lambda value, target: abs(value / target - 1) < 0.06

    W = case.run(80, 500, np.random.default_rng(0))
    case.expect(np.shape(W) != (500, 80), "The matrix is transposed. It needs a row for each input.")  # fmt: skip
    case.expect(np.shape(W) != (2,), "Only two numbers are drawn, as when the shape is passed as the mean. Pass it as size.")  # fmt: skip
    W = case.run(80, 500, np.random.default_rng(0), shape=(80, 500))
    case.expect(abs(W.mean()) < 0.05 * W.std(), "The entries must be random, with mean 0.", mistakes={
        "The scale is passed as the mean. Look at the order of the generator's arguments.": near(W.var(), 1) and abs(W.mean() - 0.158) < 0.03,
        "No weight is negative. Draw from a symmetric distribution with mean 0.": 0 <= W.min() < W.max(),
        "Every weight is the same number. Each entry needs a random draw of its own.": W.min() == W.max() != 0,
    })  # fmt: skip
    case.expect(near(W.var(), 0.025), "With 80 inputs, the variance must be close to 0.025.", mistakes={
        "The variance is used as the standard deviation.": near(W.var(), 0.000625),
        "The variance depends on the number of units. It should depend on the number of inputs.": near(W.var(), 0.004),
        "This is Xavier initialisation, which uses both widths.": near(W.var(), 2 / 580),
        "The variance depends on the number of weights. Only one unit's inputs count.": near(W.var(), 0.00005),
        "The variance is half what it should be. The ReLU discards half of the signal.": near(W.var(), 0.0125),
        "The variance is a quarter of what it should be. Is the 2 on the wrong side of the fraction?": near(W.var(), 0.00625),
        "The variance is a third of what it should be. The limit of a uniform draw is not its standard deviation.": near(W.var(), 0.025 / 3),
        "The square root covers only part of the variance.": near(W.var(), 0.05) or near(W.var(), 0.025 / 80),
        "The draws are divided by the standard deviation, or its fraction is upside down.": near(W.var(), 40),
        "The draws are not scaled. Their variance is still 1.": near(W.var(), 1),
    })  # fmt: skip
    case.expect(
        near(W.var(axis=0).mean(), W.var()) and near(W.var(axis=1).mean(), W.var()),
        "Rows or columns repeat. Every entry needs its own draw.",
    )
    same, other = (case.run(80, 500, np.random.default_rng(s), shape=(80, 500)) for s in (0, 1))
    case.expect(
        np.array_equal(W, same) and not np.array_equal(W, other),
        "The weights must come from rng, and not from np.random or a generator of your own.",
    )
    for d, q, variance in [(500, 50, 0.004), (1, 25_000, 2), (25_000, 1, 0.00008)]:
        W = case.run(d, q, np.random.default_rng(2), shape=(d, q))
        case.expect(near(np.mean(W**2), variance), "The variance must follow the number of inputs.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(2):
        d, q = map(int, rng.integers(150, 250, size=2))
        W = case.run(d, q, rng, shape=(d, q))
        case.expect(near(np.sum(W**2) / q, 2), "The variance must follow the number of inputs.")
    ### END HIDDEN TESTS


# %% [markdown] id="trap"
# ### Trap: "ReLU solves the vanishing gradient problem"
#
# It eases the problem, and does not end it. Each factor in the product is a slope *and* a weight
# matrix, and the ReLU mends only the slope. Nor must a sigmoid network's gradient vanish. Here the
# error travels back through 30 hidden layers of width 100, in four networks.


# %% id="compare_four_networks" tags=["demo"]
@course_lib.demo("sigmoid", "sigmoid_grad", "relu", "relu_grad", "delta_norms")
def compare_four_networks():
    curves = {}
    for name, f, f_grad, std in [
        ("sigmoid, std 3", sigmoid, sigmoid_grad, 3),
        ("ReLU, He", relu, relu_grad, 0.1414),
        ("sigmoid, Xavier", sigmoid, sigmoid_grad, 0.1),
        ("ReLU, std 0.01", relu, relu_grad, 0.01),
    ]:
        norms = delta_norms(*random_network(30, f, std), f_grad)
        curves[name] = norms / norms[-1]
        print(f"{name:16} the error changes by a factor of {curves[name][0]:.1e}")
    figures.error_profiles(curves)
    return curves


# %% [markdown] id="training"
# The sigmoid with Xavier weights shrinks the error by a factor of about $10^{-19}$, and with large
# weights it *grows* it by about $10^{6}$. The worst of the four is a ReLU network: with
# harmless-looking weights of size 0.01, the factor is about $10^{-35}$. Only the ReLU with He
# weights keeps it near 1. The activation and the initialisation must be chosen together.
#
# ## Does it train?
#
# So far we have only measured gradients at the start. Now let two networks, each with ten hidden
# layers of 24 units, try to learn a sine wave from 40 points. They get the same squared loss,
# learning rate and number of steps.


# %% id="wave_problem"
def wave_problem() -> tuple[Array, Array, Callable, list[tuple[int, int]]]:
    """Inputs, targets, the loss with its gradient, and the shape of each weight matrix."""
    X = np.linspace(-2, 2, 40)[:, None]
    Y = np.sin(3 * X)

    def objective(Y_hat):
        residual = (Y_hat - Y).ravel()
        return residual @ residual / (2 * len(Y)), residual[:, None] / len(Y)

    return X, Y, objective, [(1, 24)] + [(24, 24)] * 9 + [(24, 1)]


# %% id="train_deep_networks" tags=["demo"]
@course_lib.demo("sigmoid", "sigmoid_grad", "relu", "relu_grad", "he_init")
def train_deep_networks():
    X, Y, objective, shapes = wave_problem()

    def xavier_init(d, q, rng):
        limit = np.sqrt(6 / (d + q))  # a uniform draw has variance limit² / 3
        return rng.uniform(-limit, limit, (d, q))

    runs = {}
    for name, f, f_grad, init in [
        ("sigmoid, Xavier", course_lib.timed(sigmoid), course_lib.timed(sigmoid_grad), xavier_init),
        ("ReLU, He", course_lib.timed(relu), course_lib.timed(relu_grad), he_init),
    ]:
        rng = np.random.default_rng(0)
        layers = [(init(d, q, rng), np.zeros(q)) for d, q in shapes]
        layers, losses = training.train(layers, X, f, f_grad, objective, lr=0.01, steps=1000)
        runs[name] = losses, nets.outputs(layers, X, f)
        print(f"{name:16} loss {losses[0]:.3f} at the start, {losses[-1]:.3f} at the end")
    figures.training(X, Y, runs)
    return runs


# %% [markdown] id="playground_text"
# The sigmoid network learns the mean of the targets, which its last layer can do alone, and stops
# at a loss of about 0.26. Its prediction is a flat line. The ReLU network, of the same size and
# trained by the same algorithm, already follows most of the wave.
#
# ### Explore: the playground, six layers deep
#
# Here the playground runs your activations, their slopes and your `he_init`, once they pass. Under
# each layer is the norm of its weights' gradient, so you can read a network's prospects before it
# takes a step.
#
# 1. Read the norms from right to left, and then play. Take away layers until the network learns.
# 2. Back at six layers, try each activation with each kind of starting weights. From the norms
#    alone, predict which pairs will learn, stand still or blow up.
# 3. With the ReLU and small weights, the norms are all alike. Why does nothing happen?


# %% id="explore_playground" tags=["demo"]
@course_lib.demo()
def explore_playground():
    activations = ["sigmoid", "relu", "leaky_relu"]
    slopes = ["sigmoid_grad", "tanh_grad", "relu_grad", "leaky_relu_grad"]
    course_lib.lab(
        "playground",
        yours=[*activations, *slopes, "he_init"],
        depth=6,
        width=8,
        weights="Xavier",
        optimiser="Plain",
        rate=0.1,
        seed=0,
        fixed=["optimiser", "backward"],
    )


# %% [markdown] id="dead"
# A weight's gradient is an error times a signal. Small weights shrink the error on its way back and
# the signal on its way forward, so every layer's gradient is tiny, wherever that layer stands.
#
# ## Dead units
#
# The ReLU has a weakness of its own. Suppose that one large step leaves a unit's pre-activation
# negative for every sample. Its slope is then 0 on every sample, so its weights and bias get no
# gradient, and cannot move to put things right. It is a **dead ReLU**, and only a change in the
# layers before it can revive it.
#
# Here is a single unit, $f(x + b)$, with inputs from $-2$ to $2$. Its targets were made with $b = 0$,
# but its bias has been knocked down to $-3$. Can gradient descent bring it back?


# %% id="revive_a_unit" tags=["demo"]
@course_lib.demo("relu", "relu_grad", "leaky_relu", "leaky_relu_grad")
def revive_a_unit():
    x = np.linspace(-2, 2, 40)
    paths = {}
    for name, f, f_grad in [
        ("ReLU", relu, relu_grad),
        ("leaky ReLU, $a$ = 0.1", lambda z: leaky_relu(z, 0.1), lambda z: leaky_relu_grad(z, 0.1)),
    ]:
        path = paths[name] = [-3.0]
        for _ in range(80):
            z = x + path[-1]
            path.append(path[-1] - 0.5 * np.mean((f(z) - f(x)) * f_grad(z)))
    figures.bias_paths(paths)
    return paths


# %% [markdown] id="clipping"
# The ReLU's bias never moves. The leaky unit creeps up on its small slope until some samples reach
# the steep side, and then recovers quickly. That is what the leak is for.
#
# ## Clipping
#
# Better still is not to take the large step. **Gradient clipping** treats the gradients of all the
# parameters as one long vector $\mathbf{g}$, and shortens it if its norm is above a limit $m$:
#
# $$\mathbf{g} \leftarrow \frac{m}{\lVert \mathbf{g} \rVert} \, \mathbf{g} \qquad (\lVert \mathbf{g} \rVert > m) .$$
#
# Every entry shrinks by the same factor, so the step keeps its downhill direction, and its length is
# never more than $\eta m$.

# %% [markdown] id="clip_by_norm_task"
# ### Exercise: clip by norm
#
# `grads` is a list of one or more arrays, of any shapes, and `limit` is the positive number $m$.
# Take **one** norm over all the entries of all the arrays. Return a list of arrays of the same shapes,
# in the same order: scaled down to a joint norm of `limit` if the norm is above it, and with the same
# values otherwise. The gradient may be zero. Leave `grads` and its arrays as they are.


# %% answer="clip_by_norm"
def clip_by_norm(grads: list[Array], limit: float) -> list[Array]:
    """The gradients, scaled down together if their joint norm is above the limit."""
    ### BEGIN SOLUTION
    norm = np.sqrt(sum(np.sum(g**2) for g in grads))
    return [g * (limit / max(norm, limit)) for g in grads]
    ### END SOLUTION


# %% test="clip_by_norm" points=2
@course_lib.check
def clip_by_norm_test(case):
    dW, db = np.array([[1.0, -2, 0], [4, 2, 0]]), np.array([0.0, -12])
    case([dW, db], 2.6, gives=([[0.2, -0.4, 0], [0.8, 0.4, 0]], [0, -2.4]), mistakes={
        "It works for one array, but arrays of different shapes cannot be stacked or added as they are.": ValueError,
    })  # fmt: skip
    case([dW, db], 20.0, gives=[dW, db])
    case([dW, db], 13.0, gives=[dW, db], hint="This gradient is exactly at the limit.")
    case([np.array([[0.3], [-0.4]])], 0.25, gives=[np.array([[0.15], [-0.2]])], mistakes={
        "The result is slightly too short. Is a small number added to the norm?": lambda got: 0 < got[0][1][0] + 0.2 < 0.001,
        "It works for one array, but arrays of different shapes cannot be stacked or added as they are.": ([[0.15], [-0.2]],),
    })  # fmt: skip
    case([np.array([0.3, -0.4])], 0.4, gives=[np.array([0.24, -0.32])])
    case([np.array([200.0]), np.array([[[-300.0]]]), np.array([600.0])], 7.0, gives=([2], [[[-3]]], [6]))  # fmt: skip
    case([0 * dW, 0 * db], 1.0, gives=[0 * dW, 0 * db], hint="A zero gradient stays zero.", mistakes={
        "A zero gradient is divided by its norm. It needs no scaling.": lambda got: np.isnan(got[0]).all(),
    })  # fmt: skip
    case([np.array([-0.5, 0.4], float), np.array([0.2, 3.1], float), np.array([[-0.2, -1.2], [-0.9, 1.1]], float)], 2.2, gives=...)  # fmt: skip
    case([np.array([0.1, 0], float), np.array([0, 0.2, 0.1], float), np.array([-0.7, -1.3, -0.9], float)], 3.9, gives=...)  # fmt: skip
    case.settle()
    case([dW, db], 12.35, gives=[0.95 * dW, 0.95 * db], mistakes={
        "No array is above the limit by itself, but together they are. Compare the joint norm.": [dW, db],
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        shapes = [rng.integers(1, 4, rng.integers(1, 3)) for _ in range(rng.integers(1, 5))]
        grads, limit = [rng.normal(size=shape) for shape in shapes], rng.uniform(0.2, 4)
        length = np.linalg.norm(np.concatenate(grads, axis=None))
        case(grads, limit, gives=[g / length * min(length, limit) for g in grads])
    ### END HIDDEN TESTS


# %% [markdown] id="rescue"
# To see it work, spoil the ReLU network by multiplying every starting weight by 1.5. Over eleven
# layers, that multiplies the output by $1.5^{11} \approx 86$.


# %% id="train_with_clipping" tags=["demo"]
@course_lib.demo("relu", "relu_grad", "he_init", "clip_by_norm")
def train_with_clipping():
    X, _, objective, shapes = wave_problem()
    rng = np.random.default_rng(0)
    layers = [(1.5 * he_init(d, q, rng), np.zeros(q)) for d, q in shapes]
    f, f_grad = course_lib.timed(relu), course_lib.timed(relu_grad)
    runs = {}
    for name, adjust in [("unclipped", list), ("clipped at 1", lambda g: clip_by_norm(g, 1.0))]:
        _, losses = training.train(layers, X, f, f_grad, objective, 0.01, 300, adjust)
        runs[name] = losses
        print(f"{name:13} loss {losses[0]:.0f} at step 1, {losses[-1]:.3g} at step {len(losses)}")
    return runs


# %% [markdown] id="onwards"
# Unclipped, the run blows up within a few steps: the outputs pass $10^8$, where the trainer gives
# up and reports a loss of `inf`. Clipped, the same network brings its loss down to a small fraction
# of where it began. Clipping does nothing for a gradient that vanishes, but it is cheap insurance
# against one that explodes.
#
# We can now carry the error safely from the last layer to the first. But that error has to come
# from somewhere. What if the loss hands the last layer almost nothing, just when the network is most
# wrong? That is the question of chapter 8.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** Random weights are a nuisance. Why not start every weight of a layer at the same well-chosen
# constant, and every bias at zero?
#
# <details><summary>Answer</summary>
#
# The units of a layer would compute the same output. With equal weights above them, they would also
# receive the same error and make the same update, so they would stay copies for ever. The layer
# would be worth one unit. Randomness tells the units apart, and the variance only sets the scale.
#
# </details>
#
# **2.** The identity, $f(z) = z$, has slope 1 everywhere and never dies. Why not use it?
#
# <details><summary>Answer</summary>
#
# The layers would collapse into one, as chapter 5 showed. The ReLU is linear for any one sample, as
# long as no unit switches, but different samples switch on different units. That is enough to bend
# the function.
#
# </details>
#
# **3.** What weight variance keeps the scale of a leaky ReLU layer?
#
# <details><summary>Answer</summary>
#
# The positive half of the mean square survives whole, and the negative half is multiplied by $a^2$.
# So $c = (1 + a^2) / 2$, and $v = 1 / (c \, d)$. For $a = 0.1$, that is within 1% of He's variance.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - The backward pass sees only an activation's slope: 0 for the step, at most a quarter for the
#   sigmoid, at most 1 for tanh, and exactly 1 for a ReLU that is on.
# - The error meets one weight matrix and one slope per layer, so it vanishes or explodes
#   exponentially unless their joint effect is close to 1.
# - Xavier initialisation arranges that for tanh, and He initialisation for the ReLU.
# - A ReLU that is off for every sample gets no gradient. A leak lets it recover.
# - Clipping limits the length of a step and keeps its direction.

# %% [markdown] id="reading"
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, [*Dive into Deep Learning*](https://d2l.ai/chapter_multilayer-perceptrons/numerical-stability-and-init.html),
#   the section "Numerical Stability and Initialization": Xavier's variance, and the symmetry of units.
# - Stanford's CS231n notes, [Neural Networks Part 1](https://cs231n.github.io/neural-networks-1/):
#   the merits and faults of each activation in practice, and one more, the maxout unit.
