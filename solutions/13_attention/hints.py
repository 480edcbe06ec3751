import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "embed",
    "A token is the number of a row of E. Nothing needs to be multiplied.",
    "The result has the shape of tokens, with each token replaced by its whole row. Two loops will do, or one indexing.",
    "An integer array can be an index. Try np.array([10, 20, 30])[np.array([[2, 0], [0, 1]])], and then the same with a matrix in place of the three numbers.",
)
mistakes("embed", {
    "The tokens are taken to start at 1. Token 0 is the first row.": edit("tokens", "tokens - 1"),
    "Columns of E are fetched. A token's embedding is a row.": [edit("E[", "E.T["), edit("E[tokens]", "E[:, tokens]")],
    "Rows are fetched by position in the text. It is the token standing there that chooses the row.": edit("tokens", "np.indices(tokens.shape)[1]"),
    "Only the first text is looked up.": then(lambda X: X[0]),
    "The texts are joined into one list of rows. Keep an axis for the texts and one for the positions.": edit("tokens", "tokens.ravel()"),
    "The embeddings of a text are combined. Each position keeps its own.": [then(lambda X: X.sum(axis=1)), then(lambda X: X.mean(axis=1))],
    "The embeddings are cut to whole numbers. An array made like tokens holds only integers.": then(np.trunc),
    "These are the one-hot rows. Each should pick a row out of E.": edit("E[", "np.eye(len(E))["),
    "Single numbers are picked from the flattened table, as np.take does without an axis. Each token needs a whole row.": edit("E[", "E.ravel()["),
})  # fmt: skip

hints(
    "embed_backward",
    "Take one row of E, and ask which positions received a copy of it.",
    "Start from zeros in the shape of E. Each position of each text adds its row of grad to the row that its token names.",
    "Two loops are fine. If you index with a whole array instead, try a = np.zeros(2); a[[0, 0]] += 1 first: the repeated index counts only once. np.add.at counts it every time.",
)
mistakes("embed_backward", {
    "A repeated token keeps only one of its gradients. Both = and, with an array as the index, += overwrite the others.": edit("np.add.at(dE, tokens, grad)", "dE[tokens] += grad"),
    "A token that is repeated within a text counts only once. With an array as the index, += does not add up repeats.": edit("np.add.at(dE, tokens, grad)", "for t, g in zip(tokens, grad): dE[t] += g"),
    "The gradients are added to the table's own values. Start from zeros.": edit("np.zeros(E.shape)", "E.copy()"),
    "The gradients are averaged. Those of all the copies add.": [
        edit("tokens, grad)", "tokens, grad / len(grad))"),
        edit("tokens, grad)", "tokens, grad / tokens.size)"),
        edit("tokens, grad)", "tokens, grad / np.bincount(tokens.ravel())[tokens][..., None])"),
    ],
    "This counts how often each token occurs. Each occurrence should bring its row of grad.": edit("grad)", "np.ones_like(grad))"),
    "The gradient is multiplied by the embedding. A copy has slope 1, whatever its value.": edit("grad)", "grad * E[tokens])"),
    "Only one of the texts is counted.": [edit("tokens, grad", "tokens[0], grad[0]"), edit("tokens, grad", "tokens[-1], grad[-1]")],
    "The result stops at the largest token that occurs. It needs a row for every row of E.": edit("E.shape", "(tokens.max() + 1, E.shape[1])"),
    "The gradients go to the row of the position. They belong to the row of the token that stands there.": edit("tokens", "np.indices(tokens.shape)[1]"),
    "There are rows only for the tokens that occur. Each of the others needs a row of zeros.": edit("return dE", "return dE[np.unique(tokens)]"),
})  # fmt: skip

hints(
    "dot_product_variance",
    "One term of the sum has mean 0, so its variance is the mean of its square.",
    "The square of a term is the square of a query entry times the square of a key entry. What is the mean of each of those?",
    "Check on a small case: if a query entry is 2 or -2 and a key entry is 3 or -3, a term is 6 or -6, with variance 36. The variances of independent terms add.",
)
mistakes("dot_product_variance", {
    "This is the variance of one term. The dot product has d of them.": edit("d * ", ""),
    "This is the standard deviation. The variance is its square.": edit("d * a**2 * b**2", "sp.sqrt(d) * a * b"),
    "a and b are standard deviations, and are used as if they were variances.": edit("a**2 * b**2", "a * b"),
    "The standard deviations of the terms are added. For independent terms, it is the variances that add.": edit("d *", "d**2 *"),
    "The two variances are added, as for a sum. Each term is a product.": edit("a**2 * b**2", "(a**2 + b**2)"),
    "This is the variance of the mean of the terms. The dot product is their sum.": edit("d *", "1 / d *"),
    "The root of d belongs to the standard deviation, and not to the variance.": edit("d *", "sp.sqrt(d) *"),
    "The entries are taken to have variance 1. Theirs depend on a and b.": edit(" * a**2 * b**2", ""),
})  # fmt: skip

hints(
    "attention_scores",
    "Entry [i, j] pairs row i of Q with row j of K. Which matrix product does that?",
    "Turn the keys so that each is a column, multiply, and then scale. Count the axes from the end, so that the ones in front do not matter.",
    "For A = np.zeros((5, 3, 4)), compare the shapes of A.T and np.swapaxes(A, -1, -2). A.shape[-1] is the length of the last axis.",
)
mistakes("attention_scores", {
    "The dot products are not scaled.": edit(" / np.sqrt(Q.shape[-1])", ""),
    "The dot products are divided by d, their variance. Divide by their standard deviation.": edit("np.sqrt", ""),
    "The dot products are multiplied by the scale. They should be made smaller.": edit("/", "*"),
    "The scale counts the queries or the keys. It should count the entries of one vector.": [edit("Q.shape[-1]", "Q.shape[-2]"), edit("Q.shape[-1]", "K.shape[-2]"), edit("Q.shape[-1]", "len(Q)"), edit("Q.shape[-1]", "len(K)")],
    "d is read from axis 1, which is right only for a single matrix. In a stack, count from the end.": edit("[-1]", "[1]"),
    ".T reverses every axis of a stack. Swap only the last two.": edit("np.swapaxes(K, -1, -2)", "K.T"),
    "The keys are not transposed. A score pairs a row of Q with a row of K.": edit("np.swapaxes(K, -1, -2)", "K"),
    "The rows are keys and the columns are queries. It should be the other way round.": edit("Q @ np.swapaxes(K", "K @ np.swapaxes(Q"),
    "These are already the weights. The task stops before the softmax.": edit("products / np.sqrt(Q.shape[-1])", "softmax(products / np.sqrt(Q.shape[-1]))"),
    "np.dot pairs every matrix of one stack with every matrix of the other. @ goes matrix by matrix.": edit("Q @ np.swapaxes(K, -1, -2)", "np.dot(Q, np.swapaxes(K, -1, -2))"),
})  # fmt: skip

hints(
    "causal_mask",
    "Write the mask for three positions on paper. Row 0 is the first position: what may it see?",
    "Whether an entry is True depends only on how its row number compares with its column number.",
    "Fill the array with two loops, or compare a column of numbers with a row of them by broadcasting. np.tril is worth a look too.",
)
mistakes("causal_mask", {
    "A position may not see itself, so the first one sees nothing. The diagonal is allowed.": edit(">=", ">"),
    "Each position sees the later ones in place of the earlier ones. Rows are queries, and columns are keys.": edit(">=", "<="),
    "True marks the hidden keys. Here it marks those that a query may see.": edit(">=", "<"),
    "Each position sees only itself. It may see all the earlier ones too.": edit(">=", "=="),
    "Each position also sees the next one, which is the token that it must predict.": edit(">= places", ">= places - 1"),
    "These are numbers to add to the scores. The task asks for True and False.": [then(lambda mask: np.where(mask, 0, -np.inf)), then(lambda mask: np.where(mask, 0, -1e9))],
    "Each position sees only itself and the one before. It may see all the earlier ones.": lambda T: np.tri(T, dtype=bool) & ~np.tri(T, k=-2, dtype=bool),
})  # fmt: skip

hints(
    "attention",
    "There are three steps: scores, weights and the average. The mask acts between the first two.",
    "The softmax takes the exponential of each score. Give the hidden keys a score whose exponential is 0. A row of weights times the matrix of values is then one query's result.",
    "Try softmax(np.array([1, -np.inf, 1])), and compare it with a 0 in the middle. np.where(condition, a, b) chooses entry by entry, and broadcasts.",
)
mistakes("attention", {
    "The mask is ignored, so hidden keys get some weight.": edit("np.where(mask, S, -np.inf)", "S"),
    "Hidden keys are given a score of 0. The exponential of 0 is 1, so they still get weight.": edit("-np.inf", "0"),
    "The mask is applied after the softmax, so the weights that remain no longer sum to 1.": edit("np.where(mask, S, -np.inf))", "S) * mask"),
    "The mask is read the wrong way round. True marks a key that the query may see.": [edit("(mask,", "(~mask,"), edit("mask, S, -np.inf", "mask, -1e9, S")],
    "Hidden keys are given a huge positive score. It should be hugely negative.": [edit("-np.inf", "np.inf"), edit("-np.inf", "1e9")],
    "The mask is added to the scores as ones and zeros. That hides nothing.": edit("np.where(mask, S, -np.inf)", "S + mask"),
    "A causal mask is built in. Use the mask that is passed, which may be any.": edit("(mask,", "(np.tri(*mask.shape),"),
    "The mask is multiplied by infinity, and 0 times infinity is nan. Choose between the two scores instead.": edit("np.where(mask, S, -np.inf)", "S - (1 - mask) * np.inf"),
    "The scores are not scaled.": edit("attention_scores(Q, K)", "attention_scores(Q, K) * np.sqrt(Q.shape[-1])"),
    "The scores are divided by d, or scaled twice. attention_scores has scaled them already.": edit("attention_scores(Q, K)", "attention_scores(Q, K) / np.sqrt(Q.shape[-1])"),
    "The softmax runs over the queries. Each query's weights must sum to 1 over the keys.": edit("P = softmax(np.where(mask, S, -np.inf))", "P = softmax(np.where(mask, S, -np.inf).swapaxes(-1, -2)).swapaxes(-1, -2)"),
    "The softmax is left out. Scores are not yet weights.": edit("softmax(np.where(mask, S, -np.inf))", "S * mask"),
    "These are the weights. The result is the average of the values under them.": edit(" @ V", ""),
    "The keys are averaged. They only decide the weights, and it is the values that are handed over.": edit("@ V", "@ K"),
    "Large scores overflow the exponential. The given softmax is safe.": edit("P = softmax(np.where(mask, S, -np.inf))", "P = np.exp(np.where(mask, S, -np.inf)); P /= P.sum(-1, keepdims=True)"),
    "A hidden key with a large score drives the other weights to 0 before it is removed. Hide it before the softmax.": edit("np.where(mask, S, -np.inf))", "S) * mask; P /= P.sum(-1, keepdims=True)"),
    "The score that hides a key is not low enough. Real scores may be thousands in size, and it must lose to them all.": edit("-np.inf", "-1000"),
})  # fmt: skip

hints(
    "softmax_jacobian",
    "A weight's own score stands both above and below the line. Another score stands only below it.",
    "Call the sum below the line Z. Its derivative for any one score is just that score's exponential.",
    "After the quotient rule, each term has Z or Z squared below the line. Pair each exponential with one Z, and the pair is a weight.",
)
mistakes("softmax_jacobian", {
    "The sum below the line is treated as a constant. It holds the weight's own score too.": edit("p_i * (1 - p_i)", "p_i"),
    "The two terms of the quotient rule are added. The second is subtracted.": edit("1 - p_i", "1 + p_i"),
    "The first derivative has the wrong sign. Raising a score raises its own weight.": edit("1 - p_i", "p_i - 1"),
    "The first derivative holds p_j. It concerns only the weight's own score.": edit("1 - p_i", "1 - p_j"),
    "The second derivative has the wrong sign. Raising another score takes weight away.": edit("-p_i * p_j", "p_i * p_j"),
    "Another score is taken to have no effect. It is part of the sum below the line.": edit("-p_i * p_j", "0"),
    "These are derivatives of the logarithm of the weight. A factor is missing.": edit("p_i * (1 - p_i)", "1 - p_i") + edit("-p_i * p_j", "-p_j"),
    "In the second derivative, the sum is differentiated for the wrong score.": edit("* p_j", "* p_i"),
})  # fmt: skip

hints(
    "softmax_backward",
    "Write out the sum for one score. One term uses your first derivative, and all the others use your second.",
    "Multiply out the first derivative. One of its two parts has the same form as the second, and completes a sum over the whole row. That sum is one number for each row.",
    "By hand: weights 0.25 and 0.75 with gradients 1 and 3 have a weighted average gradient of 2.5. The results, -0.375 and 0.375, come from how far each gradient is from that. Use axis=-1 and keepdims=True.",
)
mistakes("softmax_backward", {
    "Only the Jacobian's diagonal is used, as for a sigmoid. A score also changes the other weights of its row.": edit("P * (grad - average)", "P * (1 - P) * grad"),
    "The part that comes through the sum below the line is missing.": edit("(grad - average)", "grad"),
    "The row's sum is added. Raising one score takes weight from the others.": edit("- average", "+ average"),
    "The factor that all the terms share is missing, from all of them or from some.": [edit("P * (", "("), edit("(grad - average)", "grad - average")],
    "The gradients of a row are combined without their weights.": [edit("grad * P", "grad"), edit("sum(grad * P", "mean(grad")],
    "The weighted gradients are averaged. The weights already sum to 1, so add them.": edit("np.sum", "np.mean"),
    "The sum runs over the whole array. Each row is a softmax of its own.": edit("axis=-1, ", ""),
    "The sum runs along a fixed axis that is not always the last.": [edit("axis=-1", "axis=0"), edit("axis=-1", "axis=1")],
    "The sums of the rows are broadcast along the wrong axis. Keep the axis that was summed.": edit(", keepdims=True", ""),
    "The softmax is applied again. P is already its output.": edit("average =", "P = softmax(P); average ="),
    "A weight's own term is subtracted twice: in the first derivative, and again in the sum over the whole row.": edit("- average", "- grad * P - average"),
})  # fmt: skip

hints(
    "attention_backward",
    "Write the forward pass as three lines: the scores, the weights and the result. Each line gets one backward step, and the last line goes first.",
    "Two of the lines are matrix products, whose rule you wrote in chapter 9. The middle one is your softmax_backward. The scale is a constant factor, so it comes back as the same factor.",
    "Let the shapes guide you. The weights are (m, T) and grad is (m, l), and only one product of the two has the shape (T, l) of V. Go on in that way to dP and dS, both (m, T), and swap only the last two axes.",
)
mistakes("attention_backward", {
    "The scale is forgotten on the way back. It multiplies the gradients of Q and K too.": edit("np.sqrt(Q.shape[-1])", "1"),
    "Only one of dQ and dK is scaled. The scale stands between the scores and both.": [edit("K / scale", "K"), edit("Q / scale", "Q")],
    "The gradients are multiplied by the root of d. A constant factor comes back as it is, and is not undone.": edit("np.sqrt(Q.shape[-1])", "Q.shape[-1] ** -0.5"),
    "The gradients are divided by d, or scaled twice.": edit("np.sqrt", ""),
    "The weights are recomputed without the mask. They must be those of the forward pass.": [
        edit("(mask,", "(True,"),
        edit("(mask,", "(True,") + edit("dP, P)", "dP, P) * mask"),
        edit("(mask,", "(True,") + edit("dP, P)", "dP, P) * mask") + edit("(P, -1", "(P * mask, -1"),
    ],
    "The mask is applied after the softmax, so the weights that remain no longer sum to 1.": edit("(mask,", "(True,") + edit("-np.inf))", "-np.inf)) * mask"),
    "The weights are recomputed from scores that are not scaled.": edit("attention_scores(Q, K)", "attention_scores(Q, K) * Q.shape[-1] ** 0.5"),
    "The softmax is skipped on the way back. The gradient of the weights is not yet that of the scores.": [edit("softmax_backward(dP, P)", "dP"), edit("softmax_backward(dP, P)", "dP * mask")],
    "The softmax is treated entry by entry, as a sigmoid. Each score changes its whole row.": edit("softmax_backward(dP, P)", "dP * P * (1 - P)"),
    "softmax_backward gets the wrong arguments. It takes the gradient, and then the softmax's output.": [edit("dP, P)", "P, dP)"), edit("dP, P)", "dP, attention_scores(Q, K))")],
    "dV sums over the keys. A value collects from all the queries: is a transpose missing?": edit("np.swapaxes(P, -1, -2)", "P"),
    "dK sums over the keys. A key collects from all the queries: is a transpose missing?": edit("np.swapaxes(dS, -1, -2)", "dS"),
    "dP sums over the wrong index of V. Is a transpose missing?": edit("np.swapaxes(V, -1, -2)", "V"),
    "Q and K are each multiplied by themselves. In a product, the slope for one factor is the other.": edit("@ K", "@ Q") + edit("-2) @ Q", "-2) @ K"),
})  # fmt: skip

hints(
    "split_heads",
    "reshape never changes the order in which the numbers are read. In X, which numbers follow one another?",
    "Take two steps. First cut the last axis in two, heads and columns within a head. Then move the heads in front of the positions.",
    "Try np.arange(8).reshape(2, 4), a text of two positions. Reshape it to (2, 2, 2), and see which axis now counts the heads. swapaxes exchanges two axes.",
)
mistakes("split_heads", {
    "A reshape alone gives the right shape, but deals the positions out among the heads. Cut the last axis first, then move an axis.": edit("T, heads, d // heads).swapaxes(1, 2)", "heads, T, d // heads)"),
    "The heads are still behind the positions. Their axis comes first.": edit(".swapaxes(1, 2)", ""),
    "The columns are dealt to the heads in turn. Each head gets a run of neighbouring columns.": edit("heads, d // heads).swapaxes(1, 2)", "d // heads, heads).transpose(0, 3, 1, 2)"),
    "The number of heads is used as the width of a head.": edit("heads, d // heads", "d // heads, heads"),
    "The heads come before the texts. The texts stay on the first axis.": then(lambda H: H.swapaxes(0, 1)),
    "The wrong pair of axes is swapped. The columns of a head stay last.": [edit("(1, 2)", "(2, 3)"), edit("(1, 2)", "(1, 3)")],
    "Each head starts one column after the one before, so they overlap. It should start where that one ends.": lambda X, heads: np.stack([X[..., h : h + X.shape[2] // heads] for h in range(heads)], axis=1),
})  # fmt: skip

hints(
    "merge_heads",
    "Undo the two steps of split_heads, the last one first.",
    "reshape can join two axes only when they are neighbours. Bring the heads next to the columns, and then join them.",
    "Check yourself with X = np.arange(12).reshape(1, 3, 4): splitting it into two heads and merging them must give X back.",
)
mistakes("merge_heads", {
    "A reshape alone gives the right shape, but puts different positions into one row. Move the heads' axis first.": edit(".swapaxes(1, 2)", ""),
    "The heads' columns are interleaved. All those of head 0 come first.": edit("swapaxes(1, 2)", "transpose(0, 2, 3, 1)"),
    "The heads are added or averaged. They should stand side by side.": [lambda H: H.sum(axis=1), lambda H: H.mean(axis=1)],
    "The heads are moved, but not joined to the columns.": edit(".reshape(n, T, heads * w)", ""),
    "The wrong pair of axes is swapped before the reshape.": [edit("(1, 2)", "(2, 3)"), edit("(1, 2)", "(1, 3)")],
})  # fmt: skip

hints(
    "multi_head_attention",
    "Follow the shapes: (n, T, d) until the split, (n, heads, T, w) until the merge, and then (n, T, d) again.",
    "The order is multiply, split, attend, merge, multiply. The first two steps are done three times, once for each role.",
    "Begin with the queries: X times its matrix, as in a dense layer, and then split_heads on the product. One call of attend serves all the heads.",
)
mistakes("multi_head_attention", {
    "The heads are merged but never mixed. W_O is not used.": edit(" @ W_O", ""),
    "The vectors are not split, so there is one wide head.": edit("W, heads)", "W, 1)"),
    "X is split as it is. Queries, keys and values each come from a matrix of their own.": edit("X @ W,", "X,"),
    "The values are X itself. They have a matrix too.": edit("W_V)", "np.eye(len(W_V)))"),
    "One matrix serves two roles. Queries, keys and values each have their own.": [edit("W_K", "W_Q"), edit("W_V", "W_K"), edit("W_K, W_V", "W_Q, W_Q")],
    "attend gets its arguments in the wrong order. It takes queries, keys and then values.": [edit("attend(Q, K, V)", "attend(K, Q, V)"), edit("attend(Q, K, V)", "attend(Q, V, K)")],
    "The matrices are transposed. Rows are positions, so a matrix multiplies from the right as it is.": [edit("@ W,", "@ W.T,"), edit("@ W_O", "@ W_O.T")],
    "The queries are scaled here. attend sees to the scale itself.": edit("attend(Q,", "attend(Q / np.sqrt(Q.shape[-1]),"),
    "X is added to the result. The residual connection belongs to the block, which comes later.": edit("return merged", "return X + merged"),
    "The heads are merged by a reshape alone, which puts different positions into one row.": edit("merge_heads(attend(Q, K, V))", "attend(Q, K, V).reshape(X.shape)"),
})  # fmt: skip

hints(
    "position_codes",
    "There are d / 2 hands. The angle of a hand is the position times that hand's speed.",
    "Make the speeds, then a table of angles with a row for each position and a column for each hand. Its sines go to the even columns, and its cosines to the odd ones.",
    "With d = 4 and a base of 100, the speeds are 1 and 0.1, so row 2 is sin 2, cos 2, sin 0.2, cos 0.2. The slice 0::2 picks every second column.",
)
mistakes("position_codes", {
    "The positions start at 1. The first is position 0.": edit("np.arange(T)", "np.arange(1, T + 1)"),
    "The sines and cosines have changed places. The even columns hold the sines.": edit("np.sin(angles), np.cos(angles)", "np.cos(angles), np.sin(angles)"),
    "All the sines come first, and then all the cosines. They should alternate.": edit("codes[:, 0::2], codes[:, 1::2]", "codes[:, : d // 2], codes[:, d // 2 :]"),
    "The later hands turn faster. The exponent's sign should make them slower.": edit("-np.arange", "np.arange"),
    "The 2 in the exponent is lost.": edit("0, d, 2", "d // 2"),
    "The exponent is doubled. i counts the hands, and not the columns.": edit("/ d)", "/ d * 2)"),
    "The hands are counted from 1. The first is hand 0, which turns by 1 for each position.": edit("0, d, 2", "2, d + 2, 2"),
    "A cosine has a speed of its own. It shares a hand with the sine before it.": edit("np.cos(angles)", "np.cos(angles * base ** (-1 / d))"),
    "The base is fixed at 10000. Use the argument.": edit("base **", "10000 **"),
    "The exponent is not divided by d.": edit(" / d)", ")"),
    "Only part of the exponent is in the power. ** binds more tightly than * and /, so the whole exponent needs brackets.": [edit("(-np.arange(0, d, 2) / d)", "-2 * np.arange(d // 2) / d"), edit(" / d)", ") / d")],
})  # fmt: skip

hints(
    "transformer_block",
    "The picture has two plus signs. Give a name to the main line between them.",
    "Each half does the same thing: normalise the line, apply the half's function, and add the result to the line as it was before normalising.",
    "Write the first half alone, from X to the middle of the picture. The second half is the same with mlp, and has no need of X.",
)
mistakes("transformer_block", {
    "The first branch replaces the main line. Its result should be added to it.": edit("X + ", ""),
    "The second branch replaces the main line. Its result should be added to it.": edit("H + ", ""),
    "The attention reads the main line without normalising it.": edit("norm(X)", "X"),
    "The MLP reads the main line without normalising it.": edit("norm(H)", "H"),
    "The MLP reads the block's input. It should see what the attention has added.": edit("norm(H)", "norm(X)"),
    "The MLP's result is added to the block's input, so what the attention added is lost from the line.": edit("H + ", "X + "),
    "The main line itself is normalised. Only a branch's copy should be.": [edit("X + ", "norm(X) + "), edit("H + ", "norm(H) + "), edit("X + ", "norm(X) + ") + edit("H + ", "norm(H) + "), lambda X, attend, mlp, norm: norm((H := norm(X + attend(X))) + mlp(H))],
    "Each branch normalises its result. It should normalise what it reads.": edit("attend(norm(X))", "norm(attend(X))") + edit("mlp(norm(H))", "norm(mlp(H))"),
    "The MLP comes before the attention. It should follow it.": edit("mlp(", "attend(") + edit("X + attend(", "X + mlp("),
})  # fmt: skip

hints(
    "block_parameters",
    "List the arrays that training changes, with the shape of each. Queries, scores and weights are computed, and are not among them.",
    "The attention's arrays are the matrices that multi_head_attention takes. The MLP is counted as in chapter 5.",
    "Check on a small case: with d = 2 and q = 3, the attention has 16 parameters, and the MLP has 9 in its first layer and 8 in its second.",
)
mistakes("block_parameters", {
    "One of the attention's matrices is missing. The heads are mixed by a matrix too.": edit("4 *", "3 *"),
    "Each head is given full matrices. The heads share out the columns of the same ones.": [edit("4 *", "4 * h *"), edit("4 *", "(3 * h + 1) *")],
    "Only one head's columns are counted.": [edit("4 *", "4 / h *"), edit("4 *", "(3 / h + 1) *")],
    "There are four vectors too many. Our attention has no biases, and our normalisation has no scale or shift.": edit("d**2", "d * (d + 1)"),
    "Some or all of the MLP's biases are left out.": [edit(" + q + d", ""), edit(" + d", ""), edit(" + q", "")],
    "Only one of the MLP's two matrices is counted.": edit("2 * d * q", "d * q"),
    "The MLP is counted once for each position. All the positions share it.": edit("+ in_mlp", "+ T * in_mlp"),
    "The attention weights are counted. They are computed from the text, and are not parameters.": [edit("return ", "return T**2 + "), edit("return ", "return h * T**2 + ")],
})  # fmt: skip

hints(
    "next_token_pairs",
    "Take the text 5, 2, 9, 0. Which tokens have a next token, and which tokens are a next token?",
    "Each result is the texts with one column dropped. Slice the second axis, and keep all of the first.",
)
mistakes("next_token_pairs", {
    "The targets are the inputs themselves. Each should be the token one place later.": [edit("1:]", ":-1]"), edit(":-1]", "1:]")],
    "The targets come before their inputs. They should come after.": edit("texts[:, :-1], texts[:, 1:]", "texts[:, 1:], texts[:, :-1]"),
    "A text is dropped in place of a position. The positions run along the second axis.": edit("[:, :-1]", "[:-1]") + edit("[:, 1:]", "[1:]"),
    "Only the last token is a target. Every position predicts its next one.": [edit("1:]", "-1]"), edit("1:]", "-1:]")],
    "The inputs keep the last token, which has no next one.": [edit("texts[:, :-1]", "texts"), lambda texts: (texts, np.roll(texts, -1, axis=1))],
    "Each target is its input plus 1. It should be the next token in the text, and not in the vocabulary.": edit("texts[:, 1:]", "texts[:, :-1] + 1"),
})  # fmt: skip

hints(
    "sample_tokens",
    "There are two steps: from logits to probabilities, and from probabilities to a draw. The temperature belongs to the first.",
    "Turn every row into probabilities at this temperature. Then go through the rows, and draw one index from each.",
    "Run np.random.default_rng().choice(3, p=[0.1, 0.7, 0.2]) a few times. In your answer, draw with the rng that you are given.",
)
