import numpy as np
import sympy as sp

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "count_mistakes",
    "A mistake is a prediction that differs from its label. Labels here are -1 and +1, so the predictions must be too.",
    "Work out all the net inputs, turn each into +1 or -1, compare with y, and count where they differ.",
    "np.where(condition, a, b) picks a or b entry by entry, and a sum counts each True as 1. np.sign will not do: it sends 0 to 0.",
)
mistakes("count_mistakes", {
    "This counts the right predictions, not the mistakes.": edit("!=", "=="),
    "This is the fraction of mistakes. The task asks for their number.": edit("int(np.sum", "(np.mean"),
    "The predictions are 0 and 1, so no label of -1 is ever matched.": edit("-1", "0"),
    "Every sample on the boundary counts as a mistake. A positive one is predicted rightly.": edit("np.where(z >= 0, 1, -1)", "np.sign(z)"),
    "No sample on the boundary counts as a mistake. A negative one is predicted wrongly.": edit("y_hat != y", "y * z < 0"),
    "A net input of exactly 0 predicts -1. It should predict +1.": edit(">=", ">"),
    "The bias is left out.": edit(" + b", ""),
    "The bias is subtracted. It should be added.": edit("+ b", "- b"),
    "The bias is added once for each feature. It enters the net input only once.": edit("+ b", "+ len(w) * b"),
    "Every sample counts as a mistake. Is the net input itself compared with the label?": edit("y_hat !=", "z !="),
    "Mistakes on the two classes cancel each other. Each one should count.": edit("np.sum(y_hat != y)", "abs(np.sum(y_hat - y)) / 2"),
    "A net input of -0.25 predicts +1. Is it rounded, or stored as an integer?": edit("z >=", "np.trunc(z) >="),
    "A tiny negative net input predicts +1. Is a small number added, or a tolerance allowed?": edit(">= 0", ">= -1e-9"),
    "Each mistake counts twice. A wrong prediction differs from its label by 2.": edit("y_hat != y", "abs(y_hat - y)"),
    "This is the number of samples. len counts True and False alike, whereas a sum counts only True.": edit("np.sum", "len"),
    "The result is never above 1. Does the count add up, and is the return after the loop?": edit("np.sum", "np.any"),
})  # fmt: skip


def by_residual(w, b, x, y, lr):
    residual = y - (w @ x + b)
    return w + lr * residual * x, b + lr * residual


hints(
    "perceptron_update",
    "There are two steps: make the prediction for x, and then change the parameters only if it is not y.",
    "Turn the net input into +1 or -1. If that is y, hand back w and b. If not, apply the rule above to both. Either way a pair comes back.",
    "By hand: w = [1], b = 0 and x = [2] predict +1. If y is -1 and lr is 0.5, w becomes [0] and b becomes -0.5. Build a new array for w: += would change the one you were given.",
)
mistakes("perceptron_update", {
    "The bias is never updated.": edit("b + lr * y", "b"),
    "The learning rate is left out of both updates.": edit("w + lr * ", "w + ") + edit("b + lr * ", "b + "),
    "The learning rate is left out of the bias's update.": edit("b + lr * ", "b + "),
    "The step is twice as long as it should be. With these labels, y minus the prediction is 2 or -2.": edit("w + lr", "w + 2 * lr") + edit("b + lr", "b + 2 * lr"),
    "The update goes the wrong way. Is it subtracted, or does it use the prediction for the label?": edit("w + lr", "w - lr") + edit("b + lr", "b - lr"),
    "The label is left out of the update, so a negative sample is added too.": [edit("y * x", "x") + edit("b + lr * y", "b + lr"), edit("y * x", "x")],
    "The bias moves the wrong way, as a threshold would.": edit("b + lr", "b - lr"),
    "The label is left out of the bias's update, so the bias can only rise.": edit("b + lr * y", "b + lr"),
    "The sample is left out of the update, so every weight moves by the same amount.": edit("y * x", "y"),
    "The step grows with the net input, as in regression. Only the sign of the net input matters here.": [by_residual, edit("return w + ", "y = y - (w @ x + b)\n    return w + ")],
    "The bias is judged by the new weights. One prediction decides both updates.": edit("b + lr * y", "b + lr * y * (((w + lr * y * x) @ x + b >= 0) != (y > 0))"),
    "One of the two updates happens even when the prediction is right. Both wait for a mistake.": [edit("return w, b", "return w, b + lr * y"), edit("return w, b", "return w + lr * y * x, b")],
    "The rule is repeated until the sample is right. One visit makes one update at most.": edit("w + lr * y * x, b + lr * y", "perceptron_update(w + lr * y * x, b + lr * y, x, y, lr)"),
    "The parameters change even though the prediction is right.": edit("y_hat == y", "False"),
    "A negative sample that was predicted rightly causes an update. Is the prediction 0 where it should be -1?": edit("-1", "0"),
    "The prediction does not add the bias.": [edit("x + b", "x"), edit("x + b", "x - b")],
    "A net input of exactly 0 predicts +1, so a positive sample there is not a mistake.": [edit("y_hat == y", "y * (w @ x + b) > 0"), edit(">=", ">")],
    "A net input of exactly 0 predicts +1, so a negative sample there is a mistake.": edit("y_hat == y", "y * (w @ x + b) >= 0"),
    "A tiny negative net input predicts +1. Is a small number added, or a tolerance allowed?": edit(">= 0", ">= -1e-9"),
    "The rule is applied when the prediction is right, and not when it is wrong.": edit("==", "!="),
    "The learning rate is left out of the weights' update.": edit("w + lr * ", "w + "),
    "The old parameters are lost. The step is added to them.": edit("w + lr", "lr") + edit("b + lr", "lr"),
})  # fmt: skip

hints(
    "update_gain",
    "Write out the score twice: once with the old w and b, and once with what the rule makes of them.",
    "Multiply out and subtract. All that holds w or b cancels, which leaves one term from the weights and one from the bias.",
    "Each of the two terms has y in it twice. What is y times y, when y is -1 or +1?",
)
mistakes("update_gain", {
    "The bias is updated too, and its share is missing.": edit(" + 1", ""),
    "This is the change in the net input. The score has one more factor of y.": edit("lr", "lr * y"),
    "The bias's share does not have the learning rate.": edit("+ 1", "+ 1 / lr"),
    "The bias's share has only one factor of y. The update brings one, and the score another.": edit("+ 1", "+ y"),
    "The length of x is not squared.": edit("x.dot(x)", "sp.sqrt(x.dot(x))"),
    "The learning rate is left out.": edit("lr * ", ""),
    "x.dot(x) is squared again. It is already the squared length.": edit("(x)", "(x) ** 2"),
})  # fmt: skip


def by_hand():
    return edit("perceptron_update(w, b, x, label, lr)", "w + lr * label * x, b + lr * label")


hints(
    "train_perceptron",
    "You need two loops: epochs outside, samples inside. The path is a list that holds the row of zeros before either begins.",
    "At each visit, predict with the parameters as they are now. On a mistake, update them and then add a row. When an epoch is over, leave the outer loop if it had no mistake.",
    "Keep a count of mistakes, set to 0 at the top of every epoch and tested after the inner loop. By hand: X = [[1], [3]], y = [-1, 1] and lr = 2 give the rows [0, 0], [-2, -2], [4, 0] in one epoch.",
)
mistakes("train_perceptron", {
    "The start is missing. Row 0 holds the zeros.": edit("[np.append(w, b)]", "[]"),
    "Each row is stored before its update, so the start appears twice and the end is missing.": edit("w, b = perceptron_update", "old = w, b\n                w, b = perceptron_update") + edit("(np.append(w, b))", "(np.append(*old))"),
    "A row is added once an epoch. Every update adds one.": [
        edit("        if len(path)", "        path[rows_before:] = path[rows_before:][-1:]\n        if len(path)"),
        edit("        if len(path)", "        path[rows_before:] = [np.append(w, b)]\n        if count_mistakes(X, y, w, b) == 0 or len(path)"),
    ],
    "max_epochs limits the number of updates. It counts whole passes through the samples.": edit("array(path)", "array(path[: max_epochs + 1])"),
    "The mistakes are found once an epoch. Judge each sample by the weights as they are at its visit.": edit("for x, label in zip(X, y)", "for x, label, z in zip(X, y, X @ w + b)") + edit("if w @ x + b", "if z") + by_hand(),
    "Training ends after one epoch, though that epoch had mistakes. Check the range of epochs and the test for stopping.": [edit("range(max_epochs)", "range(1)"), edit("range(max_epochs)", "range(max_epochs - 1)")],
    "Training runs for more than max_epochs epochs.": edit("range(max_epochs)", "range(max_epochs + 1)"),
    "A score of exactly 0 always counts as a mistake. For a positive sample it is not one.": edit("y_hat != label", "label * (w @ x + b) <= 0") + by_hand(),
    "A net input of exactly 0 predicts -1. It should predict +1.": edit(">=", ">") + by_hand(),
    "Nothing is ever updated. At the start every net input is 0, which is a mistake for a negative sample.": edit("y_hat != label", "label * (w @ x + b) < 0"),
    "The learning rate is left out of the bias's update.": edit("perceptron_update(w, b, x, label, lr)", "w + lr * label * x, b + label"),
    "The steps are twice as long as they should be. Is lr left out, or y minus the prediction used for y?": [edit("label, lr", "label, 1"), edit("label, lr", "label, 2 * lr")],
    "The bias comes first in each row. It should come last.": then(lambda path: np.roll(path, 1, axis=1)),
    "An epoch ends at its first mistake. It should go on to the next row.": edit("(np.append(w, b))", "(np.append(w, b))\n                break"),
    "An update that moves only the bias is missed. It counts like any other.": edit("y_hat != label", "y_hat != label and x.any()"),
    "Training stops when an epoch ends where it began. Its mistakes may only have cancelled.": edit("len(path) == rows_before", "np.array_equal(path[-1], path[rows_before - 1])"),
    "An epoch ends at the first sample that is right. Stop only after a whole epoch with no mistake.": edit("            if y_hat != label", "            if y_hat == label:\n                break\n            if y_hat != label"),
    "The predictions are 0 and 1, so no label of -1 is ever matched.": [edit("else -1", "else 0"), edit("else -1", "else 0") + by_hand()],
    "The parameters start afresh in every epoch. Set them to zero once, before the loops.": edit("rows_before = len(path)", "rows_before, w, b = len(path), 0 * w, 0.0"),
    "The update goes the wrong way. Is it subtracted, or does it use the prediction for the label?": edit("label, lr", "label, -lr"),
})  # fmt: skip

hints(
    "separation_margin",
    "Look at the formula for the margin. It has a score for each sample, and one length.",
    "A score is the label times the whole net input. Take the least score, and divide it by the length of the vector that holds the weights and the bias.",
    "By hand: w = [3] and b = 4 have length 5. The sample [2] with label -1 has net input 10 and score -10, so alone it gives a margin of -2.",
)
mistakes("separation_margin", {
    "The length leaves out the bias.": edit(" + b**2", ""),
    "The score is not divided by the length.": edit(" / length", ""),
    "The score is divided by the squared length.": edit("np.sqrt", ""),
    "This is the best sample's score. The margin is the worst one's.": edit("min", "max"),
    "The scores are averaged. The margin is the worst one's.": edit("min", "mean"),
    "The labels are left out, so negative samples count as wrong.": edit("y * ", ""),
    "The net input leaves out the bias.": edit(" + b)", ")"),
    "The length is taken with 1 in place of the bias. The 1 belongs to the samples.": edit("b**2", "1"),
    "The bias is not squared in the length, as the weights are.": edit("**2", ""),
    "The sizes of w and b are added. A length adds squares, under one root.": [edit(" + b**2)", ") + abs(b)"), edit(" + b**2)", ") + b")],
    "The bias is added to every weight before the length is taken. It is one more entry of v.": edit("w @ w + b**2", "(w + b) @ (w + b)"),
    "The label does not multiply the bias. It should multiply the whole net input.": edit("(X @ w + b)", "(X @ w) + b"),
    "Every label is paired with every net input. Does a column (n, 1) meet a vector (n,)?": edit("y *", "y[:, None] *"),
    "There is one value for each sample. The margin is the worst of them.": edit("np.min", ""),
    "A margin below 0 is cut off at 0. It should be negative here.": then(lambda margin: max(margin, 0)),
    "The bias is subtracted. It should be added.": edit("+ b)", "- b)"),
})  # fmt: skip

hints(
    "length_growth",
    "A squared length is a vector's dot product with itself, so it multiplies out like (a + b)².",
    "You get three terms. The squared length of v cancels. Write the cross term with s, and the squared length of the step with r.",
    "The step is lr times y times u, and y squared is 1. To check yourself in one dimension: v = 3, u = 2, y = -1 and lr = 1 give s = -6, r = 2, and a change of 1 - 9.",
)
mistakes("length_growth", {
    "The cross term appears twice when a square is multiplied out.": edit("2 * lr * s", "lr * s"),
    "The cross term is missing. The task asks for the exact change.": edit("2 * lr * s + ", ""),
    "The cross term has the wrong sign. The score carries its own.": edit("* s", "* -s"),
    "The cross term lacks the learning rate, which is part of the step.": edit("lr * s", "s"),
    "The cross term needs no r. The score already holds the sample.": edit("* s", "* s * r"),
    "The learning rate is part of the step, so it is squared with it.": edit("lr**2", "lr"),
    "r is the length, not the squared length.": edit("* r**2", "* r"),
    "The step's own squared length is missing.": edit(" + lr**2 * r**2", ""),
})  # fmt: skip

hints(
    "mistake_bound",
    "One inequality says that something grows at least in proportion to k. Another says that the length of v grows at most like the root of k. The third joins them.",
    "Write them as one chain, and keep only its two ends. Cancel what stands on both sides, and get k alone.",
    "A smaller example: if 2k is at most 6 times the root of k, divide by 2 and by the root of k. The root of k is then at most 3, so k is at most 9.",
)
mistakes("mistake_bound", {
    "This bounds the square root of k, not k itself.": edit(" ** 2", ""),
    "A root is taken where a square is needed to undo the root of k.": edit("2", "0.5"),
    "The ratio is upside down. A wider margin should make learning quicker.": edit("R / gamma", "gamma / R"),
    "The bound is rounded. The task asks for it as it stands.": [then(sp.floor), then(sp.ceiling)],
    "Only one of R and gamma is squared. Squaring an inequality squares all of it.": [edit("(R / gamma) ** 2", "R**2 / gamma"), edit("(R / gamma) ** 2", "R / gamma**2")],
    "The learning rate stands on both sides of the inequality. What becomes of it?": [edit("2", f"2 * lr**{power}") for power in (1, 2, -1, -2)],
})  # fmt: skip


def choose(row):
    return edit("np.argmin(counts)", row)


hints(
    "pocket",
    "Each row of the path is a whole classifier, and count_mistakes can score it once it is split into weights and bias.",
    "Count the mistakes of every row, find the first position of the least count, and split that row again to return it.",
    "For the row [5, 6, 7], the slice :-1 gives the weights [5, 6] and the index -1 gives the bias 7. Where several counts tie, np.argmin gives the first position.",
)
mistakes("pocket", {
    "This is the last row of the path, not the best one.": choose("-1"),
    "A tie goes to the latest row. It should go to the earliest.": choose("-1 - np.argmin(counts[::-1])"),
    "This row makes the most mistakes, not the fewest.": edit("argmin", "argmax"),
    "Each row must be compared with the best so far, not with the previous row or the first.": [choose(f"max(k for k in range(len(path)) if k == 0 or counts[k] < counts[{rival}])") for rival in ("k - 1", "0")],
    "A tie is settled by the size of the weights. It should go to the earliest row.": [choose("min(range(len(path)), key=lambda k: (counts[k], *path[k]))"), choose("min(range(len(path)), key=lambda k: (counts[k], path[k] @ path[k]))")],
    "The weights come from the best row, but the bias from the last.": edit("best, -1", "-1, -1"),
    "This is the first row of the path. Is it never replaced, or is the bias left out of the count?": [choose("0"), edit("v[-1]", "0")],
    "The first row is never considered.": choose("np.argmin([np.inf, *counts[1:]])"),
    "The search ends at the first row that is no better. A better one may still follow.": choose("np.argmax(np.diff([*counts, np.inf]) >= 0)"),
    "The row comes back whole. The task asks for its weights and its bias as a pair.": edit("path[best, :-1], path[best, -1]", "path[best]"),
    "A positive sample on the boundary counts as a mistake. It is predicted rightly.": edit("count_mistakes(X, y, v[:-1], v[-1])", "np.sum(y * (X @ v[:-1] + v[-1]) <= 0)"),
    "A negative sample on the boundary counts as right. It is a mistake.": edit("count_mistakes(X, y, v[:-1], v[-1])", "np.sum(y * (X @ v[:-1] + v[-1]) < 0)"),
    "The search ends at the first row that is worse. A better one may still follow.": choose("np.argmin(counts[: 1 + np.argmax(np.diff([*counts, np.inf]) > 0)])"),
})  # fmt: skip
