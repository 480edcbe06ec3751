"""The Sphinx extension: the theme, its messages, and the search index."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from course_lib.i18n import LANGUAGES
from course_tools.site.edition import Edition
from course_tools.site.glossary import link_entries
from course_tools.site.search.index import write_index

_CHINESE_PAIR = re.compile("[\u3000-\u9fff\uff00-\uffef]{2}")


def setup(app: Sphinx) -> None:
    app.add_config_value("edition", "en", "html")
    app.add_html_theme("course", str(Path(__file__).with_name("theme")))
    app.connect("builder-inited", _prepare)
    app.connect("doctree-read", _join_chinese_lines)
    app.connect("doctree-read", _number_sections)
    app.connect("doctree-read", link_entries)
    app.connect("build-finished", write_index)


def _prepare(app: Sphinx) -> None:
    builder: Any = app.builder
    builder.search = False  # Sphinx's own index cannot find Chinese terms
    edition = Edition(app.config.edition)
    others = [Edition(lang) for lang in LANGUAGES if lang != edition.lang]
    shared = {
        "_": edition.translate,
        "edition": edition,
        "root": edition.root,
        "other_editions": others,
    }
    shared |= json.loads(Path(app.srcdir, "theme.json").read_text(encoding="utf-8"))
    app.connect("html-page-context", lambda app, page, theme, values, tree: values.update(shared))


def _number_sections(app: Sphinx, doctree: nodes.document) -> None:
    """An anchor that a section shares with its translation, for the language switch."""
    for number, section in enumerate(doctree.findall(nodes.section)):
        section["ids"].append(f"section-{number}")


def _join_chinese_lines(app: Sphinx, doctree: nodes.document) -> None:
    """A browser shows a line break as a space, which does not belong between Chinese characters."""
    for text in list(doctree.findall(nodes.Text)):
        if text == "\n":
            siblings = text.parent.children
            at = next(i for i, sibling in enumerate(siblings) if sibling is text)
            before = "".join(node.astext() for node in siblings[:at])
            after = "".join(node.astext() for node in siblings[at + 1 :])
            if _CHINESE_PAIR.fullmatch(before[-1:] + after[:1]):
                del siblings[at]
