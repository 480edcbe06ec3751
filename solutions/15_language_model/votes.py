import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "A held-out text has 1,000 pairs. On 999 of them, the likeliest table has a mean loss of 2. The other pair **never occurred** in training. What is the mean loss on all 1,000?",
        "一段留出文本有 1,000 个相邻对。似然最大的表在其中 999 个上的平均损失是 2，剩下的一个在训练时**从未出现**。总的平均损失是多少？",
    ),
    solution=(
        r"Its probability is 0, and $-\log 0$ has no bound.",
        r"它的概率是 0，而 $-\log 0$ 是无穷大。",
    ),
)
def one_unseen_pair(draw):
    answer = ("It is infinite", "是无穷大")
    wrong = {
        ("The pair is skipped, but every pair counts.", "跳过了这一对，可每个出现的词元都要计分。"): ("Exactly 2", "等于 2"),
        ("A probability of 0 is taken for a loss of 0.", "把概率为 0 当成了损失为 0。"): ("A little under 2", "略小于 2"),
        ("A mean dilutes a large loss, but only a finite one.", "平均能冲淡很大的损失，但它必须是有限的。"): ("A little over 2", "略大于 2"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        r"Four tokens have the logits $\log 6$, $\log 2$, $\log 1.5$ and $\log 0.5$. The temperature is 1. What probabilities does top-k give, for $k = 2$?",
        r"四个词元的 logit 是 $\log 6$、$\log 2$、$\log 1.5$ 和 $\log 0.5$。温度为 1，top-k 取 $k = 2$，抽到它们的概率各是多少？",
    ),
    solution=("Two are kept, in the ratio of 6 to 2.", "留下两个，比例是 6 比 2。"),
)
def keep_the_best_two(draw):
    logits = np.log([6, 2, 1.5, 0.5])
    slips = "does not sum to 1", "logits are set to 0", "share the probability equally"
    answer, wrong = by_reference("top_k", lambda f: f(logits, 1.0, 2), *slips)
    return locals()


@choose(
    ask=(
        "We pretrain on verse with five characters a line, and test on verse with **seven**. Any training on the new verse takes 60 steps. Which model has the **worst** loss?",
        "用五言诗预训练，在**七言诗**上测试。凡是用七言诗训练的，都只训练 60 步。哪个模型的损失**最大**？",
    ),
    solution=(
        "8.01. It expects the comma too soon.",
        "8.01。它认定五个字之后必是逗号。",
    ),
)
def five_to_seven(draw):
    answer = ("Pretrained, not tuned", "预训练，不微调")
    wrong = {
        ("5.81. It has no wrong habit to lose.", "5.81。它懂得少，却没有错误的习惯。"): ("Trained from nothing", "从零开始训练"),
        ("4.96. Its position codes can still move.", "4.96。它的位置编码仍然可以变。"): ("Tuned, blocks frozen", "冻结各块后微调"),
        ("4.82. Tuning keeps what it knew.", "4.82，是最好的。微调没有抹掉已有的知识。"): ("Tuned, nothing frozen", "微调全部权重"),
    }  # fmt: skip
    return locals()
