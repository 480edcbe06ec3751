# %% [markdown] id="title" blurb="Solve for the best line at once, or walk downhill to it?"
# # 2. Closed form or gradient descent
#
# Chapter 1 found the best line through the penguins by trying 13,000 of them. With ten parameters
# that search would never end, and a neural network has thousands. How do you find the bottom of a
# bowl without visiting all of it?
#
# This chapter makes the third choice, the optimiser, and makes it twice. One method jumps straight
# to the bottom. The other feels its way down, and is the one that trains neural networks. By the
# end you will be able to
#
# - differentiate the squared loss, and solve for its minimum exactly;
# - write gradient descent, and say how large a step it can bear;
# - train a model on a few samples at a time;
# - say when each method fails.

# %% id="setup"
from collections.abc import Callable

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array, datasets
from course_lib.figures import closed_form_vs_sgd as figures

course_lib.use_language("en")

# %% [markdown] id="recap"
# We keep the data, the model and the loss of chapter 1. Writing $r_i = \hat y_i - y_i$ for the
# residual of sample $i$,
#
# $$\hat y_i = \sum_{j=1}^{d} X_{ij} w_j + b, \qquad L(\mathbf{w}, b) = \frac{1}{n} \sum_{i=1}^{n} \frac{1}{2} r_i^2 .$$


# %% id="from_chapter_1"
def penguin_data() -> tuple[Array, Array]:
    """Flipper length beyond 20 cm, as one column (342, 1), and mass in kg (342,)."""
    birds = datasets.penguins()
    return birds.flipper_length[:, None] / 10 - 20, birds.body_mass / 1000


def line_loss(X: Array, y: Array, w: Array, b: float) -> float:
    """The squared loss of a linear model on samples (n, d) and targets (n,)."""
    r = np.dot(X, w) + b - y
    return r @ r / (2 * len(r))


# %% [markdown] id="convexity"
# ## Why a bowl is good news
#
# A function is **convex** if the straight chord between any two points of its graph never passes
# below the graph. For all points $\mathbf{u}$ and $\mathbf{v}$, and every $t$ between 0 and 1,
#
# $$f\big((1 - t) \mathbf{u} + t \mathbf{v}\big) \le (1 - t) f(\mathbf{u}) + t f(\mathbf{v}) .$$
#
# It is **strictly convex** if the chord lies strictly above the graph between its ends.


# %% id="show_convexity" tags=["demo"]
@course_lib.demo()
def show_convexity():
    figures.convexity()


# %% [markdown] id="gradient"
# On the right the graph rises above a chord, and there is a **local minimum**, lower than
# everything near it, which is not the **global minimum**, the lowest point of all. On the left that
# cannot happen. Stand where a convex graph is flat. If some other point were lower, the chord to it
# would slope down, and the graph beneath the chord would have to slope down too. So wherever a
# convex function is flat, it is at a global minimum.
#
# Our loss is convex. Move the parameters along any straight line, and each residual changes
# linearly, so its square traces an upward parabola or stays constant. An average of such curves is
# convex. We need only find where $L$ is flat.
#
# ## The gradient
#
# The **partial derivative** $\partial L / \partial w_j$ is the ordinary derivative with respect to
# $w_j$, with all the other parameters held still. The vector of all the partial derivatives is the
# **gradient**, written $\nabla L$. Flat means that the gradient is zero.
#
# A parameter affects the loss only through the residuals, so we use the chain rule: how fast the
# loss changes with a residual, times how fast that residual changes with the parameter.

# %% [markdown] id="sample_partials_task"
# ### Derive: one sample, one feature
#
# For a single sample with a single feature, the loss is $L = \frac12 (w x + b - y)^2$. Return the
# pair $(\partial L / \partial w, \ \partial L / \partial b)$, in that order, in the symbols `x`,
# `y`, `w` and `b`.


# %% answer="sample_partials"
def sample_partials(
    x: sp.Symbol, y: sp.Symbol, w: sp.Symbol, b: sp.Symbol
) -> tuple[sp.Expr, sp.Expr]:
    """The derivatives of one sample's loss with respect to w and to b."""
    ### BEGIN SOLUTION
    residual = w * x + b - y
    return residual * x, residual
    ### END SOLUTION


# %% test="sample_partials" points=1
@course_lib.check
def sample_partials_test(case):
    case.formula(x=1.7, y=0.4, w=-0.9, b=3.3, gives=(2.329, 1.37))
    case.formula(x=-0.6, y=2.9, w=1.3, b=0.8, gives=(1.728, -2.88))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        x, y, w, b = rng.normal(size=4)
        loss = lambda w, b: (w * x + b - y) ** 2 / 2
        slopes = (loss(w + 1, b) - loss(w - 1, b)) / 2, (loss(w, b + 1) - loss(w, b - 1)) / 2
        case.formula(x=x, y=y, w=w, b=b, gives=slopes)
    ### END HIDDEN TESTS


# %% [markdown] id="weight_gradient_task"
# ### Derive: all the weights at once
#
# Now take $n$ samples and $d$ features. The derivative of a mean is the mean of the derivatives,
# and in sample $i$ the weight $w_j$ multiplies $X_{ij}$. Write $\partial L / \partial w_j$ as a sum
# over the samples, and recognise that sum as an entry of a matrix product.
#
# Return the $d \times 1$ column of all the partial derivatives, in terms of the SymPy matrices `X`,
# which is $n \times d$, and `r`, the $n \times 1$ column of residuals $\hat y_i - y_i$. For SymPy
# matrices, `@` multiplies, `.T` transposes, and `X.rows` is $n$.


# %% answer="weight_gradient"
def weight_gradient(X: sp.Matrix, r: sp.Matrix) -> sp.Matrix:
    """The gradient (d, 1) of the squared loss for the weights, from the residuals (n, 1)."""
    ### BEGIN SOLUTION
    return X.T @ r / X.rows
    ### END SOLUTION


# %% test="weight_gradient" points=2
@course_lib.check
def weight_gradient_test(case):
    case.formula(X=[[1.3, -0.4], [0.7, 2.1], [-1.9, 0.6]], r=[0.8, -1.7, 0.3], gives=...)
    case.formula(X=[[0.9, 1.6], [-2.3, 0.2]], r=[1.1, 0.7], gives=[[-0.31], [0.95]])
    case.formula(X=[[0.3, -1.2, 2.6]], r=[-1.4], gives=[[-0.42], [1.68], [-3.64]])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(3):
        n, d = rng.integers([1, 2], 5)
        X, r = rng.normal(size=(n, d)), rng.normal(size=n)
        case.formula(X=X, r=r, gives=[[np.mean((r + x) ** 2 - (r - x) ** 2) / 4] for x in X.T])
    ### END HIDDEN TESTS


# %% [markdown] id="gradient_in_words"
# The pattern that you have found returns in every network of the course. Open this once both
# derivations pass, or if their hints have run out.
#
# <details><summary>The gradient, in symbols and in words</summary>
#
# $$\frac{\partial L}{\partial w_j} = \frac{1}{n} \sum_{i=1}^{n} X_{ij} (\hat y_i - y_i), \qquad \frac{\partial L}{\partial b} = \frac{1}{n} \sum_{i=1}^{n} (\hat y_i - y_i) .$$
#
# Each sample pulls on a weight by its residual times the input that the weight multiplies, and the
# pulls are averaged. The bias is a weight whose input is always 1. In short: error times input.
#
# </details>

# %% [markdown] id="linear_gradients_task"
# ### Exercise: the gradient in NumPy
#
# Turn your derivations into NumPy. Return `(dw, db)`, the partial derivatives of the squared loss
# $L$ with respect to the weights and to the bias, at the given parameters.
#
# `X` has shape (n, d), `y` has shape (n,), `w` has shape (d,) and `b` is a number. `dw` has the
# shape of `w`, and `db` is a single number. Loops pass, but will cut a later demo short.


# %% answer="linear_gradients"
def linear_gradients(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    """The gradient of the squared loss for the weights (d,) and for the bias."""
    ### BEGIN SOLUTION
    residuals = X @ w + b - y
    dw = X.T @ residuals / len(y)
    db = np.mean(residuals)
    return dw, db
    ### END SOLUTION


# %% test="linear_gradients" points=2
@course_lib.check
def linear_gradients_test(case):
    case([[1, 2], [3, -1], [0, 4]], [1, -2, 3], [0.5, 2], 1.5, gives=...)
    case([[1, 2], [3, 5]], [0, 1], [1, -2], 0.25, gives=([-13, -22.125], -5.25))
    case([[2, 1, -4]], [3], [1, 1, 0.5], -0.5, gives=([-5, -2.5, 10], -2.5))
    case([[1], [2], [4], [-1]], [1, 0, 2, 5], [3], -2.0, gives=([12.5], 0.5))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, d = rng.integers(1, 7, size=2)
        X, y, theta = rng.normal(size=(n, d)), rng.normal(size=n), rng.normal(size=d + 1)
        loss = lambda t: np.mean((X @ t[:-1] + t[-1] - y) ** 2) / 2
        slopes = np.array([loss(theta + e) - loss(theta - e) for e in np.eye(d + 1)]) / 2
        case(X, y, theta[:-1], theta[-1], gives=(slopes[:-1], slopes[-1]))
    ### END HIDDEN TESTS


# %% [markdown] id="closed_form"
# ## Straight to the bottom
#
# Since the bias is just another weight, we can fold it in. Append a column of ones to $X$, and
# append $b$ to $\mathbf{w}$:
#
# $$A = \begin{bmatrix} X & \mathbf{1} \end{bmatrix}, \qquad \boldsymbol{\theta} = \begin{bmatrix} \mathbf{w} \\ b \end{bmatrix}, \qquad \hat{\mathbf{y}} = A \boldsymbol{\theta} .$$
#
# Each parameter now has a column of $A$ as its inputs. Its partial derivative is zero when that
# column, multiplied entry by entry with the residuals $A \boldsymbol{\theta} - \mathbf{y}$, sums to
# zero. Stack those $d + 1$ conditions and move the targets to the right. The result is the
# **normal equations**:
#
# $$A^\top A \, \boldsymbol{\theta} = A^\top \mathbf{y} \quad \Longrightarrow \quad \boldsymbol{\theta}^* = (A^\top A)^{-1} A^\top \mathbf{y} .$$
#
# A formula like this, which gives the answer with no search, is a **closed form**, and the star
# marks the best parameters. Books often write $X$ and $\mathbf{w}$ in it, with the folding
# understood. The inverse exists when $A$ has **full column rank**, which means that no column is a
# weighted sum of the others.

# %% [markdown] id="normal_equation_task"
# ### Exercise: the normal equations
#
# Return `(w, b)`, the parameters of least squared loss. `X` has shape (n, d) and comes **without**
# the column of ones, and `y` has shape (n,). `w` has shape (d,), and `b` is a single number.
#
# You may assume that $A$ has full column rank and is tame enough for an explicit inverse. Still,
# `np.linalg.solve(M, v)`, which finds the vector that `M` maps to `v`, is a better habit than
# `np.linalg.inv(M)`: it does less work.


# %% answer="normal_equation"
def normal_equation(X: Array, y: Array) -> tuple[Array, float]:
    """The weights (d,) and bias of least squared loss on samples (n, d) and targets (n,)."""
    ### BEGIN SOLUTION
    A = np.column_stack([X, np.ones(len(y))])
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    w, b = theta[:-1], theta[-1]
    return w, b
    ### END SOLUTION


# %% test="normal_equation" points=2
@course_lib.check
def normal_equation_test(case):
    case([[1, 2], [3, -1], [0, 4], [2, 2], [-1, 1]], [1, -2, 3, 4, 0.5], gives=..., mistakes={
        "On small features the weight comes out too small. Is something added to the matrix before solving?": lambda got: np.allclose(got[0], [0.3, 1.2], atol=0.3),
        "This works only when A is square. With more samples than parameters, which matrix has an inverse?": np.linalg.LinAlgError,
    })  # fmt: skip
    case([[0], [1], [2], [5]], [3, 1, 2, -4], gives=...)
    case([[1, 0, 2], [0, 1, 1], [2, 2, 0], [1, -1, 1]], [4, 0, -1, 2], gives=([1, -0.5, 2.5], -2), mistakes={
        "This works only when A is square. With more samples than parameters, which matrix has an inverse?": ([1, -0.5, 2.5], -2),
    })  # fmt: skip
    case([[0.001], [0.003]], [1, 2], gives=([500], 0.5), mistakes={
        "On small features the weight comes out too small. Is something added to the matrix before solving?": lambda got: 0 < got[0][0] < 499.9995 and abs(got[1] + 0.002 * got[0][0] - 1.5) < 0.02,
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        d = rng.integers(1, 6)
        X, y = rng.normal(1, 2, size=(d + 6, d)), rng.normal(3, 2, size=d + 6)
        w = np.linalg.pinv(X - X.mean(axis=0)) @ y
        case(X, y, gives=(w, np.mean(y - X @ w)), atol=1e-7)
    ### END HIDDEN TESTS


# %% id="solve_for_penguins" tags=["demo"]
@course_lib.demo("linear_gradients", "normal_equation")
def solve_for_penguins():
    X, y = penguin_data()
    w, b = normal_equation(X, y)
    dw, db = linear_gradients(X, y, w, b)
    print(f"w = {w[0]:.4f}, b = {b:.4f}, where the gradient is ({dw[0]:.0e}, {db:.0e})")
    return w[0], b, dw[0], db


# %% [markdown] id="rank_trap"
# That is the line of chapter 1, found in one step, and its gradient is zero up to rounding.
#
# ### Trap: "the squared loss has exactly one minimum"
#
# It is always convex, but it is strictly convex only at full column rank. Otherwise some change of
# the parameters leaves every prediction as it was, and the loss is level in that direction.
# Suppose that the flipper length is recorded twice, once in centimetres and once in inches.


# %% id="duplicate_a_feature" tags=["demo"]
@course_lib.demo()
def duplicate_a_feature():
    X, y = penguin_data()
    twice = np.column_stack([X, X / 2.54])
    choices = [(0.5, 0.0), (0.0, 1.27), (1.0, -1.27)]
    figures.trough(lambda w1, w2: line_loss(twice, y, [w1, w2], 4.16), choices)
    return [line_loss(twice, y, w, 4.16) for w in choices]


# %% [markdown] id="longley"
# The bowl has become a trough. The three marked models make the same predictions, although one of
# them gives a flipper length a negative weight. There is a whole line of minima, and $A^\top A$ has
# no inverse. The same happens whenever there are more parameters than samples.
#
# ### Reproduce: the Longley coefficients
#
# Columns that are *nearly* dependent make trouble too. Longley's data predict US employment from
# six indicators over sixteen years, and four of the six rise almost in step. The US standards
# institute, NIST, certifies the exact coefficients to 15 digits. How many do we get right?


# %% id="reproduce_longley" tags=["demo"]
@course_lib.demo("normal_equation")
def reproduce_longley():
    X, y = datasets.longley()
    names = ["prices", "GNP", "unemployed", "armed forces", "population", "year", "bias"]
    certified = np.array([15.0618722713733, -0.0358191792925910, -2.02022980381683, -1.03322686717359,
                          -0.0511041056535807, 1829.15146461355, -3482258.63459582])  # fmt: skip
    solved = np.append(*normal_equation(X, y))
    library = np.linalg.lstsq(np.c_[X, np.ones(16)], y, rcond=None)[0]
    digits = -np.log10(np.abs(np.array([solved, library]) / certified - 1) + 1e-15)
    print(f"{'':13}{'certified':>20}{'found':>20}   right digits: found  lstsq")
    for name, exact, found, (mine, theirs) in zip(names, certified, solved, digits.T):
        print(f"{name:13}{exact:20.15g}{found:20.15g}{mine:22.1f}{theirs:7.1f}")
    return digits


# %% [markdown] id="descent"
# Floating-point numbers carry about 16 digits. Solved as written, the normal equations keep about 7
# of them, because forming $A^\top A$ squares the factor by which rounding errors can grow. Your own
# count depends on the method that you chose. NumPy's least-squares routine, `lstsq`, works on $A$
# itself and keeps about 11 or more. Use it for real work.
#
# The closed form has two deeper limits. One is cost. $A^\top A$ has about $d^2$ entries, each a sum
# of $n$ products, and solving takes some $d^3$ operations more. We write the total as
# $O(n d^2 + d^3)$, where the $O$ means that we care how it grows and ignore constant factors. The
# other limit is that the gradient must be linear in the parameters, and in deeper networks it is
# not.
#
# ## Walking downhill
#
# Take any smooth function $f$, and stand at a point $\mathbf{x}$. In training, $f$ will be the loss
# and the point will be the parameters, not a sample. Which way is down? Take a step of small length
# $\epsilon$ in a direction $\mathbf{u}$, a vector of length 1. Each coordinate adds its own slope
# times its own movement, so
#
# $$f(\mathbf{x} + \epsilon \mathbf{u}) - f(\mathbf{x}) \approx \epsilon \, \nabla f^\top \mathbf{u} = \epsilon \, \lVert \nabla f \rVert \cos \varphi ,$$
#
# since the dot product of two vectors is the product of their lengths times the cosine of the angle
# $\varphi$ between them. The cosine is least, $-1$, when the two point in opposite directions. So
# $-\nabla f$ is the steepest way down, and **gradient descent** takes that way again and again:
#
# $$\mathbf{x} \leftarrow \mathbf{x} - \eta \, \nabla f(\mathbf{x}) .$$
#
# The **learning rate** $\eta > 0$ sets the size of the steps. We stop when the gradient is small,
# and since that may never happen, we also limit the number of steps.

# %% [markdown] id="gradient_descent_task"
# ### Exercise: gradient descent
#
# `grad` is a function that maps a point of shape (d,) to the gradient there, of shape (d,). Begin
# at `start`, of shape (d,), and use the learning rate `lr`. **Before** each step, stop if either
#
# - you have already taken `max_steps` steps (an integer, possibly 0), or
# - the Euclidean length of the gradient at the current point is at most `tol`.
#
# Return the whole path, `start` first, with one row per point. After k steps it has shape (k + 1, d).


# %% answer="gradient_descent"
def gradient_descent(
    grad: Callable[[Array], Array], start: Array, lr: float, max_steps: int, tol: float
) -> Array:
    """The points (k + 1, d) that k steps of gradient descent visit, beginning with start (d,)."""
    ### BEGIN SOLUTION
    path = [start]
    for _ in range(max_steps):
        slope = grad(path[-1])
        if np.linalg.norm(slope) <= tol:
            break
        path.append(path[-1] - lr * slope)
    return np.array(path)
    ### END SOLUTION


# %% test="gradient_descent" points=3
@course_lib.check
def gradient_descent_test(case):
    def oval(p):
        """the gradient of x² + 2y²"""
        return np.array([2, 4]) * p

    def bowl(p):
        """the gradient of half the squared length"""
        return np.array(p, dtype=float)

    def ridge(p):
        """the gradient of (x - 1)² + y⁴ / 4"""
        return np.array([2 * (p[0] - 1), p[1] ** 3])

    case(oval, [1, -2], 0.1, 3, 1e-9, gives=[[1, -2], [0.8, -1.2], [0.64, -0.72], [0.512, -0.432]], mistakes={
        "The rows of the path repeat the last point. -= changes the array that you have already stored.": lambda got: len(got) == 4 and np.allclose(got[1:], [0.512, -0.432]),
        "The path goes on although max_steps is reached. Either rule alone should stop it.": lambda got: len(got) > 20 and np.allclose(got[1], [0.8, -1.2]),
    })  # fmt: skip
    case(ridge, [2, -0.7], 0.3, 3, 1e-9, gives=...)
    # Each wrong way to stop has its own lengths of path on these three descents.
    stops = [(oval, [24, -32], 0.125, 30, 12.0), (bowl, [3, -3, 3, 3], 0.25, 30, 0.3), (bowl, [6, -8], 0.5, 30, 5.0)]  # fmt: skip
    lengths = [len(case.run(*descent)) for descent in stops]
    case.run(*stops[np.argmax(np.not_equal(lengths, [7, 12, 2]))])  # show the first that differs
    case.expect(lengths == [7, 12, 2], "The path ends at the first point where the gradient's length is at most tol.", mistakes={
        "The path goes on although the gradient is small. Either rule alone should stop it.": lengths == [31, 31, 31],
        "The path goes on when the gradient's length is exactly tol. That counts as small.": lengths == [7, 12, 3],
        "One more step is taken after the gradient is small. Test before you step.": lengths == [8, 13, 3],
        "tol is compared with the length of the step. Use that of the gradient.": lengths == [2, 7, 1],
        "tol is compared with the length of the point. Use that of the gradient there.": lengths == [4, 12, 2],
        "The point where the gradient is small is left out. It belongs to the path.": lengths == [6, 11, 1],
        "tol is compared with the squared length of the gradient.": lengths == [11, 10, 4],
        "The gradient is tested entry by entry. Use its Euclidean length.": lengths == [6, 10, 2],
        "tol is compared with the sum of the entries' sizes. Use the Euclidean length.": lengths == [7, 14, 3],
    })  # fmt: skip
    case(bowl, [6, -8], 0.5, 30, 3.0, gives=[[6, -8], [3, -4], [1.5, -2]])
    case(bowl, [0.3, 0.1, -0.2], 0.5, 5, 0.5, gives=[[0.3, 0.1, -0.2]])
    case(bowl, [3], 0.5, 0, 0.1, gives=[[3]], hint="With no step allowed, the path is just the start.")  # fmt: skip
    case(bowl, [-1], 3.0, 2, 0.0, gives=[[-1], [2], [-4]], hint="Too large a rate makes the path grow. Follow it all the same.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        d, limit = rng.integers(1, 5), int(rng.integers(1, 20))
        (start, centre), curvature = rng.normal(size=(2, d)), rng.uniform(0.5, 3, size=d)
        lr, tol = rng.uniform(0.1, 0.6), rng.uniform(0.01, 0.5)
        gaps = (start - centre) * (1 - lr * curvature) ** np.arange(limit + 1)[:, None]
        taken = min([limit, *np.flatnonzero(((curvature * gaps) ** 2).sum(axis=1) <= tol**2)])
        grad = lambda p: curvature * (p - centre)
        case(grad, start, lr, limit, tol, gives=centre + gaps[: taken + 1])
    ### END HIDDEN TESTS


# %% id="try_three_rates" tags=["demo"]
@course_lib.demo("gradient_descent")
def try_three_rates():
    def grad(x):
        return 4 * np.array(x)

    rates = [0.02, 0.4, 0.53]
    paths = [np.ravel(gradient_descent(grad, np.ones(1), lr, 8, 0.0)) for lr in rates]
    figures.three_rates(lambda x: 2 * x**2, rates, paths)
    return paths


# %% [markdown] id="rates"
# Here are eight steps on $f(x) = 2 x^2$. With a small rate, the descent **crawls**. With a larger
# one it overshoots and **oscillates**, but still closes in. A little larger again, and each step
# lands higher than the last: it **diverges**, and the third panel needs a larger scale. The
# gradient tells the truth only about small steps. Where exactly is the limit?

# %% [markdown] id="largest_rate_task"
# ### Derive: the largest stable learning rate
#
# Take $f(x) = a (x - c)^2$ with $a > 0$. Write out one step of gradient descent, and show that it
# multiplies the gap $x - c$ by a constant. The gap shrinks to zero when that constant lies strictly
# between $-1$ and $1$. Return the rate below which this happens and above which the descent
# diverges, in the symbols `a` and `c`. You may not need both.


# %% answer="largest_rate"
def largest_rate(a: sp.Symbol, c: sp.Symbol) -> sp.Expr:
    """The learning rate at which descent on a (x - c)^2 stops converging."""
    ### BEGIN SOLUTION
    return 1 / a
    ### END SOLUTION


# %% test="largest_rate" points=2
@course_lib.check
def largest_rate_test(case):
    case.formula(a=1.37, c=0.6, gives=...)
    case.formula(a=0.29, c=-2.3, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        a, c, gap = rng.uniform(0.5, 3, size=3)
        slope = np.polyval(np.polyder(a * np.poly([c, c])), c + gap)
        case.formula(a=a, c=c, gives=2 * gap / slope)  # the step that lands on the mirror image
    ### END HIDDEN TESTS


# %% [markdown] id="stochastic"
# The second derivative of a function is its **curvature**. Near a minimum where the curvature is
# positive, a smooth function looks like a parabola, so the same limit holds there: the rate times
# the curvature must stay below 2. (The bottom of $x^4$ has no curvature. It is flatter than any
# parabola, and descent crawls there at any fixed rate.)
#
# A bowl in many dimensions has a
# curvature in each direction. The sharpest one limits the rate, and the gentlest then decides how
# long we wait. This is one more reason to standardise features: it stops their units from
# stretching the bowl into a narrow valley.
#
# ## A few samples at a time
#
# One step on our loss reads the whole data set. With a million samples that is wasteful, since the
# gradient is a mean, and a mean can be estimated from a random handful. Such a handful $B$ is a
# **minibatch**, and its number of samples $\lvert B \rvert$ is the **batch size**. Stepping on the
# loss $L_B$ of one minibatch at a time is **stochastic gradient descent** (SGD):
#
# $$L_B = \frac{1}{\lvert B \rvert} \sum_{i \in B} \frac{1}{2} r_i^2, \qquad w_j \leftarrow w_j - \eta \, \frac{\partial L_B}{\partial w_j}, \qquad b \leftarrow b - \eta \, \frac{\partial L_B}{\partial b} .$$
#
# Every sample is equally likely to be in $B$, so the estimate is right on average. In practice we
# shuffle the samples and deal them out like cards. One pass through them all is an **epoch**.

# %% [markdown] id="minibatches_task"
# ### Exercise: deal the minibatches
#
# Return the minibatches of one epoch, as a list of 1-D integer arrays of row indices. Shuffle the
# indices 0 to n - 1, so that any samples may meet in any batch, and cut them into pieces of
# `batch_size`. Each index appears exactly once, and the order within a batch does not matter.
#
# If samples are left over, they form a shorter last batch. No batch is empty. `n` and `batch_size`
# are positive integers, and `batch_size` may exceed `n`. Take all randomness from `rng`.


# %% answer="minibatches"
def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[Array]:
    """One epoch: the indices of n samples, shuffled and cut into batches."""
    ### BEGIN SOLUTION
    shuffled = rng.permutation(n)
    return [shuffled[first : first + batch_size] for first in range(0, n, batch_size)]
    ### END SOLUTION


# %% test="minibatches" points=2
@course_lib.check
def minibatches_test(case):
    def dealt(n, batch_size, seed, sizes):
        batches = [np.asarray(b) for b in case.run(n, batch_size, np.random.default_rng(seed))]
        case.expect(all(b.ndim == 1 for b in batches), "A list of 1-D arrays, one for each batch.")
        got = [len(b) for b in batches]
        case.expect(got == sizes, "Full batches, then a shorter one if samples are left over.", mistakes={
            "The samples left over are dropped. They should form a short last batch.": sizes[-1] < batch_size and got == sizes[:-1],
            "There is an empty batch at the end.": got == [*sizes, 0],
            "The last batch is filled up with repeats. It should be short.": got == [batch_size] * len(sizes),
            "There are batch_size batches. batch_size is the number of samples in each.": n > batch_size == len(got) != len(sizes) and sum(got) == n,
            "Every batch after the first is empty. A slice ends at a position, not after a length.": len(got) > 1 and got[0] == batch_size and not any(got[1:]),
            "Only one batch comes back. Is the return or the append in the wrong place?": len(sizes) > 2 and got in ([sizes[0]], [sizes[-1]]),
            "A batch begins at every index, so the batches overlap. Step by batch_size.": 1 < batch_size < n and got == [min(batch_size, n - i) for i in range(n)],
            "Every sample is dealt, but in batches of the wrong sizes. Only the last may differ from batch_size, by being shorter.": sum(got) == n,
        })  # fmt: skip
        case.expect(all(b.dtype.kind in "iu" for b in batches), "Indices are integers.", mistakes={
            "The indices are not integers, so they cannot pick out rows.": True,
        })  # fmt: skip
        order = np.concatenate(batches).tolist()
        case.expect(sorted(order) == list(range(n)), "Each index from 0 to n - 1 appears once.", mistakes={
            "Some indices appear twice and others not at all. Shuffle once, then cut.": set(order) < set(range(n)),
            "The indices start at 1. Rows are counted from 0.": sorted(order) == list(range(1, n + 1)),
        })  # fmt: skip
        return tuple(frozenset(b.tolist()) for b in batches)

    dealt(18, 4, 0, sizes=[4, 4, 4, 4, 2])
    dealt(6, 3, 1, sizes=[3, 3])
    dealt(7, 3, 2, sizes=[3, 3, 1])
    dealt(3, 5, 3, sizes=[3])
    dealt(3, 1, 4, sizes=[1, 1, 1])
    dealt(1, 1, 5, sizes=[1])
    deals = {dealt(4, 2, seed, sizes=[2, 2]) for seed in range(100)}
    case.expect(len(deals) == 6, "Any two of four samples can share the first batch.", mistakes={
        "The batches hold the same samples whatever rng is. Shuffle with rng before you cut.": len(set(map(frozenset, deals))) == 1,
        "Some ways to deal the samples never come up. Shuffle all the indices freely, then cut.": True,
    })  # fmt: skip
    left_over = {dealt(3, 2, seed, sizes=[2, 1])[-1] for seed in range(50)}
    case.expect(len(left_over) == 3, "Any sample can be the one left over.", mistakes={
        "The same samples are always left over. Shuffle them with the rest.": len(left_over) == 1,
    })  # fmt: skip
    case.expect(dealt(30, 10, 0, [10] * 3) == dealt(30, 10, 0, [10] * 3), "The same seed gives the same batches.", mistakes={
        "The same seed gives different batches. Draw from rng, not from np.random or a new generator.": True,
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, size = rng.integers(1, [40, 12]).tolist()
        dealt(n, size, rng.integers(1000), np.bincount(np.arange(n) // size).tolist())
    ### END HIDDEN TESTS


# %% [markdown] id="sgd_task"
# ### Exercise: stochastic gradient descent
#
# Start from `w`, of shape (d,), and the number `b`. Make one SGD update with the learning rate `lr`
# for each minibatch in `batches`, in the order given, and return the final `(w, b)`.
#
# `X` has shape (n, d) and `y` has shape (n,). `batches` is a list of one or more 1-D integer arrays
# of row indices. They may differ in size, and may cover part of an epoch or several epochs. Within
# an update, both gradients use the parameters from before it. You may call `linear_gradients`.


# %% answer="sgd"
def sgd(
    X: Array, y: Array, w: Array, b: float, lr: float, batches: list[Array]
) -> tuple[Array, float]:
    """The weights (d,) and bias after one update for each batch of row indices."""
    ### BEGIN SOLUTION
    for batch in batches:
        dw, db = linear_gradients(X[batch], y[batch], w, b)
        w = w - lr * dw
        b = b - lr * db
    return w, b
    ### END SOLUTION


# %% test="sgd" points=3
@course_lib.check
def sgd_test(case):
    X, y = [[1, 2], [3, -1], [0, 4], [2, 2], [-1, 1]], [1, -2, 3, 4, 0.5]
    batches = [np.array([3, 0, 4]), np.array([1, 2])]
    case(X, y, [0.5, -1], 0.7, 0.1, batches, gives=...)
    case([[2], [-1], [4]], [1, 0, 2], [3], 1.0, 0.2, [np.array([1]), np.array([0]), np.array([1])], gives=([0.344], 0.296))  # fmt: skip
    case([[1, 2], [3, 5]], [0, 1], [1, -2], -0.25, 0.05, [np.array([1, 0])], gives=...)
    case([[2, 1, -4]], [3], [1, 1, 0.5], -0.5, 0.02, [np.array([0])], gives=([1.1, 1.05, 0.3], -0.45))  # fmt: skip
    case([[1], [2]], [0, 3], [1], 0.0, 0.5, [np.array([1]), np.array([0])], gives=([0.75], -0.75), hint="The batches are taken in the order given.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, d = rng.integers(1, 7, size=2)
        A, y = np.c_[rng.normal(size=(n, d)), np.ones(n)], rng.normal(size=n)
        start, lr = rng.normal(size=d + 1), rng.uniform(0.01, 0.2)
        batches = [rng.permutation(n)[: rng.integers(1, n + 1)] for _ in range(rng.integers(1, 6))]
        end = start
        for batch in batches:
            end = end - lr * np.mean([A[i] * (A[i] @ end - y[i]) for i in batch], axis=0)
        case(A[:, :-1], y, start[:-1], start[-1], lr, batches, gives=(end[:-1], end[-1]))
    ### END HIDDEN TESTS


# %% [markdown] id="explore"
# ### Explore: learning rate and batch size
#
# These two numbers are **hyperparameters**: we set them, and training does not. On the left are 60
# updates over the contours of the penguins' loss. On the right is how far the loss is above its
# minimum, on a logarithmic scale.
#
# 1. With all 342 samples in the batch, find rates that crawl, oscillate and diverge. The sharpest
#    curvature of this bowl is 1.99. Is the limit where you expect it?
# 2. At a rate of 0.3, shrink the batch. What happens far from the minimum, and what happens near it?
# 3. With a batch of 4, compare the rates 0.1 and 0.6. Which arrives first, and which stays closer?


# %% id="explore_sgd" tags=["demo"]
@course_lib.demo("normal_equation", "minibatches", "sgd")
def explore_sgd():
    X, y = penguin_data()

    def descend(lr, batch_size):
        rng, batches, path = np.random.default_rng(0), [], [(np.array([-1.5]), 1.5)]
        while len(batches) < 60:
            batches.extend(minibatches(len(y), batch_size, rng))
        for batch in batches[:60]:
            path.append(sgd(X, y, *path[-1], lr, [batch]))
        return np.array([np.append(w, b) for w, b in path])

    best = np.append(*normal_equation(X, y))
    figures.sgd_explorer(descend, lambda w, b: line_loss(X, y, [w], b), best)
    return descend


# %% [markdown] id="race"
# Far from the minimum the samples mostly agree on the way down, so four do nearly as well as 342.
# Near it they disagree, and the path jitters instead of settling. A larger batch or a smaller rate
# calms the jitter.
#
# ## Closed form against SGD
#
# An epoch of SGD costs $O(nd)$, against $O(n d^2 + d^3)$ for the closed form. Let us race them on
# 4,000 made-up samples with more and more features. We know the true weights, so we can measure how
# far each method ends from them. SGD gets ten epochs.


# %% id="run_the_race" tags=["demo"]
@course_lib.demo("normal_equation", "minibatches", "sgd")
def run_the_race():
    from time import perf_counter

    rng, n, widths = np.random.default_rng(0), 4000, [10, 30, 100, 300, 800, 1500]
    errors, seconds = np.zeros((2, len(widths), 2))
    for row, d in enumerate(widths):
        X, true_w = rng.normal(size=(n, d)), rng.normal(size=d) / np.sqrt(d)
        y = X @ true_w + 1 + rng.normal(0, 0.1, size=n)
        batches = [batch for _ in range(10) for batch in minibatches(n, 100, rng)]
        methods = [
            lambda: normal_equation(X, y),
            lambda: sgd(X, y, np.zeros(d), 0.0, 0.04, batches),
        ]
        for column, fit in enumerate(methods):
            began = perf_counter()
            w, _ = fit()
            seconds[row, column] = perf_counter() - began
            errors[row, column] = np.linalg.norm(w - true_w)
        if seconds[row].max() > 2 and d < widths[-1]:
            print(f"A fit took over 2 s, so the race stops at d = {d}.")
            widths, errors, seconds = widths[: row + 1], errors[: row + 1], seconds[: row + 1]
            break
    figures.race(widths, errors, seconds)
    return errors


# %% [markdown] id="saddle"
# Neither method finds the true weights exactly, because the targets are noisy, and SGD ends nearly
# as close to them as the exact minimum does. The times depend on your computer, so look at the
# slopes: on these logarithmic axes, a steeper line means a higher power of $d$. With few features,
# the closed form is hard to beat. With many, its cost climbs faster.
#
# ## When the surface is not a bowl
#
# SGD's real advantage is that it needs only a gradient, so it can be run on any smooth loss. What
# it loses there is the guarantee.
#
# ### Trap: "gradient descent always finds a local minimum"
#
# It stops wherever the gradient vanishes. Take $f(x, y) = x^2 + y^4 - y^2$, whose gradient is
# $(2x, \ 4y^3 - 2y)$. Start once at $(1, 0)$, and once a hair's breadth away.


# %% id="stop_at_a_saddle" tags=["demo"]
@course_lib.demo("gradient_descent")
def stop_at_a_saddle():
    def grad(p):
        return np.array([2 * p[0], 4 * p[1] ** 3 - 2 * p[1]])

    starts = np.array([[1, 0], [1, 0.001]])
    paths = [np.array(gradient_descent(grad, start, 0.1, 500, 1e-6)) for start in starts]
    figures.saddle(lambda x, y: x**2 + y**4 - y**2, paths)
    return [path[-1] for path in paths]


# %% [markdown] id="restarts"
# On the line $y = 0$ the gradient has no $y$ part, so the first run never leaves that line. It ends
# at the origin, a **saddle**: a minimum along $x$, but a maximum along $y$. The second run slows
# down there, and then slides off into a true minimum. A random start almost never lands on such a
# knife edge.
#
# It may still land in a shallow valley when there is a deeper one elsewhere. The simplest remedy
# is **random restarts**: descend from several random points, and keep the best result.

# %% [markdown] id="best_of_restarts_task"
# ### Exercise: random restarts
#
# `starts` has shape (k, d), with one starting point in each row. `descend` is a function that maps
# a start (d,) to the point (d,) where its descent ends, and `f` maps a point (d,) to a finite
# number. Return the end point at which `f` is least, of shape (d,). If several tie, return the one
# from the earliest start.


# %% answer="best_of_restarts"
def best_of_restarts(
    f: Callable[[Array], float], descend: Callable[[Array], Array], starts: Array
) -> Array:
    """The lowest of the points (d,) at which the descents from starts (k, d) end."""
    ### BEGIN SOLUTION
    ends = [descend(start) for start in starts]
    heights = [f(end) for end in ends]
    best = np.argmin(heights)
    return ends[best]
    ### END SOLUTION


# %% test="best_of_restarts" points=2
@course_lib.check
def best_of_restarts_test(case):
    def height(p):
        """the sum of the coordinates"""
        return float(np.sum(p))

    def round_down(p):
        """round each coordinate down to a whole number"""
        return np.floor(p)

    def first(p):
        """the first coordinate"""
        return float(p[0])

    def swap_and_halve(p):
        """swap the two coordinates and halve them"""
        return np.flip(p, axis=0) / 2

    starts = [[3.5, 3.5], [2.1, 2.1], [1.9, 2.9], [4.5, 4.5], [4.5, 1.5], [7.5, 0.5]]
    case(height, round_down, starts, gives=[1, 2])
    case(height, round_down, [[-1.5], [0.5], [-6.5]], gives=[-7], hint="f may be negative.")
    case(height, round_down, [[-3.5, 0.5], [1.5, 1.5]], gives=[-4, 0], hint="The first run may be the best.")  # fmt: skip
    case(height, round_down, [[4e12, 2.5, 1.5]], gives=[4e12, 2, 1], hint="There may be just one start, and f may be huge.")  # fmt: skip
    best = case.run(height, round_down, [[5.5, 0.5], [1.5, 1.5], [0.5, 2.5], [2.5, 0.5], [3.5, 3.5]], shape=(2,))  # fmt: skip
    case.expect(best.tolist() == [1, 1], "The earliest of the three runs that tie, which ends at [1, 1].", mistakes={
        "Of equally good runs, a later one is returned. The task asks for the earliest.": height(best) == 2,
    })  # fmt: skip
    case(first, swap_and_halve, [[1, 3.5], [4, 2.5], [2, 3]], gives=[1.25, 2], hint="f and descend may be any functions, and values of f may lie close together.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        starts = rng.normal(0, 5, size=rng.integers(1, 7, size=2))
        ends = np.sin(starts)
        case(height, lambda p: np.sin(p), starts, gives=ends[ends.sum(axis=1).argmin()])
    ### END HIDDEN TESTS


# %% id="restart_at_random" tags=["demo"]
@course_lib.demo("gradient_descent", "best_of_restarts")
def restart_at_random():
    def f(p):
        return sum(x**4 - x**2 + x / 5 for x in p)

    def grad(p):
        return 4 * np.power(p, 3) - 2 * np.array(p) + 0.2

    def path_from(start):
        return np.array(gradient_descent(grad, np.array(start), 0.04, 500, 1e-6))

    starts = np.random.default_rng(7).uniform(-1.2, 1.2, size=(12, 2))
    paths = [path_from(start) for start in starts]
    best = best_of_restarts(f, lambda start: path_from(start)[-1], starts)
    figures.restarts(lambda x, y: f([x, y]), paths, best)
    return best, [path[-1] for path in paths]


# %% [markdown] id="onwards"
# This surface has four valleys, each labelled with the value of $f$ at its bottom, and each run
# ends in the one on whose slopes it began. Most of the twelve miss the deepest, but one success is
# enough. Nothing tells us that no deeper valley is left unvisited, and with neural networks we
# accept that.
#
# All three choices are now made, for a model that predicts a quantity. But many questions want a
# yes or a no. The next chapter adds one step to our weighted sum, and asks what a single such unit
# can decide.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** You measure the flippers in millimetres instead of centimetres. What happens to the
# closed-form solution, and what happens to gradient descent?
#
# <details><summary>Answer</summary>
#
# The best weight becomes ten times smaller, and the predictions are the same. But the curvature
# along $w$ is the mean of $x_i^2$, which grows a hundredfold, so the rate must shrink about a
# hundredfold. The curvature along $b$ is still 1, and the bias now crawls.
#
# </details>
#
# **2.** Why is "stop when the gradient is small" a poor rule for SGD?
#
# <details><summary>Answer</summary>
#
# At the minimum, the samples' pulls cancel only when all of them are counted. A minibatch's
# gradient stays noisy there, and elsewhere it may be small by luck. So we fix the number of epochs,
# or watch the loss on a whole data set.
#
# </details>
#
# **3.** With the flipper recorded twice, the normal equations have no single solution. What does
# gradient descent do?
#
# <details><summary>Answer</summary>
#
# With a stable rate it converges all the same. The gradient has no part along the floor of the
# trough, so the descent never moves in that direction, and ends at the minimum nearest to its
# start. The starting point chooses among equally good models.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - The squared loss of a linear model is convex, and strictly so at full column rank. Its gradient
#   is the mean of residual times input.
# - Setting the gradient to zero gives the normal equations, at a cost of $O(n d^2 + d^3)$.
# - Gradient descent steps against the gradient. Too small a rate crawls, and too large a rate
#   diverges. The sharpest curvature sets the limit.
# - SGD estimates the gradient from a minibatch, which makes each step cheap and noisy.
# - On a non-convex surface, descent can end at a poor minimum or even a saddle. Restarts help.

# %% [markdown] id="reading"
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, [*Dive into Deep Learning*](https://d2l.ai/chapter_optimization/minibatch-sgd.html),
#   the section "Minibatch Stochastic Gradient Descent", which times batch sizes against each other.
# - Goh, [Why Momentum Really Works](https://distill.pub/2017/momentum/), *Distill*, 2017. Its first
#   part solves gradient descent exactly on a bowl of any dimension.
