"""Jinja, set up once: every value is escaped, and `_` translates."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from course_lib.i18n import translator

HTML_TAGS = {"en": "en", "zh": "zh-Hans"}


@cache
def templates(package: str, lang: str = "en") -> Environment:
    """Those in the package's `templates/` folder."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["_"] = environment.filters["translate"] = translator(lang)
    return environment
