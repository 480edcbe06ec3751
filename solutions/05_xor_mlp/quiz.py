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
    gives_away=["bug_in_the_forward_pass", "third_output_without_activations"],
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
        "This function should map the samples `X`, of shape $(n, d)$, through a hidden layer of sigmoid units to linear outputs. The hidden layer has the weights `W1`, of shape $(d, q)$, and the biases `b1`. The outputs have `W2`, of shape $(q, l)$, and `b2`. You may use `sigmoid`."
    ),
    minutes=2,
    gives_away=["parameters_of_a_network", "forward_pass_by_hand"],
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


@work(
    ask=both(
        r"A network has two inputs, each 0 or 1, two hidden units and one output unit. Every unit gives 1 if its weighted sum plus its bias is at least 0, and 0 otherwise. The hidden weights are $<<W1>>$, a column for each unit, with the biases $<<b1>>$. The output's weights are $<<W2>>$. What is the greatest integer output bias for which the network computes XOR?"
    ),
    solution=both(
        r"Work in hidden space. The inputs 00 and 11 land on $<<H[0]>>$ and $<<H[3]>>$, and both 01 and 10 land on $(1, 1)$. Silence on the first two needs $<<W2 @ H[0]>> + b < 0$ and $<<W2 @ H[3]>> + b < 0$. Firing on the third needs $<<sum(W2)>> + b \ge 0$. The greatest such integer is $<<answer>>$."
    ),
    minutes=4,
)
def output_bias_for_xor(draw):
    either, not_both = draw.integers(2, 4, 2), draw.integers(2, 4, 2)
    units = np.array(draw.shuffled([[*either, -1], [*-not_both, sum(not_both) - 1]])).T
    W1, b1, low = units[:2], units[2], draw.integers(2, 6)
    high = low + draw.integers(2, 6)
    W2 = np.array(draw.shuffled([low, high]))
    H = np.heaviside(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) @ W1 + b1, 1)
    answer = -high - 1
    wrong = {
        both(
            "A net input of exactly 0 fires. With this bias, the output fires on an input where XOR is 0."
        ): -high,
        both(
            "This silences the output on only one of the inputs 00 and 11. It must be silent on both."
        ): -low - 1,
        both("This is the least bias that works, not the greatest."): -low - high,
        both("This is a threshold. The bias has the opposite sign."): high + 1,
    }
    return locals()


@work(
    ask=both(
        r"An MLP has one input, $<<depth>>$ hidden layers of $<<q>>$ units each, and one output. Every unit that computes has a bias, but none has an activation function. The network gives $<<o[0]>>$ for the input $<<x[0]>>$, and $<<o[1]>>$ for the input $<<x[1]>>$. What does it give for the input $<<x[2]>>$?"
    ),
    solution=both(
        r"With no activation, the layers collapse into one line $w x + b$, whatever the depth and the width. The two points give $w = (<<o[1]>> <<signed(-o[0])>>) / (<<x[1]>> - <<x[0]>>) = <<w>>$, and then $b = <<b>>$. The output is $<<w>> \cdot <<x[2]>> <<signed(b)>> = <<answer>>$."
    ),
    minutes=2,
)
def third_output_without_activations(draw):
    depth, q = draw.integers(3, 9), 10 * draw.integers(2, 6)
    w, b = draw.one_of(-1, 1) * draw.integers(2, 4), draw.integers(-9, 9)
    x = np.cumsum([draw.integers(1, 3), draw.integers(2, 3), draw.integers(4, 5)])
    o = w * x + b
    require(all(o))
    answer = o[2]
    wrong = {
        both("The bias is left out. The layers collapse into one weight and one bias."): w * x[2],
        both("The first output is taken for the bias. The bias is the output for the input 0."): w
        * x[2]
        + o[0],
        both("The change in the output is not divided by the change in the input."): o[1]
        + (o[1] - o[0]) * (x[2] - x[1]),
    }
    return locals()


@work(
    ask=both(
        r"The network $c + a_1 \operatorname{relu}(x - <<t[0]>>) + a_2 \operatorname{relu}(x - <<t[1]>>) + a_3 \operatorname{relu}(x - <<t[2]>>)$ passes through the four points $<<dots[0]>>$, $<<dots[1]>>$, $<<dots[2]>>$ and $<<dots[3]>>$. What is the output weight $a_3$?"
    ),
    solution=both(
        r"The earlier units stay awake, so each output weight is the change of slope at its knot. The three pieces have the slopes $<<slopes>>$, so $a_3 = <<slopes[2]>> - <<factor(slopes[1])>> = <<answer>>$."
    ),
    minutes=3,
)
def weight_of_the_third_hinge(draw):
    lengths, slopes = np.array(draw.shuffled([1, 2, 3])), draw.integers(-4, 4, 3)
    require(all(np.diff(slopes)))
    t = np.cumsum([draw.integers(1, 3), *lengths])
    heights = np.cumsum([draw.integers(1, 6), *(slopes * lengths)])
    dots = np.column_stack([t, heights])
    slips = "whole slope", "not divided", "only for the unit before", "changes of slope have"
    answer, wrong = by_reference(
        "relu_interpolant", lambda f: f(lambda x: np.interp(x, t, heights), t)[2][2, 0], *slips
    )
    return locals()


@work(
    ask=both(
        r"A network has one input $x$, three ReLU hidden units and a linear output. The hidden units' weights are $<<W1>>$ and their biases are $<<b1>>$. The output's weights are $<<W2>>$ and its bias is $<<b2>>$. What is the slope of the output, as a function of $x$, at $x = <<x>>$?"
    ),
    solution=both(
        r"A unit with a positive net input is awake, and adds its input weight times its output weight to the slope. The others add nothing. The net inputs are $<<z>>$, so the slope is $<<dot(W1[awake], W2[awake])>> = <<answer>>$."
    ),
    minutes=3,
)
def slope_of_a_relu_network(draw):
    x, W1, W2 = draw.integers(2, 3), draw.integers(-3, 3, 3), draw.integers(-4, 4, 3)
    z, b2 = draw.integers(1, 4, 3) * draw.shuffled([1, 1, -1]), draw.integers(-5, 5)
    b1, awake = z - x * W1, z > 0
    answer = W1[awake] @ W2[awake]
    require(all(b1) and answer != 0)
    wrong = {
        both(
            "All three units are counted. A ReLU with a negative net input is flat, and adds no slope."
        ): W1 @ W2,
        both(
            "Only the output weights are added. Each is multiplied by its unit's input weight."
        ): sum(W2[awake]),
        both("This is the output itself, and not its slope."): z[awake] @ W2[awake] + b2,
    }
    return locals()


@work(
    ask=both(
        r"On the interval $[0, <<end>>]$, let $g(x) = <<left>>$ for $x < <<t>>$, and $g(x) = <<right>>$ otherwise. A network with one hidden layer of $<<q>>$ ReLU units and a linear output is to approximate $g$. Its error is the largest distance between its output and $g(x)$, anywhere in the interval. With the best possible weights and biases, how small can this error be?"
    ),
    solution=both(
        r"The universal approximation theorem needs a continuous $g$. The network is continuous, so at the jump its one value must serve both heights. The best is halfway, at $<<(left + right) / 2>>$, and a constant output achieves it. The error is half the jump, $<<jump>> / 2 = <<answer>>$, at any width."
    ),
    minutes=2,
)
def least_error_at_a_jump(draw):
    end, t, q = draw.integers(6, 9), draw.integers(1, 5), draw.one_of(10, 20, 50, 100)
    low, jump = draw.integers(1, 9), draw.integers(3, 14)
    left, right = draw.shuffled([low, low + jump])
    answer = jump / 2
    wrong = {
        both(
            "The universal approximation theorem needs a continuous function. No network follows a jump."
        ): 0,
        both(
            "This is the whole jump. An output halfway between the two heights does better."
        ): jump,
        both(
            "More units do not help. The output is continuous, and must still cross the whole gap."
        ): jump / q,
        both(
            "This is the best output at the jump. The error is its distance from either height."
        ): low + jump / 2,
    }
    return locals()
