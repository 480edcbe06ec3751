"""A drawing of a nerve cell, in the colours that chapter 3 gives to the parts of a unit."""

from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _


def _towards(degrees: Any) -> Array:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _fibre(
    ax: Any, start: Array, heading: float, length: float, bend: float, widths: Array, colour: str
) -> Array:
    """A curved stroke that tapers between two widths. Returns its far end."""
    directions = heading + np.linspace(-bend, bend, 16)
    spine = start + np.cumsum(_towards(directions), axis=0) * length / 16
    spine[0] = start
    side = _towards(directions + 90) * np.linspace(widths[0], widths[1], 16)[:, None] / 2
    ax.fill(*np.vstack([spine + side, (spine - side)[::-1]]).T, color=colour, lw=0.6)
    return spine[-1]


def _dendrite(
    ax: Any, rng: np.random.Generator, start: Array, heading: float, level: int = 0
) -> list[Array]:
    """A fibre that forks three times. Returns its tips."""
    length = [0.95, 0.62, 0.48, 0.34][level] * rng.uniform(0.8, 1.2)
    widths = np.array([0.36, 0.12, 0.07, 0.04, 0.012])[level : level + 2]
    end = _fibre(ax, start, heading, length, rng.uniform(-22, 22), widths, BLUE)
    if level == 3:
        return [end]
    turns = rng.uniform(14, 32, size=2) * [1, -1]
    return [tip for turn in turns for tip in _dendrite(ax, rng, end, heading + turn, level + 1)]


def _axon(ax: Any) -> None:
    x = np.linspace(0.5, 4.6, 200)
    y = 0.2 * np.sin(1.5 * (x - 0.5)) * (1 - np.exp(0.5 - x))
    half_width = 0.045 + 0.25 * np.exp(-4 * (x - 0.5))
    ax.fill_between(x, y - half_width, y + half_width, color=GREEN, lw=0)
    for first in range(42, 180, 38):
        sheath = slice(first, first + 21)
        for colour, width in [(GREEN, 10), ("#CDEBE1", 8)]:
            ax.plot(x[sheath], y[sheath], color=colour, lw=width, solid_capstyle="round")
    fork = np.array([x[-1], y[-1]])
    for heading in (48, 0, -48):
        end = _fibre(ax, fork, heading, 0.6, -heading / 3, np.array([0.08, 0.05]), GREEN)
        for turn in (20, -26):
            tip = _fibre(ax, end, heading * 0.7 + turn, 0.45, 10, np.array([0.05, 0.03]), GREEN)
            ax.plot(*tip, "o", color=GREEN, markersize=5)


def draw(ax: Any) -> None:
    rng = np.random.default_rng(4)
    headings = (68, 125, 180, 235, 292)
    trees = [_dendrite(ax, rng, 0.4 * _towards(heading), heading) for heading in headings]
    _axon(ax)

    angles = np.linspace(0, 360, 240)
    radius = 0.62 + 0.17 * np.exp(-(((angles[:, None] - headings) / 15) ** 2)).sum(axis=1)
    ax.fill(*(radius[:, None] * _towards(angles)).T, fc="#F7DCA0", ec=ORANGE, lw=2, zorder=3)
    ax.fill(*(0.24 * _towards(angles)).T, color=ORANGE, zorder=4)

    contacts = [min(tips, key=lambda tip: tip[0]) for tips in trees[1:4]]
    for tip in contacts:
        knob = tip - [0.16, 0]
        _fibre(ax, knob, 180, 4.3 + knob[0], 14, np.array([0.06, 0.04]), GREY)
        ax.plot(*knob, "o", color=RED, markersize=7, zorder=4)

    for name, at, target in [
        (_("synapses"), (-3.4, 3.0), contacts[0] - [0.2, -0.1]),
        (_("dendrites"), (2.7, 2.6), trees[0][-1]),
        (_("cell body"), (2.9, -1.3), (0.45, -0.4)),
        (_("axon"), (3.2, 1.2), (2.7, 0.15)),
    ]:
        pointer = {"arrowstyle": "-", "color": INK, "lw": 0.7}
        ax.annotate(name, target, at, ha="center", arrowprops=pointer, zorder=5)
    ax.text(-3.5, -3.2, _("from other\nneurons"), ha="center", color=GREY, fontsize=9)
    ax.text(5, -2.1, _("to other\nneurons"), ha="center", color=GREY, fontsize=9)
    ax.set(xlim=(-4.4, 6), ylim=(-3.4, 3.5), aspect="equal")
    ax.set_axis_off()
