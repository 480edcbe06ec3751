"""Figures for chapter 5: XOR, the hidden layer and the playground."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plane, plots
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plane import CORNERS
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from course_lib.i18n import _
from course_lib.models import playground
from course_lib.models.nets import sigmoid

XOR = np.array([0, 1, 1, 0])
UNIT_COLOURS = (GREEN, PURPLE)


def _shade(ax: Any, grid: Array, outputs: Array) -> None:
    """Tint a square grid by the output, and draw the boundary where that is zero."""
    from matplotlib.colors import LinearSegmentedColormap

    side = round(len(grid) ** 0.5)
    field, ends = outputs.reshape(side, side), [grid.min(), grid.max()] * 2
    tints = LinearSegmentedColormap.from_list("classes", ["#BBD9EA", "white", "#F8E3B5"])
    ax.imshow(field, tints, vmin=-1, vmax=1, origin="lower", extent=ends, interpolation="bilinear")
    if field.min() < 0 < field.max():
        ax.contour(field, [0], colors=INK, linewidths=1.3, extent=ends)


def _hidden_points(ax: Any, H: Array) -> None:
    plane.points(ax, H, XOR)
    names = np.array(["00", "01", "10", "11"])
    together = np.linalg.norm(H[:, None] - H, axis=-1) < 0.16
    for row, near in enumerate(together):
        if near.argmax() == row:
            label = ", ".join(names[near])
            top = H[near, 0].mean(), H[near, 1].max()
            text = ax.annotate(label, top, (0, 9), textcoords="offset points", ha="center")
            text.set(zorder=5, bbox={"fc": "white", "alpha": 0.7, "lw": 0, "pad": 0.5})


def diagonals() -> None:
    fig, ax = plots.figure(size=(4.2, 3.4))
    plane.square(ax, border=0.3)
    ax.plot([0, 1], [0, 1], color=BLUE)
    ax.plot([0, 1], [1, 0], color=ORANGE)
    plane.points(ax, CORNERS, XOR, size=13)
    ax.plot(0.5, 0.5, "o", mfc="white", mec=INK, markersize=9)
    ax.text(0.6, 0.5, _("which side?"), va="center")
    ax.set_title(_("XOR"))
    plots.show(
        fig, "The two classes of XOR are the ends of two diagonals that cross at the centre."
    )


def hand_made(W1: Array, b1: Array, W2: Array, b2: Array, H: Array) -> None:
    fig, (left, right) = plots.figure(2, size=(7.4, 3.6))
    plane.square(left)
    for w, b, colour in zip(W1.T, b1, UNIT_COLOURS):
        plane.line(left, w, b, shade=False, colors=colour, linewidths=2)
    _hidden_points(left, CORNERS)
    left.set_title(_("Input space: the hidden units' lines"))
    plane.square(right, "h")
    right.xaxis.label.set_color(UNIT_COLOURS[0])
    right.yaxis.label.set_color(UNIT_COLOURS[1])
    plane.line(right, W2[:, 0], b2[0])
    _hidden_points(right, H)
    right.set_title(_("Hidden space: the output unit's line"))
    plots.show(
        fig,
        "Two lines sort the corners into three groups. In hidden space two of the four inputs "
        "land on the same point, and one line separates the classes.",
    )


def layers() -> None:
    fig, ax = drawing.blank((6.4, 3.9), (-0.3, 2.3), (-2.5, 2.3))
    columns = [[(x, (size - 1) / 2 - i) for i in range(size)] for x, size in enumerate((3, 4, 2))]
    for before, after in pairwise(columns):
        for start, end in product(before, after):
            drawing.edge(ax, start, end)
    names = _("input layer\n$d = 3$"), _("hidden layer\n$q = 4$"), _("output layer\n$l = 2$")
    for column, letter, colour, name in zip(columns, "xho", (BLUE, GREEN, ORANGE), names):
        for i, at in enumerate(column, 1):
            drawing.unit(ax, at, f"${letter}_{i}$", colour)
        ax.text(column[0][0], -2.1, name, ha="center", va="top")
    for k in (1, 2):
        ax.text(k - 0.5, 1.8, rf"$W^{{({k})}},\ \mathbf{{b}}^{{({k})}}$", ha="center", fontsize=12)
    plots.show(
        fig, "Three inputs feed each of four hidden units, and these feed each of two outputs."
    )


def activations() -> None:
    fig, axes = plots.figure(3, size=(8.4, 2.6))
    z = np.linspace(-6, 6, 241)
    axes[0].plot([-6, 0, np.nan, 0, 6], [0, 0, np.nan, 1, 1], color=BLUE)
    axes[0].plot(0, 1, "o", color=BLUE)
    axes[1].plot(z, sigmoid(z), color=BLUE)
    axes[2].plot([-6, 0, 6], [0, 0, 6], color=BLUE)
    for ax, name in zip(axes, (_("Step function"), "Sigmoid", "ReLU")):
        ax.set(xlabel="$z$", ylabel="$f(z)$", title=name)
    plots.show(
        fig,
        "The step jumps from 0 to 1, the sigmoid rises smoothly between the same levels, and the "
        "ReLU is flat up to zero and then climbs in a straight line.",
    )


def hidden_space_explorer(forward: Callable[..., Array]) -> None:
    grid = plane.grid(-0.5, 1.5, 41)
    rulings = [np.linspace([at, 0], [at, 1], 30) for at in np.linspace(0, 1, 6)]
    rulings += [ruling[:, ::-1] for ruling in rulings]

    def draw(steps: int, start: int) -> Any:
        net, losses = playground.train("Corners", 2, "Sigmoid", steps, seed=start)
        fig, (left, right) = plots.figure(2, size=(7.6, 3.7))
        _shade(left, grid, np.ravel(forward(grid, net.W1, net.b1, net.W2, net.b2)))
        _shade(right, grid, net.output(grid))
        for ruling in rulings:
            left.plot(*ruling.T, color=GREY, lw=0.7)
            right.plot(*net.hidden(ruling).T, color=GREY, lw=0.7)
        plane.square(left)
        plane.square(right, "h", border=0.25)
        _hidden_points(left, CORNERS)
        _hidden_points(right, net.hidden(CORNERS))
        left.set_title(_("Input space: loss {:.3f}").format(losses[-1]))
        right.set_title(_("Hidden space"))
        return fig

    explore(
        draw,
        "The XOR square with a grid ruled on it, beside its image in hidden space. Training bends "
        "the grid until one straight line divides the two classes.",
        steps=Slider("Training steps", [0, 20, 40, 60, 80, 100, 150, 200, 300, 1000], 1000),
        start=Slider("Random start", [1, 2, 3, 4], 1),
    )


def boundary(grid: Array, outputs: Array, X: Array, labels: Array) -> Any:
    """The playground's still."""
    fig, ax = plots.figure(size=(4.2, 4))
    _shade(ax, grid, outputs)
    plane.points(ax, X, labels, size=4.5)
    ends = grid.min(), grid.max()
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=ends, ylim=ends, title=_("Before training"))
    return fig
