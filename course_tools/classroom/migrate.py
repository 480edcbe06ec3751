"""Bring a class folder of an earlier format up to today's, once.

Each step leaves what is already current as it is, and the format's number is written last. So a run
that is killed is finished by the next.
"""

import io
import json
import re
import shutil
import stat
import sys
import zipfile
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbformat.v4 import writes
from nbgrader.api import SourceCell

from course_tools.atomic import write_whole
from course_tools.classroom import contents, paths
from course_tools.classroom.gradebook import back_up, check_gradebook, shared_gradebook
from course_tools.classroom.migrate_gradebook import COPIED_DATES, migrate_gradebook
from course_tools.errors import CourseError
from course_tools.submission.cells import exercise_name
from course_tools.submission.migrate import current_code, current_module, migrated
from course_tools.submission.reading import UnreadableNotebook, read_notebook

FORMAT = 3  # Formats 1 and 2 did not state their number.


def is_older(root: Path) -> bool:
    """Raises CourseError if the folder is newer than this program."""
    path = root / paths.FORMAT
    if not path.exists():
        return True
    stated = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not re.fullmatch("[0-9]{1,6}", stated):
        raise CourseError(f"{path} must hold the number of the class's format, such as {FORMAT}.")
    if int(stated) > FORMAT:
        raise CourseError(
            f"{root} has format {stated}, and this version of the course knows formats up to "
            f"{FORMAT}. Nothing was changed. Install the newest version."
        )
    return int(stated) < FORMAT


def write_format(root: Path) -> None:
    write_whole(root / paths.FORMAT, f"{FORMAT}\n")


def migrate(root: Path, db_url: str) -> None:
    check_gradebook(db_url)
    with shared_gradebook(db_url) as gradebook:
        backup = _back_up(root, back_up(db_url))
        for cell in gradebook.db.query(SourceCell).filter_by(cell_type="code"):
            cell.source = cell.source and current_code(cell.source)
        gradebook.db.commit()
    for chapter in paths.chapters(root):
        _rewrite_notebook(paths.source(root, chapter))
        with suppress(CourseError):  # It is made again from the source.
            _rewrite_notebook(paths.release(root, chapter))
    for module in _modules(root):
        code = module.read_bytes()
        if (current := current_module(code)) != code:
            _replace(module, current)
    for slot in paths.slots(root, paths.INTAKE):
        _rewrite_json(paths.receipt(root, *slot), _complete_receipt)
    for slot in paths.slots(root, paths.AUTOGRADED):
        _rewrite_json(paths.autograded(root, *slot), _complete_verdicts)
    with shared_gradebook(db_url) as gradebook:
        migrate_gradebook(root, gradebook)
    (root / COPIED_DATES).unlink(missing_ok=True)
    # Format 1 released a source without looking for slips, so each is to be released again.
    for topic in ("released", "tried", "marks"):
        shutil.rmtree(root / paths.CACHE / topic, ignore_errors=True)
    write_format(root)
    print(f"The class now has format {FORMAT}. What it replaces is in {backup}", file=sys.stderr)


def _back_up(root: Path, gradebook_copy: Path | None) -> Path:
    """All that a migration may change. It never touches what students handed in."""
    files = [
        root / COPIED_DATES,
        *_modules(root),
        *(paths.receipt(root, *s) for s in paths.slots(root, paths.INTAKE)),
    ]
    for folder in (paths.SOURCE, paths.RELEASE, paths.AUTOGRADED):
        files += contents.notebooks_in(root / folder)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in filter(Path.is_file, files):
            archive.write(path, path.relative_to(root))
        if gradebook_copy:
            archive.write(gradebook_copy, "gradebook.db")
    name = f"before-format-{FORMAT}-{datetime.now(UTC):%Y%m%d-%H%M%S}Z.zip"
    backup = root / paths.BACKUPS / name
    if not backup.exists():
        write_whole(backup, packed.getvalue())
    return backup


def _modules(root: Path) -> list[Path]:
    """The instructor's own Python files."""
    files = [*contents.files_in(root / paths.SOURCE), *contents.files_in(root / paths.QUESTIONS)]
    return [path for path in files if path.suffix == ".py"]


def _rewrite_notebook(path: Path) -> None:
    """A source that cannot be read stops the migration, or it would be left behind for good."""
    try:
        notebook = read_notebook(path)
    except UnreadableNotebook as error:
        raise CourseError(f"{path} cannot be migrated: {error.cause}. Mend it.") from error
    if (current := migrated(notebook)) != notebook:
        _replace(path, writes(current) + "\n")


def _rewrite_json(path: Path, complete: Callable[[dict[str, Any]], None]) -> None:
    """One that is damaged is reported, or made again, by the command that needs it."""
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        text = path.read_bytes()
        complete(content := json.loads(text))
        if content != json.loads(text):
            _replace(path, json.dumps(content, indent=1, ensure_ascii=False))


def _replace(path: Path, content: str | bytes) -> None:
    """A source that only its owner could read stays so."""
    path = path.resolve()
    mode = path.stat().st_mode
    path.chmod(mode | stat.S_IWUSR)  # Windows replaces no read-only file.
    write_whole(path, content)
    path.chmod(mode)


def _complete_receipt(receipt: dict[str, Any]) -> None:
    if "stamp" in receipt:
        receipt["timestamp"] = receipt.pop("stamp")
    receipt["downloads"] = {digest: [] for digest in receipt["seen"]} | receipt.get("downloads", {})
    if "platform" not in receipt:
        receipt.update(_platform_in(receipt["file"]))


def _platform_in(file: str) -> dict[str, Any]:
    """Format 1 kept only the file's path, and knew these two forms of name."""
    forms = {
        "moodle": r".+?_(\d+)_assignsubmission_",
        "canvas": r"(?!\d+_)[^_]*_(?:LATE_|late_)?(\d+)_(?P<upload>[1-9]\d*)_",
    }
    for part in file.split("/"):
        for platform, form in forms.items():
            if match := re.match(form, part):
                return {
                    "platform": platform,
                    "platform_name": part,
                    "platform_id": match[1],
                    "uploads": [int(match["upload"])] if platform == "canvas" else [],
                }
    return {"platform": ""}


def _complete_verdicts(notebook: dict[str, Any]) -> None:
    """Formats 1 and 2 kept a message as one text, and format 1 did not say what kind it was."""
    for cell in notebook["cells"]:
        verdict = cell["metadata"].get("nncourse", {})
        if "message" in verdict:
            verdict.setdefault("title", verdict.pop("message"))
        if "passed" in verdict and "kind" not in verdict:
            is_blank = re.search(
                "is not written yet|has not been attempted", verdict["cause"] or ""
            )
            failure = "not attempted" if is_blank else "wrong"
            verdict["kind"] = "passed" if verdict["passed"] else failure
            verdict["name"] = exercise_name(cell["metadata"]["nbgrader"]["grade_id"])
            verdict["is_diagnosed"] = bool(verdict["cause"])
