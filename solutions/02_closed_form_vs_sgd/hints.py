import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "sample_partials",
    "L is a function of a function: half a square on the outside, and the residual on the inside.",
    "By the chain rule, each derivative is a product: how fast L changes with the residual, times how fast the residual changes with that parameter.",
    "A smaller example: half the square of 3w - 5 has the derivative (3w - 5) times 3. What takes the place of the 3 for w, and what for b?",
)
mistakes("sample_partials", {
    "The chain rule's second factor is missing: how fast does the residual change with w?": edit("residual * x", "residual"),
    "The residual changes with w at a rate that is not w. Differentiate it again.": edit("* x,", "* w,"),
    "The derivative for b has a factor too many. How fast does the residual change with b?": [edit(", residual", ", residual * x"), edit(", residual", ", residual * b")],
    "The bias is left out of the residual.": edit(" + b", ""),
    "The derivative for b is only that of the residual. The chain rule applies to b too.": edit(", residual", ", 1"),
    "This is how fast the residual changes. The chain rule also needs how fast the loss changes with it.": lambda x, y, w, b: (x, 1),
    "The target is left out of the residual.": edit(" - y", ""),
    "The residual is still squared. Differentiating lowers its power.": [edit("w * x + b - y", "(w * x + b - y) ** 2"), edit("w * x + b - y", "(w * x + b - y) ** 2 / 2")],
    "The residual needs brackets, so that x multiplies all of it.": edit("residual * x", "w * x + b - y * x"),
    "The derivatives come in the wrong order. The one for w is first.": then(lambda pair: pair[::-1]),
    "The derivatives are twice as large as they should be. The half in the loss cancels the 2 from the square.": edit("w * x + b - y", "2 * (w * x + b - y)"),
})  # fmt: skip

hints(
    "weight_gradient",
    "For one sample and one feature you found the residual times the feature. Weight j has one such product in every sample.",
    "So entry j pairs column j of X with r, and averages. A matrix product pairs the rows of its left factor with r. How do columns become rows?",
    "Let the shapes guide you: X is n by d, r is n by 1, and the result is d by 1. Only one product fits. It gives sums, and you want means.",
)
mistakes("weight_gradient", {
    "The samples are summed. The loss is their mean.": edit(" / X.rows", ""),
    "The sum is divided by the number of entries of X, which is what len gives in SymPy.": edit("X.rows", "len(X)"),
    "The sum is divided by the number of features. It runs over the samples.": edit("rows", "cols"),
    "The sum runs along a row of X. Weight j meets column j, once in every sample.": edit(".T", ""),
})  # fmt: skip

hints(
    "linear_gradients",
    "Both derivatives are made from the residuals, so work those out first. They have shape (n,).",
    "db is their average. dw is the matrix formula that you just derived, written in NumPy, where len(y) is n.",
    "By hand: if the one feature is [1, 2] and the residuals are [3, 5], then dw is [(3 + 10) / 2] and db is 4.",
)
mistakes("linear_gradients", {
    "The samples are summed. The loss is their mean, and so is its gradient.": edit(" / len(y)", "") + edit("mean", "sum"),
    "db sums over the samples. Like dw, it is a mean.": edit("mean", "sum"),
    "dw sums over the samples. Like db, it is a mean.": edit(" / len(y)", ""),
    "The bias is left out of the predictions.": edit(" + b", ""),
    "Inputs and residuals are averaged apart. Multiply them sample by sample, then average.": edit("X.T @ residuals", "X.sum(axis=0) * residuals.mean()"),
    "dw is one number, averaged over the features too. Each weight has its own derivative.": edit("return dw", "return dw.mean()"),
    "db has one entry for each sample. There is one bias, so average them.": [edit("np.mean(residuals)", "residuals"), edit("np.mean(residuals)", "residuals / len(y)")],
    "The sum is divided by the number of features. It runs over the samples.": [edit("len(y)", "len(w)"), edit("len(y)", "len(w)") + edit("np.mean(residuals)", "np.sum(residuals) / len(w)")],
    "Only the last sample counts in dw. Does your loop add to the sum, or write over it?": [
        edit("X.T @ residuals", "X[-1] * residuals[-1]"),
        edit("X.T @ residuals", "X[-1] * residuals[-1]") + edit("np.mean(residuals)", "residuals[-1] / len(y)"),
    ],
    "The sum for dw runs along a row of X. Weight j meets column j.": edit(".T", ""),
    "The residual is the target minus the prediction, which gives the wrong sign. It should be the other way round.": edit("X @ w + b - y", "-(X @ w + b - y)"),
    "The targets are never subtracted. The gradient is made from residuals, not predictions.": edit(" - y", ""),
    "dw adds up the features too, so it is one number. Each weight has its own derivative.": edit("return dw", "return dw.sum()"),
})  # fmt: skip


def through_origin(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


hints(
    "normal_equation",
    "Look at the normal equations above. They are written for A, which is X with one more column, all ones.",
    "Build A. Work out the square matrix on the left of the equations and the vector on the right, and solve. Then split the solution into weights and bias.",
    "np.column_stack takes a list of matrices and vectors and sets them side by side. The bias stands in the solution where your ones stand in A.",
)
mistakes("normal_equation", {
    "The weights are fitted with no bias, as if the line had to pass through the origin.": [
        lambda X, y: (through_origin(X, y), 0.0),
        lambda X, y: (through_origin(X, y), np.mean(y)),
        lambda X, y: (through_origin(X, y), np.mean(y - X @ through_origin(X, y))),
    ],
    "The bias is taken from the wrong end of the solution. Where is your column of ones?": [edit("theta[:-1], theta[-1]", "theta[1:], theta[0]"), edit("X, np.ones(len(y))", "np.ones(len(y)), X")],
    "Each weight is fitted by itself. Features that vary together must be fitted together.": edit("theta[:-1], theta[-1]", "(w := (X - X.mean(0)).T @ y / X.var(0) / len(y)), np.mean(y - X @ w)"),
    "The targets are centred, but the features are not. To fit without a column of ones, centre both.": [
        lambda X, y: (w := through_origin(X, y - y.mean()), np.mean(y - X @ w)),
        lambda X, y: (through_origin(X, y - y.mean()), y.mean()),
    ],
    "The bias is the mean target. That holds only when every feature has mean 0.": edit("theta[-1]", "y.mean()"),
    "Each entry of the matrix is inverted by itself. That is not the inverse of the matrix.": edit("np.linalg.solve(A.T @ A, A.T @ y)", "(A.T @ A) ** -1 @ A.T @ y"),
    "w still holds the bias. It should have one entry for each column of X.": edit("theta[:-1]", "theta"),
    "w holds only the first weight. There may be any number of features.": [
        edit("theta[:-1], theta[-1]", "theta[:1], theta[1]"),
        edit("theta[:-1], theta[-1]", "theta[0], theta[1]"),
        edit("theta[:-1]", "theta[:1]"),
        edit("theta[:-1]", "theta[0]"),
    ],
    "The result is one array. Split it into the pair (w, b).": [edit("return w, b", "return theta"), edit("return w, b", "return np.append(b, w)")],
    "w is right, but b is one of the weights. Where does the bias stand when there are several features?": edit("theta[-1]", "theta[1]"),
})  # fmt: skip

hints(
    "gradient_descent",
    "The result is a list of points that grows by one with each step. It holds the start before any step is taken.",
    "Repeat at most max_steps times: get the gradient at the newest point, leave the loop if it is short enough, and otherwise add the next point to the list.",
    "np.linalg.norm gives a length, and np.array turns a list of points into rows. Make each point a new array: -= would also change the one that you stored.",
)
mistakes("gradient_descent", {
    "The steps go uphill. The gradient points the steepest way up.": edit("- lr", "+ lr"),
    "The gradient is not multiplied by lr.": edit("lr * ", ""),
    "The points are joined into one long row. Each should have a row of its own.": then(np.ravel),
    "The path leaves out the start.": edit("array(path)", "array(path[1:])"),
    "Only the last point comes back. The task asks for the whole path.": then(lambda path: path[-1]),
    "The path ends one point too soon. max_steps steps make max_steps + 1 points.": [edit("max_steps", "max_steps - 1"), then(lambda path: path[:-1])],
    "The path takes one step more than max_steps.": edit("max_steps", "max_steps + 1"),
    "The gradient is worked out once. It changes from point to point.": edit("grad(path[-1])", "grad(start)"),
    "A step is taken although the gradient is already small at the start.": edit("<= tol", "<= tol and len(path) > 1"),
    "Every step sets out from the start. It should set out from the newest point.": [edit("append(path[-1]", "append(start"), edit("append(path[-1]", "append(start") + edit("grad(path[-1])", "grad(start)")],
    "The path ends after one step. Is the return inside the loop, or does the loop always break?": then(lambda path: path[:2]),
    "No step is taken, although the gradient is large. Is the test for stopping the wrong way round?": edit("<=", ">"),
    "Only the start and the end are stored. Every step adds a point, inside the loop.": then(lambda path: path[[0, -1]]),
    "The step is stored in place of the point. Subtract it from the point before.": [edit("path[-1] - lr", "-lr"), edit("path[-1] - lr", "lr")],
})  # fmt: skip

hints(
    "largest_rate",
    "Begin with the derivative of f. This f has no half in front.",
    "Write the new x as the old x minus the rate times that derivative. Subtract c from both sides, and take x - c out as a factor.",
    "A smaller example: for f = 5x², a step multiplies x by 1 - 10 times the rate. That factor falls as the rate grows, and reaches -1 at a rate of 0.2.",
)
mistakes("largest_rate", {
    "This rate lands on the minimum in one step. A larger one overshoots, and may still converge.": edit("a", "(2 * a)"),
    "This is the limit for half of f. Check the derivative: this f has no half in front.": edit("1", "2"),
    "A steeper parabola needs a smaller rate, not a larger one.": [edit("1 / a", "a"), edit("1 / a", "a / 2"), edit("1 / a", "2 * a")],
})  # fmt: skip

hints(
    "minibatches",
    "There are two jobs, in this order: shuffle all the indices once, then cut the shuffled array into pieces.",
    "rng.permutation does the first. For the second, go through the positions where a batch begins, and take a slice from each.",
    "For 7 samples in batches of 3, the slices are 0:3, 3:6 and 6:9. range takes a step as its third argument, and a slice that runs past the end just stops there.",
)


def scaled(by):
    return edit("* dw", f"* dw {by}") + edit("* db", f"* db {by}")


hints(
    "sgd",
    "One update is one step of gradient descent, on a small data set: the rows that the batch names.",
    "For each batch, pick out its rows of X and of y, get both gradients from linear_gradients, and move w and b against them. Return after the loop.",
    "Indexing with an array picks rows: X[np.array([3, 0])] is rows 3 and 0. Give w a new array each time, since -= would change the caller's.",
)
mistakes("sgd", {
    "The steps go uphill. Subtract the gradient.": edit("w - lr", "w + lr") + edit("b - lr", "b + lr"),
    "The bias is never updated.": edit(" - lr * db", ""),
    "The step for the bias is not multiplied by lr.": edit("lr * db", "db"),
    "The bias is left out of the predictions.": edit("w, b)", "w, 0)"),
    "The steps are twice as long as they should be. The half in the loss cancels the 2 from the square.": edit("* dw", "* dw * 2") + edit("* db", "* db * 2"),
    "Each sample gets an update of its own. A batch makes one update, from its mean gradient.": edit("in batches", "in np.concatenate(batches)[:, None]"),
    "Every update uses all the samples. Each should use only the rows in its batch.": edit("X[batch], y[batch]", "X, y"),
    "The gradients are summed over a batch. They should be averaged.": scaled("* len(batch)"),
    "The gradients are divided by the batch size twice. linear_gradients already takes the mean.": scaled("/ len(batch)"),
    "The sum over a batch is divided by n. Divide by the size of that batch.": scaled("* len(batch) / len(y)"),
    "The short batch is divided by the size of a full one. Each has its own size.": scaled("* len(batch) / len(batches[0])"),
    "The bias's gradient uses weights that were already updated.": edit("* db", "* linear_gradients(X[batch], y[batch], w, b)[1]"),
    "The weights' gradient uses a bias that was already updated.": edit("* dw", "* linear_gradients(X[batch], y[batch], w, b - lr * db)[0]"),
    "One gradient is summed over a batch and the other averaged. Both should be averaged.": [edit("* dw", "* dw * len(batch)"), edit("* db", "* db * len(batch)")],
    "The gradients of earlier batches carry over. Start them afresh for every batch.": edit("for batch", "dw = db = 0\n    for batch") + edit("dw, db = ", "more = ") + edit("w = w", "dw, db = dw + more[0], db + more[1]\n        w = w"),
    "Only the first batch is used. Is the return inside the loop?": edit("in batches", "in batches[:1]"),
    "The last batch is skipped. Every batch makes an update.": edit("in batches", "in batches[:-1]"),
    "Only the last batch has an effect. Each update should start from the one before.": edit("in batches", "in batches[-1:]"),
    "Every gradient is taken at the starting parameters. Update after each batch.": edit("for batch", "start = w, b\n    for batch") + edit("w, b)", "*start)"),
    "The descent starts from zero, not from the given w and b.": edit("for batch", "w, b = 0 * w, 0\n    for batch"),
    "The sum over a batch is divided by the number of batches. Divide by the size of that batch.": scaled("* len(batch) / len(batches)"),
    "The weights are never updated.": edit(" - lr * dw", ""),
    "The learning rate is left out of both updates.": edit("lr * dw", "dw") + edit("lr * db", "db"),
})  # fmt: skip


def below(bar, otherwise):
    """A search that begins with this best value, and this best point."""
    return edit("ends[best]", f"ends[best] if heights[best] < {bar:g} else {otherwise}")


hints(
    "best_of_restarts",
    "Keep three things apart: a start, the point where its descent ends, and the value of f at that end.",
    "Descend from each start, and keep the ends in a list. Work out f at each end. The values choose the winner, but it is the end that you return.",
    "np.min([5, 2, 2]) is the value 2, whereas np.argmin([5, 2, 2]) is the position 1: the first place where that value stands.",
)
mistakes("best_of_restarts", {
    "The runs are compared by where they start. Compare where they end.": edit("in ends", "in starts"),
    "This is the highest end point. We want the lowest.": edit("argmin", "argmax"),
    "A later run wins only where f is negative. What is your best value before the first run?": [below(0, "None"), below(0, "starts[0]"), below(0, "ends[0]")],
    "This is a start. Return the point where its descent ends.": edit("return ends", "return starts"),
    "This is the least value of f. Return the point that has it.": edit("return ends", "return heights"),
    "This is the row number of the best run. Return the point where it ends.": edit("ends[best]", "best"),
    "Each coordinate is made least by itself. Compare whole points, by f.": edit("ends[best]", "np.min(ends, axis=0)"),
    "The first run is returned, although a later one is better. Is the return inside the loop?": edit("np.argmin(heights)", "0"),
    "The run where f is nearest to zero wins. A negative value is lower still.": edit("f(end)", "abs(f(end))"),
    "A run wins although an earlier one is lower. Is each compared with the best value so far?": edit("np.argmin(heights)", "max(k for k in range(len(ends)) if k == 0 or heights[k] < heights[k - 1])"),
    "The last run is returned, although an earlier one is better. Do you keep the best value so far?": edit("np.argmin(heights)", "-1"),
    "No run wins when f is huge. Can your best value before the first run always be beaten?": [below(1e9, "None"), below(1e9, "starts[0]")],
    "The first start is taken for an end point. Only the ends of descents may win.": [edit("in starts]", "in starts] + [starts[0]]"), edit("in starts]", "in starts[1:]] + [starts[0]]")],
    "descend is given all the starts at once. It takes one point.": edit("[descend(start) for start in starts]", "descend(starts)"),
    "The best end point goes through a second descent. Return it as it is.": lambda f, descend, starts: descend(min(map(descend, starts), key=f)),
})  # fmt: skip
