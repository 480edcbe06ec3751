"""Learning platforms, a module each: its files' names, its sheet of marks and its uploads."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from course_tools.platforms import blackboard, brightspace, canvas, moodle
from course_tools.platforms.claim import Claim
from course_tools.platforms.sheet import Sheet

_SHEETS = (
    canvas.CanvasGradebook,
    moodle.Worksheet,
    moodle.MoodleGradebook,
    blackboard.GradeCenter,
    brightspace.BrightspaceGrades,
)


def name_reader(names: Iterable[str]) -> Callable[[str], list[Claim]]:
    """For one download: each way in which a platform could have made a name, likeliest first."""
    readers = (moodle.claims, brightspace.claims, blackboard.Names(names).claims, canvas.claims)

    def readings(name: str) -> list[Claim]:
        claims = next(filter(None, (list(read(name)) for read in readers)), [])
        return [replace(claim, part=name, file_name=claim.own_name or "") for claim in claims]

    return readings


def recognised(sheet: Sheet) -> Sheet:
    """As its platform's sheet, or as it is if no platform made it."""
    kind = next((kind for kind in _SHEETS if kind.fits(sheet.header, sheet.rows)), Sheet)
    return kind(**vars(sheet))
