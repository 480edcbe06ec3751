"""Each answer cell of a student's notebook, and how a page can check it."""

import json
from dataclasses import dataclass, field

from nbformat import NotebookNode

from course_lib.cells.statements import parsed
from course_tools.submission.cells import exercise_name, grade_id, role


@dataclass
class Question:
    name: str
    is_written: bool
    points: float
    tests: list[str] = field(default_factory=list)  # their visible parts

    @property
    def is_checked(self) -> bool:
        return bool(self.tests)

    def marks(self) -> dict[str, str]:
        """What the page's scripts read. They get a test's text unless `course_lib` holds it."""
        marks = {"data-exercise": self.name}
        if self.is_written:
            marks["data-written"] = ""
        if self.tests != [f'course_lib.check("{self.name}")']:
            marks["data-tests"] = json.dumps(self.tests)
        return marks


def questions(notebook: NotebookNode) -> dict[str, Question]:
    """A test belongs to the answer that it is named after, or else to the one above it."""
    found: dict[str, Question] = {}
    for cell in notebook.cells:
        label, points = grade_id(cell) or "", cell.metadata.get("nbgrader", {}).get("points", 0)
        if role(cell) == "answer":
            found[label] = Question(label, cell.cell_type != "code", points)
        elif role(cell) == "test" and found:
            question = found.get(exercise_name(label)) or [*found.values()][-1]
            question.points += points
            if parsed(cell.source).statements:
                question.tests.append(cell.source)
    return found
