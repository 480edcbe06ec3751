import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "A node computes $c = ab$, with $a = <<a>>$ and $b = <<b>>$. The gradient that arrives at $c$, called `grad`, is $<<grad>>$. What goes back to $a$?",
        "一个节点计算 $c = ab$，其中 $a = <<a>>$，$b = <<b>>$。传到 $c$ 的梯度 `grad` 是 $<<grad>>$。传回给 $a$ 的是多少？",
    ),
    solution=(
        r"The slope in $a$ is $<<b>>$, and $<<grad>> \cdot <<b>> = <<answer>>$.",
        r"对 $a$ 的斜率是 $<<b>>$，而 $<<grad>> \cdot <<b>> = <<answer>>$。",
    ),
)
def through_a_product(draw):
    grad, a, b = 3, 2, 5
    given = np.array([[grad], [a], [b]])
    answer, wrong = by_reference("multiply_backward", lambda f: f(*given)[0][0], "product alone")
    wrong |= {
        ("The slope in $a$ is the other input, and not $a$ itself.", "对 $a$ 的斜率是另一个输入，不是 $a$ 自己。"): grad * a,
        ("This adds both slopes. When $a$ is nudged, $b$ stays fixed.", "把两个斜率加在了一起。$a$ 变动时，$b$ 保持不变。"): grad * (a + b),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A graph computes $a = 2x$, $b = 3a$ and $L = a + b$. An engine runs each rule once: first that of $L$, then of $a$, then of $b$. What gradient does it **report** for $x$?",
        "一张图计算 $a = 2x$，$b = 3a$，$L = a + b$。某个引擎按 $L$、$a$、$b$ 的顺序，把每条规则执行一次。它**报出**的 $x$ 的梯度是多少？",
    ),
    solution=(
        "When the rule of $a$ runs, only the 1 from $L$ has arrived.",
        "执行 $a$ 的规则时，只有 $L$ 传来的 1 到了。",
    ),
)
def hasty_engine(draw):
    slope, early, late = 2, 1, 3
    answer = slope * early
    wrong = {
        ("This is the true gradient, but one share comes too late.", "这是真正的梯度，可有一份来得太晚了。"): slope * (early + late),
        ("This counts only the late share, which is the one that is lost.", "只算了晚到的那一份，而丢掉的恰恰是它。"): slope * late,
        ("This is the gradient that $a$ ends with. It is never passed on.", "这是 $a$ 最终的梯度，它没有再往下传。"): early + late,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A program computes $L = x \\cdot x$ when $x > 0$, and $L = 5x$ otherwise. Our engine has no rule for `if`. What gradient does it give at $x = 3$?",
        "程序里有一句 `if`：$x > 0$ 时计算 $L = x \\cdot x$，否则计算 $L = 5x$。我们的引擎没有 `if` 的规则。在 $x = 3$ 处，它给出的梯度是多少？",
    ),
    solution=(
        "Only the product ran. It sends back 3 twice.",
        "只有乘法执行了，它沿两个箭头各传回 3。",
    ),
)
def through_a_branch(draw):
    x = 3
    answer = 2 * x
    wrong = {
        ("Both branches are added, but only one of them ran.", "把两个分支加在了一起，可没执行的分支不产生节点。"): 2 * x + 5,
        ("One share is lost. The product uses its input twice.", "丢了一份，乘法把这个输入用了两次。"): x,
        ("The engine never sees the branch, so it needs no rule.", "引擎根本看不到分支，所以不需要规则。"): ("An error", "报错"),
    }  # fmt: skip
    return locals()
