"""A quiz as papers, keys, a sheet for its marks, and the files that Moodle and Canvas import."""

import re
import zipfile
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from course_tools import markup
from course_tools.atomic import write_whole
from course_tools.platforms.moodle import without_emoticons
from course_tools.quizzes.key import is_written, write_key
from course_tools.quizzes.pages import pages, width
from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import LETTERS
from course_tools.spreadsheet import write_csv
from course_tools.students.roster import Student, divisions_of
from course_tools.templates import templates

MARKS_SHEET = "marks.csv"
TOLERANCE = Decimal("0.00005")  # Answers are exact, and have at most four decimals.


@lru_cache(maxsize=4096)
def _for_print(text: str) -> Markup:
    """A browser would break the line between a formula and its full stop."""
    whole = r'<span class="whole">\g<0></span>'
    return Markup(
        re.sub(r"<math [^>]*inline.*?</math>[.,?，。？、；]?", whole, str(markup.prose(text)))
    )


_MOODLE_MARKDOWN = markup.for_mathjax(allow_labels=True)

_FILTERS = {
    "with_mathml": markup.prose,
    "with_tex": lambda text: Markup(_MOODLE_MARKDOWN.render(text)),
    "without_emoticons": lambda html: without_emoticons(str(html)),
    "for_print": _for_print,
    "width": width,
}


def write_files(quiz: Quiz, students: Sequence[Student], folder: Path) -> None:
    identifier = f"quiz_{quiz.code(1)}"
    forms = templates("course_tools.quizzes", quiz.lang)
    forms.filters.update(_FILTERS)
    forms.globals.update(letters=LETTERS, tolerance=TOLERANCE, Decimal=Decimal)
    values = {"quiz": quiz, "identifier": identifier, "pages": pages(quiz)}

    def rendered(template: str) -> str:
        return forms.get_template(template).render(values)

    for name in ("papers.html", "key.html", "solutions.html", "moodle.xml"):
        write_whole(folder / name, rendered(name))
    packed = {
        "imsmanifest.xml": rendered("canvas_manifest.xml"),
        f"{identifier}/assessment_meta.xml": rendered("canvas_settings.xml"),
        f"{identifier}/{identifier}.xml": rendered("canvas_questions.xml"),
    }
    with zipfile.ZipFile(folder / "canvas.zip", "w") as archive:
        for name, text in packed.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)  # with no date
    write_key(quiz, folder)
    write_marks_sheet([question.kind for question in quiz.questions], students, folder)


def write_marks_sheet(kinds: Sequence[str], students: Sequence[Student], folder: Path) -> None:
    """Each section's or TA's students stand together, so that the marking can be divided."""
    divisions = divisions_of(students)
    blanks = ["paper", *marks_columns(kinds)]
    rows = (
        [s.id, s.full_name, *[""] * len(blanks), *(getattr(s, each) for each in divisions)]
        for s in sorted(students, key=lambda student: (student.ta, student.section, student.id))
    )
    write_csv(folder / MARKS_SHEET, ["student_id", "name", *blanks, *divisions], rows)


def marks_columns(kinds: Sequence[str]) -> list[str]:
    return [
        f"q{number}_{'points' if is_written(kind) else 'answer'}"
        for number, kind in enumerate(kinds, start=1)
    ]
