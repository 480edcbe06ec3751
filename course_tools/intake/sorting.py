"""Give each file of a download its student and its chapter."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import read_receipt
from course_tools.errors import CourseError
from course_tools.intake import beside
from course_tools.intake.contents import read_contents
from course_tools.intake.files import File, Parts, digest_of_files
from course_tools.intake.identify import Ambiguous
from course_tools.intake.moving import take_back_the_misplaced
from course_tools.intake.placing import Delivery, Slot, Version
from course_tools.intake.report import Entry, IntakeReport
from course_tools.intake.senders import Senders
from course_tools.intake.subjects import Download, the_one_subject
from course_tools.platforms.claim import Claim
from course_tools.students.roster import Student, add_students
from course_tools.submission.cells import is_project
from course_tools.submission.reading import read_notebook
from course_tools.submission.which_chapter import Exercises

_BESIDE = "It goes with the notebook of a project."


class Sorter:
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
        self.downloads: dict[Parts | None, Download] = defaultdict(Download)
        files = {c: paths.release(class_dir, c) for c in wanted}
        self.releases = {c: read_notebook(path) for c, path in files.items() if path.is_file()}
        self.entries: list[Entry] = []
        self.files: dict[str, File] = {}  # by name
        self.claims: dict[str, Claim] = defaultdict(lambda: Claim("file"))  # likewise
        self.versions: dict[tuple[str, str], list[Version]] = defaultdict(list)
        self.refused: list[tuple[str, Entry]] = []  # with a student who may have handed it in
        self.other_files: list[tuple[Entry, Parts | None]] = []  # with a platform's folder
        self.unowned: dict[str, dict[str, str]] = defaultdict(dict)  # by chapter, then by file
        self.on_platform: set[str] = set()  # the students whose files a platform named

    def sort(self, file: File) -> None:
        content, version = read_contents(file, self.exercises, self.releases)
        self.files[file.name] = file
        if content.fate == "skipped" and file.path and not version:
            self.entries.append(content)
            return
        try:
            claim, owners = self.senders.of(file, content.chapter)
        except CourseError as error:
            self._without_student(file, content, error, version)
            return
        self.claims[file.name] = claim
        folder = file.parts[: file.parts.index(claim.part)] if claim.platform else None
        for student in owners.students:
            entry = replace(content, student=student.id)
            if claim.platform:
                self.on_platform.add(student.id)
            if folder is not None and entry.chapter:
                download, is_blank = self.downloads[folder], version and not version.is_work
                (download.blanks if is_blank else download.work).append(entry)
            if file.is_other:
                cause = f"{claim.instead} was handed in, not a notebook."
                other = replace(entry, cause=cause) if claim.instead else entry
                self.other_files.append((other, folder))
            elif version is None:
                self._refuse(entry)
            elif entry.chapter in self.wanted:
                own = replace(
                    version, claim=claim, group=owners.group, by_own_name=owners.by_own_name
                )
                self.versions[student.id, entry.chapter].append(own)
            else:
                self.entries.append(replace(entry, cause="This chapter was not asked for."))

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
        self._add_files_to_projects()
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
            self._slot(student, chapter).complain(problem, [self._refused(e.file) for e in entries])
        entries = sorted(self.entries, key=lambda entry: entry.file)
        report = IntakeReport(entries, sorted(student.id for student in new))
        times = (version.claim.time for own in self.versions.values() for version in own)
        if any(time and not time.tzinfo for time in times):
            report.clock = str(self.delivery.zone)
        return report

    def _refused(self, name: str) -> Version:
        """It may have no cells, so its bytes stand for it."""
        return Version(name, Path(), digest_of_files([self.files[name]]), False, self.claims[name])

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

    def _add_files_to_projects(self) -> None:
        others, kept = defaultdict(list), set()
        for entry, _ in self.other_files:
            others[entry.student].append(self.files[entry.file])
        projects = {chapter for chapter, release in self.releases.items() if is_project(release)}
        for student, chapter in [key for key in self.versions if key[1] in projects]:
            versions = self.versions.pop((student, chapter))
            attempts = {each.claim.time for each in versions if each.has_tasks and each.is_work}
            for version in versions:
                entry = Entry(version.name, "unreadable", student=student, chapter=chapter)
                if not version.has_tasks and version.claim.time in attempts:
                    cause = "The project's own notebook came with it, and counts."
                    self.entries.append(
                        replace(entry, fate="skipped", cause=cause, is_notable=True)
                    )
                    continue
                try:
                    files = beside.files_with(
                        self.files[version.name], others[student], self.claims
                    )
                    digest = beside.digest_with(version.digest, files)
                except CourseError as error:
                    self._refuse(replace(entry, cause=str(error)))
                else:
                    self.versions[student, chapter] += [
                        replace(version, digest=digest, files=files)
                    ]
                    kept |= {(file.name, student, chapter) for file in files.values()}
        self.entries += [Entry(name, "beside", _BESIDE, who, which) for name, who, which in kept]
        names = {name for name, *_ in kept}
        self.other_files = [each for each in self.other_files if each[0].file not in names]

    def _refuse_substitutes(self) -> None:
        """A PDF beside a notebook is of no interest. One in its place, or after it, is."""
        chapters, settled = defaultdict(list), {entry.student for entry in self.entries}
        for student, chapter in self.versions:
            chapters[student].append(chapter)
        subjects = {folder: each.subjects for folder, each in self.downloads.items()}
        for entry, folder in self.other_files:
            own = subjects.get(folder, chapters[entry.student])
            known = entry.student in self.senders.roster.ids or self._is_personal(entry)
            refusal = Entry(entry.file, "unreadable", entry.cause, entry.student)
            is_last = all(self._may_be_latest(refusal, entry.student, c) for c in own)
            if known and is_last and entry.student not in settled:
                self._refuse(refusal)
            else:
                self.entries.append(Entry(entry.file, entry.fate, entry.cause))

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
        time = self.claims[entry.file].time if entry.fate == "unreadable" else None
        others = (version.claim.time for version in self.versions.get((student, chapter), []))
        return all(time and other and time > other for other in others)
