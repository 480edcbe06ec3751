"""Play a chapter's playground with no browser."""

import json

from course_lib import labs
from course_lib.checks.from_text import Judged
from course_lib.checks.judging.verdict import Failure, Verdict
from tests import harness


def lab_of(chapter, name="playground"):
    """A fresh copy, as the chapter opens it."""
    shown = next(lab for lab in harness.labs_of(chapter) if lab.name == name)
    return labs.made(name, shown.yours, shown.start)


def frame(lab, action="show", **changes):
    request = {"action": action, "settings": lab.defaults | lab.start | changes}
    return json.loads(lab.reply(request))


def trained(chapter, steps, **changes):
    lab = lab_of(chapter)
    frame(lab, **changes)
    lab.train(steps)
    return lab


def accuracy(chapter, steps, **changes):
    lab = trained(chapter, steps, **changes)
    return lab.score(*lab.training)[1]


def loss(chapter, steps, **changes):
    lab = trained(chapter, steps, **changes)
    return lab.score(*lab.training)[0]


def give(lab, answers, passed=True):
    def verdict_of(name):
        verdict = Verdict(name, True, "") if passed else Failure().verdict(name)
        return Judged(verdict, answers[name]) if name in answers else None

    lab.take_answers(verdict_of)
