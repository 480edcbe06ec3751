"""The data and weights that come with a project's notebook, by the paths that its code opens."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from course_tools.classroom import contents
from course_tools.intake.files import File, Parts, contents_of
from course_tools.platforms.claim import Claim


def files_with(
    notebook: File, others: Iterable[File], claims: Mapping[str, Claim]
) -> dict[Path, File]:
    """Of the same student's other files. Raises CourseError if they are past the limits."""
    assert notebook.path
    text, own = notebook.path.read_text(encoding="utf-8", errors="replace"), claims[notebook.name]
    home, found = _as_sent(notebook, own, text)[:-1], {}
    # Where several attempts have a file of one name, the latest stands.
    for file in sorted(others, key=lambda f: (str(claims[f.name].time), claims[f.name].upload)):
        claim = claims[file.name]
        parts = _as_sent(file, claim, text)
        if parts and parts[: len(home)] == home:
            parts = parts[len(home) :]
        elif not claim.platform:
            continue
        if file.place and not claim.instead and _may_be_kept(_unzipped(parts)):
            found[Path(*_unzipped(parts))] = file
            zips = [n for n, part in enumerate(parts[:-1], 1) if part.lower().endswith(".zip")]
            if zips and parts[zips[-1] - 1] in text:  # Its code may unpack that itself.
                whole = replace(file, entry=None, size=file.place.stat().st_size)
                found[Path(*_unzipped(parts[: zips[-1]]))] = whole
    contents.check_sizes([file.size for file in found.values()])
    folders = {folder for path in found for folder in path.parents}
    return {
        path: found[path]
        for path in sorted(found)
        if path not in folders and _may_be_kept(path.parts)
    }


def digest_with(notebook_digest: str, files: Mapping[Path, File]) -> str:
    """The same notebook with other data is another version."""
    total = hashlib.sha256(notebook_digest.encode())
    for path, content in zip(files, contents_of(files.values())):
        total.update(path.as_posix().encode() + hashlib.sha256(content).digest())
    return total.hexdigest() if files else notebook_digest


def files_in(folder: Path) -> dict[Path, File]:
    """Those that were taken in before."""
    found = {path.relative_to(folder): path for path in contents.files_in(folder)}
    return {p: File(p.parts, place=found[p]) for p in sorted(found) if _may_be_kept(p.parts)}


def _as_sent(file: File, claim: Claim, notebook: str) -> Parts:
    """Without what a platform has added to its name."""
    if not claim.platform:
        return file.parts
    parts = tuple(filter(None, [claim.file_name, *file.parts[file.parts.index(claim.part) + 1 :]]))
    if claim.platform == "canvas" and parts:
        return (_as_first_named(parts[0], notebook), *parts[1:])
    return parts


def _unzipped(parts: Parts) -> Parts:
    return (*(part for part in parts[:-1] if not part.lower().endswith(".zip")), *parts[-1:])


def _as_first_named(name: str, notebook: str) -> str:
    """Canvas calls a file that is sent again `data-1.csv`."""
    first = re.sub(r"-\d+(?=\.\w+$)", "", name)
    is_meant = first.endswith(".py") or (first in notebook and name not in notebook)
    return first if is_meant else name


def _may_be_kept(parts: Parts) -> bool:
    """A student's own timestamp.txt would say when they handed in."""
    is_ours = "/".join(parts).casefold() in contents.EXCHANGE_FILES
    is_plain = all(contents.matters(p) and ":" not in p and len(p.encode()) < 240 for p in parts)
    return bool(parts) and is_plain and not is_ours and not parts[-1].lower().endswith(".ipynb")
