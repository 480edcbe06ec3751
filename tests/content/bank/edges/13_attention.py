import numpy as np

from course_lib.models.transformer import softmax
from tests.content.bank import right, wrong


def draws(P, rng):
    return np.array([rng.choice(len(p), p=p) for p in P])


@right("sample_tokens")
def by_gumbel_noise(logits, temperature, rng):
    return (logits / temperature + rng.gumbel(size=logits.shape)).argmax(axis=1)


@right("sample_tokens")
def by_running_totals(logits, temperature, rng):
    totals = softmax(logits / temperature).cumsum(axis=1)
    return list((totals < rng.random((len(logits), 1))).sum(axis=1))


@wrong("sample_tokens", says="an entry for every logit")
def probabilities(logits, temperature, rng):
    return softmax(logits / temperature)


@wrong("sample_tokens", says="A single token")
def first_row_only(logits, temperature, rng):
    return draws(softmax(logits[:1] / temperature), rng)[0]


@wrong("sample_tokens", says="wrapped in an array")
def a_column(logits, temperature, rng):
    return draws(softmax(logits / temperature), rng)[:, None]


@wrong("sample_tokens", says="Every row gets the same token")
def likeliest(logits, temperature, rng):
    return logits.argmax(axis=1)


@wrong("sample_tokens", says="has no effect")
def temperature_after_the_softmax(logits, temperature, rng):
    P = softmax(logits) / temperature
    return draws(P / P.sum(axis=1, keepdims=True), rng)


@wrong("sample_tokens", says="multiplied by the temperature")
def multiplied(logits, temperature, rng):
    return draws(softmax(logits * temperature), rng)


@wrong("sample_tokens", says="equally likely")
def uniform(logits, temperature, rng):
    return rng.integers(logits.shape[1], size=len(logits))


@wrong("sample_tokens", says="least likely token")
def negated(logits, temperature, rng):
    return draws(softmax(-logits / temperature), rng)


@wrong("sample_tokens", says="must come from rng")
def own_generator(logits, temperature, rng):
    return draws(softmax(logits / temperature), np.random.default_rng(0))


@wrong("sample_tokens", says="probabilities of one row")
def first_rows_probabilities(logits, temperature, rng):
    return rng.choice(logits.shape[1], len(logits), p=softmax(logits[0] / temperature))


@right("attention")
def hidden_by_a_large_number(Q, K, V, mask):
    return softmax(Q @ K.swapaxes(-1, -2) / Q.shape[-1] ** 0.5 - 1e9 * ~mask) @ V


@wrong("attention", says="not for a stack")
def mask_as_an_index(Q, K, V, mask):
    S = Q @ K.swapaxes(-1, -2) / Q.shape[-1] ** 0.5
    S[~mask] = -np.inf
    return softmax(S) @ V


@wrong("attention_backward", says="not for a stack")
def all_axes_reversed(grad, Q, K, V, mask):
    P = softmax(np.where(mask, Q @ K.T / Q.shape[-1] ** 0.5, -np.inf))
    dP = grad @ V.T
    dS = P * (dP - (dP * P).sum(axis=-1, keepdims=True)) / Q.shape[-1] ** 0.5
    return dS @ K, dS.T @ Q, P.T @ grad
