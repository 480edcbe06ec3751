"""Which version of a student's work each judgement is about, and when a chapter was collected."""

from collections.abc import Mapping, Sized
from datetime import UTC, datetime
from typing import Any

from nbgrader.api import Gradebook
from pydantic import BaseModel

from course_tools.classroom.memory import Memory


def now() -> datetime:
    """In UTC with no zone attached, as all times are in nbgrader's gradebook."""
    return datetime.now(UTC).replace(tzinfo=None)


def as_utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


class Judgement(BaseModel, frozen=True):
    """What the instructor entered in the formgrader for one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    out_of: float | None = None  # the question's points then, if they have changed since

    @property
    def is_a_mark(self) -> bool:
        return self.score is not None or self.extra_credit is not None


class Arrival(BaseModel):
    """What is known of when one version of the work came."""

    graded: datetime | None = None  # for the first time, so it came no later
    on_worksheet: datetime | None = None  # by the class's clock
    after: datetime | None = None  # what the worksheet said of the version before it
    is_late: bool | None = None  # by Moodle's word, or the instructor's


class WorksheetRow(BaseModel, frozen=True):
    """What Moodle's worksheet last said of a student."""

    has_work: bool = False
    time: datetime | None = None  # by the class's clock
    is_extended: bool = False
    namesake: str = ""  # the participant number on their file, if that is somebody else's


class History(BaseModel):
    """Of one student's chapter. `submission/versions` makes the digests."""

    file: str = ""
    files: str = ""  # beside a project's notebook
    work: str = ""
    tests: str = ""
    versions: dict[str, str] = {}  # of each cell that takes a mark or a comment
    set_aside: dict[str, dict[str, Judgement]] = {}  # by cell, then by the version that was judged
    scores: dict[str, float] = {}  # of each version of the work, under these tests
    arrival: Arrival = Arrival()
    timed: str = ""  # the `delivery` that the policy's `handed_in` is about, or is asked for
    timed_as: str = ""  # that `handed_in`, kept only to notice when it is changed
    row: WorksheetRow = WorksheetRow()

    @property
    def delivery(self) -> str:
        """Work that a student goes back to has come again, and later."""
        return f"{self.work} {self.arrival.graded}"


class Histories:
    """Of one chapter, by student."""

    def __init__(self, gradebook: Gradebook, chapter: str) -> None:
        self._memory = Memory(gradebook, f"history of {chapter}")
        self._as_read: dict[str, Any] = {}

    def all(self) -> dict[str, History]:
        self._as_read = self._memory.all()
        return {student: History(**kept) for student, kept in self._as_read.items()}

    def get(self, student: str) -> History:
        return History(**self._memory.get(student) or {})

    def set(self, student: str, history: History) -> None:
        self._memory.set(student, _as_kept(history))

    def update(self, histories: Mapping[str, History]) -> None:
        """Writes only those that have changed since `all` gave them."""
        old, new = self._as_read, {id: _as_kept(each) for id, each in histories.items()}
        self._memory.update({id: kept for id, kept in new.items() if kept != old.get(id)})


def _as_kept(history: History) -> dict[str, Any] | None:
    return history.model_dump(mode="json", exclude_defaults=True) or None


class Collection(BaseModel):
    """How far a chapter's work is known to be in."""

    until: datetime = datetime.min
    unowned: dict[str, str] = {}  # the files that were not found to be anybody's, and their digests
    is_vouched: bool = False  # The instructor says that nothing more is to come.


def is_most(senders: int, roster: Sized) -> bool:
    """Work that no platform gathered stands for the whole class's only if it is most of it."""
    return 2 * senders > len(roster)


def read_collection(gradebook: Gradebook, chapter: str) -> Collection:
    return Collection(**Memory(gradebook, "collected").get(chapter) or {})


def note_collection(gradebook: Gradebook, chapter: str, new: Collection) -> None:
    """An older download says nothing new."""
    old = read_collection(gradebook, chapter)
    latest = new if new.until >= old.until else old
    Memory(gradebook, "collected").set(chapter, latest.model_dump(mode="json"))
