"""A chapter as MyST Markdown: the student's cells, with the outputs of the solved run."""

import re
from collections.abc import Iterator
from html import escape

from nbformat import NotebookNode

from course_lib.checks.judging import exercises
from course_tools import layout
from course_tools.site.edition import Edition, fenced
from course_tools.site.editor.settings import editable_exercises, missing_packages
from course_tools.site.links import relinked
from course_tools.site.runs import Run
from course_tools.submission.cells import role

_SOLUTION_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)


def chapter_page(
    student: NotebookNode, run: Run, edition: Edition, solved: NotebookNode | None
) -> str:
    """Answers are taken from `solved`, and nothing else is. Without it the page has none."""
    answers = {cell.id: cell.source for cell in solved.cells} if solved else {}
    _, blocks = edition.translate, []
    for cell in student.cells:
        if cell.cell_type == "markdown":
            blocks.append(relinked(cell.source, layout.NOTEBOOKS, edition.lang))
        elif role(cell) == "answer":
            blocks += _exercise(cell, student, edition)
            if answers:
                answer = _SOLUTION_MARKER.sub("", answers[cell.id]).rstrip()
                blocks.append(_folded("solution", _("Worked answer"), answer))
        elif role(cell) != "test" and cell.id != "progress":
            blocks.append(_given_or_demo(cell, edition))
            outputs = run.outputs.get(cell.id, [])
            blocks += [edition.fragment(f"{output['kind']}.html", **output) for output in outputs]
    return "\n\n".join(blocks) + "\n"


def _exercise(cell: NotebookNode, student: NotebookNode, edition: Edition) -> Iterator[str]:
    check = next(each for each in student.cells if each.id == f"{cell.id}_test")
    mark = f' data-exercise="{cell.id}"' if cell.id in editable_exercises(student) else ""
    built = exercises.find(cell.id)
    yield f'<div class="exercise"{mark}>'
    yield fenced("python", cell.source)
    yield edition.fragment(
        "exercise.html",
        chapter=student.metadata.nncourse.chapter,
        points=check.metadata.nbgrader.points,
        hints=[edition.translate(hint) for hint in built.hints] if built else [],
        missing=[name.replace("torch", "PyTorch") for name in missing_packages(student)],
    )
    yield "</div>"


def _given_or_demo(cell: NotebookNode, edition: Edition) -> str:
    _ = edition.translate
    if role(cell) == "demo":
        return _folded("demo", _("Code"), cell.source)
    is_setup = cell.id == "setup"
    code = _folded("setup", _("Set-up"), cell.source) if is_setup else fenced("python", cell.source)
    return f'<div data-given="{escape(cell.id)}">\n\n{code}\n\n</div>'


def _folded(kind: str, label: str, code: str) -> str:
    opening = f'<details class="code {kind}"><summary>{escape(label)}</summary>'
    return f"{opening}\n\n{fenced('python', code)}\n\n</details>"
