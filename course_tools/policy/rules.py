"""What the policy says. Times are in UTC with no zone attached, as in nbgrader's gradebook."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, tzinfo
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PlainValidator

from course_tools.classroom import paths
from course_tools.policy import values

Zone = Annotated[tzinfo, PlainValidator(values.zone)]
Moment = Annotated[datetime | None, PlainValidator(lambda v, info: values.moment(v, info.context))]
Day = Annotated[date | None, PlainValidator(lambda v, info: values.moment_or_day(v, info.context))]
Count = Annotated[float, Field(ge=0, multiple_of=1)]
Percent = Annotated[float, Field(ge=0, le=100)]
Amount = Annotated[float, Field(ge=0)]


class Table(BaseModel):
    """One heading of the file, with the keys that may stand under it."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class LateRules(Table):
    percent_per_day: Percent | None = None  # None: nbgrader's settings decide the penalty
    grace_minutes: Amount = 0


class ChapterRules(Table):
    due: Moment = None
    weight: Amount = 1


class StudentRules(Table):
    """For one student and one chapter."""

    due: Moment = None
    excused: bool = False
    handed_in: Day = None  # a datetime, or a date if no time is given


class PartRules(Table):
    share: Percent  # of the final mark
    items: Annotated[list[str], Field(min_length=1)]  # chapters, and sheets of marks
    drop_lowest: Count = 0


class Policy(Table):
    timezone: Zone = UTC
    drop_lowest: Count = 0
    late: LateRules = LateRules()
    chapters: dict[str, ChapterRules] = {}
    students: dict[str, dict[str, StudentRules]] = {}
    parts: dict[str, PartRules] = {}
    _lacks_zone: bool = False

    def of_chapter(self, chapter: str) -> ChapterRules:
        return self.chapters.get(chapter) or ChapterRules()

    def of_student(self, student: str, chapter: str) -> StudentRules:
        return self.students.get(student, {}).get(chapter) or StudentRules()

    @property
    def items(self) -> list[str]:
        return [item for part in self.parts.values() for item in part.items]

    @property
    def lacks_zone(self) -> bool:
        """A time has no offset, and the file does not say whose clock it is by."""
        return self._lacks_zone

    @property
    def warnings(self) -> Iterator[str]:
        """What is allowed, but may not be meant."""
        if self.lacks_zone:
            yield f"{paths.POLICY} has no timezone, so a time with no offset is read as UTC."
        if 0 < (rate := self.late.percent_per_day or 0) < 1:
            yield f"percent_per_day is {rate:g}%. For a tenth of the marks, write 10."


def shown(time: datetime, zone: tzinfo) -> str:
    """As the class's clocks showed it."""
    local = time.replace(tzinfo=UTC).astimezone(zone)
    return local.strftime("%Y-%m-%d %H:%M:%S" if local.second else "%Y-%m-%d %H:%M")
