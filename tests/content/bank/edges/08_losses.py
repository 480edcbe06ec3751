import math

import numpy as np

from tests.content.bank import equivalent, right, wrong

equivalent("triplet_grad", "active = margin + near >= far", because="no triplet is on the border")
equivalent("kl_divergence", "if np.all(q == 0):", because="dividing by 0 gives inf too")


def _shifted(Z):
    return Z - Z.max(axis=1, keepdims=True)


def _normalised(E):
    return E / E.sum(axis=1, keepdims=True)


def _log_softmax(Z):
    return Z - np.logaddexp.reduce(Z, axis=1, keepdims=True)


@right("softmax")
def by_logarithms(Z):
    return np.exp(_log_softmax(Z))


@wrong("softmax", says="whole matrix sums to 1")
def one_total(Z):
    return np.exp(_shifted(Z)) / np.exp(_shifted(Z)).sum()


@wrong("softmax", says="transposed")
def classes_as_rows(Z):
    return by_logarithms(Z).T


@wrong("softmax", says="exponential overflows")
def unshifted(Z):
    return _normalised(np.exp(Z))


@wrong("softmax", says="raises an error on overflow")
def python_exp(Z):
    return _normalised(np.vectorize(math.exp)(Z))


@wrong("softmax", says="logits are clipped")
def clipped(Z):
    return unshifted(np.clip(Z, -500, 500))


@wrong("softmax", says="One shift serves")
def global_shift(Z):
    return unshifted(Z - Z.max())


@wrong("softmax", says="wide spread")
def mean_shift(Z):
    return unshifted(Z - Z.mean(axis=1, keepdims=True))


def _picked(M, labels):
    return M[np.arange(len(M)), labels]


@right("cross_entropy")
def from_log_softmax(Z, labels):
    return -_picked(_log_softmax(Z), labels).mean()


@wrong("cross_entropy", says="underflows to 0 before")
def log_of_softmax(Z, labels):
    return -np.log(_picked(by_logarithms(Z), labels)).mean()


@wrong("cross_entropy", says="small number added")
def with_epsilon(Z, labels):
    return -np.log(_picked(by_logarithms(Z), labels) + 1e-12).mean()


@wrong("cross_entropy", says="exponential overflows")
def unshifted_loss(Z, labels):
    return np.mean(np.log(np.exp(Z).sum(axis=1)) - _picked(Z, labels))


@wrong("cross_entropy", says="raises an error on overflow")
def python_loss(Z, labels):
    return np.mean([math.log(sum(map(math.exp, z))) - z[t] for z, t in zip(Z, labels)])


@wrong("cross_entropy", says="One shift serves")
def globally_shifted_loss(Z, labels):
    return unshifted_loss(Z - Z.max(), labels)


@right("logit_gradient")
def by_cases(p, y):
    return y * (p - 1) + (1 - y) * p


@wrong("logit_gradient", says="wrong sign")
def downhill(p, y):
    return y - p


def _one_hot(Z, labels):
    return np.eye(Z.shape[1])[labels]


@wrong("cross_entropy_grad", says="exponential overflows")
def unshifted_gradient(Z, labels):
    return (unshifted(Z) - _one_hot(Z, labels)) / len(Z)


@wrong("cross_entropy_grad", says="One shift serves")
def globally_shifted_gradient(Z, labels):
    return unshifted_gradient(Z - Z.max(), labels)


@wrong("entropy", says="close, but not exact")
def entropy_with_epsilon(p):
    return -np.sum(p * np.log(p + 1e-8))


@wrong("entropy", says="0 times log 0")
def zeros_kept(p):
    return -np.sum(p * np.log(p))


@right("kl_divergence")
def masked_terms(p, q):
    return np.where(p > 0, p * np.log(p / q), 0).sum()


@wrong("kl_divergence", says="0 times log 0")
def unmasked(p, q):
    return np.sum(p * np.log(p / q))


@wrong("kl_divergence", says="both 0")
def any_zero_in_q(p, q):
    return np.inf if (q == 0).any() else masked_terms(p, q)


@wrong("kl_divergence", says="must be infinite")
def zeros_of_q_dropped(p, q):
    return masked_terms(p[q > 0], q[q > 0])


@wrong("kl_divergence", says="must be infinite")
def kl_with_epsilon(p, q):
    return masked_terms(p, q + 1e-12)


@wrong("kl_divergence", says="tiny probability")
def nearly_zero(p, q):
    return masked_terms(p, np.where(np.isclose(q, 0), 0, q))


def _gaps(A, P, N, power=1, **norm):
    norm = {"axis": 1} | norm
    return np.linalg.norm(A - P, **norm) ** power - np.linalg.norm(A - N, **norm) ** power


def _hinges(gaps, margin):
    return np.maximum(0, margin + gaps)


def _unit(D):
    return D / np.linalg.norm(D, axis=1, keepdims=True)


@right("triplet_grad")
def unit_vectors(A, P, N, margin):
    active = _hinges(_gaps(A, P, N), margin)[:, None] > 0
    return active * np.array([_unit(A - P) - _unit(A - N), _unit(P - A), _unit(A - N)])


@wrong("softmax", says="The shift is taken off in only one of the top and the bottom")
def only_the_top_shifted(Z):
    return np.exp(Z - Z.max(axis=1, keepdims=True)) / np.exp(Z).sum(axis=1, keepdims=True)


@wrong("kl_divergence", says="A tiny p is treated as 0")
def tiny_truth_dropped(p, q):
    return np.where(p > 1e-12, p * np.log(p / q), 0).sum()


@wrong("kl_divergence", says="huge finite number")
def infinity_made_finite(p, q):
    return np.nan_to_num(p * np.log(p / q)).sum()


@wrong("softmax", says="float32")
def single_precision(Z):
    Z = Z.astype(np.float32)
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


@wrong("cross_entropy_grad", says="float32")
def single_precision_gradient(Z, labels):
    return (single_precision(Z) - np.eye(Z.shape[1])[labels]) / len(Z)


@wrong("cross_entropy", says="float32")
def single_precision_loss(Z, labels):
    Z = Z.astype(np.float32)
    return np.logaddexp.reduce(Z - Z[np.arange(len(Z)), labels, None], axis=1).mean()
