"""Tables as people save them."""

import openpyxl
import pytest

from course_tools import spreadsheet
from course_tools.errors import CourseError
from course_tools.spreadsheet import read_table
from tests.files_only_class import save

PLAIN = 'id,name\n007,"张, 三"\n'


def has_id(row):
    return "id" in row


@pytest.mark.parametrize(
    "data, encoding",
    [
        (PLAIN.encode(), None),
        (PLAIN.encode("utf-8-sig"), None),
        (PLAIN.encode("utf-8-sig"), "gbk"),
        (PLAIN.encode("gbk"), "gbk"),
        ("id\tname\r\n007\t张, 三\r\n".encode("utf-16"), None),
        ("sep=;\rid;name\r007 ;张, 三\r;\r".encode(), None),
        ('My class, spring\n\n"id", "name"\n"007", "张, 三"\n,,,,\n'.encode(), None),
    ],
)
def test_text_files(tmp_path, data, encoding):
    table = read_table(save(data, tmp_path / "list.csv"), has_id, encoding)
    assert [table.header, *table.rows.values()] == [["id", "name"], ["007", "张, 三"]]


def test_a_workbook_gives_what_excel_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Title"], ["id", "name"], [20240018.0], [7, "x"], [12345678901234500000]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "list.xlsx")
    rows = read_table(tmp_path / "list.xlsx", has_id).rows
    assert (rows[3], rows[4]) == (["20240018", ""], ["007", "x"])
    assert rows[5][0].upper() == "1.23456789012345E+19"
    book.copy_worksheet(sheet)
    book.save(tmp_path / "list.xlsx")
    with pytest.raises(CourseError, match="several sheets"):
        read_table(tmp_path / "list.xlsx", has_id)


@pytest.mark.parametrize(
    "data, encoding, cause",
    [
        (PLAIN.encode("gbk"), None, "--encoding gbk"),
        (b"id", "hex", "not an encoding"),
        (b'id,name\n1,"Ana\n2,Ben\n', None, "quotation mark"),
        (b"PK\x03\x04 cut short", None, "damaged"),
        (b"\xd0\xcf\x11\xe0", None, ".xls"),
        (b"id\n" * 6, None, "limit of 5 rows"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, monkeypatch, data, encoding, cause):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 5)
    with pytest.raises(CourseError, match=cause):
        read_table(save(data, tmp_path / "list.csv"), has_id, encoding)


def test_a_file_without_the_header_is_no_table(tmp_path):
    assert read_table(save(b"a,b\n1,2\n", tmp_path / "list.csv"), has_id) is None
