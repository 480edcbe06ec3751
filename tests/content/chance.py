"""Find answers that match a recorded mistake on the visible cases without having made it.

An answer has made a mistake if it also agrees with that mistake on the hidden cases.
"""

import ast
from contextlib import suppress

from course_lib.checks.diagnosis import recorded, search
from course_lib.checks.diagnosis.fence import Refused
from course_lib.checks.diagnosis.fenced_answer import FencedAnswer
from course_lib.checks.judging import exercises, watching
from course_lib.checks.judging.cases import Cases, WrongResults
from course_lib.checks.judging.running import attempt
from course_tools.authoring import hints_file, records

SEEDS = range(3)
MOST_LINES = 20_000  # A mutant may loop for ever.


class HiddenCases(Cases):
    """Goes through the whole test, and keeps the hidden part's results."""

    def settle(self):
        if not self.is_hidden:
            self._trials = []

    def expect(self, *requirement, **options):
        pass


def hidden_results(test, answer):
    results = {}
    for seed in SEEDS:
        cases = HiddenCases(answer, seed)
        with suppress(Refused):
            attempt(test, cases, watching.within(MOST_LINES, answer))
        trials = cases._trials if cases.is_hidden else []
        results |= {(seed, n): recorded.sketch(trial) for n, trial in enumerate(trials)}
    return {key: words for key, words in results.items() if words != [recorded.RAISED]}


class Unrecorded(BaseException):
    pass


class KnownResults(Cases):
    """Gives up at the first wrong result that no record has, which saves most of the time."""

    def __init__(self, answer, record):
        super().__init__(answer, 0)
        self.record = record

    def _add(self, *arguments, **options):
        trial = super()._add(*arguments, **options)
        key = self.record.cases[len(self._trials) - 1 :][:1]
        if not trial.right and key:
            ours = {key[0]: recorded.sketch(trial)}
            theirs = (sketches for _, sketches in recorded.records(self.record))
            if not any(recorded.same(ours, {k: s[k] for k in key if k in s}) for s in theirs):
                raise Unrecorded
        return trial

    def _call_again(self, trial, arguments):
        pass


def told(exercise, answer):
    """The mistakes that the records name."""
    record = exercises.named(exercise.name)
    with suppress(Refused, Unrecorded):
        test = exercises.compiled(record.name, record.test)
        ending = attempt(test, KnownResults(answer, record), watching.within(MOST_LINES, answer))
        if isinstance(ending, WrongResults):
            return recorded.exactly(ending.trials, record)
    return []


def neighbours(answer):
    """The answer with each small edit, described."""
    if fenced := FencedAnswer.of(answer):
        fenced.longest_call = 10_000
        for change in search.changes(fenced):
            if len(change) == 1:
                (edit,) = change
                place = ast.unparse(edit.place)[:60]
                yield f"{place}: {edit.advice} {edit.kind}", fenced.edited(change)


def chance_matches(chapter, exercise, population):
    """Returns how many of the labelled answers match a record, and those that do so by chance."""
    by_message = hints_file.read(chapter).mistakes.get(exercise.name, {})
    ways = list(records.wrong_answers(chapter, exercise.name, by_message))
    cell = exercise.source
    ways += records._pairs(ways, cell)
    known, matched, false = {}, 0, []
    for label, answer in population:
        if not (messages := told(exercise, answer)):
            continue
        matched += 1
        ours = hidden_results(exercise.test, answer)
        for number, way in enumerate(ways):
            if set(messages) <= set(way.messages):
                if number not in known:
                    with suppress(SyntaxError):
                        made = way.made(exercise.name, exercise.namespace)
                        known[number] = hidden_results(exercise.test, made)
                theirs = known.get(number, {})
                shared = ours.keys() & theirs.keys()
                if recorded.same({k: ours[k] for k in shared}, {k: theirs[k] for k in shared}):
                    break
        else:
            false.append((label, messages))
    return matched, false
