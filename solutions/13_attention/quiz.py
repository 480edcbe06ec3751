import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"In scaled dot-product attention, the query $<<query>>$ meets the key $<<key>>$. What is their score, as it enters the softmax?"
    ),
    solution=r"$\mathbf{q} \cdot \mathbf{k} / \sqrt{d} = (<<dot(query, key)>>) / \sqrt{4} = <<answer>>$",
    minutes=2,
    gives_away=["masked_attention_by_hand"],
)
def score_of_a_key(draw):
    query, key = draw.integers(-3, 4, 2, 4)
    answer, _ = by_reference("attention_scores", lambda f: f(query[None], key[None])[0, 0])
    wrong = {
        both("The dot product is not scaled."): query @ key,
        both("The dot product is divided by the number of entries. Divide by its root."): query
        @ key
        / 4,
        both("The dot product is multiplied by the root of 4. Divide by it."): query @ key * 2,
    }
    return locals()


@work(
    ask=both(
        r"A text has four tokens. The third one's query has the scores $\ln <<e[0]>>$, $\ln <<e[1]>>$, $\ln <<e[2]>>$ and $\ln <<e[3]>>$ for the four keys, already scaled. The four values are the numbers $<<v>>$. A causal mask lets each token see itself and those before it. What does attention give the third token?"
    ),
    solution=both(
        r"The last key is hidden before the softmax, so the weights are $<<e[:3] / 10>>$. The result is $<<dot(e[:3] / 10, v[:3])>> = <<answer>>$."
    ),
    gives_away=["head_with_a_zero_query", "weights_left_by_the_mask"],
)
def masked_attention_by_hand(draw):
    e = np.array(
        [*draw.shuffled(draw.one_of((2, 3, 5), (2, 2, 6), (2, 4, 4))), draw.one_of(10, 15)]
    )
    v = draw.integers(-4, 6, 4)
    given = np.ones((1, 1)), np.log(e)[:, None], v[:, None], np.arange(4) < 3
    slips = "mask is ignored", "applied after the softmax"
    answer, wrong = by_reference("attention", lambda f: f(*given)[0, 0], *slips)
    return locals()


@choose(
    ask=both(
        r"A transformer block has the width $<<d>>$, and reads texts of $<<T>>$ tokens. Its attention has $<<h>>$ heads that share out this width, a matrix that mixes the heads, and no biases. Its MLP has one hidden layer of $<<q>>$ units, and biases in both layers. Its normalisation has no parameters. How many parameters has the block?"
    ),
    solution=both(
        r"Four matrices for the attention, and two with their biases for the MLP: $4 \cdot <<d>>^2 + 2 \cdot <<d>> \cdot <<q>> + <<q>> + <<d>> = <<answer>>$."
    ),
)
def parameters_of_a_block(draw):
    d, q, h, T = draw.one_of(4, 6, 8, 10), 10 * draw.integers(1, 4), 2, draw.integers(5, 9)
    slips = (
        "matrices is missing",
        "full matrices",
        "MLP's biases",
        "each position",
        "weights are counted",
    )
    answer, wrong = by_reference("block_parameters", lambda f: f(d, q, h, T), *slips, "one head's")
    return locals()


bug(
    "bug_in_the_block",
    "transformer_block",
    *(
        "first branch replaces",
        "second branch replaces",
        "attention reads",
        "reads the block's input",
        "line itself",
    ),
    ask=both(
        "This function should be a transformer block: a residual branch of attention, and then one with an MLP. Each branch normalises what it reads, and the main line is never normalised."
    ),
    minutes=2,
)


@reason(
    ask=both(
        r"A query and a key have $<<d>>$ entries each. All the entries are independent, with mean 0. The query's entries have the standard deviation $<<a>>$, and the key's entries $<<b>>$. (a) Derive the variance of the dot product of the query and the key. (b) By what must the dot product be divided to have the variance 1? (c) What goes wrong in training if scores are very widely spread?"
    ),
    scheme=[
        both(
            r"A product's variance is $<<a**2>> \cdot <<b**2>>$, and those of independent terms add: $<<d>> \cdot <<(a * b) ** 2>> = <<variance>>$."
        ),
        r"$\sqrt{<<variance>>} = <<variance**0.5>>$",
        both(
            "The softmax puts nearly all the weight on one key, and its slopes are then nearly 0."
        ),
    ],
)
def spread_of_a_dot_product(draw):
    d, (a, b) = draw.one_of(9, 16, 25, 36, 64, 100), draw.shuffled([2, draw.one_of(3, 5)])
    variance, _ = by_reference("dot_product_variance", lambda f: f(d, a, b))
    answer = "(a) <<variance>> (b) <<variance**0.5>>"
    return locals()


@reason(
    ask=both(
        r"A layer of self-attention has no mask and no position codes. For the tokens A, B, C, D it gives the outputs $<<outputs>>$, one number to a token. (a) What does it give for <<reordered>>? (b) Why? (c) A classifier reads only the mean of the outputs. Which texts can it never tell apart, however it is trained?"
    ),
    scheme=[
        r"$<<outputs[order]>>$",
        both(
            "A token's output depends only on its own query and on a sum over all the keys and values, which has no order."
        ),
        both("Those that hold the same tokens in another order."),
    ],
    minutes=3,
)
def attention_sees_no_order(draw):
    outputs, order = np.array(draw.shuffled(range(1, 10))[:4]), draw.shuffled(range(4))
    require(all(np.arange(4) != order))
    reordered, answer = ", ".join("ABCD"[i] for i in order), "(a) <<outputs[order]>>"
    return locals()


@work(
    ask=both(
        r"A query gives three keys the attention weights $<<p>>$. Their values are the numbers $<<v>>$. The gradient of the loss for the attention's result is $<<g>>$. What is the gradient for the first key's score, as that score enters the softmax?"
    ),
    solution=both(
        r"A weight's gradient $g_i$ is its value times the result's gradient, which gives $<<dP>>$. A score changes every weight, so its gradient is $p_j (g_j - \sum_i p_i g_i)$. The sum is $<<dot(p, dP)>> = <<p @ dP>>$, and $<<p[0]>> \cdot (<<dP[0]>> <<signed(-p @ dP)>>) = <<answer>>$."
    ),
    minutes=4,
    gives_away=["masked_attention_by_hand"],
)
def gradient_of_an_attention_score(draw):
    p = np.array(draw.shuffled(draw.one_of((2, 3, 5), (1, 4, 5), (1, 3, 6), (1, 2, 7)))) / 10
    v, g = draw.integers(-4, 6, 3), draw.integers(2, 3)
    dP = g * v
    answer, wrong = by_reference("softmax_backward", lambda f: f(dP, p)[0], "Jacobian's diagonal")
    require(abs(answer) > 1e-9 and len(set(v)) == 3)
    wrong |= {
        both(
            "This is the gradient of the first weight. It has yet to go back through the softmax."
        ): dP[0],
        both("The softmax's denominator is treated as a constant. It depends on the score too."): p[
            0
        ]
        * dP[0],
        both("This is the gradient of the first value, and not of the first score."): p[0] * g,
        both(
            "This is the slope of the result. It has yet to be multiplied by the result's gradient."
        ): answer / g,
    }
    return locals()


@choose(
    ask=both(
        r"The rows of $V = <<V>>$ are the values of a text's four tokens, in order. Attention has two heads, each with a run of neighbouring columns, and a causal mask. In the head with the last columns, every query is the zero vector. What does that head give the third token?"
    ),
    solution=both(
        r"A query of zero gives every key the score 0, so the keys that it may see get equal weights. The third token sees itself and the two before it. The mean of those three rows, in the last two columns, is $<<V[:3, 2:].sum(axis=0)>> / 3 = <<answer>>$."
    ),
)
def head_with_a_zero_query(draw):
    V = draw.integers(1, 9, 4, 4)
    V[2] = 3 * draw.integers(1, 3, 4) - V[:2].sum(axis=0) % 3
    V[3] = 4 * draw.integers(1, 2, 4) - V[:3].sum(axis=0) % 4
    require(not (V[:2, 2:].sum(axis=0) % 2).any())
    given = np.zeros((1, 2)), np.ones((4, 2)), V[:, 2:], np.arange(4) < 3
    answer, _ = by_reference("attention", lambda f: f(*given)[0])
    wrong = {
        both("The mask is ignored. The third token may not see the fourth."): V[:, 2:].mean(axis=0),
        both("The third token is hidden from itself. A causal mask hides only the later ones."): V[
            :2, 2:
        ].mean(axis=0),
        both("These are the other head's columns."): V[:3, :2].mean(axis=0),
        both(
            "This is the token's own value. Equal scores give equal weights to all the tokens that it may see."
        ): V[2, 2:],
        both(
            "The scores are 0, but the weights are not. After the softmax they sum to 1."
        ): np.zeros(2),
    }
    return locals()


@work(
    ask=both(
        r"A transformer has $<<blocks>>$ blocks of width $<<d>>$, and a vocabulary of $<<v>>$ tokens. Each block's self-attention has $<<h>>$ heads and a causal mask. It reads one text of $<<T>>$ tokens. In the whole forward pass, how many attention weights are not forced to 0 by the mask?"
    ),
    solution=both(
        r"A position sees itself and those before it, so one head has $1 + 2 + \dots + T = <<T>> \cdot <<T + 1>> / 2 = <<seen>>$ such weights. Every head of every block has its own: $<<blocks>> \cdot <<h>> \cdot <<seen>> = <<answer>>$. The width and the vocabulary do not matter."
    ),
    minutes=2,
)
def weights_left_by_the_mask(draw):
    blocks, h, T = draw.integers(2, 3), draw.integers(2, 5), draw.integers(5, 10)
    d, v = h * draw.one_of(8, 16), 10 * draw.integers(2, 9)
    seen, _ = by_reference("causal_mask", lambda f: f(T).sum())
    answer = blocks * h * seen
    wrong = {
        both("The weights of later keys are counted too. The mask sets them to 0."): blocks
        * h
        * T**2,
        both("A position's weight for itself is left out. A causal mask allows it."): blocks
        * h
        * (seen - T),
        both(
            "The mask hides less than half of the weights, since the whole diagonal stays."
        ): blocks * h * T**2 / 2,
        both("The heads share out the columns, but each has attention weights of its own."): blocks
        * seen,
        both("Only one block is counted."): h * seen,
    }
    return locals()


@work(
    ask=both(
        r"A transformer has fixed position codes, made of the sine and the cosine of each of $<<hands>>$ angles that grow evenly with the position. You know the dot product of the codes of positions $<<s>>$ and $<<t>>$. Which position before $<<later>>$ is sure to have that same dot product with position $<<later>>$?"
    ),
    solution=both(
        r"Each sine and cosine together contribute $\sin \omega s \sin \omega t + \cos \omega s \cos \omega t = \cos \omega (s - t)$, so only the distance counts. It is $<<t>> - <<s>> = <<t - s>>$, and $<<later>> - <<t - s>> = <<answer>>$."
    ),
    minutes=2,
)
def position_codes_that_match(draw):
    hands, s, k = draw.one_of(8, 16, 32), draw.integers(2, 9), draw.integers(2, 4)
    t = s + draw.integers(3, 9)
    later = k * t
    answer = later - (t - s)
    wrong = {
        both("The ratio of the positions is kept. The dot product depends on their distance."): k
        * s,
        both("This is the distance between the two positions. Go back by that much."): t - s,
        both("This position is at the right distance, but on the later side."): later + t - s,
    }
    return locals()


@work(
    ask=both(
        r"A text opens with $<<m>>$ digits, each drawn from $<<2**a>>$ equally likely ones. Then come $<<q>>$ questions. Each is one of $<<m>>$ equally likely letters, which names a place, followed by the opening digit at that place. Each digit and each letter is one token, and all draws are independent. A language model predicts every token but the first. What is the least cross-entropy that it can expect on a new text, summed over those tokens, in bits?"
    ),
    solution=both(
        r"A token drawn from $k$ equally likely ones costs at least $\log_2 k$ bits, so an opening digit costs $<<a>>$ and a letter $<<b>>$. An answer can be looked up, and costs nothing. The first digit is not predicted, which leaves $<<m - 1>> \cdot <<a>> + <<q>> \cdot <<b>> = <<answer>>$."
    ),
)
def least_loss_of_a_recall_text(draw):
    a, b, q = draw.integers(1, 3), draw.integers(2, 4), draw.integers(3, 15)
    m = 2**b
    answer = (m - 1) * a + q * b
    wrong = {
        both("The first token is counted too. It is read, but never predicted."): answer + a,
        both(
            "The answers are counted as random. They can be looked up in the text, and cost nothing."
        ): answer + q * a,
        both("The letters are left out. They must be predicted too, and they are random."): (m - 1)
        * a,
        both("No model can predict a random token, so the loss cannot reach 0."): 0,
    }
    return locals()


@work(
    ask=both(
        r"A language model with a vocabulary of $<<v>>$ tokens draws the next token. At the temperature $<<old>>$, token A is $<<odds>>$ times as likely as token B. How many times as likely as B is A at the temperature $<<new>>$, with the same logits?"
    ),
    solution=both(
        r"The softmax's denominator cancels, so the ratio is $e^{(z_A - z_B) / \tau}$ for the logits $z_A$ and $z_B$. The new temperature multiplies that exponent by $<<old>> / <<new>> = <<k>>$, which gives $<<odds>>^{<<k>>} = <<answer>>$. The other tokens do not matter."
    ),
    minutes=2,
)
def odds_at_another_temperature(draw):
    k, odds = draw.one_of(*((2, n) for n in range(3, 10)), *((3, n) for n in range(2, 6)))
    new, v = draw.one_of(0.2, 0.4, 0.5, 0.6, 1.5, 2), 10 * draw.integers(2, 9)
    old, answer = k * new, odds**k
    wrong = {
        both(
            "The ratio of the probabilities is scaled. The temperature scales the gap between the logits, which raises that ratio to a power."
        ): odds * k,
        both(
            "The temperature does not cancel. It divides the logits before the softmax, and not the probabilities after it."
        ): odds,
        both(
            "The logits are multiplied by the temperature. A lower temperature should widen their gaps."
        ): odds ** (1 / k),
    }
    return locals()
