# %% [markdown] id="title" blurb="Can the transformer that you built write real language?"
# # 15. A model that writes
#
# Chapter 13's transformer learned a game of digits and letters. Nothing in its design was about that
# game. So what happens if we give it three novels by Jane Austen, or twenty thousand stanzas of Tang
# verse, and the same one instruction: predict the next token?
#
# It learns to write, after a fashion, in half a minute. And the same few functions can run a model
# that somebody else trained for far longer. By the end you will be able to
#
# - cut any text into tokens, by merging pairs of bytes;
# - measure a language model against a baseline, and see where its gain comes from;
# - train a transformer on real text, and control how boldly it writes;
# - fine-tune a pretrained model, and say why that beats starting from nothing;
# - run the published weights of DistilGPT2 in your own code.
#
# You will need chapter 13, but not chapter 14: this is all NumPy.

# %% id="setup"
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array
from course_lib.figures import language_model as figures
from course_lib.language import gpt, published, texts
from course_lib.models.transformer import softmax

course_lib.use_language("en")

# %% [markdown] id="guessing"
# Play the game yourself first. Which character comes next in each of these?
#
# ```text
# She could not help smil      "I am sure," said       It was a very
# ```
#
# Here are the guesses of a small transformer that has read the novels. The mark ␣ is a space.


# %% id="show_guesses" tags=["demo"]
@course_lib.demo()
def show_guesses():
    model = gpt.GPT(gpt.shipped("novels"))
    prompts = ["She could not help smil", '"I am sure," said ', "It was a very "]
    chances = [softmax(model.next_logits(model.alphabet.encode("\n" + p))) for p in prompts]
    figures.guesses(prompts, chances, model.alphabet.characters)
    return model.alphabet, chances


# %% [markdown] id="text_as_data"
# The first takes spelling, which leaves *smiling* and *smile*, and a little grammar to choose between
# them. For the second, it helps to know who speaks in these books: he, she, Elizabeth, Mr. Darcy. The
# third is open, and the honest answer is to spread one's bets. Nobody taught the model any of this
# separately. Whatever helps to predict the next token lowers the loss, and so is learned.
#
# ## Text as data
#
# Our English text is *Pride and Prejudice*, *Emma* and *Persuasion*. Our Chinese one is verse of the
# Tang dynasty, in stanzas of four lines. You need no Chinese to judge its form: every line has five
# characters, and the lines end with a comma and a full stop in turn. We write a whole stanza on one
# row, and end it with a line break.


# %% id="meet_the_texts" tags=["demo"]
@course_lib.demo()
def meet_the_texts():
    for name, shown in [("novels", 70), ("verse", 49)]:
        text = texts.text(name)
        print(
            f"{figures.TITLES[name]}: {len(text):,} characters, of {len(set(text)):,} kinds\n{text[:shown]}\n"
        )


# %% [markdown] id="bytes"
# What should a token be? Single characters make a small vocabulary, but long texts, and attention's
# work grows with the square of the length. Whole words make short texts, but no list holds every
# word, and Chinese does not even mark where its words end.
#
# **Byte-pair encoding** lets the text decide. A computer stores text as **bytes**, numbers from 0 to
# 255. In the usual scheme, UTF-8, an English letter takes one byte and a Chinese character three.
# Start with the 256 bytes as the vocabulary, which can spell anything. Find the commonest pair of
# neighbours, give it a token of its own, and repeat:
#
# ```text
# t h e ␣ o t h e r ␣ t h r e e    15 tokens    (t, h) occurs 3 times, and becomes 256
# th e ␣ o th e r ␣ th r e e       12 tokens    (th, e) occurs twice, and becomes 257
# the ␣ o the r ␣ th r e e         10 tokens
# ```
#
# Each **merge** makes the vocabulary one larger and the text shorter. It takes two functions: one to
# count, and one to replace.

# %% [markdown] id="count_pairs_task"
# ### Exercise: count the pairs
#
# `tokens` is an integer array (T,), with $T \ge 1$ and entries from 0 to `v - 1`. Return an array
# (v, v) whose entry `[a, b]` says how often token `a` is directly followed by token `b`. Pairs may
# overlap: `2 2 2` holds the pair (2, 2) twice.
#
# We will count two million tokens, so `np.add.at` is quicker than a loop, though both pass.


# %% answer="count_pairs"
def count_pairs(tokens: Array, v: int) -> Array:
    """How often each token (row) is directly followed by each token (column): (v, v)."""
    ### BEGIN SOLUTION
    counts = np.zeros((v, v), dtype=int)
    np.add.at(counts, (tokens[:-1], tokens[1:]), 1)
    return counts
    ### END SOLUTION


# %% test="count_pairs" points=1
@course_lib.check
def count_pairs_test(case):
    case(np.array([0, 1, 2, 0, 1, 1]), 3, gives=[[0, 2, 0], [0, 1, 1], [1, 0, 0]])
    case(np.array([2, 2, 2, 2, 0, 1]), 4, gives=[[0, 1, 0, 0], [0, 0, 0, 0], [1, 0, 3, 0], [0, 0, 0, 0]], hint="Pairs overlap, and token 3 does not occur.")  # fmt: skip
    case(np.array([1, 0]), 2, gives=[[0, 0], [1, 0]])
    case.settle()
    case(np.array([1]), 2, gives=[[0, 0], [0, 0]], hint="A single token makes no pair.")
    case(np.zeros(33_001, dtype=int), 1, gives=[[33_000]], mistakes={"A large count comes out wrong. Is the table's type of integer too small for it?": lambda got: np.shape(got) == (1, 1) and not 32_990 < got[0][0] < 33_010})  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        v = int(rng.integers(1, 7))
        tokens = rng.integers(v, size=rng.integers(2, 40))
        is_token = 1 * (tokens[:, None] == np.arange(v))
        case(tokens, v, gives=is_token[:-1].T @ is_token[1:])
    ### END HIDDEN TESTS


# %% [markdown] id="merge_pair_task"
# ### Exercise: merge a pair
#
# `tokens` is an integer array (T,), with $T \ge 1$. Go through it from left to right, and wherever
# `a` is directly followed by `b`, put the single token `new` in place of the two. Return the result,
# as a list or a 1-D array of integers.
#
# `new` differs from `a`, from `b` and from every token of the text. `a` and `b` may be equal. A token
# takes part in one merge at most, so merging (2, 2) into 9 turns `2 2 2` into `9 2`. A loop is fine.


# %% answer="merge_pair"
def merge_pair(tokens: Array, a: int, b: int, new: int) -> Array:
    """The tokens, with each a that is followed by b replaced, together with that b, by new."""
    ### BEGIN SOLUTION
    merged = []
    for token in tokens.tolist():
        if token == b and merged and merged[-1] == a:
            merged[-1] = new
        else:
            merged.append(token)
    return np.array(merged)
    ### END SOLUTION


# %% test="merge_pair" points=2
@course_lib.check
def merge_pair_test(case):
    case(np.array([5, 1, 2, 3, 1, 2, 4]), 1, 2, 9, gives=[5, 9, 3, 9, 4])
    case(np.array([3, 0, 3, 0, 0, 3, 7, 0, 5]), 3, 0, 256, gives=[256, 256, 0, 3, 7, 0, 5], hint="Only a 3 that is directly followed by a 0 is merged.")  # fmt: skip
    case(np.array([1, 7, 6, 2, 0, 2, 1, 0]), 1, 2, 8, gives=[1, 7, 6, 2, 0, 2, 1, 0])
    case(np.array([2, 2, 2, 6, 2, 2, 2, 2]), 2, 2, 7, gives=[7, 2, 6, 7, 7], hint="A token takes part in one merge at most, from the left. The last pair ends the text.")  # fmt: skip
    case(np.array([8, 5, 4]), 4, 8, 11, gives=[8, 5, 4], hint="The text ends with the first token of the pair, and nothing follows it.")  # fmt: skip
    case.settle()
    case(np.array([4]), 4, 4, 5, gives=[4], hint="A single token makes no pair.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        tokens, (a, b) = rng.integers(3, size=rng.integers(2, 30)), rng.integers(3, size=2).tolist()
        digits = "".join(map(str, tokens)).replace(f"{a}{b}", "7")
        case(tokens, a, b, 7, gives=list(map(int, digits)))
    ### END HIDDEN TESTS


# %% [markdown] id="tokeniser"
# A **tokeniser** is no more than the list of its merges. To learn one, count and merge in turn. To
# encode a new text, make the same merges in the same order, since a later one may build on an earlier.


# %% id="byte_pairs"
@cache
def learn_merges(text: str, count: int) -> Array:
    """An array (count, 2), in which row k is the pair that becomes token 256 + k."""
    tokens, merges = np.array(list(text.encode())), []
    for new in range(256, 256 + count):
        merges.append(divmod(int(np.argmax(count_pairs(tokens, new))), new))
        tokens = np.array(merge_pair(tokens, *merges[-1], new), dtype=int)
    return np.array(merges)


def bpe_encode(text: str, merges: Array) -> Array:
    tokens = list(text.encode())
    for new, (a, b) in enumerate(merges.tolist(), start=256):
        if a in tokens and b in tokens:
            tokens = list(map(int, merge_pair(np.array(tokens), a, b, new)))
    return np.array(tokens)


# %% [markdown] id="bpe_decode_task"
# ### Exercise: back to bytes
#
# A model writes tokens, and we want to read them. `tokens` is an integer array (T,), with $T \ge 1$.
# A token below 256 is a byte, and stands for itself. `merges` is an integer array (m, 2), with
# $m \ge 0$, whose row $k$ holds the two tokens that token $256 + k$ stands for. Each of those is a
# byte, or was itself made by an earlier row.
#
# Return the bytes that the tokens spell, in order, as a list or a 1-D array of integers.


# %% answer="bpe_decode"
def bpe_decode(tokens: Array, merges: Array) -> Array:
    """The bytes that the tokens stand for, as integers from 0 to 255."""
    ### BEGIN SOLUTION
    spellings = [[byte] for byte in range(256)]
    for a, b in merges:
        spellings.append(spellings[a] + spellings[b])
    return np.concatenate([spellings[token] for token in tokens])
    ### END SOLUTION


# %% test="bpe_decode" points=2
@course_lib.check
def bpe_decode_test(case):
    merges = np.array([[116, 104], [256, 101], [32, 257], [258, 256]])
    case(np.array([256, 105, 115]), merges, gives=[116, 104, 105, 115], hint='Token 256 is "th", the bytes 116 and 104.')  # fmt: skip
    case(np.array([257, 109, 257]), merges, gives=[116, 104, 101, 109, 116, 104, 101], hint="Token 257 is made of token 256 and a byte.")  # fmt: skip
    case(np.array([0, 259, 255]), merges, gives=[0, 32, 116, 104, 101, 116, 104, 255], hint="Both halves of token 259 are merged tokens, and 0 and 255 are bytes.")  # fmt: skip
    case.settle()
    case(np.array([97]), np.zeros((0, 2), dtype=int), gives=[97], hint="With no merges, every token is a byte.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        merges = np.array([rng.integers(252, 256 + k, size=2) for k in range(6)])
        tokens = rng.integers(250, 262, size=rng.integers(1, 6))
        text = "".join(map(chr, tokens))
        for k in range(5, -1, -1):
            text = text.replace(chr(256 + k), "".join(map(chr, merges[k])))
        case(tokens, merges, gives=list(map(ord, text)))
    ### END HIDDEN TESTS


# %% [markdown] id="watch_merges"
# ### Explore: tokens take shape
#
# We learn 200 merges from the first 10,000 characters of the novels, and encode a sentence that is
# not among them. Each box is a token.
#
# 1. Which pairs merge first? Why do so many of them hold a space?
# 2. Which words become one token, and which stay in pieces?
# 3. Compare what the first 20 merges save with what the last 100 do.


# %% id="explore_merges" tags=["demo"]
@course_lib.demo("count_pairs", "merge_pair", "bpe_decode")
def explore_merges():
    merges = learn_merges(texts.text("novels")[:10_000], 200)
    sentence = (
        "Her mother thought that the neural network was the most charming thing in the world."
    )
    cuts = {}
    for count in (0, 1, 2, 5, 10, 20, 50, 100, 200):
        tokens = bpe_encode(sentence, merges[:count])
        cuts[count] = [texts.spelt(bpe_decode(one, merges)) for one in tokens[:, None]]
    figures.merges_explorer(cuts)
    return cuts


# %% [markdown] id="two_languages"
# What is common becomes short, and what is rare is spelt out. So the length of a text depends on
# what the tokeniser has read. Here is one meaning in two languages, under two tokenisers that have
# each read only one of them.


# %% id="count_tokens" tags=["demo"]
@course_lib.demo("count_pairs", "merge_pair")
def count_tokens():
    sentences, lengths = ["The bright moon shines on the spring river.", "明月照春江。"], []
    print("characters   bytes   tokens from novels   tokens from verse")
    for sentence in sentences:
        row = [len(sentence), len(sentence.encode())]
        for name in ("novels", "verse"):
            row.append(len(bpe_encode(sentence, learn_merges(texts.text(name)[:10_000], 200))))
        print("{:10}{:8}{:21}{:20}".format(*row), "  ", sentence)
        lengths.append(row)
    return lengths


# %% [markdown] id="baseline"
# Chinese needs far fewer characters for the meaning, but each takes three bytes. A tokeniser that has
# read no Chinese leaves every one of those bytes as a token, and one that has read no English does
# the same to English. Since a model's memory and cost are counted in tokens, a language that was
# scarce in the tokeniser's text pays more to say the same thing.
#
# We will need byte pairs again for DistilGPT2. Our own small models take single characters as their
# tokens, so that you can see every choice that they make.
#
# ## A baseline
#
# Before training anything large, ask what something simple can do. A **bigram model** predicts a
# token from the one before it, and forgets the rest. It is just a table $P$, whose row $a$ holds the
# probabilities of what follows token $a$.
#
# Which table fits a text best? In chapter 1 we chose the line under which the data were likeliest,
# and the same principle serves here. Say that token $a$ is followed by something $n$ times, and $c$ of
# those times by token $b$. Let the table give $b$ the probability $p$, which leaves $1 - p$ for "any
# other token". This is a biased coin, tossed $n$ times. If $b$ follows in 3 of 10 cases, the likelihood
# has three factors $p$, and seven factors $1 - p$. In general,
#
# $$\text{likelihood} = \text{constant} \times p^{\,c} \, (1 - p)^{\,n - c} .$$
#
# The constant holds all that does not depend on $p$, such as how the other tokens share their part.

# %% [markdown] id="bigram_estimate_task"
# ### Derive: the likeliest table
#
# Take the logarithm of this likelihood, and differentiate it with respect to $p$. Return a pair: that
# derivative, in the symbols `c`, `n` and `p`, and then the value of $p$ at which it is 0, in `c` and
# `n`. Assume that $0 < c < n$.


# %% answer="bigram_estimate"
def bigram_estimate(c: sp.Symbol, n: sp.Symbol, p: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """The slope of the log-likelihood at p, and the p at which the likelihood is greatest."""
    ### BEGIN SOLUTION
    slope = c / p - (n - c) / (1 - p)
    best = c / n
    return slope, best
    ### END SOLUTION


# %% test="bigram_estimate" points=2
@course_lib.check
def bigram_estimate_test(case):
    case.formula(c=7, n=23, p=0.41, gives=...)
    case.formula(c=11, n=17, p=0.29, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        (c, others), p = rng.integers(1, 9, size=2).tolist(), rng.uniform(0.1, 0.9)
        follows = np.repeat([1, 0], [c, others])
        nudged = np.log(np.where(follows, p + 1e-20j, 1 - p - 1e-20j)).sum()
        case.formula(c=c, n=c + others, p=p, gives=(nudged.imag / 1e-20, follows.mean()))
    ### END HIDDEN TESTS


# %% [markdown] id="smoothed_bigram_task"
# ### Exercise: a smoothed bigram
#
# So the likeliest table needs no gradient descent, only counting. But it has a fatal flaw. A pair that
# happens not to occur in the training text gets the probability 0, and the first time that it turns
# up elsewhere, the loss is infinite. This is chapter 10's overfitting at its starkest.
#
# The remedy is **smoothing**: pretend to have seen every possible pair $\alpha$ more times than you
# did, and take the likeliest table for those counts.
#
# `counts` (v, v) is as from `count_pairs`, in integers or floats, and `alpha` is a number above 0. Return the table (v, v),
# whose entry `[a, b]` is the probability that `b` follows `a`. A row of `counts` may be all zeros.


# %% answer="smoothed_bigram"
def smoothed_bigram(counts: Array, alpha: float) -> Array:
    """The probabilities (v, v) of each token (column) after each token (row)."""
    ### BEGIN SOLUTION
    padded = counts + alpha
    return padded / padded.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% test="smoothed_bigram" points=1
@course_lib.check
def smoothed_bigram_test(case):
    case(np.array([[1, 5], [3, 0]]), 1.0, gives=[[0.25, 0.75], [0.8, 0.2]])
    case([[0, 7, 2], [4, 1, 0], [1, 1, 9]], 0.3, gives=...)
    case(np.array([[0, 0], [2, 7]]), 0.5, gives=[[0.5, 0.5], [0.25, 0.75]], hint="Nothing was ever seen after token 0, so both tokens are equally likely there.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        v, alpha = int(rng.integers(1, 6)), rng.uniform(0.01, 3)
        counts = rng.integers(5, size=(v, v))
        rows = [[(c + alpha) / (sum(row) + v * alpha) for c in row] for row in counts.tolist()]
        case(counts, alpha, gives=rows)
    ### END HIDDEN TESTS


# %% [markdown] id="perplexity"
# How good is it? We hold out the end of each text, and measure chapter 13's loss there: the mean $L$
# of $-\log p$, over the probabilities $p$ that the model gave to the tokens that really came. With
# natural logarithms, its unit is called the **nat**.
#
# A model that spreads its bets evenly over $k$ tokens has the loss $\log k$. Turning that round,
# $e^L$ is called the **perplexity**: the model is as unsure as if it were choosing evenly among that
# many tokens.
#
# We try several $\alpha$, and give the baseline the best of them. It then writes by chapter 13's
# loop: predict, draw, append.


# %% id="bigram_and_writing"
ALPHAS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]


def best_bigram(training: Array, held_out: Array, v: int) -> tuple[Array, list[float]]:
    """The table with the best smoothing, and the held-out loss under each of ALPHAS."""
    counts = np.array(count_pairs(training, v))
    table = lambda alpha: np.array(smoothed_bigram(counts, alpha))
    losses = [-np.log(table(alpha)[held_out[:-1], held_out[1:]]).mean() for alpha in ALPHAS]
    return table(ALPHAS[np.argmin(losses)]), losses


def write(predict: Callable, start: Sequence[int], count: int, seed: int, choose=softmax) -> list:
    """`predict` gives the next token's logits, and `choose` turns them into probabilities."""
    tokens, rng = list(start), np.random.default_rng(seed)
    for _ in range(count):
        chances = np.array(choose(predict(tokens)), dtype=float)
        tokens.append(rng.choice(len(chances), p=chances / chances.sum()))
    return tokens


def samples(predict: Callable, alphabet: texts.Alphabet, length: int, n=3, choose=softmax) -> list:
    """The texts that the seeds 0, 1, … give after a line break. None is picked or dropped."""
    start = alphabet.encode("\n")
    return [alphabet.decode(write(predict, start, length, seed, choose)[1:]) for seed in range(n)]


# %% id="try_the_bigram" tags=["demo"]
@course_lib.demo("count_pairs", "smoothed_bigram")
def try_the_bigram():
    tables, losses = {}, {}
    for name, length in [("novels", 80), ("verse", 24)]:
        corpus = texts.corpus(name)
        P, losses[name] = best_bigram(corpus.training, corpus.held_out, len(corpus.alphabet))
        tables[name], loss = P, min(losses[name])
        print(
            f"{figures.TITLES[name]}: loss {loss:.2f}, perplexity {np.exp(loss):.0f}, of {len(P):,} characters"
        )
        texts.show(samples(lambda tokens: np.log(P[tokens[-1]]), corpus.alphabet, length))
    figures.bigram(tables["novels"], texts.corpus("novels").alphabet.characters, ALPHAS, losses)
    return tables, losses


# %% [markdown] id="two_perplexities"
# In the table, `q` is followed by `u`, and `v` mostly by `e`. That is enough to make the English
# nearly pronounceable, and no more. The verse has no form, since a bigram cannot count to five. A ↵
# in a sample is a line break.
#
# Smoothing hardly matters for the novels, whose two million pairs fill a small table. The verse has
# half a million pairs for a table of four million entries, so most entries were never seen, and
# $\alpha$ matters a great deal. A table for the last *two* characters would have eight billion
# entries. Counting cannot reach much further back, which is why we need a network.
#
# ## Trap: two perplexities may not be comparable
#
# Let us fit two bigram models to the same English, one on single bytes and one on your byte pairs.


# %% id="compare_tokenisers" tags=["demo"]
@course_lib.demo("count_pairs", "merge_pair", "smoothed_bigram")
def compare_tokenisers():
    novels, results = texts.text("novels"), []
    training, held_out = novels[:60_000], novels[60_000:70_000]
    for count in (0, 200):
        merges = learn_merges(novels[:10_000], 200)[:count]
        tokens = bpe_encode(held_out, merges)
        loss = min(best_bigram(bpe_encode(training, merges), tokens, 256 + count)[1])
        results.append((np.exp(loss), loss * len(tokens) / len(held_out)))
        line = "{:3} merges: {:6,} tokens, perplexity {:2.0f} a token, loss {:.2f} a character"
        print(line.format(count, len(tokens), *results[-1]))
    return results


# %% [markdown] id="your_gpt"
# By perplexity, the second model looks several times worse. In fact it is the better one. It makes
# fewer guesses, and each is a harder guess that settles more of the text. What the two have in common
# is the text, so add up the loss over all of it, and divide by the number of **characters**.
#
# Nor does a loss carry from one text to another. The verse's is higher than the novels' because a
# Chinese character says about as much as a short English word.
#
# ## Your transformer, on real text
#
# We keep chapter 13's block, and stack several. Three details change, all to match GPT-2, the
# published model that we will load at the end.


# %% id="show_gpt" tags=["demo"]
@course_lib.demo()
def show_gpt():
    figures.design()


# %% [markdown] id="three_changes"
# 1. The position codes are **learned**, in a table with a row for each position. So there is a longest
#    text that the model can read at once, called its **context**. To write more, it reads only the
#    latest tokens that fit.
# 2. The last layer has no weights of its own. A token's logit is the dot product of the final vector
#    with that token's embedding. The model describes the token that it expects, and each token is
#    scored by how well it fits. These **tied weights** save a second table the size of the first,
#    which for the verse is larger than all the rest of our model.
# 3. Inside a block, $W_Q$, $W_K$ and $W_V$ stand side by side in one matrix, so that one product makes
#    all the queries, keys and values. Its columns are laid out like this.


# %% id="show_columns" tags=["demo"]
@course_lib.demo()
def show_columns():
    figures.columns()


# %% [markdown] id="causal_attention_task"
# ### Exercise: all of attention, in one function
#
# This is chapter 13 again, from memory if you can. `QKV` is (n, T, 3d), laid out as in the picture:
# the first $d$ columns are the queries, the next $d$ the keys, and the last $d$ the values. The
# integer `heads` divides $d$. Within each third, head 0 has the first $w = d / \text{heads}$ columns,
# head 1 the next $w$, and so on.
#
# In each head, a score is the dot product of a query and a key, divided by $\sqrt{w}$. A position may
# look at itself and at earlier positions, and the others get a weight of 0. Return a pair:
#
# - the heads' weighted averages of their values, side by side with head 0 first: (n, T, d);
# - the attention weights (n, heads, T, T), with a row for each query and a column for each key.
#
# Scores may be in the thousands. You may use the given `softmax`, which works along the last axis and
# is safe for those and for `-np.inf`. Loops pass, but training calls this function thousands of
# times, and may give up if it loops over the texts or the positions.


# %% answer="causal_attention"
def causal_attention(QKV: Array, heads: int) -> tuple[Array, Array]:
    """The merged results (n, T, d) and the weights (n, heads, T, T), from QKV (n, T, 3d)."""
    ### BEGIN SOLUTION
    n, T, _ = QKV.shape
    Q, K, V = (A.reshape(n, T, heads, -1).swapaxes(1, 2) for A in np.split(QKV, 3, axis=2))
    S = Q @ K.swapaxes(2, 3) / Q.shape[3] ** 0.5
    P = softmax(np.where(np.tri(T, dtype=bool), S, -np.inf))
    return (P @ V).swapaxes(1, 2).reshape(n, T, -1), P
    ### END SOLUTION


# %% test="causal_attention" points=4
@course_lib.check
def causal_attention_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip
    case([[[0, 5, 2], [0, -1, 6]]], 1, gives=([[[2], [4]]], [[[[1, 0], [0.5, 0.5]]]]), hint="Both queries are 0, so each gets the plain mean of the values that it may see.")  # fmt: skip
    case(numbers(1, 1, 3, 12), 2, gives=..., hint="Here d is 4, so each of the two heads has two columns of each third.")  # fmt: skip
    case(numbers(50, 2, 2, 18), 2, gives=...)
    case(numbers(7, 2, 4, 9), 3, gives=...)
    case([[[50, -60, 1], [50, 70, 8], [-50, -59, 3]]], 1, gives=([[[1], [8], [1]]], [[[[1, 0, 0], [0, 1, 0], [1, 0, 0]]]]), hint="The scores are in the thousands, and the first query's best key is hidden.")  # fmt: skip
    case.settle()
    case([[[1, 2, 3, 4, 5, 6]]], 2, gives=([[[5, 6]]], [[[[1]], [[1]]]]), hint="Axes of length 1 are kept.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, heads, T, w = rng.integers(1, 5, size=4).tolist()
        Q, K, V = rng.normal(size=(3, heads, n, T, w))
        pull = np.tril(np.exp(np.einsum("hniw,hnjw->nhij", Q, K) * w**-0.5))
        P = pull / pull.sum(-1)[..., None]
        results = np.concatenate(np.einsum("nhij,hnjw->hniw", P, V), axis=2)
        case(np.concatenate([*Q, *K, *V], axis=2), heads, gives=(results, P))
    ### END HIDDEN TESTS


# %% [markdown] id="gpt_logits_task"
# ### Exercise: the whole model
#
# Follow the picture of the whole model, above, from left to right. `tokens` is an integer array (n, T). `E` (v, d) holds
# the embeddings. `positions` has a row of $d$ numbers for each position of the context, from position
# 0, and may have more than $T$ rows. `blocks` is a list of functions, to be applied in order, and
# `norm` is the final normalisation.
#
# Each of these functions takes the whole array (n, T, d), and returns another. A block has its
# residual connections inside it. Return the logits (n, T, v).


# %% answer="gpt_logits"
def gpt_logits(
    tokens: Array, E: Array, positions: Array, blocks: list[Callable], norm: Callable
) -> Array:
    """The logits (n, T, v) of the token that follows each of the tokens (n, T)."""
    ### BEGIN SOLUTION
    X = E[tokens] + positions[: tokens.shape[1]]
    for block in blocks:
        X = block(X)
    return norm(X) @ E.T
    ### END SOLUTION


# %% test="gpt_logits" points=2
@course_lib.check
def gpt_logits_test(case):
    def summing(X):
        """Each position receives the sum of the sines up to it."""
        return X + np.cumsum(np.sin(X), axis=1)

    def squaring(X):
        """The square of each entry, less 1."""
        return X**2 - 1

    def norm(X):
        """Each row, divided by 1 plus its largest size."""
        return X / (1 + np.abs(X).max(axis=2, keepdims=True))

    E, positions = [[0.5, -1], [2, 3], [-4, 1.5]], [[0.1, 0.2], [-0.3, 0.7], [1, -2], [0.6, 0.4]]
    case(np.array([[2, 0, 2, 1]]), E, positions, [summing, squaring], norm, gives=...)
    case(np.array([[1, 0, 1], [0, 0, 1]]), [[1, 2], [-3, 0.5]], positions, [squaring, summing, summing], norm, gives=..., hint="The texts are shorter than the context.")  # fmt: skip
    case(np.array([[1]]), E, positions, [squaring], norm, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, T, v, d = rng.integers(1, 5, size=4)
        tokens, E, positions = rng.integers(v, size=(n, T)), *(rng.normal(size=(k, d)) for k in (v, 6))  # fmt: skip
        X = np.eye(v)[tokens] @ E + np.eye(T, 6) @ positions
        logits = np.einsum("ntd,vd->ntv", norm(squaring(summing(X))), E)
        case(tokens, E, positions, [summing, squaring], norm, gives=logits)
    ### END HIDDEN TESTS


# %% [markdown] id="token_loss_task"
# ### Exercise: the loss, for a large vocabulary
#
# Every position is a classifier of the next token, so the loss is chapter 8's cross-entropy. Recall
# its gradient for one row of logits: the softmax, less 1 at the target. With two thousand tokens,
# one-hot rows would be almost all zeros. They pass, but training is much faster if you index instead.
#
# `logits` is (n, T, v), and `targets` (n, T) holds integers. Return `(loss, grad)`: the mean
# cross-entropy over all $nT$ positions, and the gradient (n, T, v) of that mean for the logits.
#
# Logits may be as large as 1000 in size, and the loss must stay right even where the target's
# probability rounds to 0. You may use `softmax`.


# %% answer="token_loss"
def token_loss(logits: Array, targets: Array) -> tuple[float, Array]:
    """The mean cross-entropy of logits (n, T, v) for targets (n, T), and its gradient."""
    ### BEGIN SOLUTION
    shifted = logits - logits.max(axis=2, keepdims=True)
    powers = np.exp(shifted)
    totals = powers.sum(axis=2, keepdims=True)
    text, place = np.indices(targets.shape)
    losses = np.log(totals[:, :, 0]) - shifted[text, place, targets]
    grad = powers / totals
    grad[text, place, targets] -= 1
    return losses.mean(), grad / targets.size
    ### END SOLUTION


# %% test="token_loss" points=3
@course_lib.check
def token_loss_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip
    case([[[0, 0, 0, 0], [3, 3, 3, 3]]], np.array([[2, 0]]), gives=(np.log(4), [[[0.125, 0.125, -0.375, 0.125], [-0.375, 0.125, 0.125, 0.125]]]), hint="All four tokens are equally likely, at both positions.")  # fmt: skip
    case(2 * numbers(1, 2, 3, 4), np.array([[3, 0, 3], [1, 2, 0]]), gives=...)
    case(numbers(30, 2, 2, 2), np.array([[1, 0], [0, 0]]), gives=...)
    case([[[1000, -1000, 0]], [[-900, -900, -1000]]], np.array([[1], [0]]), gives=(1000 + np.log(2) / 2, [[[0.5, -0.5, 0]], [[-0.25, 0.25, 0]]]), hint="The first target's probability rounds to 0, but its loss is 2000.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        n, T, v = rng.integers(1, 6, size=3)
        logits, targets = 3 * rng.normal(size=(n, T, v)), rng.integers(v, size=(n, T))
        log_p, wanted = logits - np.logaddexp.reduce(logits, 2)[..., None], np.eye(v)[targets]
        case(logits, targets, gives=(-np.sum(wanted * log_p) / n / T, (np.exp(log_p) - wanted) / n / T))  # fmt: skip
    ### END HIDDEN TESTS


# %% [markdown] id="training"
# ### Half a minute of training
#
# `gpt.GPT` builds its forward pass from your `gpt_logits` and your `causal_attention`. It supplies
# the rest of each block, the backward rules that you derived in chapters 9, 12 and 13, and Adam with
# a little weight decay. It works in `float32`, which is faster than NumPy's usual `float64`.
#
# A batch is 16 windows of 25 characters. In the novels they start anywhere, and in the verse each is
# one stanza. The model has two blocks of width 48, with four heads each. On one core, each text takes
# about half a minute or less.


# %% id="training_loop"
def your_model(weights: gpt.Weights) -> gpt.GPT:
    return gpt.GPT(weights, course_lib.timed(causal_attention), gpt_logits)


def train(model: gpt.GPT, corpus: texts.Corpus, steps: int, lr: float, n=16, freeze_blocks=False):
    """Train the model in place, and return the loss of each batch."""
    rng, loss_of, losses = np.random.default_rng(0), course_lib.timed(token_loss), []
    for rate in gpt.schedule(lr, steps):
        inputs, targets = corpus.batch(n, model.context, rng)
        loss, grad = loss_of(model.logits(inputs), targets)
        model.step(model.backward(grad), rate, freeze_blocks)
        losses.append(loss)
    return losses


def held_out_loss(model: gpt.GPT, corpus: texts.Corpus) -> float:
    inputs, targets = corpus.held_out_windows(model.context)
    return np.mean([token_loss(model.logits(x[None]), y[None])[0] for x, y in zip(inputs, targets)])


# %% id="train_on_text" tags=["demo", "long"]
@course_lib.demo("count_pairs", "smoothed_bigram", "causal_attention", "gpt_logits", "token_loss")
def train_on_text():
    runs = {}
    for name, steps, length in [("novels", 3000, 80), ("verse", 2000, 24)]:
        corpus = texts.corpus(name)
        model = your_model(gpt.untrained(corpus.alphabet, width=48, depth=2, context=25))
        curve = train(model, corpus, steps, lr=0.007)
        table, baselines = best_bigram(corpus.training, corpus.held_out, len(corpus.alphabet))
        loss, baseline = held_out_loss(model, corpus), min(baselines)
        print(
            f"{figures.TITLES[name]}: {model.size:,} parameters, held-out loss {loss:.2f}, bigram {baseline:.2f}"
        )
        texts.show(samples(model.next_logits, corpus.alphabet, length))
        runs[name] = {"curve": curve, "loss": loss, "baseline": baseline, "model": model}
    figures.training(runs)

    # The verse again, with the loss at each place in a stanza.
    inputs, targets = corpus.held_out_windows(25)
    given = [softmax(model.logits(x[None]))[0, range(25), y] for x, y in zip(inputs, targets)]
    by_place = {"bigram": table[inputs, targets], "transformer": np.array(given)}
    by_place = {name: -np.log(chances).mean(axis=0) for name, chances in by_place.items()}
    figures.places(by_place)
    return runs, by_place


# %% [markdown] id="punctuation"
# On both texts the transformer beats the bigram by more than 0.7 nats a character, which halves the
# perplexity. These are the first three samples of each, and not the best three. The English has many
# real words and no sense. The verse has the form of verse.
#
# ## Trap: much of a gain can be punctuation
#
# Has the model learned poetry, then? The last figure splits the verse's loss by the place in the
# stanza. Five of the 25 tokens are punctuation or the line break. They always stand in the same
# places, so the position codes give them away, and the transformer pays nothing for them. The bigram
# cannot count, and pays over 2 nats for each mark. Those five tokens make nearly half of the whole gain.
# On the twenty characters that carry the meaning, the transformer is ahead on average, but not at every
# place, and it is far from sure of any of them.
#
# A mean hides what it is made of. Before you trust a gain, find out which tokens it came from.
#
# ## Choosing the next token
#
# From here on we use two larger models of the same design, which come with the course. Each has about
# half a million parameters, and the loop above trained them, for minutes in place of
# seconds. They still run on your functions.
#
# Even a good model gives a little probability to a great many bad tokens. Together those add up, and
# one bad draw stays in the text and misleads every later one. A low temperature helps, but it also
# narrows the choice among the good tokens. The other cure is to **cut off the tail**. **Top-k** keeps
# the $k$ likeliest tokens. **Top-p** keeps as many as it takes to reach a total probability of $p$.


# %% id="show_cuts" tags=["demo"]
@course_lib.demo()
def show_cuts():
    model = gpt.GPT(gpt.shipped("novels"))
    prompts = ["She could not help smil", "It was a very "]
    chances = [softmax(model.next_logits(model.alphabet.encode("\n" + p))) for p in prompts]
    figures.cuts(prompts, chances, model.alphabet.characters, k=5, p=0.9)
    return chances


# %% [markdown] id="top_k_task"
# ### Exercise: top-k
#
# `logits` (v,) are all different, and `k` is an integer of
# at least 1. Return probabilities (v,), in the tokens' own order. The `k` tokens with the largest
# logits share all the probability, by the softmax of their logits divided by `temperature`. The
# others get exactly 0. If `k` is $v$ or more, every token is kept.
#
# The temperature may be as low as 0.001, and logits as large as 1000 in size. You may use `softmax`.


# %% answer="top_k"
def top_k(logits: Array, temperature: float, k: int) -> Array:
    """The probabilities (v,) at this temperature, when only the k likeliest tokens may be drawn."""
    ### BEGIN SOLUTION
    kept = np.argsort(-logits)[:k]
    chances = np.zeros(len(logits))
    chances[kept] = softmax(logits[kept] / temperature)
    return chances
    ### END SOLUTION


# %% test="top_k" points=2
@course_lib.check
def top_k_test(case):
    case(np.log([1, 6, 3, 2]), 1.0, 2, gives=[0, 2 / 3, 1 / 3, 0], hint="Tokens 1 and 2 are kept, in the ratio of 6 to 3.")  # fmt: skip
    case([0.5, -3, 2, -0.4, 1.1], 2.0, 3, gives=...)
    case([-1, -2.5, -0.2, -1.7, -4, -0.9], 0.5, 4, gives=...)
    case([998, 1000, -1000, 999], 0.001, 3, gives=[0, 1, 0, 0], hint="A plain exponential overflows here, but the given softmax is safe.")  # fmt: skip
    case([3, 7, 5], 4.0, 1, gives=[0, 1, 0])
    case.settle()
    for k in (3, 5):
        case(2 * np.log([2, 5, 3]), 2.0, k, gives=[0.2, 0.5, 0.3], mistakes={
            "It fails when k is as large as the vocabulary, or larger. Then every token is kept.": Exception,
            "Tokens are dropped when k exceeds the vocabulary. Has an index or the end of a slice become negative?": lambda got: min(got) == 0,
            "When every token is kept, the temperature has no effect. It still divides the logits.": np.array([4, 25, 9]) / 38,
        }, hint="When k is as large as the vocabulary, or larger, every token is kept.")  # fmt: skip
        case.settle()
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        logits, k = rng.normal(size=rng.integers(1, 9)), int(rng.integers(1, 7))
        temperature = rng.uniform(0.3, 3)
        powers = np.exp(logits / temperature) * ((logits[:, None] < logits).sum(axis=1) < k)
        case(logits, temperature, k, gives=powers / powers.sum())
    ### END HIDDEN TESTS


# %% [markdown] id="top_p_task"
# ### Exercise: top-p
#
# In the picture, five tokens are too many on the left and too few on the right. Top-p lets the
# number follow the model's confidence. Take the tokens from the likeliest down, and stop as soon as
# those taken have a total probability of **at least** $p$.
#
# `chances` (v,) are probabilities that sum to 1 and are all different, and $0 < p < 1$. Return new
# probabilities (v,), in the tokens' own order. The tokens taken keep their proportions and now sum to
# 1, and the others get exactly 0.


# %% answer="top_p"
def top_p(chances: Array, p: float) -> Array:
    """The probabilities (v,), cut down to the fewest likeliest tokens that total at least p."""
    ### BEGIN SOLUTION
    order = np.argsort(-chances)
    count = np.sum(np.cumsum(chances[order]) < p) + 1
    kept = np.zeros(len(chances))
    kept[order[:count]] = chances[order[:count]]
    return kept / kept.sum()
    ### END SOLUTION


# %% test="top_p" points=2
@course_lib.check
def top_p_test(case):
    case([0.15, 0.05, 0.5, 0.3], 0.7, gives=[0, 0, 0.625, 0.375], hint="0.5 is not yet 0.7, but 0.5 + 0.3 is enough.")  # fmt: skip
    case([0.21, 0.08, 0.33, 0.12, 0.26], 0.85, gives=...)
    case([0.1, 0.7, 0.2], 0.4, gives=[0, 1, 0], hint="The likeliest token is enough by itself.")
    case([0.1875, 0.5, 0.0625, 0.25], 0.75, gives=[0, 2 / 3, 0, 1 / 3], hint="Two tokens total exactly p, which is enough.")  # fmt: skip
    case([0.07, 0.19, 0.02, 0.31, 0.11, 0.04, 0.26], 0.6, gives=...)
    case([0.09, 0.14, 0.44, 0.05, 0.28], 0.16, gives=[0, 0, 1, 0, 0])
    case([0.4, 0.6], 0.9, gives=[0.4, 0.6], hint="Both tokens are needed.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        chances, p = rng.dirichlet(np.ones(rng.integers(1, 9))), rng.uniform(0.1, 0.95)
        kept = chances * ((chances[:, None] < chances) @ chances < p)
        case(chances, p, gives=kept / kept.sum())
    ### END HIDDEN TESTS


# %% [markdown] id="live"
# ### Explore: watch it write
#
# Type the beginning of a sentence or a poem, and press *Play*. Choose any character of the text to
# see where each head looked from there, and what the model expected next. Until your functions pass,
# the course's stand in for them.
#
# 1. Set top-k to 1, so that the likeliest token always wins, and play the English model. What
#    goes wrong?
# 2. Keep every token, and raise the temperature. Which fails first, the spelling or the grammar?
# 3. Look through the blocks for a head that looks at the character before, and one that looks at the
#    start of the word.
# 4. In Tang verse, the second line of a pair often answers the first, character by character: moon
#    against wind, white against green. Write a stanza, and choose characters in its second line. Does
#    any head look at the first line, at the place that the model must fill next?


# %% id="explore_writing" tags=["demo"]
@course_lib.demo()
def explore_writing():
    course_lib.lab("writer", yours=["causal_attention", "gpt_logits", "top_k"])


# %% [markdown] id="copying"
# Always taking the likeliest token soon leads round in a circle, since the same recent characters give
# the same choice again. Real text is a little surprising all the time.
#
# The heads are worth a second look. In the English model's block 0, head 3 looks at the character
# before. In the verse model's block 0, head 1 looks at the character directly above the one that it
# must write next. Nobody told it that the lines answer one another.
#
# ### Is it copying?
#
# A model could seem to write by reciting its training text. To find out, we look in each sample for
# the longest stretch that also stands in that text. The number means little alone, since writers
# repeat phrases too. So we measure the same on passages of the held-out text, which the authors wrote.


# %% id="measure_copying" tags=["demo"]
@course_lib.demo("causal_attention", "gpt_logits", "top_p")
def measure_copying():
    def longest_copy(sample, source):
        longest = 0
        for start in range(len(sample)):
            while start + longest < len(sample) and sample[start : start + longest + 1] in source:
                longest += 1
        return longest

    choose, results = lambda logits: top_p(softmax(logits), 0.9), {}
    for name, length, step in [("novels", 90, 1000), ("verse", 24, 25)]:
        model, corpus = your_model(gpt.shipped(name)), texts.corpus(name)
        written = samples(model.next_logits, model.alphabet, length, 10, choose)
        real = [model.alphabet.decode(corpus.held_out[i * step :][:length]) for i in range(10)]
        print(f"{figures.TITLES[name]}, with top-p 0.9:")
        texts.show(written[:4])
        for author, passages in [("written by the model", written), ("held out", real)]:
            results[name, author] = [longest_copy(each, corpus.training_text) for each in passages]
            print(f"    longest copy in ten passages {author + ':':21}", *results[name, author])
    return results


# %% [markdown] id="pretraining"
# The model borrows a few words at a time, and about as many as the authors borrow from themselves. These
# sentences and stanzas are new. That is a finding about this model and these samples. Train for long on
# a short text, and the same design will recite it.
#
# ## Pretraining and fine-tuning
#
# Suppose that the text you care about is small: Shakespeare's sonnets, say, or a thousand stanzas with
# seven characters to the line in place of five. Most of what a model needs for them, such as
# spelling, or which characters go together, is not special to them. It can be learned elsewhere.
#
# So train first on a large text, which is called **pretraining**. Then go on training the same
# weights on the small one, which is **fine-tuning**. There is no new algorithm, only a better
# starting point. We give three models of one shape 60 steps each, at a rate that suits it:
#
# - one starts **from nothing**, with random weights;
# - one is pretrained, with its **blocks frozen**, so that only its embeddings and position codes move;
# - one is pretrained, and **all** of it moves.


# %% id="fine_tune" tags=["demo", "long"]
@course_lib.demo("causal_attention", "gpt_logits", "token_loss", "top_p")
def fine_tune():
    choose, results = lambda logits: top_p(softmax(logits), 0.9), {}
    for large, small, length in [("novels", "sonnets", 90), ("verse", "long_verse", 32)]:
        pretrained = gpt.shipped(large)
        corpus = texts.corpus(small, pretrained.alphabet)
        losses = results[small] = {"pretrained only": held_out_loss(your_model(pretrained), corpus)}
        for name, start, lr in [
            ("from nothing", gpt.untrained(pretrained.alphabet, *pretrained.shape), 0.01),
            ("blocks frozen", pretrained, 0.01),
            ("all tuned", pretrained, 0.003),
        ]:
            model = your_model(start)
            train(model, corpus, 60, lr, freeze_blocks=name == "blocks frozen")
            losses[name] = held_out_loss(model, corpus)
            print(f"{figures.TITLES[small]}, {name}: held-out loss {losses[name]:.2f}")
            texts.show(samples(model.next_logits, model.alphabet, length, 2, choose))
    figures.fine_tuning(results)
    return results


# %% [markdown] id="own_text"
# From nothing, 60 steps are not enough to learn to spell. The pretrained model spends them on what
# is new: short lines, a capital at the start of each, and some old-fashioned words. With its blocks
# frozen it makes most of the same gain, so most of what the blocks had learned carries over.
#
# The grey bars are the pretrained models before any tuning. On the longer verse, that is the worst of
# all, since the model is sure of a comma after five characters. Tuning mostly mends that habit,
# and what it knows about the characters stays. The model from nothing learns the form too, but form
# is the cheap part.
#
# The comparison leaves out the cost of pretraining, and that is the point: it is paid once, and
# serves every later task. A chat assistant is made in the same way. It is pretrained on a vast text,
# and then tuned on far fewer examples of the conversations that its makers want.
#
# <!-- notebook -->
# To tune a model on a text of your own, paste at least a few pages between the triple quotes below.
# For Chinese, change `"novels"` to `"verse"`. The steps are set to go through it about three
# times. Try thirty, and watch the held-out loss as the text is learned by heart.
# <!-- site
# In the notebook, the code below tunes a model on a text of your own.
# -->


# %% id="tune_on_own_text" tags=["demo", "long"]
@course_lib.demo("causal_attention", "gpt_logits", "token_loss", "top_p")
def tune_on_own_text():
    start, passes = "novels", 3
    own_text = r"""

    """
    if own_text.strip():
        model = your_model(gpt.shipped(start))
        corpus = texts.Corpus(model.alphabet.fitted(own_text), model.alphabet)
        before = held_out_loss(model, corpus)
        train(model, corpus, 1 + passes * len(corpus.training) // (16 * model.context), lr=0.001)
        print(f"held-out loss {before:.2f} before, {held_out_loss(model, corpus):.2f} after")
        choose = lambda logits: top_p(softmax(logits), 0.9)
        texts.show(samples(model.next_logits, model.alphabet, 90, 5, choose))


# %% [markdown] id="real_thing"
# ## The real thing
#
# OpenAI's GPT-2 was pretrained on text from the web. **DistilGPT2** is a smaller model that Hugging
# Face trained to imitate it, and its weights are public. How far is it from yours?
#
# | | Our pretrained English model | DistilGPT2 |
# |---|---|---|
# | Tokens | 74 characters | 256 bytes, 50,000 merges and an end mark |
# | Context | 64 | 1,024 |
# | Blocks, width and heads | 4, 96 and 4 | 6, 768 and 12 |
# | Parameters | 0.46 million | 82 million |
# | The MLP's activation | ReLU | GELU |
# | Biases in attention, and a scale and shift in each norm | No | Yes |
#
# You have written byte pairs, and your functions take any size. Two small exercises close the gap.

# %% [markdown] id="gelu_task"
# ### Exercise: GELU
#
# The ReLU multiplies its input by a gate that is 0 or 1, according to the sign. The **GELU** opens
# that gate gradually. It multiplies $x$ by the chance that a standard normal number is below $x$.
# GPT-2 approximates that chance as
#
# $$\Phi(x) \approx \frac{1 + \tanh u}{2} , \qquad u = \sqrt{2 / \pi} \, \left(x + 0.044715 \, x^3\right) .$$
#
# Its weights were trained with this approximation, so use exactly this one. Return the GELU of each
# entry of an array `x` of any shape.


# %% answer="gelu"
def gelu(x: Array) -> Array:
    """GPT-2's activation, entry by entry."""
    ### BEGIN SOLUTION
    u = (2 / np.pi) ** 0.5 * (x + 0.044715 * x**3)
    return x * (1 + np.tanh(u)) / 2
    ### END SOLUTION


# %% test="gelu" points=1
@course_lib.check
def gelu_test(case):
    case([-2, -0.5, 0.3, 1.7], gives=...)
    case([[[1, -1.2], [2.5, 0.8]]], gives=...)
    case([0, 50, -50], gives=[0, 50, 0], hint="Far from 0, it is the ReLU.")
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden():
        x = 2 * rng.normal(size=rng.integers(1, 4, size=rng.integers(1, 4)))
        case(x, gives=x / (1 + np.exp(-np.sqrt(8 / np.pi) * x * (1 + 0.044715 * x * x))))
    ### END HIDDEN TESTS


# %% id="show_gelu" tags=["demo"]
@course_lib.demo("gelu")
def show_gelu():
    x = np.linspace(-4, 3, 200)
    figures.gelu(x, gelu(x))
    return x, gelu(x)


# %% [markdown] id="published_weights"
# It is a ReLU with the corner rounded off, so a unit that is slightly negative still has a slope.
#
# A published model is a file of arrays with names. To run it is to find out where each one goes.
# GPT-2's block is chapter 13's, and here it is with the names that the file uses.


# %% id="show_gpt2_block" tags=["demo"]
@course_lib.demo()
def show_gpt2_block():
    figures.published_block()


# %% id="given_norm"
def layer_norm(X: Array, scale: Array, shift: Array) -> Array:
    """Chapter 12's layer normalisation, along the last axis."""
    centred = X - X.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(X.var(axis=-1, keepdims=True) + 1e-5) * scale + shift


# %% [markdown] id="gpt2_block_task"
# ### Exercise: GPT-2's block
#
# `X` is (n, T, d), and the integer `heads` divides $d$. The MLP has $q$ hidden units. The dictionary `w`
# has two arrays for each name in this table, as in `w["ln_1.weight"]` and `w["ln_1.bias"]`.
#
# | Name | Is | `.weight` | `.bias` |
# |---|---|---|---|
# | `ln_1`, `ln_2` | The norm that begins each branch | Its scale, (d,) | Its shift, (d,) |
# | `attn.c_attn` | The dense layer that makes `QKV` | (d, 3d) | (3d,) |
# | `attn.c_proj` | The dense layer that mixes the heads | (d, d) | (d,) |
# | `mlp.c_fc` | The MLP's hidden layer, which the GELU follows | (d, q) | (q,) |
# | `mlp.c_proj` | The MLP's output layer | (q, d) | (d,) |
#
# Each dense layer multiplies by its weights on the right, as ours do. The second branch reads the main
# line after the first has added to it. Return the block's output (n, T, d). You may use `layer_norm`,
# and your `causal_attention` and `gelu`.


# %% answer="gpt2_block"
def gpt2_block(X: Array, w: dict[str, Array], heads: int) -> Array:
    """One block of GPT-2 on X (n, T, d), with its weights under their published names."""
    ### BEGIN SOLUTION
    dense = lambda A, name: A @ w[name + ".weight"] + w[name + ".bias"]
    norm = lambda A, name: layer_norm(A, w[name + ".weight"], w[name + ".bias"])
    looked_up = causal_attention(dense(norm(X, "ln_1"), "attn.c_attn"), heads)[0]
    H = X + dense(looked_up, "attn.c_proj")
    hidden = gelu(dense(norm(H, "ln_2"), "mlp.c_fc"))
    return H + dense(hidden, "mlp.c_proj")
    ### END SOLUTION


# %% test="gpt2_block" points=3
@course_lib.check
def gpt2_block_test(case):
    numbers = lambda start, *shape: np.sin((start + np.arange(np.prod(shape))) ** 2.0).round(1).reshape(shape)  # fmt: skip

    def weights(start, d, q):
        shapes = {"ln_1": (d,), "attn.c_attn": (d, 3 * d), "attn.c_proj": (d, d), "ln_2": (d,), "mlp.c_fc": (d, q), "mlp.c_proj": (q, d)}  # fmt: skip
        w = {}
        for i, (name, shape) in enumerate(shapes.items()):
            w[name + ".weight"] = numbers(start + 100 * i, *shape) + (len(shape) == 1)
            w[name + ".bias"] = numbers(start + 100 * i + 70, shape[-1])
        return w

    case(numbers(1, 1, 3, 4), weights(10, 4, 5), 2, gives=...)
    case(numbers(20, 2, 2, 3), weights(3, 3, 3), 1, gives=...)

    ### BEGIN HIDDEN TESTS
    def layer(A, w, name):
        if name.startswith("ln"):
            A = (A - A.mean(-1)[..., None]) / np.hypot(A.std(-1), 1e-5**0.5)[..., None]
        W = w[name + ".weight"]
        return np.dot(A, np.diag(W) if W.ndim == 1 else W) + w[name + ".bias"]

    for rng in case.hidden(5):
        n, heads, T, width, q = rng.integers(1, 4, size=5).tolist()
        d = heads * (width + 1)
        X, w = rng.normal(size=(n, T, d)), weights(rng.integers(1000), d, q)
        QKV = layer(layer(X, w, "ln_1"), w, "attn.c_attn").reshape(n, T, 3, heads, -1)
        scores = np.einsum("nihw,njhw->nhij", QKV[:, :, 0], QKV[:, :, 1]) / np.sqrt(width + 1)
        pull = np.tril(np.exp(scores))
        mixed = np.einsum("nhij,nhi,njhw->nihw", pull, 1 / pull.sum(-1), QKV[:, :, 2])
        line = X + layer(mixed.reshape(X.shape), w, "attn.c_proj")
        z = layer(layer(line, w, "ln_2"), w, "mlp.c_fc")
        z = z / (1 + np.exp(-np.sqrt(8 / np.pi) * z * (1 + 0.044715 * z * z)))
        case(X, w, heads, gives=line + layer(z, w, "mlp.c_proj"))
    ### END HIDDEN TESTS


# %% [markdown] id="download"
# The check used a tiny block of the same design, so your marks are complete. What follows is for the
# pleasure of it, and takes **a download of 353 MB**, once. Nothing is fetched until you ask. If
# Hugging Face is out of reach, a mirror or a local folder will do. The model learned
# from the open web, and some of what it writes is prejudiced or offensive.
#
# Every step is yours. Your `merge_pair` encodes the prompt, by GPT-2's list of merges. Your blocks and
# your `gpt_logits` predict, your `top_k` chooses, and your `bpe_decode` spells the result. The course only
# reads the files, and cuts the prompt into words, since GPT-2 never merges across them.


# %% id="your_gpt2"
def gpt2_logits(model: published.GPT2, tokens: Sequence[int]) -> Array:
    """The logits (T, v) after each token of one text."""
    blocks = [lambda X, w=w: np.array(gpt2_block(X, w, 12)) for w in model.blocks]
    norm = lambda X: layer_norm(X, *model.last_norm).astype(np.float32)
    return np.array(gpt_logits(np.array([tokens]), model.E, model.positions, blocks, norm))[0]


def gpt2_write(model: published.GPT2, prompt: str, count: int, seed: int, k: int) -> str:
    start = np.concatenate([bpe_encode(word, model.merges) for word in published.words(prompt)])
    predict = lambda tokens: gpt2_logits(model, tokens[-1024:])[-1]
    tokens = write(predict, start, count, seed, lambda logits: top_k(logits, 0.8, k))
    return texts.spelt(bpe_decode(np.array(tokens), model.merges))


# %% id="run_distilgpt2" tags=["demo", "long"]
@course_lib.demo("merge_pair", "bpe_decode", "causal_attention", "gpt_logits", "top_k", "gelu", "gpt2_block")  # fmt: skip
def run_distilgpt2():
    source = None  # "hub" to download it, or the address of a mirror, or a folder
    model = published.distilgpt2(source)
    prompts = ["The best way to learn is", "Water boils at a temperature of"]
    written = [gpt2_write(model, p, 16, seed, k=40) for p in prompts for seed in range(3)]
    texts.show(written)
    return written


# %% [markdown] id="fluent"
# With the worked answers, it writes these six texts. Again they are the first, and not the best.
#
# ```text
# The best way to learn is to know the most basic lesson that we all learn from, so that we can
# The best way to learn is to practice. Learn to read at the source, because you can learn to read
# The best way to learn is to use your own skills and make a little bit of an effort to learn from
# Water boils at a temperature of 0.1C (95°F). These temperatures, however, do not
# Water boils at a temperature of about 85°F. The temperature is then set for the final phase to be
# Water boils at a temperature of -8 degrees C. It is a good temperature to get in and out of
# ```
#
# ## Trap: fluent is not true
#
# That is English, from the functions that you wrote. Now read it as a claim about the world. Water
# boils at 100 °C. The model knows that a number and a unit come next, and even that a conversion may
# follow in brackets. It gives three different answers, and all three are wrong.
#
# Nothing has gone wrong. The loss rewards text that is *likely*, and a false sentence can have just
# the shape of a true one. Larger models hold more facts, since facts help to predict, and so they are
# right more often. But they write a falsehood by the same loop, and in the same confident voice.
#
# You began this course by fitting a line: a model with parameters, a loss that came from a
# likelihood, and steps down its gradient. This model has 82 million parameters in place of two, and
# was made in much the same way. You have now written every kind of part that is in it.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** Ask a large model how many times a letter occurs in a long word, and it may well miscount.
# Why might that be harder for it than it looks?
#
# <details><summary>Answer</summary>
#
# It never sees the letters. The word reaches it as one token or a few, and a token is only an index
# into a table. Which letters a token holds is a fact that it must pick up from the text, like any other.
#
# </details>
#
# **2.** To write one more token, our loop runs the model on the whole text again. Which of that work
# is repeated, and why is it safe to keep?
#
# <details><summary>Answer</summary>
#
# Under the causal mask, nothing at an earlier position depends on a later token. So every block's keys
# and values at the earlier positions are just what they were. Keep them, and only the new position has
# to be computed. Real systems do this, and call it the key-value cache. It holds until the text
# outgrows the context: when the window slides, every token gets a new position code.
#
# </details>
#
# **3.** Top-k makes the samples look better. What would it do to the loss on held-out text?
#
# <details><summary>Answer</summary>
#
# It would make it infinite. Sooner or later the real text has a token that is not among the top $k$,
# and that token gets the probability 0, as under the unsmoothed bigram. A predictor must allow for
# everything that might be written. A writer need only avoid what should not be.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# - Byte-pair encoding builds a vocabulary by merging the commonest pair, again and again. It can spell
#   any text, and is shortest on text like its own.
# - The likeliest bigram table is the counts' proportions, and smoothing keeps its loss finite.
# - Perplexity is $e^L$. Compare models on one text, by the character, and look at which tokens the
#   gain comes from.
# - Top-k and top-p cut off the unlikely tokens before a draw.
# - Fine-tuning is training from pretrained weights. On a small text and a small budget, it is far
#   better than starting from nothing.
# - A published language model is the design that you built, at a larger size. It writes what is
#   likely, which need not be true.

# %% [markdown] id="reading"
# ## Further reading
#
# - Karpathy, [minbpe](https://github.com/karpathy/minbpe): from your byte pairs to GPT-4's tokeniser,
#   with an exercise for each step.
# - Mody, [picoGPT](https://github.com/jaymody/picoGPT): GPT-2's forward pass in 40 lines of NumPy.
#   Compare it with yours.
# - Hugging Face, [DistilGPT2's model card](https://huggingface.co/distilbert/distilgpt2): what it
#   was trained on, and the prejudices that it learned there. Read it before you build on the model.
