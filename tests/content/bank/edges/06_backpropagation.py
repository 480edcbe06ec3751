import numpy as np

from course_lib.models.nets import sigmoid
from tests.content.bank import right, wrong


def differences(f, x, h=1e-5, indices=None, restore=True):
    x, gradient = x.copy(), np.zeros(x.shape)
    for index in indices or np.ndindex(x.shape):
        step, kept = h(x[index]) if callable(h) else h, x[index].copy()
        x[index] = kept + step
        above = f(x)
        x[index] = kept - step
        gradient[index] = (above - f(x)) / (2 * step)
        if restore:
            x[index] = kept
    return gradient


@right("numerical_gradient")
def larger_step(f, x):
    return differences(f, x, 1e-4)


@right("numerical_gradient")
def smaller_step(f, x):
    return differences(f, x, 1e-7)


@wrong("numerical_gradient", says="All the entries")
def all_at_once(f, x):
    return np.full(x.shape, (f(x + 1e-5) - f(x - 1e-5)) / 2e-5)


@wrong("numerical_gradient", says="one-sided")
def one_sided(f, x):
    nudges = 1e-5 * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([(f(x + nudge) - f(x)) / 1e-5 for nudge in nudges], x.shape)


@wrong("numerical_gradient", says="multiple of the entry")
def relative_step(f, x):
    return differences(f, x, lambda entry: 1e-5 * entry)


@wrong("numerical_gradient", says="whole row")
def by_rows(f, x):
    return differences(f, x, indices=range(len(x)))


@wrong("numerical_gradient", says="not put back")
def not_put_back(f, x):
    return differences(f, x, restore=False)


@wrong("numerical_gradient", says="too large")
def coarse(f, x):
    return differences(f, x, 1e-2)


@wrong("numerical_gradient", says="too small")
def too_fine(f, x):
    return differences(f, x, 1e-12)


def slope(a):
    return a * (1 - a)


def step(x, y, V, gamma, W, theta, lr, sign=-1, f=sigmoid, last=slope, hidden=slope, back=None):
    a = sigmoid(x @ V + sign * gamma)
    y_hat = f(a @ W + sign * theta)
    g = last(y_hat) * (y - y_hat)
    new_W = W + lr * np.outer(a, g)
    e = hidden(a) * ((back(new_W) if back else W) @ g)
    return V + lr * np.outer(x, e), gamma - lr * e, new_W, theta - lr * g


@wrong("bp_step", says="never updated")
def thresholds_fixed(x, y, V, gamma, W, theta, lr):
    new = step(x, y, V, gamma, W, theta, lr)
    return new[0], gamma, new[2], theta


@wrong("previous_delta", says="do not fit")
def forward_matrix(M, delta, slope):
    return (M * delta).multiply_elementwise(slope)


def backward(layers, activations, Y, scale=1, last=slope, hidden=slope, back=np.transpose):
    D, found = scale * (activations[-1] - Y) * last(activations[-1]) / len(Y), []
    for (W, _), A in zip(layers[::-1], activations[-2::-1]):
        found.insert(0, (A.T @ D, D.sum(0)))
        if len(found) < len(layers):
            D = D @ back(W) * hidden(A)
    return found


@right("backward_pass")
def without_dense_backward(layers, activations, Y):
    return backward(layers, activations, Y)


def train(gradients, layers, X, Y, lr, size, epochs, pick=slice(None), bias=1):
    for start in list(range(0, len(X), size))[pick] * epochs:
        slopes = gradients(layers, X[start : start + size], Y[start : start + size])
        layers = [(W - lr * dW, b - bias * lr * db) for (W, b), (dW, db) in zip(layers, slopes)]
    return layers


@wrong("numerical_gradient", says="one-sided")
def one_sided_with_a_millionth(f, x):
    steps = 1e-6 * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([f(x + step) - f(x) for step in steps], x.shape) / 1e-6


def shifted_pass(layers, A, Y, scale=1, slope_from=0, signal_from=0):
    D, grads = scale * (A[-1] - Y) * A[-1] * (1 - A[-1]) / len(Y), []
    for k in reversed(range(len(layers))):
        grads.insert(0, (A[k + signal_from].T @ D, D.sum(axis=0)))
        if k:
            D = D @ layers[k][0].T * A[k + slope_from] * (1 - A[k + slope_from])
    return grads


@wrong("backward_pass", says="one pair for each layer")
def weights_and_biases_apart(layers, activations, Y):
    return list(zip(*shifted_pass(layers, activations, Y)))


def train_on(starts, gradients, layers, X, Y, lr, size, restart=False):
    new = layers
    for i in starts:
        slopes = gradients(new, X[i : i + size], Y[i : i + size])
        pairs = zip(layers if restart else new, slopes)
        new = [(W - lr * dW, b - lr * db) for (W, b), (dW, db) in pairs]
    return new


@wrong("train_network", says="no overlap")
def batch_number_as_its_start(gradients, layers, X, Y, lr, batch_size, epochs):
    starts = list(range(-(-len(X) // batch_size))) * epochs
    return train_on(starts, gradients, layers, X, Y, lr, batch_size)


@wrong("train_network", says="empty batch")
def one_batch_too_many(gradients, layers, X, Y, lr, batch_size, epochs):
    starts = list(range(0, len(X) + 1, batch_size)) * epochs
    return train_on(starts, gradients, layers, X, Y, lr, batch_size)


@wrong("numerical_gradient", says="half the gradient")
def lower_point_is_x_itself(f, x):
    gradient = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudged = x.copy()
        nudged[index] += 1e-5
        above = f(nudged)
        nudged[index] -= 1e-5
        gradient[index] = (above - f(nudged)) / 2e-5
    return gradient


@wrong("train_network", says="shared out evenly")
def batches_of_equal_size(gradients, layers, X, Y, lr, batch_size, epochs):
    for rows in np.array_split(np.arange(len(X)), np.ceil(len(X) / batch_size)) * epochs:
        layers = train(gradients, layers, X[rows], Y[rows], lr, len(rows), 1)
    return layers


def descend_over(batches, gradients, layers, X, Y, lr):
    for rows in batches:
        slopes = gradients(layers, X[rows], Y[rows])
        layers = [(W - lr * dW, b - lr * db) for (W, b), (dW, db) in zip(layers, slopes)]
    return layers


@wrong("train_network", says="Where does its slice end")
def slice_ends_at_the_size(gradients, layers, X, Y, lr, batch_size, epochs):
    batches = [slice(i, batch_size) for i in range(0, len(X), batch_size)]
    return descend_over(batches * epochs, gradients, layers, X, Y, lr)


@wrong("train_network", says="Only one layer")
def update_outside_the_layer_loop(gradients, layers, X, Y, lr, batch_size, epochs):
    layers = list(layers)
    for i in list(range(0, len(X), batch_size)) * epochs:
        layers[-1] = descend_over([slice(i, i + batch_size)], gradients, layers, X, Y, lr)[-1]
    return layers


def step_from_terms(x, a, g, e, V, gamma, W, theta, lr):
    return V + lr * np.outer(x, e), gamma - lr * e, W + lr * np.outer(a, g), theta - lr * g


@wrong("bp_step", says="saturated")
def output_slope_with_a_floor(x, y, V, gamma, W, theta, lr):
    a = sigmoid(x @ V - gamma)
    y_hat = sigmoid(a @ W - theta)
    g = np.maximum(y_hat * (1 - y_hat), 1e-7) * (y - y_hat)
    return step_from_terms(x, a, g, a * (1 - a) * (W @ g), V, gamma, W, theta, lr)


@wrong("backward_pass", says="saturated")
def slopes_with_a_floor(layers, activations, Y):
    dA, gradients = (activations[-1] - Y) / len(Y), []
    for k in reversed(range(len(layers))):
        dZ = dA * np.maximum(activations[k + 1] * (1 - activations[k + 1]), 1e-7)
        gradients.insert(0, (activations[k].T @ dZ, dZ.sum(axis=0)))
        dA = dZ @ layers[k][0].T
    return gradients


@wrong("momentum_step", says="missing value")
def zero_mu_replaced(w, velocity, gradient, lr, mu):
    velocity = (mu or 0.9) * velocity - lr * gradient
    return w + velocity, velocity
