from itertools import count

import pytest

from course_tools.classroom.receipts import read_receipt
from course_tools.intake import take_in
from course_tools.students.roster import add_students
from tests.files_only_class import LINES, make_class, save, zipped


class Class:
    def __init__(self, folder):
        self.dir = make_class(folder / "class")
        self.zips = (folder / f"download{n}.zip" for n in count())

    def enrol(self, *students):
        add_students(self.dir, students)

    def take(self, files, **options):
        content = files if isinstance(files, bytes) else zipped(files)
        return take_in(self.dir, save(content, next(self.zips)), **options)

    def folder(self, student, chapter=LINES):
        return self.dir / "submitted" / student / chapter

    def submitted(self, chapter=LINES):
        paths = self.dir.glob(f"submitted/*/{chapter}/{chapter}.ipynb")
        return {path.parts[-3]: path.read_bytes() for path in paths}

    def receipt(self, student, chapter=LINES):
        return read_receipt(self.dir, student, chapter)


@pytest.fixture
def course(tmp_path):
    return Class(tmp_path)
