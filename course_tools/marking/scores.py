"""Mark each row. A cell that cannot be read holds the row, and never counts as 0."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from course_lib.i18n import Text
from course_tools.classroom.sheets import Answer, Doubt, Row
from course_tools.errors import CourseError
from course_tools.marking.typed import is_none, number_in, plain
from course_tools.quizzes.files import TOLERANCE
from course_tools.quizzes.key import Key, Line, is_written
from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import LETTERS, Option
from course_tools.spreadsheet import number

PAPER = "paper"
_DATES = range(46_000, 48_000)  # A spreadsheet makes such a number of a fraction like 3/4.
_CORRECT = Text("Correct it, and take the sheet in again.")
_BLANK = Text("{heading} is blank.")


def mark_column(row: Row, out_of: float) -> None:
    ((heading, cell),) = row.cells.items()
    row.doubts = _doubled(row)
    points = _points(heading, cell, out_of)
    if isinstance(points, Doubt):
        row.doubts.append(points)
    row.score = None if row.doubts or isinstance(points, Doubt) else points


def mark_papers(rows: Mapping[str, Row], key: Key, quiz: Quiz | None, are_shared: bool) -> None:
    """`quiz` names the mistakes."""
    holders = defaultdict(list)
    for student, row in rows.items():
        holders[number_in(row.cells[PAPER])].append(student)
    for row in rows.values():
        paper, row.answers, row.doubts = number_in(row.cells[PAPER]), [], _doubled(row)
        if is_absent(row):
            pass
        elif is_none(row.cells[PAPER]):
            reason = Text("paper is “-”, for an absence, but the row has answers.")
            row.doubts.append(Doubt.of(reason, _CORRECT))
        elif paper not in key:
            row.doubts.append(_no_such_paper(row.cells[PAPER], len(key)))
        else:
            if holders[paper][1:] and not are_shared:
                row.doubts.append(_claimed_twice(int(paper), holders[paper]))
            _mark_paper(row, int(paper), key[int(paper)], quiz)
        row.score = None if row.doubts else sum(answer.score for answer in row.answers)


def is_absent(row: Row) -> bool:
    cells = row.cells.values()
    return is_none(row.cells.get(PAPER, "")) and all(is_none(c) or not c for c in cells)


def agreement(rows: Iterable[Row], key: Key) -> int:
    """How many of their numbers are this key's. A letter agrees too often by chance."""
    return sum(
        value == number_in(line.answer)
        for row in rows
        for n, line in enumerate(key.get(int(number_in(row.cells[PAPER]) or 0), ()), start=1)
        if (value := number_in(row.cells.get(f"q{n}_answer", ""))) is not None
    )


def _mark_paper(row: Row, paper: int, lines: Sequence[Line], quiz: Quiz | None) -> None:
    for n, line in enumerate(lines, start=1):
        has_options = quiz and paper <= len(quiz.papers) and n <= len(quiz.questions)
        options = quiz.papers[paper - 1][n - 1].options if quiz and has_options else ()
        marked = _answer(f"q{n}", row.cells, line, options)
        if isinstance(marked, Doubt):
            row.doubts.append(marked)
        else:
            row.answers.append(marked)


def _answer(
    label: str, cells: Mapping[str, str], line: Line, options: Sequence[Option]
) -> Answer | Doubt:
    """Points that are typed beside an answer are given in place of the key's."""
    answer = Answer(question=line.name, score=0, most=line.points, is_written=is_written(line.kind))
    typed, given = cells.get(f"{label}_answer", ""), cells.get(f"{label}_points", "")
    answer.is_blank = is_none(given if answer.is_written else typed)
    if typed and not answer.is_blank and not answer.is_written:
        judge = _letter if line.kind == "choose" else _number
        if isinstance(found := judge(f"{label}_answer", typed, line, options), Doubt):
            return found
        answer.score, answer.mistake = line.points * found[0], found[1]
    if answer.is_written or given:
        points = 0 if is_none(given) else _points(f"{label}_points", given, line.points)
        if isinstance(points, Doubt):
            return points
        answer.score = points
    elif not typed:
        step = Text("Type the student's answer, or - for none, and take the sheet in again.")
        return Doubt.of(_BLANK, step, heading=f"{label}_answer")
    return answer


def _letter(
    heading: str, typed: str, line: Line, options: Sequence[Option]
) -> tuple[bool, str] | Doubt:
    letter, right = plain(typed).strip("().").upper(), plain(line.answer).upper()
    if right not in list(LETTERS):
        raise CourseError(f"key.csv gives {line.answer!r} for {line.name}, which is no letter.")
    if letter not in list(LETTERS):
        reason = Text("{heading} is “{typed}”, which is none of the letters A to D.")
        step = Text("Type one letter, or - if the student gave none or several.")
        return Doubt.of(reason, step, heading=heading, typed=typed)
    return letter == right, options[
        LETTERS.index(letter)
    ].mistake if options and letter != right else ""


def _number(
    heading: str, typed: str, line: Line, options: Sequence[Option]
) -> tuple[bool, str] | Doubt:
    value, right = number_in(typed), number_in(line.answer)
    if right is None:
        raise CourseError(f"key.csv gives {line.answer!r} for {line.name}, which is no number.")
    is_known = any(
        _is_near(value or 0, number_in(n)) for n in (line.answer, *(o.plain for o in options))
    )
    if value is None or (value in _DATES and not is_known):
        reason = Text("{heading} is “{typed}”, which is not plainly one number.")
        step = Text("Type it as a decimal such as -0.75, or - if the student gave no number.")
        return Doubt.of(reason, step, heading=heading, typed=typed)
    if _is_near(value, right):
        return True, ""
    return False, next((o.mistake for o in options if _is_near(value, number_in(o.plain))), "")


def _is_near(value: float, other: float | None) -> bool:
    return other is not None and abs(value - other) < TOLERANCE


def _points(heading: str, cell: str, most: float) -> float | Doubt:
    if not cell:
        step = Text("Type the points, 0 if there are none, and take the sheet in again.")
        return Doubt.of(_BLANK, step, heading=heading)
    if (points := None if "/" in cell else number_in(cell)) is None:
        step = Text("Type the points, or excuse the student in policy.toml.")
        return Doubt.of(Text("{heading} is “{typed}”."), step, heading=heading, typed=cell)
    if not 0 <= points <= most:
        reason = Text("{heading} is {typed}, which is not between 0 and {most}.")
        return Doubt.of(reason, _CORRECT, heading=heading, typed=cell, most=number(most))
    return points


def _no_such_paper(typed: str, papers: int) -> Doubt:
    step = Text("Type the paper's number, from 1 to {papers}, and take the sheet in again.")
    reason = Text("{heading} is “{typed}”.") if typed else _BLANK
    return Doubt.of(reason, step, heading=PAPER, typed=typed, papers=papers)


def _claimed_twice(paper: int, students: Sequence[str]) -> Doubt:
    return Doubt.of(
        Text("Paper {paper} stands beside several students: {students}."),
        Text("Correct the number. If you gave out copies of a paper, add --shared-papers."),
        paper=paper,
        students=", ".join(sorted(students)),
    )


def _doubled(row: Row) -> list[Doubt]:
    reason = Text("The sheet has two different rows for this student.")
    return [Doubt.of(reason, _CORRECT)] if row.is_doubled else []
