"""Which column of a sheet is a chapter's, and what it is out of."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Mapping

from course_tools.errors import CourseError
from course_tools.results.export.sheet import Sheet, as_number
from course_tools.students.spelling import letters

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_MAXIMUM = re.compile(
    rf"(?:out of|max[a-z]*|total pts|满分|[\s(\[]/)\W*{_NUMBER}"
    rf"|[(\[]{_NUMBER}\s*(?:points|pts|marks|分)"
)
_OTHER_WORK = re.compile(r"\b(quiz|exam|test|midterm|total|attendance)\b|测验|考试|总分|总计|考勤")
_NOT_A_MARK = re.compile(r"\((letter|feedback|percentage)\)$|(current|final|override) (sc|po|gr)")
_CHAPTER = re.compile(r"(?:\bchapter|\bch\.?)[\s_#-]*(\d+)|第\s*(\d+)\s*章")
_WORK = re.compile(
    r"(?:\b(?:lab|notebook|nb|homework|hw|assignment|exercise|problem set)|作业|实验|练习)"
    r"[\s_#-]*(\d+)(?![.\d]\d|[a-z\d])|第\s*(\d+)\s*次(?:作业|实验)"
)


def named_column(sheet: Sheet, name: str) -> int:
    """By its heading, with or without what the platform adds, or by its letter."""
    exact = [c for c, heading in enumerate(sheet.header) if heading == name]
    found = exact or [c for c in _open(sheet) if letters(_title(sheet, c)) == letters(name)]
    if not found and name in map(letter, range(len(sheet.header))):
        found = [c for c in range(len(sheet.header)) if letter(c) == name]
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(
            f"Several columns are called {name!r}. Give a letter: {listed(sheet, found)}."
        )
    like = difflib.get_close_matches(name, sheet.header, n=1, cutoff=0)[0]
    raise CourseError(
        f"{sheet.path.name} has no column {name!r}. Did you mean {like!r}? A new column must be "
        "made first, in the sheet or on its platform."
    )


def columns_for(
    sheet: Sheet, chapter: str, titles: Mapping[str, Collection[str]], zero_counts: bool
) -> list[int]:
    """The likeliest. A chapter's title outranks "Chapter 3", and that outranks "Lab 3"."""
    headings = {c: _MAXIMUM.sub("", _title(sheet, c)) for c in _open(sheet)}
    headings = {c: heading for c, heading in headings.items() if not _OTHER_WORK.search(heading)}
    about = {c: chapters_named_in(heading, titles) for c, heading in headings.items()}
    if named := [c for c in headings if about[c] == [chapter]]:
        return named
    for form in (_CHAPTER, _WORK):
        numbers = {c: _number_in(heading, form) for c, heading in headings.items() if not about[c]}
        if form is _WORK and zero_counts and 0 not in numbers.values():
            break  # "Lab 1" could be chapter 0 or chapter 1.
        if found := [c for c in numbers if chapter.startswith(f"{numbers[c]:02}_")]:
            return found
    return []


def chapters_named_in(text: str, titles: Mapping[str, Collection[str]]) -> list[str]:
    """Those with the longest title in it: "XOR and the multilayer perceptron" holds another."""
    lengths = {
        chapter: max((len(title) for title in own if title in letters(text)), default=0)
        for chapter, own in titles.items()
    }
    longest = max(lengths.values(), default=0)
    return [chapter for chapter, length in lengths.items() if length == longest > 0]


def check_takes_marks(sheet: Sheet, column: int) -> None:
    heading = sheet.header[column]
    if sheet.kind != "list" and column not in _open(sheet):
        advice = " Export it from Moodle with the display type Real." if "(Per" in heading else ""
        raise CourseError(f"The platform imports no marks from the column {heading!r}.{advice}")


def maximum(sheet: Sheet, column: int) -> float | None:
    if sheet.maxima:
        return as_number(sheet.maxima.get(column, ""))
    stated = _MAXIMUM.search(_title(sheet, column))
    return as_number(stated[1] or stated[2]) if stated else None


def letter(column: int) -> str:
    """As a spreadsheet labels it."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def listed(sheet: Sheet, columns: Collection[int] = ()) -> str:
    return ", ".join(f"{letter(c)} {sheet.header[c]!r}" for c in columns or _open(sheet))


def _open(sheet: Sheet) -> list[int]:
    """The columns that could take a mark."""
    header = [heading.casefold() for heading in sheet.header]
    first = header.index("section") + 1 if sheet.kind == "canvas" else 0
    return [c for c in range(first, len(header)) if not _NOT_A_MARK.search(header[c])]


def _title(sheet: Sheet, column: int) -> str:
    """Without the number that Canvas adds, or the words that Moodle puts around it."""
    heading = unicodedata.normalize("NFKC", sheet.header[column]).casefold()
    added = {"canvas": r"\s\(\d+\)$", "gradebook": r"^(assignment|作业)\s*:\s*|\s*\([^()]*\)$"}
    return re.sub(added[sheet.kind], "", heading) if sheet.kind in added else heading


def _number_in(heading: str, form: re.Pattern[str]) -> int:
    match = form.search(heading)
    return int(match[1] or match[2]) if match else -1
