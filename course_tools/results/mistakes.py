"""Sort one exercise's wrong answers into groups that went wrong in the same way."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from course_lib.checks import Verdict
from course_lib.i18n import translator
from course_tools.marks.outcomes import ExerciseOutcome, Outcome


@dataclass(frozen=True)
class MistakeGroup:
    description: str
    students: list[str]  # The first gave the example.
    example: Verdict
    code: str


def group_mistakes(
    failures: Iterable[tuple[Outcome, ExerciseOutcome]], lang: str
) -> list[MistakeGroup]:
    """By their cause or, where the check found none, by what they return. Commonest first."""
    groups = defaultdict(list)
    # A short answer is the easiest to show in class.
    for outcome, exercise in sorted(
        failures, key=lambda f: (f[0].language != lang, len(f[1].answer))
    ):
        if exercise.verdict:
            groups[_key(exercise.verdict)].append(
                (outcome.student_id, exercise.verdict, exercise.answer)
            )
    mistakes = []
    for group in groups.values():
        _, example, code = group[0]
        mistakes.append(
            MistakeGroup(_description(example, lang), [each[0] for each in group], example, code)
        )
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), mistake.description))


def _key(verdict: Verdict) -> object:
    if verdict.returned and not verdict.is_diagnosed:
        return verdict.results or (verdict.inputs, verdict.returned)
    return _description(verdict, "en")


def _description(verdict: Verdict, lang: str) -> str:
    _ = translator(lang)
    if verdict.hidden:
        return _("Only a hidden case fails.")
    if verdict.is_diagnosed or not verdict.returned:
        cause = "".join(chinese for _english, chinese in verdict.causes) if lang == "zh" else ""
        return cause or verdict.cause or _("No cause was found.")
    if "\n" in verdict.returned or len(verdict.returned + verdict.expected) > 80:
        return _("No cause was found. The example shows what is returned.")
    message = _("Returns {returned} in place of {expected}. No cause was found.")
    return message.format(returned=verdict.returned, expected=verdict.expected)
