import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"Two samples have the inputs $<<x>>$ and the targets $<<y>>$. A line predicts $<<y_hat>>$. What is $\partial L / \partial w$?",
        r"两个样本的输入是 $<<x>>$，目标值是 $<<y>>$。某条直线的预测是 $<<y_hat>>$。$\partial L / \partial w$ 是多少？",
    ),
    solution=(
        r"The residuals are $<<r>>$, and $(<<dot(r, x)>>) / 2 = <<answer>>$.",
        r"残差是 $<<r>>$，$(<<dot(r, x)>>) / 2 = <<answer>>$。",
    ),
)
def two_pulls(draw):
    x, y, w, b = np.array([1, 3]), np.array([3, 9]), np.array([1]), 4
    y_hat = w * x + b
    r = y_hat - y
    slips = "samples are summed", "averaged apart", "wrong sign"
    answer, wrong = by_reference("linear_gradients", lambda f: f(x[:, None], y, w, b)[0][0], *slips)
    return locals()


@choose(
    ask=(
        "Each flipper is recorded in centimetres and again in inches, and each column gets a weight. How many **lowest points** has the loss now?",
        "每条鳍肢都用厘米记一次，再用英寸记一次，两列各有一个权重。损失的**最小值点**会怎样？",
    ),
    solution=("One weight can make up for the other.", "一个权重的变化可以由另一个抵消。"),
)
def recorded_twice(draw):
    answer = ("Many, all equally low", "有许多个，一样低")
    wrong = {
        ("The new column tells us nothing new.", "新的一列没有带来新信息。"): ("One, lower than before", "只有一个，比原来低"),
        ("A convex loss can have a level floor.", "凸的损失也可以有平的底。"): ("One, as low as before", "只有一个，和原来一样低"),
        ("The formula fails, but the old line still fits.", "公式失效了，原来的直线却还在。"): ("None at all", "不存在了"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "SGD starts **exactly** at the penguins' best line, with batches of 4 and a small, fixed rate. What does the loss on all 342 birds do?",
        "SGD **恰好**从企鹅的最佳直线出发，每批 4 只，学习率很小且固定。全部 342 只企鹅上的损失会怎样？",
    ),
    solution=("Each batch pulls towards its own line.", "每个批量都往自己的最佳直线拉。"),
)
def start_at_the_bottom(draw):
    answer = ("It rises, then jitters", "略微上升，然后抖动")
    wrong = {
        ("Only the full gradient is zero there.", "那里只有全部样本的梯度才是零。"): ("It stays just as it is", "保持不变"),
        ("It is already as low as it can be.", "它已经是最小值，不可能更低。"): ("It falls a little further", "再下降一点"),
        ("Further out, the batches all pull it back.", "离得一远，各个批量就一致往回拉。"): ("It keeps rising for ever", "一直上升，再也回不来"),
    }  # fmt: skip
    return locals()
