# No question may need PyTorch. Keys come from derivations and from earlier chapters' NumPy code.
import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"In `layer = nn.Linear(3, 3)`, `layer.weight` holds $<<M>>$ and `layer.bias` holds $<<b>>$. What is the first entry of `layer(x)`, where `x` holds $<<x>>$?"
    ),
    solution=both(
        r"`nn.Linear` stores a unit's weights as a row: $<<dot(M[0], x)>> <<signed(b[0])>> = <<answer>>$."
    ),
    minutes=2,
    gives_away=["numbers_that_a_module_registers"],
)
def output_of_a_linear_layer(draw):
    M, (b, x) = draw.integers(-3, 4, 3, 3), draw.integers(-3, 4, 2, 3)
    answer, wrong = by_reference("predict", lambda f: f(x, M[0], b[0]), "bias is left out")
    by_column = both("A column is used. nn.Linear stores the transpose.")
    wrong[by_column] = x @ M[:, 0] + b[0]
    return locals()


@work(
    ask=both(
        r"Images of $<<m>> \times <<m>>$ pixels pass through `nn.Conv2d(1, <<c>>, <<k>>)`, `nn.ReLU()`, `nn.MaxPool2d(2)`, `nn.Flatten()` and `nn.Linear(n, 10)`. The convolution has the stride 1 and no padding. What must `n` be?"
    ),
    solution=both(
        r"The convolution leaves $<<c>>$ channels of side $<<m - k + 1>>$, and pooling halves the side. So $n = <<c>> \cdot <<(m - k + 1) / 2>>^2 = <<answer>>$."
    ),
)
def inputs_after_flattening(draw):
    m, k, c = 2 * draw.integers(6, 11), draw.one_of(3, 5), draw.integers(2, 8)
    count = lambda f: c * (int(f(m, k, 0, 1)) // 2) ** 2
    answer, wrong = by_reference(
        "conv_output_size", count, "moves are counted", "width is left out"
    )
    return locals()


@choose(
    ask=both(
        r"A loop calls `loss.backward()` and then `optimiser.step()`, but never `zero_grad()`. The optimiser is plain SGD with the learning rate $<<lr>>$. The loss's slope for one weight is $<<g>>$ everywhere, and its `grad` starts empty. How far has that weight moved after $<<t>>$ steps?"
    ),
    solution=both(
        r"Gradients add up until they are cleared, so the steps grow: $<<lr>> \cdot <<g>> \cdot (<<added(counts)>>) = <<answer>>$."
    ),
    minutes=2,
    gives_away=["bug_in_the_training_loop"],
)
def gradients_never_cleared(draw):
    lr, g, t = draw.one_of(0.1, 0.2, 0.5), draw.integers(2, 6), draw.integers(4, 6)
    counts = np.arange(1, t + 1)
    slips = "does clear", "already uses", "as long as"
    answer, wrong = by_reference("uncleared_distance", lambda f: f(lr, g, t), *slips)
    wrong |= {
        both("This is the area under a line. Add the steps one by one."): lr * g * t**2 / 2,
        both("The half is missing from the formula for 1 + 2 + 3 + …."): 2 * answer,
        both("The stored gradient is taken to double at each step. It only grows by the slope."): lr
        * g
        * (2**t - 1),
    }
    return locals()


bug(
    "bug_in_the_training_loop",
    "train_epoch",
    *("number of batches. That", "full batch size", "as they are", "summed loss"),
    ask=both(
        "`model` returns logits. This function should make one step on the mean cross-entropy of each batch, and return the mean loss over all the samples. The last batch may be short."
    ),
    minutes=4,
    gives_away=["updates_in_some_epochs"],
)


@reason(
    ask=both(
        r"A model for $<<k>>$ classes ends in a softmax, and its output goes into `nn.CrossEntropyLoss`. For one sample it gives the true class the probability 1. (a) What does that loss do to its input? (b) Derive this sample's loss. You may leave $e$ and logarithms as they are. (c) How should the model be changed?"
    ),
    scheme=[
        both("It takes the input for logits, and so applies a softmax again."),
        both(
            r"The true class gets $e / (e + <<k - 1>>)$, so the loss is $\ln(e + <<k - 1>>) - 1$, and not 0."
        ),
        both("Remove its softmax, so that it returns logits."),
    ],
    minutes=4,
    gives_away=["bug_in_the_training_loop"],
)
def softmax_twice(draw):
    k, answer = draw.integers(4, 30), "(b) ln(e + <<k - 1>>) - 1"
    return locals()


@work(
    ask=both(
        r"A batch of $<<n>>$ samples is sent through in $<<pieces>>$ equal pieces. A loop clears the gradients once, calls `backward` on each piece's mean loss, and then makes one step of plain SGD with the learning rate $<<lr>>$. The model has no dropout or batch normalisation. Another loop makes one step on the mean loss of the whole batch. Which learning rate must it have, to move the weights just as far?"
    ),
    solution=both(
        r"Each call adds to `grad`, so it ends with the sum of the pieces' mean gradients. The whole batch's gradient is their average, which is that sum divided by $<<pieces>>$. The rate must make up for that: $<<pieces>> \cdot <<lr>> = <<answer>>$."
    ),
    minutes=2,
    gives_away=["gradients_never_cleared", "bug_in_the_training_loop"],
)
def rate_of_a_batch_in_pieces(draw):
    pieces, size = draw.integers(2, 6), draw.one_of(10, 20, 30, 40)
    n, lr = pieces * size, draw.one_of(0.03, 0.06, 0.09, 0.12, 0.15, 0.3)
    answer = pieces * lr
    wrong = {
        both(
            "The pieces' gradients are taken to be averaged. Each call of backward adds to what is there."
        ): lr,
        both(
            "The rate is divided by the number of pieces. The loop's gradient is the larger one, so the whole batch needs a higher rate."
        ): lr / pieces,
        both("The gradient is taken to be a sum over all the samples. Each piece gives a mean."): n
        * lr,
        both(
            "The rate is multiplied by the size of a piece. It is the number of pieces that counts."
        ): size * lr,
    }
    return locals()


@work(
    ask=both(
        "A module's `__init__` sets `self.a = nn.Linear(<<d>>, <<q>>)`, `self.drop = nn.Dropout(0.5)` and `self.b = nn.Linear(<<m>>, <<k>>)`. Its `forward` passes the input through `self.a`, `self.drop`, a local `nn.Linear(<<q>>, <<m>>)` that it makes on the spot, and `self.b`. An optimiser is given `model.parameters()`. How many numbers does it train?"
    ),
    solution=both(
        r"Only the parts stored on `self` are registered, and dropout has no parameters. The layer made in `forward` is new at every call, and never learns. Each unit of the other two has a weight for each input, and a bias: $(<<d>> + 1) \cdot <<q>> + (<<m>> + 1) \cdot <<k>> = <<answer>>$."
    ),
    minutes=2,
)
def numbers_that_a_module_registers(draw):
    d, q, m, k = draw.shuffled(range(2, 10))[:4]
    answer = (d + 1) * q + (m + 1) * k
    wrong = {
        both(
            "The layer made in forward is counted. It is not stored on self, so the optimiser never sees it."
        ): answer + (q + 1) * m,
        both("The biases are left out. nn.Linear has one for each unit."): d * q + m * k,
        both(
            "A bias is counted for each input. The second size in nn.Linear is the number of units, and each of those has one."
        ): d * (q + 1) + m * (k + 1),
        both(
            "Only the last layer is counted. The gradient passes through the local layer, so the first one is trained too."
        ): (m + 1) * k,
    }
    return locals()


@choose(
    ask=both(
        r"`drop = nn.Dropout(<<p>>)` is inverted dropout: when it acts, it scales up the entries that it keeps. You call `drop.train()`, and pass it $<<x>>$ inside a `torch.no_grad()` block. Then you call `drop.eval()`, and pass it $<<y>>$ outside that block. Neither output is 0. What are the two outputs, in order?"
    ),
    solution=both(
        r"The mode decides what is computed, and `no_grad` only what is recorded. So dropout acts in the first call, and divides by the chance of being kept: $<<x>> / (1 - <<p>>) = <<x / keep>>$. In the second it changes nothing, which gives $<<answer>>$."
    ),
    minutes=2,
    gives_away=["moments_of_dropout"],
)
def dropout_under_two_switches(draw):
    p = draw.one_of(0.2, 0.25, 0.4, 0.6, 0.75)
    keep, unit = 1 - p, {0.2: 4, 0.25: 3, 0.75: 3}.get(p, 6)
    x, y = (unit * each for each in draw.shuffled(range(2, 13))[:2])
    answer = np.array([x / keep, y])
    wrong = {
        both(
            "no_grad is taken to stop dropout. It only stops the recording of the graph."
        ): np.array([x, y]),
        both(
            "Dropout is taken to follow no_grad. It follows the mode, which train and eval set."
        ): np.array([x, y / keep]),
        both(
            "Dropout is taken to act in both calls. eval stops it, with or without no_grad."
        ): np.array([x, y]) / keep,
        both(
            "The kept entry is divided by the chance of being dropped, and not of being kept."
        ): np.array([x / p, y]),
        both(
            "The scaling is moved to evaluation. This dropout scales in training, and does nothing afterwards."
        ): np.array([x, y * keep]),
    }
    return locals()


@work(
    ask=both(
        r"The NumPy array `a` holds the one number $<<x>>$. You run `s = torch.from_numpy(a)` and `t = torch.tensor(a)`. Then you run `a *= <<m>>`, and then `s += <<c>>`, which both work in place. What is `(s * t).item()`?"
    ),
    solution=both(
        r"`from_numpy` shares the array's memory, so both changes reach `s`. `torch.tensor` copies, so neither reaches `t`. The product is $(<<x>> \cdot <<m>> + <<c>>) \cdot <<x>> = <<answer>>$."
    ),
    minutes=2,
)
def tensor_that_shares_an_array(draw):
    x, m, c = draw.integers(2, 6), draw.integers(2, 4), draw.integers(1, 9)
    answer = (x * m + c) * x
    wrong = {
        both("Both tensors are taken for copies. from_numpy shares the array's memory."): (x + c)
        * x,
        both("Both tensors are taken to share the array's memory. torch.tensor makes a copy."): (
            x * m + c
        )
        ** 2,
        both("The two are mixed up. It is from_numpy that shares, and torch.tensor that copies."): (
            x + c
        )
        * x
        * m,
    }
    return locals()


@work(
    ask=both(
        r"`A` is an image of shape $<<shape>>$: rows, columns and channels. It holds 0, 1, 2 and so on in reading order, so that the last index changes fastest. `B` is the same picture, with its axes in the order that `nn.Conv2d` expects of one image. Indices count from 0. What is `B[<<c>>, <<i>>, <<j>>]`?"
    ),
    solution=both(
        r"PyTorch wants channels, rows and then columns, so this is `A[<<i>>, <<j>>, <<c>>]`. Count the pixels before it, each with $3$ numbers, and add its channel: $(<<i>> \cdot <<width>> + <<j>>) \cdot 3 + <<c>> = <<answer>>$."
    ),
    minutes=3,
)
def pixel_with_channels_first(draw):
    height, width = draw.shuffled(range(4, 9))[:2]
    c, (i, j) = draw.integers(1, 2), draw.shuffled([1, 2, 3])[:2]
    shape = np.array([height, width, 3])
    A = np.arange(shape.prod()).reshape(shape)
    answer = A[i, j, c]
    wrong = {
        both(
            "The array is reshaped, which scrambles the pixels. The axes must be moved."
        ): A.reshape(3, height, width)[c, i, j],
        both(
            "Rows and columns have changed places. The channels move to the front, and the rows stay before the columns."
        ): A[j, i, c],
        both(
            "A row is taken to be as long as the image is high. It has a pixel for each column."
        ): (i * height + j) * 3 + c,
    }
    return locals()


@work(
    ask=both(
        r"For two samples, a regression model gives the predictions $<<y_hat>>$, as a tensor of shape $(2, 1)$. The targets are $<<y>>$, as a tensor of shape $(2,)$. Both go into `F.mse_loss` as they are, with its default settings. It warns, but does not stop. What does it return?"
    ),
    solution=both(
        r"The two broadcast to a tensor of shape $(2, 2)$, so each prediction meets both targets. The loss is the mean of the four squared differences, with no half: $(<<added(squares.ravel())>>) / 4 = <<answer>>$."
    ),
    minutes=3,
)
def mse_loss_of_unlike_shapes(draw):
    y_hat, y = np.reshape(draw.shuffled(range(1, 9))[:4], (2, 2))
    squares = (y_hat[:, None] - y) ** 2
    answer, paired = squares.mean(), squares.diagonal().mean()
    wrong = {
        both(
            "Each prediction is compared only with its own target. These shapes broadcast, so it meets both."
        ): paired,
        both("The mean is halved. PyTorch's loss has no half."): answer / 2,
        both("The four squares are divided by the number of samples. The mean is over all four."): 2
        * answer,
        both("The squares are summed. The loss is their mean."): 4 * answer,
    }
    return locals()
