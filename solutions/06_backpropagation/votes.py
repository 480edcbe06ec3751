import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "Three sigmoid outputs give $0.01$, $0.6$ and $0.999$. All three have the target $0$. Whose error term $g$ is largest **in size**?",
        "三个 Sigmoid 输出分别是 $0.01$、$0.6$ 和 $0.999$，目标值都是 $0$。哪一个的误差项 $g$ **绝对值**最大？",
    ),
    solution=(
        "It is wrong and steep: $0.6 \\cdot 0.24 = 0.144$.",
        "它错得不少，斜率又大：$0.6 \\cdot 0.24 = 0.144$。",
    ),
)
def who_learns_fastest(draw):
    answer = ("The one at 0.6", "输出 0.6 的")
    wrong = {
        ("The slope is left out. Here it is only 0.001.", "漏掉了斜率，这里的斜率只有 0.001。"): ("The one at 0.999", "输出 0.999 的"),
        ("A unit that is nearly right has little to mend.", "几乎正确的单元没有多少可改。"): ("The one at 0.01", "输出 0.01 的"),
        ("Unlike the perceptron's, this error has a size.", "感知机的误差不分大小，这里却要分。"): ("All the same", "三个一样大"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        r"The mean loss of three samples has $\partial L / \partial Z = <<dZ>>$, where $Z = AW + \mathbf{b}$. What is db, the gradient for the bias?",
        r"三个样本的平均损失满足 $\partial L / \partial Z = <<dZ>>$，其中该层的净输入是 $Z = AW + \mathbf{b}$。损失对偏置的梯度 db 是多少？",
    ),
    solution=(
        "A bias touches its whole column: $1 + 5 + 0$ and $2 - 1 + 2$.",
        "一个偏置影响一整列：$1 + 5 + 0$ 和 $2 - 1 + 2$。",
    ),
)
def blame_for_a_bias(draw):
    dZ, A, W = np.array([[1, 2], [5, -1], [0, 2]]), np.ones((3, 4)), np.ones((4, 2))
    slips = "db is averaged", "wrong axis", "over everything"
    answer, wrong = by_reference("dense_backward", lambda f: f(dZ, A, W)[2], *slips)
    return locals()


@choose(
    ask=(
        "A network with two hidden units starts with **every** parameter at $0.5$. We train it on XOR. What becomes of the two units?",
        "一个网络有两个隐层单元，**所有**参数都从 $0.5$ 开始。用异或来训练它，这两个单元会怎样？",
    ),
    solution=(
        "Equal outputs and equal blame give equal updates.",
        "输出相同，责任相同，更新也就相同。",
    ),
)
def equal_starts(draw):
    answer = ("They move, but stay equal", "会变，但始终相同")
    wrong = {
        ("Equal gradients need not be zero.", "梯度相等，不等于梯度为零。"): ("They never move", "一直不变"),
        ("Nothing in the rule tells them apart.", "更新规则分不出它们谁是谁。"): ("Each finds its own line", "各自找到一条直线"),
        ("Both units see the same batch.", "两个单元看到的是同一批样本。"): ("Random batches part them", "随机的批量会把它们分开"),
    }  # fmt: skip
    return locals()
