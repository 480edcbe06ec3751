import math

import numpy as np

from tests.content.bank import equivalent, right, wrong

equivalent("relu_grad", "return np.where(z >= 0, 1.0, 0.0)", because="either slope passes at 0")
equivalent("leaky_relu", "return np.where(z > 0, z, a * z)", because="both sides give 0 at 0")
equivalent("leaky_relu_grad", "return np.where(z >= 0, 1.0, a)", because="either slope passes at 0")


@right("sigmoid")
def logistic(z):
    return 1 / (1 + np.exp(-z))


@right("sigmoid")
def clipped_within_tolerance(z):
    return logistic(np.clip(z, -22, 22))


@wrong("sigmoid", says="not within 1e-9")
def with_epsilon(z):
    return 1 / (1 + np.exp(-z) + 1e-7)


@wrong("sigmoid", says="raises an error on overflow")
def python_exp(z):
    return np.vectorize(lambda v: 1 / (1 + math.exp(-v)))(z)


@wrong("sigmoid", says="clipped too tightly")
def clipped(z):
    return logistic(np.clip(z, -20, 20))


@right("sigmoid_grad")
def by_cosh(z):
    return 1 / (2 + 2 * np.cosh(z))


@wrong("sigmoid_grad", says="raises an error on overflow")
def python_exp_slope(z):
    return python_exp(z) * (1 - python_exp(z))


@wrong("sigmoid_grad", says="clipped too tightly")
def clipped_slope(z):
    return by_cosh(np.clip(z, -15, 15))


@right("tanh_grad")
def sech_squared(z):
    return 1 / np.cosh(z) ** 2


@wrong("tanh_grad", says="raises an error on overflow")
def python_cosh(z):
    return np.vectorize(lambda v: 1 / math.cosh(v) ** 2)(z)


@wrong("tanh_grad", says="clipped too tightly")
def clipped_tanh(z):
    return sech_squared(np.clip(z, -10, 10))


@right("relu_grad")
def mask(z):
    return z > 0


@right("relu_grad")
def half_at_zero(z):
    return np.heaviside(z, 0.5)


@right("leaky_relu_grad")
def midway_at_zero(z, a):
    return a + (1 - a) * np.heaviside(z, 0.5)


@right("he_init")
def uniform_weights(d, q, rng):
    return rng.uniform(-1, 1, (q, d)).T * np.sqrt(6 / d)


@wrong("he_init", says="transposed")
def units_as_rows(d, q, rng):
    return rng.normal(0, np.sqrt(2 / d), (q, d))


@wrong("he_init", says="This is Xavier")
def xavier(d, q, rng):
    return rng.normal(0, np.sqrt(2 / (d + q)), (d, q))


@wrong("he_init", says="half what it should be")
def no_two(d, q, rng):
    return rng.normal(0, np.sqrt(1 / d), (d, q))


@wrong("he_init", says="only part of the variance")
def two_outside_the_root(d, q, rng):
    return rng.normal(0, 2 / np.sqrt(d), (d, q))


@wrong("he_init", says="divided by the standard deviation")
def divided(d, q, rng):
    return rng.normal(size=(d, q)) / np.sqrt(2 / d)


@wrong("he_init", says="not scaled")
def unscaled(d, q, rng):
    return rng.normal(size=(d, q))


def _joint_norm(grads):
    return np.linalg.norm(np.concatenate(grads, axis=None))


def _clipped(grads, limit, norm):
    return [g * limit / norm for g in grads] if norm > limit else grads


@wrong("clip_by_norm", says="small number added")
def padded_norm(grads, limit):
    return _clipped(grads, limit, _joint_norm(grads) + 1e-6)


@wrong("clip_by_norm", says="It works for one array, but arrays of different shapes")
def norm_of_a_ragged_list(grads, limit):
    return [g * limit / max(limit, np.linalg.norm(grads)) for g in grads]


@wrong("clip_by_norm", says="A zero gradient is divided by its norm")
def zero_gradient_divided(grads, limit):
    norm = np.linalg.norm(np.concatenate(grads, axis=None))
    return [g / norm * min(norm, limit) for g in grads]


@wrong("he_init", says="passed as the mean")
def scale_as_mean(d, q, rng):
    return rng.normal(np.sqrt(2 / d), size=(d, q))


@wrong("sigmoid", says="np.vectorize")
def integer_in_the_low_tail(z):
    return np.vectorize(lambda t: 0 if t < -700 else 1 / (1 + math.exp(-t)))(z)


@wrong("sigmoid_grad", says="np.vectorize")
def integer_slope_in_the_tails(z):
    return np.vectorize(lambda t: 0 if abs(t) > 50 else 0.25 / math.cosh(t / 2) ** 2)(z)


@wrong("tanh_grad", says="np.vectorize")
def integer_tanh_slope_in_the_tails(z):
    return np.vectorize(lambda t: 0 if abs(t) > 50 else 1 / math.cosh(t) ** 2)(z)


@wrong("he_init", says="wrong side")
def half_left_in_place(d, q, rng):
    return rng.normal(0, np.sqrt(1 / (2 * d)), (d, q))


@wrong("he_init", says="number of weights")
def divided_by_all_the_weights(d, q, rng):
    return rng.normal(0, np.sqrt(2 / (d * q)), (d, q))


@wrong("clip_by_norm", says="together they are")
def clips_only_if_one_array_is_long(grads, limit):
    norms = [np.linalg.norm(g) for g in grads]
    return [g * limit / np.linalg.norm(norms) if max(norms) > limit else g for g in grads]


@wrong("relu_grad", says="threshold")
def on_above_a_threshold(z):
    return z > 1e-6


@wrong("leaky_relu_grad", says="threshold")
def steep_above_a_threshold(z, a):
    return np.where(z > 1e-6, 1, a)


@wrong("clip_by_norm", says="divides by zero")
def ratio_of_python_floats(grads, limit):
    norm = float(_joint_norm(grads))
    return [g * min(1.0, limit / norm) for g in grads]


@wrong("delta_norms", says="one norm too many")
def input_counted(layers, Zs, delta, f_grad):
    errors = [delta]
    for (W, _), Z in zip(layers[::-1], [*Zs[-2::-1], 0]):
        errors.insert(0, errors[0] @ W.T * f_grad(Z))
    return [np.linalg.norm(error) for error in errors]


@wrong("delta_norms", says="holds None")
def reversed_in_place(layers, Zs, delta, f_grad):
    return np.array([np.linalg.norm(delta)].reverse())


@wrong("he_init", says="shape is passed")
def shape_as_mean(d, q, rng):
    return rng.normal((d, q)) * np.sqrt(2 / d)
