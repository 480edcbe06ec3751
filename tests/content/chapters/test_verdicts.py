"""What holds for the check of every exercise."""

import inspect
import warnings

import numpy as np
import pytest

from course_lib.checks import CheckFailed, judge
from course_lib.checks.judging.cases import Cases
from course_tools.authoring.chapters import student_notebook
from tests import harness
from tests.samples import one_in

# Each takes seconds, most of it in the part that no seed changes.
FEWER_SEEDS = {"read_digits": 5, "train_reader": 5}


def test_untouched_notebook_fails_each_check_and_nothing_else(chapter, exercises, capsys):
    namespace, failed = {"__name__": "__main__"}, {}
    for cell in harness.code_cells(student_notebook(chapter)):
        try:
            harness.run_cell(cell.source, namespace)
        except CheckFailed as failure:
            failed[failure.verdict.name] = failure.verdict.cause
    assert failed.keys() == exercises.keys()
    assert all("is not written yet" in cause for cause in failed.values()), failed
    assert "This demo runs your code" in capsys.readouterr().out


def test_verdict_ignores_the_state_of_the_notebook(exercises):
    shadowed = [
        "np",
        "sp",
        "check",
        "case",
        "rng",
        "X",
        "y",
        "n",
        "len",
        "sum",
        "max",
        "min",
        "abs",
        "range",
        "list",
        "all",
        "any",
        "zip",
    ]
    for exercise in exercises.values():
        namespace = exercise.namespace | dict.fromkeys(shadowed, 0)
        before = dict(namespace)
        test_alone = exercise.test_source.replace("@course_lib.check\n", "")
        harness.run_cell(test_alone, namespace)
        test = namespace.pop(f"{exercise.name}_test")
        np.random.seed(123)
        with np.errstate(all="raise"), warnings.catch_warnings(action="error"):
            verdict = judge(test, exercise.reference)
        assert verdict.passed, verdict.message
        assert all(before[name] is value for name, value in namespace.items())
        assert np.random.random() == np.random.RandomState(123).random()


def test_hidden_part_stops_an_answer_that_replays_the_visible_results(exercises, monkeypatch):
    for exercise in exercises.values():
        if not inspect.signature(exercise.reference).parameters:
            continue  # such an answer is a constant, and the visible part judges all of it
        hidden_began, results = [], []

        def hidden(self, *args, began=hidden_began, original=Cases.hidden, **options):
            generators = original(self, *args, **options)
            began.append(True)
            return generators

        def replay(*args, began=hidden_began, results=results, exercise=exercise):
            if not began:
                results.append(exercise.reference(*args))
            return results[-1] if not (began and exercise.is_derivation) else 1

        with monkeypatch.context() as patch:
            patch.setattr(Cases, "hidden", hidden)
            verdict = judge(exercise.test, replay)
        assert verdict.hidden, f"{exercise.name}: {verdict.message}"


@pytest.mark.proof
def test_reference_passes_under_other_seeds(exercises):
    for exercise in exercises.values():
        for seed in one_in(5, range(1, 1 + FEWER_SEEDS.get(exercise.name, 50))):
            verdict = judge(exercise.test, exercise.reference, seed)
            assert verdict.passed, f"seed {seed}: {verdict.message}"
