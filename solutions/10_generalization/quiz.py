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
        r"Epoch by epoch, the validation losses would be $<<losses>>$. The first epoch counts as improving, and so does one whose loss is strictly below every earlier one. Training stops as soon as $<<patience>>$ epochs in a row have not improved, and keeps the best network so far. What is that network's validation loss?"
    ),
    solution=both(
        r"The loss improves to $<<answer>>$. The next losses are $<<losses[best + 1 : stop + 1]>>$, so training stops there, and never sees the lower ones."
    ),
    minutes=2,
    gives_away=["which_error_to_report"],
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
    gives_away=[
        "one_step_of_sgd",
        "two_steps_downhill",
        "stable_learning_rates",
        "loss_after_a_short_step",
        "step_with_weight_decay",
        "penalty_is_not_decay",
    ],
)
def decay_as_shrinking(draw):
    lr, lam = draw.one_of(0.1, 0.2, 0.5), draw.integers(2, 9) / 100
    shrink, _ = by_reference("shrink_factor", lambda f: f(lr, lam))
    answer = "(b) <<shrink>>"
    return locals()


@work(
    ask=both(
        r"A classifier has the confusion matrix $<<counts>>$. Rows are true classes and columns are predicted ones, both in the order 0, 1, 2. Of the samples that it predicts to be of class $<<j>>$, what fraction does it get wrong? Give a decimal."
    ),
    solution=both(
        r"These samples fill one column, and only its entry on the diagonal is right. The column holds $<<added(counts[:, j])>> = <<said>>$ samples, so the fraction is $(<<said>> - <<right>>) / <<said>> = <<answer>>$."
    ),
    minutes=2,
)
def column_of_a_confusion_matrix(draw):
    (said, true), right, j = draw.shuffled([20, 25]), draw.integers(12, 18), draw.one_of(0, 1, 2)
    down, across = draw.integers(1, said - right - 1), draw.integers(1, true - right - 1)
    counts = np.diag([right, draw.integers(20, 30), 0]).astype(float)
    counts[1:, 0], counts[0, 1:] = (down, said - right - down), (across, true - right - across)
    counts[1, 2], counts[2, 1] = draw.integers(1, 4, 2)
    counts[2, 2] = 100 - counts.sum()
    counts, answer = np.roll(counts, j, axis=(0, 1)), 1 - right / said
    wrong = {
        both(
            "The row is read in place of the column. A row holds the samples that truly belong to a class."
        ): 1 - right / true,
        both("This is the fraction that is right. The mistakes lie off the diagonal."): right
        / said,
        both("The mistakes are divided by all the samples. Only those in this column count."): (
            said - right
        )
        / 100,
    }
    return locals()


@work(
    ask=both(
        r"You have $<<n>>$ samples, and compare $<<c>>$ values of $\lambda$ by $<<k>>$-fold cross-validation. Then you train one last model on all the samples, with the best value. Of all the models that you have trained, how many had the first sample in their training set?"
    ),
    solution=both(
        r"Each value needs one model for each fold. A sample validates one of these, and trains all the others. With the last model, that makes $<<c>> \cdot (<<k>> - 1) + 1 = <<answer>>$, whatever the number of samples."
    ),
    minutes=2,
    gives_away=["decay_as_shrinking"],
)
def uses_of_a_sample_in_k_folds(draw):
    k, c = draw.one_of(4, 5, 6, 8, 10), draw.integers(3, 9)
    n, answer = 10 * k * draw.integers(2, 6), c * (k - 1) + 1
    wrong = {
        both(
            "This counts every model. A sample is kept out of training when its own fold validates."
        ): c * k + 1,
        both("The roles are swapped. One fold validates, and all the others train."): c + 1,
        both("The last model, which trains on all the samples, is left out."): answer - 1,
        both("Only one value of λ is counted. Each needs a cross-validation of its own."): k,
    }
    return locals()


@work(
    ask=both(
        r"Four models have the training errors $<<train>>$, the validation errors $<<held>>$ and the test errors $<<test>>$, in the same order and in per cent. Choose one model, using each set only for its proper job. Which of these numbers should you report as the estimate of its generalisation error?"
    ),
    solution=both(
        r"The validation set chooses: its least error is $<<held[best]>>$, for model $<<best + 1>>$. That score is flattered by the choice, so report this model's test error, $<<answer>>$. The other test errors should never have been measured."
    ),
    minutes=2,
)
def which_error_to_report(draw):
    least, train = draw.integers(10, 22), np.array(draw.shuffled(range(2, 9))[:4])
    closest = train.argmin()
    best, luckiest, _ = draw.shuffled(i for i in range(4) if i != closest)
    held, test = least + draw.integers(1, 5, 4), least + np.array(draw.shuffled(range(2, 7))[:4])
    held[best], test[luckiest] = least, least + draw.one_of(-1, 1)
    answer = test[best]
    wrong = {
        both(
            "This is the winner's validation error. It was chosen for being the least, so it is too kind."
        ): least,
        both(
            "The test set is used to choose. Its score is then no longer a fair estimate."
        ): test.min(),
        both("The model is chosen by its training error, which rewards fitting the noise."): test[
            closest
        ],
    }
    return locals()


@work(
    ask=both(
        r"A model has one weight, and the loss $L = <<a>> (w - <<c>>)^2$. Gradient descent on $J = L + \frac{\lambda}{2} w^2$, with the learning rate $<<lr>>$, comes to rest at $w = <<w>>$. What is $\lambda$?"
    ),
    solution=both(
        r"At rest, the two pulls cancel: $\partial L / \partial w + \lambda w = 0$. Here $\partial L / \partial w = 2 \cdot <<a>> \cdot (<<w>> - <<c>>) = <<-pull>>$, so $\lambda = <<pull>> / <<w>> = <<answer>>$, whatever the learning rate."
    ),
)
def decay_from_where_a_weight_rests(draw):
    a, w, lr = draw.integers(2, 4), draw.one_of(4, 5, 8, 10), draw.one_of(0.01, 0.02, 0.05)
    c = w + draw.integers(1, 4)
    pull = 2 * a * (c - w)
    answer = pull / w
    wrong = {
        both(
            "A factor 2 is lost. Differentiating each square brings down a 2, and only the penalty has a half to cancel it."
        ): answer / 2,
        both("The sign is wrong. The two slopes add up to zero, and λ is never negative."): -answer,
        both("The penalty's slope is taken to be λ. It is λ times the weight."): pull,
        both(
            "The learning rate multiplies both slopes, so it has no part in where the weight rests."
        ): answer * lr,
    }
    return locals()


@work(
    ask=both(
        r"A method's true error rate is $<<p>>$ per cent. Suppose that each division of the data measures either $<<low>>$ or $<<high>>$ per cent, with equal chances and independently of other divisions. An author tries $<<k>>$ divisions, and reports only the least error. What is the expected value of the reported error, in per cent?"
    ),
    solution=both(
        r"The report is high only if every division is, which has the chance $(1/2)^{<<k>>} = 1 / <<2**k>>$. So its expected value is $<<low>> + (<<high>> - <<low>>) / <<2**k>> = <<answer>>$. Each measurement is fair, but the best of them is not."
    ),
)
def best_of_several_divisions(draw):
    p, d, k = draw.integers(8, 20), draw.integers(2, 4), draw.integers(3, 4)
    low, high = p - d, p + d
    answer = low + 2 * d / 2**k
    wrong = {
        both(
            "This is the expected value of one measurement. The least of several tends to be lower."
        ): p,
        both(
            "A lucky division is likely, but not certain. All of them may measure the higher error."
        ): low,
        both("The two chances are swapped. One lucky division is enough for a low report."): 2 * p
        - answer,
    }
    return locals()


@work(
    ask=both(
        r"Polynomials of the degrees $<<degrees>>$ are fitted by least squares, to the same samples and with no penalty. Their training losses are $<<train>>$, and their validation losses are $<<held>>$. One of degree $<<degree>>$ is now fitted in the same way. Going by these results, how large can its training loss be at most?"
    ),
    solution=both(
        r"A polynomial can copy any of lower degree, by setting its extra weights to zero. So it fits the training samples at least as well as degree $<<degrees[i]>>$, whose loss is $<<answer>>$. No such rule holds for the validation loss."
    ),
    minutes=2,
)
def training_loss_of_an_untried_degree(draw):
    degrees, i = draw.integers(1, 3) + 3 * np.arange(4), draw.integers(1, 2)
    train = np.cumsum(2 * draw.integers(2, 6, 4))[::-1]
    held = train[1] + np.cumsum(draw.integers(2, 6, 4))[[3, 0, 1, 2]]
    held[0] += train[0] - train[1]
    degree, answer = degrees[i] + 2, train[i]
    wrong = {
        both(
            "This is the least that the loss can be. A higher degree may fit better than the new polynomial can."
        ): train[i + 1],
        both("This is a validation loss. The question is about the training samples."): held[i],
        both(
            "This bound holds, but is not the tightest. Compare with the nearest degree below."
        ): train[0],
    }
    return locals()


@work(
    ask=both(
        r"Digits were divided at random, so $<<share>>$ per cent of the test digits are by writers who also wrote training digits. A reader misreads $<<known>>$ per cent of those, and $<<overall>>$ per cent of the whole test set. In use, every writer will be new to it. What error rate does this test suggest for that use, in per cent?"
    ),
    solution=both(
        r"Only the digits by new writers are like those to come. The test error is a weighted mean of the two groups: $<<f>> \cdot <<known>> + <<1 - f>> \, e = <<overall>>$. So $e = (<<overall>> - <<f * known>>) / <<1 - f>> = <<answer>>$. Divide the data by whatever will be new in use."
    ),
)
def error_on_new_writers(draw):
    share, known = draw.one_of(60, 70, 80, 90), draw.integers(2, 8)
    f, answer = share / 100, known + 5 * draw.integers(1, 4)
    overall = f * known + (1 - f) * answer
    wrong = {
        both(
            "This is the whole test set's error. Writers whose habits the reader has met make it too low."
        ): overall,
        both(
            "The new writers' mistakes are divided by all the test digits. Divide by their own digits alone."
        ): (1 - f) * answer,
        both("The two groups are taken to be of equal size. Weight each by its share."): 2 * overall
        - known,
    }
    return locals()
