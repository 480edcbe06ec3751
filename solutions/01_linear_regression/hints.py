import numpy as np
import sympy as sp

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "predict",
    "Look at the last formula above the exercise, and at the shape of each thing in it.",
    "Each prediction is one row of X times w, summed, plus b. A matrix times a vector does that for all the rows at once.",
    "NumPy writes a matrix product with @. Try np.array([[1, 2], [3, 4]]) @ np.array([10, 1]), and see where 12 and 34 come from.",
)
mistakes("predict", {
    "The bias is left out.": edit(" + b", ""),
    "The bias is subtracted. It should be added.": edit("+ b", "- b"),
    "The bias is added once for each feature. A prediction has one bias.": edit("+ b", "+ len(w) * b"),
    "Features are multiplied by weights but never summed: * is elementwise.": edit("@", "*"),
    "The bias is multiplied by the features. It should be added after the sum.": edit("w + b", "(w + b)"),
    "The bias is added to the features, so the weights multiply it too.": edit("X @ w + b", "(X + b) @ w"),
    "Each prediction includes the ones before it. Start the sum afresh for every sample.": edit("X @ w", "np.cumsum(X @ w)"),
    "Only one feature counts. A prediction adds up all of them.": [edit("X @ w", "X[:, 0] * w[0]"), edit("X @ w", "X[:, -1] * w[-1]")],
    "The sum runs down the columns of X. A sample is a row.": [edit("X @ w", "w @ X"), edit("X @ w", "(X * w).sum(axis=0)")],
})  # fmt: skip

hints(
    "squared_loss",
    "Read the formula for L from the inside out. It has four steps.",
    "Take the residuals, square each one, average the squares, and halve the result.",
    "By hand: predictions 1 and 4 against targets 2 and 1 have residuals -1 and 3, so L is 2.5. NumPy subtracts and squares whole arrays, and np.mean averages one.",
)
mistakes("squared_loss", {
    "The half is missing: this is the mean squared error.": edit(" / 2", ""),
    "The samples are summed. The loss is their mean.": edit("mean", "sum"),
    "The half is applied twice, or squared along with the residual.": edit("/ 2", "/ 4"),
    "The residuals are combined before they are squared, so they cancel.": [
        edit("((y_hat - y) ** 2)", "(y_hat - y) ** 2"),
        lambda y_hat, y: np.sum(y_hat - y) ** 2 / (2 * len(y)),
    ],
    "The square is missing, or a root undoes it. A norm is a length, not its square.": [
        edit(" ** 2", ""),
        edit("(y_hat - y) ** 2", "y - y_hat"),
        edit("(y_hat - y) ** 2", "abs(y_hat - y)"),
        lambda y_hat, y: np.linalg.norm(y_hat - y) / (2 * len(y)),
    ],
    "Each prediction meets every target: (n, 1) minus (n,) broadcasts to (n, n).": edit("y_hat", "y_hat[:, None]"),
    "The residuals are measured from their own mean, as np.var does. An error that they all share counts too.": edit("np.mean((y_hat - y) ** 2)", "np.var(y_hat - y)"),
    "A root is taken at the end. The loss keeps its squares.": then(np.sqrt),
})  # fmt: skip

hints(
    "sample_nll",
    "Look at the Gaussian density in step 1. It is a product of two things: a factor in front, and an exponential.",
    "Take the logarithm of each of the two, add them, and then change the sign of both. The logarithm of a root is half the logarithm of what is under it.",
    "A smaller example: 1/5 times exp(-3t) has the logarithm -log 5 - 3t. In the Gaussian, what stands in place of 5, and of 3t? The last step is the change of sign.",
)
mistakes("sample_nll", {
    "The factor in front of the exponential is lost. It has a logarithm too.": edit("sp.log(2 * sp.pi * sigma**2) / 2 + ", ""),
    "The square root is lost when you take the logarithm.": edit(") / 2 +", ") +"),
    "The logarithm of the factor in front has the wrong sign.": edit("sp.log", "-sp.log"),
    "This is the density itself, not its negative logarithm.": then(lambda nll: sp.exp(-nll)),
    "The term from the exponent has the wrong sign. A far target should cost more, not less.": edit("+", "-"),
    "The square is multiplied by the variance. Does the whole denominator stand in brackets?": edit("(2 * sigma**2)", "2 * sigma**2"),
    "The 2 in the exponent is lost.": edit("(2 * sigma", "(sigma"),
    "sigma stands where the density has the variance. Check its power in each term.": [
        edit("pi * sigma**2", "pi * sigma"),
        edit("(2 * sigma**2)", "(2 * sigma)"),
        edit("pi * sigma**2", "pi * sigma") + edit("(2 * sigma**2)", "(2 * sigma)"),
    ],
    "The residual is not squared. Look at the exponent again.": edit(" ** 2", ""),
    "y and y_hat are squared apart. Subtract first, then square.": edit("(y - y_hat) ** 2", "(y**2 - y_hat**2)"),
    "The factor in front is added without its logarithm.": [
        edit("sp.log(2 * sp.pi * sigma**2) / 2", "sp.sqrt(2 * sp.pi * sigma**2)"),
        edit("sp.log(2 * sp.pi * sigma**2) / 2", "1 / sp.sqrt(2 * sp.pi * sigma**2)"),
        edit("sp.log(2 * sp.pi * sigma**2) / 2", "-1 / sp.sqrt(2 * sp.pi * sigma**2)"),
    ],
    "The two logarithms are multiplied. The logarithm of a product is a sum.": [edit("+", "*"), edit("+", "* -")],
    "The result has the wrong sign: this is the log-likelihood, not its negative.": then(lambda nll: -nll),
})  # fmt: skip

hints(
    "dataset_nll",
    "Your last answer has two terms. Which of them changes from sample to sample?",
    "A term that is the same for every sample is simply counted n times. In the other, take all that does not depend on i out of the sum.",
    "Solve the definition of L for the sum of squares, and put that in. To check yourself: residuals -1 and 3 have L = 2.5 and a sum of squares of 10.",
)
mistakes("dataset_nll", {
    "The half is counted twice. L already holds one.": edit("L / sigma**2", "L / (2 * sigma**2)"),
    "L is a mean over the samples, and the NLL is a sum.": edit("n * L", "L"),
    "L stands in for the sum of squares itself. It is a mean, and it holds a half.": edit("n * L", "L / 2"),
    "The part that is the same for every sample is counted only once.": edit("n * sp.log", "sp.log"),
    "The part that is the same for every sample is left out.": edit("n * sp.log(2 * sp.pi * sigma**2) / 2 + ", ""),
    "The 2 in the exponent is lost. It meets the half that L holds.": edit("n * L", "2 * n * L"),
    "The part that is the same for every sample is not minus the log of the factor in front of the bell. Check its root, its sign and its power of sigma.": [edit(") / 2", ")"), edit("sp.log", "-sp.log"), edit("sigma**2)", "sigma)")],
    "L is divided by sigma, where the exponent has the variance.": edit("L / sigma**2", "L / sigma"),
    "L is squared. It already holds the squares.": edit("* L", "* L**2"),
    "The term with L has the wrong sign. A worse fit should cost more, not less.": edit("+", "-"),
    "The result has the wrong sign: this is the log-likelihood, not its negative.": then(lambda nll: -nll),
})  # fmt: skip

hints(
    "gaussian_nll",
    "Start from your formula for one sample, not from the density. An exponential of a far residual rounds to 0.",
    "Write that formula with np in place of sp. On arrays it gives one value for each sample, and those are to be added up.",
    "To check yourself: with sigma = 1, a sample with no residual costs about 0.92 and one with residual 2 about 2.92. Together they cost about 3.84.",
)
mistakes("gaussian_nll", {
    "The constant is left out.": edit("constant + ", ""),
    "The constant is counted once. Every sample has its own.": edit("sum(constant", "sum(constant / len(y)"),
    "The constant is not minus the log of the factor in front of the bell. Check its root, its sign and its power of sigma.": [edit("**2) / 2", "**2)"), edit("np.log", "-np.log"), edit("pi * sigma**2", "pi * sigma")],
    "sigma is used as the variance. It is the standard deviation.": edit("pi * sigma**2", "pi * sigma") + edit("(2 * sigma**2)", "(2 * sigma)"),
    "The squares are multiplied by the variance. Does the whole denominator stand in brackets?": edit("(2 * sigma**2)", "2 * sigma**2"),
    "The half on the squared residuals is lost, or counted twice.": [edit("(2 * sigma", "(sigma"), edit("(2 * sigma", "(4 * sigma")],
    "The samples are averaged. The NLL is their sum.": edit("sum", "mean"),
    "The squared residuals are averaged, as in L. The NLL sums them.": edit("squares)", "squares / len(y))"),
    "The constant is counted n times for each sample. The sum already repeats it.": edit("sum(constant", "sum(constant * len(y)"),
    "The logarithm has another base. Logarithms in this course are natural.": [
        edit("log", "log10"),
        edit("log", "log2"),
        then(lambda nll: nll / np.log(10)),
        then(lambda nll: nll / np.log(2)),
    ],
    "The residuals are not squared.": [edit(" ** 2", ""), edit("(y - y_hat) ** 2", "(y_hat - y)")],
    "The residuals are combined before they are squared, so they cancel.": edit("(y - y_hat) ** 2", "np.sum(y - y_hat) ** 2 / len(y)"),
    "The squares are divided by sigma, where the exponent has the variance.": edit("(2 * sigma**2)", "(2 * sigma)"),
    "The term from the exponent has the wrong sign. A far target should cost more, not less.": edit("+", "-"),
    "Only one sample counts. Does your loop add to the total and run to its end?": [edit("squares)", "squares[0])"), edit("squares)", "squares[-1])")],
    "The result has the wrong sign: this is the log-likelihood, not its negative.": then(lambda nll: -nll),
})  # fmt: skip

hints(
    "best_variance",
    "Take your formula for the whole data set. sigma stands in two places: in a logarithm, and in a denominator.",
    "Differentiate each term with respect to sigma, with n and L held fixed. Set the sum to zero, and multiply through by sigma cubed.",
    "A smaller example: log(5 * s**2) + 6 / s is log 5 + 2 log s + 6 / s, so its derivative is 2 / s - 6 / s**2, which is zero at s = 3. Split your logarithm first in the same way, and stop when you have sigma squared.",
)
mistakes("best_variance", {
    "This is the standard deviation. The task asks for the variance.": then(sp.sqrt),
    "L is not the mean squared error: it holds a half.": edit("2 * ", ""),
    "Dividing by n - 1 gives the unbiased estimate of statistics, not the most likely one.": edit("L", "L * n / (n - 1)"),
    "The variance is 1/n times what it should be. L is already a mean, and both terms of the NLL hold an n.": edit("L", "L / n"),
    "The variance grows with the number of samples. Both terms of the NLL hold an n.": edit("L", "L * n"),
})  # fmt: skip

hints(
    "best_sigma",
    "The last derivation gives the best variance in terms of L. Here you have the residuals, and sigma is wanted.",
    "Put the definition of L into that result, and see what becomes of the half. Then go from the variance to the standard deviation.",
    "To check yourself: residuals 1 and 7 have L = 12.5, and the best sigma is 5. np.std would give 3, so it is not the tool here.",
)
mistakes("best_sigma", {
    "This is the variance. The task asks for the standard deviation.": edit("np.sqrt", ""),
    "The residuals are measured from their own mean, as np.std does. The noise has mean 0.": [lambda y_hat, y: np.std(y_hat - y), lambda y_hat, y: np.std(y_hat - y, ddof=1)],
    "Dividing by n - 1 gives the unbiased estimate of statistics, not the most likely one.": edit("** 2)", "** 2) * len(y) / (len(y) - 1)"),
    "L is not the mean squared error: it holds a half.": [edit("np.mean", "0.5 * np.mean"), edit("np.mean", "2 * np.mean")],
    "This is the mean size of the residuals, which suits another noise. Take the root last.": lambda y_hat, y: np.mean(abs(y_hat - y)),
    "The squares are summed, so sigma would grow with the number of samples.": edit("mean", "sum"),
    "The division by n comes after the root. It belongs to the variance.": lambda y_hat, y: np.linalg.norm(y_hat - y) / len(y),
    "This is half the variance, with no root. A power binds more tightly than /, so a power of one half needs brackets.": lambda y_hat, y: np.mean((y_hat - y) ** 2) ** 1 / 2,
    "The residuals are combined before they are squared, so they cancel.": edit("((y_hat - y) ** 2)", "(y_hat - y) ** 2"),
})  # fmt: skip

hints(
    "laplace_nll",
    "Like the Gaussian, this density is a factor in front times an exponential.",
    "Take the logarithm of each part, add the two, and change the sign of both. The absolute value comes through untouched.",
    "Begin with the factor in front: the logarithm of 1 / c is minus the logarithm of c. Here c is the whole denominator.",
)
mistakes("laplace_nll", {
    "The factor in front of the exponential is lost. It has a logarithm too.": edit("sp.log(2 * s) + ", ""),
    "The logarithm of the factor in front has the wrong sign.": edit("sp.log", "-sp.log"),
    "The factor in front is not carried over whole. Check its 2, and the brackets round its denominator.": [edit("2 * s", "s"), edit("2 * s", "2 / s")],
    "The term from the exponent has the wrong sign. A far target should cost more, not less.": edit("+", "-"),
    "The absolute value is lost, so errors on one side would be rewarded.": edit("sp.Abs", "-"),
    "The exponent has a square or a half, as the Gaussian's does. Look at this density again.": [
        edit("/ s", "/ (2 * s)"),
        edit("y_hat)", "y_hat) ** 2"),
        edit("y_hat) / s", "y_hat) ** 2 / (2 * s)"),
        edit("y_hat) / s", "y_hat) ** 2 / (2 * s**2)"),
        edit("/ s", "/ s**2"),
    ],
    "The absolute value is lost, so a low target would be rewarded.": edit("sp.Abs", ""),
    "The distance is not divided by s.": [edit(" / s", ""), edit("/ s", "* s")],
    "This is the density itself, not its negative logarithm.": then(lambda nll: sp.exp(-nll)),
    "The result has the wrong sign: this is the log-likelihood, not its negative.": then(lambda nll: -nll),
})  # fmt: skip


def carried_between_lines(x, y, slopes, biases):
    table, total = np.zeros((len(slopes), len(biases))), 0
    for j, k in np.ndindex(table.shape):
        total = table[j, k] = (total + np.sum((slopes[j] * x + biases[k] - y) ** 2)) / (2 * len(x))
    return table


hints(
    "loss_grid",
    "Each entry is one number that you can already work out: the squared loss of one line on all the data.",
    "Make a table with a row for each slope and a column for each bias: np.zeros((2, 3)) has 2 rows and 3 columns. Fill it with two loops, one inside the other, and return it after both.",
    "x is a vector, so one line's predictions need only * and +. For x = [0, 1] and y = [1, 3], slope 1 and bias 0 predict [0, 1], and that entry is 1.25.",
)
mistakes("loss_grid", {
    "The half is missing: this is the mean squared error.": edit(" / 2", ""),
    "The samples are summed. The loss is their mean.": edit("mean", "sum"),
    "The sum is divided by the number of slopes, not of samples.": edit("-1)", "-1) * len(x) / len(slopes)"),
    "The bias enters with the wrong sign. Is the whole prediction in brackets?": edit("+ biases", "- biases"),
    "Each prediction meets every target: (n, 1) minus (n,) broadcasts to (n, n).": edit("- y)", "- y[:, None, None, None])") + edit("axis=-1", "axis=(0, -1)"),
    "Every row holds the last slope's losses. Are the rows all one list, or is each written over?": then(lambda table: table[[-1] * len(table)]),
    "The residuals are combined before they are squared, so they cancel.": edit("((y_hat - y) ** 2, axis=-1)", "(y_hat - y, axis=-1) ** 2"),
    "Each entry includes the ones before it. Start the sum afresh for every line.": [then(lambda table: table.cumsum().reshape(table.shape)), then(lambda table: table.cumsum(axis=1)), carried_between_lines],
    "The bias is left out.": edit("+ biases", "+ 0 * biases"),
    "The residuals are not squared.": edit(" ** 2", ""),
    "The positions j and k are used as the slope and the bias. Look their values up in slopes and biases.": edit("slopes", "np.arange(len(slopes))") + edit("biases", "np.arange(len(biases))"),
    "Only the first row is filled. Is the return inside a loop?": [then(lambda table: table[:1]), then(lambda table: np.vstack([table[:1], 0 * table[1:]]))],
    "Only the last column is filled. Is the entry stored outside the inner loop?": then(lambda table: np.hstack([0 * table[:, 1:], table[:, -1:]])),
    "The table is flattened. It needs a row for each slope.": then(np.ravel),
})  # fmt: skip
