"""Each student's final mark, with its arithmetic."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from course_lib.i18n import translator
from course_tools.classroom import paths
from course_tools.policy import Policy
from course_tools.results.pages import write_page
from course_tools.results.term import TermMark, share
from course_tools.students.roster import Student


def write_term_pages(
    class_dir: Path,
    students: Sequence[Student],
    term: Mapping[str, TermMark],
    policy: Policy,
    lang: str,
) -> None:
    """In the language of the student's latest notebook. With no [parts], there are none."""
    for student in students:
        page, mark = paths.feedback_page(class_dir, student.id, paths.TERM), term.get(student.id)
        if not (mark and mark.parts and mark.due):
            page.unlink(missing_ok=True)
            continue
        own = next((each.language for each in reversed(mark.due) if each.notebook), lang)
        _ = translator(own)
        write_page(
            page,
            "final.html",
            language=own,
            title=_("Your mark so far") if mark.is_so_far else _("Your final mark"),
            _=_,
            student=student,
            mark=mark,
            percent=lambda outcome: round(100 * share(outcome), 2),
            weight=lambda outcome: policy.of_chapter(outcome.assignment).weight,
        )
