"""`quiz.json`: all that was drawn, so that no later version of the course changes a quiz."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from course_tools.atomic import write_whole
from course_tools.errors import CourseError
from course_tools.quizzes.key import Key
from course_tools.quizzes.questions import Question
from course_tools.quizzes.quiz import Quiz, Request
from course_tools.quizzes.variants import Option, Variant, variants

FILE = "quiz.json"


@dataclass
class _Column:
    name: str
    kind: str
    points: int
    minutes: int
    chapter: str
    variants: list[tuple[str, tuple[str, ...], str, tuple[Option, ...]]]


@dataclass
class _Stored:
    request: Request
    seed: str
    codes: dict[int, str]
    columns: list[_Column]
    digests: dict[str, str] = field(default_factory=dict)  # of the files, as they were written


_JSON = TypeAdapter(_Stored)


def store(quiz: Quiz, digests: dict[str, str], folder: Path) -> None:
    columns = [
        _Column(
            *(q.name, q.kind, q.points, q.minutes, q.chapter),
            [(v.text, v.solution, v.answer, v.options) for v in column],
        )
        for q, column in quiz.columns()
    ]
    stored = _Stored(quiz.request, quiz.seed, quiz.codes, columns, digests)
    write_whole(folder / FILE, _JSON.dump_json(stored))


def restore(folder: Path) -> tuple[Quiz, dict[str, str]] | None:
    """The quiz, and the digests of its files."""
    if not (folder / FILE).exists():
        return None
    try:
        stored = _JSON.validate_json((folder / FILE).read_bytes())
    except ValidationError:
        raise CourseError(f"{folder / FILE} is damaged. Put back a copy of it.") from None
    questions = [
        Question(c.name, c.kind, c.points, c.minutes, "", (), None, chapter=c.chapter)
        for c in stored.columns
    ]
    columns = [[Variant(q, *v) for v in c.variants] for q, c in zip(questions, stored.columns)]
    quiz = Quiz(folder.name, stored.request, stored.seed, questions, list(zip(*columns)))
    return replace(quiz, codes=stored.codes), stored.digests


def drawn_again(folder: Path, key: Key, bank: list[Question], request: Request) -> Quiz | None:
    """A quiz of format 2 stored only its files. None if today's generators give other answers."""
    secret, by_name = folder.with_name("secret-seed.txt"), {each.name: each for each in bank}
    pages = [path.read_text(encoding="utf-8", errors="replace") for path in folder.glob("*.html")]
    code = re.search(r"· ([0-9a-f]{6})\b", "".join(pages))
    names = [line.name for line in key[min(key)]]
    if not (code and secret.exists() and by_name.keys() >= set(names)):
        return None
    seed = f"{secret.read_text(encoding='utf-8-sig', errors='replace').strip()}/{folder.name}"
    request = replace(request, lang="zh" if '<html lang="zh' in pages[0] else "en")
    questions = [by_name[name] for name in names]
    papers = list(zip(*(variants(each, seed, len(key), request.lang) for each in questions)))
    for paper, lines in zip(papers, key.values()):
        if any(v.options and v.answer != line.answer for v, line in zip(paper, lines)):
            return None
    return Quiz(folder.name, request, seed, questions, papers, {len(papers): code[1]})
