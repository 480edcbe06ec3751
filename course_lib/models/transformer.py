"""Chapter 13's recall task, and the two networks that race on it.

A text is eight digits, and then six questions, each a letter and the digit in that letter's place.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.models import elman, engine
from course_lib.models.engine import Tensor
from course_lib.models.nets import Layers
from course_lib.models.training import Adam

Parameters = dict[str, Array]

VOCABULARY = "0123456789abcdefgh"
PLACES, QUESTIONS = 8, 6
WIDTH, HIDDEN, HEADS = 32, 64, 2
STATE = 81  # the smallest at which the Elman network has more parameters than the transformer


def recall_texts(n: int, rng: np.random.Generator) -> Array:
    """The tokens (n, 20) of n random texts."""
    digits = rng.integers(10, size=(n, PLACES))
    places = rng.integers(PLACES, size=(n, QUESTIONS))
    questions = np.stack([10 + places, np.take_along_axis(digits, places, axis=1)], axis=2)
    return np.hstack([digits, questions.reshape(n, -1)])


def spelt(tokens: Array) -> str:
    symbols = "".join(VOCABULARY[int(token)] for token in tokens)
    return " ".join(
        [symbols[:PLACES], *(symbols[t : t + 2] for t in range(PLACES, len(tokens), 2))]
    )


def recalled(logits: Array, texts: Array) -> float:
    """The share of the questions for which the right digit has the largest logit."""
    return float(np.mean(logits[:, PLACES::2].argmax(axis=2) == texts[:, PLACES + 1 :: 2]))


def softmax(S: Array) -> Array:
    """The softmax along the last axis, safe for large entries and for -inf."""
    powers = np.exp(S - np.max(S, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def normalised(X: Any) -> Any:
    """Layer normalisation of an array or a tensor, with no learned scale or shift."""
    mean = Tensor.mean if isinstance(X, Tensor) else lambda A, axis: A.mean(axis, keepdims=True)
    centred = X - mean(X, -1)
    return centred * (mean(centred * centred, -1) + 1e-5) ** -0.5


@dataclass
class Transformer:
    """One block, made of four operations on tensors, the causal mask and the position codes."""

    embed: Callable[..., Tensor]
    attention: Callable[..., Tensor]
    split: Callable[..., Tensor]
    merge: Callable[..., Tensor]
    mask: Array
    codes: Array

    def initial_parameters(self, rng: np.random.Generator) -> Parameters:
        v, d, q = len(VOCABULARY), WIDTH, HIDDEN
        shapes = {f"W_{role}": (d, d) for role in "QKVO"}
        shapes |= {"W_1": (d, q), "W_2": (q, d), "W_out": (d, v)}
        weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
        biases = {"b_1": np.zeros(q), "b_2": np.zeros(d), "b_out": np.zeros(v)}
        return weights | biases | {"E": rng.normal(size=(v, d))}

    def _recorded(self, p: dict[str, Tensor], tokens: Array) -> Tensor:
        T = tokens.shape[1]
        X = self.embed(tokens, p["E"]) + self.codes[:T]
        read = normalised(X)
        Q, K, V = (self.split(read @ p[f"W_{role}"], HEADS) for role in "QKV")
        X = X + self.merge(self.attention(Q, K, V, self.mask[:T, :T])) @ p["W_O"]
        X = X + (normalised(X) @ p["W_1"] + p["b_1"]).relu() @ p["W_2"] + p["b_2"]
        return normalised(X) @ p["W_out"] + p["b_out"]

    def logits(self, parameters: Parameters, tokens: Array) -> Array:
        return self._recorded(_leaves(parameters), tokens).value

    def gradients(self, parameters: Parameters, inputs: Array, targets: Array) -> Parameters:
        leaves = _leaves(parameters)
        grads = engine.gradients_of(engine.cross_entropy(self._recorded(leaves, inputs), targets))
        return {name: grads[node] for name, node in leaves.items()}


def _leaves(parameters: Parameters) -> dict[str, Tensor]:
    return {name: engine.leaf(name, value) for name, value in parameters.items()}


class Elman:
    """Chapter 11's network on one-hot tokens, so that its input weights are an embedding."""

    def initial_parameters(self, rng: np.random.Generator) -> Parameters:
        return self._named(elman.initial_layers(len(VOCABULARY), STATE, len(VOCABULARY), rng))

    def logits(self, parameters: Parameters, tokens: Array) -> Array:
        H = elman.states(self._layers(parameters), _one_hot(tokens))
        return H @ parameters["V"] + parameters["c"]

    def gradients(self, parameters: Parameters, inputs: Array, targets: Array) -> Parameters:
        layers, X = self._layers(parameters), _one_hot(inputs)
        H = elman.states(layers, X)
        errors = softmax(H @ parameters["V"] + parameters["c"]) - _one_hot(targets)
        return self._named(elman.backward(layers, X, H, errors / targets.size))

    def _named(self, layers: Layers) -> Parameters:
        return dict(zip(["UW", "b", "V", "c"], [*layers[0], *layers[1]]))

    def _layers(self, p: Parameters) -> Layers:
        return [(p["UW"], p["b"]), (p["V"], p["c"])]


def _one_hot(tokens: Array) -> Array:
    return np.eye(len(VOCABULARY))[tokens]


def adam(
    model: Transformer | Elman, batches: Iterable[Any], lr: float, rng: np.random.Generator
) -> Iterator[Parameters]:
    """The parameters after each step of Adam, on batches of (inputs, targets)."""
    parameters = model.initial_parameters(rng)
    trainer = Adam(list(parameters.values()), lr)
    for inputs, targets in batches:
        grads = model.gradients(parameters, np.asarray(inputs, int), np.asarray(targets, int))
        trainer.step([grads[name] for name in parameters])
        parameters = {name: array.copy() for name, array in zip(parameters, trainer.arrays)}
        yield parameters
