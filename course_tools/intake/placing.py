"""Choose among one student's files for one chapter, and put the choice into `submitted/`."""

import shutil
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from itertools import count
from pathlib import Path

from nbformat import NotebookNode

from course_tools.atomic import write_whole
from course_tools.classroom import paths
from course_tools.classroom.receipts import (
    Receipt,
    read_receipt,
    read_time,
    write_receipt,
)
from course_tools.errors import CourseError
from course_tools.intake import beside
from course_tools.intake.answers import has_answers
from course_tools.intake.files import File, contents_of
from course_tools.intake.report import Entry, Fate
from course_tools.intake.timestamps import write_timestamp
from course_tools.platforms.claim import Claim
from course_tools.policy.values import in_utc
from course_tools.submission.cells import is_project
from course_tools.submission.reading import read_notebook
from course_tools.submission.versions import digest_of


@dataclass(frozen=True)
class Version:
    name: str
    path: Path
    digest: str
    is_work: bool
    claim: Claim = Claim("file")
    group: str = ""
    by_own_name: bool = False
    has_tasks: bool = False  # It is the notebook that was handed out, if that has some.
    files: Mapping[Path, File] = field(default_factory=dict)  # beside a project's notebook


Versions = Mapping[tuple[str, str], Sequence[Version]]  # by student and chapter


@dataclass(frozen=True)
class Delivery:
    """What the files of one run have in common."""

    digest: str  # tells a download that is run again from a new one
    zone: tzinfo  # of the times in its names
    saved: datetime = datetime.min  # It holds nothing that was handed in after this.
    complaints: Container[tuple[str, str]] = ()  # the students and chapters with a refused file


def keep_earlier(class_dir: Path, student: str, chapter: str, folder: Path | None = None) -> str:
    """Move the whole folder aside: its timestamp belongs to the earlier notebook."""
    receipt = paths.receipt(class_dir, student, chapter)
    kept = next(
        place for n in count(1) if not (place := receipt.with_name(f"earlier-{n}")).exists()
    )
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder or paths.submitted(class_dir, student, chapter).parent, kept)
    return kept.relative_to(class_dir).as_posix()


def complain(class_dir: Path, student: str, chapter: str, problem: str) -> None:
    """Of something that no download has brought."""
    Slot(class_dir, student, chapter, Delivery("", UTC)).complain(problem)


class Slot:
    """One student's folder for one chapter."""

    def __init__(self, class_dir: Path, student: str, chapter: str, delivery: Delivery) -> None:
        self.key, self.delivery = (class_dir, student, chapter), delivery
        self.notebook = paths.submitted(class_dir, student, chapter)
        self.receipt: Receipt = read_receipt(*self.key)

    def receive(self, versions: Sequence[Version], release: NotebookNode | None) -> list[Entry]:
        worked = [v for v in versions if v.is_work] or list(versions)
        times = [time for time in map(self._time, worked) if time]
        newest = worked
        if len(times) == len(worked):
            newest = [version for version, time in zip(worked, times) if time == max(times)]
        if len({v.digest for v in newest if v.is_work}) > 1:
            names = ", ".join(version.name for version in newest)
            self.complain(f"Not taken, because they differ: {names}.", newest)
            cause = "The student handed in different notebooks for this chapter. Keep one."
            return [self._entry(version, "doubled", cause) for version in versions]
        chosen = min(newest, key=lambda version: version.claim.late)
        passed_over = [self._passed_over(v, chosen) for v in versions if v is not chosen]
        fate, cause = self._take(chosen, self._first_handed_in(chosen, worked), release)
        is_notable = bool(cause) and fate in ("skipped", "unchanged")
        return [replace(self._entry(chosen, fate, cause), is_notable=is_notable), *passed_over]

    def complain(self, problem: str, files: Sequence[Version] = ()) -> None:
        """Each later download has the same files, and should not raise what has been settled."""
        about = " ".join(sorted(file.digest for file in files))
        if about in self.receipt.settled and self.notebook.exists():
            return
        self.receipt.last_saved = max(self.receipt.last_saved, self.delivery.saved.isoformat())
        self.receipt.late |= any(file.claim.late for file in files) and not self.notebook.exists()
        if (problem, about) != (self.receipt.problem, self.receipt.refused):
            self.receipt.refused = about
            current = self._current()
            self.receipt.problem, self.receipt.stand_in = (
                problem,
                digest_of(current) if current else "",
            )
        write_receipt(*self.key, self.receipt)

    def _take(
        self, version: Version, since: datetime | None, release: NotebookNode | None
    ) -> tuple[Fate, str]:
        current, exists = self._current(), self.notebook.exists()
        files = beside.files_in(self.notebook.parent) if release and is_project(release) else {}
        is_same = (
            current is not None and beside.digest_with(digest_of(current), files) == version.digest
        )
        # The notebook in submitted/ may be the instructor's repair of this one.
        is_repaired = exists and not is_same and self.receipt.seen[-1:] == [version.digest]
        is_newer = self._is_newer(version)
        if is_same or is_repaired:
            if is_newer is not False:
                self._remember_again(version, since, is_same)
            return "unchanged", "" if is_same else "The notebook in submitted/ was changed since."
        if exists:
            is_blank = current and release and not has_answers(current, release)
            if not version.is_work and not is_blank:
                return "skipped", "It holds no answers, so the work in submitted/ stays."
            if is_newer is False and not (is_blank and version.is_work):
                return "skipped", "It is older than the notebook in submitted/."
            if is_newer is None and self._is_nothing_new(version):
                return "unchanged", "An earlier run took it, and another has replaced it since."
            if not is_blank and (doubt := self._doubt(version, is_newer)):
                self.complain(f"Not taken: {version.name}. {doubt}", [version])
                return "ambiguous", doubt
        kept = keep_earlier(*self.key) if exists else ""
        # A copy made by hand excuses nothing that a platform called late.
        stays_late = not version.claim.platform and (self.receipt.platform or self.receipt.problem)
        self.receipt.late = version.claim.late or bool(stays_late) and self.receipt.late
        self.receipt.timestamp = ""
        self._clear_problem(version)
        self.receipt.first_saved = self.receipt.last_saved = self.delivery.saved.isoformat()
        self._note_arrival(version, since)
        # The notebook comes whole, before the receipt calls it seen: a killed run can be repeated.
        write_receipt(*self.key, self.receipt)
        for path, content in zip(version.files, contents_of(version.files.values())):
            write_whole(self.notebook.parent / path, content)
        write_whole(self.notebook, version.path.read_bytes())
        self._note_seen(version)
        return ("replaced", f"The earlier notebook is in {kept}.") if kept else ("taken", "")

    def _doubt(self, version: Version, is_newer: bool | None) -> str:
        """Why it may be wrong to let this replace the current notebook."""
        if version.group and self.receipt.group not in ("", version.group):
            return f"It is {version.group}'s, and the one in submitted/ is {self.receipt.group}'s."
        if is_newer:
            return ""
        if self.delivery.saved.isoformat() < self.receipt.last_saved:
            return "It was saved before the download that had the notebook in submitted/."
        if version.claim.platform and self.receipt.is_by_hand:
            return "It may be older than the notebook that you took in by hand."
        if self._was_taken_from_here(version):
            return "The student has gone back to it, or else this is a copy of an old download."
        return ""

    def _is_nothing_new(self, version: Version) -> bool:
        receipt, claim = self.receipt, version.claim
        if claim.platform and receipt.is_by_hand:  # The platform still has what was replaced.
            return version.digest in receipt.seen
        # Moodle's names are the same for each upload, so a fresh download can equal an old one.
        is_fresh = (
            claim.platform == "moodle" and self.delivery.saved.isoformat() > receipt.last_saved > ""
        )
        return self._was_taken_from_here(version) and not is_fresh

    def _is_newer(self, version: Version) -> bool | None:
        """Than the current notebook. None if neither a time nor Canvas's file number says."""
        receipt, time = self.receipt, self._time(version)
        known = [read_time(*self.key)]
        if receipt.latest and known[0]:
            known.append(in_utc(datetime.fromisoformat(receipt.latest), self.delivery.zone))
        latest = max(filter(None, known), default=None)
        if time and latest and time != latest:
            return time > latest
        upload = version.claim.upload
        # A number that was seen before proves nothing: a student can send an old upload again.
        is_same_sender = version.claim.number == receipt.platform_id or receipt.is_by_hand
        if upload and is_same_sender and receipt.uploads and upload not in receipt.uploads:
            return upload > max(receipt.uploads)
        return None

    def _was_taken_from_here(self, version: Version) -> bool:
        """An old download is being run again. In a new one, the student has gone back."""
        downloads = self.receipt.downloads.get(version.digest)
        return downloads is not None and (not downloads or self.delivery.digest in downloads)

    def _remember_again(self, version: Version, since: datetime | None, is_same: bool) -> None:
        receipt, claim = self.receipt, version.claim
        is_rerun = self.delivery.digest in receipt.downloads.get(version.digest, [])
        if not is_rerun:
            # Canvas's word on an upload changes with an excuse or a new due date. Sending the
            # same work again never makes it late, and a hand-made copy excuses nothing.
            if not receipt.seen or receipt.uploads[-1:] == [claim.upload]:
                receipt.late = claim.late
            elif claim.platform and claim.platform == receipt.platform:
                receipt.late = receipt.late and claim.late
        is_current = self.delivery.saved.isoformat() >= receipt.last_saved
        if is_same and (is_current or not claim.platform):
            self._clear_problem(version)
        receipt.last_saved = max(receipt.last_saved, self.delivery.saved.isoformat())
        if not is_rerun:
            self._note_arrival(version, since)
        self._note_seen(version)

    def _clear_problem(self, version: Version) -> None:
        """A file that the instructor took in by hand is their answer to it."""
        if (
            self.receipt.refused
            and not version.claim.platform
            and self.key[1:] not in self.delivery.complaints
        ):
            self.receipt.settled.append(self.receipt.refused)
        self.receipt.problem = self.receipt.refused = ""

    def _note_arrival(self, version: Version, since: datetime | None) -> None:
        receipt, claim = self.receipt, version.claim
        receipt.file, receipt.group = version.name, version.group
        if claim.upload:
            receipt.uploads = [*(n for n in receipt.uploads if n != claim.upload), claim.upload]
        receipt.platform, receipt.platform_name = claim.platform, claim.part
        receipt.platform_id = claim.number if claim.platform else ""
        receipt.by_own_name = version.by_own_name
        receipt.latest = claim.time.isoformat() if claim.time else ""
        path = paths.timestamp(*self.key)
        if since and not path.exists():
            receipt.handed_in = since.isoformat()
            receipt.timestamp = write_timestamp(path, since, self.delivery.zone)

    def _note_seen(self, version: Version) -> None:
        receipt = self.receipt
        receipt.seen = [*(d for d in receipt.seen if d != version.digest), version.digest]
        downloads = receipt.downloads.setdefault(version.digest, [])
        if self.delivery.digest not in downloads:
            downloads.append(self.delivery.digest)
        write_receipt(*self.key, receipt)

    def _first_handed_in(self, chosen: Version, versions: Sequence[Version]) -> datetime | None:
        """The latest attempt's time or, if it only repeats those before it, the first of theirs."""
        timed = sorted(
            ((t, n) for n, v in enumerate(versions) if (t := self._time(v))), reverse=True
        )
        first = chosen
        for _, n in timed:
            if versions[n].digest != chosen.digest:
                break
            first = versions[n]
        return first.claim.time

    def _time(self, version: Version) -> datetime | None:
        return version.claim.time and in_utc(version.claim.time, self.delivery.zone)

    def _current(self) -> NotebookNode | None:
        try:
            return read_notebook(self.notebook)
        except CourseError:
            return None

    def _passed_over(self, version: Version, chosen: Version) -> Entry:
        if self._time(version) and self._time(version) != self._time(chosen) and version.is_work:
            return self._entry(version, "skipped", f"It is older, so {chosen.name} counts.")
        if version.digest == chosen.digest:
            return self._entry(version, "doubled", f"It has the same cells as {chosen.name}.")
        return self._entry(version, "doubled", f"It holds no answers, so {chosen.name} counts.")

    def _entry(self, version: Version, fate: Fate, cause: str) -> Entry:
        return Entry(version.name, fate, cause, student=self.key[1], chapter=self.key[2])
