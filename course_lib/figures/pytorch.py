"""Chapter 14's drawings. They take plain numbers, so this module does not need PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import images, plots
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE
from course_lib.i18n import _

Fit = tuple[list[float], float]  # each epoch's training loss, and the validation accuracy


def two_descents(loss: Callable[[Any], Any], cleared: Array, uncleared: Array) -> None:
    fig, (plane, curves) = plots.figure(2)
    grid = np.meshgrid(np.linspace(-2.5, 2.5, 80), np.linspace(-1.6, 1.6, 80))
    plane.contour(*grid, loss(grid), np.linspace(0.4, 2.8, 7) ** 2, colors=GREY, linewidths=0.5)
    for name, path, colour in [
        (_("never cleared"), uncleared, ORANGE),
        (_("cleared"), cleared, BLUE),
    ]:
        plane.plot(*path.T, ".-", color=colour, linewidth=1.2)
        curves.semilogy(loss(path.T), color=colour, label=name)
    plane.plot(*cleared[0], "o", color=INK)
    plane.annotate(_("start"), cleared[0], xytext=(-12, 7), textcoords="offset points")
    plane.set(xlabel="$w_1$", ylabel="$w_2$", title=_("Forty steps in a bowl"))
    curves.set(xlabel=_("step"), ylabel=_("loss"), title=_("The loss on the way"))
    curves.legend(loc="lower left")
    plots.show(
        fig,
        "Two paths in a bowl. With cleared gradients the path settles at the bottom. Without, it "
        "swings from side to side and its loss keeps coming back up.",
    )


def layouts(W: Array) -> None:
    """W has two units."""
    fig, axes = plots.figure(3, size=(8.4, 2.7))
    units = np.indices(W.shape)[1]
    views: dict[str, Callable[[Array], Array]] = {
        _("Our W, (3, 2)"): lambda A: A,
        _("Transposed: nn.Linear's weight"): np.transpose,
        _("Reshaped: another network"): lambda A: A.reshape(2, 3),
    }
    for ax, (title, view) in zip(axes, views.items()):
        rows, columns = view(W).shape
        for (i, j), weight in np.ndenumerate(view(W)):
            x, y = j - (columns - 1) / 2, (rows - 1) / 2 - i
            colour = [plots.SKY, ORANGE][view(units)[i, j]]
            ax.bar(x, 0.92, 0.92, y - 0.46, color=colour)
            ax.text(x, y, weight, ha="center", va="center", size=13)
        ax.set(title=title, xlim=(-1.6, 1.6), ylim=(-1.6, 1.6), aspect="equal")
        ax.set_axis_off()
    plots.show(
        fig,
        "A weight matrix with a colour for each unit's column. Transposed, each row has one "
        "colour. Reshaped, the colours are mixed.",
    )


def moved_and_reshaped(batch: Array) -> None:
    """`batch` is (n, channels, height, width), dark on light."""
    fig, axes = plots.figure(rows=2, size=(8.4, 3.4), gridspec_kw={"hspace": 0.4, "bottom": 0.03})
    reshaped = batch.transpose(0, 2, 3, 1).reshape(batch.shape)
    for ax, title, shown in zip(axes, [_("Axes moved"), _("Only reshaped")], [batch, reshaped]):
        images.ink(ax, images.tiled(1 - shown[:, 0], len(batch), gap=2), paper=0.1)
        ax.set_title(title)
    plots.show(
        fig, "Eight digits that can be read, and below them the same eight reshaped into streaks."
    )


def explore_faults(runs: dict[float, dict[str, Fit]]) -> None:
    colours = [BLUE, GREEN, ORANGE]
    floor = np.log1p(9 / np.e)

    def draw(lr: float) -> Any:
        fig, (curves, bars) = plots.figure(2)
        for (name, (losses, accuracy)), colour in zip(runs[lr].items(), colours):
            curves.plot(range(1, len(losses) + 1), losses, color=colour)
            bar = bars.bar(name, 100 * accuracy, color=colour, width=0.6)
            bars.bar_label(bar, fmt="%.0f%%")
        curves.axhline(floor, color=GREEN, linestyle="--", linewidth=1)
        curves.text(12.5, floor - 0.05, _("floor"), color=GREEN, ha="right", va="top")
        curves.set(
            xlabel=_("epoch"),
            ylabel=_("training loss"),
            ylim=(0, 3),
            title=_("Rate {lr:g}").format(lr=lr),
        )
        bars.set(
            ylabel=_("validation accuracy (%)"), ylim=(0, 100), title=_("After the last epoch")
        )
        return fig

    explore(
        draw,
        "The training loss and validation accuracy of three runs: a correct one, one with a "
        "second softmax, and one that never clears its gradients.",
        lr=Slider("Learning rate", list(runs), 0.3),
    )


def learning_curves(history: Array) -> None:
    """`history` has a row for each epoch: the training loss and the validation loss."""
    fig, ax = plots.figure()
    epochs, best = np.arange(1, len(history) + 1), history[:, 1].argmin()
    ax.plot(epochs, history[:, 0], "o-", color=BLUE, label=_("training, during the epoch"))
    ax.plot(epochs, history[:, 1], "o-", color=ORANGE, label=_("validation, after it"))
    ax.plot(best + 1, history[best, 1], "o", color=INK, fillstyle="none", ms=12, label=_("kept"))
    ax.set(xlabel=_("epoch"), ylabel=_("cross-entropy"), xticks=epochs, ylim=(0, None))
    ax.legend()
    plots.show(
        fig,
        "The convolutional network's training and validation losses fall over five epochs. A ring "
        "marks the epoch whose weights are kept.",
    )
