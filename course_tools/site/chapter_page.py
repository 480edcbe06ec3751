"""A chapter as MyST Markdown: the student's cells, with the outputs of the solved run."""

import ast
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from nbformat import NotebookNode

from course_lib.cells.running import without_magics
from course_lib.checks.judging import exercises
from course_tools import layout
from course_tools.site.contents import Chapter
from course_tools.site.edition import Edition, fenced
from course_tools.site.editor.questions import Question, questions
from course_tools.site.editor.settings import missing_packages
from course_tools.site.labs.page import lab_fragment
from course_tools.site.links import relinked, with_own_files
from course_tools.solved.runs import Run
from course_tools.spreadsheet import number
from course_tools.submission.cells import grade_id, is_placeholder, role, title_of

_SOLUTION_MARKER = re.compile(r"^ *### (BEGIN|END) SOLUTION\n?", re.MULTILINE)
# Paragraphs for a notebook alone, and then, unseen there, what the site says instead.
_TWO_WORDINGS = re.compile(r"<!-- notebook -->.*?<!-- site\s(.*?)-->", re.DOTALL)


@dataclass(frozen=True)
class Help:
    """What follows an exercise's last hint."""

    with_answers: bool = False
    is_a_class: bool = False
    repository: str = ""


def chapter_page(
    chapter: Chapter, run: Run, edition: Edition, help_: Help, pages: Container[str] = ()
) -> str:
    """The source gives the worked answers, if they are wanted, and nothing else."""
    student = chapter.student
    asked, missing = questions(student), missing_packages(student)
    blocks = [] if title_of(student) else [f"# {chapter.name}"]
    for cell in student.cells:
        if chapter.name == layout.PROJECT and (role(cell) != "prose" or is_placeholder(cell)):
            continue  # It needs files of the student's own, so it is done in a notebook.
        if role(cell) == "answer":
            blocks += _exercise(cell, asked[grade_id(cell) or ""], missing, chapter, edition, help_)
        elif cell.cell_type == "markdown":
            prose = site_wording(with_own_files(cell, chapter.name, chapter.source.files))
            blocks.append(relinked(prose, layout.NOTEBOOKS, edition.lang, pages))
        elif role(cell) == "given" and cell.source.strip():
            blocks.append(_given(cell, edition))
        elif role(cell) == "demo" and cell.id != "progress":
            blocks += _demo(cell, run.outputs.get(cell.id, []), edition)
    return "\n\n".join(blocks) + "\n"


def site_wording(prose: str) -> str:
    return _TWO_WORDINGS.sub(r"\1", prose)


def needed_by(demo: str) -> list[str]:
    """The exercises that a demo's decorator names."""
    return [
        ast.literal_eval(argument)
        for node in ast.walk(ast.parse(without_magics(demo)))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "course_lib.demo"
        for argument in node.args
    ]


def _exercise(
    cell: NotebookNode,
    question: Question,
    missing: list[str],
    chapter: Chapter,
    edition: Edition,
    help_: Help,
) -> Iterator[str]:
    _ = edition.translate
    built = exercises.find(question.name) if question.is_checked else None
    marks = {"class": "exercise"} | ({} if missing else question.marks())
    attributes = " ".join(f'{key}="{escape(value)}"' for key, value in marks.items())
    yield f"<div {attributes}>"
    yield fenced("python", "" if question.is_written else cell.source)
    yield edition.fragment(
        "exercise.html",
        chapter=chapter.name,
        points=number(question.points),
        hints=[_(hint) for hint in built.hints] if built else [],
        missing=[name.replace("torch", "PyTorch") for name in missing],
    )
    if help_.with_answers:
        answer = next(each.source for each in chapter.source.notebook.cells if each.id == cell.id)
        yield _folded(
            "solution", _("Show the worked answer"), _SOLUTION_MARKER.sub("", answer).rstrip()
        )
    else:
        yield edition.fragment("stuck.html", chapter=chapter.name, help=help_)
    yield "</div>"


def _demo(cell: NotebookNode, outputs: list[dict[str, Any]], edition: Edition) -> Iterator[str]:
    _, needs = edition.translate, needed_by(cell.source)
    is_long = "long" in cell.metadata.tags  # too long for a browser, so it gets no button
    to_run = "" if is_long else " ".join(needs)
    yield f'<div data-demo="{escape(cell.id)}" data-needs="{escape(to_run)}">'
    yield _folded("demo", _("Code"), cell.source)
    if needs and any(output["kind"] != "not-run" for output in outputs):
        yield edition.fragment("recorded.html", is_long=is_long)
    yield from (_output(output, edition) for output in outputs)
    yield "</div>"


def _output(output: dict[str, Any], edition: Edition) -> str:
    if output["kind"] == "lab":
        return lab_fragment(output, edition)
    return edition.fragment(f"{output['kind']}.html", **output)


def _given(cell: NotebookNode, edition: Edition) -> str:
    _ = edition.translate
    code = fenced("python", cell.source)
    if cell.id == "setup":
        code = _folded("setup", _("Set-up"), cell.source)
    elif "folded" in cell.metadata.get("tags", []):
        code = _folded("demo", _("Code"), cell.source)
    return f'<div data-given="{escape(cell.id)}">\n\n{code}\n\n</div>'


def _folded(kind: str, label: str, code: str) -> str:
    opening = f'<details class="code {kind}"><summary>{escape(label)}</summary>'
    return f"{opening}\n\n{fenced('python', code)}\n\n</details>"
