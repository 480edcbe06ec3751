"""The course's first picture: three things that its networks do, each really computed."""

import textwrap
from itertools import product
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, images, plane, plots
from course_lib.figures.plots import BLUE, INK, ORANGE
from course_lib.i18n import _
from course_lib.language import gpt
from course_lib.models import nets, training
from course_lib.models.transformer import softmax

PROMPT = "Elizabeth was "


def course() -> None:
    fig, ((network, ring), (digits, writing)) = plots.figure(
        2, 2, size=(8.4, 5), height_ratios=[1.6, 1],
        gridspec_kw={"left": 0.02, "bottom": 0.02, "wspace": 0.12, "hspace": 0.25},
    )  # fmt: skip
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, size=(160, 2))
    is_inside = 1 * (np.sum(X**2, axis=1) < 1.7)
    layers = _trained([2, 6, 2], (X, is_inside), rng, epochs=150)
    _network(network, layers)
    _boundary(ring, layers, X, is_inside)
    _reading(digits, rng)
    _writing(writing, rng)
    plots.show(
        fig,
        "A small network of circles joined by weighted lines. Beside it, the boundary that it has "
        "learned round a cluster of points. Below, handwritten digits with a network's readings, "
        "and a passage that a network wrote.",
    )


def _trained(sizes: list[int], samples: Any, rng: np.random.Generator, epochs: int) -> nets.Layers:
    start = nets.initial_layers(sizes, rng)
    *_, layers = training.descend(
        start, nets.gradients, samples, rng, epochs=epochs, lr=0.1, momentum=0.9
    )
    return layers


def _network(ax: Any, layers: nets.Layers) -> None:
    drawing.canvas(ax, (-0.55, 2.55), (-3, 3))
    heights = [np.arange(count) - (count - 1) / 2 for count in (2, 6, 2)]
    for k, (W, _b) in enumerate(layers):
        for (i, start), (j, end) in product(enumerate(heights[k]), enumerate(heights[k + 1])):
            width = 0.3 + 3.5 * abs(W[i, j]) / abs(W).max()
            ax.plot([k, k + 1], [start, end], color=ORANGE if W[i, j] > 0 else BLUE, lw=width)
    for k, column in enumerate(heights):
        for height in column:
            drawing.unit(ax, (k, height), "", INK, size=17)
    for height, given, verdict in [(-0.5, _("across"), _("outside")), (0.5, _("up"), _("inside"))]:
        ax.text(-0.13, height, given, ha="right", va="center")
        ax.text(2.13, height, verdict, va="center")
    ax.set_title(_("A neural network: each line is a learned number"))


def _boundary(ax: Any, layers: nets.Layers, X: Array, is_inside: Array) -> None:
    axis, logits = np.linspace(-2, 2, 80), nets.outputs(layers, plane.grid(-2, 2, 80))
    lead = (logits[:, 1] - logits[:, 0]).reshape(80, 80)
    ax.contourf(axis, axis, lead, [lead.min(), 0, lead.max()], colors=[BLUE, ORANGE], alpha=0.16)
    ax.contour(axis, axis, lead, [0], colors=INK, linewidths=1.2)
    for label, (marker, colour) in enumerate([("s", BLUE), ("o", ORANGE)]):
        ax.plot(*X[is_inside == label].T, marker, color=colour, markersize=4)
    ax.set(aspect="equal", title=_("It tells points apart (chapter 6)"))
    ax.set_axis_off()


def _reading(ax: Any, rng: np.random.Generator) -> None:
    known, (X, _y), _test = training.digit_sets()
    layers = _trained([784, 64, 10], known, rng, epochs=3)
    images.captioned(ax, X[:12], list(map(str, nets.outputs(layers, X[:12]).argmax(axis=1))), 6)
    ax.set_title(_("A larger one reads handwriting (chapter 10)"))


def _writing(ax: Any, rng: np.random.Generator) -> None:
    model = gpt.GPT(gpt.shipped("novels"))
    tokens = list(model.alphabet.encode("\n" + PROMPT))
    while len(tokens) < 170:
        odds = softmax(model.next_logits(tokens).astype(float) / 0.6)
        tokens.append(rng.choice(len(odds), p=odds))
    passage = textwrap.fill(model.alphabet.decode(np.array(tokens[1:])) + "…", 44)
    ax.text(
        0.06,
        0.92,
        passage,
        va="top",
        family="serif",
        size=10.5,
        linespacing=1.6,
    )
    ax.set_title(_("Another writes, a letter at a time (chapter 15)"))
    ax.set_axis_off()
