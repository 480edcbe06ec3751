import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"A model has $\mathbf{w} = <<w>>$ and $b = <<b>>$. Its data are $X = <<X>>$. What does it predict for the **first** bird?",
        r"模型的参数是 $\mathbf{w} = <<w>>$，$b = <<b>>$，数据是 $X = <<X>>$。它对**第一只**企鹅的预测是多少？",
    ),
    solution=r"$<<dot(X[0], w)>> <<signed(b)>> = <<answer>>$",
)
def predict_a_row(draw):
    X, w, b = np.array([[1, 2], [5, 3]]), np.array([3, 2]), 4
    slips = "bias is left out", "once for each feature", "down the columns"
    answer, wrong = by_reference("predict", lambda f: f(X, w, b)[0], *slips)
    return locals()


@choose(
    ask=(
        "Two birds weigh $<<y>>$ kg, and a line predicts $<<y_hat>>$. What is its squared loss $L$?",
        "两只企鹅重 $<<y>>$ kg，直线的预测是 $<<y_hat>>$。平方损失 $L$ 是多少？",
    ),
    solution=(
        r"The residuals are $<<r>>$, so $L = \frac12 \cdot \frac12 (<<added(r**2)>>) = <<answer>>$.",
        r"残差是 $<<r>>$，所以 $L = \frac12 \cdot \frac12 (<<added(r**2)>>) = <<answer>>$。",
    ),
)
def score_a_line(draw):
    y, r = np.array([4, 5]), np.array([3, -1])
    y_hat = y + r
    slips = "half is missing", "applied twice", "before they are squared"
    answer, wrong = by_reference("squared_loss", lambda f: f(y_hat, y), *slips)
    return locals()


@choose(
    ask=(
        r"Five masses are typed in as $<<y>>$. A model with no features predicts one number, $\hat y = b$. Which $b$ has the least **squared** loss?",
        r"五只企鹅的体重录成了 $<<y>>$。模型没有特征，只预测一个数，$\hat y = b$。哪个 $b$ 的**平方**损失最小？",
    ),
    solution=(
        "The mean. One wild value drags it above all the other four.",
        "均值。一个离谱的数就把它拉到比其余四只都重。",
    ),
)
def one_outlier(draw):
    y = np.array([3, 3, 4, 5, 45])
    answer = y.mean()
    wrong = {
        ("This is the median, which the absolute loss picks.", "这是中位数，是绝对值损失的选择。"): np.median(y),
        ("The outlier is left out. The loss cannot know that it is one.", "去掉了离群点，可损失并不知道它是离群点。"): y[:-1].mean(),
        ("This is halfway between the extremes. Every sample pulls.", "这是两个极端的中点，可中间的样本也起作用。"): (y.min() + y.max()) / 2,
    }  # fmt: skip
    return locals()
