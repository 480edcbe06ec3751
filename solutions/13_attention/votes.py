import numpy as np

from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "A token has an embedding of one number, $<<E[2, 0]>>$. It occurs once in each of two texts, and there its copies get the gradients $<<g[0]>>$ and $<<g[1]>>$. What is the gradient of its row of $E$?",
        "某个词元的嵌入只有一个数，是 $<<E[2, 0]>>$。它在两段文本中各出现一次，两个副本得到的梯度是 $<<g[0]>>$ 和 $<<g[1]>>$。它在 $E$ 中那一行的梯度是多少？",
    ),
    solution="$<<added(g)>> = <<answer>>$",
)
def a_token_used_twice(draw):
    E, g = np.array([[1], [-1], [3]]), np.array([2, 8])
    given = g.reshape(2, 1, 1), np.array([[2], [2]]), E
    slips = "are averaged", "multiplied by the embedding", "Only one of the texts"
    answer, wrong = by_reference("embed_backward", lambda f: f(*given)[2, 0], *slips)
    return locals()


@choose(
    ask=(
        "One key has clearly the best score. We make the query **100 times longer**. What happens to the gradient that reaches the scores?",
        "有一个键的得分明显最高。我们把查询**拉长到 100 倍**，传到各个得分的梯度会怎样？",
    ),
    solution=(
        "The weights are stuck at 1 and 0.",
        "权重卡在 1 和 0 上，得分稍有变化也推不动。",
    ),
)
def a_long_query(draw):
    answer = ("It nearly vanishes for all", "全都几乎消失")
    wrong = {
        ("Scores grow, but weights level off.", "得分是变大了，权重却饱和了。"): ("It grows 100 times", "增大到 100 倍"),
        ("Length widens the scores' gaps.", "长度也起作用，它拉大了得分的差距。"): ("It stays as it was", "保持不变"),
        ("A weight of 1 has no room to rise.", "权重已经是 1，没有再增大的余地。"): ("It is large for the best key", "只有最佳键的很大"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "You train on texts like `52907316 c9 a5 h6 c9 e7 b2`. On **new** texts, the mean loss over all the next tokens is 0.01. What has the model done?",
        "你用 `52907316 c9 a5 h6 c9 e7 b2` 这样的文本训练。在**新**文本上，所有位置的平均损失是 0.01。模型做到了什么？",
    ),
    solution=(
        "Random tokens must have leaked.",
        "多数词元是随机的，只有泄露了才猜得中。",
    ),
)
def a_wonderful_loss(draw):
    answer = ("Seen its own targets", "看到了目标值")
    wrong = {
        ("That gives 6 of the 19 targets.", "那只能答对 19 个目标值中的六个。"): ("Learned the look-up", "学会了查表"),
        ("That would not help on new texts.", "那对新文本毫无帮助。"): ("Learned the texts by heart", "背下了训练文本"),
        ("Random digits have none.", "数字是独立抽取的，没有规律。"): ("Found the digits' pattern", "找到了数字的规律"),
    }  # fmt: skip
    return locals()
