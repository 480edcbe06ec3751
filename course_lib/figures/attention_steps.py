"""Chapter 13's worked example: one text of four tokens, through every step of attention."""

from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots
from course_lib.figures.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from course_lib.i18n import _
from course_lib.models.transformer import softmax

TOKENS, TARGET = "529b", 2
# A row is a position's code (two numbers), its digit, and whether it is the letter b.
X = np.array([[1, 0, 5, 0], [0, 1, 2, 0], [-1, 0, 9, 0], [0, -1, 0, 1]])
Q, K, V = X @ [[0, -1], [1, 0], [0, 0], [1, 2]], 2 * X[:, :2], X[:, 2:3]
SEEN = np.tri(4)
SCORES = np.inner(Q, K) / 2**0.5
MASKED = np.where(SEEN, SCORES, -np.inf)
WEIGHTS = softmax(MASKED)


def _rows(ax: Any, left: float, top: float) -> None:
    for row, token in enumerate(TOKENS):
        drawing.note(ax, (left - 0.5, top + row + 0.53), token, RED, 11)


def _columns(ax: Any, left: float, y: float) -> None:
    for column, token in enumerate(TOKENS):
        drawing.note(ax, (left + column + 0.5, y), token, RED, 11)


def roles() -> None:
    fig, ax = drawing.sheet(22, 8)
    drawing.matrix(ax, (1.5, 2.9), X, "$X$")
    _rows(ax, 1.5, 2.9)
    for middle, meaning in [(2.5, _("place")), (4, _("digit")), (5, "b?")]:
        drawing.note(ax, (middle, 7.4), meaning, size=9)
    parts = [
        (8.5, Q, "Q", _("what I look for"), BLUE),
        (13.5, K, "K", _("how to find me"), ORANGE),
        (18.5, V, "V", _("what I hand over"), GREEN),
    ]
    for left, values, name, meaning, colour in parts:
        middle = left + values.shape[1] / 2
        drawing.matrix(ax, (left, 2.9), values, f"${name} = X W_{name}$", colour, 0.2)
        _rows(ax, left, 2.9)
        drawing.note(ax, (middle, 7.4), meaning, size=9)
        drawing.arrow(ax, (3.8, 2), (middle - 0.3, 2), colour, -0.2)
    plots.show(
        fig,
        "A table X, with a row for each of the tokens 5, 2, 9 and b, is turned into three tables: "
        "the queries, the keys and the values. The query of b equals the key of the 2.",
    )


def forward() -> None:
    fig, ax = drawing.sheet(23.4, 7)
    tables: list[tuple[float, Array, str, str, Any, str]] = [
        (1, SCORES, _("scores"), GREY, 0.1, ".1f"),
        (6.7, MASKED, _("masked"), GREY, 0.1 + 0.3 * (1 - SEEN), ".1f"),
        (13.3, WEIGHTS, _("weights"), BLUE, 0.9 * WEIGHTS, ".2f"),
    ]
    for left, values, title, colour, strength, style in tables:
        drawing.matrix(ax, (left, 1.2), values, title, colour, strength, style)
        _columns(ax, left, 5.7)
    _rows(ax, 1, 1.2)
    drawing.note(ax, (3, 6.5), _("rows: queries; columns: keys"), size=9)
    drawing.arrow(ax, (5.2, 3.2), (6.5, 3.2))
    drawing.arrow(ax, (10.9, 3.2), (13.1, 3.2))
    drawing.note(ax, (12, 2.6), "softmax", size=9)
    drawing.note(ax, (15.3, 6.5), _("each row sums to 1"), size=9)
    drawing.note(ax, (18, 3.2), "×", size=13)
    drawing.matrix(ax, (18.7, 1.2), V, _("values"), GREEN, 0.2)
    drawing.note(ax, (20.6, 3.2), "=", size=13)
    drawing.matrix(ax, (21.5, 1.2), WEIGHTS @ V, _("result"), PURPLE, 0.25, ".1f")
    plots.show(
        fig,
        "The scores of four queries for four keys. Those above the diagonal are masked, a softmax "
        "turns each row into weights, and the weights average the values. The row of b gives most "
        "of its weight to the 2.",
    )


def slopes_of_the_last_row() -> tuple[Array, Array]:
    """For half the squared error of b's result: its slopes in b's weights, and in b's scores."""
    error = WEIGHTS[-1] @ V[:, 0] - TARGET
    nudged = softmax(SCORES[-1] + 1e-6 * np.eye(4)) @ V[:, 0] - TARGET
    return error * V[:, 0], (nudged**2 - error**2) / 2e-6


def backward() -> None:
    fig, ax = drawing.sheet(21, 7, inches=8.4)
    (of_weights, of_scores), result = slopes_of_the_last_row(), WEIGHTS[-1:] @ V
    stages = [
        (2.6, _("b's scores"), SCORES[-1:], of_scores[None]),
        (9.6, _("b's weights"), WEIGHTS[-1:], of_weights[None]),
        (17.4, _("b's result"), result, result - TARGET),
    ]
    for left, name, values, grads in stages:
        drawing.matrix(ax, (left, 1), values, name, BLUE, style=".2f")
        drawing.matrix(ax, (left, 3.6), grads, "", RED, style=".2f")
    links = [
        (6.7, 9.5, "softmax", _("a new rule")),
        (13.7, 17.3, _("with the values"), _("with the values")),
    ]
    for start, end, ahead, back in links:
        _columns(ax, start - 4.1, 2.8)
        drawing.arrow(ax, (start, 1.5), (end, 1.5))
        drawing.arrow(ax, (end, 4.1), (start, 4.1), RED)
        drawing.note(ax, ((start + end) / 2, 1.1), ahead, size=9)
        drawing.note(ax, ((start + end) / 2, 3.7), back, RED, 9)
    drawing.arrow(ax, (18.5, 1.5), (18.5, 4.1), RED, -0.5)
    drawing.note(ax, (20, 2.8), _("should\nbe {TARGET}").format(TARGET=TARGET), size=9)
    drawing.note(ax, (1.2, 1.5), _("forward"))
    drawing.note(ax, (1.2, 4.1), _("gradients"), RED)
    for x, onwards in [(4.6, _("on to $Q$ and $K$")), (17.9, _("on to $V$"))]:
        drawing.arrow(ax, (x, 4.8), (x, 5.8), RED)
        drawing.note(ax, (x, 6.2), onwards, RED, 9)
    plots.show(
        fig,
        "The scores, weights and result of the query b, with their gradients beneath. No weight "
        "has a negative gradient, but the score of the 2 has, and the scores' gradients sum to 0.",
    )


def heads() -> None:
    fig, ax = drawing.sheet(25, 11.7)
    even, blank = softmax(np.where(SEEN, 0.0, -np.inf)), np.full((4, 2), np.nan)
    for head, (top, weights, colour) in enumerate([(1.3, WEIGHTS, BLUE), (7.3, even, ORANGE)]):
        drawing.matrix(ax, (1.2 + 2 * head, 4.3), blank, "", colour, 0.3)
        drawing.arrow(ax, (5.5, 6.3), (7.6, top + 2), colour)
        title = _("head {head}'s weights").format(head=head)
        drawing.matrix(ax, (8.5, top), weights, title, colour, 0.9 * weights, ".2f")
        _rows(ax, 8.5, top)
        drawing.arrow(ax, (12.7, top + 2), (14, top + 2), colour)
        drawing.matrix(ax, (14.2, top), blank, _("its result"), colour, 0.3)
        drawing.arrow(ax, (16.4, top + 2), (18.2, 6.3), colour)
        drawing.matrix(ax, (18.4 + 2 * head, 4.3), blank, "", colour, 0.3)
    _rows(ax, 1.2, 4.3)
    drawing.note(ax, (3.2, 3.7), _("each of $Q$, $K$ and $V$"))
    drawing.note(ax, (3.2, 9), _("split the columns"), size=9)
    drawing.note(ax, (20.4, 9), _("merge"), size=9)
    drawing.arrow(ax, (22.6, 6.3), (24.7, 6.3))
    drawing.note(ax, (23.6, 5.6), "× $W_O$")
    plots.show(
        fig,
        "The columns of the queries, keys and values are split between two heads. One head looks "
        "up the 2, and the other averages all that it may see. Their results are put side by side.",
    )
