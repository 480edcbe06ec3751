"""Answers to chapter 8, written from the task text alone."""

import math

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def normalised(E, axis=1):
    return E / E.sum(axis=axis, keepdims=True)


def shifted(Z):
    return Z - Z.max(axis=1, keepdims=True)


def probabilities(Z):
    return normalised(np.exp(shifted(Z)))


def log_total(Z):
    return np.logaddexp.reduce(Z, axis=1)


def picked(Z, labels):
    return Z[np.arange(len(Z)), labels]


def one_hot(Z, labels):
    return np.eye(Z.shape[1])[labels]


def distances(U, V):
    return np.linalg.norm(U - V, axis=1)


def directions(U, V):
    return (U - V) / distances(U, V)[:, None]


def shortfalls(A, P, N, margin):
    return margin + distances(A, P) - distances(A, N)


def pulls(A, P, N, margin):
    active = shortfalls(A, P, N, margin)[:, None] > 0
    return active * directions(A, P), active * directions(A, N)


@right("absolute_loss")
def absolute_by_loop(Y_hat, Y):
    return sum(abs(a - b) for a, b in zip(Y_hat.flat, Y.flat, strict=True)) / len(Y)


@right("absolute_loss")
def absolute_by_norm(Y_hat, Y):
    return np.linalg.norm((Y_hat - Y).reshape(len(Y), -1), 1, axis=1).mean()


@right("absolute_loss")
def absolute_as_a_0d_array(Y_hat, Y):
    return np.array(abs(Y - Y_hat).mean(axis=0).sum())


@wrong("absolute_loss", says="The outputs are averaged too")
def absolute_mean_of_all(Y_hat, Y):
    return np.abs(Y_hat - Y).mean()


@wrong("absolute_loss", says="The samples are summed")
def absolute_summed(Y_hat, Y):
    return np.abs(Y_hat - Y).sum()


@wrong("absolute_loss", says="An array of shape (n,) is treated as one sample with n")
def absolute_last_axis(Y_hat, Y):
    return np.abs(Y_hat - Y).sum(axis=-1).mean()


@wrong("absolute_loss", says="An axis is asked for that is not there")
def absolute_only_for_matrices(Y_hat, Y):
    return np.abs(Y_hat - Y).sum(axis=1).mean()


@wrong("absolute_loss", says="A sample's residuals are added before the absolute value is")
def absolute_after_the_sum(Y_hat, Y):
    return np.abs((Y_hat - Y).reshape(len(Y), -1).sum(axis=1)).mean()


@wrong("absolute_loss", says="The 1-norm of a matrix is its largest column sum")
def absolute_matrix_norm(Y_hat, Y):
    return np.linalg.norm(Y_hat - Y, 1) / len(Y)


@right("softmax")
def softmax_by_loops(Z):
    rows = [[math.exp(v - max(row)) for v in row] for row in Z]
    return [[v / sum(row) for v in row] for row in rows]


@right("softmax")
def softmax_by_logaddexp(Z):
    return np.exp(Z - log_total(Z)[:, None])


@right("softmax")
def softmax_by_differences(Z):
    return 1 / np.exp(Z[:, None, :] - Z[:, :, None]).sum(axis=2)


@wrong("softmax", says="The exponential overflows")
def softmax_unshifted(Z):
    return normalised(np.exp(Z))


@wrong("softmax", says="One shift serves the whole matrix, so a low row underflows")
def softmax_global_maximum(Z):
    return normalised(np.exp(Z - Z.max()))


@wrong("softmax", says="The exponential overflows on a row with a wide spread")
def softmax_shifted_by_the_mean(Z):
    return normalised(np.exp(Z - Z.mean(axis=1, keepdims=True)))


@wrong("softmax", says="Large logits are clipped, which loses the differences between")
def softmax_clipped(Z):
    return normalised(np.exp(np.clip(Z, -700, 700)))


@wrong("softmax", says="The row totals are laid along the columns")
def softmax_without_keepdims(Z):
    return np.exp(shifted(Z)) / np.exp(shifted(Z)).sum(axis=1)


@wrong("softmax", says="The whole matrix sums to 1")
def softmax_global_total(Z):
    return normalised(np.exp(shifted(Z)), axis=None)


@right("cross_entropy")
def cross_entropy_by_loops(Z, labels):
    total = 0
    for row, t in zip(Z.tolist(), labels, strict=True):
        total += math.log(sum(math.exp(v - max(row)) for v in row)) + max(row) - row[t]
    return total / len(Z)


@right("cross_entropy")
def cross_entropy_by_einsum(Z, labels):
    return np.einsum("nk,nk", log_total(Z)[:, None] - Z, one_hot(Z, labels)) / len(Z)


@right("cross_entropy")
def cross_entropy_from_the_true_logit(Z, labels):
    return log_total(Z - picked(Z, labels)[:, None]).mean()


@wrong("cross_entropy", says="The probability underflows to 0 before its logarithm is")
def cross_entropy_of_probabilities(Z, labels):
    return -np.log(picked(probabilities(Z), labels)).mean()


@wrong("cross_entropy", says="A confident error costs too little")
def cross_entropy_with_a_floor(Z, labels):
    return -np.log(np.maximum(picked(probabilities(Z), labels), 1e-300)).mean()


@wrong("cross_entropy", says="The rows are summed")
def cross_entropy_summed(Z, labels):
    return np.sum(log_total(Z) - picked(Z, labels))


@wrong("cross_entropy", says="The shift is taken off in one term and not in the other")
def cross_entropy_half_shifted(Z, labels):
    return np.mean(log_total(shifted(Z)) - picked(Z, labels))


@wrong("cross_entropy", says="Every row is paired with every label")
def cross_entropy_whole_columns(Z, labels):
    return np.mean(log_total(Z)[:, None] - Z[:, labels])


@wrong("cross_entropy", says="The mean runs over all n times k entries")
def cross_entropy_mean_of_all(Z, labels):
    return np.mean((log_total(Z)[:, None] - Z) * one_hot(Z, labels))


@right("logit_gradient")
def logit_gradient_negated_twice(p, y):
    return -(y - p)


@right("logit_gradient")
def logit_gradient_by_cases(p, y):
    return y * (p - 1) + (1 - y) * p


@wrong("logit_gradient", says="The result has the wrong sign")
def logit_gradient_uphill(p, y):
    return y - p


@wrong("logit_gradient", says="This is right only for the true class")
def logit_gradient_true_class_only(p, y):
    return p - 1


@wrong("logit_gradient", says="This is the derivative with respect to the probability")
def logit_gradient_by_probability(p, y):
    return -y / p


@right("cross_entropy_grad")
def gradient_by_loops(Z, labels):
    return [
        [(p - (j == t)) / len(Z) for j, p in enumerate(row)]
        for row, t in zip(probabilities(Z), labels, strict=True)
    ]


@right("cross_entropy_grad")
def gradient_by_logaddexp(Z, labels):
    return (np.exp(Z - log_total(Z)[:, None]) - one_hot(Z, labels)) / len(Z)


@right("cross_entropy_grad")
def gradient_by_subtract_at(Z, labels):
    G = probabilities(Z) / len(Z)
    np.subtract.at(G, (range(len(Z)), labels), 1 / len(Z))
    return G


@wrong("cross_entropy_grad", says="This is the gradient of the sum")
def gradient_of_the_sum(Z, labels):
    return probabilities(Z) - one_hot(Z, labels)


@wrong("cross_entropy_grad", says="The divisor is the number of classes")
def gradient_over_classes(Z, labels):
    return (probabilities(Z) - one_hot(Z, labels)) / Z.shape[1]


@wrong("cross_entropy_grad", says="Only one of the two terms is divided by n")
def gradient_without_brackets(Z, labels):
    return probabilities(Z) - one_hot(Z, labels) / len(Z)


@wrong("cross_entropy_grad", says="The logits are used where the probabilities belong")
def gradient_of_logits(Z, labels):
    return (Z - one_hot(Z, labels)) / len(Z)


@wrong("cross_entropy_grad", says="The number of classes seems to come from the labels")
def gradient_classes_from_labels(Z, labels):
    return (probabilities(Z) - np.eye(labels.max() + 1)[labels]) / len(Z)


@wrong("cross_entropy_grad", says="Every row is paired with every label")
def gradient_whole_columns(Z, labels):
    G = probabilities(Z)
    G[:, labels] -= 1
    return G / len(Z)


@right("entropy")
def entropy_by_loop(p):
    return sum(-v * math.log(v) for v in p if v)


@right("entropy")
def entropy_by_nansum(p):
    return -np.nansum(p * np.log(p))


@right("entropy")
def entropy_with_a_harmless_floor(p):
    return -p @ np.log(np.maximum(p, 1e-300))


@wrong("entropy", says="0 times log 0 is nan in floating point")
def entropy_unguarded(p):
    return -np.sum(p * np.log(p))


@wrong("entropy", says="The logarithm is not the natural one")
def entropy_in_bits(p):
    return -p[p > 0] @ np.log2(p[p > 0])


@wrong("entropy", says="The sign is wrong")
def entropy_negated(p):
    return p[p > 0] @ np.log(p[p > 0])


@wrong("entropy", says="The values are close, but not exact")
def entropy_with_epsilon(p):
    return -p @ np.log(p + 1e-6)


@wrong("entropy", says="The terms are averaged")
def entropy_averaged(p):
    return -np.mean(p[p > 0] * np.log(p[p > 0]))


@wrong("entropy", says="changes its argument p")
def entropy_overwriting_zeros(p):
    p[p == 0] = 1
    return -p @ np.log(p)


@right("extra_length")
def extra_as_a_difference(p, q):
    return -sum(p[j] * sp.log(q[j]) for j in range(3)) + p.dot(p.applyfunc(sp.log))


@right("extra_length")
def extra_with_the_last_eliminated(p, q):
    return sum(a * sp.log(a / b) for a, b in zip([p[0], p[1], 1 - p[0] - p[1]], q, strict=True))


@wrong("extra_length", says="The result has the wrong sign")
def extra_upside_down(p, q):
    return sum(p[j] * sp.log(q[j] / p[j]) for j in range(3))


@wrong("extra_length", says="The logarithms are weighted by q")
def extra_weighted_by_the_model(p, q):
    return sum(q[j] * sp.log(p[j] / q[j]) for j in range(3))


@wrong("extra_length", says="A difference of logarithms is the logarithm of a quotient")
def extra_quotient_of_logs(p, q):
    return sum(p[j] * sp.log(p[j]) / sp.log(q[j]) for j in range(3))


@right("kl_divergence")
def kl_by_loop(p, q):
    return sum(a * math.log(a / b) if b else math.inf for a, b in zip(p, q, strict=True) if a)


@right("kl_divergence")
def kl_by_where(p, q):
    return np.where(p > 0, p * (np.log(p) - np.log(q)), 0).sum()


@right("kl_divergence")
def kl_by_a_product(p, q):
    return np.log(np.prod((p / q) ** p))


@wrong("kl_divergence", says="0 times log 0 is nan in floating point")
def kl_unguarded(p, q):
    return np.sum(p * np.log(p / q))


@wrong("kl_divergence", says="p and q have changed places")
def kl_reversed(p, q):
    return np.nansum(q * np.log(q / p))


@wrong("kl_divergence", says="Where only q is 0 the result must be infinite")
def kl_with_epsilon(p, q):
    return np.sum(p * np.log((p + 1e-12) / (q + 1e-12)))


@wrong("kl_divergence", says="Where only q is 0 the result must be infinite")
def kl_skipping_impossible(p, q):
    return sum(a * np.log(a / b) for a, b in zip(p, q, strict=True) if a and b)


@wrong("kl_divergence", says="Where p and q are both 0, the outcome contributes nothing")
def kl_infinite_at_any_zero(p, q):
    return np.inf if (q == 0).any() else np.nansum(p * np.log(p / q))


@wrong("kl_divergence", says="A tiny probability is treated as 0, or raised to a floor")
def kl_by_isclose(p, q):
    return np.inf if (np.isclose(q, 0) & (p > 0)).any() else np.nansum(p * np.log(p / q))


@right("triplet_loss")
def triplet_by_loop(A, P, N, margin):
    return sum(
        max(0, margin + math.dist(a, p) - math.dist(a, n)) for a, p, n in zip(A, P, N, strict=True)
    )


@right("triplet_loss")
def triplet_by_einsum(A, P, N, margin):
    near, far = (np.sqrt(np.einsum("ij,ij->i", D, D)) for D in (A - P, A - N))
    return np.clip(margin + near - far, 0, None).sum()


@right("triplet_loss")
def triplet_by_mask(A, P, N, margin):
    s = shortfalls(A, P, N, margin)
    return s[s > 0].sum()


@wrong("triplet_loss", says="The distances are squared")
def triplet_squared(A, P, N, margin):
    return np.maximum(0, margin + distances(A, P) ** 2 - distances(A, N) ** 2).sum()


@wrong("triplet_loss", says="The triplets are averaged")
def triplet_averaged(A, P, N, margin):
    return np.maximum(0, shortfalls(A, P, N, margin)).mean()


@wrong("triplet_loss", says="A good triplet cancels a bad one")
def triplet_hinge_after_sum(A, P, N, margin):
    return max(0, shortfalls(A, P, N, margin).sum())


@wrong("triplet_loss", says="One norm is taken over the whole matrix")
def triplet_one_norm(A, P, N, margin):
    return max(0, margin + np.linalg.norm(A - P) - np.linalg.norm(A - N))


@wrong("triplet_loss", says="The positive and the negative have changed places")
def triplet_swapped(A, P, N, margin):
    return np.maximum(0, shortfalls(A, N, P, margin)).sum()


@wrong("triplet_loss", says="Only the worst triplet counts")
def triplet_by_np_max(A, P, N, margin):
    return np.sum(np.max(shortfalls(A, P, N, margin), 0))


@right("triplet_grad")
def triplet_grad_by_loop(A, P, N, margin):
    rows = []
    for a, p, n in zip(A, P, N, strict=True):
        near, far = math.dist(a, p), math.dist(a, n)
        on = margin + near > far
        dp, dn = on * (p - a) / near, on * (a - n) / far
        rows.append([list(-dp - dn), list(dp), list(dn)])
    return [list(part) for part in zip(*rows, strict=True)]


@right("triplet_grad")
def triplet_grad_stacked(A, P, N, margin):
    return np.einsum("gs,snd->gnd", [[1, -1], [-1, 0], [0, 1]], pulls(A, P, N, margin))


@right("triplet_grad")
def triplet_grad_with_a_tiny_guard(A, P, N, margin):
    on = (shortfalls(A, P, N, margin) >= 0)[:, None]
    U, V = ((A - B) / (distances(A, B)[:, None] + 1e-12) for B in (P, N))
    return on * (U - V), on * -U, on * V


@wrong("triplet_grad", says="A triplet that is not active gets a gradient")
def triplet_grad_always_active(A, P, N, margin):
    U, V = directions(A, P), directions(A, N)
    return U - V, -U, V


@wrong("triplet_grad", says="The differences are not divided by the distances")
def triplet_grad_not_normalised(A, P, N, margin):
    on = shortfalls(A, P, N, margin)[:, None] > 0
    return on * (N - P), on * (P - A), on * (A - N)


@wrong("triplet_grad", says="dN has the wrong sign")
def triplet_grad_negative_pulled(A, P, N, margin):
    U, V = pulls(A, P, N, margin)
    return U - V, -U, -V


@wrong("triplet_grad", says="dA holds only one of the two distances")
def triplet_grad_anchor_once(A, P, N, margin):
    U, V = pulls(A, P, N, margin)
    return U, -U, V


@wrong("triplet_grad", says="A triplet inside the margin is treated as not active")
def triplet_grad_without_margin(A, P, N, margin):
    U, V = pulls(A, P, N, 0)
    return U - V, -U, V


@wrong("triplet_grad", says="The three gradients are the same")
def triplet_grad_one_shared_array(A, P, N, margin):
    dA = dP = dN = np.zeros_like(A)
    U, V = pulls(A, P, N, margin)
    dA[:], dP[:], dN[:] = U - V, -U, V
    return dA, dP, dN
