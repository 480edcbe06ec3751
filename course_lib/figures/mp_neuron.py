"""Figures for chapter 3. A truth table is its four outputs, in the order of `plane.CORNERS`."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, nerve_cell, plane, plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plane import CORNERS
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import Text, _

Unit = Callable[[Array, Array, float], Array]

# In the order of their truth tables, read as binary numbers.
NAMES = [
    Text("always 0"), Text("AND"), Text("$x_1$ but not $x_2$"), "$x_1$",
    Text("$x_2$ but not $x_1$"), "$x_2$", Text("XOR"), Text("OR"),
    Text("NOR"), Text("XNOR"), Text("NOT $x_2$"), Text("$x_1$ or not $x_2$"),
    Text("NOT $x_1$"), Text("$x_2$ or not $x_1$"), Text("NAND"), Text("always 1"),
]  # fmt: skip
TABLES = list(product((0, 1), repeat=4))


def _name(table: Array) -> str:
    return str(NAMES[TABLES.index(tuple(table))])


def neuron_and_unit() -> None:
    layout = {"width_ratios": [3, 2], "wspace": 0.06, "left": 0.01, "right": 0.99, "bottom": 0.02}
    fig, (cell, ax) = plots.figure(2, size=(9, 3.9), gridspec_kw=layout)
    nerve_cell.draw(cell)
    cell.set_title(_("A neuron"))

    drawing.canvas(ax, (-0.3, 3.3), (-0.9, 3.3))
    total, switch = (1.5, 1.5), (2.3, 1.5)
    for j, height in enumerate((2.7, 1.5, 0.3), 1):
        drawing.unit(ax, (0, height), f"$x_{j}$")
        drawing.edge(ax, (0, height), total, colour=BLUE)
        box = {"boxstyle": "round", "fc": "white", "ec": RED, "lw": 1.5}
        on_edge = 0.65, height + (1.5 - height) * 0.65 / 1.5
        ax.text(*on_edge, f"$w_{j}$", ha="center", va="center", bbox=box)
    drawing.unit(ax, total, r"$\Sigma$", ORANGE)
    drawing.edge(ax, (1.5, 2.7), total)
    ax.text(1.5, 2.5, "$b$", ha="center")
    drawing.edge(ax, total, switch, colour=ORANGE)
    drawing.unit(ax, switch, "", ORANGE)
    ax.plot([2.19, 2.3, 2.3, 2.41], [1.4, 1.4, 1.6, 1.6], color=INK, lw=1.4, zorder=5)
    drawing.edge(ax, switch, (3.2, 1.5), colour=GREEN)
    ax.text(3.04, 1.5, r"$\hat y$", va="center", fontsize=12)
    for x, name in zip(
        [0, 0.72, 1.5, 2.3, 3.05],
        [_("inputs"), _("weights"), _("sum"), _("step\nfunction"), _("output")],
    ):
        ax.text(x, -0.5, name, ha="center", fontsize=9)
    ax.set_title(_("A McCulloch–Pitts unit"))
    plots.show(
        fig,
        "A neuron with synapses, branching dendrites, a cell body and a long axon, beside a unit "
        "whose weights, edges, sum with step, and output have the matching colours.",
    )


def unit_in_the_plane(X: Array, outputs: Array, w: Array, b: float, table: Array) -> None:
    fig, (left, right) = plots.figure(2, size=(7.4, 3.6))
    plane.gate(left, w, b, CORNERS, table)
    left.set_title(_("The four rows of the truth table"))
    left.legend(loc="upper left", ncols=2, markerscale=0.6, columnspacing=0.6, handletextpad=0)
    plane.gate(right, w, b, X, outputs, size=4.5)
    centre = np.array([0.5, 0.5])
    foot = centre - w * (w @ centre + b) / (w @ w)
    tip = foot + 0.5 * w / np.linalg.norm(w)
    plane.arrow(right, foot, tip)
    right.text(tip[0] + 0.03, tip[1], r"$\mathbf{w}$", fontsize=13, zorder=5)
    right.set_title(_("The same unit on {} real inputs").format(len(X)))
    plots.show(
        fig,
        "A straight line cuts the corner (1, 0) off a square. The same line divides a cloud of "
        "points, and the weight vector points at right angles into the side that fires.",
    )


def gate_explorer(unit: Unit) -> None:
    def draw(w1: float, w2: float, b: float) -> Any:
        fig, (left, right) = plots.figure(2, size=(7.4, 3.5))
        w = np.array([w1, w2], dtype=float)
        table = unit(CORNERS, w, b)
        plane.gate(left, w, b, CORNERS, table)
        left.set_title(_("The unit fires on the shaded side"))
        drawing.canvas(right, (-0.5, 3.5), (4.6, -0.6))
        for column, heading in enumerate(["$x_1$", "$x_2$", _("net input"), _("output")]):
            right.text(column, 0, heading, ha="center", va="center")
        right.axhline(0.45, color=GREY, lw=1)
        for row, ((x1, x2), output) in enumerate(zip(CORNERS, table), 1):
            if output:
                right.axhspan(row - 0.42, row + 0.42, color=ORANGE, alpha=0.25, lw=0)
            for column, value in enumerate([x1, x2, w1 * x1 + w2 * x2 + b, output]):
                right.text(column, row, f"{value + 0:g}", ha="center", va="center")
        right.set_title(_("This gate is: {}").format(_name(table)))
        return fig

    weights = steps(-3, 3, 0.5)
    explore(
        draw,
        "The line of a unit across the four corners of a square, beside the net input and output "
        "for each row of its truth table.",
        w1=Slider("Weight w₁", weights, 2, page=[-2, 0, 2]),
        w2=Slider("Weight w₂", weights, -2, page=[-2, 0, 2]),
        b=Slider("Bias b", steps(-4, 4, 0.5), -1, page=[-3, -1, 0, 1, 3]),
    )


def two_steps(w: Array, b: float, ours: Array, strict: Array) -> None:
    fig, axes = plots.figure(2, size=(7.4, 3.5))
    for ax, rule, table in zip(axes, ("step(0) = 1", "step(0) = 0"), (ours, strict)):
        plane.gate(ax, w, b, CORNERS, table)
        ax.set_title(_("{rule}: the gate is {}").format(_name(table), rule=rule))
    plots.show(
        fig,
        "One line runs exactly through two corners of the square. It gives one gate if they count "
        "as firing, and another if they do not.",
    )


def sixteen_gates(found: set[tuple[int, ...]]) -> None:
    layout = {"left": 0.01, "right": 0.99, "bottom": 0.02, "top": 0.9}
    layout |= {"wspace": 0.12, "hspace": 0.3}
    fig, axes = plots.figure(8, 2, size=(9, 2.9), gridspec_kw=layout)
    for ax, table, name in zip(axes.flat, TABLES, NAMES):
        ax.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xticks=[], yticks=[], aspect="equal")
        plane.points(ax, CORNERS, np.array(table), size=10)
        missing = table not in found
        ax.spines[:].set(visible=True, color=RED if missing else GREY, lw=2.5 if missing else 0.6)
        ax.set_title(name, fontsize=9)
        if missing:
            ax.text(0.5, 0.5, _("not found"), ha="center", va="center", color=RED, fontsize=8)
    plots.show(
        fig,
        "All sixteen gates of two inputs, each as four coloured corners. Only XOR and XNOR, whose "
        "equal outputs lie on diagonals, are marked as not found.",
    )
