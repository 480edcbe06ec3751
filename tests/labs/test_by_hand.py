import numpy as np
import pytest

from course_lib.models.nets import sigmoid
from tests import harness
from tests.labs.playing import frame, give, lab_of

CHAPTER = "06_backpropagation"


def numbers(shown):
    return {name: float(text.replace("−", "-")) for name, text in shown["texts"].items()}


@pytest.fixture(params=range(4))
def settings(request):
    rng = np.random.default_rng(request.param)
    return {name: round(rng.uniform(-2, 2), 2) for name in lab_of(CHAPTER, "by_hand").defaults}


def test_every_sum_on_the_screen_comes_out(settings):
    shown = frame(lab_of(CHAPTER, "by_hand"), **settings)
    for name, written in shown["sums"].items():
        python = written["lines"][1].translate(str.maketrans({"×": "*", "−": "-", "²": "**2"}))
        result = eval(python.removeprefix("= "), {"f": sigmoid})
        assert result == pytest.approx(numbers(shown)[name], abs=5e-4), name


def test_each_gradient_is_the_slope_of_the_loss_by_either_code(settings):
    ours, theirs = lab_of(CHAPTER, "by_hand"), lab_of(CHAPTER, "by_hand")
    give(theirs, {"bp_step": harness.exercises(CHAPTER)["bp_step"].reference})
    shown = numbers(frame(theirs, **settings))
    assert shown == numbers(frame(ours, **settings))
    for name in (name for name in settings if name[0] not in "xy"):
        up, down = (
            numbers(frame(ours, **settings | {name: settings[name] + h}))["E"] for h in (0.1, -0.1)
        )
        assert (up - down) / 0.2 == pytest.approx(shown[f"d{name}"], abs=5e-3), name


def test_the_red_numbers_come_from_the_learners_step():
    lab = lab_of(CHAPTER, "by_hand")
    give(lab, {"bp_step": lambda x, y, *rest: [array - 7 for array in rest[:4]]})
    assert numbers(frame(lab))["dw21"] == numbers(frame(lab))["e2"] == 7


def test_an_update_lowers_the_loss():
    lab = lab_of(CHAPTER, "by_hand")
    moved = frame(lab, "descend")
    assert numbers(frame(lab, **moved["settings"])) == numbers(moved)
    assert numbers(moved)["E"] < numbers(frame(lab))["E"]


def test_what_the_chapters_tasks_lead_to():
    lab = lab_of(CHAPTER, "by_hand")
    start = numbers(frame(lab))
    assert lab.layout()["order"][lab.layout()["known_at_first"] :][:3] == ["g1", "g2", "e1"]
    moved = numbers(frame(lab, y1=0.3))
    assert [name for name in ("g1", "g2", "e1", "e2") if moved[name] == start[name]] == ["g2"]
    silent = numbers(frame(lab, x1=0))
    assert [name for name in silent if name[0] == "d" and not silent[name]] == ["dv11", "dv12"]
    assert abs(numbers(frame(lab, gamma1=9))["dv11"]) < 0.01 * abs(start["dv11"])
