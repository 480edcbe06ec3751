from course_tools.quizzes import bug, by_reference, choose, reason, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"An image is $<<m>>$ pixels wide, and is padded with $<<p>>$ more on each side. A kernel of width $<<k>>$ starts at the left edge of the padded image, moves with the stride $<<s>>$, and never sticks out. How wide is the feature map?"
    ),
    solution=r"$\lfloor (m + 2p - k) / s \rfloor + 1 = \lfloor <<m + 2 * p - k>> / <<s>> \rfloor + 1 = <<answer>>$",
    minutes=2,
)
def width_of_a_feature_map(draw):
    m, k, p, s = draw.integers(14, 40), draw.one_of(5, 7), draw.integers(2, 3), draw.integers(2, 3)
    slips = "moves are counted", "padding is left out", "rounded up", "stride is left out"
    answer, wrong = by_reference("conv_output_size", lambda f: float(f(m, k, p, s)), *slips)
    return locals()


@work(
    ask=both(
        r"The kernel $<<K>>$ slides over the image $<<image>>$ with the stride 1. It is not flipped, and there is no padding, bias or activation. What is the top right entry of the feature map?"
    ),
    solution=both(
        r"The patch is $<<patch>>$, so the entry is $<<dot(K.flat, patch.flat)>> = <<answer>>$."
    ),
    minutes=2,
)
def convolution_by_hand(draw):
    image, K = draw.integers(1, 5, 3, 3), draw.integers(-2, 3, 2, 2)
    patch, slips = image[:2, 1:], ("is flipped. Here", "is transposed", "are averaged")
    answer, wrong = by_reference("conv2d", lambda f: f(image, K)[0, 1], *slips)
    return locals()


@choose(
    ask=both(
        r"A convolutional layer takes a $<<m>> \times <<m>>$ image of $<<c_in>>$ channels, and gives $<<c_out>>$ channels. Its kernels are $<<k>> \times <<k>>$, every output channel reads every input channel, and each output channel has one bias. How many parameters has the layer?"
    ),
    solution=both(
        r"$(<<k>>^2 \cdot <<c_in>> + 1) \cdot <<c_out>> = <<answer>>$, whatever the image's size."
    ),
    minutes=2,
)
def parameters_of_a_convolution(draw):
    k, c_in, c_out, m = draw.one_of(3, 5), draw.integers(2, 5), draw.integers(4, 9), 10
    slips = "biases are left", "for every kernel", "input channels are left", "position"
    answer, wrong = by_reference("conv_parameter_count", lambda f: f(k, c_in, c_out, m), *slips)
    wrong[both("Only one row of each kernel is counted.")] = (k * c_in + 1) * c_out
    return locals()


bug(
    "bug_in_the_elman_step",
    "elman_step",
    *("tanh is left out", "old state again", "bias is left out", "no memory", "state multiplies W"),
    ask=both(
        "This function should return the next state of an Elman network of tanh units. The input `x` enters through the matrix `U` of shape (d, q), the state `h` through `W` of shape (q, q), and `b` holds the biases. Vectors are rows."
    ),
    minutes=2,
)


@reason(
    ask=both(
        r"An Elman network with one unit computes $h_t = \tanh(u x_t + w h_{t-1} + b)$, with $w = <<w>>$. The slope of $\tanh z$ is $1 - (\tanh z)^2$. (a) Derive $\partial h_t / \partial h_{t-1}$ in terms of $h_t$. (b) Give the tightest upper bound on $|\partial h_{<<start + gap>>} / \partial h_{<<start>>}|$ that is a power of $<<abs(w)>>$ and holds for all inputs. (c) What does that mean for learning from early inputs?"
    ),
    scheme=[
        r"$\partial h_t / \partial h_{t-1} = <<w>> \, (1 - h_t^2)$",
        both(
            r"There are $<<gap>>$ such factors, and $1 - h_t^2 \le 1$, so the bound is $<<abs(w)>>^{<<gap>>}$."
        ),
        both(
            "The gradient vanishes on its way back through time, so distant inputs teach almost nothing."
        ),
    ],
)
def fading_memory(draw):
    w, start, gap = draw.integers(-8, 8) / 10, draw.integers(2, 9), draw.integers(20, 40)
    answer = "(b) <<abs(w)>>^<<gap>>"
    return locals()
