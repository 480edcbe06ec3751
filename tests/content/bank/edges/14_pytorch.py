"""Right answers in other styles, and PyTorch's usual errors."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from tests.content.bank import right, wrong


@right("autograd_gradient")
def as_a_tensor_with_a_graph(f, x):
    leaf = torch.from_numpy(x).requires_grad_()
    return torch.autograd.grad(f(leaf), leaf, create_graph=True)[0]


@wrong("autograd_gradient", says="No graph leads to this value")
def not_marked(f, x):
    leaf = torch.tensor(x)
    f(leaf).backward()
    return leaf.grad


@right("autograd_descent")
def with_an_optimiser(f, start, lr, steps):
    x = nn.Parameter(start.clone())
    optimiser = torch.optim.SGD([x], lr)
    for _ in range(steps):
        f(x).backward()
        optimiser.step()
        optimiser.zero_grad()
    return x


@wrong("autograd_descent", says="only inside torch.no_grad()")
def update_is_recorded(f, start, lr, steps):
    x = start.clone().requires_grad_()
    f(x).backward()
    x -= lr * x.grad


@wrong("autograd_descent", says="no longer the marked leaf")
def update_makes_a_new_tensor(f, start, lr, steps):
    x = start.clone().requires_grad_()
    for _ in range(steps):
        f(x).backward()
        x = x - lr * x.grad
    return x


@wrong("autograd_descent", says="changes its argument start")
def detached_but_not_copied(f, start, lr, steps):
    x = start.detach().requires_grad_()
    for _ in range(steps):
        x.data -= lr * torch.autograd.grad(f(x), x)[0]
    return x


@wrong("autograd_descent", says="uses up its graph")
def one_forward_pass(f, start, lr, steps):
    loss = f(start.clone().requires_grad_())
    for _ in range(steps):
        loss.backward()
    return start


@wrong("to_linear", says="a plain tensor cannot replace it")
def assigns_a_tensor(W, b):
    nn.Linear(*W.shape).weight = torch.tensor(W.T)


@wrong("to_linear", says="Make a tensor of it first")
def copies_an_array(W, b):
    nn.Linear(*W.shape).weight.data.copy_(W.T)


@wrong("port_network", says="A layer is made first")
def class_in_place_of_a_layer(V, gamma, W, theta):
    return nn.Sequential(nn.Linear(*V.shape), nn.Sigmoid)


@wrong("port_network", says="Tensors of two types")
def double_precision(V, gamma, W, theta):
    return nn.Sequential(nn.Linear(*V.shape), nn.Linear(*W.shape)).double()


@right("TwoLayerNet")
class Functional(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        self.last, self.first, self.p = nn.Linear(q, k), nn.Linear(d, q), p

    def forward(self, X):
        return self.last(F.dropout(self.first(X), self.p, self.training).clamp(min=0))


@wrong("TwoLayerNet", says="through super()")
class WithoutSuper(nn.Module):
    def __init__(self, d, q, k, p):
        self.first = nn.Linear(d, q)


@wrong("TwoLayerNet", says="no method called forward")
class WithoutForward(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(d, q), nn.Linear(q, k))


@wrong("TwoLayerNet", says="and on nothing else")
class DropsInputsToo(Functional):
    def forward(self, X):
        return super().forward(F.dropout(X, self.p, self.training))


@right("train_epoch")
def clears_last_and_returns_a_tensor(model, loader, optimiser):
    losses = []
    for X, labels in loader:
        losses.append(nn.CrossEntropyLoss(reduction="none")(model.train().forward(X), labels))
        losses[-1].mean().backward()
        optimiser.step()
        model.zero_grad()
    return torch.cat(losses).mean()


@wrong("train_epoch", says="takes the logits first")
def labels_first(model, loader, optimiser):
    return [F.cross_entropy(labels, model(X)) for X, labels in loader]


@wrong("train_epoch", says="make that first")
def loss_is_not_made(model, loader, optimiser):
    return [nn.CrossEntropyLoss(model(X), labels) for X, labels in loader]


@right("evaluate_model")
@torch.inference_mode()
def all_at_once(model, loader):
    X, labels = map(torch.cat, zip(*loader))
    Z = model.eval()(X)
    return [F.cross_entropy(Z, labels), (Z.argmax(1) == labels).float().mean()]


@wrong("evaluate_model", says="needs a tensor of floats")
def mean_of_truth_values(model, loader):
    return [(model(X).argmax(1) == labels).mean() for X, labels in loader]


@wrong("evaluate_model", says="NumPy cannot follow a graph")
def through_numpy(model, loader):
    return [np.exp(model(X)) for X, _ in loader]


@wrong("read_table", says="Convert the text first")
def text_in_a_tensor(path, target):
    return torch.tensor([line.split(",") for line in path.read_text().splitlines()])


@right("small_convnet")
def lazy_and_pooled_first(channels, side, k):
    stages = [nn.Sequential(nn.LazyConv2d(c, 5), nn.MaxPool2d(2), nn.ReLU()) for c in (8, 16)]
    return nn.Sequential(*stages, nn.Flatten(), nn.LazyLinear(k))
