"""Answers to chapter 12, written from the task text alone."""

import math
import statistics
from fractions import Fraction
from functools import reduce
from itertools import chain, count
from statistics import fmean, pvariance

import numpy as np
import sympy as sp
from numpy.lib.stride_tricks import sliding_window_view

from course_lib.models import nets
from course_lib.models.engine import cross_entropy
from tests import harness
from tests.content.bank import right, wrong

SOLVED = harness.exercises("12_training")["adam_step"].namespace
adam_step = SOLVED["adam_step"]
layer_norm = SOLVED["layer_norm"]
fit = SOLVED["fit"]
schedule = SOLVED["schedule"]
logits_of = SOLVED["logits_of"]
jiggled = SOLVED["jiggled"]


@right("steady_speeds")
def by_fixed_points(g, eta, mu):
    u = sp.Dummy("u")
    constant = sp.solve(mu * u - eta * g - u, u)[0]
    alternating = sp.solve(mu * (-u) - eta * g - u, u)[0]
    return -constant, -alternating


@wrong("steady_speeds", says="do not cancel completely")
def alternation_cancels(g, eta, mu):
    return eta * g / (1 - mu), sp.Integer(0)


@right("rmsprop_step")
def by_weighted_average(w, v, grad, lr, beta=0.9, eps=1e-08):
    v_new = np.average(np.stack([v, np.square(grad)]), axis=0, weights=[beta, 1 - beta])
    rate_of_each = lr * np.reciprocal(eps + v_new**0.5)
    return w - rate_of_each * grad, v_new


@right("rmsprop_step")
def weight_by_weight(w, v, grad, lr, beta=0.9, eps=1e-08):
    new_w, new_v = np.empty(w.shape), np.empty(w.shape)
    for i, g in np.ndenumerate(grad):
        new_v[i] = beta * v[i] + (1 - beta) * g * g
        new_w[i] = w[i] - lr * g / (math.sqrt(new_v[i]) + eps)
    return new_w, new_v


@wrong("rmsprop_step", says="pooled over all the weights")
def one_mean_square(w, v, grad, lr, beta=0.9, eps=1e-08):
    v = beta * v + (1 - beta) * np.mean(grad**2)
    return w - lr * grad / (np.sqrt(v) + eps), v


@wrong("rmsprop_step", says="The two shares of the average have changed places")
def shares_swapped_and_no_root(w, v, grad, lr, beta=0.9, eps=1e-08):
    v = (1 - beta) * v + beta * grad**2
    return w - lr * grad / (v + eps), v


@wrong("rmsprop_step", says="eps is left out of the denominator")
def eps_outside_the_fraction(w, v, grad, lr, beta=0.9, eps=1e-08):
    v = beta * v + (1 - beta) * grad**2
    return w - lr * grad / np.sqrt(v) + eps, v


@right("average_from_zero")
def from_the_gap(g, beta, t):
    gap = g * sp.exp(t * sp.log(beta))
    return g - sp.simplify(gap)


@wrong("average_from_zero", says="The power covers too much")
def power_round_the_bracket(g, beta, t):
    return g * (1 - beta) ** t


@right("adam_step")
def with_one_tracker(w, m, v, grad, t, lr, beta1=0.9, beta2=0.999, eps=1e-08):
    def track(old, value, beta):
        new = old + (1 - beta) * (value - old)
        return new, new / (1 - pow(beta, t))

    (m, m_hat), (v, v_hat) = track(m, grad, beta1), track(v, grad * grad, beta2)
    return w - lr * m_hat / (eps + v_hat**0.5), m, v


@right("adam_step")
def correction_in_the_rate(w, m, v, grad, t, lr, beta1=0.9, beta2=0.999, eps=1e-08):
    m_new = beta1 * m + (1 - beta1) * grad
    v_new = beta2 * v + (1 - beta2) * np.square(grad)
    root = math.sqrt(1 - beta2**t)
    rate = lr * root / (1 - beta1**t)
    return w - rate * m_new / (np.sqrt(v_new) + eps * root), m_new, v_new


@wrong("adam_step", says="beta is multiplied by t")
def beta_times_t(w, m, v, grad, t, lr, beta1=0.9, beta2=0.999, eps=1e-08):
    m = beta1 * m + (1 - beta1) * grad
    v = beta2 * v + (1 - beta2) * grad**2
    m_hat, v_hat = m / (1 - beta1 * t), v / (1 - beta2 * t)
    return w - lr * m_hat / (np.sqrt(v_hat) + eps), m, v


@wrong("adam_step", says="repeated t times")
def repeated_t_times(w, m, v, grad, t, lr, beta1=0.9, beta2=0.999, eps=1e-08):
    for i in range(1, t + 1):
        m = beta1 * m + (1 - beta1) * grad
        v = beta2 * v + (1 - beta2) * grad**2
        w = w - lr * m / (1 - beta1**i) / (np.sqrt(v / (1 - beta2**i)) + eps)
    return w, m, v


@wrong("adam_step", says="The corrected averages come back")
def one_beta_and_corrected_averages(w, m, v, grad, t, lr, beta1=0.9, beta2=0.999, eps=1e-08):
    m = (beta1 * m + (1 - beta1) * grad) / (1 - beta1**t)
    v = (beta2 * v + (1 - beta2) * grad**2) / (1 - beta1**t)
    return w - lr * m / (np.sqrt(v) + eps), m, v


@right("scheduled_rate")
def from_a_table(t, peak, warmup, total):
    climb = np.linspace(0, peak, warmup, endpoint=False)
    fall = peak * np.cos(np.linspace(0, np.pi / 2, total - warmup + 1)) ** 2
    return np.concatenate([climb, fall])[t]


@right("scheduled_rate")
def by_squared_sine(t, peak, warmup, total):
    if t in range(warmup):
        return peak * Fraction(t, warmup) * 1.0
    left = Fraction(total - t, total - warmup)
    return peak * math.sin(math.radians(90 * left)) ** 2


@wrong("scheduled_rate", says="in radians")
def angle_in_degrees(t, peak, warmup, total):
    if t < warmup:
        return peak * t / warmup
    return peak * (1 + np.cos(180 * (t - warmup) / (total - warmup))) / 2


@wrong("scheduled_rate", says="divides by zero")
def no_warm_up_divides_by_zero(t, peak, warmup, total):
    if t <= warmup:
        return peak * t / warmup
    return peak * (1 + np.cos(np.pi * (t - warmup) / (total - warmup))) / 2


@wrong("scheduled_rate", says="The warm-up climbs to 1")
def climbs_to_one_and_turns_negative(t, peak, warmup, total):
    if t < warmup:
        return t / warmup
    return peak * np.cos(np.pi * (t - warmup) / (total - warmup))


@right("layer_norm")
def row_by_row(X, gamma, beta, eps=1e-05):

    def one_row(row):
        values = row.tolist()
        return (row - statistics.fmean(values)) / math.sqrt(
            statistics.pvariance(values) + eps
        ) * gamma + beta

    return np.apply_along_axis(one_row, -1, X)


@right("layer_norm")
def transposed(X, gamma, beta, eps=1e-05):
    d = len(gamma)
    C = X.T - X.T.sum(axis=0) / d
    s = (np.einsum("j...,j...->...", C, C) / d + eps) ** 0.5
    return np.einsum("...j,j->...j", (C / s).T, gamma) + beta


@wrong("layer_norm", says="a root already")
def root_of_the_deviation(X, gamma, beta, eps=1e-05):
    mean, std = X.mean(axis=-1, keepdims=True), X.std(axis=-1, keepdims=True)
    return gamma * (X - mean) / np.sqrt(std + eps) + beta


@wrong("layer_norm", says="The offset is added before the gain")
def axis_one_and_offset_first(X, gamma, beta, eps=1e-05):
    X_hat = (X - X.mean(axis=1, keepdims=True)) / np.sqrt(X.var(axis=1, keepdims=True) + eps)
    return gamma * (X_hat + beta)


@wrong("layer_norm", says="divided by the number of rows")
def width_from_the_first_axis(X, gamma, beta, eps=1e-05):
    d = len(X)
    C = X - X.sum(axis=-1, keepdims=True) / d
    return gamma * C / np.sqrt((C**2).sum(axis=-1, keepdims=True) / d + eps) + beta


@right("normalised_slopes")
def by_nudging(xi_hat, xj_hat, s, d):
    nudge = sp.Dummy("nudge")

    def slope(hat, direct):
        moved = (hat * s + direct * nudge - nudge / d) / (s + nudge * xi_hat / d)
        return sp.diff(moved, nudge).subs(nudge, 0)

    return slope(xi_hat, 1), slope(xj_hat, 0)


@wrong("normalised_slopes", says="The route through s has the wrong sign")
def quotient_rule_with_plus(xi_hat, xj_hat, s, d):
    return (1 - 1 / d + xi_hat**2 / d) / s, (-1 / d + xi_hat * xj_hat / d) / s


@right("layer_norm_backward")
def by_jacobians(grad, X, gamma, beta, eps=1e-05):
    d = X.shape[-1]
    dX, dgamma, dbeta = np.zeros(X.shape), np.zeros(d), np.zeros(d)
    for row in np.ndindex(X.shape[:-1]):
        s = np.sqrt(np.var(X[row]) + eps)
        hat = (X[row] - np.mean(X[row])) / s
        jacobian = (np.eye(d) - 1 / d - np.outer(hat, hat) / d) / s
        dX[row] = jacobian @ (gamma * grad[row])
        dgamma += hat * grad[row]
        dbeta += grad[row]
    return dX, dgamma, dbeta


@right("layer_norm_backward")
def through_the_variance(grad, X, gamma, beta, eps=1e-05):
    d = len(gamma)
    G, rows = grad.reshape(-1, d), X.reshape(-1, d)
    C = rows - rows.mean(axis=1)[:, None]
    inverse = (np.einsum("ij,ij->i", C, C) / d + eps) ** -0.5
    dvar = -0.5 * np.einsum("ij,j,ij,i->i", G, gamma, C, inverse**3)
    dC = np.einsum("ij,j,i->ij", G, gamma, inverse) + 2 / d * dvar[:, None] * C
    dX = dC - dC.mean(axis=1)[:, None]
    return dX.reshape(X.shape), np.einsum("ij,ij,i->j", G, C, inverse), np.einsum("ij->j", G)


@wrong("layer_norm_backward", says="gamma is applied after the means")
def gain_applied_last(grad, X, gamma, beta, eps=1e-05):
    s = np.sqrt(X.var(axis=-1, keepdims=True) + eps)
    hat = (X - X.mean(axis=-1, keepdims=True)) / s
    dX = (
        gamma
        * (
            grad
            - grad.mean(axis=-1, keepdims=True)
            - hat * (grad * hat).mean(axis=-1, keepdims=True)
        )
        / s
    )
    lead = tuple(range(X.ndim - 1))
    return dX, (grad * hat).sum(axis=lead), grad.sum(axis=lead)


@wrong("layer_norm_backward", says="only each value's slope for its own input")
def own_slopes_and_raw_inputs(grad, X, gamma, beta, eps=1e-05):
    d = X.shape[-1]
    s = np.sqrt(X.var(axis=-1, keepdims=True) + eps)
    hat = (X - X.mean(axis=-1, keepdims=True)) / s
    dX = grad * gamma * (1 - 1 / d - hat**2 / d) / s
    return dX, (grad * X).reshape(-1, d).sum(axis=0), grad.reshape(-1, d).sum(axis=0)


@wrong("layer_norm_backward", says="The layer's output is taken for")
def output_for_standardised_values(grad, X, gamma, beta, eps=1e-05):
    d = X.shape[-1]
    s = np.sqrt(X.var(axis=-1, keepdims=True) + eps)
    hat = layer_norm(X, gamma, beta, eps)
    h = grad * gamma
    dX = (h - h.mean(axis=-1, keepdims=True) - hat * (h * hat).mean(axis=-1, keepdims=True)) / s
    return dX, (grad * hat).reshape(-1, d).sum(axis=0), grad.reshape(-1, d).sum(axis=0)


@right("batch_norm")
def by_layer_norm(X, gamma, beta, running_mean, running_var, training, keep=0.9, eps=1e-05):
    if not training:
        gain = gamma / np.sqrt(running_var + eps)
        return (X - running_mean) @ np.diag(gain) + beta, running_mean.copy(), running_var.copy()
    n = len(X)
    hat = layer_norm(X.T, np.ones(n), np.zeros(n), eps).T
    blend = lambda old, new: new + keep * (old - new)
    return hat * gamma + beta, blend(running_mean, X.mean(0)), blend(running_var, X.var(0))


@right("batch_norm")
def column_by_column(X, gamma, beta, running_mean, running_var, training, keep=0.9, eps=1e-05):
    columns, means, variances = [], [], []
    for j, column in enumerate(X.T.tolist()):
        mean, var = running_mean[j], running_var[j]
        if training:
            mean, var = statistics.fmean(column), statistics.pvariance(column)
        columns.append([gamma[j] * (x - mean) / (var + eps) ** 0.5 + beta[j] for x in column])
        means.append(keep * running_mean[j] + (1 - keep) * mean if training else mean)
        variances.append(keep * running_var[j] + (1 - keep) * var if training else var)
    return np.array(columns).T, np.array(means), np.array(variances)


@wrong("batch_norm", says="Training standardises with the running averages")
def trains_on_running_averages(
    X, gamma, beta, running_mean, running_var, training, keep=0.9, eps=1e-05
):
    if training:
        running_mean = keep * running_mean + (1 - keep) * X.mean(axis=0)
        running_var = keep * running_var + (1 - keep) * X.var(axis=0)
    return gamma * (X - running_mean) / np.sqrt(running_var + eps) + beta, running_mean, running_var


@wrong("batch_norm", says="set only in another branch")
def output_only_in_training(
    X, gamma, beta, running_mean, running_var, training, keep=0.9, eps=1e-05
):
    if training:
        mean, var = X.mean(axis=0), X.var(axis=0)
        out = gamma * (X - mean) / np.sqrt(var + eps) + beta
        running_mean = keep * running_mean + (1 - keep) * mean
        running_var = keep * running_var + (1 - keep) * var
    else:
        mean, var = running_mean, running_var
    return out, running_mean, running_var


@wrong("batch_norm", says="In use, the gain and the offset are left out")
def tracks_the_deviation_and_no_gain_in_use(
    X, gamma, beta, running_mean, running_var, training, keep=0.9, eps=1e-05
):
    if not training:
        return (X - running_mean) / np.sqrt(running_var + eps), running_mean, running_var
    out = gamma * (X - X.mean(axis=0)) / np.sqrt(X.var(axis=0) + eps) + beta
    return (
        out,
        keep * running_mean + (1 - keep) * X.mean(axis=0),
        keep * running_var + (1 - keep) * X.std(axis=0),
    )


@right("residual_slopes")
def by_differentiating(a, K):
    x = sp.Dummy("x")
    return tuple(sp.diff(block, x) ** K for block in (a * x, x + a * x))


@wrong("residual_slopes", says="One connection skips the whole stack")
def one_skip_for_the_stack(a, K):
    return a**K, 1 + a**K


@right("residual_block")
def as_a_pipeline(X, norm, W1, b1, W2, b2):
    branch = [
        norm,
        lambda A: A @ W1,
        lambda A: b1 + A,
        lambda A: A.relu(),
        lambda A: A @ W2,
        lambda A: b2 + A,
    ]
    return reduce(lambda A, f: f(A), branch, X) + X


@right("residual_block")
def by_logits_of(X, norm, W1, b1, W2, b2):
    return sum([b2, logits_of([(W1, b1)], norm(X)).relu() @ W2], start=X)


@wrong("residual_block", says="The normalised input is added")
def input_overwritten_and_last_relu(X, norm, W1, b1, W2, b2):
    X = norm(X)
    return (X + (X @ W1 + b1).relu() @ W2 + b2).relu()


@wrong("residual_block", says="Look at your brackets")
def relu_of_the_bias(X, norm, W1, b1, W2, b2):
    H = norm(X) @ W1 + b1.relu()
    return X + H @ W2 + b2


@wrong("residual_block", says="Call it, with round brackets")
def relu_not_called(X, norm, W1, b1, W2, b2):
    H = (norm(X) @ W1 + b1).relu
    return X + H @ W2 + b2


@right("bias_and_variance")
def with_statistics(predictions, truth):
    columns = predictions.T.tolist()
    return fmean((fmean(c) - y) ** 2 for c, y in zip(columns, truth)), fmean(
        pvariance(c) for c in columns
    )


@right("bias_and_variance")
def from_pairs_of_models(predictions, truth):
    r, m = predictions.shape
    errors = predictions - truth
    gaps = predictions[:, None, :] - predictions[None, :, :]
    return np.einsum("ij,kj->", errors, errors) / (r * r * m), np.einsum(
        "ikj,ikj->", gaps, gaps
    ) / (2 * r * r * m)


@wrong("bias_and_variance", says="averaged over the inputs before it is squared")
def squared_late_and_pooled(predictions, truth):
    return np.mean(predictions.mean(axis=0) - truth) ** 2, np.var(predictions)


@wrong("bias_and_variance", says="measured from the truth")
def variance_round_the_truth(predictions, truth):
    return np.mean((predictions.mean(axis=0) - truth) ** 2), np.mean((predictions - truth) ** 2)


@wrong("bias_and_variance", says="a result for each input")
def one_for_each_input(predictions, truth):
    return (predictions.mean(axis=0) - truth) ** 2, predictions.var(axis=0)


@right("dropout_moments")
def from_the_outcomes(a, p):
    c = sp.Dummy("c")
    factor = sp.solve((1 - p) * c - 1, c)[0]
    return factor, p * (0 - a) ** 2 + (1 - p) * (factor * a - a) ** 2


@wrong("dropout_moments", says="Only the survivors are counted")
def survivors_only(a, p):
    c = 1 / (1 - p)
    return c, (1 - p) * (c * a - a) ** 2


@right("dropout")
def by_choosing_factors(A, p, training, rng):
    if not training:
        return A + 0.0
    return A * rng.choice([0.0, 1 / (1 - p)], size=A.shape, p=[p, 1 - p])


@right("dropout")
def by_count_and_permutation(A, p, training, rng):
    flat = np.array(A, dtype=float).flatten()
    if training:
        how_many = rng.binomial(flat.size, p)
        flat[rng.permutation(flat.size)[:how_many]] = 0
        flat /= 1 - p
    return flat.reshape(A.shape)


@wrong("dropout", says="The draws are Gaussian")
def gaussian_draws(A, p, training, rng):
    if not training:
        return A
    return A * (rng.normal(size=A.shape) > p) / (1 - p)


@wrong("dropout", says="share one fate")
def one_draw_for_all(A, p, training, rng):
    if not training:
        return A
    if rng.random() < p:
        return np.zeros(A.shape)
    return A * (1 + p)


@wrong("dropout", says="rescaled in use")
def enlarged_in_use(A, p, training, rng):
    if training:
        A = A * (rng.random(A.shape) >= p)
    return A / (1 - p)


@right("shift_images")
def by_shift_matrices(images, down, right):
    n, h, w = images.shape
    return np.array(
        [
            np.eye(h, k=-int(d)) @ image @ np.eye(w, k=int(r))
            for image, d, r in zip(images, down, right)
        ]
    )


@right("shift_images")
def by_windows(images, down, right):
    n, h, w = images.shape
    windows = sliding_window_view(np.pad(images, [(0, 0), (h, h), (w, w)]), (h, w), axis=(1, 2))
    return windows[np.arange(n), h - down, w - right].copy()


@wrong("shift_images", says="A negative index counts from the end")
def far_edges_only(images, down, right):
    n, h, w = images.shape
    out = np.zeros(images.shape)
    for k, i, j in np.ndindex(n, h, w):
        if i + down[k] < h and j + right[k] < w:
            out[k, i + down[k], j + right[k]] = images[k, i, j]
    return out


@wrong("shift_images", says="come back on the other side")
def rolled(images, down, right):
    return np.array([np.roll(A, (i, j), axis=(0, 1)) for A, i, j in zip(images, down, right)])


@wrong("shift_images", says="Since -0 is 0")
def slices_to_minus_zero(images, down, right):
    out = np.zeros(images.shape)
    for k in range(len(images)):
        out[k, down[k] :, right[k] :] = images[k, : -down[k], : -right[k]]
    return out


@right("name_the_faults")
def by_run():
    faults = {"B": "scale", "E": "dead", "D": "rate", "C": "leak", "A": "labels"}
    return [faults[run] for run in sorted(faults)]


@right("name_the_faults")
def from_one_string():
    return "labels scale leak rate dead".split()


@wrong("name_the_faults", says="exactly once")
def one_fault_twice():
    return ["rate", "dead", "rate", "labels", "leak"]


@wrong("name_the_faults", says="a list of five strings")
def with_the_healthy_run():
    return ["healthy", "scale", "leak", "dead", "rate", "labels"]


@wrong("name_the_faults", says="a list of five strings")
def three_descriptions():
    return ["learning rate too high", "overfitting", "dead units"]


@right("train_reader")
def adam_with_weight_decay(X, y, rng):
    batches = chain.from_iterable(nets.minibatches(len(X), 100, rng) for _ in count())
    layers = nets.initial_layers([196, 128, 10], rng)
    states = [(w, np.zeros_like(w), np.zeros_like(w)) for layer in layers for w in layer]
    for t, (lr, rows) in enumerate(zip(schedule(0.02, len(X) // 5), batches), start=1):
        grads = chain.from_iterable(nets.gradients(layers, jiggled(X[rows], rng), y[rows]))
        states = [
            adam_step(w * (1 - 0.05 * lr), m, v, g, t, lr) for (w, m, v), g in zip(states, grads)
        ]
        layers = [(states[i][0], states[i + 1][0]) for i in range(0, len(states), 2)]
    return layers


@right("train_reader")
def momentum_on_moved_copies(X, y, rng):
    n, epochs = len(X), 25
    padded = np.pad(X.reshape(n, 14, 14), [(0, 0), (1, 1), (1, 1)])
    copies = np.array(
        [
            padded[:, i : i + 14, j : j + 14].reshape(n, 196)
            for i in (0, 1, 1, 2)
            for j in (0, 1, 1, 2)
        ]
    )
    layers = nets.initial_layers([196, 128, 10], rng)
    speeds = [[np.zeros_like(w) for w in layer] for layer in layers]
    for epoch in range(epochs):
        lr = 0.2 * (1 - epoch / epochs)
        for rows in np.array_split(rng.permutation(n), n // 100):
            grads = nets.gradients(layers, copies[rng.integers(16, size=len(rows)), rows], y[rows])
            for layer, speed, grad in zip(layers, speeds, grads):
                for w, u, g in zip(layer, speed, grad):
                    u[:] = 0.9 * u - lr * (g + 2e-4 * w)
                    w += u
    return layers


@wrong("train_reader", says="Return the layers alone")
def layers_and_losses(X, y, rng):
    def loss_of(layers):
        rows = rng.integers(len(X), size=64)
        return cross_entropy(logits_of(layers, jiggled(X[rows], rng)), y[rows])

    return fit(nets.initial_layers([196, 128, 10], rng), loss_of, schedule(0.01, 20))


@wrong("train_reader", says="Try more steps")
def too_few_steps(X, y, rng):
    def loss_of(layers):
        rows = rng.integers(len(X), size=64)
        return cross_entropy(logits_of(layers, jiggled(X[rows], rng)), y[rows])

    return fit(nets.initial_layers([196, 128, 10], rng), loss_of, schedule(0.01, 40))[0]


@wrong("train_reader", says="is the rate sensible")
def tiny_rate(X, y, rng):
    layers = nets.initial_layers([196, 32, 10], rng)
    for epoch in range(10):
        grads = nets.gradients(layers, X, y)
        layers = [(W - 0.001 * dW, b - 0.001 * db) for (W, b), (dW, db) in zip(layers, grads)]
    return layers
