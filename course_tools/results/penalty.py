"""Tell a student how the late penalty was worked out."""

from collections.abc import Callable

from course_tools.marks.outcomes import Outcome
from course_tools.policy.lateness import Lateness, days_begun
from course_tools.policy.rules import shown
from course_tools.spreadsheet import number

Translate = Callable[[str], str]


def explain_penalty(outcome: Outcome, _: Translate) -> list[str]:
    """Sentences in the student's language. There are none for punctual work."""
    late, penalty = outcome.lateness, outcome.late_penalty
    sentences = []
    if late and outcome.score is not None:
        sentences += [_dates(late, _), *_rule(late, outcome, _)]
    if penalty:
        score = outcome.score or 0
        sentences += [
            _("Points taken off for lateness: {points}.").format(points=number(penalty)),
            _("Your score is {earned} − {penalty} = {score}.").format(
                earned=number(score + penalty), penalty=number(penalty), score=number(score)
            ),
        ]
    elif sentences:
        sentences.append(_("No points were taken off."))
    return sentences


def _dates(late: Lateness, _: Translate) -> str:
    units = _("{n} d"), _("{n} h"), _("{n} min")
    return _("It was due at {due} ({zone}), and came {delay} later, at {time}.").format(
        due=shown(late.due, late.timezone),
        zone=late.timezone,
        delay=" ".join(unit.format(n=n) for unit, n in zip(units, late.delay) if n),
        time=late.day or shown(late.handed_in, late.timezone),
    )


def _rule(late: Lateness, outcome: Outcome, _: Translate) -> list[str]:
    sentences = []
    if late.grace_minutes:
        grace = _("The first {minutes} min do not count.")
        sentences.append(grace.format(minutes=number(late.grace_minutes)))
    if late.percent_per_day and (days := days_begun(late.seconds_past_grace)):
        cost = days * late.percent_per_day / 100 * outcome.max_score
        rule = _("Each day begun costs {rate}% of full marks: {days} × {rate}% × {full} = {cost}.")
        sentences.append(
            rule.format(
                days=days,
                rate=number(late.percent_per_day),
                full=number(outcome.max_score),
                cost=number(cost),
            )
        )
        if round(cost - outcome.late_penalty, 6) > 0:
            sentences.append(_("A score cannot fall below 0."))
    return sentences
