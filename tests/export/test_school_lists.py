"""A school's own list, as CSV or XLSX."""

import io
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Font

from course_tools.errors import CourseError
from course_tools.platforms.sheet import Sheet
from course_tools.results.export.columns import plain_columns
from tests.export.importers import rows_of
from tests.files_only_class import GATES, LINES

TITLES = {
    "01_linear_regression": {"linearregression", "线性回归"},
    "04_perceptron": {"perceptron", "感知机"},
    "05_xor_mlp": {"xormlp", "xorandthemultilayerperceptron", "异或与多层感知机"},
}


def headed(*header):
    return Sheet(Path(), None, None, 1, list(header), {})


@pytest.mark.parametrize(
    "header, chapter, found",
    [
        (["Lab 1", "Lab 10", "Lab 11", "Quiz 1", "Week 1"], "01_linear_regression", [0]),
        (["Lab 1", "Lab 2: Linear Regression"], "01_linear_regression", [1]),
        (["Lab 1", "ch01"], "01_linear_regression", [0, 1]),
        (["Lab 1", "Ch1_Quiz", "Chapter 1 reading", "Lab 1 bonus"], "01_linear_regression", [0]),
        (["HW_1", "Lab 1.1", "Lab 1-4", "Pre-lab 1", "Lab 1 resit"], "01_linear_regression", [0]),
        (["第1章测验", "第1章作业", "第1章讨论", "线性回归小测"], "01_linear_regression", [1]),
        (["Chapter 4 homework (10%)", "Chapter 4 - 5", "4"], "04_perceptron", [0]),
        (["第4次作业", "01_linear_regression"], "04_perceptron", [0]),
        (["04 The Perceptron (/20)", "Perceptron essay"], "04_perceptron", [0]),
        (["Lab 1: Perceptron", "Lab 5"], "05_xor_mlp", []),
        (["第十一章", "第一章", "作业十四", "第四章测验"], "01_linear_regression", [1]),
        (["实验一", "第四次作业"], "04_perceptron", [1]),
        (["第１章", "第4章"], "01_linear_regression", [0]),
        (["作业4（满分20）", "作业1（满分4）"], "04_perceptron", [0]),
        (["异或与多层感知机", "感知机"], "04_perceptron", [1]),
        (["Lab 4: Linear regression", "Lab 4b", "Perceptron quiz"], "04_perceptron", []),
    ],
)
def test_which_column_is_a_chapters(header, chapter, found):
    plain = plain_columns(headed(*header), TITLES, zero_counts=False)
    assert [column for column in plain if plain[column] == chapter] == found


def test_labs_that_may_be_numbered_from_chapter_0_are_not_guessed():
    assert plain_columns(headed("Lab 1", "Lab 2"), TITLES, True) == {}
    assert plain_columns(headed("Lab 0", "Lab 1"), TITLES, True) == {1: "01_linear_regression"}


@pytest.mark.parametrize(
    "heading, most",
    [
        ("Lab 1 (/20)", 20),
        ("Lab 1 (out of 12.5)", 12.5),
        ("作业1（满分100）", 100),
        ("作业1（20分）", 20),
        ("Lab 1 [Total Pts: 25 Score] |123", 25),
        ("Lab 1 Points Grade <Numeric MaxPoints:40>", 40),
        ("Lab 1 (30%)", None),
        ("Lab 1 due 3/14", None),
    ],
)
def test_a_maximum_in_a_heading(heading, most):
    assert headed(heading).maximum(0) == most


def test_a_workbook_keeps_its_titles_styles_and_formulas(six):
    book = openpyxl.Workbook()
    for row in [
        ["神经网络 成绩登记表"],
        ["任课教师", "王"],
        ["序号", "学号", "姓名", "平时成绩", None, "总分"],
        [None, None, None, "作业1（满分100）", "作业2（满分10）"],
        [1, 17, "Ana Ruiz", None, None, "=D5+E5"],
        [2, "00018", "张三", None, None, "=D6+E6"],
    ]:
        book.active.append(row)
    book.active.merge_cells("D3:E3")
    book.active["D5"].font = Font(bold=True)
    book.create_sheet("说明", 0).append(["请勿改动"])
    content = io.BytesIO()
    book.save(content)

    filled = openpyxl.load_workbook(six.export(content.getvalue(), name="成绩.xlsx"))
    book["Sheet"]["D5"], book["Sheet"]["E5"] = 83.33, 5
    book["Sheet"]["D6"] = book["Sheet"]["E6"] = 0
    assert [list(each.values) for each in filled] == [list(each.values) for each in book]
    assert filled["Sheet"]["D5"].font.bold and filled["Sheet"].merged_cells.ranges
    with pytest.raises(CourseError, match="F5 holds a formula"):
        six.export(content.getvalue(), LINES, name="成绩.xlsx", columns=["总分"], out_of=9)


def test_a_list_keeps_its_encoding_and_its_delimiter(six):
    sheet = "名单\r\n\r\n姓名;第1章;备注\r\n张三;; 好\r\nRuiz Ana;;\r\n"
    with pytest.raises(CourseError, match="--encoding gbk"):
        six.export(sheet.encode("gbk"))
    path = six.export(sheet.encode("gbk"), encoding="gbk", out_of=15)
    assert path.read_bytes().decode("gbk") == sheet.replace("三;", "三;0").replace("a;", "a;12,5")


def test_a_doubtful_row_gets_no_mark(six):
    sheet = "id,name,Lab 1\n00017,Ben Okafor,\n,Wei Li,\n00018,张三,\n00099,Zoe Berg,\n"
    assert [row[2] for row in rows_of(six.export(sheet, zero_missing=True, out_of=6))[1:]] == [
        "",
        "",
        "0",
        "",
    ]
    for said in ["could be 00017 or 00019", "could be 00020 or 00021", "sheet: row 5 (00099"]:
        assert said in six.said


def test_a_mark_that_looks_like_an_id_is_not_one(six):
    sheet = "email,Essay,Lab 1\nana@example.edu,18,\nzhang@example.edu,5,\nnew@example.edu,5,\n"
    assert [row[2] for row in rows_of(six.export(sheet, out_of=6))[1:]] == ["5", "0", ""]


def test_the_term_mark_and_columns_named_by_flag(six):
    sheet = "Matrikel,A,B,Note\n00017,,,\n00020,,,\n00021,,,\n00022,,,\n"
    rows = rows_of(six.export(sheet, GATES, "term", columns=["B", "note"], out_of=6))
    assert [row[2:] for row in rows[1:]] == [["3", "4"], ["", ""], ["", "0"], ["2", ""]]


def test_the_download_is_never_replaced(six):
    with pytest.raises(CourseError, match="Move it out of export/"):
        six.export("id,Lab 1\n00017,\n", name="export/sheet.csv")
