"""The playground's controls and words."""

from typing import Any

from course_lib.i18n import Text
from course_lib.labs.base import Settings

DEFAULTS: Settings = {
    "data": "Circles",
    "noise": 0,
    "depth": 1,
    "width": 4,
    "activation": "Sigmoid",
    "weights": "He",
    "optimiser": "Adam",
    "rate": 0.03,
    "batch": 160,
    "backward": "Right",
    "output": "Linear",  # or "Sigmoid"
    "seed": 1,
    "drawn": [],  # [x1, x2, label]
    "fixed": [],  # settings that get no control
}
# A change to one of these makes another network, or another problem.
FRESH_START = ("data", "noise", "depth", "width", "activation", "weights", "backward", "seed")
MOST_DRAWN = 400

_CHOICES: dict[str, tuple[Text, dict[str, Any]]] = {
    "data": (Text("Data"), {
        "Circles": Text("Circles"), "XOR": Text("XOR"), "Spiral": Text("Spiral"),
        "Drawn": Text("Your points"),
    }),
    "activation": (Text("Activation"), {
        "Sigmoid": "Sigmoid", "tanh": "tanh", "ReLU": "ReLU", "Leaky ReLU": Text("Leaky ReLU"),
        "None": Text("None"),
    }),
    "weights": (Text("Starting weights"), {
        "Small": Text("Small: 0.1"), "Xavier": "Xavier", "He": "He", "Large": Text("Large: 1"),
    }),
    "optimiser": (Text("Optimiser"), {
        "Plain": Text("Gradient descent"), "Momentum": Text("Momentum"), "RMSProp": "RMSProp",
        "Adam": "Adam",
    }),
    "backward": (Text("Backward pass"), {
        "Right": Text("A right one"), "Mine": Text("Yours, right or wrong"),
        "Sign": Text("Sign reversed"), "Slopes": Text("Slopes left out"),
        "Last": Text("Last layer only"), "Sum": Text("Summed, not averaged"),
    }),
}  # fmt: skip
_SLIDERS: dict[str, tuple[Text, list[Any]]] = {
    "depth": (Text("Hidden layers"), [1, 2, 3, 4, 5, 6]),
    "width": (Text("Units in each"), [1, 2, 3, 4, 6, 8, 12, 16]),
    "rate": (Text("Learning rate"), [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]),
    "batch": (Text("Batch size"), [1, 4, 16, 40, 160]),
    "noise": (Text("Noise"), [0, 0.1, 0.2, 0.3, 0.4, 0.5]),
}

WORDS = {
    "play": Text("Play"),
    "pause": Text("Pause"),
    "step": Text("One step"),
    "reset": Text("Reset"),
    "new_start": Text("New start"),
    "copy": Text("Copy as NumPy"),
    "copied": Text("Copied. Paste it into any Python that has NumPy."),
    "copy_by_hand": Text("Select this code, and copy it."),
    "draw": Text("Draw:"),
    "orange": Text("Orange"),
    "blue": Text("Blue"),
    "undo": Text("Undo"),
    "tests": Text("Test points"),
    "full": Text("The plane holds at most {count} points of yours.", count=MOST_DRAWN),
    "plane": Text(
        "The points, and the network’s boundary. To draw by keyboard, move with the arrow keys "
        "and press Enter."
    ),
    "network": Text(
        "Each square is one unit’s output over the plane, and each line is a weight. Orange is "
        "high or positive, and blue is low or negative."
    ),
    "gradients": Text("Under each layer is the norm of its weights’ gradient."),
    "training": Text("training loss"),
    "test": Text("test loss"),
}


def controls(start: Settings, optimisers: list[str]) -> list[dict[str, Any]]:
    """Each control has a `name`, a `label`, its `values` and, if it is a menu, their `texts`."""
    made: list[dict[str, Any]] = []
    for name, (label, texts) in _CHOICES.items():
        values = optimisers if name == "optimiser" else list(texts)
        menu = {"values": values, "texts": [texts[value] for value in values]}
        made.append({"name": name, "label": label, **menu})
    made += [{"name": n, "label": label, "values": v} for n, (label, v) in _SLIDERS.items()]
    for control in made:
        if start[name := control["name"]] not in control["values"]:
            raise ValueError(f"The playground's {name} must be one of {control['values']}.")
    return [c for c in made if c["name"] not in start["fixed"] and len(c["values"]) > 1]
