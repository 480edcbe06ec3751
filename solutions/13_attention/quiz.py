import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"In scaled dot-product attention, the query $<<query>>$ meets the key $<<key>>$. What is their score, as it enters the softmax?"
    ),
    solution=r"$\mathbf{q} \cdot \mathbf{k} / \sqrt{d} = (<<dot(query, key)>>) / \sqrt{4} = <<answer>>$",
    minutes=2,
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
        r"A query and a key have $<<d>>$ entries each. All the entries are independent, with mean 0. The query's have the standard deviation $<<a>>$, and the key's $<<b>>$. (a) Derive the variance of their dot product. (b) By what must the dot product be divided to have the variance 1? (c) What goes wrong in training if scores are very widely spread?"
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
