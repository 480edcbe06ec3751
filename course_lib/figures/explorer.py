"""An explorer is a draw function and its controls: live in a notebook, precomputed on a page."""

import base64
import gc
import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from course_lib.figures import plots
from course_lib.i18n import _

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A widget dies with its kernel, and JupyterLab then marks it. This puts a still in its place.
# An untrusted notebook loses both the widget and the style, and so shows the still too.
_DEAD = ":is(.jp-OutputArea-output.jupyter-widgets, .jupyter-widgets-disconnected)"
_STILL = f"""<style>
style + .explorer-still, .jp-OutputArea:has(.explorer-still) {_DEAD} {{ display: none }}
.jp-OutputArea:has({_DEAD}) .explorer-still {{ display: block }}
</style><div class="explorer-still">"""


@dataclass(frozen=True)
class Slider:
    """A control over ordered values. `page` is the coarser grid for a page with no kernel."""

    label: str
    values: Sequence[Any]
    start: Any
    page: Sequence[Any] | None = None

    def __post_init__(self) -> None:
        if self.start not in self.values or self.start not in self.page_values:
            raise ValueError(f"The control {self.label!r} starts at a value that it does not have.")

    @property
    def page_values(self) -> Sequence[Any]:
        return self.values if self.page is None else self.page


class Choice(Slider):
    """A control over a few named alternatives."""


@dataclass(frozen=True)
class Explorer:
    draw: Callable[..., "Figure"]
    controls: dict[str, Slider]
    alt: str

    @property
    def start(self) -> dict[str, Any]:
        return {name: control.start for name, control in self.controls.items()}


def steps(first: float, last: float, step: float) -> list[float]:
    """Evenly spaced values, both ends included, rounded so that they compare equal to literals."""
    return [round(first + i * step, 10) + 0 for i in range(round((last - first) / step) + 1)]


def value_label(value: Any, translate: Callable[[str], str] = _) -> str:
    return translate(value) if isinstance(value, str) else f"{value:g}"


# Otherwise, every so often, a redraw waits while the garbage collector walks the libraries.
_freeze_once = cache(gc.freeze)


def picture(explorer: Explorer, setting: dict[str, Any]) -> str:
    """One redraw, as an HTML image."""
    return image(explorer.draw(**setting), _(explorer.alt))


def image(fig: "Figure", alt: str) -> str:
    source = "data:image/png;base64," + base64.b64encode(plots.frame(fig)).decode()
    _freeze_once()
    width, height = (round(inches * plots.PAGE_DPI) for inches in fig.get_size_inches())
    return (
        f'<img src="{source}" alt="{html.escape(alt)}" width="{width}" height="{height}" '
        'style="max-width: 100%; height: auto">'
    )


def _display(explorer: Explorer) -> None:
    # Plain widgets, because `interact` can stall a notebook that runs without a browser.
    import ipywidgets

    shown = ipywidgets.HTML()  # the Image widget has no alt text
    status = ipywidgets.Label()
    widgets = {
        name: (ipywidgets.Dropdown if isinstance(control, Choice) else ipywidgets.SelectionSlider)(
            options=[(value_label(value), value) for value in control.values],
            value=control.start,
            description=_(control.label),
            style={"description_width": "12em"},
            layout={"width": "34em", "max_width": "95%"},
        )
        for name, control in explorer.controls.items()
    }

    def redraw(change: object = None) -> None:
        status.value = _("Drawing…")
        try:
            shown.value = picture(explorer, {name: w.value for name, w in widgets.items()})
            status.value = ""
        except Exception as error:  # a widget's callback has nowhere else to report to
            status.value = _("These settings could not be drawn: {error}").format(error=repr(error))
            if change is None:
                raise

    redraw()
    for widget in widgets.values():
        widget.observe(redraw, names="value")
    display_with_still(ipywidgets.VBox([*widgets.values(), shown, status]), shown.value)


def display_with_still(widget: Any, still: str) -> None:
    from IPython.display import HTML, display

    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
    advice = _("This is a saved picture. For its controls, choose Run ▸ Run All Cells.")
    display(HTML(f"{_STILL}<p><em>{advice}</em></p>{still}</div>"))


# Tools that precompute frames put their own function here.
presenter: Callable[[Explorer], None] = _display


def explore(draw: Callable[..., "Figure"], alt: str, **controls: Slider) -> None:
    """Show `draw(**values)`, redrawn whenever a control moves. `alt` describes the picture."""
    presenter(Explorer(draw, controls, alt))
