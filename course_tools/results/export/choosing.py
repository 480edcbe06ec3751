"""Settle which chapters go into which columns, or say which flag would."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_lib.i18n import LANGUAGES
from course_tools import layout
from course_tools.classroom import paths
from course_tools.classroom.receipts import Receipt
from course_tools.errors import CourseError
from course_tools.results.export import columns
from course_tools.results.export.sheet import Sheet, participant_number
from course_tools.students.spelling import letters

TERM = "term"

Titles = Mapping[str, set[str]]
Receipts = Mapping[str, Mapping[str, Receipt]]  # of each graded chapter, by student


def titles_of(class_dir: Path, chapter: str) -> set[str]:
    """Its name, and its title in this class and in each edition, without the number."""
    editions = [layout.notebook_folder(lang) / f"{chapter}.ipynb" for lang in LANGUAGES]
    titles = {chapter}
    for path in [paths.release(class_dir, chapter), *editions]:
        cells = json.loads(path.read_bytes())["cells"] if path.is_file() else []
        prose = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        titles.update(re.findall(r"(?m)^# (.+)", prose)[:1])
    return {letters(re.sub(r"^[\d\W_]*(The )?", "", title)) for title in titles} - {""}


def choose(
    sheet: Sheet,
    named: Sequence[str],
    headings: Sequence[str],
    titles: Titles,
    receipts: Receipts,
    zero_counts: bool,
) -> dict[str, int]:
    if sheet.kind == "worksheet":
        named = [_worksheet_chapter(sheet, named, titles, receipts)]
        if not headings and sheet.grade_column is not None:
            return {named[0]: sheet.grade_column}
    if headings:
        named = named or list(receipts)
        if len(headings) != len(named):
            raise CourseError("Name the chapters, and give one --column for each, in that order.")
        chosen = {c: columns.named_column(sheet, name) for c, name in zip(named, headings)}
    else:
        chosen = _found(sheet, named, list(receipts), titles, zero_counts)
    if len(set(chosen.values())) < len(chosen):
        raise CourseError("Two chapters cannot share a column. Give each its own --column.")
    for column in chosen.values():
        columns.check_takes_marks(sheet, column)
    return chosen


def _found(
    sheet: Sheet, named: Sequence[str], graded: Sequence[str], titles: Titles, zero_counts: bool
) -> dict[str, int]:
    found = {c: columns.columns_for(sheet, c, titles, zero_counts) for c in named or graded}
    for chapter, own in found.items():
        if len(own) > 1 or (not own and (named or not any(found.values()))):
            advice = ""
            if any(heading.endswith("(Percentage)") for heading in sheet.header):
                advice = " Moodle imports only a column exported with the display type Real."
            raise CourseError(
                f"{sheet.path.name} does not show which column is for {chapter}. Name both, as in "
                f'`{chapter} --column "HEADING"`, or give its letter: '
                f"{columns.listed(sheet, own)}.{advice}"
            )
    return {chapter: own[0] for chapter, own in found.items() if own}


def _worksheet_chapter(
    sheet: Sheet, named: Sequence[str], titles: Titles, receipts: Receipts
) -> str:
    """A worksheet is one assignment's, and Moodle numbers the students anew for each."""
    numbers = set(map(participant_number, sheet.column(0)))
    used = {
        chapter: {r.platform_id for r in own.values() if r.platform == "moodle" and not r.group}
        for chapter, own in receipts.items()
    }
    fitting = [chapter for chapter in receipts if used[chapter] & numbers]
    possible = fitting or [chapter for chapter in receipts if not used[chapter]]
    if len(named) == 1 and fitting and used.get(named[0]) and named[0] not in fitting:
        raise CourseError(
            f"{sheet.path.name} is the worksheet of {fitting[0]}, not of {named[0]}: its "
            "participant numbers are those in that chapter's download."
        )
    in_name = columns.chapters_named_in(sheet.path.stem, titles)
    chapters = named or [c for c in possible if c in in_name or not in_name]
    if len(chapters) != 1:
        raise CourseError("A Moodle worksheet takes one chapter. Name it after the sheet.")
    return chapters[0]
