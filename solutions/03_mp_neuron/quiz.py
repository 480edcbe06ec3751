import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A McCulloch–Pitts unit fires if its net input is at least 0. Its weights are $<<w>>$. What is the least whole-number bias with which it fires for at least three of the inputs $<<X[0]>>$, $<<X[1]>>$, $<<X[2]>>$ and $<<X[3]>>$?"
    ),
    solution=both(
        r"The weighted sums are $<<X @ w>>$. The third largest must reach 0: $<<sorted(X @ w)[1]>> + b \ge 0$. So $b = <<answer>>$."
    ),
)
def least_bias_that_fires(draw):
    w, X = draw.integers(-3, 3, 2), draw.integers(-3, 3, 4, 2)
    require(len(set(X @ w)) == 4)
    least = lambda f: next(b for b in range(-20, 20) if sum(f(X, w, b)) >= 3)
    answer, wrong = by_reference("mp_neuron", least, "exactly 0 must fire")
    require(answer != 0)
    return locals()


@choose(
    ask=both(
        r"A unit with the inputs $(x_1, x_2)$ has the weights $(<<w1>>, <<w2>>)$ and the bias $<<b>>$. Its decision boundary is the line on which the net input is 0. What is $x_2$ on that line, where $x_1 = <<x1>>$?"
    ),
    solution=r"$<<w1>> \cdot <<x1>> <<signed(w2)>> x_2 <<signed(b)>> = 0 \Rightarrow x_2 = <<answer>>$",
    minutes=2,
)
def point_on_the_boundary(draw):
    w1, w2 = draw.integers(-5, 5), draw.one_of(-4, -2, 2, 4)
    x1, b = draw.integers(2, 5), draw.integers(-9, 9)
    slips = "bias has the wrong sign", "slope has the wrong sign", "bias is left out", "Nothing is"
    answer, wrong = by_reference("boundary_line", lambda f: f(x1, w1, w2, b), *slips, "Only the")
    return locals()


bug(
    "bug_in_the_unit",
    "mp_neuron",
    *("bias is left out", "used as a threshold", "not been through the step", "after the step"),
    ask=both(
        "`step` gives 1 from 0 upwards, and 0 below. The function below should return the outputs, 0 or 1, of a McCulloch–Pitts unit with the weights `w` $(d,)$ and the bias `b`, for the samples `X` $(n, d)$."
    ),
    minutes=2,
)


@reason(
    ask=both(
        r"A unit has two inputs, each 0 or 1, the weights $<<w>>$ and the bias $<<b>>$. (a) Give its outputs at $(0, 0)$, $(0, 1)$, $(1, 0)$ and $(1, 1)$, if it gives 1 for a net input of 0 or more, and 0 otherwise. (b) Give them if it gives 1 only for a net input above 0. (c) Give a bias with which it has the outputs of (a) under both rules."
    ),
    scheme=[
        both(
            r"At $(0, 0)$, $(0, 1)$, $(1, 0)$, $(1, 1)$ the net inputs are $<<z>>$. So (a) gives $<<fires>>$."
        ),
        both(r"(b) gives $<<strict>>$, since 0 no longer fires."),
        both(r"Any bias with $<<b>> < b < <<highest>>$, which leaves no corner on the line."),
    ],
    minutes=4,
)
def corner_on_the_line(draw):
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    w = draw.integers(-5, 5, 2)
    b = -draw.one_of(*w)
    z = corners @ w + b
    require(z.min() < 0 < z.max())
    fires, _ = by_reference("mp_neuron", lambda f: f(corners, w, b))
    strict, highest = (z > 0) * 1, b - z[z < 0].max()
    answer = "00, 01, 10, 11: (a) <<fires>> (b) <<strict>>"
    return locals()


@reason(
    ask=both(
        r"A unit has $<<d>>$ inputs, each 0 or 1, and every weight is $<<w>>$. It fires when its net input is at least 0. (a) Derive all the biases with which it fires if $<<k>>$ or more inputs are 1, and not otherwise. (b) Can any bias make it fire if exactly $<<k>>$ inputs are 1, but not if more or fewer are? Give your reason."
    ),
    scheme=[
        both(r"With $<<k>>$ ones it must fire: $<<w * k>> + b \ge 0$."),
        both(
            r"With $<<k - 1>>$ it must not: $<<w * k - w>> + b < 0$. So $<<-w * k>> \le b < <<w - w * k>>$."
        ),
        both(
            r"No. One more 1 raises the net input, so a unit that fires at $<<k>>$ fires at $<<k + 1>>$ too."
        ),
    ],
    minutes=4,
)
def bias_for_a_vote(draw):
    k, w = draw.integers(3, 6), draw.integers(2, 5)
    d = k + draw.integers(2, 3)
    answer = "(a) <<-w * k>> ≤ b < <<w - w * k>>"
    return locals()
