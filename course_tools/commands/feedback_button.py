"""nbgrader's Generate Feedback, which in a class folder writes the same pages as `grade`."""

from typing import Any

from nbconvert.exporters import Exporter

from course_tools.classroom.folder import Classroom
from course_tools.errors import CourseError
from course_tools.grading.read_outcomes import outcomes_of
from course_tools.marks.outcomes import Outcome
from course_tools.policy import read_policy
from course_tools.results import write_feedback


class FeedbackExporter(Exporter):
    """nbgrader's own page needs the web, and shows every output of the graded notebook."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.file_extension = ".html"
        self._outcomes: dict[str, dict[str, Outcome]] = {}

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: dict[str, Any], **options: Any
    ) -> tuple[str, dict[str, Any]]:
        converter: Any = self.parent
        room = Classroom.configured(converter.coursedir.root, self.config)
        chapter, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if chapter not in self._outcomes:
            outcomes = outcomes_of(room, chapter, read_policy(room, check_students=False))
            self._outcomes[chapter] = {outcome.student_id: outcome for outcome in outcomes}
        page = write_feedback(room.root, self._outcomes[chapter][student])
        if page is None:
            raise CourseError(f"{student} has nothing in submitted/ for {chapter}.")
        return page.read_text(encoding="utf-8"), {**resources, "output_extension": ".html"}
