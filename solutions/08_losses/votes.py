import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"The logits $(0, \log 3)$ give the probabilities $(0.25, 0.75)$. Now **double** both logits. What probability does the second class get?",
        r"logit 为 $(0, \log 3)$ 时，概率是 $(0.25, 0.75)$。现在把两个 logit 都**加倍**，第二类的概率是多少？",
    ),
    solution=(
        "The exponentials are now 1 and 9, and $9 / 10 = <<answer>>$.",
        "取指数后是 1 和 9，而 $9 / 10 = <<answer>>$。",
    ),
)
def double_the_logits(draw):
    Z = 2 * np.log([[1, 3]])
    answer, wrong = by_reference("softmax", lambda f: f(Z)[0, 1], "without the exponential")
    wrong |= {
        ("Only a shift leaves them alone. Doubling widens the gap.", "只有平移才不改变概率，加倍拉大了差距。"): 0.75,
        ("The exponential is doubled, to 6. It should be squared.", "把取指数的结果加倍成了 6，其实应当平方。"): round(6 / 7, 2),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A sample's logits are $(0, -800)$, and the **second** class is the true one. About how large is its cross-entropy?",
        "一个样本的 logit 是 $(0, -800)$，真实类别是**第二个**。交叉熵约为多少？",
    ),
    solution=r"$\log (1 + e^{-800}) - (-800) \approx 800$",
)
def hopelessly_wrong(draw):
    Z, labels = np.array([[0.0, -800]]), np.array([1])
    answer, wrong = by_reference("cross_entropy", lambda f: f(Z, labels), "sign is wrong")
    wrong |= {
        ("The probability underflows to 0. On paper it is positive.", "概率下溢成了 0，在纸面上它是正数。"): ("Infinite", "无穷大"),
        ("This is the missing probability. The loss takes a logarithm.", "这是概率差了多少，而损失要取对数。"): 1,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "Some birds have identical measurements. Half are Adelies, and half are Chinstraps. What is the **least** mean cross-entropy that any network can reach on them, in nats?",
        "一群企鹅的测量值完全相同，一半是阿德利企鹅，一半是帽带企鹅。网络在它们上的平均交叉熵**最低**能到多少奈特？",
    ),
    solution=(
        r"The best answer is a half each, so every bird costs $\log 2$.",
        r"最好的回答是各占一半，每只企鹅的损失都是 $\log 2$。",
    ),
)
def lowest_loss(draw):
    p = np.array([0.5, 0.5])
    answer, wrong = by_reference("entropy", lambda f: round(f(p), 2), "not weighted")
    wrong |= {
        ("This is the least divergence. The entropy remains.", "这是散度的最小值，熵还在。"): 0,
        ("This is the share of mistakes, and not the loss.", "这是答错的比例，不是损失。"): 0.5,
    }  # fmt: skip
    return locals()
