"""Figures for chapter 9."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _
from course_lib.models.graph import Node

# The opening example: each node's place, inputs and formula.
PLACES = {"w": (0, 1), "x": (0, 0), "u": (1, 1), "s": (2, 1.8), "p": (3, 1), "L": (4, 0)}
INPUTS = {"u": "wx", "s": "u", "p": "su", "L": "px"}
FORMULAS = {"u": "u = wx", "s": r"s = \sigma(u)", "p": "p = su", "L": "L = p + x"}
TIGHT = {"left": 0.02, "bottom": 0.02}


def _caption(ax: Any, name: str, text: str, colour: str, line: int = 0) -> None:
    x, y = PLACES[name]
    height = y + 0.54 - 0.21 * line if y else y - 0.34 - 0.21 * line
    aside = {"u": -0.15, "p": 0.2}.get(name, 0)  # clear of the arrows to and from s
    ax.text(x + aside, height, text, color=colour, ha="center", va="center", size=11.5)


def example() -> None:
    fig, ax = drawing.blank((6.6, 3.3), (-0.4, 4.5), (-0.5, 2.2), **TIGHT)
    for name, at in PLACES.items():
        drawing.unit(ax, at, f"${name}$", ORANGE if name in INPUTS else BLUE)
        _caption(ax, name, f"${FORMULAS[name]}$" if name in INPUTS else _("leaf"), INK, bool(at[1]))
        for source in INPUTS.get(name, ""):
            drawing.edge(ax, PLACES[source], at)
    plots.show(fig, "A graph of six values leads from the leaves w and x to L. It holds a diamond.")


def broadcasting() -> None:
    fig, axes = plots.figure(2, size=(7.4, 2.7), gridspec_kw={"left": 0.02, "wspace": 0.15})
    copies, grad = np.tile([5, 7, 9], (3, 1)), np.array([[1, 0, 2], [3, -1, 2], [2, 4, -5]])
    for ax, row, table, title in [
        (axes[0], copies[0], copies, _("Forward: values are copied, (3,) to (3, 3)")),
        (axes[1], np.ones(3, dtype=int) @ grad, grad, _("Backward: gradients are summed")),
    ]:
        drawing.canvas(ax, (-0.6, 7.6), (-0.6, 2.6))
        cells = [(j, 1, j, row[j]) for j in range(3)]
        cells += [(5 + j, 2 - i, j, table[i, j]) for i, j in np.ndindex(3, 3)]
        for x, y, column, number in cells:
            ax.plot(x, y, "s", markersize=27, color=[BLUE, ORANGE, GREEN][column], alpha=0.35)
            ax.text(x, y, str(number), ha="center", va="center")
        ends = [(2.2, 1), (4.8, 1)]
        start, end = ends if table is copies else ends[::-1]
        drawing.edge(ax, start, end, colour=BLUE if table is copies else RED)
        ax.set_title(title)
    plots.show(fig, "A row is copied into a table. Going back, each column is summed into the row.")


def in_order(order: list[Node]) -> None:
    fig, ax = drawing.blank((6.6, 2.3), (-0.4, len(order) - 0.6), (-1, 1), **TIGHT)
    for end, node in enumerate(order):
        drawing.unit(ax, (end, 0), f"${node.name}$", ORANGE if node.inputs else BLUE)
        for start in map(order.index, node.inputs):
            drawing.edge(ax, (start, 0), (end, 0), bend={1: 0, 2: -0.45}.get(end - start, 0.3))
    plots.show(fig, "The six nodes stand in a row, and every arrow points to the right.")


def stepper(run: Callable[[float, float], tuple[dict[str, Any], dict[Node, Array]]]) -> None:
    def draw(step: int, w: float, x: float) -> Any:
        fig, ax = drawing.blank((7, 3.7), (-0.5, 4.5), (-0.65, 2.45), **TIGHT)
        nodes, grads = run(w, x)
        done = "Lpsu"[:step]
        arrived: dict[str, list[float]] = {name: [] for name in nodes} | {"L": [1.0]}
        for name, sources in reversed(INPUTS.items()):
            node = nodes[name]
            shares = node.rule(grads[node], *(source.value for source in node.inputs))
            for source, share in zip(sources, shares):
                if name in done:
                    arrived[source].append(share[0] + 0)
                if name == done[-1:]:
                    drawing.edge(ax, PLACES[name], PLACES[source], f"{share[0] + 0:+.2f}", RED)
                else:
                    drawing.edge(ax, PLACES[source], PLACES[name])
        for name, at in PLACES.items():
            drawing.unit(ax, at, f"${name}$", RED if name == done[-1:] else GREY)
            _caption(ax, name, f"{name} = {nodes[name].value[0] + 0:.2f}", BLUE)
            if arrived[name]:
                waiting = any(name in INPUTS[user] for user in INPUTS if user not in done)
                text = f"d{name} = {sum(arrived[name]):.2f}" + " + ?" * waiting
                _caption(ax, name, text, RED, 1)
        doing = (
            _("the rule of ${}$").format(FORMULAS[done[-1]])
            if done
            else _("the loss gets a gradient of 1")
        )
        ax.set_title(_("Step {step}: {doing}").format(step=step, doing=doing))
        return fig

    explore(
        draw,
        "The example graph with its values. At each step one node sends gradients back along its "
        "arrows, and they are added up at its inputs.",
        step=Slider("Step", range(5), 0),
        w=Slider("Weight w", steps(-2, 2, 0.5), 0.5, page=[-1, 0, 0.5]),
        x=Slider("Input x", steps(-3, 3, 0.5), 3, page=[-1, 3]),
    )


def recorded(loss: Node) -> None:
    """First inputs run along the bottom, and whatever else a node needs stands above it."""
    spine = [loss]
    while spine[0].inputs:
        spine.insert(0, spine[0].inputs[0])
    fig, ax = drawing.blank((8.6, 2.8), (-0.4, len(spine) - 0.6), (-0.4, 2.3), **TIGHT)
    for x, node in enumerate(spine):
        column = [node]
        if len(set(node.inputs)) > 1:
            column += [node.inputs[1], *node.inputs[1].inputs]
        for y, part in enumerate(column):
            name = _("copy") if part.name == "copy" else part.name
            drawing.unit(ax, (x, y), name, ORANGE if part.inputs else BLUE, size=31)
            if y:
                drawing.edge(ax, (x, y), (x, y - 1))
        twice = len(set(node.inputs)) < len(node.inputs)
        for bend in [-0.5, 0.5] if twice else [0] * bool(x):
            drawing.edge(ax, (x - 1, 0), (x, 0), bend=bend)
    ax.set_title(
        _("The recorded graph: leaves in blue, operations in orange, the loss on the right")
    )
    plots.show(fig, "A chain of operations runs from X to the loss. Parameters join it from above.")


def training(engine: Sequence[float], by_hand: Array) -> None:
    fig, ax = plots.figure()
    ax.semilogy(by_hand, color=ORANGE, lw=5, label=_("gradients derived by hand"))
    ax.semilogy(engine, "--", color=BLUE, label=_("the engine"))
    ax.set(xlabel=_("updates"), ylabel=_("loss $L$"), title=_("Learning XOR, twice"))
    ax.legend()
    plots.show(fig, "The loss curves from autograd and from hand-derived gradients coincide.")
