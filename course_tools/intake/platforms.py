"""The names that learning platforms give to the files of a download."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from course_tools.intake.claim import Claim
from course_tools.intake.times import brightspace_time, numeric_time
from course_tools.students.spelling import letters

_CANVAS_END = r"_(?:(?P<upload>[1-9]\d*)_(?P<own>.+)|(?P<instead>link|text)\.html)"
_CANVAS_USER = re.compile(r"_(?P<late>LATE_|late_)?(?P<user>\d+)" + _CANVAS_END)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{5})" + _CANVAS_END)
_CANVAS_QUIZ = re.compile(r"(?P<name>[\w-]*?)(?P<user>\d+)_question_\d+" + _CANVAS_END)
_MOODLE = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<own>.*)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d(?!\d).+?)"
    r"(?: - (?P<own>.+))?"
)
# The word before the time is "attempt", in the instructor's language.
_BLACKBOARD = re.compile(
    r"(?P<title_and_user>.+?_.+?)_(?:[^\W\d_]| )+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<own>.+)|\.txt)"
)
# Moodle's word for a hidden name. In other languages it shows by being everyone's name.
_PARTICIPANT = {"participant", "participante", "partecipante", "teilnehmerin", "参与者", "參與者"}


class Platforms:
    def __init__(self, parts: Iterable[str]) -> None:
        """`parts` are all the download's names, which show where an assignment's title ends."""
        self._alike: dict[str, set[str]] = defaultdict(set)
        for match in filter(None, map(_BLACKBOARD.fullmatch, parts)):
            self._alike[match["title_and_user"].partition("_")[0]].add(match["title_and_user"])
        self._titles = {
            start: os.path.commonprefix(list(names)).count("_")
            for start, names in self._alike.items()
            if len(names) > 1
        }

    def readings(self, part: str) -> list[Claim]:
        """Each way in which a platform could have made this name, the likeliest first."""
        readers = (_moodle, _brightspace, self._blackboard, _canvas)
        claims = next(filter(None, (list(read(part)) for read in readers)), [])
        return [replace(claim, part=part) for claim in claims]

    def _blackboard(self, part: str) -> Iterator[Claim]:
        """Both the title and the user name may hold underscores."""
        if not (match := _BLACKBOARD.fullmatch(part)):
            return
        words = match["title_and_user"].split("_")
        titled = [n for n, word in enumerate(words[:-1]) if re.search(r" |^\d{1,2}$", word)]
        # Where the title is seen to end, `x_ben` is not cut down to somebody else's `ben`.
        title = self._titles.get(words[0], max(titled, default=-1) + 1)
        time = numeric_time(match["time"])
        for start in range(title, 0, -1) if title else range(1, len(words)):
            user = "_".join(words[start:])
            yield Claim("blackboard", user, user, own_name=match["own"] or "", time=time)


def _moodle(part: str) -> Iterator[Claim]:
    if match := _MOODLE.fullmatch(part):
        yield Claim(
            "moodle",
            match["name"],
            match["number"] or "",
            own_name=match["own"],
            anonymous=letters(match["name"]) in _PARTICIPANT,
            instead="Text" if match["plugin"] == "onlinetext" else "",
        )


def _brightspace(part: str) -> Iterator[Claim]:
    if match := _BRIGHTSPACE.fullmatch(part):
        time = brightspace_time(match["time"])
        yield Claim(
            "brightspace", match["name"], match["user"], own_name=match["own"] or "", time=time
        )


def _canvas(part: str) -> list[Claim]:
    if match := _CANVAS_ANONYMOUS.fullmatch(part):
        return [replace(_canvas_claim("anon", match), anonymous=True)]
    if match := _CANVAS_QUIZ.fullmatch(part):
        return [_canvas_claim(match["name"], match)]
    matches = (_CANVAS_USER.fullmatch(part, n) for n, mark in enumerate(part) if mark == "_")
    claims = [_canvas_claim(part[: match.start()], match) for match in matches if match]
    claims = [c for c in claims if not re.search(r"_\d+_|_(LATE|late)($|_)", c.name)]
    # A name may end in a number, and a file's own name may begin with one.
    if len(claims) == 2 and len(claims[0].number) < 3 and is_surely_canvas(claims[1]):
        claims.reverse()
    return claims


def _canvas_claim(name: str, match: re.Match[str]) -> Claim:
    found = match.groupdict("")
    return Claim(
        "canvas",
        name,
        found["user"],
        own_name=found["own"],
        late=bool(found.get("late")),
        upload=int(found["upload"] or 0),
        instead={"link": "A link", "text": "Text"}.get(found["instead"], ""),
    )


def is_surely_canvas(claim: Claim) -> bool:
    """People also make names such as `draft_2_1_final`, but seldom with such long numbers."""
    return claim.anonymous or len(claim.number) >= 3 and not 0 < claim.upload < 100
