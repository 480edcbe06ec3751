"""Two classes of points in a plane, and the line of a unit: shared by chapters 3 to 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures.plots import BLUE, INK, ORANGE
from course_lib.i18n import _

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def grid(low: float, high: float, count: int) -> Array:
    ticks = np.linspace(low, high, count)
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def square(ax: Any, letter: str = "x", border: float = 0.5) -> None:
    """Frame the four corners of a truth table."""
    ends = (-border, 1 + border)
    ax.set(xlim=ends, ylim=ends, xticks=[0, 1], yticks=[0, 1], aspect="equal")
    ax.set(xlabel=f"${letter}_1$", ylabel=f"${letter}_2$")


def points(ax: Any, X: Array, y: Array, size: float = 11, names: Sequence[str] = ("", "")) -> None:
    """Orange discs where y is positive, and blue squares elsewhere."""
    positive = np.asarray(y) > 0
    for chosen, marker, colour, name in zip((positive, ~positive), "os", (ORANGE, BLUE), names):
        style = {"markersize": size, "mec": "white", "mew": size / 12, "zorder": 3}
        ax.plot(*X[chosen].T, marker, color=colour, label=name or None, **style)


def line(ax: Any, w: Array, b: float, shade: bool = True, **style: Any) -> None:
    """A unit's line across the present limits of the axes, shaded on the side where it fires."""
    across, up = np.meshgrid(ax.get_xlim(), ax.get_ylim())
    height = w[0] * across + w[1] * up + b
    if shade and height.min() >= 0:
        ax.set_facecolor((ORANGE, 0.16))
    if height.min() < 0 < height.max():
        if shade:
            ax.contourf(across, up, height, [0, 2 * height.max()], colors=[ORANGE], alpha=0.16)
        ax.contour(across, up, height, [0], **{"colors": INK, "linewidths": 1.5} | style)


def gate(ax: Any, w: Array, b: float, X: Array, y: Array, size: float = 11) -> None:
    """A unit's line across the square of a truth table, with samples marked by their outputs."""
    square(ax)
    line(ax, w, b)
    points(ax, X, y, size, names=(_("output 1"), _("output 0")))


def arrow(ax: Any, start: Array, end: Array, colour: str = INK) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", xy=end, xytext=start, arrowprops=style, zorder=4)
