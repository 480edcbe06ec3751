"""Settle each chapter's column and maximum: by the sheet, by what we were told, or by asking."""

from collections.abc import Mapping, Sequence

from course_tools.classroom.memory import Memory
from course_tools.classroom.paths import TERM
from course_tools.classroom.receipts import Receipt
from course_tools.errors import CourseError
from course_tools.platforms.moodle import Worksheet
from course_tools.platforms.sheet import Sheet
from course_tools.results.export import columns
from course_tools.results.export.columns import Titles
from course_tools.results.export.request import Request, Target
from course_tools.spreadsheet import number

Receipts = Mapping[str, Mapping[str, Receipt]]  # of each graded chapter or sheet, by student

_REAL = " Moodle imports only a column that was exported with the display type Real."


def choose(
    sheet: Sheet,
    request: Request,
    told: Memory,
    titles: Titles,
    receipts: Receipts,
    zero_counts: bool,
) -> dict[str, Target]:
    """`told` has, by heading, what earlier flags said of a column."""
    named = request.chapters
    if isinstance(sheet, Worksheet):
        named = [_worksheet_chapter(sheet, named, titles, receipts)]
    if request.columns:
        named = named or list(receipts)
        if len(request.columns) != len(named):
            raise CourseError("Name the chapters, and give one --column for each, in that order.")
        chosen = {c: columns.named_column(sheet, name) for c, name in zip(named, request.columns)}
    elif sheet.only_column is not None:
        chosen = {named[0]: sheet.only_column}
    else:
        plain = columns.plain_columns(sheet, titles, zero_counts)
        plain |= {c: n for n in receipts if n not in titles for c in columns.headed(sheet, n)}
        chosen = _found(sheet, named, list(receipts), plain, _as_told(sheet, named, told))
    if len(set(chosen.values())) < len(chosen):
        raise CourseError("Two chapters cannot share a column. Give each its own --column.")
    for column in chosen.values():
        if not sheet.takes_marks(column):
            heading = sheet.header[column]
            advice = _REAL if heading.endswith("(Percentage)") else ""
            raise CourseError(f"The platform imports no marks from the column {heading!r}.{advice}")
    maxima = _maxima(sheet, chosen, request.out_of, told)
    if request.columns or request.out_of:
        _remember(sheet, chosen, maxima, told)
    flags = request.zero_missing, request.replace, request.id_column
    return {c: Target(column, maxima[c], *flags) for c, column in chosen.items()}


def _as_told(sheet: Sheet, named: Sequence[str], told: Memory) -> dict[int, str]:
    """Another chapter's list may have the heading "Score" too, so its file's name must agree."""
    known = told.all()
    return {
        column: entry["chapter"]
        for column, heading in enumerate(sheet.header)
        if (entry := known.get(heading))
        and (
            type(sheet) is not Sheet
            or entry["chapter"] in named
            or entry["file"] == sheet.path.name
        )
    }


def _found(
    sheet: Sheet,
    named: Sequence[str],
    graded: list[str],
    plain: dict[int, str],
    told: dict[int, str],
) -> dict[str, int]:
    known = {c: chapter for c, chapter in plain.items() if chapter not in told.values()} | told
    wanted = named or [*graded, *(TERM for chapter in told.values() if chapter == TERM)]
    found = {chapter: [c for c in known if known[c] == chapter] for chapter in wanted}
    for chapter, own in found.items():
        if len(own) > 1 or (not own and (named or not any(found.values()))):
            advice = _REAL if any(each.endswith("(Percentage)") for each in sheet.header) else ""
            if not own:
                advice += " If it has none yet, add one with a heading such as `Lab 1 (/20)`."
            is_general = not (own or named) and len(wanted) > 1
            what, name = ("which chapter", "CHAPTER") if is_general else (chapter, chapter)
            raise CourseError(
                f"Which column of {sheet.path.name} is for {what}? "
                f"{columns.listed(sheet, own)}. Say it once, with its heading or its letter: add "
                f"`{name} --column HEADING`.{advice}"
            )
    return {chapter: own[0] for chapter, own in found.items() if own}


def _maxima(
    sheet: Sheet, chosen: dict[str, int], given: float | None, told: Memory
) -> dict[str, float]:
    stated = {chapter: sheet.maximum(column) for chapter, column in chosen.items()}
    maxima = {}
    for chapter, column in chosen.items():
        own, entry = stated[chapter], told.get(sheet.header[column]) or {}
        remembered = entry.get("out_of") if entry.get("chapter") == chapter else None
        # Where some columns lack a maximum, --out-of is for those.
        if all(stated.values()) and given not in (None, own):
            raise CourseError(
                f"{sheet.path.name} gives {number(own or 0)} as the maximum of column "
                f"{columns.listed(sheet, [column])}. Leave --out-of out, or correct the sheet."
            )
        most = own or given or remembered
        if not most:
            raise CourseError(
                f"What is column {columns.listed(sheet, [column])} out of? {sheet.path.name} does "
                "not give its maximum. Say it once, as in: --out-of 100"
            )
        maxima[chapter] = most
    return maxima


def _remember(sheet: Sheet, chosen: dict[str, int], maxima: dict[str, float], told: Memory) -> None:
    for heading, entry in told.all().items():
        if heading in sheet.header and entry["chapter"] in chosen:
            told.set(heading, None)
    for chapter, column in chosen.items():
        entry = {"chapter": chapter, "out_of": maxima[chapter], "file": sheet.path.name}
        told.set(sheet.header[column], entry)


def _worksheet_chapter(
    sheet: Sheet, named: Sequence[str], titles: Titles, receipts: Receipts
) -> str:
    """A worksheet is one assignment's, and Moodle numbers the students anew for each."""
    numbers = set(map(sheet.platform_id, sheet.rows))
    used = {
        chapter: {r.platform_id for r in own.values() if r.sender and r.platform == "moodle"}
        for chapter, own in receipts.items()
    }
    fitting = [chapter for chapter in receipts if used[chapter] & numbers]
    if len(named) == 1 and used.get(named[0]) and named[0] not in fitting:
        raise CourseError(
            f"{sheet.path.name} is the worksheet of {(fitting or ['another assignment'])[0]}, not "
            f"of {named[0]}: it has none of the participant numbers in that chapter's download."
        )
    titled, _ = columns.longest_title_in(sheet.path.stem, titles)
    possible = fitting or [c for c in receipts if c == titled and not used[c]]
    chapters = named or [chapter for chapter in possible if titled in (None, chapter)]
    if len(chapters) != 1:
        raise CourseError("A Moodle worksheet takes one chapter. Name it after the sheet.")
    return chapters[0]
