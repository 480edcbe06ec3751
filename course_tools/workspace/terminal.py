"""Print for a student."""

import sys


def printable(text: str) -> str:
    """Output that is redirected on Windows can hold neither Chinese nor the checks' ticks."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def is_terminal() -> bool:
    """Whether someone is there to answer a question."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def show(text: str) -> None:
    print(printable(text), flush=True)
