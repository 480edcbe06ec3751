"""One question on one set of numbers. Numbers that make it unfair are drawn again."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from course_tools.errors import CourseError
from course_tools.quizzes.drawing import Draw, Unfit, require
from course_tools.quizzes.notation import filled, in_language, is_friendly, is_text, plain, tex
from course_tools.quizzes.questions import Question, blaming

LETTERS = "ABCD"
_ATTEMPTS = 3000
_PRACTISED = 10


@dataclass(frozen=True)
class Option:
    """A choice or, where the student works the answer out, a result that they may reach."""

    shown: str  # Markdown
    plain: str
    mistake: str = ""  # none for the right one


@dataclass(frozen=True)
class Variant:
    question: Question
    text: str
    solution: tuple[str, ...]
    answer: str  # as key.csv has it
    options: tuple[Option, ...] = ()


def variants(
    question: Question,
    seed: str,
    count: int,
    lang: str,
    earlier: Sequence[Variant] = (),
    public: Container[str] = (),
) -> list[Variant]:
    """`earlier`, and more up to `count`. Neighbours differ, and `public` texts are avoided."""
    made = list(earlier)
    with blaming(question.path, question.name):
        for number in range(len(made), count):
            draw = Draw(f"{seed}/{question.name}/{number}")
            drawn = []
            for _ in range(30):  # A question may have only one variant, or one answer.
                drawn.append(_fit_variant(question, draw, lang))
                if not _likeness(drawn[-1], made[-2:], public):
                    break
            made.append(min(drawn, key=lambda variant: _likeness(variant, made[-2:], public)))
    return made


def for_practice(question: Question, lang: str) -> list[Variant]:
    """From a public seed. They are at most a third of those found, so papers have others."""
    if question.kind == "bug":  # Its code is an exercise's answer.
        return []
    found = {each.text: each for each in variants(question, "practice", 3 * _PRACTISED, lang)}
    return list(found.values())[: len(found) // 3]


def _likeness(variant: Variant, neighbours: list[Variant], public: Container[str]) -> int:
    """Worst is a neighbour's text, and least a number to copy. A letter is left to chance."""
    if any(variant.text == other.text for other in neighbours):
        return 3
    if variant.text in public:
        return 2
    is_copied = any(variant.answer == other.answer for other in neighbours)
    return int(is_copied and variant.question.kind == "work")


def _fit_variant(question: Question, draw: Draw, lang: str) -> Variant:
    faults: Counter[str] = Counter()
    for _ in range(_ATTEMPTS):
        try:
            return _variant(question, draw, lang)
        except Unfit as fault:
            faults[str(fault)] += 1
    raise CourseError(
        f"{_ATTEMPTS} draws gave no fair variant. Most often, {faults.most_common(1)[0][0]}."
    )


def _variant(question: Question, draw: Draw, lang: str) -> Variant:
    values = question.generator and question.generator(draw)
    if not isinstance(values, dict) or ("answer" not in values and question.kind != "reason"):
        raise CourseError("it must set `answer`, and end with `return locals()`.")
    answer, options = values.get("answer", ""), []
    if question.kind == "work" and (is_text(answer) or np.ndim(answer)):
        raise CourseError("the answer to work out must be one number.")
    require(is_text(answer) or is_friendly(answer), "the answer is unfit for hand work")
    short = filled(answer, values, lang, plain) if is_text(answer) else plain(answer)
    if question.kind in ("work", "choose"):
        options = _options(values, lang)
    if question.kind == "choose":
        options = _choices(options, draw)
        short = LETTERS[[option.mistake for option in options].index("")]
    solution = tuple(filled(step, values, lang) for step in question.solution)
    return Variant(question, filled(question.ask, values, lang), solution, short, tuple(options))


def _options(values: dict[str, Any], lang: str) -> list[Option]:
    """The right result first. No mistake may give it, or what another mistake gives."""
    options = []
    for message, value in [("", values["answer"]), *values.get("wrong", {}).items()]:
        if is_text(value):
            text = filled(value, values, lang)
            options.append(Option(text, text, in_language(message, lang)))
        elif is_friendly(value):
            options.append(Option(f"${tex(value)}$", plain(value), in_language(message, lang)))
    require(len({each.plain for each in options}) == len(options), "two results are the same")
    return options


def _choices(options: list[Option], draw: Draw) -> list[Option]:
    """Guessing by place, length, size or likeness should do no better than chance."""
    right, *wrong = options
    require(len(wrong) >= len(LETTERS) - 1, "fewer than three wrong results are fit to print")
    by_rank = defaultdict(list)
    for others in combinations(wrong, len(LETTERS) - 1):
        if not _stands_out(right, others):
            rank = sum(_size(other) < _size(right) for other in others)
            by_rank[-1 if _is_the_common_part(right, others) else rank].append(others)
    require(by_rank, "the right choice stands out by its length")
    return draw.shuffled([right, *draw.one_of(*draw.one_of(*by_rank.values()))])


def _stands_out(right: Option, others: tuple[Option, ...]) -> bool:
    length, lengths = len(right.plain), [len(other.plain) for other in others]
    slack = length // 10
    return not min(lengths) - slack <= length <= max(lengths) + slack


def _is_the_common_part(right: Option, others: tuple[Option, ...]) -> bool:
    """Wrong vectors that each have one slip can spell out the right one by a vote."""
    entries = [option.plain.split(", ") for option in (right, *others)]
    votes = [sum(a == b for other in entries for a, b in zip(own, other)) for own in entries]
    return votes[0] > max(votes[1:])


def _size(option: Option) -> float:
    """A number's value, the sum of a vector's entries, or a text's length."""
    try:
        return sum(map(float, option.plain.strip("()").split(",")))
    except ValueError:
        return len(option.plain)
