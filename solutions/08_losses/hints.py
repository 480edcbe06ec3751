import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

ROW_SHIFT = " - Z.max(axis=1, keepdims=True)"

hints(
    "absolute_loss",
    "Read the formula from the inside out: a residual, its size, a sum over the outputs, a mean over the samples.",
    "The mean of the rows' sums is the sum of all the entries divided by the number of rows. Put that way, it needs no axis and serves both shapes.",
    "By hand: two samples with residuals (1, -2) and (0, 3) cost 3 each, so the loss is 3. len gives the number of rows of an array.",
)
mistakes("absolute_loss", {
    "The outputs are averaged too. Sum over the outputs, and average over the samples.": edit("len(Y)", "Y.size"),
    "The samples are summed. The loss is their mean.": edit(" / len(Y)", ""),
    "The axes are swapped. A sample is a row.": edit("len(Y)", "Y.shape[-1]"),
    "The residuals are squared. The absolute loss squares nothing.": [edit("abs", "square"), edit("np.abs(Y_hat - Y)", "(Y_hat - Y) ** 2 / 2")],
    "The residuals keep their signs, so they cancel.": [edit("np.abs", ""), edit("np.abs(Y_hat - Y)", "Y - Y_hat"), edit("np.sum(np.abs", "np.abs(np.sum")],
    "A sample's residuals are added before the absolute value is taken, so they cancel.": edit("Y_hat - Y", "(Y_hat - Y).sum(axis=-1)"),
    "The 1-norm of a matrix is its largest column sum. Every entry should count.": edit("np.sum(np.abs(Y_hat - Y))", "np.linalg.norm(Y_hat - Y, 1)"),
    "A sample's residuals are combined as a Euclidean length. Add their absolute values.": edit("np.abs(Y_hat - Y)", "np.linalg.norm(Y_hat - Y, axis=-1)"),
    "An array of shape (n,) is treated as one sample with n outputs. It is n samples with one output.": edit("len(Y)", "len(np.atleast_2d(Y))"),
    "The result is halved. The absolute loss has no half.": then(lambda loss: loss / 2),
})  # fmt: skip

hints(
    "softmax",
    "Adding one number to a whole row leaves its probabilities alone. Choose that number so that no exponential can overflow.",
    "Shift each row so that its largest logit is 0, take exponentials, and divide each row by its own total.",
    "By hand: (1000, 1001) becomes (-1, 0), then (0.37, 1), then (0.27, 0.73). A maximum or sum with axis=1 and keepdims=True is a column, which lines up with the rows.",
)
mistakes("softmax", {
    "The softmax runs down the columns. A sample is a row.": [
        edit("max(axis=1", "max(axis=0") + edit("sum(axis=1", "sum(axis=0"),
        edit("sum(axis=1", "sum(axis=0"),
    ],
    "The row totals are laid along the columns. An (n,) array broadcasts as a row, so keep the summed axis.": [
        edit("sum(axis=1, keepdims=True", "sum(axis=1"),
        lambda Z: np.exp(Z) / np.exp(Z).sum(axis=1),
    ],
    "The maximum is taken down the columns, so the shift differs within a row.": edit("max(axis=1", "max(axis=0"),
    "The row maxima are laid along the columns. An (n,) array broadcasts as a row.": edit("max(axis=1, keepdims=True", "max(axis=1"),
    "The logits are divided by their total without the exponential.": edit(f"np.exp(Z{ROW_SHIFT})", "Z"),
    "The exponent has the wrong sign, so the smallest logit wins.": edit("Z - Z", "-Z + Z"),
    "The logits are scaled, which changes the probabilities. Only a shift leaves them alone.": [
        edit("Z - Z", "Z / Z"),
        edit(ROW_SHIFT, " / Z.max()"),
        edit(ROW_SHIFT, " / abs(Z).max()"),
        edit("- Z.max", "/ abs(Z).max"),
        edit("- Z.max", "/ Z.sum"),
    ],
    "The exponentials are never divided by their total.": [edit(" / E.sum(axis=1, keepdims=True)", ""), lambda Z: np.exp(Z), lambda Z: np.exp(Z - Z.max())],
})  # fmt: skip

hints(
    "cross_entropy",
    "A probability can underflow to 0, and then its logarithm is lost. So take the logarithm of the softmax on paper, and compute what is left.",
    "Shift each row as for softmax. A row's loss is then the logarithm of its summed exponentials, less the shifted logit of its true class. Average those.",
    "By hand: the row (0, 0) loses log 2 with either label. To pick one entry from each row, index with two arrays: M[[0, 1], [2, 0]] gives M[0, 2] and M[1, 0].",
)
mistakes("cross_entropy", {
    "The rows are summed. The loss is their mean.": edit("mean", "sum"),
    "The mean runs over all n times k entries. Each row has one loss.": edit("(losses)", "(losses) / Z.shape[1]"),
    "The softmax runs down the columns. A sample is a row.": edit("Z - Z.max(axis=1, keepdims=True)", "Z - np.logaddexp.reduce(Z, axis=0)") + edit("log_totals - ", "-"),
    "Every row is paired with every label. Row i needs only label i.": edit("log_totals - shifted[np.arange(len(Z))", "log_totals[:, None] - shifted[:"),
    "The column before the label's is used. Labels count from 0.": edit("labels", "labels - 1"),
    "The logarithm is not the natural one.": [then(lambda loss: loss / np.log(2)), then(lambda loss: loss / np.log(10))],
    "Z is treated as probabilities. It holds logits.": edit("log_totals - shifted", "-np.log(Z)"),
    "The shift is taken off in one term and not in the other.": [edit("exp(shifted", "exp(Z"), edit("- shifted", "- Z")],
    "The logarithm of the true class's probability is never taken.": [edit("(losses)", "(np.exp(-losses))"), edit("(losses)", "(-np.exp(-losses))")],
    "The probabilities are averaged before the logarithm. Each row has its own loss.": edit("np.mean(losses)", "-np.log(np.mean(np.exp(-losses)))"),
    "The softmax is applied twice. The formula takes the logits themselves.": edit(f"Z{ROW_SHIFT}", "softmax(Z)"),
    "The exponentials are summed over the whole matrix. Each row has its own total.": [
        edit("sum(axis=1)", "sum()"),
        edit(ROW_SHIFT, "") + edit("sum(axis=1)", "sum()"),
    ],
    "The sign is wrong. The logarithm of a probability is negative, and the loss is minus that.": edit("return ", "return -"),
})  # fmt: skip

hints(
    "logit_gradient",
    "Differentiate the two terms separately. In each sum, only the term with m = j changes with z_j.",
    "The derivative of a logarithm is the derivative of its inside, divided by its inside. Set the fraction that you get beside the definition of the softmax.",
    "With two classes, the first term is log(exp(z_1) + exp(z_2)) and the second is y_1 z_1 + y_2 z_2. Differentiate each with respect to z_1.",
)
mistakes("logit_gradient", {
    "This is the derivative with respect to the probability, not the logit.": edit("p - y", "-y / p"),
    "The softmax's slope is left in. The logarithm cancels it.": edit("p - y", "(p - y) * p * (1 - p)"),
    "The second term of the loss is left out.": edit(" - y", ""),
    "The second term of the loss is subtracted, and so is its derivative.": edit("-", "+"),
    "This is right only for the true class. Every other logit is in the first sum too.": [edit("- y", "- 1"), edit("p - y", "y * (p - 1)")],
})  # fmt: skip

hints(
    "cross_entropy_grad",
    "You have just derived one entry of one row's gradient. Now do every entry at once.",
    "Make two arrays of shape (n, k): the probabilities, and targets with a 1 in each row's true column. Take their difference, and allow for the mean.",
    "The rows of np.eye(3) are the one-hot targets of labels 0, 1 and 2. By hand: in a batch of 2, probabilities (0.2, 0.8) with label 0 give the row (-0.4, 0.4).",
)
mistakes("cross_entropy_grad", {
    "This is the gradient of the sum. The loss is a mean over the rows.": edit(" / n", ""),
    "The target is never subtracted.": edit(" - np.eye(k)[labels]", ""),
    "The logits are used where the probabilities belong.": edit("softmax(Z)", "Z"),
    "Every row is paired with every label. Row i needs only label i.": edit("[labels]", "[labels].max(axis=0)"),
    "The softmax runs down the columns. A sample is a row.": edit("softmax(Z)", "softmax(Z.T).T"),
    "The label itself is subtracted. The target is a one-hot row.": edit("np.eye(k)[labels]", "labels[:, None]"),
    "Only one of the two terms is divided by n.": [edit(") / n", " / n)"), edit("(Z) -", "(Z) / n -") + edit("]) / n", "])")],
    "The divisor is the number of classes. The mean is over the rows.": edit("/ n", "/ k"),
    "The sign is wrong. Raising the true class's logit lowers the loss.": then(np.negative),
    "The divisor counts all n times k entries. The mean is over the rows.": edit("/ n", "/ Z.size"),
})  # fmt: skip

hints(
    "entropy",
    "The formula has one term for each outcome. The only trouble is an outcome of probability 0, whose logarithm is minus infinity.",
    "Drop the zeros before you take any logarithm. Then weight each logarithm by its probability, add them up, and mind the sign.",
    "A comparison selects entries: v[v > 2] keeps those above 2. By hand, (0.5, 0.5, 0) has entropy log 2, about 0.69.",
)
mistakes("entropy", {
    "The logarithm is not the natural one.": [edit("log", "log2"), edit("log", "log10")],
    "The terms are averaged. The probabilities already weight them, so add them up.": edit("sum", "mean"),
    "The logarithms are not weighted by the probabilities.": edit("possible * ", ""),
    "One zero in p makes the whole result 0. Only that outcome's term should vanish.": edit("return ", "return p.all() * "),
    "The sign is wrong. The logarithm of a probability is negative, and the entropy is not.": edit("-", ""),
    "Only the first outcome counts. Is the return inside the loop?": edit("[p > 0]", "[p > 0][:1]"),
    "The outcomes after the first zero are lost. Does the loop stop there, when it should skip it?": edit("[p > 0]", "[np.cumprod(p) > 0]"),
    "Only the last outcome counts. Is the total overwritten inside the loop?": edit("[p > 0]", "[p > 0][-1:]"),
})  # fmt: skip

hints(
    "extra_length",
    "Write out both sums from their definitions. Each has a minus sign in front, and each weights its logarithms by p.",
    "Subtract them outcome by outcome, take out the common factor, and join the two logarithms into one.",
    "Begin with outcome 0. Its word has length -log q[0] where -log p[0] would do. How much is wasted, and how often does that happen?",
)
mistakes("extra_length", {
    "p and q have changed places. The outcomes follow p.": edit("zip(p, q)", "zip(q, p)"),
    "The entropy is not subtracted.": edit("p_j / ", "1 / "),
    "The entropy is added. Mind the minus sign in its definition.": edit("p_j / ", "1 / p_j / "),
    "A difference of logarithms is the logarithm of a quotient, not a quotient of logarithms.": edit(" / q_j", ") / sp.log(q_j"),
    "The logarithms are not weighted by the probabilities.": edit("p_j * ", ""),
    "The logarithms are weighted by q. The outcomes follow p.": edit("p_j * ", "q_j * "),
    "The result has the wrong sign. Is the quotient upside down?": edit("p_j / q_j", "q_j / p_j"),
    "One of the three outcomes is left out. They are numbered 0, 1 and 2.": [edit("zip(p, q)", "zip(p[1:], q[1:])"), edit("zip(p, q)", "zip(p[:2], q[:2])")],
})  # fmt: skip

hints(
    "kl_divergence",
    "This is the sum that you have just derived. The work is in the zeros, and the task gives two rules for them.",
    "First drop, from both arrays, the outcomes that p never gives. If q still has a zero, you know the result. Otherwise add up the terms.",
    "By hand: p = (1, 0) and q = (0.5, 0.5) leave one term, log 2. With the two swapped, the result is infinite. Make one mask from p, and use it on both arrays.",
)
mistakes("kl_divergence", {
    "p and q have changed places. The outcomes follow p.": edit("p * np.log(p / q)", "q * np.log(q / p)"),
    "This is the cross-entropy. The entropy is not subtracted.": edit("p / q", "1 / q"),
    "The logarithm is not the natural one.": [edit("log", "log2"), edit("log", "log10")],
    "The terms are averaged. The probabilities already weight them, so add them up.": edit("sum", "mean"),
    "The result has the wrong sign. Is the quotient upside down?": edit("p / q", "q / p"),
    "The logarithms are weighted by q. The outcomes follow p.": edit("p * ", "q * "),
    "The terms are made positive. A single term may be negative, though the sum never is.": edit("np.log(p / q)", "abs(np.log(p / q))"),
    "A difference of logarithms is the logarithm of a quotient, not a quotient of logarithms.": edit(" / q", ") / np.log(q"),
    "The logarithms are not weighted by the probabilities.": edit("p * ", ""),
    "Only the first outcome counts. Is the return inside the loop?": edit("np.sum(p * np.log(p / q))", "(p * np.log(p / q))[0]"),
})  # fmt: skip

hints(
    "triplet_loss",
    "Each triplet needs two distances, and both start at the anchor.",
    "Find both distances for every row. Work out by how much each triplet falls short of the margin, replace the negative amounts by 0, and add up.",
    "By hand, with a margin of 1: a positive at distance 2 and a negative at 2.5 cost 0.5. np.linalg.norm takes an axis, and np.maximum compares entry by entry.",
)
mistakes("triplet_loss", {
    "The distances are squared. The task asks for the distances themselves.": edit("near - far", "near**2 - far**2"),
    "The triplets are averaged. The loss is their sum.": edit("sum", "mean"),
    "A good triplet cancels a bad one. Take the maximum with 0 for each triplet, before the sum.": edit("np.maximum(0, ", "("),
    "The positive and the negative have changed places.": edit("near, far", "far, near"),
    "The margin is subtracted, which makes the demand weaker.": edit("margin", "-margin"),
    "One norm is taken over the whole matrix. Each row has its own distance.": edit("P, axis=1", "P") + edit("N, axis=1", "N"),
    "The distances run down the columns. A triplet is a row.": edit("P, axis=1", "P, axis=0") + edit("N, axis=1", "N, axis=0"),
    "The differences are added as absolute values. The distance is Euclidean.": edit("P, ", "P, 1, ") + edit("N, ", "N, 1, "),
    "The negative is measured from the positive. Both distances start at the anchor.": edit("A - N", "P - N"),
    "Only the worst triplet counts. np.max reduces an array, and does not compare entry by entry.": edit("sum", "max"),
    "Only one triplet counts, the last. Is the total overwritten inside the loop?": edit("far))", "far)[-1])"),
    "The margin is added after the maximum. It belongs inside.": [
        edit("margin + ", "") + edit("far))", "far) + margin)"),
        edit("margin + ", "") + edit("far))", "far)) + margin"),
    ],
    "A good triplet is charged for its surplus. It should cost nothing.": edit("maximum(0, ", "abs("),
    "Each triplet's loss comes back by itself. Return their sum.": edit("np.sum", ""),
})  # fmt: skip

hints(
    "triplet_grad",
    "An active triplet's loss is one distance minus another, plus a constant. Which of the two distances does each of the three points appear in?",
    "The gradient of a distance, for one of its ends, is the unit vector that points away from the other end. Give each point those of its distances, with their signs, and then zero the rows that are not active.",
    "By hand: with the anchor at (0, 0) and the positive at (3, 4), an active row of dP is (0.6, 0.8). Moving all three points together changes nothing, so the three gradients must add up to 0.",
)
mistakes("triplet_grad", {
    "A triplet that is not active gets a gradient. Its loss is flat.": edit("margin + near > far", "True"),
    "The differences are not divided by the distances. The loss does not square them.": [
        edit(" / near", "") + edit(" / far", ""),
        edit("/ near", "* 2") + edit("/ far", "* 2"),
    ],
    "The triplets are averaged. The loss is their sum.": then(lambda gradients: [each / len(each) for each in gradients]),
    "A triplet inside the margin is treated as not active. Does your test use the margin, and distances that are not squared?": edit("margin + ", ""),
    "Each gradient is multiplied by its triplet's loss. It matters only whether that loss is positive.": edit("margin + near > far", "np.maximum(0, margin + near - far)"),
    "The active triplets and the others have changed places.": edit(">", "<"),
    "dP has the wrong sign. Moving the positive away from the anchor raises the loss.": [edit("P - A", "A - P"), edit(", dP,", ", -dP,")],
    "dN has the wrong sign. Moving the negative away from the anchor lowers the loss.": [edit("* (A - N)", "* (N - A)"), edit(", dP, dN", ", dP, -dN")],
    "dP and dN have the wrong sign. A gradient points uphill.": [edit("P - A", "A - P") + edit("* (A - N)", "* (N - A)"), edit(", dP, dN", ", -dP, -dN")],
    "dA holds only one of the two distances. The anchor is in both.": [edit(" - dN", ""), edit("-dP - ", "-")],
    "A term of dA has the wrong sign. One distance is added to the loss, and the other is subtracted.": [edit("- dN", "+ dN"), edit("-dP", "dP")],
    "The differences are divided by the squared distances. The result should have length 1.": edit("/ near", "/ near**2") + edit("/ far", "/ far**2"),
    "One norm is taken over the whole matrix. Each row has its own distance.": [
        edit("/ near", "/ np.linalg.norm(near)") + edit("/ far", "/ np.linalg.norm(far)"),
        edit("P, axis=1, keepdims=True", "P") + edit("N, axis=1, keepdims=True", "N"),
    ],
})  # fmt: skip
