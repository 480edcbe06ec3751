"""Which chapters a download is of. One stray notebook does not make it another chapter's."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from course_tools.classroom.folder import Classroom
from course_tools.classroom.history import Collection, is_most, note_collection, read_collection
from course_tools.classroom.receipts import read_receipt
from course_tools.errors import CourseError
from course_tools.intake.placing import Versions
from course_tools.intake.report import Entry


@dataclass
class Download:
    """The notebooks of one assignment on a platform."""

    work: list[Entry] = field(default_factory=list)
    blanks: list[Entry] = field(default_factory=list)

    @property
    def senders(self) -> Counter[str]:
        """How many there are of each chapter."""
        return Counter(chapter for _, chapter in self._sent)

    @property
    def subjects(self) -> set[str]:
        """The chapters that most senders handed in, or else the commonest."""
        counts, everyone = self.senders, {student for student, _ in self._sent}
        most = {chapter for chapter, count in counts.items() if 2 * count > len(everyone)}
        return most or {max(counts, key=lambda chapter: (counts[chapter], chapter))}

    def in_place_of(self, chapters: set[str]) -> list[Entry]:
        """The notebooks of those who handed in none of these."""
        entries = self.work + self.blanks
        rightly = {entry.student for entry in entries if entry.chapter in chapters}
        return [entry for entry in entries if entry.student not in rightly]

    @property
    def _sent(self) -> set[tuple[str, str]]:
        return {(entry.student, entry.chapter) for entry in self.work or self.blanks}


def the_one_subject(root: Path, download: Download, versions: Versions) -> str:
    """When no chapter is named. A zip of the whole course folder has the earlier ones too."""
    main = max(download.subjects)
    for entry in (entry for entry in download.work if entry.chapter in download.subjects - {main}):
        seen = read_receipt(root, entry.student, entry.chapter).seen
        own = versions.get((entry.student, entry.chapter), ())
        if any(version.name == entry.file and version.digest not in seen for version in own):
            counts = ", ".join(f"{n} of {c}" for c, n in sorted(download.senders.items()))
            raise CourseError(
                f"Which chapters is this download for? It has {counts}. Nothing was taken. "
                f"Name each that counts, as in: nncourse grade CLASS {main} --from ..."
            )
    return main


def note_collected(
    room: Classroom,
    chapter: str,
    is_subject: bool,
    versions: Versions,
    unowned: dict[str, str],
    until: datetime | None,
) -> None:
    """A few files, such as one sent by e-mail, say nothing of the students who are not in them."""
    own = [each for (_, its), each in versions.items() if its == chapter]
    by_hand = sum(not each[0].claim.platform for each in own) + len(unowned)
    with room.gradebook() as gradebook:
        if until and (is_subject or by_hand and is_most(by_hand, gradebook.students)):
            new = Collection(until=until, unowned=unowned)
        else:
            new = read_collection(gradebook, chapter)
            found = {version.digest for each in own for version in each}
            new.unowned = {f: d for f, d in new.unowned.items() if d not in found} | unowned
        note_collection(gradebook, chapter, new)
        gradebook.db.commit()
