"""Figures for chapter 8."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plots import BLUE, COLOURS, DASHES, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _


def regression_losses(absolute: Callable[[Array, Array], float]) -> None:
    fig, (left, right) = plots.figure(2)
    left.plot([-3, 3], [-3, 3], label=_("squared loss"))
    left.plot([-3, 0, 0, 3], [-1, -1, 1, 1], "--", label=_("absolute loss"))
    left.set(
        xlabel=_("residual $r$"), ylabel=_("slope of the loss"), title=_("How hard a sample pulls")
    )
    left.legend()

    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    right.plot(*circle.T)
    right.plot(*np.transpose([r / absolute(r[None], np.zeros((1, 2))) for r in circle]), "--")
    right.set(xlabel=_("residual of output 1"), ylabel=_("residual of output 2"), aspect="equal")
    right.set(title=_("Errors that cost as much as (1, 0)"), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    plots.show(
        fig,
        "The squared loss's slope is a rising line, and the absolute loss's is a step from "
        "minus 1 to 1. With two outputs, their contours are a circle and a diamond inside it.",
    )


def outlier_explorer(
    x: Array, y: Array, best_lines: Callable[[Array], tuple[Array, Array]]
) -> None:
    ends = np.array([-2.6, 3.4])

    def draw(error: float, bird: int) -> Any:
        fig, ax = plots.figure()
        copied = y + error * (np.arange(len(y)) == bird - 1)
        ax.plot(x, copied, "o", color=GREY)
        ax.plot([x[bird - 1]] * 2, [y[bird - 1], copied[bird - 1]], ":", color=RED, linewidth=1)
        ax.plot(x[bird - 1], copied[bird - 1], "D", color=RED, markersize=7)
        for name, line, dash in zip(
            (_("squared loss"), _("absolute loss")), best_lines(copied), DASHES
        ):
            label = _("least {name}: slope {:.2f}").format(line[0], name=name)
            ax.plot(ends, np.polyval(line, ends), dash, label=label)
        ax.set(xlabel=_("flipper length beyond 20 cm"), ylabel=_("mass (kg)"), ylim=(0, 16))
        ax.set_title(_("Bird {bird} is recorded as {:.1f} kg").format(copied[bird - 1], bird=bird))
        ax.legend(loc="upper left")
        return fig

    explore(
        draw,
        "Twelve penguins, one of them with a wrong mass. The line of least squared loss tilts "
        "towards the outlier, and the line of least absolute loss stays with the rest.",
        error=Slider("Copying error (kg)", steps(-2, 9, 0.5), 5, page=[-2, 0, 1, 3, 5, 7, 9]),
        bird=Slider("Which bird", range(1, len(x) + 1), 12, page=[1, 4, 7, 12]),
    )


def logit_explorer(
    probabilities: Callable[[Array], Array], loss: Callable[[Array, Array], float]
) -> None:
    grid, label = steps(-6, 6, 0.5), np.array([0])

    def draw(true: float, rival: float, shift: float) -> Any:
        fig, (left, middle, right) = plots.figure(3)
        Z = np.array([[true, rival, 0.0]]) + shift
        for ax, heights, form in [(left, Z[0], "%g"), (middle, probabilities(Z)[0], "%.3f")]:
            ax.bar_label(ax.bar(range(3), heights, color=[BLUE, GREY, GREY]), fmt=form, padding=2)
            ax.set(xlabel=_("class (0 is true)"), xticks=range(3))
        left.axhline(0, color=INK, linewidth=0.8)
        left.set(ylabel="logit", ylim=(-11, 11), yticks=range(-10, 11, 5), title=_("Logits"))
        middle.set(ylabel=_("probability"), ylim=(0, 1.1), yticks=[0, 0.5, 1], title="Softmax")

        curve = [loss(np.array([[z, rival, 0.0]]) + shift, label) for z in grid]
        right.plot(grid, curve, color=BLUE)
        right.plot(true, loss(Z, label), "o", color=ORANGE, markersize=9)
        right.set(xlabel=_("true logit, unshifted"), ylabel=_("cross-entropy"), ylim=(-0.5, 12.5))
        right.set_title(_("Loss {:.3f}").format(abs(loss(Z, label))))
        return fig

    explore(
        draw,
        "Three logits and their probabilities as bars, beside the loss as a function of the true "
        "logit: a straight slope on the left that flattens towards zero on the right.",
        true=Slider("Logit of class 0", grid, 2, page=[-6, -2, 0, 2, 6]),
        rival=Slider("Logit of class 1", grid, 1, page=[-3, 1, 5]),
        shift=Slider("Shift all logits", steps(-3, 3, 1), 0, page=[-3, 0, 3]),
    )


def race(
    gradients: dict[str, Callable[[Array, Array], Array]], accuracies: dict[str, list[float]]
) -> None:
    fig, (left, right) = plots.figure(2)
    leads = np.linspace(-8, 8, 81)
    for (name, gradient), dash in zip(gradients.items(), DASHES):
        pulls = [-gradient(np.array([[lead, 0.0]]), np.array([0]))[0, 0] for lead in leads]
        left.plot(leads, pulls, dash, label=name)
        right.plot(100 * np.array(accuracies[name]), dash, label=name)
    left.set(
        xlabel=_("true logit minus the other logit"), ylabel=_("size of the true logit's gradient")
    )
    left.set_title(_("One sample, two classes"))
    right.set(xlabel=_("step"), ylabel=_("birds classified correctly (%)"), ylim=(0, 100))
    right.set_title(_("From a confidently wrong start"))
    right.legend(loc="center right")
    plots.show(
        fig,
        "For a confidently wrong sample, the cross-entropy's gradient is near 1 and the squared "
        "loss's is near 0. In training, only the cross-entropy's accuracy leaves its start.",
    )


def code_lengths(parts: dict[str, tuple[float, float]]) -> None:
    fig, ax = plots.figure()
    shortest, extra = np.array(list(parts.values()), dtype=float).T
    ax.bar(list(parts), shortest, 0.6, color=BLUE, label=_("entropy $H(p)$"))
    bars = ax.bar(list(parts), extra, 0.6, shortest, color=ORANGE, label=r"KL$(p \Vert q)$")
    ax.bar_label(bars, [f"{h:.2f} + {kl:.2f}" for h, kl in zip(shortest, extra)], padding=2)
    ax.set(ylabel=_("average message length (nats)"), ylim=(0, 2.6))
    ax.set_title(_("The coin follows $p$, and the code is built for $q$"))
    ax.legend(loc="upper right")
    plots.show(
        fig,
        "Three cross-entropies as stacked bars of entropy and divergence. A fair coin in a "
        "loaded coin's code costs over three times as much as the other way round.",
    )


def margin_explorer(loss: Callable[[Array, Array, Array, float], float]) -> None:
    anchor, positive = np.zeros((1, 2)), np.array([[-0.6, 0.8]])
    direction, distances = np.array([[0.8, -0.6]]), steps(0.25, 4, 0.25)
    turn = np.exp(1j * np.linspace(0, 2 * np.pi, 100))

    def draw(margin: float, distance: float) -> Any:
        fig, (left, right) = plots.figure(2)
        left.fill((1 + margin) * turn.real, (1 + margin) * turn.imag, color=ORANGE, alpha=0.2)
        left.plot(turn.real, turn.imag, "--", color=GREY, linewidth=1)
        for name, point, marker, colour in [
            (_("anchor"), anchor, "o", INK),
            (_("positive"), positive, "s", GREEN),
            (_("negative"), distance * direction, "X", RED),
        ]:
            left.plot(*point[0], marker, color=colour, markersize=8, label=name)
        left.set(
            xlim=(-3.2, 6),
            ylim=(-3.5, 3.5),
            aspect="equal",
            title=_("Margin {margin:g}").format(margin=margin),
        )
        left.set(xlabel=_("first coordinate"), ylabel=_("second coordinate"))
        left.legend(loc="upper right")

        curve = [loss(anchor, positive, far * direction, margin) for far in distances]
        here = curve[distances.index(distance)]
        right.plot(distances, curve, color=BLUE)
        right.plot(distance, here, "X", color=RED, markersize=9)
        right.set(xlabel=_("distance from anchor to negative"), ylabel=_("loss"), ylim=(-0.15, 3))
        state = _("active") if here > 1e-9 else _("not active")
        right.set_title(_("Loss {here:.2f}: {state}").format(here=here, state=state))
        return fig

    explore(
        draw,
        "An anchor, a positive and a negative in the plane, with the disc in which the negative "
        "is charged. The loss falls in a straight line to zero at the disc's edge.",
        margin=Slider("Margin", steps(0, 2, 0.25), 1, page=[0, 0.5, 1, 2]),
        distance=Slider("Negative's distance", distances, 1.5, page=steps(0.5, 4, 0.5)),
    )


def embeddings(views: dict[str, tuple[Array, float]], labels: Array) -> None:
    fig, axes = plots.figure(len(views))
    for ax, (name, (points, accuracy)) in zip(axes, views.items()):
        for digit, marker in enumerate("os^Dv"):
            style = {"color": COLOURS[digit], "markersize": 4, "alpha": 0.7, "mew": 0}
            ax.plot(*points[labels == digit].T, marker, label=str(digit), **style)
        ax.set(
            xlabel=_("first output"),
            ylabel=_("second output"),
            title=_("{name}: {accuracy:.0%} right").format(name=name, accuracy=accuracy),
        )
    axes[-1].legend(title=_("digit"), loc="center left", bbox_to_anchor=(1, 0.5), markerscale=1.6)
    plots.show(
        fig,
        "Unseen digits as points in the plane. Before training the five kinds overlap in one "
        "cloud. After training each kind has its own cluster.",
    )


def softmax_steps(logits: Array) -> None:
    fig, axes = plots.figure(3, size=(8.4, 2.5))
    powers = np.exp(logits)
    titles = _("Logits"), _("Their exponentials"), _("Divided by the total")
    for ax, title, values in zip(axes, titles, (logits, powers, powers / sum(powers))):
        bars = ax.bar(["0", "1", "2"], values, color=[BLUE, ORANGE, GREEN])
        ax.bar_label(bars, [f"{value:.2f}".replace("-", "−") for value in values], padding=2)
        ax.axhline(0, color=INK, lw=0.8)
        ax.set(title=title, xlabel=_("class"), yticks=[], ymargin=0.22)
        ax.spines["left"].set_visible(False)
    plots.show(
        fig,
        "Three logits, one of them negative. Their exponentials are all positive and in the same "
        "order, and dividing by the total gives probabilities.",
    )


def codes_as_areas(p: Array, q: Array) -> None:
    fig, axes = plots.figure(2, size=(8.4, 3), sharey=True)
    for ax, belief, title in zip(
        axes, (p, q), (_("A code built for $p$"), _("A code built for $q$"))
    ):
        bits, colours = -np.log2(belief), [BLUE, ORANGE, GREEN]
        bars = ax.bar(p.cumsum() - p, bits, p, align="edge", color=colours, ec="white")
        ax.bar_label(bars, [_("Adelie"), _("Chinstrap"), _("Gentoo")], padding=2)
        ax.set(
            xlabel=_("how often it is sent"), xticks=[0, *p.cumsum()], xlim=(0, 1), ylim=(0, 2.5)
        )
        ax.set(
            title=_("{title}: {:g} bits on average").format(p @ bits, title=title), yticks=[0, 1, 2]
        )
    axes[0].set_ylabel(_("length in bits"))
    plots.show(
        fig,
        "Each species is a rectangle, as wide as it is common and as tall as its message is long. "
        "The total area is larger under a code that gives the short message to a rare species.",
    )
