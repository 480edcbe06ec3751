import numpy as np

from course_lib.models import nets, small_digits
from tests.content.bank import equivalent, right, wrong


@right("dropout")
def by_binomial_draws(A, p, training, rng):
    return np.where(rng.binomial(1, p, A.shape), 0, A / (1 - p)) if training else A.copy()


def _dropout(says, in_training, in_use=1):
    @wrong("dropout", says=says)
    def slip(A, p, training, rng):
        return in_training(A, p, rng.random(A.shape) >= p, rng) if training else A * in_use


_dropout("kept with probability p", lambda A, p, keep, rng: A * ~keep / p)
_dropout("share one fate", lambda A, p, keep, rng: A / (1 - p))
_dropout("Whole rows or columns", lambda A, p, keep, rng: A * keep[..., :1] / (1 - p))
_dropout("are Gaussian", lambda A, p, keep, rng: A * (rng.normal(size=A.shape) > p))
_dropout("not enlarged", lambda A, p, keep, rng: A * keep)
_dropout("chance of being dropped", lambda A, p, keep, rng: A * keep / p)
_dropout("are shrunk", lambda A, p, keep, rng: A * keep * p)
_dropout("happened to survive", lambda A, p, keep, rng: A * keep * keep.size / keep.sum())
_dropout("mask alone", lambda A, p, keep, rng: keep)
_dropout("rescaled in use", lambda A, p, keep, rng: A * keep / (1 - p), in_use=0.8)
_dropout(
    "same number of entries",
    lambda A, p, keep, rng: A * (rng.permutation(A.size).reshape(A.shape) >= p * A.size) / (1 - p),
)


def _faults(says, names):
    @wrong("name_the_faults", says=says)
    def guess():
        return names.split()


_faults("you call 'scale'", "labels rate leak scale dead")
_faults("you call 'dead'", "labels scale leak dead rate")
_faults("you call 'leak'", "leak scale labels rate dead")
_faults("you call 'labels'", "rate scale leak labels dead")
_faults("exactly once", "rate scale leak rate dead")


TRAINING_SET = small_digits.load()[0]


def _by_sgd(width, epochs, X, y, rng):
    layers = nets.initial_layers([196, width, 10], rng)
    for _ in range(epochs):
        for rows in nets.minibatches(len(X), 50, rng):
            grads = nets.gradients(layers, X[rows], y[rows])
            layers = [(W - dW / 2, b - db / 2) for (W, b), (dW, db) in zip(layers, grads)]
    return layers


@wrong("train_reader", says="linear model")
def least_squares(X, y, rng):
    return [(np.linalg.solve(X.T @ X + np.eye(196), X.T @ np.eye(10)[y]), np.zeros(10))]


@wrong("train_reader", says="not learned from the argument y")
def from_the_notebooks_labels(X, y, rng):
    return least_squares(*TRAINING_SET, rng)


@wrong("train_reader", says="has not mastered")
def too_narrow(X, y, rng):
    return _by_sgd(16, 3, X, y, rng)


@wrong("train_reader", says="That gap is variance")
def unregularised(X, y, rng):
    return _by_sgd(48, 25, X, y, rng)


@wrong("train_reader", says="little better than guessing")
def untrained(X, y, rng):
    return nets.initial_layers([196, 16, 10], rng)


@wrong("train_reader", says="Return the layers alone")
def with_the_losses(X, y, rng):
    return untrained(X, y, rng), np.ones(100)


equivalent(
    "train_reader",
    "start = nets.initial_layers([196, 129, 10], rng)",
    "rows = rng.integers(len(X), size=101)",
    "trained, _ = fit(start, loss_of, schedule(0.02, len(X)))",
    "trained, _ = fit(start, loss_of, schedule(0.02, len(X) // 5))",
    because="The task asks for 95% by any recipe, and other hyperparameters reach it too.",
)
equivalent(
    "dropout",
    "survives = rng.random(A.shape) > p",
    because="A draw almost never equals p exactly.",
)
equivalent(
    "shift_images",
    "canvas = np.zeros((4 * h, 3 * w))",
    "canvas = np.zeros((3 * h, 4 * w))",
    because="The extra part of the canvas is never read.",
)
