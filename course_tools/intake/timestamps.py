"""nbgrader's `timestamp.txt`, from times that a platform gives without a zone."""

from datetime import datetime, tzinfo
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.receipts import read_receipt, write_receipt
from course_tools.policy.values import in_utc


def write_timestamp(path: Path, time: datetime, zone: tzinfo) -> str:
    text = _as_text(time, zone)
    write_whole(path, text)
    return text


def follow_zone(class_dir: Path, zone: tzinfo) -> None:
    """Read the times anew if the class's zone has changed. An instructor's own time stays."""
    for student, chapter in paths.slots(class_dir, paths.SUBMITTED):
        key = class_dir, student, chapter
        if not (path := paths.timestamp(*key)).exists():
            continue
        receipt = read_receipt(*key)
        if receipt.timestamp and path.read_bytes() == receipt.timestamp.encode():
            time = datetime.fromisoformat(receipt.handed_in)
            if _as_text(time, zone) != receipt.timestamp:
                receipt.timestamp = write_timestamp(path, time, zone)
                write_receipt(*key, receipt)


def _as_text(time: datetime, zone: tzinfo) -> str:
    return f"{in_utc(time, zone):%Y-%m-%d %H:%M:%S} UTC"
