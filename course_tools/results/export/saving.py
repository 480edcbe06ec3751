"""Write a sheet again with some cells changed, and the others as they were."""

import codecs
import csv
import hashlib
import io
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom.memory import Memory
from course_tools.errors import CourseError
from course_tools.platforms.sheet import Sheet
from course_tools.spreadsheet import decode, number

Cells = Mapping[tuple[int, int], float | str]  # by row and column


def contents_of(sheet: Sheet, cells: Cells) -> dict[str, bytes]:
    """A platform's sheet that was saved as a workbook also gets the CSV that it imports."""
    if not sheet.table.worksheet:
        return {sheet.path.name: _text(sheet, cells, sheet.path.read_bytes())}
    files = {sheet.path.name: _workbook(sheet, cells)}
    if sheet.delimiters:
        files[f"{sheet.path.stem}.csv"] = _text(sheet, cells, b"")
    return files


def save(folder: Path, files: dict[str, bytes], download: str, written: Memory) -> list[str]:
    """What was edited there, or filled in from another download, is kept. Returns what to say."""
    lines = []
    for name, content in files.items():
        path = folder / name
        try:
            old = path.read_bytes() if path.exists() else content
            if old != content and written.get(name) != [download, digest(old)]:
                places = (folder / f"earlier-{n}" / name for n in count(1))
                kept = next(place for place in places if not place.exists())
                write_whole(kept, old)
                lines.append(f"The {name} that was in export/ is now in {kept.parent.name}/ there.")
            write_whole(path, content)
        except PermissionError as error:
            raise CourseError(f"{path} cannot be written. Is it open in Excel?") from error
        written.set(name, [download, digest(content)])
    return lines


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _workbook(sheet: Sheet, cells: Cells) -> bytes:
    from course_tools.workbook import with_cells  # slow to import, and seldom needed

    values = {(line, column + 1): value for (line, column), value in cells.items()}
    return with_cells(sheet.path.read_bytes(), sheet.table.worksheet, values)


def _text(sheet: Sheet, cells: Cells, original: bytes) -> bytes:
    text = decode(original, sheet.encoding or "utf-8")
    rows = _rows_as_written(sheet, text)
    point = "," if _has_decimal_commas(sheet) else "."
    for (line, column), value in cells.items():
        rows[line] += [""] * (column + 1 - len(rows[line]))
        rows[line][column] = value if isinstance(value, str) else number(value).replace(".", point)
    kept, delimiter = [rows[line] for line in sorted(rows)], sheet.table.delimiter
    if sheet.delimiters:  # An importer wants the headings first, and rows of one length.
        kept = [rows[line] for line in sorted(rows) if line >= sheet.header_line]
        kept = [row + [""] * (len(kept[0]) - len(row)) for row in kept if "".join(row).strip()]
        if delimiter not in sheet.delimiters:
            delimiter = ","
    written = io.StringIO()
    ending = "\r\n" if "\r" in text else "\n"
    csv.writer(written, delimiter=delimiter, lineterminator=ending).writerows(kept)
    return written.getvalue().encode(_encoding(sheet, original))


def _rows_as_written(sheet: Sheet, text: str) -> dict[int, list[str]]:
    """With the titles and spaces that the table's reader drops."""
    table = sheet.table
    written = csv.reader(io.StringIO(text, newline=""), delimiter=table.delimiter)
    rows = dict(enumerate(written, start=1))
    for line, read in ({table.line: table.header} | table.rows).items():
        row = rows.get(line, [])
        if [cell.strip() for cell in row] + [""] * (len(read) - len(row)) != read:
            rows[line] = list(read)
    return rows


def _has_decimal_commas(sheet: Sheet) -> bool:
    cells = (cell for row in sheet.rows.values() for cell in row)
    points = {match[1] for cell in cells if (match := re.fullmatch(r"\d+([.,])\d\d?", cell))}
    return points == {","} or (not points and not sheet.delimiters and sheet.table.delimiter == ";")


def _encoding(sheet: Sheet, original: bytes) -> str:
    """The platforms take UTF-8. A school's list keeps what it had."""
    if original.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if sheet.delimiters:
        return "utf-8"
    is_wide = original.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if is_wide else sheet.encoding or "utf-8"
