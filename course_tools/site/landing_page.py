"""The landing page as MyST Markdown, with the contents that every page's navigation shows."""

from typing import Any

from course_tools import layout
from course_tools.authoring.chapters import map_entry
from course_tools.site.contents import Chapter
from course_tools.site.edition import Edition, fenced
from course_tools.site.guides import REFERENCE, STAFF_PAGE, staff_guides
from course_tools.solved.runs import Run, Source
from course_tools.submission.cells import title_of


def landing_page(
    chapters: list[Chapter],
    runs: dict[Source, Run],
    guides: list[str],
    edition: Edition,
    facts: dict[str, Any],
) -> str:
    _ = edition.translate
    parts: dict[str, list[dict[str, Any]]] = {}
    part = _("Chapters")
    for chapter in chapters:
        is_ours = layout.chapter_file(chapter.name).exists()
        entry = {key: _(text) for key, text in map_entry(chapter.name).items()} if is_ours else {}
        part = entry.get("opens_part", part)
        card = _card(chapter, runs[chapter.source])
        parts.setdefault(part, []).append(card | {"blurb": entry.get("blurb", "")})

    has_staff_page = not set(guides).isdisjoint(staff_guides())
    contents = {
        _("Chapters"): [chapter.name for chapter in chapters],
        _("Reference"): [name for name in REFERENCE if name in guides],
        _("Guides"): ["how-to-run", *({"students"} & {*guides}), *[STAFF_PAGE] * has_staff_page],
    }
    return "\n\n".join(
        [
            "# " + _("Neural Networks from First Principles"),
            edition.fragment("landing.html", parts=parts, first=chapters[0].name, **facts),
            *(
                fenced("{toctree}", "\n".join([":hidden:", f":caption: {caption}", "", *pages]))
                for caption, pages in contents.items()
                if pages
            ),
        ]
    )


def staff_page(edition: Edition) -> str:
    _ = edition.translate
    return "\n\n".join(
        [
            "# " + _("For instructors and authors"),
            _("These guides are about teaching, grading and changing the course. A learner needs "
              "none of them, so the search leaves them out."),
            fenced("{toctree}", "\n".join([":maxdepth: 1", "", *staff_guides()])),
        ]
    )  # fmt: skip


def _card(chapter: Chapter, run: Run) -> dict[str, Any]:
    outputs = [output for shown in run.outputs.values() for output in shown]
    explorers = [output for output in outputs if output["kind"] in ("explorer", "lab")]
    figures = [output for output in outputs if output["kind"] == "figure"]
    return {
        "page": chapter.name,
        "title": title_of(chapter.student) or chapter.name,
        "due": chapter.due,
        "picture": next(iter(explorers + figures), None),
        "exercises": sum(
            c.metadata.get("nbgrader", {}).get("grade", 0) for c in chapter.student.cells
        ),
    }
