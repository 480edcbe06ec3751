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
    gives_away=["entry_of_a_distance_table", "clipped_gradient"],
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
    answer = "(a) <<d>> s^2 m (b) <<d / 2>> s^2 m (c) <<s>>"
    return locals()


@reason(
    ask=both(
        r"A classmate says: “With ReLUs, gradients can neither vanish nor explode.” Take a chain of $<<K>>$ units $a_k = \max(0, w a_{k-1})$ that share the weight $w$, with the input $a_0 = <<x>>$. (a) Find $\partial a_{<<K>>} / \partial a_0$ for $w = <<small>>$, as a power. (b) Find it for $w = <<large>>$, also as a power. (c) Each link multiplies the gradient by two factors. Which does an active ReLU stop from shrinking it, and which remains?"
    ),
    scheme=[
        both(
            r"Every unit is active and has the slope 1, so it is $<<small>>^{<<K>>}$, which vanishes."
        ),
        both(r"$<<large>>^{<<K>>}$, which explodes."),
        both(
            "The two factors are the slope and the weight. An active ReLU does away with the sigmoid's small slope, but small weights remain."
        ),
    ],
    minutes=4,
    gives_away=[
        "weight_of_the_third_hinge",
        "slope_of_a_relu_network",
        "bias_that_kills_a_relu",
        "fading_memory",
    ],
)
def relu_is_no_cure(draw):
    K, x = draw.integers(20, 40), draw.integers(2, 5)
    small, large = draw.integers(1, 5) / 10, draw.integers(2, 5)
    require(x != large)
    answer = "(a) <<small>>^<<K>> (b) <<large>>^<<K>>"
    return locals()


@work(
    ask=both(
        r"A chain of two units computes $a_1 = \tanh(w_1 a_0 + b_1)$ and $a_2 = \tanh(w_2 a_1 + b_2)$, with $w_1 = <<w[0]>>$ and $w_2 = <<w[1]>>$. For one input, the forward pass gives $a_1 = <<a[0]>>$ and $a_2 = <<a[1]>>$. What is $\partial a_2 / \partial a_0$ at that input?"
    ),
    solution=both(
        r"Each unit contributes its weight and its slope, which for tanh is $1 - a^2$. They multiply: $<<factor(w[0])>> \cdot <<slopes[0]>> \cdot <<factor(w[1])>> \cdot <<slopes[1]>> = <<answer>>$."
    ),
)
def gradient_through_two_tanh_units(draw):
    # A weight of 4 meets the slope 0.75, which leaves one easy product.
    units = draw.shuffled([(4, 0.5), (draw.integers(2, 5), draw.one_of(0.2, 0.4, 0.6, 0.8))])
    w, a = np.transpose(units) * draw.integers(-1, 1, 2, 2)
    slopes, _ = by_reference("tanh_grad", lambda f: f(np.arctanh(a)))
    answer = np.prod(w * slopes)
    wrong = {
        both("This uses the sigmoid's rule for the slope, which does not hold for tanh."): np.prod(
            w * a * (1 - a)
        ),
        both("The weights are left out. Each unit contributes one."): np.prod(slopes),
        both("The square is missing from the slope of tanh."): np.prod(w * (1 - a)),
        both("The units' factors are added. The chain rule multiplies them."): w @ slopes,
    }
    return locals()


@choose(
    ask=both(
        r"For one sample, a layer of two leaky ReLUs has the pre-activations $<<z>>$. Their slope on the negative side is $<<a>>$. The next layer computes $\mathbf{a} W$, where $\mathbf{a}$ is the row of their activations and $W = <<W>>$. The gradient of the loss for that next layer's pre-activations is $<<above>>$. What is the gradient for the leaky layer's pre-activations?"
    ),
    solution=both(
        r"The error crosses the transposed weights: $\delta W^\top = <<back>>$. Each entry is then multiplied by its own unit's slope. The slopes are $<<slopes>>$, which gives $<<answer>>$."
    ),
)
def error_back_to_a_leaky_layer(draw):
    z = np.array(draw.shuffled([draw.integers(2, 4), draw.integers(-4, -2)]))
    a, W, above = draw.one_of(0.1, 0.2), draw.integers(-3, 3, 2, 2), draw.integers(-3, 3, 2)
    back = above @ W.T
    require(back.all() and (above @ W).all())
    slopes, _ = by_reference("leaky_relu_grad", lambda f: f(z, a))
    answer = back * slopes
    wrong = {
        both("The weights are not transposed on the way back."): above @ W * slopes,
        both("The slopes are swapped. The small one belongs to the negative pre-activation."): back
        * slopes[::-1],
        both("The error is multiplied by the activations, and not by their slopes."): answer * z,
        both(
            "The slopes are applied before the error crosses the weights. They belong to the layer that it reaches."
        ): (above * slopes) @ W.T,
    }
    return locals()


@work(
    ask=both(
        "A weight $w$ has the mean 0 and the variance $<<v>>$. An input $x$, independent of it, has the mean $<<mean>>$ and the variance $<<spread>>$. What is the variance of $<<c>> w x$?"
    ),
    solution=both(
        r"Since $w$ has the mean 0, $\operatorname{Var}(c w x) = c^2 \operatorname{Var}(w) \, \mathrm{E}[x^2]$. The mean square of $x$ is $<<spread>> + <<factor(mean)>>^2 = <<square>>$, which gives $<<c>>^2 \cdot <<v>> \cdot <<square>> = <<answer>>$."
    ),
    minutes=2,
)
def variance_of_a_weighted_input(draw):
    v, c = draw.integers(2, 5), draw.integers(2, 3)
    mean, spread = draw.integers(2, 4), draw.integers(2, 7)
    square = spread + mean**2
    answer = c**2 * v * square
    wrong = {
        both(
            "The input's mean is ignored. The product needs its mean square, and not its variance."
        ): c**2 * v * spread,
        both("The constant factor is not squared."): answer / c,
        both("The input's mean is added to its variance without being squared."): c**2
        * v
        * (spread + mean),
    }
    return locals()


@work(
    ask=both(
        "In a deep ReLU network, every layer has $<<d>>$ inputs, $<<d>>$ units and zero biases. The weights are drawn independently from a Gaussian with the mean 0 and the standard deviation $<<s>>$. One layer's pre-activations have the expected mean square $<<start>>$. What is the expected mean square of the pre-activations $<<K>>$ layers later?"
    ),
    solution=both(
        r"The ReLU keeps half of the mean square, and $d$ weights of variance $v$ multiply it by $d v$. So each layer's factor is $\frac{1}{2} \cdot <<d>> \cdot <<s>>^2 = <<gain>>$, which gives $<<start>> \cdot <<gain>>^{<<K>>} = <<answer>>$."
    ),
)
def mean_square_after_relu_layers(draw):
    s, gain = draw.one_of(0.1, 0.2), draw.one_of(0.2, 0.4, 2, 3, 4)
    d, K, start = round(2 * gain / s**2), 3, draw.integers(2, 9)
    answer = start * gain**K
    wrong = {
        both("The ReLUs are left out. Each keeps only half of the mean square."): answer * 2**K,
        both("The standard deviation is used as the variance."): answer / s**K,
        both("Only one layer's factor is counted. Every layer applies it again."): start * gain,
        both("The layers' factors are added. They multiply."): start * gain * K,
    }
    return locals()


@work(
    ask=both(
        "Xavier initialisation, which balances the forward and backward passes, gives the weights of a fully connected tanh layer the standard deviation $<<s>>$. There is no extra gain factor. The layer has $<<d>>$ inputs. How many units does it have?"
    ),
    solution=both(
        "With $d$ inputs and $q$ units, Xavier's variance is $2 / (d + q)$. So $d + q = 2 / <<s>>^2 = <<total>>$, and $q = <<total>> - <<d>> = <<answer>>$."
    ),
    minutes=2,
)
def width_from_xavier_weights(draw):
    s = draw.one_of(0.1, 0.05, 0.02)
    d, total = draw.integers(3, round(2 / s) - 2), round(2 / s**2)
    answer = total - d
    wrong = {
        both("The standard deviation is used as the variance."): 2 / s - d,
        both("This is the number of inputs and units together."): total,
        both(
            "The variance is taken as 1 over the sum of the two widths. It is 1 over their mean."
        ): total / 2 - d,
    }
    return locals()


@work(
    ask=both(
        r"A ReLU unit has the pre-activation $\mathbf{w} \cdot \mathbf{x} + b$, with $\mathbf{w} = <<w>>$. The whole training set is $<<X[0]>>$, $<<X[1]>>$ and $<<X[2]>>$. Take the ReLU's slope at 0 to be 0. What is the largest bias $b$ at which the unit is dead, so that it gets no gradient whatever the targets are?"
    ),
    solution=both(
        r"A dead unit is off for every sample, so the largest weighted sum decides. The sums are $<<sums>>$, and $<<sums.max()>> + b \le 0$ holds up to $b = <<answer>>$."
    ),
)
def bias_that_kills_a_relu(draw):
    w, X = draw.integers(-3, 3, 2), draw.integers(-4, 4, 3, 2)
    sums = X @ w
    require(len(set(sums)) == 3 and sums.all() and sums.max() > 0)
    answer = -sums.max()
    wrong = {
        both(
            "This switches the unit off for one sample only. A dead unit is off for all of them."
        ): -sums.min(),
        both(
            "The sign is wrong. The bias is added, so it must cancel the largest weighted sum."
        ): sums.max(),
        both(
            "The unit is already off at a pre-activation of exactly 0, so the bias can be larger."
        ): answer - 1,
    }
    return locals()
