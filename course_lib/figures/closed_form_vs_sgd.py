"""Figures for chapter 2: surfaces, and the paths that descent takes over them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY
from course_lib.i18n import _

Surface = Callable[[Any, Any], Any]


def _grid(f: Surface, x: tuple[float, float], y: tuple[float, float]) -> tuple[Array, Array, Array]:
    across, up = np.meshgrid(np.linspace(*x, 70), np.linspace(*y, 70))
    return across, up, np.vectorize(f)(across, up)


def convexity() -> None:
    fig, axes = plots.figure(2, size=(8.4, 3.1))
    x, ends = np.linspace(-1.15, 1.15, 200), np.array([-0.9, 0.8])
    curves: list[tuple[str, Callable[[Any], Any]]] = [
        (_("Convex"), lambda x: x**2),
        (_("Not convex"), lambda x: x**4 - x**2 + x / 6),
    ]
    for ax, (name, f) in zip(axes, curves):
        ax.plot(x, f(x), color=BLUE)
        ax.plot(ends, f(ends), "o--", color=ORANGE, label=_("a chord"))
        lowest = x[f(x).argmin()]
        ax.plot(lowest, f(lowest), "*", color=RED, markersize=12, label=_("global minimum"))
        ax.set(xlabel="$x$", ylabel="$f(x)$", title=name)
    local = min(x[x > 0], key=f)
    ax.plot(local, f(local), "s", color=GREEN, markersize=7, label=_("local minimum"))
    ax.legend(loc="upper center")
    plots.show(fig, "A parabola lies below its chord. A curve with two valleys rises above one.")


def trough(loss: Surface, choices: list[tuple[float, float]]) -> None:
    fig, ax = plots.figure()
    grid = _grid(loss, (-0.5, 1.5), (-2, 2))
    ax.clabel(ax.contour(*grid, [0.15, 0.4, 0.9], colors=BLUE, linewidths=1.2))
    ax.axline(*choices[:2], color=GREY, linestyle="--", linewidth=1)
    for point in choices:
        ax.plot(*point, "*", color=RED, markersize=13)
    losses = ", ".join(f"{loss(*point):.4f}" for point in choices)
    ax.set(xlabel=_("weight on the length in cm"), ylabel=_("weight on the length in inches"))
    ax.set_title(_("The loss at the stars: {losses}").format(losses=losses))
    plots.show(fig, "The contours are parallel lines. Three points on the floor have equal loss.")


def three_rates(f: Callable[[Array], Array], rates: list[float], paths: list[Array]) -> None:
    fig, axes = plots.figure(3, size=(8.4, 3))
    for ax, lr, path in zip(axes, rates, paths):
        x = np.linspace(-1.1, 1.1, 100) * np.abs(path).max()
        ax.plot(x, f(x), color=BLUE)
        ax.plot(path, f(path), "o-", color=ORANGE, linewidth=1.1, markersize=4)
        ax.plot(path[0], f(path[0]), "s", color=INK, label=_("start"))
        ax.set(xlabel="$x$", ylabel="$f(x)$", title=f"η = {lr:g}")
    axes[0].legend(loc="upper center")
    plots.show(
        fig,
        "Three descents on a parabola. The first creeps down one side, the second zigzags to the "
        "bottom, and the third zigzags up and away.",
    )


def sgd_explorer(descend: Callable[[float, int], Array], loss: Surface, best: Array) -> None:
    slopes, biases, least = (-2.5, 3.5), (1, 6.5), loss(*best)
    grid = _grid(loss, slopes, biases)

    def draw(lr: float, batch_size: int) -> Any:
        fig, (left, right) = plots.figure(2)
        path = descend(lr, batch_size)
        left.contour(*grid, [0.2, 0.6, 1.5, 3, 5, 8, 12], colors=SKY, linewidths=1)
        left.plot(*np.clip(path, -1e3, 1e3).T, "o-", color=ORANGE, linewidth=1, markersize=3)
        left.plot(*path[0], "s", color=INK, label=_("start"))
        left.plot(*best, "*", color=RED, markersize=11, label=_("minimum"))
        left.set(xlabel=_("slope $w$"), ylabel=_("bias $b$"), xlim=slopes, ylim=biases)
        left.set_title(
            _("η = {lr:g}, batches of {batch_size}").format(lr=lr, batch_size=batch_size)
        )
        left.legend(loc="lower right")

        losses = np.array([loss(*point) for point in path])
        right.plot(np.log10(np.maximum(losses - least, 1e-16)), color=BLUE)
        right.set_yticks([-6, -4, -2, 0, 2], ["0.000001", "0.0001", "0.01", "1", "100"], size=8)
        right.set(
            xlabel=_("updates"), ylabel=_("loss above the minimum"), xlim=(0, 60), ylim=(-6, 3)
        )
        right.yaxis.set_label_coords(-0.17, 0.5)
        right.set_title(_("Final loss {:.3g} (least: {least:.3g})").format(losses[-1], least=least))
        return fig

    rates = [0.01, 0.03, 0.1, 0.2, 0.3, 0.6, 0.8, 0.9, 0.95, 1, 1.05]
    explore(
        draw,
        "The path of stochastic gradient descent over the contours of the loss, beside the loss "
        "after each update. Small batches jitter, and large rates zigzag or diverge.",
        lr=Slider("Learning rate η", rates, 0.1, page=[0.01, 0.1, 0.3, 0.6, 0.9, 1, 1.05]),
        batch_size=Slider("Batch size", [1, 4, 18, 57, 342], 342),
    )


def race(widths: Sequence[int], errors: Array, seconds: Array) -> None:
    fig, (left, right) = plots.figure(2)
    for ax, results in [(left, errors), (right, 1000 * seconds)]:
        ax.loglog(widths, results[:, 0], "o-", color=BLUE, label=_("closed form"))
        ax.loglog(widths, results[:, 1], "s--", color=ORANGE, label="SGD")
        ax.set_xlabel(_("features $d$"))
        ax.legend(loc="upper left")
    left.set(
        ylabel=_("distance from the true weights"),
        title=_("Error of the weights"),
        ylim=(1e-3, 0.2),
    )
    right.set(ylabel=_("milliseconds"), title=_("Time on this computer"))
    plots.show(
        fig,
        "Error and time against the number of features. The two methods' errors are alike, and "
        "the closed form's time rises more steeply.",
    )


def _landscape(f: Surface, title: str) -> tuple[Any, Any]:
    fig, ax = plots.figure(size=(5.6, 4.2))
    x, y, heights = _grid(f, (-1.25, 1.25), (-1.25, 1.25))
    levels = heights.min() + np.ptp(heights) * np.linspace(0.08, 1, 14) ** 2
    ax.contour(x, y, heights, levels, colors=SKY, linewidths=0.9, linestyles="solid")
    ax.set(xlabel="$x$", ylabel="$y$", title=title, aspect="equal")
    return fig, ax


def saddle(f: Surface, paths: list[Array]) -> None:
    fig, ax = _landscape(f, _("Two descents on $x^2 + y^4 - y^2$"))
    for path, colour, width in zip(paths, [INK, ORANGE], [4, 1.5]):
        label = _("from ({:g}, {:g}) to ({:.2f}, {:.2f})").format(*path[0], *path[-1])
        ax.plot(*path.T, color=colour, linewidth=width, label=label)
        ax.plot(*path[-1], "o", color=colour, markersize=9)
    ax.legend(loc="lower center", framealpha=1)
    plots.show(fig, "One path stops on the pass between two valleys. The other turns into one.")


def restarts(f: Surface, paths: list[Array], best: Array) -> None:
    fig, ax = _landscape(f, _("{} starts, and $f$ where they end").format(len(paths)))
    for path in paths:
        ax.plot(*path.T, color=ORANGE, linewidth=1.4)
    ax.plot(*np.transpose([path[0] for path in paths]), "s", color=INK, ms=4, label=_("start"))
    for end in np.unique(np.round([path[-1] for path in paths], 3), axis=0):
        ax.plot(*end, "o", color=ORANGE, markersize=7)
        label = f"{f(*end):.2f}".replace("-", "−")
        corner = np.sign(end) * [1, 1.4]
        ax.text(*corner, label, ha="center", va="center", bbox=drawing.BOX)
        ax.plot(*zip(end, corner), ":", color=GREY, lw=1)
    ax.set_ylim(-1.55, 1.55)
    ax.plot(*best, "*", color=RED, markersize=14, label=_("best end"))
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plots.show(fig, "Paths from twelve starts run into four valleys. A star marks the deepest.")
