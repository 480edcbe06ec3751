import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, translated, work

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
        r"This function should make one step of gradient descent on $\frac{1}{2} \sum_j (\hat{y}_j - y_j)^2$ for one sample. Both layers are sigmoid, with the weights `V` $(d, q)$ and `W` $(q, l)$, and subtract their thresholds `gamma` and `theta`. `g` and `e` should be minus the loss's derivatives with respect to the layers' net inputs."
    ),
    minutes=4,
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
