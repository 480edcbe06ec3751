import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A sigmoid unit, $\sigma(z) = 1 / (1 + e^{-z})$, has the pre-activation $z = <<sign>> \ln <<odds>>$. The derivative of the loss with respect to its activation is $<<above>>$. What is the derivative of the loss with respect to $z$?"
    ),
    solution=r"$\sigma(z) = <<a>>$, $<<above>> \cdot \sigma (1 - \sigma) = <<above>> \cdot <<a>> \cdot <<1 - a>> = <<answer>>$",
)
def error_through_a_sigmoid(draw):
    odds, sign, above = draw.one_of(4, 9), draw.one_of("", "-"), draw.integers(-9, 9)
    z, a = (-np.log(odds), 1 / (1 + odds)) if sign else (np.log(odds), odds / (1 + odds))
    slips = "sigmoid itself", "slope of tanh", "adds the sigmoid"
    answer, wrong = by_reference("sigmoid_grad", lambda f: above * f(z), *slips)
    return locals()


@work(
    ask=both(
        r"The gradient for a network's two weights is $<<dW>>$, and that for its two biases is $<<db>>$. They are clipped by the Euclidean norm of all four entries together, with the limit $<<limit>>$. What does the gradient for the first weight become?"
    ),
    solution=both(
        r"The joint norm is $\sqrt{<<added(g**2)>>} = <<norm>>$, which is above the limit. So $<<dW[0]>> \cdot <<limit>> / <<norm>> = <<answer>>$."
    ),
)
def clipped_gradient(draw):
    g = draw.shuffled(draw.one_of((1, 1, 7, 7), (1, 5, 5, 7), (1, 3, 3, 9), (2, 4, 4, 8)))
    g, limit = g * draw.integers(-1, 1, 4), draw.integers(2, 6)
    dW, db, norm = g[:2], g[2:], np.linalg.norm(g)
    slips = "Each entry is clipped", "root is missing"
    answer, wrong = by_reference("clip_by_norm", lambda f: f([dW, db], limit)[0][0], *slips)
    wrong[both("The norm is scaled to 1, not to the limit.")] = dW[0] / norm
    return locals()


@choose(
    ask=both(
        r"An input passes through a chain of $<<K>>$ sigmoid units, $a_k = \sigma(w_k a_{k-1} + b_k)$. Every weight has ${|w_k|} \le <<w>>$, and the biases may be anything. What is the largest that $\partial a_{<<K>>} / \partial a_0$ can be?"
    ),
    solution=both(
        r"Each unit contributes a weight and a slope of at most $1/4$, so the bound is $(<<w>> / 4)^{<<K>>} = <<answer>>$."
    ),
    minutes=2,
)
def largest_gradient_of_a_chain(draw):
    w, K = draw.one_of(2, 6, 8, 12, 16, 20), draw.integers(3, 4)
    slips = "slopes are left", "weight is counted", "slope is counted", "are added", "is missing"
    answer, wrong = by_reference("chain_bound", lambda f: f(w, K), *slips, "too many", "One half")
    return locals()


bug(
    "bug_in_the_clipping",
    "clip_by_norm",
    *("root is missing", "upside down", "is stretched", "so they cancel", "wrong way round"),
    ask=both(
        "`grads` is a list of arrays. If the Euclidean norm of all their entries together is above `limit`, this function should scale them all by one factor, so that the norm becomes `limit`. Otherwise they should stay as they are."
    ),
)


@reason(
    ask=both(
        r"A unit computes $z = \sum_i w_i a_i$ from $<<d>>$ inputs, each with the mean square $m$. The weights have the variance $s^2$, are symmetric about 0, and are independent of each other and of the inputs. (a) Derive the mean square of $z$. (b) What is that of $\max(0, z)$, and why? (c) Which standard deviation $s$ makes the mean square of $\max(0, z)$ equal to $m$?"
    ),
    scheme=[
        both(r"The cross terms have mean 0, which leaves $<<d>> s^2 m$."),
        both(r"$z$ is symmetric about 0, so the ReLU keeps half: $<<d / 2>> s^2 m$."),
        r"$s = \sqrt{2 / <<d>>} = <<s>>$",
    ],
    minutes=6,
)
def derive_he_initialisation(draw):
    d = 2 * draw.one_of(4, 5, 10, 20, 25, 50) ** 2
    s, _ = by_reference("relu_weight_variance", lambda f: f(d) ** 0.5)
    answer = "(c) <<s>>"
    return locals()


@reason(
    ask=both(
        r"A classmate says: “With ReLUs, gradients can neither vanish nor explode.” Take a chain of $<<K>>$ units $a_k = \max(0, w a_{k-1})$ that share the weight $w$, with the input $a_0 = <<x>>$. (a) Find $\partial a_{<<K>>} / \partial a_0$ for $w = <<small>>$, as a power. (b) Find it for $w = <<large>>$. (c) In a chain of sigmoids, gradients can vanish for two reasons. Which does the ReLU remove, and which remains?"
    ),
    scheme=[
        both(
            r"Every unit is active and has the slope 1, so it is $<<small>>^{<<K>>}$, which vanishes."
        ),
        both(r"$<<large>>^{<<K>>}$, which explodes."),
        both(
            "Each factor is a slope times a weight. An active ReLU does away with the sigmoid's small slope, but small weights remain."
        ),
    ],
    minutes=4,
)
def relu_is_no_cure(draw):
    K, x = draw.integers(20, 40), draw.integers(2, 5)
    small, large = draw.integers(1, 5) / 10, draw.integers(2, 5)
    require(x != large)
    answer = "(a) <<small>>^<<K>> (b) <<large>>^<<K>>"
    return locals()
