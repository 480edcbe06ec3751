import numpy as np

from course_tools.authoring.hints_file import edit, hints, mistakes, then

hints(
    "diamond_gradient",
    "Draw the graph. There are two routes from x to the loss, and a nudge to x travels along both at once.",
    "For each route, multiply the slope of its operation by the gradient of that operation's result. Then combine the two routes.",
    "If u were 3x, a nudge h would move u by 3h, and the loss by 3h times du. Do the same for the square and for the sine.",
)
mistakes("diamond_gradient", {
    "Only the route through u is counted.": edit(" + sp.cos(x) * dv", ""),
    "Only the route through v is counted.": edit("2 * x * du + ", ""),
    "The two routes are multiplied. Derivatives multiply along a route, not across routes.": edit("+", "*"),
    "The gradients of u and v are added as they are. Each must first pass through its operation.": edit("2 * x * ", "") + edit("sp.cos(x) * ", ""),
    "The values of u and v stand where their derivatives should.": edit("2 * x", "x**2") + edit("cos", "sin"),
    "The derivative of the sine has the wrong sign.": edit("+", "-"),
    "These are the slopes of u and v alone. Each must be weighted by how much the loss depends on it.": edit(" * du", "") + edit(" * dv", ""),
    "The square's slope is wrong. Differentiate it again.": [edit("2 * x", "x"), edit("2 * x", "2"), edit("2 * x", "x**2")],
    "du and dv have changed places. Each belongs to its own route.": edit("du +", "dv +") + edit(") * dv", ") * du"),
})  # fmt: skip

hints(
    "routes_and_arrows",
    "Draw one diamond, then two end to end, and count the routes and the arrows in each picture.",
    "Ask what one more diamond does to each count. Does it add a fixed number, or multiply by one?",
    "Three diamonds have 8 routes and 12 arrows. Check your expressions against that. In Python a power is written with **.",
)
mistakes("routes_and_arrows", {
    "The choices are added. Any way through one diamond can be followed by any way through the next.": edit("2**k", "2 * k"),
    "Base and exponent have changed places. What does one more diamond do to the number of routes?": edit("2**k", "k**2"),
    "Every arrow is counted as a choice. How many ways lead through one diamond?": edit("2", "4"),
    "This counts the nodes, not the arrows. Neighbouring diamonds share a node, but no arrow.": edit("4 * k", "3 * k + 1"),
    "An extra arrow is counted between neighbouring diamonds. They share a node.": edit("4 * k", "5 * k - 1"),
    "This counts the arrows on one route. The task asks for all of them.": edit("4", "2"),
    "The two counts have changed places. The routes come first.": then(lambda pair: pair[::-1]),
})  # fmt: skip

hints(
    "add_backward",
    "If one entry of a rises a little and b stays fixed, how far does that entry of the sum move?",
    "Each input's gradient is grad times the slope of the sum in that input. Compare the given subtract_backward.",
)
mistakes("add_backward", {
    "These are the slopes of the sum alone. The chain rule also needs grad.": lambda grad, a, b: (np.ones_like(a), np.ones_like(b)),
    "The gradient is shared out in halves. A nudge to either input moves the sum by the whole nudge.": edit("grad, grad", "grad / 2, grad / 2"),
    "The slope of a sum does not depend on the values that are added.": [
        edit("grad, grad", "grad * a, grad * b"),
        edit("grad, grad", "grad * b, grad * a"),
        edit("grad, grad", "grad + a, grad + b"),
        edit("grad, grad", "grad + b, grad + a"),
    ],
    "db is summed, as it would be for a bias. Here nothing was broadcast.": [edit(", grad", ", grad.sum()"), edit(", grad", ", grad.sum(axis=0)")],
    "Only one array comes back. Each of the two inputs needs its gradient.": edit(", grad", ""),
    "db has a minus sign, as in the rule for a - b. This is a sum.": edit(", grad", ", -grad"),
})  # fmt: skip

hints(
    "multiply_backward",
    "Take one entry of the product. Hold b fixed, and ask how fast it changes with a. Then swap their roles.",
    "Each input's gradient is grad times the slope in that input, entry by entry. Nothing is summed.",
    "By hand: 3 times 5 is 15, and 3.1 times 5 is 15.5, so the slope in the first input is 5. If grad is 2, that input's gradient is 10.",
)
mistakes("multiply_backward", {
    "Each input is given its own value as its slope. How fast does ab change with a?": edit("b, grad * a", "a, grad * b"),
    "These are the slopes of the product alone. The chain rule also needs grad.": edit("grad * b, grad * a", "b, a"),
    "Both inputs get the two terms of the product rule. When a is nudged, b stays fixed.": edit("b, grad * a", "(a + b), grad * (a + b)"),
    "Both inputs get the whole product. A slope is only one factor. Are da and db the same array?": edit("b, grad * a", "a * b, grad * a * b"),
    "grad is divided by the other input. A rule multiplies by a slope, and does not undo the operation.": edit("* b", "/ b") + edit("* a", "/ a"),
    "The entries are added together. Each entry of an input touches just one entry of the result.": then(lambda pair: tuple(map(np.sum, pair))),
    "grad is added to the slope. Along a route, derivatives multiply.": edit("* b", "+ b") + edit("* a", "+ a"),
})  # fmt: skip

hints(
    "matmul_backward",
    "Each gradient has the shape of its input. Write down the shapes of grad, A and B, and of the two results.",
    "Each result is a matrix product of grad and the other input. An entry of A touches a whole row of C, and an entry of B a whole column.",
    "dA is (n, d), and is made from arrays of shapes (n, q) and (d, q). The two q must meet in the middle: which factor needs a transpose? Find dB in the same way.",
)
mistakes("matmul_backward", {
    "dA sums over the wrong index of B. Is a transpose missing?": edit("B.T", "B"),
    "dB sums over the wrong index of A. Is a transpose missing?": edit("A.T", "A"),
    "The factors of dA are in the wrong order. Check the shapes with n, d and q all different.": edit("grad @ B.T", "B.T @ grad"),
    "The factors of dB are in the wrong order. Check the shapes with n, d and q all different.": edit("A.T @ grad", "grad @ A.T"),
    "dB is transposed. A gradient has the shape of its input.": edit("A.T @ grad", "grad.T @ A"),
    "These are the slopes of the product alone. The chain rule also needs grad.": edit("    return", "    grad = np.ones_like(grad)\n    return"),
    "dB is averaged over the rows. Their contributions add.": edit("@ grad", "@ grad / len(A)"),
    "dB holds only the last row's contribution. Those of all the rows add.": edit("A.T @ grad", "np.outer(A[-1], grad[-1])"),
    "An elementwise * stands where a sum of products is needed.": [
        edit("@ B", "* B") + edit("@ grad", "* grad"),
        edit("@ B.T", "* B") + edit(".T @ grad", " * grad"),
    ],
    "dB comes back before dA. They should be in the order of the inputs.": then(lambda pair: pair[::-1]),
})  # fmt: skip

hints(
    "sigmoid_backward",
    "In chapter 6 you wrote the sigmoid's slope in terms of its output. Here you are given its input.",
    "Compute the output again with the given sigmoid, make the slope from it, and apply the chain rule entry by entry.",
    "By hand: at z = 0 the output is 0.5 and the slope is 0.25, so a grad of 2 becomes 0.5.",
)
mistakes("sigmoid_backward", {
    "z is treated as the sigmoid's output. It is the input.": edit("sigmoid(z)", "z"),
    "This is the slope of the sigmoid alone. The chain rule also needs grad.": edit("grad * ", ""),
    "grad is multiplied by the sigmoid's value, not by its slope.": edit(" * (1 - a)", ""),
    "This is the rule for the slope of tanh. The sigmoid has its own.": edit("a * (1 - a)", "(1 - a**2)"),
    "z is subtracted from 1 inside the sigmoid. The slope is made from the sigmoid's output.": edit("(1 - a)", "sigmoid(1 - z)"),
    "The slope is taken at grad. It depends on z, the sigmoid's input.": edit("(z)", "(grad)"),
})  # fmt: skip

hints(
    "unbroadcast",
    "Broadcasting copies in two ways: it adds axes on the left, and it stretches axes of length 1. Both must be undone by summing.",
    "First sum away leading axes until grad has as many axes as shape. Then, wherever shape has a 1, sum along that axis but keep it.",
    "From (2, 3, 4) to (3, 1): summing axis 0 gives (3, 4), and then summing axis 1 with keepdims=True gives (3, 1). Compare grad.ndim with len(shape) to count the added axes.",
)
mistakes("unbroadcast", {
    "The copies are averaged. Their gradients add.": edit("sum(axis=added).sum", "mean(axis=added).mean"),
    "The shapes are lined up from the left. Broadcasting lines them up from the right.": edit("grad.ndim - len(shape)", "len(shape), grad.ndim"),
    "Only one copy is kept. Every copy contributes.": lambda grad, shape: grad[(0,) * (grad.ndim - len(shape))],
    "Axes that broadcasting added on the left are not summed away.": edit(".sum(axis=added)", ""),
    "Reshaping groups entries that are not copies of one another. Copies lie along an axis.": lambda grad, shape: grad.reshape(-1, *shape).sum(axis=0),
    "Everything is summed into one number. Only the copies of each entry should be.": then(np.sum),
})  # fmt: skip

hints(
    "topological_order",
    "A node may be listed only when all its inputs have been. So reaching a node and listing it are two different moments.",
    "Keep a stack of work, a list that you append to and pop from, holding pairs of a node and a mark: new or waiting. To open a new node, put it back as waiting, with its inputs on top as new. When a waiting node comes off, its inputs are done, so list it.",
    "A node that is used twice can come off as new twice, so keep a set of the nodes that you have opened, and skip those. Add to the set when you open a node, not when you put it on the stack. Trace c = a * a on paper: open c, open a, list a, skip a, list c.",
)

hints(
    "backpropagate",
    "Walk the order backward. By the time you reach a node, all the nodes that use it have had their turn, so its gradient is complete.",
    "Start a dictionary that gives each node zeros in the shape of its value, and the loss an array holding a single 1. For each node that has inputs, run its rule on its gradient and its inputs' values, and add each result to the gradient of the matching input.",
    "For x times x at x = 3, the rule returns 3 and 3, and both go to the same node, which ends with 6. A star before a list passes its items as separate arguments, and zip pairs the results with the inputs.",
)
mistakes("backpropagate", {
    "The loss starts with a gradient of 0, so nothing flows back.": edit("ones", "zeros"),
    "The loss starts with its own value as its gradient. How fast does it change with itself?": edit("np.ones(1)", "order[-1].value"),
    "The nodes are visited first to last, so a rule runs before its gradient has arrived.": edit("reversed(order)", "order"),
    "Gradients start at 1 before anything has arrived. Only that of the loss should.": edit("zeros", "ones"),
    "What a rule returns is multiplied by the node's gradient again. The rule has already done that.": edit("+= share", "+= share * grads[node]"),
    "Each rule is given a gradient of 1. It needs the gradient of its own node.": edit("grads[node]", "np.ones(node.value.shape)"),
    "The gradient of the loss is a plain number. It needs the shape of the loss's value.": edit("np.ones(1)", "1.0"),
    "A node that is used twice keeps only one contribution. They should be added.": edit("+=", "="),
    "A node that is both inputs of one operation gets only one of its two contributions.": [
        edit("zip(", "dict(zip(") + edit("values)):", "values))).items():"),
        edit("+= share", "+= share * (len(set(node.inputs)) == len(node.inputs) or not grads[source].any())"),
    ],
    "The sweep stops at the first leaf that it meets. Other nodes may come before that leaf.": edit("        if node.inputs:", "        if not node.inputs:\n            break\n        else:"),
    "Two nodes share one gradient array, so adding to one in place changes the other.": edit("grads[source] += share", "grads[source] = np.add(grads[source], share, out=grads[source]) if grads[source].any() else share"),
})  # fmt: skip

hints(
    "logsumexp_backward",
    "Work on one row. The operation is a logarithm of a sum, and only one term of that sum holds a given logit.",
    "The derivative of log S is the derivative of S, divided by S. Put in the sum of exponentials for S, and compare what you get with the softmax of chapter 8. Then scale each row of slopes by its entry of grad.",
    "The rows (1000, 1000) and (0, 0) both have slopes of 0.5, so a grad of 6 gives (3, 3), but only the second is safe to exponentiate. What can you subtract from any row to make its largest entry 0? To act on rows, one number for each row must be a column, such as grad[:, None].",
)
mistakes("logsumexp_backward", {
    "grad is broadcast along the wrong axis. It has one entry for each row.": edit("[:, None]", ""),
    "These are the slopes of the operation alone. The chain rule also needs grad.": edit("grad[:, None] * ", ""),
    "The exponentials are summed down the columns. Each row has its own sum.": [
        edit("max(axis=1", "max(axis=0") + edit("sum(axis=1", "sum(axis=0"),
        edit("sum(axis=1", "sum(axis=0"),
    ],
    "The exponentials are summed over the whole array. Each row has its own sum.": [
        edit("max(axis=1, keepdims=True", "max(") + edit("sum(axis=1, keepdims=True", "sum("),
        edit("sum(axis=1, keepdims=True", "sum("),
    ],
    "The exponentials are not divided by their sum. What does the logarithm contribute to the slope?": [
        edit(" / powers.sum(axis=1, keepdims=True)", ""),
        lambda grad, Z: grad[:, None] * np.exp(Z),
    ],
    "The row sums have shape (n,), so they are broadcast along the wrong axis.": [
        edit("sum(axis=1, keepdims=True", "sum(axis=1"),
        lambda grad, Z: grad[:, None] * np.exp(Z) / np.exp(Z).sum(axis=1),
    ],
    "Only the logarithm is differentiated. The chain rule goes on, through the exponential inside it.": [
        edit("* powers /", "* np.ones(Z.shape) /"),
        lambda grad, Z: grad[:, None] * np.ones(Z.shape) / np.exp(Z).sum(axis=1, keepdims=True),
    ],
})  # fmt: skip
