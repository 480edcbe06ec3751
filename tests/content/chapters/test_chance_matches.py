"""No recorded mistake is named for an answer that matches it only by chance."""

import pytest

from course_lib.checks.judging import exercises as records
from course_lib.checks.judging.running import quietly
from tests import harness
from tests.content import chance, mutants
from tests.samples import one_in

pytestmark = pytest.mark.proof

MOST_NEIGHBOURS_OF_A_FORMULA = 150
# Other forms of the same mistake: they differ from the recorded one on some hidden case, but the
# message is true of them.
TRUE_ALL_THE_SAME = {
    "train_perceptron": ("Training ends after one epoch",),  # the return or the flag is misplaced
    "train_network": ("Only the first batch",),  # the range of batches is too short
    "softmax": ("The exponent has the wrong sign",),  # and so has the shift
    "entropy": ("The terms are averaged",),  # over the impossible outcomes too
    "kl_divergence": ("p and q have changed places",),  # in the test for zeros too
    "unbroadcast": ("The copies are averaged", "Axes that broadcasting added"),  # on some axes
    "layer_norm": ("The statistics lose their axis",),  # one of the two
    "layer_norm_backward": ("dgamma and dbeta are not summed",),  # over the last of those axes
    "attention_backward": ("dV sums over the keys", "dK sums over the keys"),  # other axes swapped
}  # fmt: skip


def near_misses(exercise):
    for line, source in mutants.mutants(exercise.source):
        namespace = dict(exercise.namespace)
        harness.run_cell(source, namespace)
        yield line, namespace[exercise.name]
    most = MOST_NEIGHBOURS_OF_A_FORMULA if exercise.is_derivation else None
    yield from one_in(4, list(chance.neighbours(exercise.reference))[:most])


def test_an_answer_that_is_told_a_mistake_has_made_it(chapter, exercises):
    false, matched = [], 0
    for name, exercise in exercises.items():
        if records.named(name).mistakes:
            with quietly():
                count, by_chance = chance.chance_matches(chapter, exercise, near_misses(exercise))
            matched += count
            excused = TRUE_ALL_THE_SAME.get(name, ())
            false += [
                (name, label, messages)
                for label, messages in by_chance
                if not all(message.startswith(excused) for message in messages)
            ]
    print(f"{chapter}: {matched} matches")
    assert matched and not false, "\n".join(map(str, false))
