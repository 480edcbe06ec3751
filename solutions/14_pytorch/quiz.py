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
)
def softmax_twice(draw):
    k, answer = draw.integers(4, 30), "(b) ln(e + <<k - 1>>) - 1"
    return locals()
