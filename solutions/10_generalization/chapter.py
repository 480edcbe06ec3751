# %% [markdown] id="title" blurb="Will it work on data that it has never seen?"
# # 10. Generalisation
#
# With the last chapter's engine we can find the gradient of any network, and so drive its loss
# down. But that loss is measured on samples whose answers we already have, and a table that stored
# them would score perfectly. What we want is a model that is right about samples it has never
# seen. How can we tell whether we have one, and how do we get one?
#
# By the end you will be able to
#
# - recognise a model that is too simple for its data, and one that is too flexible;
# - estimate the error on new data honestly, and say how far to trust the estimate;
# - hold a flexible model back, with weight decay and early stopping;
# - train a network of your own that reads real handwriting.

# %% id="setup"
import numpy as np
import sympy as sp

import course_lib
from course_lib import Array, datasets
from course_lib.figures import generalization as figures
from course_lib.models import baselines, nets, training
from course_lib.models.nets import Layers

course_lib.use_language("en")

# %% [markdown] id="two_errors"
# ## Two errors
#
# The past can say something about the future only if the two are alike. So picture every sample,
# old or new, as a ticket drawn from one enormous, well-stirred urn. In the words of chapter 1, all
# the draws have the same distribution: the same chances of each input and target. They are also
# independent, so that no draw tells us anything about another. Such samples are **independent and
# identically distributed**, or i.i.d.
#
# That is an assumption, and it can fail in either half. Today's temperature is not independent of
# yesterday's. Photographs taken by night are not distributed like those taken by day.
#
# The **training error** is the model's mean loss on the samples that it was fitted to. The
# **generalisation error** is its **expected** loss on a fresh sample: the mean over endless new
# draws, as in chapter 7. We minimise the first and care about the second. They differ because the
# optimiser has seen the training samples, noise and all, and has bent the model towards them.
#
# To watch this happen, we make our own data, a sine wave plus noise, so that fresh samples cost
# nothing. The model is a polynomial, which is chapter 1's linear regression on the features
# $x, x^2, x^3, \dots$. Ignore `lam` for now.


# %% id="polynomials"
def noisy_wave(n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """n inputs between -1 and 1, and their targets."""
    x = rng.uniform(-1, 1, n)
    return x, np.sin(np.pi * x) + rng.normal(0, 0.25, n)


def fit_polynomial(x: Array, y: Array, degree: int, lam: float = 0.0) -> np.polynomial.Polynomial:
    """The polynomial of least squared loss. Extra rows with target 0 charge for large weights."""
    powers = np.vander(x, degree + 1, increasing=True)
    rows = np.vstack([powers, np.sqrt(len(x) * lam) * np.eye(degree + 1)[1:]])
    return np.polynomial.Polynomial(np.linalg.lstsq(rows, np.pad(y, (0, degree)), rcond=None)[0])


def polynomial_loss(model: np.polynomial.Polynomial, x: Array, y: Array) -> float:
    return np.mean((model(x) - y) ** 2) / 2


# %% id="three_fits" tags=["demo"]
@course_lib.demo()
def three_fits():
    seen, fresh = (
        noisy_wave(15, np.random.default_rng(67)),
        noisy_wave(5000, np.random.default_rng(0)),
    )
    models = [fit_polynomial(*seen, degree) for degree in (1, 3, 12)]
    losses = [(polynomial_loss(model, *seen), polynomial_loss(model, *fresh)) for model in models]
    figures.fits(seen, models, losses)
    return losses


# %% [markdown] id="capacity"
# The line cannot follow the wave, and does badly on old and new samples alike. That is
# **underfitting**. The polynomial of degree 12 has the least training error, yet it swings wildly
# between the points and is by far the worst on new ones. It has fitted the noise, which will not
# come again. That is **overfitting**.
#
# The range of functions that a model can express is its **capacity**. A larger hypothesis space
# that contains a smaller one can always match it on the training samples. So training error will
# always vote for more capacity, and we need another judge.
#
# ## Judging a model
#
# The remedy is to hold samples back. A model that was fixed before it met them cannot have bent
# towards them, so its mean loss there is a fair estimate of its generalisation error. For a
# classifier, the plainest loss is 1 for a wrong label and 0 for a right one. Its mean is the
# **error rate**, and one minus that is the **accuracy**.

# %% [markdown] id="error_rate_task"
# ### Exercise: the error rate
#
# `labels` holds the true classes and `predicted` a model's answers, both as integers of shape (n,).
# Return the fraction of samples on which they differ, as a single number from 0 to 1.


# %% answer="error_rate"
def error_rate(labels: Array, predicted: Array) -> float:
    """The fraction of the predicted classes (n,) that are not the true ones (n,)."""
    ### BEGIN SOLUTION
    return np.mean(labels != predicted)
    ### END SOLUTION


# %% test="error_rate" points=1
@course_lib.check
def error_rate_test(case):
    case(np.array([0, 3, 2, 7, 1, 1, 4]), np.array([0, 8, 2, 5, 1, 1, 4]), gives=2 / 7, mistakes={
        "The result is rounded. Return the fraction as it is.": lambda got: got in (0.3, 0.29, 0.286, 0.2857),
    })  # fmt: skip
    case(np.array([1, 0, 2, 2]), np.array([0, 1, 0, 2]), gives=0.75)
    case(np.array([4]), np.array([9]), gives=1)
    case(np.array([5, 6]), np.array([5, 6]), gives=0)
    case(np.array([2, 0, 1, 0, 0, 1, 0, 1, 2, 2, 1, 1, 2, 2, 2]), np.array([0, 2, 2, 0, 1, 2, 2, 0, 0, 1, 0, 1, 1, 1, 2]), gives=...)  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        labels, predicted = rng.integers(3, size=(2, rng.integers(1, 20)))
        case(labels, predicted, gives=np.count_nonzero(labels - predicted) / len(labels))
    ### END HIDDEN TESTS


# %% [markdown] id="estimates"
# ### A refresher: an estimate is random too
#
# Toss a fair coin ten times, and you may well get seven heads. A measured error rate is just such a
# count: other held-out samples would give another. The standard deviation of an estimate, over all
# the sets of samples that we might have drawn, is its **standard error**.
#
# In real life we have one set, but a simulation can have as many as it likes. Here a model whose
# true error rate is 8% is measured 10,000 times, on $m$ fresh samples each time.


# %% id="measure_again" tags=["demo"]
@course_lib.demo()
def measure_again():
    rng, measured = np.random.default_rng(0), {}
    for m in (125, 500, 2000):
        rates = measured[m] = rng.binomial(m, 0.08, size=10_000) / m
        print(f"m = {m:4}: mean {rates.mean():.1%}, standard deviation {rates.std():.1%}")
    return measured


# %% [markdown] id="standard_error_task"
# The estimates are right on average for every $m$, and more samples only draw them closer together.
# A mean of many independent terms is close to Gaussian, so about 19 estimates in 20 fall within two
# standard errors of the truth. That makes the standard error worth a formula.
#
# ### Derive: how far to trust it
#
# Let the true error rate be $p$, so that one sample's loss $e$ is 1 with probability $p$ and
# otherwise 0. Its expected value is $p$, and its variance is the expected value of $(e - p)^2$:
# work that out for each of the two outcomes, weight each by its probability, and add.
#
# Recall two rules from chapter 1: variances of independent quantities add, and multiplying a
# quantity by $c$ multiplies its variance by $c^2$. Return the standard error of the mean of $m$
# such losses, in the symbols `p` and `m`. You have `sp.sqrt`.


# %% answer="standard_error"
def standard_error(p: sp.Symbol, m: sp.Symbol) -> sp.Expr:
    """The standard deviation of an error rate measured on m samples, when the true rate is p."""
    ### BEGIN SOLUTION
    variance = p * (1 - p)
    return sp.sqrt(variance / m)
    ### END SOLUTION


# %% test="standard_error" points=1
@course_lib.check
def standard_error_test(case):
    case.formula(p=0.13, m=37, gives=...)
    case.formula(p=0.71, m=450, gives=...)
    ### BEGIN HIDDEN TESTS
    from math import comb

    for rng in case.hidden(4):
        p, m = rng.uniform(0.05, 0.95), int(rng.integers(2, 30))
        terms = [comb(m, e) * p**e * (1 - p) ** (m - e) * (e / m - p) ** 2 for e in range(m + 1)]
        case.formula(p=p, m=m, gives=sum(terms) ** 0.5)
    ### END HIDDEN TESTS


# %% [markdown] id="three_sets"
# An error rate of 8% on 500 samples has a standard error of 1.2 percentage points, and halving
# that takes four times the samples. Keep this in mind whenever two models differ by half a point.
#
# ### Trap: the winner's score is not a fair estimate
#
# It is tempting to try many models, and report the held-out error of the best. Here are a hundred
# simulated models whose errors are independent. Every one has a true error rate of exactly 8%.


# %% id="pick_the_winner" tags=["demo"]
@course_lib.demo()
def pick_the_winner():
    first, second = np.random.default_rng(0).binomial(500, 0.08, size=(2, 100)) / 500
    winner = first.argmin()
    print(f"The winner, on the 500 samples that chose it: {first[winner]:.1%}")
    print(f"The same model, on 500 fresh samples:         {second[winner]:.1%}")
    return first[winner], second[winner]


# %% [markdown] id="folds"
# The winner was only the luckiest. Choosing is a kind of fitting, and it spoils the samples that it
# uses. So the data are divided in three, before anything else is done.
#
# | Set | Its job | How often it is used |
# |---|---|---|
# | **Training set** | fits the parameters | every epoch |
# | **Validation set** | chooses the model and its hyperparameters | once for each candidate |
# | **Test set** | estimates the final model's error | once, at the very end |
#
# When samples are scarce, a validation set is both costly and noisy. In **k-fold
# cross-validation** we deal the samples into $k$ groups, the **folds**. Each fold in turn
# validates a model trained on all the others, and the $k$ results are averaged. Every sample then
# serves as a judge, at the price of training $k$ times.

# %% [markdown] id="kfold_splits_task"
# ### Exercise: k folds
#
# Deal the indices $0, \dots, n - 1$ at random into `k` folds whose sizes differ by at most one,
# for any $2 \le k \le n$. Take all randomness from the generator `rng`. Return a list of `k` pairs
# `(train, validation)` of 1-D integer arrays: `validation` is one fold, and `train` is every other
# index. The order of the pairs, and of the indices within an array, is yours.


# %% answer="kfold_splits"
def kfold_splits(n: int, k: int, rng: np.random.Generator) -> list[tuple[Array, Array]]:
    """k pairs of training and validation indices, in which each of n samples validates once."""
    ### BEGIN SOLUTION
    folds = np.array_split(rng.permutation(n), k)
    return [(np.setdiff1d(np.arange(n), fold), fold) for fold in folds]
    ### END SOLUTION


# %% test="kfold_splits" points=2
@course_lib.check
def kfold_splits_test(case):
    def folds(n, k, seed):
        pairs = case.run(n, k, np.random.default_rng(seed))
        case.expect(len(pairs) == k and all(len(pair) == 2 for pair in pairs), "The result must be a list of k pairs.", mistakes={
            "These are the folds alone. Pair each with the indices that train for it.": len(pairs) == k and np.ndim(pairs[0][0]) == 0,
        })  # fmt: skip
        parts = [np.asarray(part) for pair in pairs for part in pair]
        case.expect(all(p.ndim == 1 and p.dtype.kind in "iu" for p in parts), "Each part of a pair must be a 1-D array of integer indices.", mistakes={
            "These are masks of True and False. The task asks for the indices themselves.": all(p.dtype == bool for p in parts),
        })  # fmt: skip
        trains, held = ([p.tolist() for p in parts[i::2]] for i in (0, 1))
        everyone, judges = list(range(n)), sorted(sum(held, []))
        case.expect(judges == everyone, "Every index must be in exactly one validation fold.", mistakes={
            "The pairs are the wrong way round. The training indices come first.": sorted(sum(trains, [])) == everyone,
            "The samples left over when k does not divide n are in no fold.": len(set(judges)) == len(judges) == n - n % k < n,
            "The folds overlap. Shuffle once, without replacement, and cut every fold from that one order.": len(set(judges)) < len(judges) == n,
        })  # fmt: skip
        case.expect(
            max(map(len, held)) - min(map(len, held)) <= 1,
            "The sizes of the folds must differ by at most one.",
        )
        case.expect(all(sorted(t + v) == everyone for t, v in zip(trains, held)), "Each training set must hold every index outside its fold, once.", mistakes={
            "Validation samples are in their own training set too.": any(set(t) & set(v) for t, v in zip(trains, held)),
        })  # fmt: skip
        return sorted(map(sorted, held))

    for n, k in [(12, 3), (11, 4), (13, 5), (5, 5), (2, 2)]:
        folds(n, k, 0)
    first = folds(30, 3, 1)
    case.expect(
        folds(30, 3, 1) == first,
        "The same seed must give the same folds. See that all randomness comes from rng.",
    )
    case.expect(
        folds(30, 3, 2) != first,
        "Another seed must give other folds. See that the given rng shuffles the samples.",
    )
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n = int(rng.integers(2, 40))
        folds(n, int(rng.integers(2, n + 1)), rng.integers(1000))
    ### END HIDDEN TESTS


# %% id="choose_the_degree" tags=["demo"]
@course_lib.demo("kfold_splits")
def choose_the_degree():
    rng = np.random.default_rng(67)
    (x, y), fresh = noisy_wave(30, rng), noisy_wave(5000, rng)
    splits, degrees, losses = kfold_splits(30, 5, rng), range(1, 13), []
    for degree in degrees:
        held = [polynomial_loss(fit_polynomial(x[t], y[t], degree), x[v], y[v]) for t, v in splits]
        model = fit_polynomial(x, y, degree)
        losses.append([polynomial_loss(model, x, y), np.mean(held), polynomial_loss(model, *fresh)])
    losses = np.array(losses)
    print(f"Cross-validation chooses degree {degrees[losses[:, 1].argmin()]}.")
    figures.cross_validation(degrees, losses)
    return losses


# %% [markdown] id="decay"
# The training error only falls. The error on fresh samples falls and then rises, and
# cross-validation picks a degree in that valley using nothing but our 30 points. It is gloomier
# than the truth about high degrees, since with five folds each of its models has only 24 points to
# hold it in place.
#
# ## Weight decay
#
# Cutting capacity is a blunt tool. A gentler one keeps the large model, but makes it pay for using
# its freedom. Any such measure against overfitting is called **regularisation**. The wild
# polynomial needs huge weights that nearly cancel, so we charge for size, and minimise
#
# $$J = L + \frac{\lambda}{2} \sum_{\text{weights}} w^2 .$$
#
# The hyperparameter $\lambda \ge 0$, spelt `lam` in code, sets the price. A weight now grows only
# as far as it repays its cost in $L$. Biases are left out of the sum: they shift a function
# without making it any steeper.

# %% [markdown] id="shrink_factor_task"
# ### Derive: what the penalty does to a step
#
# Differentiate $J$ with respect to one weight $w$, and write down a step of gradient descent on $J$
# with learning rate $\eta$. Collect terms until it has the form
#
# $$w \leftarrow s \, w - \eta \frac{\partial L}{\partial w} .$$
#
# Return the factor $s$, in the symbols `eta` and `lam`.


# %% answer="shrink_factor"
def shrink_factor(eta: sp.Symbol, lam: sp.Symbol) -> sp.Expr:
    """What one step of gradient descent on J multiplies a weight by."""
    ### BEGIN SOLUTION
    return 1 - eta * lam
    ### END SOLUTION


# %% test="shrink_factor" points=1
@course_lib.check
def shrink_factor_test(case):
    case.formula(eta=0.3719, lam=0.6143, gives=...)
    case.formula(eta=0.0827, lam=2.9361, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        eta, lam, w = rng.uniform(0.1, 0.9, size=3)
        slope = lam * ((w + 0.5) ** 2 - (w - 0.5) ** 2) / 2
        case.formula(eta=eta, lam=lam, gives=(w - eta * slope) / w)
    ### END HIDDEN TESTS


# %% [markdown] id="decay_gradients_task"
# ### Exercise: the gradient with weight decay
#
# For the usual small $\eta$ and $\lambda$, your factor is just below 1. Every step shrinks every
# weight a little, and one that the data do not keep pushing back fades away. Hence the name
# **weight decay**.
#
# `layers` is a list of one or more pairs `(W, b)`, and `grads` is the matching list of pairs
# `(dW, db)`, the gradients of $L$. Return the gradients of $J$ as a new list of pairs of the same
# shapes, for any `lam` $\ge 0$. The penalty covers every entry of every `W` and no bias, and is not
# divided by any count. Leave the arguments unchanged. A later demo calls your function thousands of
# times, so loop over the layers but not over their entries.


# %% answer="decay_gradients"
def decay_gradients(layers: Layers, grads: Layers, lam: float) -> Layers:
    """Turn each layer's (dW, db) for the loss into its (dW, db) for the penalised loss."""
    ### BEGIN SOLUTION
    return [(dW + lam * W, db) for (W, b), (dW, db) in zip(layers, grads)]
    ### END SOLUTION


# %% test="decay_gradients" points=2
@course_lib.check
def decay_gradients_test(case):
    case([([[2, -4, 6]], [1, 3, -5])], [([[0.5, 1, -2]], [0.3, -1, 2])], 0.1, gives=[([[0.7, 0.6, -1.4]], [0.3, -1, 2])])  # fmt: skip
    layers = [([[1, -2], [3, 5]], [1, -1]), ([[4], [-6]], [2])]
    grads = [([[0.5, 0], [-1, 2]], [0.25, 3]), ([[1], [1.5]], [-2])]
    case(layers, grads, 0.5, gives=[([[1, -1], [0.5, 4.5]], [0.25, 3]), ([[3], [-1.5]], [-2])], hint="Every layer has weights of its own.", mistakes={
        "Only one layer comes back. Does the return stand inside the loop?": lambda got: len(got) == 1 and len(got[0]) == 2 and np.ndim(got[0][0]) == 2,
    })  # fmt: skip
    case(layers, grads, 0, gives=grads, hint="With no penalty, J is L.")
    case([([[3]], [1])] * 3, [([[-1]], [2])] * 3, 2, gives=[([[5]], [2])] * 3)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        sizes, lam = rng.integers(1, 5, size=rng.integers(2, 5)), rng.uniform(0, 2)
        layers, grads = (
            [(rng.normal(size=s), rng.normal(size=s[1])) for s in zip(sizes, sizes[1:])]
            for _ in range(2)
        )
        slopes = [lam * ((W + 0.5) ** 2 - (W - 0.5) ** 2) / 2 for W, _ in layers]
        case(layers, grads, lam, gives=[(dW + s, db) for (dW, db), s in zip(grads, slopes)])
    ### END HIDDEN TESTS


# %% [markdown] id="explore"
# ### Explore: capacity, data and decay
#
# `fit_polynomial` minimises $J$ exactly. On the left is its fit, and on the right are both errors
# for every degree. The dotted line is the cost of the noise alone, which no model can beat on
# fresh samples.
#
# 1. With 15 samples and no decay, raise the degree. Where do the two errors part?
# 2. At degree 12, add samples. What happens to the gap?
# 3. Go back to 15 samples and raise $\lambda$. Find a value that cures the overfitting, and one
#    that underfits.


# %% id="explore_capacity" tags=["demo"]
@course_lib.demo()
def explore_capacity():
    fresh = noisy_wave(5000, np.random.default_rng(0))

    def experiment(degree, n, lam):
        seen = noisy_wave(n, np.random.default_rng(67))
        model = fit_polynomial(*seen, degree, lam)
        return seen, model, (polynomial_loss(model, *seen), polynomial_loss(model, *fresh))

    figures.capacity_explorer(experiment)
    return experiment


# %% [markdown] id="digits"
# ## Real handwriting
#
# Now for data that we did not make. Each of the MNIST digits that you met in chapter 8 is a grey
# image of 28 by 28 pixels, which we flatten into 784 features from 0 to 1. We have 5,000 of them:
# 4,000 for training, 500 for validation, and 500 for the test, which stay closed until the
# chapter's end.


# %% id="show_digits" tags=["demo"]
@course_lib.demo()
def show_digits():
    (X, y), _, _ = training.digit_sets()
    figures.digits(X, y)


# %% [markdown] id="digit_training"
# Each column is one class. Slant, thickness and shape all vary, so no two are the same, and
# a new digit will not be found in any table of the old ones.
#
# The parts that you wrote in earlier chapters are in `nets`: ReLU layers, He initialisation and the
# gradient of the cross-entropy. `training.descend` runs minibatch SGD and hands back the network
# after each epoch, so we can score every one of them.


# %% id="digit_helpers"
def train_classifier(sizes: list[int], samples: tuple[Array, Array], gradients) -> list[Layers]:
    """The network after each of 30 epochs."""
    rng = np.random.default_rng(0)
    layers = nets.initial_layers(sizes, rng)
    return list(training.descend(layers, gradients, samples, rng, epochs=30, lr=0.3))


def loss_curve(history: list[Layers], X: Array, y: Array) -> Array:
    """The mean cross-entropy of each network."""
    return np.array([nets.class_loss(nets.outputs(layers, X), y)[0] for layers in history])


# %% [markdown] id="early_stopping_task"
# ### Exercise: early stopping
#
# A network tends to learn the broad pattern first, and the quirks of single samples later. So
# training time acts like capacity, and the validation set can choose it too. **Early stopping**
# keeps the network with the least validation loss so far. Since that loss is jumpy, it gives up
# only after several disappointing epochs in a row. Their number is the **patience**.
#
# `losses`, of shape (n,) with $n \ge 1$, holds the validation loss after epochs $0, \dots, n - 1$.
# An epoch *improves* if its loss is strictly below that of every earlier epoch, so epoch 0 does and
# a tie does not. Training stops at the first epoch that completes a run of `patience` $\ge 1$
# epochs in a row that do not improve or, failing that, at epoch $n - 1$.
#
# Return two integers `(best, stop)`: `stop` is the epoch at which training stops, and `best` is the
# last epoch up to then that improved. Losses after `stop` would never have been seen.


# %% answer="early_stopping"
def early_stopping(losses: Array, patience: int) -> tuple[int, int]:
    """The epoch whose network is kept and the last epoch that is run, both counted from 0."""
    ### BEGIN SOLUTION
    best = 0
    for stop, loss in enumerate(losses):
        if loss < losses[best]:
            best = stop
        if stop - best == patience:
            break
    return best, stop
    ### END SOLUTION


# %% test="early_stopping" points=3
@course_lib.check
def early_stopping_test(case):
    losses = [0.9, 0.7, 0.8, 0.75, 0.5, 0.6, 0.5, 0.55, 0.4, 0.45]
    losses += [0.42, 0.44, 0.43, 0.3, 0.35, 0.36, 0.37, 0.2, 0.25]
    case(losses, 3, gives=(4, 7), mistakes={
        "The best epoch is taken from after the point where training should have stopped.": lambda got: got[0] == np.argmin(losses) > got[1],
    })  # fmt: skip
    case(losses, 2, gives=(1, 3))
    case([0.8, 1, 0.5, 2, 1.8, 0, 1, 1.2, 1.5, 2, 2], 1, gives=...)
    case([0.8, 1.8, 1.8, 0.5, 0.5, 1.2, 1.2, 0, 0.8, 0, 1.2, 0.5, 2, 0.8], 3, gives=...)
    case.settle()
    case([5, 4, 3, 2], 2, gives=(3, 3), hint="If patience never runs out, training stops at the last epoch.")  # fmt: skip
    case([3, 1.5, 2.5], 4, gives=(1, 2), hint="If patience never runs out, the best epoch may still not be the last.")  # fmt: skip
    case([1, 2, 0.5], 1, gives=(0, 1), hint="Epoch 0 may be the best.")
    case([2, 2, 2, 2], 2, gives=(0, 2), hint="A tie is not an improvement.")
    case(
        [-1, -2, -2.0001, 0, 0, -3],
        2,
        gives=(2, 4),
        hint="Any fall is an improvement, however small.",
    )
    case([3e-9, 2e-9, 0, 1e-9, 1e-9], 2, gives=(2, 4), hint="Any fall is an improvement, however small.")  # fmt: skip
    case([7e12, 6e12, 8e12], 1, gives=(1, 2), hint="Epoch 0 improves, however large its loss.")
    case([7e9], 1, gives=(0, 0))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        losses, patience = rng.integers(9, size=rng.integers(1, 15)) / 4, int(rng.integers(1, 5))
        kept = [int(losses[: t + 1].argmin()) for t in range(len(losses))]
        ends = [(b, t) for t, b in enumerate(kept) if t >= b + patience or t == len(kept) - 1]
        case(losses, patience, gives=ends[0])
    ### END HIDDEN TESTS


# %% id="watch_training" tags=["demo"]
@course_lib.demo("error_rate", "early_stopping")
def watch_training():
    sets = training.digit_sets()[:2]
    history = train_classifier([784, 64, 10], sets[0], nets.gradients)
    losses = [loss_curve(history, X, y) for X, y in sets]
    errors = [[error_rate(y, nets.outputs(net, X).argmax(1)) for net in history] for X, y in sets]
    best, stop = early_stopping(losses[1], 5)
    print(f"With a patience of 5, training stops at epoch {stop} and keeps epoch {best}.")
    figures.learning_curves(losses, errors, best, stop)
    return losses, errors, best, stop


# %% [markdown] id="candidates"
# Errors plotted against the epoch are **learning curves**. These belong to a network with 64
# hidden units, and we have let it run on past the stop to see what follows. Its 50,890 parameters
# are enough to get every training digit right, yet it misreads some 5 or 6% of the validation ones.
# The validation loss creeps upwards while the error rate stays level: late in training the network
# makes no more mistakes than before, but grows ever more sure of them.
#
# ### Choosing among models
#
# Does the hidden layer earn its keep? Always compare with something simpler. One rival is a linear
# model on the pixels. Another does as engineers once had to, and feeds a linear model features made
# by hand: here, the ink in each row and each column. We also try the MLP with two strengths of your
# weight decay. Each candidate is stopped early, and judged on the validation set.


# %% id="compare_models" tags=["demo"]
@course_lib.demo("error_rate", "decay_gradients", "early_stopping")
def compare_models():
    decayed = course_lib.timed(decay_gradients)

    def ink(X):
        images = X.reshape(-1, 28, 28)
        return np.hstack([images.sum(axis=1), images.sum(axis=2)]) / 7

    def assess(features, sizes, lam):
        def gradients(layers, X, y):
            return decayed(layers, nets.gradients(layers, X, y), lam)

        sets = [(features(X), y) for X, y in training.digit_sets()[:2]]
        history = train_classifier(sizes, sets[0], gradients)
        kept = history[int(early_stopping(loss_curve(history, *sets[1]), 5)[0])]
        return [error_rate(y, nets.outputs(kept, X).argmax(1)) for X, y in sets], history[-1]

    results = {
        "linear, on ink": assess(ink, [56, 10], 0),
        "linear, on pixels": assess(np.asarray, [784, 10], 0),
    } | {f"MLP, λ = {lam}": assess(np.asarray, [784, 64, 10], lam) for lam in (0, 0.003, 0.03)}
    errors = {name: rates for name, (rates, _) in results.items()}
    print(f"Least validation error: {min(errors, key=lambda name: errors[name][1])}")
    figures.candidates(errors)
    figures.weights({name: results[name][1] for name in list(results)[1:4]})
    return errors


# %% [markdown] id="features"
# The hand-made features come last: they threw away something that mattered, and no training can
# bring it back. Raw pixels do better, and features that the network learns for itself do best.
# Strong decay underfits, with both errors high. Mild decay and none are too close for 500 digits to
# separate, since early stopping has already done part of the job.
#
# The second figure draws the weights into single units as images, at the end of training, with
# orange for positive and blue for negative. The linear model has one template for each class,
# which must serve every way of writing it: see how its 0 objects to ink in the middle. Hidden units
# belong to no class. They respond to patches and strokes, which the next layer can combine.
# Without decay they still carry the speckle of their random start, even in the corners, where there
# is never any ink to correct it. Decay wipes it off.
#
# ## Your own reader
#
# One more tool first. An error rate says how often a model is wrong, and a **confusion matrix**
# says how.

# %% [markdown] id="confusion_matrix_task"
# ### Exercise: the confusion matrix
#
# `labels` and `predicted` are integer arrays of shape (n,), with classes from 0 to `k` − 1. Return
# the array of shape (k, k) whose entry `[i, j]` is the number of samples of true class `i` that
# were predicted as `j`. A class that never occurs still has its row and its column.


# %% answer="confusion_matrix"
def confusion_matrix(labels: Array, predicted: Array, k: int) -> Array:
    """Counts (k, k), with a row for each true class and a column for each predicted one."""
    ### BEGIN SOLUTION
    counts = np.zeros((k, k), dtype=int)
    for true, guess in zip(labels, predicted):
        counts[true, guess] += 1
    return counts
    ### END SOLUTION


# %% test="confusion_matrix" points=2
@course_lib.check
def confusion_matrix_test(case):
    case(np.array([0, 0, 0, 1, 2, 2, 2, 1]), np.array([0, 1, 1, 1, 2, 2, 0, 1]), 3, gives=[[1, 2, 0], [0, 2, 0], [1, 0, 2]], mistakes={
        "These are fractions. The task asks for counts.": lambda got: np.allclose(np.sum(got), 1) or np.allclose(np.sum(got, axis=1), 1),
    })  # fmt: skip
    case(np.array([0, 2]), np.array([2, 2]), 4, gives=[[0, 0, 1, 0], [0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]], mistakes={
        "The size is taken from the classes that occur. It is k.": lambda got: np.shape(got) in [(3, 3), (2, 2)],
    })  # fmt: skip
    case(np.array([0]), np.array([0]), 1, gives=[[1]])
    case(np.ones(300, int), np.zeros(300, int), 2, gives=[[0, 0], [300, 0]])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        k = int(rng.integers(1, 7))
        labels, predicted = rng.integers(k, size=(2, rng.integers(1, 30)))
        case(
            labels,
            predicted,
            k,
            gives=np.bincount(k * labels + predicted, minlength=k * k).reshape(k, k),
        )
    ### END HIDDEN TESTS


# %% [markdown] id="baseline"
# ### A score to beat
#
# Before you admire a network, find out what a method with no training can do. Such a method is a
# **baseline**. Chapter 0 had one: give each new digit the label of the nearest training image, by
# the distance between their pixels.


# %% id="score_the_baseline" tags=["demo"]
@course_lib.demo()
def score_the_baseline():
    seen, held, _ = training.digit_sets()
    accuracy = 1 - baselines.nearest_neighbour_error(seen, held)
    print(f"The nearest neighbour reads {accuracy:.1%} of the validation digits.")
    return accuracy


# %% [markdown] id="read_digits_task"
# At 92.6%, it beats our linear model, and is within two points or so of our networks. Its price is
# that it must keep every training image, and search them all for each digit that it reads.
#
# ### Exercise: read handwriting
#
# This is the capstone. `X` (4000, 784) holds images with pixels from 0 to 1, and `y` (4000,) their
# integer classes from 0 to 9. Learn from them, and return the predicted class of each row of
# `X_new` (m, 784), as integers of shape (m,). Take any randomness from `rng`, and leave the
# arguments unchanged.
#
# You pass with an **accuracy of at least 90%** on the 500 validation digits, whose labels your
# function is not given. The check renames the classes, so learn them from `y` alone, afresh on
# every call. If you want to stop early, hold back some rows of `X` for it. A call may take a
# minute, though a second or two is plenty. Grading makes a second call, with the rows of `X_new`
# shuffled and a shade fainter, and there 80% is enough. Neither call uses the test set.
#
# Any method that reaches the mark will do. One line of nearest neighbours passes, and that is
# allowed, while a linear model is on the very edge. But the nearest neighbour is the baseline that
# chapter 12's capstone must beat, and only a network is accepted there, so this is the place to
# practise.
#
# One hidden layer of 64 units, trained for 10 epochs in minibatches of 20 at a rate of 0.2, has
# room to spare. Write the training loop yourself, with your own pieces from earlier chapters or
# with these:
#
# | Given | Returns |
# |---|---|
# | `nets.initial_layers(sizes, rng)` | a list of `(W, b)`, for sizes such as `[784, 64, 10]` |
# | `nets.minibatches(n, size, rng)` | one epoch's arrays of row indices |
# | `nets.gradients(layers, X, y)` | a list of `(dW, db)`, for the mean cross-entropy |
# | `nets.outputs(layers, X)` | the logits, one row for each sample |


# %% answer="read_digits"
def read_digits(X: Array, y: Array, X_new: Array, rng: np.random.Generator) -> Array:
    """Learn from images (n, 784) and their classes (n,), then classify new images (m, 784)."""
    ### BEGIN SOLUTION
    layers = nets.initial_layers([784, 64, 10], rng)
    for _ in range(10):
        for rows in nets.minibatches(len(X), 20, rng):
            for (W, b), (dW, db) in zip(layers, nets.gradients(layers, X[rows], y[rows])):
                W -= 0.2 * dW
                b -= 0.2 * db
    return nets.outputs(layers, X_new).argmax(axis=1)
    ### END SOLUTION


# %% test="read_digits" points=4
@course_lib.check
def read_digits_test(case):
    from course_lib.models.training import digit_sets

    case.allow(seconds=60, unused_arguments=True, library=None)  # Any method will do.
    ### BEGIN HIDDEN TESTS
    case.allow(seconds=240)  # for two runs, on a machine that may be slower than the student's
    ### END HIDDEN TESTS
    (X, y), (X_new, y_new), _ = digit_sets()
    names = np.array([3, 8, 5, 0, 7, 9, 1, 2, 6, 4])
    read = np.asarray(case.run(X, names[y], X_new, np.random.default_rng(0)))
    case.expect(read.shape == (500,), "The result must have shape (m,): one class for each row of X_new.", mistakes={
        "These are scores for every class. Return the class that wins.": read.shape == (500, 10),
        "The result has an entry for each training image. It is X_new that must be read.": read.shape == (4000,),
        "The result has an entry for each class. Is the winner picked along the wrong axis?": read.shape == (10,),
    })  # fmt: skip
    case.expect(np.isin(read, range(10)).all(), "Every entry must be a class: a whole number from 0 to 9.", mistakes={
        "These are the row numbers of similar training images. Return the classes that y gives to those rows.": np.isin(read, range(len(y))).all() and np.mean(y[read.astype(int)] == y_new) > 0.5,
    })  # fmt: skip
    case.same(min(np.mean(read == names[y_new]), 0.9), gives=0.9, what="accuracy", mistakes={
        "The classes are not learned from the argument y. The check renames them.": lambda got: np.mean(read == y_new) > 0.5,
        "Nearly every image gets the same class. Print the loss: does training diverge, or never move?": lambda got: np.bincount(read.astype(int)).max() > 450,
        "This is far worse than guessing. Is the lowest score picked, or do the steps go uphill?": lambda got: got < 0.02,
        "This is little better than guessing. Are the updates kept, do they go downhill, and do images and labels stay paired?": lambda got: got < 0.25,
        "Your model learns, but its accuracy is below 90%. Look at its learning curves, then at the rate, the epochs and the capacity.": lambda got: got < 0.9,
    })  # fmt: skip
    ### BEGIN HIDDEN TESTS
    # The same training set and seed, so that no honest answer can be unlucky only here.
    for rng in case.hidden(1):
        order = rng.permutation(500)
        fainter = X_new[order] * rng.uniform(0.99, 1, X_new.shape)
        read = case.run(X, names[y], fainter, np.random.default_rng(0), shape=(500,))
        case.expect(
            np.mean(read == names[y_new[order]]) >= 0.8,
            "With the images shuffled and a shade fainter, the accuracy must be at least 80%.",
        )
    ### END HIDDEN TESTS


# %% [markdown] id="the_test"
# ### The test, once
#
# Tune your reader for as long as you like: the check uses only the validation set. When you have
# finished, run the next demo, which opens the test set. Whatever it says is your result. If you go
# back and tune until this number improves, it has become one more validation score.


# %% id="open_the_test_set" tags=["demo"]
@course_lib.demo("error_rate", "standard_error", "confusion_matrix", "read_digits")
def open_the_test_set():
    (X, y), _, (X_test, y_test) = training.digit_sets()
    read = read_digits(X, y, X_test, np.random.default_rng(0)).astype(int)
    error = error_rate(y_test, read)
    p, m = sp.symbols("p m")
    spread = float(standard_error(p, m).subs({p: error, m: len(y_test)}))
    print(f"Test error: {error:.1%}, with a standard error of {100 * spread:.1f} points.")
    counts = confusion_matrix(y_test, read, 10)
    figures.test_report(counts, X_test, y_test, read)
    return error, counts


# %% [markdown] id="outlook"
# The diagonal holds the digits that were read correctly. Beside the matrix are some of the others,
# each marked with its true class and then the reading. A few would puzzle you too, but most are
# perfectly legible, so there is room to do better.
#
# ### Trap: choosing the division is choosing too
#
# We fell into this chapter's trap while writing it. We compared five divisions of the digits before
# settling on this one. No weight was fitted to a test digit, so it felt harmless. But we had seen
# the scores when we chose, and so these test digits are new to your reader but not to us.
#
# How much can such a choice be worth? Let each fifth of the digits in turn be the one that is held
# out. The nearest neighbour has no seed and nothing to tune, so only the division changes.


# %% id="five_divisions" tags=["demo"]
@course_lib.demo()
def five_divisions():
    errors = []
    for turn in range(5):
        X, y = (np.roll(part, -1000 * turn, axis=0) for part in datasets.digits())
        seen, test = (X[1000:], y[1000:]), (X[500:1000], y[500:1000])
        errors.append(baselines.nearest_neighbour_error(seen, test))
        print(f"Division {turn + 1}: test error {errors[-1]:.1%}")
    return errors


# %% [markdown] id="divide_once"
# One method, on one collection of digits, scores anything from 5.0% to 8.2%. That is only the
# scatter to be expected from a standard error of about one point. Yet an author who was free to
# choose could report either end, and three points is more than many real improvements are worth.
#
# The first division is the chapter's. For this method it falls in the middle, but you know that
# only because we have shown all five. So in work of your own, divide once, before you train
# anything. If you have looked at several divisions, say so, and report them all.
#
# ### What the network does not know
#
# How might a reader do better? Here is a clue. Shuffle the 784 pixels of every image in the same
# way, and you could no longer read a single one. A fully connected network would learn just as well
# as before, because nothing in it knows which pixels are neighbours. What would we gain by building
# such knowledge in?

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** Your model has 15% training error and 16% validation error, and you need 5%. Will more data
# help? Will weight decay?
#
# <details><summary>Answer</summary>
#
# Hardly. Both work by closing the gap between the two errors, and the gap is only one point. The
# model underfits, so try more capacity, better features or longer training. Had the errors been 1%
# and 16%, more data and more regularisation would be the things to try.
#
# </details>
#
# **2.** Suppose that each writer gave you a hundred digits, and you split the digits at random.
# What does your test error estimate?
#
# <details><summary>Answer</summary>
#
# The error on new digits by the *same* writers, whose habits the model has met. For new writers it
# is likely to be too low. Split by whatever will be new in use: by writer, by patient, by date.
#
# </details>
#
# **3.** Chapter 1 found that a squared term in a loss is the negative logarithm of a Gaussian. What
# does weight decay assume to be Gaussian?
#
# <details><summary>Answer</summary>
#
# The weights. Believe, before seeing any data, that each is drawn from a Gaussian round zero.
# Multiply the likelihood by that density and take the negative logarithm, and a multiple of
# $\sum w^2$ joins the loss. The narrower the bell, the larger is $\lambda$.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - We minimise the training error, but want a small error on new i.i.d. samples.
# - When both errors are high, the model underfits. When they are far apart, it overfits.
# - Fit on the training set, choose on the validation set, and use the test set once. A measured
#   error has a standard error, and the best of many scores flatters, be they of models or of
#   divisions.
# - More data, weight decay and early stopping all narrow the gap.
# - On real digits, learned features beat both raw pixels and our hand-made features. The nearest
#   neighbour comes close with no training, so always measure a baseline.

# %% [markdown] id="reading"
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, [*Dive into Deep Learning*](https://d2l.ai/), the section
#   "Generalization". It adds a warning: a network that can fit any labels at all may still
#   generalise well, so its training error tells us very little.
# - Stanford's [CS231n notes on training](https://cs231n.github.io/neural-networks-3/): sanity checks
#   to make before a long run, and how to read learning curves and pictures of weights.
