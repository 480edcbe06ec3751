from course_tools.quizzes import by_reference, choose


@choose(
    ask=(
        "An MLP has $<<d>>$ inputs, $<<q>>$ hidden units and $<<l>>$ outputs. You add **one** hidden unit. How many parameters does the network gain?",
        "一个多层感知机有 $<<d>>$ 个输入、$<<q>>$ 个隐层单元和 $<<l>>$ 个输出。再添**一个**隐层单元，网络会多出几个参数？",
    ),
    solution=(
        "It brings $<<d>>$ weights in, one bias, and $<<l>>$ weights out.",
        "$<<d>>$ 个连入的权重，一个偏置，$<<l>>$ 个连出的权重。",
    ),
)
def one_more_unit(draw):
    d, q, l = 6, 4, 3
    slips = "The biases are left out", "Only the first layer", "All three sizes"
    answer, wrong = by_reference("count_parameters", lambda f: f(d, q + 1, l) - f(d, q, l), *slips)
    return locals()


@choose(
    ask=(
        "A network has two inputs and ten wide layers, with **no activation** between them. We train it on the rings. What can its boundary be?",
        "一个网络有两个输入和十个很宽的层，层与层之间**没有激活函数**。用两个圆环的数据训练它，边界可能是什么样？",
    ),
    solution=("Ten linear layers do what one does.", "十个线性层做的事，一层就能做到。"),
)
def ten_plain_layers(draw):
    answer = ("One straight line", "一条直线")
    wrong = {
        ("A corner needs a unit that switches on or off.", "要有拐角，就得有会开关的单元。"): ("A polygon", "一个多边形"),
        ("Weights multiply weights. No input multiplies an input.", "相乘的是权重，输入从不与输入相乘。"): ("A curve of degree ten", "一条十次曲线"),
        ("The extra parameters add no shapes.", "参数多，不等于能画的形状多。"): ("Any shape at all", "任何形状"),
    }  # fmt: skip
    return locals()


@choose(
    ask=(
        "A network of 64 ReLU units follows a wave closely from $x = 0$ to $x = 1$, where it is rising. All its knots lie in that interval. What does its output do **beyond** $x = 1$?",
        "一个有 64 个 ReLU 单元的网络，从 $x = 0$ 到 $x = 1$ 紧贴着一条波浪，节点全在这个区间内，终点处波浪正在上升。**过了** $x = 1$，它的输出会怎样？",
    ),
    solution=("No knot is left, so the last slope stays.", "再没有节点，最后的斜率就一直保持。"),
)
def beyond_the_last_knot(draw):
    answer = ("It goes straight on", "沿直线走下去")
    wrong = {
        ("Nothing in a hinge can repeat.", "网络里只有折线，没有“重复”这条规律。"): ("It goes on waving", "继续上下起伏"),
        ("A sigmoid levels off. A ReLU keeps rising.", "Sigmoid 函数会变平，ReLU 却一直上升。"): ("It keeps its last height", "停在最后的高度"),
        ("A unit never goes back to sleep.", "单元醒来以后，就不会再睡去。"): ("It drops to zero", "降到零"),
    }  # fmt: skip
    return locals()
