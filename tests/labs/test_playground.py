import numpy as np
import pytest

from course_lib import labs
from course_lib.labs.playground import wrong_gradients
from course_lib.labs.playground.network import UNITS
from course_lib.models.training import flat
from tests import harness
from tests.labs.playing import frame, give, lab_of

XOR, BACKWARD, DEPTH, TRAINING = "05_xor_mlp", "06_backpropagation", "07_activations", "12_training"
EVERY_NETWORK = pytest.mark.parametrize(
    "start",
    [{"activation": a, "output": o, "depth": 2} for a in UNITS for o in ("Linear", "Sigmoid")],
    ids=str,
)


@pytest.mark.parametrize(
    "chapter, changes, at_work",
    [
        (XOR, {"depth": 2, "width": 3}, "mlp_forward"),
        (XOR, {"activation": "ReLU"}, ""),
        (BACKWARD, {"batch": 16}, "backward_pass train_network"),
        (BACKWARD, {"optimiser": "Momentum"}, "backward_pass momentum_step"),
        (DEPTH, {}, "sigmoid sigmoid_grad"),
        (DEPTH, {"activation": "tanh"}, "tanh_grad"),
        (DEPTH, {"activation": "ReLU", "weights": "He"}, "relu relu_grad he_init"),
        (DEPTH, {"activation": "Leaky ReLU"}, "leaky_relu leaky_relu_grad"),
        (TRAINING, {"optimiser": "RMSProp"}, "rmsprop_step"),
        (TRAINING, {"optimiser": "Adam"}, "adam_step"),
    ],
)
def test_just_the_answers_that_it_names_run_and_they_train_as_the_course_does(
    chapter, changes, at_work
):
    ours, theirs, called = lab_of(chapter), lab_of(chapter), set()

    def watched(name):
        answer = harness.exercises(chapter)[name].reference
        return lambda *arguments: called.add(name) or answer(*arguments)

    give(theirs, {name: watched(name) for name in theirs.yours})
    said = [frame(lab, **changes)["whose"] for lab in (ours, theirs)]
    for lab in (ours, theirs):
        lab.train(10)
    assert called == set(at_work.split())
    assert "Running your" not in said[0]
    assert said[1].startswith(f"Running your {', '.join(at_work.split())}.") == bool(at_work)
    for mine, course in zip(flat(theirs.net.layers), flat(ours.net.layers)):
        assert mine == pytest.approx(course, abs=1e-7)


def test_a_failing_answer_runs_only_when_it_is_asked_for():
    lab, right = lab_of(BACKWARD), harness.exercises(BACKWARD)["backward_pass"].reference
    assert "Write your backward_pass" in frame(lab, backward="Mine")["halt"]

    def doubled(*arguments):
        return [(2 * dW, 2 * db) for dW, db in right(*arguments)]

    give(lab, {"backward_pass": doubled}, passed=False)
    assert "stands in for backward_pass" in frame(lab)["whose"]
    shown = frame(lab, "step", backward="Mine")
    assert "does not pass" in shown["whose"]
    assert shown["comparison"] == [f"Layer {k}: 0° off, length × 2" for k in (1, 2)]


def spoils(layers, activations, Y):
    print("a line that nobody should see")
    layers[0][0][:] = np.nan
    return [(0 * W, 0 * b) for W, b in layers][1:]


def loops(*arguments):
    while True:
        pass


@pytest.mark.parametrize(
    "answer, message",
    [
        (spoils, "a pair (dW, db) for each layer"),
        (lambda *_: None, "a pair (dW, db) for each layer"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda layers, *_: [(W * np.nan, b) for W, b in layers], "blew up"),
        (loops, "endless loop"),
    ],
)
def test_an_unusable_backward_pass_stops_the_play_with_its_reason(
    answer, message, monkeypatch, capsys
):
    monkeypatch.setattr(wrong_gradients, "PATIENCE_SECONDS", 0.2 if answer is loops else 60)
    lab = lab_of(BACKWARD)
    give(lab, {"backward_pass": answer}, passed=False)
    assert message in frame(lab, "play", backward="Mine")["halt"]
    assert "halt" not in frame(lab, "play")
    assert capsys.readouterr().out == ""


@EVERY_NETWORK
def test_the_gradient_is_that_of_the_loss(start):
    lab = labs.made("playground", [], start)
    frame(lab, "step")
    net, (X, labels) = lab.net, lab.training
    for array, slope in zip(
        flat(net.layers), flat(net.gradients(net.forward(X), net.targets(labels)))
    ):
        losses = []
        for nudge in (1e-7, -2e-7, 1e-7):
            array.flat[0] += nudge
            losses.append(lab.score(X, labels)[0])
        assert (losses[0] - losses[1]) / 2e-7 == pytest.approx(slope.flat[0], abs=1e-6)


@EVERY_NETWORK
def test_the_copied_code_is_the_trained_network(start):
    lab, names = labs.made("playground", [], start), {}
    frame(lab)
    lab.train(30)
    exec(frame(lab, "copy")["code"], names)
    X, _ = lab.test
    assert names["trained_network"](X) == pytest.approx(lab.net.forward(X).output[:, 0], abs=1e-4)


@pytest.mark.parametrize("chapter", [XOR, BACKWARD, DEPTH, TRAINING])
def test_every_control_changes_the_run(chapter):
    def after_two_steps(**changes):
        lab = lab_of(chapter)
        return [frame(lab, "step", **changes) for _ in range(2)][-1].get("losses")

    layout = lab_of(chapter).layout()
    for control in layout["controls"]:
        others = set(control["values"]) - {layout["settings"][control["name"]]}
        for value in others:
            assert after_two_steps(**{control["name"]: value}) != after_two_steps(), value


def test_a_new_rate_or_a_drawn_point_keeps_the_run_and_a_new_width_starts_another():
    lab = lab_of(XOR)
    first = frame(lab)
    assert frame(lab, "step")["step"] == frame(lab, rate=1, drawn=[[0, 0, 1]])["step"] == 1
    assert len(lab.training[0]) == len(lab.test[0]) + 1
    assert frame(lab, "reset")["losses"] == first["losses"]
    frame(lab, "step")
    assert frame(lab, width=2)["step"] == 0


def test_a_newly_passing_he_init_starts_the_run_afresh():
    lab = lab_of(DEPTH)
    frame(lab, "step", weights="He")
    give(lab, {"he_init": lambda d, q, rng: np.full((d, q), 0.25)})
    assert frame(lab, weights="He")["step"] == 0 and (lab.net.layers[0][0] == 0.25).all()


def test_it_learns_from_drawn_points_alone():
    lab = lab_of(XOR)
    assert "no points yet" in frame(lab, "play", data="Drawn")["halt"]
    frame(lab, data="Drawn", drawn=[[-1, 0, 1], [1, 0, -1]])
    lab.train(200)
    assert lab.score(*lab.training) == pytest.approx((0, 1), abs=0.01)


def test_a_run_that_blows_up_says_what_to_do():
    lab = lab_of(DEPTH)
    frames = [frame(lab, "step", activation="ReLU", weights="Large") for _ in range(5)]
    assert "Lower the rate" in frames[-1]["halt"]


@pytest.mark.parametrize(
    "name, start", [("sandpit", {}), ("playground", {"widht": 2}), ("playground", {"width": 5})]
)
def test_an_authors_slip_is_refused(name, start):
    with pytest.raises(ValueError, match="sandpit|widht|width must be"):
        labs.made(name, [], start).opening()
