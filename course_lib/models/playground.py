"""Small problems for chapter 5, and networks trained on them. Chapter 6 builds a trainer.

The network has one hidden layer and one linear output, and is fitted to labels of -1 and +1 by the
squared loss. Every step uses all the samples and Adam's rule, a gradient descent in which each
parameter has its own step size.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from course_lib.arrays import Array
from course_lib.models import nets
from course_lib.models.nets import ACTIVATIONS
from course_lib.models.training import Adam, as_layers, flat, shaped

SAMPLES = 160
RATE = 0.03


def problem(name: str, noise: float = 0.0, seed: int = 0) -> tuple[Array, Array]:
    """Samples (n, 2) and labels (n,) for "Corners", "XOR", "Circles" or "Spiral".

    `noise` adds to the points' own scatter, and another `seed` gives a test set.
    """
    rng = np.random.default_rng(seed)
    y = np.resize([-1, 1, 1, -1], SAMPLES)
    corners = np.resize([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], (SAMPLES, 2))
    if name == "Corners":
        return corners[:4], y[:4]
    if name == "XOR":
        return 3 * corners - 1.5 + rng.normal(scale=0.4 + noise, size=(SAMPLES, 2)), y
    along = (np.arange(SAMPLES) + rng.uniform(-2, 2, SAMPLES)) / SAMPLES
    radius, angle = {
        "Circles": (1.55 - 0.75 * y, 2 * np.pi * along),
        "Spiral": (y * (0.4 + 2.3 * along), 2.25 * np.pi * along),
    }[name]
    X = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return X + rng.normal(scale=0.08 + noise, size=X.shape), y


@dataclass(frozen=True)
class Network:
    activation: str
    W1: Array
    b1: Array
    W2: Array
    b2: Array

    def hidden(self, X: Array) -> Array:
        return ACTIVATIONS[self.activation][0](nets.outputs([(self.W1, self.b1)], X))

    def output(self, H: Array) -> Array:
        return nets.outputs([(self.W2, self.b2)], H)[..., 0]


class _Training(Adam):
    """One run by Adam's rule, which goes on from where it was when more steps are asked for."""

    memory, floor = 0.99, 1e-4

    def __init__(self, name: str, width: int, activation: str, seed: int) -> None:
        self.X, self.y = problem(name)
        self.f, self.slope = ACTIVATIONS[activation]
        draw = np.random.default_rng(seed).normal
        hidden = draw(size=(2, width)), draw(size=width)
        super().__init__([*hidden, draw(size=(width, 1)) / width, draw(size=1) / width], RATE)
        self.layers = as_layers(self.arrays)
        self.states: list[Array] = []
        self.losses: list[float] = []

    def advance(self) -> None:
        As, Zs = nets.forward(self.layers, self.X, self.f)
        residual = Zs[-1][:, 0] - self.y
        self.states.append(self.vector.copy())
        self.losses.append(residual @ residual / (2 * len(residual)))
        delta = residual[:, None] / len(residual)
        self.step(flat(nets.backward(self.layers, As, delta, [self.slope(As[1])])))


_run = lru_cache(maxsize=100)(_Training)


def train(
    name: str, width: int, activation: str, steps: int, seed: int = 0
) -> tuple[Network, Array]:
    """The network after so many steps on a problem, and its losses (steps + 1,) from the start."""
    run = _run(name, width, activation, seed)
    while len(run.losses) <= steps:
        run.advance()
    arrays = shaped(run.states[steps], like=run.arrays)
    return Network(activation, *arrays), np.array(run.losses[: steps + 1])
