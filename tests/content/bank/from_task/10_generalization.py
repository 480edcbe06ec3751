"""Answers to chapter 10, written from the task text alone."""

import numpy as np
import sympy as sp

from course_lib.models import nets
from tests.content.bank import right, wrong


def pairs_of(folds):
    return [(np.concatenate(folds[:i] + folds[i + 1 :]), fold) for i, fold in enumerate(folds)]


def watch(losses, patience, improves=np.less, resets=True):
    best, waited = 0, 0
    for epoch in range(1, len(losses)):
        if improves(losses[epoch], losses[best]):
            best, waited = epoch, 0 if resets else waited
        else:
            waited += 1
        if waited >= patience:
            return best, epoch
    return best, len(losses) - 1


def trained(X, y, rng, sizes=(784, 64, 10), epochs=10, batch=20, lr=0.2):
    layers = nets.initial_layers(list(sizes), rng)
    for _ in range(epochs):
        for rows in nets.minibatches(len(X), batch, rng):
            grads = nets.gradients(layers, X[rows], y[rows])
            layers = [(W - lr * dW, b - lr * db) for (W, b), (dW, db) in zip(layers, grads)]
    return layers


def squared_distances(A, B):
    return (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)


@right("error_rate")
def errors_counted_in_a_loop(labels, predicted):
    return sum(1 for a, b in zip(labels, predicted) if a != b) / len(labels)


@right("error_rate")
def one_minus_accuracy(labels, predicted):
    return 1 - (labels == predicted).mean()


@right("error_rate")
def nonzero_differences(labels, predicted):
    return np.array(np.count_nonzero(labels - predicted) / labels.size)


@wrong("error_rate", says="This is the accuracy, the fraction that is right")
def accuracy_instead(labels, predicted):
    return np.mean(labels == predicted)


@wrong("error_rate", says="This is the number of errors")
def number_of_errors(labels, predicted):
    return np.sum(labels != predicted)


@wrong("error_rate", says="This is a percentage")
def error_percentage(labels, predicted):
    return 100 * np.mean(labels != predicted)


@wrong("error_rate", says="Labels are subtracted")
def mean_absolute_difference(labels, predicted):
    return np.mean(np.abs(labels - predicted))


@wrong("error_rate", says="The result has the wrong shape")
def errors_never_averaged(labels, predicted):
    return labels != predicted


@wrong("error_rate", says="The result is 0 although some samples are wrong")
def errors_floor_divided(labels, predicted):
    return np.sum(labels != predicted) // len(labels)


@wrong("error_rate", says="The result is rounded")
def error_rate_rounded(labels, predicted):
    return round(np.mean(labels != predicted), 2)


@right("standard_error")
def two_terms_of_the_variance(p, m):
    return sp.sqrt(p * (1 - p) ** 2 + (1 - p) * p**2) / sp.sqrt(m)


@right("standard_error")
def float_power_of_the_variance(p, m):
    return ((p - p**2) / m) ** 0.5


@wrong("standard_error", says="This is the variance")
def variance_of_the_mean(p, m):
    return p * (1 - p) / m


@wrong("standard_error", says="This falls too fast with m")
def deviation_over_m(p, m):
    return sp.sqrt(p * (1 - p)) / m


@wrong("standard_error", says="This is the spread of the number of errors")
def deviation_of_the_sum(p, m):
    return sp.sqrt(m * p * (1 - p))


@wrong("standard_error", says="This is the spread of one sample's loss")
def deviation_of_one_loss(p, m):
    return sp.sqrt(p * (1 - p))


@wrong("standard_error", says="One sample's variance has two terms, for a loss of 1 and for a")
def only_one_term_of_the_variance(p, m):
    return sp.sqrt(p * (1 - p) ** 2 / m)


@right("kfold_splits")
def dealt_like_cards(n, k, rng):
    order = list(range(n))
    rng.shuffle(order)
    return [[[i for i in range(n) if i not in order[j::k]], order[j::k]] for j in range(k)]


@right("kfold_splits")
def shuffled_fold_labels(n, k, rng):
    fold = rng.permutation(np.arange(n) % k)
    return [(np.flatnonzero(fold != j), np.flatnonzero(fold == j)) for j in range(k)]


@right("kfold_splits")
def sorted_random_keys(n, k, rng):
    order = np.argsort(rng.random(n)).astype(np.int32)
    return tuple(pairs_of([order[j * n // k : (j + 1) * n // k] for j in range(k)]))


@wrong("kfold_splits", says="Another seed must give other folds")
def folds_never_shuffled(n, k, rng):
    return pairs_of(np.array_split(np.arange(n), k))


@wrong("kfold_splits", says="The samples left over when k does not divide n are in no fold")
def remainder_dropped(n, k, rng):
    order, size = rng.permutation(n), n // k
    return pairs_of([order[j * size : (j + 1) * size] for j in range(k)])


@wrong("kfold_splits", says="The sizes of the folds must differ by at most one")
def remainder_in_the_last_fold(n, k, rng):
    return pairs_of(np.split(rng.permutation(n), n // k * np.arange(1, k)))


@wrong("kfold_splits", says="The pairs are the wrong way round")
def validation_first(n, k, rng):
    return [pair[::-1] for pair in pairs_of(np.array_split(rng.permutation(n), k))]


@wrong("kfold_splits", says="The folds overlap")
def reshuffled_for_each_fold(n, k, rng):
    return [pairs_of(np.array_split(rng.permutation(n), k))[j] for j in range(k)]


@wrong("kfold_splits", says="The same seed must give the same folds")
def folds_from_the_global_generator(n, k, rng):
    return pairs_of(np.array_split(np.random.permutation(n), k))


@wrong("kfold_splits", says="Another seed must give other folds")
def folds_from_a_fixed_seed(n, k, rng):
    return pairs_of(np.array_split(np.random.default_rng(0).permutation(n), k))


@wrong("kfold_splits", says="Validation samples are in their own training set too")
def deleted_by_position(n, k, rng):
    order = rng.permutation(n)
    return [(np.delete(order, fold), fold) for fold in np.array_split(order, k)]


@wrong("kfold_splits", says="These are the folds alone")
def only_the_folds(n, k, rng):
    return np.array_split(rng.permutation(n), k)


@wrong("kfold_splits", says="These are masks of True and False")
def masks_for_indices(n, k, rng):
    fold = rng.permutation(np.arange(n) % k)
    return [(fold != j, fold == j) for j in range(k)]


@right("shrink_factor")
def factor_with_a_half_and_a_two(eta, lam):
    return 1 - eta * 2 * lam / 2


@right("shrink_factor")
def factor_with_eta_outside(eta, lam):
    return eta * (1 / eta - lam)


@wrong("shrink_factor", says="The step goes up the penalty's gradient, so the weights would grow")
def factor_grows(eta, lam):
    return 1 + eta * lam


@wrong("shrink_factor", says="The learning rate multiplies the whole gradient, the penalty's part")
def factor_without_eta(eta, lam):
    return 1 - lam


@wrong("shrink_factor", says="The half in the penalty cancels the 2 that differentiating brings")
def factor_keeps_the_half(eta, lam):
    return 1 - eta * lam / 2


@wrong("shrink_factor", says="The half in the penalty cancels the 2 that differentiating brings")
def factor_loses_the_half(eta, lam):
    return 1 - 2 * eta * lam


@wrong("shrink_factor", says="This is the part that is taken away")
def amount_removed(eta, lam):
    return eta * lam


@right("decay_gradients")
def decay_in_loops(layers, grads, lam):
    result = []
    for (W, _), (dW, db) in zip(layers, grads):
        rows = [[g + lam * w for g, w in zip(gs, ws)] for gs, ws in zip(dW, W)]
        result.append([rows, list(db)])
    return result


@right("decay_gradients")
def decay_on_copies(layers, grads, lam):
    result = [(dW.copy(), db.copy()) for dW, db in grads]
    for (dW, _), (W, _) in zip(result, layers):
        dW += lam * W
    return result


@right("decay_gradients")
def decay_skipped_at_zero(layers, grads, lam):
    return [(np.add(g[0], p[0] * lam) if lam else g[0], g[1]) for p, g in zip(layers, grads)]


@wrong("decay_gradients", says="The biases are penalised too")
def biases_decay_too(layers, grads, lam):
    return [(dW + lam * W, db + lam * b) for (W, b), (dW, db) in zip(layers, grads)]


@wrong("decay_gradients", says="The penalty's gradient is subtracted")
def decay_subtracted(layers, grads, lam):
    return [(dW - lam * W, db) for (W, _), (dW, db) in zip(layers, grads)]


@wrong("decay_gradients", says="The penalty's gradient is twice too large")
def decay_doubled(layers, grads, lam):
    return [(dW + 2 * lam * W, db) for (W, _), (dW, db) in zip(layers, grads)]


@wrong("decay_gradients", says="The penalty itself is added, not its derivative")
def penalty_not_differentiated(layers, grads, lam):
    return [(dW + lam / 2 * np.sum(W**2), db) for (W, _), (dW, db) in zip(layers, grads)]


@wrong("decay_gradients", says="Your function changes its argument grads")
def decay_added_in_place(layers, grads, lam):
    for (W, _), (dW, _) in zip(layers, grads):
        dW += lam * W
    return grads


@wrong("decay_gradients", says="The biases come back in place of their gradients")
def bias_for_its_gradient(layers, grads, lam):
    return [(dW + lam * W, b) for (W, b), (dW, _) in zip(layers, grads)]


@wrong("decay_gradients", says="The penalty is worked out from the gradient")
def gradient_decays_itself(layers, grads, lam):
    return [(dW + lam * dW, db) for dW, db in grads]


@right("early_stopping")
def patience_counted_down(losses, patience):
    return list(watch(list(losses), patience))


@right("early_stopping")
def running_minimum(losses, patience):
    improved = np.r_[True, losses[1:] < np.minimum.accumulate(losses)[:-1]]
    epochs = np.arange(len(losses))
    last = np.maximum.accumulate(epochs * improved)
    stop = np.r_[epochs[epochs - last >= patience], epochs[-1]][0]
    return np.array([last[stop], stop])


@right("early_stopping")
def argmin_of_each_prefix(losses, patience):
    for stop in range(len(losses)):
        best = np.argmin(losses[: stop + 1])
        if stop - best == patience:
            break
    return best, stop


@wrong("early_stopping", says="A tie counts as an improvement")
def ties_improve(losses, patience):
    return watch(losses, patience, np.less_equal)


@wrong("early_stopping", says="Training waits one epoch longer than its patience")
def one_epoch_too_patient(losses, patience):
    return watch(losses, patience + 1)


@wrong("early_stopping", says="The count of bad epochs does not start again after an improvement")
def counter_never_reset(losses, patience):
    return watch(losses, patience, resets=False)


@wrong("early_stopping", says="The best epoch is taken from after the point where training should")
def best_of_all_epochs(losses, patience):
    return np.argmin(losses), watch(losses, patience)[1]


@wrong("early_stopping", says="Each loss is compared with the one before it, not with the best so")
def compared_with_the_epoch_before(losses, patience):
    best, waited = 0, 0
    for epoch in range(1, len(losses)):
        best, waited = (epoch, 0) if losses[epoch] < losses[epoch - 1] else (best, waited + 1)
        if waited == patience:
            return best, epoch
    return best, len(losses) - 1


@wrong("early_stopping", says="If patience never runs out, stop lies past the end")
def runs_past_the_end(losses, patience):
    best, stop = watch(losses, patience)
    return best, stop + (stop - best < patience)


@wrong("early_stopping", says="This is the best loss")
def best_loss_for_best_epoch(losses, patience):
    best, stop = watch(losses, patience)
    return losses[best], stop


@wrong("early_stopping", says="If patience never runs out, stop lies past the end")
def stop_is_always_best_plus_patience(losses, patience):
    best, _ = watch(losses, patience)
    return best, best + patience


@right("confusion_matrix")
def counted_in_lists(labels, predicted, k):
    return [
        [sum(a == i and b == j for a, b in zip(labels, predicted)) for j in range(k)]
        for i in range(k)
    ]


@right("confusion_matrix")
def product_of_one_hots(labels, predicted, k):
    return np.eye(k)[labels].T @ np.eye(k)[predicted]


@right("confusion_matrix")
def counted_by_bincount(labels, predicted, k):
    return np.bincount(labels * k + predicted, minlength=k * k).reshape(k, k)


@wrong("confusion_matrix", says="The matrix is transposed")
def rows_are_predictions(labels, predicted, k):
    return np.eye(k)[predicted].T @ np.eye(k)[labels]


@wrong("confusion_matrix", says="A pair that occurs twice is counted once")
def repeats_counted_once(labels, predicted, k):
    counts = np.zeros((k, k), int)
    counts[labels, predicted] += 1
    return counts


@wrong("confusion_matrix", says="The size is taken from the classes that occur")
def size_from_the_data(labels, predicted, k):
    eye = np.eye(max(labels.max(), predicted.max()) + 1)
    return eye[labels].T @ eye[predicted]


@wrong("confusion_matrix", says="These are fractions")
def counts_as_fractions(labels, predicted, k):
    return np.eye(k)[labels].T @ np.eye(k)[predicted] / len(labels)


@wrong("confusion_matrix", says="Every count is one row and one column too early")
def classes_from_one(labels, predicted, k):
    return np.eye(k)[labels - 1].T @ np.eye(k)[predicted - 1]


@wrong("confusion_matrix", says="The classes that occur are spread over all k rows")
def histogram_without_a_range(labels, predicted, k):
    return np.histogram2d(labels, predicted, bins=k)[0]


@wrong("confusion_matrix", says="Only the first k samples")
def loops_over_the_classes(labels, predicted, k):
    C = np.zeros((k, k), dtype=int)
    for i in range(k):
        C[labels[i], predicted[i]] += 1
    return C


@right("read_digits")
def the_suggested_network(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng), X_new).argmax(axis=1).tolist()


@right("read_digits")
def nearest_neighbour(X, y, X_new, rng):
    return y[squared_distances(X_new, X).argmin(axis=1)]


@right("read_digits")
def tanh_network_with_momentum(X, y, X_new, rng):
    parameters = [
        rng.normal(0, 0.03, (784, 50)),
        np.zeros(50),
        rng.normal(0, 0.1, (50, 10)),
        np.zeros(10),
    ]
    V, a, W, b = parameters
    velocities = [np.zeros_like(p) for p in parameters]
    for _ in range(12):
        for rows in np.array_split(rng.permutation(len(X)), 80):
            H = np.tanh(X[rows] @ V + a)
            P = np.exp(H @ W + b)
            dO = (P / P.sum(axis=1, keepdims=True) - np.eye(10)[y[rows]]) / len(rows)
            dZ = dO @ W.T * (1 - H**2)
            for p, v, g in zip(
                parameters, velocities, [X[rows].T @ dZ, dZ.sum(0), H.T @ dO, dO.sum(0)]
            ):
                v[...] = 0.9 * v - 0.1 * g
                p += v
    return (np.tanh(X_new @ V + a) @ W + b).argmax(axis=1).astype(float)


@wrong("read_digits", says="These are scores for every class")
def logits_for_classes(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, epochs=1), X_new)


@wrong("read_digits", says="The result has an entry for each training image")
def training_images_classified(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, epochs=1), X).argmax(axis=1)


@wrong("read_digits", says="The result has an entry for each class")
def argmax_down_the_columns(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, epochs=1), X_new).argmax(axis=0)


@wrong("read_digits", says="This is little better than guessing")
def updates_thrown_away(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, epochs=0), X_new).argmax(axis=1)


@wrong("read_digits", says="Your model learns, but its accuracy is below 90%")
def ten_full_batch_steps(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, batch=4000), X_new).argmax(axis=1)


@wrong("read_digits", says="Nearly every image gets the same class")
def climbs_the_loss(X, y, X_new, rng):
    return nets.outputs(trained(X, y, rng, epochs=1, lr=-0.2), X_new).argmax(axis=1)


@wrong("read_digits", says="Your function changes its argument X_new")
def images_centred_in_place(X, y, X_new, rng):
    X_new -= X.mean(axis=0)
    X -= X.mean(axis=0)
    return y[squared_distances(X_new, X).argmin(axis=1)]


@wrong("read_digits", says="row numbers of similar training images")
def row_of_the_nearest_image(X, y, X_new, rng):
    return np.argmin((X**2).sum(axis=1) - 2 * X_new @ X.T, axis=1)
