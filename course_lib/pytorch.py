"""PyTorch is optional. Without it, a notebook that needs it says so, and shows no traceback."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from course_lib.i18n import Text

INSTALL_PAGE = "https://pytorch.org/get-started/"
HOW_TO_INSTALL = Text(
    "This chapter needs PyTorch. Run this line in a new cell:\n\n    %pip install torch\n\n"
    "Then delete that cell, restart the kernel and run all cells.\n"
    "On Linux it fetches several gigabytes. For the small CPU build, put %pip in place of pip3\n"
    "in the command at {page}",
    page=INSTALL_PAGE,
)

_is_missing = False


class PyTorchMissing(ImportError):
    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [str(self)]


@contextmanager
def needs_pytorch() -> Iterator[None]:
    """Put a notebook's imports of PyTorch in this block."""
    global _is_missing
    _is_missing = False
    importlib.invalidate_caches()  # It may have been installed since the last try.
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        _is_missing = True
        if shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
            shell.set_custom_exc((NameError,), _show_name_error)
    stop_if_missing()


def stop_if_missing() -> None:
    """A check or a demo has nothing to add to what the set-up cell said."""
    if _is_missing:
        raise PyTorchMissing(str(HOW_TO_INSTALL)) from None


def _show_name_error(shell: Any, *error: Any, tb_offset: int | None = None) -> None:
    """Each answer cell would fail on its first `torch` or `nn`."""
    if _is_missing:
        error = PyTorchMissing, PyTorchMissing(str(HOW_TO_INSTALL)), None
    shell.showtraceback(error, tb_offset=tb_offset)
