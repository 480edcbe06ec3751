"""Every answer in the bank, through its chapter's real test cell."""

import ast

import pytest

from course_lib.checks import judge
from course_tools import layout
from course_tools.authoring.chapters import written_notebook
from course_tools.submission.needs import lacks_pytorch
from tests import harness
from tests.content import bank

ENTRIES = [
    pytest.param(chapter, entry, id=f"{chapter}-{entry}")
    for chapter in layout.chapters()
    if not lacks_pytorch(written_notebook(chapter))  # Its answers could not be imported.
    for entry in bank.entries(chapter)
]


@pytest.mark.parametrize(("chapter", "entry"), ENTRIES)
def test_answer_gets_its_verdict(chapter, entry):
    verdict = judge(harness.exercises(chapter)[entry.exercise].test, entry.answer)
    assert verdict.passed == entry.is_right, verdict.message
    assert not verdict.hidden, "only the hidden part rejects this answer"
    if entry.says is None:
        assert verdict.cause is None, verdict.message
    else:
        assert entry.says in (verdict.cause or ""), verdict.message


def test_every_exercise_has_answers_from_its_task(chapter, exercises):
    entries = bank.entries(chapter, ["from_task"])
    for exercise in exercises.values():
        labels = [e.is_right for e in entries if e.exercise == exercise.name]
        right, wrong = (1, 1) if exercise.is_derivation else (2, 3)
        assert labels.count(True) >= right, f"{exercise.name} needs {right} right answers"
        assert labels.count(False) >= wrong, f"{exercise.name} needs {wrong} wrong answers"


def test_each_mistake_that_a_test_names_is_made_by_some_answer(chapter, exercises):
    for exercise in exercises.values():
        tree = ast.parse(exercise.test_source)
        tables = [k.value for k in ast.walk(tree) if getattr(k, "arg", None) == "mistakes"]
        named = {key.value for t in tables for key in t.keys if isinstance(key, ast.Constant)}
        says = [e.says for e in bank.entries(chapter) if e.exercise == exercise.name and e.says]
        assert not [m for m in named if not any(part in m for part in says)], exercise.name
