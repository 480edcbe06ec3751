import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "step",
    "An if tests one number, but z is a whole array. A comparison on an array tests every entry at once.",
    "Try np.array([-2, 0, 3]) < 0. Which comparison is true just where the step should give 1? Take care over 0 itself.",
)
mistakes("step", {
    "A net input of exactly 0 must fire.": edit(">=", ">"),
    "The step gives a half at exactly 0. Ours gives 1 there.": lambda z: np.heaviside(z, 0.5),
    "Negative inputs give -1. This step gives 0 for them.": edit("1, 0", "1, -1"),
    "This is the sign, which has three values. The step has two.": np.sign,
    "The comparison is the wrong way round.": [edit(">=", "<="), edit(">=", "<")],
    "Positive inputs pass through unchanged. The step flattens them to 1.": edit("1, 0", "z, 0"),
    "The output switches at a positive number. It should switch at 0.": [edit(">= 0", ">= 0.5"), edit(">= 0", "> 0.5"), edit(">= 0", ">= 1"), edit(">= 0", "> 1")],
    "A small negative input fires. Is z rounded, or compared with something other than 0?": [edit("z >=", "np.round(z) >="), edit("z >=", "np.trunc(z) >="), edit("z >=", "z.astype(int) >="), edit(">= 0", ">= -0.5"), edit(">= 0", ">= -1")],
    "Every input gives 1. Are the zeros that you write first then tested again?": edit("z >=", "np.maximum(z, 0) >="),
    "A tiny negative input fires. Is a small number added, or a tolerance allowed?": edit(">= 0", ">= -1e-12"),
    "-0.0 stays silent. It equals 0, so it must fire.": edit("z >= 0", "~np.signbit(z)"),
    "Negative inputs pass through unchanged. The step gives 0 for them.": edit("1, 0", "1, z"),
})  # fmt: skip

hints(
    "mp_neuron",
    "The unit does two things: it works out the net input, and it puts that through the step.",
    "The net input is chapter 1's linear model: one matrix product gives it for all the rows. The bias goes in before the step.",
    "By hand: with w = [2, -1] and b = -1.5, the row [2, 1] has net input 1.5 and gives 1. The row [1, 1] has -0.5 and gives 0.",
)
mistakes("mp_neuron", {
    "A net input of exactly 0 must fire.": edit("step(", "np.less(0, "),
    "The bias is left out.": edit(" + b", ""),
    "The bias is used as a threshold. The threshold is minus the bias.": [edit("+", "-"), edit("+", "-") + edit("step(", "np.less(0, ")],
    "This is the net input. It has not been through the step.": edit("step", ""),
    "A silent unit gives -1. This one should give 0.": then(lambda fires: 2 * fires - 1),
    "This is the sign, which has three values. The step has two.": edit("step", "np.sign"),
    "The bias is added once for each input. A unit has one bias.": edit("b", "len(w) * b"),
    "The bias is added after the step. It belongs to the net input.": edit(" + b)", ") + b"),
    "A slightly negative net input fires. Is it stored in an array of integers?": edit("X @ w + b", "np.trunc(X @ w + b)"),
    "The inputs are cut to whole numbers. They may be any real numbers.": edit("X", "np.trunc(X)"),
    "The step is applied to the inputs. They may be any real numbers, and only the net input goes through it.": [edit("X", "(X > 0)"), edit("X", "step(X)")],
    "Only the first two inputs count. A unit may have any number.": edit("X @ w", "X[:, 0] * w[0] + X[:, 1] * w[1]"),
    "A tiny negative net input fires. Is a small number added, or a tolerance allowed?": edit("b", "b + 1e-9"),
    "Each product goes through the step by itself, and the results are added. Add first, and take one step.": edit("X @ w + b)", "X * w + b).sum(axis=1)"),
})  # fmt: skip

hints(
    "boundary_line",
    "On the boundary the net input is exactly zero. Write that as an equation in x1 and x2.",
    "Move every term without x2 to the other side, and then divide that whole side by what multiplies x2.",
    "To check yourself: with w1 = 1, w2 = 2 and b = -6, the boundary passes over x1 = 2 at x2 = 2, and over x1 = 0 at x2 = 3.",
)
mistakes("boundary_line", {
    "The bias has the wrong sign. It changes sides together with the other term.": edit("+", "-"),
    "The slope has the wrong sign. Both terms change sides.": edit("w1", "-w1"),
    "The bias is not divided by the weight. Every term must be.": edit("b", "b * w2"),
    "The two weights have changed places.": edit("w1 * x1 + b) / w2", "w2 * x1 + b) / w1"),
    "The bias is left out, so the line always passes through the origin.": edit(" + b", ""),
    "Only the bias is divided by the weight. Are brackets missing?": edit("x1", "x1 * w2"),
    "Nothing is divided by the second weight, which multiplies x2.": [edit(" / w2", ""), edit("/", "*")],
    "The result has the wrong sign. A term that changes sides changes its sign.": edit("-(", "("),
})  # fmt: skip

hints(
    "and_weights",
    "Write down the net input on each of the four rows. Only the one on (1, 1) may be zero or above.",
    "Give both inputs the same positive weight. Choose a threshold that one weight does not reach and two do. The bias is minus the threshold.",
    "The form of an answer: return np.array([5, 0]), -4 gives two weights and a bias, though not those of AND. Work out your four net inputs by hand before you run the check.",
)

hints(
    "or_weights",
    "On (0, 0) the net input is just the bias, and that row must stay silent. Remember that 0 fires.",
    "Keep your weights from AND and move the threshold, so that either weight alone reaches it.",
)

hints(
    "not_weights",
    "There are two net inputs: the bias alone for input 0, and the weight plus the bias for input 1.",
    "Choose a bias that fires by itself, and then a weight that pulls the sum strictly below zero. The one weight still goes in an array.",
)

hints(
    "nand_weights",
    "NAND is AND with every row reversed. The same line separates the corners, but the other side fires.",
    "What change to the weights and the bias reverses the sign of every net input? It works only if none of them is exactly 0.",
)

hints(
    "at_least_k",
    "Every vote should count the same. Which weights make the weighted sum equal to the number of ones?",
    "Then choose the threshold, so that k votes reach it and k - 1 do not. The bias is minus the threshold.",
    "For at least 2 of 3, the counts 0 and 1 must stay silent and 2 and 3 must fire, so a threshold of 1.5 works. np.ones makes an array of any length.",
)

hints(
    "count_gates",
    "A unit is one choice of two weights and a bias. Its truth table is its four outputs on the corners.",
    "Use three loops over values, one inside another. Work out each unit's table, add it to a set, and at the end return the size of the set.",
    "Begin with an empty set(), which has the method add. tuple(...) turns an array into something that a set can hold. Adding (0, 1) twice leaves a set of len 1.",
)
mistakes("count_gates", {
    "Every unit is counted. Is the step missing, or are repeated tables kept?": [lambda values: len(values) ** 3, edit("mp_neuron(corners(), np.array([w1, w2]), b)", "corners() @ [w1, w2] + b")],
    "A net input of exactly 0 must fire.": edit(", b)", ", b - 1e-9)"),
    "The bias is used as a threshold. The threshold is minus the bias.": edit(", b)", ", -b)"),
    "The bias is left out.": edit(", b)", ", 0)"),
    "The weights and the bias never share a value. Repeats are allowed.": edit("b in values", "b in values if len({w1, w2, b}) == 3"),
    "Each choice of three values is tried only in one order.": edit("b in values", "b in values if list(values).index(w1) <= list(values).index(w2) <= list(values).index(b)"),
    "The tables with constant output are left out. They count too.": edit("len(tables)", "len(tables - {(0, 0, 0, 0), (1, 1, 1, 1)})"),
    "The two weights are always equal. Each takes its values by itself.": edit("w1, w2", "w1, w1"),
    "The count is never above 2. Do you count the different outputs in place of whole tables, or do the weights and the bias always share one value?": [edit("len(tables)", "len(set().union(*tables))"), edit("[w1, w2]", "[b, b]")],
    "The order of a table's outputs is lost. Is each table made into a set?": edit("tuple", "frozenset"),
    "The values are cut to whole numbers. They may be any real numbers.": edit("tables = {", "values = np.trunc(values)\n    tables = {"),
})  # fmt: skip

hints(
    "half_adder",
    "Write out both truth tables. The carry is AND, and the sum bit is XOR.",
    "Build small gates first. A NAND fed the same wire twice is NOT. AND is NOT of NAND. OR is the NAND of the two inputs' NOTs.",
    "XOR is true when OR and NAND are both true. Give every wire a name, and follow the row (1, 1) through them by hand. It need not be five gates.",
)
