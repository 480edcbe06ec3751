"""Every value and gradient of a network with two inputs, two hidden units and two outputs."""

import re
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import backpropagation
from course_lib.i18n import Text
from course_lib.labs.base import Frame, Lab, Settings
from course_lib.labs.by_hand.sums import SUMS, symbol
from course_lib.models import nets
from course_lib.models.training import flat

START: dict[str, Any] = {
    "x": [1, 0.5],
    "y": [1, 0],
    "v": [[0.8, -0.6], [0.4, 1.2]],
    "gamma": [0.2, -0.3],
    "w": [[1.5, -1], [-2, 0.5]],
    "theta": [0.1, -0.4],
}
PARAMETERS = ("v", "gamma", "w", "theta")
RATE = 1.0
_WORDS = {
    "back": Text("‹ Back"),
    "next": Text("Next ›"),
    "all": Text("Show all"),
    "descend": Text("Update"),
    "reset": Text("Reset"),
    "how": Text(
        "Drag a boxed number sideways, or use the arrow keys. Choose any other number to see its "
        "sum. Blue goes forward and red comes back. Beside each parameter is its gradient."
    ),
}


def _named(**arrays: Any) -> dict[str, float]:
    """`v=[[…]]` gives `v11`, `v12` and so on."""
    return {
        letter + "".join(str(i + 1) for i in index): float(value)
        for letter, array in arrays.items()
        for index, value in np.ndenumerate(array)
    }


class ByHand(Lab):
    name = "by_hand"
    alt = Text(
        "A network with two inputs, two hidden units and two outputs, with its weights "
        "and each unit’s value."
    )
    defaults = _named(**START)

    def layout(self) -> dict[str, Any]:
        order = [each.name for each in SUMS]
        return {
            "name": self.name,
            "settings": self.defaults | self.start,
            "ranges": {name: [0, 1] if name[0] == "y" else [-9, 9] for name in self.defaults},
            "symbols": {name: symbol(name) for name in [*self.defaults, *order]},
            "order": order,
            "known_at_first": order.index("E") + 1,
            "words": _WORDS,
        }

    def still(self) -> Any:
        given = _arrays(self.defaults | self.start)
        return backpropagation.small_network([given["v"], given["w"]], _forward(given))

    def frame(self, settings: Settings, action: str) -> Frame:
        given = _arrays(settings)
        frame: Frame = {"whose": self.whose_code(["bp_step"])}
        if action == "descend":
            # Rounded as they are shown, so that every sum on the screen can be checked.
            slopes = self._gradients(given)
            moved = {p: (given[p] - RATE * slopes[p]).round(3).clip(-9, 9) for p in PARAMETERS}
            given |= moved
            frame["settings"] = _named(**moved)
        (_, a, y_hat), slopes = _forward(given), self._gradients(given)
        slope = nets.ACTIVATIONS["Sigmoid"][1]
        loss = np.sum((y_hat - given["y"]) ** 2) / 2
        texts = {name: _text(value, "g") for name, value in _named(**given).items()}
        worked_out = _named(
            a=a, yhat=y_hat, E=loss, slope_a=slope(a), slope_yhat=slope(y_hat),
            g=slopes["theta"], e=slopes["gamma"], **{f"d{p}": slopes[p] for p in PARAMETERS},
        )  # fmt: skip
        texts |= {name: _text(round(value, 4), ".4f") for name, value in worked_out.items()}
        return frame | {
            "status": Text("The loss E is {loss}.", loss=texts["E"]),
            "texts": texts,
            "sums": {
                each.name: _written_out(each.name, each.formula, texts) | {"why": each.why}
                for each in SUMS
            },
        }

    def _gradients(self, given: dict[str, Array]) -> dict[str, Array]:
        before = [given[p] for p in PARAMETERS]
        if step := self.passing.get("bp_step"):
            after = step(given["x"], given["y"], *before, RATE)
            return {p: (old - new) / RATE for p, old, new in zip(PARAMETERS, before, after)}
        As, slope = [A[None] for A in _forward(given)], nets.ACTIVATIONS["Sigmoid"][1]
        delta = (As[2] - given["y"]) * slope(As[2])
        grads = flat(nets.backward(_layers(given), As, delta, [slope(As[1])]))
        return {p: sign * grad for p, sign, grad in zip(PARAMETERS, [1, -1, 1, -1], grads)}


def _arrays(settings: Settings) -> dict[str, Array]:
    return {
        letter: np.reshape(
            [1.0 * settings[name] for name in _named(**{letter: like})], np.shape(like)
        )
        for letter, like in START.items()
    }


def _layers(given: dict[str, Array]) -> nets.Layers:
    return [(given["v"], -given["gamma"]), (given["w"], -given["theta"])]


def _forward(given: dict[str, Array]) -> list[Array]:
    x, a, z = nets.activations(_layers(given), given["x"], nets.sigmoid)
    return [x, a, nets.sigmoid(z)]


def _text(value: float, style: str) -> str:
    return format(value + 0.0, style).replace("-", "−")  # Adding zero takes the sign off −0.


def _written_out(name: str, formula: str, texts: dict[str, str]) -> dict[str, Any]:
    uses = re.findall(r"{(\w+)}", formula)
    numbers = {used: f"({texts[used]})" if "−" in texts[used] else texts[used] for used in uses}
    in_symbols = formula.format_map({used: symbol(used) for used in uses})
    return {
        "uses": uses,
        "lines": [
            f"{symbol(name)} = {in_symbols}",
            f"= {formula.format_map(numbers)}",
            f"= {texts[name]}",
        ],
    }
