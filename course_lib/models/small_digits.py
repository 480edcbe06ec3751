"""Chapter 12's digits of 14 by 14 pixels, and its runs of plain SGD on them."""

from dataclasses import dataclass

import numpy as np

from course_lib import datasets
from course_lib.arrays import Array
from course_lib.models import nets
from course_lib.models.nets import Layers
from course_lib.models.training import Samples, descend


def load() -> tuple[Samples, Samples]:
    """(X, labels) for training (4,000 digits) and validation (1,000). A digit has 196 pixels."""
    X, y = datasets.digits()
    X = X.reshape(-1, 14, 2, 14, 2).mean(axis=(2, 4)).reshape(-1, 196)
    return (X[1000:], y[1000:]), (X[:1000], y[:1000])


def accuracy(layers: Layers, X: Array, y: Array) -> float:
    """The share of the digits that a ReLU network reads correctly."""
    return float(np.mean(nets.outputs(layers, X).argmax(axis=1) == y))


def plainly_trained(sizes: list[int], X: Array, y: Array) -> Layers:
    """A network after 15 epochs of minibatch SGD."""
    rng = np.random.default_rng(0)
    start = nets.initial_layers(sizes, rng)
    return list(descend(start, nets.gradients, (X, y), rng, epochs=15, lr=0.3, batch=25))[-1]


@dataclass(frozen=True)
class LearningCurves:
    """Two losses and the share of dead units, before training and after each epoch."""

    training: Array
    validation: Array
    dead: Array


def _run(
    train: Samples, held_out: Samples, seed: int, lr: float = 0.3, bias: float = 0
) -> LearningCurves:
    rng = np.random.default_rng(seed)
    (W, b), last = nets.initial_layers([196, 48, 10], rng)
    start, history = [(W, b + bias), last], []
    for layers in [start, *descend(start, nets.gradients, train, rng, epochs=40, lr=lr, batch=25)]:
        _, hidden, Z = nets.activations(layers, train[0])
        validation = nets.class_loss(nets.outputs(layers, held_out[0]), held_out[1])[0]
        history.append([nets.class_loss(Z, train[1])[0], validation, np.mean(~hidden.any(axis=0))])
    return LearningCurves(*np.array(history).T)


def six_runs(seed: int = 0) -> dict[str, LearningCurves]:
    """A healthy run and five faulty ones. Reading on spoils the exercise."""
    (X, y), (V, v) = [(X[:500], y[:500]) for X, y in load()]
    return {
        "Healthy": _run((X, y), (V, v), seed),
        "A": _run((X, np.random.default_rng(seed).permutation(y)), (V, v), seed),
        "B": _run((255 * X, y), (255 * V, v), seed),
        "C": _run((X, y), (X[:150], y[:150]), seed),
        "D": _run((X, y), (V, v), seed, lr=2),
        "E": _run((X, y), (V, v), seed, bias=-1.5),
    }
