"""Train on a backward pass that may be wrong, and say how it differs from the right one."""

import copy
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from course_lib.arrays import Array
from course_lib.checks.judging import watching
from course_lib.i18n import Text
from course_lib.models.nets import Layers

PATIENCE_SECONDS = 1


class Unusable(Exception):
    """Its one argument tells the learner why."""


def guarded(backward: Callable[..., Any]) -> Callable[..., Layers]:
    """A failing answer may change its arguments, return anything, or never return."""

    def call(layers: Layers, activations: list[Array], Y: Array) -> Layers:
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            with watching.until(lambda _lines: time.monotonic() > deadline, backward.__wrapped__):  # type: ignore[attr-defined]
                result = backward(*copy.deepcopy((layers, activations, Y)))
        except watching.TimeUp:
            raise Unusable(
                Text("Your backward_pass did not return. Look for an endless loop.")
            ) from None
        except Exception as error:
            raise Unusable(
                Text(
                    "Your backward_pass stops with {error}. Its check says more.",
                    error=type(error).__name__,
                )
            ) from None
        shapes = [(W.shape, b.shape) for W, b in layers]
        try:
            grads = [(np.asarray(dW, float), np.asarray(db, float)) for dW, db in result]
        except (TypeError, ValueError):
            grads = []
        if [(dW.shape, db.shape) for dW, db in grads] != shapes:
            raise Unusable(Text(
                "Nothing can train on your backward_pass yet. It must return a pair (dW, db) for "
                "each layer, here of the shapes {shapes}.", shapes=shapes,
            ))  # fmt: skip
        return grads

    return call


def comparison(used: Layers, right: Layers) -> list[Text]:
    """For each layer, the angle between the two gradients and the ratio of their lengths."""
    found = []
    for k, pair in enumerate(zip(used, right), 1):
        got, true = (np.concatenate(layer, axis=None) for layer in pair)
        size, true_size = np.linalg.norm(got), np.linalg.norm(true)
        if np.linalg.norm(got - true) <= 1e-6 * true_size:
            found.append(Text("Layer {k}: right", k=k))
        elif not size:
            found.append(Text("Layer {k}: no gradient", k=k))
        else:
            angle = np.degrees(np.arccos(np.clip(got @ true / (size * true_size), -1, 1)))
            found.append(Text(
                "Layer {k}: {angle:.0f}° off, length × {ratio:.3g}",
                k=k, angle=angle, ratio=size / true_size,
            ))  # fmt: skip
    return found
