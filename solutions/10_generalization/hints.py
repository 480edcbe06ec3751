import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "error_rate",
    "Compare the two arrays entry by entry. It matters only whether two classes differ, and not by how much.",
    "A comparison gives an array of True and False, which count as 1 and 0. Try np.mean(np.array([1, 5, 9, 2]) > 4), and see what fraction that is.",
)
mistakes("error_rate", {
    "This is the accuracy, the fraction that is right.": edit("!=", "=="),
    "This is the number of errors. The task asks for their fraction.": edit("mean", "sum"),
    "This is a percentage. The task asks for a fraction.": then(lambda rate: 100 * rate),
    "Labels are subtracted. They are names, and every wrong one costs the same.": [
        edit("!=", "-"),
        edit("labels != predicted", "predicted - labels"),
        edit("labels != predicted", "abs(labels - predicted)"),
        edit("labels != predicted", "(labels - predicted) ** 2"),
    ],
    "Each label meets every prediction: (n, 1) against (n,) broadcasts to (n, n).": edit("labels", "labels[:, None]"),
    "Errors in only one direction are counted. A wrong class may be above or below the true one.": [edit("!=", ">"), edit("!=", "<")],
    "The count is always 1. np.where returns a tuple, with one array of indices for each axis.": lambda labels, predicted: len(np.where(labels != predicted)) / len(labels),
    "The result is 0 although some samples are wrong. Is the fraction lost to // or int?": lambda labels, predicted: np.sum(labels != predicted) // len(labels),
})  # fmt: skip

hints(
    "standard_error",
    "There are three steps: the variance of one loss, the variance of the mean of m losses, and from a variance to a standard deviation.",
    "A loss of 1 lies 1 - p from its mean, and a loss of 0 lies p from it. Square each distance, multiply it by the probability of that outcome, and add. The sum factorises.",
    "The mean is the sum of m losses, times 1 / m. For a fair coin and m = 100, one toss has variance 0.25, the sum has 25 and the mean has 0.0025, so the standard error is 0.05.",
)
mistakes("standard_error", {
    "This is the variance. The standard error is a standard deviation.": edit("sp.sqrt", ""),
    "This is the spread of the number of errors. The rate is their mean.": edit("/ m", "* m"),
    "This is the spread of one sample's loss. Averaging reduces it.": edit(" / m", ""),
    "This falls too fast with m. Find the variance of the mean first, and take the root last.": edit("/ m", "/ m**2"),
    "One sample's variance is not p. Its loss is measured from its mean.": edit(" * (1 - p)", ""),
    "The true rate is known here, so no correction to m - 1 is needed.": edit("/ m", "/ (m - 1)"),
    "One sample's variance has two terms, for a loss of 1 and for a loss of 0. One is missing.": [edit("(1 - p)", "(1 - p) ** 2"), edit("p *", "p**2 *")],
    "The two outcomes are not equally likely. Weight each by its probability.": [edit("p * (1 - p)", "(1 - p) ** 2 + p**2"), edit("p * (1 - p)", "((1 - p) ** 2 + p**2) / 2")],
    "The two probabilities are swapped. It is the loss of 1 that has probability p.": edit("p * (1 - p)", "(1 - p) ** 3 + p**3"),
    "The root covers m but not one sample's variance.": edit("(variance", "(variance**2"),
})  # fmt: skip

hints(
    "kfold_splits",
    "Shuffle once, and cut every fold from that one order. rng.permutation(n) gives the indices in a random order.",
    "Cut the order into k nearly equal pieces. Then make one pair for each piece: all the other pieces joined together, and the piece itself.",
    "Try np.array_split(np.arange(7), 3) and np.setdiff1d(np.arange(7), [1, 4]). Each does one of the steps.",
)

hints(
    "shrink_factor",
    "Only one term of the penalty's sum holds your weight. What is that term's derivative?",
    "A step takes eta times the whole derivative of J away from w. Multiply out the bracket, and gather the two terms that hold w itself.",
    "To check yourself: let w = 10, eta = 0.1 and lam = 2, and let L be flat. The penalty's slope is 20, so the step takes w to 8.",
)
mistakes("shrink_factor", {
    "The half in the penalty cancels the 2 that differentiating brings down. One of them is lost.": [edit("lam", "lam * 2"), edit("lam", "lam / 2")],
    "The step goes up the penalty's gradient, so the weights would grow.": edit("-", "+"),
    "The learning rate multiplies the whole gradient, the penalty's part too.": edit("eta * ", ""),
    "This is the part that is taken away. The task asks for the part that remains.": [edit("1 - ", ""), edit("1 - ", "-")],
    "lam multiplies the old weight too. It belongs to the penalty's part alone.": edit("1 - eta", "(1 - eta)"),
    "eta multiplies the old weight too. It belongs to the gradient alone.": edit("1 -", "eta -"),
    "lam is left out. It sets the strength of the penalty.": edit(" * lam", ""),
})  # fmt: skip

hints(
    "decay_gradients",
    "J is L plus the penalty, so its gradient is the one that you are given plus the penalty's. You found the penalty's slope for one weight in the derivation above.",
    "Walk through layers and grads side by side, with zip. For each layer, append one new pair to a list. Make new arrays with +, since += would change the caller's.",
    "By hand: with lam = 0.1, a weight of -4 whose gradient was 1 now has the gradient 0.6. A bias keeps the gradient that it had.",
)
mistakes("decay_gradients", {
    "The biases are penalised too. Only the weights are.": edit("db) for", "db + lam * b) for"),
    "The penalty's gradient is twice too large. The half in J cancels the 2.": edit("lam", "2 * lam"),
    "The penalty's gradient is half its size. Differentiating the square brings down a 2.": edit("lam", "0.5 * lam"),
    "The penalty's gradient is subtracted. J adds the penalty, and descent supplies the minus.": edit("+", "-"),
    "The gradient of L is lost. J is the loss plus the penalty.": edit("dW + ", ""),
    "The penalty is worked out from the gradient. It depends on the weights.": edit("* W", "* dW"),
    "The biases come back in place of their gradients.": edit("db) for", "b) for"),
    "The penalty is divided by the number of weights. It is their plain sum.": edit("* W", "* W / W.size"),
    "The penalty itself is added, not its derivative.": [edit("* W", "* W**2 / 2"), edit("* W", "* np.sum(W**2) / 2"), edit("* W", "* W**2"), edit("* W", "* np.sum(W**2)")],
    "Every weight gets the same addition. The slope for one weight depends on that weight alone.": [edit("* W", "* W.sum()"), edit(" * W", "")],
    "The penalty's gradient has lost its sign. A negative weight must be pulled up towards 0.": edit("* W", "* abs(W)"),
    "The penalty is divided by a count of rows or layers. It is a plain sum.": [edit("* W", "* W / len(W)"), edit("* W", "* W / len(layers)")],
    "lam is left out. It sets the strength of the penalty.": edit("lam * ", ""),
})  # fmt: skip


def counting(improves=lambda loss, least, last: loss < least, least=np.inf, resets=True):
    """An answer that counts the epochs that it has waited."""

    def early_stopping(losses, patience):
        best, waited, lowest, last = 0, 0, least, np.inf
        for stop, loss in enumerate(losses):
            if improves(loss, lowest, last):
                best, waited, lowest = stop, 0 if resets else waited, loss
            elif (waited := waited + 1) == patience:
                break
            last = loss
        return best, stop

    return early_stopping


hints(
    "early_stopping",
    "Go through the epochs in order, as training would. All that you need to remember is the best epoch so far.",
    "At each epoch, first see whether it beats the best so far. Then see how many epochs have passed since the best, and stop if that is the patience. The loop may also end without stopping early.",
    "By hand, with losses 5, 3, 4, 3, 1 and a patience of 2: epoch 1 improves, epoch 2 does not, and epoch 3 only ties. So the result is (1, 3), and the loss of 1 is never seen.",
)
mistakes("early_stopping", {
    "Training runs on after its patience has run out. Does the stop depend on the argument patience?": [edit("break", "pass"), edit("patience", "3")],
    "A tie counts as an improvement. The loss must be strictly lower.": [edit("<", "<="), edit("return best", "return stop - losses[stop::-1].argmin()")],
    "Training waits one epoch longer than its patience.": edit("==", ">"),
    "Training gives up one epoch before its patience has run out.": edit("patience", "patience - 1"),
    "Each loss is compared with the one before it, not with the best so far.": counting(improves=lambda loss, least, last: loss < last),
    "The count of bad epochs does not start again after an improvement.": counting(resets=False),
    "Epochs are counted from 1. The task counts from 0.": edit("best, stop", "best + 1, stop + 1"),
    "stop is one too large. It is the index of the last epoch that is run.": edit("best, stop", "best, stop + 1"),
    "This is the best loss. The task asks for its epoch.": edit("return best", "return losses[best]"),
    "A small fall is not counted as an improvement. Is there a tolerance, or rounding?": [edit("[best]", "[best] - 1e-6"), edit("[best]", "[best] - 1e-3")],
    "Epoch 0 is not always counted as an improvement. What is its loss compared with?": [counting(least=1), counting(least=1e9)],
    "If patience never runs out, stop lies past the end. The last epoch is n - 1.": [
        edit("best, stop", "best, best + patience"),
        edit("best, stop", "best, stop + (stop - best < patience)"),
    ],
    "If patience never runs out, the last epoch is kept. An earlier one may be better.": edit("return best", "return stop if stop - best < patience else best"),
    "A rise in the loss counts as an improvement. Lower is better.": edit("<", ">"),
})  # fmt: skip

hints(
    "confusion_matrix",
    "Each sample adds 1 to exactly one entry of the table. Which row, and which column?",
    "Start from a table of zeros with k rows and k columns. One loop over the samples is enough: zip(labels, predicted) gives each true class with its own prediction.",
    "By hand: labels 0, 0, 1 and predictions 1, 1, 1 give the rows [0, 2] and [0, 1]. The entries add up to the number of samples.",
)
mistakes("confusion_matrix", {
    "The matrix is transposed. Rows are true classes, and columns are predictions.": then(np.transpose),
    "A pair that occurs twice is counted once. Assigning does that, and so does += with index arrays.": edit("+=", "="),
    "Only the right answers are counted. The mistakes belong off the diagonal.": edit("+= 1", "+= true == guess"),
    "Only the mistakes are counted. The right answers belong on the diagonal.": edit("+= 1", "+= true != guess"),
    "Every count is one row and one column too early. Classes start from 0, as indices do.": edit("[true, guess]", "[true - 1, guess - 1]"),
    "The classes that occur are spread over all k rows. Class i belongs in row i.": lambda labels, predicted, k: np.histogram2d(labels, predicted, bins=k)[0],
    "A large count wraps round. The array's integer type is too small to hold it.": edit("dtype=int", "dtype=np.uint8"),
    "Every label is paired with every prediction. A sample's label goes with its own prediction alone, so one loop is enough.": edit("zip(labels, predicted)", "[(i, j) for i in labels for j in predicted]"),
    "Only the first sample is counted. Does the return stand inside the loop?": edit("(labels,", "(labels[:1],"),
    "The last sample is not counted. Look at where the loop ends.": edit("(labels,", "(labels[:-1],"),
    "A whole row grows with each sample. Is the index of the column missing?": edit("[true, guess]", "[true]"),
    "Every row holds the same counts. Are the rows all one list, as [[0] * k] * k makes them?": edit("[true, guess]", "[:, guess]"),
    "Only the first k samples are counted. The loop runs over the samples, and not over the classes.": edit("zip(labels, predicted)", "[(labels[i], predicted[i]) for i in range(k)]"),
})  # fmt: skip

hints(
    "read_digits",
    "This is chapter 2's minibatch SGD with a network in place of the line. The table in the task has a function for every part but the update.",
    "Make the layers once. For each epoch, and each minibatch in it, get the gradients on those rows of X and y, and move every W and b a small step against its gradient. The next minibatch must see the moved layers.",
    "After training, the logits of X_new have a row for each image and a column for each class. Try np.array([[1, 9, 2], [7, 0, 3]]).argmax(axis=1) to see how to pick each row's winner.",
)
