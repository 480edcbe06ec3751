import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"You multiply the loss by $<<c>>$, and keep the learning rate. By what factor is **Adam's** step multiplied? Ignore $\epsilon$.",
        r"把损失乘以 $<<c>>$，学习率不变。**Adam** 的步长变为原来的多少倍？忽略 $\epsilon$。",
    ),
    solution=(
        r"Both $\hat m$ and $\sqrt{\hat v}$ grow by the factor $<<c>>$, which cancels.",
        r"$\hat m$ 和 $\sqrt{\hat v}$ 都变为 $<<c>>$ 倍，这个因子被约掉了。",
    ),
)
def scale_the_loss(draw):
    c = 4

    def factor(f):
        before, after = (f(0, 0, 0, g, 1, 0.1, 0.9, 0.999, 0)[0] for g in (1, c))
        return round(after / before, 6)

    answer, wrong = by_reference("adam_step", factor, "root is missing", "not squared")
    wrong["This is plain descent, which divides by nothing.", "这是普通的梯度下降，它不做除法。"] = c  # fmt: skip
    return locals()


@choose(
    ask=(
        "Batch normalisation is left in **training** mode, and gets one sample alone, with the value $<<x>>$. The running mean is $<<mean>>$ and the running variance is $<<variance>>$. The gain is $<<gain>>$ and the offset is $<<offset>>$. What comes out?",
        "批量归一化还停在**训练**模式，却只收到一个样本，值为 $<<x>>$。均值和方差的滑动平均分别是 $<<mean>>$ 和 $<<variance>>$，增益是 $<<gain>>$，偏移是 $<<offset>>$。输出是多少？",
    ),
    solution=(
        "The value is its own mean, so only the offset is left.",
        "这个值就是它自己的均值，所以只剩下偏移。",
    ),
)
def a_batch_of_one(draw):
    x, mean, variance, gain, offset = 7, 3, 4, 2, 1
    given = np.array([[x]]), gain, offset, mean, variance, True, 1, 1e-12
    answer, wrong = by_reference(
        "batch_norm", lambda f: round(f(*given)[0][0, 0], 6), "are not applied"
    )
    wrong["This uses the running averages. Training takes the batch's own mean.", "这是用了滑动平均，而训练模式用的是批量自己的均值和方差。"] = round(gain * (x - mean) / variance**0.5 + offset)  # fmt: skip
    wrong["This skips the standardising. A lone value is not spared.", "这是跳过了标准化，可只有一个值也不例外。"] = gain * x + offset  # fmt: skip
    return locals()


@choose(
    ask=(
        "A network misreads 15% of its **training** digits and 16% of the **validation** digits. The nearest neighbour misreads 6%. What do you try first?",
        "一个网络认错了 15% 的**训练**数字和 16% 的**验证**数字，而最近邻只认错 6%。你先试哪一招？",
    ),
    solution=(
        "It cannot even fit what it has seen. That is bias.",
        "它连见过的数据都拟合不了，这是偏差。",
    ),
)
def bias_or_variance(draw):
    answer = ("A larger network", "加大网络")
    wrong = {
        ("That narrows the gap, which is only one point.", "这能缩小差距，可差距只有一个百分点。"): ("More training digits", "增加训练数据"),
        ("That makes it fit even less.", "网络本就拟合不足，这只会再添约束。"): ("Weight decay", "权重衰减"),
        ("There is no overfitting here to stop.", "这是治过拟合的，而这里没有过拟合的迹象。"): ("Early stopping", "早停"),
    }  # fmt: skip
    return locals()
