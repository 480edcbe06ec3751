"""What intake remembers of one student's chapter, in `intake/<student>/<chapter>/record.json`."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.errors import CourseError


@dataclass
class Receipt:
    file: str = ""  # the path in the download under which the current notebook last arrived
    late: bool = False  # as the platform marked that file
    problem: str = ""  # why something that the student handed in was not taken
    stand_in: str = ""  # the digest of the notebook that was in submitted/ then
    refused: str = ""  # the digest of what `problem` is about
    settled: list[str] = field(default_factory=list)  # earlier ones, which need no second look
    seen: list[str] = field(default_factory=list)  # digests of every version taken, oldest first
    platform: str = ""  # canvas, moodle, brightspace or blackboard, if one named the file
    platform_name: str = ""  # the one part of `file` that the platform named
    platform_id: str = ""  # in that name: Canvas's user id, Moodle's participant number
    group: str = ""  # if the file was a group's
    by_own_name: bool = False  # the platform's name for the sender is not on the roster
    uploads: list[int] = field(default_factory=list)  # Canvas's numbers for files, current last
    latest: str = ""  # the time of the latest attempt, as its name gave it
    handed_in: str = ""  # likewise, of the attempt that first brought this work
    timestamp: str = ""  # what intake wrote into timestamp.txt
    first_saved: str = ""  # when the first download with the current notebook was saved, in UTC
    last_saved: str = ""  # and the last
    # The downloads that held each of `seen`. An empty list means that any may have.
    downloads: dict[str, list[str]] = field(default_factory=dict)

    @property
    def sender(self) -> tuple[str, str] | None:
        """The one person whom a platform names for the file."""
        return (self.platform, self.platform_id) if self.platform_id and not self.group else None

    @property
    def seen_until(self) -> datetime:
        return datetime.fromisoformat(self.last_saved) if self.last_saved else datetime.min

    @property
    def is_by_hand(self) -> bool:
        """Taken in under a name that a person gave it, as after an e-mail."""
        return bool(self.file) and not self.platform

    @property
    def note(self) -> str:
        """For `grades.csv`."""
        late = "Late, says the platform." if self.late else ""
        group = f"Handed in for the group {self.group}." if self.group else ""
        return " ".join(filter(None, [late, group, self.problem]))


def read_receipt(class_dir: Path, student: str, chapter: str) -> Receipt:
    """A student with a `problem` and no notebook is ungradable, not missing."""
    path = paths.receipt(class_dir, student, chapter)
    try:
        return Receipt(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return Receipt()
    except (ValueError, TypeError) as error:
        raise CourseError(f"{path} is damaged. Delete it and take the files in again.") from error


def write_receipt(class_dir: Path, student: str, chapter: str, receipt: Receipt) -> None:
    if receipt != read_receipt(class_dir, student, chapter):
        path = paths.receipt(class_dir, student, chapter)
        write_whole(path, json.dumps(asdict(receipt), indent=1, ensure_ascii=False))


def read_time(class_dir: Path, student: str, chapter: str) -> datetime | None:
    """When the current notebook was handed in, in UTC, if the platform or the exchange said."""
    path = paths.timestamp(class_dir, student, chapter)
    try:
        return parse_utc(path.read_text(encoding="utf-8-sig").strip())
    except (OSError, ValueError, OverflowError):  # Grading reports one that is not a time.
        return None
