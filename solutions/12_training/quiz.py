import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"RMSProp keeps a running average $v$ of a weight's squared gradients, in which the old average has the share $\beta = 0.75$. It updates $v$ and then the weight. Now $w = <<w>>$, $v = <<v>>$ and the gradient is $g = <<g>>$. What is $w$ after a step with the learning rate $<<lr>>$? Take $\epsilon = 0$, and make no bias correction."
    ),
    solution=r"$v = 0.75 \cdot <<v>> + 0.25 \cdot <<g**2>> = <<root**2>>$, $w - \eta g / \sqrt{v} = <<w>> - <<lr>> \cdot <<factor(g)>> / <<root>> = <<answer>>$",
)
def one_step_of_rmsprop(draw):
    root, g, w, lr = (
        draw.one_of(4, 5),
        draw.integers(-8, 8),
        draw.integers(-4, 4),
        draw.one_of(0.1, 0.2),
    )
    v = (4 * root**2 - g**2) / 3
    require(v % 1 == 0 and v > 0 and abs(g) != root)
    slips = "goes uphill", "root is missing", "learning rate is left"
    answer, wrong = by_reference("rmsprop_step", lambda f: f(w, v, g, lr, 0.75, 0)[0], *slips)
    return locals()


@choose(
    ask=both(
        r"Layer normalisation acts on a sample whose five units hold $<<x>>$. Every gain is $<<gain>>$ and every offset is $<<offset>>$. The variance divides by the number of values, and $\epsilon = 0$. What is the first unit's output?"
    ),
    solution=both(
        r"The mean is $<<mean>>$ and the variance is $<<x.var()>>$. So $<<gain>> \cdot (<<x[0]>> - <<mean>>) / <<x.std()>> <<signed(offset)>> = <<answer>>$."
    ),
)
def layer_norm_by_hand(draw):
    mean, gain, offset = draw.integers(4, 9), draw.integers(2, 5), draw.integers(-4, 4)
    x = mean + np.array(draw.shuffled([-3, -1, 0, 1, 3]), float)
    slips = "by the variance", "not subtracted", "gain comes first"
    answer, wrong = by_reference("layer_norm", lambda f: f(x, gain, offset, 0)[0], *slips)
    wrong[both("The gain is left out.")] = (answer - offset) / gain + offset
    wrong[both("The offset is left out.")] = answer - offset
    return locals()


@work(
    ask=both(
        r"After training, a unit with batch normalisation has the running mean $<<mean>>$, the running variance $<<s**2>>$, the gain $<<gain>>$ and the offset $<<offset>>$. The network is now in use, not in training. A batch of two samples gives the unit the values $<<x>>$. What does batch normalisation turn the first into? Take $\epsilon = 0$."
    ),
    solution=both(
        r"In use, the running averages count, and the batch's own do not: $<<gain>> \cdot (<<x[0]>> - <<mean>>) / <<s>> <<signed(offset)>> = <<answer>>$."
    ),
    minutes=2,
)
def batch_norm_in_use(draw):
    x, mean, s = draw.integers(1, 12, 2), draw.integers(3, 9), draw.one_of(2, 4, 5)
    gain, offset = draw.integers(2, 4), draw.integers(-3, 3)
    require(x[0] != x[1])
    given = x[:, None], gain, offset, mean, s**2, False, 0.9, 0
    slips = "by the variance", "are not applied"
    answer, wrong = by_reference("batch_norm", lambda f: f(*given)[0][0, 0], *slips)
    wrong[
        both("The batch's own mean and variance are used. After training, take the running ones.")
    ] = gain * (x[0] - x.mean()) / x.std() + offset
    return locals()


@reason(
    ask=both(
        r"In training, dropout sets an activation $a = <<a>>$ to 0 with the probability $<<p>>$, and otherwise multiplies it by $c$. (a) Derive the $c$ that keeps the expected value at $a$. (b) With this $c$, what is the variance of the output? (c) With this $c$ in training, what does the layer do once training is over?"
    ),
    scheme=[
        r"$<<1 - p>> \, c a = a \Rightarrow c = <<c>>$",
        r"$<<1 - p>> \cdot <<c * a>>^2 - <<a>>^2 = <<variance>>$",
        both("Nothing: it neither drops nor scales."),
    ],
    minutes=4,
)
def moments_of_dropout(draw):
    p, a = draw.one_of(0.2, 0.6, 0.75, 0.8), 2 * draw.integers(1, 4)
    (c, variance), _ = by_reference("dropout_moments", lambda f: f(a, p))
    answer = "(a) <<c>> (b) <<variance>>"
    return locals()


@reason(
    ask=both(
        r"A weight $w = <<w>>$ has no effect on the loss. Adam makes its first step, with the bias correction, $\eta = <<lr>>$ and $\epsilon = 0$. (a) What does $w$ become if the penalty $\frac{\lambda}{2} w^2$ is added to the loss, with $\lambda = <<lam>>$? (b) Start again, and keep the penalty out of Adam, whose own step is then 0. Decoupled weight decay shrinks $w$ as a step of plain SGD on the penalty would, with the same $\eta$ and $\lambda$. What does $w$ become? (c) With plain SGD in place of Adam, the two results would agree. Why do they differ here?"
    ),
    scheme=[
        both(
            r"The gradient is $g = \lambda w$. The corrected averages are $g$ and $g^2$, so the step has the size $\eta$, and $w = <<penalised>>$."
        ),
        r"$(1 - <<lr>> \cdot <<lam>>) \cdot <<factor(w)>> = <<decayed>>$",
        both(
            r"Adam divides the penalty's gradient by the gradient's own size, so $\lambda$ cancels here."
        ),
    ],
)
def penalty_is_not_decay(draw):
    w, lr, lam = draw.integers(-6, 6), draw.one_of(0.1, 0.2), draw.integers(1, 4) / 10
    require(abs(lam * w) != 1)
    penalised, _ = by_reference("adam_step", lambda f: f(w, 0, 0, lam * w, 1, lr, eps=0)[0])
    decayed, _ = by_reference("shrink_factor", lambda f: f(lr, lam) * w)
    answer = "(a) <<penalised>> (b) <<decayed>>"
    return locals()


bug(
    "bug_in_a_step_of_adam",
    "adam_step",
    *("enters m in full", "not squared", "square of m", "not been corrected", "latest gradient"),
    ask=both(
        "This function should make step number `t` of Adam, counted from 1 and with the bias correction. It returns the new weights, and the two running averages for the next step."
    ),
    gives_away=["one_step_of_rmsprop", "corrected_average_of_adam", "penalty_is_not_decay"],
)


@work(
    ask=both(
        r"Momentum updates a velocity by $u \leftarrow \mu u - \eta g$, with $\mu = <<mu>>$. Along the floor of a ravine the gradient is constant, and the speed $|u|$ settles at $<<along>>$. Across the ravine the gradient has the same size, but changes its sign at every step. At what speed does $|u|$ settle there?"
    ),
    solution=both(
        r"Along the floor, the update gives $u$ back, so $\eta |g| = (1 - \mu) |u| = <<push>>$. Across the ravine it turns $u$ into $-u$, so $|u| = \eta |g| / (1 + \mu) = <<push>> / <<1 + mu>> = <<answer>>$."
    ),
    minutes=4,
    gives_away=["two_steps_with_momentum"],
)
def speed_across_a_ravine(draw):
    mu = draw.one_of(0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    push = (1 - mu**2) * draw.one_of(*range(2, 10), 10, 20, 30, 40, 50)
    (along, answer), _ = by_reference("steady_speeds", lambda f: f(push, 1, mu))
    wrong = {
        both(
            "Alternating gradients do not cancel completely. The latest one counts more than the one before."
        ): 0,
        both(
            "This is a step of plain descent. The old velocity works against each new push, and shortens the step."
        ): push,
        both(
            "This is the speed after only two steps from rest. Find the value at which it settles."
        ): push * (1 - mu),
        both(
            "The sign matters. Momentum builds up speed only where successive gradients agree."
        ): along,
    }
    return locals()


@work(
    ask=both(
        r"Adam keeps a running average $m$ of a weight's gradients, in which the old average has the share $\beta_1 = <<beta>>$. It starts from $m = 0$. The first gradient is $<<first>>$ and the second is $<<second>>$. What is $\hat m$, the average with its bias correction, in the second step?"
    ),
    solution=both(
        r"Each step sets $m \leftarrow \beta_1 m + (1 - \beta_1) g$, which gives $<<early>>$ and then $<<m>>$. Starting from zero leaves it short by the factor $1 - \beta_1^2$, so $\hat m = <<m>> / <<share>> = <<answer>>$."
    ),
)
def corrected_average_of_adam(draw):
    beta, first = draw.one_of(0.4, 0.5, 0.6, 0.8), draw.integers(-9, 9)
    second = first + draw.one_of(-1, 1) * (6 if beta == 0.5 else round(5 * (1 + beta)))
    early = (1 - beta) * first
    m = beta * early + (1 - beta) * second
    share, _ = by_reference("average_from_zero", lambda f: f(1, beta, 2))
    answer = m / share
    require(second != 0 and abs(second) <= 12)
    wrong = {
        both("The average is not corrected for having started at zero."): m,
        both("This is the correction for the first step. It fades as the steps go by."): m
        / (1 - beta),
        both("The average is multiplied by the correction. It is too small in size, so divide."): m
        * share,
        both("This is the plain mean. In a running average, the later gradient counts more."): (
            first + second
        )
        / 2,
    }
    return locals()


@work(
    ask=both(
        r"A learning rate warms up along a straight line, from 0 at step 0 to its peak of $<<peak>>$ at step $<<warmup>>$. It then follows half a wave of a cosine, from that crest to a trough of height 0 at step $<<total>>$. What is the rate at step $<<t>>$? You may use $\cos(\pi / 3) = 0.5$."
    ),
    solution=both(
        r"The cosine's angle runs from 0 to $\pi$ in the $<<total - warmup>>$ steps after the warm-up. Of these, $<<t - warmup>>$ have passed, so the cosine is $<<cosine>>$. Moved and scaled to run from the peak to 0, it gives $<<peak>> \cdot (1 <<signed(cosine)>>) / 2 = <<answer>>$."
    ),
)
def rate_after_the_warm_up(draw):
    peak, warmup = draw.one_of(0.012, 0.024, 0.036, 0.06, 0.12), 50 * draw.integers(1, 4)
    third, thirds = 100 * draw.integers(2, 6), draw.integers(1, 2)
    t, total, cosine = warmup + thirds * third, warmup + 3 * third, np.cos(np.pi * thirds / 3)
    slips = "twice too large", "straight line"
    answer, wrong = by_reference("scheduled_rate", lambda f: f(t, peak, warmup, total), *slips)
    wrong[
        both(
            "The peak is multiplied by the bare cosine, which ends at -1. The trough must be at 0."
        )
    ] = peak * cosine
    return locals()


@work(
    ask=both(
        r"Layer normalisation gives a sample's first unit the output $<<y>>$. That unit has the gain $<<gain>>$ and the offset $<<offset>>$, and $\epsilon = 0$. Now each of the sample's values $x$ is replaced by $<<c>> x <<signed(k)>>$ before it is normalised. What is the first unit's output then?"
    ),
    solution=both(
        r"Subtracting the mean removes the shift, and dividing by the spread removes the factor's size. The spread is positive, so the factor's sign remains. The standardised value was $(<<y>> <<signed(-offset)>>) / <<gain>> = <<x_hat>>$, and so the output is now $<<gain>> \cdot <<factor(-x_hat)>> <<signed(offset)>> = <<answer>>$."
    ),
)
def layer_norm_of_changed_values(draw):
    x_hat, gain = draw.one_of(-1.5, -0.5, 0.5, 1.5), draw.one_of(2, 4, 6)
    offset, c, k = draw.integers(-5, 5), draw.integers(-5, -2), draw.integers(-9, 9)
    y, answer = gain * x_hat + offset, -gain * x_hat + offset
    require(y != 0 and answer != 0)
    wrong = {
        both(
            "Normalisation removes the factor's size, but not its sign. A value above the mean is now below it."
        ): y,
        both("Only the standardised value changes its sign. The offset is added afterwards."): -y,
        both(
            "The change is applied to the output. It comes before the normalisation, which removes most of it."
        ): c * y + k,
        both("The spread grows with the values, so the factor's size cancels."): c * gain * x_hat
        + offset,
    }
    return locals()


@work(
    ask=both(
        r"Three blocks in a row act on single numbers. Each computes $x + f(x)$, with a branch $f$ of its own. At the values that reach them, the slopes of $f$ are $<<a[0]>>$, $<<a[1]>>$ and $<<a[2]>>$. The gradient of the loss for the last block's output is $<<g>>$. What is its gradient for the first block's input?"
    ),
    solution=both(
        r"A block gives $x + f(x)$, whose slope is 1 plus that of the branch. Along a chain, slopes multiply: $<<g>> \cdot <<slopes[0]>> \cdot <<slopes[1]>> \cdot <<slopes[2]>> = <<answer>>$."
    ),
    gives_away=["bug_in_the_block"],
)
def gradient_through_residual_blocks(draw):
    a = np.array(
        draw.shuffled([draw.one_of(-0.5, 0.5), draw.integers(-4, 4) / 5, draw.integers(1, 3)])
    )
    g = draw.integers(2, 6)
    slopes, _ = by_reference("residual_slopes", lambda f: f(a, 1)[1])
    answer = g * slopes.prod()
    wrong = {
        both(
            "Only the route through all the branches is counted. A residual connection adds 1 to its block's slope."
        ): g * a.prod(),
        both("One connection skips the whole stack here. Each block has its own."): g
        * (1 + a.prod()),
        both("The blocks' slopes are added. Along a chain, they multiply."): g * slopes.sum(),
        both(
            "Only the route that skips every branch is counted. The other routes contribute too."
        ): g,
    }
    return locals()


@work(
    ask=both(
        r"A model is trained on many different training sets. At one input, whose true value is $<<truth>>$, its predictions have the mean $<<mean>>$ and the mean squared error $<<error>>$. There is no noise in the true value. Larger training sets cut the variance of the predictions to $1/<<k>>$ of its size, and leave their mean as it was. What is the mean squared error then?"
    ),
    solution=both(
        r"The error is the squared bias plus the variance. The squared bias is $(<<mean>> - <<truth>>)^2 = <<bias**2>>$, so the variance was $<<error>> - <<bias**2>> = <<variance>>$. Only the variance shrinks: $<<bias**2>> + <<variance>> / <<k>> = <<answer>>$."
    ),
)
def error_left_by_more_data(draw):
    truth, bias = draw.integers(6, 15), draw.one_of(-1, 1) * draw.integers(2, 5)
    k = draw.one_of(2, 4, 5)
    mean, variance = truth + bias, k * draw.integers(2, 8)
    error, answer = bias**2 + variance, bias**2 + variance / k
    wrong = {
        both("The whole error is divided. The part that comes from the bias stays."): error / k,
        both("The bias is not squared."): abs(bias) + (error - abs(bias)) / k,
        both("This is the new variance alone. The error also holds the squared bias."): variance
        / k,
        both(
            "The squared bias is divided in place of the variance. The bias is the error of the mean prediction."
        ): bias**2 / k + variance,
    }
    return locals()
