"""Answers to chapter 14, written from the task text alone."""

import copy
import csv
import io
import math
from collections import OrderedDict
from functools import reduce
from pathlib import Path
from statistics import fmean

import numpy as np
import sympy as sp
import torch
from torch import nn
from torch.autograd.functional import jacobian
from torch.nn import functional as F
from torch.nn.utils import vector_to_parameters
from torch.utils.data import TensorDataset

from tests import harness
from tests.content.bank import right, wrong

SOLVED = harness.exercises("14_pytorch")["to_tensors"].namespace
to_tensors = SOLVED["to_tensors"]
autograd_gradient = SOLVED["autograd_gradient"]
to_linear = SOLVED["to_linear"]


@right("to_tensors")
def by_typed_constructors(X, labels):
    return torch.FloatTensor([[float(v) for v in row] for row in X]), torch.LongTensor(
        [int(t) for t in labels]
    )


@right("to_tensors")
def converted_in_numpy(X, labels):
    wanted = [(X, "float32"), (labels, "int64")]
    print(X.dtype, labels.dtype)
    return tuple(torch.from_numpy(np.array(a, dtype=kind, order="C")) for a, kind in wanted)


@wrong("to_tensors", says="must be float32")
def conversions_thrown_away(X, labels):
    X, labels = torch.tensor(X), torch.tensor(labels)
    X.to(torch.float32)
    labels.to(torch.int64)
    return X, labels


@wrong("to_tensors", says="That is NumPy's name")
def astype_on_a_tensor(X, labels):
    return torch.tensor(X).astype(torch.float32), torch.tensor(labels).astype(torch.int64)


@wrong("to_tensors", says="made a column")
def column_of_int32(X, labels):
    return torch.tensor(X).float(), torch.tensor(labels).int().reshape(-1, 1)


@right("autograd_gradient")
def by_jacobian(f, x):
    return jacobian(f, torch.tensor(x)).reshape(x.shape)


@right("autograd_gradient")
def by_a_nudge(f, x):
    nudge = nn.Parameter(torch.zeros(x.shape, dtype=torch.double))
    value = f(torch.tensor(x) + nudge)
    print("f(x) =", value.item())
    (slope,) = torch.autograd.grad(value.sum(), [nudge])
    return np.array(slope.tolist())


@wrong("autograd_gradient", says="the value that you return is None")
def result_of_backward(f, x):
    t = torch.tensor(x, requires_grad=True)
    gradient = f(t).backward()
    return gradient


@wrong("autograd_gradient", says="nothing asked for a gradient before it was computed")
def marked_too_late(f, x):
    t = torch.tensor(x)
    value = f(t)
    t.requires_grad_()
    value.backward()
    return t.grad


@wrong("autograd_gradient", says="lost the last digits")
def through_float32(f, x):
    t = torch.Tensor(x).double().requires_grad_()
    f(t).backward()
    return t.grad.numpy()


@right("uncleared_distance")
def as_a_sum(lr, g, t):
    i = sp.Dummy("i", integer=True)
    return sp.summation(lr * g * i, (i, 1, t))


@wrong("uncleared_distance", says="the area under a line")
def integrated(lr, g, t):
    return sp.integrate(lr * g * t, t)


@right("autograd_descent")
def with_a_closure(f, start, lr, steps):
    point = nn.Parameter(copy.deepcopy(start))
    optimiser = torch.optim.SGD([point], lr=lr)

    def closure():
        optimiser.zero_grad(set_to_none=False)
        value = f(point)
        value.backward()
        return value

    for _ in range(steps):
        optimiser.step(closure)
    return point.data


@right("autograd_descent")
def by_autograd_gradient(f, start, lr, steps):

    def one_step(point, _):
        return point - lr * torch.as_tensor(autograd_gradient(f, point.numpy()))

    return reduce(one_step, range(steps), start.clone())


@wrong("autograd_descent", says="a new tensor cut the graph")
def new_unmarked_tensor(f, start, lr, steps):
    x = start.clone().requires_grad_()
    for _ in range(steps):
        f(x).backward()
        with torch.no_grad():
            x = x - lr * x.grad
        x.grad = None
    return x


@wrong("autograd_descent", says="changes its argument start")
def shares_memory_with_start(f, start, lr, steps):
    x = start.detach().requires_grad_()
    for _ in range(steps):
        f(x).backward()
        with torch.no_grad():
            x -= lr * x.grad
        x.grad.zero_
    return x.detach()


@wrong("autograd_descent", says="found once, at the start")
def one_backward(f, start, lr, steps):
    x = start.clone().requires_grad_()
    f(x).backward()
    with torch.no_grad():
        for _ in range(steps):
            x -= lr * x.grad
    return x.detach()


@right("to_linear")
def by_state_dict(W, b):
    layer = nn.Linear(*W.shape)
    layer.load_state_dict(
        {"weight": torch.tensor(np.einsum("dq->qd", W).tolist()), "bias": torch.tensor(b.tolist())}
    )
    return layer


@right("to_linear")
def from_one_vector(W, b):
    layer = nn.Linear(in_features=len(W), out_features=len(b))
    numbers = [float(v) for unit in zip(*W) for v in unit] + [float(v) for v in b]
    vector_to_parameters(torch.tensor(numbers, dtype=torch.float32), layer.parameters())
    print(layer)
    return layer


@wrong("to_linear", says="A new layer starts with random ones")
def misspelt_weight(W, b):
    layer = nn.Linear(W.shape[0], W.shape[1])
    layer.weights = torch.tensor(W.T, dtype=torch.float32)
    layer.bias.data = torch.tensor(b, dtype=torch.float32)
    return layer


@wrong("to_linear", says="a plain tensor cannot replace it")
def plain_tensors(W, b):
    layer = nn.Linear(W.shape[0], W.shape[1])
    with torch.no_grad():
        layer.weight = torch.tensor(W.T).float()
        layer.bias = torch.tensor(b).float()
    return layer


@wrong("to_linear", says="must stay float32")
def left_as_float64(W, b):
    d, q = W.shape
    layer = nn.Linear(d, q)
    layer.weight = nn.Parameter(torch.tensor(W.T))
    layer.bias = nn.Parameter(torch.tensor(b))
    return layer


@right("port_network")
def as_its_own_class(V, gamma, W, theta):
    class Chapter6(nn.Module):
        def __init__(self):
            super().__init__()
            self.stages = nn.ModuleList(to_linear(M, -t) for M, t in [(V, gamma), (W, theta)])

        def forward(self, A):
            for stage in self.stages:
                A = 0.5 + 0.5 * torch.tanh(stage(A) / 2)
            return A

    return Chapter6()


@right("port_network")
def nested_and_named(V, gamma, W, theta):
    squash = nn.Sigmoid()
    return nn.Sequential(
        OrderedDict(
            hidden=nn.Sequential(to_linear(V, np.negative(gamma)), squash),
            output=nn.Sequential(to_linear(W, np.negative(theta)), squash),
        )
    )


@wrong("port_network", says="The thresholds are used as biases")
def biases_and_no_last_sigmoid(V, gamma, W, theta):
    return nn.Sequential(to_linear(V, gamma), nn.Sigmoid(), to_linear(W, theta))


@wrong("port_network", says="layers that are already made")
def sigmoid_not_made(V, gamma, W, theta):
    return nn.Sequential(to_linear(V, -gamma), nn.Sigmoid, to_linear(W, -theta), nn.Sigmoid)


@wrong("port_network", says="must be a module")
def plain_function(V, gamma, W, theta):
    first, second = to_linear(V, -gamma), to_linear(W, -theta)

    def network(X):
        return torch.sigmoid(second(torch.sigmoid(first(X))))

    return network


@right("TwoLayerNet")
class OwnDropout(nn.Module):
    def __init__(self, d, q, k, p):
        nn.Module.__init__(self)
        self.keep = 1 - p
        self.parts = nn.ModuleDict({"in": nn.Linear(d, q), "out": nn.Linear(q, k)})

    def forward(self, X):
        H = self.parts["in"](X).clamp(min=0)
        if self.training:
            H = H * (torch.rand_like(H) < self.keep) / (self.keep or 1.0)
        return self.parts["out"](H)


@right("TwoLayerNet")
class AddedModules(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        for i, part in enumerate(
            [nn.Linear(d, q), nn.ReLU(inplace=True), nn.Dropout(p), nn.Linear(q, k)]
        ):
            self.add_module(f"step{i}", part)

    def forward(self, X):
        return reduce(lambda A, part: part(A), self.children(), X)


@wrong("TwoLayerNet", says="stored on self, follows the mode")
class DropoutMadeInForward(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        self.first, self.second, self.p = nn.Linear(d, q), nn.Linear(q, k), p

    def forward(self, X):
        return self.second(nn.Dropout(self.p)(torch.relu(self.first(X))))


@wrong("TwoLayerNet", says="A plain list hides them")
class PartsInAList(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        self.layers = [nn.Linear(d, q), nn.ReLU(), nn.Dropout(1 - p), nn.Linear(q, k)]

    def forward(self, X):
        for layer in self.layers:
            X = layer(X)
        return X


@wrong("TwoLayerNet", says="dropout must act on the hidden units")
class DropoutThrownAway(nn.Module):
    def __init__(self, d, q, k, p):
        super().__init__()
        self.first = nn.Linear(d, q)
        self.drop = nn.Dropout(p)
        self.second = nn.Linear(q, k)

    def forward(self, X):
        H = F.relu(self.first(X))
        self.drop(H)
        return self.second(H)


@right("double_softmax_floor")
def from_the_counts(k):
    logits_and_counts = {1: 1, 0: k - 1}
    total = sum(count * sp.exp(z - 1) for z, count in logits_and_counts.items())
    return -sp.log(1 / total)


@wrong("double_softmax_floor", says="taken as probabilities")
def without_the_second_softmax(k):
    return -sp.log(sp.Integer(1))


@right("train_epoch")
def loss_by_logsumexp(model, loader, optimiser):
    model.train(True)
    seen = []
    for number, (X, labels) in enumerate(loader):
        Z = model(X)
        each = torch.logsumexp(Z, dim=1) - Z.gather(1, labels[:, None])[:, 0]
        for parameter in model.parameters():
            parameter.grad = None
        each.mean().backward()
        optimiser.step()
        seen += each.tolist()
        print("batch", number, fmean(seen))
    return fmean(seen)


@right("train_epoch")
def gradient_of_the_logits(model, loader, optimiser):
    def learn(X, labels):
        model.zero_grad()
        Z = model(X)
        one_hot = F.one_hot(labels, Z.shape[1]).to(Z.dtype)
        Z.backward((Z.detach().softmax(dim=1) - one_hot) / len(X))
        loss = nn.CrossEntropyLoss()(Z.detach(), labels).item()
        optimiser.step()
        return loss, len(X)

    model.train()
    losses, sizes = zip(*[learn(*batch) for batch in loader])
    return np.average(losses, weights=sizes)


@wrong("train_epoch", says="before they are cleared")
def cleared_before_the_step(model, loader, optimiser):
    model.train()
    total = 0.0
    for X, labels in loader:
        loss = F.cross_entropy(model(X), labels)
        loss.backward()
        optimiser.zero_grad()
        optimiser.step()
        total += loss.item() * len(X)
    return total / len(loader.dataset)


@wrong("train_epoch", says="must be put in training mode")
def mode_not_set(model, loader, optimiser):
    model.train
    total = 0.0
    for X, labels in loader:
        optimiser.zero_grad()
        loss = F.cross_entropy(model(X), labels)
        loss.backward()
        optimiser.step()
        total += loss.item() * len(X)
    return total / len(loader)


@wrong("train_epoch", says="Is the return inside the loop")
def return_in_the_loop(model, loader, optimiser):
    model.train()
    total, n = 0.0, 0
    for X, labels in loader:
        optimiser.zero_grad()
        loss = F.cross_entropy(model(X), labels)
        loss.backward()
        optimiser.step()
        total += loss.item() * len(X)
        n += len(X)
        return total / n


@right("evaluate_model")
@torch.inference_mode()
def all_at_once(model, loader):
    was_training = model.training
    model.train(False)
    try:
        Z, labels = map(torch.cat, zip(*[(model(X), t) for X, t in loader]))
    finally:
        model.train(was_training)
    right = Z.topk(1, dim=1).indices[:, 0].eq(labels)
    return F.nll_loss(Z.log_softmax(dim=1), labels).item(), right.sum().item() / len(labels)


@right("evaluate_model")
def sample_by_sample(model, loader):
    model.eval()
    losses, hits = [], []
    with torch.set_grad_enabled(False):
        for X, labels in loader:
            for row, t in zip(model(X).tolist(), labels.tolist()):
                top = max(row)
                losses.append(top - row[t] + math.log(sum(math.exp(z - top) for z in row)))
                hits.append(row[t] == top)
    print(sum(hits), "of", len(hits))
    return fmean(losses), fmean(hits)


@wrong("evaluate_model", says="No graph may be recorded")
def no_grad_without_with(model, loader):
    model.eval()
    torch.no_grad()
    loss = right = n = 0
    for X, labels in loader:
        Z = model(X)
        loss += F.cross_entropy(Z, labels, reduction="sum").item()
        right += (Z.argmax(dim=1) == labels).sum().item()
        n += len(X)
    return loss / n, right / n


@wrong("evaluate_model", says="The largest logit itself is compared")
def largest_value_and_mean_of_means(model, loader):
    model.eval()
    losses, right = [], 0
    with torch.no_grad():
        for X, labels in loader:
            Z = model(X)
            losses.append(F.cross_entropy(Z, labels).item())
            right += (Z.max(dim=1)[0] == labels).sum().item()
    return np.mean(losses), right / len(loader.dataset)


@wrong("evaluate_model", says="counted at the full batch size")
def every_batch_full(model, loader):
    model.eval()
    loss = right = 0
    with torch.no_grad():
        for X, labels in loader:
            Z = model(X)
            loss += F.cross_entropy(Z, labels, reduction="sum").item()
            right += (Z.argmax(dim=1) == labels).sum().item()
    n = len(loader) * loader.batch_size
    return loss / n, right / n


@right("read_table")
def by_columns(path, target):
    text = Path(path).read_bytes().decode("utf-8").removeprefix("\ufeff")
    header, *rows = csv.reader(io.StringIO(text, newline=""))
    columns = list(zip(*[row for row in rows if row and all(row)]))
    names = columns.pop(header.index(target))
    classes = sorted(dict.fromkeys(names))
    X = torch.stack(
        [torch.tensor(list(map(float, column)), dtype=torch.float32) for column in columns], dim=1
    )
    return TensorDataset(X, torch.LongTensor([classes.index(name) for name in names])), classes


@right("read_table")
def by_unique(path, target):
    names, features = [], []
    with open(path, newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            if min(len(cell) for cell in row.values()) == 0:
                print("skipping", row)
                continue
            names.append(row.pop(target))
            features.append([float(cell) for cell in row.values()])
    classes, labels = np.unique(np.array(names, dtype=object), return_inverse=True)
    return TensorDataset(*to_tensors(np.array(features), labels)), classes.tolist()


@wrong("read_table", says="A row with an empty cell must be left out")
def empty_cell_among_the_keys(path, target):
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if "" not in row]
    classes = sorted({row[target] for row in rows})
    X = np.array([[float(row[c]) for c in row if c != target] for row in rows])
    labels = np.array([classes.index(row[target]) for row in rows])
    return TensorDataset(*to_tensors(X, labels)), classes


@wrong("read_table", says="Is the header skipped twice")
def header_skipped_twice(path, target):
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))[1:]
    rows = [row for row in rows if all(row.values())]
    classes = []
    for row in rows:
        if row[target] not in classes:
            classes.append(row[target])
    X = np.array([[float(row[c]) for c in row if c != target] for row in rows])
    labels = np.array([classes.index(row[target]) for row in rows])
    return TensorDataset(*to_tensors(X, labels)), classes


@wrong("read_table", says="while looping over it")
def removes_while_looping(path, target):
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        if "" in row.values():
            rows.remove(row)
    classes = sorted({row[target] for row in rows})
    X = np.array([[float(row[c]) for c in row if c != target] for row in rows])
    labels = np.array([classes.index(row[target]) for row in rows])
    return TensorDataset(*to_tensors(X, labels)), classes


@right("image_batch")
def from_a_table_of_shades(images):
    shades = np.linspace(0, 1, 256, dtype=np.float32)
    return torch.einsum("nhwc->nchw", torch.tensor(shades[images]))


@right("image_batch")
def channel_by_channel(images):
    def picture(image):
        return torch.stack(
            [torch.Tensor((image[:, :, c] / 255).tolist()) for c in range(image.shape[2])]
        )

    return torch.stack([picture(image) for image in images])


@wrong("image_batch", says="Height and width have changed places")
def axes_swapped_and_256(images):
    return torch.tensor(images).transpose(1, 3).float() / 256


@wrong("image_batch", says="divided with //")
def floor_division(images):
    return (torch.tensor(images).permute(0, 3, 1, 2) // 255).to(torch.float32)


@wrong("image_batch", says="moved the opposite way")
def inverse_permutation(images):
    return torch.tensor(images, dtype=torch.float32).permute(0, 2, 3, 1) / 255


@right("small_convnet")
def sized_by_a_trial_run(channels, side, k):
    net = nn.Sequential()
    for c_in, c_out in [(channels, 8), (8, 16)]:
        net.append(
            nn.Sequential(nn.Conv2d(c_in, c_out, (5, 5)), nn.ReLU(True), nn.MaxPool2d((2, 2)))
        )
    net.append(nn.Flatten())
    with torch.no_grad():
        arriving = net(torch.zeros(1, channels, side, side)).numel()
    print(arriving, "numbers arrive")
    net.append(nn.Linear(arriving, k))
    return net


@right("small_convnet")
def with_functional_pooling(channels, side, k):
    class LeNet(nn.Module):
        def __init__(self):
            super().__init__()
            self.head = nn.Linear(16 * (side // 4 - 3) ** 2, k)
            self.first = nn.Conv2d(channels, 8, kernel_size=5, padding="valid")
            self.second = nn.Conv2d(8, 16, kernel_size=5, padding="valid")

        def forward(self, X):
            for conv in (self.first, self.second):
                X = F.max_pool2d(conv(X).relu(), 2)
            return self.head(X.reshape(len(X), -1))

    return LeNet()


@wrong("small_convnet", says="/ always gives a float")
def float_size(channels, side, k):
    m = ((side - 4) / 2 - 4) / 2
    return nn.Sequential(
        nn.Conv2d(channels, 8, 5),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 16, 5),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(16 * m * m, k),
    )


@wrong("small_convnet", says="A ReLU is missing")
def one_relu_and_a_softmax(channels, side, k):
    m = ((side - 4) // 2 - 4) // 2
    return nn.Sequential(
        nn.Conv2d(channels, 8, 5),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(8, 16, 5),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(16 * m * m, k),
        nn.Softmax(dim=1),
    )


@wrong("small_convnet", says="the number after it is the stride")
def stride_of_five(channels, side, k):
    m = ((side - 4) // 2 - 4) // 2
    return nn.Sequential(
        nn.Conv2d(channels, 8, 5, 5),
        nn.ReLU(),
        nn.MaxPool2d(2, 2),
        nn.Conv2d(8, 16, 5, 5),
        nn.ReLU(),
        nn.MaxPool2d(2, 2),
        nn.Flatten(),
        nn.Linear(16 * m * m, k),
    )
