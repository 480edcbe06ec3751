import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"A unit has $\mathbf{w} = <<w>>$ and $b = <<b>>$. What are its three outputs for the inputs $<<X[0]>>$, $<<X[1]>>$ and $<<X[2]>>$?",
        r"某单元的参数是 $\mathbf{w} = <<w>>$，$b = <<b>>$。依次输入 $<<X[0]>>$、$<<X[1]>>$ 和 $<<X[2]>>$，三个输出是什么？",
    ),
    solution=("The net inputs are $<<X @ w + b>>$.", "净输入是 $<<X @ w + b>>$。"),
)
def which_fire(draw):
    X, w, b = np.array([[3, 1], [5, 1], [0, 1]]), np.array([1, -2]), -3
    slips = "exactly 0 must fire", "bias is left out", "used as a threshold"
    answer, wrong = by_reference("mp_neuron", lambda f: f(X, w, b), *slips)
    return locals()


@choose(
    ask=(
        r"Our animal's weights go from $(2, -2)$ to $(4, -4)$. Its bias stays at $-1$. What does its line do?",
        r"小动物的权重从 $(2, -2)$ 变成 $(4, -4)$，偏置仍是 $-1$。它的决策边界会发生什么变化？",
    ),
    solution=(
        "It cuts the $x_1$ axis at $0.25$, not $0.5$.",
        "与 $x_1$ 轴的交点从 $0.5$ 移到 $0.25$。",
    ),
)
def double_the_weights(draw):
    answer = ("Slides nearer to (0, 0)", "向原点平移")
    wrong = {
        ("That needs the bias doubled too.", "偏置也加倍，直线才不动。"): ("Stays where it is", "原地不动"),
        ("The weights still point the same way.", "权重向量的方向并没有变。"): ("Turns, and gets steeper", "转动，变得更陡"),
        ("The threshold is now reached sooner.", "权重越大，越早达到阈值。"): ("Slides away from (0, 0)", "背离原点平移"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "The inputs $x_1$ and $x_2$ may be **any real numbers**. Which of these rules can one unit compute?",
        "输入 $x_1$ 和 $x_2$ 可以是**任意实数**。下面哪条规则能用一个单元实现？",
    ),
    solution=(
        r"$x_1 - 2 x_2 \ge 0$ is one side of a line.",
        r"$x_1 - 2 x_2 \ge 0$ 是直线的一侧。",
    ),
)
def one_cut(draw):
    answer = ("$x_1$ is at least twice $x_2$", "$x_1$ 至少是 $x_2$ 的两倍")
    wrong = {
        ("This region has a corner.", "像与门，但这个区域有拐角。"): ("Both are positive", "两个都为正"),
        ("One input, but two thresholds.", "只看一个输入，却要两个阈值。"): ("$x_1$ lies between 1 and 2", "$x_1$ 在 1 和 2 之间"),
        ("A strip has two edges.", "带子虽是直的，却有两条边。"): ("$x_1$ is at most 1 from $x_2$", "$x_1$ 与 $x_2$ 相差不超过 1"),
    }  # fmt: skip
    return locals()
