"""Practice for the supervised papers, drawn when the site is built."""

import json
from pathlib import Path
from typing import Any

from course_tools import layout, markup
from course_tools.atomic import write_whole
from course_tools.classroom import contents
from course_tools.quizzes.key import is_written
from course_tools.quizzes.questions import bank
from course_tools.quizzes.variants import Variant, for_practice
from course_tools.site.edition import Edition

_MARKDOWN = markup.for_mathjax(allow_labels=False)


def practice_section(
    chapter: str, edition: Edition, kept_in: Path, draft: Path, with_answers: bool
) -> str:
    """As MyST Markdown. It has only the course's public questions, and never a class's own."""
    if not layout.chapter_file(chapter, "quiz.py").exists():
        return ""
    _ = edition.translate
    # A script, and not JSON, since a page that is read from the disk may not fetch.
    file, heading = f"practice/{chapter}.js", _("Practise")
    # A written question's scheme may be the answer to one of the chapter's derivations.
    drawn = _kept(chapter, edition.lang, kept_in)
    questions = json.dumps([each for each in drawn if with_answers or not is_written(each["kind"])])
    write_whole(draft / edition.folder / file, f"practise({questions});\n")
    return f"\n## {heading}\n\n{edition.fragment('practice.html', file=file)}\n"


def _kept(chapter: str, lang: str, folder: Path) -> list[dict[str, Any]]:
    """Drawing them runs the chapter's answers, which takes seconds."""
    tools = Path(__file__).parents[2]
    key = contents.digest(layout.SOLUTIONS / chapter, tools / "quizzes", Path(__file__).parent)
    path = folder / f"{chapter}.{lang}.practice"
    kept = json.loads(path.read_bytes()) if path.exists() else {}
    if key not in kept:
        write_whole(path, json.dumps(kept := {key: _drawn(chapter, lang)}))
    return kept[key]


def _drawn(chapter: str, lang: str) -> list[dict[str, Any]]:
    questions = sorted(bank([chapter]), key=lambda question: is_written(question.kind))
    drawn = ((question, for_practice(question, lang)) for question in questions)
    return [{"kind": q.kind, "variants": list(map(_shown, own))} for q, own in drawn if own]


def _shown(variant: Variant) -> dict[str, Any]:
    is_chosen = variant.question.kind == "choose"
    return {
        "text": _MARKDOWN.render(variant.text),
        "steps": [_MARKDOWN.render(step) for step in variant.solution],
        "options": [
            {
                "value": _MARKDOWN.renderInline(option.shown) if is_chosen else option.plain,
                "mistake": option.mistake,
            }
            for option in variant.options
        ],
    }
