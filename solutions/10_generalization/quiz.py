import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A classifier's true error rate is $<<p>>$. It is tested on $<<m>>$ independent samples. What is the standard deviation of the error rate that the test measures? Give it as a decimal, not as a percentage."
    ),
    solution=r"$\sqrt{p (1 - p) / m} = \sqrt{<<p * (1 - p)>> / <<m>>} = <<answer>>$",
)
def spread_of_a_test_error(draw):
    p, m = draw.one_of(0.1, 0.2, 0.5), draw.one_of(10, 20, 25, 40, 50, 100) ** 2
    slips = "number of errors", "one sample's loss. Averaging"
    answer, wrong = by_reference("standard_error", lambda f: float(f(p, m)), *slips)
    wrong[both("This is the variance. Take its root.")] = answer**2
    return locals()


@work(
    ask=both(
        r"Epoch by epoch, the validation losses would be $<<losses>>$. An epoch improves if its loss is strictly below every earlier one. Training stops as soon as $<<patience>>$ epochs in a row have not improved, and keeps the best network so far. What is that network's validation loss?"
    ),
    solution=both(
        r"The loss improves to $<<answer>>$. The next losses are $<<losses[best + 1 : stop + 1]>>$, so training stops there, and never sees the lower ones."
    ),
    minutes=2,
)
def when_to_stop(draw):
    losses = draw.integers(20, 40) - np.arange(10) + draw.integers(-3, 3, 10)
    patience = draw.integers(2, 3)
    (best, stop), _ = by_reference("early_stopping", lambda f: f(losses, patience))
    require(best > 1)
    kept = lambda f: losses[f(losses, patience)[0]]
    answer, wrong = by_reference("early_stopping", kept, "one epoch before")
    wrong[both("This is the least loss of all, but training stops before that epoch.")] = (
        losses.min()
    )
    return locals()


@choose(
    ask=both(
        r"Training minimises $J = L + \frac{\lambda}{2} \sum w^2$, where the sum runs over the weights and $\lambda = <<lam>>$. One weight is $w = <<w>>$, and has $\partial L / \partial w = <<dw>>$. What is $w$ after one step of gradient descent on $J$, with the learning rate $<<lr>>$?"
    ),
    solution=r"$w - \eta (\partial L / \partial w + \lambda w) = <<w>> - <<lr>> \cdot (<<dw>> <<signed(lam * w)>>) = <<answer>>$",
    minutes=2,
)
def step_with_weight_decay(draw):
    w, dw = draw.integers(-6, 6), draw.integers(-5, 5)
    lam, lr = draw.one_of(0.1, 0.2, 0.5), draw.one_of(0.1, 0.2)
    step = lambda f: w - lr * f([(w, 0)], [(dw, 0)], lam)[0][0]
    slips = "twice too large", "half its size", "is subtracted", "gradient of L is lost"
    answer, wrong = by_reference("decay_gradients", step, *slips)
    wrong[both("The penalty's gradient lacks the factor λ.")] = w - lr * (dw + w)
    return locals()


bug(
    "bug_in_early_stopping",
    "early_stopping",
    *(
        "A tie counts",
        "one epoch longer",
        "one epoch before",
        "the best loss",
        "A rise in the loss",
    ),
    ask=both(
        "An epoch improves if its validation loss is strictly below every earlier one. Training stops as soon as `patience` epochs in a row have not improved. This function should return the last epoch that improved and the last that is run, counted from 0."
    ),
)


@reason(
    ask=both(
        r"Each of $<<k>>$ models guesses the class, 0 or 1, by tossing its own fair coin afresh for every sample. All are scored on the same $<<m>>$ held-out samples. (a) What is the chance that at least one model gets them all right? An expression will do. (b) What error rate should the best scorer expect on new samples? (c) What does this show about reporting the winner's score, and what should be reported?"
    ),
    scheme=[
        r"$1 - (1 - 1 / <<2**m>>)^{<<k>>}$",
        both("One half, like all the others."),
        both(
            "The winner was chosen partly for its luck on these samples, so its score is too kind. Report its error on a test set that played no part in the choice."
        ),
    ],
)
def luck_of_the_winner(draw):
    k, m = 10 * draw.integers(3, 9), draw.integers(3, 6)
    answer = "(a) 1 - (1 - 1/<<2**m>>)^<<k>> (b) 0.5"
    return locals()


@reason(
    ask=both(
        r"Gradient descent with the learning rate $\eta$ runs on $J = L + \frac{\lambda}{2} \sum w^2$. (a) Show that a step is the same as multiplying each weight by a constant, and then subtracting $\eta$ times the gradient of $L$ at the old weights. (b) What is that constant for $\eta = <<lr>>$ and $\lambda = <<lam>>$? (c) Why can $\lambda$ not be chosen by the least training loss $L$, and how is it chosen?"
    ),
    scheme=[
        r"$w - \eta (\partial L / \partial w + \lambda w) = (1 - \eta \lambda) w - \eta \, \partial L / \partial w$",
        r"$1 - <<lr>> \cdot <<lam>> = <<shrink>>$",
        both(
            r"A penalty only hinders the fit to the training set, so $\lambda = 0$ would win. Choose it on a validation set."
        ),
    ],
)
def decay_as_shrinking(draw):
    lr, lam = draw.one_of(0.1, 0.2, 0.5), draw.integers(2, 9) / 100
    shrink, _ = by_reference("shrink_factor", lambda f: f(lr, lam))
    answer = "(b) <<shrink>>"
    return locals()
