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


@reason(
    ask=both(
        "The NumPy array `y` has shape (3,) and holds $<<y>>$. A perfect model's `y_hat` holds the same numbers, but has shape (3, 1). (a) What is the shape of `y_hat - y`, and why? (b) What is `np.sum((y_hat - y) ** 2)`? (c) Change the expression so that it gives this model's true error, 0."
    ),
    scheme=[
        both(
            "It has shape (3, 3). The vector broadcasts as a row, so every prediction meets every target."
        ),
        both("The differences are $<<table>>$, and their squares add up to $<<total>>$."),
        both("Give both one shape, as with `y_hat[:, 0] - y` or `y_hat - y[:, None]`."),
    ],
    minutes=4,
    gives_away=["mse_loss_of_unlike_shapes"],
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


bug(
    "bug_in_the_standardising",
    "standardise",
    *("One spread serves", "One mean serves", "by the variance", "not subtracted", "Only the mean"),
    ask=both(
        "`X` has shape (n, d), with one sample in each row. This function should shift and scale each feature to mean 0 and standard deviation 1. The variance divides by $n$."
    ),
    gives_away=[
        "standardised_value",
        "neighbour_after_standardising",
        "standardising_a_test_sample",
        "layer_norm_by_hand",
        "batch_norm_in_use",
        "layer_norm_of_changed_values",
    ],
)


@work(
    ask=both(
        r"A mass $m$ on a spring obeys $ma + cv + kx = u$, where $v$ is its velocity and $a$ its acceleration. A constant push $u = <<u>>$ holds it at rest at $x = <<x>>$. In another experiment, with no push and no friction, the same mass on the same spring swings as $x = \cos(<<omega>> t)$. What is $m$?"
    ),
    solution=both(
        r"At rest $v = a = 0$, so $k = u / x = <<u>> / <<x>> = <<k>>$. In the swing, differentiating $x$ twice gives $a = -\omega^2 x$, so $m = k / \omega^2 = <<k>> / <<omega>>^2 = <<answer>>$."
    ),
    gives_away=["force_on_a_mass"],
)
def mass_from_two_experiments(draw):
    answer, omega, x = draw.integers(2, 9), draw.integers(2, 5), draw.one_of(0.1, 0.2, 0.5, 2, 3)
    k = answer * omega**2
    u = k * x
    wrong = {
        both(
            "The frequency is not squared. Each of the two derivatives brings out one factor of it."
        ): k / omega,
        both(
            "The push is taken for the stiffness. The stiffness is the push divided by the resting position."
        ): u / omega**2,
        both("This is the stiffness. The swing is still needed to get the mass from it."): k,
        both(
            "The mass has the wrong sign. The second derivative of a cosine is negative where the cosine is positive."
        ): -answer,
    }
    return locals()


@work(
    ask=both(
        "A sensor measured the positions $<<y>>$. The hypothesis space holds just three models, whose predictions are the rows of $<<P>>$. The loss is the largest gap between a prediction and its measurement. What is the loss of the model that a perfect optimiser returns?"
    ),
    solution=both(
        "A model's loss is its largest gap, in either direction. The three losses are $<<losses>>$. The optimiser looks for the least of them, which is $<<answer>>$."
    ),
    gives_away=["frequency_of_a_swing"],
)
def best_of_three_models(draw):
    y, size = draw.integers(11, 19, 3), draw.integers(4, 8)
    steady = [-size, size - 1, draw.one_of(-1, 1) * (size - 1)]
    one_slip = [size + 1, *draw.integers(-1, 1, 2)]
    poor = [size + draw.integers(2, 3), *draw.integers(-4, 4, 2)]
    gaps = np.array(draw.shuffled(draw.shuffled(row) for row in (steady, one_slip, poor)))
    P, losses = y + gaps, abs(gaps).max(axis=1)
    answer = losses.min()
    wrong = {
        both(
            "This is the loss of the model whose gaps have the least sum. Only the largest gap counts here."
        ): size + 1,
        both(
            "This is the loss of the worst model. An optimiser looks for the least loss."
        ): losses.max(),
        both("The gaps have kept their signs. A prediction that is too low misses too."): gaps.max(
            axis=1
        ).min(),
    }
    return locals()


@work(
    ask=both(
        r"For the stiffnesses $k = 1, 2, \dots, 9$, a spring model has the losses $<<losses>>$. An optimiser starts at $k = <<start>>$. At each step it looks at $k - 1$ and $k + 1$, and moves to the one with the lower loss, provided that this lowers its own loss. Otherwise it stops. How far above the least of the nine losses does it end?"
    ),
    solution=both(
        "Walking downhill ends at the first point with no lower neighbour, which need not be the deepest. The walk meets the losses $<<path>>$ and stops. The least loss is $<<best>>$, and $<<dip>> - <<best>> = <<answer>>$."
    ),
    minutes=2,
    gives_away=["frequency_of_a_swing", "best_of_three_models"],
)
def stuck_in_a_shallow_dip(draw):
    best, beyond, dip, *slopes, top = sorted(draw.shuffled(range(2, 40))[:9])
    first, *others = draw.shuffled(slopes[:-1])
    ridge, other_way = others[0], slopes[-1]
    path = [top, first, dip]
    line = draw.one_of(
        [others[1], best, other_way, *path, ridge, beyond, others[2]],
        [best, others[1], other_way, *path, ridge, others[2], beyond],
        [others[1], beyond, other_way, *path, ridge, best, others[2]],
        [beyond, others[1], others[2], other_way, *path, ridge, best],
    )
    losses = line[:: draw.one_of(-1, 1)]
    start, answer = losses.index(top) + 1, dip - best
    wrong = {
        both(
            "The optimiser does not reach the least loss. It sees only its two neighbours, and stops in a shallow dip."
        ): 0,
        both("The walk ends after one step. It should go on while a neighbour is lower."): first
        - best,
        both(
            "This is the loss at which the optimiser stops. The least loss is still to be subtracted."
        ): dip,
    }
    return locals()


@work(
    ask=both(
        "The NumPy array `A` has shape $<<(a, 1, c)>>$, and `B` has shape $<<(b, 1)>>$. How many numbers does `(A - B).sum(axis=<<axis>>)` hold?"
    ),
    solution=both(
        r"Line the shapes up from the right, and pad `B` to shape $<<(1, b, 1)>>$. Axes of length 1 are repeated, so the difference has shape $<<shape>>$. The sum removes the axis that it names, counted from 0. That leaves $<<left[0]>> \cdot <<left[1]>> = <<answer>>$ numbers."
    ),
    minutes=2,
)
def size_after_broadcast_and_sum(draw):
    a, b, c = shape = draw.shuffled(range(2, 10))[:3]
    axis = draw.integers(1, 2)
    left = np.delete(shape, axis)
    answer = left.prod()
    wrong = {
        both("This is the size of the difference. The sum then removes one axis."): a * b * c,
        both("The axes are counted from 1. NumPy counts them from 0."): a * b * c / shape[axis - 1],
        both("The named axis is kept. It is the one that the sum removes."): shape[axis],
    }
    return locals()


@work(
    ask=both(
        "The NumPy array `X` holds $<<X>>$. A student runs `Z = X - X.mean(axis=1)`, hoping to give each row a mean of 0. What is `Z[<<i>>, <<j>>]`?"
    ),
    solution=both(
        "The row means are $<<means>>$. They have shape (3,), which broadcasts as a row, so column $j$ loses the mean of row $j$. Counting from 0, the entry is $<<X[i, j]>> - <<means[j]>> = <<answer>>$."
    ),
    gives_away=["bug_in_the_standardising"],
)
def row_means_meet_columns(draw):
    X = 3 * draw.integers(1, 7, 3, 3)
    i, j = draw.shuffled(range(3))[:2]
    means = X.mean(axis=1)
    answer = X[i, j] - means[j]
    require(answer != 0)
    wrong = {
        both(
            "This is what the student hoped for. But the vector of row means broadcasts as a row, so it lines up with the columns."
        ): X[i, j] - means[i],
        both(
            "The column's mean is subtracted. A mean over axis 1 gives one number for each row."
        ): X[i, j] - X[:, j].mean(),
    }
    return locals()


@choose(
    ask=both(
        "Four known birds have the bill lengths and masses in the rows of $<<X>>$. In the training set, these two features have the means $<<mean[0]>>$ and $<<mean[1]>>$, and the standard deviations $<<s[0]>>$ and $<<s[1]>>$. A new bird has the bill length $<<x[0]>>$ and the mass $<<x[1]>>$. Once the features are standardised, which of the four is nearest to it by Euclidean distance?"
    ),
    solution=both(
        "The means cancel in a difference, so just divide each difference by its feature's standard deviation. That gives the rows of $<<gaps>>$. Their squared lengths are $<<(gaps**2).sum(axis=1)>>$, and the least belongs to $<<answer>>$."
    ),
    minutes=4,
)
def neighbour_after_standardising(draw):
    s = np.array([draw.integers(2, 4), draw.one_of(200, 300, 400)])
    mean = np.array([draw.integers(42, 46), 100 * draw.integers(40, 44)])
    x = mean + draw.integers(-2, 2, 2) * [1, 100]
    kinds = np.array([[2, 2], [3, 1], [1, 4], [3, -3]]) * draw.integers(-1, 1, 4, 1)
    kinds[1:3, 0] *= draw.integers(-1, 1, 2)
    gaps = np.array(draw.shuffled(kinds))
    X = x + gaps * s
    answer, by_mass, by_bill, cancelled = x + kinds * s
    wrong = {
        both("This bird is nearest in the raw units, where the mass drowns the bill."): by_mass,
        both(
            "This bird is nearest in bill length alone. Dividing by the variances picks it too, since the mass then hardly counts."
        ): by_bill,
        both("The differences are added before they are squared, so they cancel."): cancelled,
    }
    return locals()


@work(
    ask=both(
        "A model is built from standardised training data. There, the values $<<x[0]>>$ and $<<x[1]>>$ of one feature became $<<z[0]>>$ and $<<z[1]>>$. In the test set, this feature has the mean $<<test_mean>>$ and the standard deviation $<<test_s>>$. What should a test sample's value $<<value>>$ become before the model sees it?"
    ),
    solution=both(
        r"A test sample is standardised with the training set's numbers, so the test set's own do not matter. The two known values give $s = (<<x[1]>> - <<x[0]>>) / <<z[1] - z[0]>> = <<s>>$ and $\mu = <<x[1]>> - <<z[1]>> \cdot <<s>> = <<mean>>$. Then $(<<value>> - <<mean>>) / <<s>> = <<answer>>$."
    ),
)
def standardising_a_test_sample(draw):
    s, test_s = draw.shuffled([2, 4, 5, 10])[:2]
    mean, z = draw.integers(30, 50), np.array([draw.integers(-2, -1), draw.integers(1, 2)])
    x, test_mean, value = mean + s * z, mean + draw.integers(-3, 3), mean + draw.integers(-12, 12)
    require(value not in (*x, test_mean) and z.sum() != 0)
    answer = (value - mean) / s
    wrong = {
        both(
            "The test set's own mean and standard deviation are used. Both must come from the training set."
        ): (value - test_mean) / test_s,
        both("The test set's mean is used. The mean must come from the training set too."): (
            value - test_mean
        )
        / s,
        both(
            "The test set's standard deviation is used. It must come from the training set too."
        ): (value - mean) / test_s,
    }
    return locals()


@work(
    ask=both(
        "A table lists $<<a>>$ birds of one species, then $<<b>>$ of a second, and then $<<c>>$ of a third. With no shuffle, its last $<<held>>$ rows become the test set, and the others the training set. At most what percentage of the test set can the nearest neighbour rule label correctly?"
    ),
    solution=both(
        r"The rule can only copy a label from the training set, which holds no bird of the third species. So only the $<<held>> - <<c>> = <<held - c>>$ test birds of the second species can be right. As a percentage, that is $100 \cdot <<held - c>> / <<held>> = <<answer>>$."
    ),
    minutes=2,
)
def ceiling_of_an_unshuffled_split(draw):
    held, answer = draw.one_of(20, 40, 60, 80), 5 * draw.integers(2, 16)
    a, b, c = draw.integers(70, 120), draw.integers(70, 120), held * (100 - answer) // 100
    wrong = {
        both(
            "The rule cannot get them all right. It copies labels, and no training bird has the third species."
        ): 100,
        both(
            "Not every test bird is of the unseen species. Some are of the second, which the training set holds too."
        ): 0,
        both("This is the share of the third species, which the rule is sure to get wrong."): 100
        - answer,
        both("This counts the birds. The question asks for their percentage of the test set."): held
        - c,
    }
    return locals()
