"""A chapter's feedback as zips to upload, each file named as its platform expects."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.receipts import Receipt
from course_tools.marks.outcomes import Outcome
from course_tools.students.roster import Student
from course_tools.students.spelling import as_id

_USES = {
    "-canvas": "for Canvas's Re-Upload Submissions",
    "-moodle": "for Moodle's Upload multiple feedback files in a zip",
    "": "to give out yourself, each to its student",
}


def write_zips(
    class_dir: Path,
    outcomes: Sequence[Outcome],
    receipts: Mapping[str, Receipt],
    students: Mapping[str, Student],
    participants: Mapping[str, str],
) -> list[str]:
    """Of one chapter. `participants`: the numbers by which Moodle surely knows these students."""
    chapter = outcomes[0].assignment
    senders = Counter((receipt.platform, receipt.platform_id) for receipt in receipts.values())
    zips: dict[str, dict[str, bytes]] = {use: {} for use in _USES}
    for outcome in outcomes:
        student, receipt = students[outcome.student_id], receipts[outcome.student_id]
        page = paths.feedback_page(class_dir, student.id, chapter)
        if not page.is_file():
            continue
        if _is_own_on_canvas(receipt, student) and senders["canvas", receipt.platform_id] == 1:
            notebook = paths.feedback_notebook(class_dir, student.id, chapter).read_bytes()
            if receipt.platform_name.lower().endswith(".zip"):
                notebook = _zipped({f"{chapter}-feedback.ipynb": notebook})
            zips["-canvas"][_canvas_name(receipt)] = notebook
        elif number := participants.get(student.id):
            folder = _moodle_folder(receipt, number, outcome)
            zips["-moodle"][f"{folder}/{chapter}-feedback.html"] = page.read_bytes()
        else:
            name = "_".join(filter(None, [student.id, as_id(outcome.full_name), chapter]))
            zips[""][f"{name}.html"] = page.read_bytes()
    lines = []
    for use, files in zips.items():
        path = class_dir / paths.EXPORT / f"{chapter}-feedback{use}.zip"
        path.unlink(missing_ok=True)
        if files:
            write_whole(path, _zipped(files))
            lines.append(f"{path.name}: {len(files)} file(s) {_USES[use]}.")
    return lines


def _is_own_on_canvas(receipt: Receipt, student: Student) -> bool:
    """A page is one student's, and Canvas would show it to whoever uploaded the file."""
    known = student.lms_user_id or ""
    is_anothers = known.isdigit() and receipt.platform_id.isdigit() and known != receipt.platform_id
    return receipt.platform == "canvas" and not (receipt.group or is_anothers)


def _canvas_name(receipt: Receipt) -> str:
    """Canvas takes the first two numbers for the user and the file, so the name must hold none."""
    name, *rest = receipt.platform_name.partition(f"_{receipt.platform_id}_")
    if receipt.platform_id.isdigit() and all(rest):
        name = re.sub(r"(?<![^_])(\d+)(?![^_])", r"n\1", name)
    return name + "".join(rest)


def _moodle_folder(receipt: Receipt, number: str, outcome: Outcome) -> str:
    """Moodle splits it at underscores. Versions before 4.1 need the last one."""
    if re.fullmatch(rf"[^_]+_{number}_assignsubmission_file_?", receipt.platform_name):
        return receipt.platform_name
    name = as_id(outcome.full_name or outcome.student_id).replace("_", " ")
    return f"{name}_{number}_assignsubmission_file_"


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
