"""Every mutant of a reference answer fails the visible cases, or is listed as equivalent."""

import pytest

from course_lib.checks import judge
from course_lib.checks.judging import cases
from tests import harness
from tests.content import bank
from tests.content.mutants import mutants


def survives(exercise, source):
    namespace = dict(exercise.namespace)
    harness.run_cell(source, namespace)
    verdict = judge(exercise.test, namespace[exercise.name], explain=False)
    return verdict.passed or verdict.hidden


@pytest.mark.proof
def test_mutants_are_caught(chapter, exercises, monkeypatch):
    monkeypatch.setattr(cases, "SECONDS", 1)  # many mutants loop for ever
    bank.entries(chapter)
    survivors = {
        (exercise.name, line)
        for exercise in exercises.values()
        for line, source in mutants(exercise.source)
        if survives(exercise, source)
    }
    listed = {(name, line) for name in exercises for line in bank.equivalents[name]}
    report = [f"survives: {pair}" for pair in sorted(survivors - listed)]
    report += [f"listed as equivalent, but caught or gone: {p}" for p in sorted(listed - survivors)]
    assert not report, "\n".join(report)
