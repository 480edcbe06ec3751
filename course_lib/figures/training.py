"""Figures for chapter 12."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, images, plots
from course_lib.figures.explorer import Choice, Slider, explore
from course_lib.figures.plots import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, RED, SKY
from course_lib.i18n import Text, _
from course_lib.models.small_digits import LearningCurves

DASHES = (":", "--", "-.", "-")
OPTIMISERS = ("Gradient descent", "Momentum", "RMSProp", "Adam")
# Whether each design is normalised, and whether it is residual.
DESIGNS = {
    "plain": (False, False),
    "normalised": (True, False),
    "residual": (False, True),
    "both": (True, True),
}
_DESIGN_NAMES = dict(
    zip(DESIGNS, [Text("plain"), Text("normalised"), Text("residual"), Text("both")])
)
CURVATURES = np.array([1, 50])


def _turn(degrees: float) -> Array:
    """Takes a row from the ravine's own axes to those of the weights."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _path_in_ravine(ax: Any, path: Array, colour: str, degrees: float = 0) -> None:
    angles = np.linspace(0, 2 * np.pi, 91)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) / np.sqrt(CURVATURES) @ _turn(degrees)
    rings = [np.vstack([radius * ring, [np.nan, np.nan]]) for radius in (1, 2.5, 4.5, 7, 10, 14)]
    ax.plot(*np.vstack(rings).T, color="#CCCCCC", linewidth=0.8)
    ax.plot(*path.clip(-1e3, 1e3).T, ".-", color=colour, linewidth=0.9, markersize=4)
    ax.plot(0, 0, "+", color=INK, markersize=11)
    ax.set(xlabel="$w_1$", ylabel="$w_2$", aspect="equal")


def ravine(plain: Array, with_momentum: Array) -> None:
    fig, axes = plots.figure(2, size=(8.4, 2.7))
    for ax, path, name, colour in zip(axes, (plain, with_momentum), OPTIMISERS, COLOURS):
        _path_in_ravine(ax, path, colour)
        ax.set(xlim=(-4.4, 0.8), ylim=(-1.3, 1.3), title=_(name))
    plots.show(
        fig,
        "Two paths down a narrow valley. Gradient descent zigzags and stops short of the minimum. "
        "With momentum, the path reaches it.",
    )


def optimiser_explorer(path: Callable[..., Array]) -> None:
    def draw(optimiser: str, lr: float, degrees: int) -> Any:
        fig, (left, right) = plots.figure(2)
        turn = _turn(degrees)
        for name, colour, dash in zip(OPTIMISERS, COLOURS, DASHES):
            visited = path(name, lambda w: w @ turn.T * CURVATURES @ turn, [-4, 1] @ turn, lr)
            losses = (visited @ turn.T) ** 2 @ CURVATURES / 2
            width = 2.4 if name == optimiser else 1.2
            right.plot(
                np.log10(losses.clip(1e-9, 1e9)), dash, color=colour, lw=width, label=_(name)
            )
            if name == optimiser:
                _path_in_ravine(left, visited, colour, degrees)
        left.set(xlim=(-5, 2), ylim=(-3.6, 2), title=optimiser)
        right.set(xlabel=_("step"), ylabel=_("loss"), ylim=(-7, 3.5))
        _powers_of_ten(right, range(-6, 3, 2))
        right.legend(loc="lower left")
        return fig

    rates = [0.003, 0.01, 0.02, 0.035, 0.045, 0.06, 0.1, 0.2, 0.3, 0.5, 1]
    explore(
        draw,
        "The path of one optimiser over the contours of a ravine, beside the loss at each step "
        "for gradient descent, momentum, RMSProp and Adam.",
        optimiser=Choice("Optimiser", OPTIMISERS, "Adam"),
        lr=Slider("Learning rate", rates, 0.035, page=[0.01, 0.035, 0.045, 0.1, 0.3, 1]),
        degrees=Slider("Turn the ravine (degrees)", [0, 15, 30, 45], 0, page=[0, 45]),
    )


def _powers_of_ten(ax: Any, powers: range) -> None:
    """Labels an axis of logarithms, which redraws sooner than a logarithmic axis."""
    ax.set_yticks(powers, [f"$10^{{{power}}}$" if power else "1" for power in powers])


def decays(penalised: Array, decayed: Array) -> None:
    fig, axes = plots.figure(2, size=(8.4, 3.1), sharey=True)
    titles = _("Adam with an L2 penalty"), _("Adam with weight decay (AdamW)")
    for ax, means, title in zip(axes, (penalised, decayed), titles):
        ax.plot(means[:, 0], label=_("faint gradients"))
        ax.plot(means[:, 1], "--", label=_("loud gradients"))
        ax.set(xlabel=_("step"), title=title)
    axes[0].set_ylabel(_("mean weight"))
    axes[1].legend()
    plots.show(
        fig,
        "With an L2 penalty, weights with faint gradients fall quickly to zero and those with "
        "loud gradients barely fall. With weight decay, both follow one curve.",
    )


def _smoothed(ax: Any, losses: Array, window: int, *style: Any, **options: Any) -> None:
    means = np.convolve(losses, np.ones(window) / window, "valid")
    ax.semilogy(np.arange(len(means)) + window / 2, means, *style, **options)
    ax.set(
        xlabel=_("step"), ylabel=_("training loss (mean of {window} steps)").format(window=window)
    )


def schedules(runs: dict[str, tuple[list[float], Array, float]]) -> None:
    fig, (left, right) = plots.figure(2)
    for (name, (rates, losses, accuracy)), dash in zip(runs.items(), (":", "--", "-")):
        left.plot(rates, dash)
        _smoothed(right, losses, 40, dash, label=plots.named(name, f"{accuracy:.1%}"))
    left.set(xlabel=_("step"), ylabel=_("learning rate"))
    right.legend()
    plots.show(
        fig,
        "A low rate, a high rate, and a schedule that climbs to the high rate and falls to zero. "
        "The scheduled run ends with the lowest training loss.",
    )


def normalised_axes() -> None:
    fig, axes = plots.figure(2, size=(7, 2.7))
    row, column = np.indices((4, 6))
    groups = {_("Layer normalisation"): row == 1, _("Batch normalisation"): column == 2}
    for ax, (title, group) in zip(axes, groups.items()):
        ax.pcolormesh(group, cmap="Blues", vmin=-0.15, vmax=1.4, edgecolors="white", linewidth=2)
        ax.set(
            xlabel=_("units"), ylabel=_("samples"), title=title, xticks=[], yticks=[], ylim=(4, 0)
        )
        ax.set_frame_on(False)
    plots.show(
        fig,
        "A table of samples by units, drawn twice. Layer normalisation takes its statistics "
        "along one row, and batch normalisation down one column.",
    )


def depth_explorer(gradient_sizes: Callable[[int, float, bool, bool], Array]) -> None:
    sizes_of = cache(gradient_sizes)

    def draw(blocks: int, scale: float) -> Any:
        fig, ax = plots.figure(size=(6.4, 3.7))
        for (name, design), dash in zip(DESIGNS.items(), DASHES):
            sizes = sizes_of(blocks, scale, *design)[::-1]
            ax.plot(
                np.log10(sizes), dash, label=plots.named(_DESIGN_NAMES[name], f"{sizes[-1]:.2g}")
            )
        ax.set(xlabel=_("blocks that the gradient has passed back through"), ylim=(-13, 13))
        ax.set(ylabel=_("size of the gradient"), xticks=range(0, blocks + 1, max(1, blocks // 4)))
        _powers_of_ten(ax, range(-12, 13, 4))
        ax.legend(loc="lower left", ncols=2, title=_("size at the input"))
        return fig

    explore(
        draw,
        "The size of the gradient on its way back through four kinds of stack. Without "
        "normalisation it can grow or shrink by many powers of ten. With it, it changes little.",
        blocks=Slider("Blocks", [4, 8, 12, 16, 20, 24], 16, page=[4, 8, 16, 24]),
        scale=Slider("Weight scale", [0.25, 0.35, 0.5, 0.7, 0.85, 1, 1.2, 1.5, 2], 0.5),
    )


def deep_training(runs: dict[str, Array]) -> None:
    fig, ax = plots.figure(size=(6.4, 3.7))
    for (name, losses), dash in zip(runs.items(), DASHES):
        _smoothed(ax, losses, 10, dash, label=str(_DESIGN_NAMES.get(name, name)))
    ax.axhline(np.log(10), color=GREY, linewidth=0.8, zorder=0, label=_("guessing"))
    ax.legend()
    plots.show(
        fig,
        "Training losses of four networks of 34 layers. The one with both normalisation and "
        "residual connections falls soonest and furthest.",
    )


def bias_and_variance(x: Array, truth: Array, fits: dict[int, tuple[Array, float, float]]) -> None:
    fig, axes = plots.figure(3, size=(8.4, 3.1), sharey=True, gridspec_kw={"wspace": 0.1})
    for ax, (degree, (predictions, bias, variance)) in zip(axes, fits.items()):
        ax.plot(x, predictions[:25].T, color=SKY, linewidth=0.6, alpha=0.7)
        ax.plot(x, predictions.mean(axis=0), color=BLUE, label=_("average fit"))
        ax.plot(x, truth, "--", color=RED, label=_("truth"))
        ax.set(xlabel="$x$", ylim=(-2, 2), xticks=[-1, 0, 1])
        ax.set_title(
            _("Degree {degree}\nbias² {bias:.3f}, variance {variance:.3f}").format(
                degree=degree, bias=bias, variance=variance
            )
        )
    axes[0].set_ylabel("$y$")
    axes[0].legend(loc="upper left")
    plots.show(
        fig,
        "Many fits of a wave by polynomials. Straight lines agree but miss the wave, curves of "
        "degree 4 follow it closely, and curves of degree 10 scatter widely round it.",
    )


def jiggles(before: Array, after: Array) -> None:
    fig, ax = plots.figure(size=(8.4, 2.2))
    sheet = images.tiled(np.vstack([before, after]).reshape(-1, 14, 14), len(before))
    images.ink(ax, sheet, paper=0.15)
    plots.show(fig, "Twelve small digits, and below each a copy that is moved by up to a pixel.")


def regularisers(scores: dict[str, list[float]]) -> None:
    fig, ax = plots.figure(size=(6.4, 2.8), gridspec_kw={"left": 0.3})
    training, validation = 100 * (1 - np.transpose(list(scores.values())))
    bars = ax.barh(list(scores), validation, 0.6, color=BLUE, label=_("validation"))
    ax.bar_label(bars, fmt="%.1f", padding=3)
    ax.plot(training, list(scores), "D", color=ORANGE, clip_on=False, zorder=3, label=_("training"))
    ax.set(xlabel=_("digits misread (%)"), xlim=(0, 1.45 * validation.max()))
    ax.invert_yaxis()
    ax.legend(loc="lower right")
    plots.show(
        fig,
        "Validation errors as bars. Dropout changes the error a little, leaving it on in use "
        "raises it, and moving the digits lowers it most. Training errors are near zero.",
    )


def six_runs(runs: dict[str, LearningCurves]) -> None:
    fig, axes = plots.figure(
        3, 2, size=(9, 5), sharex=True, sharey=True, gridspec_kw={"wspace": 0.1, "hspace": 0.36}
    )
    for ax, (name, run) in zip(axes.flat, runs.items()):
        ax.semilogy(run.training, label=_("training"))
        ax.semilogy(run.validation, "--", label=_("validation"))
        ax.set_title(
            _("{name}: first loss {:.3g}\ndead units {:.0%} → {:.0%}").format(
                run.training[0],
                run.dead[0],
                run.dead[-1],
                name=_("Healthy") if name == "Healthy" else name,
            )
        )
        ax.title.set_linespacing(1.35)
        ax.set_ylim(8e-3, 4e2)
    for ax in axes[:, 0]:
        ax.set_ylabel(_("loss"))
    for ax in axes[1]:
        ax.set_xlabel(_("epoch"))
    axes[0, 0].legend()
    plots.show(
        fig,
        "Six pairs of loss curves. Healthy: both fall, and validation levels off. A: training "
        "falls slowly while validation rises. B: the first loss is over 100, and units die. "
        "C: both fall together to nearly zero. D: the loss starts normally but jumps about, and "
        "units die. E: most units are dead from the start, and learning is slow.",
    )


def misread(X: Array, y: Array, read: Array) -> None:
    wrong = np.flatnonzero(read != y)[:24]
    enlarged = X[wrong].reshape(-1, 14, 14).repeat(2, axis=1).repeat(2, axis=2)
    fig, ax = plots.figure(size=(8.4, 2.7))
    images.captioned(ax, enlarged, [f"{y[i]} → {read[i]}" for i in wrong], columns=12)
    plots.show(fig, "Small digits that the network misreads, each with its class and the reading.")


def late_average(gradients: Array, averages: Array) -> None:
    fig, ax = plots.figure(size=(6.4, 2.9))
    ax.plot(range(1, len(averages)), gradients, "o", color=GREY, markersize=4, label=_("gradients"))
    ax.plot(averages, color=BLUE, label=_(r"their running average, $\beta$ = 0.9"))
    ax.axhline(1, color=INK, lw=0.8, ls=":")
    ax.set(xlabel=_("step"), xlim=(0, None), ylim=(0, None))
    ax.legend(loc="lower right")
    plots.show(
        fig,
        "Gradients scatter round 1 from the very first step. Their running average starts at 0, "
        "and takes some thirty steps to reach them.",
    )


def three_routes() -> None:
    fig, ax = drawing.blank((6.4, 2.6), (-0.3, 3.3), (-1.35, 1.35), top=1, bottom=0)
    start, mean, spread, end = (0, 0), (1.5, 1), (1.5, -1), (3, 0)
    drawing.edge(ax, start, end, _("directly, if $j = i$"), BLUE)
    for between, words, colour in [
        (mean, _("is subtracted"), ORANGE),
        (spread, _("divides"), GREEN),
    ]:
        drawing.edge(ax, start, between, "", colour)
        drawing.edge(ax, between, end, words, colour)
    for at, name in [(start, "x_i"), (mean, r"\bar x"), (spread, "s"), (end, r"\hat x_j")]:
        drawing.unit(ax, at, f"${name}$")
    plots.show(
        fig,
        "Three routes lead from one input to one standardised value: a direct one, one through the "
        "mean, and one through the standard deviation.",
    )
