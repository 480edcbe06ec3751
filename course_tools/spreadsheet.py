"""Read tables as people save them, and write CSV files that Excel opens safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.errors import CourseError

MAX_TABLE_BYTES = 20 * 10**6
MAX_ROWS = 50_000
MAX_CELLS = 10**6
ENCODING_HELP = "The encoding of a CSV file that is not UTF-8, such as gbk or cp1252."

Rows = dict[int, list[str]]  # by the number that a spreadsheet shows beside the row
Value = str | float | None


@dataclass(frozen=True)
class Table:
    """Every cell is text without spaces around it. No row is empty, or shorter than the header."""

    header: list[str]
    rows: Rows
    delimiter: str = ","
    line: int = field(default=1, compare=False)  # the header's
    worksheet: str = field(default="", compare=False)  # its title, in a workbook


def read_table(
    path: Path, is_header: Callable[[list[str]], bool] = any, encoding: str | None = None
) -> Table | None:
    """The rows of a CSV or XLSX file below the first that `is_header`. None if no row is."""
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise CourseError(f"it is larger than the limit of {MAX_TABLE_BYTES // 10**6} MB")
        data = path.read_bytes()
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise CourseError("it is an old .xls file, or has a password. Save it as .xlsx or CSV")
        if data.startswith(b"PK\x03\x04"):
            return _workbook_table(data, is_header)
        return _text_table(decode(data, encoding or "utf-8"), is_header)
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from error
    except CourseError as error:
        raise CourseError(f"{path} cannot be read: {error}.") from error


def decode(data: bytes, encoding: str) -> str:
    """A byte-order mark outranks `encoding`."""
    from bs4.dammit import EncodingDetector

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    try:
        text = data.decode(marked or encoding)
    except LookupError:
        raise CourseError(f"{encoding!r} is not an encoding. Try gbk or cp1252") from None
    except UnicodeError:
        text = "\0"
    if "\0" in text.partition("\n")[0]:
        raise CourseError(
            f"it is not text in {encoding}. Name its encoding: --encoding gbk if it was saved on "
            "Chinese Windows, or --encoding cp1252 on Western Windows"
        )
    return text


def _text_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The delimiter is the one that splits the header into the most columns."""
    text = re.sub(r'^"?sep=."?(?=[\r\n])', "", text)

    def table(delimiter: str, strict: bool) -> Table | None:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            return _below_header(reader, is_header, delimiter)
        except csv.Error as error:
            if strict:
                raise CourseError(
                    f"a quotation mark is astray by line {reader.line_num}"
                ) from error
            return None

    tables = filter(None, (table(delimiter, strict=False) for delimiter in ",;\t|"))
    widest = max(tables, key=lambda each: len(each.header), default=None)
    return table(widest.delimiter if widest else ",", strict=bool(widest))


def _workbook_table(data: bytes, is_header: Callable[[list[str]], bool]) -> Table | None:
    from course_tools.workbook import visible_sheets  # slow to import, and seldom needed

    tables = {
        title: replace(table, worksheet=title)
        for title, rows in visible_sheets(data, MAX_CELLS).items()
        if (table := _below_header(iter(rows), is_header))
    }
    filled = {title: table for title, table in tables.items() if table.rows} or tables
    if len(filled) > 1:
        raise CourseError(f"several sheets hold a table ({', '.join(filled)}). Save each by itself")
    return next(iter(filled.values()), None)


def _below_header(
    rows: Iterator[Iterable[str]], is_header: Callable[[list[str]], bool], delimiter: str = ","
) -> Table | None:
    table = None
    for line, row in enumerate(islice(rows, MAX_ROWS), start=1):
        cells = [cell.strip() for cell in row]
        if table and any(cells):
            if len(table.header) * len(table.rows) >= MAX_CELLS:
                raise CourseError(f"it passes the limit of {MAX_CELLS:,} cells")
            table.rows[line] = cells + [""] * (len(table.header) - len(cells))
        elif any(cells) and is_header(cells):
            table = Table(cells, {}, delimiter, line)
    if any(map(any, rows)):
        raise CourseError(f"it passes the limit of {MAX_ROWS:,} rows")
    return table


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """Chinese stays intact, and no text is read as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in [header, *rows])
    try:
        # Without the byte-order mark, Excel reads the file in the computer's old code page.
        write_whole(path, text.getvalue().encode("utf-8-sig", "replace"))
    except PermissionError as error:
        raise CourseError(f"{path} cannot be written. Is it open in Excel?") from error


def number(value: float) -> str:
    return f"{round(value, 4) + 0.0:.10g}"


def _cell(value: Value) -> str:
    if not isinstance(value, str):
        return "" if value is None else number(value)
    # Excel splits at semicolons in much of Europe, so text after one can start a cell too.
    return ";".join(map(_inert, " ".join(value.split()).split(";")))


def _inert(text: str) -> str:
    start = unicodedata.normalize("NFKC", text).lstrip(' "')
    return f"'{text}" if start.startswith(("=", "+", "-", "@")) else text
