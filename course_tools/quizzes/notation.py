"""Fill a question's text: each `<<expression>>` becomes its value, written in TeX."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from course_lib.i18n import LANGUAGES, Text
from course_tools.quizzes.drawing import require

Wording = str | tuple[str, str]  # one text for both editions, or the English and the Chinese
PLACES, DIGITS = 4, 5  # the most that a number may have, after the point and in all


def is_text(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, tuple) else value, str)


def pair(message: Text) -> tuple[str, str]:
    return message.in_language("en"), message.in_language("zh")


def in_language(text: Wording, lang: str) -> str:
    return text if isinstance(text, str) else text[LANGUAGES.index(lang)]


def _decimal(value: Any) -> str:
    return f"{round(float(value), PLACES) + 0.0:.{PLACES}f}".rstrip("0").rstrip(".")


def is_friendly(value: Any) -> bool:
    """Whether every number in it is a short, exact decimal."""
    return all(
        abs(number - round(number, PLACES)) < 1e-9
        and len(_decimal(number).replace(".", "").lstrip("-0")) <= DIGITS
        for number in np.ravel(np.asarray(value, dtype=float)).tolist()
    )


def plain(value: Any) -> str:
    return f"({', '.join(map(plain, value))})" if np.ndim(value) else _decimal(value)


def tex(value: Any) -> str:
    require(is_friendly(value), "a number is unfit for hand work")
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(tex, row)) for row in value)
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
    if np.ndim(value) == 1:
        return f"({', '.join(map(tex, value))})"
    text = _decimal(value)
    return f"{{{text}}}" if text.startswith("-") else text  # braces keep a sign close to its number


def factor(value: float) -> str:
    return f"({tex(value)})" if value < 0 else tex(value)


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {tex(abs(value))}"


def added(values: Iterable[float]) -> str:
    first, *others = values
    return " ".join([tex(first), *map(signed, others)])


def dot(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(left, right, strict=True))


_HELPERS = {"factor": factor, "signed": signed, "added": added, "dot": dot}
_compiled = cache(lambda expression: compile(expression.strip(), "<text>", "eval"))


def filled(
    text: Wording, values: dict[str, Any], lang: str, written: Callable[[Any], str] = tex
) -> str:
    scope = _HELPERS | values

    def value_of(blank: re.Match[str]) -> str:
        value = eval(_compiled(blank[1]), scope)
        return in_language(value, lang) if is_text(value) else written(value)

    return re.sub(r"<<(?!<)(.+?)>>", value_of, in_language(text, lang))
