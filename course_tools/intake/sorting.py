"""Give each file of a download its student and its chapter."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from datetime import UTC, tzinfo
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from course_tools import layout
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import read_receipt
from course_tools.errors import CourseError
from course_tools.intake.answers import has_answers
from course_tools.intake.files import File, Parts, list_files, saved_at
from course_tools.intake.identify import Ambiguous
from course_tools.intake.moving import take_back_the_misplaced
from course_tools.intake.pattern import compile_pattern
from course_tools.intake.placing import Delivery, Slot, Version
from course_tools.intake.report import Entry, IntakeReport
from course_tools.intake.senders import Senders
from course_tools.intake.subjects import (
    Download,
    note_collected,
    the_one_subject,
)
from course_tools.spreadsheet import write_csv
from course_tools.students.roster import Student, add_students
from course_tools.submission.reading import MAX_NOTEBOOK_BYTES, UnreadableNotebook, read_notebook
from course_tools.submission.versions import digest_of
from course_tools.submission.which_chapter import Exercises, chapter_of, exercises_of


def take_in(
    class_dir: Path,
    source: Path,
    *,
    pattern: str | None = None,
    zip_encoding: str | None = None,
    chapters: Sequence[str] = (),
    zone: tzinfo = UTC,
) -> IntakeReport:
    """Copy the notebooks of a zip or folder into the class, and list each file in `intake.csv`.

    What the grader should know afterwards (lateness, files not taken) is in `read_receipt`.
    """
    exercises = exercises_of(paths.source(class_dir, c) for c in paths.chapters(class_dir))
    if not exercises:
        raise CourseError(f"{class_dir} is not a class folder. Make one with `nncourse init`.")
    wanted = layout.pick_chapters(chapters, list(exercises))
    compiled = compile_pattern(pattern) if pattern else None
    if source.resolve() == class_dir.resolve() or source.resolve().is_relative_to(
        class_dir.resolve() / paths.SUBMITTED
    ):
        raise CourseError(f"{source} is the class's own folder. Grade it without --from.")
    with TemporaryDirectory(prefix="nncourse-intake-") as scratch:
        files = list_files(source, Path(scratch), zip_encoding, skip=class_dir)
        senders = Senders(class_dir, list(exercises), files, compiled)
        # A platform's download of nothing but links still says who handed them in.
        if all(file.is_other for file in files) and not (chapters and senders.is_from_platform):
            raise CourseError(
                f"{source} holds no notebook (.ipynb). If a platform made it, name the chapter "
                "to record who handed in something else."
            )
        delivery = Delivery(_digest(files), zone, saved_at(source))
        sorter = _Sorter(class_dir, exercises, wanted, senders, delivery)
        for file in files:
            sorter.sort(file)
        subjects = sorter.keep_to_subjects(were_named=bool(chapters))
        report = sorter.place()
        # Last of all, so that nobody is called missing from a download that is half taken in.
        until = None if files[0].path == source else delivery.saved  # One notebook is no download.
        for chapter in wanted:
            note_collected(
                sorter.room,
                chapter,
                chapter in subjects,
                sorter.versions,
                sorter.unowned[chapter],
                until,
            )
    header = ["file", "fate", "cause", "student_id", "assignment"]
    write_csv(class_dir / paths.INTAKE_LIST, header, (astuple(e)[:5] for e in report.entries))
    return report


def _digest(files: Sequence[File]) -> str:
    total = hashlib.sha256()
    for file in files:
        with suppress(OSError):
            content = file.path.read_bytes() if file.path else b""
            total.update(file.name.encode() + hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


class _Sorter:
    def __init__(
        self,
        class_dir: Path,
        exercises: Exercises,
        wanted: Sequence[str],
        senders: Senders,
        delivery: Delivery,
    ) -> None:
        self.class_dir, self.exercises, self.wanted = class_dir, exercises, wanted
        self.senders, self.delivery, self.room = senders, delivery, Classroom.open(class_dir)
        # By their folder, since several may lie side by side.
        self.downloads: dict[Parts, Download] = defaultdict(Download)
        files = {c: paths.release(class_dir, c) for c in wanted}
        self.releases = {c: read_notebook(path) for c, path in files.items() if path.is_file()}
        self.entries: list[Entry] = []
        self.files: dict[str, Version] = {}  # all, for what a complaint needs to know of them
        self.versions: dict[tuple[str, str], list[Version]] = defaultdict(list)
        self.refused: list[tuple[str, Entry]] = []  # with a student who may have handed it in
        self.other_files: list[Entry] = []
        self.unowned: dict[str, dict[str, str]] = defaultdict(dict)  # by chapter, then by file
        self.on_platform: set[str] = set()  # the students whose files a platform named

    def sort(self, file: File) -> None:
        content, version = self._read(file)
        self.files[file.name] = Version(file.name, Path(), _digest([file]), is_work=False)
        try:
            claim, owners = self.senders.of(file, content.chapter)
        except CourseError as error:
            self._without_student(file, content, error, version)
            return
        self.files[file.name] = replace(self.files[file.name], claim=claim)
        for student in owners.students:
            entry = replace(content, student=student.id)
            if claim.platform:
                self.on_platform.add(student.id)
            if claim.platform and entry.chapter:
                download = self.downloads[file.parts[: file.parts.index(claim.part)]]
                (download.blanks if version and not version.is_work else download.work).append(
                    entry
                )
            if file.is_other:
                cause = f"{claim.instead} was handed in, not a notebook."
                self.other_files.append(replace(entry, cause=cause) if claim.instead else entry)
            elif version is None:
                self._refuse(entry)
            elif entry.chapter in self.wanted:
                own = replace(
                    version, claim=claim, group=owners.group, by_own_name=owners.by_own_name
                )
                self.versions[student.id, entry.chapter].append(own)
            else:
                self.entries.append(replace(entry, cause="This chapter was not asked for."))

    def _read(self, file: File) -> tuple[Entry, Version | None]:
        """What the file is, whoever sent it."""
        if file.is_other:
            return Entry(file.name, "skipped", "It is not a notebook."), None
        try:
            if file.path is None:
                raise UnreadableNotebook(Path(file.name), file.problem)
            notebook = read_notebook(file.path)
            chapter = chapter_of(notebook, self.exercises)
        except UnreadableNotebook as error:
            chapter = self._chapter_of_remains(file)
            return Entry(file.name, "unreadable", _sentence(error.cause), chapter=chapter), None
        except CourseError as error:
            return Entry(file.name, "ambiguous", str(error)), None
        is_work = chapter not in self.releases or has_answers(notebook, self.releases[chapter])
        version = Version(file.name, file.path, digest_of(notebook), is_work)
        return Entry(file.name, "skipped", chapter=chapter), version

    def _without_student(
        self, file: File, content: Entry, error: CourseError, version: Version | None
    ) -> None:
        entry = content
        if file.path:
            entry = replace(content, fate="ambiguous", cause=str(error))
        self.entries.append(replace(entry, chapter=""))
        if isinstance(error, Ambiguous) and not file.is_other:
            self.refused += [(student, entry) for student in error.students]
        elif version and version.is_work and content.chapter in self.wanted:
            self.unowned[content.chapter][file.name] = version.digest

    def _refuse(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.refused.append((entry.student, entry))

    def _chapter_of_remains(self, file: File) -> str:
        """Where to report an unreadable file: by what is left of its cells, or by its name."""
        text = b""
        with suppress(OSError):
            if file.path and file.path.stat().st_size <= MAX_NOTEBOOK_BYTES:
                text = file.path.read_bytes()
        labels = {label.decode() for label in re.findall(rb'"grade_id": ?"(\w+)"', text)}
        chapters = [chapter for chapter, names in self.exercises.items() if names & labels]
        chapters = chapters or [chapter for chapter in self.exercises if chapter in file.name]
        return chapters[0] if len(chapters) == 1 else ""

    def keep_to_subjects(self, were_named: bool) -> set[str]:
        """Returns the chapters of which a platform has given the whole class's work."""
        found = set()
        for download in self.downloads.values():
            subjects = download.subjects.intersection(self.wanted)
            if not were_named:
                subjects = {main := the_one_subject(self.class_dir, download, self.versions)}
                for entry in download.work + download.blanks:
                    if entry.chapter != main:
                        self._leave_out(entry, main)
            # Whoever sent another chapter's notebook has not simply sent nothing.
            for entry, chapter in product(download.in_place_of(subjects), subjects):
                if (entry.student, chapter) not in self.versions:
                    wrong = replace(entry, chapter=chapter, cause=f"It is {entry.chapter}.")
                    self.refused.append((entry.student, wrong))
            found |= subjects
        return found

    def _leave_out(self, entry: Entry, main: str) -> None:
        key = entry.student, entry.chapter
        self.refused = [each for each in self.refused if each != (entry.student, entry)]
        cause = f"It is {entry.chapter}, in a download of {main}. Name its chapter to take it."
        for version in self.versions.pop(key, []):
            if version.name != entry.file:
                self.versions[key].append(version)
            else:
                seen = read_receipt(self.class_dir, *key).seen
                is_new = version.is_work and version.digest not in seen
                self.entries.append(replace(entry, cause=cause, is_notable=is_new))

    def _slot(self, student: str, chapter: str) -> Slot:
        return Slot(self.class_dir, student, chapter, self.delivery)

    def place(self) -> IntakeReport:
        self._skip_bystanders()
        self._refuse_substitutes()
        complaints = self._complaints()
        self.delivery = replace(self.delivery, complaints=complaints)
        involved = {student for student, _ in [*self.versions, *complaints]}
        new = [student for student in self.senders.newcomers.values() if student.id in involved]
        add_students(self.class_dir, new)
        take_back_the_misplaced(self.room, self.senders.roster.listed.students, self.versions)
        for (student, chapter), versions in self.versions.items():
            self.entries += self._slot(student, chapter).receive(
                versions, self.releases.get(chapter)
            )
        for (student, chapter), entries in complaints.items():
            problem = " ".join(f"Not taken: {entry.file}. {entry.cause}" for entry in entries[:3])
            self._slot(student, chapter).complain(problem, [self.files[e.file] for e in entries])
        entries = sorted(self.entries, key=lambda entry: entry.file)
        report = IntakeReport(entries, sorted(student.id for student in new))
        times = (version.claim.time for own in self.versions.values() for version in own)
        if any(time and not time.tzinfo for time in times):
            report.clock = str(self.delivery.zone)
        return report

    def _skip_bystanders(self) -> None:
        """A student who zips the whole course folder has not handed in next month's chapters."""
        worked = [
            (student, chapter)
            for (student, chapter), versions in self.versions.items()
            if any(version.is_work for version in versions)
        ]
        students, chapters = {s for s, _ in worked}, {c for _, c in worked}
        cause = "It holds no answers, and came with the student's work on another chapter."
        for key in [(s, c) for s, c in self.versions if s in students and c not in chapters]:
            self.entries += [Entry(v.name, "skipped", cause, *key) for v in self.versions.pop(key)]

    def _refuse_substitutes(self) -> None:
        """A PDF beside a notebook is of no interest. A PDF in place of one is."""
        settled = {student for student, _ in self.versions} | {e.student for e in self.entries}
        for entry in self.other_files:
            known = entry.student in self.senders.roster.ids or self._is_personal(entry)
            if entry.student in settled or not known:
                self.entries.append(Entry(entry.file, entry.fate, entry.cause))
            else:
                self._refuse(Entry(entry.file, "unreadable", entry.cause, entry.student))

    def _is_personal(self, entry: Entry) -> bool:
        """Whether more than a folder's name, which may be `data`, stands behind a new student."""
        student = self.senders.newcomers[entry.student.casefold()]
        return student != Student(student.id) or entry.student in self.on_platform

    def _complaints(self) -> dict[tuple[str, str], list[Entry]]:
        """A refused file of no known chapter counts wherever it may have been the latest."""
        in_download = {c for _, c in self.versions} | {e.chapter for _, e in self.refused} - {""}
        were_named = len(self.wanted) == 1 or len(self.wanted) < len(self.exercises)
        if were_named and in_download.isdisjoint(self.wanted):
            in_download = set(self.wanted)
        complaints = defaultdict(list)
        for student, entry in self.refused:
            lacking = [c for c in in_download if self._may_be_latest(entry, student, c)]
            for chapter in [entry.chapter] if entry.chapter else lacking:
                if chapter in self.wanted:
                    complaints[student, chapter].append(entry)
        return complaints

    def _may_be_latest(self, entry: Entry, student: str, chapter: str) -> bool:
        time = self.files[entry.file].claim.time if entry.fate == "unreadable" else None
        others = (version.claim.time for version in self.versions.get((student, chapter), []))
        return all(time and other and time > other for other in others)


def _sentence(cause: str) -> str:
    return f"{cause[0].upper()}{cause[1:]}."
