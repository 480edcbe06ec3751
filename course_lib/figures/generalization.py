"""Figures for chapter 10. Training is always blue, and held-out data is orange."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import images, plots
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _
from course_lib.models.nets import Layers

Points = tuple[Array, Array]
Losses = tuple[float, float]
NOISE_LOSS = 0.25**2 / 2


def _fit(ax: Any, seen: Points, model: Any) -> None:
    x = np.linspace(-1, 1, 300)
    ax.plot(x, np.sin(np.pi * x), "--", color=GREY, lw=1.2, label=_("the wave"))
    ax.plot(x, model(x), color=RED, label=_("the fit"))
    ax.plot(*seen, "o", color=BLUE, markersize=4, mew=0, label=_("training samples"))
    ax.set(xlabel="$x$", ylabel="$y$", xlim=(-1, 1), ylim=(-2, 2), yticks=[-2, -1, 0, 1, 2])


def _scores(losses: Losses) -> str:
    return _("training {:.3f}, fresh {:.3f}").format(*losses)


def _loss_by_degree(ax: Any) -> None:
    ax.axhline(NOISE_LOSS, color=GREY, ls=":", label=_("noise alone"))
    ax.set(xlabel=_("degree"), ylabel=_("squared loss"), yscale="log", xticks=range(1, 13))
    ax.minorticks_off()


def fits(seen: Points, models: list[Any], losses: list[Losses]) -> None:
    fig, axes = plots.figure(len(models), size=(9, 3.3), gridspec_kw={"wspace": 0.3})
    for ax, model, pair in zip(axes, models, losses):
        _fit(ax, seen, model)
        ax.set_title(_("Degree {}\n{}").format(model.degree(), _scores(pair)))
    axes[0].legend(loc="lower right", fontsize=8)
    plots.show(
        fig,
        "Three polynomials through 15 noisy points of a wave. The line misses the wave, the cubic "
        "follows it, and degree 12 swings far from it between the points.",
    )


def cross_validation(degrees: Sequence[int], losses: Array) -> None:
    fig, ax = plots.figure()
    ax.plot(degrees, losses[:, 0], "o-", color=BLUE, label=_("training"))
    ax.plot(degrees, losses[:, 1], "s--", color=GREEN, label=_("cross-validation"))
    ax.plot(degrees, losses[:, 2], "^-", color=ORANGE, label=_("fresh samples"))
    _loss_by_degree(ax)
    ax.legend(loc="upper center")
    plots.show(
        fig,
        "Loss against degree. The training loss keeps falling, while the cross-validation loss "
        "and the loss on fresh samples fall and then rise.",
    )


def capacity_explorer(experiment: Callable[[int, int, float], tuple[Points, Any, Losses]]) -> None:
    degrees, run = range(1, 13), cache(experiment)

    def draw(degree: int, n: int, lam: float) -> Any:
        fig, (left, right) = plots.figure(2)
        seen, model, losses = run(degree, n, lam)
        _fit(left, seen, model)
        left.set_title(_("Loss: {}").format(_scores(losses)))
        curves = np.array([run(each, n, lam)[2] for each in degrees])
        right.plot(degrees, curves[:, 0], "o-", color=BLUE, label=_("training"))
        right.plot(degrees, curves[:, 1], "^-", color=ORANGE, label=_("fresh samples"))
        right.axvline(degree, color=RED, lw=1)
        _loss_by_degree(right)
        right.set(ylim=(4e-4, 30), title=_("Both errors, for every degree"))
        right.legend(loc="upper left")
        return fig

    explore(
        draw,
        "A polynomial fitted to a noisy wave, beside its loss on training and fresh samples at "
        "every degree. More samples or some weight decay close the gap between the two.",
        degree=Slider("Degree", degrees, 9, page=[1, 3, 6, 9, 12]),
        n=Slider("Samples", [15, 20, 30, 50, 100, 300], 15, page=[15, 30, 300]),
        lam=Slider(
            "Weight decay λ", [0, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1], 0, page=[0, 1e-3, 0.1]
        ),
    )


def digits(X: Array, y: Array) -> None:
    fig, ax = plots.figure(size=(7, 3.4))
    chosen = np.stack([X[y == digit][:4] for digit in range(10)], axis=1)
    images.ink(ax, images.tiled(chosen.reshape(-1, 28, 28), 10))
    plots.show(fig, "Four handwritten examples of each of the ten digits, in varied styles.")


def learning_curves(losses: list[Array], errors: list[list[float]], best: int, stop: int) -> None:
    fig, axes = plots.figure(2)
    panels = [(np.array(losses), _("cross-entropy")), (100 * np.array(errors), _("error rate (%)"))]
    for ax, (curves, name) in zip(axes, panels):
        ax.plot(curves[0], color=BLUE, label=_("training"))
        ax.plot(curves[1], color=ORANGE, label=_("validation"))
        ax.axvline(best, color=GREEN, ls="--", label=_("epoch kept"))
        ax.axvline(stop, color=GREY, ls=":", label=_("training stops"))
        ax.set(xlabel=_("epoch"), ylabel=name)
    axes[1].legend(loc="upper right")
    plots.show(
        fig,
        "Loss and error rate by epoch. On the training set both fall towards zero. On the "
        "validation set the error rate levels off and the loss turns upwards.",
    )


def candidates(errors: dict[str, list[float]]) -> None:
    fig, ax = plots.figure(size=(6.4, 3.5))
    places, rates = np.arange(len(errors)), 100 * np.array(list(errors.values()))
    for column, (name, colour) in enumerate([(_("training"), BLUE), (_("validation"), ORANGE)]):
        bars = ax.barh(places + 0.38 * (column - 0.5), rates[:, column], 0.38, color=colour)
        bars.set_label(name)
        ax.bar_label(bars, fmt="%.1f", padding=3)
    ax.set_yticks(places, list(errors))
    ax.set(xlabel=_("error rate (%)"), xlim=(0, 1.12 * rates.max()))
    ax.invert_yaxis()
    ax.legend(loc="center right")
    plots.show(
        fig,
        "Training and validation error of five models. The linear model on hand-made features is "
        "worst, and the networks with little or no weight decay are best.",
    )


def weights(networks: dict[str, Layers]) -> None:
    """The first layer of each network: all ten units, or the ten with the largest weights."""
    fig, axes = plots.figure(1, len(networks), size=(8.4, 4), gridspec_kw={"hspace": 0.4})
    for ax, (name, layers) in zip(axes, networks.items()):
        units = np.transpose(layers[0][0])
        largest = units[np.sort(np.argsort(np.linalg.norm(units, axis=1))[-10:])]
        images.signed(ax, images.tiled(largest.reshape(-1, 28, 28), 10))
        ax.set_title(
            plots.named(name, _("classes 0 to 9") if len(layers) == 1 else _("ten hidden units"))
        )
    plots.show(
        fig,
        "Weights drawn as images. The linear model has a template for each digit. Hidden units "
        "show patches and strokes, speckled without weight decay and smooth with it.",
    )


def test_report(counts: Array, X: Array, labels: Array, read: Array) -> None:
    fig, (left, right) = plots.figure(2, size=(8.4, 4.2), gridspec_kw={"wspace": 0.1})
    left.imshow(np.sqrt(counts), cmap="Blues")
    for i, j in np.argwhere(counts):
        colour = "white" if i == j else INK
        left.text(j, i, f"{counts[i, j]:.0f}", ha="center", va="center", color=colour, fontsize=9)
    left.set(xticks=range(10), yticks=range(10), xlabel=_("read as"), ylabel=_("true class"))
    left.set_title(_("The confusion matrix"))
    wrong = np.flatnonzero(labels != read)[:20]
    images.captioned(right, X[wrong], [f"{labels[i]} → {read[i]}" for i in wrong], 5)
    right.set_title(_("Misread digits"))
    plots.show(
        fig,
        "The confusion matrix of the test digits, with nearly all counts on its diagonal, beside "
        "some of the digits that were misread.",
    )
