"""Open the gradebook, say plainly what is wrong with it, and keep copies of it."""

import filecmp
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import NullPool, create_engine, event, exc, inspect, make_url

from course_tools.classroom.paths import BACKUPS
from course_tools.errors import CourseError

_KEPT = 10
_WAIT_SECONDS = 120  # for another worker's transaction


class GradebookError(CourseError):
    """No student's fault, so it stops the run."""


@cache
def shared_gradebook(url: str) -> Gradebook:
    """Use it in a `with` block, which ends the connection but keeps the compiled queries.

    Compiling nbgrader's queries afresh for each step would take longer than running the tests.
    """
    path = _file(url)
    if path is None:
        return open_gradebook(url)
    check_gradebook(url)
    try:
        gradebook = open_gradebook(url)
    except exc.DatabaseError as error:
        raise _explained(path, error.orig) from error

    @event.listens_for(gradebook.engine, "connect")
    def wait_for_other_workers(connection: sqlite3.Connection, record: object) -> None:
        connection.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")

    @event.listens_for(gradebook.engine, "handle_error")
    def explain(context: Any) -> None:
        if type(context.original_exception) in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise _explained(path, context.original_exception)

    return gradebook


def open_gradebook(url: str, course_id: str = "default_course") -> Gradebook:
    """A new one is given its version here, since nbgrader would start a program to learn it."""
    with create_engine(url, poolclass=NullPool).begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.migration import MigrationContext
            from alembic.script import ScriptDirectory

            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
    return Gradebook(url, course_id)


def check_gradebook(url: str) -> None:
    """nbgrader would take a lost or emptied file for a new class, with no manual marks."""
    path = _file(url)
    if path is None or not (path.exists() or _backups(path)):
        return
    if not path.exists() or not path.stat().st_size:
        raise _damaged(path, "is empty" if path.exists() else "is missing")
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _damaged(path)
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from error


def back_up(url: str) -> Path | None:
    """Copy the gradebook unless the newest copy is the same, and return the newest."""
    path = _file(url)
    if path is None:
        return None
    earlier = _backups(path)
    copy = path.parent / BACKUPS / f"{path.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}Z.db"
    draft = copy.with_name(".draft")
    copy.parent.mkdir(exist_ok=True)
    draft.unlink(missing_ok=True)
    try:
        with (
            closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as ours,
            closing(sqlite3.connect(draft)) as other,
        ):
            ours.backup(other)  # whole, even while the formgrader writes
    except sqlite3.DatabaseError as error:
        raise GradebookError(f"{path} cannot be copied to {copy.parent}: {error}.") from error
    if earlier and filecmp.cmp(draft, earlier[-1], shallow=False):
        draft.unlink()
        return earlier[-1]
    draft.replace(copy)
    for old in _backups(path)[:-_KEPT]:
        old.unlink()
    return copy


def _file(url: str) -> Path | None:
    address = make_url(url)
    is_file = address.get_backend_name() == "sqlite" and address.database
    return Path(str(address.database)) if is_file else None


def _backups(path: Path) -> list[Path]:
    return sorted((path.parent / BACKUPS).glob(f"{path.stem}-*Z.db"))


def _explained(path: Path, error: BaseException | None) -> GradebookError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _damaged(path)
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
        return GradebookError(
            f"{path} is read-only. Make it and its folder writable, and run this again."
        )
    return GradebookError(f"{path} cannot be used: {error}. Mend that, and run this again.")


def _damaged(path: Path, state: str = "is damaged") -> GradebookError:
    if backups := _backups(path):
        advice = (
            f"Copy its latest backup, {backups[-1]}, in its place, and enter again the marks that "
            f"you gave since. To start with no manual marks, move away both it and {BACKUPS}/."
        )
    else:
        advice = (
            f"There is no copy in {BACKUPS}/. Put back one of your own. Or move it away and grade "
            "again, which restores the automatic scores, but not the roster or your manual marks."
        )
    return GradebookError(f"{path} {state}. {advice}")
