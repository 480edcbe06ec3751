"""CPU seconds to take in a class list and a Canvas download, for two sizes of class."""

import json
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import layout
from course_tools.intake import take_in
from course_tools.releasing.release import create_class
from course_tools.students.class_list import read_class_list
from course_tools.students.merge import merge
from course_tools.students.roster import add_students, read_students


def measure(folder: Path, size: int) -> str:
    room, chapter = folder / "class", layout.chapters()[1]
    create_class(room, "en", [chapter])
    blank = json.dumps(json.loads((room / "release" / chapter / f"{chapter}.ipynb").read_bytes()))
    rows = [f'"Family{n}, Given",{4000 + n},{20240000 + n}' for n in range(size)]
    (folder / "list.csv").write_text("\n".join(["Student,ID,SIS User ID", *rows]), "utf-8")
    with zipfile.ZipFile(folder / "download.zip", "w") as download:
        for n in range(size):
            work = blank.replace("raise NotImplementedError()", f"return {n}")
            download.writestr(f"family{n}given_{4000 + n}_{88000 + n}_hw.ipynb", work)
    start = time.process_time()
    add_students(room, merge(read_students(room), read_class_list(folder / "list.csv")).to_save)
    listed = time.process_time()
    report = take_in(room, folder / "download.zip")
    seconds = f"roster {listed - start:.1f} s, intake {time.process_time() - listed:.1f} s"
    return f"{size} students: {seconds}. {report.lines()[0]}"


if __name__ == "__main__":
    for size in (300, 1200):
        with TemporaryDirectory() as scratch:
            print(measure(Path(scratch), size), flush=True)
