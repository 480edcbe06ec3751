"""Have Pagefind index each section as a page of its own, so that a result leads to the place."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from course_tools.site.guides import STAFF_PAGE, staff_guides
from course_tools.site.search.synonyms import chapters_by_term

_RECORD = """<html lang="en"><body data-pagefind-body>
<h1>{heading}</h1>
<p>¶ {text}</p>
<i data-pagefind-meta="address[title]" title="{address}"></i>
<i data-pagefind-meta="page[title]" title="{page}"></i>
<i data-pagefind-meta="defines[title]" title="{defines}"></i>
{filters}
</body></html>"""
_FILTER = '<i data-pagefind-filter="{}[title]" title="{}"></i>'
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_CHINESE = re.compile("[\u4e00-\u9fff]")


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    out = Path(app.outdir, "pagefind")
    with tempfile.TemporaryDirectory() as sections:
        for number, section in enumerate(_sections(app)):
            Path(sections, f"{number}.html").write_text(section, encoding="utf-8")
        options = ["--site", sections, "--output-path", str(out), "--silent"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)
    for ready_made_interface in [*out.glob("*-ui.*"), *out.glob("*-highlight.js")]:
        ready_made_interface.unlink()


def _sections(app: Sphinx) -> Iterator[str]:
    taught_in = chapters_by_term(app.config.edition)
    for page in sorted(app.env.found_docs - {"index", STAFF_PAGE, *staff_guides()}):
        taught = [term for term, chapter in taught_in.items() if page.startswith(f"{chapter:02}_")]
        for anchor, heading, body in _parts(page, app.env.get_doctree(page)):
            code = [node.astext() for node in body if isinstance(node, nodes.literal_block)]
            fields = {
                "address": f"{page}.html#{anchor}",
                "page": _text(app.env.titles[page]),
                "heading": heading,
                "text": "".join(map(_text, body)),
                "defines": " ".join(_DEFINITION.findall("\n".join(code))),
            }
            names = heading.split(" · ") if page == "glossary" else []
            marks = [("defines", name) for name in names] + [("teaches", term) for term in taught]
            stressed = {text.strip().lower() for text in (heading, *map(_text, _bold(body)))}
            marks += [("introduces", term) for term in taught if term.lower() in stressed]
            yield _RECORD.format(
                filters="".join(_FILTER.format(kind, escape(term)) for kind, term in marks),
                **{name: _spaced(text) for name, text in fields.items()},
            )


def _bold(body: list[nodes.Node]) -> Iterator[nodes.strong]:
    """A chapter sets a term in bold where it defines it."""
    for node in body:
        if not isinstance(node, nodes.section):
            yield from node.findall(nodes.strong)


def _spaced(text: str) -> str:
    """Each Chinese character as a word, so that a term is found as a phrase.

    Pagefind's own segmentation cuts a page and a query differently, and so loses 卷积 and 过拟合.
    """
    return escape(_CHINESE.sub(r" \g<0> ", text))


def _parts(page: str, doctree: nodes.document) -> Iterator[tuple[str, str, list[nodes.Node]]]:
    """What a search can lead to: a section, or an entry of the glossary."""
    if page == "glossary":
        for row in doctree.findall(nodes.row):
            if row["ids"]:
                names = " · ".join(_text(cell).strip() for cell in row.children[:2])
                yield row["ids"][0], names, row.children[2:3]
    else:
        for section in doctree.findall(nodes.section):
            yield section["ids"][0], _text(section[0]), section.children[1:]


def _text(node: nodes.Node) -> str:
    """The words in a node, without its code blocks, TeX and subsections."""
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.math | nodes.math_block):
        return "…" if set(node.astext()) & set("\\{^_") else node.astext()
    if isinstance(node, nodes.section | nodes.raw | nodes.literal_block | nodes.comment):
        return " "
    text = "".join(map(_text, node.children))
    return text if isinstance(node, nodes.Inline | nodes.title) else f"{text} "
