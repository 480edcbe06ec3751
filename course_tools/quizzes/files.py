"""A quiz as papers, keys, and the files that Moodle and Canvas import."""

import re
import zipfile
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from markupsafe import Markup

from course_tools import markup
from course_tools.atomic import write_whole
from course_tools.platforms.moodle import without_emoticons
from course_tools.quizzes.quiz import Quiz
from course_tools.quizzes.variants import LETTERS, Variant
from course_tools.spreadsheet import Value, write_csv
from course_tools.templates import templates

TOLERANCE = Decimal("0.00005")  # Answers are exact, and have at most four decimals.

# In millimetres. A page of this height fits on A4 and on Letter.
_PAGE, _HEADING = 245, 40
_ROOM = {"work": 68, "choose": 60, "bug": 55, "reason": 100}
_CODE_LINE = 4.5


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
}


def write_files(quiz: Quiz, folder: Path) -> None:
    identifier = f"quiz_{quiz.code}"
    forms = templates("course_tools.quizzes", quiz.lang)
    forms.filters.update(_FILTERS)
    forms.globals.update(letters=LETTERS, tolerance=TOLERANCE, Decimal=Decimal)

    def rendered(template: str) -> str:
        return forms.get_template(template).render(
            quiz=quiz,
            code=quiz.code,
            identifier=identifier,
            pages=pages(quiz.papers[0]),
        )

    for name in ("papers.html", "key.html", "moodle.xml"):
        write_whole(folder / name, rendered(name))
    packed = {
        "imsmanifest.xml": rendered("canvas_manifest.xml"),
        f"{identifier}/assessment_meta.xml": rendered("canvas_settings.xml"),
        f"{identifier}/{identifier}.xml": rendered("canvas_questions.xml"),
    }
    with zipfile.ZipFile(folder / "canvas.zip", "w") as archive:
        for name, text in packed.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)  # with no date
    rows = [
        (
            paper,
            number,
            _short_answer(each),
            each.question.points,
            each.question.kind,
            each.question.name,
        )
        for paper, variants in enumerate(quiz.papers, start=1)
        for number, each in enumerate(variants, start=1)
    ]
    write_csv(folder / "key.csv", ["paper", "question", "answer", "points", "kind", "name"], rows)


def _short_answer(variant: Variant) -> Value:
    try:
        return float(variant.answer)  # As text, -3 would be taken for a formula.
    except ValueError:
        return variant.answer or "see key.html"


def pages(paper: tuple[Variant, ...]) -> list[dict[int, float]]:
    """The height of each question on each page. Their number is even, for two-sided printing.

    Browsers cannot be told to start on a new sheet, so the pages are counted here.
    """
    found: list[dict[int, float]] = [{}]
    used: float = _HEADING
    for index, variant in enumerate(paper):
        listing = "".join(variant.text.split("```")[1::2])
        height = _ROOM[variant.question.kind] + _CODE_LINE * listing.count("\n")
        if used + height > _PAGE:
            found.append({})
            used = 0
        found[-1][index] = height
        used += height
    return found + [{}] * (len(found) % 2)
