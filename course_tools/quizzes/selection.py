"""Which of the bank's questions a quiz asks."""

from collections import Counter
from collections.abc import Container, Sequence
from difflib import get_close_matches
from itertools import combinations

from course_tools.errors import CourseError
from course_tools.quizzes.drawing import Draw
from course_tools.quizzes.questions import KINDS, Question
from course_tools.quizzes.quiz import Request

USUAL_COUNT = 6
_TRIES = 40


def select(
    bank: list[Question], seed: str, request: Request, met: Container[str] = ()
) -> list[Question]:
    """No question gives another away. Those that the class has `met` come last."""
    allowed = _allowed(bank, request.only, request.without)
    named = [question for question in allowed if question.name in request.only]
    for one, other in combinations(named, 2):
        if one.clashes_with(other):
            raise CourseError(
                f"{one.name} and {other.name} cannot share a paper, since one gives the other "
                "away. Ask for one of them."
            )
    count = request.questions
    if count is None:
        count = max(USUAL_COUNT, len({question.chapter for question in allowed}), len(named))
    elif count < 1:
        raise CourseError("--questions must be 1 or more.")
    elif count < len(named):
        raise CourseError(f"--only names {len(named)} questions, but --questions is {count}.")
    draw, others = Draw(seed), [question for question in allowed if question not in named]
    best: list[Question] = []
    # An early pick can shut out many later ones, so several orders are tried.
    for _ in range(_TRIES):
        picked = _spread(named, draw.shuffled(others), count, met)
        best = max(best, picked, key=lambda each: _merit(each, met))
        is_varied = len(_kinds(best)) == min(count, len(_kinds(allowed)))
        if len(best) == count and is_varied and not any(q.name in met for q in best[len(named) :]):
            break
    if request.questions and len(best) < count:
        raise CourseError(
            f"You asked for {count} questions, but only {len(best)} were found of which none gives "
            "another away. Ask for fewer, or name more chapters."
        )
    return sorted(best, key=bank.index)


def _allowed(bank: list[Question], only: Sequence[str], without: Sequence[str]) -> list[Question]:
    """`only` and `without` hold names and kinds."""
    known = [*KINDS, *(question.name for question in bank)]
    for word in (word for word in (*only, *without) if word not in known):
        guess = "".join(f" Did you mean {each}?" for each in get_close_matches(word, known, 1))
        raise CourseError(f"These chapters have no question {word!r}.{guess} --list shows them.")
    allowed = [
        question
        for question in bank
        if question.name in only or not only or question.kind in only
        if question.name not in without and (question.name in only or question.kind not in without)
    ]
    if not allowed:
        raise CourseError("No question is left to ask in these chapters. --list shows them.")
    return allowed


def _merit(picked: list[Question], met: Container[str]) -> tuple[int, ...]:
    chapters = {question.chapter for question in picked}
    new = sum(question.name not in met for question in picked)
    return len(picked), len(chapters), new, len(_kinds(picked))


def _kinds(questions: list[Question]) -> set[str]:
    return {question.kind for question in questions}


def _spread(
    first: list[Question], left: list[Question], count: int, met: Container[str]
) -> list[Question]:
    """Each chapter gets one. Then come new questions, of the rarest chapter and kind."""
    picked = list(first)
    while len(picked) < count:
        left = [q for q in left if not any(q is p or q.clashes_with(p) for p in picked)]
        if not left:
            break
        used = Counter(word for each in picked for word in (each.chapter, each.kind))
        picked.append(
            min(
                left,
                key=lambda q: (q.chapter in used, q.name in met, used[q.chapter], used[q.kind]),
            )
        )
    return picked
