import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"A leaky ReLU with $a = <<a>>$ has the pre-activation $z = <<z>>$. The gradient of the loss for its output is $<<above>>$. What is the gradient for $z$?",
        r"一个带泄漏的 ReLU，$a = <<a>>$，净输入 $z = <<z>>$。损失对它的输出的梯度是 $<<above>>$，对 $z$ 的梯度是多少？",
    ),
    solution=(
        r"The slope on that side is $<<a>>$, so $<<above>> \cdot <<a>> = <<answer>>$.",
        r"这一侧的斜率是 $<<a>>$，所以 $<<above>> \cdot <<a>> = <<answer>>$。",
    ),
)
def back_through_a_leak(draw):
    a, z, above = 0.1, -4, 5
    answer, wrong = by_reference(
        "leaky_relu_grad", lambda f: above * f(np.array([z]), a)[0], "swapped"
    )
    wrong |= {
        ("This multiplies by the function's value, not its slope.", "乘的是函数值，不是斜率。"): above * a * z,
        ("The function rises here too, so its slope is positive.", "函数在这一侧也是上升的，斜率为正。"): -above * a,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "The last layer learns well, but the first layer's gradient is a million times smaller. You make the learning rate a **million times larger**. What happens?",
        "最后一层学得很好，第一层的梯度却只有它的百万分之一。把学习率**放大一百万倍**，会怎样？",
    ),
    solution=("Its steps grow a million times too.", "它的步长也放大了一百万倍。"),
)
def raise_the_rate(draw):
    answer = ("The last layer blows up", "最后一层发散")
    wrong = {
        ("Their steps keep the same ratio.", "各层步长之比并没有变。"): ("All the layers learn alike", "各层学得一样快"),
        ("One rate multiplies every gradient.", "同一个学习率乘在所有梯度上。"): ("Only the first is faster", "只有第一层变快"),
        ("The gradient is small, and not zero.", "梯度消失是变得很小，不是变成零。"): ("Nothing changes", "什么也不变"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "Through ten ReLU layers with zero biases, the norm of the error stays level. You **halve every weight**. How much now gets through?",
        "误差向后穿过十个偏置为零的 ReLU 层，范数保持不变。现在把**每个权重减半**，传过去的范数还剩多少？",
    ),
    solution=("Ten halvings leave one part in 1,024.", "减半十次，只剩 1,024 分之一。"),
)
def halve_the_weights(draw):
    answer = ("A thousandth", "约千分之一")
    wrong = {
        ("The error crosses the weights too.", "斜率是 1，但误差还要经过权重。"): ("All of it", "全部"),
        ("Every layer halves it again.", "只减半了一次，其实每层都要减半。"): ("A half", "一半"),
        ("Ten factors of 2 are added. They multiply.", "把十个 2 加了起来，其实应当相乘。"): ("One part in twenty", "二十分之一"),
    }  # fmt: skip
    return locals()
