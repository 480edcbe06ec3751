import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A fully connected network has $<<d>>$ inputs, one hidden layer of $<<q>>$ units, and $<<l>>$ outputs. Every unit that computes has a bias. How many parameters does the network have?"
    ),
    solution=r"$(<<d>> \cdot <<q>> + <<q>>) + (<<q>> \cdot <<l>> + <<l>>) = <<answer>>$",
    minutes=2,
)
def parameters_of_a_network(draw):
    d, q, l = draw.integers(3, 9), draw.integers(4, 9), draw.integers(2, 5)
    slips = "The biases are left out", "output layer's biases", "inputs are given", "Each layer is"
    answer, wrong = by_reference("count_parameters", lambda f: f(d, q, l), *slips)
    return locals()


@work(
    ask=both(
        r"A network has one input $x$, two sigmoid hidden units and a linear output. The hidden units' weights are $<<W1[0]>>$ and their biases are $(<<b1[0]>> \ln 3, \; <<b1[1]>> \ln 3)$. The output's weights are $<<W2>>$ and its bias is $<<b2>>$. What is the output for $x = <<x>> \ln 3$? The sigmoid is $\sigma(z) = 1 / (1 + e^{-z})$."
    ),
    solution=both(
        r"The hidden net inputs are $<<z>>$ times $\ln 3$, so the activations are $<<h>>$. The output is $<<dot(h, W2)>> <<signed(b2)>> = <<answer>>$."
    ),
    minutes=4,
)
def forward_pass_by_hand(draw):
    x, W1, W2 = draw.integers(2, 3), draw.integers(-2, 2, 1, 2), draw.integers(-5, 5, 2)
    z, b2 = np.array(draw.shuffled([draw.one_of(-1, 1), draw.one_of(-2, 2)])), draw.integers(-3, 3)
    b1, h = z - x * W1[0], 1 / (1 + 3.0**-z)
    require(min(abs(b1)) > 1)
    given = np.array([[x]]) * np.log(3), W1, b1 * np.log(3), W2[:, None], np.array([b2])
    slips = "output bias is left out", "mirrored"
    answer, wrong = by_reference("mlp_forward", lambda f: f(*given)[0, 0], *slips)
    return locals()


@choose(
    ask=both(
        r"A network with no activation function maps a row $\mathbf{x}$ to $(\mathbf{x} W_1 + \mathbf{b}_1) W_2 + \mathbf{b}_2$, with $W_1 = <<W1>>$, $\mathbf{b}_1 = <<b1>>$, $W_2 = <<W2>>$ and $\mathbf{b}_2 = <<b2>>$. It equals one layer $\mathbf{x} W + \mathbf{b}$. What is $\mathbf{b}$?"
    ),
    solution=r"$\mathbf{b} = \mathbf{b}_1 W_2 + \mathbf{b}_2 = <<b1.dot(W2)>> + <<b2>> = <<answer>>$",
)
def bias_of_collapsed_layers(draw):
    (W1, W2), (b1, b2) = draw.integers(-2, 3, 2, 2, 2), draw.integers(-3, 3, 2, 2)
    slips = "simply added", "second bias is left out", "transposed"
    answer, wrong = by_reference("collapsed_bias", lambda f: f(W1, b1, W2, b2), *slips)
    wrong_layer = both(
        "The first bias is multiplied by the first weights. It passes through only the second."
    )
    wrong[wrong_layer] = b1 @ W1 + b2
    return locals()


bug(
    "bug_in_the_forward_pass",
    "mlp_forward",
    *(
        "has no sigmoid",
        "after the sigmoid",
        "hidden bias is left",
        "output bias is left",
        "reads X",
    ),
    ask=both(
        "This function should map the samples `X` $(n, d)$ through a hidden layer of sigmoid units, with `W1` $(d, q)$ and the biases `b1`, to linear outputs, with `W2` $(q, l)$ and the biases `b2`. You may use `sigmoid`."
    ),
    minutes=2,
)


@reason(
    ask=both(
        r"A unit fires when $z = w_1 x_1 + w_2 x_2 + b \ge 0$. Write $z_{01}$ for $z$ at $(x_1, x_2) = (0, 1)$, and so on. (a) Derive $z_{11}$ in terms of $z_{00}$, $z_{01}$ and $z_{10}$. (b) Evaluate it for $z_{00} = <<z00>>$, $z_{01} = <<z01>>$ and $z_{10} = <<z10>>$. (c) Use (a) to prove that no such unit computes XOR."
    ),
    scheme=[
        r"$z_{01} + z_{10} = w_1 + w_2 + 2b = z_{11} + z_{00} \Rightarrow z_{11} = z_{01} + z_{10} - z_{00}$",
        r"$z_{11} = <<z01>> + <<z10>> + <<-z00>> = <<z11>>$",
        both(
            r"XOR needs $z_{01}, z_{10} \ge 0$ and $z_{00} < 0$. Then $z_{11} > 0$, so the unit fires at $(1, 1)$, where XOR is 0."
        ),
    ],
)
def no_line_for_xor(draw):
    z00, z01, z10 = draw.integers(-7, -1), draw.integers(1, 7), draw.integers(1, 7)
    z11, _ = by_reference("fourth_corner", lambda f: f(z00, z01, z10))
    answer = "(b) <<z11>>"
    return locals()


@reason(
    ask=both(
        r"A classmate says: “With enough hidden units, a network with any non-linear activation can approximate any continuous function on $[0, 1]$ as closely as you like, and training will find the weights.” Take one input, one hidden layer of $<<q>>$ units with the activation $f(z) = z^{<<p>>}$, and a linear output. (a) What kind of function is the output? (b) Would more units let it approximate $x^{<<p + extra>>}$ as closely as you like? Why? (c) With ReLUs instead, which part of the claim is still not promised by the universal approximation theorem?"
    ),
    scheme=[
        both(r"A polynomial in $x$ of degree at most $<<p>>$."),
        both(
            "No. More units do not raise the degree. The theorem needs an activation that is not a polynomial."
        ),
        both("That training finds the weights. The theorem says only that they exist."),
    ],
    minutes=4,
)
def polynomial_activation(draw):
    p, extra, q = draw.integers(2, 5), draw.integers(1, 3), 10 * draw.integers(2, 9)
    answer = both("(a) polynomial, degree ≤ <<p>> (b) no")
    return locals()
