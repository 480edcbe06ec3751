"""Answers to chapter 6, written from the task text alone."""

import copy

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def sigmoid(z):
    return 0.5 * (1 + np.tanh(np.asarray(z) / 2))


def nudged(x, index, h):
    x = x.copy()
    x[index] += h
    return x


def each_entry(x, estimate):
    return np.array([estimate(i) for i in np.ndindex(x.shape)]).reshape(x.shape)


@right("numerical_gradient")
def nudges_in_place_and_lists(f, x):
    grad = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        old = x[i]
        x[i] = old + 1e-5
        up = f(x)
        x[i] = old - 1e-5
        grad[i] = (up - f(x)) / 2e-5
        x[i] = old
    return grad.tolist()


@right("numerical_gradient")
def five_point_stencil(f, x):
    steps = 1e-3 * np.eye(x.size).reshape(-1, *x.shape)
    rises = [8 * (f(x + e) - f(x - e)) - f(x + 2 * e) + f(x - 2 * e) for e in steps]
    return np.reshape(rises, x.shape) / 12e-3


@right("numerical_gradient")
def restores_by_arithmetic(f, x):
    grad = np.empty_like(x)
    for i in np.ndindex(x.shape):
        x[i] += 1e-6
        up = f(x)
        x[i] -= 2e-6
        grad[i] = (up - f(x)) / 2e-6
        x[i] += 1e-6
    return grad


@right("numerical_gradient")
def step_of_a_ten_thousandth(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-4)) - f(nudged(x, i, -1e-4))) / 2e-4)


@wrong("numerical_gradient", says="The difference is one-sided")
def one_sided_difference(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-5)) - f(x)) / 1e-5)


@wrong("numerical_gradient", says="The two points are 2h apart")
def divides_by_one_step(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-5)) - f(nudged(x, i, -1e-5))) / 1e-5)


@wrong("numerical_gradient", says="tiny multiple")
def halves_then_multiplies_by_step(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-5)) - f(nudged(x, i, -1e-5))) / 2 * 1e-5)


@wrong("numerical_gradient", says="It goes wrong when an argument is a transposed view")
def nudges_a_ravelled_copy(f, x):
    flat, grad = x.ravel(), np.zeros(x.size)
    for i, old in enumerate(flat.copy()):
        flat[i] = old + 1e-5
        up = f(x)
        flat[i] = old - 1e-5
        grad[i] = (up - f(x)) / 2e-5
        flat[i] = old
    return grad.reshape(x.shape)


@wrong("numerical_gradient", says="A whole row is nudged at once")
def nudges_whole_rows(f, x):
    grad = np.zeros(x.shape)
    for i in range(len(x)):
        grad[i] = (f(nudged(x, i, 1e-5)) - f(nudged(x, i, -1e-5))) / 2e-5
    return grad


@wrong("numerical_gradient", says="changes its argument x")
def never_puts_x_back(f, x):
    grad = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        x[i] += 1e-5
        up = f(x)
        x[i] -= 2e-5
        grad[i] = (up - f(x)) / 2e-5
    return grad


@wrong("numerical_gradient", says="Every difference is zero")
def two_names_for_one_copy(f, x):
    grad = np.zeros(x.shape)
    for i in np.ndindex(x.shape):
        up = down = x.copy()
        up[i] += 1e-5
        down[i] -= 1e-5
        grad[i] = (f(up) - f(down)) / 2e-5
    return grad


@wrong("numerical_gradient", says="Close, but not within 1e-6. Is the step far too")
def step_lost_in_rounding(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-12)) - f(nudged(x, i, -1e-12))) / 2e-12)


@wrong("numerical_gradient", says="The step is too large or too small for an error")
def step_of_a_hundredth(f, x):
    return each_entry(x, lambda i: (f(nudged(x, i, 1e-2)) - f(nudged(x, i, -1e-2))) / 2e-2)


def derivation(file, name, formula):
    formula.__name__ = name
    file(formula)


derivation(right("sigmoid_slope"), "expanded_slope", lambda a: a - a**2)
derivation(right("sigmoid_slope"), "unsimplified_slope", lambda a: (1 / a - 1) / (1 / a) ** 2)
derivation(wrong("sigmoid_slope", says="The sign is wrong"), "slope_negated", lambda a: a * (a - 1))
derivation(
    wrong("sigmoid_slope", says="The denominator is squared"), "square_forgotten", lambda a: 1 - a
)
derivation(
    wrong("sigmoid_slope", says="The sigmoid is applied to a"),
    "output_taken_for_z",
    lambda a: sp.exp(-a) / (1 + sp.exp(-a)) ** 2,
)

derivation(right("output_term"), "minus_outside", lambda p, y: -(p - y) * p * (1 - p))
derivation(right("output_term"), "expanded_term", lambda p, y: sp.expand((y - p) * (p - p**2)))
derivation(
    wrong("output_term", says="This is the derivative itself"),
    "plain_gradient",
    lambda p, y: (p - y) * p * (1 - p),
)
derivation(
    wrong("output_term", says="The slope of the sigmoid is left out"),
    "residual_alone",
    lambda p, y: y - p,
)
derivation(
    wrong("output_term", says="The slope is taken at the target"),
    "slope_at_target",
    lambda p, y: (y - p) * y * (1 - y),
)
derivation(
    wrong("output_term", says="is 1/2 times the expected one on every case"),
    "half_kept",
    lambda p, y: (y - p) * p * (1 - p) / 2,
)

derivation(right("output_updates"), "output_pair_as_list", lambda r, g, a: [a * g * r, -g * r])
derivation(right("output_updates"), "two_minuses", lambda r, g, a: (-r * (-g * a), r * g * -1.0))
derivation(
    wrong("output_updates", says="The threshold moves as a bias would"),
    "theta_as_bias",
    lambda r, g, a: (r * g * a, r * g),
)
derivation(
    wrong("output_updates", says="The weight goes uphill"),
    "g_as_gradient",
    lambda r, g, a: (-r * g * a, r * g),
)
derivation(
    wrong("output_updates", says="The learning rate is left out"),
    "rate_left_out",
    lambda r, g, a: (g * a, -g),
)
derivation(
    wrong("output_updates", says="The threshold is not multiplied by a in the forward"),
    "theta_times_a",
    lambda r, g, a: (r * g * a, -r * g * a),
)

derivation(right("hidden_term"), "dot_product", lambda a, w, g: (a - a**2) * w.dot(g))
derivation(right("hidden_term"), "one_by_one_matrix", lambda a, w, g: a * (1 - a) * w.T * g)
derivation(
    wrong("hidden_term", says="Only one output is counted"),
    "first_route",
    lambda a, w, g: a * (1 - a) * w[0] * g[0],
)
derivation(
    wrong("hidden_term", says="The sign is wrong"),
    "extra_minus",
    lambda a, w, g: a * (a - 1) * w.dot(g),
)
derivation(
    wrong("hidden_term", says="The hidden unit's own slope is left out"),
    "sum_without_slope",
    lambda a, w, g: w.dot(g),
)
derivation(
    wrong("hidden_term", says="The weights and the error terms are summed"),
    "two_sums",
    lambda a, w, g: a * (1 - a) * sum(w) * sum(g),
)

derivation(right("hidden_updates"), "hidden_pair_as_list", lambda r, e, x: [x * e * r, -e * r])
derivation(right("hidden_updates"), "signal_minus_one", lambda r, e, x: (r * e * x, r * e * -1.0))
derivation(
    wrong("hidden_updates", says="The threshold moves as a bias would"),
    "gamma_as_bias",
    lambda r, e, x: (r * e * x, r * e),
)
derivation(
    wrong("hidden_updates", says="The weight goes uphill"),
    "both_minus",
    lambda r, e, x: (-r * e * x, -r * e),
)
derivation(
    wrong("hidden_updates", says="lacks the signal"),
    "input_left_out",
    lambda r, e, x: (r * e, -r * e),
)


def signals(x, V, gamma, W, theta):
    a = sigmoid(x @ V - gamma)
    return a, sigmoid(a @ W - theta)


def moved(x, a, g, e, V, gamma, W, theta, lr):
    return V + lr * np.outer(x, e), gamma - lr * e, W + lr * np.outer(a, g), theta - lr * g


@right("bp_step")
def index_by_index(x, y, V, gamma, W, theta, lr):
    ins, hid, outs = range(len(x)), range(len(gamma)), range(len(y))
    a = [sigmoid(sum(V[i, h] * x[i] for i in ins) - gamma[h]) for h in hid]
    p = [sigmoid(sum(W[h, j] * a[h] for h in hid) - theta[j]) for j in outs]
    g = [p[j] * (1 - p[j]) * (y[j] - p[j]) for j in outs]
    e = [a[h] * (1 - a[h]) * sum(W[h, j] * g[j] for j in outs) for h in hid]
    return [
        [[V[i, h] + lr * e[h] * x[i] for h in hid] for i in ins],
        [gamma[h] - lr * e[h] for h in hid],
        [[W[h, j] + lr * g[j] * a[h] for j in outs] for h in hid],
        [theta[j] - lr * g[j] for j in outs],
    ]


@right("bp_step")
def thresholds_as_weights(x, y, V, gamma, W, theta, lr):
    first, second, x = np.vstack([V, gamma]), np.vstack([W, theta]), np.append(x, -1)
    a = np.append(sigmoid(x @ first), -1)
    p = sigmoid(a @ second)
    delta = (p - y) * p * (1 - p)
    first -= lr * np.einsum("i,hj,j,h->ih", x, W, delta, (a - a**2)[:-1])
    second -= lr * np.einsum("h,j->hj", a, delta)
    return first[:-1], first[-1], second[:-1], second[-1]


@right("bp_step")
def step_by_finite_differences(x, y, V, gamma, W, theta, lr):
    old = [V, gamma, W, theta]

    def loss(k, p):
        return np.sum((signals(x, *old[:k], p, *old[k + 1 :])[1] - y) ** 2) / 2

    return [p - lr * five_point_stencil(lambda p, k=k: loss(k, p), p) for k, p in enumerate(old)]


@wrong("bp_step", says="e is computed from the updated W")
def hidden_error_from_new_weights(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = p * (1 - p) * (y - p)
    e = a * (1 - a) * ((W + lr * np.outer(a, g)) @ g)
    return moved(x, a, g, e, V, gamma, W, theta, lr)


@wrong("bp_step", says="The step goes uphill")
def climbs(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = p * (1 - p) * (p - y)
    return moved(x, a, g, a * (1 - a) * (W @ g), V, gamma, W, theta, lr)


@wrong("bp_step", says="The forward pass adds the thresholds")
def forward_adds_thresholds(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, -gamma, W, -theta)
    g = p * (1 - p) * (y - p)
    return moved(x, a, g, a * (1 - a) * (W @ g), V, gamma, W, theta, lr)


@wrong("bp_step", says="The forward pass leaves out the thresholds")
def forward_forgets_thresholds(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, 0, W, 0)
    g = p * (1 - p) * (y - p)
    return moved(x, a, g, a * (1 - a) * (W @ g), V, gamma, W, theta, lr)


@wrong("bp_step", says="A threshold moves as a bias would")
def thresholds_move_like_biases(x, y, V, gamma, W, theta, lr):
    V, new_gamma, W, new_theta = thresholds_as_weights(x, y, V, gamma, W, theta, lr)
    return V, 2 * gamma - new_gamma, W, 2 * theta - new_theta


@wrong("bp_step", says="A slope is computed by putting a unit's output")
def slope_of_the_activation(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = sigmoid(p) * (1 - sigmoid(p)) * (y - p)
    return moved(x, a, g, sigmoid(a) * (1 - sigmoid(a)) * (W @ g), V, gamma, W, theta, lr)


@wrong("bp_step", says="A slope is taken at the weighted sum alone")
def slope_without_threshold(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = sigmoid(a @ W) * (1 - sigmoid(a @ W)) * (y - p)
    e = sigmoid(x @ V) * (1 - sigmoid(x @ V)) * (W @ g)
    return moved(x, a, g, e, V, gamma, W, theta, lr)


@wrong("bp_step", says="The plain differences between targets and outputs")
def residual_sent_back(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    return moved(x, a, p * (1 - p) * (y - p), a * (1 - a) * (W @ (y - p)), V, gamma, W, theta, lr)


@wrong("bp_step", says="The sum in e runs over the wrong index of W")
def sums_over_the_wrong_index(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = p * (1 - p) * (y - p)
    return moved(x, a, g, a * (1 - a) * (g @ W), V, gamma, W, theta, lr)


@wrong("bp_step", says="changes its argument theta")
def steps_in_place(x, y, V, gamma, W, theta, lr):
    V[:], gamma[:], W[:], theta[:] = thresholds_as_weights(x, y, V, gamma, W, theta, lr)
    return V, gamma, W, theta


@wrong("bp_step", says="These are the updates")
def returns_the_updates(x, y, V, gamma, W, theta, lr):
    a, p = signals(x, V, gamma, W, theta)
    g = p * (1 - p) * (y - p)
    return moved(x, a, g, a * (1 - a) * (W @ g), 0, 0, 0, 0, lr)


derivation(right("previous_delta"), "diagonal_slopes", lambda M, d, s: sp.diag(*s) * M.T * d)
derivation(
    right("previous_delta"),
    "entry_by_entry",
    lambda M, d, s: sp.Matrix([s[h] * M[:, h].dot(d) for h in range(3)]),
)
derivation(
    wrong("previous_delta", says="The slope of the activation is left out"),
    "slope_left_out",
    lambda M, d, s: M.T * d,
)
derivation(
    wrong("previous_delta", says="The result is transposed"),
    "as_a_row",
    lambda M, d, s: d.T * M * sp.diag(*s),
)
derivation(
    wrong("previous_delta", says="The shapes of the arrays in that line do not fit"),
    "star_for_odot",
    lambda M, d, s: M.T * d * s,
)
derivation(
    wrong("previous_delta", says="Every unit is paired with every slope"),
    "outer_with_slope",
    lambda M, d, s: M.T * d * s.T,
)

derivation(right("matrix_gradient"), "transposed_twice", lambda d, a: (a @ d.T).T)
derivation(
    right("matrix_gradient"), "table", lambda d, a: sp.Matrix(2, 3, lambda j, h: d[j] * a[h])
)
derivation(
    wrong("matrix_gradient", says="The result is transposed"),
    "gradient_for_w",
    lambda d, a: a * d.T,
)
derivation(
    wrong("matrix_gradient", says="The sign is wrong"), "old_minus_sign", lambda d, a: -d * a.T
)
derivation(
    wrong("matrix_gradient", says="has the right entries in the wrong places"),
    "reshaped",
    lambda d, a: (a * d.T).reshape(2, 3),
)


@right("dense_backward")
def dense_by_loops(dZ, A_prev, W):
    n, d, q = range(len(dZ)), range(len(W)), range(W.shape[1])
    return [
        [[sum(dZ[i, j] * W[h, j] for j in q) for h in d] for i in n],
        [[sum(dZ[i, j] * A_prev[i, h] for i in n) for j in q] for h in d],
        [sum(dZ[i, j] for i in n) for j in q],
    ]


@right("dense_backward")
def dense_by_einsum(dZ, A_prev, W):
    return np.einsum("hj,ij", W, dZ).T, np.einsum("ij,ih", dZ, A_prev), np.einsum("ij->j", dZ)


@right("dense_backward")
def dense_sample_by_sample(dZ, A_prev, W):
    return (W @ dZ.T).T, sum(map(np.outer, A_prev, dZ)), np.ones(len(dZ)) @ dZ


@wrong("dense_backward", says="dW is divided by the number of samples")
def dense_averages(dZ, A_prev, W):
    return dZ @ W.T, A_prev.T @ dZ / len(dZ), dZ.mean(axis=0)


@wrong("dense_backward", says="db is summed along the wrong axis")
def bias_along_rows(dZ, A_prev, W):
    return dZ @ W.T, A_prev.T @ dZ, dZ.sum(axis=1)


@wrong("dense_backward", says="has the wrong shape")
def bias_keeps_its_axis(dZ, A_prev, W):
    return dZ @ W.T, A_prev.T @ dZ, dZ.sum(axis=0, keepdims=True)


@wrong("dense_backward", says="db is not summed over the samples")
def bias_not_summed(dZ, A_prev, W):
    return dZ @ W.T, A_prev.T @ dZ, dZ


@wrong("dense_backward", says="dW is transposed")
def column_convention(dZ, A_prev, W):
    return dZ @ W.T, dZ.T @ A_prev, dZ.sum(axis=0)


@wrong("dense_backward", says="dA_prev sums over the wrong index of W")
def weights_not_transposed(dZ, A_prev, W):
    return dZ @ W, A_prev.T @ dZ, dZ.sum(axis=0)


@wrong("dense_backward", says="dA_prev is multiplied by a slope")
def dense_applies_a_slope(dZ, A_prev, W):
    return dZ @ W.T * A_prev * (1 - A_prev), A_prev.T @ dZ, dZ.sum(axis=0)


def sweep(layers, A, D, back=lambda D, W, a: D @ W.T * a * (1 - a), bias=np.sum):
    grads = []
    for (W, _), a in zip(layers[::-1], A[-2::-1]):
        grads.insert(0, (a.T @ D, bias(D, axis=0)))
        D = back(D, W, a)
    return grads


def last_error(A, Y):
    return (A[-1] - Y) * A[-1] * (1 - A[-1]) / len(Y)


@right("backward_pass")
def columns_one_sample_at_a_time(layers, activations, Y):
    grads = [[np.zeros(W.shape), np.zeros(b.shape)] for W, b in layers]
    for i, y in enumerate(Y):
        da = activations[-1][i] - y
        for k in reversed(range(len(layers))):
            delta = da * activations[k + 1][i] * (1 - activations[k + 1][i])
            grads[k][0] += np.outer(activations[k][i], delta) / len(Y)
            grads[k][1] += delta / len(Y)
            da = layers[k][0] @ delta
    return [[dW.tolist(), db.tolist()] for dW, db in grads]


@right("backward_pass")
def recomputes_z(layers, activations, Y):
    dA, grads = activations[-1] - Y, ()
    for (W, b), A in zip(layers[::-1], activations[-2::-1]):
        D = dA * sigmoid(A @ W + b) * sigmoid(-A @ W - b)
        grads = ((np.einsum("ih,ij->hj", A, D) / len(Y), D.mean(axis=0)), *grads)
        dA = np.inner(D, W)
    return grads


@right("backward_pass")
def sweeps_from_the_last_error(layers, activations, Y):
    return sweep(layers, activations, last_error(activations, Y))


@wrong("backward_pass", says="The gradients come back last layer first")
def last_layer_first(layers, A, Y):
    return sweep(layers, A, last_error(A, Y))[::-1]


@wrong("backward_pass", says="The 1/n is missing")
def sums_over_samples(layers, A, Y):
    return sweep(layers, A, last_error(A, Y) * len(Y))


@wrong("backward_pass", says="The loss is averaged over the outputs too")
def averages_over_outputs_too(layers, A, Y):
    return sweep(layers, A, last_error(A, Y) / Y.shape[1])


@wrong("backward_pass", says="The 1/n is applied again at every layer")
def divides_at_every_layer(layers, A, Y):
    return sweep(layers, A, last_error(A, Y), lambda D, W, a: D @ W.T * a * (1 - a) / len(Y))


@wrong("backward_pass", says="The last layer's slope is left out")
def linear_output(layers, A, Y):
    return sweep(layers, A, (A[-1] - Y) / len(Y))


@wrong("backward_pass", says="The hidden layers' slopes are left out")
def no_hidden_slopes(layers, A, Y):
    return sweep(layers, A, last_error(A, Y), lambda D, W, a: D @ W.T)


@wrong("backward_pass", says="An activation is put through the sigmoid again to")
def squashes_again(layers, A, Y):
    def slope(a):
        return sigmoid(a) * (1 - sigmoid(a))

    return sweep(layers, A, (A[-1] - Y) * slope(A[-1]) / len(Y), lambda D, W, a: D @ W.T * slope(a))


@wrong("backward_pass", says="The 1/n is applied twice to db")
def bias_averaged_twice(layers, A, Y):
    return sweep(layers, A, last_error(A, Y), bias=np.mean)


@wrong("backward_pass", says="There are two layers here")
def loop_stops_before_first_layer(layers, A, Y):
    return sweep(layers, A, last_error(A, Y))[1:]


@wrong("backward_pass", says="changes its argument A")
def pops_the_activations(layers, A, Y):
    grads = sweep(layers, A, last_error(A, Y))
    A.pop()
    return grads


def descended(layers, grads, lr):
    return [(W - lr * dW, b - lr * db) for (W, b), (dW, db) in zip(layers, grads)]


def batches(X, Y, size):
    return [(X[i : i + size], Y[i : i + size]) for i in range(0, len(X), size)]


@right("train_network")
def in_place_on_a_deep_copy(gradients, layers, X, Y, lr, batch_size, epochs):
    layers = copy.deepcopy(layers)
    for batch in batches(X, Y, batch_size) * epochs:
        for (W, b), (dW, db) in zip(layers, gradients(layers, *batch)):
            W -= lr * dW
            b -= lr * db
    return [[W.tolist(), b.tolist()] for W, b in layers]


@right("train_network")
def splits_the_indices(gradients, layers, X, Y, lr, batch_size, epochs):
    for rows in np.split(np.arange(len(X)), range(batch_size, len(X), batch_size)) * epochs:
        layers = tuple(descended(layers, gradients(layers, X[rows], Y[rows]), lr))
    return layers


@right("train_network")
def calls_by_keyword(gradients, layers, X, Y, lr, batch_size, epochs):
    for x, y in batches(X, Y, batch_size) * epochs:
        layers = descended(layers, gradients(layers, X_batch=x, Y_batch=y), lr)
    return layers


@wrong("train_network", says="The short last batch is dropped")
def drops_the_short_batch(gradients, layers, X, Y, lr, batch_size, epochs):
    for batch in batches(X, Y, batch_size)[: len(X) // batch_size] * epochs:
        layers = descended(layers, gradients(layers, *batch), lr)
    return layers


@wrong("train_network", says="changes its argument layers")
def shallow_copy(gradients, layers, X, Y, lr, batch_size, epochs):
    layers = list(layers)
    for batch in batches(X, Y, batch_size) * epochs:
        for (W, b), (dW, db) in zip(layers, gradients(layers, *batch)):
            W -= lr * dW
            b -= lr * db
    return layers


@wrong("train_network", says="The gradients are always taken at the starting")
def gradient_at_the_start(gradients, layers, X, Y, lr, batch_size, epochs):
    new = layers
    for batch in batches(X, Y, batch_size) * epochs:
        new = descended(new, gradients(layers, *batch), lr)
    return new


@wrong("train_network", says="The gradient is divided by the size of the batch")
def averages_again(gradients, layers, X, Y, lr, batch_size, epochs):
    for x, y in batches(X, Y, batch_size) * epochs:
        layers = descended(layers, gradients(layers, x, y), lr / len(x))
    return layers


@wrong("train_network", says="Only one epoch has any effect")
def returns_after_one_epoch(gradients, layers, X, Y, lr, batch_size, epochs):
    return splits_the_indices(gradients, layers, X, Y, lr, batch_size, 1)


@wrong("train_network", says="Every update uses the whole data set")
def whole_set_for_each_batch(gradients, layers, X, Y, lr, batch_size, epochs):
    for _ in batches(X, Y, batch_size) * epochs:
        layers = descended(layers, gradients(layers, X, Y), lr)
    return layers


@wrong("train_network", says="Only the last batch of each epoch leads to an update")
def updates_after_the_batch_loop(gradients, layers, X, Y, lr, batch_size, epochs):
    for _ in range(epochs):
        layers = descended(layers, gradients(layers, *batches(X, Y, batch_size)[-1]), lr)
    return layers


@wrong("train_network", says="The parameters come back as they went in")
def rebinds_loop_variables(gradients, layers, X, Y, lr, batch_size, epochs):
    for batch in batches(X, Y, batch_size) * epochs:
        for (W, b), (dW, db) in zip(layers, gradients(layers, *batch)):
            W, b = W - lr * dW, b - lr * db
    return layers


@wrong("train_network", says="The batches must follow one another")
def shuffles(gradients, layers, X, Y, lr, batch_size, epochs):
    rows = np.random.default_rng(3).permutation(len(X))
    return splits_the_indices(gradients, layers, X[rows], Y[rows], lr, batch_size, epochs)


@right("momentum_step")
def momentum_by_loops(w, velocity, gradient, lr, mu):
    u = each_entry(w, lambda i: mu * velocity[i] - lr * gradient[i])
    return [(w + u).tolist(), u.tolist()]


@right("momentum_step")
def momentum_stacked(w, velocity, gradient, lr, mu):
    return tuple(np.tensordot([[1, mu, -lr], [0, mu, -lr]], [w, velocity, gradient], 1))


@right("momentum_step")
def velocity_from_the_move(w, velocity, gradient, lr, mu):
    new = w - lr * gradient + mu * velocity
    return new, new - w


@wrong("momentum_step", says="w moves by the old velocity")
def moves_by_old_velocity(w, velocity, gradient, lr, mu):
    return w + velocity, mu * velocity - lr * gradient


@wrong("momentum_step", says="The learning rate is missing from the velocity")
def rate_outside_the_velocity(w, velocity, gradient, lr, mu):
    u = mu * velocity + gradient
    return w - lr * u, u


@wrong("momentum_step", says="The gradient is scaled by 1 - mu")
def moving_average(w, velocity, gradient, lr, mu):
    u = mu * velocity - (1 - mu) * lr * gradient
    return w + u, u


@wrong("momentum_step", says="The velocity is subtracted from w")
def subtracts_the_velocity(w, velocity, gradient, lr, mu):
    u = mu * velocity - lr * gradient
    return w - u, u


@wrong("momentum_step", says="The old velocity comes back")
def returns_old_velocity(w, velocity, gradient, lr, mu):
    return w + mu * velocity - lr * gradient, velocity


@wrong("momentum_step", says="changes its argument velocity")
def momentum_in_place(w, velocity, gradient, lr, mu):
    velocity *= mu
    velocity -= lr * gradient
    return w + velocity, velocity
