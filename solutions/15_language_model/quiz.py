import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A text has the tokens $<<tokens>>$. Byte-pair encoding finds its commonest pair of neighbours, and replaces that pair, wherever it stands, by the new token $9$. How many tokens has the text then?"
    ),
    solution=both(
        r"Token $<<a>>$ is followed by token $<<b>>$ most often, $<<counts[a, b]>>$ times. Each replacement saves one token, which leaves $<<len(tokens)>> - <<counts[a, b]>> = <<answer>>$."
    ),
    minutes=2,
    gives_away=["growth_of_a_tied_model"],
)
def one_merge_by_hand(draw):
    tokens = np.array(draw.integers(1, 4, draw.integers(8, 15)), dtype=int)
    counts = np.zeros((5, 5), dtype=int)
    np.add.at(counts, (tokens[:-1], tokens[1:]), 1)
    a, b = map(int, divmod(counts.argmax(), 5))
    require(a != b and np.sum(counts == counts.max()) == 1)
    slips = "kept as well", "Only the first such"
    answer, wrong = by_reference("merge_pair", lambda f: len(f(tokens, a, b, 9)), *slips)
    return locals()


@work(
    ask=both(
        r"A vocabulary has the four tokens A, B, C and D. In a training text, A is followed by them $<<row[0]>>$, $<<row[1]>>$, $<<row[2]>>$ and $<<row[3]>>$ times, in that order. A bigram model is smoothed by adding $<<alpha>>$ to the count of every possible pair. What probability does it give to B after A?"
    ),
    solution=r"$(<<row[1]>> + <<alpha>>) / (<<row.sum()>> + 4 \cdot <<alpha>>) = <<answer>>$",
    minutes=2,
    gives_away=["likeliest_bigram"],
)
def smoothed_probability(draw):
    alpha, total = draw.one_of(1, 2, 3), draw.one_of(20, 25, 40, 50)
    row = np.array([0, *draw.integers(1, 12, 2), 0])
    row[3] = total - 4 * alpha - row.sum()
    require(row[3] > 0)
    slips = "alpha only once", "leave out the pretended", "not smoothed"
    answer, wrong = by_reference(
        "smoothed_bigram", lambda f: f(np.tile(row, (4, 1)), alpha)[0, 1], *slips
    )
    return locals()


@work(
    ask=both(
        r"A held-out text has three tokens to predict. A model gives them the probabilities $1/<<k[0]>>$, $1/<<k[1]>>$ and $1/<<k[2]>>$. What is its perplexity on this text?"
    ),
    solution=both(
        r"The mean loss is $\frac13 \ln (<<k[0]>> \cdot <<k[1]>> \cdot <<k[2]>>) = \ln <<answer>>$, and the perplexity is its exponential, $<<answer>>$."
    ),
    minutes=2,
)
def perplexity_by_hand(draw):
    ratio, least = draw.one_of(2, 3), draw.integers(2, 7)
    k, answer = np.array(draw.shuffled([least, least * ratio, least * ratio**2])), least * ratio
    wrong = {
        both("The losses are summed. The perplexity is the exponential of their mean."): k.prod(),
        both("This is the typical probability. The perplexity is its reciprocal."): 1 / answer,
    }
    return locals()


@choose(
    ask=both(
        r"A model gives the next token the probabilities $<<chances>>$. Top-p sampling, with $p = <<p>>$, keeps tokens from the likeliest down, and stops as soon as their probabilities total at least $p$. With what probabilities, in the same order, is the token then drawn?"
    ),
    solution=both(
        r"From the likeliest down, the total first reaches $<<p>>$ at $<<total>>$. Dividing the kept ones by that gives $<<answer>>$."
    ),
    gives_away=["chance_of_a_fluent_falsehood"],
)
def top_p_by_hand(draw):
    kept, rest = draw.one_of(
        ((40, 24, 16), (12, 8)),
        ((36, 28, 16), (14, 6)),
        ((45, 18, 12), (10, 8, 7)),
        ((36, 24, 15), (14, 11)),
        ((45, 27, 18), (6, 4)),
    )
    chances, total = np.array(draw.shuffled([*kept, *rest])) / 100, sum(kept) / 100
    p = (sum(kept) - draw.one_of(5, 10)) / 100
    slips = "is left out", "least likely up", "do not sum to 1", "come out sorted", "own order"
    answer, wrong = by_reference("top_p", lambda f: f(chances, p), *slips)
    return locals()


bug(
    "bug_in_the_gpt",
    "gpt_logits",
    *("codes are left out", "last rows", "looked up by token", "in reverse", "logits are normalised"),
    ask=both(
        "This function should give a language model's logits. `tokens` is of shape (batch, length). `positions` has a row for each position of the context, which may be longer than the text. The function adds each position's code, from position 0, to the tokens' embeddings, and applies the blocks in order. It normalises the final vectors, and takes their dot products with every embedding."
    ),
    minutes=2,
    gives_away=['growth_of_a_tied_model', 'position_in_a_sliding_context'],
)  # fmt: skip


@reason(
    ask=both(
        r"Two models are tested on the same text of $<<characters>>$ characters. Model A's tokens are characters, and its loss is $<<a>>$ nats per token. Model B cuts the text into $<<tokens>>$ tokens, and its loss is $<<b>>$ nats per token. (a) What is B's loss in nats per character? (b) Which model predicts the text better? (c) Why is it wrong to decide by their perplexities per token?"
    ),
    scheme=[
        r"$<<b>> \cdot <<tokens>> / <<characters>> = <<each>>$",
        both(r"Model <<better>>, whose loss per character is $<<min(a, each)>>$."),
        both(
            "B makes fewer guesses, and each settles more of the text. Only the total over the same text can be compared."
        ),
    ],
    minutes=3,
)
def two_tokenisers(draw):
    tokens, length = 100 * draw.integers(2, 6), draw.one_of(3, 4, 5)
    a, each = (tenths / 10 for tenths in draw.shuffled(range(11, 20))[:2])
    characters, b, better = tokens * length, round(each * length, 1), "A" if a < each else "B"
    answer = "(a) <<each>> (b) <<better>>"
    return locals()


@reason(
    ask=both(
        r"In a training text, token A is followed by something $<<n>>$ times, and $<<c>>$ of those times by token B. A bigram model gives B the probability $p$ after A, and the other tokens share the rest in fixed proportions. (a) Write the log-likelihood as a function of $p$, up to a constant. (b) Derive the $p$ at which it is greatest. (c) Now every probability after A is fitted in this way. Token C never follows A in this text. What can that do to the likeliest model's loss on held-out text, and what is the remedy?"
    ),
    scheme=[
        r"$<<c>> \ln p + <<n - c>> \ln (1 - p)$",
        both(r"The slope $<<c>> / p - <<n - c>> / (1 - p)$ is 0 at $p = <<best>>$."),
        both(
            "C gets the probability 0 after A, so one such pair makes the loss infinite. Smoothing adds a little to every count."
        ),
    ],
)
def likeliest_bigram(draw):
    n, c = draw.one_of(20, 25, 40, 50), draw.integers(2, 9)
    best, _ = by_reference("bigram_estimate", lambda f: f(c, n, 0.5)[1])
    answer = "(a) <<c>> ln p + <<n - c>> ln(1 - p) (b) <<best>>"
    return locals()


@work(
    ask=both(
        r"A tokeniser's tokens 0 to 255 are bytes. Its four merges, in order, join the pairs $<<merges[0]>>$, $<<merges[1]>>$, $<<merges[2]>>$ and $<<merges[3]>>$ into the tokens 256 to 259. How many bytes do the tokens $<<tokens>>$ spell?"
    ),
    solution=both(
        r"A byte has the length 1, and a merged token is as long as its two halves together. In order, the four merged tokens have the lengths $<<lengths>>$. So the text has $<<added(parts)>> = <<answer>>$ bytes."
    ),
    minutes=3,
    gives_away=["growth_of_a_tied_model"],
)
def bytes_behind_the_tokens(draw):
    a, b, c, d, e = draw.shuffled(range(97, 123))[:5]
    pairs = [256, c], [257, draw.one_of(d, 256)], [258, draw.one_of(e, 256, 257)]
    merges = np.array([[a, b], *map(draw.shuffled, pairs)])
    tokens = np.array(draw.shuffled([259, e, *draw.integers(256, 259, 2)]), dtype=int)
    length = lambda text: by_reference("bpe_decode", lambda f: len(f(text, merges)))[0]
    lengths, parts = [length([k]) for k in range(256, 260)], [length([k]) for k in tokens]
    answer = length(tokens)
    wrong = {
        both("Each token is opened only once. Its halves may be merged tokens too."): 7,
        both("The token that is already a byte is not counted. It stands for itself."): answer - 1,
    }
    return locals()


@work(
    ask=both(
        r"A stanza has $<<n>>$ tokens: $<<marks>>$ punctuation marks, and $<<n - marks>>$ characters that carry the meaning. Over all of them, a bigram model's mean loss is $<<bigram>>$ nats, and a transformer's is $<<ours>>$. On each mark, the bigram model pays $<<cost>>$ nats and the transformer nothing. By how many nats is the transformer's mean loss lower on the characters alone?"
    ),
    solution=both(
        r"Turn the means into totals. The whole gain is $<<n>> \cdot (<<bigram>> - <<ours>>) = <<total>>$, of which the marks make $<<marks>> \cdot <<cost>> = <<marks * cost>>$. The characters share the rest: $(<<total>> - <<marks * cost>>) / <<n - marks>> = <<answer>>$."
    ),
    minutes=3,
)
def gain_without_the_punctuation(draw):
    marks, tenths = draw.one_of(4, 5, 6), draw.integers(1, 9)
    # A fifth of the tokens are marks, and this cost leaves the mean gain with one decimal.
    cost = (tenths + 5 * draw.integers(4, 6)) / 10
    n, answer = 5 * marks, tenths / 10
    total = (n - marks) * answer + marks * cost
    ours = draw.integers(38, 52) / 10
    bigram = ours + total / n
    wrong = {
        both("This is the gain over all the tokens. Much of it comes from the marks."): total / n,
        both(
            "The characters' gain is shared among all the tokens. Divide by the number of characters."
        ): answer * (n - marks) / n,
        both("The whole gain is credited to the characters. Take off the marks' part first."): total
        / (n - marks),
        both("This is the total gain on the characters, and not the mean."): answer * (n - marks),
    }
    return locals()


@work(
    ask=both(
        r"A GPT has $<<blocks>>$ blocks of width $<<d>>$, with $<<heads>>$ heads each. Its position codes are learned. Its output layer shares the token embeddings' weights, and has no bias. Its tokeniser is given $<<merges>>$ more merges, and its context grows from $<<context>>$ to $<<context + more>>$ tokens. How many parameters does the model gain?"
    ),
    solution=both(
        r"Each merge adds a token, and so a row of the embeddings, which make the logits too. Each new position adds a row of codes. The blocks depend on neither. So it gains $(<<merges>> + <<more>>) \cdot <<d>> = <<answer>>$."
    ),
    minutes=2,
)
def growth_of_a_tied_model(draw):
    blocks, heads, d = draw.integers(3, 6), draw.one_of(2, 5), 10 * draw.integers(2, 6)
    merges, context, more = 50 * draw.integers(2, 8), *(10 * draw.integers(2, 6, 2))
    answer = (merges + more) * d
    wrong = {
        both(
            "The last layer is given a table of its own. With tied weights, it uses the embeddings."
        ): answer + merges * d,
        both("The new positions are left out. Each has a learned code of its own."): merges * d,
        both(
            "All the position codes are counted. Only those of the new positions are gained."
        ): answer + context * d,
        both(
            "The new rows are counted once for each block. The model has just one table of each kind."
        ): answer * blocks,
    }
    return locals()


@work(
    ask=both(
        r"A GPT has a context of $<<context>>$ tokens, with the positions 0 to $<<context - 1>>$. It continues a prompt of $<<prompt>>$ tokens, one token at a time, and has written $<<written>>$ so far. Now it runs again, on the last $<<context>>$ tokens of the text. Which position's code is added to the last token of the prompt?"
    ),
    solution=both(
        r"The text has $<<prompt + written>>$ tokens, so the model reads only the latest $<<context>>$, and numbers them afresh from 0. The newest is at $<<context - 1>>$, and the prompt ends $<<written>>$ places before it: $<<context - 1>> - <<written>> = <<answer>>$."
    ),
    minutes=2,
)
def position_in_a_sliding_context(draw):
    context, written = draw.one_of(24, 32, 48, 64), draw.integers(9, 19)
    prompt, answer = context - draw.integers(2, 6), context - 1 - written
    wrong = {
        both(
            "The token is taken to keep its position. The text has outgrown the context, so the window slides and every position changes."
        ): prompt - 1,
        both(
            "The positions are counted from 1, or the newest token is not read. It stands at the last position."
        ): answer + 1,
        both(
            "A place is kept for the token that is about to be written. That is predicted from the last position, and needs none."
        ): answer - 1,
        both(
            "The window is moved for every token written. It slides only once the context is full."
        ): prompt - 1 - written,
    }
    return locals()


@work(
    ask=both(
        r"To three decimals, the GELU of $<<x>>$ is $<<y>>$. What is the GELU of $<<-x>>$, to three decimals?"
    ),
    solution=both(
        r"The GELU is $x \, \Phi(x)$, where $\Phi(x)$ is the chance that a standard normal number is below $x$. By symmetry, $\Phi(-x) = 1 - \Phi(x)$. So the GELU of $-x$ is $x \, \Phi(x) - x$, which is $<<y>> - <<x>> = <<answer>>$."
    ),
    minutes=3,
)
def gelu_on_the_other_side(draw):
    x = draw.integers(30, 190) / 100
    y, _ = by_reference("gelu", lambda f: round(f(x), 3))
    answer = y - x
    wrong = {
        both("This is the ReLU. The GELU's gate is still partly open for a negative input."): 0,
        both(
            "The gate is taken to be the same on both sides. At opposite inputs, the two gates add up to 1."
        ): -y,
        both(
            "The sign is lost. The gate is positive, and it multiplies a negative input."
        ): -answer,
    }
    return locals()


@work(
    ask=both(
        r"In a training text, a certain sentence has five endings, of one token each. They occur $<<counts>>$ times. Only the one that occurs $<<true>>$ times makes it true. A model has reached the least possible loss on this text. It ends the sentence by top-k sampling, with $k = 3$ and the temperature 1. With what probability does it write a falsehood?"
    ),
    solution=both(
        r"The loss is least at the counts' proportions, whether the text is true or not. Top-k keeps the three commonest endings, which occur $<<kept>>$ times in all. The false ones' share of that is $(<<kept>> - <<true>>) / <<kept>> = <<answer>>$."
    ),
    minutes=3,
)
def chance_of_a_fluent_falsehood(draw):
    kept, cut = draw.one_of((40, (6, 4)), (40, (7, 3)), (80, (11, 9)), (80, (12, 8)))
    step, least = kept // 40, cut[0] + 1
    true, other = step * draw.integers(8, 22), draw.integers(least, kept // 3)
    best = [true, other, kept - true - other]
    require(min(best) >= least and len(set(best)) == 3)
    counts, total = np.array(draw.shuffled([*best, *cut])), kept + sum(cut)
    answer, _ = by_reference("top_k", lambda f: f(np.log(counts), 1.0, 3)[counts != true].sum())
    wrong = {
        both(
            "A model with the least loss is taken to tell the truth. The loss rewards what is likely in the text."
        ): 0,
        both("No ending is cut off. Top-k gives the two rarest the probability 0."): 1
        - true / total,
        both("The kept probabilities are not scaled up to sum to 1."): (kept - true) / total,
        both("This is the probability of the true ending."): true / kept,
    }
    return locals()
