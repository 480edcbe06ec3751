import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        r"Five samples have the net inputs $<<z>>$ and the labels $<<y>>$. How many mistakes does the unit make?",
        r"五个样本的净输入是 $<<z>>$，标签是 $<<y>>$。单元分错了几个？",
    ),
    solution=(
        "The third is predicted $+1$, and the fourth $-1$.",
        "第三个被预测为 $+1$，第四个被预测为 $-1$。",
    ),
)
def on_the_boundary(draw):
    z, y = np.array([0, 2, 0, -3, 0]), np.array([1, 1, -1, 1, 1])
    slips = "Every sample on the boundary", "No sample on the boundary", "exactly 0 predicts -1"
    count = lambda f: f(z[:, None], y, np.ones(1), 0)
    answer, wrong = by_reference("count_mistakes", count, *slips)
    return locals()


@choose(
    ask=(
        r"Starting from zero with $\eta = 1$, the cloud took 9 updates. We start again with $\eta = 0.5$, in the same order. How many does it take?",
        r"从零开始、取 $\eta = 1$ 时，点云用了 9 次更新。改用 $\eta = 0.5$，按同样的顺序重新训练，需要多少次？",
    ),
    solution=(
        "Every vector is halved, so every line is the same.",
        "每个向量都减半，每条直线都不变。",
    ),
)
def halve_the_rate(draw):
    answer = ("Exactly 9 again", "还是 9 次")
    wrong = {
        ("There is no fixed distance to cover.", "步子减半了，但并没有固定的路程要走。"): ("About 18", "大约 18 次"),
        ("No gentler: the weights are halved too.", "并没有更稳：权重也跟着减半了。"): ("Fewer than 9", "少于 9 次"),
        ("The same lines make the same mistakes.", "直线相同，分错的样本就相同。"): ("Only a run can tell", "运行了才知道"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "On new data, a correctly coded perceptron still makes updates after 1,000 epochs. What can you conclude?",
        "在一份新数据上，代码无误的感知机训练了 1,000 轮，仍在更新。你能得出什么结论？",
    ),
    solution=("This run cannot tell us which.", "光看这次训练，无法区分这两种情况。"),
)
def still_running(draw):
    answer = ("No line, or a narrow margin", "不可分，或间隔很窄")
    wrong = {
        ("A narrow margin can take longer.", "间隔很窄时，可能需要更久。"): ("No line can separate them", "两类一定不可分"),
        ("That assumes that a line exists.", "前提是线性可分，而这一点还不知道。"): ("It will stop in the end", "它最终一定会停"),
        ("The count of mistakes can also rise.", "误分类个数也可能上升。"): ("Its latest line is its best yet", "当前的直线是迄今最好的"),
    }  # fmt: skip
    return locals()
