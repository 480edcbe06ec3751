"""A chapter's feedback as zips to upload, each file named as its platform expects."""

import io
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.receipts import Receipt
from course_tools.platforms import canvas, moodle
from course_tools.platforms.sheet import Sheet
from course_tools.spelling import as_id
from course_tools.students.roster import Student

_ADVICE = {
    "-canvas": canvas.FEEDBACK_ADVICE,
    "-moodle": moodle.FEEDBACK_ADVICE,
    "": "Give each page to its student yourself.",
}


def write_zips(
    class_dir: Path,
    chapter: str,
    students: Sequence[Student],
    receipts: Mapping[str, Receipt],
    sheet: Sheet,
    rows: Mapping[int, str],
) -> dict[str, str]:
    """Returns what to do with each."""
    participants = _participants(sheet, rows, receipts)
    senders = Counter((receipt.platform, receipt.platform_id) for receipt in receipts.values())
    zips: dict[str, dict[str, bytes]] = {use: {} for use in _ADVICE}
    for student in students:
        page, receipt = paths.feedback_page(class_dir, student.id, chapter), receipts[student.id]
        if not page.is_file():
            continue
        if _is_own_on_canvas(receipt, student) and senders["canvas", receipt.platform_id] == 1:
            notebook = paths.feedback_notebook(class_dir, student.id, chapter).read_bytes()
            if receipt.platform_name.lower().endswith(".zip"):
                notebook = _zipped({f"{chapter}-feedback.ipynb": notebook})
            zips["-canvas"][canvas.feedback_name(receipt.platform_name, receipt.platform_id)] = (
                notebook
            )
        elif number := participants.get(student.id):
            name = student.full_name or student.id
            folder = moodle.feedback_folder(receipt.platform_name, number, name)
            zips["-moodle"][f"{folder}/{chapter}-feedback.html"] = page.read_bytes()
        else:
            name = "_".join(filter(None, [student.id, as_id(student.full_name), chapter]))
            zips[""][f"{name}.html"] = page.read_bytes()
    uploads = {}
    for use, files in zips.items():
        path = class_dir / paths.EXPORT / f"{chapter}-feedback{use}.zip"
        path.unlink(missing_ok=True)
        if files:
            write_whole(path, _zipped(files))
            uploads[path.name] = f"{len(files)} file(s). {_ADVICE[use]}"
    return uploads


def _participants(
    sheet: Sheet, rows: Mapping[int, str], receipts: Mapping[str, Receipt]
) -> dict[str, str]:
    """A number in a download may be a group's, which Moodle would take for some student's."""
    if sheet.platform == "moodle":
        return {student: sheet.platform_id(line) for line, student in rows.items()}
    own = {student: receipts[student] for student in rows.values()}
    return {s: r.platform_id for s, r in own.items() if r.platform == "moodle" and not r.group}


def _is_own_on_canvas(receipt: Receipt, student: Student) -> bool:
    """A page is one student's, and Canvas would show it to whoever uploaded the file."""
    known = student.lms_user_id or ""
    is_anothers = known.isdigit() and receipt.platform_id.isdigit() and known != receipt.platform_id
    return receipt.platform == "canvas" and not (receipt.group or is_anothers)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
