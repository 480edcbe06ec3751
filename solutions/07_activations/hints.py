import numpy as np
import sympy as sp

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "sigmoid",
    "np.exp works on a whole array at once, so the formula needs no loop.",
    "Build it from the inside out: change the sign of z, take the exponential, add 1, and divide 1 by all of that.",
    "Try np.exp(1000.0), and then 1 divided by it. An inf in the denominator alone does no harm, but inf over inf is nan.",
)
mistakes("sigmoid", {
    "The curve falls where it should rise. Look at the sign in the exponent.": edit("0, -z", "0, z"),
    "Only the 1 is in the denominator. Are brackets missing?": [lambda z: 1 / 1 + np.exp(-z), lambda z: 1 / 1 + np.exp(z)],
    "The exponential is subtracted in the denominator, so the result leaves the range from 0 to 1.": [lambda z: 1 / (1 - np.exp(-z)), lambda z: 1 / (1 - np.exp(z))],
    "The curve rises twice as fast as it should. Look at the scale of z.": edit("-z", "-2 * z"),
    "A negative z gets the value that belongs to -z. That side needs a form of its own.": edit("-z", "-abs(z)"),
    "The 1 in the denominator is missing, so nothing keeps the result below 1.": lambda z: 1 / np.exp(-z),
    "The 1 of the denominator has moved into the exponent. Close the exponential's bracket before you add.": lambda z: 1 / np.exp(1 - z),
})  # fmt: skip

hints(
    "sigmoid_grad",
    "Chapter 6 wrote the sigmoid's slope in terms of the unit's output. Here you are given the unit's input.",
    "First turn z into the output, with your own sigmoid. The slope is then a product of two factors: how far that output is from 0, and how far it is from 1.",
    "To check yourself: where the output is 0.9, the slope is 0.09. At z = 0 the output is one half.",
)
mistakes("sigmoid_grad", {
    "z is treated as the unit's output. It is the pre-activation.": edit("sigmoid(z)", "z"),
    "This is the sigmoid itself, not its slope.": edit(" * (1 - s)", ""),
    "The sigmoid is applied twice.": edit("(z)", "(sigmoid(z))"),
    "The second factor holds z where it should hold the sigmoid of z.": edit("- s", "- z"),
    "The two factors are added up by a matrix product. Each entry needs its own product.": edit("*", "@"),
    "The second factor is the sigmoid of 1 - z. Look at the brackets.": edit("(1 - s)", "sigmoid(1 - z)"),
    "This is the rule for the slope of tanh. The sigmoid has its own.": edit("s * (1 - s)", "1 - s**2"),
    "The second factor adds the sigmoid where it should subtract it.": edit("-", "+"),
    "This is 1 minus the sigmoid, which is only one of the slope's two factors.": edit("s * ", ""),
    "The first factor is z, where it should be the sigmoid of z.": edit("s *", "z *"),
})  # fmt: skip

hints(
    "tanh_grad",
    "Call the numerator of tanh u and its denominator v. Differentiate each, and see what you get.",
    "The quotient rule says that the slope of u / v is (u' v - u v') / v**2. Split that into two fractions, and look for tanh in them.",
    "Write the result with np.tanh alone, since exponentials overflow at 1000. To check yourself: where tanh is 0.5, its slope is 0.75.",
)
mistakes("tanh_grad", {
    "z is treated as the unit's output. It is the pre-activation.": edit("np.tanh(z)", "z"),
    "The square is missing.": [edit(" ** 2", ""), lambda z: 1 / np.cosh(z)],
    "The square is in the wrong place. It belongs to the value of tanh alone.": [edit("1 - np.tanh(z)", "(1 - np.tanh(z))"), edit("z) ** 2", "z**2)")],
    "The squared term is added. The slope should fall away from z = 0.": edit("-", "+"),
    "This is the sigmoid's rule, which does not hold for tanh.": lambda z: np.tanh(z) * (1 - np.tanh(z)),
    "This is tanh itself, not its slope.": lambda z: np.tanh(z),
    "This uses tan, the function of angles, where tanh belongs.": edit("tanh", "tan"),
    "The sigmoid's slope is taken at z itself, but tanh is half as wide as the sigmoid.": [lambda z, c=c: c / np.cosh(z / 2) ** 2 for c in (0.25, 0.5, 1)],
    "This is half the slope. If you went by way of the sigmoid, both of the 2s in that formula count.": then(lambda slope: slope / 2),
    "The quotient rule divides by the square of the denominator. Here it is not squared.": lambda z: 2 / np.cosh(z),
    "The numerator and the denominator are differentiated apart. A quotient has a rule of its own.": lambda z: 1 / np.tanh(z),
    "tanh is doubled where it should be squared. A power is written with two stars.": edit("**", "*"),
})  # fmt: skip

hints(
    "relu",
    "Each entry is compared with 0 by itself. Python's max and if judge one number, and np.max finds the largest of a whole array, so none of them fits.",
    "Look up np.maximum and np.where. Both work entry by entry, and both make a new array.",
    "Try np.minimum(np.array([1, 5, 9]), 4). It puts a ceiling on the entries, and you want a floor.",
)
mistakes("relu", {
    "This is one maximum over the whole array. Each entry needs its own.": [edit("maximum", "max"), lambda z: np.max(z), lambda z: max(0, np.max(z))],
    "The negative side is kept, and the positive side is lost.": edit("maximum", "minimum"),
    "This is the absolute value. Negative entries should become 0.": edit("0", "-z"),
    "This is a step. Positive entries should keep their value.": [lambda z: z > 0, lambda z: z >= 0],
    "Positive entries are capped at 1. A ReLU has no ceiling.": lambda z: np.clip(z, 0, 1),
    "Negative entries are dropped. Each should stay in its place, as a 0.": [lambda z: z[z > 0], lambda z: z[z >= 0]],
    "Fractions are cut off when the first entry is negative. np.vectorize takes its type from the first result.": lambda z: np.vectorize(lambda entry: max(0, entry))(z),
})  # fmt: skip

hints(
    "relu_grad",
    "The slope depends only on which side of 0 an entry lies, and not on its size.",
    "A comparison such as z < 5 gives an array of True and False. Turn the right comparison into ones and zeros, without writing into z.",
    "Try np.where(np.array([3, 8]) < 5, 10, 20), and see which entry gets which number.",
)
mistakes("relu_grad", {
    "This is the ReLU itself, not its slope.": edit("1.0", "z"),
    "The two sides are swapped.": edit(">", "<"),
    "The negative side has slope -1, as for the absolute value. It should be flat.": edit("0.0", "-1.0"),
    "Negative entries keep their value. Their slope should be 0.": edit("0.0", "z"),
    "The slope is 1 on the negative side too. Does your test tell the sides apart?": edit("0.0", "1.0"),
    "Between 0 and 1 the result follows z. The slope is the same for every positive z.": lambda z: np.clip(z, 0, 1),
    "A positive z below 1 gets no slope. Is z rounded, or compared with the wrong number?": [edit("> 0", "> 1"), edit("z >", "z.round() >")],
})  # fmt: skip

hints(
    "leaky_relu",
    "There are two candidates for each entry: the entry itself, and the entry scaled by a.",
    "Work out both for the whole array, and let np.where choose between them by the sign of z.",
    "To check yourself: with a = 0.1, the entries -3 and 2 become -0.3 and 2. A negative entry stays negative.",
)
mistakes("leaky_relu", {
    "The slope is fixed at 0.01. Use the argument a.": edit("a *", "0.01 *"),
    "The slope is fixed at 0.1. Use the argument a.": edit("a *", "0.1 *"),
    "The negative side is flat, as in the plain ReLU.": edit("a * z", "0"),
    "The negative side has the wrong sign. z is already negative there.": edit("a * z", "-a * z"),
    "The two sides are swapped.": edit(">=", "<"),
    "Negative entries become a itself. They should be multiplied by it.": [edit("a * z", "a"), lambda z, a: np.maximum(z, a), lambda z, a: np.where(z > 0, z, a)],
    "Positive entries are scaled too. They should pass unchanged.": [edit("z, a", "a * z, a"), edit("z, a", "z + a * z, a")],
    "A small positive entry is scaled too. The two sides meet at 0, not at a.": edit(">= 0", ">= a"),
    "The positive side holds the slope, 1. It should hold z itself.": [edit("z, a", "1, a"), edit(">= 0, z", "> 0, 1")],
})  # fmt: skip

hints(
    "leaky_relu_grad",
    "The function is two straight lines, so its slope takes only two values. Neither of them holds z.",
    "Start from your relu_grad, and change what the negative side gets.",
    "If you fill an array in two steps, make it an array of floats, such as np.ones(z.shape). An array of integers or of booleans cannot hold 0.1.",
)
mistakes("leaky_relu_grad", {
    "The slope is fixed at 0.01. Use the argument a.": edit("a)", "0.01)"),
    "The slope is fixed at 0.1. Use the argument a.": edit("a)", "0.1)"),
    "The negative side has slope 0. Is a left out, or stored in an array of integers?": edit("a)", "0)"),
    "The negative side has slope 1. Is a overwritten, or stored in an array of booleans?": edit("a)", "1)"),
    "The negative side has the wrong sign. The function rises there too.": edit("a)", "-a)"),
    "The two sides are swapped.": edit(">", "<"),
    "The negative side holds the function's value, not its slope.": edit("a)", "a * z)"),
    "a is added on the positive side too.": edit("1.0", "1.0 + a"),
    "The positive side holds the function's value, not its slope.": [edit("1.0", "z"), lambda z, a: np.maximum(z, a)],
    "Fractions are cut off when the first result is an integer. np.vectorize takes its type from that result.": lambda z, a: np.vectorize(lambda entry: 1 if entry > 0 else a)(z),
})  # fmt: skip

hints(
    "chain_bound",
    "The product above has one factor for each unit, and each factor is a weight times a slope.",
    "A product is largest when every factor is. How large can a weight be, and how steep can the sigmoid be?",
    "Write the bound for one unit, then for two. For K units you need a power, which Python writes as **. Mind the brackets.",
)
mistakes("chain_bound", {
    "The weights are left out. Each unit contributes one.": edit("w", "1"),
    "The slopes are left out. Each unit contributes one.": edit(" / 4", ""),
    "The weight is counted only once. Each unit has its own.": lambda w, K: w / 4**K,
    "The slope is counted only once. Each unit has its own.": lambda w, K: w**K / 4,
    "The units' factors are added. The chain rule multiplies them.": edit("**", "*"),
    "A weight or a slope is missing. Count them from the input to the last activation.": [edit("K", "(K - 1)"), lambda w, K: w ** (K - 1) / 4**K, lambda w, K: w**K / 4 ** (K - 1)],
    "One half is the sigmoid's value at 0. What is its slope there?": edit("4", "2"),
    "There is one factor too many. The input is not a unit.": edit("K", "(K + 1)"),
    "The bound on the slope is upside down. A sigmoid makes a change smaller, not larger.": edit("/", "*"),
})  # fmt: skip

hints(
    "delta_norms",
    "You are given the last layer's error. The formula above turns the error of one layer into that of the layer before it.",
    "Note the norm of delta. Then loop from the last layer but one down to the first: replace delta by the next error back, and note its norm. Reverse the list at the end. np.linalg.norm takes a whole matrix.",
    "With three layers, the first step back uses the weights in layers[2] and the slopes at Zs[1]. The second uses layers[1] and Zs[0]. The weights in layers[0] are never used.",
)
mistakes("delta_norms", {
    "The norms run from the last layer to the first. Return the first layer first.": edit("[::-1]", ""),
    "The norm of the last layer's own error is missing.": edit("[delta]", "[]"),
    "The activation's slope is left out.": edit(" * f_grad(Zs[k])", ""),
    "The slope is taken in the layer that the error leaves. Take it in the layer that it reaches.": edit("Zs[k]", "Zs[k + 1]"),
    "The slope is applied before the error crosses the weights. It belongs to the layer that the error reaches.": edit("@ W_above.T) * f_grad(Zs[k])", "* f_grad(Zs[k + 1])) @ W_above.T"),
    "The norm is taken too early. A layer's error includes that layer's slope.": edit("append(delta)", "append(delta / f_grad(Zs[k]))"),
    "The error goes back through its new layer's own weights. It should use those of the layer above.": edit("k + 1", "k"),
    "The weights are not transposed on the way back.": edit(".T", ""),
    "The last layer's slope is applied again. delta already holds it.": edit("[delta]", "[delta := delta * f_grad(Zs[-1])]"),
    "The error is multiplied by the pre-activation itself, not by the slope there.": edit("f_grad", ""),
    "Every layer starts again from the last layer's error. Carry the error along.": edit("(delta @", "(errors[0] @"),
    "These are the squares of the norms.": edit("(error)", "(error) ** 2"),
    "The norm is not the root of the sum of the squares of all the entries.": [
        edit("np.linalg.norm(error)", size)
        for size in (
            "np.linalg.norm(error, 2)",
            "np.sqrt(np.mean(error**2))",
            "abs(error).sum()",
            "abs(error).mean()",
            "np.linalg.norm(error, axis=1).mean()",
            "np.linalg.norm(error, axis=1).sum()",
        )
    ],
    "The layers are visited from first to last. The error travels the other way.": edit("reversed", ""),
    "The loop stops before it reaches the first layer.": edit("range(", "range(1, "),
    "The slopes meet the error in a matrix product. They multiply it entry by entry.": edit("* f_grad", "@ f_grad"),
    "The weights multiply the error entry by entry. Crossing a layer is a matrix product.": edit("@", "*"),
})  # fmt: skip

hints(
    "relu_weight_variance",
    "The formula above gives the mean square of z from that of the inputs a. You need the mean square of a from that of the z before it.",
    "Try a small symmetric signal: -3, -1, 1 and 3, all equally likely. Work out its mean square before the ReLU and after it.",
    "The share that you found holds for every symmetric signal. A layer multiplies the mean square by that share, by d and by v. Set the product to 1, and solve for v.",
)
mistakes("relu_weight_variance", {
    "This suits a layer with no activation. The ReLU discards part of the signal.": edit("2", "1"),
    "This is the standard deviation. The task asks for the variance.": then(sp.sqrt),
    "The weights shrink the signal further. They must make up for what the ReLU discards.": edit("2", "0.5"),
    "The share that survives is squared. It is already a share of the mean square.": edit("2", "4"),
    "The fraction is upside down. More inputs need smaller weights.": lambda d: d / 2,
    "The variance grows with d. More inputs need smaller weights.": edit("/", "*"),
    "d is squared. Only the terms that pair an input with itself remain, and there are d of those.": edit("d", "d**2"),
})  # fmt: skip

hints(
    "he_init",
    "Use the variance from your last derivation. It depends on the number of inputs alone.",
    "rng.normal takes a mean, a standard deviation and a shape, in that order. You have a variance, so one step lies between.",
    "Try np.random.default_rng(0).normal(0, 3, (200, 50)), and look at its .shape and its .var(). In your answer, draw from the rng that you are given.",
)

hints(
    "clip_by_norm",
    "There is one norm for the whole list, and so one factor for every array in it.",
    "Go through the list twice. First add up the squares of all the entries, and take the root. Then, only if that is above the limit, build a new list of scaled arrays.",
    "By hand: the arrays [3] and [0, 4] have a joint norm of 5. With a limit of 1 they become [0.6] and [0, 0.8]. With a limit of 10 they stay as they are.",
)
mistakes("clip_by_norm", {
    "Each array is clipped by its own norm, which turns the step. Take one norm over them all.": edit("max(norm", "max(np.linalg.norm(g)"),
    "Each entry is clipped by itself, which turns the step. Scale them all by one factor.": lambda grads, limit: [np.clip(g, -limit, limit) for g in grads],
    "The arrays' norms are added. The joint norm adds their squares.": edit("np.sqrt(sum(np.sum(g**2)", "(sum(np.linalg.norm(g)"),
    "The square root is missing from the norm.": edit("np.sqrt", ""),
    "The 2-norm of a matrix is its largest singular value. Every entry's square should count.": [edit("np.sum(g**2)", "np.linalg.norm(g, 2) ** 2"), edit("np.sum(g**2)", "np.linalg.norm(g, 2 if g.ndim < 3 else None) ** 2")],
    "The result has norm 1. It should have norm limit.": edit("limit / max(norm, limit)", "1 / norm if norm > limit else 1"),
    "The factor is upside down, so the gradient grows.": edit("limit / max(norm, limit)", "max(norm, limit) / limit"),
    "The norm is that of one array alone. It must take in them all.": [edit("grads))", "grads[-1:]))"), edit("grads))", "grads[:1]))")],
    "The squared norm is compared with the limit. Compare like with like.": edit("max(norm, limit)", "norm if norm**2 > limit else 1"),
    "A gradient below the limit is stretched. It should be left alone.": [edit("max(norm, limit)", "norm"), edit("max(norm, limit)", "(norm or 1)")],
    "The entries are added up before they are squared, so they cancel.": edit("(g**2)", "(g) ** 2"),
    "The arrays' norms are added under the root. It is their squares that add.": edit("np.sum(g**2)", "np.linalg.norm(g)"),
    "The comparison is the wrong way round. It is a long gradient that must be scaled.": edit("max(", "min("),
})  # fmt: skip
