"""A page for each student's paper: their answers, the mistakes that those show, and the working."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from course_lib.i18n import translator
from course_tools import markup
from course_tools.classroom import paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.sheets import Row, TakenSheet
from course_tools.marking.scores import PAPER
from course_tools.marking.typed import number_in
from course_tools.quizzes.key import Key
from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import LETTERS, Variant
from course_tools.results.pages import points, write_page
from course_tools.students.index import Index


def write_pages(
    room: Classroom, name: str, taken: TakenSheet, roster: Index, quiz: Quiz | None, key: Key
) -> None:
    lang = quiz.lang if quiz else room.language()
    _ = translator(lang)
    for student in roster.students.values():
        page, row = paths.feedback_page(room.root, student.id, name), taken.rows.get(student.id)
        if row is None or row.score is None or not row.answers:
            page.unlink(missing_ok=True)
            continue
        paper = int(number_in(row.cells[PAPER]) or 0)
        write_page(
            page,
            "paper.html",
            language=lang,
            title=name,
            _=_,
            student=student,
            paper=paper,
            total=points(row.score, taken.out_of, _),
            sections=list(_sections(row, paper, quiz, key, _)),
        )


def _sections(
    row: Row, paper: int, quiz: Quiz | None, key: Key, _: Callable[[str], str]
) -> Iterator[dict[str, object]]:
    variants = quiz.papers[paper - 1] if quiz and paper <= len(quiz.papers) else ()
    for n, (answer, line) in enumerate(zip(row.answers, key[paper])):
        variant = variants[n] if n < len(variants) else None
        # Where the instructor has corrected the key, the stored working leads somewhere else.
        is_as_drawn = variant and (answer.is_written or _is_same(variant.answer, line.answer))
        yield {
            "state": "full" if answer.score >= answer.most else "lost",
            "verdict": points(answer.score, answer.most, _),
            "asked": variant and _asked(variant),
            "typed": "" if answer.is_blank else row.cells.get(f"q{n + 1}_answer", ""),
            "right": "" if answer.is_written else line.answer,
            "answer": answer,
            "steps": [markup.prose(s) for s in variant.solution] if variant and is_as_drawn else [],
        }


def _is_same(drawn: str, in_key: str) -> bool:
    return drawn == in_key or number_in(drawn) == number_in(in_key) is not None


def _asked(variant: Variant) -> Markup:
    choices = variant.options if variant.question.kind == "choose" else ()
    lines = (f"**{letter}.** {choice.shown}" for letter, choice in zip(LETTERS, choices))
    return markup.prose("\n\n".join([variant.text, "  \n".join(lines)]))
