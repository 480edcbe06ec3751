"""The four kinds of question, and reading the files that hold them."""

import re
import runpy
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from course_lib.i18n import LANGUAGES, Text
from course_tools import layout
from course_tools.authoring import catalogue, po
from course_tools.errors import CourseError
from course_tools.quizzes import course_code
from course_tools.quizzes.drawing import Draw
from course_tools.quizzes.notation import Wording, in_language, pair

KINDS = ("work", "choose", "bug", "reason")
_PART = re.compile(r"(?<=[.?。？]) ?(?=\([a-e]\) )")  # such as "(b)", which gets a line of its own
Generator = Callable[[Draw], dict[str, Any]]
Names = str | Sequence[str]


@dataclass(frozen=True)
class Question:
    name: str
    kind: str
    points: int
    minutes: int
    ask: Wording
    solution: Sequence[Wording]  # of a written answer, a line for each point
    generator: Generator | None  # A stored quiz keeps only what was drawn.
    gives_away: Sequence[str] = ()  # the questions that its text or its choices would answer
    path: Path = Path()
    chapter: str = ""

    def clashes_with(self, other: "Question") -> bool:
        return other.name in self.gives_away or self.name in other.gives_away


_being_read: list[list[Question]] = []


def _declared(
    kind: str, points: int, minutes: int, ask: Wording, solution: Sequence[Wording], names: Names
) -> Callable[[Generator], Generator]:
    def declare(generator: Generator) -> Generator:
        name, given = generator.__name__, (names,) if isinstance(names, str) else tuple(names)
        _being_read[-1].append(
            Question(name, kind, points, minutes, ask, solution, generator, given)
        )
        return generator

    return declare


def work(
    *, ask: Wording, solution: Wording, minutes: int = 3, points: int = 2, gives_away: Names = ()
) -> Callable:
    """The generator gives a number as `answer`, and may give `wrong`, by message."""
    return _declared("work", points, minutes, ask, [solution], gives_away)


def choose(
    *, ask: Wording, solution: Wording, minutes: int = 3, points: int = 2, gives_away: Names = ()
) -> Callable:
    """The generator gives `answer`, and three or more `wrong` ones by message."""
    return _declared("choose", points, minutes, ask, [solution], gives_away)


def reason(
    *, ask: Wording, scheme: Sequence[Wording], minutes: int = 5, gives_away: Names = ()
) -> Callable:
    """A written answer. Each line of the scheme is a step of the solution, and earns a point."""
    english, chinese = (_PART.sub("  \n", in_language(ask, lang)) for lang in LANGUAGES)
    return _declared("reason", len(scheme), minutes, (english, chinese), scheme, gives_away)


_FIND = pair(Text("One line is wrong. Say what the mistake is, and write the line correctly."))
_ANSWER = Text("line <<line>>: <<mended>>")
_MENDING = [
    Text("Line <<line>> is wrong. <<message>>"),
    Text("It should be `<<mended>>`. Any other change that mends the function earns both points."),
]


def bug(
    name: str, exercise: str, *phrases: str, ask: Wording, minutes: int = 3, gives_away: Names = ()
) -> None:
    """The exercise's answer, with one of these mistakes in it. `ask` says what it should do."""

    def generator(draw: Draw) -> dict[str, Any]:
        message, lines, index, mended = course_code.with_bug(exercise, draw.one_of(*phrases))
        listing = "\n".join(f"{i:>2}  {line}" for i, line in enumerate(lines, start=1))
        found = {"message": message, "line": index + 1, "mended": mended, "listing": listing}
        return found | {"answer": pair(_ANSWER)}

    english, chinese = (in_language(ask, lang) for lang in LANGUAGES)
    code = "\n\n```\n<<listing>>\n```"
    whole = (f"{english} {_FIND[0]}{code}", f"{chinese}{_FIND[1]}{code}")
    mending = [pair(step) for step in _MENDING]
    generator.__name__ = name
    _declared("bug", 2, minutes, whole, mending, gives_away)(generator)


def translated(quiz_file: str) -> Callable[[str], tuple[str, str]]:
    """For the course's own questions: pairs an English text with that in the chapter's quiz.po."""
    chinese = po.read(catalogue.quiz_po(Path(quiz_file).parent.name, "zh"))
    return lambda english: (english, chinese.get(english) or english)


@contextmanager
def blaming(path: Path, name: str = "") -> Iterator[None]:
    """An instructor's slip in a file of questions is told by its line, with no traceback."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        kind = "" if isinstance(error, CourseError) else f"{type(error).__name__}: "
        place = ", ".join(filter(None, [str(path), *lines[-1:], name]))
        raise CourseError(f"{place}: {kind}{error}") from error


def read(path: Path, chapter: str) -> list[Question]:
    found: list[Question] = []
    _being_read.append(found)
    try:
        with blaming(path):
            runpy.run_path(str(path))
    finally:
        _being_read.pop()
    return [replace(question, path=path, chapter=chapter) for question in found]


def bank(chapters: Sequence[str], own: Path | None = None) -> list[Question]:
    """The course's questions, and those in the folder `own`, in the chapters' order."""
    own_files = sorted(own.glob("[!._]*.py")) if own else []
    if stray := [path for path in own_files if not path.name[0].isdigit()]:
        raise CourseError(f"{stray[0]} belongs to no chapter. Name it like 04_{stray[0].name}.")
    chapter_of: dict[Path, str] = {}
    for chapter in chapters:
        paths = [path for path in [layout.chapter_file(chapter, "quiz.py")] if path.exists()]
        paths += [path for path in own_files if _number(path.stem) == _number(chapter)]
        chapter_of |= dict.fromkeys(paths, chapter)  # Two chapters may have one number.
    found: dict[str, Question] = {}
    for path, chapter in chapter_of.items():
        for question in read(path, chapter):
            if question.name in (*found, *KINDS):
                raise CourseError(f"{path}: the name {question.name} is taken. Choose another.")
            found[question.name] = question
    return list(found.values())


def _number(name: str) -> str:
    return name.partition("_")[0].zfill(2)
