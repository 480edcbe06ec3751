# %% [markdown] id="title" blurb="What does a library do that your own code does not?"
# # 14. The same course in PyTorch
#
# You have written layers, losses, an autograd engine and optimisers, and you know why each works.
# People who train networks for a living write none of these: they import them. What does a library
# do that your code does not, and where can it mislead someone who trusts it?
#
# This chapter sets each piece of PyTorch beside the one that you built. By the end you will be able
# to
#
# - get a gradient from PyTorch, and move your own weights into its layers;
# - write a model, its training loop and its evaluation;
# - recognise the mistakes that raise no error and only make the results worse;
# - train on your own table or folder of images, which is the closing project.
#
# This is the only chapter that needs PyTorch. Its CPU build is enough, and
# [PyTorch's install page](https://pytorch.org/get-started/) gives the command for your computer.

# %% id="setup"
import csv
from collections.abc import Callable
from pathlib import Path

import numpy as np
import sympy as sp

import course_lib
from course_lib import Array, datasets
from course_lib.figures import pytorch as figures
from course_lib.models import convnet, nets, training

course_lib.use_language("en")

with course_lib.needs_pytorch():
    import torch
    from torch import Tensor, nn
    from torch.nn import functional as F
    from torch.utils.data import DataLoader, TensorDataset

# %% [markdown] id="tensors"
# ## Tensors
#
# PyTorch's array is called a **tensor**. Indexing, broadcasting, `@` and most function names are as
# in NumPy. These are the differences that you will meet first.
#
# | NumPy | PyTorch |
# |---|---|
# | `np.array(values)` | `torch.tensor(values)`, which also copies a NumPy array |
# | `A.sum(axis=1, keepdims=True)` | `A.sum(dim=1, keepdim=True)` |
# | `A.astype(np.float32)` | `A.to(torch.float32)` |
# | `A.copy()` | `A.clone()` |
# | `A.transpose(2, 0, 1)` | `A.permute(2, 0, 1)` |
# | `A[:] = B` | `A.copy_(B)`: a name that ends in `_` works in place |
#
# To go back, `A.numpy()` gives an array, and `A.item()` gives the Python number in a tensor of one
# entry. One more difference is easy to miss.


# %% id="meet_tensors" tags=["demo"]
@course_lib.demo()
def meet_tensors():
    array = np.array([1.0, 2.0, 3.0])
    print("From a list:  ", torch.tensor([1.0, 2.0, 3.0]).dtype)
    print("From an array:", torch.tensor(array).dtype)
    copied, shared = torch.tensor(array), torch.from_numpy(array)
    array[0] = 99
    print("After the array is changed, torch.tensor holds    ", copied.tolist())
    print("After the array is changed, torch.from_numpy holds", shared.tolist())


# %% [markdown] id="types"
# NumPy works in `float64`, with about 16 digits. PyTorch prefers `float32`, with about 7: it takes
# half the memory, and a minibatch's gradient is far too noisy for the other digits to matter. But a
# tensor made from an array keeps the array's type, and a `float32` layer refuses a `float64` input.
# So convert data once, at the door. Notice too that `torch.from_numpy` makes no copy: the tensor
# and the array are the same numbers in memory.

# %% [markdown] id="to_tensors_task"
# ### Exercise: data for PyTorch
#
# `X` (n, d) is a NumPy array of floats or integers, and `labels` (n,) is one of integers, of any
# type. Return a pair of tensors with the same shapes and values: the features as `torch.float32`,
# and the labels as `torch.int64`, which is what PyTorch's losses expect.


# %% answer="to_tensors"
def to_tensors(X: Array, labels: Array) -> tuple[Tensor, Tensor]:
    """The features (n, d) as float32, and the labels (n,) as int64."""
    ### BEGIN SOLUTION
    return torch.tensor(X, dtype=torch.float32), torch.tensor(labels, dtype=torch.int64)
    ### END SOLUTION


# %% test="to_tensors" points=1
@course_lib.check
def to_tensors_test(case):
    import torch

    def try_on(X, labels):
        got = case.run(X, labels)
        case.same(got, gives=(X, labels), what="the values")
        case.settle()
        case.expect(all(map(torch.is_tensor, got)), "Both results must be tensors.")
        case.expect(got[0].dtype == torch.float32, "The features must be float32, whatever type the array has.")  # fmt: skip
        case.expect(got[1].dtype == torch.int64, "The labels must be int64, whatever type the array has.")  # fmt: skip

    try_on(np.array([[0.5, -2.25, 3], [1.5, 4, -0.75]]), np.array([2, 0]))
    try_on(np.array([[0, 255], [7, 31], [9, 1]], dtype=np.uint8), np.array([1, 0, 3], dtype=np.uint8))  # fmt: skip
    try_on(np.array([[0.1]]), np.array([4], dtype=np.int32))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        n, d = rng.integers(1, 6, size=2)
        try_on(rng.normal(size=(d, n)).T, rng.integers(9, size=n))
    ### END HIDDEN TESTS


# %% [markdown] id="autograd"
# ## Gradients
#
# In chapter 9, every operation made a `Node` that remembered its inputs and its backward rule. A
# tensor is such a node. PyTorch records an operation only if one of its inputs has
# `requires_grad=True`, so you mark the leaves whose gradients you want. Then `backward`, called on
# a single number, sweeps the graph and leaves each marked leaf's gradient in its field `grad`.
#
# Here is chapter 9's first graph, $L = w x \, \sigma(w x) + x$, with $w$ marked and $x$ not.


# %% id="first_backward" tags=["demo"]
@course_lib.demo()
def first_backward():
    w, x = torch.tensor(0.5, requires_grad=True), torch.tensor(2.0)
    seen = []
    for call in (1, 2, 3):
        loss = w * x * torch.sigmoid(w * x) + x
        loss.backward()
        seen.append(w.grad.item())
        print(f"Call {call}: L = {loss.item():.4f}, w.grad = {w.grad:.4f}, x.grad = {x.grad}")
    print("The last rule in the graph is", loss.grad_fn.name())
    return seen


# %% [markdown] id="adds_up"
# The first line is right: the slope in $w$ is about 1.86, and $x$ has no gradient because none was
# asked for. But nothing changed between the calls, and `w.grad` doubled and then tripled. We shall
# come back to that. First use `backward` once.

# %% [markdown] id="autograd_gradient_task"
# ### Exercise: a gradient by autograd
#
# This is chapter 6's `numerical_gradient`, made exact. `x` is a NumPy array of `float64`, of any
# shape. `f` takes a `float64` tensor of that shape, and returns a tensor that holds one number.
# Return the gradient of `f` at `x`, in the shape of `x`, as an array or as a tensor. Stay in
# `float64` throughout.


# %% answer="autograd_gradient"
def autograd_gradient(f: Callable[[Tensor], Tensor], x: Array) -> Array:
    """The gradient of f at x, in the shape of x."""
    ### BEGIN SOLUTION
    leaf = torch.tensor(x, requires_grad=True)
    f(leaf).backward()
    return leaf.grad.numpy()
    ### END SOLUTION


# %% test="autograd_gradient" points=2
@course_lib.check
def autograd_gradient_test(case):
    def cubes(x):
        """sum(x**3)"""
        return (x**3).sum()

    def product(x):
        """prod(x)"""
        return x.prod()

    def far_bowl(x):
        """sum((x-1e8)**2)"""
        return ((x - 1e8) ** 2).sum()

    case(cubes, [1, -2, 0.5], gives=[3, 12, 0.75])
    case(product, [[1, 2], [3, -4]], gives=[[-24, -12], [-8, 6]])
    case(cubes, [[2]], gives=[[12]])
    case(far_bowl, [1e8 + 1, 1e8 - 3], gives=[2, -6], hint="Next to 1e8, a step of 1 shows only in float64.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        x = rng.normal(size=rng.integers(1, 4, size=rng.integers(1, 4)))
        case(lambda t: t.sin().sum() ** 2, x, gives=2 * np.sin(x).sum() * np.cos(x))
    ### END HIDDEN TESTS


# %% [markdown] id="accumulation"
# ### Trap: gradients add up until they are cleared
#
# Your engine returned a fresh dictionary of gradients each time. PyTorch's `backward` **adds** to
# whatever `grad` already holds. That is on purpose: a batch too large for the memory can be sent
# through in pieces, and the pieces' gradients add up to the whole. But in a loop of updates it
# means that each step follows the sum of all the gradients so far, unless you clear `grad` between
# them. No error is raised. How much harm does it do?

# %% [markdown] id="uncleared_distance_task"
# ### Derive: a loop that never clears
#
# A weight lies on a straight slope, so every call of `backward` finds the same gradient $g > 0$.
# Each step calls `backward` and then subtracts `lr` times `grad` from the weight. `grad` starts at
# zero, and is never cleared. How far has the weight moved in all after $t$ steps? Return the
# distance, a positive expression in `lr`, `g` and `t` with no sum sign left in it.


# %% answer="uncleared_distance"
def uncleared_distance(lr: sp.Symbol, g: sp.Symbol, t: sp.Symbol) -> sp.Expr:
    """The distance covered in t steps on a constant slope g, if grad is never cleared."""
    ### BEGIN SOLUTION
    return lr * g * t * (t + 1) / 2
    ### END SOLUTION


# %% test="uncleared_distance" points=1
@course_lib.check
def uncleared_distance_test(case):
    case.formula(lr=0.13, g=1.7, t=7, gives=...)
    case.formula(lr=0.41, g=0.6, t=12, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        (lr, g), t = rng.uniform(0.1, 2, size=2), int(rng.integers(2, 30))
        case.formula(lr=lr, g=g, t=t, gives=np.sum(lr * np.cumsum([g] * t)))
    ### END HIDDEN TESTS


# %% [markdown] id="updating"
# A correct loop covers a distance that grows like $t$. This one speeds up for ever, like a ball
# with no friction. In fact it is exactly chapter 6's momentum with a coefficient of 1: nothing of
# the past is ever forgotten.
#
# To clear a gradient, set `grad` to `None`. The update needs care as well. It is arithmetic on a
# marked tensor, so PyTorch would record it as part of the graph, and its result would no longer be
# a leaf. Inside a block that begins `with torch.no_grad():` nothing is recorded, and there a leaf
# may be changed in place. Lastly, `A.detach()` gives the numbers of `A` cut off from any graph, and
# `A.requires_grad_()` marks a tensor that already exists.

# %% [markdown] id="autograd_descent_task"
# ### Exercise: gradient descent
#
# `start` is a `float64` tensor of any shape, which is not marked, and `f` is as before. Take exactly
# `steps` steps of plain gradient descent on `f` with the learning rate `lr`, and return the last
# point as a tensor. `steps` may be 0. Leave `start` as it was.


# %% answer="autograd_descent"
def autograd_descent(f: Callable[[Tensor], Tensor], start: Tensor, lr: float, steps: int) -> Tensor:
    """The point that gradient descent on f reaches from start."""
    ### BEGIN SOLUTION
    x = start.clone().requires_grad_()
    for _ in range(steps):
        f(x).backward()
        with torch.no_grad():
            x -= lr * x.grad
        x.grad = None
    return x.detach()
    ### END SOLUTION


# %% test="autograd_descent" points=2
@course_lib.check
def autograd_descent_test(case):
    import torch

    def bowl(x):
        """sum(x**2)"""
        return (x**2).sum()

    def waves(x):
        """sum(sin(x))"""
        return x.sin().sum()

    def point(values):
        return torch.tensor(values, dtype=torch.float64)

    case(bowl, point([8, -16]), 0.25, 3, gives=[1, -2])
    case(waves, point([[0.5, 1], [2, -1]]), 0.3, 5, gives=...)
    case(bowl, point([3]), 0.1, 1, gives=[2.4])
    case(bowl, point([3, 4]), 0.1, 0, gives=[3, 4], hint="With no steps, the point stays where it is.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        start, lr, steps = rng.normal(size=(2, 3)), rng.uniform(0.05, 0.4), int(rng.integers(1, 9))
        case(bowl, point(start), lr, steps, gives=start * (1 - 2 * lr) ** steps)
    ### END HIDDEN TESTS


# %% id="clear_or_not" tags=["demo"]
@course_lib.demo("autograd_gradient", "autograd_descent")
def clear_or_not():
    def bowl(w):
        return w[0] ** 2 / 2 + 1.3 * w[1] ** 2

    start, lr = np.array([-2.0, 1.0]), 0.1
    cleared = [autograd_descent(bowl, torch.tensor(start), lr, t).tolist() for t in range(41)]
    uncleared, pile = [start], 0
    for _ in range(40):
        pile = pile + np.array(autograd_gradient(bowl, uncleared[-1]).tolist())
        uncleared.append(uncleared[-1] - lr * pile)
    figures.two_descents(bowl, np.array(cleared), np.array(uncleared))
    return [bowl(w) for w in cleared], [bowl(w) for w in uncleared]


# %% [markdown] id="layers"
# Your loop, in blue, settles at the bottom. The orange one swings from side to side and never comes
# to rest. Its loss falls faster at first, which is what makes this mistake hard to notice.
#
# ## Layers and modules
#
# `nn.Linear(d, q)` is a fully connected layer with $d$ inputs and $q$ units. It makes its own
# `weight` and `bias`, fills them with small random numbers and marks them. Each is an
# `nn.Parameter`, a tensor that the layer lists among its `parameters()`. You call the layer like a
# function.


# %% id="meet_linear" tags=["demo"]
@course_lib.demo()
def meet_linear():
    layer = nn.Linear(3, 2)
    for name, parameter in layer.named_parameters():
        print(f"{name:6} {tuple(parameter.shape)}, requires_grad={parameter.requires_grad}")
    print("Five samples go in, and out comes", tuple(layer(torch.ones(5, 3)).shape))


# %% [markdown] id="transposed"
# ### Trap: `nn.Linear` stores the transpose
#
# Our $W$ has shape (d, q), with a column for each unit. The `weight` above is (2, 3), with a **row**
# for each unit. The layer computes the same function from the same rows of samples, but it keeps
# $W^\top$.


# %% id="show_layouts" tags=["demo"]
@course_lib.demo()
def show_layouts():
    figures.layouts(np.array([[1, 2], [3, 4], [5, 6]]))


# %% [markdown] id="layouts"
# Each colour is one unit's weights. Transposing keeps them together. Reshaping gives the same shape,
# but deals the numbers out in reading order and mixes the units up. And if $d = q$, even $W$ itself
# has the right shape: you get a different network and no warning.

# %% [markdown] id="to_linear_task"
# ### Exercise: your layer as theirs
#
# `W` (d, q) and `b` (q,) are NumPy arrays. Return an `nn.Linear` that maps a `float32` tensor `X`
# (n, d) to `X @ W + b`. Its parameters must be `float32` and still require gradients, so that it can
# be trained further. A parameter is a marked leaf, so write into it as you did in the last exercise.


# %% answer="to_linear"
def to_linear(W: Array, b: Array) -> nn.Linear:
    """The layer that computes X @ W + b."""
    ### BEGIN SOLUTION
    layer = nn.Linear(*W.shape)
    with torch.no_grad():
        layer.weight.copy_(torch.tensor(W.T))
        layer.bias.copy_(torch.tensor(b))
    return layer
    ### END SOLUTION


# %% test="to_linear" points=2
@course_lib.check
def to_linear_test(case):
    import torch

    def holds(parameter, values):
        return parameter.shape == values.shape and np.allclose(parameter.detach(), values)

    def try_on(W, b):
        W, b = np.array(W, dtype=float), np.array(b, dtype=float)
        layer = case.run(W, b)
        case.expect(isinstance(layer, torch.nn.Linear), "The result must be the nn.Linear itself.")
        case.expect(layer.bias is not None and holds(layer.bias, b), "The layer's bias must hold the numbers of b. A new layer starts with random ones.")  # fmt: skip
        case.expect(holds(layer.weight, W.T) or not holds(layer.weight, W), "The layer's weight must have a row for each unit. W has a column for each.")  # fmt: skip
        case.expect(holds(layer.weight, W.T) or not holds(layer.weight, W.reshape(W.T.shape)), "The weights must be transposed. Reshaping gives the same shape, with the numbers in other places.")  # fmt: skip
        case.expect(holds(layer.weight, W.T), "The layer's weight must hold the numbers of W. A new layer starts with random ones.")  # fmt: skip
        case.expect((layer.in_features, layer.out_features) == W.shape, "The layer must be made with d inputs and q units, in that order.")  # fmt: skip
        case.expect(layer.weight.dtype == layer.bias.dtype == torch.float32, "The parameters must stay float32. A tensor made from W or b is float64.")  # fmt: skip
        case.expect(layer.weight.requires_grad and layer.bias.requires_grad, "The parameters must still require gradients.")  # fmt: skip

    try_on([[1, 2], [3, 4]], [0.5, -1])
    try_on([[1, 2], [3, 4], [5, 6]], [-2, 0.25])
    try_on([[1.5]], [2])
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        d, q = rng.integers(1, 6, size=2)
        try_on(rng.normal(size=(d, q)), rng.normal(size=q))
    ### END HIDDEN TESTS


# %% [markdown] id="sequential"
# A layer is one kind of **module**: an object that holds parameters and can be called on a tensor.
# Activations come as modules too, such as `nn.ReLU()`, `nn.Tanh()` and `nn.Sigmoid()`. And modules
# can hold modules. `nn.Sequential(first, second, third)` is the one that passes its input through
# each of its parts in turn, and its `parameters()` are those of all the parts.

# %% [markdown] id="port_network_task"
# ### Exercise: chapter 6's network
#
# The network that you trained with `bp_step` has weights `V` (d, q) and `W` (q, l), and thresholds
# `gamma` (q,) and `theta` (l,), all NumPy arrays. Every unit, hidden or output, takes its weighted
# sum, **subtracts** its threshold, and applies the sigmoid.
#
# Return a module that maps a `float32` tensor (n, d) to that network's outputs (n, l), and whose
# parameters are those of two `nn.Linear` layers. You may use `to_linear`.


# %% answer="port_network"
def port_network(V: Array, gamma: Array, W: Array, theta: Array) -> nn.Module:
    """A module that computes what chapter 6's network does with these weights and thresholds."""
    ### BEGIN SOLUTION
    hidden = to_linear(V, -gamma)
    output = to_linear(W, -theta)
    return nn.Sequential(hidden, nn.Sigmoid(), output, nn.Sigmoid())
    ### END SOLUTION


# %% test="port_network" points=2
@course_lib.check
def port_network_test(case):
    import torch

    def outputs(X, *weights):
        model = case.run(*weights)
        case.expect(isinstance(model, torch.nn.Module), "The result must be a module.")
        case.expect(len(list(model.parameters())) == 4, "The module's parameters must be the weight and the bias of two layers.")  # fmt: skip
        return model(torch.tensor(X, dtype=torch.float32))

    Y = outputs([[0, 1], [1, 0], [2, -1]], [[1, -2], [0.5, 3]], [0.5, -1], [[2, -1], [1.5, 0.5]], [1, -0.5])  # fmt: skip
    case.same(Y, gives=..., what="its outputs", atol=1e-5)
    Y = outputs([[1, 2]], [[1, 0, -1], [0.5, 2, 1]], [1, 2, -0.5], [[1], [-2], [3]], [0.7])
    case.same(Y, gives=..., what="its outputs", atol=1e-5)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        n, d, q, l = rng.integers(1, 5, size=4)
        X, V, gamma, W, theta = (rng.normal(size=shape) for shape in [(n, d), (d, q), q, (q, l), l])
        expected = 1 / (1 + np.exp(theta - 1 / (1 + np.exp(gamma - X @ V)) @ W))
        case.same(outputs(X, V, gamma, W, theta), gives=expected, what="its outputs", atol=1e-5)
    ### END HIDDEN TESTS


# %% id="xor_again" tags=["demo"]
@course_lib.demo("port_network")
def xor_again():
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    V, gamma = np.array([[6.0, 4], [6, 4]]), np.array([2.5, 6])
    W, theta = np.array([[9.0], [-10]]), np.array([4.0])
    ours = nets.sigmoid(nets.outputs([(V, -gamma), (W, -theta)], X, nets.sigmoid))[:, 0]
    theirs = port_network(V, gamma, W, theta)(torch.tensor(X).float()).detach().numpy()[:, 0]
    print("Input      NumPy         PyTorch")
    for x, a, b in zip(X, ours, theirs):
        print(f"{x}    {a:.9f}   {b:.9f}")
    return ours, theirs


# %% [markdown] id="own_modules"
# These weights compute XOR in both libraries. The two columns part at about the seventh digit, which
# is as far as `float32` goes.
#
# Not every network is a plain chain. For any other, write a class. Here is chapter 12's residual
# connection around one layer.


# %% id="residual_module"
class Residual(nn.Module):
    """Adds a layer's output to its input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.layer = nn.Linear(width, width)

    def forward(self, X: Tensor) -> Tensor:
        return X + torch.tanh(self.layer(X))


# %% [markdown] id="module_rules"
# If classes are new to you: `block = Residual(8)` makes an object and runs `__init__`, in which
# `self` is that object. What is stored on `self` stays there for the other methods to use.
#
# - `__init__` makes the parts, once. Its first line lets `nn.Module` set up its own records. After
#   that, any module that you store on `self` is noticed, and its parameters become yours.
# - `forward` says what to compute, and `block(X)` runs it. A layer that was made here would be new
#   and random at every call, and would never learn.
# - There is no `backward` to write. The graph is recorded as `forward` runs.
#
# A module also has a **mode**. Chapter 12's dropout and batch normalisation behave one way in
# training and another in use, so `model.train()` and `model.eval()` tell every part which it is.
# They only set that switch: neither trains nor evaluates anything. `nn.Dropout(p)` obeys it.

# %% [markdown] id="TwoLayerNet_task"
# ### Exercise: a module of your own
#
# Fill in both methods. The module maps `X` (n, d) to logits (n, k) by four steps: an `nn.Linear` to
# `q` hidden units, the ReLU, dropout that zeroes each hidden unit with probability `p`, and an
# `nn.Linear` to `k` outputs. There is no softmax. Dropout must act in training mode only. Name the
# parts as you like.


# %% answer="TwoLayerNet"
class TwoLayerNet(nn.Module):
    """Linear, ReLU, dropout, linear."""

    def __init__(self, d: int, q: int, k: int, p: float) -> None:
        ### BEGIN SOLUTION
        super().__init__()
        self.hidden = nn.Linear(d, q)
        self.dropout = nn.Dropout(p)
        self.output = nn.Linear(q, k)
        ### END SOLUTION

    def forward(self, X: Tensor) -> Tensor:
        ### BEGIN SOLUTION
        H = torch.relu(self.hidden(X))
        return self.output(self.dropout(H))
        ### END SOLUTION


# %% test="TwoLayerNet" points=3
@course_lib.check
def TwoLayerNet_test(case):
    import torch

    def made(d, q, k, p):
        model = case.run(d, q, k, p)
        case.expect(isinstance(model, torch.nn.Module), "The result must be a module.")
        parts = [part for part in model.modules() if isinstance(part, torch.nn.Linear)]
        case.expect(len(parts) == 2, "The module must hold two nn.Linear layers, made in __init__ and stored on self. A plain list hides them.")  # fmt: skip
        layers = {(part.in_features, part.out_features): part for part in parts}
        case.expect(layers.keys() == {(d, q), (q, k)}, "One layer must lead from d inputs to q units, and the other from q to k.")  # fmt: skip
        case.expect(all(part.bias is not None for part in parts), "Both layers must have a bias.")
        return model, [*layers[d, q].parameters(), *layers[q, k].parameters()]

    def logits(model, parameters, values, X):
        for parameter, value in zip(parameters, values):
            parameter.data[:] = torch.tensor(value)
        Z = model(torch.tensor(X, dtype=torch.float32))
        case.expect(torch.is_tensor(Z), "forward must return the logits, as a tensor.")
        case.expect(Z.requires_grad, "The logits must stay in the graph, so that the module can be trained.")  # fmt: skip
        return Z.detach().numpy()

    def try_dropout(p):
        model, parameters = made(2, 1, 3, p)
        ones = np.ones((4000, 2))
        Z = logits(model.eval(), parameters, [1, -1, 1, 5], ones)
        case.expect(np.allclose(Z, Z[0]), "In evaluation mode, nothing may be dropped. nn.Dropout, stored on self, follows the mode.")  # fmt: skip
        return logits(model.train(), parameters, [1, -1, 1, 5], ones) - 5

    try_dropout(0.25)
    model, parameters = made(2, 3, 4, 0.25)
    values = [[[1, -2], [0.5, 1], [-1, 3]], [0.5, -1, 0], [[1, 2, -1], [0, -3, 1], [2, 1, 1], [-1, 0, 0.5]], [1, 0, -2, 0.5]]  # fmt: skip
    case.same(logits(model.eval(), parameters, values, [[2, 0.5], [-1, 1]]), gives=..., what="its logits", atol=1e-5)  # fmt: skip
    for p in (0.25, 0.6):
        H = try_dropout(p)
        dropped = np.isclose(H, 0, atol=1e-5)
        case.expect(dropped.any() and np.allclose(H[~dropped], H.max()), "In training mode, dropout must act on the hidden units, and on nothing else.")  # fmt: skip
        case.expect(abs(dropped.mean() - p) < 0.05, "Each hidden unit must be dropped with probability p.")  # fmt: skip
        case.expect(np.isclose(H.max(), 1 / (1 - p)), "The units that are kept must be scaled up, as nn.Dropout does.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        d, q, k = map(int, rng.permutation(6)[:3] + 1)
        W1, b1, W2, b2, X = (rng.normal(size=shape) for shape in [(q, d), q, (k, q), k, (3, d)])
        model, parameters = made(d, q, k, 0.5)
        expected = (X @ W1.T + b1).clip(0) @ W2.T + b2
        case.same(logits(model.eval(), parameters, [W1, b1, W2, b2], X), gives=expected, what="its logits", atol=1e-4)  # fmt: skip
    ### END HIDDEN TESTS


# %% [markdown] id="losses"
# ## Losses
#
# Why no softmax? `F.cross_entropy(Z, labels)` is your `cross_entropy` of chapter 8: it takes logits
# (n, k) and labels (n,), and returns the mean loss over the batch. The same loss as a module is
# `nn.CrossEntropyLoss()`. For regression there is `F.mse_loss`, which lacks our factor of one half.
#
# ### Trap: the loss takes logits
#
# The softmax is **inside** the loss, for chapter 8's reason: the logarithm of a probability that has
# underflowed is lost. Yet diagrams of classifiers end in a softmax, so people put one at the end of
# the model too. Probabilities are perfectly good numbers, and the loss takes them for logits without
# complaint. What does that cost?

# %% [markdown] id="double_softmax_floor_task"
# ### Derive: softmax twice
#
# A model for $k$ classes ends in a softmax, and is as right as it can be: it puts out 1 for the true
# class and 0 for each of the others. These $k$ numbers are handed to the cross-entropy **as logits**.
# Return the loss of that sample, as an expression in `k`. You have `sp.log`, `sp.exp` and `sp.E`.


# %% answer="double_softmax_floor"
def double_softmax_floor(k: sp.Symbol) -> sp.Expr:
    """The cross-entropy when a perfect row of k probabilities is taken for logits."""
    ### BEGIN SOLUTION
    return sp.log(sp.E + k - 1) - 1
    ### END SOLUTION


# %% test="double_softmax_floor" points=1
@course_lib.check
def double_softmax_floor_test(case):
    case.formula(k=7, gives=...)
    case.formula(k=23, gives=...)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        powers = np.exp(np.eye(rng.integers(2, 50))[0])
        case.formula(k=len(powers), gives=-np.log(powers[0] / powers.sum()))
    ### END HIDDEN TESTS


# %% [markdown] id="loop"
# For ten classes that is 1.46, while guessing evenly costs 2.30. However well such a model learns, its
# loss cannot fall below that floor.
#
# ## The training loop
#
# Two more pieces replace code of yours.
#
# An **optimiser** is given the parameters once, as in `torch.optim.SGD(model.parameters(), lr=0.1)`.
# Its method `step()` updates each of them from its `grad`, and `zero_grad()` clears every `grad`. It
# never sees the loss or the data. `torch.optim.Adam` is used in the same way, and keeps chapter 12's
# running averages inside itself.
#
# A **data set** is anything that has a length and gives sample `i` as `dataset[i]`.
# `TensorDataset(X, labels)` makes one from tensors. A **data loader** is chapter 2's `minibatches`:
# each `for` loop over `DataLoader(dataset, batch_size=32, shuffle=True)` is one epoch, in a new order.


# %% id="meet_loader" tags=["demo"]
@course_lib.demo()
def meet_loader():
    torch.manual_seed(0)
    dataset = TensorDataset(torch.zeros(7, 2), torch.arange(7))
    loader = DataLoader(dataset, batch_size=3, shuffle=True)
    for epoch in (1, 2):
        print(f"Epoch {epoch}: the labels come as", [labels.tolist() for X, labels in loader])
    print(f"len(loader) is {len(loader)}, and len(loader.dataset) is {len(loader.dataset)}.")


# %% [markdown] id="short_batch"
# Each sample comes once, and the last batch is short. So the mean of the batches' mean losses is not
# the mean over the samples: here it would count the last sample three times as much as any other.

# %% [markdown] id="train_epoch_task"
# ### Exercise: one epoch
#
# `model` maps a batch of features to logits, `loader` is a `DataLoader` that gives features and labels,
# and `optimiser` already holds the model's parameters. The model may arrive in either mode, and
# its gradients arrive cleared.
#
# Put it in training mode. For each batch, make one step of the optimiser on the gradient of that
# batch's mean cross-entropy, and of that batch alone. Return one number: the mean loss over all the
# **samples**, each as it was in the forward pass before its batch's step. This function is meant to
# change the model and the optimiser.


# %% answer="train_epoch"
def train_epoch(model: nn.Module, loader: DataLoader, optimiser: torch.optim.Optimizer) -> float:
    """Train on every batch once, and return the mean loss of the samples."""
    ### BEGIN SOLUTION
    model.train()
    total = 0.0
    for X, labels in loader:
        optimiser.zero_grad()
        loss = F.cross_entropy(model(X), labels)
        loss.backward()
        optimiser.step()
        total += loss.item() * len(X)
    return total / len(loader.dataset)
    ### END SOLUTION


# %% test="train_epoch" points=3
@course_lib.check
def train_epoch_test(case):
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    def epoch(X, labels, W, size, lr, momentum=0.0):
        layer, modes = torch.nn.Linear(*np.shape(W)), []
        layer.weight.data[:], layer.bias.data[:] = torch.tensor(W).T, 0
        layer.register_forward_pre_hook(lambda part, _: modes.append(part.training))
        model = torch.nn.Sequential(layer).eval()
        data = TensorDataset(torch.tensor(X, dtype=torch.float32), torch.tensor(labels))
        optimiser = torch.optim.SGD(model.parameters(), lr, momentum)
        loss = case.run(model, DataLoader(data, size), optimiser)
        case.expect(all(modes), "The model must be put in training mode before it is used.")
        case.expect(not np.allclose(layer.weight.detach().T, W), "The weights must change. Each batch needs backward to find the gradients, and then step to use them before they are cleared.")  # fmt: skip
        return loss, torch.vstack([layer.weight.T, layer.bias]).detach()

    X = [[1, 2], [-1, 0.5], [0, -2], [2, 1], [-2, -1], [0.5, 0.5], [3, -1]]
    labels, W = [0, 1, 2, 1, 2, 0, 1], [[0.5, -1, 0], [1, 0.5, -0.5]]
    loss, weights = epoch(X, labels, W, size=3, lr=0.5)
    case.same(weights, gives=..., what="W and b afterwards", atol=1e-5)
    case.same(loss, gives=..., what="the loss", atol=1e-5)
    loss, weights = epoch(X[:5], labels[:5], W, size=2, lr=0.2, momentum=0.9)
    case.same(weights, gives=..., what="W and b afterwards", atol=1e-5, hint="This optimiser has momentum. Leave the update to it.")  # fmt: skip
    case.same(loss, gives=..., what="the loss", atol=1e-5)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        n, d, k, size = map(int, rng.integers(2, 7, size=4))
        X, labels, W = rng.normal(size=(n, d)), rng.integers(k, size=n), rng.normal(size=(d, k))
        A, expected, losses = np.c_[X, np.ones(n)], np.vstack([W, np.zeros(k)]), []
        for rows in np.split(np.arange(n), range(size, n, size)):
            P, Y = np.exp(A[rows] @ expected), np.eye(k)[labels[rows]]
            P /= P.sum(axis=1, keepdims=True)
            losses += list(-np.log(P[Y == 1]))
            expected = expected - 0.3 * A[rows].T @ (P - Y) / len(rows)
        loss, weights = epoch(X, labels, W, size, lr=0.3)
        case.same(weights, gives=expected, what="W and b afterwards", atol=1e-4)
        case.same(loss, gives=np.mean(losses), what="the loss", atol=1e-4)
    ### END HIDDEN TESTS


# %% [markdown] id="two_switches"
# To measure a model you need two switches, and neither does the other's job. `model.eval()` changes
# **what is computed**: dropout stops, and batch normalisation uses its stored averages.
# `torch.no_grad()` changes **what is remembered**: no graph is kept, which saves memory and time.

# %% [markdown] id="evaluate_model_task"
# ### Exercise: evaluation
#
# `model` and `loader` are as before. Run the model in evaluation mode, without recording a graph.
# Return the pair `(loss, accuracy)`: the mean cross-entropy over all the samples, and the fraction of
# them, from 0 to 1, whose largest logit is at the true label. The last batch may be short, and there
# are no ties. You may leave the model in either mode.


# %% answer="evaluate_model"
def evaluate_model(model: nn.Module, loader: DataLoader) -> tuple[float, float]:
    """The mean loss and the accuracy over all the loader's samples."""
    ### BEGIN SOLUTION
    model.eval()
    loss, right = 0.0, 0
    with torch.no_grad():
        for X, labels in loader:
            Z = model(X)
            loss += F.cross_entropy(Z, labels).item() * len(X)
            right += (Z.argmax(dim=1) == labels).sum().item()
    n = len(loader.dataset)
    return loss / n, right / n
    ### END SOLUTION


# %% test="evaluate_model" points=2
@course_lib.check
def evaluate_model_test(case):
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    def scores(Z, labels, size):
        Z = torch.tensor(Z, dtype=torch.float32)
        layer, modes, graphs = torch.nn.Linear(Z.shape[1], Z.shape[1], bias=False), [], []
        layer.weight.data[:] = 2 * torch.eye(Z.shape[1])
        layer.register_forward_pre_hook(lambda part, _: modes.append(part.training))
        layer.register_forward_pre_hook(lambda *_: graphs.append(torch.is_grad_enabled()))
        loader = DataLoader(TensorDataset(Z / 2, torch.tensor(labels)), size)  # doubled again
        got = case.run(torch.nn.Sequential(layer), loader)
        case.expect(not any(modes), "The model must be put in evaluation mode before it is used. no_grad does not do that.")  # fmt: skip
        case.expect(not any(graphs), "No graph may be recorded while the model runs. eval does not see to that.")  # fmt: skip
        return got

    Z = [[2, 0, -1], [0.5, 1, 3], [1, 4, 0], [0, 1, 2], [3, -1, 1], [-2, 0, 1], [1, 2.5, 0]]
    case.same(scores(Z, [0, 2, 1, 0, 0, 1, 1], size=3), gives=..., what="loss and accuracy", atol=1e-5)  # fmt: skip
    Z = [[0.3, 1.7], [2.2, -0.4], [-1.1, 0.6], [1.4, 0.9], [-0.8, -2.5], [0.2, 2.6], [1.9, 0.1], [0.7, 1.2]]  # fmt: skip
    case.same(scores(Z, [1, 0, 0, 1, 0, 1, 0, 1], size=5), gives=..., what="loss and accuracy", atol=1e-5, hint="Three of the first batch's five samples are classed rightly, and all three of the second's.")  # fmt: skip
    case.same(scores([[1, -1], [0, 2], [3, 1]], [1, 1, 1], size=8), gives=..., what="loss and accuracy", atol=1e-5)  # fmt: skip
    case.same(scores([[200, 0]], [1], size=1), gives=(200, 0), what="loss and accuracy", atol=1e-5, hint="The true class's probability underflows here. The loss must come from the logits.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        n, k, size = map(int, rng.integers(2, 9, size=3))
        Z, labels = rng.normal(size=(n, k)), rng.integers(k, size=n)
        true = Z[np.arange(n), labels]
        expected = np.mean(np.logaddexp.reduce(Z, axis=1) - true), np.mean(true == Z.max(axis=1))
        case.same(scores(Z, labels, size), gives=expected, what="loss and accuracy", atol=1e-5)
    ### END HIDDEN TESTS


# %% [markdown] id="silent_faults"
# ### Explore: two mistakes that raise no error
#
# Your module, loop and evaluation now train on 600 digits, three times from the same start. One run
# is correct. One has a softmax at the end of the model. The third takes the steps of a loop that never
# clears its gradients, by way of a momentum of 1.


# %% id="explore_faults" tags=["demo"]
@course_lib.demo("to_tensors", "TwoLayerNet", "train_epoch", "evaluate_model")
def explore_faults():
    (X, y), unseen, _ = training.digit_sets()
    loader = DataLoader(TensorDataset(*to_tensors(X[:600], y[:600])), batch_size=50, shuffle=True)
    validation = DataLoader(TensorDataset(*to_tensors(*unseen)), batch_size=500)

    def run(lr, fault):
        torch.manual_seed(0)
        model = TwoLayerNet(784, 32, 10, 0.1)
        if fault == "softmax twice":
            model = nn.Sequential(model, nn.Softmax(dim=1))
        momentum = 1 if fault == "never cleared" else 0
        optimiser = torch.optim.SGD(model.parameters(), lr=lr, momentum=momentum)
        losses = [float(train_epoch(model, loader, optimiser)) for _ in range(12)]
        return losses, float(evaluate_model(model, validation)[1])

    faults = ["correct", "softmax twice", "never cleared"]
    runs = {lr: {fault: run(lr, fault) for fault in faults} for lr in (0.01, 0.03, 0.1, 0.3, 1)}
    figures.explore_faults(runs)
    return runs


# %% [markdown] id="own_data"
# Start at a rate of 0.3. The correct run's loss falls towards zero. With two softmaxes the network
# still learns, but slowly, and its loss stays above the dashed floor that you derived. The run that
# never clears is ruined. Now move to 0.01: there that same run is the **best** of the three, because its
# piled-up gradients make up for a rate that is too low. A falling loss does not prove that a program
# is right.
#
# ## Your own data
#
# So far the course has handed you arrays. Real data comes as files, and a table usually as a CSV file
# like this one:
#
# ```text
# length,species,mass
# 39.1,Adelie,3750
# 46.5,"Gentoo, juvenile",4400
# ,Adelie,3250
# ```
#
# Everything in it is text, the classes have names and not numbers, and one bird was not measured.
# Splitting at commas would cut the second bird's species in two, so use Python's `csv` module.
# `csv.DictReader(file)` yields each row as a dictionary from column name to text, and passes over
# blank lines. Open the file with `newline=""` and `encoding="utf-8-sig"`. That encoding drops the
# invisible **byte-order mark** which a spreadsheet may put before the first column's name.

# %% [markdown] id="read_table_task"
# ### Exercise: a data set from a CSV file
#
# The UTF-8 file at `path` may begin with a byte-order mark. Its first line names the columns. The
# column named `target`, which may stand anywhere, holds each row's class as text. Each of the other
# columns, of which there is at least one, holds a number. Leave out every row that has an empty cell.
# At least one row will remain.
#
# Return `(dataset, classes)`. `classes` is the list of the distinct class names in the remaining rows,
# as `sorted` orders them. `dataset` is a `TensorDataset` of `float32` features (n, d) and `int64`
# labels (n,), with rows and columns in the file's order. A label is its class's position in `classes`.
# Do not rescale the features.


# %% answer="read_table"
def read_table(path: Path, target: str) -> tuple[TensorDataset, list[str]]:
    """The complete rows of a CSV file as a data set, and the name of each class."""
    ### BEGIN SOLUTION
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if all(row.values())]
    names = [row.pop(target) for row in rows]
    classes = sorted(set(names))
    features = [[float(text) for text in row.values()] for row in rows]
    labels = [classes.index(name) for name in names]
    return TensorDataset(*to_tensors(np.array(features), np.array(labels))), classes
    ### END SOLUTION


# %% test="read_table" points=3
@course_lib.check
def read_table_test(case):
    from pathlib import Path
    from tempfile import TemporaryDirectory

    import torch

    def try_table(lines, target, X, labels, classes, about=None):
        class Table(type(Path())):
            def __repr__(self):
                return "\n".join([self.name, *lines])

        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Table(folder, "table.csv")
            path.write_bytes("".join(line + "\r\n" for line in lines).encode())
            try:
                got = case.run(path, target)
            finally:
                case.expect(not (about and case.last.error), about)
        case.expect(isinstance(got, tuple | list) and len(got) == 2 and isinstance(got[0], torch.utils.data.TensorDataset) and len(got[0].tensors) == 2, "The result must be a pair: a TensorDataset of features and labels, and then the classes.")  # fmt: skip
        case.expect(len(got[0]) == len(X), about or "The data set must have one sample for each row below the header.", mistakes={
            "The first row of data is missing. Is the header skipped twice? csv.DictReader reads it for you.": not about and np.array_equal(got[0].tensors[0].tolist(), X[1:]),
        })  # fmt: skip
        case.expect(list(got[1]) == classes, about or "classes must list each name once, in sorted order.")  # fmt: skip
        features, numbers = got[0].tensors
        case.same(features, gives=X, what="the features")
        case.same(numbers, gives=labels, what="the labels")
        case.expect(features.dtype == torch.float32, "The features must be float32.")
        case.expect(numbers.dtype == torch.int64, "The labels must be int64.")

    try_table(["width,height,kind", "1.5,2,pear", "3,-4.5,apple", "0.25,6,pear", "7,8,fig"], "kind", [[1.5, 2], [3, -4.5], [0.25, 6], [7, 8]], [2, 0, 2, 1], ["apple", "fig", "pear"])  # fmt: skip
    try_table(["b,sort,a", "1,y,2", "3,x,4"], "sort", [[1, 2], [3, 4]], [1, 0], ["x", "y"], "The class must come from the column named target, wherever that stands.")  # fmt: skip
    try_table(["a,b,c", "1,,w", "2,3,z", "4,5,", "6,7,x"], "c", [[2, 3], [6, 7]], [1, 0], ["x", "z"], "A row with an empty cell must be left out, before the classes are listed.")  # fmt: skip
    try_table(["a,c", "1,x", ",y", ",z", "2,w"], "c", [[1], [2]], [1, 0], ["w", "x"], "Incomplete rows that follow one another must all be left out. Removing an item from a list while looping over it skips the next one.")  # fmt: skip
    try_table(["a,c", "0,x"], "c", [[0]], [0], ["x"], "A single row with a single feature is a table too, and a 0 is not an empty cell.")  # fmt: skip
    try_table(["a,c", '1,"x,y"', "2,z"], "c", [[1], [2]], [0, 1], ["x,y", "z"], "A comma between quotes belongs to its cell. The csv module knows that.")  # fmt: skip
    try_table(["\ufeffc,a", "猫,1", "é,2"], "c", [[1], [2]], [1, 0], ["é", "猫"], "This UTF-8 file begins with a byte-order mark, which must not become part of the first column's name.")  # fmt: skip
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        n, d = rng.integers(2, 7, size=2)
        X, names = rng.normal(size=(n, d)).round(3), rng.choice(list("pqrs"), size=n)
        table = np.vstack([[f"f{j}" for j in range(d)], X.astype(str)])
        table = np.insert(table, rng.integers(d + 1), ["t", *names], axis=1)
        classes, labels = np.unique(names, return_inverse=True)
        try_table([",".join(row) for row in table], "t", X, labels, list(classes))
    ### END HIDDEN TESTS


# %% id="classify_penguins" tags=["demo"]
@course_lib.demo("read_table", "TwoLayerNet", "train_epoch", "evaluate_model")
def classify_penguins():
    dataset, classes = read_table(datasets.DATA / "penguins.csv", "species")
    X, labels = dataset.tensors
    torch.manual_seed(0)
    seen, unseen = torch.randperm(len(X)).split(250)
    standardised = (X - X[seen].mean(dim=0)) / X[seen].std(dim=0)
    accuracy = {}
    for name, inputs in [("as read", X), ("standardised", standardised)]:
        model = TwoLayerNet(4, 16, len(classes), 0.1)
        optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
        loader = DataLoader(TensorDataset(inputs[seen], labels[seen]), batch_size=25, shuffle=True)
        for _ in range(20):
            train_epoch(model, loader, optimiser)
        held_out = DataLoader(TensorDataset(inputs[unseen], labels[unseen]), batch_size=100)
        accuracy[name] = float(evaluate_model(model, held_out)[1])
        print(f"Features {name}: {accuracy[name]:.0%} of {len(unseen)} unseen birds are right.")
    return accuracy


# %% [markdown] id="images"
# That is a whole project, from a file to a score, in a dozen lines. It also shows what the library
# does not do for you. With masses in the thousands beside lengths in the tens, the network does no
# better than to name one species every time. Standardised, with the mean and spread of the
# **training** rows, the same features tell nearly every bird.
#
# Images need a different conversion. A file holds a grid of pixels, each with a byte from 0 to 255 for
# each colour, or **channel**, so a stack of images is (n, height, width, channels). PyTorch's
# convolutions want the channels **before** the rows and columns.

# %% [markdown] id="image_batch_task"
# ### Exercise: a batch of images
#
# `images` is a NumPy array of `uint8`, of shape (n, height, width, channels). Return the same pictures
# as a `float32` tensor of shape (n, channels, height, width), scaled so that a byte of 0 becomes 0 and
# a byte of 255 becomes 1.


# %% answer="image_batch"
def image_batch(images: Array) -> Tensor:
    """Bytes (n, height, width, channels) as floats (n, channels, height, width) from 0 to 1."""
    ### BEGIN SOLUTION
    pixels = torch.tensor(images, dtype=torch.float32)
    return pixels.permute(0, 3, 1, 2) / 255
    ### END SOLUTION


# %% test="image_batch" points=1
@course_lib.check
def image_batch_test(case):
    import torch

    def try_on(images):
        batch = case.run(images.astype(np.uint8))
        case.same(batch, gives=np.stack([images[..., c] for c in range(images.shape[3])], axis=1) / 255, what="the batch")  # fmt: skip
        case.expect(torch.is_tensor(batch) and batch.dtype == torch.float32, "The result must be a tensor of float32.")  # fmt: skip

    try_on(np.arange(24).reshape(1, 2, 4, 3) * 10 + 5)
    try_on(np.array([0, 51, 102, 255]).reshape(2, 2, 1, 1))
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(4):
        try_on(rng.integers(256, size=rng.integers(1, 5, size=4)))
    ### END HIDDEN TESTS


# %% [markdown] id="folders"
# The usual way to label images is to keep a folder for each class. The code below makes such a folder
# from a few digits, and reads it back. Its function `read_images` will read yours too: it turns each
# photograph upright, and crops and shrinks it to one size.


# %% id="read_a_folder" tags=["demo"]
@course_lib.demo("image_batch")
def read_a_folder():
    from tempfile import TemporaryDirectory

    from PIL import Image, ImageOps

    def read_images(folder, side):
        """folder/<class>/<picture> as a data set of colour images, and the name of each class."""
        kinds = {".png", ".jpg", ".jpeg"}
        paths = sorted(Path(folder).glob("[!.]*/[!.]*"))
        paths = [path for path in paths if path.suffix.lower() in kinds]
        classes = sorted({path.parent.name for path in paths})
        upright = (ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in paths)
        images = np.stack([ImageOps.fit(image, (side, side)) for image in upright])
        labels = torch.tensor([classes.index(path.parent.name) for path in paths])
        return TensorDataset(image_batch(images), labels), classes

    X, y = datasets.digits()
    with TemporaryDirectory() as folder:
        for name, digit in [("seven", 7), ("three", 3)]:
            Path(folder, name).mkdir()
            for i, pixels in enumerate(X[y == digit][:4]):
                picture = Image.fromarray(np.uint8(255 - 255 * pixels.reshape(28, 28)))
                picture.save(Path(folder, name, f"{i}.png"))
        dataset, classes = read_images(folder, side=32)
    images, labels = dataset.tensors
    print("Images:", tuple(images.shape), " Classes:", classes, " Labels:", labels.tolist())
    figures.moved_and_reshaped(images.detach().numpy())
    return dataset, classes


# %% [markdown] id="convolutions"
# The upper row is the first channel of each image in your batch. The lower row is what a network would
# see if the array had been reshaped, with its axes left in place. The shape is the same, so no error
# would tell you. Always look at a few samples just as they go into the model.
#
# ## Convolutions as modules
#
# Chapter 11's convolutional network took a page of index arithmetic, most of it for the backward pass.
# Here are its parts as modules.
#
# | Module | Takes | Gives |
# |---|---|---|
# | `nn.Conv2d(c_in, c_out, 5)` | (n, c_in, m, m) | (n, c_out, m - 4, m - 4) |
# | `nn.MaxPool2d(2)` | (n, c, m, m) | (n, c, m // 2, m // 2) |
# | `nn.Flatten()` | (n, c, m, m) | (n, c × m × m) |
#
# Like your `conv2d`, PyTorch's convolution does not flip its kernel. A convolution works on images of
# any size, but the `nn.Linear` after it must be told how many numbers will arrive.

# %% [markdown] id="small_convnet_task"
# ### Exercise: build it
#
# Return a module that maps images (n, channels, side, side) to logits (n, k), for any `side` of 16 or
# more, odd or even. In order, it has
#
# 1. an `nn.Conv2d` with 8 kernels of 5 by 5, then the ReLU, then 2 by 2 max pooling;
# 2. the same again, with 16 kernels;
# 3. flattening, as `nn.Flatten` does it, and one `nn.Linear`.
#
# Keep PyTorch's defaults: every layer has a bias, and a convolution has stride 1 and no padding.


# %% answer="small_convnet"
def small_convnet(channels: int, side: int, k: int) -> nn.Module:
    """A LeNet-style network from images (n, channels, side, side) to logits (n, k)."""
    ### BEGIN SOLUTION
    last_side = ((side - 4) // 2 - 4) // 2
    first = [nn.Conv2d(channels, 8, 5), nn.ReLU(), nn.MaxPool2d(2)]
    second = [nn.Conv2d(8, 16, 5), nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*first, *second, nn.Flatten(), nn.Linear(16 * last_side**2, k))
    ### END SOLUTION


# %% test="small_convnet" points=3
@course_lib.check
def small_convnet_test(case):
    import torch

    def filled(shape):
        return np.sin(np.arange(np.prod(shape)) ** 2.0).reshape(shape)

    def logits(X, k):
        _, channels, side, _ = X.shape
        model, X = case.run(channels, side, k), torch.tensor(X, dtype=torch.float32)
        case.expect(isinstance(model, torch.nn.Module), "The result must be a module.")
        convolutions = [part for part in model.modules() if isinstance(part, torch.nn.Conv2d)]
        convolutions.sort(key=lambda part: part.out_channels)
        dense = [part for part in model.modules() if isinstance(part, torch.nn.Linear)]
        case.expect((len(convolutions), len(dense)) == (2, 1), "The module must hold two nn.Conv2d and one nn.Linear.")  # fmt: skip
        case.expect([(part.out_channels, *part.kernel_size) for part in convolutions] == [(8, 5, 5), (16, 5, 5)], "The convolutions must have 8 and 16 kernels, each of 5 by 5.")  # fmt: skip
        case.expect(all(part.stride == (1, 1) for part in convolutions), "The convolutions must have a stride of 1. A square kernel needs just one size, and the number after it is the stride.")  # fmt: skip
        case.expect(convolutions[0].in_channels in (0, channels), "The first convolution must take as many channels as the images have.")  # fmt: skip
        try:
            model(X)
        except RuntimeError as error:
            case.expect("mat1" not in str(error), "The last layer must get one flat row for each image, and have as many inputs as that row is long. Follow this side through the layers.")  # fmt: skip
            raise
        parameters = [each for part in convolutions + dense for each in part.parameters()]
        case.expect(len(parameters) == 6, "Every layer must have a bias.")
        for parameter in parameters:
            parameter.data[:] = torch.tensor(filled(parameter.shape)) / 4
        return model(X), [each.detach().numpy() for each in parameters]

    case.same(logits(filled((2, 1, 28, 28)), 3)[0], gives=..., what="its logits", atol=1e-3)
    case.same(logits(filled((1, 3, 16, 16)), 2)[0], gives=..., what="its logits", atol=1e-3)
    case.same(logits(filled((1, 2, 23, 23)), 1)[0], gives=..., what="its logits", atol=1e-3)
    case.same(logits(filled((1, 1, 34, 34)), 2)[0], gives=..., what="its logits", atol=1e-3)
    ### BEGIN HIDDEN TESTS
    for rng in case.hidden(3):
        channels, side, k = map(int, rng.integers([1, 16, 2], [4, 33, 6]))
        A = rng.normal(size=(2, channels, side, side))
        Z, (K1, b1, K2, b2, W, b) = logits(A, k)
        for K, bias in [(K1, b1), (K2, b2)]:
            patches = np.lib.stride_tricks.sliding_window_view(A, (5, 5), (2, 3))
            A = np.einsum("ncijuv,ocuv->noij", patches, K) + bias[:, None, None]
            m = A.shape[2] // 2
            A = A[..., : 2 * m, : 2 * m].reshape(2, -1, m, 2, m, 2).max(axis=(3, 5)).clip(0)
        case.same(Z, gives=A.reshape(2, -1) @ W.T + b, what="its logits", atol=1e-3)
    ### END HIDDEN TESTS


# %% [markdown] id="saving"
# Your loop and your evaluation never asked what kind of model they were given, so they train this one
# unchanged, here with Adam.
#
# A trained model is worth keeping. `model.state_dict()` is a dictionary of its tensors by name, and
# `torch.save` writes that to a file. The file holds numbers and no code. To use it, build the same
# module again and call its `load_state_dict`. Saving whenever the validation loss is the lowest so far
# is chapter 10's early stopping.


# %% id="train_on_digits" tags=["demo"]
@course_lib.demo("to_tensors", "small_convnet", "train_epoch", "evaluate_model")
def train_on_digits():
    from tempfile import TemporaryDirectory

    tensors = [to_tensors(X, y) for X, y in training.digit_sets()]
    seen, validation, test = (TensorDataset(X.reshape(-1, 1, 28, 28), y) for X, y in tensors)
    loader, history = DataLoader(seen, batch_size=50, shuffle=True), []
    torch.manual_seed(0)
    model = small_convnet(1, 28, 10)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.005)
    with TemporaryDirectory() as folder:
        for _ in range(5):
            training_loss = float(train_epoch(model, loader, optimiser))
            loss = float(evaluate_model(model, DataLoader(validation, batch_size=250))[0])
            if all(loss < earlier for _, earlier in history):
                torch.save(model.state_dict(), Path(folder, "best.pt"))
            history.append((training_loss, loss))
        fresh, test_loader = small_convnet(1, 28, 10), DataLoader(test, batch_size=250)
        before = float(evaluate_model(fresh, test_loader)[1])
        fresh.load_state_dict(torch.load(Path(folder, "best.pt"), weights_only=True))
    after = float(evaluate_model(fresh, test_loader)[1])
    figures.learning_curves(np.array(history))
    print(f"Test accuracy of a new module: {before:.1%}. With the saved weights: {after:.1%}.")
    return history, before, after


# %% [markdown] id="devices"
# A new module can only guess, and with the saved weights it reads about 96% of the test digits.
# In the first epoch the training loss is far above the validation loss. That is no
# miracle: one is averaged while the network is still learning, and the other is measured after.
#
# `weights_only=True` refuses a file that holds more than tensors and plain values. It is the default,
# and if you turn it off, loading a stranger's file can run the stranger's code.
#
# ### A device
#
# Every tensor lives on a **device**: the CPU, or a graphics card (GPU), which does large matrix
# products many times faster. This is the main thing that NumPy cannot offer. The tensors in one
# operation must be on the same device, so move the model once and each batch as it comes:
#
# ```python
# device = "cuda" if torch.cuda.is_available() else "cpu"
# model.to(device)                            # before you make the optimiser
# X, labels = X.to(device), labels.to(device)  # inside the loop
# ```
#
# A module is moved in place, whereas a tensor's `to` returns a new tensor. Bring a result back with
# `cpu()` before you give it to NumPy. Nothing in this chapter needs a GPU.
#
# ## Is it really the same?
#
# We have said all along that PyTorch computes what you derived. Let us test that. The demo gives the
# course's NumPy code and PyTorch the same random numbers, in `float64`, and prints the largest
# difference in the results and in the gradients. On the NumPy side, each gradient comes from a formula
# that you derived or from chapter 9's engine. On the other, it comes from `backward`.


# %% id="compare_libraries" tags=["demo"]
@course_lib.demo()
def compare_libraries():
    from course_lib.models import engine, transformer

    rng, gaps = np.random.default_rng(0), {}

    def compare(name, function, inputs, value, grad, gradients):
        leaves = [torch.tensor(each, requires_grad=True) for each in inputs]
        result = function(*leaves)
        result.backward(torch.tensor(grad))
        slopes = [abs(leaf.grad.numpy() - ours).max() for leaf, ours in zip(leaves, gradients)]
        gaps[name] = abs(result.detach().numpy() - value).max(), max(slopes)
        print(f"{name:20} values {gaps[name][0]:7.0e}   gradients {gaps[name][1]:7.0e}")

    X, W, b, dZ = (rng.normal(size=shape) for shape in [(6, 4), (4, 3), 3, (6, 3)])
    Z, (ours,) = nets.outputs([(W, b)], X), nets.backward([(W, b)], [X], dZ)
    compare("Dense layer", lambda W, b: F.linear(torch.tensor(X), W.T, b), [W, b], Z, dZ, ours)

    labels = rng.integers(3, size=6)
    loss, ours = nets.class_loss(Z, labels)
    compare("Cross-entropy", lambda Z: F.cross_entropy(Z, torch.tensor(labels)), [Z], loss, 1.0, [ours])  # fmt: skip

    def convolve(images, kernels):  # Chapter 11 keeps the channels last.
        return F.conv2d(images.permute(0, 3, 1, 2), kernels.permute(3, 2, 0, 1)).permute(0, 2, 3, 1)

    *inputs, dZ = (rng.normal(size=shape) for shape in [(2, 7, 7, 3), (3, 3, 3, 4), (2, 5, 5, 4)])
    ours = convnet.convolve_backward(dZ, *inputs)
    compare("Convolution", convolve, inputs, convnet.convolve(*inputs), dZ, ours)

    X, dZ = rng.normal(size=(2, 4, 6))
    Z = transformer.normalised(leaf := engine.leaf("X", X))
    ours = engine.gradients_of((Z * dZ).total())[leaf]
    compare("Layer normalisation", lambda X: F.layer_norm(X, [6]), [X], Z.value, dZ, [ours])

    def attend(Q, K, V):
        return F.scaled_dot_product_attention(Q, K, V, is_causal=True)

    (*inputs, dZ), mask = rng.normal(size=(4, 2, 5, 3)), np.tri(5, dtype=bool)
    Q, K_T, V = map(engine.leaf, "QKV", [inputs[0], inputs[1].swapaxes(1, 2), inputs[2]])
    powers = mask * engine.record("exp", np.exp, lambda g, S: g * np.exp(S), Q @ K_T / 3**0.5)
    mixed = powers @ V / (powers @ np.ones((5, 1)))
    Z, slopes = mixed.value, engine.gradients_of((mixed * dZ).total())
    ours = slopes[Q], slopes[K_T].swapaxes(1, 2), slopes[V]
    compare("Attention", attend, inputs, Z, dZ, ours)

    class Bowl:  # The loss is the sum of the fourth powers of the weights.
        def initial_parameters(self, rng):
            return {"w": X}

        def gradients(self, parameters, *batch):
            return {"w": 4 * parameters["w"] ** 3}

    *_, ours = transformer.adam(Bowl(), [(0, 0)] * 20, 0.1, rng)
    w = torch.tensor(X, requires_grad=True)
    optimiser = torch.optim.Adam([w], lr=0.1)
    for _ in range(20):
        (w.grad,) = torch.autograd.grad((w**4).sum(), w)
        optimiser.step()
    gaps["Adam"] = (abs(w.detach().numpy() - ours["w"]).max(),)
    print(f"{'Adam, 20 steps':20} values {gaps['Adam'][0]:7.0e}")
    return gaps


# %% [markdown] id="project"
# No difference is larger than rounding in the last digits of a `float64`. The library has more
# operations than you wrote, and faster ones, but there is no other mathematics inside it.
#
# ## The project
#
# You now have all that you need to answer a question of your own. [The project](16_project.ipynb) has
# the brief, a section to fill for each part of the marking scheme, and a worked report. It takes 15 to 20
# hours, and is not part of this notebook's points.

# %% [markdown] id="questions"
# ## Questions to think about
#
# **1.** To stop early without a file, someone writes `best = model.state_dict()` at the best epoch,
# trains on, and finally calls `model.load_state_dict(best)`. Which weights does the model then have?
#
# <details><summary>Answer</summary>
#
# Those of the last epoch. The dictionary's tensors share their memory with the parameters, and the
# optimiser changes those in place, so `best` moved along with the model. Keep
# `copy.deepcopy(model.state_dict())` instead, or save to a file.
#
# </details>
#
# **2.** A regression model ends in `nn.Linear(q, 1)`, its targets `y` have shape (n,), and the loss is
# `F.mse_loss(model(X), y)`. PyTorch only warns. What does the model learn?
#
# <details><summary>Answer</summary>
#
# To predict the mean of `y` for every input. This is chapter 0's bug: (n, 1) minus (n,) broadcasts to
# (n, n), so each prediction is compared with every target in its batch, and the number closest to them
# all is their mean. Give the two the same shape.
#
# </details>
#
# **3.** Your batch of 128 does not fit in memory, but 32 samples do. How can you take exactly the step
# that the whole batch would give?
#
# <details><summary>Answer</summary>
#
# Clear the gradients once. For each of the four pieces, call `backward` on a quarter of its mean loss.
# Then step once. The gradients add up to that of the mean over all 128. This fails if the model has
# batch normalisation, since each piece would be normalised by its own statistics.
#
# </details>

# %% [markdown] id="summary"
# ## Summary
#
# | You wrote | PyTorch has | Remember |
# |---|---|---|
# | arrays and `Node` | tensors | `float32` for features, `int64` for labels |
# | `backpropagate` | `backward` | It adds to `grad`, so clear that at each step |
# | `X @ W + b` | `nn.Linear` | It stores the transpose of `W` |
# | a list of layers | `nn.Module` | Make the parts in `__init__`, and set the mode |
# | `cross_entropy` | `F.cross_entropy` | It takes logits |
# | `sgd`, `adam_step` | `torch.optim` | It sees only the parameters and their gradients |
# | `minibatches` | `DataLoader` | The last batch may be short |
# | `conv2d` | `nn.Conv2d` | Channels come before rows and columns |
#
# The library takes over the derivatives and the bookkeeping. The data, the loss, the honest test and
# the question of whether the result makes sense are still yours.

# %% [markdown] id="reading"
# ## Further reading
#
# - PyTorch's tutorial
#   [Saving and Loading Models](https://docs.pytorch.org/tutorials/beginner/saving_loading_models.html):
#   checkpoints from which training can go on, and moving weights between models and devices.
# - Karpathy, [A Recipe for Training Neural Networks](https://karpathy.github.io/2019/04/25/recipe/):
#   an order of work that catches silent mistakes early. Read it before you begin the project.
