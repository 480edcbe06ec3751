from course_lib.models.nets import sigmoid
from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "fourth_corner",
    "Put each corner's two inputs into the net input. At (0, 0) only the bias is left.",
    "So z00 gives you the bias. Each neighbouring corner holds the bias and one weight, which gives you the weights. Put all three into the net input at (1, 1).",
    "To check yourself: weights 2 and 3 with a bias of 10 give 10, 13 and 12 at the three corners, and 15 at the fourth.",
)
mistakes("fourth_corner", {
    "The bias is counted twice. Each of the two neighbouring corners holds it.": edit(" - z00", ""),
    "The bias is counted three times. Every corner holds it.": edit("-", "+"),
    "The bias has dropped out altogether. The fourth corner holds it once.": edit("z00", "2 * z00"),
    "The wrong corner is subtracted, so one of the weights has the wrong sign.": [edit("z10 - z00", "z00 - z10"), edit("z01 + z10 - z00", "z00 + z10 - z01")],
    "This is the mean of the three corners, which belongs to a point between them. Write each net input in the weights and the bias.": lambda z00, z01, z10: (z00 + z01 + z10) / 3,
})  # fmt: skip

hints(
    "xor_weights",
    "XOR is true when at least one input is 1, and also not both are. You built a unit for each of those conditions in chapter 3.",
    "Let each hidden unit test one condition. Write down what the two give on the four rows, and choose an output unit that fires on just the right ones.",
    "A unit's weights are a column. Hidden units with weights (a, b) and (c, d) make W1 = [[a, c], [b, d]], and the output unit's two weights make W2 = [[e], [f]].",
)

hints(
    "mlp_forward",
    "Look at the two formulas above, one for H and one for O. Each becomes a line of code.",
    "A layer multiplies its input by its weights and adds its bias. The hidden layer puts all of that through the sigmoid. The output layer reads H, and has no sigmoid.",
    "Follow the shapes: (n, d) @ (d, q) is (n, q), and a bias of shape (q,) is added to every row. Nothing needs transposing.",
)
mistakes("mlp_forward", {
    "The hidden layer has no sigmoid.": edit("sigmoid", ""),
    "The output goes through a sigmoid too. It should be linear.": then(sigmoid),
    "The sigmoid is applied to the output instead of the hidden layer.": edit("sigmoid", "") + then(sigmoid),
    "The hidden bias is added after the sigmoid. It belongs to the net input.": edit(" + b1)", ") + b1"),
    "The hidden bias is left out.": edit(" + b1", ""),
    "The output bias is left out.": edit(" + b2", ""),
    "Every output is given the first output's bias. Each has its own.": edit("b2", "b2[0]"),
    "The biases are subtracted, as thresholds would be.": edit("+ b1", "- b1") + edit("+ b2", "- b2"),
    "A weight matrix is transposed. A unit's weights are a column.": [edit("W1", "W1.T"), edit("W2", "W2.T"), edit("W1", "W1.T") + edit("W2", "W2.T")],
    "This is the hidden layer. The output layer is missing.": edit("H @ W2 + b2", "H"),
    "The arrays are multiplied entry by entry: * is not a matrix product.": [edit("X @", "X *"), edit("H @", "H *"), edit("X @", "X *") + edit("H @", "H *")],
    "Both biases are left out.": edit(" + b1", "") + edit(" + b2", ""),
    "The biases run down the columns, one to a sample. Each belongs to a unit.": edit("b1", "b1[:, None]") + edit("b2", "b2[:, None]"),
    "The hidden units are tanh. The task asks for the sigmoid.": edit("sigmoid", "np.tanh"),
    "The hidden units are ReLUs. The task asks for the sigmoid.": edit("sigmoid(", "np.maximum(0, "),
    "The hidden units are steps. The task asks for the sigmoid.": edit("sigmoid(", "np.less_equal(0, "),
    "The sigmoid is mirrored: its exponent has the wrong sign.": edit("sigmoid", "1 - sigmoid"),
    "The output layer reads X. Its input is the hidden layer.": edit("H @", "X @"),
    "The weights stand on the left of the product. Samples are rows, so they come first.": [edit("X @ W1", "W1 @ X"), edit("H @ W2", "W2 @ H"), edit("X @ W1", "W1 @ X") + edit("H @ W2", "W2 @ H")],
    "The hidden units stop short of 0 and 1 on large net inputs. Is something clipped?": [edit("X @ W1 + b1", f"np.clip(X @ W1 + b1, -{at}, {at})") for at in (5, 6, 10)],
})  # fmt: skip

hints(
    "count_parameters",
    "The shapes of W1, b1, W2 and b2 are in the last exercise. Every entry of each is one parameter.",
    "Count layer by layer. Each unit has one weight for each of its inputs, and one bias. The network's inputs have neither.",
    "The XOR network has 2 inputs, 2 hidden units and 1 output. Its hidden layer has 4 weights and 2 biases, and its output 2 weights and 1 bias: 9 in all.",
)
mistakes("count_parameters", {
    "The biases are left out.": edit(" + q", "") + edit(" + l", ""),
    "The output layer's biases are left out.": edit(" + l", ""),
    "The hidden layer's biases are left out.": edit(" + q", ""),
    "Each layer is given one bias. Each unit has its own.": edit("+ q", "+ 1") + edit("+ l", "+ 1"),
    "The inputs are given biases. They compute nothing, and have none.": [edit("+ q", "+ q + d"), edit("+ q", "+ d"), edit("+ l", "+ d")],
    "The output layer is given one bias. Each output has its own.": edit("+ l", "+ 1"),
    "The output layer is given a bias for each hidden unit. It has one for each output.": edit("+ l", "+ q"),
    "Only the first layer is counted.": edit(" + output", ""),
    "The output layer is counted as if it had a single output.": edit("q * l + l", "q + 1"),
    "Each weight is given a bias. A unit has only one.": edit("+ q", "* 2") + edit("+ l", "* 2"),
    "All three sizes are multiplied. A weight joins just two neighbouring layers.": [lambda d, q, l: d * q * l, lambda d, q, l: d * q * l + 2, lambda d, q, l: d * q * l + q + l, lambda d, q, l: d * q * l + d + q + l],
    "This counts units, not weights and biases.": [lambda d, q, l: q + l, lambda d, q, l: d + q + l],
})  # fmt: skip

hints(
    "collapsed_weight",
    "With no activation, the hidden layer is just its net input. Put that in place of H in the formula for O.",
    "Multiply out the brackets, and keep the factors in their order. W is everything that multiplies X.",
    "With plain numbers: 3(2x + 1) + 4 is 6x + 7. Where did the 6 come from? With matrices, the shapes allow only one order.",
)
mistakes("collapsed_weight", {
    "The factors are in the wrong order. Samples are rows, and meet the first layer first.": edit("W1 @ W2", "W2 @ W1"),
    "The weights are added. The second layer multiplies what the first gives it.": edit("@", "+"),
    "The weights are multiplied entry by entry, not as matrices.": edit(" @ W2", ".multiply_elementwise(W2)"),
    "The weights hold the bias too. Only what multiplies the input belongs in them.": edit("W1", "(W1 + sp.ones(W1.rows, 1) @ b1)"),
    "A factor is transposed. The shapes already fit as they are.": [edit("W1", "W1.T"), edit("W2", "W2.T"), edit("W1 @ W2", "W1.T @ W2.T")],
    "The result is transposed. W has a row for each input, and a column for each output.": then(lambda W: W.T),
})  # fmt: skip

hints(
    "collapsed_bias",
    "Use the same expansion as for the weight. The bias is all that does not hold X.",
    "Put another way, it is the output when X is zero. What does the first layer give then, and what does the second make of that?",
    "With plain numbers: 3(2x + 1) + 4 is 6x + 7. Where did the 7 come from? A bias is a row, so it meets a matrix as a sample does.",
)
mistakes("collapsed_bias", {
    "The biases are simply added. The first one has a layer still to pass through.": edit(" @ W2", ""),
    "The second bias is left out.": edit(" + b2", ""),
    "The first bias is left out.": edit("b1 @ W2 + ", ""),
    "The first bias is added after the first weights, so it never meets them.": [edit("W2", "W1"), edit("W2", "W1 @ W2")],
    "The second weights are transposed. A bias meets them just as a sample does.": edit("W2", "W2.T"),
    "The second bias is added after the second weights, so it never meets them.": edit("b2", "b2 @ W2"),
})  # fmt: skip

hints(
    "collapse_layers",
    "Your last two derivations turn two layers into one. That one is a layer like any other, so it can be joined to the next.",
    "Keep a pair that stands for all the layers so far. Begin with the first layer, and fold in each of the others in turn.",
    "With plain numbers: the layers (2, 1) and (3, 4) make (6, 7), and a third layer (10, 5) then makes (60, 75). The slice 1: skips the first layer, and is empty if there is no other.",
)
mistakes("collapse_layers", {
    "The biases are simply added. Each must pass through the layers after it.": edit("b @ W_next", "b"),
    "Only the last bias is kept.": edit("b @ W_next + ", ""),
    "Only the first bias is kept.": [edit(" + b_next", ""), edit("b @ W_next + b_next", "b")],
    "The first layer's bias is lost.": edit("layers[0]", "layers[0][0], 0 * layers[0][1]"),
    "Only the last two biases are kept. Carry on the bias collapsed so far.": edit("return W, b", "return W, b if len(layers) < 2 else layers[-2][1] @ W_next + b_next"),
    "The bias passes through the product so far. It should meet only the new layer's weights.": [edit("b @ W_next", "b @ W @ W_next"), edit("b @ W_next", "b @ W")],
    "A bias passes through its own layer's weights. It is added after them.": [edit("+ b_next", "+ b_next @ W_next"), edit("b @ W_next + b_next", "(b + b_next) @ W_next")],
    "The bias is multiplied from the wrong side. It is a row, like a sample.": edit("b @ W_next", "W_next @ b"),
    "Only the first two layers are used.": edit("[1:]", "[1:2]"),
    "Only the last two layers are used.": edit("layers[0]", "layers[-2:][0]") + edit("[1:]", "[-2:][1:]"),
    "The layers in the middle are lost. Each step must build on the one before.": edit("[1:]", "[1:][-1:]"),
    "The last layer is left out.": edit("[1:]", "[1:-1]"),
    "The first layer is applied twice.": edit("[1:]", ""),
    "The weights hold the bias too. Only what multiplies the input belongs in them.": edit("return W,", "return W + b,"),
    "The layers are taken last to first.": edit("layers[0]", "layers[-1]") + edit("[1:]", "[-2::-1]"),
    "The weights are multiplied in the wrong order. Samples are rows.": [edit("W @ W_next", "W_next @ W"), edit("W @ W_next", "W_next @ W") + edit("b @ W_next", "W_next @ b")],
    "The weights are multiplied entry by entry: * is not a matrix product.": [edit("W @", "W *"), edit("W @", "W *") + edit("b @", "b *")],
})  # fmt: skip

hints(
    "relu_interpolant",
    "A unit relu(x - t) is silent up to t and rises with slope 1 after it. So its output weight changes the slope of the sum at t, and nowhere else.",
    "Put a hinge at every knot but the last. Work out the slope of each piece. Each unit supplies the change from the slope before, and the output bias supplies the starting height.",
    "By hand: knots 0, 1, 3 with heights 5, 7, 6 have slopes 2 and -0.5. The output weights are 2 and -2.5, and the output bias is 5. np.diff subtracts neighbours. Mind the four shapes.",
)
mistakes("relu_interpolant", {
    "Each unit is given the whole slope of its piece. The earlier units are still contributing there.": edit("np.diff(slopes, prepend=0)", "slopes"),
    "The hinges bend at minus the knots. Check the sign of the hidden biases.": edit("-knots", "knots"),
    "The line starts at height 0. The output bias should lift it to the first dot.": edit("heights[:1]", "np.zeros(1)"),
    "The rise of each piece is not divided by its length.": edit(" / np.diff(knots)", ""),
    "The knots are treated as evenly spaced. Each piece has its own length.": [edit("np.diff(knots)", "np.diff(knots)[0]"), edit("np.diff(knots)", "np.diff(knots).mean()")],
    "Every hinge bends one knot too late.": edit("[:-1]", "[1:]"),
    "The line starts at the height of g at 0. The first knot need not be 0.": edit("heights[:1]", "g(np.zeros(1))"),
    "The first piece is flat. The first unit must give it its slope.": edit("prepend=0", "prepend=slopes[0]"),
    "Each unit allows only for the unit before it. All the earlier ones are still awake.": edit("    return", "    for j in range(1, len(bends)):\n        bends[j] = slopes[j] - bends[j - 1]\n    return"),
    "A negative input weight makes a hinge face left, not down. A ReLU is never negative.": edit("np.ones((1, len(bends))), -knots[:-1], bends[:, None]", "bends[None], -bends * knots[:-1], np.ones((len(bends), 1))"),
    "The line starts at the first knot itself, and not at the height of g there.": edit("heights[:1]", "knots[:1]"),
    "Each unit makes the bend meant for the next knot.": edit("prepend", "append"),
    "The changes of slope have the wrong sign. Each is the new slope minus the old.": edit("np.diff(slopes, prepend=0)", "np.append(slopes[0], -np.diff(slopes))"),
    "The slope is upside down. It is the rise divided by the length of the piece.": edit("np.diff(heights) / np.diff(knots)", "np.diff(knots) / np.diff(heights)"),
})  # fmt: skip
