"""The playground's run: its points, its steps, and each frame."""

import time
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.figures import plane, xor_mlp
from course_lib.i18n import Text
from course_lib.labs.base import Frame, Lab, Settings, packed
from course_lib.labs.playground import controls, wrong_gradients
from course_lib.labs.playground.network import OPTIMISERS, Answers, Network, exercises_at_work
from course_lib.labs.playground.wrong_gradients import Unusable
from course_lib.models.playground import problem

REACH, SIDE = 3.4, 41  # The plane runs from -REACH to REACH, and is sampled SIDE times each way.
GRID = plane.grid(-REACH, REACH, SIDE)
SECONDS_OF_TRAINING = 0.004  # in one frame
MOST_STEPS = 20  # in one frame


class Playground(Lab):
    name = "playground"
    alt = Text(
        "Two classes of points in a plane, and the boundary of a network that is not yet trained."
    )
    defaults = controls.DEFAULTS
    net: Network
    settings: Settings = {}
    runs = 0

    def layout(self) -> dict[str, Any]:
        start = self.defaults | self.start
        taught = {"train_network", *self.yours} if "optimiser" not in start["fixed"] else set()
        optimisers = [
            o for o, name in OPTIMISERS.items() if name in taught or o == start["optimiser"]
        ]
        return {
            "name": self.name,
            "settings": start,
            "controls": controls.controls(start, optimisers),
            "words": controls.WORDS,
            "reach": REACH,
            "most_drawn": controls.MOST_DRAWN,
            "has_gradients": "mlp_forward" not in self.yours,  # Chapter 5 has not met them.
        }

    def still(self) -> Any:
        self.frame(self.defaults | self.start, "show")
        return xor_mlp.boundary(
            GRID, self.net.signed(self.net.forward(GRID).output), *self.training
        )

    def frame(self, settings: Settings, action: str) -> Frame:
        try:
            self._follow(settings, is_reset=action == "reset")
            if action in ("step", "play") and len(self.training[0]):
                # The first steps change the most, so they are shown the slowest.
                self.train(
                    1 if action == "step" else min(1 + self.step // 40, MOST_STEPS),
                    SECONDS_OF_TRAINING,
                )
            frame = self._picture()
        except Unusable as reason:
            return {"halt": reason.args[0]}
        if action == "copy":
            frame["code"] = self.net.as_code()
        if action in ("step", "play") and not len(self.training[0]):
            frame["halt"] = Text("There are no points yet. Choose a colour, and draw on the plane.")
        return frame

    def _follow(self, settings: Settings, is_reset: bool) -> None:
        answers, was = self._answers(settings), self.settings
        # Otherwise the lab would name an he_init that never made these weights.
        is_reset |= bool(was) and ("he_init" in answers) != ("he_init" in self.net.answers)
        if is_reset or any(settings[name] != was.get(name) for name in controls.FRESH_START):
            self.net, self.rng = Network(settings, answers), np.random.default_rng(0)
            self.step, self.runs = 0, self.runs + 1
        if any(settings[name] != was.get(name) for name in ("data", "noise", "drawn")):
            self.training, self.test = _samples(settings)
        self.settings = self.net.settings = settings
        self.net.answers = answers

    def _answers(self, settings: Settings) -> Answers:
        at_work = exercises_at_work(settings)
        answers = {name: answer for name, answer in self.passing.items() if name in at_work}
        if settings["backward"] == "Mine" and "backward_pass" not in answers:
            if "backward_pass" not in self.failing:
                raise Unusable(Text("Write your backward_pass and check it. Then it can run here."))
            answers["backward_pass"] = wrong_gradients.guarded(self.failing["backward_pass"])
        return answers

    def train(self, steps: int, seconds: float = np.inf) -> None:
        (X, labels), deadline = self.training, time.perf_counter() + seconds
        Y, batch = self.net.targets(labels), self.settings["batch"]
        goal = self.step + steps
        while self.step < goal:
            rows = self.rng.permutation(len(X))[:batch]
            self.net.step(X[rows], Y[rows])
            self.step += 1
            if time.perf_counter() > deadline:
                break

    def score(self, X: Array, labels: Array) -> tuple[float, float]:
        """The loss, and the share of the points that are on the right side."""
        output = self.net.forward(X).output
        loss = np.mean((output - self.net.targets(labels)) ** 2) / 2
        return float(loss), float(np.mean((self.net.signed(output) >= 0) == (labels > 0)))

    def _picture(self) -> Frame:
        net, (X, labels) = self.net, self.training
        scores = [self.score(*samples) for samples in (self.training, self.test) if len(samples[0])]
        if not all(loss < 1e12 for loss, _ in scores):
            raise Unusable(
                Text(
                    "The loss blew up by step {step:,}. Lower the rate, and press Reset.",
                    step=self.step,
                )
            )
        seen = net.forward(GRID)
        gap = 4 if self.settings["depth"] * self.settings["width"] > 48 else 2  # tiny squares
        maps = [A.reshape(SIDE, SIDE, -1)[::gap, ::gap].transpose(2, 0, 1) for A in seen.As]
        # A sigmoid's middle is a half, and the other units have no bound or a middle of 0.
        scale, shift = (2, -1) if self.settings["activation"] == "Sigmoid" else (0.7, 0)
        frame = {
            "run": self.runs,
            "step": self.step,
            "status": _status(self.step, scores),
            "whose": self._whose(),
            "losses": [loss for loss, _ in scores],
            "output": packed(net.signed(seen.output)),
            "units": [packed(maps[0] / REACH), *(packed(scale * A + shift) for A in maps[1:])],
            "unit_side": maps[0].shape[1],
            "weights": [packed(np.tanh(W / 4)) for W, _ in net.layers],
            "points": [_packed_points(*samples) for samples in (self.training, self.test)],
        }
        if len(X):
            forward, Y = net.forward(X), net.targets(labels)
            used = net.gradients(forward, Y)
            frame["gradients"] = [f"{np.linalg.norm(dW):.0e}" for dW, _ in used]
            if self.settings["backward"] != "Right":
                frame["comparison"] = wrong_gradients.comparison(used, net.backward(forward, Y))
        return frame

    def _whose(self) -> Text:
        at_work = exercises_at_work(self.settings)
        if "backward_pass" in self.net.answers.keys() - self.passing.keys():
            return Text("Running your backward_pass, which does not pass its check.")
        if self.settings["backward"] not in ("Right", "Mine"):
            slip = Text("Running the course’s backward pass, with a slip put in.")
            return Text("{slip} {rest}", slip=slip, rest=self.whose_code(at_work))
        return self.whose_code(at_work)


def _samples(settings: Settings) -> list[tuple[Array, Array]]:
    """For training, with the points that were drawn, and for testing."""
    drawn = np.reshape(settings["drawn"], (-1, 3))
    if settings["data"] == "Drawn":
        return [(part[:, :2], part[:, 2]) for part in (drawn, drawn[:0])]
    (X, labels), test = (problem(settings["data"], settings["noise"], seed) for seed in (0, 1))
    return [(np.vstack([X, drawn[:, :2]]), np.concatenate([labels, drawn[:, 2]])), test]


def _packed_points(X: Array, labels: Array) -> str:
    return packed(np.column_stack([X / REACH, labels])[np.all(np.abs(X) <= REACH, axis=1)])


def _status(step: int, scores: list[tuple[float, float]]) -> Text:
    if not scores:
        return Text("Step {step:,} · no points yet", step=step)
    loss, right = scores[0]
    # Rounding must not turn 99.6% into all of them.
    shared = {"step": step, "loss": loss, "right": int(100 * right + 1e-9)}
    if len(scores) == 1:
        return Text("Step {step:,} · loss {loss:.3f} · {right}% right", **shared)
    return Text(
        "Step {step:,} · loss {loss:.3f} · test loss {test:.3f} · {right}% of points right",
        test=scores[1][0], **shared,
    )  # fmt: skip
