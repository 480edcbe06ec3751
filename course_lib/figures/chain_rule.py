"""Chapter 6's diagrams of the chain rule: for one weight, for whole layers and for a batch."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from course_lib.figures import drawing, plots
from course_lib.figures.explorer import Slider, explore, steps
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED
from course_lib.i18n import _


def _number(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0:.{digits}f}".replace("-", "−")


def chain_explorer(chain: Callable[[float, float], tuple[list[float], list[float]]]) -> None:
    """`chain(w, u)` gives the values from the weight to the loss, and the slope of each link."""
    names, links = ["w", "z", "a", "ŷ", "E"], [_("times 2"), "sigmoid", _("times u"), "½ (ŷ − 1)²"]
    grid = np.linspace(-3, 3, 61)

    def draw(w: float, u: float) -> Any:
        margins = {"left": 0.01, "wspace": 0.14}
        fig, (left, right) = plots.figure(
            2, size=(8.4, 3), width_ratios=[2.5, 1], gridspec_kw=margins
        )
        drawing.canvas(left, (-0.35, 4.35), (-1.75, 0.95))
        values, slopes = chain(w, u)
        for k, (name, value) in enumerate(zip(names, values)):
            drawing.unit(left, (k, 0), _number(value), BLUE, size=38)
            drawing.note(left, (k, 0.68), name, size=12)
        for k, (link, slope) in enumerate(zip(links, slopes)):
            drawing.arrow(left, (k + 0.24, 0), (k + 0.76, 0))
            drawing.note(left, (k + 0.5, 0.42), link, size=9)
            drawing.note(left, (k + 0.5, -0.62), _("slope {}").format(_number(slope)), RED)
        factors = " × ".join(f"({_number(s, 3)})" if s < 0 else _number(s, 3) for s in slopes)
        drawing.note(left, (2, -1.4), f"{factors} ≈ {_number(float(np.prod(slopes)), 3)}", RED, 12)
        measured = (chain(w + 1e-6, u)[0][-1] - values[-1]) / 1e-6
        curve = [chain(each, u)[0][-1] for each in grid]
        right.plot(grid, curve, color=GREY)
        right.plot([w - 1, w + 1], values[-1] + measured * np.array([-1, 1]), color=RED)
        right.plot(w, values[-1], "o", color=BLUE, markersize=7, clip_on=False)
        right.set(xlim=(-3, 3), ylim=(-0.05, 1.15 * max(curve)), xlabel="w")
        right.set_title(_("E, with slope {}").format(_number(measured, 3)))
        return fig

    explore(
        draw,
        "A chain of five numbers from a weight to the loss, with the slope of each link beneath "
        "it. The product of the four slopes equals the slope of the loss curve at that weight.",
        w=Slider(
            "The weight w", steps(-3, 3, 0.25), -0.5, page=[-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3]
        ),
        u=Slider("The later weight u", steps(-1, 3, 0.25), 1.5, page=[-1, 0, 0.5, 1.5, 3]),
    )


def layers() -> None:
    fig, ax = drawing.sheet(24, 6.6)
    sizes, middle = [4, 3, 3, 2, 2, 1], 3.3
    names = ["a}^{(k-1)", "z}^{(k)", "a}^{(k)", "z}^{(k+1)", "a}^{(k+1)", "E"]
    links = ["$M^{(k)}$", "$f$", "$M^{(k+1)}$", "$f$", "…"]
    for k, (size, name) in enumerate(zip(sizes, names)):
        title = "$E$" if name == "E" else rf"$\mathbf{{{name}}}$"
        blank, colour = np.full((size, 1), np.nan), RED if name[0] == "z" else BLUE
        drawing.matrix(ax, (1 + 4.2 * k, middle - size / 2), blank, title, colour, 0.3)
    for k, link in enumerate(links):
        ends = [middle + np.arange(size) - (size - 1) / 2 for size in sizes[k : k + 2]]
        for pair in zip(*ends) if link == "$f$" else product(*ends):
            ax.plot([2 + 4.2 * k, 5.2 + 4.2 * k], pair, color=GREY, lw=0.9)
        drawing.note(ax, (3.6 + 4.2 * k, 1.2), link, size=11)
    drawing.note(ax, (5.7, 5.7), _("blame wanted"), RED)
    drawing.note(ax, (14.1, 5.7), _("blame known"), RED)
    drawing.arrow(ax, (12.3, 5.7), (7.5, 5.7), RED)
    plots.show(
        fig,
        "Columns of numbers from one layer to the next. A matrix joins every entry to every entry, "
        "and the activation joins each entry to just one. The error goes back across one of each.",
    )


def touches() -> None:
    fig, ax = drawing.sheet(26, 7)
    cases: list[tuple[float, str, str, list[Any]]] = [
        (0.7, _("An input touches a row of $Z$"), ORANGE, [(1, 2), None, np.s_[1, :]]),
        (14.7, _("A weight touches a column of $Z$"), GREEN, [None, (2, 1), np.s_[:, 1]]),
    ]
    tables = [
        (0, (4, 3), "$A$  (n, d)"),
        (4.4, (3, 2), "$W$  (d, q)"),
        (8.6, (4, 2), "$Z$  (n, q)"),
    ]
    for left, title, colour, marks in cases:
        for (offset, shape, name), mark in zip(tables, marks):
            strength = np.zeros(shape)
            if mark:
                strength[mark] = 0.6
            drawing.matrix(ax, (left + offset, 2.6), np.full(shape, np.nan), name, colour, strength)
        drawing.note(ax, (left + 3.7, 4.1), "×", size=13)
        drawing.arrow(ax, (left + 6.8, 4.1), (left + 8.2, 4.1))
        drawing.note(ax, (left + 5.3, 0.7), title)
    plots.show(
        fig,
        "A matrix product, drawn twice. One entry of the input is marked with the row of the "
        "result that it affects, and one weight with the column that it affects.",
    )


def shapes() -> None:
    fig, ax = drawing.sheet(35, 7.2)
    sizes = {"n": 4, "d": 3, "q": 2}
    rules = [(0.4, ["nd", "nq", "qd"], "dA", ORANGE), (14.2, ["dq", "dn", "nq"], "dW", GREEN)]
    for left, factors, name, colour in rules:
        for place, (rows, columns) in enumerate(map(tuple, factors)):
            blank = np.full((sizes[rows], sizes[columns]), np.nan)
            look: Any = ("?",) if place else (name, colour, 0.4)
            drawing.matrix(ax, (left, 1.6), blank, *look)
            drawing.note(ax, (left + sizes[columns] / 2, 6.4), f"({rows}, {columns})")
            left += sizes[columns] + 1.3
            drawing.note(ax, (left - 0.65, 2.6), ["=", "×", ""][place], INK, 13)
    drawing.matrix(ax, (28, 1.6), np.full((1, 2), np.nan), "db", BLUE, 0.4)
    drawing.matrix(ax, (32.6, 1.6), np.full((4, 2), np.nan), "?")
    drawing.note(ax, (31.3, 2.1), _("= sum"))
    drawing.note(ax, (29, 6.4), "(q,)")
    drawing.note(ax, (33.6, 6.4), "(n, q)")
    plots.show(
        fig,
        "The three gradients of a dense layer, as shapes. That of the input is an n by q matrix "
        "times a q by d one, that of the weights is d by n times n by q, and that of the bias sums "
        "the rows of an n by q matrix.",
    )
