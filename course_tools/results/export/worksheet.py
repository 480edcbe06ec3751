"""What Moodle's grading worksheet says of the work itself: whether it came, when, and from whom."""

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo

from nbgrader.api import Gradebook

from course_tools.classroom.history import (
    Arrival,
    Histories,
    WorksheetRow,
    as_utc,
    now,
    read_collection,
)
from course_tools.classroom.receipts import Receipt
from course_tools.platforms.moodle import Worksheet
from course_tools.policy.values import in_utc
from course_tools.results.export.people import Matches

_SAME_SITTING = timedelta(hours=1)  # People fetch the worksheet just before the zip, or just after.


def learn(
    gradebook: Gradebook,
    chapter: str,
    sheet: Worksheet,
    column: int,
    matches: Matches,
    receipts: Mapping[str, Receipt],
    zone: tzinfo,
) -> bool:
    """Returns whether anything was new."""
    histories = Histories(gradebook, chapter)
    before, until = histories.all(), read_collection(gradebook, chapter).until
    saved = as_utc(sheet.path.stat().st_mtime)
    for line, student in matches.students.items():
        history, receipt = histories.get(student), receipts[student]
        time, has_work = sheet.handed_in(line, column), sheet.has_work(line, column)
        if has_work or not history.row.has_work:  # An old worksheet unsays nothing.
            latest = max(filter(None, [time, history.row.time]), default=None)
            history.row = WorksheetRow(
                has_work=has_work, time=latest, is_extended=sheet.is_extended(line)
            )
        is_stale = (saved + _SAME_SITTING).isoformat() < receipt.first_saved
        is_ahead = time and now() > in_utc(time, zone) > max(until, receipt.seen_until)
        if has_work and not is_stale and not is_ahead:
            if not receipt.is_by_hand:
                _note(history.arrival, time, sheet.is_late(line))
            elif sheet.is_late(line):  # A file by e-mail may have come later than the upload.
                history.arrival.is_late = True
        histories.set(student, history)
    for student in matches.namesakes:
        history = histories.get(student)
        history.row = WorksheetRow(namesake=receipts[student].platform_id)
        histories.set(student, history)
    return histories.all() != before


def _note(arrival: Arrival, time: datetime | None, is_late: bool | None) -> None:
    """Handing the same work in again does not make it late."""
    if not (time and arrival.after and time <= arrival.after):
        arrival.on_worksheet = min(filter(None, [arrival.on_worksheet, time]), default=None)
        arrival.is_late = arrival.is_late if is_late is None else is_late
