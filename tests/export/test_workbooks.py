"""A workbook comes back as it was, but for the marks."""

import io
import re
import zipfile

import openpyxl
import pytest

from course_tools.errors import CourseError
from course_tools.spreadsheet import read_table
from tests.export.importers import rows_of
from tests.files_only_class import LINES, save, zipped

SHEET = "xl/worksheets/sheet1.xml"


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def workbook(rows, edit=lambda xml: xml):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    made = parts(content.getvalue())
    return zipped(made | {SHEET: edit(made[SHEET].decode()), "xl/media/logo.png": b"picture"})


def test_long_numbers_and_the_results_of_formulas_stay(six):
    def as_another_program_saves_it(xml):
        xml = xml.replace("<v>777</v>", "<v>110101200001011234</v>")
        return re.sub(r"</f><v ?(/|></v)>", "</f><v>42</v>", xml)

    rows = [["Student", "ID", "Section", "Lab 1", "Card", "Sum"], ["Points Possible", "", "", 12]]
    rows += [["Ruiz", 4101, "A", None, 777, "=6*7"], ["Okafor", 4103, "A"]]
    before = workbook(rows, as_another_program_saves_it)
    path = six.export(before, LINES, name="marks.xlsx")
    values = list(openpyxl.load_workbook(path, data_only=True).active.values)
    assert [row[3:] for row in values[2:]] == [(10, 110101200001011234, 42), ("EX", None, None)]
    assert rows_of(path.with_suffix(".csv"))[2][3:] == ["10", "110101200001011234", "42"]
    after = parts(path.read_bytes())
    assert {name for name, old in parts(before).items() if after[name] != old} == {
        SHEET,
        "xl/workbook.xml",
    }
    assert openpyxl.load_workbook(path).calculation.fullCalcOnLoad


@pytest.mark.parametrize("value, is_read", [("", True), ("<v>1</v>", False)])
def test_a_cell_in_the_last_of_all_columns(tmp_path, value, is_read):
    def widened(xml):
        rows = (f'<row r="{n}"><c r="XFD{n}" s="0">{value}</c></row>' for n in range(3, 20_003))
        return xml.replace("</sheetData>", f"{''.join(rows)}</sheetData>")

    path = save(workbook([["id", "name"], ["s1", "Ana"]], widened), tmp_path / "list.xlsx")
    if is_read:
        assert read_table(path).rows == {2: ["s1", "Ana"]}
    else:
        with pytest.raises(CourseError, match="limit of 1,000,000 cells"):
            read_table(path)


def test_other_small_files_that_are_huge(tmp_path):
    padded = workbook([["id"]], lambda xml: xml + " " * 50 * 10**6)
    for content in [padded, b"id" + b",x" * 10**5 + b"\ns" * 10**4]:
        with pytest.raises(CourseError, match="passes the limit"):
            read_table(save(content, tmp_path / "list"))
