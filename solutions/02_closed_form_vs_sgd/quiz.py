import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"The model $\hat{y} = wx + b$ has $w = <<w[0]>>$ and $b = <<b>>$. A minibatch has two samples, with the inputs $<<x>>$ and the targets $<<y>>$. The loss is the batch's mean of $\frac{1}{2} (\hat{y} - y)^2$. What is $w$ after one step of SGD with the learning rate $<<lr>>$?"
    ),
    solution=both(
        r"The residuals $\hat{y} - y$ are $<<r>>$, so $\partial L / \partial w = (<<dot(x, r)>>) / 2 = <<dw>>$. Then $w = <<w[0]>> - <<lr>> \cdot <<factor(dw)>> = <<answer>>$."
    ),
)
def one_step_of_sgd(draw):
    x, r, w = draw.integers(1, 4, 2), draw.integers(-4, 4, 2), draw.integers(2, 4, 1)
    b, lr = draw.integers(-3, 3), draw.one_of(0.1, 0.2)
    require(x[0] != x[1])
    y, dw = w * x + b - r, x @ r / 2
    slips = "go uphill", "summed over a batch. They", "update of its own"
    answer, wrong = by_reference(
        "sgd", lambda f: f(x[:, None], y, w, b, lr, [[0, 1]])[0][0], *slips
    )
    return locals()


@choose(
    ask=both(
        r"Gradient descent on $f(x) = (x <<signed(-c)>>)^2$ starts at $x = <<start>>$, with the learning rate $<<lr>>$. Where is it after two steps?"
    ),
    solution=both(
        r"The slope $2(x <<signed(-c)>>)$ is $<<2 * (start - c)>>$ at the start, so the first step leads to $<<first>>$. There it is $<<2 * (first - c)>>$, so the second leads to $<<answer>>$."
    ),
)
def two_steps_downhill(draw):
    c, lr = draw.integers(-6, 6), draw.one_of(0.1, 0.2, 0.3, 0.4)
    start = c + 5 * draw.integers(-2, 2)
    first = start - lr * 2 * (start - c)
    given = lambda x: 2 * (x - c), np.array([start], float), lr, 2, 0
    slips = "go uphill", "worked out once", "sets out from the start"
    answer, wrong = by_reference("gradient_descent", lambda f: f(*given)[-1, 0], *slips)
    # With a rate of 1, each step mirrors x in the minimum.
    wrong[both("The slope is not multiplied by the learning rate.")] = start
    return locals()


@work(
    ask=both(
        r"The line $\hat{y} = wx + b$ is fitted by least squares to the inputs $<<x>>$ and the targets $<<y>>$. What is $b$?"
    ),
    solution=both(
        r"The normal equations are $<<x.dot(x)>> w + <<x.sum()>> b = <<x.dot(y)>>$ and $<<x.sum()>> w + 3b = <<y.sum()>>$. They give $w = <<w>>$ and $b = <<answer>>$."
    ),
    minutes=4,
)
def least_squares_line(draw):
    x, y = draw.integers(1, 2) + np.arange(3.0), draw.integers(1, 9, 3)
    w = (y[2] - y[0]) / 2
    require(y[1] != y.mean() and w % 1 == 0)
    slips = "with no bias", "the mean target"
    answer, wrong = by_reference("normal_equation", lambda f: f(x[:, None], y)[1], *slips)
    return locals()


bug(
    "bug_in_the_gradients",
    "linear_gradients",
    *("db sums", "dw sums", "bias is left out", "number of features", "targets are never"),
    ask=both(
        r"A linear model has the weights `w` $(d,)$ and the bias `b`. For the samples `X` $(n, d)$ and targets `y` $(n,)$, this function should return the gradients of the mean of $\frac{1}{2} (\hat{y} - y)^2$ with respect to `w` and `b`."
    ),
)


@reason(
    ask=both(
        r"Gradient descent with the learning rate $\eta > 0$ runs on $f(x) = <<a>> (x <<signed(-c)>>)^2$, from a start that is not the minimum. Derive the factor by which one step multiplies $x <<signed(-c)>>$. For which $\eta$ does the descent converge? Which $\eta$ reaches the minimum in one step?"
    ),
    scheme=[
        both(
            r"A step subtracts $<<2 * a>> \eta (x <<signed(-c)>>)$, so the factor is $1 - <<2 * a>> \eta$."
        ),
        both(
            r"It converges if the factor lies strictly between $-1$ and $1$: for $\eta < <<limit>>$."
        ),
        both(r"The factor is 0 at $\eta = <<limit / 2>>$."),
    ],
)
def stable_learning_rates(draw):
    a, c = draw.one_of(2, 4, 5, 10, 20, 25), draw.integers(-9, 9)
    limit, _ = by_reference("largest_rate", lambda f: f(a, c))
    answer = "η < <<limit>>, η = <<limit / 2>>"
    return locals()


@reason(
    ask=both(
        r"A classmate says: “With a small enough learning rate, gradient descent always ends at a local minimum.” Test this on $f(x, y) = <<a>> x^2 + y^4 - <<c>> y^2$, from the start $<<start>>$. (a) Give the gradient. (b) Where does the descent end, and why? (c) Is that point a local minimum? Give your reason."
    ),
    scheme=[
        r"$\nabla f = (<<2 * a>> x, \; 4 y^3 - <<2 * c>> y)$",
        both(
            r"At $(0, 0)$. While $y = 0$ the slope in $y$ is 0, so only $x$ moves, and it shrinks to 0."
        ),
        both(r"No, it is a saddle: $f(0, y) < 0 = f(0, 0)$ for every small $y \ne 0$."),
    ],
)
def descent_to_a_saddle(draw):
    a, c, start = draw.integers(2, 6), draw.integers(2, 6), (draw.integers(-4, 4), 0)
    answer = both("(b) (0, 0) (c) no")
    return locals()
