"""Figures for chapter 4. A path has one row for each state of training: the weights, then b."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import plane, plots
from course_lib.figures.explorer import Choice, Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import Text, _

SPECIES = {"Gentoo": Text("Gentoo"), "Chinstrap": Text("Chinstrap")}

Walk = tuple[Array, Array, Array, list[int]]  # X, y, the path, and the mistakes of each of its rows
GAPS = [0.01, 0.02, 0.03, 0.05, 0.08, 0.12, 0.2, 0.3, 0.5]


def _frame(ax: Any, X: Array, border: float) -> None:
    centre, reach = (X.max(axis=0) + X.min(axis=0)) / 2, np.ptp(X, axis=0).max() / 2 + border
    ax.set(xlim=(centre[0] - reach, centre[0] + reach), ylim=(centre[1] - reach, centre[1] + reach))
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal")


def _birds(ax: Any, X: Array, y: Array, species: str) -> None:
    plane.points(
        ax, X, y, size=4.5, names=(_("{species}, +1").format(species=species), _("Adelie, −1"))
    )
    ax.set(xlim=(-2.8, 3.2), ylim=(-3, 3))
    ax.set(xlabel=_("bill length (standardised)"), ylabel=_("bill depth (standardised)"))
    ax.legend(loc="lower right", handletextpad=0, borderaxespad=0.2)


def _mistakes(ax: Any, counts: list[int], **style: Any) -> None:
    ax.plot(counts, color=BLUE, **style)
    ax.set(xlabel=_("updates made"), ylabel=_("samples misclassified"))
    ax.locator_params(integer=True)


def one_update(x: Array, before: tuple[Array, float], after: tuple[Array, float]) -> None:
    fig, axes = plots.figure(2, size=(7.4, 3.6))
    origin = np.zeros(2)
    for ax, (w, b), title in zip(
        axes, (before, after), (_("Before the update"), _("After the update"))
    ):
        ax.set(xlim=(-2, 3), ylim=(-1.5, 3.5), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        ax.set_title(title)
        plane.line(ax, w, b)
        plane.points(ax, x[None], np.ones(1))
        ax.text(x[0] + 0.2, x[1], r"$\mathbf{x}$", va="center", fontsize=12)
        plane.arrow(ax, origin, w)
        ax.text(w[0] + 0.08, w[1] + 0.1, r"$\mathbf{w}$", fontsize=12)
    plane.arrow(axes[1], origin, before[0], GREY)
    plane.arrow(axes[1], before[0], after[0], RED)
    middle = (before[0] + after[0]) / 2
    axes[1].text(middle[0] - 0.45, middle[1] + 0.2, r"$\eta\mathbf{x}$", color=RED, fontsize=12)
    plots.show(
        fig,
        "A positive sample lies on the silent side of a line. Adding part of the sample to the "
        "weight vector turns the line, and the sample is then on the side that fires.",
    )


def update_explorer(three_points: Walk, cloud: Walk) -> None:
    runs = {"Three points": three_points, "A cloud": cloud}

    def draw(data: str, update: int) -> Any:
        X, y, path, counts = runs[data]
        last = len(path) - 1
        k = min(update, last)
        fig, (left, right) = plots.figure(2)
        _frame(left, X, 1.8 if len(X) < 5 else 0.3)
        plane.line(left, path[k, :2], path[k, 2])
        plane.points(left, X, y, size=8)
        if k:
            plane.line(left, path[k - 1, :2], path[k - 1, 2], False, colors=GREY, linestyles="--")
            change = path[k] - path[k - 1]
            left.plot(*change[:2] / change[2], "o", ms=17, mfc="none", mec=RED, mew=2, zorder=4)
        left.set_title("w = ({:.3g}, {:.3g}),  b = {:.3g}".format(*path[k] + 0))
        _mistakes(right, counts, marker="o")
        right.plot(k, counts[k], "o", color=RED, markersize=10)
        right.set_title(
            _("Finished after {last} updates").format(last=last)
            if k == last
            else _("Update {k} of {last}").format(k=k, last=last)
        )
        return fig

    most = max(len(run[2]) for run in runs.values())
    explore(
        draw,
        "The perceptron's line before and after one update, with the sample that caused it "
        "ringed, beside the number of misclassified samples at every update.",
        data=Choice("Data", ["Three points", "A cloud"], "A cloud"),
        update=Slider("Updates made", range(most), 1),
    )


def margin_explorer(
    experiment: Callable[[float, int], tuple[Array, Array, Array, float, float]],
) -> None:
    def draw(gap: float, sample: int) -> Any:
        fig, (left, right) = plots.figure(2)
        X, y, path, margin, bound = experiment(gap, sample)
        left.set(xlim=(-0.7, 1.5), ylim=(-1.1, 1.1), xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
        left.axvspan(X[y < 0, 0].max(), X[y > 0, 0].min(), color=GREEN, alpha=0.25, lw=0)
        plane.line(left, path[-1, :2], path[-1, 2], shade=False)
        plane.points(left, X, y, size=5)
        left.set_title(_("Margin {margin:.2g}, and the line found").format(margin=margin))

        _X, _y, paths, margins, bounds = zip(*(experiment(each, sample) for each in GAPS))
        right.loglog(margins, bounds, "--", color=INK, label=_("the bound"))
        right.loglog(
            margins, [len(p) - 1 for p in paths], "o-", color=BLUE, label=_("updates made")
        )
        right.plot([margin] * 2, [len(path) - 1, bound], "o", color=RED, markersize=9)
        right.minorticks_off()
        right.set_xticks([0.01, 0.03, 0.1, 0.3], ["0.01", "0.03", "0.1", "0.3"])
        right.set_yticks([1, 10, 100, 1000, 10_000], ["1", "10", "100", "1,000", "10,000"])
        right.set(xlabel=_("margin γ"), ylabel=_("updates"), ylim=(0.7, 80_000))
        right.set_title(_("Updates: {}. Bound: {bound:,.0f}").format(len(path) - 1, bound=bound))
        right.legend(loc="upper right")
        return fig

    explore(
        draw,
        "Two classes on either side of an empty strip, beside the updates made and their bound "
        "against the margin. Both rise as the margin shrinks, and the bound is always higher.",
        gap=Slider("Half-width of the gap", GAPS, 0.2),
        sample=Slider("Random sample", [1, 2, 3], 1),
    )


def two_pairs(runs: dict[str, Walk]) -> None:
    fig, axes = plots.figure(2)
    for ax, (species, (X, y, path, counts)) in zip(axes, runs.items()):
        _birds(ax, X, y, str(SPECIES.get(species, species)))
        plane.line(ax, path[-1, :2], path[-1, 2])
        ax.set_title(
            _("{} updates, {} of {} birds wrong").format(len(path) - 1, counts[-1], len(y))
        )
    plots.show(
        fig,
        "Bill measurements of two pairs of species, with the perceptron's last line. Gentoo and "
        "Adelie penguins are cleanly divided, while Chinstrap and Adelie penguins overlap.",
    )


def pocket(run: Walk, w: Array, b: float) -> None:
    X, y, _path, counts = run
    fig, (left, right) = plots.figure(2)
    _mistakes(left, counts, lw=0.8, label=_("current weights"))
    left.plot(np.minimum.accumulate(counts), color=ORANGE, label=_("in the pocket"))
    left.set(ylim=(0, 40), title=_("Training never settles"))
    left.legend(loc="upper right")
    _birds(right, X, y, str(SPECIES["Chinstrap"]))
    plane.line(right, w, b)
    right.set_title(_("The line in the pocket"))
    plots.show(
        fig,
        "The number of misclassified birds keeps jumping during training, while that of the best "
        "weights so far only falls. Beside it is the line of those best weights.",
    )


def cycle(X: Array, y: Array, states: Array, first: int) -> None:
    layout = {"wspace": 0.3, "left": 0.06}
    fig, axes = plots.figure(len(states), size=(9, 2.4), gridspec_kw=layout)
    for k, (ax, state) in enumerate(zip(axes, states), first):
        plane.gate(ax, state[:2], state[2], X, y, size=9)
        ax.set_title(_("After update {}\n({:g}, {:g}; {:g})").format(k, *state + 0), fontsize=9.5)
        ax.label_outer()
    plots.show(
        fig,
        "Five successive states of the perceptron on XOR. None puts all four corners on the right "
        "side, and the fifth is the same as the first.",
    )


def squeeze(gamma: float, R: float) -> None:
    fig, ax = plots.figure(size=(6.4, 3.2))
    k = np.linspace(0, 1.5 * (R / gamma) ** 2, 300)
    least, most = gamma * k, R * np.sqrt(k)
    ax.plot(k, most, "--", color=ORANGE, label=_("the length is at most this (step 2)"))
    ax.plot(k, least, color=BLUE, label=_("the progress is at least this (step 1)"))
    ax.fill_between(k, least, most, where=least <= most, color=GREY, alpha=0.18, lw=0)
    last = np.flatnonzero(least <= most)[-1]
    ax.vlines(k[last], 0, most[last], color=INK, lw=1)
    ax.text(k[last] * 1.02, 0.12 * most[-1], _("no room left:\nno more updates"))
    ax.set(xlabel=_("updates, $k$"), xlim=(0, k[-1]), ylim=(0, None), xticks=[], yticks=[])
    ax.legend(loc="upper left")
    plots.show(
        fig,
        "A straight line and a square-root curve rise from the origin. The space between them "
        "closes where they cross, which limits the number of updates.",
    )
