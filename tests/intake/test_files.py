"""Zips and folders: encodings, clutter, links and limits."""

import csv
import stat
import zipfile

import pytest

from course_tools.errors import CourseError
from course_tools.intake import files, take_in
from course_tools.students.roster import Student, read_students
from tests.files_only_class import save, work, zipped

A, B = work("a"), work("b")


def with_raw_name(name, encoding):
    """A zip that does not say how its one name is encoded."""
    raw = name.encode(encoding)
    return zipped({"#" * len(raw): A}).replace(b"#" * len(raw), raw)


def test_a_folder_is_read_and_left_as_it_was(course, tmp_path):
    originals = {"one/x.ipynb": A, "two.zip": zipped({"x.ipynb": B}), "list.txt": b""}
    paths = {save(content, tmp_path / "in" / name): content for name, content in originals.items()}
    take_in(course.dir, tmp_path / "in")
    assert course.submitted() == {"one": A, "two": B}
    assert {p: p.read_bytes() for p in (tmp_path / "in").rglob("*") if p.is_file()} == paths
    with (course.dir / "intake.csv").open(encoding="utf-8-sig") as file:
        listed = {row["file"]: row["fate"] for row in csv.DictReader(file)}
    assert listed == {"one/x.ipynb": "taken", "two.zip/x.ipynb": "taken", "list.txt": "skipped"}


def test_a_folder_around_the_class_does_not_take_in_the_class(course, tmp_path):
    save(A, tmp_path / "20240017_张三.ipynb")
    assert len(take_in(course.dir, tmp_path).entries) == 1


def test_clutter_is_passed_over(course):
    clutter = ["__MACOSX/one/._x.ipynb", "one/.ipynb_checkpoints/x-checkpoint.ipynb", ".DS_Store"]
    report = course.take({"one/": b"", "one/x.ipynb": A} | dict.fromkeys(clutter, B))
    assert [entry.file for entry in report.entries] == ["one/x.ipynb"]


def test_names_from_chinese_windows_need_their_encoding(course):
    download = with_raw_name("20240017_张三.ipynb", "gbk")
    with pytest.raises(CourseError, match="--zip-encoding gbk"):
        course.take(download)
    course.take(download, zip_encoding="gbk")
    assert read_students(course.dir) == [Student("20240017", last_name="张三")]


def test_names_from_macos_are_utf8_without_saying_so(course):
    course.take(with_raw_name("张三/x.ipynb", "utf-8"))
    assert course.submitted() == {"张三": A}


def test_names_inside_a_students_own_zip_do_not_matter(course):
    course.take({"x_1_2_a.zip": with_raw_name("作业.ipynb", "gbk")})
    assert course.submitted() == {"x_1": A}


@pytest.mark.parametrize("name", ["../x.ipynb", "/one/x.ipynb", "C:\\x.ipynb", "a/../../x.ipynb"])
def test_a_path_out_of_the_zip_is_refused(course, tmp_path, name):
    report = course.take({name: A, "two/x.ipynb": B})
    assert [entry.cause for entry in report.problems] == ["Its path leads out of the zip."]
    assert course.submitted() == {"two": B}
    assert report.new_students == ["two"]
    assert not list(tmp_path.rglob("x.ipynb"))


def test_links_are_not_followed(course, tmp_path):
    link = zipfile.ZipInfo("one/x.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    target = save(A, tmp_path / "elsewhere" / "x.ipynb")
    (tmp_path / "in" / "one").mkdir(parents=True)
    (tmp_path / "in" / "one" / "x.ipynb").symlink_to(target)
    (tmp_path / "in" / "two").symlink_to(target.parent)
    problems = (
        course.take({link: str(target)}).problems + take_in(course.dir, tmp_path / "in").problems
    )
    assert ["link" in entry.cause for entry in problems] == [True] * 3
    assert course.submitted() == {}


def test_a_damaged_entry_does_not_stop_the_others(course):
    download = bytearray(zipped({"one/x.ipynb": A, "two/x.ipynb": B}))
    download[60:70] = bytes(10)
    (entry,) = course.take(bytes(download)).problems
    assert entry.student == "one" and "damaged" in entry.cause
    assert course.submitted() == {"two": B}


def test_one_students_excess_does_not_stop_the_others(course, monkeypatch):
    monkeypatch.setattr(files, "MAX_NOTEBOOK_BYTES", 10**6)
    monkeypatch.setattr(files, "MAX_INNER_ZIP_BYTES", 2 * 10**6)
    report = course.take(
        {
            "big/x.ipynb": A + b" " * 10**6,
            "deep.zip": zipped({"a.zip": zipped({"b.zip": zipped({"x.ipynb": A})})}),
            "many.zip": zipped({f"{n}.ipynb": b" " * 10**6 for n in range(3)}),
            "one/x.ipynb": A,
        }
    )
    assert {entry.student: entry.cause for entry in report.problems} == {
        "big": "It is larger than the limit of 1 MB.",
        "deep": "Zips are nested more than 3 deep.",
        "many": "Unpacked, it is larger than the limit of 2 MB.",
    }
    assert course.submitted() == {"one": A}


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_UNPACKED_FILES", "MAX_UNPACKED_BYTES"])
def test_a_download_past_a_limit_is_refused_before_unpacking(course, monkeypatch, limit):
    download = zipped({"one/x.ipynb": A, "two/x.ipynb": B})
    monkeypatch.setattr(files, limit, 1)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(CourseError, match="Nothing was taken.*limit"):
        course.take(download)


@pytest.mark.parametrize(
    "download, options, message",
    [
        (b"Rar!", {}, "not a zip"),
        ({"notes.txt": ""}, {}, "holds no notebook"),
        ({"one/x.ipynb": A}, {"zip_encoding": "hex"}, "not an encoding"),
        ({"one/x.ipynb": A}, {"chapters": ["7"]}, "no chapter"),
    ],
)
def test_bad_input_gets_a_plain_message(course, download, options, message):
    with pytest.raises(CourseError, match=message):
        course.take(download, **options)


def test_wrong_paths_get_a_plain_message(course, tmp_path):
    with pytest.raises(CourseError, match="no such zip or folder"):
        take_in(course.dir, tmp_path / "absent.zip")
    with pytest.raises(CourseError, match="not a class folder"):
        take_in(tmp_path, tmp_path)
    with pytest.raises(CourseError, match="without --from"):
        take_in(course.dir, course.dir / "submitted")
