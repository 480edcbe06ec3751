"""What the instructor asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    sheet: Path
    chapters: Sequence[str] = ()
    columns: Sequence[str] = ()
    id_column: str | None = None
    out_of: float | None = None
    zero_missing: bool = False
    replace: bool = False
    encoding: str | None = None


@dataclass(frozen=True)
class Target:
    """How one chapter goes into the sheet."""

    column: int
    out_of: float
    zero_missing: bool = False
    replace: bool = False
    id_column: str | None = None
