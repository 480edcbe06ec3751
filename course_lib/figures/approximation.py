"""Figures for chapter 5: building a curve out of ReLU units, and the limits of doing so."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import plots
from course_lib.figures.explorer import Choice, Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from course_lib.i18n import _

Curve = Callable[[Array], Array]
WIDTHS = [1, 2, 3, 4, 6, 8, 16, 32, 64]
CURVES: dict[str, Curve] = {
    "Wave": lambda x: np.sin(7 * x),
    "Peak": lambda x: np.exp(-80 * (x - 0.4) ** 2),
    "Square root": np.sqrt,
    "Jump": lambda x: np.sign(x - 0.43) / 2,
}


def hinges() -> None:
    fig, (left, right) = plots.figure(2, size=(8.4, 3.1))
    x = np.arange(-1.0, 5.0)
    parts = np.array([[0, 0, 1, 2, 3, 4], [0, 0, 0, -1.5, -3, -4.5], [0, 0, 0, 0, 0, 1.5]])
    for part, knot, colour in zip(parts, (0, 1, 3), (BLUE, GREEN, PURPLE)):
        left.plot(x, part, color=colour, label=_("bends at {knot}").format(knot=knot))
        for ax, height in ((left, 0), (right, parts[:, knot + 1].sum())):
            ax.plot(knot, height, "o", color=colour, markersize=8, zorder=3)
    right.plot(x, parts.sum(axis=0), color=ORANGE, lw=2.5)
    left.set(xlabel="$x$", ylabel=_("output"), title=_("Three ReLU units, each times a weight"))
    right.set(xlabel="$x$", ylabel=_("output"), ylim=(-1, 2), title=_("Their sum"))
    left.legend(loc="lower left")
    plots.show(
        fig, "Three hinges, each flat up to its own knot, add up to a line with three bends."
    )


def width_explorer(approximate: Callable[[Curve, int], Curve]) -> None:
    x = np.linspace(0, 1, 2001)

    def draw(curve: str, width: int) -> Any:
        g = CURVES[curve]
        fig, (left, right) = plots.figure(2)
        network, knots = approximate(g, width), np.linspace(0, 1, width + 1)
        left.plot(x, g(x), color=GREY, lw=3.5, alpha=0.5, label=_("target $g$"))
        left.plot(x, network(x), color=ORANGE, label=_("network"))
        left.plot(knots, network(knots), "o", color=ORANGE, markersize=4)
        left.set(
            xlabel="$x$",
            ylabel=_("output"),
            title=_("Hidden units: {width}").format(width=width),
            ylim=(-1.2, 1.2),
        )
        left.legend(loc="lower left")

        errors = [np.abs(approximate(g, q)(x) - g(x)).max() for q in WIDTHS]
        error = errors[WIDTHS.index(width)]
        right.loglog(WIDTHS, errors, "o-", color=BLUE)
        right.plot(width, error, "o", color=RED, markersize=10)
        right.minorticks_off()
        right.set_xticks([1, 4, 16, 64], ["1", "4", "16", "64"])
        right.set_yticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
        right.set(xlabel=_("hidden units"), ylabel=_("largest error"), ylim=(0.0008, 2.5))
        right.set_title(_("Largest error: {error:.4f}").format(error=error))
        return fig

    explore(
        draw,
        "A curve and the broken line of a ReLU network through it, beside the largest error at "
        "every width. The error falls with width, except for the curve with a jump.",
        curve=Choice("Target", ["Wave", "Peak", "Square root", "Jump"], "Wave"),
        width=Slider("Hidden units", WIDTHS, 6),
    )


def limits(x: Array, target: Array, relu: Array, squares: Array, losses: Array) -> None:
    fig, (left, middle, right) = plots.figure(3, size=(9.4, 3.1))
    inside = (x >= 0) & (x <= 1)
    left.axvspan(0, 1, color=GREEN, alpha=0.12, lw=0)
    for ax, part, output in ((left, slice(None), relu), (middle, inside, squares)):
        ax.plot(x[part], target[part], color=GREY, lw=3.5, alpha=0.5, label=_("target"))
        ax.plot(x[part], output[part], color=ORANGE, label=_("network"))
        ax.set(xlabel="$x$", ylabel=_("output"))
    left.set_title(_("Outside the interval"))
    left.legend(loc="upper left")
    middle.set_title(_("200 units with $f(z) = z^2$"))
    for run in losses:
        right.plot(run, color=RED if run[-1] > 0.01 else BLUE, lw=1, alpha=0.7)
    right.set(xlabel=_("training step"), ylabel=_("squared loss"), ylim=(-0.02, 0.7))
    right.set_title(_("XOR from {} starts").format(len(losses)))
    plots.show(
        fig,
        "A ReLU network leaves a wave outside its interval. A network of squaring units is only a "
        "parabola. Of twenty training runs on XOR, some stall at a high loss.",
    )
