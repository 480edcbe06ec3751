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
    gives_away=["bug_in_the_update"],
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
    gives_away=["bug_in_the_update"],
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
    gives_away=["margin_with_the_bias", "margin_from_a_long_run"],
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
    gives_away=["bug_in_the_update"],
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
    gives_away=["bug_in_the_update"],
)
def gain_of_an_update(draw):
    x, lr, score = draw.integers(-3, 3, 2), draw.one_of(0.5, 2), draw.integers(-15, -2)
    gain, _ = by_reference("update_gain", lambda f: f(x, 1, lr))
    require(score + gain != 0)
    verdict = both("Yes.") if score + gain > 0 else both("No.")
    answer = both("(b) <<score + gain>>. <<verdict>>")
    return locals()


@work(
    ask=both(
        r"A perceptron with one input has the weight $w = <<w>>$ and the bias $b = <<b>>$. Four samples lie at $x = <<x>>$, and their labels are $<<y>>$. What is its margin on these samples? Measure it as the convergence proof does, with $(w, b)$ scaled to norm 1."
    ),
    solution=both(
        r"The margin is the least score $y (w x + b)$, divided by the length of $(w, b)$. The scores are $<<scores>>$ and the length is $\sqrt{<<w**2>> + <<b**2>>} = 5$, so the margin is $<<min(scores)>> / 5 = <<answer>>$."
    ),
    minutes=3,
)
def margin_with_the_bias(draw):
    w, b = 4 * draw.one_of(-1, 1), 3 * draw.one_of(-1, 1)
    x = np.array(
        [*sorted(draw.shuffled(range(-7, 0))[:2]), *sorted(draw.shuffled(range(1, 8))[:2])]
    )
    y = np.sign(w * x + b)
    scores = y * (w * x + b)
    require(min(scores) > 1 or draw.one_of(True, False))  # 1 would be the least too often
    slips = "length leaves out", "not divided", "squared length", "best sample's", "labels are left"
    answer, wrong = by_reference(
        "separation_margin", lambda f: f(x[:, None], y, np.array([w]), b), *slips
    )
    return locals()


@work(
    ask=both(
        r"A perceptron starts from all zeros, with the learning rate $\eta = <<lr>>$. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. It trains on $<<n>>$ samples with the labels $y = \pm 1$, and converges after $<<k>>$ updates at $\mathbf{w} = <<w>>$ and $b = <<b>>$. How many of those updates were caused by a sample with the label $+1$?"
    ),
    solution=both(
        r"Each update adds $\eta y$ to the bias. So the updates on positive samples, minus those on negative ones, number $b / \eta = <<b>> / <<lr>> = <<lead>>$. Together they number $<<k>>$, which gives $(<<k>> <<signed(lead)>>) / 2 = <<answer>>$ on positive samples. The weights and the number of samples do not matter."
    ),
    minutes=3,
    gives_away=["bug_in_the_update"],
)
def updates_read_from_the_bias(draw):
    lr, lead = draw.one_of(0.5, 2), 4 * draw.integers(-2, 2)
    k, n = 2 * draw.integers(10, 24), 10 * draw.integers(5, 9)
    w, b = lr * draw.integers(-9, 9, 2), lr * lead
    answer = (k + lead) / 2
    wrong = {
        both("This counts the updates on negative samples. A positive sample raises the bias."): k
        - answer,
        both(
            "The learning rate is left out. Each update moves the bias by the learning rate, not by 1."
        ): (k + b) / 2,
        both(
            "This is only the difference between the two counts. Updates on the two classes cancel in the bias."
        ): abs(lead),
    }
    return locals()


@work(
    ask=both(
        r"A perceptron has the learning rate $\eta = <<lr>>$. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. A sample's score is $y (\mathbf{w} \cdot \mathbf{x} + b)$. The sample $<<other>>$, with the label $<<-y>>$, has the score $<<score>>$. What is its score after the perceptron makes a mistake on another sample, $<<x>>$ with the label $<<y>>$?"
    ),
    solution=both(
        r"An update on $(\mathbf{x}, y)$ changes the score of $(\mathbf{x}', y')$ by $\eta y y' (\mathbf{x} \cdot \mathbf{x}' + 1)$, where the 1 comes from the bias. Here $y y' = -1$ and $\mathbf{x} \cdot \mathbf{x}' = <<overlap>>$, so the score becomes $<<score>> - <<lr>> \cdot (<<overlap>> + 1) = <<answer>>$. Helping one sample can harm another."
    ),
    minutes=3,
    gives_away=["bug_in_the_update"],
)
def score_of_another_sample(draw):
    (x, other), y = draw.integers(-3, 3, 2, 2), draw.one_of(-1, 1)
    lr, score, overlap = draw.integers(2, 3), draw.integers(2, 9), x @ other
    require(overlap > 0 and any(x != other))
    answer = score - lr * (overlap + 1)
    wrong = {
        both("The bias is updated too, and its share is missing."): score - lr * overlap,
        both(
            "The change has the wrong sign. Both labels multiply it, and they are opposite."
        ): score + lr * (overlap + 1),
        both("The learning rate is left out."): score - (overlap + 1),
        both("This is the change in the score. The old score must be added."): answer - score,
    }
    return locals()


@work(
    ask=both(
        r"A perceptron keeps its weights $\mathbf{w}$ and bias $b$ in one vector $\mathbf{v}$, and $\lVert \mathbf{v} \rVert^2 = <<before>>$. On a mistake, it adds $\eta y \mathbf{x}$ to $\mathbf{w}$ and $\eta y$ to $b$. The sample $\mathbf{x} = <<x>>$ has a label $y = \pm 1$ and the score $y (\mathbf{w} \cdot \mathbf{x} + b) = <<score>>$. What is $\lVert \mathbf{v} \rVert^2$ after the update on this sample, with $\eta = <<lr>>$?"
    ),
    solution=both(
        r"With $\mathbf{u} = (x_1, x_2, 1)$ and the score $s$, multiply out: $\lVert \mathbf{v} + \eta y \mathbf{u} \rVert^2 = \lVert \mathbf{v} \rVert^2 + 2 \eta s + \eta^2 \lVert \mathbf{u} \rVert^2$. That is $<<before>> + 2 \cdot <<lr>> \cdot <<factor(score)>> + <<lr**2>> \cdot <<squared>> = <<answer>>$. On a mistake, the middle term is never positive."
    ),
    minutes=3,
    gives_away=["bug_in_the_update"],
)
def squared_length_after_an_update(draw):
    x, lr = draw.integers(-3, 3, 2), draw.integers(2, 3)
    before, score, squared = draw.integers(20, 50), draw.integers(-7, -2), x @ x + 1
    slips = "wrong sign", "squared with it"
    answer, wrong = by_reference(
        "length_growth", lambda f: before + f(score, np.sqrt(squared), lr), *slips
    )
    wrong[both("The bias is updated too. Append a 1 to the sample before taking its length.")] = (
        answer - lr**2
    )
    wrong[both("The cross term lacks its factor of 2.")] = answer - lr * score
    wrong[both("The cross term is missing. Without it, this is only an upper bound.")] = (
        before + lr**2 * squared
    )
    return locals()


@work(
    ask=both(
        r"A perceptron starts from zero, with the learning rate $<<lr>>$, and converges after $<<k>>$ updates. With a 1 appended to each, its $<<n>>$ samples have Euclidean norms of at most $<<R>>$. Some $(\mathbf{w}, b)$ of norm 1 gives every sample a score $y (\mathbf{w} \cdot \mathbf{x} + b)$ of at least $\gamma$. What is the largest $\gamma$ that the mistake bound allows?"
    ),
    solution=both(
        r"The bound $k \le (R / \gamma)^2$ gives $\gamma \le R / \sqrt{k} = <<R>> / \sqrt{<<k>>} = <<answer>>$. A long run shows that the margin is narrow. The learning rate and the number of samples do not matter."
    ),
    minutes=2,
    gives_away=["margin_with_the_bias"],
)
def margin_from_a_long_run(draw):
    R, root, lr = draw.integers(2, 9), draw.one_of(5, 10, 20), draw.one_of(0.5, 2)
    k, n = root**2, 10 * draw.integers(3, 9)
    answer = R / root
    wrong = {
        both("The square root of the number of updates is not taken."): R / k,
        both("This bounds the square of the margin. Take its root."): R**2 / k,
        both("The learning rate has no part in the bound."): lr * answer,
    }
    return locals()


@choose(
    ask=both(
        r"Five samples with one feature lie at $x = <<x>>$, and their labels are $<<y>>$. A unit predicts $+1$ if $w x + b \ge 0$, and $-1$ otherwise. The pocket algorithm is offered four pairs $(w, b)$, in this order: $<<path[0]>>$, $<<path[1]>>$, $<<path[2]>>$, $<<path[3]>>$. It keeps the pair with the fewest mistakes on the five samples, and the earlier one in a tie. Which is in the pocket at the end?"
    ),
    solution=both(
        r"The pocket keeps the pair with the fewest mistakes on the whole data set. The four pairs make $<<counts>>$ mistakes, and the earliest with the fewest is $<<answer>>$."
    ),
    minutes=4,
)
def pair_left_in_the_pocket(draw):
    x, side = np.array(sorted(draw.shuffled([-4, -3, -2, -1, 1, 2, 3, 4])[:5])), draw.one_of(-1, 1)
    y = side * np.array([-1, 1, -1, 1, 1])
    # A boundary just past sample i makes 1, 2, 1, 2 or 3 mistakes, and the rest if it is flipped.
    past = [side * np.array([2, -2 * at - 1]) for at in x]
    best, tie = draw.shuffled([past[0], past[2]])
    worst, last = draw.one_of(past[4], -past[1], -past[3]), draw.one_of(past[1], past[3], -past[4])
    path = [best, tie]
    path.insert(draw.one_of(0, 0, 1, 2), worst)
    path = np.array([*path, last])
    counts = [np.sum(y * (w * x + b) < 0) for w, b in path]
    answer, _ = by_reference("pocket", lambda f: np.append(*f(x[:, None], y, path)))
    wrong = {
        both("This is the last pair. The pocket keeps the best one so far."): last,
        both("This pair only ties with an earlier one, which stays in the pocket."): tie,
        both("This pair makes the most mistakes, not the fewest."): worst,
    }
    return locals()
