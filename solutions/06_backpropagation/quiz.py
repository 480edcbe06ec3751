import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A sigmoid output unit gives $\hat{y} = <<y_hat>>$ for a sample whose target is $y = <<y>>$. The loss is $E = \frac{1}{2} (\hat{y} - y)^2$. One of the unit's weights is $w = <<w>>$, and multiplies the hidden activation $<<a>>$. What is $w$ after one step of gradient descent with the learning rate $<<lr>>$?"
    ),
    solution=r"$\partial E / \partial w = (\hat{y} - y) \, \hat{y} (1 - \hat{y}) \cdot <<a>> = <<factor(y_hat - y)>> \cdot <<y_hat>> \cdot <<1 - y_hat>> \cdot <<a>> = <<-g * a>>$, $w - \eta \, \partial E / \partial w = <<w>> - <<lr>> \cdot <<factor(-g * a)>> = <<answer>>$",
)
def step_for_an_output_weight(draw):
    y_hat, y = draw.one_of(0.2, 0.4, 0.6, 0.8), draw.one_of(0, 1)
    w, a, lr = draw.integers(-3, 3), draw.one_of(0.2, 0.5), draw.one_of(1, 10)
    g, _ = by_reference("output_term", lambda f: f(y_hat, y))
    answer, wrong = by_reference(
        "output_term", lambda f: w + lr * f(y_hat, y) * a, "sigmoid is left out"
    )
    wrong[both("The step goes uphill. Subtract the derivative.")] = w - lr * g * a
    return locals()


@choose(
    ask=both(
        r"A sigmoid hidden unit has the activation $<<a>>$, and feeds three output units through the weights $<<w>>$. A unit's error term is minus the derivative of the loss with respect to its net input. Those of the outputs are $\mathbf{g} = <<g>>$. What is the hidden unit's error term $e$?"
    ),
    solution=r"$e = a (1 - a) \, \mathbf{w} \cdot \mathbf{g} = <<a * (1 - a)>> \cdot (<<dot(w, g)>>) = <<answer>>$",
)
def error_of_a_hidden_unit(draw):
    a, w, g = (
        draw.one_of(0.1, 0.2, 0.5, 0.8, 0.9),
        draw.integers(-4, 4, 3),
        draw.integers(-1, 1, 3) / 10,
    )
    slips = "own slope", "Only one output", "outgoing weights", "summed separately", "last output"
    answer, wrong = by_reference("hidden_term", lambda f: f(a, w, g), *slips)
    return locals()


@work(
    ask=both(
        r"A layer computes $Z = AW + \mathbf{b}$ for a batch of two rows, with $A = <<A>>$ and $W = <<W>>$. The gradient of the loss with respect to $Z$ is $<<dZ>>$. What is the derivative of the loss with respect to the weight in row 1 and column 2 of $W$? Count from 1."
    ),
    solution=both(
        r"The gradient with respect to $W$ is $A^\top \, \partial L / \partial Z$, so column 1 of $A$ meets column 2 of the gradient: $<<dot(A[:, 0], dZ[:, 1])>> = <<answer>>$."
    ),
    gives_away=["bug_in_the_forward_pass"],
)
def gradient_of_a_dense_layer(draw):
    A, W, dZ = draw.integers(-3, 4, 3, 2, 2)
    answer, _ = by_reference("dense_backward", lambda f: f(dZ, A, W)[1][0, 1])
    wrong = {
        both("The two samples are averaged. They add."): answer / 2,
        both("This is for row 2 and column 1."): A[:, 1] @ dZ[:, 0],
        both("Only the last sample is counted."): A[1, 0] * dZ[1, 1],
    }
    return locals()


bug(
    "bug_in_backpropagation",
    "bp_step",
    *("has no sigmoid", "updated W", "plain differences", "wrong index of W", "as a bias would"),
    ask=both(
        r"This function should make one step of gradient descent on the loss $\frac{1}{2} \sum_j (\hat{y}_j - y_j)^2$ for one sample. Both layers are sigmoid, with the weights `V`, of shape $(d, q)$, and `W`, of shape $(q, l)$. They subtract the thresholds `gamma` and `theta` from their net inputs. The error terms `g` and `e` should be minus the loss's derivatives with respect to those net inputs."
    ),
    minutes=4,
    gives_away=[
        "blame_along_a_chain",
        "error_through_a_sigmoid",
        "largest_gradient_of_a_chain",
        "parameters_of_a_network",
        "forward_pass_by_hand",
        "bug_in_the_forward_pass",
        "step_for_an_output_weight",
        "error_of_a_hidden_unit",
        "gradient_of_a_dense_layer",
        "update_too_early",
        "threshold_from_a_weights_step",
        "error_term_by_central_difference",
        "error_back_to_a_leaky_layer",
        "backward_through_a_product",
    ],
)


@reason(
    ask=both(
        r"A unit gives $\hat{y} = \sigma(\beta - \theta)$, where $\sigma(z) = 1 / (1 + e^{-z})$, and the loss is $E = \frac{1}{2} (\hat{y} - y)^2$. (a) Show that $d\sigma / dz = \sigma (1 - \sigma)$. (b) Derive $\partial E / \partial \theta$. (c) For $\hat{y} = <<y_hat>>$ and $y = <<y>>$, what does a step of gradient descent with the learning rate $<<lr>>$ add to the threshold $\theta$?"
    ),
    scheme=[
        r"$d\sigma / dz = \frac{e^{-z}}{(1 + e^{-z})^2} = \frac{1}{1 + e^{-z}} \cdot \frac{e^{-z}}{1 + e^{-z}} = \sigma (1 - \sigma)$",
        r"$\partial E / \partial \theta = (\hat{y} - y) \cdot \hat{y} (1 - \hat{y}) \cdot (-1)$",
        r"$\Delta \theta = -\eta \, \partial E / \partial \theta = -<<lr>> \cdot <<factor(g)>> = <<change>>$",
    ],
    minutes=6,
    gives_away=[
        "blame_along_a_chain",
        "error_through_a_sigmoid",
        "largest_gradient_of_a_chain",
        "step_for_an_output_weight",
        "error_of_a_hidden_unit",
        "bug_in_backpropagation",
        "update_too_early",
    ],
)
def update_of_a_threshold(draw):
    y_hat, y, lr = draw.integers(1, 9) / 10, draw.one_of(0, 1), draw.one_of(0.1, 2, 10)
    g, _ = by_reference("output_term", lambda f: f(y_hat, y))
    change, _ = by_reference("output_updates", lambda f: f(lr, g, 1)[1])
    answer = "(c) <<change>>"
    return locals()


@reason(
    ask=both(
        r"A sigmoid hidden unit with the activation $0.5$ feeds the only output through the weight $w = <<w>>$. An error term is minus the derivative of the loss with respect to a net input, and the output's is $g = <<g>>$. A student first updates $w$ by gradient descent with the learning rate $<<lr>>$, and then uses the new $w$ for the hidden error term $e$. (a) Which $e$ does the student get? (b) What is the right $e$? (c) Why is it the right one?"
    ),
    scheme=[
        r"$w + \eta g a = <<new>>$, $e = 0.25 \cdot <<factor(new)>> \cdot <<factor(g)>> = <<hasty>>$",
        r"$e = 0.25 \cdot <<factor(w)>> \cdot <<factor(g)>> = <<e>>$",
        both(
            "The gradient belongs to the point where the loss was computed, and the forward pass used the old weight."
        ),
    ],
    minutes=4,
)
def update_too_early(draw):
    w, g, lr = 2 * draw.integers(-4, 4), draw.one_of(-0.1, 0.1), draw.one_of(2, 4, 8)
    new = w + lr * g * 0.5
    (e, hasty), _ = by_reference(
        "hidden_term", lambda f: [f(0.5, np.array([v]), [g]) for v in (w, new)]
    )
    answer = "(a) <<hasty>> (b) <<e>>"
    return locals()


@work(
    ask=both(
        r"A chain computes $a = \sigma(w x)$ with a sigmoid, and then $\hat{y} = u a$ with no activation. The loss is $E = \frac{1}{2} (\hat{y} - y)^2$. For $x = <<x>>$ and $u = <<u>>$, the forward pass gives $a = <<a>>$. The target is $y = <<y>>$. What is $\partial E / \partial w$?"
    ),
    solution=both(
        r"Multiply the slopes of the four links, from the loss back to $w$. With $\hat{y} = <<u * a>>$, that is $(\hat{y} - y) \cdot u \cdot a (1 - a) \cdot x = <<factor(miss)>> \cdot <<factor(u)>> \cdot <<slope>> \cdot <<factor(x)>> = <<answer>>$."
    ),
)
def blame_along_a_chain(draw):
    a, u, x = draw.one_of(0.2, 0.4, 0.6, 0.8), draw.one_of(-5, 5), draw.integers(2, 5)
    miss = draw.one_of(-4, -3, -2, 2, 3, 4)
    y = u * a - miss
    require(round(y))
    slope, _ = by_reference("sigmoid_slope", lambda f: f(a))
    answer = miss * u * slope * x
    wrong = {
        both("The sigmoid's slope is left out."): miss * u * x,
        both("The later weight u is left out. The blame goes back through it."): answer / u,
        both("The input x is left out. It is the signal that w multiplies."): answer / x,
        both("The sign is wrong. The loss's slope is the output minus the target."): -answer,
    }
    return locals()


@work(
    ask=both(
        r"A sigmoid hidden unit subtracts its threshold $\gamma$ from a weighted sum of the inputs $\mathbf{x} = <<x>>$. Its activation is $<<a>>$. One step of gradient descent on this sample, with the learning rate $<<lr>>$, adds $<<moved>>$ to the weight from the first input. What does the same step add to $\gamma$?"
    ),
    solution=both(
        r"Each parameter of the unit moves by $\eta e$ times its signal, and a threshold's signal is $-1$. The first weight shows that $\eta e = <<moved>> / <<factor(x[0])>> = <<step>>$, so $\Delta \gamma = <<answer>>$. The other numbers are not needed."
    ),
    minutes=2,
)
def threshold_from_a_weights_step(draw):
    x = np.append(draw.one_of(-4, -3, -2, 2, 3, 4), draw.integers(-4, 4, 2))
    a, lr, step = draw.integers(2, 8) / 10, draw.one_of(0.1, 0.2), draw.integers(-9, 9) / 100
    (moved, answer), _ = by_reference("hidden_updates", lambda f: f(lr, step / lr, x[0]))
    wrong = {
        both("The threshold moves as a bias would, but a threshold is subtracted."): -answer,
        both("The weight's change holds its input as a factor. The threshold's does not."): -moved,
        both("The learning rate is applied again. The weight's change already holds it."): lr
        * answer,
        both("The learning rate is divided out, and never put back."): answer / lr,
    }
    return locals()


@work(
    ask=both(
        r"An output unit gives $\sigma(\beta - \theta)$, and its error term is $g = -\partial E / \partial \beta$. To check $g$, you vary the threshold $\theta$ alone. At $\theta = <<theta - h>>$, $<<theta>>$ and $<<theta + h>>$, the loss $E$ is $<<low>>$, $<<middle>>$ and $<<high>>$. What does the central difference give for $g$ at $\theta = <<theta>>$?"
    ),
    solution=both(
        r"Raising $\theta$ acts as lowering $\beta$ does, so $g = \partial E / \partial \theta$. The central difference divides the rise between the outer points by their distance: $(<<high>> - <<low>>) / <<2 * h>> = <<answer>>$."
    ),
    gives_away=["passes_for_a_gradient_check"],
)
def error_term_by_central_difference(draw):
    theta, h = draw.integers(1, 4), draw.one_of(0.2, 0.25, 0.5)
    # The losses are those of a true sigmoid unit, rounded to three decimals.
    y, z = draw.one_of(0, 1), draw.integers(-15, 8) / 10
    z = -z if y else z
    low, middle, high = np.round((1 / (1 + np.exp([-z - h, -z, -z + h])) - y) ** 2 / 2, 3)
    answer = (high - low) / (2 * h)
    wrong = {
        both(
            "The sign is wrong. The threshold is subtracted, which cancels the minus sign in g."
        ): -answer,
        both("The outer points are two steps apart, but the rise is divided by one step."): 2
        * answer,
        both("This is the one-sided difference. The central one uses both outer points."): (
            high - middle
        )
        / h,
    }
    return locals()


@work(
    ask=both(
        "A fully connected network has $<<d>>$ inputs, $<<q>>$ hidden units and $<<outputs>>$ outputs. Every hidden and output unit has a bias. One forward pass gives the loss of a whole batch of $<<n>>$ samples. How many such passes do central differences need for the gradient of this loss with respect to all the parameters?"
    ),
    solution=both(
        r"Each parameter is nudged by itself, once up and once down. There are $<<d + 1>> \cdot <<q>> + <<q + 1>> \cdot <<outputs>> = <<P>>$ of them, so it takes $2 \cdot <<P>> = <<answer>>$ passes, whatever the batch size."
    ),
    minutes=2,
)
def passes_for_a_gradient_check(draw):
    d, q, outputs = draw.integers(3, 9), draw.integers(4, 9), draw.integers(2, 4)
    n, P = draw.one_of(10, 20, 50), (d + 1) * q + (q + 1) * outputs
    answer = 2 * P
    wrong = {
        both("This is one pass for each parameter. A central difference needs two."): P,
        both("This is the count for one-sided differences, which share one pass."): P + 1,
        both("The biases are left out. They need gradients too."): answer - 2 * (q + outputs),
        both("Each sample is counted, but one pass covers the whole batch."): n * answer,
    }
    return locals()


@work(
    ask=both(
        r"A weight starts at $<<w>>$, with zero velocity. In each step, the velocity keeps the fraction $\mu = <<mu>>$ of its old value, and gains a plain step of gradient descent with the learning rate $<<lr>>$. The weight then moves by the new velocity. The gradient is $<<first>>$ in the first step and $<<second>>$ in the second. What is the weight after both?"
    ),
    solution=both(
        r"The velocity follows $u \leftarrow \mu u - \eta \nabla L$. It is first $<<u>>$, and then $<<mu>> \cdot <<factor(u)>> - <<lr>> \cdot <<factor(second)>> = <<later>>$. The weight moves by both: $<<added([w, u, later])>> = <<answer>>$."
    ),
)
def two_steps_with_momentum(draw):
    w, mu, lr = draw.integers(-5, 5), draw.one_of(0.6, 0.8, 0.9), draw.one_of(0.5, 2)
    first, second = 2 * draw.integers(-3, 3, 2)
    u = -lr * first
    (answer, later), _ = by_reference("momentum_step", lambda f: f(w + u, u, second, lr, mu))
    wrong = {
        both(
            "This is plain gradient descent. Part of the first step carries over into the second."
        ): w + u - lr * second,
        both("The steps go uphill. The gradient is subtracted from the velocity."): w - u - later,
        both("The weight moves only by the last velocity. It moves in both steps."): w + later,
        both("The old velocity is kept whole. Only a fraction of it remains."): w
        + 2 * u
        - lr * second,
    }
    return locals()


@work(
    ask=both(
        r"A paper trains a network on $<<n>>$ samples, in batches of $<<size>>$, by gradient descent with the learning rate $<<lr>>$. Its loss is $\frac{1}{2} (\hat{y} - y)^2$, summed over the batch. Your loss is $(\hat{y} - y)^2$, averaged over the batch. With the same start and the same batches, which learning rate makes your steps equal to the paper's?"
    ),
    solution=both(
        r"A step is the learning rate times the gradient. With batches of $B$, your loss and its gradient are $2 / B$ times the paper's, so your rate must be $B / 2$ times theirs: $<<lr>> \cdot <<size>> / 2 = <<answer>>$."
    ),
)
def rate_for_a_mean_loss(draw):
    size, lr = draw.one_of(8, 10, 20, 40, 50), draw.integers(1, 9) / 100
    n, answer = size * draw.one_of(5, 10, 20), lr * size / 2
    wrong = {
        both("The factor is upside down. Your gradient is smaller, so your rate must be larger."): 2
        * lr
        / size,
        both("The half in the paper's loss is overlooked."): lr * size,
        both(
            "Dropping the half doubles the gradient, so it halves the rate. Here the rate is doubled."
        ): 2 * lr * size,
        both("The mean is over one batch, and not over the whole data set."): lr * n / 2,
    }
    return locals()
