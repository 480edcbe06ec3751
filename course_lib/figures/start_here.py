"""Figures for chapter 0: the mass on a spring, broadcasting, and penguins' nearest neighbours."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.datasets import SPECIES
from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _
from course_lib.models import spring


def _readings(ax: Any, times: Array, measured: Array) -> None:
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.plot(times, measured, "o", color=BLUE, markersize=4, label=_("measured"), zorder=3)
    ax.set(xlabel=_("time $t$ (s)"), ylabel=_("position $x$ (m)"), xlim=(0, 12.2), ylim=(-1.1, 1.4))


def _apparatus(ax: Any) -> None:
    drawing.canvas(ax, (-0.3, 6), (-1.9, 2.1))
    ax.fill_between([-0.3, 0], -0.9, 1.3, color=GREY, alpha=0.5, lw=0)
    ax.plot([0, 0, 5.9], [1.3, -0.9, -0.9], color=INK, linewidth=1.2)
    coil = [0, 0, *[0.2, -0.2] * 5, 0, 0]
    ax.plot([0, *np.linspace(0.4, 2.9, 12), 3.3], np.add(coil, 0.45), color=INK, linewidth=1.2)
    ax.text(1.65, 0.85, _("stiffness $k$"), ha="center")
    ax.plot([0, 1.2, np.nan, 2.1, 1.2, 1.2, 2.1], [-0.3, -0.3, 0, -0.15, -0.15, -0.45, -0.45], INK)
    ax.plot([1.7, 1.7, np.nan, 1.7, 3.3], [-0.22, -0.38, 0, -0.3, -0.3], color=INK)
    ax.text(1.65, -0.75, _("damping $c$"), ha="center")
    ax.fill_between([3.3, 4.7], -0.88, 0.8, color=ORANGE, alpha=0.6, lw=0)
    ax.text(4, 0, _("mass\n$m$"), ha="center", va="center")
    arrow = {"arrowstyle": "-|>", "color": INK}
    ax.annotate("", (5.9, 0), (4.7, 0), arrowprops=arrow)
    ax.text(5.35, 0.18, _("push $u$"), ha="center")
    ax.annotate("", (4, -1.2), (2.4, -1.2), arrowprops=arrow)
    ax.text(3.2, -1.55, _("position $x$"), ha="center")


def experiment(times: Array, measured: Array) -> None:
    fig, (left, right) = plots.figure(2)
    _apparatus(left)
    _readings(right, times, measured)
    right.set_title(_("Released from $x$ = 1, with no push"))
    plots.show(
        fig,
        "A mass joined to a wall by a spring and a damper, beside sixty readings of its position, "
        "which swing about zero and die away.",
    )


def prediction(times: Array, measured: Array, clock: Array, predicted: Sequence[float]) -> None:
    fig, ax = plots.figure()
    _readings(ax, times, measured)
    ax.plot(clock, predicted, color=ORANGE, label=_("predicted"))
    ax.legend(loc="upper right", ncols=2)
    plots.show(fig, "The predicted swings are too slow and too large, and drift off the readings.")


def tuning_explorer(times: Array, measured: Array, loss: Callable[[Array, Array], float]) -> None:
    stiffnesses = steps(1, 16, 0.25)

    def motion(k: float, c: float, detail: int = 1) -> Array:
        return spring.simulate(np.zeros(detail * len(times)), times[0] / detail, k, c, start=1)

    @cache
    def losses(c: float) -> list[float]:
        return [loss(motion(k, c), measured) for k in stiffnesses]

    def draw(k: float, c: float) -> Any:
        fig, (left, right) = plots.figure(2)
        predicted, smooth = motion(k, c), motion(k, c, detail=4)
        worst = np.abs(predicted - measured).argmax()
        _readings(left, times, measured)
        left.plot(np.linspace(0, times[-1], len(smooth) + 1), [1, *smooth], color=ORANGE)
        ends = predicted[worst], measured[worst]
        left.vlines(times[worst], *ends, color=RED, linewidth=3, label=_("largest miss"))
        left.set_title(_("Your model: $k$ = {k:g}, $c$ = {c:g}").format(k=k, c=c))
        left.legend(loc="upper right", ncols=2)

        yours = loss(predicted, measured)
        right.plot(stiffnesses, losses(c), color=BLUE)
        right.plot(k, yours, "o", color=ORANGE, markersize=9)
        right.set(xlabel=_("stiffness $k$"), ylabel=_("loss (m)"), ylim=(0, 1.9))
        right.set_title(_("Loss {yours:.3f} m").format(yours=yours))
        return fig

    explore(
        draw,
        "The motion that a chosen stiffness and damping predict, over the readings, beside the "
        "loss of every stiffness. That curve has one deep valley and several shallow ones.",
        k=Slider("Stiffness k", stiffnesses, 7, page=[1, 2, 3, 4, 5, 7, 10, 12, 14]),
        c=Slider("Damping c", steps(0, 1, 0.05), 0.1, page=[0.1, 0.2, 0.4, 0.8]),
    )


def _table(ax: Any, left: float, top: float, array: Array, size: Sequence[int], hue: str) -> None:
    rows, columns = np.atleast_2d(array).shape
    for (i, j), value in np.ndenumerate(np.broadcast_to(array, size)):
        is_stored = i < rows and j < columns
        x, y = left + j, top - i
        shade = 0.45 if is_stored else 0.1
        ax.fill_between([x + 0.04, x + 0.96], y - 0.96, y - 0.04, color=hue, alpha=shade, lw=0)
        label = str(value).replace("-", "−")
        ax.text(x + 0.5, y - 0.5, label, ha="center", va="center", c=INK if is_stored else GREY)
    ax.text(left + size[1] / 2, top + 0.2, str(array.shape), ha="center", family="monospace")


def broadcasting() -> None:
    fig, ax = drawing.blank((6, 4.4), (0, 12), (-7.4, 0.6))
    y = np.array([1, 2, 4])
    examples = [
        (0, np.array([[1, 10], [2, 20], [3, 30]]), np.array([2, 20])),
        (-4.4, y[:, None], y),
    ]
    for top, first, second in examples:
        result = first - second
        for left, array, hue in [(0, first, BLUE), (4.5, second, ORANGE), (9, result, GREEN)]:
            _table(ax, left + (3 - result.shape[1]) / 2, top, array, result.shape, hue)
        for x, sign in [(3.75, "−"), (8.25, "=")]:
            ax.text(x, top - 1.5, sign, ha="center", va="center", fontsize=15)
    plots.show(
        fig,
        "Above, a vector of two is repeated down three rows and subtracted from a table. Below, a "
        "column of three minus a vector of three gives a table of three by three.",
    )


def neighbours(views: list[tuple[Array, Array]], species: Array) -> None:
    """Each view is the features (n, 2) and the index of every bird's nearest neighbour (n,)."""
    fig, axes = plots.figure(2, size=(8.4, 3.9))
    names = [(_("Raw units"), "mm", "g"), (_("Standardised"), _("standardised"), _("standardised"))]
    for ax, (X, nearest), (name, x_unit, y_unit) in zip(axes, views, names):
        strokes = np.stack([X, X[nearest], np.full_like(X, np.nan)], axis=1).reshape(-1, 2)
        ax.plot(*strokes.T, color=INK, linewidth=0.6)
        for label, (kind, marker) in enumerate(zip(map(_, SPECIES), "o^s")):
            ax.plot(*X[species == label].T, marker, markersize=3.5, mew=0, alpha=0.8, label=kind)
        ax.set(
            xlabel=_("bill length ({x_unit})").format(x_unit=x_unit),
            ylabel=_("mass ({y_unit})").format(y_unit=y_unit),
        )
        ax.set_title(
            _("{name}: {:.0%} right").format(np.mean(species[nearest] == species), name=name)
        )
    axes[0].legend(loc="upper left", markerscale=1.6)
    plots.show(
        fig,
        "Penguins of three species, each joined to its nearest neighbour. In raw units the strokes "
        "are horizontal, and after standardising they are short and point in every direction.",
    )
