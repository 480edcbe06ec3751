"""Replace a student's file, keeping the old one."""

import os
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path

from course_tools.atomic import write_whole


def new_backup_folder(folder: Path) -> Path:
    """A name that no earlier update used. The folder is made when the first file is kept."""
    now = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    names = (folder / "backups" / (f"{now}_{n}" if n else now) for n in count())
    return next(name for name in names if not name.exists())


def replace(path: Path, old: bytes, new: str | bytes, backup: Path) -> bool:
    """False, with the file left alone, if an editor has saved it since `old` was read."""
    write_whole(backup, old)
    path = path.resolve()
    before = path.stat()
    shutil.copystat(path, backup)
    if path.read_bytes() != old:
        return False
    write_whole(path, new)
    shutil.copymode(backup, path)
    # Later, so that editors notice; barely, so that the chapter last worked on is still the newest.
    os.utime(path, (before.st_atime, before.st_mtime + 2))
    return True
