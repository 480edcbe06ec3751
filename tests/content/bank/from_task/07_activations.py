"""Answers to chapter 7, written from the task text alone."""

import math

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def logistic(z):
    return (1 + np.tanh(z / 2)) / 2


def each(f, z):
    return np.reshape([f(float(v)) for v in z.flat], z.shape).tolist()


def errors(layers, Zs, delta, f_grad):
    deltas = [delta]
    for k in range(len(layers) - 1, 0, -1):
        deltas.insert(0, deltas[0] @ layers[k][0].T * f_grad(Zs[k - 1]))
    return deltas


def joint_norm(grads):
    return np.sqrt(sum(np.sum(g**2) for g in grads))


@right("sigmoid")
def sigmoid_by_loop(z):
    return each(lambda v: 1 / (1 + math.exp(-v)) if v > 0 else math.exp(v) / (1 + math.exp(v)), z)


@right("sigmoid")
def sigmoid_by_logaddexp(z):
    return np.exp(-np.logaddexp(0, -z))


@right("sigmoid")
def sigmoid_clipped_at_thirty(z):
    return 1 / (1 + np.exp(-np.clip(z, -30, 30)))


@wrong("sigmoid", says="The curve falls where it should rise")
def sigmoid_mirrored(z):
    return 1 / (1 + np.exp(z))


@wrong("sigmoid", says="An exponential overflows, and inf divided by inf is nan")
def sigmoid_inf_over_inf(z):
    return np.exp(z) / (1 + np.exp(z))


@wrong("sigmoid", says="Only the 1 is in the denominator")
def sigmoid_without_brackets(z):
    return 1 / 1 + np.exp(-z)


@wrong("sigmoid", says="The tails stop short of 0 and 1")
def sigmoid_clipped_at_ten(z):
    return 1 / (1 + np.exp(-np.clip(z, -10, 10)))


@wrong("sigmoid", says="The math module, float and int do not work element by element")
def sigmoid_by_math_exp(z):
    return 1 / (1 + math.exp(-z))


@wrong("sigmoid", says="A negative z gets the value that belongs to -z")
def sigmoid_of_the_size(z):
    return 1 / (1 + np.exp(-np.abs(z)))


@right("sigmoid_grad")
def sigmoid_slope_by_loop(z):
    return each(lambda v: math.exp(-abs(v)) / (1 + math.exp(-abs(v))) ** 2, z)


@right("sigmoid_grad")
def sigmoid_slope_by_cosh(z):
    return 0.25 / np.cosh(z / 2) ** 2


@right("sigmoid_grad")
def sigmoid_slope_by_central_difference(z):
    return (logistic(z + 1e-5) - logistic(z - 1e-5)) / 2e-5


@wrong("sigmoid_grad", says="z is treated as the unit's output")
def sigmoid_slope_of_an_output(z):
    return z * (1 - z)


@wrong("sigmoid_grad", says="An exponential overflows, and the result is nan")
def sigmoid_slope_inf_over_inf(z):
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


@wrong("sigmoid_grad", says="The result has the wrong sign")
def sigmoid_slope_negated(z):
    return logistic(z) * (logistic(z) - 1)


@wrong("sigmoid_grad", says="The second factor is the sigmoid of 1 - z")
def sigmoid_slope_misplaced_bracket(z):
    return logistic(z) * logistic(1 - z)


@wrong("sigmoid_grad", says="The second factor holds z where it should hold the sigmoid")
def sigmoid_slope_half_converted(z):
    return logistic(z) * (1 - z)


@wrong("sigmoid_grad", says="The sigmoid is applied twice")
def sigmoid_slope_squashed_twice(z):
    return logistic(logistic(z)) * (1 - logistic(logistic(z)))


@right("tanh_grad")
def tanh_slope_by_loop(z):
    return each(lambda v: 1 - math.tanh(v) ** 2, z)


@right("tanh_grad")
def tanh_slope_by_cosh(z):
    return np.cosh(z) ** -2


@right("tanh_grad")
def tanh_slope_by_sigmoid(z):
    return 4 * logistic(2 * z) * logistic(-2 * z)


@wrong("tanh_grad", says="z is treated as the unit's output")
def tanh_slope_of_an_output(z):
    return 1 - z**2


@wrong("tanh_grad", says="The square is missing")
def tanh_slope_unsquared(z):
    return 1 - np.tanh(z)


@wrong("tanh_grad", says="The square is in the wrong place")
def tanh_slope_square_inside(z):
    return 1 - np.tanh(z**2)


@wrong("tanh_grad", says="The square is in the wrong place")
def tanh_slope_square_outside(z):
    return (1 - np.tanh(z)) ** 2


@wrong("tanh_grad", says="An exponential overflows, and the result is nan")
def tanh_slope_inf_over_inf(z):
    return 1 - ((np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))) ** 2


@wrong("tanh_grad", says="This is the sigmoid's rule, which does not hold for tanh")
def tanh_slope_by_the_sigmoid_rule(z):
    return np.tanh(z) * (1 - np.tanh(z))


@right("relu")
def relu_by_loop(z):
    return each(lambda v: max(0, v), z)


@right("relu")
def relu_by_absolute_value(z):
    return (z + abs(z)) / 2


@right("relu")
def relu_with_negative_zeros(z):
    return z * (z > 0)


@wrong("relu", says="changes its argument z")
def relu_in_place(z):
    z[z < 0] = 0
    return z


@wrong("relu", says="This is one maximum over the whole array")
def relu_by_np_max(z):
    return np.max(z, 0)


@wrong("relu", says="That line needs a single True or False and got an array")
def relu_by_builtin_max(z):
    return max(0, z)


@wrong("relu", says="The negative side is kept, and the positive side is lost")
def relu_by_minimum(z):
    return np.minimum(0, z)


@wrong("relu", says="Positive entries are capped at 1")
def relu_capped_at_one(z):
    return np.clip(z, 0, 1)


@wrong("relu", says="The result has lost its fractions")
def relu_into_integers(z):
    out = np.full(z.shape, 0)
    out[z > 0] = z[z > 0]
    return out


@right("relu_grad")
def relu_slope_by_loop(z):
    return each(lambda v: 1 if v >= 0 else 0, z)


@right("relu_grad")
def relu_slope_by_heaviside(z):
    return np.heaviside(z, 0.3)


@right("relu_grad")
def relu_slope_as_booleans(z):
    return z > 0


@wrong("relu_grad", says="changes its argument z")
def relu_slope_in_place(z):
    z[z > 0] = 1
    z[z <= 0] = 0
    return z


@wrong("relu_grad", says="The negative side has slope -1, as for the absolute value")
def relu_slope_by_sign(z):
    return np.sign(z)


@wrong("relu_grad", says="The result holds nan or inf where the true value is finite")
def relu_slope_zero_over_zero(z):
    return np.maximum(z, 0) / z


@wrong("relu_grad", says="This is the ReLU itself, not its slope")
def relu_slope_is_the_value(z):
    return np.where(z > 0, z, 0)


@wrong("relu_grad", says="Between 0 and 1 the result follows z")
def relu_slope_by_clipping(z):
    return np.clip(z, 0, 1)


@wrong("relu_grad", says="The slope is 1 on the negative side too")
def relu_slope_always_on(z):
    return np.maximum(z, 0) >= 0


@right("leaky_relu")
def leaky_by_loop(z, a):
    return each(lambda v: v if v >= 0 else a * v, z)


@right("leaky_relu")
def leaky_by_maximum(z, a):
    return np.maximum(z, a * z)


@right("leaky_relu")
def leaky_by_absolute_value(z, a):
    return (1 + a) / 2 * z + (1 - a) / 2 * abs(z)


@wrong("leaky_relu", says="The slope is fixed at 0.01")
def leaky_fixed_slope(z, a):
    return np.where(z > 0, z, 0.01 * z)


@wrong("leaky_relu", says="Negative entries become a itself")
def leaky_floor(z, a):
    return np.maximum(a, z)


@wrong("leaky_relu", says="Negative entries become a itself")
def leaky_constant_below_zero(z, a):
    return np.where(z >= 0, z, a)


@wrong("leaky_relu", says="The two sides are swapped")
def leaky_sides_swapped(z, a):
    return np.where(z < 0, z, a * z)


@wrong("leaky_relu", says="The negative side has the wrong sign")
def leaky_negated_leak(z, a):
    return np.where(z >= 0, z, -a * z)


@wrong("leaky_relu", says="changes its argument z")
def leaky_through_a_view(z, a):
    out = z[:]
    out[out < 0] *= a
    return out


@right("leaky_relu_grad")
def leaky_slope_by_loop(z, a):
    return each(lambda v: 1 if v > 0 else a, z)


@right("leaky_relu_grad")
def leaky_slope_by_heaviside(z, a):
    return a + (1 - a) * np.heaviside(z, 1)


@right("leaky_relu_grad")
def leaky_slope_by_sign(z, a):
    return (1 + a) / 2 + (1 - a) / 2 * np.sign(z)


@wrong("leaky_relu_grad", says="The slope is fixed at 0.01")
def leaky_slope_fixed(z, a):
    return np.where(z > 0, 1, 0.01)


@wrong("leaky_relu_grad", says="At exactly 0, the slope must lie between a and 1")
def leaky_slope_zero_at_zero(z, a):
    return (z > 0) + a * (z < 0)


@wrong("leaky_relu_grad", says="The negative side has the wrong sign")
def leaky_slope_negated_leak(z, a):
    return np.where(z > 0, 1, -a)


@wrong("leaky_relu_grad", says="The negative side holds the function's value, not its")
def leaky_slope_times_z(z, a):
    return np.where(z > 0, 1, a * z)


@wrong("leaky_relu_grad", says="The negative side has slope 0")
def leaky_slope_truncated(z, a):
    out = (z > 0).astype(int)
    out[z <= 0] = a
    return out


@wrong("leaky_relu_grad", says="The negative side has slope 1")
def leaky_slope_overwritten(z, a):
    out = z.copy()
    out[out <= 0] = a
    out[out > 0] = 1
    return out


@right("chain_bound")
def bound_as_a_quotient(w, K):
    return w**K / 2 ** (2 * K)


@right("chain_bound")
def bound_with_a_float(w, K):
    return (0.25 * abs(w)) ** K


@wrong("chain_bound", says="The slope is counted only once")
def bound_with_one_quarter(w, K):
    return w**K / 4


@wrong("chain_bound", says="The units' factors are added")
def bound_added_up(w, K):
    return K * w / 4


@wrong("chain_bound", says="A weight or a slope is missing")
def bound_one_layer_short(w, K):
    return (w / 4) ** (K - 1)


@right("delta_norms")
def norms_by_loops(layers, Zs, delta, f_grad):
    return [math.sqrt(sum(v * v for v in d.flat)) for d in errors(layers, Zs, delta, f_grad)]


@right("delta_norms")
def norms_by_einsum(layers, Zs, delta, f_grad):
    norms = [np.linalg.norm(delta)]
    for (W, _), Z in zip(layers[:0:-1], Zs[-2::-1], strict=True):
        delta = np.einsum("nq,dq,nd->nd", delta, W, f_grad(Z))
        norms.append(np.linalg.norm(delta))
    return np.flip(norms)


@right("delta_norms")
def norms_sample_by_sample(layers, Zs, delta, f_grad):
    squares = np.zeros(len(layers))
    for i, d in enumerate(delta):
        for k in reversed(range(len(layers))):
            squares[k] += d @ d
            if k:
                d = layers[k][0] @ d * f_grad(Zs[k - 1][i])
    return tuple(np.sqrt(squares))


@wrong("delta_norms", says="The norms run from the last layer to the first")
def norms_last_layer_first(layers, Zs, delta, f_grad):
    return [np.linalg.norm(d) for d in errors(layers, Zs, delta, f_grad)][::-1]


@wrong("delta_norms", says="The norm is not the root of the sum of the squares of all the")
def norms_spectral(layers, Zs, delta, f_grad):
    return [np.linalg.norm(d, 2) for d in errors(layers, Zs, delta, f_grad)]


@wrong("delta_norms", says="These are the squares of the norms")
def norms_without_the_root(layers, Zs, delta, f_grad):
    return [np.sum(d**2) for d in errors(layers, Zs, delta, f_grad)]


@wrong("delta_norms", says="The last layer's slope is applied again")
def norms_last_slope_twice(layers, Zs, delta, f_grad):
    return [np.linalg.norm(d) for d in errors(layers, Zs, delta * f_grad(Zs[-1]), f_grad)]


@wrong("delta_norms", says="The norm of the last layer's own error is missing")
def norms_without_the_last(layers, Zs, delta, f_grad):
    return [np.linalg.norm(d) for d in errors(layers, Zs, delta, f_grad)[:-1]]


@wrong("delta_norms", says="The weights are not transposed on the way back")
def norms_untransposed(layers, Zs, delta, f_grad):
    return [np.linalg.norm(d) for d in errors([(W.T, b) for W, b in layers], Zs, delta, f_grad)]


@right("relu_weight_variance")
def variance_by_solving(d):
    v = sp.Symbol("v")
    return sp.solve(d * v / 2 - 1, v)[0]


@right("relu_weight_variance")
def variance_with_a_float(d):
    return 1 / (0.5 * d)


@wrong("relu_weight_variance", says="This is the standard deviation")
def variance_as_a_deviation(d):
    return sp.sqrt(2 / d)


@wrong("relu_weight_variance", says="This suits a layer with no activation")
def variance_without_the_relu(d):
    return 1 / d


@wrong("relu_weight_variance", says="The weights shrink the signal further")
def variance_halved(d):
    return 1 / (2 * d)


@right("he_init")
def he_by_loops(d, q, rng):
    return [[rng.normal(0, math.sqrt(2 / d)) for _ in range(q)] for _ in range(d)]


@right("he_init")
def he_uniform_and_transposed(d, q, rng):
    return rng.uniform(-1, 1, (q, d)).T * np.sqrt(6 / d)


@right("he_init")
def he_by_coin_flips(d, q, rng):
    return rng.choice([-1, 1], (d, q)) * np.sqrt(2 / d)


@right("he_init")
def he_laplace(d, q, rng):
    return rng.laplace(0, np.sqrt(1 / d), (d, q))


@wrong("he_init", says="The variance is used as the standard deviation")
def he_variance_as_scale(d, q, rng):
    return rng.normal(0, 2 / d, (d, q))


@wrong("he_init", says="The variance depends on the number of units")
def he_by_units(d, q, rng):
    return rng.normal(0, np.sqrt(2 / q), (d, q))


@wrong("he_init", says="No weight is negative")
def he_all_positive(d, q, rng):
    return rng.random((d, q)) * np.sqrt(2 / d)


@wrong("he_init", says="The weights must come from rng, and not from np.random or a")
def he_own_generator(d, q, rng):
    return np.random.default_rng(0).normal(0, np.sqrt(2 / d), (d, q))


@wrong("he_init", says="The variance is a third of what it should be")
def he_uniform_too_narrow(d, q, rng):
    return rng.uniform(-np.sqrt(2 / d), np.sqrt(2 / d), (d, q))


@wrong("he_init", says="Rows or columns repeat")
def he_one_row_repeated(d, q, rng):
    return np.tile(rng.normal(0, np.sqrt(2 / d), q), (d, 1))


@wrong("he_init", says="Every weight is the same number")
def one_draw_fills_the_matrix(d, q, rng):
    return np.ones((d, q)) * rng.normal(0, np.sqrt(2 / d))


@right("clip_by_norm")
def clip_by_loops(grads, limit):
    norm = math.sqrt(sum(v * v for g in grads for v in g.flat))
    return [each(lambda v: v * limit / norm if norm > limit else v, g) for g in grads]


@right("clip_by_norm")
def clip_by_concatenating(grads, limit):
    norm = np.linalg.norm(np.concatenate([g.ravel() for g in grads]))
    return tuple(g / max(1, norm / limit) for g in grads)


@right("clip_by_norm")
def clip_returning_the_same_list(grads, limit):
    scale = np.float64(limit) / joint_norm(grads)
    return grads if scale >= 1 else [scale * g for g in grads]


@wrong("clip_by_norm", says="Each array is clipped by its own norm, which turns the step")
def clip_each_array(grads, limit):
    return [g * limit / max(limit, np.linalg.norm(g)) for g in grads]


@wrong("clip_by_norm", says="Each entry is clipped by itself, which turns the step")
def clip_each_entry(grads, limit):
    return [np.clip(g, -limit, limit) for g in grads]


@wrong("clip_by_norm", says="A gradient below the limit is stretched")
def clip_always(grads, limit):
    return [g * limit / joint_norm(grads) for g in grads]


@wrong("clip_by_norm", says="The arrays' norms are added")
def clip_by_summed_norms(grads, limit):
    return [g * limit / max(limit, sum(map(np.linalg.norm, grads))) for g in grads]


@wrong("clip_by_norm", says="The result has norm 1")
def clip_to_one(grads, limit):
    return [g / joint_norm(grads) for g in grads] if joint_norm(grads) > limit else grads


@wrong("clip_by_norm", says="changes its argument grads")
def clip_in_a_shallow_copy(grads, limit):
    out, norm = grads.copy(), joint_norm(grads)
    for g in out:
        g *= limit / max(limit, norm)
    return out
