import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


def parts(draw, total):
    """Three different whole numbers above 1 that have this sum."""
    first, second = draw.integers(2, total // 2), draw.integers(2, total // 2)
    found = draw.shuffled([first, second, total - first - second])
    require(min(found) > 1 and len(set(found)) == 3)
    return np.array(found, float)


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
)
def cross_entropy_is_no_distance(draw):
    halvings = draw.shuffled([(1, 2, 3, 4, 4), (1, 3, 3, 3, 3), (2, 2, 2, 3, 3)])[:2]
    p_bits, q_bits = np.array([draw.shuffled(each) for each in halvings])
    p, q = 0.5**p_bits, 0.5**q_bits
    p_shown, q_shown = (", ".join(f"1/{2**n}" for n in bits) for bits in (p_bits, q_bits))
    (pp, qq), _ = by_reference("entropy", lambda f: np.array([f(p), f(q)]) / np.log(2))
    (pq, qp), _ = by_reference(
        "kl_divergence", lambda f: (pp + f(p, q) / np.log(2), qq + f(q, p) / np.log(2))
    )
    require(not np.isclose(pq, qp))
    answer = "(a) <<pq>>, <<qp>> (b) <<pp>>"
    return locals()


@reason(
    ask=both(
        r"The softmax turns the logits $z_1, z_2, z_3$ into the probabilities $p_1, p_2, p_3$. The true class is $<<true>>$, so the loss is $\ell = -\ln p_{<<true>>}$. (a) Write $\ell$ in terms of the logits. (b) Derive $\partial \ell / \partial z_j$, for the true class and for the others. (c) Evaluate all three at $\mathbf{p} = <<p>>$."
    ),
    scheme=[
        r"$\ell = -\ln(e^{z_{<<true>>}} / \sum_m e^{z_m}) = \ln(e^{z_1} + e^{z_2} + e^{z_3}) - z_{<<true>>}$",
        both(
            r"The logarithm's derivative is $e^{z_j} / \sum_m e^{z_m} = p_j$. So it is $p_j - 1$ for the true class, and $p_j$ for the others."
        ),
        r"$<<gradient>>$",
    ],
)
def derive_p_minus_y(draw):
    p, true = parts(draw, 20) / 20, draw.integers(1, 3)
    gradient, _ = by_reference("logit_gradient", lambda f: f(p, np.eye(3)[true - 1]))
    answer = "(c) <<gradient>>"
    return locals()
