"""Answers to chapter 4, written from the task text alone."""

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def predict(z):
    return np.where(z >= 0, 1, -1)


def mistaken(z, y):
    return predict(z) != y


def with_ones(X):
    return np.c_[X, np.ones(len(X))]


def length(w, b):
    return np.linalg.norm(np.append(w, b))


def split(v):
    return v[:-1], v[-1]


def errors(X, y, path, is_mistake=mistaken):
    return np.array([is_mistake(X @ v[:-1] + v[-1], y).sum() for v in path])


def walk(U, y, lr, epochs, is_mistake=mistaken):
    path = [np.zeros(U.shape[1])]
    for _ in range(epochs):
        before = len(path)
        for u, label in zip(U, y, strict=True):
            if is_mistake(path[-1] @ u, label):
                path.append(path[-1] + lr * label * u)
        if len(path) == before:
            break
    return np.array(path)


@right("count_mistakes")
def mistakes_by_loop(X, y, w, b):
    return sum((1 if sum(x * w) + b >= 0 else -1) != t for x, t in zip(X, y, strict=True))


@right("count_mistakes")
def mistakes_by_xor(X, y, w, b):
    return np.count_nonzero((np.einsum("nd,d->n", X, w) >= -b) ^ (y > 0))


@right("count_mistakes")
def mistakes_by_distance(X, y, w, b):
    return np.abs(predict(X @ w + b) - y).sum() / 2


@wrong("count_mistakes", says="Every sample on the boundary counts as a mistake")
def score_at_most_zero(X, y, w, b):
    return np.sum(y * (X @ w + b) <= 0)


@wrong("count_mistakes", says="No sample on the boundary counts as a mistake")
def score_below_zero(X, y, w, b):
    return np.sum(y * (X @ w + b) < 0)


@wrong("count_mistakes", says="Every sample on the boundary counts as a mistake")
def mistakes_by_sign(X, y, w, b):
    return np.sum(np.sign(X @ w + b) != y)


@wrong("count_mistakes", says="A net input of exactly 0 predicts -1")
def zero_predicts_minus(X, y, w, b):
    return np.sum(np.where(X @ w + b > 0, 1, -1) != y)


@wrong("count_mistakes", says="so no label of -1 is ever matched")
def bits_against_signs(X, y, w, b):
    return np.sum((X @ w + b >= 0) != y)


@wrong("count_mistakes", says="This counts the right predictions, not the mistakes")
def counts_the_right_ones(X, y, w, b):
    return np.sum(predict(X @ w + b) == y)


@wrong("count_mistakes", says="This is the fraction of mistakes")
def share_of_mistakes(X, y, w, b):
    return np.mean(mistaken(X @ w + b, y))


@wrong("count_mistakes", says="The bias is left out")
def mistakes_without_bias(X, y, w, b):
    return np.sum(mistaken(X @ w, y))


@wrong("count_mistakes", says="Mistakes on the two classes cancel each other")
def mistakes_that_cancel(X, y, w, b):
    return abs(np.sum(predict(X @ w + b) - y)) // 2


@wrong("count_mistakes", says="There are more mistakes than samples")
def column_against_labels(X, y, w, b):
    return np.sum(mistaken(X @ w[:, None] + b, y))


@wrong("count_mistakes", says="Every sample counts as a mistake")
def net_input_against_labels(X, y, w, b):
    return np.sum(X @ w + b != y)


@right("perceptron_update")
def update_by_loop(w, b, x, y, lr):
    if (sum(p * q for p, q in zip(w, x, strict=True)) + b >= 0) == (y == 1):
        return [list(w), b]
    return [[p + lr * y * q for p, q in zip(w, x, strict=True)], b + lr * y]


@right("perceptron_update")
def update_by_half_error(w, b, x, y, lr):
    error = (y - predict(np.einsum("d,d", w, x) + b)) / 2
    return w + lr * error * x, b + lr * error


@right("perceptron_update")
def update_one_vector(w, b, x, y, lr):
    v, u = np.append(w, b), np.append(x, 1)
    v += mistaken(v @ u, y) * lr * y * u
    return split(v)


@wrong("perceptron_update", says="The parameters change even though the prediction is right")
def always_updates(w, b, x, y, lr):
    return w + lr * y * x, b + lr * y


@wrong("perceptron_update", says="a positive sample there is not a mistake")
def updates_at_zero_score(w, b, x, y, lr):
    return (w + lr * y * x, b + lr * y) if y * (w @ x + b) <= 0 else (w, b)


@wrong("perceptron_update", says="a negative sample there is a mistake")
def never_updates_at_zero(w, b, x, y, lr):
    return (w + lr * y * x, b + lr * y) if y * (w @ x + b) < 0 else (w, b)


@wrong("perceptron_update", says="The step is twice as long as it should be")
def update_by_whole_error(w, b, x, y, lr):
    error = y - predict(w @ x + b)
    return w + lr * error * x, b + lr * error


@wrong("perceptron_update", says="changes its argument")
def update_in_place(w, b, x, y, lr):
    if mistaken(w @ x + b, y):
        w += lr * y * x
        b += lr * y
    return w, b


@wrong("perceptron_update", says="The learning rate is left out of the bias's update")
def bias_without_rate(w, b, x, y, lr):
    return (w + lr * y * x, b + y) if mistaken(w @ x + b, y) else (w, b)


@wrong("perceptron_update", says="The bias is never updated")
def bias_stays(w, b, x, y, lr):
    return (w + lr * y * x, b) if mistaken(w @ x + b, y) else (w, b)


@wrong("perceptron_update", says="The update goes the wrong way")
def update_subtracts(w, b, x, y, lr):
    return (w - lr * y * x, b - lr * y) if mistaken(w @ x + b, y) else (w, b)


@wrong("perceptron_update", says="sample that was predicted rightly causes an update")
def update_predicts_bits(w, b, x, y, lr):
    return (w + lr * y * x, b + lr * y) if int(w @ x + b >= 0) != y else (w, b)


@wrong("perceptron_update", says="Your function returned None for this input")
def returns_only_on_a_mistake(w, b, x, y, lr):
    if mistaken(w @ x + b, y):
        return w + lr * y * x, b + lr * y


@wrong("perceptron_update", says="The bias is judged by the new weights")
def bias_judged_by_new_weights(w, b, x, y, lr):
    w = w + mistaken(w @ x + b, y) * lr * y * x
    return w, b + mistaken(w @ x + b, y) * lr * y


@wrong("perceptron_update", says="The prediction does not add the bias")
def update_predicts_without_bias(w, b, x, y, lr):
    return (w + lr * y * x, b + lr * y) if mistaken(w @ x, y) else (w, b)


@right("update_gain")
def gain_with_label_squared(x, y, lr):
    return lr * y**2 * (x.dot(x) + 1)


@right("update_gain")
def gain_by_norm(x, y, lr):
    return lr * x.norm() ** 2 + lr


@wrong("update_gain", says="The bias is updated too, and its share is missing")
def gain_without_bias(x, y, lr):
    return lr * x.dot(x)


@wrong("update_gain", says="This is the change in the net input")
def gain_of_net_input(x, y, lr):
    return lr * y * (x.dot(x) + 1)


@wrong("update_gain", says="The bias's share does not have the learning rate")
def gain_with_bare_one(x, y, lr):
    return lr * x.dot(x) + 1


@wrong("update_gain", says="The learning rate is left out")
def gain_without_rate(x, y, lr):
    return x.dot(x) + 1


@wrong("train_perceptron", says="training goes on after an epoch with no mistake")
def training_with_lists(X, y, lr, max_epochs):
    w, b = [0.0] * X.shape[1], 0.0
    path = [[*w, b]]
    for _ in range(max_epochs):
        for x, t in zip(X, y, strict=True):
            if mistaken(sum(p * q for p, q in zip(w, x, strict=True)) + b, t):
                w, b = [p + lr * t * q for p, q in zip(w, x, strict=True)], b + lr * t
                path.append([*w, b])
    return path


@right("train_perceptron")
def training_with_ones_column(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs)


@right("train_perceptron")
def training_scaled_afterwards(X, y, lr, max_epochs):
    return lr * walk(with_ones(X), y, 1, max_epochs)


@wrong("train_perceptron", says="The start is missing")
def path_without_start(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs)[1:]


@wrong("train_perceptron", says="Only one row comes back")
def last_row_only(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs)[-1]


@wrong("train_perceptron", says="though that epoch had mistakes")
def one_epoch_only(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, 1)


@wrong("train_perceptron", says="Training runs for more than max_epochs epochs")
def one_epoch_too_many(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs + 1)


@wrong("train_perceptron", says="though that epoch had mistakes")
def one_epoch_too_few(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs - 1)


@wrong("train_perceptron", says="The steps are twice as long as they should be")
def training_ignores_rate(X, y, lr, max_epochs):
    return walk(with_ones(X), y, 1, max_epochs)


@wrong("train_perceptron", says="A score of exactly 0 always counts as a mistake")
def training_on_zero_scores(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs, lambda z, t: t * z <= 0)


@wrong("train_perceptron", says="Nothing is ever updated")
def training_never_starts(X, y, lr, max_epochs):
    return walk(with_ones(X), y, lr, max_epochs, lambda z, t: t * z < 0)


@wrong("train_perceptron", says="The bias comes first in each row")
def bias_column_first(X, y, lr, max_epochs):
    return walk(np.c_[np.ones(len(X)), X], y, lr, max_epochs)


@wrong("train_perceptron", says="The rows all show the last weights")
def rows_share_one_array(X, y, lr, max_epochs):
    path = walk(with_ones(X), y, lr, max_epochs)
    return np.array([path[-1]] * len(path))


@wrong("train_perceptron", says="A row is added at every visit")
def row_for_every_visit(X, y, lr, max_epochs):
    path = [np.zeros(X.shape[1] + 1)]
    for _ in range(max_epochs):
        clean = True
        for u, t in zip(with_ones(X), y, strict=True):
            miss = mistaken(path[-1] @ u, t)
            path.append(path[-1] + miss * lr * t * u)
            clean = clean and not miss
        if clean:
            break
    return np.array(path)


@wrong("train_perceptron", says="though that epoch had mistakes")
def stops_if_last_sample_is_right(X, y, lr, max_epochs):
    path = [np.zeros(X.shape[1] + 1)]
    for _ in range(max_epochs):
        for u, t in zip(with_ones(X), y, strict=True):
            miss = mistaken(path[-1] @ u, t)
            if miss:
                path.append(path[-1] + lr * t * u)
        if not miss:
            break
    return np.array(path)


@wrong("train_perceptron", says="Training stops when an epoch ends where it began")
def stops_when_an_epoch_cancels(X, y, lr, max_epochs):
    path = [np.zeros(X.shape[1] + 1)]
    for _ in range(max_epochs):
        start = path[-1]
        for u, t in zip(with_ones(X), y, strict=True):
            if mistaken(path[-1] @ u, t):
                path.append(path[-1] + lr * t * u)
        if np.array_equal(start, path[-1]):
            break
    return np.array(path)


@wrong("train_perceptron", says="An epoch ends at its first mistake")
def restarts_after_each_update(X, y, lr, max_epochs):
    path = [np.zeros(X.shape[1] + 1)]
    for _ in range(max_epochs):
        for u, t in zip(with_ones(X), y, strict=True):
            if mistaken(path[-1] @ u, t):
                path.append(path[-1] + lr * t * u)
                break
    return np.array(path)


@right("separation_margin")
def margin_by_loop(X, y, w, b):
    return min(t * (sum(x * w) + b) for x, t in zip(X, y, strict=True)) / (sum(w**2) + b**2) ** 0.5


@right("separation_margin")
def margin_by_einsum(X, y, w, b):
    return np.einsum("n,nd,d->n", y, with_ones(X), np.append(w, b) / length(w, b)).min()


@right("separation_margin")
def margin_by_hypot(X, y, w, b):
    return np.array(-np.max(-y * (X @ w + b)) / np.hypot(np.linalg.norm(w), b))


@wrong("separation_margin", says="The length leaves out the bias")
def margin_over_weights_only(X, y, w, b):
    return np.min(y * (X @ w + b)) / np.linalg.norm(w)


@wrong("separation_margin", says="An absolute value hides the sample on the wrong side")
def margin_unsigned(X, y, w, b):
    return np.min(np.abs(X @ w + b)) / length(w, b)


@wrong("separation_margin", says="The score is not divided by the length")
def margin_undivided(X, y, w, b):
    return np.min(y * (X @ w + b))


@wrong("separation_margin", says="The score is divided by the squared length")
def margin_over_squared_length(X, y, w, b):
    return np.min(y * (X @ w + b)) / length(w, b) ** 2


@wrong("separation_margin", says="The sizes of w and b are added")
def lengths_added(X, y, w, b):
    return np.min(y * (X @ w + b)) / (np.linalg.norm(w) + abs(b))


@wrong("separation_margin", says="so negative samples count as wrong")
def margin_without_labels(X, y, w, b):
    return np.min(X @ w + b) / length(w, b)


@wrong("separation_margin", says="The label does not multiply the bias")
def bias_outside_the_bracket(X, y, w, b):
    return np.min(y * (X @ w) + b) / length(w, b)


@wrong("separation_margin", says="There is one value for each sample")
def every_sample_margin(X, y, w, b):
    return y * (X @ w + b) / length(w, b)


@wrong("separation_margin", says="bias is added to every weight before the length is taken")
def bias_broadcast_in_norm(X, y, w, b):
    return np.min(y * (X @ w + b)) / np.linalg.norm(w + b)


@wrong("separation_margin", says="An absolute value hides the sample on the wrong side")
def margin_of_nearest_sample(X, y, w, b):
    return min(y * (X @ w + b), key=abs) / length(w, b)


@right("length_growth")
def growth_factored(s, r, lr):
    return lr * (2 * s + lr * r**2)


@right("length_growth")
def growth_by_completed_square(s, r, lr):
    return (lr * r + s / r) ** 2 - (s / r) ** 2


@wrong("length_growth", says="cross term appears twice when a square is multiplied out")
def growth_without_two(s, r, lr):
    return lr * s + lr**2 * r**2


@wrong("length_growth", says="The learning rate is part of the step")
def growth_rate_unsquared(s, r, lr):
    return 2 * lr * s + lr * r**2


@wrong("length_growth", says="The cross term is missing")
def growth_without_cross_term(s, r, lr):
    return lr**2 * r**2


@wrong("length_growth", says="r is the length, not the squared length")
def growth_length_unsquared(s, r, lr):
    return 2 * lr * s + lr**2 * r


@wrong("length_growth", says="The cross term has the wrong sign")
def growth_with_minus(s, r, lr):
    return lr**2 * r**2 - 2 * lr * s


@right("mistake_bound")
def bound_with_rate_cancelling(R, gamma, lr):
    return (lr * R) ** 2 / (lr * gamma) ** 2


@right("mistake_bound")
def bound_by_powers(R, gamma, lr):
    return sp.Pow(gamma, -2) * R * R


@wrong("mistake_bound", says="This bounds the square root of k, not k itself")
def bound_unsquared(R, gamma, lr):
    return R / gamma


@wrong("mistake_bound", says="The ratio is upside down")
def bound_upside_down(R, gamma, lr):
    return (gamma / R) ** 2


@wrong("mistake_bound", says="The learning rate stands on both sides of the inequality")
def bound_keeps_rate(R, gamma, lr):
    return R**2 / (lr * gamma**2)


@wrong("mistake_bound", says="Only one of R and gamma is squared")
def bound_with_margin_unsquared(R, gamma, lr):
    return R**2 / gamma


@wrong("mistake_bound", says="is taken where a square is needed to undo the root of k")
def bound_by_root(R, gamma, lr):
    return sp.sqrt(R / gamma)


@right("pocket")
def pocket_by_loop(X, y, path):
    best, fewest = None, len(y) + 1
    for v, count in zip(path, errors(X, y, path), strict=True):
        if count < fewest:
            best, fewest = v, count
    return [list(best[:-1]), float(best[-1])]


@right("pocket")
def pocket_by_matrix(X, y, path):
    return split(path[((with_ones(X) @ path.T >= 0) == (y[:, None] > 0)).sum(0).argmax()])


@right("pocket")
def pocket_by_sorting(X, y, path):
    return split(sorted(path, key=lambda v: errors(X, y, [v])[0])[0].copy())


@wrong("pocket", says="A tie goes to the latest row")
def latest_of_the_best(X, y, path):
    return split(path[::-1][errors(X, y, path[::-1]).argmin()])


@wrong("pocket", says="The first row is never considered")
def pocket_skips_the_start(X, y, path):
    return split(path[1:][errors(X, y, path[1:]).argmin()])


@wrong("pocket", says="This is the last row of the path, not the best one")
def pocket_takes_the_last(X, y, path):
    return split(path[-1])


@wrong("pocket", says="This row makes the most mistakes, not the fewest")
def pocket_takes_the_worst(X, y, path):
    return split(path[errors(X, y, path).argmax()])


@wrong("pocket", says="The row comes back whole")
def pocket_returns_the_row(X, y, path):
    return path[errors(X, y, path).argmin()]


@wrong("pocket", says="A positive sample on the boundary counts as a mistake")
def pocket_counts_zero_scores(X, y, path):
    return split(path[errors(X, y, path, lambda z, t: t * z <= 0).argmin()])


@wrong("pocket", says="A negative sample on the boundary counts as right")
def pocket_forgives_zero_scores(X, y, path):
    return split(path[errors(X, y, path, lambda z, t: t * z < 0).argmin()])


@wrong("pocket", says="Each row must be compared with the best so far")
def record_never_lowered(X, y, path):
    counts = errors(X, y, path)
    return split(path[max([0, *np.flatnonzero(counts < counts[0])])])


@wrong("pocket", says="The weights come from the best row")
def pocket_with_last_bias(X, y, path):
    return path[errors(X, y, path).argmin(), :-1], path[-1, -1]


@wrong("pocket", says="A tie is settled by the size of the weights")
def ties_broken_by_weights(X, y, path):
    return split(min(zip(errors(X, y, path), path.tolist(), strict=True))[1])


@wrong("pocket", says="Item [1] of the result has the wrong shape")
def pocket_bias_as_array(X, y, path):
    best = path[errors(X, y, path).argmin()]
    return best[:-1], best[-1:]
