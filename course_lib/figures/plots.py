"""One style for every figure. Matplotlib is imported when the first figure is made."""

import base64
import io
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib import i18n
from course_lib.i18n import _

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from PIL.Image import Image

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#8A8A8A", "#222222"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]
DASHES = ("-", "--", "-.", ":")

DPI = 120
PAGE_DPI = 96
CHINESE_FONT = i18n.LOCALES / "zh" / "figures.otf"


@cache
def _chinese_font() -> str:
    from matplotlib import font_manager

    font_manager.fontManager.addfont(CHINESE_FONT)
    return font_manager.FontProperties(fname=CHINESE_FONT).get_name()


@lru_cache(maxsize=1)
def _use_style(lang: str) -> None:
    import matplotlib
    from cycler import cycler

    style: Any = {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10.5,
        "axes.titley": 1.0,  # a fixed place saves measuring every label on each redraw
        "figure.facecolor": "white",
        # A label that mixes Chinese with `$…$` is drawn only if the Chinese font comes first.
        "font.family": [_chinese_font(), "sans-serif"] if lang == "zh" else ["sans-serif"],
        "font.size": 10,
        "image.cmap": "cividis",
        "legend.fontsize": 9,
        "legend.framealpha": 0.85,
        "legend.edgecolor": "none",
        "lines.linewidth": 1.8,
        "lines.markersize": 5,
    }
    matplotlib.rcParams.update(style)


def figure(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None, **options: Any
) -> tuple["Figure", Any]:
    """A figure and its axes. Margins are fixed, so an explorer redraws quickly and holds still."""
    from matplotlib.figure import Figure

    _use_style(i18n.language())
    width, height = size or (5.6 if columns == 1 else 8.4, 0.4 + 3.1 * rows)
    left, right, bottom, top, gap = 0.78, 0.18, 0.55, 0.42, 0.85  # inches
    panel_width = (width - left - right - gap * (columns - 1)) / columns
    panel_height = (height - bottom - top - gap * (rows - 1)) / rows
    margins = {
        "left": left / width,
        "right": 1 - right / width,
        "bottom": bottom / height,
        "top": 1 - top / height,
        "wspace": gap / max(panel_width, gap),
        "hspace": gap / max(panel_height, gap),
    }
    fig = Figure(figsize=(width, height))
    gridspec = margins | options.pop("gridspec_kw", {})
    return fig, fig.subplots(rows, columns, gridspec_kw=gridspec, **options)


def named(name: object, value: str) -> str:
    return _("{name}: {value}").format(name=name, value=value)


@cache
def _renderer(width: int, height: int, dpi: int) -> Any:
    """Matplotlib keeps the labels that it has typeset for as long as their renderer lives."""
    from matplotlib.backends.backend_agg import RendererAgg

    return RendererAgg(width, height, dpi)


def pixels(fig: "Figure", dpi: int = DPI) -> "Image":
    """The whole figure, sooner than `savefig` gives it when much is as it was last time."""
    from PIL import Image

    fig.set_dpi(dpi)
    renderer = _renderer(*map(int, fig.bbox.size), dpi)
    renderer.clear()
    fig.draw(renderer)
    return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


def frame(fig: "Figure") -> bytes:
    buffer = io.BytesIO()
    pixels(fig).save(buffer, "png", compress_level=1)
    return buffer.getvalue()


def png(fig: "Figure", **options: Any) -> bytes:
    buffer = io.BytesIO()
    fig.savefig(buffer, format="png", dpi=DPI, pil_kwargs={"compress_level": 2}, **options)
    return buffer.getvalue()


def _display(fig: "Figure", alt: str) -> None:
    from IPython.display import display

    picture = png(fig, bbox_inches="tight")
    pixels_wide = int.from_bytes(picture[16:20])  # from the PNG header
    # Not IPython's Image, which takes no alt text in the version that Colab has.
    data = {"image/png": base64.b64encode(picture).decode(), "text/plain": _(alt)}
    about = {"width": pixels_wide * PAGE_DPI // DPI, "alt": _(alt)}
    display(data, metadata={"image/png": about}, raw=True)


# Tools that collect figures put their own function here.
presenter: Callable[["Figure", str], None] = _display


def show(fig: "Figure", alt: str) -> None:
    """Show a figure. `alt` describes it for someone who cannot see it."""
    presenter(fig, alt)
