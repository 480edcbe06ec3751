"""Take a verdict off the screen when it is no longer about the code on the screen.

The kernel learns of an edit only when the cell runs, and then replaces the note under the verdict.
Until then JupyterLab marks the cell as dirty, and the note's own style answers to that mark.
"""

from collections.abc import Callable
from html import escape
from typing import Any, NamedTuple

from course_lib.cells import history
from course_lib.i18n import Text

_DIRTY = ".jp-CodeCell.jp-mod-dirty"
# JupyterLab never sends an empty cell to the kernel. An answer stands between its task and check.
_EMPTIED = ".jp-MarkdownCell + .jp-CodeCell:has(.cm-line:only-child > br:only-child)"
_PASSED = ".jp-CodeCell:has(.of-passed)"


class _Note(NamedTuple):
    text: Text
    shows_in: str  # selects the cell that holds the verdict
    hides_verdict: bool = True


_NOTES = {
    "check": {
        "emptied": _Note(
            Text("Not attempted: the answer cell is empty."), f"{_EMPTIED} + .jp-Cell"
        ),
        "edited": _Note(
            Text("The cell above has changed since it ran. Run it, and then this check."),
            f"{_DIRTY} + .jp-Cell:not({_EMPTIED} + *)",
        ),
        "edited-further-up": _Note(
            Text("A cell further up has changed since it ran. Run it if this answer uses it."),
            f"{_DIRTY} ~ .jp-Cell:not({_DIRTY} + *, {_EMPTIED} + *)",
            hides_verdict=False,
        ),
    },
    "progress": {
        "edited-any": _Note(
            Text(
                "A cell has been changed or emptied since it ran, so this count would not be "
                "true. Save, and choose Run ▸ Run All Cells."
            ),
            f"{_DIRTY} ~ .jp-Cell, {_EMPTIED} + {_PASSED} ~ .jp-Cell",
        ),
    },
}
_HIDE = "> .jp-OutputArea-child:not(:has(.verdict-note)) { display: none }"
_LOOK = "font: var(--jp-code-font-size) var(--jp-code-font-family); margin: 0 1ch"


class _Shown(NamedTuple):
    handle: Any
    basis: Callable[[], object]
    was: object


_shown: dict[str, _Shown] = {}  # by the id of its cell


def add_note(kind: str, basis: Callable[[], object], is_tick: bool = False) -> None:
    """Put a hidden note under a check's or the progress cell's output.

    `basis` gives whatever that output rests on.
    """
    watched = history.watched()
    if not watched or not watched.running:
        return
    from IPython.display import display

    handle = display({"text/html": _waiting(kind, is_tick)}, raw=True, display_id=True)
    _shown[watched.running] = _Shown(handle, basis, basis())
    if _replace_outdated not in watched.after_each_cell:
        watched.after_each_cell.append(_replace_outdated)


def _waiting(kind: str, is_tick: bool) -> str:
    rules = [".jp-OutputArea-child:has(.verdict-note[hidden]) { display: none }"]
    for name, note in _NOTES[kind].items():
        area = f":is({note.shows_in}) .jp-OutputArea:has(.{name})"
        rules.append(f"{area} > .jp-OutputArea-child:has(.{name}) {{ display: flex }}")
        rules.append(f"{area} .{name} {{ display: block }}")
        rules += [f"{area} {_HIDE}"] * note.hides_verdict
    mark = "of-passed" if is_tick else ""
    notes = (_paragraph(f"{mark} {name}", n.text, "hidden") for name, n in _NOTES[kind].items())
    return f"<style>{' '.join(rules)}</style>{''.join(notes)}"


def _paragraph(classes: str, text: Text, attribute: str = "") -> str:
    return f'<p class="verdict-note {classes}" style="{_LOOK}" {attribute}>{escape(str(text))}</p>'


def _replace_outdated() -> None:
    text = Text("The code has changed since this cell ran. Run this cell again.")
    style = f"<style>.jp-OutputArea:has(.outdated) {_HIDE}</style>"
    for cell in [cell for cell, shown in _shown.items() if shown.basis() != shown.was]:
        _shown.pop(cell).handle.update(
            {"text/html": style + _paragraph("outdated", text)}, raw=True
        )
