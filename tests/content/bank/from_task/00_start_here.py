"""Answers to chapter 0, written from the task text alone."""

import math
import random
import statistics

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def cut(X, y, train, test):
    return X[train], y[train], X[test], y[test]


@right("spring_force")
def force_by_loop(x, v, k, c):
    force = np.empty(x.shape)
    for index in np.ndindex(x.shape):
        force[index] = -k * x[index] - c * v[index]
    return force.tolist()


@right("spring_force")
def force_by_einsum(x, v, k, c):
    return np.einsum("i,i...->...", [-k, -c], np.stack([x, v]))


@right("spring_force")
def force_updating_a_copy(x, v, k, c):
    force = x.copy()
    force *= k
    force += c * v
    return np.negative(force)


@wrong("spring_force", says="oppose the velocity. The spring pushes the mass away")
def force_with_no_minus(x, v, k, c):
    return k * x + c * v


@wrong("spring_force", says="Friction pushes the mass along")
def friction_pushes_forward(x, v, k, c):
    return -k * x + c * v


@wrong("spring_force", says="Friction pushes the mass along")
def minus_outside_and_inside(x, v, k, c):
    return -(k * x - c * v)


@wrong("spring_force", says="The spring pushes the mass away")
def spring_pushes_away(x, v, k, c):
    return k * x - c * v


@wrong("spring_force", says="Friction is left out")
def force_without_friction(x, v, k, c):
    return -k * x


@wrong("spring_force", says="Stiffness and damping have changed places")
def constants_swapped(x, v, k, c):
    return -c * x - k * v


@wrong("spring_force", says="Friction points the same way whichever way the mass moves")
def friction_of_the_speed(x, v, k, c):
    return -k * x - c * np.abs(v)


@wrong("spring_force", says="changes its argument")
def force_in_place(x, v, k, c):
    x *= -k
    x -= c * v
    return x


@wrong("spring_force", says="The result is flattened")
def force_of_vectors_only(x, v, k, c):
    return np.array([-k * x[i] - c * v[i] for i in range(len(x))]).ravel()


@wrong("spring_force", says="never uses its argument k")
def force_with_catalogue_numbers(x, v, k, c):
    return -3 * x - 0.2 * v


@wrong("spring_force", says="The forces are combined into one number")
def force_summed(x, v, k, c):
    return np.sum(-k * x - c * v)


@right("resting_position")
def rest_by_solving(u, m, c, k):
    x = sp.Symbol("x")
    return sp.solve(k * x - u, x)[0]


@right("resting_position")
def rest_as_a_power(u, m, c, k):
    return (u / m) * (k / m) ** -1


@wrong("resting_position", says="The fraction is upside down")
def rest_upside_down(u, m, c, k):
    return k / u


@wrong("resting_position", says="The result has the wrong sign")
def rest_on_the_wrong_side(u, m, c, k):
    return -u / k


@wrong("resting_position", says="Every term of the equation is still there")
def rest_keeps_every_term(u, m, c, k):
    return u / (m + c + k)


@wrong("resting_position", says="is in your answer, but friction acts only on a moving mass")
def rest_keeps_friction(u, m, c, k):
    return (u - c) / k


@wrong("resting_position", says="A stiffer spring should give way less, not more")
def rest_multiplied(u, m, c, k):
    return u * k


@right("swing_frequency")
def omega_as_two_roots(m, k):
    return sp.sqrt(k) / sp.sqrt(m)


@right("swing_frequency")
def omega_as_a_float_power(m, k):
    return (k / m) ** 0.5


@wrong("swing_frequency", says="This is the square of omega")
def omega_squared(m, k):
    return k / m


@wrong("swing_frequency", says="The fraction is upside down")
def omega_upside_down(m, k):
    return sp.sqrt(m / k)


@wrong("swing_frequency", says="This counts swings per second")
def omega_in_hertz(m, k):
    return sp.sqrt(k / m) / (2 * sp.pi)


@wrong("swing_frequency", says="minus sign left under the root")
def omega_imaginary(m, k):
    return sp.sqrt(-k / m)


@wrong("swing_frequency", says="The root has become a division by 2")
def omega_power_without_brackets(m, k):
    return (k / m) ** 1 / 2


@wrong("swing_frequency", says="symbols, not numbers")
def omega_by_numpy(m, k):
    return np.sqrt(k / m)


@wrong("swing_frequency", says="The mass is left out")
def omega_of_unit_mass(m, k):
    return sp.sqrt(k)


@right("pairwise_distances")
def distances_by_loops(A, B):
    return [[math.dist(a, b) for b in B] for a in A]


@right("pairwise_distances")
def distances_by_einsum(A, B):
    D = A[:, None] - B
    return np.einsum("ikj,ikj->ik", D, D) ** 0.5


@right("pairwise_distances")
def distances_by_clipped_expansion(A, B):
    squares = (A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T
    return np.sqrt(np.maximum(squares, 0))


@right("pairwise_distances")
def distances_by_column(A, B):
    return np.column_stack([np.linalg.norm(A - b, axis=1) for b in B])


@wrong("pairwise_distances", says="These are squared distances")
def distances_squared(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


@wrong("pairwise_distances", says="The table is transposed")
def distances_transposed(A, B):
    return np.linalg.norm(A - B[:, None], axis=2)


@wrong("pairwise_distances", says="The sizes of the differences are added up")
def root_before_the_sum(A, B):
    return np.sqrt((A[:, None] - B) ** 2).sum(axis=2)


@wrong("pairwise_distances", says="are added before they are squared, so they can cancel")
def square_after_the_sum(A, B):
    return np.sqrt((A[:, None] - B).sum(axis=2) ** 2)


@wrong("pairwise_distances", says="The sum runs over the rows of A or B")
def distances_over_the_wrong_axis(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=1))


@wrong("pairwise_distances", says="Each row of A meets only the row of B in the same place")
def distances_of_matching_rows(A, B):
    return np.sqrt(((A - B) ** 2).sum(axis=1))


@wrong("pairwise_distances", says="The squares are averaged over the features")
def distances_by_mean(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).mean(axis=2))


@wrong("pairwise_distances", says="Only the first two features count")
def distances_in_the_plane_only(A, B):
    D = A[:, None] - B
    return np.hypot(D[..., 0], D[..., 1])


@wrong("pairwise_distances", says="axis of length 1")
def distances_squeezed(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2, keepdims=True).squeeze()


@wrong("pairwise_distances", says="A distance of zero comes out as nan")
def expansion_that_goes_negative(A, B):
    return np.sqrt((A**2).sum(1)[:, None] + (B**2).sum(1) - 2 * A @ B.T)


@wrong("pairwise_distances", says="lost its fractions")
def distances_in_an_integer_table(A, B):
    table = np.full((len(A), len(B)), 0)
    for i, a in enumerate(A):
        table[i] = np.linalg.norm(B - a, axis=1)
    return table


@wrong("pairwise_distances", says="Everything is summed into one number")
def distances_with_no_axis(A, B):
    return np.sqrt(np.sum((A[:, None] - B) ** 2))


@right("standardise")
def standardise_by_loops(X):
    stats = [(statistics.fmean(c), statistics.pstdev(c)) for c in X.T.tolist()]
    return [[(x - mu) / s for x, (mu, s) in zip(row, stats, strict=True)] for row in X]


@right("standardise")
def standardise_by_matrices(X):
    C = (np.eye(len(X)) - 1 / len(X)) @ X
    return C @ np.diag(math.sqrt(len(X)) / np.linalg.norm(C, axis=0))


@right("standardise")
def standardise_a_copy(X):
    Z = X.copy()
    for column in Z.T:
        column -= column.mean()
        column /= column.std()
    return Z


@right("standardise")
def standardise_by_moments(X):
    mu = X.mean(0)
    return (X - mu) / np.sqrt((X**2).mean(0) - mu**2)


@wrong("standardise", says="One mean and one spread serve the whole table")
def standardise_everything_together(X):
    return (X - X.mean()) / X.std()


@wrong("standardise", says="Each row is standardised")
def standardise_rows(X):
    return (X - X.mean(1, keepdims=True)) / X.std(1, keepdims=True)


@wrong("standardise", says="The means and spreads are those of the rows")
def standardise_axis_one(X):
    return (X - X.mean(1)) / X.std(1)


@wrong("standardise", says="The columns are divided by the variance")
def standardise_by_variance(X):
    return (X - X.mean(0)) / X.var(0)


@wrong("standardise", says="The standard deviation divides by n - 1")
def standardise_with_n_minus_one(X):
    return (X - X.mean(0)) / X.std(0, ddof=1)


@wrong("standardise", says="A column of tiny numbers comes out too small")
def standardise_with_epsilon(X):
    return (X - X.mean(0)) / (X.std(0) + 1e-8)


@wrong("standardise", says="changes its argument")
def standardise_in_place(X):
    X -= X.mean(0)
    X /= X.std(0)
    return X


@wrong("standardise", says="Only the mean is divided by the spread")
def standardise_without_brackets(X):
    return X - X.mean(0) / X.std(0)


@wrong("standardise", says="One spread serves the whole table")
def standardise_with_one_spread(X):
    return (X - X.mean(0)) / X.std()


@wrong("standardise", says="The squares under the root are summed")
def standardise_without_dividing_by_n(X):
    C = X - X.mean(0)
    return C / np.sqrt((C**2).sum(0))


@wrong("standardise", says="The spread is measured from zero")
def standardise_with_uncentred_spread(X):
    return (X - X.mean(0)) / np.sqrt((X**2).mean(0))


@right("shuffled_split")
def split_by_loops(X, y, n_test, rng):
    train = list(range(len(y)))
    test = [train.pop(rng.integers(len(train))) for _ in range(n_test)]
    return [[a[i].tolist() for i in rows] for rows in (train, test) for a in (X, y)]


@right("shuffled_split")
def split_by_mask(X, y, n_test, rng):
    held = np.isin(np.arange(len(y)), rng.choice(len(y), n_test, replace=False))
    return X[~held], y[~held], X[held], y[held]


@right("shuffled_split")
def split_by_random_keys(X, y, n_test, rng):
    train, test = np.split(rng.random(len(y)).argsort(), [-n_test])
    return X[train], y[train], X[test], y[test]


@right("shuffled_split")
def split_of_a_joined_table(X, y, n_test, rng):
    table = np.column_stack([X, y])
    rng.shuffle(table)
    return table[n_test:, :-1], table[n_test:, -1], table[:n_test, :-1], table[:n_test, -1]


@right("shuffled_split")
def split_by_a_derived_generator(X, y, n_test, rng):
    order = random.Random(int(rng.integers(2**62))).sample(range(len(y)), len(y))
    train, test = order[n_test:], order[:n_test]
    return X[train], y[train], X[test], y[test]


@wrong("shuffled_split", says="The test set is the same whatever rng is")
def split_without_a_shuffle(X, y, n_test, rng):
    return X[:-n_test], y[:-n_test], X[-n_test:], y[-n_test:]


@wrong("shuffled_split", says="Rows are parted from their labels")
def split_with_two_shuffles(X, y, n_test, rng):
    X, y = rng.permutation(X), rng.permutation(y)
    return X[n_test:], y[n_test:], X[:n_test], y[:n_test]


@wrong("shuffled_split", says="Some samples appear twice and others not at all")
def split_with_replacement(X, y, n_test, rng):
    order = rng.choice(len(y), len(y))
    return cut(X, y, order[n_test:], order[:n_test])


@wrong("shuffled_split", says="The two sets together do not hold n samples")
def split_with_repeats_in_the_test_set(X, y, n_test, rng):
    test = rng.choice(len(y), n_test)
    return cut(X, y, np.setdiff1d(np.arange(len(y)), test), test)


@wrong("shuffled_split", says="The same seed gives different splits")
def split_by_the_global_generator(X, y, n_test, rng):
    order = np.random.permutation(len(y))
    return cut(X, y, order[n_test:], order[:n_test])


@wrong("shuffled_split", says="The test set is the same whatever rng is")
def split_by_a_fixed_seed(X, y, n_test, rng):
    order = np.random.default_rng(0).permutation(len(y))
    return cut(X, y, order[n_test:], order[:n_test])


@wrong("shuffled_split", says="The order should be X_train, y_train, X_test, y_test")
def split_in_the_order_of_sklearn(X, y, n_test, rng):
    order = rng.permutation(len(y))
    train, test = order[n_test:], order[:n_test]
    return X[train], X[test], y[train], y[test]


@wrong("shuffled_split", says="The two sets have each other's sizes")
def split_with_sizes_swapped(X, y, n_test, rng):
    order = rng.permutation(len(y))
    return cut(X, y, order[:n_test], order[n_test:])


@wrong("shuffled_split", says="Some samples appear twice and others not at all")
def split_with_overlap(X, y, n_test, rng):
    order = rng.permutation(len(y))
    return cut(X, y, order[:-n_test], order[:n_test])


@wrong("shuffled_split", says="The test set is the same whatever rng is")
def split_before_the_shuffle(X, y, n_test, rng):
    n = len(y) - n_test
    return cut(X, y, rng.permutation(n), n + rng.permutation(n_test))


@wrong("shuffled_split", says="Some test sets can never come up")
def split_at_a_random_block(X, y, n_test, rng):
    order = np.roll(np.arange(len(y)), rng.integers(len(y)))
    return cut(X, y, order[n_test:], order[:n_test])


@wrong("shuffled_split", says="changes its argument")
def split_in_place(X, y, n_test, rng):
    order = rng.permutation(len(y))
    X[:], y[:] = X[order], y[order]
    return X[n_test:], y[n_test:], X[:n_test], y[:n_test]


@wrong("shuffled_split", says="The two sets together do not hold n samples")
def split_that_skips_a_row(X, y, n_test, rng):
    order = rng.permutation(len(y))
    return cut(X, y, order[n_test + 1 :], order[:n_test])


@wrong("shuffled_split", says="test set should hold exactly n_test samples, on every call")
def split_by_coin_flips(X, y, n_test, rng):
    held = rng.random(len(y)) < n_test / len(y)
    return cut(X, y, ~held, held)
