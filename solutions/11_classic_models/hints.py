import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "rbf_features",
    "Entry [i, j] needs only row i of X and row j of centres. Work out one entry first.",
    "Subtract the two rows, square the differences and add them up: that is the squared distance, with no root to take. Put it into the bell. Two loops can fill the table, and so can broadcasting X[:, None] against centres.",
    "By hand: the sample (1, 2) and the centre (4, 6) have a squared distance of 25. With a width of 5 the exponent is -0.5, and the entry is about 0.61.",
)
mistakes("rbf_features", {
    "The 2 under the squared distance is missing.": edit("2 * ", ""),
    "The width is not squared.": edit("width**2", "width"),
    "The 2 is squared along with the width.": edit("2 * ", "4 * "),
    "The distance is not squared.": edit("axis=2)", "axis=2) ** 0.5"),
    "The exponent has the wrong sign, so the response grows with distance.": edit("(-", "("),
    "The exponent is multiplied by the squared width. A denominator needs brackets.": edit("(2 * width**2)", "2 * width**2"),
    "The squared differences are averaged over the features. A squared distance is their sum.": edit("sum", "mean"),
    "The differences are summed before they are squared.": edit(" ** 2, axis=2)", ", axis=2) ** 2"),
    "Only one feature is used. The distance takes in all of them.": [edit("centres)", "centres)[..., :1]"), edit("centres)", "centres)[..., -1:]")],
    "The absolute differences are added up. The distance is Euclidean.": edit("(X[:, None] - centres) ** 2, axis=2)", "abs(X[:, None] - centres), axis=2) ** 2"),
    "The bell is scaled like a probability density. It should be 1 at its centre.": [
        edit("np.exp", "(2 * np.pi * width**2) ** -0.5 * np.exp"),
        edit("np.exp", "(2 * np.pi * width**2) ** (-X.shape[1] / 2) * np.exp"),
    ],
    "This is the exponent alone. The exponential is left out.": edit("np.exp", ""),
    "The division comes after the exponential. It belongs in the exponent.": edit(" / (2 * width**2))", ") / (2 * width**2)"),
    "The squared distance is squared again.": edit("axis=2)", "axis=2) ** 2"),
})  # fmt: skip


def weights_then_bias(centre_targets, bias):
    """An answer that solves for the weights with no column of ones."""

    def rbf_fit(Phi, y, lam):
        n, q = Phi.shape
        targets = y - y.mean() if centre_targets else y
        w = np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(q), Phi.T @ targets)
        return w, bias(y, Phi @ w)

    return rbf_fit


BIASES = [lambda y, fitted: np.mean(y - fitted), lambda y, fitted: np.mean(y)]

hints(
    "rbf_fit",
    "Set the gradient in the task to zero, and move the term with y to the other side. What is left has the form of a matrix times theta equals a vector.",
    "Build A and D, then that matrix and that vector, and hand them to np.linalg.solve. Follow the 1/n with care: it multiplies both terms that hold A, and not the penalty.",
    "np.column_stack can put a column of ones after Phi. With q = 2, D is 3 by 3 with the diagonal 1, 1, 0, and theta has three entries: two weights, and then the bias.",
)
mistakes("rbf_fit", {
    "The bias is penalised too. Only the weights are.": edit("(q), 0)", "(q), 1)"),
    "The penalty is n times too weak. The loss is a mean over the samples, not a sum.": edit("lam", "lam / n"),
    "The penalty is twice or half as strong as it should be. Both terms of J hold a half.": [edit("lam", "lam * 2"), edit("lam", "lam / 2")],
    "The penalty is left out.": edit(" + lam * D", ""),
    "The weights are fitted without the bias. They must be found together.": [weights_then_bias(False, bias) for bias in BIASES],
    "The bias is the mean of y. It must also allow for what the weighted features add.": edit("theta[q]", "y.mean()"),
    "The first weight is spared in place of the bias. Where is the column of ones?": edit("np.ones(q), 0", "0, np.ones(q)"),
    "The penalty is added to every entry of the matrix. It belongs on the diagonal.": [edit(" * D", ""), edit("np.diag", ""), edit("* D", "* np.logical_or.outer(D.diagonal(), D.diagonal())")],
    "The penalty has the wrong sign, so it rewards large weights.": edit("+ lam", "- lam"),
    "Only one side of the equation is divided by n.": [edit("y / n", "y"), edit("A / n", "A")],
    "The bias is read from the wrong end of the solution. It stands where the column of ones does.": [
        edit("theta[:q], theta[q]", "theta[1:], theta[0]"),
        edit("theta[:q], theta[q]", "np.roll(theta, 1)[:q], theta[q - 1]"),
    ],
    "The penalty is n times too strong. Either the loss is divided by n or the penalty is multiplied by it, not both.": edit("lam", "lam * n"),
    "The loss is divided by the number of columns. It is a mean over the samples.": [edit("lam", "lam * q / n"), edit("lam", "lam * (q + 1) / n")],
    "The right-hand side is multiplied by the matrix. The equation has to be solved.": edit("np.linalg.solve", "np.matmul"),
    "The targets are centred, but the features are not. The bias drops out only if both are.": [weights_then_bias(True, bias) for bias in BIASES],
    "The penalty's strength is squared. Least squares squares whatever stands in an extra row.": edit("lam", "lam**2 * n"),
})  # fmt: skip

hints(
    "conv_output_size",
    "Draw a row of 7 pixels with a kernel of 3 at its left end. How many pixels lie to the right of the kernel? That is how far it can travel.",
    "Padding makes the row longer at both ends. Divide the distance by the stride and round down, to count the moves. Positions and moves are like fence posts and the gaps between them.",
    "To check yourself: 7 pixels with a padding of 1 make a row of 9. A kernel of 3 with a stride of 4 starts at 0 and at 4. At 8 it would stick out, so it takes 2 positions.",
)
mistakes("conv_output_size", {
    "The moves are counted, but not the position where the kernel starts.": edit(" + 1", ""),
    "The padding is added at one end only.": edit("2 * ", ""),
    "The result is not rounded down, and there is no such thing as part of a position.": edit("sp.floor", ""),
    "The starting position is added before dividing by the stride. Only the distance is divided.": edit("k) / s) + 1", "k + 1) / s)"),
    "The padding is left out.": edit(" + 2 * p", ""),
    "The result is rounded up, so the last position sticks out.": edit("floor", "ceiling"),
    "The stride is left out. A longer stride takes fewer moves.": edit(" / s", ""),
    "Only k is divided by the stride. Put the whole distance in brackets.": edit("(m + 2 * p - k)", "m + 2 * p - k"),
    "The padding is subtracted. It makes the row longer.": edit("+ 2", "- 2"),
    "The kernel's width is left out, so the kernel would stick out at the end.": edit(" - k", ""),
})  # fmt: skip

hints(
    "conv2d",
    "Find the shape of the result first. Your last derivation gives it, with no padding and a stride of 1, once for the rows and once for the columns.",
    "Make an array of zeros of that shape, and loop over its rows and columns. At each position, slice out a patch as large as the kernel, multiply the two entry by entry, and sum.",
    "A patch takes two slices in one pair of brackets. For a kernel of 2 rows and 3 columns, the patch at row 1 and column 4 is image[1:3, 4:7].",
)
mistakes("conv2d", {
    "The kernel is flipped. Here it is laid on the image as it is.": edit("* kernel", "* kernel[::-1, ::-1]"),
    "The kernel is flipped along one axis, as np.convolve does to a row. Here there is no flip.": [edit("* kernel", "* kernel[::-1]"), edit("* kernel", "* kernel[:, ::-1]")],
    "The kernel is transposed. Its rows meet the rows of the patch.": edit("* kernel", "* kernel.T"),
    "The products are averaged. They should be summed.": edit("sum", "mean"),
    "Patch and kernel are multiplied as matrices. They meet entry by entry.": [edit("*", "@"), edit("patches * kernel", "kernel @ patches")],
    "The last row and column are missing. The starting position counts too.": then(lambda Z: Z[:-1, :-1]),
    "The last row and column of the result stay 0. Do your loops reach the last position?": then(lambda Z: np.pad(Z[:-1, :-1], (0, 1))),
    "Fractions are lost. Is the result an array of integers?": then(np.trunc),
    "Only the last product of each patch is kept. They should all be added up.": edit("kernel, axis", "kernel * np.pad([[1]], [(side - 1, 0) for side in kernel.shape]), axis"),
    "Negative entries become 0. The convolution has no activation of its own.": then(lambda Z: np.maximum(Z, 0)),
    "The kernel jumps by its own size. With a stride of 1, patches overlap.": edit("shape)", "shape)[:: len(kernel), :: kernel.shape[1]]"),
    "The patches are summed without the kernel. Each pixel is multiplied by the weight that lies on it.": edit(" * kernel", ""),
    "The kernel is added to the patch. They should be multiplied.": edit("*", "+"),
    "Each entry includes the ones before it. Start the sum afresh at every position.": then(lambda Z: Z.cumsum().reshape(Z.shape)),
})  # fmt: skip


def pooled(image, size, tops, lefts):
    return [[image[i : i + size, j : j + size].max() for j in lefts] for i in tops]


hints(
    "max_pool",
    "Count the whole blocks along each axis first. The operator // divides and drops the remainder.",
    "Make a result with one entry for each block, and loop over its rows and columns. Slice each block out of the image, and take its maximum.",
    "With a size of 3, block 0 covers the pixels 0:3, block 1 covers 3:6 and block 2 covers 6:9. Where does block i start, and where does it end?",
)
mistakes("max_pool", {
    "Each block is averaged. Max pooling keeps its largest entry.": edit("max", "mean"),
    "The blocks overlap. Each begins where the last one ends.": lambda image, size: np.lib.stride_tricks.sliding_window_view(image, (size, size)).max(axis=(2, 3)),
    "A block of negative numbers gives 0. Does the search for its maximum start from 0?": edit("3))", "3), initial=0)"),
    "Entries are compared by absolute value. The largest is the one furthest up the number line.": [
        edit("blocks.", "abs(blocks)."),
        edit("blocks.max(axis=(1, 3))", "np.where((top := blocks.max((1, 3))) > -(low := blocks.min((1, 3))), top, low)"),
    ],
    "The wrong entries are grouped. A reshape reads row by row, so each axis must be split in place.": [
        edit("size, columns, size", "columns, size, size") + edit("1, 3", "2, 3"),
        edit("rows, size, columns, size", "size, rows, size, columns") + edit("1, 3", "0, 2"),
    ],
    "Each block starts one pixel after the last. It should start a whole block later.": lambda image, size: pooled(image, size, *(range(side // size) for side in image.shape)),
    "Blocks that are not full are kept. They should be dropped.": lambda image, size: pooled(image, size, *(range(0, side, size) for side in image.shape)),
    "The wrong rows and columns are dropped. The blocks start at the top left.": edit(": rows * size, : columns * size", "-rows * size :, -columns * size :"),
    "The blocks are 2 by 2, whatever size is.": lambda image, size: pooled(image, 2, *(range(0, side - 1, 2) for side in image.shape)),
    "The smallest entry of each block is kept. Max pooling keeps the largest.": edit("max", "min"),
    "Each block is summed. Max pooling keeps its largest entry.": edit("max", "sum"),
    "Only the top left entry of each block is looked at. A slice stops just before its end.": lambda image, size: image[::size, ::size],
})  # fmt: skip

hints(
    "conv_parameter_count",
    "Count the parameters of one output channel first: its kernels, the weights in each, and its bias.",
    "Every output channel has as many again. Does a larger image need more weights, or only use the same ones more often?",
    "To check yourself: with 3 by 3 kernels and 2 input channels, one output channel has 19 parameters.",
)
mistakes("conv_parameter_count", {
    "The biases are left out.": edit(" + c_out", ""),
    "There is a bias for every kernel. An output channel has just one.": edit("+ c_out", "+ c_in * c_out"),
    "There is one bias in all. Each output channel has its own.": edit("+ c_out", "+ 1"),
    "There is a bias for each input channel. They belong to the output channels.": edit("+ c_out", "+ c_in"),
    "The input channels are left out. Each needs a kernel of its own.": edit("c_in * ", ""),
    "A kernel has k rows of k weights.": edit("**2", ""),
    "Every position gets its own parameters. They are shared across the image.": [
        edit("weights + c_out", "(weights + c_out) * m**2"),
        edit("weights + c_out", "(weights + c_out) * (m - k + 1) ** 2"),
        edit("weights +", "weights * m**2 +"),
    ],
    "The numbers of channels are added. There is a kernel for every pair of an input and an output channel.": edit("c_in * c_out", "(c_in + c_out)"),
    "The kernels of only one output channel are counted. Each has its own.": edit(" * c_out", ""),
})  # fmt: skip

hints(
    "conv2d_backward",
    "Think of one position of the kernel. Forwards, one patch and the kernel made one entry of Z. Backwards, that entry of dZ sends something to the patch and something to the kernel.",
    "Start both gradients as zeros, and loop over the positions as in conv2d. At each, the patch's place in d_image gains the kernel, and d_kernel gains the patch, both scaled by that entry of dZ.",
    "By hand, in one row: image [1, 2, 3], kernel [4, 5] and dZ [1, 10]. The two positions send the image [4, 5, 0] and [0, 40, 50], which add up to [4, 45, 50]. They send the kernel [1, 2] and [20, 30].",
)
mistakes("conv2d_backward", {
    "A pixel's gradient is overwritten. Patches overlap, so their contributions must be added.": [
        edit("] +=", "] ="),
        # Looping over the weights, the last to write a pixel is the first position that covers it.
        edit("] +=", "] =") + edit("np.ndindex(dZ.shape)", "reversed(list(np.ndindex(dZ.shape)))"),
    ],
    "The kernel's gradient is overwritten. Every position adds to it.": edit("d_kernel +=", "d_kernel ="),
    "The kernel's gradient is averaged over the positions. It is their sum.": edit("return d_image, d_kernel", "return d_image, d_kernel / dZ.size"),
    "In the image's gradient the kernel is the wrong way round. Follow one product back to its pixel.": edit("* kernel", "* kernel[::-1, ::-1]"),
    "The kernel's gradient is flipped. The forward pass has no flip.": edit("* image[patch]", "* image[patch][::-1, ::-1]"),
    "A gradient starts as a copy of its array. A sum starts from zero.": [edit("np.zeros(image.shape)", "image.copy()"), edit("np.zeros(kernel.shape)", "kernel.copy()"), edit("np.zeros(image.shape), np.zeros(kernel.shape)", "image.copy(), kernel.copy()")],
    "The image's gradient leaves out dZ. Each patch sends back its own entry of it.": edit("dZ[i, j] * kernel", "kernel"),
    "The kernel's gradient leaves out dZ. Each patch counts by its own entry of it.": edit("dZ[i, j] * image", "image"),
    "The image's gradient leaves out the kernel. A pixel acts through the weight that lies on it.": edit(" * kernel", ""),
    "A factor is given its own value as its slope. The slope of a product is the other factor.": [edit("* kernel", "* image[patch]"), edit("* image[patch]", "* kernel"), edit("* kernel", "* (image[patch])") + edit("* image[patch]", "* kernel")],
    "Every weight gets the same gradient. Each one meets its own pixel of a patch.": [edit("* image[patch]", "* image[patch].sum()"), edit("* image[patch]", "* image[i, j]")],
    "Some positions are never visited. Check the ends of the loops, and where the return stands.": [edit("dZ.shape", "len(dZ) - 1, dZ.shape[1] - 1"), edit("dZ.shape", "1, dZ.shape[1]"), edit("dZ.shape", "kernel.shape"), edit("dZ.shape", "1, 1")],
    "In the image's gradient the kernel is flipped along one axis only. Rows and columns behave alike.": [edit("* kernel", "* kernel[::-1]"), edit("* kernel", "* kernel[:, ::-1]")],
    "The image's gradient is all zeros. Every position must add to the pixels under it.": edit("dZ[i, j] * kernel", "0 * kernel"),
    "The kernel's gradient is all zeros. Every position must add to it.": edit("dZ[i, j] * image", "0 * image"),
})  # fmt: skip

hints(
    "elman_step",
    "The two formulas above the exercise are all that you need. Note which side of its matrix each vector stands on.",
    "Add three vectors of shape (q,): what the input sends through U, what the old state sends through W, and the bias. Apply np.tanh to the whole sum.",
    "A row times a matrix is written with @, the row first. A vector of shape (3,) and a matrix of shape (3, 2) give shape (2,).",
)
mistakes("elman_step", {
    "W is applied transposed. The state is a row, and multiplies it from the left.": edit("h @ W", "W @ h"),
    "The vectors are treated as columns. They are rows, and multiply the matrices from the left.": edit("x @ U + h @ W", "U @ x + W @ h"),
    "The tanh is left out.": edit("np.tanh", ""),
    "The activation is the sigmoid. It should be tanh.": edit("np.tanh(z)", "1 / (1 + np.exp(-z))"),
    "The activation is tan. It should be tanh, the hyperbolic tangent.": edit("tanh", "tan"),
    "tanh is applied to the old state again. It has been through tanh already.": edit("h @", "np.tanh(h) @"),
    "The bias is left out.": edit(" + b", ""),
    "The bias is added after the tanh. It belongs inside.": edit("(z)", "(z - b) + b"),
    "The old state is added to the result. The new state replaces it.": edit("return", "return h +"),
    "The old state is left out, so the network has no memory.": edit(" + h @ W", ""),
    "The state multiplies W entry by entry. It needs a matrix product.": edit("h @", "h *"),
    "The vectors multiply the matrices entry by entry. Both need a matrix product.": edit("x @ U + h @", "x * U + h *"),
    "tanh is applied to each part by itself. It belongs round the whole sum.": lambda x, h, U, W, b: np.tanh(x @ U) + np.tanh(h @ W) + b,
})  # fmt: skip

RESULT = "X.T @ deltas, previous.T @ deltas, deltas.sum(axis=0)"

hints(
    "elman_backward",
    "There are two jobs: find every step's delta, from the last step to the first, and add each step's share to the three gradients.",
    "Start the three gradients, and the next step's delta, as zeros. Loop over t backwards. Get this step's delta from the formula, in which H[t] is already an output of tanh, and add its three terms.",
    "A column times a row is np.outer: vectors of shapes (d,) and (q,) give (d, q). Take care at t = 0, where the earlier state is zero but H[t - 1] would be the last row of H.",
)
mistakes("elman_backward", {
    "Nothing comes back from later steps. A state also affects the next state.": edit(" + returning", ""),
    "The error goes back through W without a transpose.": edit("W.T", "W"),
    "The slope of tanh is left out.": edit("1 - H[t] ** 2", "1"),
    "tanh is applied to H again. H already holds its outputs.": edit("- H[t]", "- np.tanh(H[t])"),
    "The slope multiplies only the step's own part. It applies to what comes back from the next step too.": edit("(dH[t] + returning) * slope", "dH[t] * slope + returning"),
    "The slope multiplies only what comes back from the next step. It applies to the step's own part too.": edit("(dH[t] + returning)", "dH[t] + returning"),
    "The error goes back one step and no further. What returns is the next step's delta, not its row of dH.": edit("deltas[t] @", "dH[t] @"),
    "What is passed back has not been through the slope of tanh.": edit("deltas[t] @", "(dH[t] + returning) @"),
    "Only the last row of dH is used. Every step has an output.": edit("dH[t]", "dH[t] * (t == len(H) - 1)"),
    "The steps are visited from first to last. The error travels the other way.": edit("reversed", ""),
    "The gradients are averaged over time. They are sums.": edit("dH[t]", "dH[t] / len(H)"),
    "The gradients are overwritten at each step. Every step adds to them.": [
        edit(RESULT, "np.outer(X[0], deltas[0]), 0 * W, deltas[0]"),
        edit(RESULT, "np.outer(X[0], deltas[0]), np.outer(H[0], deltas[1]), deltas[0]"),
        edit("X.T @ deltas", "np.outer(X[0], deltas[0])"),
        edit("deltas.sum(axis=0)", "deltas[0]"),
    ],
    "The first step is left out. It has no earlier state, but it does use U and b.": edit("range(", "range(1, "),
    "The slope is that of the sigmoid. These units use tanh.": edit("1 - H[t] ** 2", "H[t] * (1 - H[t])"),
    "The slope of tanh is wrong. Check its sign, and what is squared.": [edit(" ** 2", ""), edit("1 - H[t]", "(1 - H[t])"), edit("1 - H", "1 + H")],
    "The slope is taken at the previous state. Each step's tanh produced that step's own state.": [edit("- H[t]", "- H[t - 1]"), edit("- H[t]", "- (t > 0) * H[t - 1]")],
    "The last step is left out. Its own output sends back an error too.": edit("len(H)", "len(H) - 1"),
    "Only the last step is counted. Does the return stand inside the loop?": edit("W.T", "W.T\n        break"),
    "Something comes back from beyond the last step. What is carried back starts at zero.": [edit("shape), np.zeros(len(W))", "shape), dH[-1] @ W.T"), edit("shape), np.zeros(len(W))", "shape), dH[-1]")],
    "The step's own part goes through W too. Only what comes back from the next step does.": edit("dH[t]", "dH[t] @ W.T"),
    "A parameter's gradient is built from dH. It needs delta, the gradient of the pre-activation.": [edit("X.T @ deltas", "X.T @ dH"), edit("previous.T @ deltas", "previous.T @ dH"), edit("deltas.sum", "dH.sum"), edit(RESULT, RESULT.replace("deltas", "dH"))],
    "dW needs an outer product. On two 1-D arrays, .T does nothing, and neither @ nor * gives a matrix.": [edit("previous.T @ deltas", "0 * W + np.sum(previous * deltas)"), edit("previous.T @ deltas", "0 * W + np.sum(previous * deltas, axis=0)")],
    "db is summed over the units too. Each unit has its own bias.": [edit("(axis=0)", "()"), edit("(axis=0)", "() + np.zeros(len(W))")],
    "dW pairs each error with the same step's state. W multiplied the state before it.": [edit("previous.T", "H.T"), edit("H[:-1]", "H[1:]")],
    "At the first step the previous state is taken from the end of H, as index -1 does. It is zero.": edit("[np.zeros(len(W))", "[H[-1]"),
    "dW is transposed. Its rows belong to the earlier state, and its columns to delta.": edit("previous.T @ deltas", "deltas.T @ previous"),
    "What comes back from the next step does not go through W.": edit(" @ W.T", ""),
})  # fmt: skip
