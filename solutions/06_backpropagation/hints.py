import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "numerical_gradient",
    "A partial derivative is the slope of f when one entry of x moves and all the others stay. The figure above shows which kind of difference, and which step, is accurate enough.",
    "Start with zeros shaped like x, and loop over np.ndindex(x.shape): each index that it gives picks one entry, as x[index]. Evaluate f on the whole array with that entry a little higher, then a little lower, and store the rise divided by the distance between the two points.",
    "By hand: the square is 9.61 at 3.1 and 8.41 at 2.9, so its slope at 3 is 1.2 over 0.2. Use a far smaller step than that, and make each point from its own x.copy().",
)
mistakes("numerical_gradient", {
    "The two points are 2h apart, but their difference is divided by h.": edit("(2 * h)", "h"),
    "The sign is wrong. The value at the lower point is the one to subtract.": then(np.negative),
    "The partial derivatives are added up. Each keeps its own place in the result.": then(np.sum),
    "The gradient comes back flat. It should have the shape of x.": then(np.ravel),
    "Only the first entry is worked out. Is the return inside the loop?": edit("np.empty", "np.zeros") + edit("    return", "        return"),
})  # fmt: skip

hints(
    "sigmoid_slope",
    "The text above gives the slope in terms of z, and z appears there only inside the exponential.",
    "Write the numerator and the denominator in terms of a, one at a time, and then cancel.",
    "Since a is 1 over (1 + exp(-z)), that whole bracket equals 1/a. What is exp(-z) alone, then?",
)
mistakes("sigmoid_slope", {
    "The sigmoid is applied to a, which is already the sigmoid's output.": edit("a * (1 - a)", "sp.exp(-a) / (1 + sp.exp(-a)) ** 2"),
    "This is the slope of tanh, not of the sigmoid.": edit("a * (1 - a)", "1 - a**2"),
    "The denominator is squared, and one of its two factors is lost.": edit("a * ", ""),
    "This is the numerator alone. Substitute into the denominator too.": edit("a * (1 - a)", "(1 - a) / a"),
    "The sign is wrong. The sigmoid rises everywhere, so its slope is positive.": edit("1 - a", "a - 1"),
})  # fmt: skip

hints(
    "output_term",
    "Follow the route from beta_j to E: it moves y_hat, and y_hat moves E. Each link gives one factor.",
    "Differentiate half the squared error with respect to y_hat. Multiply by the sigmoid's slope, written with this unit's output. Then apply the minus sign in the definition of g.",
    "The derivative of half of (u - 3) squared is u - 3. To check your sign: g should be positive when the output is below its target.",
)
mistakes("output_term", {
    "This is the derivative itself. g is defined as minus the derivative.": edit("(y - y_hat)", "(y_hat - y)"),
    "The slope of the sigmoid is left out.": edit("y_hat * (1 - y_hat) * ", ""),
    "The slope is taken at the target. It belongs to the unit's own output.": edit("y_hat * (1 - y_hat)", "y * (1 - y)"),
    "The first factor is the loss itself. The chain rule needs its derivative.": [
        edit("(y - y_hat)", "(y - y_hat) ** 2 / 2"),
        edit("(y - y_hat)", "(y - y_hat) ** 2 / -2"),
    ],
    "The sigmoid is applied to y_hat, which is already the sigmoid's output.": edit("y_hat * (1 - y_hat)", "sp.exp(-y_hat) / (1 + sp.exp(-y_hat)) ** 2"),
    "The slope multiplies only one term of the difference. Are its brackets missing?": [
        edit("(y - y_hat)", "y - y_hat"),
        lambda y_hat, y: y - y_hat * y_hat * (1 - y_hat),
    ],
})  # fmt: skip

hints(
    "output_updates",
    "g is already minus the derivative of E with respect to beta_j. What is left is how each parameter moves the unit's input.",
    "Each update is the learning rate, times g, times the derivative of beta_j - theta_j with respect to that parameter. Return the two with a comma between them.",
    "Suppose that the unit sees 0.7 w + 0.2 - theta. By how much does that change when w rises by 1, and when theta does? Which symbol plays the part of 0.7?",
)
mistakes("output_updates", {
    "The weight goes uphill. g already holds the minus sign of gradient descent.": [edit("eta * g * a, -", "-eta * g * a, "), edit("return ", "return -")],
    "The weight's update has a slope in it. g already holds the only slope on this route.": edit("* a", "* a * (1 - a)"),
    "The threshold moves as a bias would, but a threshold is subtracted.": edit("-eta", "eta"),
    "The threshold is not multiplied by a in the forward pass, so a cannot be in its update.": edit("-eta * g", "-eta * g * a"),
    "The learning rate is left out. An update is a step of size eta.": edit("    return", "    eta = 1\n    return"),
    "The weight's update lacks the signal that the weight carries.": edit(" * a", ""),
})  # fmt: skip

hints(
    "hidden_term",
    "The hidden unit reaches E by three routes, one through each output. Derivatives multiply along a route, and the routes add.",
    "On route j, alpha_h moves a, a moves beta_j, and beta_j moves E. Write a factor for each link. The last one, with its minus sign, already has a name.",
    "Begin with the first route alone: when a rises by 1, beta_1 rises by w[0]. Write the other two routes likewise, and see which factor all three share.",
)
mistakes("hidden_term", {
    "The sign is wrong. Both e and g are defined with a minus sign.": then(lambda e: -e),
    "The hidden unit's own slope is left out.": edit("a * (1 - a) * ", ""),
    "Only one output is counted. The unit feeds all three.": [edit("w.dot(g)", "w[0] * g[0]"), edit("w.dot(g)", "w[2] * g[2]")],
    "The last output is left out. The unit feeds all three.": edit("w.dot(g)", "(w[0] * g[0] + w[1] * g[1])"),
    "The slope multiplies only one term of the sum. Every route passes through it.": [
        edit("w.dot(g)", "w[0] * g[0] + w[1] * g[1] + w[2] * g[2]"),
        lambda a, w, g: w[0] * g[0] + w[1] * g[1] + w[2] * g[2] * a * (1 - a),
    ],
    "The outgoing weights are left out. A weight of zero should carry no blame.": edit("w.dot(g)", "sum(g)"),
    "The weights and the error terms are summed separately. Each route pairs one with one.": edit("w.dot(g)", "sum(w) * sum(g)"),
    "The routes are averaged. The chain rule adds them.": edit("(g)", "(g) / 3"),
})  # fmt: skip

hints(
    "hidden_updates",
    "This is the output layer's argument again, one layer down.",
    "Each update is the learning rate, times e, times the derivative of alpha_h - gamma_h with respect to that parameter.",
    "Look at your answer for the output layer. What is the unit's error term now, and what signal does the weight carry?",
)
mistakes("hidden_updates", {
    "The weight goes uphill. e already holds the minus sign of gradient descent.": [edit("eta * e * x, -", "-eta * e * x, "), edit("return ", "return -")],
    "The threshold moves as a bias would, but a threshold is subtracted.": edit("-eta", "eta"),
    "The threshold is not multiplied by x in the forward pass, so x cannot be in its update.": edit("-eta * e", "-eta * e * x"),
    "The learning rate is left out. An update is a step of size eta.": edit("    return", "    eta = 1\n    return"),
    "The weight's update lacks the signal that the weight carries.": edit(" * x", ""),
})  # fmt: skip

hints(
    "bp_step",
    "You have derived every formula that this needs. Write the shape beside each quantity: a and e are (q,), and y_hat and g are (l,).",
    "Go forward to a and y_hat, then back to g and e, and only then make the four new arrays. Each sum, in alpha, beta and e, is a matrix and a vector multiplied with @. A slope multiplies entry by entry.",
    "A vector may stand on either side of @: (2,) @ (2, 3) gives (3,), and (2, 3) @ (3,) gives (2,). Let the shapes choose the order for each sum. The update of W is (q, l): which two vectors give that in np.outer, and which comes first?",
)
mistakes("bp_step", {
    "The step goes uphill. g and e already hold the minus sign of gradient descent.": edit("(y - y_hat)", "(y_hat - y)"),
    "The forward pass adds the thresholds. They are subtracted.": edit("- gamma", "+ gamma") + edit("- theta", "+ theta"),
    "The forward pass leaves out the thresholds.": edit(" - gamma", "") + edit(" - theta", ""),
    "g lacks the slope of the output unit.": edit("y_hat * (1 - y_hat)", "1"),
    "The output layer has no sigmoid. Here both layers have one.": [
        edit("sigmoid(a @", "(a @") + edit("y_hat * (1 - y_hat)", "1"),
        edit("sigmoid(a @", "(a @"),
    ],
    "A slope is computed by putting a unit's output through the sigmoid again.": edit("y_hat * (1 - y_hat)", "sigmoid(y_hat) * sigmoid(-y_hat)") + edit("a * (1 - a)", "sigmoid(a) * sigmoid(-a)"),
    "E is averaged over the outputs. It is their sum.": edit("\n    e =", " / len(y)\n    e ="),
    "g is half its true size. What becomes of the ½ in E when the square is differentiated?": edit("\n    e =", " / 2\n    e ="),
    "A slope is taken at the weighted sum alone. The sigmoid sees that sum minus the threshold.": edit("y_hat * (1 - y_hat)", "sigmoid(a @ W) * sigmoid(-a @ W)") + edit("a * (1 - a)", "sigmoid(x @ V) * sigmoid(-x @ V)"),
    "These are the updates. Return the parameters after the updates.": edit("V + ", "") + edit("gamma - ", "-") + edit("W + ", "") + edit("theta - ", "-"),
    "e is computed from the updated W. It needs the weights that the forward pass used.": edit("W @ g", "(W + lr * np.outer(a, g)) @ g"),
    "e lacks the slope of the hidden unit.": edit("a * (1 - a)", "1"),
    "e counts only the last output. A hidden unit feeds them all.": edit("W @ g", "W[:, -1] * g[-1]"),
    "The hidden unit's slope is taken at its weighted sum, without the threshold.": edit("a * (1 - a)", "sigmoid(x @ V) * sigmoid(-x @ V)"),
    "The plain differences between targets and outputs are sent back. e is built from g, slopes included.": edit("@ g", "@ (y - y_hat)"),
    "e has the wrong sign. It is defined with a minus sign, as g is.": edit("e = ", "e = -"),
    "The thresholds move without the learning rate.": edit("lr * e", "e") + edit("lr * g", "g"),
    "The learning rate enters the hidden layer's updates twice. The error terms do not hold it.": edit("e = ", "e = lr * "),
    "The sum in e runs over the wrong index of W. It should run over the outputs.": edit("W @ g", "W.T @ g"),
    "e is averaged over the outputs. The chain rule adds the routes.": edit("\n    return", " / len(y)\n    return"),
    "A threshold moves as a bias would, but a threshold is subtracted.": [
        edit("gamma - ", "gamma + ") + edit("theta - ", "theta + "),
        edit("gamma - ", "gamma + "),
        edit("theta - ", "theta + "),
    ],
    "A threshold is never updated.": edit(" - lr * e", "") + edit(" - lr * g", ""),
    "The update of W is transposed. Its rows belong to hidden units.": edit("(a, g)", "(g, a)"),
})  # fmt: skip

hints(
    "previous_delta",
    "A unit of layer k feeds both units of the next layer. This is the hidden unit's error term again, for three units at once.",
    "First send delta back through the weights, which gives one number for each of the three units. Then scale each number by that unit's own slope.",
    "The first unit collects M[0, 0] times delta[0] plus M[1, 0] times delta[1]. That runs down a column of M, but a matrix product runs along a row. What turns one into the other?",
)
mistakes("previous_delta", {
    "The slope of the activation is left out.": edit(".multiply_elementwise(slope)", ""),
    "The slope is added. Along a route, derivatives multiply.": edit(".multiply_elementwise", " + "),
    "slope is already the derivative of the activation, not its output.": edit("(slope)", "(slope.applyfunc(lambda s: s * (1 - s)))"),
    "The units are summed into one number. Each keeps its own error and its own slope.": [
        edit("multiply_elementwise", "dot"),
        edit(".multiply_elementwise", ".T * "),
    ],
})  # fmt: skip

hints(
    "matrix_gradient",
    "Write out the pre-activation of unit j as a sum. Which number does the weight in row j and column h multiply?",
    "By the chain rule, each entry of the gradient is one entry of delta times one entry of a. Find a matrix product that makes the whole table.",
    "The column (1, 2) times the row (10, 20, 30) is a table with 2 rows and 3 columns. Both of your arguments are columns so far.",
)
mistakes("matrix_gradient", {
    "The result is transposed. A row of M belongs to a unit of this layer, and a column to one of its inputs.": then(lambda gradient: gradient.T),
    "The sign is wrong. Unlike g and e, delta is the derivative itself.": edit("delta", "-delta"),
})  # fmt: skip

hints(
    "dense_backward",
    "Each gradient has the shape of the thing that it belongs to. Write down the shapes of the three arguments and the three results.",
    "An input feeds every output, so its gradient sums over the outputs. A weight or a bias serves every sample, so its gradient sums over the samples.",
    "To get (d, q) from arrays of shapes (n, d) and (n, q), the two n must meet in the middle of a matrix product, and .T swaps an array's two axes. Find dA_prev in the same way. The sum for db has no second factor, so it is a plain sum along one axis.",
)
mistakes("dense_backward", {
    "dW is divided by the number of samples. Any 1/n is already in dZ.": edit("@ dZ", "@ dZ / len(dZ)"),
    "db is averaged over the samples. Their contributions add.": edit("sum", "mean"),
    "db is summed along the wrong axis. Each output has one bias, shared by the samples.": edit("=0", "=1"),
    "db is summed over everything. Each output has its own bias.": edit("axis=0", ""),
    "db is not summed over the samples.": edit(".sum(axis=0)", ""),
    "W is reshaped, which is not the same as transposing it.": edit("W.T", "W.reshape(W.shape[::-1])"),
    "dA_prev sums over the wrong index of W. Going back, the sum is over the outputs.": edit("W.T", "W"),
    "dW is transposed. Its rows belong to the layer's inputs.": edit("A_prev.T @ dZ", "dZ.T @ A_prev"),
    "dW sums over the wrong index of A_prev. The sum is over the samples.": edit("A_prev.T", "A_prev"),
    "The factors of dW are in the wrong order. Check the shapes with n, d and q all different.": edit("A_prev.T @ dZ", "dZ @ A_prev.T"),
    "dW holds only the last sample's contribution. Those of all the samples add.": edit("A_prev.T @ dZ", "np.outer(A_prev[-1], dZ[-1])"),
    "db holds only one sample's contribution. Those of all the samples add.": [edit(".sum(axis=0)", "[0]"), edit(".sum(axis=0)", "[-1]")],
    "dA_prev is multiplied by a slope. This layer has no activation.": edit("W.T", "W.T * A_prev * (1 - A_prev)"),
    "An elementwise * stands where a sum of products is needed.": [edit("@ W", "* W"), edit("@ dZ", "* dZ"), edit("@ W", "* W") + edit("@ dZ", "* dZ")],
})  # fmt: skip

hints(
    "backward_pass",
    "One array travels backward: the gradient of the loss with respect to a layer's output. Counting from 0, layers[k] reads activations[k] and produces activations[k + 1].",
    "Start by differentiating the loss with respect to the network's output. Then, from the last layer to the first, multiply by the slope, made from that layer's own output, to get dZ, and let dense_backward give you the gradient to carry on with, dW and db.",
    "With 4 samples, an output of 0.9 whose target is 0.5 has the gradient 0.4 / 4 = 0.1. Its slope is 0.09, so its entry of dZ is 0.009. Get one layer right, then loop with reversed(range(...)), and turn your list of pairs round at the end.",
)
mistakes("backward_pass", {
    "The gradients come back last layer first. They should be in the order of layers.": edit("[::-1]", ""),
    "The 1/n is missing. The loss is a mean over the samples.": edit(" / len(Y)", ""),
    "The 1/n is applied twice. It enters once, at the output.": edit("len(Y)", "len(Y) ** 2"),
    "The 1/n is applied twice to db. It is already in the error.": edit("db))", "db / len(Y)))"),
    "The loss is averaged over the outputs too. Only the samples are averaged.": edit("len(Y)", "Y.size"),
    "The gradient is half its true size. What becomes of the ½ in the loss when the square is differentiated?": edit("dA = (", "dA = 0.5 * ("),
    "The sign is wrong. These are gradients, without the minus sign of g and e.": edit("dA = (", "dA = -("),
    "The last layer's slope is left out. It is a sigmoid layer too.": edit("(1 - A)", "(1 - A) if k < len(layers) - 1 else 1"),
    "An activation is put through the sigmoid again to get its slope.": edit("A * (1 - A)", "sigmoid(A) * sigmoid(-A)"),
    "The hidden layers' slopes are left out.": edit("(1 - A)", "(1 - A) if k == len(layers) - 1 else 1"),
    "No slope is applied. The error passes through a sigmoid at every layer.": edit("A * (1 - A)", "1"),
    "The error is sent back before it has been multiplied by its own layer's slope.": edit("dA, dW, db = ", "dA, (_, dW, db) = dA @ W.T, "),
    "A slope is taken at a pre-activation that lacks its bias.": edit("activations[k + 1]", "sigmoid(activations[k] @ layers[k][0])"),
    "The 1/n is applied again at every layer. It enters once, at the output.": edit(", W)", ", W / len(Y))"),
    "The error goes back through W without a transpose.": edit(", W)", ", W.T if k else W)"),
    "A hidden layer is given the slope of the layer after it. Which entry of activations is its own output?": edit("k + 1", "min(k + 2, len(layers))"),
    "dW is built from the layer's output. A weight carries the layer's input.": edit("activations[k],", "A,"),
    "There are four layers here, but only two pairs come back. The network may have any depth.": edit("range(len(layers))", "range(len(layers))[-2:]"),
})  # fmt: skip

hints(
    "train_network",
    "There are three loops, one inside another: over the epochs, over the batches, and over the network's pairs (W, b).",
    "For each batch, cut the same rows from X and Y, ask for the gradients at the current parameters, and build a new list of pairs that takes their place.",
    "With 5 rows and batches of 2, the batches start at range(0, 5, 2), and a slice may safely run past the end. zip walks through two lists side by side. Use - and not -=, which would change the caller's arrays.",
)
mistakes("train_network", {
    "The short last batch is dropped.": edit("len(X)", "len(X) - batch_size + 1"),
    "The steps go uphill. A gradient is subtracted.": edit("W - ", "W + ") + edit("b - ", "b + "),
    "The biases are never updated.": edit(" - lr * db", ""),
    "The gradient is divided by the size of the batch. It is already a mean.": [
        edit("* dW", "* dW / batch_size") + edit("* db", "* db / batch_size"),
        edit("* dW", "* dW / len(X[rows])") + edit("* db", "* db / len(X[rows])"),
    ],
    "Every update uses the whole data set, not its batch.": edit("X[rows], Y[rows]", "X, Y"),
    "Only one epoch has any effect.": edit("(epochs)", "(1)"),
    "The two loops are swapped. An epoch visits every batch before any is used again.": edit("_ in range(epochs)", "start in range(0, len(X), batch_size)") + edit("        for start in range(0, len(X), batch_size)", "        for _ in range(epochs)"),
    "The loop runs one epoch too few.": edit("(epochs)", "(1, epochs)"),
    "Only the last batch of each epoch leads to an update.": edit("            layers =", "        layers ="),
    "Only the first batch of each epoch is used.": edit("len(X)", "1"),
    "The gradients are always taken at the starting parameters.": edit("    for _", "    first = layers\n    for _") + edit("gradients(layers", "gradients(first"),
    "Every step sets out from the starting parameters, so the steps do not build on one another.": edit("    for _", "    first = layers\n    for _") + edit("zip(layers", "zip(first"),
    "The parameters come back as they went in. Are the new arrays stored in the list that you return?": edit("layers =", "moved ="),
    "One output works, but Y may have several columns. Cut only the rows.": edit("X[rows], Y[rows]", "np.hstack([X, Y])[rows, :-1], Y[rows, -1:]"),
    "Each batch is one row short. A slice stops just before its end.": edit("+ batch_size", "+ batch_size - 1"),
    "Only one update is made. Is the return inside the loops?": edit("    return", "            return"),
})  # fmt: skip

hints(
    "momentum_step",
    "The formula above the exercise has two steps, and the second uses the result of the first.",
    "Let the old velocity fade, and add an ordinary step of gradient descent to it. Then move w by what you get, and return both.",
    "By hand, with mu = 0.5 and lr = 0.1: a velocity of 2 and a gradient of 3 give a new velocity of 0.7, and w goes from 10 to 10.7.",
)
mistakes("momentum_step", {
    "w moves by the old velocity. It should move by the new one.": edit("+ step", "+ velocity"),
    "w moves by the gradient alone. It should move by the new velocity.": edit("+ step", "- lr * gradient"),
    "The gradient is added to the velocity. It should push downhill.": [edit("- lr", "+ lr"), edit("- lr", "+ lr") + edit("w +", "w -")],
    "The velocity is subtracted from w, but it already points downhill.": edit("w +", "w -"),
    "The learning rate is missing from the velocity. It scales the gradient there.": [
        edit("lr * ", ""),
        edit("lr * ", "") + edit("w +", "w + lr *"),
        edit("- lr *", "+") + edit("w +", "w - lr *"),
    ],
    "The gradient is scaled by 1 - mu. That is another convention.": edit("* gradient", "* gradient * (1 - mu)"),
    "The gradient is scaled by mu too. Only the old velocity fades.": edit("* gradient", "* gradient * mu"),
    "The old velocity comes back. The next step needs the new one.": edit(", step", ", velocity"),
    "The learning rate is applied a second time. The velocity already holds it.": edit("w +", "w + lr *"),
})  # fmt: skip
