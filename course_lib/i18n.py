"""The language of the messages that students read."""

import gettext
from collections.abc import Callable
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
LOCALES = Path(__file__).parent / "locale"

_language = "en"


def use_language(lang: str) -> None:
    """Choose the language of checks, hints and explorer controls."""
    global _language
    if lang not in LANGUAGES:
        raise ValueError(f"There is no language {lang!r}. Choose from: {', '.join(LANGUAGES)}.")
    _language = lang


def language() -> str:
    return _language


@cache
def translator(lang: str) -> Callable[[str], str]:
    catalogue = gettext.translation("course", LOCALES, [lang], fallback=True)
    return lambda message: message and catalogue.gettext(message)  # "" would give the header


def _(message: str) -> str:
    return translator(_language)(message)


class Text:
    """A message kept untranslated, since a class report counts it in English."""

    def __init__(self, template: str, **fields: object) -> None:
        self.template = template
        self.fields = fields

    def in_language(self, lang: str) -> str:
        message = translator(lang)(self.template)
        fields = {
            name: value.in_language(lang) if isinstance(value, Text) else value
            for name, value in self.fields.items()
        }
        return message.format(**fields) if fields else message

    def __str__(self) -> str:
        return self.in_language(_language)
