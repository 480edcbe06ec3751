from course_tools.quizzes import choose


@choose(
    ask=(
        "A model misreads 20% of its training samples, and 21% of new ones. You need 5%. What is most likely to help?",
        "某个模型在训练样本上的错误率是 20%，在新样本上是 21%，而你需要 5%。哪种办法最可能有用？",
    ),
    solution=(
        "It underfits: it cannot even fit what it has seen.",
        "它欠拟合：连见过的样本都拟合不了。",
    ),
)
def what_to_try(draw):
    answer = ("A larger model", "加大模型")
    wrong = {
        ("That closes the gap, which is one point.", "增加数据缩小的是差距，而差距只有一个百分点。"): ("More training data", "增加训练样本"),
        ("That cures overfitting, and there is little.", "这治的是过拟合，而这里两种误差都高。"): ("A smaller model", "缩小模型"),
        ("That only measures the error better.", "这只能把误差测得更准，不能降低它。"): ("More test data", "加大测试集"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A test on $<<m>>$ samples has a standard error of 3 percentage points. How many samples would bring it down to **1 point**?",
        "用 $<<m>>$ 个样本测试，标准误是 3 个百分点。要降到 **1 个百分点**，需要多少个样本？",
    ),
    solution=(
        "A third of the spread is a ninth of the variance.",
        "标准差降到三分之一，方差就要降到九分之一。",
    ),
)
def a_sharper_test(draw):
    m, sharper = 100, 3
    answer = m * sharper**2
    wrong = {
        ("This divides the variance by 3, and not its root.", "这样除以 3 的是方差，而不是它的平方根。"): m * sharper,
        ("The root is taken where a square is needed.", "该平方的地方开了方。"): round(m * sharper**0.5),
        ("This steadies the count of errors. The rate gets noisier.", "这样变稳的是错误的个数，错误率反而波动更大。"): round(m / sharper**2),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A corner pixel is 0 in every training image. One of its weights starts at 0.05. Where is it after long training **with weight decay**?",
        "角落里的一个像素在每幅训练图像中都是 0，它的某个权重初始值为 0.05。**加上权重衰减**训练很久之后，这个权重会怎样？",
    ),
    solution=(
        "The penalty pulls it in, and nothing pulls back.",
        "惩罚项把它往零拉，却没有谁往回拉。",
    ),
)
def a_blank_corner(draw):
    answer = ("Very near zero", "非常接近零")
    wrong = {
        ("The penalty has a gradient of its own.", "损失对它没有梯度，惩罚项却有。"): ("Still at 0.05", "仍是 0.05"),
        ("The pull is towards zero, and fades on the way.", "拉力指向零，而且越近越弱。"): ("Far below zero", "远小于零"),
        ("No weight can make anything of an input of 0.", "输入是 0，权重再大也补不回来。"): ("Grown much larger", "变得大得多"),
    }  # fmt: skip
    return locals()
