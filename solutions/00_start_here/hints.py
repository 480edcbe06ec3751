import numpy as np
import sympy as sp

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "spring_force",
    "Look at the formula for F just above the exercise. It has one term for the spring and one for friction.",
    "Replace the line that raises an error by one that begins with return. Write the formula as if x and v were single numbers, with * for every multiplication.",
    "Both forces push back. With k = 3 and c = 0.5, a mass at x = 1 with v = 2 feels -3 from the spring and -1 from friction, so F is -4.",
)
mistakes("spring_force", {
    "Friction is left out.": edit(" - c * v", ""),
    "Friction pushes the mass along. It should oppose the velocity.": edit("- c", "+ c"),
    "The spring pushes the mass away. It should pull back towards 0.": edit("-k", "k"),
    "Stiffness and damping have changed places.": edit("k * x - c", "c * x - k"),
    "Friction points the same way whichever way the mass moves. The sign of v matters.": edit("* v", "* abs(v)"),
    "The result is flattened. It should keep the shape of x.": then(np.ravel),
    "The spring's force is left out.": edit("-k * x - c", "-c"),
    "The velocity is not multiplied by the damping c.": edit("c * ", ""),
    "The position is not multiplied by the stiffness k.": edit("k * ", ""),
})  # fmt: skip

hints(
    "resting_position",
    "Look at the equation of motion. One term holds the acceleration, one the velocity, and one the position.",
    "A mass that stays still has no velocity and no acceleration. Cross out those terms, and solve what is left for x.",
    "To check yourself: a spring that pulls back with 3 newtons for each metre balances a push of 6 newtons at 2 metres.",
)
mistakes("resting_position", {
    "The fraction is upside down. A harder push should move the mass further.": edit("u / k", "k / u"),
    "The damping is in your answer, but friction acts only on a moving mass.": [edit("k", "(k + c)"), edit("u /", "(u - c) /"), edit("u /", "(u + c) /"), edit("k", "(k * c)")],
    "Every term of the equation is still there. Which of them vanish when nothing moves?": [edit("k", "(m + c + k)"), edit("u /", "(u - m - c) /")],
    "The mass is in your answer, but it multiplies an acceleration of zero.": [edit("k", "(m * k)"), edit("u /", "u * m /"), edit("k", "(m + k)")],
    "A stiffer spring should give way less, not more.": edit("/", "*"),
    "The result has the wrong sign. A push in the positive direction moves the mass that way.": edit("return ", "return -"),
})  # fmt: skip

hints(
    "swing_frequency",
    "With no friction and no push, two terms of the equation are left: one with the acceleration and one with the position.",
    "Differentiate the cosine twice, put it in, and divide out the cosine that both terms share. Solve for omega. A root is sp.sqrt.",
    "A smaller example: cos(3t) has the derivative -3 sin(3t), and the second derivative -9 cos(3t). Do the same with omega in place of 3.",
)
mistakes("swing_frequency", {
    "This is the square of omega. Each of the two derivatives brings out one factor.": edit("sp.sqrt", ""),
    "The fraction is upside down. A heavier mass should swing more slowly.": edit("k / m", "m / k"),
    "The mass is left out. It need not be 1 here.": edit(" / m", ""),
    "This counts swings per second. The task asks for omega, in radians per second.": then(lambda omega: omega / (2 * sp.pi)),
    "This is the time that one swing takes. The task asks for omega.": then(lambda omega: 2 * sp.pi / omega),
    "The root has become a division by 2. A power binds more tightly than /, so use brackets or sp.sqrt.": edit("sp.sqrt(k / m)", "(k / m) ** 1 / 2"),
    "The root covers only one of k and m. It belongs over the whole fraction.": [edit("k / m)", "k) / m"), edit("sp.sqrt(k / m)", "k / sp.sqrt(m)")],
})  # fmt: skip


def gap_in_length(A, B):
    return np.linalg.norm(A, axis=1)[:, None] - np.linalg.norm(B, axis=1)


hints(
    "pairwise_distances",
    "Begin with one pair of rows: subtract them, square the differences, add those up, and take the root. From [0, 0] to [3, 4] that gives 5.",
    "With loops, fill a table of zeros that has a row for each row of A and a column for each row of B. Without loops, get all the differences into one array first.",
    "None in an index inserts an axis of length 1. Shapes (n, 1, d) and (1, m, d) broadcast to (n, m, d), and the axis that you sum over is the one that disappears.",
)
mistakes("pairwise_distances", {
    "These are squared distances. The root is missing.": edit("np.sqrt", ""),
    "The sizes of the differences are added up. Add their squares, and take the root last.": lambda A, B: abs(A[:, None] - B).sum(axis=2),
    "The squares are averaged over the features. They should be summed.": edit("sum", "mean"),
    "The differences are added before they are squared, so they can cancel.": edit("**2, axis=2)", ", axis=2) ** 2"),
    "Each row of A meets only the row of B in the same place. It should meet every row.": lambda A, B: np.linalg.norm(A - B, axis=1),
    "The sum runs over the rows of A or B. It should run over the features.": [edit("axis=2", "axis=0"), edit("axis=2", "axis=1")],
    "The table is transposed. Its rows should follow A, and its columns B.": then(np.transpose),
    "Everything is summed into one number. Sum over the features only.": edit(", axis=2", ""),
    "The lengths of the two rows are subtracted. Subtract the rows first, then take the length.": [gap_in_length, lambda A, B: abs(gap_in_length(A, B))],
    "The rows are added. A distance is the length of their difference.": edit("- B", "+ B"),
    "Only the first two features count. There may be any number of them.": [edit("differences**2", f"differences[:, :, {two}] ** 2") for two in (":2", [0, 1])],
    "The differences are not squared.": [edit("**2", ""), edit("differences**2", "abs(differences)")],
    "The differences are doubled, not squared. A power is written **.": edit("**2", " * 2"),
    "The rows are squared before they are subtracted. Subtract first.": edit("differences**2", "A[:, None] ** 2 - B**2"),
    "Only the last feature counts. Does your loop add to the sum, or write over it?": edit("differences**2", "differences[:, :, -1:] ** 2"),
    "Only the first row is filled. Is the return inside a loop?": [then(lambda table: table[:1]), then(lambda table: np.vstack([table[:1], 0 * table[1:]]))],
    "The table is flattened. It needs a row for each row of A.": then(np.ravel),
    "B is given as many rows as A. The two may differ in length.": edit("B[None, :, :]", "B[None, np.arange(len(A))]"),
})  # fmt: skip

hints(
    "standardise",
    "Each column needs its own mean and its own standard deviation: d numbers of each.",
    "np.mean and np.std take an axis, and the axis that you name disappears. Subtract the means first and then divide. Broadcasting repeats both down the rows.",
    "By hand: the column [0, 4] has mean 2 and standard deviation 2, and becomes [-1, 1]. Print the shape of your means: it should be (d,).",
)
mistakes("standardise", {
    "Each row is standardised. A feature is a column.": edit("mean(axis=0", "mean(axis=1, keepdims=True") + edit("std(axis=0", "std(axis=1, keepdims=True"),
    "One mean and one spread serve the whole table. Each column needs its own.": edit("mean(axis=0", "mean(") + edit("std(axis=0", "std("),
    "One spread serves the whole table. Each column needs its own.": edit("std(axis=0", "std("),
    "One mean serves the whole table. Each column needs its own.": edit("mean(axis=0", "mean("),
    "The columns are divided by their range or mean deviation. The task asks for the standard deviation.": [edit("X.std(", "np.ptp(X, "), edit("X.std(", "abs(X - X.mean(axis=0)).mean(")],
    "The columns are divided by the variance. The standard deviation is its root.": edit("std", "var"),
    "The standard deviation divides by n - 1. This task divides by n.": edit("std(axis=0", "std(axis=0, ddof=1"),
    "The mean is not subtracted.": edit("(X - mean)", "X"),
    "The columns are centred, but not divided by their spread.": edit(" / spread", ""),
    "Only the mean is divided by the spread. Are brackets missing?": edit("(X - mean)", "X - mean"),
    "The columns are squeezed between 0 and 1, which is a different rescaling.": lambda X: (X - X.min(axis=0)) / np.ptp(X, axis=0),
    "The squares under the root are summed. The standard deviation averages them.": edit("/ spread", "/ (spread * len(X) ** 0.5)"),
    "The spread is measured from zero. It should be measured from the column's mean.": edit("X.std(axis=0)", "np.sqrt(np.mean(X**2, axis=0))"),
    "The means and spreads are those of the rows. The axis that you name is the one that disappears.": edit("mean(axis=0", "mean(axis=1") + edit("std(axis=0", "std(axis=1"),
})  # fmt: skip

hints(
    "shuffled_split",
    "Shuffle the positions, not the data. One shuffled list of positions can then serve both X and y.",
    "Draw one random order of 0 to n - 1. Cut it in two, so that one piece has n_test positions. Index X and y with each piece.",
    "If the order is [2, 0, 3, 1], the slice :1 is [2] and the slice 1: is [0, 3, 1]. X indexed by the latter is rows 0, 3 and 1. Mind the order of the four results.",
)
