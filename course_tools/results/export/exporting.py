"""One export, from the class's outcomes to the files and what is said about them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.receipts import Receipt, read_receipt
from course_tools.errors import CourseError
from course_tools.marks.outcomes import Outcome
from course_tools.policy import read_policy
from course_tools.results.export import columns, marks
from course_tools.results.export.choosing import TERM, choose, titles_of
from course_tools.results.export.people import Matches, Register, match_rows
from course_tools.results.export.saving import save
from course_tools.results.export.sheet import Sheet, open_table, participant_number, understand
from course_tools.results.export.zips import write_zips
from course_tools.results.term import term_marks
from course_tools.spreadsheet import Table, number
from course_tools.students.roster import read_students

_KINDS = {
    "canvas": "Canvas's gradebook",
    "worksheet": "Moodle's grading worksheet",
    "gradebook": "Moodle's gradebook",
    "list": "a class list",
}


@dataclass(frozen=True)
class Request:
    sheet: Path
    chapters: Sequence[str] = ()
    columns: Sequence[str] = ()
    id_column: str | None = None
    out_of: float | None = None
    zero_missing: bool = False
    encoding: str | None = None

    def table(self, room: Classroom) -> Table:
        if self.sheet.resolve().parent == room.root / paths.EXPORT:
            raise CourseError(f"The result would replace {self.sheet}. Move it out of export/.")
        return open_table(self.sheet, self.encoding)


def export_class(room: Classroom, outcomes: Sequence[Outcome], request: Request) -> list[str]:
    """Returns the lines for the instructor. Nothing is written until every column is settled."""
    job = _Export(room, outcomes, request)
    cells: dict[tuple[int, int], float | str] = {}
    lines = [f"{request.sheet.name} is read as {_KINDS[job.sheet.kind]}."]
    chosen = job.chosen_columns()
    matches = {chapter: job.match(chapter) for chapter in chosen}
    for chapter, column in chosen.items():
        filled, said = job.fill(chapter, column, matches[chapter])
        cells |= {(line, column): value for line, value in filled.items()}
        lines += said
    if not request.chapters and (left := [c for c in job.by_chapter if c not in chosen]):
        lines.append(f"No column was found for {', '.join(left)}. Name one with --column.")
    lines += dict.fromkeys(line for each in matches.values() for line in job.one_sided(each))

    folder = room.root / paths.EXPORT
    lines.append(f"Wrote in {folder}:")
    lines += [f"  {path.name}" for path in save(job.sheet, cells, folder)]
    for chapter in (chapter for chapter in chosen if chapter != TERM):
        lines += [f"  {line}" for line in job.write_zips(chapter, matches[chapter])]
    return lines


class _Export:
    def __init__(self, room: Classroom, outcomes: Sequence[Outcome], request: Request) -> None:
        self.room, self.outcomes, self.request = room, outcomes, request
        self.policy = read_policy(room)
        self.register = Register(read_students(room.root))
        self.sheet = understand(
            request.sheet, request.table(room), request.encoding, self.register.is_student
        )
        self.by_chapter: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in outcomes:
            self.by_chapter[outcome.assignment].append(outcome)
        self.receipts = {
            chapter: {o.student_id: read_receipt(room.root, o.student_id, chapter) for o in own}
            for chapter, own in self.by_chapter.items()
        }

    def chosen_columns(self) -> dict[str, int]:
        request = self.request
        unknown = [c for c in request.chapters if c != TERM and c not in self.receipts]
        if unknown or not self.receipts:
            where = f" of {unknown[0]}" if unknown else ""
            raise CourseError(f"No work{where} is graded yet. Take it in with `nncourse grade`.")
        titles = {chapter: titles_of(self.room.root, chapter) for chapter in self.room.chapters()}
        zero_counts = any(
            chapter.startswith("00_") and self.policy.of_chapter(chapter).weight
            for chapter in self.receipts
        )
        return choose(
            self.sheet, request.chapters, request.columns, titles, self.receipts, zero_counts
        )

    def match(self, chapter: str) -> Matches:
        name = self.request.id_column
        column = columns.named_column(self.sheet, name) if name else None
        matches = match_rows(self.sheet, self.register, self.receipts.get(chapter, {}), column)
        if not matches.students:
            examples = "; ".join((matches.doubts + matches.strangers)[:2])
            raise CourseError(
                f"No row of {self.sheet.path.name} is surely a student of this class: {examples}. "
                "Name the column of their ids with --id-column, or run `nncourse roster` on it."
            )
        return matches

    def fill(
        self, chapter: str, column: int, matches: Matches
    ) -> tuple[dict[int, float | str], list[str]]:
        if chapter == TERM:
            term = term_marks(self.outcomes, self.policy)
            full, ours = 100.0, {student: marks.term_mark(term[student]) for student in term}
        else:
            own, zero_missing = self.by_chapter[chapter], self.request.zero_missing
            full = own[0].max_score
            ours = {o.student_id: marks.chapter_mark(o, zero_missing) for o in own}
        if not full:
            raise CourseError(f"{chapter} is worth no points, so it has no marks to export.")
        stated = columns.maximum(self.sheet, column)
        if stated and self.sheet.maxima and self.request.out_of not in (None, stated):
            raise CourseError(f"The platform's maximum is {number(stated)}. Leave --out-of out.")
        out_of = self.request.out_of or stated or full
        rows = {line: (student, ours[student]) for line, student in matches.students.items()}
        cells, remarks = marks.fill(self.sheet, column, rows, full, out_of)
        if not (self.request.out_of or stated):
            remarks["The sheet gives NO MAXIMUM"] = [f"if it is not {number(full)}, give --out-of"]
        target = columns.listed(self.sheet, [column])
        return cells, [
            f"{chapter}: {len(cells)} mark(s) out of {number(out_of)} in column {target}.",
            *(f"  {remark}: {', '.join(students)}." for remark, students in remarks.items()),
        ]

    def one_sided(self, matches: Matches) -> Iterator[str]:
        absent = self.register.students.keys() - matches.students.values()
        lists = {
            "Only in the sheet": matches.strangers,
            "Only in the class": sorted(absent),
            "In doubt, and left as it is (--id-column may settle it)": matches.doubts,
            "Matched by name alone": matches.by_name,
        }
        yield from (f"{title}: {', '.join(each)}." for title, each in lists.items() if each)

    def write_zips(self, chapter: str, matches: Matches) -> list[str]:
        receipts = self.receipts[chapter]
        participants = _participants(self.sheet, matches, receipts)
        return write_zips(
            self.room.root, self.by_chapter[chapter], receipts, self.register.students, participants
        )


def _participants(
    sheet: Sheet, matches: Matches, receipts: Mapping[str, Receipt]
) -> dict[str, str]:
    """A number in a download may be a group's, which Moodle would take for some student's."""
    if sheet.kind == "worksheet":
        return {s: participant_number(sheet.rows[n][0]) for n, s in matches.students.items()}
    own = {student: receipts[student] for student in matches.students.values()}
    return {s: r.platform_id for s, r in own.items() if r.platform == "moodle" and not r.group}
