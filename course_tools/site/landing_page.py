"""The landing page as MyST Markdown, with the contents that every page's navigation shows."""

from typing import Any

from nbformat import NotebookNode

from course_tools.authoring.chapters import map_entry
from course_tools.site.edition import Edition, fenced
from course_tools.site.guides import REFERENCE, STAFF_PAGE, guide_names, staff_guides
from course_tools.site.runs import Run


def landing_page(
    notebooks: dict[str, NotebookNode],
    runs: dict[str, Run],
    edition: Edition,
    facts: dict[str, Any],
) -> str:
    _ = edition.translate
    parts: dict[str, list[dict[str, Any]]] = {}
    part = _("Chapters")
    for chapter, notebook in notebooks.items():
        entry = {key: _(text) for key, text in map_entry(chapter).items()}
        part = entry.get("opens_part", part)
        card = _card(chapter, notebook, runs[chapter])
        parts.setdefault(part, []).append(card | {"blurb": entry.get("blurb", "")})

    guides = guide_names()
    contents = {
        _("Chapters"): list(notebooks),
        _("Reference"): [name for name in REFERENCE if name in guides],
        _("Guides"): ["how-to-run", *({"students"} & {*guides}), STAFF_PAGE],
    }
    return "\n\n".join(
        [
            "# " + _("Neural Networks from First Principles"),
            edition.fragment("landing.html", parts=parts, first=next(iter(notebooks)), **facts),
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


def _card(chapter: str, notebook: NotebookNode, run: Run) -> dict[str, Any]:
    outputs = [output for shown in run.outputs.values() for output in shown]
    explorers = [output for output in outputs if output["kind"] in ("explorer", "lab")]
    figures = [output for output in outputs if output["kind"] == "figure"]
    return {
        "page": chapter,
        "title": notebook.cells[0].source.splitlines()[0].lstrip("# "),
        "picture": next(iter(explorers + figures), None),
        "exercises": sum(c.metadata.get("nbgrader", {}).get("grade", 0) for c in notebook.cells),
    }
