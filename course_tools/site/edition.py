"""One language of the site: its messages, its place in the folder, and its HTML fragments."""

import re

from course_lib.i18n import translator
from course_tools.templates import HTML_TAGS, templates

# Each language's own name, and Sphinx's name for it.
_NAMES = {"en": ("English", "en"), "zh": ("中文", "zh_CN")}


class Edition:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.name, self.locale = _NAMES[lang]
        self.tag = HTML_TAGS[lang]
        self.folder = "" if lang == "en" else f"{lang}/"
        self.root = "" if lang == "en" else "../"  # from a page to the top of the site
        self.translate = _ = translator(lang)
        note = _(
            "A language model made this translation. Where it differs from the English edition, "
            "that one holds. Some guides stay in English."
        )
        self.translation_note = "" if lang == "en" else note

    def render(self, template: str, **values: object) -> str:
        page = templates("course_tools.site", self.lang).get_template(template)
        return page.render(values, edition=self, root=self.root)

    def fragment(self, template: str, **values: object) -> str:
        """A filled template, as a block of MyST Markdown."""
        return fenced("{raw} html", self.render(template, **values))


def fenced(info: str, text: str) -> str:
    """A fenced block that nothing in `text` can close."""
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{info}\n{text}\n{fence}"
