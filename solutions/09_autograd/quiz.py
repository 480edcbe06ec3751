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
)
def gradient_written_over(draw):
    x, c = draw.integers(-6, 6), draw.integers(3, 9)
    require(c != 2 * x)
    answer = "(a) <<2 * x + c>> (b) <<2 * x>>"
    return locals()
