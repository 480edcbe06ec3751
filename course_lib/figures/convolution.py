"""Figures for chapter 11's convolutional network."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, images, plots
from course_lib.figures.explorer import Choice, Slider, explore
from course_lib.figures.plots import BLUE, INK, ORANGE, RED
from course_lib.i18n import _


def _outline(ax: Any, row: int, column: int, side: int, colour: str = INK) -> None:
    x, y = np.array([[0, 1, 1, 0, 0], [0, 0, 1, 1, 0]]) * side - 0.5
    ax.plot(column + x, row + y, color=colour, lw=1.5, scalex=False, scaley=False, clip_on=False)


def kernel_explorer(image: Array, maps: Callable[[Array], tuple[Array, Array]]) -> None:
    names = ["vertical edge", "horizontal edge", "diagonal edge", "blur"]
    edge = np.array([[-1.0, 0, 1]] * 3)
    diagonal = np.array([[-1.0, -1, 0], [-1, 0, 1], [0, 1, 1]])
    kernels = dict(zip(names, [edge, edge.T, diagonal, np.ones((3, 3))]))

    def draw(kernel: str, row: int, column: int) -> Any:
        margins = {"left": 0.02, "wspace": 0.12, "bottom": 0.03, "width_ratios": [2, 1, 2, 2]}
        fig, axes = plots.figure(4, size=(8.4, 2.7), gridspec_kw=margins)
        Z, pooled = maps(kernels[kernel])
        images.ink(axes[0], image, paper=0.1)
        for ax, values in zip(axes[1:], [kernels[kernel], Z, pooled]):
            images.signed(ax, values)
        for (u, v), weight in np.ndenumerate(kernels[kernel]):
            ink = "white" if weight < -0.7 * abs(kernels[kernel]).max() else "black"
            axes[1].text(v, u, f"{weight:g}", ha="center", va="center", color=ink)
        _outline(axes[0], row, column, 3, RED)
        _outline(axes[2], row, column, 1)
        _outline(axes[3], row // 2, column // 2, 1)
        titles = [
            _("Image"),
            _("Kernel"),
            _("Feature map: {:.2f} here").format(Z[row, column]),
            _("Pooled 2 × 2"),
        ]
        for ax, title in zip(axes, titles):
            ax.set_title(title)
        return fig

    explore(
        draw,
        "A digit, a 3 by 3 kernel, the feature map that it makes, and that map after pooling. "
        "An edge kernel marks the two sides of a stroke with opposite signs.",
        kernel=Choice("Kernel", names, names[0]),
        row=Slider("Row of the patch", range(26), 9, page=[9, 14]),
        column=Slider("Column of the patch", range(26), 15, page=[7, 11, 15, 17, 19]),
    )


def digit_race(curves: dict[str, list[float]], test_errors: dict[str, float]) -> None:
    fig, (left, right) = plots.figure(2, gridspec_kw={"width_ratios": [3, 2]})
    for (name, curve), colour, style in zip(curves.items(), [ORANGE, BLUE], ["s--", "o-"]):
        left.plot(100 * np.array(curve), style, color=colour, label=name)
        right.bar_label(right.bar(name, 100 * test_errors[name], 0.6, color=colour), fmt="%.1f")
    left.set(
        xlabel=_("epoch"), ylabel=_("error rate (%)"), ylim=(0, None), title=_("Validation set")
    )
    left.legend()
    right.set(ylabel=_("error rate (%)"), title=_("Test set"))
    right.margins(y=0.1)
    plots.show(
        fig,
        "Validation error by epoch, and the final test error. On both, the convolutional network "
        "is well below the MLP.",
    )


def _favourites(digits: Array, Z: Array, side: int, stride: int) -> Array:
    """For one channel's maps (n, rows, columns): the best patch of each of the top four digits."""
    patches = []
    for i in np.argsort(-Z.max(axis=(1, 2)))[:4]:
        row, column = stride * np.array(np.unravel_index(Z[i].argmax(), Z[i].shape))
        patches.append(digits[i, row : row + side, column : column + side])
    return np.array(patches)


def favourite_patches(X: Array, Zs: list[Array]) -> None:
    fig, axes = plots.figure(2, size=(8.4, 2.9), gridspec_kw={"wspace": 0.08})
    fields = [(_("First layer: 5 × 5 pixels"), 5, 1), (_("Second layer: 14 × 14 pixels"), 14, 2)]
    for ax, Z, (title, side, stride) in zip(axes, Zs, fields):
        best = [_favourites(X.reshape(-1, 28, 28), Z[..., j], side, stride) for j in range(8)]
        patches = np.stack(best, axis=1).reshape(-1, side, side)
        images.ink(ax, images.tiled(patches, 8, gap=side // 4), paper=0.2)
        ax.set_title(title)
    plots.show(
        fig,
        "The patches that most excite eight channels of each layer. The first layer's are edges "
        "and short strokes, and the second layer's are larger parts of digits.",
    )


def reading(X: Array, answers: Array, labels: Array) -> None:
    fig, ax = plots.figure(size=(8.4, 2))
    images.captioned(ax, X, [str(answer) for answer in answers], len(X))
    ax.set_title(
        _("The code reads {} of these {} correctly").format(np.sum(answers == labels), len(X))
    )
    plots.show(fig, "Ten handwritten digits, each with the network's reading printed below it.")


def by_hand(image: Array, kernel: Array, result: Array, row: int, column: int) -> None:
    fig, ax = drawing.sheet(18.5, 7, inches=7.2)
    under, entry = np.zeros(image.shape), np.zeros(result.shape)
    under[row : row + len(kernel), column : column + len(kernel.T)], entry[row, column] = 0.4, 0.4
    drawing.matrix(ax, (1, 1.2), image, _("image $X$"), ORANGE, under)
    drawing.note(ax, (7, 3.2), _("and"))
    drawing.matrix(ax, (8, 2.2), kernel, _("kernel $K$"), BLUE, 0.25)
    drawing.arrow(ax, (10.6, 3.2), (12.9, 3.2))
    drawing.matrix(ax, (13.5, 1.7), result, _("feature map $Z$"), ORANGE, entry)
    terms = " + ".join(f"{x:g} × ({k:g})" for x, k in zip(image[under > 0], kernel.flat))
    drawing.note(ax, (9.2, 6.2), f"{terms} = {result[row, column]:g}".replace("-", "−"), size=11)
    plots.show(
        fig,
        "A small image of numbers, a two by two kernel, and the feature map. One patch of the "
        "image is marked, with the sum of four products that gives its entry of the map.",
    )
