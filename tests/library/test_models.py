"""What keeps the demos quick changes none of their results."""

import io

import numpy as np
from PIL import Image

from course_lib.figures import plots
from course_lib.models import nets, training


def test_training_leaves_its_start_alone_and_keeps_single_precision():
    rng = np.random.default_rng(0)
    start = [(np.ones((3, 2), np.float32), np.zeros(2, np.float32))]
    samples = rng.normal(size=(8, 3)), rng.integers(2, size=8)
    (((W, _),),) = training.descend(start, nets.gradients, samples, rng, epochs=1, lr=0.1)
    assert W.dtype == np.float32 and (W != 1).all() and (start[0][0] == 1).all()


def test_a_frame_is_the_same_picture_with_no_trace_of_the_last():
    for height in (1, 2):
        fig, ax = plots.figure()
        ax.plot([0, height, 1], label="$x_1$")
        ax.legend()
        saved, drawn = (Image.open(io.BytesIO(f(fig))) for f in (plots.png, plots.frame))
        assert np.array_equal(saved.convert("RGB"), drawn)
