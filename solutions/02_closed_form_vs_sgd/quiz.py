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
        r"A linear model has the weights `w`, of shape $(d,)$, and the bias `b`. For the samples `X`, of shape $(n, d)$, and the targets `y`, of shape $(n,)$, this function should return the gradients of the mean of $\frac{1}{2} (\hat{y} - y)^2$ with respect to `w` and `b`."
    ),
    gives_away=[
        "prediction_of_a_line",
        "models_on_a_grid",
        "one_step_of_sgd",
        "least_squares_line",
        "residual_at_the_minimum",
        "gradient_of_a_dense_layer",
    ],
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
    answer = "1 - <<2 * a>>η; η < <<limit>>; η = <<limit / 2>>"
    return locals()


@reason(
    ask=both(
        "A classmate says: “With a small enough learning rate, gradient descent always ends at a local minimum.” Test this on $f(x, y) = <<a>> (x <<signed(-p)>>)^2 + y^4 - <<c>> y^2$, from the start $<<start>>$. (a) Give the gradient. (b) Where does the descent end, and why? (c) Is that point a local minimum? Give your reason."
    ),
    scheme=[
        r"$\nabla f = (<<2 * a>> (x <<signed(-p)>>), \; 4 y^3 - <<2 * c>> y)$",
        both(
            "At $(<<p>>, 0)$. While $y = 0$ the slope in $y$ is 0, so only $x$ moves, to the bottom of its parabola."
        ),
        both(r"No, it is a saddle: $f(<<p>>, y) < 0 = f(<<p>>, 0)$ for every small $y \ne 0$."),
    ],
)
def saddle_on_an_axis(draw):
    a, c, p = draw.integers(2, 6), draw.integers(2, 6), draw.integers(-6, 6)
    start = (p + draw.integers(-4, 4), 0)
    answer = both("(a) (<<2 * a>>(x <<signed(-p)>>), 4y³ - <<2 * c>>y) (b) (<<p>>, 0) (c) no")
    return locals()


@work(
    ask=both(
        "SGD trains a linear model on $<<n>>$ samples for $<<epochs>>$ epochs, with the batch size $<<size>>$. Samples left over in an epoch form a shorter last batch. How many times is the bias updated?"
    ),
    solution=both(
        r"Each batch makes one update. An epoch has $<<full>>$ full batches and a short one of $<<left>>$ samples. So there are $(<<full>> + 1) \cdot <<epochs>> = <<answer>>$ updates."
    ),
    minutes=2,
)
def updates_in_some_epochs(draw):
    size, full, epochs = draw.one_of(20, 30, 40, 50), draw.integers(6, 14), draw.integers(3, 8)
    left = draw.one_of(5, 10, 15)
    n = full * size + left
    answer, wrong = by_reference(
        "minibatches", lambda f: epochs * len(f(n, size, np.random.default_rng(0)))
    )
    wrong[both("The short last batch is dropped. It makes an update too.")] = full * epochs
    wrong[both("Each sample gets an update of its own. A batch makes one update.")] = n * epochs
    wrong[both("This counts one epoch only.")] = full + 1
    wrong[both("An epoch is taken for one update. It has an update for each batch.")] = epochs
    return locals()


@work(
    ask=both(
        r"The model $\hat{y} = w_1 x_1 + w_2 x_2 + b$ is fitted to data in which $x_2 = <<k>> x_1$ in every sample, and $x_1$ varies. The squared loss is least at $(w_1, w_2, b) = (<<w1>>, <<w2>>, <<b>>)$. With $w_1 = <<other>>$ and the same bias, which $w_2$ gives the least loss?"
    ),
    solution=both(
        "The prediction is $(w_1 + <<k>> w_2) x_1 + b$, so all weights with $w_1 + <<k>> w_2 = <<slope>>$ are equally good: the loss is a trough. Hence $w_2 = (<<slope>> <<signed(-other)>>) / <<k>> = <<answer>>$."
    ),
    gives_away=["prediction_of_a_line"],
)
def along_the_trough(draw):
    k, shift, b = draw.integers(2, 4), draw.integers(-3, 3), draw.integers(-5, 5)
    w1, w2 = draw.integers(-5, 5), draw.integers(-5, 5)
    other, slope, answer = w1 + k * shift, w1 + k * w2, w2 - shift
    require(other and slope and answer)
    wrong = {
        both(
            "The second weight is left as it was. It must make up for the change in the first."
        ): w2,
        both(
            "The sum of the weights is kept. The second weight has a larger input, so it needs a smaller change."
        ): w2 - k * shift,
        both(
            "The ratio of the features is upside down. The larger feature's weight needs the smaller change."
        ): w2 - k * k * shift,
        both("Both weights move the same way. One must fall as the other rises."): w2 + shift,
    }
    return locals()


@work(
    ask=both(
        r"The model $\hat{y} = wx$ has no bias. On its squared loss, gradient descent converges for learning rates below $<<limit>>$, and diverges above that. After a change of units, every input is $<<k>>$ times as large, and every target $<<m>>$ times as large. Below which learning rate does the descent converge now?"
    ),
    solution=both(
        "The rate times the curvature must stay below 2. The curvature is proportional to the mean of $x^2$, and the targets have no part in it. So the limit becomes $<<limit>> / <<k>>^2 = <<answer>>$."
    ),
)
def rate_after_a_change_of_units(draw):
    k, m = draw.shuffled([2, 3, 4, 5])[:2]
    answer = draw.integers(2, 9) / 100
    limit = answer * k**2
    wrong = {
        both("The curvature is taken to grow like the inputs. It grows like their square."): limit
        / k,
        both(
            "Larger inputs make a sharper bowl, which needs a smaller rate, not a larger one."
        ): limit * k**2,
        both(
            "The limit is left as it was. It depends on the curvature, which the inputs set."
        ): limit,
        both(
            "The targets' factor is used too. Targets move the minimum, but do not change the curvature."
        ): limit / (k * m),
    }
    return locals()


@work(
    ask=both(
        "A function $f$ is convex, with $f(<<u>>) = <<fu>>$ and $f(<<v>>) = <<fv>>$. What is the greatest value that $f(<<x>>)$ can have?"
    ),
    solution=both(
        r"A convex graph never rises above its chord, and may lie on it. The point is the share $t = <<t>>$ of the way from $<<u>>$ to $<<v>>$. There the chord has the height $<<1 - t>> \cdot <<fu>> + <<t>> \cdot <<fv>> = <<answer>>$."
    ),
    minutes=2,
)
def height_under_a_chord(draw):
    u, width, slope = draw.integers(1, 5), draw.one_of(4, 5), draw.one_of(-3, -2, 2, 3)
    part, fu = draw.one_of(1, width - 1), draw.integers(2, 9) + max(0, -slope * width)
    v, x, t, fv = u + width, u + part, part / width, fu + slope * width
    answer = fu + slope * part
    wrong = {
        both("The two shares are swapped. The nearer end of the chord counts for more."): fv
        - slope * part,
        both("This is the middle of the chord, but the point is not halfway between the ends."): (
            fu + fv
        )
        / 2,
        both(
            "This is the higher end. A convex graph cannot rise above the chord, which is lower here."
        ): max(fu, fv),
    }
    return locals()


@work(
    ask=both(
        r"The line $\hat{y} = wx + b$ has the least squared loss on four samples, with the inputs $<<x>>$. The first two residuals $\hat{y} - y$ are $<<r[0]>>$ and $<<r[1]>>$. What is the fourth residual? Use what you know of the gradient at a minimum."
    ),
    solution=both(
        "Both partial derivatives are 0, so the residuals sum to 0, and so do the residuals times the inputs. That gives $r_3 + r_4 = <<rest>>$ and $<<x[2]>> r_3 + <<x[3]>> r_4 = <<pull>>$. So $r_3 = <<third>>$ and $r_4 = <<answer>>$."
    ),
    minutes=4,
)
def residual_at_the_minimum(draw):
    x, r = draw.integers(1, 2) + np.arange(4), draw.integers(-4, 4, 2)
    rest, pull = -r.sum(), -x[:2] @ r
    answer = pull - x[2] * rest
    third = rest - answer
    require(rest and pull and third and answer)
    wrong = {
        both(
            "The residuals do sum to 0, but the last two need not be equal. The derivative for the weight is 0 as well."
        ): rest / 2,
        both(
            "This is the sum of the last two residuals. The derivative for the weight says how they share it."
        ): rest,
        both("This is the third residual, not the fourth."): third,
        both("The sign is lost. The known terms change sign when they change sides."): -answer,
    }
    return locals()


@work(
    ask=both(
        "At the current parameters, a smooth loss has the value $<<loss>>$ and the gradient $<<g>>$. Gradient descent takes one step, with the learning rate $<<lr>>$. Estimate the new loss, taking the gradient to be constant over so short a step."
    ),
    solution=both(
        r"Each parameter adds its slope times its movement. The movement is $-\eta \nabla L$, so the loss falls by $\eta \lVert \nabla L \rVert^2$. That leaves $<<loss>> - <<lr>> \cdot (<<added(g * g)>>) = <<answer>>$."
    ),
)
def loss_after_a_short_step(draw):
    sizes = draw.shuffled(draw.one_of((1, 2, 2), (2, 4, 4), (2, 3, 6)))
    g, loss = np.multiply(sizes, draw.shuffled([1, 1, -1])), draw.integers(11, 19)
    lr = draw.one_of(0.01, 0.02)
    answer = loss - lr * (g @ g)
    wrong = {
        both("The step goes uphill. Gradient descent moves against the gradient."): loss
        + lr * (g @ g),
        both(
            "The length of the step is subtracted. It must still be multiplied by the slope, which is the length of the gradient."
        ): loss - lr * np.linalg.norm(g),
        both(
            "The parameters' movements are added to the loss. Each must first be multiplied by its slope."
        ): loss - lr * g.sum(),
        both("This is how far the loss falls, and not its new value."): lr * (g @ g),
    }
    return locals()
