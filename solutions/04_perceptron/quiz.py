import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@choose(
    ask=both(
        r"A perceptron predicts $+1$ if $\mathbf{w} \cdot \mathbf{x} + b \ge 0$, and $-1$ otherwise. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. It has $\mathbf{w} = <<w>>$, $b = <<b>>$ and the learning rate $\eta = <<lr>>$. What is $(w_1, w_2, b)$ after it has seen the sample $\mathbf{x} = <<x>>$ with the label $y = <<y>>$?"
    ),
    solution=both(
        r"The net input is $<<dot(w, x)>> <<signed(b)>> = <<z>>$, so the prediction is wrong. Adding $\eta y (x_1, x_2, 1) = <<step>>$ gives $<<answer>>$."
    ),
)
def one_perceptron_update(draw):
    w, x, b = draw.integers(-4, 4, 2), draw.integers(-3, 3, 2), draw.integers(-4, 4)
    lr, z = draw.integers(2, 3), w @ x + b
    y = -1 if z >= 0 else 1
    step = lr * y * np.append(x, 1)
    slips = "never updated", "out of both", "goes the wrong way", "as a threshold", "old parameters"
    answer, wrong = by_reference(
        "perceptron_update", lambda f: np.append(*f(w, b, x, y, lr)), *slips
    )
    return locals()


@work(
    ask=both(
        r"A perceptron predicts $+1$ if $\mathbf{w} \cdot \mathbf{x} + b \ge 0$, and $-1$ otherwise. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. It starts from all zeros, with $\eta = <<lr>>$, and visits $<<X[0]>>$, $<<X[1]>>$ and $<<X[2]>>$ once each, in that order. Their labels are $<<y>>$. What is $w_1$ at the end?"
    ),
    solution=both(
        r"The first net input is 0, which predicts $+1$: a mistake, and $(w_1, w_2, b)$ becomes $<<path[1]>>$. The next two are $<<z[0]>>$ and $<<z[1]>>$. Only the last of these is a mistake, which leads to $<<path[2]>>$."
    ),
    minutes=4,
)
def one_perceptron_epoch(draw):
    X, y, lr = (
        draw.integers(-3, 3, 3, 2),
        np.append(-1, draw.integers(-1, 1, 2)),
        draw.integers(2, 3),
    )
    z = -lr * (X[1:] @ X[0] + 1)
    require(y[1] * z[0] > 0 > y[2] * z[1] and len(np.unique(X, axis=0)) == 3 and 1 in y)
    path, _ = by_reference("train_perceptron", lambda f: f(X, y, lr, 1))
    answer, wrong = by_reference("train_perceptron", lambda f: f(X, y, lr, 1)[-1, 0], "predicts -1")
    require(answer != 0)
    return locals()


@work(
    ask=both(
        r"With a 1 appended to each, the samples of a data set have Euclidean norms of at most $<<R>>$. Some $(\mathbf{w}, b)$ of norm 1 gives every sample a score $y (\mathbf{w} \cdot \mathbf{x} + b)$ of at least $<<gamma>>$. A perceptron starts from zero, with the learning rate $<<lr>>$. By the mistake bound, how many updates can it make at most?"
    ),
    solution=both(
        r"$(R / \gamma)^2 = (<<R>> / <<gamma>>)^2 = <<answer>>$, whatever the learning rate."
    ),
    minutes=2,
)
def most_updates(draw):
    R, gamma, lr = draw.integers(2, 9), draw.one_of(0.1, 0.2, 0.5), draw.one_of(0.1, 0.5, 2, 3)
    answer, wrong = by_reference("mistake_bound", lambda f: f(R, gamma, lr), "upside down")
    wrong[both("The ratio is not squared.")] = R / gamma
    wrong[both("The norm is squared, but the margin is not.")] = R**2 / gamma
    wrong[both("The learning rate has no part in the bound.")] = lr * answer
    return locals()


bug(
    "bug_in_the_update",
    "perceptron_update",
    *(
        "never updated",
        "as a threshold",
        "sample is left out",
        "does not add the bias",
        "applied when",
    ),
    ask=both(
        "This function should apply the perceptron rule, with the learning rate `lr`, to one sample `x` whose label `y` is −1 or +1. It returns the new weights and bias. A net input of 0 predicts +1."
    ),
)


@reason(
    ask=both(
        r"A student labels the classes 0 and 1, and lets a perceptron predict 1 if $\mathbf{w} \cdot \mathbf{x} + b \ge 0$, and 0 otherwise. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. Now $\mathbf{w} = <<w>>$, $b = <<b>>$ and $\eta = 1$. The sample $<<x>>$ has the label 0. (a) What are $\mathbf{w}$ and $b$ after this sample? (b) Why can training with these labels fail? (c) What would $\mathbf{w}$ and $b$ be after this sample, if class 0 were labelled $-1$ instead?"
    ),
    scheme=[
        both(
            r"The net input is $<<z>>$, a mistake. But $y = 0$, so $\mathbf{w}$ and $b$ stay as they were."
        ),
        both("No mistake on a sample of class 0 ever causes a correction."),
        r"$\mathbf{w} = <<new[0]>>, \; b = <<new[1]>>$",
    ],
    minutes=4,
)
def labels_of_zero_and_one(draw):
    w, x, b = draw.integers(-4, 4, 2), draw.integers(1, 3, 2), draw.integers(-3, 3)
    z = w @ x + b
    require(z > 0)
    new, _ = by_reference("perceptron_update", lambda f: f(w, b, x, -1, 1))
    answer = "(a) <<w>>, <<b>> (c) <<new[0]>>, <<new[1]>>"
    return locals()


@reason(
    ask=both(
        r"A perceptron has the labels $y = \pm 1$. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. (a) Derive how much an update raises that sample's score $y (\mathbf{w} \cdot \mathbf{x} + b)$. (b) Let $\mathbf{x} = <<x>>$, $\eta = <<lr>>$, and let the score be $<<score>>$ before the update. Give the new score. Is the sample now classified correctly?"
    ),
    scheme=[
        both(
            r"The new score is $y ((\mathbf{w} + \eta y \mathbf{x}) \cdot \mathbf{x} + b + \eta y)$."
        ),
        both(r"Since $y^2 = 1$, it has risen by $\eta (\mathbf{x} \cdot \mathbf{x} + 1)$."),
        r"$<<score>> + <<gain>> = <<score + gain>>$. <<verdict>>",
    ],
)
def gain_of_an_update(draw):
    x, lr, score = draw.integers(-3, 3, 2), draw.one_of(0.5, 2), draw.integers(-15, -2)
    gain, _ = by_reference("update_gain", lambda f: f(x, 1, lr))
    require(score + gain != 0)
    verdict = both("Yes.") if score + gain > 0 else both("No.")
    answer = both("(b) <<score + gain>>. <<verdict>>")
    return locals()
