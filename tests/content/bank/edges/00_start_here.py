import numpy as np

from tests.content.bank import right, wrong


def _parts(X, y, train, test):
    return X[train], y[train], X[test], y[test]


@wrong("spring_force", says="oppose the velocity. The spring pushes the mass away")
def invited_mistake(x, v, k, c):
    return k * x + c * v


@wrong("spring_force", says="return statement")
def no_return(x, v, k, c):
    -k * x - c * v


@wrong("swing_frequency", says="symbols, not numbers")
def numpy_root(m, k):
    return np.sqrt(k / m)


@right("pairwise_distances")
def expanded_square(A, B):
    return np.sqrt(np.maximum((A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T, 0))


@wrong("standardise", says="added to the spread")
def with_epsilon(X):
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)


@right("shuffled_split")
def by_mask(X, y, n_test, rng):
    test = np.isin(np.arange(len(y)), rng.choice(len(y), n_test, replace=False))
    return _parts(X, y, ~test, test)


@wrong("shuffled_split", says="order should be")
def features_first(X, y, n_test, rng):
    X_train, y_train, X_test, y_test = by_mask(X, y, n_test, rng)
    return X_train, X_test, y_train, y_test


@wrong("shuffled_split", says="each other's sizes")
def sizes_swapped(X, y, n_test, rng):
    return by_mask(X, y, len(y) - n_test, rng)


@wrong("shuffled_split", says="do not hold n samples")
def one_lost(X, y, n_test, rng):
    order = rng.permutation(len(y))
    return _parts(X, y, order[n_test + 1 :], order[:n_test])


@wrong("shuffled_split", says="appear twice")
def with_replacement(X, y, n_test, rng):
    order = rng.integers(len(y), size=len(y))
    return _parts(X, y, order[n_test:], order[:n_test])


@wrong("shuffled_split", says="same shuffle")
def two_shuffles(X, y, n_test, rng):
    return _parts(rng.permutation(X), rng.permutation(y), slice(n_test, None), slice(n_test))


@wrong("shuffled_split", says="whatever rng is")
def not_shuffled(X, y, n_test, rng):
    return _parts(X, y, slice(n_test, None), slice(n_test))


@wrong("shuffled_split", says="different splits")
def own_generator(X, y, n_test, rng):
    return by_mask(X, y, n_test, np.random.default_rng())


@wrong("shuffled_split", says="by position and not by value")
def training_set_by_label(X, y, n_test, rng):
    test = rng.choice(len(y), n_test, replace=False)
    return _parts(X, y, ~np.isin(y, y[test]), test)


@wrong("pairwise_distances", says="diagonal is zero")
def diagonal_skipped(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2) * (1 - np.eye(len(A), len(B)))
