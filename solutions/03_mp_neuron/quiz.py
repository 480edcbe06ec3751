import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A McCulloch–Pitts unit fires if its net input is at least 0. Its weights are $<<w>>$. What is the least integer bias with which it fires for at least three of the inputs $<<X[0]>>$, $<<X[1]>>$, $<<X[2]>>$ and $<<X[3]>>$?"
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
    gives_away=["bias_from_two_boundary_points", "points_after_a_negative_factor"],
)
def point_on_the_boundary(draw):
    w1, w2 = draw.integers(-5, 5), draw.one_of(-4, -2, 2, 4)
    x1, b = draw.integers(2, 5), draw.integers(-9, 9)
    slips = "bias has the wrong sign", "slope has the wrong sign", "bias is left out", "Nothing is"
    answer, wrong = by_reference("boundary_line", lambda f: f(x1, w1, w2, b), *slips, "Only the")
    return locals()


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
    answer = "(a) <<fires>> (b) <<strict>> (c) <<b>> < b < <<highest>>"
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


bug(
    "bug_in_counting_gates",
    "count_gates",
    *("bias is left out", "always equal", "order of a table's", "constant output", "never above 2"),
    ask=both(
        "`mp_neuron(X, w, b)` gives a unit's output for each row of `X`, and `corners()` gives the four inputs of a truth table. Each of two weights and a bias may take any value in the list `values`. This function should count all the different truth tables that result."
    ),
)


@work(
    ask=both(
        "A unit has three inputs, each 0 or 1, and the weights $<<w>>$. It fires when the weighted sum is at least the threshold $<<theta>>$. On how many rows of its truth table does it fire?"
    ),
    solution=both(
        "Each row adds up the weights of the inputs that are 1. From $(0, 0, 0)$ to $(1, 1, 1)$ the eight sums are $<<X @ w>>$. Of these, $<<answer>>$ are at least $<<theta>>$."
    ),
)
def rows_that_reach_a_threshold(draw):
    X, w = np.indices((2, 2, 2)).reshape(3, 8).T, draw.integers(-6, 6, 3)
    require(min(w) < 0 < max(w) and len(set(abs(w))) == 3)
    theta = draw.one_of(*sorted(X @ w)[1:-1])
    answer, wrong = by_reference("mp_neuron", lambda f: sum(f(X, w, -theta)))
    wrong[both("A sum that equals the threshold must fire too.")] = sum(X @ w > theta)
    wrong[both("The threshold is added as if it were a bias. The bias is minus the threshold.")] = (
        sum(X @ w + theta >= 0)
    )
    return locals()


@choose(
    ask=both(
        "A unit has two inputs $(x_1, x_2)$, each 0 or 1, and the weights $<<w>>$. It fires if its net input is at least 0. Which of these biases makes it compute <<gate>>?"
    ),
    solution=both(
        r"At $(0, 0)$, $(0, 1)$, $(1, 0)$, $(1, 1)$ the gate must give $<<table>>$, and the weighted sums are $<<sums>>$. The bias must lift the rows that fire to 0 or more, and leave the others below 0. So $<<low>> \le b < <<high>>$, and only $<<answer>>$ fits."
    ),
    minutes=2,
)
def bias_for_a_named_gate(draw):
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    gate, signs, table = draw.one_of(
        (both("AND"), (1, 1), (0, 0, 0, 1)),
        (both("NAND"), (-1, -1), (1, 1, 1, 0)),
        (both("“$x_1$ but not $x_2$”"), (1, -1), (0, 0, 1, 0)),
        (both("“$x_2$ but not $x_1$”"), (-1, 1), (0, 1, 0, 0)),
    )
    w = draw.integers(3, 9, 2) * signs
    sums, fires = corners @ w, np.array(table) == 1
    low, high = -min(sums[fires]), -max(sums[~fires])
    answer = draw.one_of(*np.arange(low + 1, high))
    wrong = {
        both("This would work as a threshold. The bias is minus the threshold."): -draw.one_of(
            *np.arange(low + 1, high)
        ),
        both("A row that should stay silent has a net input of exactly 0, and that fires."): high,
        both("The bias is too high, so a row that should stay silent fires."): high
        + draw.integers(1, 2),
        both("The bias is too low, so a row that should fire stays silent."): low
        - draw.integers(1, 2),
        both("The bias is so low that the unit never fires."): -max(sums) - draw.integers(3, 4),
    }
    return locals()


@work(
    ask=both(
        "The decision boundary of a unit with the net input $w_1 x_1 + w_2 x_2 + b$ passes through the points $<<p>>$ and $<<q>>$. Its first weight is $w_1 = <<w1>>$. What is its bias $b$?"
    ),
    solution=both(
        r"The net input is 0 at both points, so the weights are at right angles to their difference: $<<w1>> \cdot <<factor(gap[0])>> + w_2 \cdot <<factor(gap[1])>> = 0$, and $w_2 = <<w2>>$. The first point then gives $b = -(<<dot((w1, w2), p)>>) = <<answer>>$."
    ),
)
def bias_from_two_boundary_points(draw):
    w1, w2, p = draw.integers(2, 4), draw.integers(-4, 4), draw.integers(-4, 4, 2)
    gap = draw.one_of(-1, 1) * np.array([w2, -w1]) / np.gcd(w1, w2)
    q, answer = p + gap, -(w1 * p[0] + w2 * p[1])
    require(all(q) and abs(w2) != w1)
    wrong = {
        both("This is the threshold. The bias is minus the threshold."): -answer,
        both(
            "The second weight has the wrong sign. Check that both points have a net input of 0."
        ): -(w1 * p[0] - w2 * p[1]),
        both(
            "The weight vector is taken to run along the boundary. It is at right angles to it."
        ): -w1 * (p[0] + gap[1] / gap[0] * p[1]),
    }
    return locals()


@work(
    ask=both(
        "Three units receive the input $<<x>>$. Their weights are $<<W[0]>>$, $<<W[1]>>$ and $<<W[2]>>$, and their biases are $<<b>>$. Each gives 1 if its net input is at least 0, and 0 otherwise. Their outputs feed a fourth unit, with the weights $<<v>>$ and the bias $<<c>>$. What is the fourth unit's net input?"
    ),
    solution=both(
        "A unit passes on its output, and not its net input. The three net inputs are $<<z>>$, so the outputs are $<<h>>$. The fourth unit gets $<<dot(v, h)>> <<signed(c)>> = <<answer>>$."
    ),
)
def three_units_feed_a_fourth(draw):
    x, W, v = draw.integers(1, 3, 2), draw.integers(-3, 3, 3, 2), draw.integers(-6, 6, 3)
    z = np.array(draw.shuffled([0, draw.integers(2, 4), draw.integers(-4, -1)]))
    b, c = z - W @ x, draw.integers(-5, 5)
    require(all(b) and max(abs(b)) < 10)
    outputs = lambda f: np.concatenate([f(x[None], w, bias) for w, bias in zip(W, b)])
    h, slips = by_reference("mp_neuron", outputs, "exactly 0 must fire", "used as a threshold")
    answer, wrong = v @ h + c, {message: v @ bits + c for message, bits in slips.items()}
    wrong[both("The three net inputs are passed on. Each must go through the step first.")] = (
        v @ z + c
    )
    wrong[both("The fourth unit's bias is left out.")] = v @ h
    return locals()


@work(
    ask=both(
        "A unit with the weights $<<w>>$ and the bias $<<b>>$ fires if its net input is at least 0. It fires on $<<fired>>$ of $<<n>>$ points. Exactly $<<on>>$ of the points lie on its decision boundary. Both weights and the bias are now multiplied by $<<k>>$. On how many of the points does it fire now?"
    ),
    solution=both(
        "A negative factor keeps the boundary and swaps its sides, so the silent points now fire. Points on the boundary still have the net input 0, and fire as before. That makes $<<n>> - <<fired>> + <<on>> = <<answer>>$."
    ),
    minutes=2,
)
def points_after_a_negative_factor(draw):
    w, b, k = draw.integers(-5, 5, 2), draw.integers(-5, 5), draw.integers(-5, -2)
    n, fired, on = draw.one_of(40, 50, 60), draw.integers(11, 29), draw.integers(3, 8)
    answer = n - fired + on
    wrong = {
        both(
            "Every output is reversed. But a point on the boundary keeps its net input of 0, and fires both times."
        ): n - fired,
        both("The boundary does stay where it is, but a negative factor swaps its sides."): fired,
        both(
            "The points on the boundary are taken away. They fired before and still do, so they must be added."
        ): n - fired - on,
    }
    return locals()


@work(
    ask=both(
        "A unit has five inputs, each 0 or 1, and the weights $<<w>>$. It fires if its net input is at least 0. It is to be a detector, which fires on exactly one row of its truth table. What is the greatest integer bias that it can have?"
    ),
    solution=both(
        "The row $<<row>>$ turns on just the positive weights, and has the greatest sum, $<<top>>$. The next best row flips the input whose weight is least in size, and has $<<second>>$. That row must stay silent: $<<second>> + b < 0$. So the greatest bias is $<<answer>>$."
    ),
    minutes=4,
)
def bias_of_a_row_detector(draw):
    least, *others = sorted(draw.shuffled(range(2, 10))[:5])
    w = np.array(draw.shuffled([-least, *np.multiply(others, draw.shuffled([1, 1, 1, -1]))]))
    row = (w > 0) * 1
    top = w @ row
    second = top - least
    answer = -second - 1
    wrong = {
        both("With this bias a second row has a net input of exactly 0, and that fires."): -second,
        both(
            "This is the least bias that works. It can rise until a second row is about to fire."
        ): -top,
        both(
            "The next best row is missed. Turning on a weak inhibitory input costs less than turning off an excitatory one."
        ): min(w[w > 0]) - top - 1,
        both("This is the threshold. The bias is minus the threshold."): -answer,
    }
    return locals()
