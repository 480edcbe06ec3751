from course_tools.quizzes import choose


@choose(
    ask=(
        "With the true $k$ and $c$, the largest gap is still 0.09 m. What would bring the loss down to **zero**?",
        "用上真实的 $k$ 和 $c$，最大偏差仍有 0.09 m。怎样才能把损失降到**零**？",
    ),
    solution=("What is left is the sensor's error.", "剩下的正是传感器的误差。"),
)
def what_is_left(draw):
    answer = ("A perfect sensor", "换完美的传感器")
    wrong = {
        ("The search has found the true numbers.", "问题不在搜索，真实的数值已经找到了。"): ("Finer sliders", "把滑块调得更细"),
        ("No new reading can shrink the largest gap.", "新的读数只会让最大偏差不变或变大。"): ("Many more readings", "再多测许多次"),
        ("Another loss scores the same gaps.", "只是换了打分的办法，偏差还在。"): ("The mean gap as loss", "改用平均偏差"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "We store 300 birds, no two alike, and label them **at random** with the three species. Then we ask the nearest neighbour rule about those same birds. It searches all 300. How often does it give the stored label?",
        "存下 300 只各不相同的企鹅，从三个标签中给每只**随机**抽一个。再拿这同一批企鹅去考最近邻规则，它在全部 300 只里找。它的回答与存下的标签一致的比例是多少？",
    ),
    solution=("Each bird finds itself, at a distance of zero.", "每只企鹅都找到它自己，距离为零。"),
)
def random_labels(draw):
    answer = ("Every time", "全部一致")
    wrong = {
        ("This is chance, which is its score on new birds.", "这是瞎猜的水平，考新企鹅时才是这样。"): ("One time in three", "约三分之一"),
        ("That took real labels, and unseen birds.", "那是用真实标签、考没见过的企鹅的成绩。"): ("Nine times in ten", "约九成"),
        ("It finds no pattern, but it still remembers.", "它没学到物种的规律，但它记得住。"): ("Never", "全不一致"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "`X` has shape (3, 2). The vector `v` has shape (3,), with one number for each row. What does `X - v` give?",
        "`X` 的形状是 (3, 2)。`v` 的形状是 (3,)，每行一个数。`X - v` 得到什么？",
    ),
    solution=("From the right, 2 meets 3, and neither is 1.", "靠右对齐，2 遇上 3，两个都不是 1。"),
)
def table_minus_vector(draw):
    answer = ("A shape error", "报错，两个形状对不上")
    wrong = {
        ("This lines the shapes up from the left.", "把形状靠左对齐了。"): ("Shape (3, 2)", "形状 (3, 2)"),
        ("This stretches a 2. Only a 1 is repeated.", "拉长了长度为 2 的轴。只有 1 才能重复。"): ("Shape (3, 3)", "形状 (3, 3)"),
        ("This joins the shapes end to end.", "把两个形状首尾相接了，而不是对齐。"): ("Shape (3, 2, 3)", "形状 (3, 2, 3)"),
    }  # fmt: skip
    return locals()
