"""Figures for chapter 7."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import plots
from course_lib.figures.explorer import Choice, Slider, explore
from course_lib.figures.plots import BLUE, DASHES, GREY, ORANGE
from course_lib.i18n import Text, _

Curves = dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]]
RELATIVE_NORM = Text(r"$\Vert\delta\Vert$, relative to the last layer")


def _values_and_slopes(curves: Curves, reach: float) -> tuple[Any, Any, Any]:
    fig, (left, right) = plots.figure(2)
    z = np.linspace(-reach, reach, 600)
    for (name, (f, f_grad)), dash in zip(curves.items(), DASHES):
        left.plot(z, f(z), dash, label=name)
        right.plot(z, f_grad(z), dash)
    left.set(xlabel=_("pre-activation $z$"), ylabel="$f(z)$", title=_("The activation"))
    right.set(xlabel=_("pre-activation $z$"), ylabel="$f'(z)$", title=_("Its slope"))
    return fig, left, right


def squashing(curves: Curves) -> None:
    fig, left, right = _values_and_slopes(curves, 6)
    left.plot([-6, 0, 0, 6], [0, 0, 1, 1], ":", color=GREY, label=_("step function"))
    right.plot([-6, 6], [0, 0], ":", color=GREY)
    right.set_yticks([0, 0.25, 0.5, 0.75, 1])
    left.legend(loc="lower right")
    plots.show(
        fig,
        "The step, the sigmoid and tanh, beside their slopes. The sigmoid's slope peaks at a "
        "quarter and that of tanh at 1. Both fall to zero on either side.",
    )


def rectifiers(curves: Curves) -> None:
    fig, left, _right = _values_and_slopes(curves, 3)
    left.legend()
    plots.show(
        fig,
        "The ReLU and the leaky ReLU, beside their slopes. Both slopes are 1 for positive "
        "inputs. For negative inputs they are 0 and 0.1.",
    )


def depth_explorer(measure: Callable[[str, int, float], tuple[Array, Array]]) -> None:
    def draw(activation: str, depth: int, std: float) -> Any:
        fig, (left, right) = plots.figure(2)
        norms, slopes = measure(activation, depth, std)
        powers = np.log10(np.maximum(norms / norms[-1], 1e-99))
        reach = max(20, 1.1 * np.abs(powers).max())
        left.axhline(0, color=GREY, linewidth=0.8)
        left.plot(np.arange(1, depth + 2), powers, "o-", color=BLUE, markersize=3)
        left.set(xlabel=_("layer"), ylabel=_(r"$\log_{10}$ of relative $\Vert\delta\Vert$"))
        left.set(xlim=(0, depth + 2), ylim=(-reach, reach))
        left.locator_params(integer=True, nbins=6)
        left.set_title(_("The error changes by a factor of {:.1e}").format(norms[0] / norms[-1]))

        counts, edges = np.histogram(np.clip(slopes, 0, 1), bins=20, range=(0, 1))
        right.stairs(counts / counts.sum(), edges, fill=True, color=ORANGE)
        right.set(xlabel=_("slope $f'(z)$"), ylabel=_("share of the hidden units"), ylim=(0, 1))
        right.set_title(_("{:.0%} of the slopes are below 0.01").format(np.mean(slopes < 0.01)))
        return fig

    scales = [0.01, 0.03, 0.07, 0.1, 0.12, 0.14, 0.17, 0.2, 0.3, 0.5, 1, 2, 3]
    explore(
        draw,
        "The norm of the error in each layer of a deep network, on a logarithmic axis, beside "
        "a histogram of the hidden units' slopes.",
        activation=Choice("Activation", ["sigmoid", "tanh", "ReLU"], "sigmoid"),
        depth=Slider("Hidden layers", [2, 5, 10, 15, 20, 25, 30], 10, page=[5, 10, 30]),
        std=Slider("Standard deviation", scales, 0.1, page=[0.01, 0.1, 0.14, 1, 3]),
    )


def error_profiles(curves: dict[str, Array]) -> None:
    fig, ax = plots.figure()
    for (name, norms), dash in zip(curves.items(), DASHES):
        ax.semilogy(np.arange(1, len(norms) + 1), norms, dash, label=name)
    ax.set(xlabel=_("layer (the error travels from right to left)"), ylabel=RELATIVE_NORM)
    ax.legend(loc="lower right")
    plots.show(
        fig,
        "Four nearly straight lines fan out from the last layer on a logarithmic axis. One "
        "rises, two fall steeply, and only that of the ReLU with He weights stays level.",
    )


def training(X: Array, Y: Array, runs: dict[str, tuple[Array, Array]]) -> None:
    fig, (left, right) = plots.figure(2)
    right.plot(X, Y, "o", color=GREY, markersize=4)
    for (name, (losses, Y_hat)), dash in zip(runs.items(), DASHES):
        left.plot(losses, dash, label=name)
        right.plot(X, Y_hat, dash)
    left.set(xlabel=_("step"), ylabel=_("loss"), ylim=(0, 0.45), title=_("Ten hidden layers"))
    right.set(xlabel="$x$", ylabel="$y$", title=_("Targets and predictions"))
    left.legend(loc="upper right")
    plots.show(
        fig,
        "The sigmoid network's loss stalls and its prediction is a flat line. The ReLU "
        "network's loss keeps falling and its prediction follows most of the wave.",
    )


def bias_paths(paths: dict[str, list[float]]) -> None:
    fig, ax = plots.figure()
    ax.axhline(0, color=GREY, linewidth=0.8)
    for (name, path), dash in zip(paths.items(), DASHES):
        ax.plot(path, dash, label=name)
    ax.set(
        xlabel=_("step"), ylabel=_("bias $b$"), title=_("A unit that starts off for every sample")
    )
    ax.legend(loc="center right")
    plots.show(
        fig,
        "The ReLU's bias stays at minus 3. The leaky ReLU's bias climbs, slowly and then "
        "quickly, to the right value of 0.",
    )


def through_a_relu(z: Array) -> None:
    fig, axes = plots.figure(2, size=(8.4, 2.7), sharey=True)
    edges = np.arange(-4, 4.2, 0.25) + 1e-9  # An exact 0 falls just left of an edge.
    for ax, values, title in zip(
        axes, (z, np.maximum(z, 0)), (_("Before the ReLU"), _("After it"))
    ):
        halves = [values[z <= 0], values[z > 0]]
        shares = [np.full(len(half), 1 / len(z)) for half in halves]
        ax.hist(halves, edges, weights=shares, stacked=True, color=[ORANGE, BLUE])
        ax.set(title=title, xlabel=_("value"))
    axes[0].set_ylabel(_("share of the units"))
    plots.show(
        fig,
        "A bell of values, with its negative half in another colour. After the ReLU that half is "
        "piled up at zero, and the positive half is as it was.",
    )
