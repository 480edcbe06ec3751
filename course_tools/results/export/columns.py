"""Which columns of a sheet plainly are a chapter's homework."""

import difflib
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.classroom import paths
from course_tools.errors import CourseError
from course_tools.platforms.sheet import MAXIMUM, Sheet
from course_tools.spelling import letters
from course_tools.submission.cells import title_in

Titles = Mapping[str, Collection[str]]  # of each chapter, as `letters`

_WORK = r"(?:lab|notebook|nb|homework|hw|assignment|exercises?|problemset|作业|实验|练习)"
# All that a plain heading holds, beside a title and a maximum. Any other word raises a doubt.
_PLAIN = re.compile(
    rf"(?:第(?P<nth>\d+)次|(?:chapter|ch|第)(?P<chapter>\d+)章?|{_WORK}(?P<work>\d+)?|the|"
    r"(?<!\d)(?P<bare>\d\d?))+"
)
_UNITS = list("一二三四五六七八九")
_NUMERALS = [*_UNITS, "十", *(f"十{unit}" for unit in _UNITS)]  # 1 to 19
_NUMERAL = re.compile(f"(?:(?<=第)|(?<=作业|实验|练习))({'|'.join(reversed(_NUMERALS))})")


def titles_of(class_dir: Path, chapter: str) -> set[str]:
    """Its name, and its title in this class and in each edition, without the number."""
    editions = [layout.notebook_folder(lang) / f"{chapter}.ipynb" for lang in LANGUAGES]
    titles = {chapter, *map(title_in, [paths.release(class_dir, chapter), *editions])}
    return {letters(re.sub(r"^[\d\W_]*(The )?", "", title)) for title in titles} - {""}


def plain_columns(sheet: Sheet, titles: Titles, zero_counts: bool) -> dict[int, str]:
    """The chapter of each column whose heading leaves no doubt."""
    by_number = {int(c.partition("_")[0]): c for c in titles if c.partition("_")[0].isdecimal()}
    found: dict[int, str | None] = {}
    counted: dict[int, int] = {}  # "Lab 3", which is chapter 3 only if labs and chapters keep step
    for column in _open(sheet):
        heading = _NUMERAL.sub(lambda n: str(_NUMERALS.index(n[1]) + 1), _heading(sheet, column))
        titled, rest = _without_title(heading, titles)
        words = _PLAIN.fullmatch(rest) if len(re.findall(r"\d+", heading)) <= 2 else None
        if rest and not words:
            continue
        parts = words.groupdict() if words else {}
        numbers = {kind: int(text) for kind, text in parts.items() if text}
        if not titled and (len(set(numbers.values())) != 1 or re.search(r"\d\W+\d", heading)):
            continue
        if titled or "chapter" in numbers:
            found[column] = titled or by_number.get(numbers["chapter"])
        if lab := [numbers[kind] for kind in ("work", "nth") if kind in numbers]:
            counted[column] = lab[0]
    keep_step = all(by_number.get(n) == found[c] for c, n in counted.items() if c in found)
    if keep_step and not (zero_counts and 0 not in counted.values()):
        found |= {column: by_number.get(number) for column, number in counted.items()}
    return {column: chapter for column, chapter in sorted(found.items()) if chapter}


def headed(sheet: Sheet, name: str) -> list[int]:
    """The columns whose heading is this name, and at most a maximum."""
    return [c for c in _open(sheet) if letters(_heading(sheet, c)) == letters(name)]


def _heading(sheet: Sheet, column: int) -> str:
    return re.sub(r"\(\d+ ?%\)", "", MAXIMUM.sub("", sheet.title(column)))


def _without_title(text: str, titles: Titles) -> tuple[str | None, str]:
    chapter, title = longest_title_in(text, titles)
    return chapter, letters(text).replace(title, "", 1)


def longest_title_in(text: str, titles: Titles) -> tuple[str | None, str]:
    """The title "XOR and the multilayer perceptron" holds another chapter's too."""
    found = [(c, title) for c, own in titles.items() for title in own if title in letters(text)]
    chapter, title = max(found, key=lambda pair: len(pair[1]), default=(None, ""))
    is_shared = any(other != chapter and len(its) == len(title) for other, its in found)
    return (None, "") if is_shared else (chapter, title)


def named_column(sheet: Sheet, name: str) -> int:
    """By its heading, with or without what the platform adds, or by its letter."""
    exact = [c for c, heading in enumerate(sheet.header) if heading == name]
    found = exact or [c for c in _open(sheet) if letters(sheet.title(c)) == letters(name)]
    found = found or [c for c in range(len(sheet.header)) if _letter(c) == name]
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(
            f"Several columns are called {name!r}. Give a letter: {listed(sheet, found)}."
        )
    like = difflib.get_close_matches(name, sheet.header, n=1, cutoff=0.4)
    guess = "".join(f" Did you mean {each!r}?" for each in like)
    raise CourseError(
        f"{sheet.path.name} has no column {name!r}.{guess} A new column must be "
        "made first, in the sheet or on its platform."
    )


def listed(sheet: Sheet, columns: Collection[int] = ()) -> str:
    return ", ".join(f"{_letter(c)} {sheet.header[c]!r}" for c in columns or _open(sheet))


def _letter(column: int) -> str:
    """As a spreadsheet labels it."""
    return (_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _open(sheet: Sheet) -> list[int]:
    return [column for column in range(len(sheet.header)) if sheet.takes_marks(column)]
