"""What a marker typed into a cell. Whatever could be read two ways is not read."""

import re
import unicodedata
from fractions import Fraction

_DASHES = str.maketrans(dict.fromkeys("−–—‐‑ー", "-"))


def plain(cell: str) -> str:
    """Without full-width signs, spaces, or the mark that keeps a spreadsheet from calculating."""
    return unicodedata.normalize("NFKC", cell).translate(_DASHES).lstrip("'").strip()


def is_none(cell: str) -> bool:
    return plain(cell) in ("-", "--")


def number_in(cell: str) -> float | None:
    """A decimal, with a point or a comma, or a fraction. `1,250` is neither 1.25 nor 1250."""
    text = re.sub(r"^([-+]) ", r"\1", plain(cell))
    is_number = re.fullmatch(r"[-+]?(\d{0,12}[.,]?\d{1,20}|\d{1,12}[.]|\d{1,9}/[1-9]\d{0,8})", text)
    if not is_number or re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        return None
    return float(Fraction(text.replace(",", ".")))
