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


bug(
    "bug_in_adam",
    "adam_step",
    *("goes uphill", "not been corrected", "not squared", "latest gradient", "root is missing"),
    ask=both(
        "This function should make step number `t` of Adam, counted from 1 and with the bias correction. It returns the new weights, and the two running averages for the next step."
    ),
)


@reason(
    ask=both(
        r"In training, dropout sets an activation $a = <<a>>$ to 0 with the probability $<<p>>$, and otherwise multiplies it by $c$. (a) Derive the $c$ that keeps the expected value at $a$. (b) What is the variance of the result? (c) With this $c$ in training, what does the layer do once training is over?"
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
