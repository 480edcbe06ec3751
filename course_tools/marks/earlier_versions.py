"""What each version of one student's chapter scored, however it arrived."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nbgrader.api import MissingEntry

from course_tools.classroom import contents, paths
from course_tools.classroom.folder import Classroom
from course_tools.classroom.ledger import Ledger


class EarlierMarks:
    def __init__(self, class_dir: Path, student: str, chapter: str) -> None:
        self._ledger, self._key = Ledger(class_dir, "marks"), (chapter, student)
        self.scores: dict[str, float] = json.loads(self._ledger.get(*self._key) or "{}")
        notebooks = contents.notebooks_in(paths.submitted(class_dir, student, chapter).parent)
        self._version = hashlib.sha256(b"".join(map(_content, notebooks))).hexdigest()[:16]

    def remember(self, score: float) -> None:
        """The mark of the version that is in `submitted/` now."""
        if self.scores.get(self._version) != score:
            self.scores[self._version] = score
            self._ledger.set(*self._key, to=json.dumps(self.scores))

    def best_earlier(self) -> float:
        return max((s for version, s in self.scores.items() if version != self._version), default=0)


def remember_saved_marks(class_dir: Path, slots: Iterable[tuple[str, str]]) -> None:
    """Before work is replaced, take its mark from the gradebook if no run has kept it here."""
    with Classroom.open(class_dir).gradebook() as gradebook:
        for student, chapter in slots:
            if paths.autograded(class_dir, student, chapter).parent.is_dir():
                marks = EarlierMarks(class_dir, student, chapter)
                with suppress(MissingEntry):
                    if not marks.scores:
                        saved = gradebook.find_submission_notebook(chapter, chapter, student)
                        marks.remember(saved.score - (saved.late_submission_penalty or 0))


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:  # Grading reports it.
        return b""
