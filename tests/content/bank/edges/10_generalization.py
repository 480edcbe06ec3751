import numpy as np

from course_lib.models import nets, training
from tests.content.bank import equivalent, right, wrong


@right("kfold_splits")
def dealt_like_cards(n, k, rng):
    seats = rng.permutation(n) % k
    for fold in range(k):
        yield [i for i in range(n) if seats[i] != fold], [i for i in range(n) if seats[i] == fold]


@right("confusion_matrix")
def tallied(labels, predicted, k):
    counts = np.zeros((k, k))
    np.add.at(counts, (labels, predicted), 1)
    return counts


@right("read_digits")
def nearest_neighbour(X, y, X_new, rng):
    return y[(np.sum(X**2, axis=1) - 2 * X_new @ X.T).argmin(axis=1)]


@right("read_digits")
def nearest_subspace(X, y, X_new, rng):
    fits = []
    for digit in range(10):
        own = X[y == digit]
        variances, U = np.linalg.eigh(own @ own.T)
        fits.append(np.sum((X_new @ (own.T @ U[:, -20:])) ** 2 / variances[-20:], axis=1))
    return np.argmax(fits, axis=0)


@wrong("read_digits", says="not learned from the argument y")
def global_labels(X, y, X_new, rng):
    return nearest_neighbour(*training.digit_sets()[0], X_new, rng)


equivalent(
    "read_digits",
    "for _ in range(11):",
    "for rows in nets.minibatches(len(X), 21, rng):",
    "layers = nets.initial_layers([784, 64, 11], rng)",
    "layers = nets.initial_layers([784, 65, 10], rng)",
    because="The task asks for 90% by any method, and other hyperparameters reach it too.",
)
equivalent(
    "read_digits",
    "b += 0.2 * db",
    "b -= 1.2 * db",
    "b -= db",
    "b = 0.2 * db",
    because="The weights reach 90% even with badly trained biases, and the task asks no more.",
)


def _stopped(losses, patience, least, improves):
    best = waited = 0
    for stop, loss in enumerate(losses):
        waited += 1
        if improves(loss, least):
            least, best, waited = loss, stop, 0
        if waited == patience:
            break
    return best, stop


@wrong("early_stopping", says=None)
def zero_taken_for_no_loss_yet(losses, patience):
    return _stopped(losses, patience, None, lambda loss, least: not least or loss < least)


@wrong("decay_gradients", says="Only one layer")
def returns_after_one_layer(layers, grads, lam):
    for (W, _), (dW, db) in zip(layers, grads):
        return [(dW + lam * W, db)]


@wrong("read_digits", says="far worse than guessing")
def picks_the_lowest_score(X, y, X_new, rng):
    layers = nets.initial_layers([784, 64, 10], rng)
    *_, layers = training.descend(layers, nets.gradients, (X, y), rng, epochs=2, lr=0.2)
    return nets.outputs(layers, X_new).argmin(axis=1)


@wrong("confusion_matrix", says="too many or too few entries")
def counted_without_minlength(labels, predicted, k):
    return np.bincount(labels * k + predicted).reshape(k, k)
