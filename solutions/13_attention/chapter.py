# %% [markdown] id="title" blurb="Can a network learn where to look?"
# # 13. Attention and the transformer
#
# Someone reads you a telephone number, and then asks for its third digit. If you only listened, you
# had to keep all the digits in your head, not knowing which would be wanted. If you wrote them
# down, you just look. The Elman network of chapter 11 only listens. Can a network learn to look?
#
# It can, and the layer that does it is at the centre of today's language models. By the end you will
# be able to
#
# - explain attention as a soft look-up table, and write its forward and backward passes;
# - say why it needs a scale, a mask, several heads and positions;
# - assemble a transformer, train it to predict the next token, and let it write;
# - read, from its attention weights, where a trained model looks.
#
# You will need the softmax (chapter 8), backward rules (chapter 9), and Adam, layer normalisation
# and residual connections (chapter 12).

# %% id="setup"
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import attention as figures
from course_lib.figures import attention_steps as example
from course_lib.models import elman, engine, transformer
from course_lib.models.transformer import softmax

course_lib.use_language("en")

# %% [markdown] id="recall"
# ## A memory that fades
#
# Here is the telephone number as a game. A text opens with eight random digits. Six questions
# follow, each a letter and its answer: `a` asks for the first digit, `b` for the second, and so on
# to `h`. The spaces are only there for us.
#
# ```text
# 52907316 c9 a5 h6 c9 e7 b2
# ```
#
# A network reads from left to right, and after each letter it must say which digit comes next. Every
# text has new digits, so the answers cannot be kept in the weights. They must be **recalled** from
# the text.
#
# In an Elman network, the first digit can reach a question only through every state in between. To
# see what that journey does, we give an untrained network two texts that differ only in their first
# digit, and measure how far apart the two states are.


# %% id="show_fading" tags=["demo"]
@course_lib.demo()
def show_fading():
    rng = np.random.default_rng(0)
    texts = np.tile(transformer.recall_texts(1, rng), (2, 1))
    texts[:, 0] = 0, 1
    layers = elman.initial_layers(18, transformer.STATE, 18, rng)
    W, gaps = elman.parts(layers)[1], {}
    for gain in (0.5, 1, 2):
        W[:] = rng.normal(0, gain / np.sqrt(len(W)), W.shape)
        one, other = elman.states(layers, np.eye(18)[texts])
        gaps[gain] = np.linalg.norm(one - other, axis=1)
    figures.fading(gaps)
    return gaps


# %% [markdown] id="tokens"
# The gain sets the size of the recurrent weights. When they are small, the trace of the first digit
# shrinks by about half at every step. When they are large it grows, and so does every other
# disturbance. This is chapter 7's product again. There is a balance near a gain of 1, but even
# then one vector must hold all eight digits, ready for any question.
#
# So let us give up the summary. We will keep a vector for **every** position of the text, and let
# each position fetch what it needs from the others, in one step.
#
# ## From symbols to vectors
#
# A text is cut into pieces called **tokens**. Ours are single characters, and a language model's are
# mostly words and parts of words. The list of the $v$ possible tokens is the **vocabulary**, and a
# token is stored as its index in that list. Here $v = 18$: ten digits and eight letters.
#
# An index is only a name. Token 12 is not twice token 6, so it should not enter a weighted sum. We
# could make it one-hot and apply a dense layer with weights $E$. But a one-hot row times a matrix
# just picks out one row of the matrix, so we skip the product and fetch the row. That row is the
# token's **embedding**, and $E$ is learned like any other weights.

# %% [markdown] id="embed_task"
# ### Exercise: look up the embeddings
#
# `tokens` is an integer array (n, T): $n$ texts of $T$ tokens each, numbered from 0. `E` is (v, d),
# with a row for each token of the vocabulary. Return an array (n, T, d) that holds the embedding of
# each token of each text.


# %% answer="embed"
def embed(tokens: Array, E: Array) -> Array:
    """The embeddings (n, T, d) of integer tokens (n, T), from the table E (v, d)."""
    ### BEGIN SOLUTION
    return E[tokens]
    ### END SOLUTION


# %% test="embed" points=1
@course_lib.check
def embed_test(case):
    E = [[0.5, -1], [2, 3], [-4, 1.5], [7, 6]]
    case(np.array([[2, 0, 2], [1, 3, 0]]), E, gives=[[[-4, 1.5], [0.5, -1], [-4, 1.5]], [[2, 3], [7, 6], [0.5, -1]]])  # fmt: skip
    case(np.array([[1, 0], [2, 1]]), [[1, 2, 3], [4, 5, 6], [7, 8, 9]], gives=[[[4, 5, 6], [1, 2, 3]], [[7, 8, 9], [4, 5, 6]]])  # fmt: skip
    case(np.array([[1]]), [[2], [-3], [5]], gives=[[[-3]]], hint="Axes of length 1 are kept.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, T, v, d = rng.integers(1, 6, size=4)
        tokens, E = rng.integers(v, size=(n, T)), rng.normal(size=(v, d))
        case(tokens, E, gives=(tokens[:, :, None] == np.arange(v)) @ E)
    ### END HIDDEN TESTS


# %% [markdown] id="embed_backward_task"
# ### Exercise: the embedding's gradient
#
# Looking up a row copies it, and chapter 9 told you what becomes of a copy on the way back. A token
# may occur many times, in one text or in several, or not at all.
#
# `tokens` (n, T) and `E` (v, d) are as above, and `grad` (n, T, d) is the gradient of the embeddings.
# Return `dE` (v, d) by itself, with no averaging. Tokens are names, and have no gradient.


# %% answer="embed_backward"
def embed_backward(grad: Array, tokens: Array, E: Array) -> Array:
    """The gradient of E (v, d), from the gradient (n, T, d) of the embeddings of the tokens."""
    ### BEGIN SOLUTION
    dE = np.zeros(E.shape)
    np.add.at(dE, tokens, grad)
    return dE
    ### END SOLUTION


# %% test="embed_backward" points=2
@course_lib.check
def embed_backward_test(case):
    case.allow(unused_arguments=True)
    E = [[0.5, -1], [2, 3], [-4, 1.5], [7, 6]]
    case([[[1, 2], [3, -1], [0.5, 4]]], np.array([[2, 0, 2]]), E, gives=[[3, -1], [0, 0], [1.5, 6], [0, 0]], hint="Token 2 occurs twice, and tokens 1 and 3 do not occur.")  # fmt: skip
    case([[[1, 2], [3, -1], [0.5, 4]], [[-2, 5], [6, 1], [2.5, -3]]], np.array([[3, 1, 1], [0, 3, 1]]), E, gives=[[-2, 5], [6, 0], [0, 0], [7, 3]])  # fmt: skip
    case([[[2.5]]], np.array([[1]]), [[4], [9]], gives=[[0], [2.5]])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, T, v, d = rng.integers(1, 6, size=4)
        grad, tokens = rng.normal(size=(n, T, d)), rng.integers(v, size=(n, T))
        rows = np.array([grad[tokens == token].sum(axis=0) for token in range(v)])
        case(grad, tokens, rng.normal(size=(v, d)), gives=rows)
    ### END HIDDEN TESTS


# %% [markdown] id="look_up"
# ## A soft look-up table
#
# A Python dictionary holds **keys**, each with a **value**. You bring a **query**, and get the value
# whose key equals it. That is the fetching we want, but gradient descent cannot learn it. Nudge the
# query, and either nothing changes or the match is lost. Like the step function, it has no slope to
# follow. We soften it in three moves.
#
# 1. Make the query and the keys vectors, and replace "equal or not" by a **score** $s_j$ for each key.
#    It is based on the dot product $\mathbf{q} \cdot \mathbf{k}_j$, which is large when the two point
#    the same way.
# 2. Replace "take the best" by a softmax of the scores. This gives the **attention weights** $p_j$,
#    which are positive and sum to 1.
# 3. Return the weighted average of the values, $\sum_j p_j \mathbf{v}_j$.
#
# This is **attention**. If one score is far above the rest, it acts like the dictionary. Otherwise
# it blends, and a small change in any score makes a small change in the result.
#
# ### Explore: a query among keys
#
# Four keys lie in the plane, and each has one number as its value. Here the score is the plain dot
# product. The black arrow is the query, cut short if it would leave the picture.
#
# 1. Turn the query. Which key gets the most weight? Is it always the one nearest in direction?
# 2. Shrink the query to length 0. What is the result then?
# 3. Make the query long, and turn it again. Where does the result change, and where is it stuck?


# %% id="explore_query" tags=["demo"]
@course_lib.demo()
def explore_query():
    keys = np.array([[1.0, 0.0], [1.0, 1.7], [-1.0, 0.6], [-0.3, -1.0]])
    values = np.array([2.0, 9.0, 5.0, 0.0])

    def look_up(query):
        weights = softmax(keys @ query)
        return weights, weights @ values

    figures.query_explorer(keys, values, look_up)
    return look_up


# %% [markdown] id="scale"
# A long key can beat one that is better aligned. A query of length 0 asks for nothing, and gets the
# plain mean. A long query gets nearly a single value, and the curve on the right becomes a staircase.
# On its flat treads we have the dictionary back, and have lost the gradient again.
#
# So the size of the scores matters. How large are they in a fresh network, whose vectors have not
# two entries but dozens?

# %% [markdown] id="dot_product_variance_task"
# ### Derive: the variance of a dot product
#
# A query and a key have $d$ entries each. All the entries are independent and have mean 0. Those of
# the query have standard deviation $a$, and those of the key have standard deviation $b$. Return the
# variance of $\mathbf{q} \cdot \mathbf{k} = \sum_i q_i k_i$, in the symbols `d`, `a` and `b`.
#
# Start with one term. The mean of a product of independent numbers is the product of their means,
# and the same goes for their squares. Then recall from chapter 7 how independent terms combine.


# %% answer="dot_product_variance"
def dot_product_variance(d: sp.Symbol, a: sp.Symbol, b: sp.Symbol) -> sp.Expr:
    """The variance of the dot product of two independent random vectors of d entries."""
    ### BEGIN SOLUTION
    return d * a**2 * b**2
    ### END SOLUTION


# %% test="dot_product_variance" points=1
@course_lib.check
def dot_product_variance_test(case):
    case.formula(d=7, a=0.83, b=1.91, gives=...)
    case.formula(d=23, a=1.37, b=0.59, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(3):
        d, (a, b) = int(rng.integers(2, 7)), rng.uniform(0.5, 2, size=2)
        signs = 2 * np.array(list(np.ndindex((2,) * d))) - 1
        case.formula(d=d, a=a, b=b, gives=np.var((a * signs) @ (b * signs).T))
    ### END HIDDEN TESTS


# %% [markdown] id="attention_scores_task"
# ### Exercise: scaled scores
#
# With entries of variance 1, a typical dot product is therefore about $\sqrt{d}$ in size. Widening
# the vectors would harden the softmax before any learning had begun. So **the score of a query for a
# key is their dot product divided by** $\sqrt{d}$.
#
# `Q` (m, d) has a query in each row, and `K` (T, d) a key in each row. Return the scores (m, T), with
# a row for each query and a column for each key.
#
# We will soon treat many texts at once, so both arrays may have the same extra axes in front, written
# as dots: `Q` (..., m, d) and `K` (..., T, d) give (..., m, T). The operator `@` multiplies such
# stacks matrix by matrix. But `.T` reverses all the axes, so look at `np.swapaxes` instead.


# %% answer="attention_scores"
def attention_scores(Q: Array, K: Array) -> Array:
    """The scaled scores (..., m, T) of the queries (..., m, d) for the keys (..., T, d)."""
    ### BEGIN SOLUTION
    products = Q @ np.swapaxes(K, -1, -2)
    return products / np.sqrt(Q.shape[-1])
    ### END SOLUTION


# %% test="attention_scores" points=1
@course_lib.check
def attention_scores_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip
    case([[1, 0, 2, -1], [0, 3, 1, 1]], [[2, 1, 0, 1], [1, 1, 3, 0], [0, -2, 1, 4]], gives=[[0.5, 3.5, -1], [2, 3, -0.5]])  # fmt: skip
    case([[1, 2], [3, -1]], [[0.5, 1], [-2, 4]], gives=...)
    case([[3]], [[-2]], gives=[[-6]])
    case(numbers(1, 2, 2, 2), numbers(20, 2, 2, 2), gives=..., hint="This is a stack of two matrices of queries, and two of keys.")  # fmt: skip
    case(numbers(3, 2, 1, 2, 5), numbers(40, 2, 1, 3, 5), gives=..., hint="There may be any number of axes in front.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        *front, m, T, d = rng.integers(1, 5, size=rng.integers(3, 6))
        Q, K = rng.normal(size=(*front, m, d)), rng.normal(size=(*front, T, d))
        case(Q, K, gives=np.einsum("...ih,...jh->...ij", Q, K) * d**-0.5)
    ### END HIDDEN TESTS


# %% id="show_scaling" tags=["demo"]
@course_lib.demo("attention_scores")
def show_scaling():
    rng, widths = np.random.default_rng(0), [1, 4, 16, 64, 256, 1024]
    largest = {"plain dot products": [], "scaled scores": []}
    for d in widths:
        S = attention_scores(rng.normal(size=(100, d)), rng.normal(size=(10, d)))
        largest["plain dot products"].append(softmax(S * np.sqrt(d)).max(axis=1).mean())
        largest["scaled scores"].append(softmax(S).max(axis=1).mean())
    figures.scaling(widths, largest)
    return largest


# %% [markdown] id="self_attention"
# These queries and keys are pure noise, and yet without the scale a wide query gives nearly all its
# weight to one of the ten keys. With it, the weights are equally soft at every width. Training can
# still sharpen them, by lengthening the vectors, once it has a reason to.
#
# ## A text that looks at itself
#
# Where do queries, keys and values come from? Let $X$ hold a vector for each position of the text,
# one to a row. Three learned matrices give each position its three roles:
#
# $$Q = X W_Q , \qquad K = X W_K , \qquad V = X W_V .$$
#
# A position's query says what it is looking for. Its key says what it can be found by, and its value
# is what it hands over when found. As all three come from the same text, this is **self-attention**.
# The matrices are shared by all the positions, as a convolution's kernel is.
#
# Here is a tiny text, `5 2 9 b`, which we will follow through every step. Its vectors and matrices are
# set by hand, so that you can read them. Each key is a code for its place, and each value is the digit.
# The letter `b` asks for the second digit. Compare its query with the keys.


# %% id="show_roles" tags=["demo"]
@course_lib.demo()
def show_roles():
    example.roles()


# %% [markdown] id="the_mask"
# The query of `b` matches the key of the 2, as we wanted. But there is a catch. The query of the 5
# matches a key that comes later. A position that must predict the next token could simply look at it.
# It would do perfectly in training, and be useless when the next token is not yet written. So a
# **mask** says which keys each query may see. Follow the bottom row below, and then the top one.


# %% id="show_steps" tags=["demo"]
@course_lib.demo()
def show_steps():
    example.forward()


# %% [markdown] id="causal_mask_task"
# ### Exercise: the causal mask
#
# Under the **causal mask**, a position may look at itself and at every earlier position, and at no
# later one. For a text of `T` $\ge 1$ tokens, return a boolean array (T, T) whose entry `[i, j]` is
# `True` if the query at position `i` **may** look at the key at position `j`. Ones and zeros pass too.


# %% answer="causal_mask"
def causal_mask(T: int) -> Array:
    """Which keys (columns) each query (row) may look at, in a text of T tokens."""
    ### BEGIN SOLUTION
    places = np.arange(T)
    return places[:, None] >= places
    ### END SOLUTION


# %% test="causal_mask" points=1
@course_lib.check
def causal_mask_test(case):
    case(3, gives=[[1, 0, 0], [1, 1, 0], [1, 1, 1]])
    case(4, gives=[[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 1]])
    case(1, gives=[[1]], hint="A single position can still look at itself.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        T = int(rng.integers(2, 30))
        case(T, gives=np.eye(T).cumsum(axis=0))
    ### END HIDDEN TESTS


# %% [markdown] id="attention_task"
# ### Exercise: attention
#
# Now put the three moves together. For each query, the weights are the softmax of its scaled scores
# **over the keys that it may see**. A hidden key gets a weight of exactly 0, and the other weights
# still sum to 1. Which score would the softmax turn into 0?
#
# `Q` is (..., m, d), `K` is (..., T, d) and `V` is (..., T, l). The boolean `mask` is (m, T), and is
# the same for every matrix of a stack. It is `True` where a query may look, and each of its rows has
# at least one `True`. It need not be causal. Return the weighted averages of the values, (..., m, l).
#
# Scores may be several thousand in size. You may use your `attention_scores`, and the given
# `softmax`, which works along the last axis and is safe for large entries and for `-np.inf`.


# %% answer="attention"
def attention(Q: Array, K: Array, V: Array, mask: Array) -> Array:
    """For each query, the average of the values (..., T, l) under its attention weights."""
    ### BEGIN SOLUTION
    S = attention_scores(Q, K)
    P = softmax(np.where(mask, S, -np.inf))
    return P @ V
    ### END SOLUTION


# %% test="attention" points=3
@course_lib.check
def attention_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip
    some = np.array([[True, False, True], [True, True, True]])
    case([[0, 0], [0, 0]], [[1, 2], [3, 4], [5, 6]], [[1], [8], [3]], some, gives=[[2], [4]], hint="All the scores are 0, so each query gets the plain mean of the values that it may see.")  # fmt: skip
    case([[1, 2], [-1, 0.5]], [[0.5, 1], [2, -1]], [[1, 4], [3, -2]], np.ones((2, 2), bool), gives=..., hint="Nothing is hidden here.")  # fmt: skip
    case(numbers(1, 3, 2), numbers(10, 3, 2), numbers(20, 3, 3), np.tri(3, dtype=bool), gives=...)
    case([[2]], [[-1]], [[5, 7]], np.array([[True]]), gives=[[5, 7]])
    case([[50], [-50]], [[-60], [70], [-59]], [[1], [8], [3]], some, gives=[[3], [1]], hint="The scores are in the thousands, and the first query's best key is hidden.")  # fmt: skip
    case.settle()
    case(numbers(3, 2, 1, 2, 4), numbers(30, 2, 1, 3, 4), numbers(60, 2, 1, 3, 1), some, gives=..., mistakes={
        "It works for single matrices, but not for a stack. .T reverses all the axes, and an index counts from the first. Here only the last two matter.": Exception,
    }, hint="There may be any number of axes in front.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        *front, m, T, d, l = rng.integers(1, 5, size=rng.integers(4, 7))
        Q, K, V = (rng.normal(size=(*front, *shape)) for shape in [(m, d), (T, d), (T, l)])
        mask = (rng.random((m, T)) < 0.5) | (np.arange(T) == rng.integers(T, size=(m, 1)))
        pull = mask * np.exp(np.einsum("...ih,...jh->...ij", Q, K) * d**-0.5)
        case(Q, K, V, mask, gives=np.einsum("...ij,...i,...jh->...ih", pull, 1 / pull.sum(-1), V))
    ### END HIDDEN TESTS


# %% [markdown] id="backward"
# You have just written the best-known formula of the field. With the softmax taken along each row,
# and the mask left unsaid, papers print it as
#
# $$\operatorname{Attention}(Q, K, V) = \operatorname{softmax}\!\left( \frac{Q K^\top}{\sqrt{d}} \right) V .$$
#
# ## Backward through attention
#
# Attention is a product, a softmax and another product. You know the rule for a product. In chapter 8
# the softmax was always followed by the cross-entropy, and we differentiated the two together. Now
# it stands in the middle of a network, and needs a rule of its own.
#
# In our example, `b` receives a little more than 2. Say that the loss is half the square of that
# error, and follow its gradient back.


# %% id="show_backward" tags=["demo"]
@course_lib.demo()
def show_backward():
    example.backward()


# %% [markdown] id="jacobian"
# No weight has a negative gradient: the result is too large, so less of any digit would help. But the
# weights must sum to 1, and cannot all fall. The scores' gradients know that. They ask for less of the
# 5 and the 9, and so for *more* of the 2.
#
# So we cannot go back entry by entry. Every weight depends on every score, through the sum below the line:
#
# $$p_i = \frac{e^{s_i}}{\sum_r e^{s_r}} .$$
#
# The table of all the derivatives $\partial p_i / \partial s_j$ is called the **Jacobian**.

# %% [markdown] id="softmax_jacobian_task"
# ### Derive: the softmax's Jacobian
#
# The table has two kinds of entry. Return the pair $\partial p_i / \partial s_i$ and
# $\partial p_i / \partial s_j$, where $j \ne i$. Use the quotient rule, and then write both results
# in the weights alone: the symbols `p_i` and `p_j`.


# %% answer="softmax_jacobian"
def softmax_jacobian(p_i: sp.Symbol, p_j: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """The derivatives of the weight p_i for its own score, and for another score s_j."""
    ### BEGIN SOLUTION
    own = p_i * (1 - p_i)
    other = -p_i * p_j
    return own, other
    ### END SOLUTION


# %% test="softmax_jacobian" points=1
@course_lib.check
def softmax_jacobian_test(case):
    case.formula(p_i=0.23, p_j=0.41, gives=...)
    case.formula(p_i=0.67, p_j=0.19, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        powers = np.exp(rng.normal(size=3) + 1e-20j * np.eye(3))
        p = powers / powers.sum(axis=1, keepdims=True)
        case.formula(p_i=p[0, 0].real, p_j=p[0, 1].real, gives=tuple(p[:2, 0].imag / 1e-20))
    ### END HIDDEN TESTS


# %% [markdown] id="softmax_backward_task"
# ### Exercise: the softmax's backward rule
#
# Raising one score raises its own weight, at the expense of all the others. So a score reaches the
# loss through every weight of its row. With $g_i$ for the gradient of $p_i$,
#
# $$\frac{\partial L}{\partial s_j} = \sum_i g_i \, \frac{\partial p_i}{\partial s_j} .$$
#
# Put in your two kinds of entry, and take out the factor that all the terms share. You will find
# that the Jacobian never has to be built.
#
# `P` (..., T) is the softmax's **output**, along the last axis, and `grad` is its gradient, of the
# same shape. There are one or more axes, and some weights may be exactly 0. Return the gradient of
# the scores, in that shape too.


# %% answer="softmax_backward"
def softmax_backward(grad: Array, P: Array) -> Array:
    """The gradient of the scores, from their softmax P (..., T) and its gradient."""
    ### BEGIN SOLUTION
    average = np.sum(grad * P, axis=-1, keepdims=True)
    return P * (grad - average)
    ### END SOLUTION


# %% test="softmax_backward" points=2
@course_lib.check
def softmax_backward_test(case):
    case([[4, -2, 1], [3, 5, 0]], [[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]], gives=[[1.2, -1.08, -0.12], [-0.03, 1.02, -0.99]])  # fmt: skip
    case([[1, 3], [-2, 4]], [[0.25, 0.75], [0.9, 0.1]], gives=[[-0.375, 0.375], [-0.54, 0.54]])
    case([2, 7, -3], [0.4, 0, 0.6], gives=[1.2, 0, -1.2], hint="This is a single row, with one hidden key.")  # fmt: skip
    case([[[1, 3], [0, 2]], [[5, 1], [2, 2]]], [[[0.5, 0.5], [1, 0]], [[0.2, 0.8], [0.3, 0.7]]], gives=[[[-0.5, 0.5], [0, 0]], [[0.64, -0.64], [0, 0]]], hint="The softmax ran along the last axis, however many there are.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        grad, S = rng.normal(size=(2, *rng.integers(1, 5, size=rng.integers(1, 5))))
        # The Jacobian is symmetric, so the result is the softmax's slope along grad.
        powers = np.exp(S + 1e-20j * grad)
        P = powers / powers.sum(axis=-1, keepdims=True)
        case(grad, P.real, gives=P.imag / 1e-20)
    ### END HIDDEN TESTS


# %% [markdown] id="attention_backward_task"
# ### Exercise: attention's backward rule
#
# Your rule makes each row of gradients sum to 0, as it must: adding one number to all the scores
# changes nothing. Now go back through the whole of attention. Here is its forward pass with indices,
# for query $i$ and key $j$, where $P$ is the masked softmax of $S$ and $O$ is the result:
#
# $$S_{ij} = \frac{1}{\sqrt{d}} \sum_r Q_{ir} K_{jr} , \qquad O_{ic} = \sum_j P_{ij} V_{jc} .$$
#
# Compute $P$ again. Then undo the steps in reverse: from $O$ to $P$ and $V$, from $P$ to $S$, and
# from $S$ to $Q$ and $K$. Does a hidden key need any more care, once its weight is 0?
#
# `Q` (..., m, d), `K` (..., T, d), `V` (..., T, l) and `mask` (m, T) are as for `attention`, large
# scores included, and `grad` (..., m, l) is the gradient of its result. Return `(dQ, dK, dV)`, in the
# shapes of `Q`, `K` and `V`. You may use `softmax` and your earlier answers.


# %% answer="attention_backward"
def attention_backward(
    grad: Array, Q: Array, K: Array, V: Array, mask: Array
) -> tuple[Array, Array, Array]:
    """The gradients of Q, K and V, from the gradient of attention(Q, K, V, mask)."""
    ### BEGIN SOLUTION
    P = softmax(np.where(mask, attention_scores(Q, K), -np.inf))
    dV = np.swapaxes(P, -1, -2) @ grad
    dP = grad @ np.swapaxes(V, -1, -2)
    dS = softmax_backward(dP, P)
    scale = np.sqrt(Q.shape[-1])
    dQ = dS @ K / scale
    dK = np.swapaxes(dS, -1, -2) @ Q / scale
    return dQ, dK, dV
    ### END SOLUTION


# %% test="attention_backward" points=4
@course_lib.check
def attention_backward_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip
    some = np.array([[True, False, True], [True, True, True]])
    case([[1, -2], [3, 0.5]], [[1, 2], [-1, 0.5]], [[0.5, 1], [2, -1]], [[1, 4], [3, -2]], np.ones((2, 2), bool), gives=..., hint="Nothing is hidden here.")  # fmt: skip
    case(numbers(40, 3, 3), numbers(1, 3, 3), numbers(10, 3, 3), numbers(20, 3, 3), np.tri(3, dtype=bool), gives=...)  # fmt: skip
    case([[2], [5]], [[50], [-50]], [[-60], [70], [-59]], [[1], [8], [3]], some, gives=([[0], [0]], [[0], [0], [0]], [[5], [0], [2]]), hint="The scores are in the thousands, so each query takes a single value.")  # fmt: skip
    case([[-1.1]], [[-0.7, 0, 0.1]], [[-1.8, -0.7, 0.7], [-0.6, -0.3, 0.4]], [[-0.7], [-0.1]], np.array([[True, True]]), gives=...)  # fmt: skip
    case.settle()
    case(numbers(90, 2, 1, 2, 1), numbers(3, 2, 1, 2, 4), numbers(30, 2, 1, 3, 4), numbers(60, 2, 1, 3, 1), some, gives=..., mistakes={
        "It works for single matrices, but not for a stack. .T reverses all the axes, and an index counts from the first. Here only the last two matter.": Exception,
    }, hint="There may be any number of axes in front.")  # fmt: skip

    ### BEGIN HIDDEN TESTS
    def result(Q, K, V, mask):
        pull = mask * np.exp(np.einsum("...ih,...jh->...ij", Q, K) * Q.shape[-1] ** -0.5)
        return np.einsum("...ij,...i,...jh->...ih", pull, 1 / pull.sum(-1), V)

    for rng in case.hidden(5):
        *front, m, T, d, l = rng.integers(1, 4, size=rng.integers(4, 7))
        grad, *given = (rng.normal(size=(*front, *s)) for s in [(m, l), (m, d), (T, d), (T, l)])
        mask = (rng.random((m, T)) < 0.6) | (np.arange(T) == rng.integers(T, size=(m, 1)))
        slopes = tuple(np.zeros(A.shape) for A in given)
        for which, slope in enumerate(slopes):
            for place in np.ndindex(slope.shape):
                nudged = [A + 0j for A in given]
                nudged[which][place] += 1e-20j
                slope[place] = np.sum(grad * result(*nudged, mask)).imag / 1e-20
        case(grad, *given, mask, gives=slopes)
    ### END HIDDEN TESTS


# %% [markdown] id="heads"
# That was the hardest exercise of the chapter, and this is a good place for a break. What remains
# is assembly.
#
# ## Several heads
#
# A query has one set of weights, and they sum to 1. If a word needs both its subject and the word
# before it, one look-up can only give it a blend of the two. So we run $h$ look-ups side by side,
# called **heads**, each with its own weights.
#
# This needs no new parameters. Cut the $d$ columns of $Q$, $K$ and $V$ into $h$ equal groups, and give
# one group to each head. If the heads get an axis of their own, in front of the positions, your
# `attention` treats them all in one call. Here head 0 is our example, and head 1 has queries of 0, so
# it averages all that it may see.


# %% id="show_heads" tags=["demo"]
@course_lib.demo()
def show_heads():
    example.heads()


# %% [markdown] id="split_heads_task"
# ### Exercise: split into heads
#
# `X` is (n, T, d), and the integer `heads` divides $d$. Return an array (n, heads, T, w), where
# $w = d / h$ is the width of one head. Head 0 gets the first $w$ columns of every position, head 1
# the next $w$, and so on. Take care: an array of the right shape can hold its numbers in the wrong
# places.


# %% answer="split_heads"
def split_heads(X: Array, heads: int) -> Array:
    """X (n, T, d) as (n, heads, T, w): each head gets w neighbouring columns."""
    ### BEGIN SOLUTION
    n, T, d = X.shape
    return X.reshape(n, T, heads, d // heads).swapaxes(1, 2)
    ### END SOLUTION


# %% test="split_heads" points=1
@course_lib.check
def split_heads_test(case):
    case([[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]], 2, gives=[[[[1, 2], [5, 6], [9, 10]], [[3, 4], [7, 8], [11, 12]]]])  # fmt: skip
    case(np.arange(24.0).reshape(2, 2, 6) / 4, 3, gives=...)
    case([[[1, 2], [3, 4]]], 1, gives=[[[[1, 2], [3, 4]]]], hint="A single head still has its axis.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, heads, T, w = rng.integers(1, 5, size=4).tolist()
        H = rng.normal(size=(n, heads, T, w))
        case(np.array([np.hstack(list(text)) for text in H]), heads, gives=H)
    ### END HIDDEN TESTS


# %% [markdown] id="merge_heads_task"
# ### Exercise: merge the heads
#
# Undo the split. `H` is (n, heads, T, w). Return (n, T, d), in which each position has the columns of
# head 0, then those of head 1, and so on.


# %% answer="merge_heads"
def merge_heads(H: Array) -> Array:
    """H (n, heads, T, w) as (n, T, d), with the heads' columns side by side."""
    ### BEGIN SOLUTION
    n, heads, T, w = H.shape
    return H.swapaxes(1, 2).reshape(n, T, heads * w)
    ### END SOLUTION


# %% test="merge_heads" points=1
@course_lib.check
def merge_heads_test(case):
    case([[[[1, 2], [5, 6], [9, 10]], [[3, 4], [7, 8], [11, 12]]]], gives=[[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]])  # fmt: skip
    case(np.arange(24.0).reshape(2, 3, 2, 2) / 4, gives=...)
    case([[[[1, 2, 3]]]], gives=[[[1, 2, 3]]], hint="Only the axis of the heads goes away.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        H = rng.normal(size=rng.integers(1, 5, size=4))
        case(H, gives=np.array([np.hstack(list(text)) for text in H]))
    ### END HIDDEN TESTS


# %% [markdown] id="multi_head_attention_task"
# ### Exercise: multi-head self-attention
#
# Make the queries, keys and values from `X` (n, T, d), with `W_Q`, `W_K` and `W_V`. Split each into
# `heads` heads, let every head attend, and merge the results. So far each head has written only to
# its own columns, so finish by multiplying by `W_O`, which mixes them. All four matrices are (d, d),
# and there are no biases. Return (n, T, d).
#
# For the look-up, call the function that is passed in, as `attend(Q, K, V)`. It takes stacks
# (..., T, w), returns one of the same shape, and sees to the scale and the mask itself. You may use
# your `split_heads` and `merge_heads`.


# %% answer="multi_head_attention"
def multi_head_attention(
    X: Array, W_Q: Array, W_K: Array, W_V: Array, W_O: Array, heads: int, attend: Callable
) -> Array:
    """Self-attention on X (n, T, d) with several heads, each looking up by attend(Q, K, V)."""
    ### BEGIN SOLUTION
    Q, K, V = (split_heads(X @ W, heads) for W in (W_Q, W_K, W_V))
    merged = merge_heads(attend(Q, K, V))
    return merged @ W_O
    ### END SOLUTION


# %% test="multi_head_attention" points=2
@course_lib.check
def multi_head_attention_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip

    def attend(Q, K, V):
        """A simple look-up, with tanh in place of the softmax."""
        return np.tanh(np.einsum("...ih,...jh->...ij", Q, K)) @ V

    case(numbers(1, 1, 3, 4), *numbers(20, 4, 4, 4), 2, attend, gives=..., hint="The four matrices are (d, d). They fit vectors of the full width, and not those of a single head.")  # fmt: skip
    case(numbers(5, 2, 2, 2), *numbers(30, 4, 2, 2), 1, attend, gives=...)
    case(numbers(9, 2, 1, 3), *numbers(50, 4, 3, 3), 3, attend, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, heads, T, w = rng.integers(1, 4, size=4).tolist()
        X, Ws = rng.normal(size=(n, T, heads * w)), rng.normal(size=(4, heads * w, heads * w))
        groups = np.split(np.arange(heads * w), heads)
        total = sum(attend(*(X @ W[:, own] for W in Ws[:3])) @ Ws[3][own] for own in groups)
        case(X, *Ws, heads, attend, gives=total)
    ### END HIDDEN TESTS


# %% [markdown] id="order"
# ## Trap: attention cannot see order
#
# It is easy to picture attention as reading along the text, since we store the rows in order. But
# look for the place where it uses that order. A score depends on two vectors, and not on where they
# stand. A weighted sum is the same in any order. Let us rearrange the digits of a text, and see what
# the question at its end receives.


# %% id="shuffle_the_digits" tags=["demo"]
@course_lib.demo("embed", "attention", "causal_mask")
def shuffle_the_digits():
    E, results = np.random.default_rng(0).normal(0, 0.5, (18, 4)), []
    for name, mask in [("no mask", np.ones((9, 9))), ("causal mask", causal_mask(9))]:
        for tokens in ([5, 2, 9, 0, 7, 3, 1, 6, 12], [6, 1, 3, 7, 0, 9, 2, 5, 12]):
            X = embed(np.array([tokens]), E)
            results.append(attention(X, X, X, mask.astype(bool))[0])
            print(f"{name:11}  {transformer.spelt(tokens)}  c receives {results[-1][-1].round(4)}")
    return results


# %% [markdown] id="positions"
# The right answer is 9 in one text and 3 in the other, but `c` receives exactly the same. Without a
# mask, shuffling the tokens only shuffles the rows of the result: attention sees a bag of tokens.
# The causal mask does not help the last position, which sees everything anyway. It does give the
# earlier positions different bags, and from those a second layer could work out something about
# order. One layer cannot.
#
# The cure is to put the place into the vector. To the embedding at position $t$ we add a **position
# code**, which depends on $t$ alone. It could be learned, in a second table. A classic fixed choice
# works like the hands of a clock, where a fast hand tells neighbours apart and a slow hand tells
# distant times apart. Hand $i$ turns by an angle of
#
# $$\omega_i = B^{-2i/d} , \qquad i = 0, 1, \ldots, d/2 - 1$$
#
# radians for each position, and the base $B$ sets how slow the slowest is.

# %% [markdown] id="position_codes_task"
# ### Exercise: position codes
#
# Return an array (T, d) with a row for each position $t = 0, \ldots, T - 1$. Each hand fills two
# neighbouring columns: column $2i$ holds the sine of the angle through which hand $i$ has turned
# after $t$ positions, and column $2i + 1$ holds its cosine. `T` is at least 1, `d` is even, and
# `base` is $B$, a float above 1.


# %% answer="position_codes"
def position_codes(T: int, d: int, base: float) -> Array:
    """A code (T, d) for each position: the sine and cosine of each of d / 2 angles, in turn."""
    ### BEGIN SOLUTION
    speeds = base ** (-np.arange(0, d, 2) / d)
    angles = np.arange(T)[:, None] * speeds
    codes = np.empty((T, d))
    codes[:, 0::2], codes[:, 1::2] = np.sin(angles), np.cos(angles)
    return codes
    ### END SOLUTION


# %% test="position_codes" points=2
@course_lib.check
def position_codes_test(case):
    case(3, 4, 100.0, gives=..., hint="The two hands turn by 1 and by 0.1 for each position.")
    case(2, 6, 8.0, gives=...)
    case(1, 2, 10.0, gives=[[0, 1]], hint="At position 0, no hand has turned yet.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        T, hands, base = int(rng.integers(1, 9)), int(rng.integers(1, 6)), rng.uniform(2, 1e4)
        turns = np.exp(1j * np.geomspace(1, 1 / base, hands + 1)[:-1])
        rows = [[part for z in turns**t for part in (z.imag, z.real)] for t in range(T)]
        case(T, 2 * hands, base, gives=np.array(rows))
    ### END HIDDEN TESTS


# %% id="show_positions" tags=["demo"]
@course_lib.demo("position_codes")
def show_positions():
    codes = position_codes(20, 32, 100.0)
    figures.positions(codes)
    return codes


# %% [markdown] id="block"
# On the left, each row is one position's code, with the fast hands first. No two rows are alike. On
# the right are the dot products of the codes with one another. They are constant along each diagonal,
# because a hand contributes $\sin \omega s \sin \omega t + \cos \omega s \cos \omega t = \cos \omega (s - t)$,
# which depends only on the distance between positions $s$ and $t$. So dot products, which attention
# is made of, can measure how far apart two tokens are.
#
# ## The transformer block
#
# Attention moves information between positions, but what it hands over is only an average. To compute
# with it, we follow it by an MLP with one hidden layer, applied to each position separately and with
# the same weights. The two make a **transformer block**.
#
# Chapter 12's remedies keep a deep stack trainable. Each half of the block is a residual branch, and
# each branch begins with layer normalisation.


# %% id="show_block" tags=["demo"]
@course_lib.demo()
def show_block():
    figures.block()


# %% [markdown] id="transformer_block_task"
# ### Exercise: the block
#
# Follow the picture from left to right. Each branch reads a normalised copy of the main line, and
# its result is added to that line. The main line itself is never normalised, and the second branch
# reads it after the first has added to it.
#
# `X` is (n, T, d). The functions `attend`, `mlp` and `norm` each take one array of that shape, and
# return another. Here `attend` is the whole of multi-head self-attention. Return the block's output,
# (n, T, d).


# %% answer="transformer_block"
def transformer_block(X: Array, attend: Callable, mlp: Callable, norm: Callable) -> Array:
    """Two residual branches on X (n, T, d): self-attention, and then an MLP."""
    ### BEGIN SOLUTION
    H = X + attend(norm(X))
    return H + mlp(norm(H))
    ### END SOLUTION


# %% test="transformer_block" points=2
@course_lib.check
def transformer_block_test(case):
    def attend(X):
        """Each position receives the sum of the squares up to it."""
        return np.cumsum(X**2, axis=1)

    def mlp(X):
        """The sine of each entry, plus 1."""
        return np.sin(X) + 1

    def norm(X):
        """Each row, divided by 1 plus its largest size."""
        return X / (1 + np.abs(X).max(axis=-1, keepdims=True))

    case([[[1, -3], [4, 2]]], attend, mlp, norm, gives=...)
    case([[[0.5, 1, -2]], [[3, 0, 1]]], attend, mlp, norm, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        line = X = rng.normal(size=rng.integers(1, 5, size=3))
        for branch in (attend, mlp):
            line = np.sum([line, branch(norm(line))], axis=0)
        case(X, attend, mlp, norm, gives=line)
    ### END HIDDEN TESTS


# %% [markdown] id="whole_model"
# Now every part is in hand. A **transformer** is embeddings and position codes, then a stack of blocks,
# and then a linear layer that gives logits at every position. The shape does not change from the first
# block to the last, so we may stack as many as we can afford.


# %% id="show_whole_model" tags=["demo"]
@course_lib.demo()
def show_whole_model():
    figures.whole_model()


# %% [markdown] id="block_parameters_task"
# ### Derive: the size of a block
#
# A block of width $d$ has $h$ heads, and reads texts of $T$ tokens. Its attention is your
# `multi_head_attention`. Its MLP goes from $d$ inputs to $q$ hidden units and back to $d$ outputs,
# with a bias for every unit of both layers. Our normalisation has no learned scale or shift.
#
# Return the number of parameters in one block, in the symbols `d`, `q`, `h` and `T`. You may not need
# them all.


# %% answer="block_parameters"
def block_parameters(d: sp.Symbol, q: sp.Symbol, h: sp.Symbol, T: sp.Symbol) -> sp.Expr:
    """The number of weights and biases in one transformer block."""
    ### BEGIN SOLUTION
    in_attention = 4 * d**2
    in_mlp = 2 * d * q + q + d
    return in_attention + in_mlp
    ### END SOLUTION


# %% test="block_parameters" points=1
@course_lib.check
def block_parameters_test(case):
    case.formula(d=15, q=37, h=5, T=11, gives=...)
    case.formula(d=14, q=23, h=7, T=29, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        w, q, h, T = rng.integers(2, 9, size=4).tolist()
        d = w * h
        shapes = [(d, w), (d, w), (d, w), (w, d)] * h + [(d + 1, q), (q + 1, d)]
        case.formula(d=d, q=q, h=h, T=T, gives=sum(np.ones(shape).size for shape in shapes))
    ### END HIDDEN TESTS


# %% [markdown] id="next_token"
# The count does not grow with the length of the text. The work does: every position scores every
# other, so a text twice as long has four times as many scores. That is the price of keeping
# everything, where the Elman network paid the same for each step.
#
# ## Predicting the next token
#
# What should the loss be? The probability of a whole text is the probability of its first token,
# times that of the second given the first, and so on. Leave the first token aside, and take the
# negative logarithm as in chapter 1:
#
# $$-\log p(x_1, \ldots, x_{T-1} \mid x_0) = \sum_{t=1}^{T-1} -\log p(x_t \mid x_0, \ldots, x_{t-1}) .$$
#
# Each term is chapter 8's cross-entropy, for a classifier whose classes are the vocabulary. A model
# of these probabilities is a **language model**. Nobody has to label its data, since the text is its
# own label. And thanks to the causal mask, one forward pass gives all the terms at once.

# %% [markdown] id="next_token_pairs_task"
# ### Exercise: inputs and targets
#
# `texts` is an integer array (n, T), with $T \ge 2$. Return the pair `(inputs, targets)`. The inputs
# are, for each text and in order, all the tokens that have a next token. Each entry of `targets` is
# the token that follows the same entry of `inputs`. Both have $n$ rows and $T - 1$ columns.


# %% answer="next_token_pairs"
def next_token_pairs(texts: Array) -> tuple[Array, Array]:
    """What the model reads, and what it should predict at each position."""
    ### BEGIN SOLUTION
    return texts[:, :-1], texts[:, 1:]
    ### END SOLUTION


# %% test="next_token_pairs" points=1
@course_lib.check
def next_token_pairs_test(case):
    case(np.array([[5, 2, 9, 0], [7, 3, 1, 6]]), gives=([[5, 2, 9], [7, 3, 1]], [[2, 9, 0], [3, 1, 6]]))  # fmt: skip
    case(np.array([[4, 8, 11], [0, 2, 2], [13, 1, 7]]), gives=([[4, 8], [0, 2], [13, 1]], [[8, 11], [2, 2], [1, 7]]))  # fmt: skip
    case(np.array([[3, 12]]), gives=([[3]], [[12]]), hint="Axes of length 1 are kept.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        texts = rng.integers(18, size=rng.integers(2, 7, size=2))
        case(texts, gives=(np.delete(texts, -1, axis=1), np.delete(texts, 0, axis=1)))
    ### END HIDDEN TESTS


# %% [markdown] id="race"
# ## The race to recall
#
# Our transformer has one block, of width 32, with two heads and 64 hidden units. The folded code below
# is only wiring, which you need not read. It hands your functions to chapter 9's engine, each with its backward rule. Splitting and merging only move
# numbers, so each is the other's rule. The engine supplies the sums, the matrix products and the
# normalisation.
#
# Its rival is chapter 11's Elman network, with 81 units of state, which gives it slightly more
# parameters. Both get the same loss, the same texts, and 300 steps of Adam with 16 new texts in
# each. Both try three learning rates, and keep the one that recalls best on validation texts. Neither is
# told what the letters mean. As a control, we also train the transformer without position codes.


# %% id="your_transformer" tags=["folded"]
# Wiring: your functions, joined to the engine and the trainer.
@cache
def your_transformer() -> transformer.Transformer:
    """A transformer whose operations are your functions."""
    rows, rows_backward = map(course_lib.timed, [embed, embed_backward])
    look, look_backward = map(course_lib.timed, [attention, attention_backward])
    split, merge = map(course_lib.timed, [split_heads, merge_heads])
    return transformer.Transformer(
        embed=partial(engine.record, "embed", rows, rows_backward),
        attention=partial(engine.record, "attention", look, look_backward),
        split=partial(engine.record, "split", split, lambda grad, X, heads: merge(grad)),
        merge=partial(engine.record, "merge", merge, lambda grad, H: split(grad, H.shape[1])),
        mask=np.array(causal_mask(20), dtype=bool),
        codes=np.array(position_codes(20, 32, 100.0)),
    )


def racer(name: str) -> transformer.Transformer | transformer.Elman:
    if name == "Elman":
        return transformer.Elman()
    if name == "transformer":
        return your_transformer()
    return replace(your_transformer(), codes=np.zeros((20, 32)))


@cache
def trained(name: str, lr: float, steps: int = 300, seed: int = 0) -> list[dict[str, Array]]:
    """The parameters after every 25th step. A run is kept, so later demos need not repeat it."""
    rng = np.random.default_rng(seed)
    batches = [next_token_pairs(transformer.recall_texts(16, rng)) for _ in range(steps)]
    run = transformer.adam(racer(name), batches, lr, rng)
    return [parameters for step, parameters in enumerate(run, 1) if step % 25 == 0]


# %% id="race_to_recall" tags=["demo"]
@course_lib.demo("embed", "embed_backward", "attention_scores", "causal_mask", "attention", "attention_backward", "split_heads", "merge_heads", "position_codes", "next_token_pairs")  # fmt: skip
def race_to_recall():
    rng, rates = np.random.default_rng(1), [0.003, 0.01, 0.03]
    validation, test = transformer.recall_texts(50, rng), transformer.recall_texts(300, rng)

    def recall(name, parameters, texts):
        return transformer.recalled(racer(name).logits(parameters, texts), texts)

    curves, losses, scores = {}, {}, {}
    for name, tried in [("transformer", rates), ("Elman", rates), ("no positions", [0.01])]:
        curves[name] = {
            lr: [recall(name, p, validation) for p in trained(name, lr)] for lr in tried
        }
        best = tried[np.argmax([curve[-1] for curve in curves[name].values()])]
        parameters = trained(name, best)[-1]
        P = softmax(racer(name).logits(parameters, test))
        losses[name] = [-np.log(P[range(300), t, test[:, t + 1]]).mean() for t in range(19)]
        scores[name], size = recall(name, parameters, test), sum(map(np.size, parameters.values()))
        print(f"{name:12}  {size:,} parameters  rate {best:<5}  test recall {scores[name]:.0%}")
    figures.race(curves, losses)
    return curves, losses, scores


# %% [markdown] id="verdict"
# On the left, a colour is a model and a line style is a rate. The transformer guesses for a while,
# and then finds the look-up and answers nearly every question. The Elman network gets nearly one in
# five. That beats the one in ten of a blind guess, but it is no look-up: always naming the commonest
# of the eight digits would get over a quarter. Without positions the transformer does about that well.
# It can tell which digits occur, but not where.
#
# The right panel splits the test loss by the token to be predicted. The opening digits and the
# letters are random, so no model can do better on them than $\log 10$ and $\log 8$. Only the answers
# can be known, and there the transformer's loss drops to nearly 0. A language model's loss need not
# approach 0 for it to have learned all that there is to learn. The spike at position 8 belongs to
# the model without positions, which cannot tell that the digits have ended.
#
# What has the race shown? That **at this size and on this budget**, attention learns to recall and
# this recurrent network does not. It has not shown that an Elman network cannot: 81 units have room
# for eight digits. But training has to discover how to store them and pick one out, and twenty times
# as many steps bring it only to about a quarter. Nor did we race the gated recurrent networks, such
# as chapter 11's LSTM, which hold a memory better. And we chose a task that suits attention. As in chapter 11,
# the winner is the model whose assumption fits.
#
# ### Explore: where the model looks
#
# Here is the whole trained model once more, on plain arrays and with no engine, built from your
# `multi_head_attention` and your `transformer_block`. It reads the text from the start of the chapter.
# Each row of a picture holds the weights of one query.
#
# 1. Find the rows of the letters. Which column is dark in each, and why that one?
# 2. Do the two heads share the work, or repeat it?
# 3. Go back to step 25, and then forward. When does the pattern appear? Compare with the race.


# %% id="explore_attention" tags=["demo"]
@course_lib.demo("embed", "embed_backward", "attention_scores", "causal_mask", "attention", "attention_backward", "split_heads", "merge_heads", "position_codes", "next_token_pairs", "multi_head_attention", "transformer_block")  # fmt: skip
def explore_attention():
    text = "52907316c9a5h6c9e7b"
    tokens = np.array([[transformer.VOCABULARY.index(symbol) for symbol in text]])
    mask, norm = causal_mask(len(text)).astype(bool), transformer.normalised

    def read(p):
        weights = []

        def look(Q, K, V):
            weights.append(softmax(np.where(mask, attention_scores(Q, K), -np.inf)))
            return attention(Q, K, V, mask)

        attend = lambda X: multi_head_attention(X, *(p[f"W_{r}"] for r in "QKVO"), 2, look)
        mlp = lambda X: np.maximum(X @ p["W_1"] + p["b_1"], 0) @ p["W_2"] + p["b_2"]
        X = embed(tokens, p["E"]) + position_codes(len(text), 32, 100.0)
        logits = norm(transformer_block(X, attend, mlp, norm)) @ p["W_out"] + p["b_out"]
        return np.reshape(weights, (-1, len(text), len(text)))[:2], logits

    readings = [read(parameters) for parameters in trained("transformer", 0.01)]
    figures.attention_explorer(text, [(P, softmax(logits[0, -1])) for P, logits in readings])
    return tokens, readings


# %% [markdown] id="sampling"
# In at least one head, the row of `c` is dark in the third column, the row of `a` in the first, and
# so on. All three roles are in view. The query comes from the letter, the key that matches it from a
# position code, and the value carries the digit that stands there. Nobody designed that: it lowered
# the loss. The blank triangle is your mask.
#
# Such pictures show where a model looks, and not what it does with what it finds. In a model of many
# blocks they are much harder to read.
#
# ## Letting it write
#
# A language model writes by drawing a token from its own prediction, appending it to the text, and
# predicting again. Before the softmax, the logits are divided by a **temperature** $\tau > 0$. At
# $\tau = 1$ we draw from the model's own probabilities. A lower temperature widens the gaps between
# the logits, until the likeliest token always wins. A higher one narrows them, until all the tokens
# are equally likely. The length of the query did the same to the attention weights.

# %% [markdown] id="sample_tokens_task"
# ### Exercise: draw the next token
#
# `logits` (n, v) has a row for each of $n$ texts. For each row, draw one token at random, with the
# probabilities that the row has at this `temperature`. Return the tokens' indices, as integers of
# shape (n,). The rows are drawn independently, and all randomness comes from the generator `rng`.
#
# The temperature may be as low as 0.001, and logits as large as 1000 in size. You may use `softmax`,
# and a loop over the rows is fine.


# %% answer="sample_tokens"
def sample_tokens(logits: Array, temperature: float, rng: np.random.Generator) -> Array:
    """One random token (n,) for each row of logits (n, v)."""
    ### BEGIN SOLUTION
    P = softmax(logits / temperature)
    return rng.multinomial(1, P).argmax(axis=1)
    ### END SOLUTION


# %% test="sample_tokens" points=2
@course_lib.check
def sample_tokens_test(case):
    def drawn(logits, temperature, seed=0):
        tokens = case.run(logits, temperature, np.random.default_rng(seed))
        case.expect(np.shape(tokens) == (len(logits),), "The result must have one token for each row of logits.", mistakes={
            "The result has an entry for every logit. Draw one token from each row, and return its index.": np.shape(tokens) == np.shape(logits),
            "A single token comes back. Each row needs a draw of its own.": np.shape(tokens) == (),
            "Each token is wrapped in an array of its own. The result should have one axis.": np.shape(tokens) == (len(logits), 1),
        })  # fmt: skip
        case.expect(np.isin(tokens, range(len(logits[0]))).all(), "Each token must be the index of a column of logits, counted from 0.")  # fmt: skip
        return np.asarray(tokens, dtype=int)

    row = np.array([0.5, 2.5, -1.5])
    shares = lambda tokens: np.bincount(tokens, minlength=3) / len(tokens)
    near = lambda tokens, powers: np.abs(shares(tokens) - powers / powers.sum()).max() < 0.05
    tokens = drawn(np.tile(row, (3000, 1)), 2.0)
    case.expect(near(tokens, np.exp(row / 2)), "At temperature 2, the three tokens must come up about 24%, 67% and 9% of the time.", mistakes={
        "Every row gets the same token. Each needs a random draw of its own, and not the likeliest token or one shared draw.": len(set(tokens)) == 1,
        "The temperature has no effect. It must divide the logits, before the softmax.": near(tokens, np.exp(row)),
        "The logits are multiplied by the temperature. A higher temperature should narrow their gaps.": len(set(tokens)) > 1 and near(tokens, np.exp(row * 2)),
        "All the tokens are equally likely. The draw must use each row's own probabilities.": near(tokens, np.ones(3)),
        "The least likely token comes up most often. Is a sign or a comparison reversed?": near(tokens, np.exp(-row / 2)),
    })  # fmt: skip
    tokens = drawn(np.tile(row[::-1] / 8 + 3, (3000, 1)), 0.25)
    case.expect(near(tokens, np.exp(row[::-1] / 2)), "At temperature 0.25, the three tokens must come up about 9%, 67% and 24% of the time.")  # fmt: skip
    first, same, other = (drawn(np.zeros((40, 5)), 1.0, seed) for seed in (1, 1, 2))
    case.expect((first == same).all() and (first != other).any(), "The draws must come from rng, and not from np.random or a generator of your own.")  # fmt: skip
    case([[999, 1000, 0, 5], [-1000, -999, -999, -998], [3, 2, 1, 0]], 0.001, np.random.default_rng(0), gives=[1, 3, 0], mistakes={
        "Every row is drawn with the probabilities of one row. Each has its own.": lambda got: list(got) in ([1, 1, 1], [3, 3, 3]),
    }, hint="At a temperature so low, each row gives its likeliest token. A plain exponential overflows here, but the given softmax is safe.")  # fmt: skip
    case.expect(list(drawn([[4]], 1.0)) == [0], "With one token in the vocabulary, the result must be that token.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(2):
        chances, temperature = rng.dirichlet([2, 2, 2]), rng.uniform(0.3, 3)
        logits = np.tile(temperature * np.log(chances), (4000, 1)) + rng.normal(size=(4000, 1))
        tokens = drawn(logits, temperature, rng.integers(1000))
        case.expect(near(tokens, chances), "Each token must come up as often as its probability says.")  # fmt: skip
    ### END HIDDEN TESTS


# %% id="write_texts" tags=["demo"]
@course_lib.demo("embed", "embed_backward", "attention_scores", "causal_mask", "attention", "attention_backward", "split_heads", "merge_heads", "position_codes", "next_token_pairs", "sample_tokens")  # fmt: skip
def write_texts():
    model, parameters = racer("transformer"), trained("transformer", 0.01)[-1]
    rng, written = np.random.default_rng(0), {}
    for temperature in (0.001, 1, 3):
        texts = np.tile([5, 2, 9, 0, 7, 3, 1, 6], (50, 1))
        while texts.shape[1] < 20:
            tokens = sample_tokens(model.logits(parameters, texts)[:, -1], temperature, rng)
            texts = np.column_stack([texts, tokens.astype(int)])
        print(f"Temperature {temperature}", *map(transformer.spelt, texts[:3]), sep="\n    ")
        written[temperature] = texts
    return written


# %% [markdown] id="finale"
# We gave it the eight digits, and it wrote the rest. Near temperature 0 it is correct but dull: the
# texts come out alike. At 1 it asks itself varied questions, and gets nearly all of them right. At 3
# it gives wrong answers, and even loses the pattern of letter and digit. The weights are the same in
# all three.
#
# A large language model is this design with many more blocks, wider vectors and a vast amount of
# text. It is first trained with the same loss, and it writes by the same loop. In chapter 15 yours
# will read novels and verse, and then run a published model. You may go straight there, or first
# meet a faster engine than ours in chapter 14.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** What is the lowest mean loss that any model can expect on our texts? What would you suspect
# if a run went well below it?
#
# <details><summary>Answer</summary>
#
# Of the 19 targets, 7 are random digits, 6 are random letters and 6 are certain. The mean is
# $(7 \log 10 + 6 \log 8) / 19 \approx 1.5$. On new texts, a loss well below that means that the model
# can see its targets. Either the mask is missing, or the targets were not shifted.
#
# </details>
#
# **2.** Why not save a matrix, and use the queries as the keys too?
#
# <details><summary>Answer</summary>
#
# The scores would be symmetric: a letter would score a digit just as that digit scores the letter.
# Worse, among vectors of equal length, the best match for any vector is itself. What a position is
# looking for is seldom what it already has.
#
# </details>
#
# **3.** Change the game, so that a text first lists pairs in any order, such as `c9 a5 h6`, and then
# asks for `a`. Why is that harder for a single block?
#
# <details><summary>Answer</summary>
#
# The position that holds 5 has to be found by the letter before it. But in the first block, its key
# is made from its own token and place alone. Two blocks have a natural solution. In the first, each
# digit looks one place back and copies its letter. In the second, the question matches that copy and
# fetches the digit. Depth lets one look-up use the result of another.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - Attention is a look-up that has a gradient: a query scores the keys, and a softmax of the scores
#   averages the values. Any position is one step from any other.
# - The scale keeps the softmax soft at any width. The causal mask hides the future. Several heads
#   make several look-ups at once.
# - Attention by itself is blind to order, so the positions must be put into the vectors.
# - A transformer block is two residual branches: attention between the positions, and an MLP at each.
# - A language model is a classifier of the next token, trained by cross-entropy. It writes by
#   sampling, and the temperature trades variety against mistakes.

# %% [markdown] id="reading"
# ## Further reading
#
# - Zhang, Lipton, Li and Smola, [*Dive into Deep Learning*](https://d2l.ai/), the section "Queries,
#   Keys, and Values": attention as a database, and its kinship with an older method of regression.
# - Karpathy, [nanoGPT](https://github.com/karpathy/nanoGPT): a full language model in one PyTorch
#   file, `model.py`. Find your mask, your heads and your block in it.
# - Eyuboglu, Arora and Zhang, [Zoology](https://hazyresearch.stanford.edu/blog/2023-12-11-zoology1-analysis):
#   how recall tasks like ours explain a gap between language models with and without attention.
