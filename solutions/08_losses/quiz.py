from fractions import Fraction

import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


def parts(draw, total):
    """Three different whole numbers above 1 that have this sum."""
    first, second = draw.integers(2, total // 2), draw.integers(2, total // 2)
    found = draw.shuffled([first, second, total - first - second])
    require(min(found) > 1 and len(set(found)) == 3)
    return np.array(found, float)


def as_fractions(shares):
    """In TeX, with each fraction stacked so that the commas stand out."""
    return ", ".join(
        rf"\frac{{{share.numerator}}}{{{share.denominator}}}" if share else "0"
        for share in map(Fraction, shares)
    )


@work(
    ask=both(
        r"A sample's three logits are $<<c>> + \ln <<e[0]>>$, $<<c>> + \ln <<e[1]>>$ and $<<c>> + \ln <<e[2]>>$. Which probability does the softmax give the second class?"
    ),
    solution=both(
        r"The common factor $e^{<<c>>}$ cancels, which leaves $<<e[1]>> / (<<added(e)>>) = <<answer>>$."
    ),
    minutes=2,
)
def softmax_by_hand(draw):
    e, c = parts(draw, draw.one_of(20, 25)), draw.integers(2, 9)
    answer, wrong = by_reference("softmax", lambda f: f(c + np.log([e]))[0, 1])
    return locals()


@choose(
    ask=both(
        r"For a batch of two samples, the softmax gives the probabilities $<<P>>$, one sample to a row. Counting from 0, the true classes are $<<labels>>$. The loss is the mean cross-entropy, with natural logarithms. What is its gradient for the logits of the first sample?"
    ),
    solution=r"$(\mathbf{p} - \mathbf{y}) / n = (<<P[0]>> - <<target>>) / 2 = <<answer>>$",
    gives_away=["derive_p_minus_y"],
)
def gradient_for_the_logits(draw):
    P, labels = np.array([parts(draw, 10), parts(draw, 10)]) / 10, draw.shuffled(range(3))[:2]
    target, given = np.eye(3)[labels[0]], (np.log(P), np.array(labels))
    slips = "gradient of the sum", "never subtracted", "label itself", "sign is wrong"
    answer, wrong = by_reference("cross_entropy_grad", lambda f: f(*given)[0], *slips)
    wrong[
        both("The target is divided by the number of samples, but the probabilities are not.")
    ] = P[0] - target / 2
    return locals()


@work(
    ask=both(
        r"In an embedding, an anchor is at $<<A[0]>>$, a sample of its own class at $<<P[0]>>$, and a sample of another class at $<<N[0]>>$. What is the triplet loss with the margin $<<margin>>$? Distances are Euclidean, and are not squared."
    ),
    solution=r"$\max(0, \; m + d(a, p) - d(a, n)) = \max(0, \; <<margin>> + <<near>> - <<far>>) = <<answer>>$",
)
def loss_of_a_triplet(draw):
    A, margin = draw.integers(-4, 4, 1, 2), draw.integers(1, 9)
    gaps = draw.shuffled([(3, 4), (6, 8), (5, 12)])[:2]
    P, N = (A + draw.shuffled(gap) * draw.integers(-1, 1, 2) for gap in gaps)
    near, far = np.linalg.norm(gaps, axis=1)
    require(margin + near > far)
    slips = "distances are squared", "changed places", "absolute values"
    answer, wrong = by_reference("triplet_loss", lambda f: f(A, P, N, margin), *slips)
    return locals()


bug(
    "bug_in_the_cross_entropy",
    "cross_entropy",
    *("rows are summed", "column before", "shift is taken off", "whole matrix", "sign is wrong"),
    ask=both(
        "`Z` holds logits, a sample to a row, and the vector `labels` holds each sample's class, counted from 0. This function should return the mean cross-entropy, and should not overflow on large logits."
    ),
    minutes=4,
    gives_away=[
        "softmax_by_hand",
        "raising_one_logit",
        "derive_p_minus_y",
        "masked_attention_by_hand",
        "softmax_twice",
    ],
)


@reason(
    ask=both(
        r"A classmate calls the cross-entropy $H(p, q) = -\sum_j p_j \log_2 q_j$ the distance between $p$ and $q$. Let $p = (<<p_shown>>)$ and $q = (<<q_shown>>)$. (a) Work out $H(p, q)$ and $H(q, p)$. (b) Work out $H(p, p)$. (c) Name two properties of a distance that your results break."
    ),
    scheme=[
        r"$H(p, q) = <<dot(p, q_bits)>> = <<pq>>$, $H(q, p) = <<dot(q, p_bits)>> = <<qp>>$",
        r"$H(p, p) = <<dot(p, p_bits)>> = <<pp>>$",
        both("A distance is the same in both directions, and is 0 from a thing to itself."),
    ],
    gives_away=["least_loss_of_a_recall_text"],
)
def cross_entropy_is_no_distance(draw):
    halvings = draw.shuffled([(1, 2, 3, 4, 4), (1, 3, 3, 3, 3), (2, 2, 2, 3, 3)])[:2]
    p_bits, q_bits = np.array([draw.shuffled(each) for each in halvings])
    p, q = 0.5**p_bits, 0.5**q_bits
    p_shown, q_shown = as_fractions(p), as_fractions(q)
    (pp, qq), _ = by_reference("entropy", lambda f: np.array([f(p), f(q)]) / np.log(2))
    (pq, qp), _ = by_reference(
        "kl_divergence", lambda f: (pp + f(p, q) / np.log(2), qq + f(q, p) / np.log(2))
    )
    require(not np.isclose(pq, qp))
    answer = "(a) <<pq>>, <<qp>> (b) <<pp>>"
    return locals()


@reason(
    ask=both(
        r"The softmax turns the logits $z_1, z_2, z_3$ into the probabilities $p_1, p_2, p_3$. The true class is $<<true>>$, so the loss is $\ell = -\ln p_{<<true>>}$. (a) Write $\ell$ in terms of the logits. (b) Derive $\partial \ell / \partial z_j$, for the true class and for the others. (c) Evaluate all three derivatives at $\mathbf{p} = <<p>>$."
    ),
    scheme=[
        r"$\ell = -\ln(e^{z_{<<true>>}} / \sum_m e^{z_m}) = \ln(e^{z_1} + e^{z_2} + e^{z_3}) - z_{<<true>>}$",
        both(
            r"The logarithm's derivative is $e^{z_j} / \sum_m e^{z_m} = p_j$. So it is $p_j - 1$ for the true class, and $p_j$ for the others."
        ),
        r"$<<gradient>>$",
    ],
    gives_away=["softmax_twice"],
)
def derive_p_minus_y(draw):
    p, true = parts(draw, 20) / 20, draw.integers(1, 3)
    gradient, _ = by_reference("logit_gradient", lambda f: f(p, np.eye(3)[true - 1]))
    answer = "(a) ln(sum e^z) - z<<true>> (c) <<gradient>>"
    return locals()


@work(
    ask=both(
        r"A network with two outputs predicts $<<Y_hat>>$ where the targets are $<<Y>>$, one sample to a row. What is the L1 loss, summed over the outputs and averaged over the samples?"
    ),
    solution=both(
        r"The L1 loss squares nothing. Add the absolute residuals of each row, and average the rows: $(<<added(rows)>>) / 4 = <<answer>>$."
    ),
    minutes=2,
)
def l1_loss_of_two_outputs(draw):
    Y, residuals = draw.integers(1, 6, 4, 2), draw.integers(-4, 4, 4, 2)
    Y_hat, rows = Y + residuals, abs(residuals).sum(axis=1)
    slips = (
        "residuals are squared",
        "outputs are averaged",
        "samples are summed",
        "keep their signs",
    )
    answer, wrong = by_reference("absolute_loss", lambda f: f(Y_hat, Y), *slips)
    wrong[both("This is the mean squared error. The L1 loss squares nothing.")] = np.mean(
        residuals**2
    )
    return locals()


@work(
    ask=both(
        r"A line $\hat y = wx + b$ is trained on the absolute loss, averaged over the samples. Four samples have the inputs $<<x>>$ and the residuals $\hat y - y = <<r>>$. Then the last target is copied down wrongly, which makes its residual $<<times>>$ times as large. What is $\partial L / \partial w$ now?"
    ),
    solution=both(
        r"The slope of $|r|$ is the sign of $r$, so the copying error changes nothing. Multiply each input by its residual's sign, and average: $(<<added(pulls)>>) / 4 = <<answer>>$."
    ),
)
def pull_under_the_absolute_loss(draw):
    x, times = np.array(draw.shuffled(range(1, 8))[:4]), draw.one_of(5, 10, 20)
    r = draw.integers(1, 4, 4) * draw.shuffled([1, -1, *draw.integers(-1, 1, 2)])
    pulls, scale = np.sign(r) * x, np.array([1, 1, 1, times])
    answer = pulls.mean()
    require(answer != 0)
    wrong = {
        both(
            "This is the gradient of the squared loss. Under the absolute loss, only a residual's sign counts."
        ): np.mean(scale * r * x),
        both(
            "The outlier is made to pull harder. Under the absolute loss, its pull stays the same."
        ): np.mean(scale * pulls),
        both("The samples are summed. The loss is their mean."): pulls.sum(),
        both(
            "This is the gradient for the bias. For the weight, each sign is multiplied by its input."
        ): np.sign(r).mean(),
    }
    return locals()


@work(
    ask=both(
        r"A softmax gives three classes the probabilities $<<p>>$. Then $\ln <<k>>$ is added to the first logit, and the other two logits stay as they were. What probability does the second class get now?"
    ),
    solution=both(
        r"Adding to a logit multiplies its exponential. The exponentials are now in the proportions $<<e>>$, so the second class gets $<<p[1]>> / <<e.sum()>> = <<answer>>$."
    ),
)
def raising_one_logit(draw):
    first, k = draw.one_of((20, 6), (25, 5), (50, 3), (30, 6), (25, 7), (50, 4), (50, 7), (60, 6))
    second = 5 * draw.integers(1, (100 - first) // 5 - 1)
    p = np.array([first, second, 100 - first - second]) / 100
    e = p * [k, 1, 1]
    answer, _ = by_reference("softmax", lambda f: f(np.log([e]))[0, 1])
    wrong = {
        both("Its logit stays, but the total grows. What one class gains, the others lose."): p[1],
        both(
            "The other two classes are made to lose equal amounts. They lose in proportion to what they had."
        ): p[1] - (e[0] / e.sum() - p[0]) / 2,
        both("The whole total is multiplied. Only the first class's term in it grows."): p[1] / k,
        both("This is the new probability of the first class."): e[0] / e.sum(),
    }
    wrong = {message: value for message, value in wrong.items() if value > 0}
    return locals()


@work(
    ask=both(
        r"A sigmoid unit is trained on the binary cross-entropy, with natural logarithms. For the sample $\mathbf{x} = <<x>>$, whose label is $<<y>>$, it gives class 1 the probability $<<p>>$. Its first weight is $w_1 = <<w>>$. What is $w_1$ after one step of gradient descent on this sample alone, with the learning rate $<<lr>>$?"
    ),
    solution=both(
        r"The gradient for the logit is $p - y = <<error>>$, with no slope of the sigmoid in it. The new weight is $w_1 - \eta (p - y) x_1 = <<w>> - <<lr>> \cdot <<factor(error)>> \cdot <<factor(x[0])>> = <<answer>>$."
    ),
)
def step_of_logistic_regression(draw):
    x = draw.integers(2, 4, 2) * draw.integers(-1, 1, 2)
    w, lr, y = draw.integers(-3, 3), draw.one_of(0.5, 2), draw.one_of(0, 1)
    p = draw.one_of(0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)
    error, _ = by_reference("logit_gradient", lambda f: f(p, y))
    step = lr * error * x[0]
    answer = w - step
    wrong = {
        both(
            "The sigmoid's slope is left in, as under the squared loss. The logarithm cancels it."
        ): w - step * p * (1 - p),
        both("The step goes uphill. Descent subtracts the gradient."): w + step,
        both(
            "The input is left out. A weight's gradient is the logit's gradient times its input."
        ): w - lr * error,
    }
    return locals()


@work(
    ask=both(
        r"Five outcomes have the true probabilities $p = (<<p_shown>>)$. A model gives them $q = (<<q_shown>>)$. What is the divergence $\mathrm{KL}(p \,\Vert\, q)$ in bits, that is, with logarithms to base 2?"
    ),
    solution=both(
        r"Each outcome wastes $\log_2 (p_j / q_j)$ bits, and is sent with the probability $p_j$. One that never happens adds nothing. The sum is $<<dot(p[sent], waste)>> = <<answer>>$."
    ),
    minutes=4,
)
def divergence_in_bits(draw):
    p = np.array(draw.shuffled([4, 2, 1, 1, 0])) / 8
    q = np.array(draw.shuffled(draw.one_of((8, 4, 2, 1, 1), (4, 4, 4, 2, 2)))) / 16
    p_shown, q_shown = as_fractions(p), as_fractions(q)
    sent = p > 0
    waste = np.log2(p[sent] / q[sent])
    require(np.count_nonzero(waste) >= 3)
    slips = "is the cross-entropy", "wrong sign", "weighted by q", "not weighted"
    answer, wrong = by_reference("kl_divergence", lambda f: f(p, q) / np.log(2), *slips)
    return locals()


@work(
    ask=both(
        r"Two models predict outcomes that follow the same distribution $p$. The first, $q$, has the cross-entropy $H(p, q) = <<first>>$ and the divergence $\mathrm{KL}(p \,\Vert\, q) = <<gap>>$. The second, $r$, has $H(p, r) = <<second>>$. All are in nats. By how much could the best possible model lower the second model's cross-entropy?"
    ),
    solution=both(
        r"Cross-entropy is entropy plus divergence, so $H(p) = <<first>> - <<gap>> = <<floor>>$. The best model reports $p$ itself and pays just that. The gain is $<<second>> - <<floor>> = <<answer>>$."
    ),
    minutes=2,
)
def room_above_the_entropy(draw):
    answer, gap = np.sort(draw.shuffled(range(1, 10))[:2]) / 10
    floor = draw.integers(6, 19) / 10
    first, second = floor + gap, floor + answer
    wrong = {
        both("The cross-entropy cannot fall to 0. Even the best model pays the entropy."): second,
        both(
            "This is the least cross-entropy itself. The question asks for the fall to it."
        ): floor,
        both(
            "This is what the first model could gain. The second has a divergence of its own."
        ): gap,
        both("This is the difference between the two models. Neither is the best possible."): first
        - second,
    }
    return locals()


@choose(
    ask=both(
        r"In an embedding, an anchor is at $<<A[0]>>$, its positive at $<<P[0]>>$ and its negative at $<<N[0]>>$. The triplet loss has the margin $<<margin>>$. Distances are Euclidean, and are not squared. What is the gradient of the loss for the anchor?"
    ),
    solution=both(
        r"The positive is at the distance $<<near>>$ and the negative at $<<far>>$, so the triplet is active. The gradient is the unit vector away from the positive, minus that away from the negative: $<<from_p>> - <<from_n>> = <<answer>>$."
    ),
    minutes=4,
)
def gradient_for_an_anchor(draw):
    A, margin = draw.integers(-4, 4, 1, 2), draw.integers(6, 9)
    near, far = draw.shuffled([5, 10])
    from_p, from_n = np.array(draw.shuffled([(0.6, 0.8), (0.8, 0.6)])) * draw.integers(-1, 1, 2, 2)
    P, N = A - near * from_p, A - far * from_n
    answer, _ = by_reference("triplet_grad", lambda f: f(A, P, N, margin)[0][0])
    wrong = {
        both(
            "This is the way that descent moves the anchor. The gradient is its opposite."
        ): -answer,
        both(
            "Only the distance to the positive is counted. The anchor is in both distances."
        ): from_p,
        both(
            "Only the distance to the negative is counted. The anchor is in both distances."
        ): -from_n,
        both("Both distances are added. The loss subtracts the distance to the negative."): from_p
        + from_n,
        both("The differences are not divided by the distances. Each should have length 1."): (
            N - P
        )[0],
    }
    return locals()
