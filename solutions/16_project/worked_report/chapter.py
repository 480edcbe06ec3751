# %% [markdown] id="title" blurb="What does a finished project look like?"
# # A worked report: 4, 7 or 9?
#
# This is a short report of the kind that [the project](16_project.ipynb) asks for, with its marks
# at the end. It uses the course's digits and NumPy alone. Yours needs data that the course has not
# used, and may use PyTorch.
#
# <!-- notebook -->
# Choose **Run ▸ Run All Cells** before you read on, to get its figures and numbers.
# <!-- site
# -->

# %% id="setup"
from itertools import pairwise

import numpy as np

import course_lib
from course_lib import datasets
from course_lib.figures import plots

course_lib.use_language("en")

# %% [markdown] id="question"
# ## 1. Question and data
#
# A 4, a 7 and a 9 all have a long stroke on the right, and something at the top left. Can a network
# tell them apart, and does it help to train it on shifted copies of each image? The three digits
# are equally common and no mistake costs more than another, so I score by accuracy.
#
# The data are 500 images of each digit from MNIST, which Yann LeCun and Corinna Cortes made from
# NIST's forms. Their licence is CC BY-SA 3.0.

# %% id="data"
pixels, digit = datasets.digits()
DIGITS = np.array([4, 7, 9])
is_wanted = np.isin(digit, DIGITS)
X, y = pixels[is_wanted], np.searchsorted(DIGITS, digit[is_wanted])


def side_by_side(images):
    return np.hstack(images.reshape(-1, 28, 28))


# %% id="look" tags=["demo"]
@course_lib.demo()
def look():
    fig, ax = plots.figure(size=(7, 2.4))
    ax.imshow(np.vstack([side_by_side(X[y == k][:14]) for k in range(3)]), cmap="gray_r")
    ax.axis("off")
    plots.show(fig, "Fourteen handwritten fours, sevens and nines.")


# %% [markdown] id="splits"
# Every image is centred and clean, so my result says nothing about photographs or
# smudged ink. The file also does not say who wrote each digit.
#
# ## 2. Honest splits
#
# I set aside 300 images for testing and 300 for validation before fitting anything. The pixels were
# divided by the constant 255, so no scale is learned from the data. One person's digits may lie on
# both sides of the split, which I cannot prevent. So my score may be too high for new writers.

# %% id="split"
test, valid, train = np.split(np.random.default_rng(0).permutation(len(X)), [300, 600])

# %% [markdown] id="baselines"
# ## 3. Baselines
#
# One function trains every model in this report, with cross-entropy and batches of 30. With no hidden
# layer, it is softmax regression. The loop is the one of chapters 6 and 8.


# %% id="loop"
def forward(layers, inputs):
    """Each layer's input, and then the probabilities."""
    values = [inputs]
    for W, b in layers[:-1]:
        values.append(np.maximum(values[-1] @ W + b, 0))
    logits = values[-1] @ layers[-1][0] + layers[-1][1]
    scores = np.exp(logits - logits.max(axis=1, keepdims=True))
    return [*values, scores / scores.sum(axis=1, keepdims=True)]


def loss(layers, rows):
    return -np.log(forward(layers, X[rows])[-1][np.arange(len(rows)), y[rows]]).mean()


def predict(layers, rows):
    return forward(layers, X[rows])[-1].argmax(axis=1)


def accuracy(layers, rows):
    return np.mean(predict(layers, rows) == y[rows])


def shifted(images, rng):
    """The batch, moved by up to one pixel each way."""
    return np.roll(images.reshape(-1, 28, 28), rng.integers(-1, 2, 2), (1, 2)).reshape(-1, 784)


def fit(sizes, rows, seed, shift=False, epochs=60):
    """The layers at the epoch of least validation loss, and both losses at every epoch."""
    rng, history, best = np.random.default_rng(seed), [], None
    layers = [(rng.normal(0, np.sqrt(2 / d), (d, q)), np.zeros(q)) for d, q in pairwise(sizes)]
    for _ in range(epochs):
        for batch in rng.permutation(rows).reshape(-1, 30):
            *inputs, p = forward(layers, shifted(X[batch], rng) if shift else X[batch])
            delta = (p - np.eye(3)[y[batch]]) / len(batch)
            for k in reversed(range(len(layers))):
                W, b = layers[k]
                layers[k] = W - 0.1 * inputs[k].T @ delta, b - 0.1 * delta.sum(axis=0)
                if k > 0:
                    delta = delta @ W.T * (inputs[k] > 0)
        history.append([loss(layers, rows), loss(layers, valid)])
        if history[-1][1] == min(epoch[1] for epoch in history):
            best = list(layers)
    return best, np.array(history)


# %% id="two_baselines" tags=["demo"]
@course_lib.demo()
def two_baselines():
    commonest = np.mean(y[valid] == np.bincount(y[train]).argmax())
    linear = accuracy(fit([784, 3], train, seed=0)[0], valid)
    print(f"Always the commonest digit: {commonest:.1%}")
    print(f"Softmax regression: {linear:.1%}")
    return commonest, linear


# %% [markdown] id="model"
# Both are scored on the validation set. The linear model is the one to beat.
#
# ## 4. Model and training
#
# I use one hidden layer of 64 ReLUs. First it must learn a single batch by heart, or the loop is
# wrong.


# %% id="curves" tags=["demo"]
@course_lib.demo()
def curves():
    _, one_batch = fit([784, 64, 3], train[:30], seed=0, epochs=300)
    print(f"The loss on one batch falls from {one_batch[0, 0]:.3f} to {one_batch[-1, 0]:.3f}.")
    _, history = fit([784, 64, 3], train, seed=0)
    fig, ax = plots.figure()
    ax.plot(np.arange(1, 61), history[:, 0], label="training loss")
    ax.plot(np.arange(1, 61), history[:, 1], "--", label="validation loss")
    ax.set(xlabel="epoch", ylabel="cross-entropy", ylim=(0, 0.5))
    ax.legend()
    plots.show(fig, "The training loss falls towards 0, and the validation loss levels off.")
    return one_batch, history


# %% [markdown] id="experiment"
# It does. On the whole training set, the validation loss is least at about 15 to 20 epochs, and then
# creeps up while the training loss goes on falling. That is overfitting, so `fit` keeps the best epoch.
#
# ## 5. Experiment
#
# A network that sees each image in only one position can learn that position by heart. **I expect**
# that shifting each batch by up to a pixel will raise the validation accuracy by about a point. Nothing
# else changes, and each version gets the same three seeds.


# %% id="with_shifts" tags=["demo"]
@course_lib.demo()
def with_shifts():
    scores = {}
    for name, shift in [("As they are", False), ("Shifted", True)]:
        runs = [fit([784, 64, 3], train, seed, shift)[0] for seed in range(3)]
        scores[shift] = np.array([accuracy(layers, valid) for layers in runs])
        print(f"{name}:", *(f"{score:.1%}" for score in scores[shift]))
    return scores


# %% [markdown] id="result"
# I had the direction right and the size wrong: the gain is about three points. The seeds of one version
# differ by less than one point, so the gain is not their luck.
#
# ## 6. Result and errors
#
# I chose the shifted version and its first seed before I looked at the test set. This is its one use.


# %% id="the_test" tags=["demo"]
@course_lib.demo()
def the_test():
    guess = predict(fit([784, 64, 3], train, seed=0, shift=True)[0], test)
    score, wrong = np.mean(guess == y[test]), guess != y[test]
    error = np.sqrt(score * (1 - score) / len(test))
    print(f"Test accuracy: {score:.1%}, with a standard error of {error:.1%}")
    confusion = np.bincount(3 * y[test] + guess, minlength=9).reshape(3, 3)
    print("Rows are the true 4, 7 and 9, and columns are the guesses:")
    print(confusion)
    fig, ax = plots.figure(size=(7, 1.5))
    ax.imshow(side_by_side(X[test][wrong]), cmap="gray_r")
    labels = [f"{a}→{b}" for a, b in zip(DIGITS[y[test][wrong]], DIGITS[guess[wrong]])]
    ax.set(xticks=14 + 28 * np.arange(wrong.sum()), xticklabels=labels, yticks=[])
    plots.show(fig, "The test images that were misread, each with its digit and the guess.")
    return score, error, confusion


# %% [markdown] id="report"
# The network reads about 95 in 100, give or take one. That is lower than its validation score. The
# validation set chose the epoch and the version, so it flatters them, and 300 images measure only roughly.
#
# More than half of the errors are 9s that were read as 7s. Most of these have a small or flat loop, which
# looks like the bar of a 7. Next I would train on squashed copies too.
#
# ## 7. Report
#
# Every random number comes from a fixed seed, and the notebook runs in under a minute. It needs no file
# beside it. The images come from `course_lib`, and no other code or help was used.

# %% [markdown] id="marks"
# ## Its marks: 94 of 100
#
# | Part | Marks | Why |
# |---|---|---|
# | Question and data | 15/15 | A clear question, a reason for the score, and the data's source, terms and flaws |
# | Honest splits | 15/15 | The split comes first. The one leak that it cannot rule out is named |
# | Baselines | 10/10 | Both, on the network's own split |
# | Model and training | 16/20 | The loop is tested and the curves are read rightly. But why 64 units, and why the rate 0.1? |
# | Experiment | 15/15 | A prediction, one change and three seeds. A wrong prediction, honestly reported, costs nothing |
# | Result and errors | 13/15 | The score, its error and the matrix are there. But are flat loops any rarer among the 9s that were read rightly? It never looks |
# | Report | 10/10 | It runs as it is, and its claims match its outputs |
#
# The accuracy earned nothing. Had the shifts made no difference, the same account would have the same marks.
