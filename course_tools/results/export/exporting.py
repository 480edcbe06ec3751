"""One export, from the class's outcomes to the files and what is said about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from nbgrader.api import Gradebook

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.memory import Memory
from course_tools.classroom.paths import TERM
from course_tools.classroom.receipts import Receipt, read_receipt
from course_tools.errors import CourseError
from course_tools.marks.holds import held_lines
from course_tools.marks.outcomes import Outcome
from course_tools.platforms.moodle import Worksheet
from course_tools.policy import read_policy
from course_tools.results.export import columns, marks
from course_tools.results.export.choosing import choose
from course_tools.results.export.opening import open_sheet
from course_tools.results.export.people import Matches, match_rows
from course_tools.results.export.request import Request, Target
from course_tools.results.export.saving import contents_of, digest, save
from course_tools.results.export.worksheet import learn
from course_tools.results.export.zips import write_zips
from course_tools.results.term import TermMark, term_marks
from course_tools.spreadsheet import number
from course_tools.students.index import Index
from course_tools.students.roster import read_students

_NAMED = 50  # A sheet may have the whole school.


def check_sheet(room: Classroom, request: Request) -> None:
    """A file that cannot be read should not wait for the grading."""
    if request.sheet.resolve().parent == room.root / paths.EXPORT:
        raise CourseError(f"The result would replace {request.sheet}. Move it out of export/.")
    open_sheet(request.sheet, request.encoding, Index([]))


class Export:
    """Making one settles every column and row, or raises the question. It writes no file."""

    def __init__(self, room: Classroom, outcomes: Sequence[Outcome], request: Request) -> None:
        self.room, self.request, self.policy = room, request, read_policy(room)
        self.roster = Index(read_students(room.root))
        self.sheet = open_sheet(request.sheet, request.encoding, self.roster)
        self.download = digest(request.sheet.read_bytes())
        self.receipts: dict[str, dict[str, Receipt]] = {}
        for each in outcomes:
            receipt = read_receipt(room.root, each.student_id, each.assignment)
            self.receipts.setdefault(each.assignment, {})[each.student_id] = receipt
        with room.gradebook() as gradebook:
            self.asked = self._choose(gradebook)
            self.targets = self._from_earlier_runs(gradebook) | self.asked
            self.matches = {c: self._match(c, target) for c, target in self.targets.items()}
            gradebook.db.commit()

    def _choose(self, gradebook: Gradebook) -> dict[str, Target]:
        unknown = [c for c in self.request.chapters if c != TERM and c not in self.receipts]
        if unknown or not self.receipts:
            where = f" of {unknown[0]}" if unknown else ""
            raise CourseError(f"No work{where} is graded yet. Take it in with `nncourse grade`.")
        titles = {c: columns.titles_of(self.room.root, c) for c in self.room.chapters()}
        zero_counts = any(
            chapter.startswith("00_") and self.policy.of_chapter(chapter).weight
            for chapter in self.receipts
        )
        told = Memory(gradebook, f"columns of {self.sheet.label}")
        return choose(self.sheet, self.request, told, titles, self.receipts, zero_counts)

    def _from_earlier_runs(self, gradebook: Gradebook) -> dict[str, Target]:
        """What went into this same download is filled in again, from today's marks."""
        taken = {target.column for target in self.asked.values()}
        earlier = Memory(gradebook, "downloads").get(self.download) or {}
        return {
            chapter: Target(**target)
            for chapter, target in earlier.items()
            if target["column"] not in taken and chapter in (*self.receipts, TERM)
        }

    def _match(self, chapter: str, target: Target) -> Matches:
        column = columns.named_column(self.sheet, target.id_column) if target.id_column else None
        matches = match_rows(self.sheet, self.roster, self.receipts.get(chapter, {}), column)
        if not matches.students:
            examples = "; ".join((matches.doubts + matches.strangers)[:2])
            raise CourseError(
                f"No row of {self.sheet.path.name} is surely a student of this class: {examples}. "
                "Name the column of their ids with --id-column, or run `nncourse roster` on it."
            )
        return matches

    def learn_times(self) -> bool:
        """Take the times of handing in from Moodle's worksheet. Returns whether any was new."""
        if not isinstance(self.sheet, Worksheet):
            return False
        ((chapter, target),) = self.asked.items()
        if chapter not in self.room.chapters():
            return False
        rows, receipts, zone = self.matches[chapter], self.receipts[chapter], self.policy.timezone
        with self.room.gradebook() as gradebook:
            is_new = learn(gradebook, chapter, self.sheet, target.column, rows, receipts, zone)
            gradebook.db.commit()
        return is_new

    def write(self, outcomes: Sequence[Outcome]) -> list[str]:
        """Returns the lines for the instructor."""
        term = term_marks(outcomes, self.policy, self.room.chapters())
        lines = [f"{self.sheet.path.name} is read as {self.sheet.label}."]
        cells: dict[tuple[int, int], marks.Value] = {}
        with self.room.gradebook() as gradebook:
            for chapter, target in self.targets.items():
                heading = self.sheet.header[target.column]
                sent = Memory(gradebook, f"sent as {chapter} to {heading}"[:255])
                column = marks.Column(self.sheet, target, self.download, sent)
                column.fill(self.matches[chapter].students, _marks(chapter, outcomes, term))
                cells |= {(line, target.column): value for line, value in column.cells.items()}
                lines += _about(chapter, column, term)
            files, folder = contents_of(self.sheet, cells), self.room.root / paths.EXPORT
            lines += save(folder, files, self.download, Memory(gradebook, "exported"))
            targets = {chapter: asdict(target) for chapter, target in self.targets.items()}
            Memory(gradebook, "downloads").set(self.download, targets)
            gradebook.db.commit()
        left = [c for c in self.receipts if c not in self.targets]
        if left and not (self.request.chapters or isinstance(self.sheet, Worksheet)):
            lines.append(f"No column was found for {', '.join(left)}. Name one with --column.")
        lines += dict.fromkeys(
            line for each in self.matches.values() for line in self._one_sided(each)
        )
        counted = {o.assignment for mark in term.values() for o in mark.due if TERM in self.targets}
        lines += held_lines(o for o in outcomes if o.assignment in {*self.targets, *counted})
        uploads = {list(files)[-1]: self.sheet.upload_advice} | self._write_zips(outcomes, term)
        lines.append(f"Upload these from {folder}, in this order:")
        return lines + [f"  {n}. {name}: {how}" for n, (name, how) in enumerate(uploads.items(), 1)]

    def _one_sided(self, matches: Matches) -> Iterator[str]:
        more = len(matches.strangers) - _NAMED
        lists = {
            "Only in the sheet": matches.strangers[:_NAMED] + [f"and {more:,} more"] * (more > 0),
            "Only in the class": sorted(self.roster.students.keys() - matches.students.values()),
            "In doubt, and left as it is (--id-column may settle it)": matches.doubts,
            "Matched by name alone": matches.by_name,
        }
        yield from (f"{title}: {', '.join(each)}." for title, each in lists.items() if each)

    def _write_zips(self, outcomes: Sequence[Outcome], term: dict[str, TermMark]) -> dict[str, str]:
        """A page that shows a held mark stays behind."""
        uploads: dict[str, str] = {}
        for name in self.targets:
            own = [outcome for outcome in outcomes if outcome.assignment == name]
            ready = [o.student_id for o in own if not o.holds or _page_has_no_mark(o)]
            if name == TERM:
                ready = [student for student, mark in term.items() if mark.percent is not None]
            receipts = self.receipts.get(name) or dict.fromkeys(self.roster.students, Receipt())
            students = [self.roster.students[id] for id in ready]
            rows = self.matches[name].students
            uploads |= write_zips(self.room.root, name, students, receipts, self.sheet, rows)
        return uploads


def _page_has_no_mark(outcome: Outcome) -> bool:
    return outcome.score is None and not outcome.is_from_a_sheet


def _marks(
    chapter: str, outcomes: Sequence[Outcome], term: dict[str, TermMark]
) -> dict[str, marks.Mark]:
    if chapter == TERM:
        return {student: marks.term_mark(mark) for student, mark in term.items()}
    own = [outcome for outcome in outcomes if outcome.assignment == chapter]
    if not own[0].max_score and not own[0].is_from_a_sheet:
        raise CourseError(f"{chapter} is worth no points, so it has no marks to export.")
    return {outcome.student_id: marks.chapter_mark(outcome) for outcome in own}


def _about(chapter: str, column: marks.Column, term: dict[str, TermMark]) -> Iterator[str]:
    place, most = columns.listed(column.sheet, [column.target.column]), number(column.target.out_of)
    yield f"{chapter}: {len(column.cells)} mark(s) out of {most} in column {place}."
    if chapter == TERM:
        counted = sorted({outcome.assignment for mark in term.values() for outcome in mark.due})
        yield f"  It counts: {', '.join(counted) or 'nothing yet'}."
        notes = Counter(mark.note for mark in term.values() if mark.note)
        yield from (f"  For {count} student(s): {note}" for note, count in notes.items())
    yield from (f"  {remark}: {', '.join(ids)}." for remark, ids in column.remarks.items())
