"""The playground's network. Wherever the learner has an answer for a job, that does the job."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from course_lib.arrays import Array
from course_lib.labs.base import Settings
from course_lib.models import nets
from course_lib.models.nets import Activation, Layers
from course_lib.models.training import Adam, RMSProp, Trainer, as_layers, flat

LEAK, MOMENTUM = 0.1, 0.9
Answers = dict[str, Callable[..., Any]]


class Unit(NamedTuple):
    f: Activation
    slope: Activation  # in terms of the unit's output
    code: str  # f, as it is copied out
    exercises: tuple[str, str] = ("", "")  # for f, and for its slope at the pre-activation


UNITS = {
    "Sigmoid": Unit(
        *nets.ACTIVATIONS["Sigmoid"], "0.5 + 0.5 * np.tanh(Z / 2)", ("sigmoid", "sigmoid_grad")
    ),
    "tanh": Unit(np.tanh, lambda h: (1 - h) * (1 + h), "np.tanh(Z)", ("", "tanh_grad")),
    "ReLU": Unit(*nets.ACTIVATIONS["ReLU"], "Z.clip(min=0)", ("relu", "relu_grad")),
    "Leaky ReLU": Unit(
        lambda z: z - (1 - LEAK) * z.clip(max=0), lambda h: 1 - (1 - LEAK) * (h < 0),
        f"Z - {1 - LEAK} * Z.clip(max=0)", ("leaky_relu", "leaky_relu_grad"),
    ),
    "None": Unit(*nets.ACTIVATIONS["None"], "Z"),
}  # fmt: skip
OPTIMISERS = {
    "Plain": "train_network",
    "Momentum": "momentum_step",
    "RMSProp": "rmsprop_step",
    "Adam": "adam_step",
}


class Pass(NamedTuple):
    As: list[Array]  # each layer's input
    Zs: list[Array]
    output: Array


def exercises_at_work(settings: Settings) -> list[str]:
    names = [*UNITS[settings["activation"]].exercises, OPTIMISERS[settings["optimiser"]]]
    if settings["weights"] == "He":
        names.append("he_init")
    if settings["activation"] == "Sigmoid" and settings["output"] == "Linear":
        names.append("mlp_forward")
    elif settings["activation"] == "Sigmoid" and settings["backward"] in ("Right", "Mine"):
        names.append("backward_pass")
    return names


class Network:
    """`answers` holds only those of `exercises_at_work`, and may change between steps."""

    def __init__(self, settings: Settings, answers: Answers) -> None:
        self.settings, self.answers = settings, answers
        self.unit = UNITS[settings["activation"]]
        self.is_squashed = settings["output"] == "Sigmoid"
        rng = np.random.default_rng(settings["seed"])
        sizes = [2, *[settings["width"]] * settings["depth"], 1]
        self.layers = [(self._weights(d, q, rng), np.zeros(q)) for d, q in pairwise(sizes)]
        self.optimiser = ""

    def _weights(self, d: int, q: int, rng: np.random.Generator) -> Array:
        if "he_init" in self.answers:
            return self.answers["he_init"](d, q, rng)
        variances = {"Small": 0.01, "Xavier": 2 / (d + q), "He": 2 / d, "Large": 1}
        return variances[self.settings["weights"]] ** 0.5 * rng.standard_normal((d, q))

    def _own(self, name: str) -> Activation | None:
        answer = self.answers.get(name)
        return (lambda Z: answer(Z, LEAK)) if answer and name.startswith("leaky") else answer

    def forward(self, X: Array) -> Pass:
        As, Zs = nets.forward(self.layers, X, self._own(self.unit.exercises[0]) or self.unit.f)
        if "mlp_forward" in self.answers:  # It has one hidden layer, so it takes the last.
            return Pass(As, Zs, self.answers["mlp_forward"](As[-2], *flat(self.layers[-2:])))
        return Pass(As, Zs, UNITS["Sigmoid"].f(Zs[-1]) if self.is_squashed else Zs[-1])

    def targets(self, labels: Array) -> Array:
        return ((labels + 1) / 2 if self.is_squashed else 1.0 * labels)[:, None]

    def signed(self, output: Array) -> Array:
        """The output on the labels' scale, from -1 to 1."""
        return 2 * output[:, 0] - 1 if self.is_squashed else output[:, 0]

    def backward(self, seen: Pass, Y: Array, slip: str = "") -> Layers:
        """The course's backward pass, with one of the usual slips if that is asked for."""
        delta = (seen.output - Y) * {"Sign": -1 / len(Y), "Sum": 1}.get(slip, 1 / len(Y))
        if self.is_squashed and slip != "Slopes":
            delta = delta * UNITS["Sigmoid"].slope(seen.output)
        if slip in ("Slopes", "Last"):
            slopes = [np.full_like(Z, slip == "Slopes") for Z in seen.Zs[:-1]]
        elif own := self._own(self.unit.exercises[1]):
            slopes = [own(Z) for Z in seen.Zs[:-1]]
        else:
            slopes = [self.unit.slope(A) for A in seen.As[1:]]
        return nets.backward(self.layers, seen.As, delta, slopes)

    def gradients(self, seen: Pass, Y: Array) -> Layers:
        if "backward_pass" in self.answers:
            return self.answers["backward_pass"](self.layers, [*seen.As, seen.output], Y)
        return self.backward(seen, Y, self.settings["backward"])

    def step(self, X: Array, Y: Array) -> None:
        if self.optimiser != self.settings["optimiser"]:
            self._change_optimiser(self.settings["optimiser"])
        state, answer = self.trainer, self.answers.get(OPTIMISERS[self.optimiser])
        state.lr = lr = self.settings["rate"]
        grads = self.gradients(self.forward(X), Y)
        if not answer:
            return state.step(flat(grads))
        w, g = state.vector, np.concatenate(flat(grads), axis=None)
        if self.optimiser == "Plain":  # One epoch of one batch is one step.
            moved = answer(lambda *_: grads, self.layers, X, Y, lr, len(X), 1)
            w[:] = np.concatenate(flat(moved), axis=None)
        elif self.optimiser == "Momentum":
            w[:], state.velocity[:] = answer(w, state.velocity, g, lr, MOMENTUM)
        elif self.optimiser == "RMSProp":
            w[:], state.square = answer(w, state.square, g, lr, 0.9, 1e-8)
        else:
            state.t += 1
            moments = state.velocity, state.square
            w[:], state.velocity[:], state.square = answer(
                w, *moments, g, state.t, lr, 0.9, 0.999, 1e-8
            )

    def _change_optimiser(self, name: str) -> None:
        rule: Any = {"RMSProp": RMSProp, "Adam": Adam}.get(name, Trainer)
        self.trainer: Any = rule(flat(self.layers), 0, MOMENTUM * (name == "Momentum"))
        self.trainer.square = np.zeros_like(self.trainer.vector)
        self.optimiser, self.layers = name, as_layers(self.trainer.arrays)

    def as_code(self) -> str:
        def array(values: Array) -> str:
            return f"np.array({np.vectorize(lambda v: float(f'{v:.6g}'))(values).tolist()})"

        output = UNITS["Sigmoid"].code if self.is_squashed else "Z"
        lines = [
            "import numpy as np",
            "",
            "",
            "def trained_network(X):",
            f'    """Map points (n, 2) to (n,). Above {0.5 * self.is_squashed:g} is orange."""',
            "    layers = [",
            *(f"        ({array(W)},\n         {array(b)})," for W, b in self.layers),
            "    ]",
            "    A = np.asarray(X)",
            "    for W, b in layers[:-1]:",
            "        Z = A @ W + b",
            f"        A = {self.unit.code}",
            "    W, b = layers[-1]",
            "    Z = A @ W[:, 0] + b",
            f"    return {output}",
        ]
        return "\n".join(lines) + "\n"
