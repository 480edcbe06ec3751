"""Figures for chapter 13."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots, transformer
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _

DASHES = ("-", "--", ":")
STEPS_APART = 25  # between the parameters that a run keeps


def fading(gaps: dict[float, Array]) -> None:
    fig, ax = plots.figure()
    for (gain, gap), dash in zip(gaps.items(), DASHES):
        ax.semilogy(gap, dash, label=_("gain {gain:g}").format(gain=gain))
    ax.set(xlabel=_("steps since the first digit"), ylabel=_("distance between the two states"))
    ax.set(title=_("What is left of the first digit"), xticks=range(0, 20, 3))
    ax.legend(loc="lower left")
    plots.show(
        fig,
        "The distance between two states over twenty steps, on a logarithmic scale. It falls "
        "steeply for small recurrent weights, slowly for middling ones, and grows for large.",
    )


def query_explorer(
    keys: Array, values: Array, look_up: Callable[[Array], tuple[Array, float]]
) -> None:
    names, angles = list("ABCD"), range(0, 361, 3)

    def pointing(angle: float) -> Array:
        return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])

    def draw(angle: float, length: float) -> Any:
        fig, (left, middle, right) = plots.figure(3, size=(8.4, 3.1))
        weights, result = look_up(length * pointing(angle))
        for name, key, colour in zip(names, keys, COLOURS):
            left.plot([0, key[0]], [0, key[1]], "-o", color=colour, markevery=[1])
            left.text(*key * (1 + 0.35 / np.linalg.norm(key)), name, ha="center", va="center")
        if length:
            left.arrow(0, 0, *min(length, 1.75) * pointing(angle), width=0.04, color=INK, zorder=3)
        left.set(xlim=(-2.3, 2.3), ylim=(-2.3, 2.3), aspect="equal", xticks=[], yticks=[])
        left.set_title(_("Keys, and a query\nof length {length:g}").format(length=length), y=0.95)
        left.axis("off")

        labels = [f"{name}\n{value:g}" for name, value in zip(names, values)]
        middle.bar_label(middle.bar(labels, weights, color=COLOURS[:4]), fmt="%.2f", padding=2)
        middle.set(ylim=(0, 1.12), yticks=[0, 0.5, 1], title=_("Weights of the values"))

        right.plot(angles, [look_up(length * pointing(each))[1] for each in angles], color=GREY)
        right.plot(angle, result, "o", color=INK, markersize=8)
        right.set(xlabel=_("query's angle (degrees)"), xticks=[0, 180, 360], ylim=(-0.5, 9.5))
        right.set(yticks=sorted(values), title=_("Result {result:.2f}").format(result=result))
        return fig

    explore(
        draw,
        "Four keys and a query in the plane, the weight of each key as a bar, and the result as "
        "the query turns. A longer query favours one key, and makes the curve a staircase.",
        angle=Slider("Query's angle", range(0, 360, 15), 45, page=range(0, 360, 45)),
        length=Slider("Query's length", [0, 0.5, 1, 2, 4, 8, 12], 1, page=[0, 1, 4, 12]),
    )


def scaling(widths: list[int], largest: dict[str, list[float]]) -> None:
    fig, ax = plots.figure()
    for (name, weights), dash in zip(largest.items(), DASHES):
        ax.semilogx(widths, weights, dash, marker="o", label=name)
    ax.set(xlabel=_("entries in a query, $d$"), ylabel=_("largest weight, on average"), ylim=(0, 1))
    ax.set_xticks(widths, map(str, widths))
    ax.minorticks_off()
    ax.set_title(_("Random queries among ten random keys"))
    ax.legend(loc="upper left")
    plots.show(
        fig,
        "The largest attention weight against the width of the vectors. With plain dot products "
        "it climbs towards 1, and with scaled scores it stays near 0.3.",
    )


def positions(codes: Array) -> None:
    fig, (left, right) = plots.figure(2)
    places = range(0, len(codes), 5)
    fig.colorbar(
        left.imshow(codes, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto"), ticks=[-1, 0, 1]
    )
    left.set(xlabel=_("column"), ylabel=_("position"), yticks=places, title=_("Position codes"))
    fig.colorbar(right.imshow(codes @ codes.T, aspect="auto"))
    right.set(xlabel=_("position"), ylabel=_("position"), xticks=places, yticks=places)
    right.set_title(_("Their dot products"))
    plots.show(
        fig,
        "Position codes as stripes that change quickly on the left and slowly on the right. "
        "Their dot products form a bright diagonal band that fades with distance.",
    )


def block() -> None:
    fig, ax = drawing.blank(
        (8.4, 2.2), (0, 21), (-0.7, 3.1), left=0.01, right=0.99, top=1, bottom=0
    )
    branches = [
        (_("attention"), _("between positions"), BLUE),
        ("MLP", _("at each position"), GREEN),
    ]
    for x, ends, (name, role, colour) in zip(
        (0.4, 9.7), [("$X$", ""), ("", _("output"))], branches
    ):
        steps = [(x + 3, _("norm"), GREY), (x + 6, name, colour)]
        transformer.branch(ax, (x, x + 10.4), 0, *ends, steps)
        ax.text(x + 6, 2.55, role, ha="center", color=colour)
    plots.show(
        fig,
        "A main line runs from X to the output. Two branches leave it and are added back in "
        "turn: normalisation then attention, and normalisation then an MLP.",
    )


def whole_model() -> None:
    fig, ax = drawing.blank(
        (8.4, 2.4), (0, 21), (-1.9, 2.8), left=0.01, right=0.99, top=1, bottom=0
    )
    stages = [
        (0.9, "5 2 9 b", None, _("tokens\n(n, T)")),
        (4, _("embed"), ORANGE, ""),
        (6.2, "+", INK, _("a vector for each\nposition: (n, T, d)")),
        (8.4, _("block"), BLUE, ""),
        (10.3, "…", None, ""),
        (12.2, _("block"), BLUE, ""),
        (14.6, _("norm"), GREY, ""),
        (17, _("linear"), ORANGE, ""),
        (19.6, "logits", None, _("of each next token\n(n, T, v)")),
    ]
    boxes = transformer.chain(ax, stages, below=-1.5)
    drawing.join(ax, drawing.box(ax, (6.2, 2), _("position codes"), GREEN), boxes[2])
    plots.show(
        fig,
        "Tokens are embedded, and position codes are added. A stack of blocks, a normalisation and "
        "a linear layer then give the logits of the next token at every position.",
    )


def race(curves: dict[str, dict[float, list[float]]], losses: dict[str, Array]) -> None:
    fig, (left, right) = plots.figure(2, size=(8.4, 3.9))
    rates = list(next(iter(curves.values())))
    for (name, runs), colour, marker in zip(curves.items(), (BLUE, ORANGE, GREEN), "os^"):
        for lr, recalls in runs.items():
            steps = STEPS_APART * np.arange(1, len(recalls) + 1)
            left.plot(steps, 100 * np.array(recalls), DASHES[rates.index(lr)], color=colour)
        right.plot(range(1, 20), losses[name], "-", marker=marker, color=colour, label=name, lw=1)
    for lr, dash in zip(rates, DASHES):
        left.plot([], [], dash, color=GREY, label=_("rate {lr:g}").format(lr=lr))
    left.set(
        xlabel=_("step"),
        ylabel=_("questions answered correctly (%)"),
        xlim=(0, None),
        ylim=(0, 103),
    )
    left.set_title(_("Recall on validation texts"))
    left.legend(loc="upper left")
    right.set(xlabel=_("position of the target"), ylabel=_("cross-entropy"), xticks=range(1, 20, 2))
    right.set(ylim=(-0.1, 4.5), title=_("Test loss; the answers are at 9, 11, …"))
    right.legend(loc="upper right")
    plots.show(
        fig,
        "The transformer's recall rises to 100%, while the Elman network's stays near 10% and that "
        "of a transformer without positions near 20%. Only the transformer's loss drops to zero "
        "at the answers.",
    )


def attention_explorer(text: str, readings: list[tuple[Array, Array]]) -> None:
    """A reading is the weights (heads, T, T), and the probabilities of the token after the text."""
    steps = [STEPS_APART * (k + 1) for k in range(len(readings))]

    def draw(step: int) -> Any:
        fig, axes = plots.figure(2, size=(8.4, 4.3))
        weights, chances = readings[steps.index(step)]
        for head, (ax, P) in enumerate(zip(axes, weights)):
            ax.imshow(np.where(np.tri(len(text)), P, np.nan), cmap="Blues", vmin=-0.08, vmax=1)
            ax.set(xticks=[], yticks=[], title=_("Head {head}").format(head=head))
            ax.set_xlabel(_("key"), labelpad=16)
            ax.set_ylabel(_("query"), labelpad=16)
            # Plain text is drawn much faster than a tick for each token.
            for t, symbol in enumerate(text):
                style = {"ha": "center", "va": "center", "color": RED if symbol.isalpha() else INK}
                ax.text(t, len(text) + 0.3, symbol, **style)
                ax.text(-1.2, t, symbol, **style)
        note = _("After the last b, the\nright digit gets {:.0%}").format(chances[2])
        axes[1].text(len(text) - 1, 0, note, ha="right", va="top")
        return fig

    explore(
        draw,
        "The attention weights of two heads, as triangles of queries against keys. After training, "
        "the row of each letter is dark at the digit that the letter asks for.",
        step=Slider("Training step", steps, steps[-1]),
    )
