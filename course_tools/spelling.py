"""People's names and ids, as platforms and lists write them."""

import re
import unicodedata

_NOTHING = {"-", "--", "—", "/", "n/a", "#n/a", "null", "nan", "none", "无"}
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\ufeff]"
)


def letters(name: str | None) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name or "").casefold()))


def in_either_order(first: str | None, last: str | None) -> set[str]:
    return {letters(first) + letters(last), letters(last) + letters(first)} - {""}


def first_and_last(name: str) -> tuple[str | None, str | None]:
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return without_tags(first.strip()), without_tags(last.strip())


def without_tags(name: str) -> str | None:
    """The formgrader writes names into its pages unescaped, and students choose their own."""
    return name.replace("<", "‹").replace(">", "›") or None


def as_id(name: str) -> str:
    return re.sub(r"[^\w.@-]+", "_", name).strip("_.-")


def plain_text(cell: str) -> str:
    """Without invisible characters. A word such as `n/a` is no text."""
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    return "" if text.casefold() in _NOTHING else text


def plain_id(text: str) -> str:
    """Without what spreadsheets add to an id, or people add to keep it from being a number."""
    if text.isascii() and text.isalnum():
        return text
    text = unicodedata.normalize("NFKC", text).removeprefix("mailto:")
    text = re.sub(r'^="(.*)"$', r"\1", text).lstrip("'#")
    text = re.sub(r"^([\d,. ]+)[.,]0{1,2}$", r"\1", text)
    is_grouped = re.fullmatch(r"\d{1,3}([, ]\d{3})+|\d{1,3}(\.\d{3}){2,}", text)
    return re.sub(r"\D", "", text) if is_grouped else text


def is_wide(name: str) -> bool:
    """Whether it is written in Chinese characters, or others like them."""
    return all(unicodedata.east_asian_width(letter) == "W" for letter in name.replace(" ", ""))


def full_name(first: str, last: str) -> str:
    """A name in Chinese characters has the family name first, and no space."""
    return last + first if is_wide(first + last) else f"{first} {last}".strip()
