"""Figures for chapter 1. In each, x is flipper length in cm beyond 20, and y is mass in kg."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plots import BLUE, GREEN, GREY, ORANGE, RED
from course_lib.i18n import Text, _

SLOPE, INTERCEPT = Text("slope $w$ (kg per cm)"), Text("bias $b$ (kg)")
ENDS = np.array([-3.2, 3.5])  # of the x axis


def _scatter(ax: Any, x: Array, y: Array, **style: Any) -> None:
    ax.plot(x, y, "o", **{"color": BLUE, "alpha": 0.45, "markersize": 4, "mew": 0} | style)
    ax.set(xlabel=_("flipper length beyond 20 cm, $x$"), ylabel=_("mass $y$ (kg)"))
    ax.set(xlim=ENDS, ylim=(2, 7))


def _bell(r: Array, sigma: float) -> Array:
    return np.exp(-0.5 * (r / sigma) ** 2)


def penguins(x: Array, y: Array) -> None:
    fig, ax = plots.figure()
    _scatter(ax, x, y)
    ax.set_title(_("{} penguins").format(len(x)))
    plots.show(fig, "Mass against flipper length for 342 penguins: a rising, nearly straight band.")


def one_layer() -> None:
    fig, ax = drawing.blank((5.6, 3.2), (-0.3, 1.7), (-0.2, 3.2))
    output = (1, 1.5)
    for j, height in enumerate((3, 2, 1), 1):
        drawing.unit(ax, (0, height), f"$x_{j}$", BLUE)
        drawing.edge(ax, (0, height), output, f"$w_{j}$")
    drawing.unit(ax, (0, 0), "$1$")
    drawing.edge(ax, (0, 0), output, "$b$")
    drawing.unit(ax, output, r"$\Sigma$", ORANGE)
    drawing.edge(ax, output, (1.6, 1.5))
    ax.text(1.56, 1.5, r"$\hat y$", va="center", fontsize=12)
    plots.show(fig, "Three inputs and a constant 1 feed one summing unit along weighted edges.")


def residuals(x: Array, y: Array, lines: list[tuple[str, Array, float]]) -> None:
    fig, axes = plots.figure(len(lines))
    order = np.argsort(x)
    for ax, (name, y_hat, loss) in zip(axes, lines):
        ax.vlines(x, y, y_hat, color=RED, linewidth=0.6, alpha=0.5)
        _scatter(ax, x, y)
        ax.plot(x[order], y_hat[order], color=ORANGE, linewidth=2.5)
        ax.set_title(plots.named(name, f"$L$ = {loss:.3f}"))
    plots.show(
        fig,
        "Two lines through the penguins, with a stroke for each residual. "
        "The sloping line has shorter strokes and a smaller loss than the flat one.",
    )


def dice(one: Array, ten: Array) -> None:
    fig, axes = plots.figure(2)
    for ax, name, rolls in zip(axes, (_("One die"), _("Ten dice")), (one, ten)):
        values, counts = np.unique(rolls, return_counts=True)
        ax.bar(values, counts / len(rolls), width=0.6, color=BLUE)
        ax.set(xlabel=_("total rolled"), ylabel=_("share of the rolls"))
        ax.set_title(
            _("{name}: mean {:.1f}, variance {:.1f}").format(rolls.mean(), rolls.var(), name=name)
        )
    mean, sigma = ten.mean(), ten.std()
    r = np.linspace(-4 * sigma, 4 * sigma, 401)
    density = _bell(r, sigma) / (sigma * np.sqrt(2 * np.pi))
    axes[1].plot(mean + r, density, color=ORANGE, label=_("Gaussian"))
    axes[1].fill_between(mean + r, density, where=abs(r) <= sigma, color=ORANGE, alpha=0.35)
    axes[1].legend(loc="upper left")
    plots.show(
        fig,
        "The six faces of one die come up equally often. The sums of ten dice follow a bell "
        "curve, whose middle is shaded to one standard deviation on either side.",
    )


def noise_model(x: Array, y: Array, w: float, b: float, sigma: float) -> None:
    fig, ax = plots.figure()
    _scatter(ax, x, y, color=GREY, alpha=0.3)
    ax.plot(ENDS, w * ENDS + b, color=ORANGE, label=_(r"prediction $\hat y$"))
    r = np.linspace(-3 * sigma, 3 * sigma, 80)
    for at in (-2, 0, 2):
        label = _(r"density $p(y \mid x)$") if at == 0 else None
        bell = at + _bell(r, sigma)
        ax.fill_betweenx(w * at + b + r, at, bell, color=BLUE, alpha=0.35, label=label)
    ax.legend(loc="upper left")
    plots.show(fig, "Three equal bell curves stand sideways, each centred on the regression line.")


def likelihood_explorer(
    x: Array, y: Array, scores: Callable[[float, float, float], tuple[float, float]]
) -> None:
    slopes = steps(0.2, 0.8, 0.025)

    def draw(w: float, b: float, sigma: float) -> Any:
        fig, (left, right) = plots.figure(2)
        loss, nll = scores(w, b, sigma)
        line = w * ENDS + b
        left.fill_between(ENDS, line - sigma, line + sigma, color=ORANGE, alpha=0.25, lw=0)
        _scatter(left, x, y)
        left.plot(ENDS, line, color=ORANGE)
        left.set_title(_("The line ± σ: loss {loss:.4f}").format(loss=loss))

        losses, nlls = np.array([scores(slope, b, sigma) for slope in slopes]).T
        right.plot(slopes, nlls, color=BLUE)
        best = slopes[losses.argmin()]
        right.axvline(best, ymax=0.85, color=GREEN, ls="--", label=_("least squared loss"))
        right.plot(w, nll, "o", color=ORANGE, markersize=9, label=_("your line"))
        right.set(xlabel=SLOPE, ylabel=_("negative log-likelihood"), title=f"NLL {nll:.1f}")
        right.set_ylim(top=nlls.max() + 0.25 * np.ptp(nlls))  # room for the legend
        right.legend(loc="upper center", ncols=2, columnspacing=1)
        return fig

    explore(
        draw,
        "A line with its noise band over the penguins, beside the negative log-likelihood of "
        "every slope. That curve is lowest at the slope of least loss.",
        w=Slider("Slope w", slopes, 0.3, page=[0.3, 0.4, 0.5, 0.6, 0.7]),
        b=Slider("Bias b", steps(3.65, 4.65, 0.05), 4.15, page=[3.85, 4.15, 4.45]),
        sigma=Slider("Noise σ", steps(0.2, 1, 0.05), 0.8, page=[0.2, 0.4, 0.8]),
    )


def noise_shapes(r: Array, sigma: float) -> None:
    fig, (left, right) = plots.figure(2)
    grid = np.linspace(-2, 2, 401)
    scale = np.abs(r).mean()
    gaussian = _bell(grid, sigma) / (sigma * np.sqrt(2 * np.pi))
    laplace = np.exp(-np.abs(grid) / scale) / (2 * scale)
    left.hist(r, bins=18, density=True, color=GREY, alpha=0.4, label=_("penguins"))
    for name, density, dash in [(_("Gaussian"), gaussian, "-"), (_("Laplace"), laplace, "--")]:
        left.plot(grid, density, dash, label=name)
        right.plot(grid, -np.log(density), dash, label=name)
    left.set(xlabel=_("residual (kg)"), ylabel=_("density"), title=_("Two models of the noise"))
    right.set(
        xlabel=_("residual (kg)"), ylabel=_("−log density"), title=_("The price of a residual")
    )
    left.legend()
    right.legend()
    plots.show(
        fig,
        "The histogram of residuals follows the Gaussian more closely than the peaked Laplace "
        "density. Their negative logarithms are a parabola and a V.",
    )


def loss_surface(slopes: Array, biases: Array, losses: Array, best: tuple[float, float]) -> None:
    fig, ax = plots.figure()
    levels = [0.085, 0.11, 0.15, 0.2, 0.3]
    contours = ax.contour(slopes, biases, losses.T, levels, colors=BLUE, linewidths=1.2)
    ax.clabel(contours, fmt="%g", manual=[(0.5, b) for b in (4.29, 4.42, 4.54, 4.66)] + [(0, 4.5)])
    ax.plot(*best, "*", color=RED, markersize=13)
    ax.set(xlabel=SLOPE, ylabel=INTERCEPT, title=_("The loss $L(w, b)$ and its minimum"))
    plots.show(fig, "Contours of the loss over slope and bias: nested ellipses round one minimum.")
