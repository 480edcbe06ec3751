"""List the files of a zip or folder, within limits. No name from a zip is ever used as a path."""

import codecs
import hashlib
import lzma
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from course_tools.classroom.history import as_utc, now
from course_tools.errors import CourseError
from course_tools.submission.reading import MAX_NOTEBOOK_BYTES, too_large

MAX_ENTRIES = 100_000  # of any kind, in one zip or folder
MAX_UNPACKED_FILES = 20_000  # notebooks and inner zips, in all
MAX_UNPACKED_BYTES = 10 * 10**9
MAX_INNER_ZIP_BYTES = 10**9
MAX_ZIP_DEPTH = 3

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "Thumbs.db", "desktop.ini"}
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)
_LINK = "it is a link to another file, and links are not followed"

Parts = tuple[str, ...]


@dataclass(frozen=True)
class File:
    """A notebook (with a `path`), a refused file (with a `problem`), or some other file."""

    parts: Parts
    path: Path | None = None
    problem: str = ""
    # Of some other file, which is read only if it turns out to belong to a project:
    size: int = 0
    place: Path | None = None  # on the disk, or else of the zip that has it as `entry`
    entry: zipfile.ZipInfo | None = None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_other(self) -> bool:
        return self.path is None and not self.problem


def list_files(source: Path, scratch: Path, zip_encoding: str | None, skip: Path) -> list[File]:
    """Every file of `source` outside the folder `skip`. Zipped notebooks unpack into `scratch`."""
    try:
        b"a".decode(codecs.lookup(zip_encoding or "utf-8").name, "replace")
    except LookupError:
        raise CourseError(f"{zip_encoding!r} is not an encoding. Try gbk or cp437.") from None
    reader = _Reader(scratch, zip_encoding or "utf-8")
    try:
        if source.is_dir():
            files = list(reader.folder(source, skip.resolve()))
        elif not source.is_file():
            raise CourseError("there is no such zip or folder")
        elif _is_notebook(source.name):
            files = list(reader.file((_from_disk(source.name),), source, depth=0))
        else:
            files = list(reader.zip((), source, depth=1))
    except CourseError as error:
        raise CourseError(f"Nothing was taken from {source}: {error}.") from error
    return sorted(files, key=lambda file: file.parts)


def contents_of(files: Iterable[File]) -> Iterator[bytes]:
    """Of files that are no notebooks."""
    with ExitStack() as stack:
        opened = cache(lambda path: stack.enter_context(zipfile.ZipFile(path)))
        for file in files:
            try:
                assert file.place
                yield (
                    b"".join(_chunks(opened(file.place), file.entry))
                    if file.entry
                    else file.place.read_bytes()
                )
            except (CourseError, OSError, RuntimeError) as error:  # The last is for a password.
                raise CourseError(f"{file.parts[-1]} cannot be read: {error}.") from error


def saved_at(source: Path) -> datetime:
    """It holds nothing that was handed in later. Unpacking gives files old dates of writing."""
    if source.is_dir():
        times = (each.lstat() for each in (source, *source.rglob("*")))
        return min(as_utc(max(max(each.st_mtime, each.st_ctime) for each in times)), now())
    return min(as_utc(source.stat().st_mtime), now())


def digest_of_files(files: Sequence[File]) -> str:
    total = hashlib.sha256()
    for file in files:
        with suppress(OSError):
            content = file.path.read_bytes() if file.path else b""
            total.update(file.name.encode() + hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


class _Reader:
    def __init__(self, scratch: Path, encoding: str) -> None:
        self.scratch, self.encoding = scratch, encoding
        self.files = self.bytes = self.unpacked = 0

    def folder(self, root: Path, skip: Path) -> Iterator[File]:
        paths: list[Path] = []
        closed: list[OSError] = []
        for folder, folders, names in os.walk(root, onerror=closed.append):
            here = Path(folder)
            folders[:] = [f for f in folders if not _is_clutter(f) and (here / f).resolve() != skip]
            paths += [here / f for f in folders if (here / f).is_symlink()]
            paths += [here / name for name in names if not _is_clutter(name)]
            _check_entries(len(paths))
        if closed:
            raise CourseError(f"{closed[0].filename} cannot be opened ({closed[0].strerror})")
        self.count([(path.name, path.lstat().st_size) for path in paths], MAX_UNPACKED_BYTES)
        for path in paths:
            parts = tuple(map(_from_disk, path.relative_to(root).parts))
            if path.is_symlink():
                yield File(parts, problem=_LINK)
            elif unopened := _unopened(parts, path.stat().st_size):
                yield replace(unopened, place=path) if path.is_file() else unopened
            elif path.is_file():
                yield from self.file(parts, path, depth=0)

    def zip(self, outer: Parts, path: Path, depth: int) -> Iterator[File]:
        if depth > MAX_ZIP_DEPTH:
            raise CourseError(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
        try:
            # The outer name says whose an inner zip is, so its own names may be in any encoding.
            archive = zipfile.ZipFile(path, metadata_encoding=None if outer else self.encoding)
        except UnicodeDecodeError:
            raise CourseError(
                f"its file names are not in {self.encoding}. Name their encoding, such as "
                "--zip-encoding gbk for a zip made on Chinese Windows"
            ) from None
        except _DAMAGED as error:
            raise CourseError("it is not a zip, or it is cut short") from error
        with archive:
            _check_entries(len(archive.infolist()))
            entries = [
                (parts, info)
                for info in archive.infolist()
                if (parts := self.parts(info, inner=bool(outer)))
                and not any(map(_is_clutter, parts))
            ]
            room = MAX_INNER_ZIP_BYTES if outer else MAX_UNPACKED_BYTES
            self.count([(parts[-1], info.file_size) for parts, info in entries], room)
            if outer and not entries:
                raise CourseError("the zip is empty")
            for parts, info in entries:
                if parts[0] == "" or parts[0].endswith(":") or ".." in parts:
                    yield File((*outer, "/".join(parts)), problem="its path leads out of the zip")
                else:
                    yield from self.entry(outer + parts, archive, info, depth)

    def parts(self, info: zipfile.ZipInfo, inner: bool) -> Parts:
        """An entry's path, or nothing for a folder."""
        name = info.filename
        if inner and not info.flag_bits & _UTF8_NAME:
            name = info.orig_filename.encode("cp437").decode(self.encoding, "replace")
        first, *rest = _printable(name).replace("\\", "/").split("/")
        if not [first, *rest][-1]:
            return ()
        return tuple(part for part in (first, *filter(None, rest)) if part != ".")

    def entry(
        self, parts: Parts, archive: zipfile.ZipFile, info: zipfile.ZipInfo, depth: int
    ) -> Iterator[File]:
        if stat.S_ISLNK(info.external_attr >> 16):
            yield File(parts, problem=_LINK)
        elif unopened := _unopened(parts, info.file_size):
            yield replace(unopened, place=Path(str(archive.filename)), entry=info)
        elif info.flag_bits & _ENCRYPTED:
            yield File(parts, problem="it is locked with a password")
        else:
            self.unpacked += 1
            path = self.scratch / str(self.unpacked)
            with path.open("wb") as copy:
                try:
                    for chunk in _chunks(archive, info):
                        copy.write(chunk)
                except CourseError as error:
                    yield File(parts, problem=str(error))
                    return
            yield from self.file(parts, path, depth)

    def file(self, parts: Parts, path: Path, depth: int) -> Iterator[File]:
        if _is_notebook(parts[-1]):
            yield File(parts, path)
            return
        try:
            yield from self.zip(parts, path, depth + 1)
        except CourseError as error:
            yield File(parts, problem=str(error))

    def count(self, files: list[tuple[str, int]], room: int) -> None:
        """Refuse from the listed sizes, before anything is unpacked."""
        sizes = [size for name, size in files if not _unopened((name,), size)]
        if self.files + len(sizes) > MAX_UNPACKED_FILES:
            raise CourseError(f"it passes the limit of {MAX_UNPACKED_FILES:,} notebooks and zips")
        for total, limit in [(sum(sizes), room), (self.bytes + sum(sizes), MAX_UNPACKED_BYTES)]:
            if total > limit:
                raise CourseError(f"unpacked, {too_large(limit)}")
        self.files += len(sizes)
        self.bytes += sum(sizes)


def _chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[bytes]:
    # zipfile stops at the listed size, so an entry cannot pass the limits by understating it.
    try:
        with archive.open(info) as stream:
            while chunk := stream.read(2**16):
                yield chunk
    except (*_DAMAGED, ValueError) as error:
        raise CourseError("it is damaged, or packed by a method that Python cannot read") from error


def _unopened(parts: Parts, size: int) -> File | None:
    """The file, if its name or size is reason enough not to open it."""
    if _is_notebook(parts[-1]):
        limit = MAX_NOTEBOOK_BYTES
    elif parts[-1].lower().endswith(".zip"):
        limit = MAX_INNER_ZIP_BYTES
    else:
        return File(parts, size=size)
    return File(parts, problem=too_large(limit)) if size > limit else None


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise CourseError(f"it passes the limit of {MAX_ENTRIES:,} files")


def _is_notebook(name: str) -> bool:
    # Browsers add .json or .txt to a notebook that they download.
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith(".") and name != "..")


def _from_disk(name: str) -> str:
    """In an ASCII locale, Python leaves the bytes of a UTF-8 name undecoded."""
    return _printable(name.encode("utf-8", "surrogateescape").decode("utf-8", "replace"))


def _printable(name: str) -> str:
    """Composed as on Linux and Windows, with no control character or undecodable byte."""
    composed = unicodedata.normalize("NFC", name)
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in composed)
