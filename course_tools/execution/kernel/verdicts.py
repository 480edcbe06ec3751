"""The verdict on a test that fails with no course check to explain why."""

from course_lib.checks.judging.verdict import Kind, Row, Verdict
from course_lib.i18n import Text


def failure(name: str, kind: Kind, cause: Text, lang: str, *details: str) -> Verdict:
    title = Text("✗ {name} does not pass yet.", name=name).in_language(lang)
    rows = [Row("cause", "", cause.in_language(lang))]
    rows += [Row("error", Text("Error").in_language(lang), each, is_code=True) for each in details]
    english, chinese = cause.in_language("en"), cause.in_language("zh")
    return Verdict(
        name, False, title, english, kind=kind, is_diagnosed=True, causes=((english, chinese),),
        rows=tuple(rows),
    )  # fmt: skip


def is_check(name: str, source: str) -> bool:
    """Whether a test cell is written with `course_lib.check`, and not with plain asserts."""
    return f"def {name}_test(" in source
