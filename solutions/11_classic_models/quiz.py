import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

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
    gives_away=["gradient_through_two_tanh_units", "parameters_of_an_unrolled_elman"],
)
def fading_memory(draw):
    w, start, gap = draw.integers(-8, 8) / 10, draw.integers(2, 9), draw.integers(20, 40)
    answer = "(a) <<w>> (1 - h_t^2) (b) <<abs(w)>>^<<gap>>"
    return locals()


bug(
    "bug_in_the_rbf_fit",
    "rbf_fit",
    *("penalised too", "wrong sign", "Only one side", "mean of y", "wrong end"),
    ask=both(
        r"This function should return the $\mathbf{w}$ and $b$ that minimise $\frac{1}{2n} \lVert \Phi \mathbf{w} + b - \mathbf{y} \rVert^2 + \frac{\lambda}{2} \lVert \mathbf{w} \rVert^2$. `Phi`, of shape (n, q), holds the responses of q RBF units to n samples, and `lam` is $\lambda$."
    ),
    minutes=4,
    gives_away=["least_squares_line"],
)


@work(
    ask=both(
        r"An RBF unit has the usual Gaussian bell, which is 1 at its centre $<<c>>$. Its width is not given. At the input $<<c + near>>$ its response is $<<r>>$. What is its response at $<<c + far>>$?"
    ),
    solution=both(
        r"The exponent is proportional to the squared distance from the centre. That grows from $<<near @ near>>$ to $<<far @ far>>$, by a factor of 4. So the response is $<<r>>^4 = <<answer>>$, and the width is not needed."
    ),
)
def a_bell_further_out(draw):
    c, near = draw.integers(-3, 3, 2), draw.integers(-2, 2, 2)
    far, r = 2 * near[::-1] * [1, -1], draw.one_of(0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)
    width = np.sqrt(near @ near / (-2 * np.log(r)))
    answer, _ = by_reference("rbf_features", lambda f: f((c + far)[None], c[None], width)[0, 0])
    wrong = {
        both(
            "The distance is not squared. Twice the distance makes the exponent four times as large."
        ): r**2,
        both(
            "The response is divided by the ratio of the squared distances. That ratio multiplies the exponent."
        ): r / 4,
        both(
            "The response is halved because the distance doubles. A bell falls as the exponential of minus a squared distance."
        ): r / 2,
    }
    return locals()


@work(
    ask=both(
        r"The kernel $(k_0, k_1) = <<K>>$ slides over the pixels $<<x>>$, with the stride 1 and no flip, padding, bias or activation. Max pooling, in blocks of two that do not overlap, leaves two outputs. The gradient of $L$ for these is $<<g>>$. What is $\partial L / \partial k_0$?"
    ),
    solution=both(
        r"The feature map is $<<z>>$. The largest entry of each block gets its whole gradient, so $\delta = <<delta>>$. Each position adds its $\delta$ times the pixel under $k_0$, which gives $<<dot(g, x[won])>> = <<answer>>$."
    ),
    minutes=4,
)
def back_through_max_pooling(draw):
    x, K, g = draw.integers(1, 6, 5), draw.integers(-2, 3, 2), draw.integers(-3, 4, 2)
    z = K[0] * x[:-1] + K[1] * x[1:]
    require(z[0] != z[1] and z[2] != z[3] and x[0] != x[1] and x[2] != x[3])
    won, delta = z.reshape(2, 2).argmax(axis=1) + [0, 2], np.zeros(4)
    require(x[won[0]] != x[won[1]] and g @ x[won] != 0)
    delta[won] = g
    first = lambda f: f(delta[None], x[None], K[None])[1][0, 0]
    answer, _ = by_reference("conv2d_backward", first)
    everywhere = np.repeat(g, 2) @ x[:-1]
    wrong = {
        both(
            "Both entries of a block get its gradient. Only the larger one affected the output."
        ): everywhere,
        both(
            "A block's gradient is shared equally, as for a mean. The larger entry gets all of it."
        ): everywhere / 2,
        both(
            "The pixels under the kernel's second weight are used. The question asks about its first."
        ): g @ x[won + 1],
    }
    return locals()


@work(
    ask=both(
        r"The kernel $<<K>>$ slides over a $3 \times 3$ image, with the stride 1 and no flip or padding. The gradient of $L$ for the feature map is $<<delta>>$. What is the gradient of $L$ for the pixel in the middle of the image?"
    ),
    solution=both(
        r"All four patches cover this pixel. Each sends back its $\delta$ times the weight that lay on the pixel. In the top left patch that is the bottom right weight, and so on: $<<dot(delta.flat, K[::-1, ::-1].flat)>> = <<answer>>$."
    ),
)
def gradient_of_the_middle_pixel(draw):
    K, delta = draw.integers(-3, 4, 2, 2), draw.integers(-2, 3, 2, 2)
    middle = lambda f: f(delta, np.ones((3, 3)), K)[0][1, 1]
    answer, wrong = by_reference("conv2d_backward", middle, "wrong way round", "out the kernel")
    wrong[both("The four patches' contributions are averaged. They should be added.")] = answer / 4
    return locals()


@work(
    ask=both(
        r"A $<<m>> \times <<m>>$ image goes through a $<<k1>> \times <<k1>>$ convolution, then max pooling in $<<s>> \times <<s>>$ blocks that do not overlap, and then a $<<k2>> \times <<k2>>$ convolution. Both convolutions have the stride 1 and no padding. One entry of the last feature map sees a square of the image. How many pixels wide is that square?"
    ),
    solution=both(
        r"Work backwards along a row. The entry reads $<<k2>>$ pooled values, which come from $<<k2>> \cdot <<s>> = <<read>>$ entries of the first map. The first of these sees $<<k1>>$ pixels, and each of the others adds one: $<<k1>> + <<read - 1>> = <<answer>>$, whatever the image's size."
    ),
)
def what_a_deeper_unit_sees(draw):
    k1, k2, s = draw.integers(3, 7), draw.integers(3, 5), draw.integers(2, 3)
    m, read = s * draw.integers(10, 16) + k1 - 1, k2 * s
    answer = k1 + read - 1
    wrong = {
        both("The pooling is left out. Each pooled value stands for a whole block."): k1 + k2 - 1,
        both(
            "The first convolution's patches are laid side by side. With the stride 1, they overlap."
        ): k1 * read,
        both(
            "This is the width in the first feature map. Each entry there sees a patch of pixels."
        ): read,
        both(
            "This is one too many. The first entry sees a whole patch, and only the others add a pixel each."
        ): answer + 1,
    }
    return locals()


@work(
    ask=both(
        r"An Elman network's new state is $\tanh(x U + \mathbf{h} W + \mathbf{b})$, where vectors are rows, $U = <<U>>$, $W = <<W>>$ and $\mathbf{b} = <<b>>$. Its state is $\mathbf{h} = <<h>>$ when the input $x = <<x[0]>>$ arrives. The first entry of the new state is $\tanh z$. What is $z$?"
    ),
    solution=both(
        r"The pre-activations are $x U + \mathbf{h} W + \mathbf{b}$, and the first unit reads the first column of each matrix: $<<dot(x, U[:, 0])>> + <<dot(h, W[:, 0])>> <<signed(b[0])>> = <<answer>>$."
    ),
    minutes=2,
    gives_away=["parameters_of_an_unrolled_elman"],
)
def next_state_of_an_elman_unit(draw):
    x, U, b = draw.integers(-2, 2, 1), draw.integers(-2, 2, 1, 2), draw.integers(-2, 2, 2)
    h, W = draw.integers(-8, 8, 2) / 10, draw.integers(-3, 3, 2, 2)
    z = lambda f: np.arctanh(f(x, h, U, W, b)[0]).round(3)
    answer, wrong = by_reference("elman_step", z, "transposed", "no memory", "bias is left out")
    return locals()


@work(
    ask=both(
        r"An Elman network with one unit computes $h_t = \tanh z_t$, where $z_t = u x_t + w h_{t-1} + b$ and $w = <<w>>$. A run of two steps gives $(h_1, h_2) = <<H>>$. Each step's own output sends its state a gradient: $(g_1, g_2) = <<g>>$. The slope of $\tanh z$ is $1 - (\tanh z)^2$. What is $\partial L / \partial z_1$?"
    ),
    solution=both(
        r"Start at the last step: $\delta_2 = g_2 (1 - h_2^2) = <<g[1]>> \cdot 0.75 = <<last>>$. The first state also gets this back through $w$, so $\delta_1 = (g_1 + w \delta_2)(1 - h_1^2) = (<<g[0]>> <<signed(w * last)>>) \cdot <<1 - H[0] ** 2>> = <<answer>>$."
    ),
    minutes=4,
    gives_away=["gradient_through_two_tanh_units", "parameters_of_an_unrolled_elman"],
)
def two_steps_back_through_time(draw):
    H = np.array([draw.integers(-4, 4) / 5, draw.integers(-1, 1) / 2])
    g, w = np.array([draw.integers(-4, 4), 4 * draw.integers(-1, 1)]), draw.one_of(-2, 2)
    last = 0.75 * g[1]
    # With the inputs 1 and 0, the gradient for U is the first step's delta.
    first = lambda f: f(g[:, None], np.eye(2, 1), H[:, None], np.array([[w]]))[0][0, 0]
    slips = "Nothing comes back", "tanh is left out", "only the step's own", "not been through"
    answer, wrong = by_reference("elman_backward", first, *slips)
    wrong[both("What comes back from the second step is not multiplied by w.")] = (g[0] + last) * (
        1 - H[0] ** 2
    )
    return locals()


@work(
    ask=both(
        r"An Elman network reads $<<d>>$ inputs at each step, and has a state of $<<q>>$ units, which starts at zero. A linear layer reads one output off the state. Every hidden or output unit has one bias. The network is unrolled over a sequence of $<<T>>$ steps. How many parameters has it to learn?"
    ),
    solution=both(
        r"Each hidden unit has a weight for every input and every entry of the old state, and a bias. The output has a weight for every hidden unit, and a bias. All steps share these: $<<q>> \cdot (<<d>> + <<q>> + 1) + <<q>> + 1 = <<answer>>$."
    ),
    minutes=2,
)
def parameters_of_an_unrolled_elman(draw):
    d, q, T = draw.integers(2, 6), draw.integers(4, 9), 10 * draw.integers(2, 5)
    answer = q * (d + q + 1) + q + 1
    wrong = {
        both("Every step gets parameters of its own. They are shared across time."): T * answer,
        both(
            "Each hidden unit is fed back only to itself. It reads the whole of the old state."
        ): answer - q * q + q,
        both("The recurrent weights, from the old state to the new, are left out."): answer - q * q,
        both("The output layer is left out, or else all the biases are."): answer - q - 1,
    }
    return locals()


@work(
    ask=both(
        r"Over three steps, one unit of an LSTM has the forget gates $<<forget>>$, the input gates $<<news>>$ and the output gates $<<shown>>$. The gradient for its memory after the third step is $<<g>>$. Follow the memory's own line alone, and treat the gates as constants. What gradient reaches the memory as it was before the first step?"
    ),
    solution=both(
        r"Each step multiplies the old memory by the forget gate, and adds news. A sum passes a gradient on unchanged, so only the forget gates count: $<<g>> \cdot <<forget[2]>> \cdot <<forget[1]>> \cdot <<forget[0]>> = <<answer>>$."
    ),
    minutes=2,
)
def gradient_along_an_lstm_memory(draw):
    forget = np.array(draw.shuffled([5, *draw.integers(6, 9, 2)])) / 10
    (news, shown), g = draw.integers(1, 9, 2, 3) / 10, 2 * draw.integers(1, 5)
    answer = g * forget.prod()
    wrong = {
        both("The forget gate is taken as the share that is lost. It is the share that is kept."): g
        * (1 - forget).prod(),
        both("Only two of the steps are counted. The gradient goes back through all three."): g
        * forget[1:].prod(),
        both(
            "The gradient is passed on unchanged. The sum does that, but each forget gate scales it."
        ): g,
        both("The input gates are used. They scale the news, and not the old memory."): g
        * news.prod(),
    }
    return locals()
