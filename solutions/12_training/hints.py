import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "steady_speeds",
    "A velocity has settled when the update gives it back. Write that down as an equation.",
    "For the constant gradient, put the same u on both sides of the update and solve for it. For the alternating one, the new velocity is minus the old one.",
    "With mu = 0.5, eta = 1 and g = 3, the speeds settle at 6 and at 2. Run the update by hand for a few steps, and test your formulas on these numbers.",
)
mistakes("steady_speeds", {
    "This is a velocity, with its sign. A speed is its size, and is positive.": [
        edit("return eta", "return -eta"),
        edit(", eta", ", -eta"),
        edit("return eta", "return -eta") + edit(", eta", ", -eta"),
    ],
    "The two speeds have changed places. The constant gradient comes first, and builds up more speed.": then(lambda pair: pair[::-1]),
    "The learning rate is missing. Each gradient is multiplied by it on its way into the velocity.": lambda g, eta, mu: (g / (1 - mu), g / (1 + mu)),
    "The gradient is missing. A steeper slope gives a greater speed.": lambda g, eta, mu: (eta / (1 - mu), eta / (1 + mu)),
    "Alternating gradients do not cancel completely. The latest one counts more than the one before.": edit("eta * g / (1 + mu)", "0 * g"),
    "The second speed is the same as the first. When the gradient alternates, the old velocity works against the new push.": edit("1 + mu", "1 - mu"),
    "This is the speed after only two steps. Find the value at which it settles.": [
        edit("/ (1 - mu)", "* (1 + mu)"),
        edit("/ (1 + mu)", "* (1 - mu)"),
        lambda g, eta, mu: (eta * g * (1 + mu), eta * g * (1 - mu)),
    ],
    "When the equation is solved for u, the bracket should divide, not multiply.": lambda g, eta, mu: (eta * g * (1 - mu), eta * g * (1 + mu)),
})  # fmt: skip

hints(
    "rmsprop_step",
    "There are two formulas above the exercise, and the second uses the result of the first.",
    "Give the new average a name of its own. Then take its root with np.sqrt, add eps, and divide the gradient by that. Every operation is entry by entry.",
    "By hand: with v = 0, grad = 4 and beta = 0.75, the new v is 4 and its root is 2. At lr = 0.1, the weight goes down by 0.2.",
)
mistakes("rmsprop_step", {
    "The step goes uphill. Move against the gradient.": edit("w - lr", "w + lr"),
    "The step is divided by the old average. Update v first.": edit("sqrt(new_v)", "sqrt(v)"),
    "The old v comes back. Return the updated one.": edit("), new_v", "), v"),
    "The gradient is not squared before it is averaged.": [edit("grad**2", "grad"), edit("grad**2", "abs(grad)")],
    "The two shares of the average have changed places. beta is the share of the old average.": edit("beta * v + (1 - beta)", "(1 - beta) * v + beta"),
    "The new square enters in full. It should make up only the share that the old average gives up.": edit("(1 - beta) * ", ""),
    "The old average is not scaled down, so nothing is ever forgotten.": edit("beta * v", "v"),
    "The root is missing. v is an average of squares, not a size.": edit("np.sqrt(new_v)", "new_v"),
    "eps is under the root. Here it is added after the root is taken.": edit("new_v) + eps", "new_v + eps)"),
    "eps is left out of the denominator.": [edit(" + eps", ""), edit("(np.sqrt(new_v) + eps)", "np.sqrt(new_v) + eps")],
    "The squares are pooled over all the weights. Each weight has its own average.": [edit("grad**2", "np.sum(grad**2)"), edit("grad**2", "np.mean(grad**2)")],
    "The learning rate is left out.": edit("lr * ", ""),
    "This is the step alone. Return the weights after the step.": edit("w - lr", "-lr"),
})  # fmt: skip

hints(
    "average_from_zero",
    "Write out m after one update and after two, and simplify each.",
    "Subtract both sides of the update from g. What does one update do to the gap between g and m?",
    "With g = 8 and beta = 0.5, m goes 0, 4, 6, 7, so the gap goes 8, 4, 2, 1. Write the gap after t updates, and take it away from g.",
)
mistakes("average_from_zero", {
    "The number of updates is off by one. Try t = 1 in your formula.": [edit("**t", "**(t - 1)"), edit("**t", "**(t + 1)")],
    "This is the gap that remains between g and m. The task asks for m.": edit("(1 - beta**t)", "beta**t"),
    "The power covers too much. It is the gap that is multiplied by beta at each update.": edit("(1 - beta**t)", "(1 - beta)**t"),
    "The gap keeps the share beta at each update, not the share 1 - beta.": edit("beta**t", "(1 - beta)**t"),
    "This is the factor alone. The average is also proportional to g.": edit("g * ", ""),
    "This divides by the factor, as the correction will. The task asks for the uncorrected average.": edit("g * ", "g / "),
    "Each gradient enters with the share 1 - beta, which is missing from your sum.": edit("**t)", "**t) / (1 - beta)"),
    "This is the average after one update only.": edit("**t", ""),
    "beta is multiplied by t. Shrinking t times over gives a power.": edit("**t", " * t"),
})  # fmt: skip


def adam_from_step_one(w, m, v, grad, t, lr, beta1, beta2, eps):
    for i in range(1, t + 1):
        m, v = beta1 * m + (1 - beta1) * grad, beta2 * v + (1 - beta2) * grad**2
        w = w - lr * m / (1 - beta1**i) / (np.sqrt(v / (1 - beta2**i)) + eps)
    return w, m, v


hints(
    "adam_step",
    "There are three stages: update the two averages, correct them, and move the weights.",
    "Your last derivation, with g = 1, is the number to divide by. Each average uses its own beta. Give the corrected averages new names, since it is the uncorrected ones that you return.",
    "By hand: from zero, with grad = 2, t = 1 and the usual betas, m is 0.2 and v is 0.004. Corrected, they are 2 and 4, so the weight goes down by lr.",
)
mistakes("adam_step", {
    "The step goes uphill. Move against the gradient.": edit("w - lr", "w + lr"),
    "The step uses an average that has not been corrected.": [
        edit("lr * m_hat", "lr * new_m"),
        edit("sqrt(v_hat)", "sqrt(new_v)"),
        edit("lr * m_hat", "lr * new_m") + edit("sqrt(v_hat)", "sqrt(new_v)"),
    ],
    "The corrected averages come back. The next step needs the uncorrected ones.": edit("new_m, new_v", "m_hat, v_hat"),
    "The old averages come back. Return the updated ones.": edit("new_m, new_v", "m, v"),
    "The correction does not depend on t. It should fade as the steps go by.": edit("beta1**t", "beta1") + edit("beta2**t", "beta2"),
    "t is off by one. It already counts this step, and starts from 1.": [
        edit("beta1**t", "beta1**(t + 1)") + edit("beta2**t", "beta2**(t + 1)"),
        edit("beta1**t", "beta1**(t - 1)") + edit("beta2**t", "beta2**(t - 1)"),
    ],
    "In the correction, the power t covers the whole bracket. It belongs to beta alone.": edit("beta1**t)", "beta1)**t") + edit("beta2**t)", "beta2)**t"),
    "The averages are multiplied by the correction. They are too small, so divide.": edit("new_m /", "new_m *") + edit("new_v /", "new_v *"),
    "One beta is used for both averages. beta1 belongs to m, and beta2 to v.": [
        edit("beta2**t", "beta1**t"),
        edit("beta2 * v + (1 - beta2)", "beta1 * v + (1 - beta1)"),
    ],
    "The correction is applied to the old averages. Update them first.": edit("= new_m /", "= m /") + edit("= new_v /", "= v /"),
    "The gradient is not squared before it is averaged.": edit("grad**2", "grad"),
    "v averages the square of m. It should average the square of the gradient.": edit("grad**2", "new_m**2"),
    "The gradient enters m in full, as in plain momentum. In Adam, m is an average.": edit("(1 - beta1) * ", ""),
    "The step follows the latest gradient. Adam follows the corrected average of the gradients.": edit("lr * m_hat", "lr * grad"),
    "The root is missing. v is an average of squares, not a size.": edit("np.sqrt(v_hat)", "v_hat"),
    "eps is under the root. Here it is added after the root is taken.": edit("v_hat) + eps", "v_hat + eps)"),
    "eps is left out of the denominator.": [edit(" + eps", ""), edit("(np.sqrt(v_hat) + eps)", "np.sqrt(v_hat) + eps")],
    "In the correction, beta is multiplied by t. Shrinking t times over gives a power.": edit("beta1**t", "beta1 * t") + edit("beta2**t", "beta2 * t"),
    "The update is repeated t times. One call takes one step, and t only says which step it is.": adam_from_step_one,
})  # fmt: skip

hints(
    "scheduled_rate",
    "Treat the two phases separately, with an if. In each, first ask what share of that phase has gone by.",
    "In the second phase, that share times pi is the angle. Its cosine runs from 1 to -1, so move it and scale it to run from peak to 0.",
    "With warmup = 10 and total = 100, step 40 is a third of the way through the second phase. The cosine is then 0.5, which is three quarters of the way up from trough to crest.",
)
mistakes("scheduled_rate", {
    "The cosine's clock starts at step 0. It should start when the warm-up ends.": [
        edit("(t - warmup) / (total - warmup)", "t / total"),
        edit("(t - warmup) /", "t /"),
    ],
    "The cosine is stretched over all the steps. It has only those that follow the warm-up.": edit("(total - warmup)", "total"),
    "The cosine runs from 1 to -1, so the rate turns negative. Its trough must be at 0.": edit("(1 + np.cos(np.pi * progress)) / 2", "np.cos(np.pi * progress)"),
    "After the warm-up the rate is twice too large. From trough to crest, a cosine rises by 2.": edit(" / 2", ""),
    "This is a quarter of a wave. The rate should level out at the end, as it does in a trough.": edit("(1 + np.cos(np.pi * progress)) / 2", "np.cos(np.pi * progress / 2)"),
    "The angle must run from 0 to pi, in radians.": [edit("np.pi * ", ""), edit("np.pi", "2 * np.pi"), edit("np.pi", "180")],
    "The rate rises after the warm-up. It should start from the crest.": edit("1 + np", "1 - np"),
    "The rate falls along a straight line. It should follow a cosine.": edit("(1 + np.cos(np.pi * progress)) / 2", "(1 - progress)"),
    "The warm-up is one step ahead. At step 0 the rate is 0.": edit("peak * t", "peak * (t + 1)"),
    "The warm-up climbs too slowly. It must reach the peak at step warmup.": edit("t / warmup", "t / total"),
    "The warm-up climbs to 1. It should climb to peak.": edit("peak * t", "t"),
})  # fmt: skip

hints(
    "layer_norm",
    "Each row needs its own mean and its own variance. In NumPy, the last axis can be called -1.",
    "Take both along that axis with keepdims, so that they broadcast against X. Standardise, and only then apply gamma and beta, which broadcast by themselves.",
    "By hand: the row 1, 3 has mean 2 and variance 1, so it becomes -1, 1 if eps is tiny. Print the shape of your mean: for X of shape (3, 2), it should be (3, 1).",
)
mistakes("layer_norm", {
    "The statistics are taken along the first axis, across the samples. Each sample is normalised by itself.": edit("mean(axis=-1", "mean(axis=0") + edit("var(axis=-1", "var(axis=0"),
    "Axis 1 is the last axis only of a matrix. X may have more axes, or fewer.": edit("mean(axis=-1", "mean(axis=1") + edit("var(axis=-1", "var(axis=1"),
    "One mean or variance is taken over the whole array. Each row has its own.": [
        edit("mean(axis=-1, ", "mean(") + edit("var(axis=-1, ", "var("),
        edit("var(axis=-1, ", "var("),
    ],
    "The statistics lose their axis, so they line up with the columns. Keep that axis, with length 1.": [
        edit("mean(axis=-1, keepdims=True", "mean(axis=-1") + edit("var(axis=-1, keepdims=True", "var(axis=-1"),
        edit("var(axis=-1, keepdims=True", "var(axis=-1"),
    ],
    "eps is added after the root. Here it goes under the root, with the variance.": edit("np.sqrt(variance + eps)", "(np.sqrt(variance) + eps)"),
    "eps is left out, so a row with no spread is divided by zero.": edit(" + eps", ""),
    "The values are divided by the variance. Divide by its root.": edit("np.sqrt", ""),
    "The root is taken of the standard deviation, which is a root already.": edit("X.var", "X.std"),
    "The variance divides by one less than the number of values. Here it is a plain mean.": edit("var(", "var(ddof=1, "),
    "The mean is not subtracted.": edit("(X - mean)", "X"),
    "Only the mean is divided by the spread. Are brackets missing?": edit("(X - mean)", "X - mean"),
    "The offset is added before the gain is applied. The gain comes first.": edit("X_hat + beta", "(X_hat + beta)"),
    "The gain gamma is not applied.": edit("gamma * ", ""),
    "The offset beta is not added.": edit(" + beta", ""),
    "A row's sums are divided by the number of rows. Divide by the length of the row.": edit("X.mean(axis=-1, keepdims=True)", "X.sum(axis=-1, keepdims=True) / len(X)") + edit("X.var(axis=-1, keepdims=True)", "((X - mean) ** 2).sum(axis=-1, keepdims=True) / len(X)"),
})  # fmt: skip

hints(
    "normalised_slopes",
    "The standardised value is a fraction. Find the slopes of its top and of its bottom separately: the text gives you both ingredients.",
    "The top moves with the mean, and also directly if j is i. After the quotient rule, one deviation divided by s is left over. Replace it by the standardised value that it equals.",
    "A test for your pair: with d = 2 and no eps, the standardised values are always 1 and -1, whatever the inputs. So both slopes must be zero for those numbers.",
)
mistakes("normalised_slopes", {
    "The route through the mean is missing.": edit("1 - 1 / d -", "1 -") + edit("-1 / d -", "-"),
    "The route through s is missing. The spread changes too when an input is nudged.": edit(" - xi_hat**2 / d", "") + edit(" - xi_hat * xj_hat / d", ""),
    "The mean and s are treated as constants. Both are made from the inputs.": lambda xi_hat, xj_hat, s, d: (1 / s, 0 * s),
    "The route through s has the wrong sign. A larger denominator makes the fraction smaller.": edit("- xi_hat**2", "+ xi_hat**2") + edit("- xi_hat *", "+ xi_hat *"),
    "The route through the mean has the wrong sign. The mean is subtracted.": edit("1 - 1 / d", "1 + 1 / d") + edit("(-1 / d", "(1 / d"),
    "The direct route is missing from the first slope.": edit("(1 - 1 / d", "(-1 / d"),
    "The second slope has a direct route. Only a value's own input reaches it directly.": edit("other = (", "other = (1 "),
    "In the first slope, j is i, so xj_hat has no place there.": edit("xi_hat**2", "xi_hat * xj_hat"),
    "The route through s has one power of s too many. A deviation is s times a standardised value.": edit("**2 / d", "**2 / d / s") + edit("xj_hat / d", "xj_hat / d / s"),
    "The slope of s has lost its division by d.": edit("**2 / d", "**2") + edit("xj_hat / d", "xj_hat"),
    "The division by s is missing.": edit("**2 / d) / s", "**2 / d)") + edit("xj_hat / d) / s", "xj_hat / d)"),
})  # fmt: skip

hints(
    "layer_norm_backward",
    "Begin by computing s and the standardised values again, as in the forward pass. Then do dbeta and dgamma, which are like the gradients of a bias and a weight.",
    "For those two, sum over every axis but the last: reshaping to (-1, d) first is one way. For dX, a sum over j divided by d is a mean along the last axis.",
    "The direct route gives h itself. The route through the mean takes away the row's mean of h. The route through s takes away the standardised value times the row's mean of another product. All three share a division by s.",
)
mistakes("layer_norm_backward", {
    "dX treats the mean and s as constants. Both are made from X, so two more routes lead back to it.": edit(" - by_mean - by_spread", ""),
    "dX lacks the route through the mean.": edit(" - by_mean", ""),
    "dX lacks the route through s.": edit(" - by_spread", ""),
    "In dX, a route has the wrong sign. Those through the mean and through s are both subtracted.": [edit("- by_mean", "+ by_mean"), edit("- by_spread", "+ by_spread")],
    "dX leaves out gamma. The gradient passes through the gain before it reaches the standardised values.": edit("grad * gamma", "grad"),
    "gamma is applied after the means along the row. It differs from unit to unit, so it belongs inside them.": edit("grad * gamma", "grad") + edit("dX = (", "dX = gamma * ("),
    "dX is not divided by s.": edit("by_spread) / s", "by_spread)"),
    "dX is divided by the variance. Divide by its root.": edit("by_spread) / s", "by_spread) / s**2"),
    "In dX, a sum along the row is not divided by d.": edit("h.mean", "h.sum") + edit("X_hat).mean", "X_hat).sum"),
    "In dX, the means run across the samples. The routes stay within one row.": edit("h.mean(axis=-1", "h.mean(axis=0") + edit("X_hat).mean(axis=-1", "X_hat).mean(axis=0"),
    "The route through s needs two standardised values: one inside the sum over j, and one outside it.": [edit("= X_hat * (h", "= (h"), edit("(h * X_hat).mean", "h.mean")],
    "s is not the one from the forward pass, where eps stands under the root.": [edit(" + eps)", ")"), edit(" + eps)", ") + eps")],
    "dgamma uses X itself. The gain multiplies the standardised values.": edit("grad * X_hat", "grad * X"),
    "dgamma or dbeta uses a gradient that has already passed through the gain. They need grad itself.": [
        edit("grad * X_hat", "h * X_hat"),
        edit("grad * X_hat", "h * X_hat") + edit("grad.sum", "h.sum"),
    ],
    "dgamma and dbeta are averaged over the rows. The rows' contributions add.": edit("X_hat).sum", "X_hat).mean") + edit("grad.sum", "grad.mean"),
    "dgamma and dbeta are summed over the first axis alone. Sum over every axis but the last, however many there are.": edit("tuple(range(X.ndim - 1))", "0"),
    "dgamma and dbeta are summed along each row. It is the rows that share them.": edit("tuple(range(X.ndim - 1))", "-1"),
    "dgamma and dbeta are not summed over the rows that share them.": edit("tuple(range(X.ndim - 1))", "()"),
    "The layer's output is taken for the standardised values. Those come before the gain and the offset.": edit("    h = ", "    X_hat = gamma * X_hat + beta\n    h = "),
    "dX uses only each value's slope for its own input. An input moves every standardised value of its row.": edit("(h - by_mean - by_spread)", "h * (1 - (1 + X_hat**2) / X.shape[-1])"),
})  # fmt: skip

hints(
    "batch_norm",
    "The two modes differ only in which mean and variance they use, and in whether the running averages move.",
    "Choose the mean and variance in an if, and update the running averages there too. After it, one formula serves both modes. A column's statistics are taken along axis 0.",
    "By hand: a column 1, 3 has mean 2 and variance 1. With keep = 0.9 and a running mean of 10, training standardises with the 2, and returns a running mean of 9.2.",
)
mistakes("batch_norm", {
    "The batch's own statistics are used in both modes. In use, take the running averages.": [
        edit("if training:", "if True:"),
        edit("= running_mean, running_var\n", "= X.mean(axis=0), X.var(axis=0)\n"),
    ],
    "The two modes have changed places.": edit("if training", "if not training"),
    "Training standardises with the running averages. It should use the batch's own statistics.": [
        edit("(X - mean) / np.sqrt(variance", "(X - running_mean) / np.sqrt(running_var"),
        edit("mean, variance = X.mean(axis=0), X.var(axis=0)", "pass") + edit("keep) * mean", "keep) * X.mean(axis=0)") + edit("keep) * variance", "keep) * X.var(axis=0)"),
    ],
    "The running averages come back unchanged from training.": edit("running_mean = keep", "_ = keep") + edit("running_var = keep", "_ = keep"),
    "The batch's statistics come back in place of the running averages.": edit("beta, running_mean, running_var", "beta, mean, variance"),
    "The two shares of the average have changed places. keep is the share of the old average.": edit("    if training:", "    keep = 1 - keep\n    if training:"),
    "The running variance takes in the standard deviation. It should take in the variance.": [edit("keep) * variance", "keep) * np.sqrt(variance)"), edit("keep) * variance", "keep) * np.sqrt(variance + eps)")],
    "eps has got into the running variance. It is added only when standardising.": edit("keep) * variance", "keep) * (variance + eps)"),
    "The statistics are taken along the rows. Batch normalisation takes them down each column.": edit("mean(axis=0), X.var(axis=0)", "mean(axis=1), X.var(axis=1)"),
    "One mean and one variance are taken over the whole batch. Each column has its own.": edit("mean(axis=0), X.var(axis=0)", "mean(), X.var()"),
    "The variance divides by one less than the number of values. Here it is a plain mean.": edit("X.var(", "X.var(ddof=1, "),
    "eps is added after the root. Here it goes under the root, with the variance.": edit("np.sqrt(variance + eps)", "(np.sqrt(variance) + eps)"),
    "eps is left out, so a column with no spread is divided by zero.": edit(" + eps", ""),
    "The values are divided by the variance. Divide by its root.": edit("np.sqrt", ""),
    "The gain and the offset are not applied.": edit("gamma * X_hat + beta", "X_hat"),
    "In use, the gain and the offset are left out. They apply in both modes.": edit("gamma * X_hat + beta", "(gamma * X_hat + beta if training else X_hat)"),
})  # fmt: skip

hints(
    "residual_slopes",
    "Start with one block. What is the slope of its output with respect to its input, with and without the connection?",
    "The slope of a sum is the sum of the slopes, and x has a slope with respect to itself. Along a chain of blocks, slopes multiply.",
    "With a = 0.5, two plain blocks have a slope of 0.25, and two residual blocks a slope of 2.25.",
)
mistakes("residual_slopes", {
    "One connection skips the whole stack here. Each block has its own.": edit("(1 + a) ** K", "1 + a**K"),
    "The blocks' slopes are added. Along a chain, they multiply.": [
        edit("a**K", "a * K") + edit(") ** K", ") * K"),
        edit(") ** K", ") * K"),
        edit("(1 + a) ** K", "1 + a * K"),
    ],
    "This is the slope of a single block. There are K of them.": edit("a**K", "a") + edit(" ** K", ""),
    "The number of blocks is off by one. Try K = 1 in your formulas.": edit("a**K", "a**(K - 1)") + edit(" ** K", " ** (K - 1)"),
    "The residual connection adds nothing to your slope. What is the slope of x with respect to itself?": edit("(1 + a)", "a"),
    "Only the route that skips every branch is counted. The other routes contribute too.": edit("(1 + a)", "(1 + 0 * a)"),
    "The two slopes have changed places. The plain stack comes first.": then(lambda pair: pair[::-1]),
})  # fmt: skip

hints(
    "residual_block",
    "Write the branch first, as you would with arrays. The function logits_of, further up, shows a dense layer and a ReLU on tensors.",
    "Go step by step: normalise, dense layer, ReLU, dense layer. Do not overwrite X on the way, because the last step needs it as it came in.",
    "A method applies to what stands just before its dot, so put brackets round the whole first layer. If W2 and b2 were zero, your block should return the value of X.",
)
mistakes("residual_block", {
    "This is the branch alone. The residual connection adds the block's input to it.": edit("X + branch", "branch"),
    "The normalised input is added to the branch. The connection carries X as it came in.": edit("X + branch", "norm(X) + branch"),
    "The branch sees X without norm.": edit("norm(X)", "X"),
    "norm is applied in the wrong place. It comes first in the branch, and nowhere else.": [
        edit("norm(X)", "X") + edit("X + branch", "norm(X + branch)"),
        edit("norm(X) @ W1 + b1", "norm(X @ W1 + b1)"),
        edit("X + branch", "norm(X + branch)"),
    ],
    "The ReLU is missing, so the branch's two layers collapse into one.": edit(".relu()", ""),
    "The ReLU must act on the whole first layer, bias included. Look at your brackets.": [edit(" + b1).relu()", ").relu() + b1"), edit("b1).relu()", "b1.relu())")],
    "A ReLU follows the second layer. A correction must be free to be negative.": [edit("X + branch", "X + branch.relu()"), then(lambda Y: Y.relu())],
    "A bias is left out.": [edit(" + b1", ""), edit(" + b2", ""), edit(" + b1", "") + edit(" + b2", "")],
    "The value is right, but the gradient cannot get back along the connection. Add the tensor X, not its value.": edit("X + branch", "X.value + branch"),
})  # fmt: skip

hints(
    "bias_and_variance",
    "Both numbers need the average prediction at each input. Which axis runs over the models?",
    "The bias compares that average with the truth. The variance compares each model with that average, and does not involve the truth. Square before you average over the inputs.",
    "By hand, at one input: predictions 1 and 5 have the average 3. If the truth is 2, the squared bias is 1 and the variance is 4.",
)
mistakes("bias_and_variance", {
    "The bias is not squared.": [edit("(average - truth) ** 2", "average - truth"), edit("(average - truth) ** 2", "abs(average - truth)")],
    "The bias is averaged over the inputs before it is squared, so errors of opposite sign cancel.": edit("((average - truth) ** 2)", "(average - truth) ** 2"),
    "The first number is the whole error. The bias compares only the average prediction with the truth.": edit("(average - truth)", "(predictions - truth)"),
    "The variance is measured from the truth. Measure it from the average prediction.": edit("predictions - average", "predictions - truth"),
    "The variance is taken over all the entries at once. Each input has its own average prediction.": edit("predictions - average", "predictions - average.mean()"),
    "The variance runs along each model's row. It should compare the models at one input.": edit("np.mean((predictions - average) ** 2)", "predictions.var(axis=1).mean()"),
    "The variance divides by one less than the number of values. Here it is a plain mean.": edit("np.mean((predictions - average) ** 2)", "predictions.var(axis=0, ddof=1).mean()"),
    "This is a standard deviation. The variance is its square.": edit("np.mean((predictions - average) ** 2)", "predictions.std(axis=0).mean()"),
    "The inputs are summed over. Average over them.": lambda P, truth: (np.sum((P.mean(axis=0) - truth) ** 2), P.var(axis=0).sum()),
    "There is a result for each input. Average them, to get two numbers.": lambda P, truth: ((P.mean(axis=0) - truth) ** 2, P.var(axis=0)),
})  # fmt: skip

hints(
    "dropout_moments",
    "There are two outcomes. An expected value is the sum of each outcome times its probability.",
    "Set that sum equal to a, and solve for c. The variance is the expected square of the result, minus the square of its expected value.",
    "With a = 3 and p = 0.25, the outcomes are 0 and 4. Their expected square is 12, so the variance is 3. Test your formulas on these numbers.",
)
mistakes("dropout_moments", {
    "p is taken as the chance of surviving. It is the chance of being dropped.": [
        edit("1 / (1 - p)", "1 / p"),
        edit("1 / (1 - p)", "1 / p") + edit("p / (1 - p)", "(1 - p) / p"),
    ],
    "This factor shrinks the survivors. They must grow, to make up for the dropped values.": edit("1 / (1 - p)", "1 - p"),
    "This is the survivor's new value. The task asks for the factor alone.": edit("1 / (1 - p)", "a / (1 - p)"),
    "This is the expected square. The variance also subtracts the square of the expected value.": edit(" * p /", " /"),
    "This is the variance without the factor. Enlarging the survivors enlarges it too.": edit("p / (1 - p)", "p * (1 - p)"),
    "The factor enters the variance only once. A variance grows with the square of a factor.": edit("p / (1 - p)", "p"),
    "A variance grows with the square of a.": [edit("a**2", "a"), edit("a**2 * ", "")],
    "Only the survivors are counted in the variance. A dropped value is far from the mean too.": edit("* p /", "* p**2 /"),
})  # fmt: skip

hints(
    "dropout",
    "Deal with the mode for use first. For training, you need one random decision for every entry of A.",
    "rng.random takes a shape, and gives numbers spread evenly from 0 to 1. Comparing them with p gives a mask of True and False, which multiply like 1 and 0.",
    "With p = 0.25, a quarter of the draws lie below p, and those entries go. A surviving 3 becomes 4, by the factor that you have just derived.",
)
mistakes("dropout", {
    "Entries are kept with probability p. They should be dropped with that probability.": edit(">= p", "< p"),
    "All the entries share one fate. Each needs its own random draw, and must be multiplied by the outcome.": edit("A.shape", ""),
    "Whole rows or columns are dropped together. Each entry needs its own random draw.": edit("A.shape", "A.shape[-1]"),
    "The draws are Gaussian. Only a uniform draw from 0 to 1 falls below p with probability p.": edit("rng.random", "rng.standard_normal"),
    "The survivors are not enlarged, so the expected value falls.": edit(" / (1 - p)", ""),
    "The survivors are divided by the chance of being dropped. It is the chance of surviving that must be made up for.": edit("(1 - p)", "p"),
    "The survivors are shrunk. They must grow, to make up for the dropped entries.": edit("/ (1", "* (1"),
    "The factor comes from how many entries happened to survive. It should depend on p alone.": edit("(1 - p)", "survives.mean()"),
    "This is the mask alone. It has yet to be applied to A.": edit("A * ", ""),
    "The draws must come from rng, and not from np.random or a generator of your own.": [edit("rng.", "np.random."), edit("rng.", "np.random.default_rng(0).")],
    "The values are rescaled in use. Inverted dropout does all its scaling in training.": [edit("return A\n", "return A * (1 - p)\n"), edit("return A\n", "return A / (1 - p)\n")],
    "In use, nothing may be dropped or rescaled.": edit("not training", "False"),
})  # fmt: skip


def shifted_with_negative_indices(images, down, right):
    moved = np.zeros(images.shape)
    for k, i, j in np.ndindex(images.shape):
        if i + down[k] < images.shape[1] and j + right[k] < images.shape[2]:
            moved[k, i + down[k], j + right[k]] = images[k, i, j]
    return moved


hints(
    "shift_images",
    "Get one image right first, and then loop. np.roll is not enough by itself, since it brings lost pixels back on the other side.",
    "One way avoids all the cases of sign. Make a canvas of zeros three times as high and as wide, paste the image off centre, and cut out the middle.",
    "In one dimension: to move 5, 6, 7 right by 1, take nine zeros and paste it from position 4, not 3. Positions 3 to 5 then hold 0, 5, 6.",
)
mistakes("shift_images", {
    "The images move the wrong way. A positive move goes towards higher row or column numbers.": [
        edit("down, right)", "-down, -right)"),
        edit("down, right)", "-down, right)"),
        edit("down, right)", "down, -right)"),
    ],
    "Rows and columns have changed places. down moves along an image's first axis.": edit("down, right)", "right, down)"),
    "Pixels that cross an edge come back on the other side. They should be lost.": lambda images, down, right: np.array([np.roll(A, (i, j), (0, 1)) for A, i, j in zip(images, down, right)]),
    "Every image gets the same move. Each has its own.": [edit("down, right)", "0 * down + down[0], 0 * right + right[0])"), edit("down, right)", "0 * down + down[-1], 0 * right + right[-1])")],
    "The images move along only one of their two axes.": [edit("down, right)", "down, 0 * right)"), edit("down, right)", "0 * down, right)")],
    "Negative moves go wrong. They should move the image up, or to the left.": [edit("down, right)", "abs(down), abs(right))"), edit("down, right)", "down.clip(0), right.clip(0))")],
    "The places left empty keep their old pixels. They should become 0.": edit("np.zeros((3 * h, 3 * w))", "np.pad(image, [(h, h), (w, w)])"),
    "Only the first image is moved. Is the return inside the loop?": [edit("np.array(moved)", "np.array(moved[:1])"), edit("np.array(moved)", "np.array(moved[:1] + [0 * A for A in moved[1:]])")],
    "Pixels that cross the top or the left edge come back on the other side. A negative index counts from the end.": shifted_with_negative_indices,
})  # fmt: skip

hints(
    "name_the_faults",
    "Start with what is wrong before any step is taken: compare each run's first loss, and its first share of dead units, with those of the healthy run.",
    "Three runs start normally. In one, training itself goes wrong. In the other two the training loss falls, so look at what the validation loss does meanwhile.",
    "Ask what each fault allows. Can anything that is learned from random labels help on other digits? Can a network do worse on validation digits that it has trained on?",
)

hints(
    "train_reader",
    "Start from the run in compare_schedules: a function that draws a minibatch and returns its loss, handed to fit. Return only the layers.",
    "That network overfits. Use the regulariser that did most in the chart, on every minibatch. It makes the task harder, so give the network more units and more steps.",
    "One hidden layer of 128 units, jiggled minibatches of 100, and 1,000 steps on a schedule that peaks at 0.02 read about 96.5% of the digits.",
)
