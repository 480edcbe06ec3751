import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A graph computes $u = xy$, then $v = u + x$, then $L = uv$. At $x = <<x>>$ and $y = <<y>>$, run the backward pass. What is $\partial L / \partial x$?"
    ),
    solution=both(
        r"Forward, $u = <<u>>$ and $v = <<v>>$. Backward, $v$ gets $<<dv>>$, and $u$ gets $<<du>>$ from $L$ and $<<dv>>$ from $v$. Then $x$ gets $<<du + dv>> \cdot <<factor(y)>>$ from $u$ and $<<dv>>$ from $v$, in all $<<answer>>$."
    ),
    minutes=4,
)
def backward_through_a_graph(draw):
    x, y = draw.one_of(-4, -3, -2, 2, 3, 4), draw.one_of(-4, -3, -2, 2, 3)
    u, v = x * y, x * y + x
    (du, dv), _ = by_reference("multiply_backward", lambda f: f(1, u, v))
    through_u, _ = by_reference("multiply_backward", lambda f: f(du + dv, x, y)[0])
    answer = through_u + dv
    wrong = {
        both("x is used twice, but its share from v is lost."): through_u,
        both("x is used twice, but its share from u is lost."): dv,
        both("u is used twice, but its share from v is lost."): du * y + dv,
    }
    return locals()


@choose(
    ask=both(
        r"The loss depends on $A = <<A>>$ only through the matrix product $C = AB$, where $B = <<B>>$. The gradient of the loss for $C$ is $G = <<G>>$. What is the first row of the gradient for $A$?"
    ),
    solution=both(
        r"The gradient for $A$ is $G B^\top$. Its first row is $(<<dot(G[0], B[0])>>, \; <<dot(G[0], B[1])>>) = <<answer>>$."
    ),
)
def backward_through_a_product(draw):
    A, B, G = draw.integers(-2, 3, 3, 2, 2)
    answer, _ = by_reference("matmul_backward", lambda f: f(G, A, B)[0][0])
    wrong = {
        both("B is not transposed."): (G @ B)[0],
        both("The two factors are in the wrong order. G comes first."): (B.T @ G)[0],
        both("G is left out. The chain rule multiplies by it."): B.sum(axis=1),
        both("The entries are multiplied one by one. A matrix product is needed."): (G * B.T)[0],
    }
    return locals()


@work(
    ask=both(
        r"The array `b` has shape <<shape>>, and is used only in `Z = A + b`, where `A` has shape (4, 4). The gradient of the loss for `Z` is $<<G>>$. What is the derivative of the loss for the second of the four numbers in `b`?"
    ),
    solution=both(
        r"That number is copied all along the second <<line>>, and the copies' gradients add: $<<added(copies)>> = <<answer>>$."
    ),
    minutes=2,
)
def gradient_of_a_broadcast(draw):
    G, shape = draw.integers(-3, 6, 4, 4), draw.one_of((4, 1), (1, 4))
    require(G[1].sum() != G[:, 1].sum())
    line, copies = (both("row"), G[1]) if shape == (4, 1) else (both("column"), G[:, 1])
    answer, wrong = by_reference("unbroadcast", lambda f: f(G, shape).flat[1], "are averaged")
    return locals()


bug(
    "bug_in_the_backward_pass",
    "backpropagate",
    *("gradient of 0", "its own value", "first to last", "start at 1"),
    ask=both(
        "`order` lists a graph's nodes, each after its inputs, and ends with the loss, whose value has shape (1,). A node's `rule` turns its gradient into a share for each input. This function should return the gradient of the loss for every node."
    ),
    minutes=4,
    gives_away=["backward_through_a_graph", "gradient_of_a_product_recovered"],
)


@reason(
    ask=both(
        r"In a diamond, arrows lead from one node to two others, and from both of those to a fourth. A graph is a chain of $<<k>>$ diamonds, in which the last node of each is the first of the next. (a) How many routes lead from its first node to its last? (b) How many arrows does the graph have? (c) The derivative is a sum over all routes. How does the backward pass get it while using each arrow only once?"
    ),
    scheme=[
        r"$2^{<<k>>} = <<routes>>$",
        r"$4 \cdot <<k>> = <<arrows>>$",
        both(
            "It visits the nodes in reverse topological order, and adds up all that reaches a node before passing the sum on."
        ),
    ],
    minutes=4,
    gives_away=[
        "backward_through_a_graph",
        "bug_in_the_backward_pass",
        "gradient_written_over",
        "gradient_of_a_product_recovered",
    ],
)
def routes_through_diamonds(draw):
    k = draw.integers(5, 10)
    (routes, arrows), _ = by_reference("routes_and_arrows", lambda f: f(k))
    answer = "(a) <<routes>> (b) <<arrows>>"
    return locals()


@reason(
    ask=both(
        r"A graph computes $u = x^2$, $v = <<c>> x$ and $L = u + v$, at $x = <<x>>$. In a faulty engine, each gradient that reaches a node overwrites the one that was there. The engine sends back from $v$ first, and then from $u$. (a) What is the true $\partial L / \partial x$? (b) What does the engine report? (c) On which graphs is this engine always right?"
    ),
    scheme=[
        r"$2x + <<c>> = <<2 * x + c>>$",
        both(r"Only the last share to arrive: $2x = <<2 * x>>$."),
        both("On those in which no value is used more than once."),
    ],
    minutes=3,
    gives_away=["bug_in_the_backward_pass"],
)
def gradient_written_over(draw):
    x, c = draw.integers(-6, 6), draw.integers(3, 9)
    require(c != 2 * x)
    answer = "(a) <<2 * x + c>> (b) <<2 * x>>"
    return locals()


@choose(
    ask=both(
        r"A graph has the leaf $x$ and the loss $L = <<c>> + <<d>>$. Its other nodes are $<<steps[0]>>$, $<<steps[1]>>$, $<<steps[2]>>$ and $<<steps[3]>>$. The backward pass runs each node's rule once. In which of these orders may it run them?"
    ),
    solution=both(
        r"A node must wait for all its users. So $<<b>>$ waits for $<<c>>$, and $<<a>>$ waits for both $<<b>>$ and $<<d>>$. Of the orders given, only $<<right>>$ does that."
    ),
    minutes=2,
    gives_away=["bug_in_the_backward_pass"],
)
def order_of_the_backward_rules(draw):
    a, b, c, d = names = draw.shuffled("pqrsuv")[:4]
    steps = [rf"{a} = \sigma(x)", f"{b} = {a}x", rf"{c} = \sigma({b})", rf"{d} = \sigma({a})"]
    steps.sort()

    def one_of(*orders):
        return ", ".join(draw.one_of(*orders).translate(str.maketrans("abcd", "".join(names))))

    right = one_of("Lcbda", "Lcdba", "Ldcba")
    answer = f"${right}$"
    orders = {
        both("The node that is used twice runs when only one of its two users has run."): one_of(
            "Lcbad", "Ldacb", "Lcdab", "Ldcab"
        ),
        both("A node runs before its only user, so its gradient has not yet arrived."): one_of(
            "Lbcda", "Lbdca", "Ldbca"
        ),
        both(
            "The loss comes first, but the rest is in forward order. Each node must follow its users."
        ): one_of("Labcd", "Labdc", "Ladbc"),
    }
    wrong = {message: f"${order}$" for message, order in orders.items()}
    return locals()


@work(
    ask=both(
        r"The loss depends on the numbers $a = <<a>>$ and $b = <<b>>$ only through $p = ab$ and $s = a + b$. The backward pass ends with $\partial L / \partial a = <<da>>$ and $\partial L / \partial b = <<db>>$. What was $\partial L / \partial p$?"
    ),
    solution=both(
        r"Call the gradients of the product and the sum $g$ and $h$. Then $a$ receives $gb + h$, and $b$ receives $ga + h$. Their difference is $g (b - a)$, so $g = (<<da>> <<signed(-db)>>) / (<<b>> <<signed(-a)>>) = <<answer>>$."
    ),
    minutes=4,
)
def gradient_of_a_product_recovered(draw):
    a, b = draw.shuffled([2, 4, 5])[:2] * draw.integers(-1, 1, 2)
    answer, ds = draw.integers(2, 5) * draw.one_of(-1, 1), draw.integers(-6, 6)
    shares, _ = by_reference("multiply_backward", lambda f: f(answer, a, b))
    da, db = np.add(shares, ds)
    require(da * db != 0)
    wrong = {
        both(
            "Each factor is given its own value as its slope. The slope of a product is the other factor."
        ): -answer,
        both("All of a's gradient is put down to the product. Part of it comes from the sum."): da
        / b,
        both("All of b's gradient is put down to the product. Part of it comes from the sum."): db
        / a,
        both("This is the gradient of the sum, s."): ds,
    }
    return locals()


@work(
    ask=both(
        r"The array `A` has shape <<full>>, and all its entries are $<<entry>>$. The array `b` has shape <<shape>>. The loss is $<<scale>>$ times the sum of all the entries of `A * b`, which multiplies entry by entry and broadcasts. What is the derivative of the loss for the first number in `b`?"
    ),
    solution=both(
        r"Shapes line up from the right, so each number in `b` is copied along the first axis and the last: $<<n>> \cdot <<k>> = <<n * k>>$ copies. Each receives $<<scale>> \cdot <<factor(entry)>> = <<share>>$. Copying forward is summing backward, which gives $<<n * k>> \cdot <<factor(share)>> = <<answer>>$."
    ),
)
def copies_along_two_axes(draw):
    n, q, k = full = tuple(draw.shuffled(range(2, 7))[:3])
    shape, entry, scale = (q, 1), draw.one_of(-3, -2, 3, 4), draw.one_of(2, 5, 10)
    share = scale * entry
    answer, _ = by_reference("unbroadcast", lambda f: f(np.full(full, share), shape)[0, 0])
    wrong = {
        both("This is the gradient of one copy. The gradients of all the copies add."): share,
        both("The copies along the first axis are missed. Broadcasting adds that axis to b."): k
        * share,
        both(
            "The copies along the last axis are missed. Broadcasting stretches an axis of length 1."
        ): n * share,
        both("Every entry is counted. Only the copies of this one number should be."): q * answer,
        both("The entries of A are left out. The slope of a product is the other factor."): n
        * k
        * scale,
    }
    return locals()


@work(
    ask=both(
        r"One operation computes $c_i = \ln \sum_j e^{Z_{ij}}$ for each row of $Z$. The entries of $Z$ are the natural logarithms of those of $<<E>>$. The gradient of the loss for $(c_1, c_2)$ is $<<grad>>$. What does the backward rule give for $Z_{21}$, in the second row and the first column?"
    ),
    solution=both(
        r"The slopes of a log-sum-exp are the softmax of its row, here $<<E[1, 0]>> / (<<added(E[1])>>) = <<slope>>$. Only $c_2$ depends on this entry, so it receives $<<grad[1]>> \cdot <<slope>> = <<answer>>$."
    ),
)
def backward_through_logsumexp(draw):
    first, second = draw.integers(2, 4), draw.integers(2, 4)
    E = np.array([draw.integers(2, 7, 3), draw.shuffled([first, second, 10 - first - second])])
    grad = draw.shuffled(range(2, 8))[:2] * draw.integers(-1, 1, 2)
    slope = E[1, 0] / 10
    answer, _ = by_reference("logsumexp_backward", lambda f: f(grad, np.log(E))[1, 0])
    wrong = {
        both(
            "This is the slope alone. The chain rule multiplies it by the gradient of the result."
        ): slope,
        both(
            "Only the logarithm is differentiated. The chain rule goes on, through the exponential inside it."
        ): grad[1] / 10,
        both(
            "The exponential is not divided by its row's sum. That divisor comes from the logarithm."
        ): grad[1] * E[1, 0],
        both("The first row's gradient is used. This entry touches only the second result."): grad[
            0
        ]
        * slope,
    }
    return locals()


@work(
    ask=both(
        r"A program computes $u = x^2 <<signed(c)>>$ at $x = <<x>>$. It then makes a new leaf $v$ from the value of $u$, as PyTorch's `detach` does, and computes $L = uv + vx$. What gradient does the backward pass report for $x$?"
    ),
    solution=both(
        r"A leaf passes nothing back, so $v = <<v>>$ acts as a constant. Then $x$ receives $v \cdot 2x$ through $u$, and $v$ from the second product: $<<v>> \cdot <<factor(2 * x)>> <<signed(v)>> = <<answer>>$."
    ),
)
def gradient_past_a_new_leaf(draw):
    x, v = draw.one_of(-4, -3, -2, 2, 3, 4), draw.integers(2, 9) * draw.one_of(-1, 1)
    c = v - x**2
    require(c != 0)
    answer = 2 * x * v + v
    wrong = {
        both(
            "The gradient of v is passed on to u. A new leaf does not remember where its value came from."
        ): answer + 2 * x * (v + x),
        both("The route through u is cut too. Making a new leaf leaves u as it was."): v,
        both("x is used twice, but its share from the second product is lost."): 2 * x * v,
    }
    return locals()
