"""Which questions go on which page. A browser cannot be told to start a new sheet, so we count."""

import math
import re

from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import Variant

# In millimetres. A page of this height fits on A4 and on Letter.
_PAGE, _HEADING = 238, 32
_TITLE, _LINE, _MATRIX_ROW, _CODE_LINE, _BOX = 12, 5.7, 5.4, 4.4, 10
_ROOM_A_MINUTE = 9  # to work in
_LEAST_ROOM_A_MINUTE = 2
_LINE_LENGTH = 90  # in Latin letters


def pages(quiz: Quiz) -> list[list[int]]:
    """The questions of each page. Their number is even, and as small as leaves room to work."""
    printed = [max(map(_height, column)) for _, column in quiz.columns()]
    minutes = [question.minutes for question in quiz.questions]

    def filled(room: float) -> list[list[int]]:
        found: list[list[int]] = [[]]
        used: float = _HEADING
        for index, height in enumerate(p + room * m for p, m in zip(printed, minutes)):
            if found[-1] and used + height > _PAGE:
                found.append([])
                used = 0
            found[-1].append(index)
            used += height
        return found

    # A quiz of 20 minutes keeps to one sheet, even if the room to work must shrink.
    sheets = math.ceil(
        len(filled(_LEAST_ROOM_A_MINUTE if quiz.minutes <= 20 else _ROOM_A_MINUTE)) / 2
    )
    fitting = (filled(room) for room in range(60, _LEAST_ROOM_A_MINUTE - 1, -1))
    found = next(each for each in fitting if len(each) <= 2 * sheets)
    return found + [[]] * (len(found) % 2)


def _height(variant: Variant) -> float:
    """Of what is printed, on the safe side."""
    parts = variant.text.split("```")
    choices = [each.shown for each in variant.options if variant.question.kind == "choose"]
    listing = "".join(parts[1::2])
    lines = [line for line in "".join(parts[::2]).split("\n") if line]
    lines += choices if sum(map(width, choices)) > 55 else ["".join(choices)] * bool(choices)
    matrices = re.findall(r"begin\{bmatrix\}(.*?)\\end", "".join(lines))
    rows = sorted((matrix.count("\\\\") for matrix in matrices), reverse=True)[:2]
    return (
        _TITLE
        + _LINE * sum(math.ceil(width(line) / _LINE_LENGTH) for line in lines)
        + _MATRIX_ROW * sum(rows)
        + _CODE_LINE * sum(math.ceil(len(line) / _LINE_LENGTH) for line in listing.split("\n"))
        + _BOX * bool(variant.options)
    )


def width(text: str) -> int:
    """About how many Latin letters it prints as wide as."""
    shown = re.sub(r"\\[a-z]+(\{bmatrix\})?", "x", text)
    return len(re.sub(r"[${}^_]", "", shown)) + len(re.findall("[\u3000-\uffef]", shown)) * 5 // 4
