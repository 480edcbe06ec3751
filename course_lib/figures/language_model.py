"""Figures for chapter 15."""

from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import drawing, plots, transformer
from course_lib.figures.explorer import Slider, explore
from course_lib.figures.plots import BLUE, GREEN, GREY, INK, ORANGE, RED, SKY
from course_lib.i18n import Text, _

TITLES = {
    "novels": Text("Novels"),
    "verse": Text("Verse"),
    "sonnets": Text("From novels to sonnets"),
    "long_verse": Text("From five characters a line to seven"),
}


def visible(text: str) -> str:
    return text.replace(" ", "␣").replace("\n", "↵")


def likeliest(ax: Any, prompt: str, chances: Array, characters: str, count: int) -> Array:
    """Bars for the likeliest characters. Returns their heights."""
    order = np.argsort(chances)[::-1][:count]
    ax.bar(range(count), chances[order], tick_label=[visible(characters[i]) for i in order])
    ax.set_title(prompt[:-1] + visible(prompt[-1]) + "…", family="monospace", size=10)
    return chances[order]


def guesses(prompts: list[str], chances: list[Array], characters: str) -> None:
    fig, axes = plots.figure(3, size=(8.4, 2.7), sharey=True, gridspec_kw={"wspace": 0.12})
    for ax, prompt, row in zip(axes, prompts, chances):
        likeliest(ax, prompt, row, characters, 8)
    axes[0].set(ylabel=_("probability"), ylim=(0, 1))
    axes[1].set(xlabel=_("the next character"))
    plots.show(
        fig,
        "The likeliest next characters after three beginnings. In the middle of a word only two "
        "are likely. After the word said, h, s, E and M stand out. After the word "
        "very, many letters have a small share each.",
    )


def merges_explorer(cuts: dict[int, list[str]]) -> None:
    def draw(merges: int) -> Any:
        from matplotlib.collections import PolyCollection

        fig, (left, right) = plots.figure(
            2, size=(8.4, 2.6), width_ratios=[2.6, 1], gridspec_kw={"left": 0.02, "wspace": 0.2}
        )
        drawing.canvas(left, (0, 33), (3, 0))
        boxes, place, row = [], 0, 0
        for token in cuts[merges]:
            if place + len(token) > 32:
                place, row = 0, row + 1
            start, end, top, bottom = place + 0.07, place + len(token) - 0.07, row + 0.2, row + 0.8
            boxes.append([(start, top), (end, top), (end, bottom), (start, bottom)])
            middle = (start + end) / 2, row + 0.62
            left.text(*middle, visible(token), ha="center", family="monospace", size=13)
            place += len(token)
        fills = ["#eeeeee" if len(token) == 1 else "#bfe1f6" for token in cuts[merges]]
        left.add_collection(PolyCollection(boxes, facecolors=fills, edgecolors=GREY, lw=0.6))
        left.set_title(_("{merges} merges, {} tokens").format(len(cuts[merges]), merges=merges))
        right.plot(list(cuts), list(map(len, cuts.values())), color=GREY)
        right.plot(merges, len(cuts[merges]), "o", color=BLUE, markersize=8, clip_on=False)
        right.set(xlabel=_("merges"), ylabel=_("tokens"), ylim=(0, 90), xticks=[0, 100, 200])
        return fig

    explore(
        draw,
        "A sentence cut into boxes, one for each token. With more merges, common words join into "
        "single boxes, while rare ones stay in pieces.",
        merges=Slider("Merges", list(cuts), 20),
    )


def bigram(P: Array, characters: str, alphas: list[float], losses: dict[str, Array]) -> None:
    fig, (left, right) = plots.figure(2, size=(8.4, 4.2), width_ratios=[1.5, 1])
    shown = " abcdefghijklmnopqrstuvwxyz"
    places = [characters.index(character) for character in shown]
    image = left.imshow(P[np.ix_(places, places)], cmap="Blues", vmin=0, vmax=1, aspect="auto")
    fig.colorbar(image, ticks=[0, 0.5, 1])
    for name_ticks in (left.set_xticks, left.set_yticks):
        name_ticks(range(len(shown)), visible(shown), size=8)
    left.tick_params(length=0)
    left.set(
        xlabel=_("the next character"),
        ylabel=_("this character"),
        title=_("Part of the English table"),
    )
    for (name, curve), dash in zip(losses.items(), plots.DASHES):
        right.semilogx(alphas, curve, dash, marker="o", label=str(TITLES[name]))
    right.set(xlabel=_(r"smoothing, $\alpha$"), ylim=(0, None), title=_("Held-out loss"))
    right.legend(loc="lower right")
    plots.show(
        fig,
        "A table of how likely each letter is after each other, darkest for u after q. Beside it, "
        "the held-out loss against the smoothing: flat for the novels, and a valley for the verse.",
    )


def design() -> None:
    fig, ax = drawing.blank(
        (8.4, 2.9), (0, 21), (-2.6, 2.9), left=0.01, right=0.99, top=1, bottom=0
    )
    stages = [
        (0.9, _("tokens"), None, "(n, T)"),
        (4, _("look up\nin $E$"), ORANGE, ""),
        (6.5, "+", INK, ""),
        (8.7, _("block"), BLUE, ""),
        (10.7, "…", None, _("(n, T, d) all along")),
        (12.6, _("block"), BLUE, ""),
        (14.9, _("norm"), GREY, ""),
        (17.5, _("match with\neach row of $E$"), ORANGE, ""),
        (20.3, "logits", None, "(n, T, v)"),
    ]
    boxes = transformer.chain(ax, stages, below=-1.15)
    codes = drawing.box(ax, (6.5, 2), _("a learned code for each position"), GREEN)
    drawing.join(ax, codes, boxes[2])
    ax.plot([4, 4, 17.5, 17.5], [-0.75, -1.8, -1.8, -0.75], ":", color=ORANGE)
    ax.text(10.7, -2.35, _("one table $E$, used twice"), ha="center")
    plots.show(
        fig,
        "Tokens are looked up in a table E, and a learned position code is added. A stack of "
        "blocks and a normalisation follow. The result is matched with each row of the same "
        "table, which gives the logits.",
    )


def columns() -> None:
    fig, ax = drawing.blank(
        (8.4, 2.3), (-2.2, 12.2), (4.6, -1.9), left=0.01, right=0.99, top=1, bottom=0
    )
    for third, (name, colour) in enumerate(
        [(_("queries"), BLUE), (_("keys"), ORANGE), (_("values"), GREEN)]
    ):
        ax.text(4 * third + 2, -1.2, name, ha="center", size=11)
        for head in range(2):
            start = 4 * third + 2 * head
            ax.fill_between([start, start + 2], 0, 3, color=colour, alpha=0.45 - 0.27 * head, lw=0)
            ax.text(start + 1, -0.3, _("head {head}").format(head=head), ha="center")
    ax.vlines(range(13), 0, 3, color="white")
    ax.hlines([1, 2], 0, 12, color="white")
    ax.vlines([0, 4, 8, 12], -0.9, 3, color=INK, lw=1)
    for place in range(3):
        ax.text(
            -0.2, place + 0.5, _("position {place}").format(place=place), ha="right", va="center"
        )
    for column in range(12):
        ax.text(column + 0.5, 3.55, column, ha="center", color=GREY)
    ax.text(6, 4.35, _("the columns of QKV for one text, with $d$ = 4 and two heads"), ha="center")
    plots.show(
        fig,
        "Twelve columns in three groups: queries, keys and values. In each group, the first two "
        "columns belong to head 0, and the next two to head 1.",
    )


def training(runs: dict[str, dict[str, Any]]) -> None:
    fig, axes = plots.figure(2, size=(8.4, 3.2))
    for ax, (name, run) in zip(axes, runs.items()):
        means = np.reshape(run["curve"], (-1, 25)).mean(axis=1)
        ax.plot(25 * np.arange(len(means)) + 12, means, label=_("transformer, on its batches"))
        ax.plot(len(run["curve"]), run["loss"], "o", color=INK, label=_("transformer, held out"))
        ax.axhline(run["baseline"], color=ORANGE, ls="--", label=_("bigram, held out"))
        ax.set(xlabel=_("step"), ylabel=_("nats a character"), title=TITLES[name])
    axes[0].legend(loc="upper right")
    plots.show(
        fig,
        "The loss during training, on the novels and on the verse. Both curves soon fall below the "
        "bigram's level, and end well under it.",
    )


def places(losses: dict[str, Array]) -> None:
    fig, ax = plots.figure(size=(8.4, 3.1))
    for (name, row), shift, colour in zip(losses.items(), (-0.2, 0.2), (ORANGE, BLUE)):
        bars = ax.bar(np.arange(25) + shift, row, 0.4, color=colour, label=name)
        ax.bar_label(bars, ["0" if loss < 0.05 else "" for loss in row], color=colour)
    ax.set_xticks(range(25), [*"12345,12345."] * 2 + ["↵"])
    ax.set(
        xlabel=_("place in the stanza"), ylabel=_("held-out loss"), ylim=(0, 8.4), xlim=(-0.7, 24.7)
    )
    ax.set_title(_("The loss on the verse, token by token"))
    ax.legend(loc="upper right", ncols=2)
    plots.show(
        fig,
        "The loss at each place in a stanza. At the punctuation, the bigram's is about 2 and the "
        "transformer's is zero. At the characters, both are large.",
    )


def cuts(prompts: list[str], chances: list[Array], characters: str, k: int, p: float) -> None:
    fig, axes = plots.figure(2, size=(8.4, 3.1), sharey=True)
    for ax, prompt, row in zip(axes, prompts, chances):
        heights = likeliest(ax, prompt, row, characters, 22)
        enough = 1 + int(np.searchsorted(heights.cumsum(), p))
        rules = [
            (k, f"top-k, $k$ = {k}", RED, "--", 0.9),
            (enough, f"top-p, $p$ = {p}", GREEN, "-", 0.7),
        ]
        for count, label, colour, dash, level in rules:
            ax.axvline(count - 0.5, color=colour, ls=dash, lw=1.4)
            ax.text(count - 0.2, level * np.max(chances), label, color=colour, bbox=drawing.BOX)
        ax.set(xlabel=_("the next character"))
    axes[0].set_ylabel(_("probability"))
    plots.show(
        fig,
        "Two rows of falling bars, each cut in two places. Top-k cuts after five characters in "
        "both. Top-p cuts sooner where the model is sure, and much later where it is unsure.",
    )


def fine_tuning(results: dict[str, dict[str, float]]) -> None:
    fig, axes = plots.figure(
        2, size=(8.4, 2.6), sharey=True, gridspec_kw={"wspace": 0.15, "left": 0.16}
    )
    for ax, (name, losses) in zip(axes, results.items()):
        bars = ax.barh(list(losses), list(losses.values()), color=[GREY, ORANGE, SKY, BLUE])
        ax.bar_label(bars, fmt="%.2f", padding=3)
        ax.set(xlabel=_("held-out loss"), title=TITLES[name], xlim=(0, 1.15 * max(losses.values())))
    axes[0].invert_yaxis()
    plots.show(
        fig,
        "Held-out losses on two small texts. On both, the pretrained model with all its weights "
        "tuned does best, and far better than the one that starts from nothing.",
    )


def gelu(x: Array, y: Array) -> None:
    fig, ax = plots.figure(size=(4.8, 2.8))
    ax.plot(x, np.maximum(x, 0), "--", color=GREY, label="ReLU")
    ax.plot(x, y, label="GELU")
    ax.set(xlabel="$x$")
    ax.legend(loc="upper left")
    plots.show(fig, "The GELU follows the ReLU far from 0, and dips a little below 0 on the left.")


def published_block() -> None:
    fig, ax = drawing.blank((8.4, 3.3), (0, 21), (-5, 2.6), left=0.01, right=0.99, top=1, bottom=0)
    branches = [
        (0, "$X$", "$H$", ["ln_1", "attn.c_attn", "causal_attention", "attn.c_proj"]),
        (-4.2, "$H$", _("output"), ["ln_2", "mlp.c_fc", "gelu", "mlp.c_proj"]),
    ]
    for y, first, last, names in branches:
        colours = [GREY, BLUE, GREEN, BLUE]
        transformer.branch(
            ax, (0.6, 19.9), y, first, last, list(zip((3.6, 7, 11.3, 15.6), names, colours))
        )
    plots.show(
        fig,
        "Two residual branches. The first runs through ln_1, attn.c_attn, causal attention and "
        "attn.c_proj. The second runs through ln_2, mlp.c_fc, the GELU and mlp.c_proj.",
    )


def reading(prompt: str, weights: Array, chances: Array, characters: str) -> Any:
    """The lab as it opens: the last token's weights (heads, T), and what may follow."""
    fig, (left, right) = plots.figure(
        2, size=(8.4, 2.6), width_ratios=[2.2, 1], gridspec_kw={"wspace": 0.2}
    )
    fig.colorbar(left.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto"))
    left.set_xticks(range(weights.shape[1]), visible(prompt)[-weights.shape[1] :])
    left.set(yticks=range(len(weights)), ylabel=_("head"), title=_("Where the last token looks"))
    likeliest(right, prompt[-9:], chances, characters, 6)
    right.set(xlabel=_("the next character"), ylim=(0, 1))
    return fig
