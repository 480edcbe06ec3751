# No vote may need PyTorch, so none can run this chapter's reference code.
import numpy as np

from course_tools.quizzes import choose


@choose(
    ask=(
        "A new marked tensor `w` holds $<<w>>$. You run `(w**2).backward()`, and then `(<<c>> * w).backward()`. What does `w.grad` hold?",
        "新建一个带有标记的张量 `w`，它的值为 $<<w>>$。先运行 `(w**2).backward()`，再运行 `(<<c>> * w).backward()`。`w.grad` 是多少？",
    ),
    solution=(
        "Each call adds its slope: $<<first>> + <<c>> = <<answer>>$.",
        "每次调用都把斜率加上去：$<<first>> + <<c>> = <<answer>>$。",
    ),
)
def backward_twice(draw):
    w, c = 3, 5
    first = 2 * w
    answer = first + c
    wrong = {
        ("The second call is taken to start afresh, as your engine did.", "以为第二次调用会从头算起，像你的引擎那样。"): c,
        ("The second call is taken to leave a filled grad alone.", "以为 grad 已经有值，第二次调用就不再动它。"): first,
        ("The slopes are multiplied, but the graphs do not form a chain.", "把斜率相乘了，可这两张图并没有串成链。"): first * c,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "Ten samples come in batches of the sizes $<<sizes>>$. The batches' mean losses are $<<means>>$. What is the mean loss of the **samples**?",
        "十个样本分成三批，大小为 $<<sizes>>$，平均损失为 $<<means>>$。全体**样本**的平均损失是多少？",
    ),
    solution="$(<<dot(sizes, means)>>) / <<n>> = <<answer>>$",
)
def a_short_last_batch(draw):
    sizes, means = np.array([4, 4, 2]), np.array([1, 2, 6])
    n, total = sizes.sum(), sizes @ means
    answer = total / n
    wrong = {
        ("The means are averaged, so the short batch counts too much.", "对各批量的均值再求平均，小的那批分量过重。"): means.mean(),
        ("The total is divided by the number of batches.", "把总和除以了批量的个数。"): total / len(sizes),
        ("The means are added as if they were sums.", "把各批量的均值当成总和加了起来。"): means.sum() / n,
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "After epoch 4 you write `best = model.state_dict()`, with no file. You train on to epoch 10, and then load `best`. Which weights does the model have?",
        "第 4 轮结束后，你写下 `best = model.state_dict()`，没有存文件。接着训练到第 10 轮，再载入 `best`。模型里是哪一组权重？",
    ),
    solution=(
        "It shares the parameters' memory.",
        "字典与参数共用内存。",
    ),
)
def keep_the_best(draw):
    answer = ("Those of epoch 10", "第 10 轮的")
    wrong = {
        ("The dictionary is taken for a copy.", "把字典当成了副本，可它不是。"): ("Those of epoch 4", "第 4 轮的"),
        ("It holds numbers, and not a design.", "字典里存的是数，而不只是结构。"): ("New random ones", "全新的随机权重"),
        ("The model keeps no history of scores.", "模型看不到成绩，也不保存历史。"): ("Those that scored best", "成绩最好的那一轮的"),
    }  # fmt: skip
    return locals()
