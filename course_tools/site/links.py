"""Links: those written for the repository are pointed at the site's pages, and all are checked."""

import os
import re
from collections.abc import Container
from html import escape
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from nbformat import NotebookNode

from course_tools import layout, markup
from course_tools.site.guides import guide_file

_LINK = re.compile(
    r"(?P<image>!?)\[(?P<label>[^\[\]]*)\]\((?P<path>[^\s()#:]+)(?P<anchor>#[^\s()]*|)\)"
)
_ANY_LINK = re.compile(r"(?P<image>!?)\[(?P<label>[^\[\]]*)\]\((?P<path>[^()\n]+)\)")


def relinked(markdown: str, folder: Path, lang: str, pages: Container[str]) -> str:
    """Markdown from `folder`, for a site that has these pages of a language side by side."""
    targets = markup.link_targets(markdown)

    def relink(link: re.Match[str]) -> str:
        if unquote(link["path"] + link["anchor"]) not in targets:
            return link[0]
        target = Path(os.path.normpath(folder / link["path"]))
        label, anchor = link["label"], link["anchor"]
        if target.is_relative_to(layout.DOCS / "images"):
            return f"{link['image']}[{label}]({target.relative_to(layout.DOCS).as_posix()})"
        if target.is_relative_to(layout.NOTEBOOKS) and target.suffix == ".ipynb":
            is_left_out = target.stem not in pages and target.stem in layout.notebooks()
            return label if is_left_out else f"[{label}]({target.stem}.md)"
        if target.is_relative_to(layout.DOCS) and target.suffix == ".md" and target.exists():
            is_here = target.stem in pages
            return _guide_link(label, target, anchor, folder, lang) if is_here else label
        # Other files of the repository are not on the site, and an installed course lacks most.
        is_installed = not (layout.ROOT / "pyproject.toml").exists()
        is_elsewhere = target.exists() or (is_installed and target.parent != folder)
        return label if is_elsewhere else link[0]

    return _LINK.sub(relink, markdown)


def with_own_files(cell: NotebookNode, chapter: str, files: Container[Path]) -> str:
    """An instructor's prose, with its pasted pictures, and its links to the files beside it."""
    attached = {
        f"attachment:{name}": f"data:{kind};base64,{data}"
        for name, bundle in cell.get("attachments", {}).items()
        for kind, data in bundle.items()
    }

    def relink(link: re.Match[str]) -> str:
        path = unquote(link["path"])
        beside = f"notebooks/{quote(chapter)}/{quote(path)}" if Path(path) in files else None
        if not (address := attached.get(path, beside)):
            return link[0]
        label, address = escape(link["label"]), escape(address)
        tag = f'<img src="{address}" alt="{label}">'
        return tag if link["image"] else f'<a href="{address}" download>{label}</a>'

    return _ANY_LINK.sub(relink, cell.source)


def _guide_link(label: str, target: Path, anchor: str, folder: Path, lang: str) -> str:
    shown = guide_file(target.stem, lang)
    if shown == target:
        return f"[{label}]({target.name}{anchor})"
    if target.parent != layout.DOCS or folder == layout.DOCS / lang:
        # The writer chose the other language. Both editions lie as `docs/` does.
        page = os.path.relpath(target.with_suffix(".html"), shown.parent)
        return f'<a href="{Path(page).as_posix()}">{label}</a>'
    return f"[{label}]({target.name})"  # the translation has other headings


class _Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: set[str] = set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids.update(value for name, value in attrs if name == "id" and value)
        self.links.update(value for name, value in attrs if name in ("href", "src") and value)


def _is_a_page(path: Path, draft: Path) -> bool:
    return {"slides", "notebooks"}.isdisjoint(path.relative_to(draft).parts)


def broken_links(draft: Path, pictures: set[str]) -> list[str]:
    """Sphinx checks Markdown links. This also finds those written as HTML."""
    pages = {path: _Page(path) for path in sorted(draft.rglob("*.html")) if _is_a_page(path, draft)}
    found = []
    for path, page in pages.items():
        for link in sorted(page.links):
            url = urlsplit(link)
            target = Path(os.path.normpath(path.parent / unquote(url.path or path.name)))
            if url.scheme or (target.parent == draft / "pictures" and target.name in pictures):
                continue
            has_anchor = target not in pages or unquote(url.fragment) in {"", *pages[target].ids}
            if not (target.is_relative_to(draft) and target.is_file() and has_anchor):
                found.append(f"{path.relative_to(draft).as_posix()}: broken link to {link}")
    return found
