"""Set a quiz in a class: make it, print it again, add papers to it, or replace it."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_tools import layout
from course_tools.classroom import paths, sheets
from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.quizzes import folder as folders
from course_tools.quizzes import key, stored
from course_tools.quizzes.files import MARKS_SHEET, write_marks_sheet
from course_tools.quizzes.pages import pages
from course_tools.quizzes.questions import Question, bank
from course_tools.quizzes.quiz import MAX_PAPERS, Quiz, Request
from course_tools.quizzes.selection import select
from course_tools.students.roster import Student, read_students


@dataclass
class Setting:
    """Its steps yield the lines for the instructor."""

    room: Classroom
    name: str
    request: Request

    @cached_property
    def folder(self) -> Path:
        sheets.check_name(self.room, self.name)
        return paths.quiz_folder(self.room.root, self.name)

    @cached_property
    def bank(self) -> list[Question]:
        chapters = self.request.chapters or sorted({*layout.chapters(), *self.room.chapters()})
        return bank(chapters, self.room.root / paths.QUESTIONS)

    @cached_property
    def students(self) -> list[Student]:
        return read_students(self.room.root)

    @cached_property
    def met(self) -> dict[str, str]:
        return folders.met_in(self.room.root, but=self.folder)

    def listing(self) -> Iterator[str]:
        for question in self.bank:
            asked = f"  asked in {self.met[question.name]}" if question.name in self.met else ""
            yield f"{_line(question)}{asked}"

    def run(self, papers: int | None, may_replace: bool) -> Iterator[str]:
        if papers is not None and not 1 <= papers <= MAX_PAPERS:
            raise CourseError(f"A quiz has from 1 to {MAX_PAPERS} papers, not {papers}.")
        if not self.folder.exists() or not any(self.folder.iterdir()):
            yield from self._new(papers)
            return
        kept = stored.restore(self.folder)
        quiz, digests = kept or self._of_format_2()
        has_more = bool(quiz and papers and papers > len(quiz.papers))
        if may_replace and not (quiz and quiz.request == self.request and has_more):
            yield from self._new(papers)
        elif quiz is None:
            yield from self._as_its_files_are(papers)
        elif quiz.request != self.request or papers and papers < len(quiz.papers):
            raise self._refusal("this would make another quiz")
        else:
            wanted = papers or (len(self.students) if kept else 0)
            yield from self._again(quiz, digests, wanted, may_replace)

    def _new(self, papers: int | None) -> Iterator[str]:
        if self.name in sheets.names(self.room):
            raise CourseError(f"The class has marks for {self.name}. Choose another name.")
        if not (papers := papers or len(self.students)):
            raise CourseError("The roster is empty. Run `nncourse roster`, or give --papers N.")
        if papers > MAX_PAPERS:
            raise CourseError(f"A quiz has at most {MAX_PAPERS} papers. Give --papers N.")
        seed = secrets.token_hex(16)
        asked = select(self.bank, seed, self.request, self.met)
        quiz = Quiz(self.name, self.request, seed, asked).with_papers(papers, asked)
        if self.folder.exists() and any(self.folder.iterdir()):
            yield f"The earlier quiz is now {folders.keep_a_copy(self.folder, move=True).name}."
        folders.save(quiz, self.students, self.folder, {}, renew=True)
        yield from _about(quiz, f"Wrote {self.folder}.")
        yield f"Type the students' answers into {self.folder / MARKS_SHEET}, for `nncourse marks`."
        if unasked := [c for c in self.request.chapters if all(q.chapter != c for q in asked)]:
            yield f"No question is from {', '.join(unasked)}."
        repeats = (q for q in asked if q.name in self.met and q.name not in self.request.only)
        if again := ", ".join(f"{q.name} (in {self.met[q.name]})" for q in repeats):
            yield f"New questions have run out. The class has met these before: {again}."

    def _again(
        self, quiz: Quiz, digests: dict[str, str], papers: int, may_replace: bool
    ) -> Iterator[str]:
        had, edits = len(quiz.papers), set(folders.edited(self.folder, digests)) - {MARKS_SHEET}
        said = ""
        if papers > had:
            if edits and not may_replace:
                raise CourseError(
                    f"{self.folder} has {had} papers, and making it {papers} would undo any edits "
                    f"to {', '.join(sorted(edits))}. Nothing was written. To keep it as it is, add "
                    f"--papers {had}. To add the papers, and keep a copy of those files, add "
                    f"--papers {papers} --replace."
                )
            quiz = quiz.with_papers(papers, self._generators(quiz))
            if may_replace:
                copy = folders.keep_a_copy(self.folder, move=False)
                yield f"The earlier files are in {copy.name}."
            said = f"Added papers {had + 1} to {papers} in {self.folder}. The rest are unchanged."
        written = folders.save(quiz, self.students, self.folder, digests, renew=papers > had)
        if said and MARKS_SHEET not in written:
            said += f" Add a row to {MARKS_SHEET} for each new student."
        renewed = f" Wrote {', '.join(written)}." if written else ""
        yield from _about(quiz, said or f"{self.folder} already holds this quiz.{renewed}")

    def _generators(self, quiz: Quiz) -> list[Question]:
        today = {(q.name, q.kind, q.points): q for q in self.bank}
        if gone := [q.name for q in quiz.questions if (q.name, q.kind, q.points) not in today]:
            raise CourseError(
                f"No paper can be added, since the question {gone[0]} has changed or gone. "
                "Make a second quiz under another name."
            )
        return [today[q.name, q.kind, q.points] for q in quiz.questions]

    def _of_format_2(self) -> tuple[Quiz | None, dict[str, str]]:
        """It did not store its request, so one that fits its key is taken for it."""
        quiz = None
        if self._fits_its_key():
            quiz = stored.drawn_again(
                self.folder, key.read_key(self.folder), self.bank, self.request
            )
        return quiz, dict.fromkeys(
            (path.name for path in self.folder.glob("*.*")), ""
        )  # maybe edited

    def _fits_its_key(self) -> bool:
        if not (self.folder / key.FILE).exists():
            return False
        lines = next(iter(key.read_key(self.folder).values()))
        known = {question.name for question in self.bank}
        return self.request.questions in (None, len(lines)) and any(n.name in known for n in lines)

    def _as_its_files_are(self, papers: int | None) -> Iterator[str]:
        answers = key.read_key(self.folder) if self._fits_its_key() else {}
        if not answers or papers not in (None, len(answers)):
            raise self._refusal("this would make another quiz")
        if not (self.folder / MARKS_SHEET).exists():
            kinds = [line.kind for line in next(iter(answers.values()))]
            write_marks_sheet(kinds, self.students, self.folder)
        yield f"{self.folder} already holds this quiz."

    def _refusal(self, why: str) -> CourseError:
        return CourseError(
            f"{self.folder} may have been printed, and {why}. Nothing was written. "
            "Choose another name, or add --replace, which keeps a copy."
        )


def _line(question: Question) -> str:
    cost = f"{question.points} points  {question.minutes} min"
    return f"{question.name:36}{question.kind:8}{cost}  {question.chapter}"


def _about(quiz: Quiz, done: str) -> Iterator[str]:
    yield from (f"{number:>2}. {_line(q)}" for number, q in enumerate(quiz.questions, start=1))
    yield done
    yield (
        f"{len(quiz.papers)} paper(s) of {quiz.points} points, about {quiz.minutes} minutes, "
        f"on {len(pages(quiz)) // 2} sheet(s) each."
    )
