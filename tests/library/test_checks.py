"""The causes that every exercise recognises, on a small made-up exercise."""

import numpy as np
import pytest

import course_lib
from course_lib.checks import CheckFailed, judge
from course_lib.checks.judging import cases


def column_means_test(case):
    case([[1, 2], [3, 8], [5, -1]], 2.0, gives=[6, 6])
    case([[1, 4, 7], [2, 0, 2]], -1.0, gives=[-1.5, -2, -4.5])
    case([[0.25]], 3.0, gives=[0.75], hint="One row is legal.")
    for rng in case.hidden():
        X = rng.normal(size=(4, 5))
        case(X, 1.234567, gives=1.234567 * X.sum(axis=0) / 4)


def reference(X, scale):
    return scale * X.mean(axis=0)


def stub(X, scale):
    raise NotImplementedError()


def forgets_return(X, scale):
    reference(X, scale)


def in_place(X, scale):
    X *= scale
    return X.mean(axis=0)


def in_place_through_a_view(X, scale):
    result = reference(X, scale)
    X.T[0] = 0
    return result


def exits(X, scale):
    raise SystemExit


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (stub, "stub is not written yet"),
        (lambda X, scale: stub(X, scale), "stub is not written yet"),
        (None, "no function called column_means"),
        (np.ones(3), "no function called column_means"),
        (lambda X: X, "Keep its def line"),
        (forgets_return, "return statement missing"),
        (lambda X, scale: reference(X, scale) if len(X) > 1 else None, "not for all inputs"),
        (lambda X, scale: scale * X.copy().sort(), "in that line is None"),
        (lambda X, scale: scale * X ^ 2, "written **"),
        (lambda X, scale: reference(X, scale).sum(), "summed or averaged"),
        (lambda X, scale: reference(X, scale) + 0 * X[:1].T, "square table"),
        (lambda X, scale: reference(X, scale) / len(X) ** 0.5, "is 1/√n times"),
        (lambda X, scale: reference(X, scale) ** 2, "is the square of"),
        (lambda X, scale: reference(X, scale)[::-1], "in the wrong places"),
        (lambda X, scale: scale * X.sum(axis=0) / (len(X) + 1e-4), "close, but not close enough"),
        (in_place, "changes its argument X"),
        (in_place_through_a_view, "changes its argument X"),
        (exits, "raised SystemExit"),
        (lambda X, scale: scale * X.mean(axis=1), "wrong shape"),
        (lambda X, scale: reference(X, scale)[:, None], "axis of length 1"),
        (lambda X, scale: str(reference(X, scale)), "not of the kind"),
        (lambda X, scale: [None] * X.shape[1], "not of the kind"),
        (lambda X, scale: -reference(X, scale), "wrong sign"),
        (lambda X, scale: 2 * reference(X, scale), "is 2 times"),
        (lambda X, scale: reference(X, scale) / 2, "is 1/2 times"),
        (lambda X, scale: scale * X.sum(axis=0), "is n times"),
        (lambda X, scale: reference(X, scale) / len(X), "is 1/n times"),
        (lambda X, scale: reference(X, scale) / (2 * len(X)), "is 1/(2·n) times"),
        (lambda X, scale: reference(X, scale) * scale, "is scale times"),
        (lambda X, scale: reference(X, scale) + 1.5, "off by 1.5"),
        (lambda X, scale: reference(X, scale).astype(int), "lost its fractions"),
        (lambda X, scale: reference(X, scale) / 0, "nan or inf"),
        (lambda X, scale: 2 * X.mean(axis=0), "never uses its argument scale"),
        (lambda X, scale: X @ X * scale, "do not fit together"),
        (lambda X, scale: max(X, scale), "single True or False"),
    ],
)
def test_general_cause_is_named(answer, cause):
    verdict = judge(column_means_test, answer)
    assert not verdict.passed and not verdict.hidden
    assert cause in verdict.cause


@pytest.mark.parametrize(
    "answer",
    [
        lambda X, scale: list(reference(X, scale)),
        lambda X, scale: (value for value in reference(X, scale)),
        lambda X, scale, verbose=True: print("debugging") or reference(X, scale),
        lambda X, scale: reference(X, scale) + 1 / np.exp(np.float64(1000)),
        lambda *arguments: reference(*arguments),
    ],
)
def test_right_answer_passes_in_one_line(answer, capsys):
    assert judge(column_means_test, answer).message == "✓ column_means passes."
    assert capsys.readouterr() == ("", "")


def test_unknown_fault_shows_the_ordinary_case_and_claims_nothing():
    verdict = judge(column_means_test, lambda X, scale: np.sin(reference(X, scale)))
    assert verdict.cause is None
    assert verdict.message.splitlines() == [
        "✗ column_means does not pass yet.",
        "  Input:",
        "      X = [[1, 2],",
        "           [3, 8],",
        "           [5, -1]]   shape (3, 2)",
        "      scale = 2",
        "  Expected: [6, 6]   shape (2,)",
        "  Returned: [-0.2794155, -0.2794155]   shape (2,)",
    ]


def test_exception_shows_the_students_own_line():
    def answer(X, scale):
        return np.linalg.inv(X) * scale

    assert (
        "return np.linalg.inv(X) * scale\n             ^^^^^^^^^^^^^^^^\n"
        in judge(column_means_test, answer).message
    )


def test_hidden_failure_shows_no_input_even_if_the_answer_prints_or_raises_it(capsys):
    def answer(X, scale):
        print(scale)
        if len(X) == 4:
            raise ValueError(scale)
        return reference(X, scale)

    verdict = judge(column_means_test, answer)
    assert verdict.hidden and "ValueError" in verdict.cause
    assert "1.23" not in verdict.message + capsys.readouterr().out


def test_state_kept_between_calls_is_named():
    calls = []

    def answer(X, scale):
        calls.append(X)
        return len(calls) * reference(X, scale)

    assert "second call" in judge(column_means_test, answer).cause


def test_endless_loop_is_stopped_at_its_line(monkeypatch):
    def answer(X, scale):
        while True:
            try:
                scale += 1
            except Exception:
                continue

    monkeypatch.setattr(cases, "SECONDS", 0.1)
    assert "ran out of time" in judge(column_means_test, answer).cause


def test_several_results_are_told_apart():
    def pair_test(case):
        case([[1, 2, 3], [4, 5, 6]], gives=([[1, 4], [2, 5], [3, 6]], 21))

    assert judge(pair_test, lambda X: [X.T, X.sum()]).passed
    assert "wrong order" in judge(pair_test, lambda X: (X.sum(), X.T)).cause
    assert "[0] of the result is transposed" in judge(pair_test, lambda X: (X, X.sum())).cause


def test_missing_reduction_is_not_taken_for_a_stray_axis():
    def total_test(case):
        case([2], gives=2)
        case([1, 4], gives=5)

    assert "not yet summed" in judge(total_test, lambda x: x).cause


def test_swapped_results_are_named_where_only_shapes_are_known():
    def unit_test(case):
        case.run(shape=[(2,), ()])

    assert judge(unit_test, lambda: ([1, 1], -1)).passed
    assert "wrong order" in judge(unit_test, lambda: (-1, [1, 1])).cause


def test_mistake_is_named_only_if_all_its_cases_show_it():
    def square_test(case):
        case(3.0, gives=9, mistakes={"Doubled.": 6})
        case(5.0, gives=25, mistakes={"Doubled.": 10})

    assert judge(square_test, lambda x: 2 * x).cause == "Doubled."
    assert judge(square_test, lambda x: x + 3).cause is None


def test_student_is_not_blamed_for_a_test_that_uses_a_notebook_variable():
    def edited_test(case):
        case(1.0, gives=reference(np.ones(2), 1))

    assert "fault is in the test" in judge(edited_test, lambda x: x).cause


def test_failure_reaches_jupyter_as_its_message_alone():
    with pytest.raises(CheckFailed) as caught:
        course_lib.check(column_means_test)
    shown = caught.value._render_traceback_()
    assert " ".join(shown).split() == caught.value.verdict.message.split()
    assert max(map(len, shown)) <= 88
