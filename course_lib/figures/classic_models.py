"""Figures for chapter 11's RBF and Elman networks. The MLP that they race is always orange."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _

Points = tuple[Array, Array]


def _signal(ax: Any, samples: Points, truth: Points) -> None:
    ax.plot(*samples, "o", color=GREY, markersize=3, mew=0, label=_("samples"))
    ax.plot(*truth, "--", color=INK, lw=1, label=_("true signal"))
    ax.set(xlabel="$x$", ylabel="$y$", xlim=(-3, 3), ylim=(-1.4, 1.4))


def blip_race(samples: Points, truth: Points, fits: list[Array], errors: list[float]) -> None:
    fig, axes = plots.figure(2)
    for ax, fit, error, name, colour in zip(axes, fits, errors, ["RBF", "MLP"], [BLUE, ORANGE]):
        _signal(ax, samples, truth)
        ax.plot(truth[0], fit, color=colour)
        ax.set_title(
            _("{name}, 20 units: typical error {error:.3f}").format(name=name, error=error)
        )
    axes[0].legend(loc="lower right")
    plots.show(
        fig,
        "Two fits to a flat signal with two blips. The RBF network follows both smoothly, and "
        "the MLP's straight pieces follow them less well.",
    )


def width_explorer(
    samples: Points, truth: Points, fit: Callable[[int, float], tuple[Array, Array, float]]
) -> None:
    def draw(width: float, units: int) -> Any:
        fig, ax = plots.figure(size=(7.4, 3.7))
        pieces, total, error = fit(units, width)
        ax.plot(truth[0], pieces, color=GREEN, lw=0.7, alpha=0.5)
        _signal(ax, samples, truth)
        ax.plot(truth[0], total, color=BLUE, lw=2.2, label=_("RBF network"))
        ax.set_title(
            _("Centres {:.2f} apart: typical error {error:.3f}").format(
                6 / (units - 1), error=error
            )
        )
        ax.legend(loc="lower right")
        return fig

    widths = [0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 2]
    explore(
        draw,
        "An RBF network's fit, with the weighted bell of each unit. Narrow bells give a spiky "
        "fit, and wide ones smooth the blips away.",
        width=Slider("Width s", widths, 0.1, page=[0.03, 0.1, 0.2, 0.3, 0.5, 1, 2]),
        units=Slider("Hidden units", [5, 10, 15, 20, 30, 40], 20, page=[10, 20, 40]),
    )


def unrolled() -> None:
    fig, ax = drawing.blank((6.4, 3.3), (-1.1, 3.8), (-0.15, 2.15))
    drawing.unit(ax, (-1, 1), "$0$")
    for t in range(4):
        for height, label, colour in [(0, "x", BLUE), (1, "h", GREEN), (2, r"\hat y", ORANGE)]:
            drawing.unit(ax, (t, height), f"${label}_{t}$", colour)
        drawing.edge(ax, (t, 0), (t, 1), "$U$", along=0.45)
        drawing.edge(ax, (t, 1), (t, 2))
        drawing.edge(ax, (t - 1, 1), (t, 1), "$W$", RED, along=0.47)
    drawing.edge(ax, (3, 1), (3.8, 1), colour=RED)
    plots.show(
        fig,
        "An Elman network drawn for four steps. Each state is fed by its input through U and by "
        "the previous state through W, and feeds an output.",
    )


def spring_race(runs: list[tuple[Array, Array, Array]], errors: list[float], dt: float) -> None:
    fig, axes = plots.figure(1, 2, size=(8.4, 5))
    for ax, (truth, recurrent, windowed) in zip(axes, runs):
        time = dt * np.arange(1, len(truth) + 1)
        ax.plot(time, truth, color=GREY, lw=4, alpha=0.45, label=_("the spring"))
        ax.plot(time, recurrent, color=BLUE, lw=1.3, label="Elman")
        ax.plot(time, windowed, "--", color=ORANGE, lw=1.5, label="MLP")
        ax.set(xlabel=_("time (s)"), ylabel=_("position"))
    axes[0].set_title(
        _("Random forces: typical error {:.3f} (Elman), {:.3f} (MLP)").format(*errors)
    )
    axes[1].set_title(_("One kick, then no force"))
    axes[1].legend(loc="upper right", ncols=3)
    plots.show(
        fig,
        "The spring's position and two predictions. The Elman network follows it throughout. "
        "After a single kick the MLP goes flat at three seconds, while the spring swings on.",
    )


def gates(survivals: dict[str, Array]) -> None:
    margins = {"left": 0.01, "wspace": 0.22}
    fig, (left, right) = plots.figure(
        2, size=(8.4, 3.3), width_ratios=[1.45, 1], gridspec_kw=margins
    )
    drawing.canvas(left, (-0.6, 10.4), (-4.2, 1))
    line = [(0, "$c_{t-1}$", None), (2, "×", INK), (5.4, "+", INK), (10, "$c_t$", None)]
    old, forget, add, new = (drawing.box(left, (x, 0), text, colour) for x, text, colour in line)
    for start, end in [(old, forget), (forget, add), (add, new)]:
        drawing.join(left, start, end, colour=BLUE)
    write, read = (drawing.box(left, (x, -1.4), "×", INK) for x in (5.4, 8))
    drawing.join(left, write, add)
    drawing.join(left, drawing.box(left, (3.5, -1.4), _("news"), None), write)
    drawing.join(left, drawing.box(left, (8, 0), "", None), read)
    drawing.join(left, read, drawing.box(left, (10, -1.4), "$h_t$", None))
    for x, name, product in [
        (2, _("forget\ngate"), forget),
        (5.4, _("input\ngate"), write),
        (8, _("output\ngate"), read),
    ]:
        drawing.join(left, drawing.box(left, (x, -3.1), name, ORANGE), product)
    left.set_title(_("One step of an LSTM"))
    for (name, sizes), dash, colour in zip(survivals.items(), plots.DASHES, (RED, BLUE, GREEN)):
        right.semilogy(sizes, dash, color=colour, label=name)
    right.set(xlabel=_("steps back"), title=_("What is left of a gradient"), ylim=(1e-14, 9))
    right.legend(loc="lower left")
    plots.show(
        fig,
        "A memory line runs straight through an LSTM, past one product and one sum, over three "
        "gates. Beside it, an Elman network's gradient vanishes within a few dozen steps, while "
        "one behind a nearly open forget gate hardly falls.",
    )
