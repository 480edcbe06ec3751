"""Figures for chapter 6."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plane, plots
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _

FAINT = "#CCCCCC"


def step_sizes(h: Array, one_sided: Array, central: Array) -> None:
    fig, ax = plots.figure()
    ax.loglog(h, one_sided, "--", color=ORANGE, label=_("one-sided"))
    ax.loglog(h, central, color=BLUE, label=_("central"))
    ax.set(
        xlabel=_("step $h$"), ylabel=_("error"), title=_("Estimating the slope of $e^x$ at $x = 1$")
    )
    ax.legend()
    plots.show(fig, "The error of each finite difference is a V. The central one reaches lower.")


def routes() -> None:
    fig, axes = plots.figure(2, size=(8.4, 3.2), gridspec_kw={"left": 0.03, "wspace": 0.15})
    names = [("x_1", "x_i", "x_d"), ("a_1", "a_h", "a_q"), (r"\hat y_1", r"\hat y_j", r"\hat y_l")]
    units = {(k, 2 - row): name for k in range(3) for row, name in enumerate(names[k])}
    units[3, 1] = "E"
    one = [((1, 1), (2, 1)), ((2, 1), (3, 1))]
    many = [((0, 1), (1, 1))]
    many += [edge for row in range(3) for edge in [((1, 1), (2, row)), ((2, row), (3, 1))]]
    for ax, lit, weight, title in [
        (axes[0], one, "$w_{hj}$", _("One route")),
        (axes[1], many, "$v_{ih}$", _("One route through each output")),
    ]:
        drawing.canvas(ax, (-0.2, 3.2), (-0.25, 2.3))
        edges = [(a, b) for a, b in product(units, units) if b[0] == a[0] + 1 and (a, b) not in lit]
        for edge in edges + lit:
            label = weight if edge == lit[0] else ""
            drawing.edge(ax, *edge, label, RED if edge in lit else FAINT, along=0.45)
        for at, name in units.items():
            drawing.unit(ax, at, f"${name}$", RED if any(at == end for _, end in lit) else GREY)
        ax.set_title(title)
    plots.show(
        fig,
        "A network with one hidden layer, drawn twice. An output weight reaches the loss by one "
        "route, and a hidden weight by one route through each output.",
    )


def small_network(weights: Sequence[Array], values: Sequence[Array]) -> Any:
    """The still of the lab that works one step by hand."""
    fig, ax = drawing.blank((6.4, 3), (-0.25, 2.25), (-0.25, 1.25), left=0.02, bottom=0.02)
    for layer, i, j in np.ndindex(2, 2, 2):
        start, end, number = (layer, 1 - i), (layer + 1, 1 - j), f"{weights[layer][i, j]:+g}"
        drawing.edge(ax, start, end, number, GREY, along=0.5 if i == j else 0.3, ink=INK)
    for layer, i in np.ndindex(3, 2):
        drawing.unit(ax, (layer, 1 - i), f"{values[layer][i]:.2f}", BLUE, size=34)
    ax.set_title(_("The weights, and the values of the forward pass"))
    return fig


def costs(counts: Array, slow: Array, fast: Array) -> None:
    fig, ax = plots.figure()
    ax.loglog(counts, 1000 * slow, "s--", color=ORANGE, label=_("finite differences"))
    ax.loglog(counts, 1000 * fast, "o-", color=BLUE, label=_("backpropagation"))
    ax.set(xlabel=_("parameters"), ylabel=_("time (ms)"), title=_("The cost of one gradient"))
    ax.legend()
    plots.show(fig, "The time of finite differences grows far faster than backpropagation's.")


def schedules(curves: dict[int, list[float]], n: int) -> None:
    fig, (left, right) = plots.figure(2, sharey=True)
    shared = min(map(len, curves.values()))
    names = [_("standard"), _("minibatch"), _("accumulated")]
    for (size, losses), name, dash in zip(curves.items(), names, ["-", "--", ":"]):
        left.semilogy(losses[:shared], dash, label=f"{name} ({size})")
        right.semilogy(np.arange(len(losses)) * n / size, losses, dash)
    left.set(xlabel=_("epochs"), ylabel=_("loss $L$"), title=_("By passes through the data"))
    right.set(xlabel=_("updates"), xlim=(0, 1500), title=_("By updates"))
    right.legend(
        *left.get_legend_handles_labels(), title=_("schedule (batch size)"), loc="lower left"
    )
    plots.show(
        fig,
        "Loss curves for three batch sizes. Small batches fall fastest by epochs, and large ones "
        "fall fastest by updates.",
    )


def xor(epochs: Array, losses: Array, X: Array, Y: Array, output: Callable[[Array], Array]) -> None:
    fig, (left, right) = plots.figure(2)
    for curve in losses.T:
        solved = curve[-1] < 0.01
        left.semilogy(epochs, curve, "-" if solved else "--", color=BLUE if solved else RED, lw=1.2)
    left.set(xlabel=_("epochs"), ylabel=_("loss $L$"), title=_("Every start (red dashes: stalled)"))
    grid, points = np.linspace(-0.25, 1.25, 60), plane.grid(-0.25, 1.25, 60)
    shading = right.contourf(grid, grid, output(points).reshape(60, 60), np.linspace(0, 1, 11))
    fig.colorbar(shading, ax=right)
    for point, target in zip(X, Y[:, 0]):
        drawing.unit(right, tuple(point), f"{target:g}", INK, size=18)
    right.set(xlabel="$x_1$", ylabel="$x_2$", title=_("The best network's output"))
    plots.show(
        fig,
        "Most loss curves drop and a few stall. The best network separates the corners of XOR "
        "with a diagonal band.",
    )


def symmetry(solutions: Array) -> None:
    """`solutions` holds the weights into both hidden units of each solved start: (starts, 2, 6)."""
    fig, (left, right) = plots.figure(2)
    sizes = np.sort(np.abs(solutions[:, 0, :3]))
    ratios = sizes / sizes[:, :1]
    order = ratios[:, 2].argsort()
    shown = solutions[np.abs(ratios - [1, 2, 4]).sum(axis=1).argmin()]
    for unit, (shift, colour) in enumerate([(-0.2, BLUE), (0.2, ORANGE)]):
        bars = left.bar(np.arange(1, 7) + shift, shown[unit], 0.4, color=colour)
        left.bar_label(bars, fmt="%.1f", fontsize=8, padding=2)
    left.axhline(0, color=INK, lw=0.8)
    left.margins(y=0.12)
    left.set(xlabel=_("input"), ylabel=_("weight"), title=_("Weights into the two hidden units"))
    for column, (marker, name) in enumerate(
        [("v", _("smallest")), ("s", _("middle")), ("o", _("largest"))]
    ):
        right.plot(ratios[order, column], marker, color=[GREY, GREEN, RED][column], label=name)
    right.set(xlabel=_("solved starts, sorted"), ylabel=_("size ÷ smallest size"), ylim=(0, 5.2))
    right.set_title(_("The three sizes in every solution"))
    right.legend(ncols=3, loc="upper center")
    plots.show(
        fig,
        "Mirrored inputs have opposite weights. In most solutions the three sizes are in the "
        "ratio one to two to four.",
    )
