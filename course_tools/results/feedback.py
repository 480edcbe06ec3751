"""One student's feedback on one chapter.

Tasks come from `release/`, and only answer cells from the graded notebook. No test cell and no
output is read, so neither a hidden test nor a traceback through one can reach the page.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from nbformat import NotebookNode

from course_lib.i18n import translator
from course_tools import layout, markup
from course_tools.authoring.editions import release_in
from course_tools.classroom import contents, paths
from course_tools.marks.outcomes import ExerciseOutcome, Outcome
from course_tools.results.feedback_notebook import write_notebook
from course_tools.results.pages import points, write_page
from course_tools.results.penalty import explain_penalty
from course_tools.spreadsheet import number
from course_tools.submission.cells import exercise_name, grade_id, is_task, our_metadata, title_of
from course_tools.submission.reading import read_notebook

MAX_SHOWN_CHARACTERS = 20_000
_RUBRIC = re.compile(r"> \*\*([\w ]+)[:：] ?\d")  # as in the project: > **Baselines: 10 marks.**


@dataclass(frozen=True)
class _Question:
    task: str = ""
    answer_id: str = ""
    heading: str = ""


def write_feedback(class_dir: Path, outcome: Outcome) -> Path | None:
    """Write `feedback/<student>/<chapter>/<chapter>.html`, if there is a submission to speak of."""
    chapter = outcome.assignment
    submitted = paths.submitted(class_dir, outcome.student_id, chapter).parent
    page = paths.feedback_page(class_dir, outcome.student_id, chapter)
    if outcome.status == "missing" or not submitted.is_dir():
        page.unlink(missing_ok=True)
        return None
    contents.copy_exchange_files(submitted, to=page.parent)

    _ = translator(outcome.language)
    release = paths.release(class_dir, chapter)
    title, questions = _read_release(release, release.stat().st_mtime_ns, outcome.language)
    cells = read_notebook(outcome.notebook).cells if outcome.notebook else []
    answers = {grade_id(cell): cell for cell in reversed(cells) if _is(cell, "solution")}
    sections = []
    for exercise in outcome.exercises:
        question = questions.get(exercise.grade_id, _Question())
        sections.append(_section(exercise, question, answers.get(question.answer_id), _))
    feedback = {
        "language": outcome.language,
        "title": title or chapter,
        "outcome": outcome,
        "name": outcome.full_name,
        "total": points(outcome.score, outcome.max_score, _) if outcome.score is not None else "",
        "notices": _notices(outcome, _)
        + [f for c in cells[:1] if (f := our_metadata(c).get("fault"))],
        "sections": sections,
        "words": {
            "feedback": _("Feedback"),
            "task": _("The task"),
            "answer": _("Your answer"),
            "why": _("Why points were lost"),
            "comment": _("Your instructor's comment"),
        },
    }
    write_notebook(paths.feedback_notebook(class_dir, outcome.student_id, chapter), feedback)
    write_page(page, "feedback.html", **feedback)
    return page


def _section(
    exercise: ExerciseOutcome,
    question: _Question,
    answer: NotebookNode | None,
    _: Callable[[str], str],
) -> dict[str, object]:
    if exercise.score is None:
        state, verdict = "waiting", _("Not marked yet")
    else:
        state = "full" if exercise.score >= exercise.max_score else "lost"
        verdict = points(exercise.score, exercise.max_score, _)
    why = "\n".join(_reasons(exercise, _)) if state == "lost" else ""
    if exercise.extra_credit:
        verdict += _(" (extra credit: {points})").format(points=number(exercise.extra_credit))
    typed = _typed(answer, exercise)
    is_code = answer is not None and answer.cell_type == "code"
    return {
        "name": exercise.name,
        "heading": question.heading,
        "state": state,
        "verdict": verdict,
        "task": markup.task(question.task),
        "answer": typed and (markup.code if is_code else markup.prose)(typed),
        "why": why,
        "comment": markup.comment(_shortened(exercise.comment)),
        "plain": {  # for the notebook
            "task": question.task,
            "answer": typed,
            "answer_language": "python" if is_code else "text",
            "comment": markup.comment_cell(_shortened(exercise.comment)),
        },
    }


def _reasons(exercise: ExerciseOutcome, _: Callable[[str], str]) -> Iterator[str]:
    test = exercise.verdict
    if exercise.is_absent and not (test and test.passed):
        yield _(
            "This question is not in the notebook that you handed in. "
            "If it was added after you got the chapter, please tell your instructor."
        )
    elif exercise.is_blank:
        yield _("It has not been attempted.")
    elif test and not test.passed:
        yield _shortened(test.message) or _("The test failed.")
    if test and test.passed:
        yield _("Your answer passes the test, but your instructor lowered the score.")
    elif test and exercise.manual_score is not None:
        yield _("Your instructor set this score.")


def _typed(answer: NotebookNode | None, exercise: ExerciseOutcome) -> str:
    if answer is None or exercise.is_blank:
        return ""
    return _shortened(f"{answer.source}\n\n{our_metadata(answer).get('beside', '')}".rstrip())


def _notices(outcome: Outcome, _: Callable[[str], str]) -> list[str]:
    # The outcome's note is for the instructor: it may name other students.
    notices = []
    if outcome.status == "ungradable":
        notices.append(_("This notebook could not be graded. Please contact your instructor."))
    if outcome.status == "flagged":
        notices.append(
            _("Something in this notebook interfered with the tests. Please ask your instructor.")
        )
    if outcome.status == "excused":
        notices.append(_("You are excused from this chapter, so it does not count."))
    if sentences := explain_penalty(outcome, _):
        notices.append(("" if outcome.language == "zh" else " ").join(sentences))
    if not outcome.is_marked:
        notices.append(_("Some answers are not marked yet, so your score may rise."))
    elif outcome.holds and outcome.score is not None:
        notices.append(_("This score is not final yet."))
    return notices


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}\n…"


@lru_cache(maxsize=32)
def _read_release(path: Path, modified: int, lang: str) -> tuple[str, dict[str, _Question]]:
    """The chapter's title, and the question behind each graded cell."""
    release = release_in(lang, read_notebook(path), path.stem)
    cells = release.cells
    texts = {cell.get("id"): cell.source for cell in cells if cell.cell_type == "markdown"}
    questions: dict[str, _Question] = {}
    shipped = layout.notebook_folder("en") / path.name
    lesson = {cell.id for cell in read_notebook(shipped).cells} if shipped.is_file() else set()
    nearest_text, nearest = "", _Question()
    for cell in cells:
        name = grade_id(cell) or ""
        # An instructor's own question follows no naming rule: it takes their text just above it.
        if is_task(cell):
            rubric = _RUBRIC.match(cell.source)
            questions[name] = _Question(cell.source, heading=rubric[1] if rubric else "")
        elif _is(cell, "solution"):
            nearest = questions[name] = _Question(texts.get(f"{name}_task", nearest_text), name)
        elif _is(cell, "grade"):
            questions[name] = questions.get(exercise_name(name), nearest)
        elif cell.cell_type == "markdown":
            nearest_text = "" if cell.get("id") in lesson else cell.source
        if _is(cell, "grade"):
            nearest_text = ""
    return title_of(release), questions


def _is(cell: NotebookNode, role: str) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get(role))
