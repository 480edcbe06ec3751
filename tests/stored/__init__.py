"""What released versions made. Never make these again with a later version.

| File | Made by | Holds |
|---|---|---|
| `version_1.zip` | 1f70452 | A class of chapter 1, whose checks are inline |
| `version_1_sources.tar.xz` | 1f70452 | The `source/` of all twelve chapters |
| `version_2.tar.xz` | e4a1ab6 | `class/`, a student's `my-course/`, and `browser.json` |
"""

import csv
import shutil
from pathlib import Path

from course_tools.grading.consent import give_consent


def unpack(name, folder):
    shutil.unpack_archive(Path(__file__).with_name(name), folder)
    for config in folder.rglob("nbgrader_config.py"):
        give_consent(config.parent)
    return folder


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}
