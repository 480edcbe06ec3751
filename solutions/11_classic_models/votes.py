import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "Two bells of width 1 stand at 0 and 2, with weights $<<w>>$. The network's bias is $<<b>>$. What does it predict at $x = 20$?",
        "两个钟形的宽度为 1，中心在 0 和 2，权重是 $<<w>>$，偏置是 $<<b>>$。网络在 $x = 20$ 处的预测大约是多少？",
    ),
    solution=(
        "Both bells are silent, so only the bias is left.",
        "两个钟形都没有响应，只剩下偏置。",
    ),
)
def far_from_the_centres(draw):
    w, b = np.array([2, 4]), 3
    answer = b
    wrong = {
        ("The bias is left out. It does not fade with distance.", "漏掉了偏置，它不随距离衰减。"): 0,
        ("The nearer bell is taken to answer. It is 18 widths away.", "以为较近的钟形会响应，可它远在 18 个宽度之外。"): w[1] + b,
        ("Each bell is taken as 1. That holds only at its centre.", "把每个钟形都当成了 1，这只在中心处成立。"): w.sum() + b,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        r"The kernel $(k_0, k_1)$ slides over the pixels $<<x>>$. Its two outputs get back $\delta = <<delta>>$. What is $\partial L / \partial k_1$?",
        r"卷积核 $(k_0, k_1)$ 滑过像素 $<<x>>$，它的两个输出从后一层收到的梯度是 $\delta = <<delta>>$。$\partial L / \partial k_1$ 是多少？",
    ),
    solution="$<<dot(delta, x[1:])>> = <<answer>>$",
)
def a_shared_weight(draw):
    x, delta = np.array([2, 3, 5]), np.array([4, 2])
    slips = "kernel's gradient is overwritten", "averaged over", "kernel's gradient is flipped"
    second = lambda f: f(delta[None], x[None], np.ones((1, 2)))[1][0, 1]
    answer, wrong = by_reference("conv2d_backward", second, *slips)
    return locals()


@choose(
    ask=(
        "Shuffle the 784 pixels of every digit in the **same** way, and train both networks afresh. Which reads worse than it did before?",
        "把每个数字的 784 个像素按**同一种**方式打乱，再从头训练两个网络。哪一个会比原来认得差？",
    ),
    solution=(
        "It alone relied on neighbours.",
        "只有它依赖像素的相邻关系。",
    ),
)
def shuffled_pixels(draw):
    answer = ("The convolutional one", "只有卷积网络")
    wrong = {
        ("The MLP never knew which pixels touch.", "MLP 本来就不知道哪些像素相邻。"): ("Both of them", "两个都会"),
        ("A kernel copes with a shift, not a shuffle.", "卷积核应付得了平移，应付不了打乱。"): ("The fully connected one", "只有 MLP"),
        ("No pixel is lost, but the patches are.", "像素一个没少，图像块却被拆散了。"): ("Neither of them", "两个都不会"),
    }  # fmt: skip
    return locals()
