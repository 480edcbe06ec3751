"""Which version of a student's work each judgement is about, and when a chapter was collected."""

from datetime import UTC, datetime

from nbgrader.api import Gradebook
from pydantic import BaseModel

from course_tools.classroom.memory import Memory


def now() -> datetime:
    """In UTC with no zone attached, as all times are in nbgrader's gradebook."""
    return datetime.now(UTC).replace(tzinfo=None)


class Judgement(BaseModel, frozen=True):
    """What the instructor entered in the formgrader for one cell."""

    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None

    @property
    def is_a_mark(self) -> bool:
        return self.score is not None or self.extra_credit is not None


class Arrival(BaseModel):
    """What is known of when one version of the work came."""

    graded: datetime | None = None  # for the first time, so it came no later
    on_worksheet: datetime | None = None  # by the class's clock
    is_late: bool | None = None  # by Moodle's word, or the instructor's


class History(BaseModel):
    """Of one student's chapter. `submission/versions` makes the digests."""

    file: str = ""
    work: str = ""
    tests: str = ""
    versions: dict[str, str] = {}  # of each cell that takes a mark or a comment
    set_aside: dict[str, dict[str, Judgement]] = {}  # by cell, then by the version that was judged
    scores: dict[str, float] = {}  # of each version of the work, under these tests
    arrival: Arrival = Arrival()
    timed: str = ""  # the `delivery` that the policy's `handed_in` is about, or is asked for
    timed_as: str = ""  # that `handed_in`, kept only to notice when it is changed
    last_on_worksheet: datetime | None = None  # when Moodle last got anything from the student

    @property
    def delivery(self) -> str:
        """Work that a student goes back to has come again, and later."""
        return f"{self.work} {self.arrival.graded}"

    def note_worksheet(self, time: datetime | None, is_late: bool | None) -> None:
        """Handing the same work in again does not make it late."""
        self.last_on_worksheet, arrival = time, self.arrival
        arrival.on_worksheet = min(filter(None, [arrival.on_worksheet, time]), default=None)
        arrival.is_late = arrival.is_late if is_late is None else is_late


class Histories:
    """Of one chapter, by student."""

    def __init__(self, gradebook: Gradebook, chapter: str) -> None:
        self._memory = Memory(gradebook, f"history of {chapter}")

    def all(self) -> dict[str, History]:
        return {student: History(**kept) for student, kept in self._memory.all().items()}

    def get(self, student: str) -> History:
        return History(**self._memory.get(student) or {})

    def set(self, student: str, history: History) -> None:
        self._memory.set(student, history.model_dump(mode="json", exclude_defaults=True) or None)


class Collection(BaseModel):
    """How far a chapter's work is known to be in."""

    until: datetime = datetime.min
    unowned: list[str] = []  # the files of the latest download that were not found to be anybody's


def read_collection(gradebook: Gradebook, chapter: str) -> Collection:
    return Collection(**Memory(gradebook, "collected").get(chapter) or {})


def note_collection(gradebook: Gradebook, chapter: str, new: Collection) -> None:
    """An older download says nothing new."""
    old = read_collection(gradebook, chapter)
    latest = new if new.until >= old.until else old
    Memory(gradebook, "collected").set(chapter, latest.model_dump(mode="json"))
