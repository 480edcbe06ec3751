"""Answers to chapter 13, written from the task text alone."""

import bisect
import itertools
import math
from collections import defaultdict
from functools import reduce
from itertools import chain, pairwise
from math import cos, sin

import numpy as np
import sympy as sp

from course_lib.models.transformer import softmax
from tests import harness
from tests.content.bank import right, wrong

SOLVED = harness.exercises("13_attention")["attention"].namespace
attention_scores = SOLVED["attention_scores"]
attention = SOLVED["attention"]
softmax_backward = SOLVED["softmax_backward"]
split_heads = SOLVED["split_heads"]
merge_heads = SOLVED["merge_heads"]


@right("embed")
def by_one_hot_rows(tokens, E):
    return np.einsum("ntv,vd->ntd", (tokens[..., None] == np.arange(len(E))).astype(float), E)


@right("embed")
def from_a_dictionary(tokens, E):
    table = dict(enumerate(E.tolist()))
    return np.array([[table[token] for token in text] for text in tokens.tolist()])


@wrong("embed", says="fetched by position")
def by_position(tokens, E):
    n, T = tokens.shape
    return np.array([[E[t] for t in range(T)] for i in range(n)])


@wrong("embed", says="np.take does without an axis")
def take_without_an_axis(tokens, E):
    return np.take(E, tokens)


@wrong("embed", says="Only the first text")
def from_one_and_first_text(tokens, E):
    return np.array([E[token - 1] for token in tokens[0]])


@right("embed_backward")
def by_bincount(grad, tokens, E):
    return np.stack(
        [
            np.bincount(tokens.ravel(), weights=grad[..., c].ravel(), minlength=len(E))
            for c in range(E.shape[1])
        ],
        axis=1,
    )


@right("embed_backward")
def grouped_by_token(grad, tokens, E):
    uses = defaultdict(list)
    for place, token in np.ndenumerate(tokens):
        uses[int(token)].append(grad[place])
    return np.array([sum(uses[token], np.zeros(E.shape[1])) for token in range(len(E))])


@wrong("embed_backward", says="repeated within a text")
def repeats_in_a_text_lost(grad, tokens, E):
    dE = np.zeros(E.shape)
    for text, g in zip(tokens, grad):
        dE[text] += g
    return dE


@wrong("embed_backward", says="rows only for the tokens that occur")
def means_of_the_tokens_seen(grad, tokens, E):
    return np.array([grad[tokens == token].mean(axis=0) for token in np.unique(tokens)])


@wrong("embed_backward", says="Start from zeros")
def starts_from_the_table(grad, tokens, E):
    dE = E.copy()
    np.add.at(dE, tokens, grad)
    return dE


@right("dot_product_variance")
def as_a_sum(d, a, b):
    i = sp.Dummy("i", integer=True)
    return sp.summation((a * b) ** 2 - 0**2, (i, 1, d))


@wrong("dot_product_variance", says="The two variances are added")
def variances_added(d, a, b):
    return d * (a**2 + b**2)


@right("attention_scores")
def by_broadcasting(Q, K):
    return (Q[..., :, None, :] * K[..., None, :, :]).mean(axis=-1) * Q.shape[-1] ** 0.5


@right("attention_scores")
def matrix_by_matrix(Q, K):
    S = np.empty(Q.shape[:-1] + (K.shape[-2],))
    for front in np.ndindex(Q.shape[:-2]):
        S[front] = np.inner(Q[front], K[front]) / math.sqrt(Q.shape[-1])
    return S


@wrong("attention_scores", says="The scale counts the queries or the keys")
def width_after_transposing(Q, K):
    K = np.swapaxes(K, -1, -2)
    return Q @ K / np.sqrt(K.shape[-1])


@wrong("attention_scores", says="their transposes")
def first_axes_swapped_and_no_root(Q, K):
    return Q @ np.swapaxes(K, 0, 1) / Q.shape[-1]


@wrong("attention_scores", says="already the weights")
def softmax_too_soon(Q, K):
    return softmax(Q @ np.swapaxes(K, -1, -2) / np.sqrt(Q.shape[-1]))


@right("causal_mask")
def by_running_sums(T):
    return np.eye(T, dtype=int).cumsum(axis=0)


@right("causal_mask")
def from_lists(T):
    return np.array([[True] * (i + 1) + [False] * (T - i - 1) for i in range(T)])


@wrong("causal_mask", says="only itself and the one before")
def only_the_one_before(T):
    return np.array([[j == i or j == i - 1 for j in range(T)] for i in range(T)])


@wrong("causal_mask", says="numbers to add to the scores")
def additive_mask(T):
    return np.where(np.tri(T) == 1, 0.0, -np.inf)


@wrong("causal_mask", says="True marks the hidden keys")
def upper_triangle(T):
    mask = np.zeros((T, T), dtype=bool)
    for i in range(T):
        for j in range(i):
            mask[j, i] = True
    return mask


@right("attention")
def visible_keys_only(Q, K, V, mask):
    rows = []
    for i, allowed in enumerate(mask):
        seen = np.flatnonzero(allowed)
        rows.append(softmax(attention_scores(Q[..., [i], :], K[..., seen, :])) @ V[..., seen, :])
    return np.concatenate(rows, axis=-2)


@right("attention")
def in_logarithms(Q, K, V, mask):
    with np.errstate(divide="ignore"):
        S = attention_scores(Q, K) + np.log(mask.astype(float))
    log_P = S - np.logaddexp.reduce(S, axis=-1, keepdims=True)
    return np.einsum("...ij,...jc->...ic", np.exp(log_P), V)


@wrong("attention", says="0 times infinity is nan")
def zero_times_infinity(Q, K, V, mask):
    S = attention_scores(Q, K) + (1 - mask) * -np.inf
    return softmax(S) @ V


@wrong("attention", says="read the wrong way round")
def mask_reversed_and_scaled_twice(Q, K, V, mask):
    S = attention_scores(Q, K) / np.sqrt(Q.shape[-1])
    return softmax(np.where(mask, -np.inf, S)) @ V


@wrong("attention", says="not low enough")
def minus_a_thousand(Q, K, V, mask):
    return softmax(np.where(mask, attention_scores(Q, K), -1000.0)) @ V


@right("softmax_jacobian")
def by_differentiating(p_i, p_j):
    a, b = sp.Dummy("a"), sp.Dummy("b")
    p = p_i * sp.exp(a) / (p_i * sp.exp(a) + p_j * sp.exp(b) + 1 - p_i - p_j)
    return tuple(sp.diff(p, s).subs({a: 0, b: 0}) for s in (a, b))


@wrong("softmax_jacobian", says="taken to have no effect")
def no_cross_term(p_i, p_j):
    return p_i * (1 - p_i), sp.Integer(0)


@right("softmax_backward")
def by_jacobians(grad, P):
    J = np.einsum("...i,ij->...ij", P, np.eye(P.shape[-1])) - np.einsum("...i,...j->...ij", P, P)
    return np.einsum("...i,...ij->...j", grad, J)


@right("softmax_backward")
def row_by_row(grad, P):
    T = P.shape[-1]
    rows = [
        p * (g - np.average(g, weights=p)) for g, p in zip(grad.reshape(-1, T), P.reshape(-1, T))
    ]
    return np.reshape(rows, P.shape)


@wrong("softmax_backward", says="without their weights")
def plain_mean(grad, P):
    return P * (grad - grad.mean(axis=-1, keepdims=True))


@wrong("softmax_backward", says="The softmax is applied again")
def softmax_again_and_one_sum(grad, P):
    P = softmax(P)
    return P * (grad - np.sum(grad * P))


@wrong("softmax_backward", says="subtracted twice")
def own_term_twice(grad, P):
    return grad * P * (1 - P) - P * (grad * P).sum(axis=-1, keepdims=True)


@right("attention_backward")
def query_by_query(grad, Q, K, V, mask):
    dQ, dK, dV = np.zeros(Q.shape), np.zeros(K.shape), np.zeros(V.shape)
    scale = Q.shape[-1] ** -0.5
    for front in np.ndindex(Q.shape[:-2]):
        for i, allowed in enumerate(mask):
            seen = np.flatnonzero(allowed)
            q, keys, values, g = Q[front][i], K[front][seen], V[front][seen], grad[front][i]
            p = softmax((keys @ q * scale)[None])[0]
            ds = softmax_backward(values @ g, p) * scale
            dQ[front][i] = ds @ keys
            dK[front][seen] += np.outer(ds, q)
            dV[front][seen] += np.outer(p, g)
    return dQ, dK, dV


@right("attention_backward")
def by_einsum(grad, Q, K, V, mask):
    T = K.shape[-2]
    P = attention(Q, K, np.broadcast_to(np.eye(T), K.shape[:-2] + (T, T)), mask)
    shared = np.einsum("...ic,...ic->...i", grad, P @ V)
    dS = P * (np.einsum("...ic,...jc->...ij", grad, V) - shared[..., None]) / Q.shape[-1] ** 0.5
    return tuple(
        np.einsum(rule, A, B)
        for rule, A, B in [
            ("...ij,...jr->...ir", dS, K),
            ("...ij,...ir->...jr", dS, Q),
            ("...ij,...ic->...jc", P, grad),
        ]
    )


@wrong("attention_backward", says="recomputed without the mask")
def masked_afterwards(grad, Q, K, V, mask):
    P = softmax(attention_scores(Q, K))
    dS = softmax_backward(grad @ np.swapaxes(V, -1, -2), P) * mask / np.sqrt(Q.shape[-1])
    return dS @ K, np.swapaxes(dS, -1, -2) @ Q, np.swapaxes(P * mask, -1, -2) @ grad


@wrong("attention_backward", says="gets the wrong arguments")
def arguments_swapped_and_scale_undone(grad, Q, K, V, mask):
    P = softmax(np.where(mask, attention_scores(Q, K), -np.inf))
    dS = softmax_backward(P, grad @ np.swapaxes(V, -1, -2)) * np.sqrt(Q.shape[-1])
    return dS @ K, np.swapaxes(dS, -1, -2) @ Q, np.swapaxes(P, -1, -2) @ grad


@wrong("attention_backward", says="never uses its argument V")
def only_the_values(grad, Q, K, V, mask):
    P = softmax(np.where(mask, attention_scores(Q, K), -np.inf))
    dV = np.swapaxes(P, -1, -2) @ grad
    return np.zeros(Q.shape), np.zeros(K.shape), dV


@right("split_heads")
def by_hsplit(X, heads):
    return np.array([np.hsplit(text, heads) for text in X])


@right("split_heads")
def by_selection_matrices(X, heads):
    d = X.shape[-1]
    return np.einsum("ntd,hwd->nhtw", X, np.eye(d).reshape(heads, d // heads, d))


@wrong("split_heads", says="dealt to the heads in turn")
def columns_dealt_in_turn(X, heads):
    return np.stack([X[:, :, h::heads] for h in range(heads)], axis=1)


@wrong("split_heads", says="so they overlap")
def overlapping_and_heads_first(X, heads):
    w = X.shape[2] // heads
    return np.array([X[:, :, h : h + w] for h in range(heads)])


@wrong("split_heads", says="a float, as / always gives")
def float_width(X, heads):
    n, T, d = X.shape
    return X.reshape(n, T, heads, d / heads).transpose(0, 2, 1, 3)


@right("merge_heads")
def by_dstack(H):
    return np.dstack([H[:, h] for h in range(H.shape[1])])


@right("merge_heads")
def by_chaining(H):
    return np.array([[list(chain(*position)) for position in zip(*text)] for text in H.tolist()])


@wrong("merge_heads", says="A reshape alone")
def swap_thrown_away(H):
    n, heads, T, w = H.shape
    H.swapaxes(1, 2)
    return H.reshape(n, T, heads * w)


@wrong("merge_heads", says="added or averaged")
def heads_averaged(H):
    return H.mean(axis=1)


@wrong("merge_heads", says="interleaved")
def heads_last(H):
    n, heads, T, w = H.shape
    return H.transpose(0, 2, 3, 1).reshape(n, T, heads * w)


@right("multi_head_attention")
def head_by_head(X, W_Q, W_K, W_V, W_O, heads, attend):
    # Each head has its own columns of W_Q, W_K and W_V, and its own rows of W_O.
    groups = np.split(np.arange(X.shape[-1]), heads)
    return sum(attend(X @ W_Q[:, c], X @ W_K[:, c], X @ W_V[:, c]) @ W_O[c] for c in groups)


@right("multi_head_attention")
def one_wide_projection(X, W_Q, W_K, W_V, W_O, heads, attend):
    roles = np.split(X @ np.hstack([W_Q, W_K, W_V]), 3, axis=-1)
    found = attend(*(split_heads(role, heads) for role in roles))
    return np.einsum("nhtw,hwd->ntd", found, W_O.reshape(heads, -1, W_O.shape[1]))


@wrong("multi_head_attention", says="one wide head")
def attends_before_splitting(X, W_Q, W_K, W_V, W_O, heads, attend):
    out = attend(X @ W_Q, X @ W_K, X @ W_V)
    return merge_heads(split_heads(out, heads)) @ W_O


@wrong("multi_head_attention", says="One matrix serves two roles")
def keys_as_values_and_residual(X, W_Q, W_K, W_V, W_O, heads, attend):
    Q = split_heads(X @ W_Q, heads)
    K = split_heads(X @ W_K, heads)
    V = split_heads(X @ W_K, heads)
    return X + merge_heads(attend(Q, K, V)) @ W_O


@wrong("multi_head_attention", says="as many columns on the left as rows")
def splits_before_projecting(X, W_Q, W_K, W_V, W_O, heads, attend):
    H = split_heads(X, heads)
    return merge_heads(attend(H @ W_Q, H @ W_K, H @ W_V)) @ W_O


@right("position_codes")
def by_complex_numbers(T, d, base):
    hands = np.exp(1j * np.outer(range(T), np.geomspace(1, 1 / base, d // 2, endpoint=False)))
    return np.dstack([hands.imag, hands.real]).reshape(T, d)


@right("position_codes")
def in_loops(T, d, base):
    return np.array(
        [
            [wave(t / base ** (c / d)) for c in range(0, d, 2) for wave in (sin, cos)]
            for t in range(T)
        ]
    )


@wrong("position_codes", says="The exponent is doubled")
def exponent_doubled(T, d, base):
    codes = np.zeros((T, d))
    for i in range(0, d, 2):
        angle = np.arange(T) * base ** (-2 * i / d)
        codes[:, i], codes[:, i + 1] = np.sin(angle), np.cos(angle)
    return codes


@wrong("position_codes", says="The positions start at 1")
def from_one_and_sines_first(T, d, base):
    angles = np.arange(1, T + 1)[:, None] * base ** (-2 * np.arange(d // 2) / d)
    return np.hstack([np.sin(angles), np.cos(angles)])


@wrong("position_codes", says="the whole exponent needs brackets")
def exponent_without_brackets(T, d, base):
    codes = np.zeros((T, d))
    for t in range(T):
        for i in range(d // 2):
            omega = base**-2 * i / d
            codes[t, 2 * i], codes[t, 2 * i + 1] = np.sin(omega * t), np.cos(omega * t)
    return codes


@right("transformer_block")
def by_reduce(X, attend, mlp, norm):
    return reduce(lambda line, branch: branch(norm(line)) + line, (attend, mlp), X)


@right("transformer_block")
def as_contributions(X, attend, mlp, norm):
    contributions = [X]
    for name, branch in {"attention": attend, "MLP": mlp}.items():
        contributions.append(branch(norm(np.sum(contributions, axis=0))))
        print(name, "added", contributions[-1].shape)
    return np.sum(contributions, axis=0)


@wrong("transformer_block", says="added to the block's input")
def second_skip_from_the_input(X, attend, mlp, norm):
    Y = X + attend(norm(X))
    return X + mlp(norm(Y))


@wrong("transformer_block", says="changes its argument X")
def in_place_and_normalised_late(X, attend, mlp, norm):
    X += norm(attend(X))
    X += norm(mlp(X))
    return X


@wrong("transformer_block", says="does not pass the arguments")
def attend_with_three_arguments(X, attend, mlp, norm):
    N = norm(X)
    X = X + attend(N, N, N)
    return X + mlp(norm(X))


@right("block_parameters")
def counted_by_head(d, q, h, T):
    dense = lambda inputs, units: (inputs + 1) * units
    return h * (3 * d * (d / h) + (d / h) * d) + dense(d, q) + dense(q, d)


@wrong("block_parameters", says="depends on h, but it should not")
def full_matrices_for_each_head(d, q, h, T):
    return 3 * h * d**2 + d**2 + 2 * (d * q + q)


@right("next_token_pairs")
def by_pairwise(texts):
    pairs = np.array([list(pairwise(text)) for text in texts])
    return pairs[..., 0], pairs[..., 1]


@right("next_token_pairs")
def by_deleting_columns(texts):
    return tuple(np.delete(texts, column, axis=1) for column in (-1, 0))


@wrong("next_token_pairs", says="A text is dropped in place of a position")
def texts_sliced(texts):
    return texts[:-1], texts[1:]


@wrong("next_token_pairs", says="its input plus 1")
def token_plus_one(texts):
    inputs = texts[:, :-1]
    return inputs, inputs + 1


@wrong("next_token_pairs", says="The inputs keep the last token")
def rolled_backwards(texts):
    return texts, np.roll(texts, 1, axis=1)


@right("sample_tokens")
def by_a_race(logits, temperature, rng):
    # A race: each token waits an exponential time at a rate equal to its weight.
    return np.argmin(np.log(rng.exponential(size=logits.shape)) - logits / temperature, axis=1)


@right("sample_tokens")
def by_bisection(logits, temperature, rng):
    drawn = []
    for row in logits.tolist():
        top = max(row)
        edges = list(itertools.accumulate(math.exp((z - top) / temperature) for z in row))
        drawn.append(bisect.bisect(edges, rng.random() * edges[-1]))
    return np.array(drawn)


@wrong("sample_tokens", says="The temperature has no effect")
def probabilities_divided(logits, temperature, rng):
    P = softmax(logits) / temperature
    return np.array([rng.choice(len(p), p=p / p.sum()) for p in P])


@wrong("sample_tokens", says="must be the index of a column")
def draws_a_logit(logits, temperature, rng):
    return np.array([rng.choice(row, p=p) for row, p in zip(logits, softmax(logits * temperature))])


@wrong("sample_tokens", says="multiplied by the temperature")
def times_the_temperature(logits, temperature, rng):
    return np.array([rng.choice(len(p), p=p) for p in softmax(logits * temperature)])
