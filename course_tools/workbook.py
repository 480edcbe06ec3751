"""Read an XLSX file within limits, and change some of its cells and nothing else.

openpyxl reads the values. It does not save them, since it would round long numbers and drop
charts, pictures and the results of formulas.
"""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from course_tools.errors import CourseError

MAX_XML_BYTES = 40 * 10**6


@lru_cache(maxsize=1)  # A command may look for the headings twice.
def visible_sheets(data: bytes, max_cells: int) -> dict[str, list[list[str]]]:
    """The text of each sheet's cells, up to the last row and column that hold a value."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = (
                info for info in archive.infolist() if info.filename.endswith((".xml", ".rels"))
            )
            if sum(info.file_size for info in parts) > MAX_XML_BYTES:
                raise CourseError(f"unpacked, it passes the limit of {MAX_XML_BYTES // 10**6} MB")
            sizes = {title: _size(archive, part) for title, part in _parts(archive).items()}
        if sum(rows * columns for rows, columns in sizes.values()) > max_cells:
            raise CourseError(f"it passes the limit of {max_cells:,} cells")
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {
                title: [
                    list(map(_shown, row)) for row in book[title].iter_rows(1, rows, 1, columns)
                ]
                for title, (rows, columns) in sizes.items()
                if rows
            }
    except CourseError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise CourseError("it is damaged, or no Excel workbook. Save it as .xlsx or CSV") from error


def with_cells(data: bytes, title: str, values: Mapping[tuple[int, int], float | str]) -> bytes:
    """`values` is by row and column, counted from 1."""
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        part = _parts(old)[title]
        changed = {name: _xml(old, name) for name in (part, "xl/workbook.xml")}
        _fill(changed[part], values)
        _recalculate_when_opened(changed["xl/workbook.xml"])
        for name in old.namelist():
            if name in changed:
                new.writestr(name, etree.tostring(changed[name], encoding="UTF-8", standalone=True))
            else:
                new.writestr(name, old.read(name))
    return content.getvalue()


def _xml(archive: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(archive.read(name))


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file of each visible sheet, by its title."""
    links = _xml(archive, "xl/_rels/workbook.xml.rels")
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target"))[1:] for link in links}
    return {
        sheet.get("name"): targets[sheet.xpath("string(@*[local-name()='id'])")]
        for sheet in _xml(archive, "xl/workbook.xml").iter("{*}sheet")
        if sheet.get("state", "visible") == "visible"
    }


def _size(archive: zipfile.ZipFile, part: str) -> tuple[int, int]:
    """A cell that has only a style does not count: there may be one in the last of all columns."""
    height = width = 0
    rows: Iterator[Any] = (row for _, row in etree.iterparse(archive.open(part), tag="{*}row"))
    for line, row in _numbered(rows, int):
        for column, cell in _numbered(row.iter("{*}c"), _column):
            if len(cell):
                height, width = max(height, line), max(width, column)
        row.clear()
    return height, width


def _numbered(elements: Iterator[Any], read: Any) -> Iterator[tuple[int, Any]]:
    """A row or a cell that does not state its place follows the one before."""
    place = 0
    for element in elements:
        place = read(element.get("r")) if element.get("r") else place + 1
        yield place, element


def _column(reference: str) -> int:
    return coordinate_to_tuple(reference)[1]


def _shown(cell: Any) -> str:
    """An id that Excel took for a number has no `.0`, and keeps the zeros that Excel shows."""
    if type(cell.value) in (int, float) and float(cell.value).is_integer() and cell.value < 1e15:
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(cell.value)).zfill(len(padded[0]) if padded else 0)
    if type(cell.value) is int and not str(cell.value)[15:].strip("0"):
        return f"{cell.value:.14E}"  # Excel has dropped the digits past the fifteenth.
    return "" if cell.value is None else str(cell.value)


def _fill(sheet: Any, values: Mapping[tuple[int, int], float | str]) -> None:
    rows = dict(_numbered(sheet.iter("{*}row"), int))
    merged: list[Any] = [range_boundaries(each.get("ref")) for each in sheet.iter("{*}mergeCell")]
    for (line, column), value in values.items():
        reference = f"{get_column_letter(column)}{line}"
        cell = _cell(rows[line], column)
        is_covered = any(
            left <= column <= right and top <= line <= bottom and (left, top) != (column, line)
            for left, top, right, bottom in merged
        )
        if is_covered or cell.find("{*}f") is not None:
            raise CourseError(
                f"{reference} holds a formula or is merged. Clear it, or name another column."
            )
        del cell[:]
        cell.attrib.update({"r": reference, "t": "inlineStr" if isinstance(value, str) else "n"})
        for name in ("is", "t") if isinstance(value, str) else ("v",):
            cell = etree.SubElement(cell, _beside(cell, name))
        cell.text = str(value).removesuffix(".0")


def _cell(row: Any, column: int) -> Any:
    cells = dict(_numbered(row.iter("{*}c"), _column))
    if column not in cells:
        cells[column] = etree.Element(_beside(row, "c"))
        row.insert(sorted(cells).index(column), cells[column])
        row.attrib.pop("spans", None)
    return cells[column]


def _recalculate_when_opened(book: Any) -> None:
    if (settings := book.find("{*}calcPr")) is None:
        settings = etree.Element(_beside(book, "calcPr"))
        before = ("sheets", "functionGroups", "externalReferences", "definedNames")
        [each for each in book if etree.QName(each).localname in before][-1].addnext(settings)
    settings.set("fullCalcOnLoad", "1")


def _beside(element: Any, name: str) -> etree.QName:
    """A name in the element's own namespace."""
    return etree.QName(etree.QName(element).namespace, name)
