import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A mass on a spring is at position $x = <<x>>$ and has velocity $v = <<v>>$. The spring pulls it towards 0 with a force of $<<k>>$ for each unit of distance. Friction opposes its motion with a force of $<<c>>$ for each unit of speed. What is the total force? A positive force points towards larger $x$."
    ),
    solution=r"$F = -kx - cv = -<<k>> \cdot <<factor(x)>> - <<c>> \cdot <<factor(v)>> = <<answer>>$",
    minutes=2,
)
def force_on_a_mass(draw):
    x, v = draw.shuffled([draw.integers(2, 6), draw.integers(-6, -2)])
    k, c = draw.integers(3, 9), draw.integers(2, 4)
    slips = "Friction is left out", "Friction pushes", "spring pushes", "changed places"
    answer, wrong = by_reference("spring_force", lambda f: f(x, v, k, c), *slips)
    return locals()


@work(
    ask=both(
        r"Each row of $A = <<A>>$ and of $B = <<B>>$ is a sample. In the table $D$, the entry in row $i$ and column $j$ is the Euclidean distance from row $i$ of $A$ to row $j$ of $B$. What stands in the first row and second column of $D$?"
    ),
    solution=both(
        r"The two rows differ by $<<gap>>$, whose length is $\sqrt{<<added(gap**2)>>} = <<answer>>$."
    ),
    minutes=2,
)
def entry_of_a_distance_table(draw):
    A, B = draw.integers(-4, 4, 2, 3), draw.integers(-6, 6, 2, 3)
    gap = draw.one_of((1, 2, 2), (2, 3, 6), (2, 4, 4), (1, 4, 8), (2, 6, 9), (4, 8, 8), (3, 4, 12))
    gap = draw.shuffled(gap) * draw.integers(-1, 1, 3)
    B[1] = A[0] - gap
    slips = "root is missing", "sizes of the differences", "can cancel"
    answer, wrong = by_reference("pairwise_distances", lambda f: f(A, B)[0, 1], *slips)
    return locals()


@choose(
    ask=both(
        r"A feature takes the values $<<x>>$ on five samples. It is standardised to mean 0 and standard deviation 1, where the variance divides by the number of samples. What does the value $<<x[0]>>$ become?"
    ),
    solution=both(
        r"The mean is $<<mean>>$ and the variance is $(<<added(squares)>>) / 5 = <<x.var()>>$. Its root is $<<x.std()>>$, and $(<<x[0]>> - <<mean>>) / <<x.std()>> = <<answer>>$."
    ),
)
def standardised_value(draw):
    mean = draw.integers(5, 14)
    x = mean + np.array(draw.shuffled(draw.one_of((-3, -1, 0, 1, 3), (-6, -2, 0, 2, 6))), float)
    require(x[0] != mean)
    squares = (x - mean) ** 2
    slips = "not subtracted", "Only the mean"
    answer, wrong = by_reference("standardise", lambda f: f(x[:, None])[0, 0], *slips)
    gap, share = x[0] - mean, (x[0] - x.min()) / np.ptp(x)
    wrong[both("It is divided by the variance, not by its root.")] = gap / x.var()
    wrong[both("It is not divided by the standard deviation.")] = gap
    wrong[both("This rescales the values to run from 0 to 1.")] = share
    return locals()


bug(
    "bug_in_the_distances",
    "pairwise_distances",
    *("root is missing", "averaged over the features", "over the rows of A or B", "rows are added"),
    ask=both(
        "`A` has shape $(n, d)$ and `B` has shape $(m, d)$. This function should return the $(n, m)$ table of Euclidean distances from each row of `A` to each row of `B`."
    ),
)


@reason(
    ask=both(
        "The NumPy array `y` has shape (3,) and holds $<<y>>$. A perfect model's `y_hat` holds the same numbers, but has shape (3, 1). (a) What is the shape of `y_hat - y`, and why? (b) What is `np.sum((y_hat - y) ** 2)`? (c) Change the expression so that it gives this model's true error, 0."
    ),
    scheme=[
        both("(3, 3). The vector broadcasts as a row, so every prediction meets every target."),
        both("The differences are $<<table>>$, and their squares add up to $<<total>>$."),
        both("Give both one shape, as with `y_hat[:, 0] - y` or `y_hat - y[:, None]`."),
    ],
    minutes=4,
)
def column_minus_vector(draw):
    y = np.array(draw.shuffled(range(1, 8))[:3])
    table = y[:, None] - y
    total, answer = np.sum(table**2), "(a) (3, 3) (b) <<total>>"
    return locals()


@reason(
    ask=both(
        r"A mass with no friction obeys $<<m>> \, \frac{d^2 x}{dt^2} = <<-k>> \, x$. (a) Derive the $\omega > 0$ for which $x = \cos \omega t$ solves this equation. (b) Suppose that you knew no such law, and had only measurements of $x$. Fitting a model takes three ingredients besides the data, whatever is measured. Name them."
    ),
    scheme=[
        both(r"Differentiating twice gives $-\omega^2 \cos \omega t$, which is $-\omega^2 x$."),
        r"$<<m>> \, \omega^2 = <<k>> \Rightarrow \omega = <<omega>>$",
        both("A hypothesis space (the family of models), a loss and an optimiser."),
    ],
    minutes=4,
)
def frequency_of_a_swing(draw):
    m = draw.integers(2, 6)
    k = m * draw.integers(2, 7) ** 2
    omega, _ = by_reference("swing_frequency", lambda f: float(f(m, k)))
    answer = "(a) <<omega>>"
    return locals()
